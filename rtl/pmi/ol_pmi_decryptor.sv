// Decrypts a PMI+ block in the same number of cycles whatever it holds.
//
// All 64 guesses at the perturbation go through the power unit, one every Period cycles, and each
// result through both checks while the next is raised. candidates_o counts those that pass. With
// pick_i zero, block_o is the plaintext if there is just one, and otherwise zero. With pick_i = k
// it is the k-th candidate, if there is one.
module ol_pmi_decryptor (
  input  logic                                     clk_i,
  input  logic                                     clear_i,
  input  ol_ram_pkg::wipe_t                        wipe_i,
  // Key
  input  logic                                     load_i,
  input  logic                                     key_valid_i,
  output logic                                     key_ready_o,
  input  logic [31:0]                              key_word_i,
  output logic                                     loaded_o,
  // Blocks
  output logic                                     ready_o,
  input  logic                                     start_pulse_i,
  input  logic [ol_config_pkg::CiphertextBits-1:0] block_i,
  input  logic [7:0]                               pick_i,
  output logic                                     done_pulse_o,
  output logic [ol_config_pkg::PlaintextBits-1:0]  block_o,
  output logic [7:0]                               candidates_o
);
  localparam int N = ol_config_pkg::PlaintextBits, Wide = ol_config_pkg::CiphertextBits, Plus = Wide - N;
  localparam int Period = ol_config_pkg::Period, TimeBits = $clog2(Period);

  // The parts of the key, in their order: the inverses of the two affine maps, the projection, the
  // perturbation and the plus polynomials. Each loads once the one before it has.
  localparam int L1 = 0, L2 = 1, Z = 2, G = 3, Q = 4;

  logic [Wide-1:0] column;
  logic [4:0]      wanted, loaded;
  logic [3:0]      unused_ready;
  logic            column_valid;

  assign loaded_o = loaded[Q];

  ol_cipher_key_reader #(.Narrowest(6), .Widest(Wide)) u_reader (
    .clk_i,
    .clear_i,
    .word_valid_i  (key_valid_i),
    .word_ready_o  (key_ready_o),
    .word_i        (key_word_i),
    .width_i       (8'(loaded[G] ? Plus : loaded[Z] ? N : loaded[L2] ? 6 : loaded[L1] ? N : Wide)),
    .column_valid_o(column_valid),
    .column_ready_i(|wanted),
    .column_o      (column)
  );

  logic [Wide-1:0]     unmixed;
  logic [N-1:0]        perturbation, base_q, power, candidate_q, chosen_q, plaintext;
  logic [Plus-1:0]     plus;
  logic [7:0]          pick_q;
  logic [6:0]          count_q;
  logic [5:0]          guess_q, checked_q, projection;
  logic [TimeBits-1:0] time_q;
  logic busy_q, guessing_q, raise_q, projects_back_q, passes_q, searched_q, found_q;
  logic unmixed_pulse, raised_pulse, projected_pulse, summed_pulse, judged_q;

  ol_gf2_map #(
    .Inputs(Wide), .Outputs(Wide), .Quadratic(1'b0), .Columns(ol_config_pkg::OuterColumns)
  ) u_l1 (
    .clk_i, .clear_i, .wipe_i, .load_i, .column_valid_i(column_valid), .column_ready_o(wanted[L1]),
    .column_i(column), .loaded_o(loaded[L1]), .ready_o(unused_ready[0]),
    .start_pulse_i, .x_i(block_i), .done_pulse_o(unmixed_pulse), .value_o(unmixed)
  );

  ol_pmi_perturbation #(.Bits(N)) u_g (
    .clk_i, .clear_i, .wipe_i, .load_i(loaded[Z]), .column_valid_i(column_valid),
    .column_ready_o(wanted[G]), .column_i(column[N-1:0]), .loaded_o(loaded[G]),
    .guess_i(guess_q), .value_o(perturbation)
  );

  // The generator chooses this module: ol_pmi_power_binary or ol_pmi_power_chain.
  ol_pmi_power u_power (
    .clk_i, .clear_i, .start_pulse_i(raise_q), .x_i(base_q), .done_pulse_o(raised_pulse), .power_o(power)
  );

  // Z answers before the next power, and Q after Z.
  ol_gf2_map #(.Inputs(N), .Outputs(6), .Quadratic(1'b0), .Columns(ol_config_pkg::ProjectionColumns)) u_z (
    .clk_i, .clear_i, .wipe_i, .load_i(loaded[L2]), .column_valid_i(column_valid),
    .column_ready_o(wanted[Z]), .column_i(column[5:0]), .loaded_o(loaded[Z]), .ready_o(unused_ready[1]),
    .start_pulse_i(raised_pulse), .x_i(power), .done_pulse_o(projected_pulse), .value_o(projection)
  );

  ol_gf2_map #(.Inputs(N), .Outputs(Plus), .Columns(ol_config_pkg::PlusColumns)) u_q (
    .clk_i, .clear_i, .wipe_i, .load_i(loaded[G]), .column_valid_i(column_valid),
    .column_ready_o(wanted[Q]), .column_i(column[Plus-1:0]), .loaded_o(loaded[Q]), .ready_o(unused_ready[2]),
    .start_pulse_i(raised_pulse), .x_i(power), .done_pulse_o(summed_pulse), .value_o(plus)
  );

  ol_gf2_map #(.Inputs(N), .Outputs(N), .Quadratic(1'b0), .Columns(ol_config_pkg::InnerColumns)) u_l2 (
    .clk_i, .clear_i, .wipe_i, .load_i(loaded[L1]), .column_valid_i(column_valid),
    .column_ready_o(wanted[L2]), .column_i(column[N-1:0]), .loaded_o(loaded[L2]), .ready_o(unused_ready[3]),
    .start_pulse_i(searched_q), .x_i(chosen_q), .done_pulse_o, .value_o(plaintext)
  );

  assign ready_o      = !busy_q;
  assign block_o      = found_q ? plaintext : '0;
  assign candidates_o = {1'b0, count_q};

  always_ff @(posedge clk_i)
    if (clear_i || done_pulse_o) begin
      {base_q, candidate_q, chosen_q, pick_q, count_q, guess_q, checked_q, time_q}            <= '0;
      {busy_q, guessing_q, raise_q, projects_back_q, passes_q, judged_q, searched_q, found_q} <= '0;
    end else begin
      if (start_pulse_i) {busy_q, pick_q} <= {1'b1, pick_i};

      base_q  <= unmixed[N-1:0] ^ perturbation;
      raise_q <= guessing_q && time_q == '0;
      if (guessing_q) time_q <= time_q == TimeBits'(Period - 1) ? '0 : time_q + 1'b1;
      if (raise_q) guess_q <= guess_q + 1'b1;
      guessing_q <= unmixed_pulse || (guessing_q && !(raise_q && guess_q == '1));

      if (projected_pulse) begin
        {candidate_q, projects_back_q} <= {power, projection == checked_q};
        checked_q <= checked_q + 1'b1;
      end
      passes_q <= summed_pulse && projects_back_q && plus == unmixed[Wide-1:N];
      judged_q <= summed_pulse;

      if (passes_q) count_q <= count_q + 1'b1;
      if (passes_q && (pick_q == '0 || pick_q == count_q + 8'd1)) chosen_q <= candidate_q;
      searched_q <= judged_q && checked_q == '0;
      found_q    <= pick_q == '0 ? count_q == 7'd1 : pick_q <= 8'(count_q);
    end
endmodule
