// Takes the lanes through a command's phases, and shows one micro-operation at a time until issue_i.
// ol_mayo_pkg::phase_e says what each phase computes. Brackets mark round 3's linear term.
//
//   KEYGEN   P1Rows, OilProducts, Publish
//   VERIFY   P3Rows, P1Rows, P2Rows, [Linear], PairProducts, EmulsifyY
//   SIGN     ClearOil, P1Rows, [Linear], PairProducts, P1Columns, P2Columns, OilProducts,
//            EmulsifyY, EmulsifyA, Eliminate and, if A has full rank, Assemble
//
// A small verifier folds each row into y as it ends, and so has no PairProducts.
//
// A walker lists the operations of each phase, two steps ahead of op_o. It rests at its first
// operation while its run_i is low, and moves on with step_i. No walker sees a secret.
// In the step between, an operation gets its address and the transposer reads its scalars.
//
// Each phase opens with an operation in which the lanes do nothing. That lets the last write of
// the phase before it land, gives the walker a cycle to start afresh, and may restart the expander.
module ol_mayo_sequencer (
  input  logic                            clk_i,
  input  logic                            clear_i,
  // The command
  input  logic                            keygen_i,
  input  logic                            sign_i,
  input  logic                            verify_i,
  input  logic                            launch_pulse_i,  // the scalars are in the transposer
  output ol_mayo_pkg::phase_e             phase_o,
  // The end of an attempt to sign
  input  logic                            full_rank_i,
  output logic                            solved_pulse_o,
  output logic                            singular_pulse_o,
  // The operation
  output ol_mayo_pkg::op_t                op_o,
  input  logic                            issue_i,
  // With issue_i, the transposer reads the scalars of the operation that follows
  output logic [ol_mayo_pkg::RowBits-1:0] next_row_o,
  output logic                            read_vectors_o,
  output logic                            read_oil_o,
  output logic                            start_matrices_pulse_o,  // and the expander starts for it
  output logic flipped_o
);
  //// The order of the phases

  ol_mayo_pkg::phase_e phase_d;  // the phase that follows, once this one has ended
  ol_mayo_pkg::phase_e after_sums;  // the phase that follows the last to add to Q

  assign after_sums = ol_mayo_pkg::Folded ? ol_mayo_pkg::EmulsifyY : ol_mayo_pkg::PairProducts;

  always_comb begin
    phase_d = ol_mayo_pkg::Idle;

    case (phase_o)
      ol_mayo_pkg::Idle: begin
        if (keygen_i) phase_d = ol_mayo_pkg::P1Rows;
        else if (sign_i) phase_d = ol_mayo_pkg::ClearOil;
        else phase_d = ol_mayo_pkg::P3Rows;
      end
      ol_mayo_pkg::ClearOil, ol_mayo_pkg::P3Rows: begin
        phase_d = ol_mayo_pkg::P1Rows;
      end
      ol_mayo_pkg::P1Rows, ol_mayo_pkg::P2Rows: begin
        if (keygen_i) phase_d = ol_mayo_pkg::OilProducts;
        else if (verify_i && phase_o == ol_mayo_pkg::P1Rows) phase_d = ol_mayo_pkg::P2Rows;
        else if (ol_config_pkg::LinearTerm) phase_d = ol_mayo_pkg::Linear;
        else phase_d = after_sums;
      end
      ol_mayo_pkg::Linear: begin
        phase_d = after_sums;
      end
      ol_mayo_pkg::PairProducts: begin
        if (sign_i) phase_d = ol_mayo_pkg::P1Columns;
        else phase_d = ol_mayo_pkg::EmulsifyY;
      end
      ol_mayo_pkg::P1Columns: begin
        phase_d = ol_mayo_pkg::P2Columns;
      end
      ol_mayo_pkg::P2Columns: begin
        phase_d = ol_mayo_pkg::OilProducts;
      end
      ol_mayo_pkg::OilProducts: begin
        if (sign_i) phase_d = ol_mayo_pkg::EmulsifyY;
        else phase_d = ol_mayo_pkg::Publish;
      end
      ol_mayo_pkg::EmulsifyY: begin
        if (sign_i) phase_d = ol_mayo_pkg::EmulsifyA;
      end
      ol_mayo_pkg::EmulsifyA: begin
        phase_d = ol_mayo_pkg::Eliminate;
      end
      ol_mayo_pkg::Eliminate: begin
        if (full_rank_i) phase_d = ol_mayo_pkg::Assemble;
      end
      default: ;  // Assemble and Publish end their commands
    endcase
  end

  //// The walkers. Synthesis drops one that never runs, since nothing uses its outputs.

  typedef struct packed {
    logic matrix;
    logic products;
    logic y;
    logic a;
    logic eliminate;
    logic assemble;
    logic publish;
  } walkers_t;

  logic opening_q;  // the operation that follows next_q is the one that opens phase_o
  walkers_t run;  // at most one
  walkers_t last;  // the walker shows the last operation of its phase

  always_comb begin
    run = '0;
    if (!opening_q) begin
      case (phase_o)
        ol_mayo_pkg::Idle:         run = '0;
        ol_mayo_pkg::PairProducts: run.products = !ol_mayo_pkg::Folded;
        ol_mayo_pkg::OilProducts:  run.products = !ol_mayo_pkg::Folded;
        ol_mayo_pkg::EmulsifyY:    run.y = ol_mayo_pkg::HasVectors;
        ol_mayo_pkg::EmulsifyA:    run.a = ol_mayo_pkg::HasSign;
        ol_mayo_pkg::Eliminate:    run.eliminate = ol_mayo_pkg::HasSign;
        ol_mayo_pkg::Assemble:     run.assemble = ol_mayo_pkg::HasSign;
        ol_mayo_pkg::Publish:      run.publish = ol_mayo_pkg::HasKeygen;
        default:                   run.matrix = 1'b1;
      endcase
    end
  end

  ol_mayo_pkg::op_t matrix_op;
  ol_mayo_pkg::op_t products_op;
  ol_mayo_pkg::op_t y_op;
  ol_mayo_pkg::op_t a_op;
  ol_mayo_pkg::op_t eliminate_op;
  ol_mayo_pkg::op_t assemble_op;
  ol_mayo_pkg::op_t publish_op;

  // Of the walkers that a verification uses
  logic matrix_flipped;
  logic products_flipped;
  logic y_flipped;

  ol_mayo_walk_matrix u_matrix (
    .clk_i,
    .run_i    (run.matrix),
    .step_i   (issue_i),
    .phase_i  (phase_o),
    .keygen_i,
    .op_o     (matrix_op),
    .last_o   (last.matrix),
    .flipped_o(matrix_flipped)
  );

  ol_mayo_walk_products u_products (
    .clk_i,
    .run_i    (run.products),
    .step_i   (issue_i),
    .oil_i    (phase_o == ol_mayo_pkg::OilProducts),
    .keygen_i,
    .sign_i,
    .op_o     (products_op),
    .last_o   (last.products),
    .flipped_o(products_flipped)
  );

  ol_mayo_walk_y u_y (
    .clk_i,
    .run_i    (run.y),
    .step_i   (issue_i),
    .verify_i,
    .op_o     (y_op),
    .last_o   (last.y),
    .flipped_o(y_flipped)
  );

  ol_mayo_walk_a u_a (
    .clk_i,
    .run_i (run.a),
    .step_i(issue_i),
    .op_o  (a_op),
    .last_o(last.a)
  );

  ol_mayo_walk_eliminate u_eliminate (
    .clk_i,
    .run_i (run.eliminate),
    .step_i(issue_i),
    .op_o  (eliminate_op),
    .last_o(last.eliminate)
  );

  ol_mayo_walk_assemble u_assemble (
    .clk_i,
    .run_i (run.assemble),
    .step_i(issue_i),
    .op_o  (assemble_op),
    .last_o(last.assemble)
  );

  ol_mayo_walk_publish u_publish (
    .clk_i,
    .run_i (run.publish),
    .step_i(issue_i),
    .op_o  (publish_op),
    .last_o(last.publish)
  );

  //// The two operations that follow op_o

  ol_mayo_pkg::op_t next_d, next_q;
  ol_mayo_pkg::op_t op_d;
  logic [ol_mayo_pkg::AddrBits-1:0] group_addr;  // of the group's slot 0
  logic starts_at_p1;
  logic phase_ends;
  logic both_secret;  // the bus, and the scalars that multiply it
  logic needs_vectors;
  logic needs_oil;

  assign starts_at_p1 = phase_o == ol_mayo_pkg::P1Rows || phase_o == ol_mayo_pkg::P1Columns;
  assign both_secret  = (run.products && !verify_i) || run.eliminate;
  assign phase_ends   = issue_i && (run & last) != '0;

  always_comb begin
    next_d = run.matrix ? matrix_op : '0;
    next_d |= run.products ? products_op : '0;
    next_d |= run.y ? y_op : '0;
    next_d |= run.a ? a_op : '0;
    next_d |= run.eliminate ? eliminate_op : '0;
    next_d |= run.assemble ? assemble_op : '0;
    next_d |= run.publish ? publish_op : '0;
    next_d.addr           = '0;
    next_d.same_word      = 1'b0;
    next_d.start_matrices = opening_q && starts_at_p1;
    next_d.start_linear   = opening_q && phase_o == ol_mayo_pkg::Linear;
    next_d.crossed        = ol_mayo_pkg::Masked && both_secret && next_d.execute;
  end

  // A table, because a multiplier would be larger.
  always_comb begin
    group_addr = '0;
    for (int group = 1; group < ol_mayo_pkg::Groups; group++) begin
      if (next_q.group == ol_mayo_pkg::GroupBits'(group)) begin
        group_addr = ol_mayo_pkg::AddrBits'(group * ol_mayo_pkg::Slots);
      end
    end
  end

  always_comb begin
    op_d           = next_q;
    op_d.addr      = group_addr + ol_mayo_pkg::AddrBits'(next_q.slot);
    op_d.same_word = next_q.slot == op_o.slot && next_q.group == op_o.group;
  end

  assign needs_vectors  = next_q.emit || next_q.scalars == ol_mayo_pkg::ScalarVector;
  assign needs_oil      = next_q.emit || next_q.scalars == ol_mayo_pkg::ScalarOil;
  assign next_row_o     = next_q.row;
  assign read_vectors_o = issue_i && needs_vectors;
  assign read_oil_o     = issue_i && needs_oil;

  assign start_matrices_pulse_o = issue_i && next_q.start_matrices;

  // Some bits of an operation can be always equal. Merged into one, their flip would keep parity.
  (* keep = ol_mayo_pkg::Hardened *)
  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      phase_o          <= ol_mayo_pkg::Idle;
      opening_q        <= 1'b0;
      next_q           <= '0;
      op_o             <= '0;
      solved_pulse_o   <= 1'b0;
      singular_pulse_o <= 1'b0;
    end else begin
      if (launch_pulse_i || phase_ends) begin
        phase_o   <= phase_d;
        opening_q <= 1'b1;
      end else if (issue_i) begin
        opening_q <= 1'b0;
      end
      if (issue_i) begin
        next_q <= next_d;
        op_o   <= op_d;
      end
      solved_pulse_o   <= phase_ends && run.eliminate && full_rank_i;
      singular_pulse_o <= phase_ends && run.eliminate && !full_rank_i;
    end
  end

  //// Parity

  logic phase_parity_q;  // with opening_q
  logic next_parity_q;
  logic op_parity_q;
  logic pulse_parity_q;  // only one of the two pulses is ever high
  logic own_flipped;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      phase_parity_q <= 1'b0;
      next_parity_q  <= 1'b0;
      op_parity_q    <= 1'b0;
      pulse_parity_q <= 1'b0;
    end else begin
      if (launch_pulse_i || phase_ends) phase_parity_q <= ^{phase_d, 1'b1};
      else if (issue_i) phase_parity_q <= ^phase_o;
      if (issue_i) begin
        next_parity_q <= ^next_d;
        op_parity_q   <= ^{next_parity_q, op_d.addr, op_d.same_word};
      end
      pulse_parity_q <= phase_ends && run.eliminate;
    end
  end

  assign own_flipped = ^{
    phase_parity_q, phase_o, opening_q, pulse_parity_q, solved_pulse_o, singular_pulse_o
  };

  always_comb begin
    flipped_o = own_flipped || ^{next_parity_q, next_q} || ^{op_parity_q, op_o};
    flipped_o |= matrix_flipped;
    flipped_o |= products_flipped && !ol_mayo_pkg::Folded;
    flipped_o |= y_flipped && ol_mayo_pkg::HasVectors;
    flipped_o &= ol_mayo_pkg::Hardened;
  end

`ifdef OL_ASSERT
  logic [2:0] commands;  // Icarus miscounts the ones of a bare concatenation

  assign commands = {keygen_i, sign_i, verify_i};

  always @(posedge clk_i) begin
    if (!clear_i) begin
      if (launch_pulse_i) assert (phase_o == ol_mayo_pkg::Idle);
      if (phase_o != ol_mayo_pkg::Idle) assert ($onehot(commands));
      // Every phase that a command reaches has its walker in this core.
      if (phase_o != ol_mayo_pkg::Idle && !opening_q) assert ($onehot(run));
    end
  end
`endif
endmodule
