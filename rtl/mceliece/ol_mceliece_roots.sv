// Lists the zeros among the FFT's points. A cycle either gives one or moves on to the next word, and
// there are as many cycles as words plus T + 1: enough for T zeros, and to notice more.
module ol_mceliece_roots #(
  parameter int M     = 13,
  parameter int T     = 119,
  parameter int Lanes = 32
) (
  input  logic                       clk_i,
  input  logic                       clear_i,  // needed between two searches
  input  logic                       start_pulse_i,
  output logic [M-$clog2(Lanes)-1:0] fft_addr_o,
  input  logic [M*Lanes-1:0]         fft_data_i,
  output logic                       busy_o,
  output logic                       out_valid_o,
  output logic [M-1:0]               point_o,
  output logic                       end_pulse_o  // with or after the last
);
  localparam int LaneBits = $clog2(Lanes), AddrBits = M - LaneBits;
  localparam int Cycles = (1 << AddrBits) + T + 1, Bits = $clog2(Cycles + 1);

  logic [Lanes-1:0]    zeros, zeros_q;
  logic [AddrBits:0]   next_q;  // the word that the RAM shows
  logic [AddrBits-1:0] word_q;
  logic [Bits-1:0]     left_q;
  logic [M-1:0]        lane;
  logic                advance;

  for (genvar i = 0; i < Lanes; i++) begin : gen_zero
    assign zeros[i] = fft_data_i[M*i+:M] == '0;
  end

  always_comb begin
    lane = '0;
    for (int i = Lanes - 1; i >= 0; i--) if (zeros_q[i]) lane = M'(i);
  end

  assign busy_o     = left_q != '0;
  assign advance    = busy_o && zeros_q == '0 && !next_q[AddrBits];
  assign fft_addr_o = advance ? next_q[AddrBits-1:0] + 1'b1 : next_q[AddrBits-1:0];

  always_ff @(posedge clk_i)
    if (clear_i) {zeros_q, next_q, word_q, left_q, out_valid_o, point_o, end_pulse_o} <= '0;
    else begin
      left_q <= start_pulse_i ? Bits'(Cycles) : left_q - Bits'(busy_o);
      if (advance) {zeros_q, word_q, next_q} <= {zeros, next_q[AddrBits-1:0], next_q + 1'b1};
      else zeros_q <= zeros_q & (zeros_q - 1'b1);
      out_valid_o <= busy_o && zeros_q != '0;
      point_o     <= (M'(word_q) << LaneBits) | lane;
      end_pulse_o <= left_q == Bits'(1);
    end
endmodule
