// The GF(16) half of the core. The sequencer shows one micro-operation at a time, which issues as
// soon as the one thing that it needs is there. Its operands come from the mover as words, and its
// results go back the same way.
//
// The work starts by itself when the transposer has its scalars: O for a new key, and else the k
// vectors. Key generation ends with the last entry of P3, verification in judged_pulse_o, and an
// attempt to sign in singular_pulse_o, or in solved_pulse_o and then the signature's elements.
module ol_mayo_datapath (
  input  logic                                    clk_i,
  input  logic                                    clear_i,
  input  ol_ram_pkg::wipe_t                       wipe_i,           // only with clear_i
  input  ol_mayo_pkg::array_masks_t               array_masks_i,
  input  ol_mayo_pkg::solver_masks_t              solver_masks_i,
  input  logic [ol_mayo_pkg::VinegarMaskBits-1:0] vinegar_masks_i,
  // The command
  input  logic                                    start_pulse_i,
  input  logic                                    keygen_i,
  input  logic                                    sign_i,
  input  logic                                    verify_i,
  input logic rederiving_i,  // vectors are compared, and not stored
  output ol_mayo_pkg::phase_e                     phase_o,
  // The mover's piece; see ol_mayo_mover
  input  ol_mayo_pkg::sinks_t                     sinks_i,
  input  logic                                    deliver_i,
  input  logic [63:0]                             word_i,           // for a sink that is public
  input  logic [ol_mayo_pkg::Shares-1:0][63:0]    shares_i,         // for any other
  input  logic [ol_mayo_pkg::StringBits-1:0]      string_i,
  input  logic [ol_mayo_pkg::PieceBits-1:0]       piece_i,
  input  logic                                    string_ends_i,
  input  logic                                    move_ends_i,
  output logic                                    port_ready_o,
  output logic                                    random_ready_o,
  // Entries of P3, for the mover
  output logic                                    port_valid_o,
  input  logic                                    port_read_i,
  output logic [63:0]                             port_data_o,
  input  logic                                    port_last_i,
  // Elements of the signature, for the mover
  output logic                                    signature_valid_o,
  input  logic                                    signature_ready_i,
  output logic [ol_mayo_pkg::Shares-1:0][3:0]     signature_element_o,
  // Outcomes
  output logic                                    judged_pulse_o,
  output logic                                    accepted_o,       // with judged_pulse_o
  output logic                                    solved_pulse_o,
  output logic                                    singular_pulse_o,
  output logic                                    spoiled_pulse_o,  // the vinegar fails its check
  output logic                                    comparing_o,      // it may yet fail
  // With Hardened
  output logic [ol_core_pkg::VerdictBits-1:0]     verdict_o,        // until the next command
  output logic                                    flipped_o
);
  localparam int M = ol_mayo_pkg::M;
  localparam int Shares = ol_mayo_pkg::Shares;

  ol_mayo_pkg::op_t op;
  logic issue;
  logic settled;  // with masking, the operation has waited long enough for its operands
  logic launch;  // the last of the scalars enters the transposer
  logic writes_vector;
  logic compares_vector;  // a piece is one element
  logic [Shares-1:0][3:0] elements;  // such a piece, or one of r
  logic from_port;
  logic folding;  // a finished row is not yet in y

  // The scalars of `op`, and the request for those of the next one
  logic [Shares-1:0][4*ol_mayo_pkg::K-1:0] vector_row;
  logic [Shares-1:0][4*ol_mayo_pkg::O-1:0] oil_row;
  logic [ol_mayo_pkg::RowBits-1:0] next_row;
  logic read_vectors;
  logic read_oil;
  logic start_matrices;  // a cycle before the operation that opens the phase shows

  // m-vectors
  logic [4*M-1:0] expanded;
  logic [4*M-1:0] port_vector;
  logic [Shares-1:0][4*M-1:0] bus;
  logic [Shares-1:0][4*M-1:0] sum;  // lane 0's
  logic [4*M-1:0] result;  // its value, for an operation that publishes or judges it
  logic expanded_valid;

  // From the solver and the assembler
  logic [ol_mayo_pkg::EquationBits-1:0] pivot_index;
  logic [Shares-1:0][M-1:0] pivot_row;
  logic [Shares-1:0][3:0] pivot_inverse;
  logic [Shares-1:0][3:0] free_value;
  logic [Shares-1:0][M-1:0] selector;
  logic [Shares-1:0][3:0] picked;
  logic solver_rests;
  logic solver_ready;
  logic updating;  // the operation takes its scalars from the solver's pivot
  logic full_rank;
  logic emit_ready;

  logic sequencer_flipped;
  logic expander_flipped;
  logic port_flipped;
  logic lanes_flipped;
  logic pacer_flipped;
  logic verdict_flipped;

  logic judges;
  logic accepted_d;
  logic parity_q;
  logic has_linear_key_d, has_linear_key_q;  // the expander has this command's key for lambda
  logic malformed_d, malformed_q;  // the signature's spare half byte is not zero
  logic unused_sinks;

  assign compares_vector = sinks_i.vectors && ol_mayo_pkg::Hardened && rederiving_i;
  assign writes_vector   = sinks_i.vectors && !compares_vector;
  assign launch          = move_ends_i && (writes_vector || (sinks_i.oil && keygen_i));
  assign from_port       = op.from_key || op.from_target;
  assign random_ready_o  = op.open_column;
  assign unused_sinks    = ^{sinks_i.hash, sinks_i.store, sinks_i.out, shares_i, elements};

  assign updating = op.scalars == ol_mayo_pkg::ScalarColumn || op.scalars == ol_mayo_pkg::ScalarY;

  // An operation waits for one thing at most. So each unit's handshake needs only its own flag of
  // the operation and `settled`, and not `issue`.
  always_comb begin
    issue = !op.from_expander || expanded_valid;
    issue &= !from_port || port_valid_o;
    issue &= !op.publish || !port_valid_o;
    issue &= !op.start_linear || has_linear_key_q;
    issue &= !op.await_fold || !folding;
    issue &= !op.open_column || sinks_i.random;
    issue &= !op.emit || emit_ready;
    issue &= settled && solver_ready;
  end

  assign judges           = op.judge && settled;
  assign has_linear_key_d = has_linear_key_q || (sinks_i.linear_key && move_ends_i);
  assign malformed_d      = malformed_q || (sinks_i.spare && word_i[3:0] != '0);

  // Verification accepts exactly when y = t + P*(s) is zero, and the encoding is the only one.
  assign accepted_d = ol_mayo_pkg::HasVerify && judges && result == '0 && !malformed_q;

  always_ff @(posedge clk_i) begin
    if (clear_i || start_pulse_i) begin
      has_linear_key_q <= 1'b0;
      malformed_q      <= 1'b0;
      judged_pulse_o   <= 1'b0;
      accepted_o       <= 1'b0;
      parity_q         <= 1'b0;
    end else begin
      has_linear_key_q <= has_linear_key_d;
      malformed_q      <= malformed_d;
      judged_pulse_o   <= judges;
      accepted_o       <= accepted_d;
      parity_q         <= ^{has_linear_key_d, malformed_d, judges, accepted_d};
    end
  end

  ol_mayo_sequencer u_sequencer (
    .clk_i,
    .clear_i,
    .keygen_i,
    .sign_i,
    .verify_i,
    .launch_pulse_i        (launch),
    .phase_o,
    .full_rank_i           (full_rank),
    .solved_pulse_o,
    .singular_pulse_o,
    .op_o                  (op),
    .issue_i               (issue),
    .next_row_o            (next_row),
    .read_vectors_o        (read_vectors),
    .read_oil_o            (read_oil),
    .start_matrices_pulse_o(start_matrices),
    .flipped_o             (sequencer_flipped)
  );

  for (genvar s = 0; s < Shares; s++) begin : gen_share
    assign elements[s] = shares_i[s][3:0];

    ol_mayo_transposer #(
      .Share(s)
    ) u_transposer (
      .clk_i,
      .clear_i,
      .wipe_i,
      .write_vector_i(writes_vector),
      .write_oil_i   (sinks_i.oil),
      .string_i,
      .piece_i,
      .data_i        (shares_i[s][4*ol_config_pkg::TransposerWidth-1:0]),
      .read_vectors_i(read_vectors || compares_vector),
      .read_oil_i    (read_oil),
      .row_i         (compares_vector ? ol_mayo_pkg::RowBits'(piece_i) : next_row),
      .vector_row_o  (vector_row[s]),
      .oil_row_o     (oil_row[s])
    );
  end

  ol_mayo_expander u_expander (
    .clk_i,
    .clear_i,
    .write_seed_i          (sinks_i.public_seed && deliver_i),
    .write_linear_key_i    (sinks_i.linear_key),
    .word_i,
    .start_matrices_pulse_i(start_matrices),
    .start_linear_pulse_i  (op.start_linear && has_linear_key_q),
    .entry_valid_o         (expanded_valid),
    .entry_ready_i         (op.from_expander && settled),
    .entry_o               (expanded),
    .flipped_o             (expander_flipped)
  );

  ol_mayo_port u_port (
    .clk_i,
    .clear_i,
    .full_o       (port_valid_o),
    .write_i      (sinks_i.port && port_ready_o),
    .write_ready_o(port_ready_o),
    .write_last_i (string_ends_i),
    .word_i,
    .take_i       (from_port),
    .vector_o     (port_vector),
    .publish_i    (op.publish && settled),
    .vector_i     (result),
    .read_i       (port_read_i),
    .read_last_i  (port_last_i),
    .word_o       (port_data_o),
    .flipped_o    (port_flipped)
  );

  if (ol_mayo_pkg::Folded) begin : gen_folded
    logic unused_by_fold;
    logic unused_masking;

    assign unused_by_fold = ^{oil_row, pivot_index, pivot_row, pivot_inverse, free_value};
    assign unused_masking = ^{selector, solver_rests, array_masks_i};
    assign bus            = '0;
    assign picked         = '0;

    ol_mayo_folding_lane u_lane (
      .clk_i,
      .clear_i,
      .wipe_i,
      .op_i        (op),
      .issue_i     (issue),
      .folding_o   (folding),
      .expanded_i  (expanded),
      .port_i      (port_vector),
      .vector_row_i(vector_row),
      .result_o    (sum),
      .flipped_o   (lanes_flipped)
    );
  end else begin : gen_stored
    assign folding = 1'b0;

    ol_mayo_array u_array (
      .clk_i,
      .clear_i,
      .wipe_i,
      .masks_i        (array_masks_i),
      .op_i           (op),
      .issue_i        (issue),
      .expanded_i     (expanded),
      .port_i         (port_vector),
      .vector_row_i   (vector_row),
      .oil_row_i      (oil_row),
      .pivot_index_i  (pivot_index),
      .pivot_row_i    (pivot_row),
      .pivot_inverse_i(pivot_inverse),
      .free_value_i   (free_value),
      .solver_rests_i (solver_rests),
      .selector_i     (selector),
      .picked_o       (picked),
      .bus_o          (bus),
      .result_o       (sum),
      .flipped_o      (lanes_flipped)
    );
  end

  if (ol_mayo_pkg::Masked) begin : gen_masked
    ol_mayo_pacer u_pacer (
      .clk_i,
      .clear_i,
      .waits_i   (op.crossed || op.publish || op.judge),
      .updating_i(updating),
      .supplied_i(!op.from_expander || expanded_valid),
      .issue_i   (issue),
      .settled_o (settled),
      .flipped_o (pacer_flipped)
    );

    // unmasked because: P3 is part of the public key, and verification has no secret
    ol_unmask #(
      .Width(4 * M)
    ) u_result (
      .clk_i,
      .clear_i,
      .load_i (op.publish || op.judge),
      .a_i    (sum),
      .value_o(result)
    );
  end else begin : gen_unmasked
    assign settled       = 1'b1;
    assign pacer_flipped = 1'b0;
    assign result        = sum[0];
  end

  if (ol_mayo_pkg::HasSign) begin : gen_signer
    logic [4*ol_mayo_pkg::O-1:0] solution;
    logic [Shares-1:0] ready;  // all the shares' assemblers run alike
    logic [Shares-1:0] valid;
    logic unused_handshakes;

    assign emit_ready        = ready[0];
    assign signature_valid_o = valid[0];
    assign unused_handshakes = ^{ready, valid};

    if (ol_mayo_pkg::Masked) begin : gen_masked
      assign pivot_index = '0;

      ol_mayo_masked_solver u_solver (
        .clk_i,
        .clear_i        (clear_i || launch),
        .wipe_i,
        .masks_i        (solver_masks_i),
        .bus_i          (bus),
        .ready_o        (solver_ready),
        .open_i         (op.open_column),
        .random_i       (elements),
        .find_i         (op.find_pivot),
        .commit_pulse_i (op.commit_pivot),
        .pivot_row_o    (pivot_row),
        .full_rank_o    (full_rank),
        .updating_i     (updating),
        .resting_o      (solver_rests),
        .selector_o     (selector),
        .picked_i       (picked),
        .pivot_inverse_o(pivot_inverse),
        .free_value_o   (free_value),
        .recall_i       (op.recall),
        .solution_o     (solution)
      );
    end else begin : gen_unmasked
      logic unused_without_masks;

      assign unused_without_masks = ^{solver_masks_i, updating, picked};
      assign solver_ready         = 1'b1;
      assign solver_rests         = 1'b1;
      assign selector             = '0;

      ol_mayo_solver u_solver (
        .clk_i,
        .clear_i        (clear_i || launch),
        .wipe_i,
        .bus_i          (bus),
        .open_i         (op.open_column),
        .random_i       (elements),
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
    end

    // x is public by now, so the signature is linear in the shares.
    for (genvar s = 0; s < Shares; s++) begin : gen_share
      ol_mayo_assembler u_assembler (
        .clk_i,
        .clear_i,
        .in_valid_i   (op.emit),
        .in_ready_o   (ready[s]),
        .vector_i     (op.slot),
        .row_i        (op.row),
        .vector_row_i (vector_row[s]),
        .oil_row_i    (oil_row[s]),
        .solution_i   (solution),
        .out_valid_o  (valid[s]),
        .out_ready_i  (signature_ready_i),
        .out_element_o(signature_element_o[s])
      );
    end
  end else begin : gen_no_signer
    logic unused_by_verifier;

    assign unused_by_verifier  = ^{bus, signature_ready_i, solver_masks_i, updating, picked};
    assign pivot_index         = '0;
    assign pivot_row           = '0;
    assign pivot_inverse       = '0;
    assign free_value          = '0;
    assign selector            = '0;
    assign solver_rests        = 1'b1;
    assign solver_ready        = 1'b1;
    assign full_rank           = 1'b0;
    assign emit_ready          = 1'b0;
    assign signature_valid_o   = 1'b0;
    assign signature_element_o = '0;
  end

  //// Checks against faults

  if (ol_config_pkg::VerifyAfterSign) begin : gen_vinegar_check
    ol_mayo_vinegar_check u_check (
      .clk_i,
      .clear_i     (clear_i || launch),
      .masks_i     (vinegar_masks_i),
      .vector_row_i(vector_row),
      .phase_i     (phase_o),
      .in_use_i    (op.scalars == ol_mayo_pkg::ScalarVector),
      .ends_pulse_i(solved_pulse_o || singular_pulse_o),
      .compare_i   (compares_vector),
      .vector_i    (string_i),
      .second_i    (elements),
      .comparing_o,
      .spoiled_pulse_o
    );
  end else begin : gen_no_vinegar_check
    logic unused_masks;

    assign unused_masks    = ^vinegar_masks_i;
    assign comparing_o     = 1'b0;
    assign spoiled_pulse_o = 1'b0;
  end

  if (ol_mayo_pkg::Hardened && ol_mayo_pkg::HasVerify) begin : gen_verdict
    ol_mayo_verdict u_verdict (
      .clk_i,
      .clear_i      (clear_i || start_pulse_i),
      .judge_pulse_i(judges && !malformed_q),
      .y_i          (result),
      .verdict_o,
      .flipped_o    (verdict_flipped)
    );
  end else begin : gen_no_verdict
    assign verdict_o       = '0;
    assign verdict_flipped = 1'b0;
  end

  always_comb begin
    flipped_o = ^{parity_q, has_linear_key_q, malformed_q, judged_pulse_o, accepted_o};
    flipped_o |= sequencer_flipped || expander_flipped || port_flipped;
    flipped_o |= lanes_flipped || pacer_flipped || verdict_flipped;
    flipped_o &= ol_mayo_pkg::Hardened;
  end

`ifdef OL_ASSERT
  logic [6:0] awaited;

  assign awaited = {
    op.from_expander, from_port, op.publish, op.start_linear, op.await_fold, op.open_column, op.emit
  };

  always @(posedge clk_i) begin
    if (!clear_i) begin
      assert ($onehot0(awaited));
      // These sinks do not look at deliver_i, so none may share a piece with one that waits.
      if (sinks_i.vectors || sinks_i.oil || sinks_i.linear_key) assert (deliver_i);
      // The scalars never change under the lanes.
      if (sinks_i.vectors || sinks_i.oil) assert (phase_o == ol_mayo_pkg::Idle);
    end
  end
`endif
endmodule
