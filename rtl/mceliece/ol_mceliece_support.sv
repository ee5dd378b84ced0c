// A pipeline from a position j of the code to its support element alpha = pi(j) with its bits
// reversed, and to 1 / g(alpha), through the ordering's RAM and the FFT's.
module ol_mceliece_support #(
  parameter int M       = 13,
  parameter int Modulus = 'h201b,
  parameter int Lanes   = 32  // points in a word of the FFT
) (
  input  logic                       clk_i,
  input  logic                       clear_i,
  input  logic                       in_valid_i,
  input  logic [M:0]                 position_i,
  input  logic [M-1:0]               point_i,  // pi(position_i), two cycles later
  output logic [M-$clog2(Lanes)-1:0] fft_addr_o,
  input  logic [M*Lanes-1:0]         fft_data_i,
  output logic                       out_valid_o,
  output logic [M:0]                 position_o,
  output logic [M-1:0]               point_o, alpha_o, inverse_o
);
  localparam int Cycles = ol_gf_pkg::inverter_cycles(M);

  logic [M-1:0] lane_q, value_q;

  assign fft_addr_o = point_i[M-1:$clog2(Lanes)];

  always_ff @(posedge clk_i)
    if (clear_i) {lane_q, value_q} <= '0;
    else {lane_q, value_q} <= {point_i & M'(Lanes - 1), fft_data_i[M*lane_q+:M]};

  ol_gf_inverter #(.Bits(M), .Modulus(Modulus)) u_inverter (.clk_i, .a_i(value_q), .inverse_o);

  ol_delay #(.Width(M + 2), .Cycles(4 + Cycles)) u_position (
    .clk_i, .clear_i, .data_i({in_valid_i, position_i}), .data_o({out_valid_o, position_o})
  );
  ol_delay #(.Width(M), .Cycles(2 + Cycles)) u_point (
    .clk_i, .clear_i, .data_i(point_i), .data_o(point_o)
  );

  for (genvar b = 0; b < M; b++) begin : gen_alpha
    assign alpha_o[b] = point_o[M-1-b];
  end
endmodule
