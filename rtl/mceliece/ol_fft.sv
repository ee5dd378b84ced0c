// Evaluates a polynomial at every element of GF(2^Bits) by Gao and Mateer's additive FFT.
// Point x, lane x % Multipliers of word x / Multipliers, is the element x with its bits reversed.
module ol_fft #(
  parameter int Bits             = 13,
  parameter int Modulus          = 'h201b,
  parameter int Degree           = 119,
  parameter int TwistMultipliers = 1,
  parameter int Multipliers      = 32
) (
  input  logic                                clk_i,
  input  logic                                clear_i,
  input  ol_ram_pkg::wipe_t                   wipe_i,
  // Coefficients, in any order; start_pulse_i may come with the last
  input  logic                                write_i,
  input  logic [$clog2(Degree+1)-1:0]         degree_i,
  input  logic [Bits-1:0]                     coefficient_i,
  input  logic                                start_pulse_i,
  input  logic                                monic_i,  // with the pulse: the leading one is 1
  output logic                                done_pulse_o,
  // Once done, a cycle after its address
  input  logic [Bits-$clog2(Multipliers)-1:0] read_addr_i,
  output logic [Bits*Multipliers-1:0]         read_data_o
);
  localparam int Levels = $clog2(Degree + 1);

  logic [(Bits<<Levels)-1:0] constants;
  logic                      converted;

  ol_fft_convert #(
    .Bits(Bits), .Modulus(Modulus), .Degree(Degree), .Multipliers(TwistMultipliers)
  ) u_convert (
    .clk_i, .clear_i, .wipe_i, .write_i, .degree_i, .coefficient_i, .start_pulse_i, .monic_i,
    .done_pulse_o(converted), .constants_o(constants)
  );

  ol_fft_reduce #(
    .Bits(Bits), .Modulus(Modulus), .Levels(Levels), .Multipliers(Multipliers)
  ) u_reduce (
    .clk_i, .clear_i, .wipe_i, .done_pulse_o, .read_addr_i, .read_data_o,
    .start_pulse_i(converted), .constants_i(constants)
  );
endmodule
