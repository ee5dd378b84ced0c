// Multiplies in GF(2^Bits)[y] / F(y), with one level of Karatsuba: split into even and odd
// coefficients, a pair of `a` times a pair of `b` takes three field multiplications, not four.
// Horner's rule in y^2 reduces as it goes. With h = ceil(Degree / 2), a product takes
// h (ceil(h / (Multipliers / 3)) + 1) + 2 cycles. Hold the operands until busy_o falls.
module ol_poly_multiplier #(
  parameter int Bits        = 13,
  parameter int Modulus     = 'h201b,
  parameter int Degree      = 119,
  parameter int Middle      = 'h100,  // F = y^Degree + (y^i for each bit i of Middle) + Constant
  parameter int Constant    = 1,
  parameter int Multipliers = 30
) (
  input  logic                   clk_i,
  input  logic                   clear_i,
  input  logic                   start_pulse_i,
  input  logic [Bits*Degree-1:0] a_i, b_i,
  output logic                   busy_o,  // from the cycle after the pulse
  output logic [Bits*Degree-1:0] product_o
);
  if (Multipliers < 3 || Multipliers % 3 != 0) begin : gen_bad_multipliers
    $error("Multipliers must be a positive multiple of 3");
  end

  localparam int Cells = Multipliers / 3, Pairs = (Degree + 1) / 2;
  localparam int Chunks = (Pairs + Cells - 1) / Cells;
  localparam int Width = Bits * Degree, ChunkBits = 2 * Bits * Cells, RingBits = ChunkBits * Chunks;
  localparam int PairIndexBits = $clog2(Pairs + 1), ChunkIndexBits = $clog2(Chunks + 1);

  // Reduces a polynomial whose degree is at most F's.
  function automatic logic [Width-1:0] reduce(input logic [Width+Bits-1:0] polynomial);
    logic [Bits-1:0] top;
    {top, reduce} = polynomial;
    reduce[Bits-1:0] = polynomial[Bits-1:0]
                     ^ Bits'(ol_gf_pkg::multiply(16'(top), 16'(Constant), Bits, Modulus));
    for (int i = 1; i < Degree && i < 16; i++) begin
      if ((Middle >> i) % 2 == 1) reduce[Bits*i+:Bits] = polynomial[Bits*i+:Bits] ^ top;
    end
  endfunction

  // For each pair of `a`, from the top: one cycle to shift the sum, then one for each chunk of `b`.
  logic [PairIndexBits-1:0]  pair_q;
  logic [ChunkIndexBits-1:0] chunk_q;
  logic [2*Bits*Pairs-1:0]   a_padded;
  logic [RingBits-1:0]       b_padded;
  logic [ChunkBits-1:0]      b_q;
  logic [Bits-1:0]           a_odd_q, a_even_q;
  logic                      running_q, shifting_q, shift_q, add_q, last_chunk;

  assign a_padded   = (2 * Bits * Pairs)'(a_i);
  assign b_padded   = RingBits'(b_i);
  assign last_chunk = !shifting_q && chunk_q == ChunkIndexBits'(Chunks - 1);
  assign busy_o     = running_q || add_q;

  always_ff @(posedge clk_i)
    if (clear_i) {pair_q, chunk_q, b_q, a_odd_q, a_even_q, running_q, shifting_q, shift_q, add_q} <= '0;
    else begin
      {a_odd_q, a_even_q} <= a_padded[2*Bits*pair_q+:2*Bits];
      b_q     <= b_padded[ChunkBits*chunk_q+:ChunkBits];
      shift_q <= running_q && shifting_q;
      add_q   <= running_q && !shifting_q;
      if (start_pulse_i) {running_q, shifting_q, pair_q} <= {2'b11, PairIndexBits'(Pairs - 1)};
      else if (running_q) begin
        shifting_q <= last_chunk;
        if (!shifting_q) chunk_q <= last_chunk ? '0 : chunk_q + 1'b1;
        if (last_chunk && pair_q == '0) running_q <= 1'b0;
        else if (last_chunk) pair_q <= pair_q - 1'b1;
      end
    end

  // The sum turns past the cells a chunk at a time; each hands its top term to the next.
  logic [RingBits-1:0]  ring_q;
  logic [ChunkBits-1:0] addend;
  logic [Bits-1:0]      carry_q, carries[Cells+1];
  logic [Width-1:0]     times_y2;

  assign carries[0] = carry_q;

  for (genvar c = 0; c < Cells; c++) begin : gen_cell
    logic [Bits-1:0] b_even, b_odd, low, middle, high;
    assign {b_odd, b_even} = b_q[2*Bits*c+:2*Bits];
    ol_gf_multiplier #(.Bits(Bits), .Modulus(Modulus)) u_low (
      .a_i(a_even_q), .b_i(b_even), .product_o(low)
    );
    ol_gf_multiplier #(.Bits(Bits), .Modulus(Modulus)) u_middle (
      .a_i(a_even_q ^ a_odd_q), .b_i(b_even ^ b_odd), .product_o(middle)
    );
    ol_gf_multiplier #(.Bits(Bits), .Modulus(Modulus)) u_high (
      .a_i(a_odd_q), .b_i(b_odd), .product_o(high)
    );
    assign addend[2*Bits*c+:2*Bits] = {low ^ middle ^ high, low ^ carries[c]};
    assign carries[c+1] = high;
  end

  assign product_o = reduce((Width + Bits)'({carry_q, ring_q}));
  assign times_y2  = reduce({reduce({product_o, Bits'(0)}), Bits'(0)});

  always_ff @(posedge clk_i)
    if (clear_i || start_pulse_i) {ring_q, carry_q} <= '0;
    else if (shift_q) {ring_q, carry_q} <= {RingBits'(times_y2), Bits'(0)};
    else if (add_q) begin
      ring_q  <= RingBits'({ring_q[ChunkBits-1:0] ^ addend, ring_q} >> ChunkBits);
      carry_q <= carries[Cells];
    end
endmodule
