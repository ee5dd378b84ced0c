// Decrypts MQQ blocks as one pipeline, Divisions symbols in each cycle: rows of T^-1 give the
// symbols, Dobbertin's map is undone on the way, each symbol is divided by the one before it, and
// columns of S^-1 add up the plaintext. A block can start every 32 / Divisions cycles.
module ol_mqq_decryptor (
  input  logic              clk_i,
  input  logic              clear_i,
  input  ol_ram_pkg::wipe_t wipe_i,
  // Key
  input  logic              load_i,
  input  logic              key_valid_i,
  output logic              key_ready_o,
  input  logic [31:0]       key_word_i,
  output logic              loaded_o,
  // Blocks
  output logic              ready_o,
  input  logic              start_pulse_i,
  input  logic [159:0]      block_i,
  input  logic [7:0]        pick_i,       // unused, since a block has one plaintext
  output logic              done_pulse_o,
  output logic [159:0]      block_o,
  output logic [7:0]        candidates_o  // zero, for the same reason
);
  localparam int Divisions = ol_config_pkg::Divisions, Bits = 5 * Divisions;
  localparam int StepBits  = $clog2(32 / Divisions);

  logic [159:0] column;
  logic         column_valid, rows_ready, columns_ready, tables_ready, rows_loaded, columns_loaded;
  logic         unused_pick;

  assign {unused_pick, candidates_o} = {^pick_i, 8'd0};

  ol_cipher_key_reader #(.Narrowest(160), .Widest(160)) u_reader (
    .clk_i,
    .clear_i,
    .word_valid_i  (key_valid_i),
    .word_ready_o  (key_ready_o),
    .word_i        (key_word_i),
    .width_i       (8'd160),
    .column_valid_o(column_valid),
    .column_ready_i(rows_ready || columns_ready || tables_ready),
    .column_o      (column)
  );

  // T^-1
  logic [160*Bits-1:0] rows;
  logic [159:0]        block_q;
  logic [Bits-1:0]     unmixed;
  logic [StepBits-1:0] step_d, step_q;
  logic                active_q;

  assign step_d  = step_q + StepBits'(active_q);
  assign ready_o = step_d == '0;

  always_ff @(posedge clk_i)
    if (clear_i) begin
      {active_q, step_q, block_q} <= '0;
    end else begin
      {active_q, step_q} <= {start_pulse_i || !ready_o, step_d};
      if (start_pulse_i) block_q <= block_i;
    end

  ol_gf2_columns #(.Count(160), .Width(160), .PerRow(Bits)) u_rows (
    .clk_i, .clear_i, .wipe_i, .load_i, .column_valid_i(column_valid), .column_ready_o(rows_ready),
    .column_i(column), .loaded_o(rows_loaded), .row_i(step_d), .columns_o(rows)
  );

  for (genvar b = 0; b < Bits; b++) begin : gen_rows
    ol_gf2_combine #(.Count(160), .Width(1)) u_product (
      .weights_i(block_q), .columns_i(rows[160*b+:160]), .sum_o(unmixed[b])
    );
  end

  // Each stage passes on whether it is at work, and on which step of its block.
  logic [Bits-1:0]     chained, symbols;
  logic [StepBits-1:0] chained_step, next_step, symbols_step_q;
  logic                chained_valid, next_valid, symbols_valid_q;

  ol_mqq_dobbertin #(.Bits(Bits), .StepBits(StepBits)) u_dobbertin (
    .clk_i, .clear_i, .wipe_i, .valid_i(active_q), .step_i(step_q), .bits_i(unmixed),
    .valid_o(chained_valid), .step_o(chained_step), .bits_o(chained)
  );

  ol_mqq_divider #(.Divisions(Divisions)) u_divider (
    .clk_i, .clear_i, .wipe_i, .loaded_o,
    .load_i        (columns_loaded),
    .column_valid_i(column_valid),
    .column_ready_o(tables_ready),
    .column_i      (column),
    .valid_i       (chained_valid),
    .step_i        (chained_step),
    .symbols_i     (chained),
    .next_valid_o  (next_valid),
    .next_step_o   (next_step),
    .symbols_o     (symbols)
  );

  // S^-1
  logic [160*Bits-1:0] columns;
  logic [159:0]        sum;

  ol_gf2_columns #(.Count(160), .Width(160), .PerRow(Bits)) u_columns (
    .clk_i, .clear_i, .wipe_i, .load_i(rows_loaded), .column_valid_i(column_valid),
    .column_ready_o(columns_ready), .column_i(column), .loaded_o(columns_loaded), .row_i(next_step),
    .columns_o(columns)
  );

  ol_gf2_combine #(.Count(Bits), .Width(160)) u_sum (
    .weights_i(symbols), .columns_i(columns), .sum_o(sum)
  );

  always_ff @(posedge clk_i)
    if (clear_i) begin
      {symbols_valid_q, symbols_step_q, done_pulse_o, block_o} <= '0;
    end else begin
      {symbols_valid_q, symbols_step_q} <= {next_valid, next_step};
      done_pulse_o <= &symbols_step_q;
      if (symbols_valid_q) block_o <= (symbols_step_q == '0 ? '0 : block_o) ^ sum;
    end
endmodule
