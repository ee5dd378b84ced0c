// The first half of the additive FFT: twists and radix conversions split a polynomial into
// 2^Levels constants. Level l holds 2^l polynomials, interleaved. Both steps move all coefficients
// the same way in every cycle, so each flip-flop needs only one LUT.
module ol_fft_convert #(
  parameter int Bits        = 13,
  parameter int Modulus     = 'h201b,
  parameter int Degree      = 119,
  parameter int Multipliers = 1,
  parameter int Levels      = $clog2(Degree + 1)  // derived
) (
  input  logic                      clk_i,
  input  logic                      clear_i,
  input  ol_ram_pkg::wipe_t         wipe_i,
  // Coefficients, in any order; start_pulse_i may come with the last
  input  logic                      write_i,
  input  logic [Levels-1:0]         degree_i,
  input  logic [Bits-1:0]           coefficient_i,
  input  logic                      start_pulse_i,
  input  logic                      monic_i,  // with the pulse: the leading coefficient is 1
  output logic                      done_pulse_o,
  output logic [(Bits<<Levels)-1:0] constants_o
);
  localparam int Count = 1 << Levels, Steps = Count / Multipliers, LaneBits = $clog2(Multipliers);
  localparam int Width = Bits * Count, Quarter = Width / 4;

  if (Multipliers != 1 << LaneBits || Steps < 2 || Degree < 2) begin : gen_bad_multipliers
    $error("Degree must be at least 2, and Multipliers a power of two that does not exceed it");
  end

  // Entry (Count >> l) + k is the k-th power of level l's twist.
  function automatic logic [16*Count-1:0] twists(input logic [16*256-1:0] bases);
    logic [15:0] power;
    twists = '0;
    for (int level = 1; level < Levels; level++) begin
      power = 16'd1;
      for (int k = 0; k < Count >> level; k++) begin
        twists[16*((Count>>level)+k)+:16] = power;
        power = ol_gf_pkg::multiply(power, bases[16*(16*level+Bits-1-level)+:16], Bits, Modulus);
      end
    end
  endfunction

  localparam logic [16*Count-1:0] Twists = twists(ol_gf_pkg::fft_bases(Levels, Bits, Modulus));

  // Level 0 twists by 1, and takes the coefficients from the RAM as it does.
  logic [Levels-1:0] step_q;
  logic [3:0]        level_q;
  logic twisting_q, converting_q, monic_q, twist_q, load_q, shuffle_q, add_q, ending_q, last_step;

  assign last_step = step_q == (twisting_q ? Levels'(Steps - 1) : Levels'(Levels - 1));

  always_ff @(posedge clk_i)
    if (clear_i) begin
      {step_q, level_q, twisting_q, converting_q, monic_q} <= '0;
      {twist_q, load_q, shuffle_q, add_q, ending_q, done_pulse_o} <= '0;
    end else begin
      {twist_q, load_q, shuffle_q} <= {twisting_q, level_q == '0, converting_q};
      add_q        <= 16'(step_q) + 16'(level_q) < 16'(Levels - 1);
      ending_q     <= converting_q && last_step && level_q == 4'(Levels - 1);
      done_pulse_o <= ending_q;
      if (start_pulse_i) {level_q, twisting_q, monic_q} <= {4'd0, 1'b1, monic_i};
      else if (twisting_q || converting_q) begin
        step_q <= last_step ? '0 : step_q + 1'b1;
        if (last_step) begin
          {twisting_q, converting_q} <= {converting_q && level_q != 4'(Levels - 1), twisting_q};
          if (converting_q) level_q <= level_q + 4'd1;
        end
      end
    end

  // A twist turns the ring of coefficients once past the multipliers.
  logic [Bits*Multipliers-1:0] twisted;

  for (genvar lane = 0; lane < Multipliers; lane++) begin : gen_lane
    logic [Levels-1:0] index, entry;
    logic [Bits-1:0]   stored, loaded_q, factor_q;

    assign index = (step_q << LaneBits) | Levels'(lane);
    assign entry = Levels'({1'b1, index} >> level_q);

    ol_ram_wiped #(.Width(Bits), .Depth(Steps), .Async(1'b1)) u_coefficients (
      .clk_i, .wipe_i,
      .write_i     (write_i && (degree_i & Levels'(Multipliers - 1)) == Levels'(lane)),
      .write_addr_i(degree_i[Levels-1:LaneBits]),
      .write_data_i(coefficient_i),
      .read_addr_i (index[Levels-1:LaneBits]),
      .read_data_o (stored)
    );

    always_ff @(posedge clk_i)
      if (clear_i) {loaded_q, factor_q} <= '0;
      else begin
        loaded_q <= monic_q && index == Levels'(Degree) ? Bits'(1)
                  : {1'b0, index} < (Levels + 1)'(Degree + 1) ? stored : '0;
        factor_q <= level_q == '0 ? Bits'(1) : Twists[16*entry+:Bits];
      end

    ol_gf_multiplier #(.Bits(Bits), .Modulus(Modulus)) u_multiplier (
      .a_i(load_q ? loaded_q : constants_o[Bits*lane+:Bits]), .b_i(factor_q),
      .product_o(twisted[Bits*lane+:Bits])
    );
  end

  // A step of radix conversion adds the fourth quarter to the third, and that to the second. A
  // perfect shuffle then brings the next finer quarters there; after Levels of them all is in place.
  function automatic logic [Width-1:0] converted(input logic [Width-1:0] ring, input logic add);
    logic [Width-1:0] sums;
    sums = ring;
    if (add) begin
      sums[2*Quarter+:Quarter] = ring[2*Quarter+:Quarter] ^ ring[3*Quarter+:Quarter];
      sums[Quarter+:Quarter]   = ring[Quarter+:Quarter] ^ sums[2*Quarter+:Quarter];
    end
    for (int i = 0; i < Count / 2; i++) begin
      converted[2*Bits*i+:2*Bits] = {sums[Bits*(Count/2+i)+:Bits], sums[Bits*i+:Bits]};
    end
  endfunction

  always_ff @(posedge clk_i)
    if (clear_i) constants_o <= '0;
    else if (twist_q) constants_o <= {twisted, constants_o[Width-1:Bits*Multipliers]};
    else if (shuffle_q) constants_o <= converted(constants_o, add_q);
endmodule
