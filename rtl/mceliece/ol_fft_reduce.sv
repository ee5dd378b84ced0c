// The second half of the additive FFT: Levels rounds of butterflies spread 2^Levels constants over
// the whole field. A word holds Multipliers neighbouring points, and a pair of words takes two cycles:
//   low' = low + gamma * high,   high' = low' + high.
module ol_fft_reduce #(
  parameter int Bits        = 13,
  parameter int Modulus     = 'h201b,
  parameter int Levels      = 7,
  parameter int Multipliers = 32,
  parameter int AddrBits    = Bits - $clog2(Multipliers)  // derived
) (
  input  logic                        clk_i,
  input  logic                        clear_i,
  input  ol_ram_pkg::wipe_t           wipe_i,
  input  logic                        start_pulse_i,
  input  logic [(Bits<<Levels)-1:0]   constants_i,  // hold until done
  output logic                        done_pulse_o,
  // Once done, a cycle after its address
  input  logic [AddrBits-1:0]         read_addr_i,
  output logic [Bits*Multipliers-1:0] read_data_o
);
  localparam int LaneBits = $clog2(Multipliers), Width = Bits * Multipliers;
  localparam logic [16*256-1:0] Bases = ol_gf_pkg::fft_bases(Levels, Bits, Modulus);

  if (Multipliers != 1 << LaneBits || AddrBits < Levels) begin : gen_bad_multipliers
    $error("Multipliers must be a power of two, and at most 2^(Bits - Levels)");
  end

  // gamma is linear in the bits of a point's index below the one that the butterfly spans.
  function automatic logic [Bits-1:0] gamma(input logic [3:0] level, input logic [Bits-1:0] point);
    gamma = '0;
    for (int l = 0; l < Levels; l++) begin
      if (level == 4'(l)) begin
        for (int i = 0; i < Bits - 1 - l; i++) if (point[i]) gamma = gamma ^ Bases[16*(16*l+i)+:Bits];
      end
    end
  endfunction

  logic [AddrBits-1:0] span_q, low_q, addr, read_addr_q, write_addr;
  logic [Levels-1:0]   origin;
  logic [Width-1:0]    newer_q, older_q, result_q, products;
  logic [Bits-1:0]     word_gamma;
  logic [3:0]          level_q, valid_q;
  logic [1:0]          high_seen_q;
  logic                reading_q, draining_q, high_q, first_round;

  assign addr        = high_q ? low_q | span_q : low_q;
  assign first_round = level_q == 4'(Levels - 1);
  assign word_gamma  = gamma(level_q, Bits'(read_addr_q) << LaneBits);

  for (genvar i = 0; i < Levels; i++) begin : gen_origin
    assign origin[i] = read_addr_q[AddrBits-1-i];
  end

  always_ff @(posedge clk_i)
    if (clear_i) {span_q, low_q, level_q, reading_q, draining_q, high_q, done_pulse_o} <= '0;
    else begin
      done_pulse_o <= 1'b0;
      if (start_pulse_i) begin
        {reading_q, level_q} <= {1'b1, 4'(Levels - 1)};
        span_q <= AddrBits'(1) << (AddrBits - Levels);
      end else if (reading_q) begin
        high_q <= !high_q;
        if (high_q) low_q <= (addr + 1'b1) & ~span_q;
        if (&addr) {reading_q, draining_q} <= 2'b01;
      end else if (draining_q && valid_q == '0) begin
        {reading_q, draining_q, done_pulse_o} <= {level_q != '0, 1'b0, level_q == '0};
        {level_q, span_q} <= {level_q - 4'd1, span_q << 1};
      end
    end

  for (genvar lane = 0; lane < Multipliers; lane++) begin : gen_lane
    logic [Bits-1:0] gamma_q;
    always_ff @(posedge clk_i) gamma_q <= clear_i ? '0 : word_gamma ^ gamma(level_q, Bits'(lane));
    ol_gf_multiplier #(.Bits(Bits), .Modulus(Modulus)) u_multiplier (
      .a_i(newer_q[Bits*lane+:Bits]), .b_i(gamma_q), .product_o(products[Bits*lane+:Bits])
    );
  end

  always_ff @(posedge clk_i)
    if (clear_i) {newer_q, older_q, result_q, valid_q, high_seen_q, read_addr_q} <= '0;
    else begin
      {valid_q, high_seen_q, read_addr_q} <= {valid_q[2:0], reading_q, high_seen_q[0], high_q, addr};
      newer_q  <= first_round ? {Multipliers{constants_i[Bits*origin+:Bits]}} : read_data_o;
      older_q  <= newer_q;
      result_q <= older_q ^ (high_seen_q[1] ? products : result_q);
    end

  ol_delay #(.Width(AddrBits), .Cycles(3)) u_write_addr (
    .clk_i, .clear_i, .data_i(read_addr_q), .data_o(write_addr)
  );

  ol_ram_wiped #(.Width(Width), .Depth(1 << AddrBits)) u_points (
    .clk_i, .wipe_i, .write_i(valid_q[3]), .write_addr_i(write_addr), .write_data_i(result_q),
    .read_addr_i(reading_q ? addr : read_addr_i), .read_data_o
  );
endmodule
