// Inverts one element of GF(2^Bits) per cycle, ol_gf_pkg::inverter_cycles(Bits) later. Zero gives
// zero. After Itoh and Tsujii: with s = a^2, the inverse is s^(2^e - 1) for e = Bits - 1, and each
// step doubles e or adds one to it with a single multiplication. Zeros at the input wipe it.
module ol_gf_inverter #(
  parameter int Bits    = 13,
  parameter int Modulus = 'h201b
) (
  input  logic            clk_i,
  input  logic [Bits-1:0] a_i,
  output logic [Bits-1:0] inverse_o
);
  localparam int Steps = ol_gf_pkg::inverter_cycles(Bits);

  // What e is after some steps
  function automatic int exponent(input int steps);
    exponent = Bits - 1;
    for (int i = Steps; i > steps; i--) exponent = exponent % 2 == 1 ? exponent - 1 : exponent / 2;
  endfunction

  logic [Bits-1:0] square, squares[Steps+1], powers[Steps+1];
  logic            unused;

  ol_gf_frobenius #(.Bits(Bits), .Modulus(Modulus)) u_square (.a_i, .power_o(square));

  assign squares[0] = square;
  assign powers[0]  = square;
  assign inverse_o  = powers[Steps];
  assign unused     = ^{clk_i, squares[Steps]};

  for (genvar step = 0; step < Steps; step++) begin : gen_step
    localparam int Added = exponent(step + 1) - exponent(step);
    logic [Bits-1:0] raised, power_d, power_q, square_q;

    ol_gf_frobenius #(.Bits(Bits), .Modulus(Modulus), .Times(Added)) u_raise (
      .a_i(powers[step]), .power_o(raised)
    );
    ol_gf_multiplier #(.Bits(Bits), .Modulus(Modulus)) u_multiply (
      .a_i(raised), .b_i(Added == 1 ? squares[step] : powers[step]), .product_o(power_d)
    );
    always_ff @(posedge clk_i) {power_q, square_q} <= {power_d, squares[step]};
    assign powers[step+1]  = power_q;
    assign squares[step+1] = square_q;
  end
endmodule
