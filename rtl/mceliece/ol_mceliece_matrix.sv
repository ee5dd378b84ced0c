// Generates the permuted binary parity-check matrix for the systemizer, a block of Size columns at a
// time and a row per cycle. Row M i + b of column j is bit b of alpha_j^i / g(alpha_j).
// A power lasts M rows, so each multiplier takes M columns in turn.
module ol_mceliece_matrix #(
  parameter int M       = 13,
  parameter int Modulus = 'h201b,
  parameter int T       = 119,
  parameter int N       = 6960,
  parameter int Size    = 40
) (
  input  logic            clk_i,
  input  logic            clear_i,  // needed between two matrices
  input  logic            start_pulse_i,
  // To and from ol_mceliece_support
  output logic            ask_o,
  output logic [M:0]      position_o,
  input  logic            answer_i,
  input  logic [M:0]      position_i,
  input  logic [M-1:0]    alpha_i, inverse_i,
  // To ol_systemizer
  output logic            offer_o,
  input  logic            pull_i,
  output logic [Size-1:0] row_o
);
  localparam int Rows = M * T, Cells = (Size + M - 1) / M, Columns = M * Cells;
  localparam int Bits = $clog2(N + 2 * Columns), CountBits = $clog2(Columns + 1);
  localparam int LastLeft = (Rows - 1) / Size * Size;

  logic [Bits-1:0]      first_q, next_first, column;
  logic [CountBits-1:0] asked_q, answered_q;
  logic [$clog2(T)-1:0] power_q;
  logic [3:0]           plane_q, shown_plane_q;
  logic                 last_plane, block_ends;

  assign column     = first_q + Bits'(asked_q);
  assign position_o = column < Bits'(N) ? (M + 1)'(column) : {1'b1, M'(0)};  // a column of zeros
  assign next_first = first_q == Bits'(LastLeft) ? Bits'(Rows) : first_q + Bits'(Size);
  assign last_plane = plane_q == 4'(M - 1);
  assign block_ends = pull_i && last_plane && power_q == $clog2(T)'(T - 1);
  assign offer_o    = answered_q == CountBits'(Columns);

  always_ff @(posedge clk_i)
    if (clear_i) {first_q, asked_q, answered_q, power_q, plane_q, shown_plane_q, ask_o} <= '0;
    else begin
      shown_plane_q <= plane_q;
      if (ask_o) {ask_o, asked_q} <= {asked_q != CountBits'(Columns - 1), asked_q + 1'b1};
      if (answer_i) answered_q <= answered_q + 1'b1;
      if (pull_i) plane_q <= last_plane ? '0 : plane_q + 4'd1;
      if (pull_i && last_plane) power_q <= power_q + 1'b1;
      if (block_ends) {first_q, asked_q, answered_q, power_q} <= {next_first, (2 * CountBits + $clog2(T))'(0)};
      if (start_pulse_i || (block_ends && next_first < Bits'(N))) ask_o <= 1'b1;
    end

  // Loading shifts through all the cells; pulling turns each cell's own ring.
  logic [M-1:0] alpha_links[Cells+1], entry_links[Cells+1];
  logic [Columns-1:0] row;
  logic               unused;

  assign alpha_links[Cells] = alpha_i;
  assign entry_links[Cells] = position_i[M] ? '0 : inverse_i;
  assign row_o              = row[Size-1:0];
  assign unused             = ^{position_i, row};

  for (genvar c = 0; c < Cells; c++) begin : gen_cell
    logic [M*M-1:0] alphas_q, entries_q, shown_q;
    logic [M-1:0]   product;

    assign alpha_links[c] = alphas_q[M-1:0];
    assign entry_links[c] = entries_q[M-1:0];

    ol_gf_multiplier #(.Bits(M), .Modulus(Modulus)) u_multiplier (
      .a_i(entry_links[c]), .b_i(alpha_links[c]), .product_o(product)
    );

    always_ff @(posedge clk_i)
      if (clear_i) {alphas_q, entries_q, shown_q} <= '0;
      else begin
        if (answer_i || pull_i) begin
          alphas_q  <= {answer_i ? alpha_links[c+1] : alpha_links[c], alphas_q[M*M-1:M]};
          entries_q <= {answer_i ? entry_links[c+1] : product, entries_q[M*M-1:M]};
        end
        if (plane_q == '0) shown_q <= entries_q;
      end

    for (genvar i = 0; i < M; i++) begin : gen_column
      logic [15:0] entry;
      assign entry      = 16'(shown_q[M*i+:M]);
      assign row[M*c+i] = entry[shown_plane_q];
    end
  end
endmodule
