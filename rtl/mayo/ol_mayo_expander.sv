// Expands a key with AES-128-CTR into a stream of entries, which nothing stores: P1 and then P2
// from the public seed, or round 3's linear term from its own key and IV.
module ol_mayo_expander (
  input  logic                        clk_i,
  input  logic                        clear_i,
  // Keys, a word at a time: two words of seed; two of key and two of IV
  input  logic                        seed_write_i,
  input  logic                        linear_write_i,
  input  logic [63:0]                 word_i,
  // Each pulse drops the current stream and starts another
  input  logic                        start_matrices_pulse_i,
  input  logic                        start_linear_pulse_i,
  output logic                        entry_valid_o,
  input  logic                        entry_ready_i,
  output logic [4*ol_mayo_pkg::M-1:0] entry_o
);
  function automatic int gcd(input int a, input int b);
    gcd = 1;
    for (int d = 2; d <= a; d++) if (a % d == 0 && b % d == 0) gcd = d;
  endfunction

  localparam int Units     = ol_config_pkg::AesCount;
  localparam int EntryBits = 4 * ol_mayo_pkg::M;
  localparam int UnitBits  = gcd(EntryBits, 128 * Units);
  localparam int Count     = EntryBits / UnitBits;
  localparam bit HasLinear = ol_config_pkg::LinearTerm && ol_mayo_pkg::HasVectors;

  logic [127:0]         seed_q, key, iv;
  logic [255:0]         linear_key_q;
  logic [128*Units-1:0] blocks;
  logic                 linear_q, start_q, cut_valid, blocks_valid, blocks_ready;

  always_ff @(posedge clk_i)
    if (clear_i) {seed_q, linear_key_q, linear_q, start_q} <= '0;
    else begin
      if (seed_write_i) seed_q <= {word_i, seed_q[127:64]};
      if (linear_write_i) linear_key_q <= {word_i, linear_key_q[255:64]};
      if (start_matrices_pulse_i || start_linear_pulse_i) linear_q <= start_linear_pulse_i;
      start_q <= start_matrices_pulse_i || start_linear_pulse_i;
    end

  assign {iv, key}     = HasLinear && linear_q ? linear_key_q : {128'b0, seed_q};
  assign entry_valid_o = cut_valid && !start_q;

  if (ol_config_pkg::AesPipelined) begin : gen_pipelined
    ol_aes_ctr_pipelined #(.Units(Units)) u_aes (
      .clk_i, .clear_i, .start_pulse_i(start_q), .key_i(key), .iv_i(iv),
      .out_valid_o(blocks_valid), .out_ready_i(blocks_ready), .out_data_o(blocks)
    );
  end else begin : gen_iterative
    ol_aes_ctr_iterative #(.Units(Units)) u_aes (
      .clk_i, .clear_i, .start_pulse_i(start_q), .key_i(key), .iv_i(iv),
      .out_valid_o(blocks_valid), .out_ready_i(blocks_ready), .out_data_o(blocks)
    );
  end

  if (EntryBits == 128 * Units) begin : gen_aligned
    assign {cut_valid, entry_o, blocks_ready} = {blocks_valid, blocks, entry_ready_i};
  end else begin : gen_gearbox
    ol_gearbox #(
      .UnitBits(UnitBits), .InUnits(128 * Units / UnitBits), .MinCount(Count), .MaxCount(Count)
    ) u_gearbox (
      .clk_i,
      .clear_i    (clear_i || start_q),
      .in_valid_i (blocks_valid),
      .in_ready_o (blocks_ready),
      .in_data_i  (blocks),
      .count_i    (Count[$clog2(Count+1)-1:0]),
      .out_valid_o(cut_valid),
      .out_ready_i(entry_ready_i),
      .out_data_o (entry_o)
    );
  end
endmodule
