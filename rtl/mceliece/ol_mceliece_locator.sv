// The error locator from 2T syndromes, by Sarwate and Shanbhag's reformulation of Berlekamp-Massey,
// which needs neither inverses nor a sum across the cells. Each of the 2T rounds takes the
// discrepancy d from the bottom of `delta`, which moves down, and then, on 3T + 1 entries,
//   delta = gamma * delta + d * theta,   and theta = the old delta if the register grows.
// A cell of two multipliers works through its own share of the entries.
module ol_mceliece_locator #(
  parameter int M           = 13,
  parameter int Modulus     = 'h201b,
  parameter int T           = 119,
  parameter int Multipliers = 60
) (
  input  logic                   clk_i,
  input  logic                   clear_i,  // needed between two words
  input  logic                   in_valid_i,
  input  logic [M-1:0]           in_data_i,
  output logic                   busy_o,
  // The T + 1 coefficients of the polynomial whose roots are the errors, from the top
  output logic                   out_valid_o,
  output logic [$clog2(T+1)-1:0] out_degree_o,
  output logic [M-1:0]           out_data_o,
  output logic                   out_last_o
);
  if (Multipliers < 2 || Multipliers % 2 != 0) begin : gen_bad_multipliers
    $error("Multipliers must be a positive multiple of 2");
  end

  localparam int Cells = Multipliers / 2, Share = (3 * T + Cells) / Cells, Entries = Cells * Share;
  localparam int Bits = $clog2(Entries + 1), StepBits = $clog2(Share + 1);

  typedef enum logic [2:0] {Load, Pad, Advance, Update, Unload, Done} state_e;

  state_e              state_q;
  logic [M-1:0]        deltas[Cells+1], thetas[Cells+1], discrepancy_q, gamma_q;
  logic [Bits-1:0]     count_q;
  logic [Bits:0]       slack_q;  // signed; the register may grow when it is not negative
  logic [StepBits-1:0] step_q;
  logic                fill, shift, update, grows;

  assign fill   = state_q == Pad || (state_q == Load && in_valid_i);
  assign update = state_q == Update;
  assign shift  = fill || state_q == Advance || state_q == Unload;
  assign grows  = discrepancy_q != '0 && !slack_q[Bits];

  assign deltas[Cells] = state_q == Load ? in_data_i : M'(state_q == Pad && count_q == Bits'(3 * T));
  assign thetas[Cells] = deltas[Cells];

  // The locator lies in entries T to 2T.
  assign busy_o       = state_q != Load && state_q != Done;
  assign out_valid_o  = state_q == Unload && count_q <= Bits'(T);
  assign out_degree_o = count_q[$clog2(T+1)-1:0];
  assign out_data_o   = deltas[0];
  assign out_last_o   = count_q == '0;

  always_ff @(posedge clk_i)
    if (clear_i) begin
      {discrepancy_q, count_q, slack_q, step_q} <= '0;
      gamma_q <= M'(1);
      state_q <= Load;
    end else begin
      case (state_q)
        Load, Pad:
          if (fill && count_q == Bits'(Entries - 1)) begin
            count_q <= '0;
            state_q <= Advance;
          end else if (fill) begin
            count_q <= count_q + 1'b1;
            if (count_q == Bits'(2 * T - 1)) state_q <= Pad;
          end
        Advance: begin
          {discrepancy_q, count_q, step_q} <= {deltas[0], count_q + 1'b1, StepBits'(Share - 1)};
          state_q <= Update;
        end
        Update:
          if (step_q != '0) step_q <= step_q - 1'b1;
          else begin
            slack_q <= grows ? ~slack_q : slack_q + 1'b1;
            if (grows) gamma_q <= discrepancy_q;
            if (count_q == Bits'(2 * T)) state_q <= Unload;
            else state_q <= Advance;
          end
        Unload:
          if (out_last_o) state_q <= Done;
          else count_q <= count_q - 1'b1;
        default: ;
      endcase
    end

  // Filling and advancing shift through all the cells; updating turns each cell's own ring.
  for (genvar c = 0; c < Cells; c++) begin : gen_cell
    logic [M*Share-1:0] delta_q, theta_q;
    logic [M-1:0]       kept, correction, delta_d, theta_d;

    assign deltas[c] = delta_q[M-1:0];
    assign thetas[c] = theta_q[M-1:0];
    assign delta_d   = update ? kept ^ correction : deltas[c+1];
    assign theta_d   = !update ? thetas[c+1] : grows ? deltas[c] : thetas[c];

    ol_gf_multiplier #(.Bits(M), .Modulus(Modulus)) u_kept (
      .a_i(deltas[c]), .b_i(gamma_q), .product_o(kept)
    );
    ol_gf_multiplier #(.Bits(M), .Modulus(Modulus)) u_correction (
      .a_i(thetas[c]), .b_i(discrepancy_q), .product_o(correction)
    );

    // A lone cell can hold over 8,192 bits, where lint tools take '0 for a mistake.
    always_ff @(posedge clk_i)
      if (clear_i) {delta_q, theta_q} <= (2 * M * Share)'(0);
      else begin
        if (update || shift) delta_q <= (M * Share)'({delta_d, delta_q} >> M);
        if (update || fill) theta_q <= (M * Share)'({theta_d, theta_q} >> M);
      end
  end
endmodule
