// SHAKE256 on 64-bit words: absorbs one packet, pads it, then squeezes until clear_i.
// A block takes 17 cycles to move and 24 to permute. The rate lanes form a ring that turns by one
// lane per word, so that neither absorbing nor squeezing needs a multiplexer over the lanes.
module ol_shake256 (
  input  logic        clk_i,
  input  logic        clear_i,     // wipes the state and gets ready to absorb
  // Input: only the last word may be short, even empty, and its unused bytes are zero
  input  logic        in_valid_i,
  output logic        in_ready_o,
  input  logic [63:0] in_data_i,
  input  logic [3:0]  in_bytes_i,
  input  logic        in_last_i,
  // Output
  output logic        out_valid_o,
  input  logic        out_ready_i,
  output logic [63:0] out_data_o
);
  localparam int RateBits = 17 * 64;
  localparam logic [7:0] DomainByte = 8'h1f;

  typedef enum logic [1:0] {Absorb, PadFirst, PadRest, Squeeze} mode_e;

  mode_e         mode_d, mode_q;
  logic          permuting_q, turn, last_lane, padded;
  logic [4:0]    count_q;  // the round while permuting, else the lane
  logic [63:0]   addend;
  logic [1599:0] state_q, permuted;

  assign in_ready_o  = !permuting_q && mode_q == Absorb;
  assign out_valid_o = !permuting_q && mode_q == Squeeze;
  assign out_data_o  = state_q[63:0];
  assign last_lane   = count_q == 5'd16;

  always_comb begin
    mode_d = mode_q;
    turn   = 1'b1;
    padded = 1'b0;  // the domain byte is in this word or an earlier one
    addend = '0;
    case (mode_q)
      Absorb: begin
        turn   = in_valid_i;
        addend = in_data_i;
        padded = in_last_i && !in_bytes_i[3];
        for (int b = 0; b < 8; b++) begin
          if (padded && in_bytes_i[2:0] == 3'(b)) addend[8*b+:8] = in_data_i[8*b+:8] | DomainByte;
        end
        if (in_last_i) mode_d = PadFirst;
      end
      PadFirst: {padded, addend[7:0]} = {1'b1, DomainByte};
      PadRest:  padded = 1'b1;
      Squeeze:  turn = out_ready_i;
    endcase
    if (padded) mode_d = PadRest;
    if (padded && last_lane) begin
      addend[63] = 1'b1;
      mode_d     = Squeeze;
    end
  end

  ol_keccak_round u_round (.state_i(state_q), .round_i(count_q), .state_o(permuted));

  always_ff @(posedge clk_i)
    if (clear_i) begin
      {permuting_q, count_q, state_q} <= '0;
      mode_q <= Absorb;
    end else if (permuting_q) begin
      state_q     <= permuted;
      permuting_q <= count_q != 5'd23;
      count_q     <= count_q == 5'd23 ? 5'd0 : count_q + 5'd1;
    end else if (turn) begin
      state_q[RateBits-1:0] <= {state_q[63:0] ^ addend, state_q[RateBits-1:64]};
      mode_q      <= mode_d;
      permuting_q <= last_lane;
      count_q     <= last_lane ? 5'd0 : count_q + 5'd1;
    end
endmodule
