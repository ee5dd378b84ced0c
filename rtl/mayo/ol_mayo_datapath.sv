// The GF(16) half of the core: the sequencer's micro-operations drive the lanes, and wait for
// the expander, the vector port, r and the output. Its inputs are the mover's words.
module ol_mayo_datapath (
  input  logic                             clk_i,
  input  logic                             clear_i,
  input  logic                             wipe_i,
  input  logic [ol_mayo_pkg::WipeBits-1:0] wipe_addr_i,
  input  logic                             start_pulse_i,
  input  logic                             keygen_i, sign_i, verify_i,
  output ol_mayo_pkg::phase_e              phase_o,
  // Words from the mover
  input  ol_mayo_pkg::sinks_t              sinks_i,
  input  logic                             deliver_i,
  output logic                             port_ready_o, random_ready_o,
  input  logic [63:0]                      word_i,
  input  logic [7:0]                       string_i, piece_i,
  input  logic                             string_ends_i, move_ends_i,
  // Words for the mover
  output logic                             port_valid_o,
  input  logic                             port_read_i,
  output logic [63:0]                      port_data_o,
  input  logic                             port_last_i,
  output logic                             signature_valid_o,
  input  logic                             signature_ready_i,
  output logic [3:0]                       signature_element_o,
  // Outcomes
  output logic                             judged_pulse_o,
  output logic                             accepted_o,
  output logic                             solved_pulse_o, singular_pulse_o
);
  localparam int M = ol_mayo_pkg::M;

  ol_mayo_pkg::op_t                 op;
  logic [ol_mayo_pkg::AddrBits-1:0] addr;
  logic [7:0]                       next_row;
  logic [4*M-1:0]                   expanded, port_vector, bus, result;
  logic [4*ol_mayo_pkg::K-1:0]      vector_row;
  logic [4*ol_mayo_pkg::O-1:0]      oil_row;
  logic [$clog2(M)-1:0]             pivot_index;
  logic [M-1:0]                     pivot_row;
  logic [3:0]                       pivot_inverse, free_value;
  logic issue, launch, from_port, expanded_valid, emit_ready, full_rank;
  logic linear_key_q, malformed_q, unused_sinks;

  assign launch    = move_ends_i && (sinks_i.vectors || (sinks_i.oil && keygen_i));
  assign from_port = op.from_key || op.from_target;

  // An operation waits for one thing at most, so each handshake needs only its own flag.
  assign issue = (!op.from_expander || expanded_valid) && (!from_port || port_valid_o)
              && (!op.publish || !port_valid_o) && (!op.start_linear || linear_key_q)
              && (!op.open_column || sinks_i.random) && (!op.emit || emit_ready);

  assign random_ready_o = op.open_column;
  assign unused_sinks   = ^{sinks_i.hash, sinks_i.store, sinks_i.out};

  always_ff @(posedge clk_i)
    if (clear_i || start_pulse_i) {linear_key_q, malformed_q, judged_pulse_o, accepted_o} <= '0;
    else begin
      if (sinks_i.linear_key && move_ends_i) linear_key_q <= 1'b1;
      if (sinks_i.spare && word_i[3:0] != '0) malformed_q <= 1'b1;
      judged_pulse_o <= op.judge;
      accepted_o     <= ol_config_pkg::HasVerify && op.judge && result == '0 && !malformed_q;
    end

  ol_mayo_sequencer u_sequencer (
    .clk_i, .clear_i, .keygen_i, .sign_i, .verify_i, .phase_o, .solved_pulse_o, .singular_pulse_o,
    .launch_pulse_i(launch),
    .full_rank_i   (full_rank),
    .issue_i       (issue),
    .next_row_o    (next_row),
    .op_o          (op),
    .addr_o        (addr)
  );

  ol_mayo_transposer u_transposer (
    .clk_i, .clear_i, .wipe_i, .string_i, .piece_i,
    .wipe_addr_i   (8'(wipe_addr_i)),
    .vector_write_i(sinks_i.vectors),
    .oil_write_i   (sinks_i.oil),
    .data_i        (word_i[4*ol_config_pkg::TransposerWidth-1:0]),
    .read_i        (issue),
    .row_i         (next_row),
    .vector_row_o  (vector_row),
    .oil_row_o     (oil_row)
  );

  ol_mayo_expander u_expander (
    .clk_i, .clear_i, .word_i,
    .seed_write_i          (sinks_i.public_seed && deliver_i),
    .linear_write_i        (sinks_i.linear_key),
    .start_matrices_pulse_i(op.start_matrices),
    .start_linear_pulse_i  (op.start_linear && linear_key_q),
    .entry_valid_o         (expanded_valid),
    .entry_ready_i         (op.from_expander),
    .entry_o               (expanded)
  );

  ol_mayo_port u_port (
    .clk_i, .clear_i, .word_i,
    .word_write_i(sinks_i.port && port_ready_o),
    .word_ready_o(port_ready_o),
    .write_last_i(string_ends_i),
    .word_read_i (port_read_i),
    .word_o      (port_data_o),
    .read_last_i (port_last_i),
    .full_o      (port_valid_o),
    .take_i      (from_port),
    .vector_o    (port_vector),
    .publish_i   (op.publish),
    .vector_i    (result)
  );

  ol_mayo_array u_array (
    .clk_i, .clear_i, .wipe_i,
    .wipe_addr_i    (wipe_addr_i[ol_mayo_pkg::AddrBits-1:0]),
    .op_i           (op),
    .addr_i         (addr),
    .issue_i        (issue),
    .expanded_i     (expanded),
    .port_i         (port_vector),
    .vector_row_i   (vector_row),
    .oil_row_i      (oil_row),
    .pivot_index_i  (pivot_index),
    .pivot_row_i    (pivot_row),
    .pivot_inverse_i(pivot_inverse),
    .free_value_i   (free_value),
    .bus_o          (bus),
    .result_o       (result)
  );

  if (ol_config_pkg::HasSign) begin : gen_signer
    logic [4*ol_mayo_pkg::O-1:0] solution;

    ol_mayo_solver u_solver (
      .clk_i, .wipe_i,
      .clear_i        (clear_i || launch),
      .wipe_addr_i    (8'(wipe_addr_i)),
      .bus_i          (bus),
      .open_pulse_i   (op.open_column),
      .random_i       (word_i[3:0]),
      .find_pulse_i   (op.find_pivot),
      .commit_pulse_i (op.commit_pivot),
      .pivot_index_o  (pivot_index),
      .pivot_row_o    (pivot_row),
      .pivot_inverse_o(pivot_inverse),
      .free_value_o   (free_value),
      .full_rank_o    (full_rank),
      .recall_pulse_i (op.recall),
      .solution_o     (solution)
    );

    ol_mayo_assembler u_assembler (
      .clk_i, .clear_i,
      .in_valid_i   (op.emit),
      .in_ready_o   (emit_ready),
      .vector_i     (op.slot),
      .row_i        (op.row),
      .vector_row_i (vector_row),
      .oil_row_i    (oil_row),
      .solution_i   (solution),
      .out_valid_o  (signature_valid_o),
      .out_ready_i  (signature_ready_i),
      .out_element_o(signature_element_o)
    );
  end else begin : gen_no_signer
    logic unused_by_signer;
    assign unused_by_signer = ^{bus, signature_ready_i};
    assign {pivot_index, pivot_row, pivot_inverse, free_value, full_rank, emit_ready} = '0;
    assign {signature_valid_o, signature_element_o} = '0;
  end
endmodule
