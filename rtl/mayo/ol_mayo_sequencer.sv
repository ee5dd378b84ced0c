// Takes an operation through its phases, and shows one micro-operation at a time until issue_i.
// Each phase opens with an empty one, which lets the last write land and may restart the expander.
module ol_mayo_sequencer (
  input  logic                             clk_i,
  input  logic                             clear_i,
  input  logic                             keygen_i, sign_i, verify_i,
  input  logic                             launch_pulse_i,  // the scalars are in the transposer
  input  logic                             full_rank_i,
  output logic                             solved_pulse_o,
  output logic                             singular_pulse_o,
  output ol_mayo_pkg::phase_e              phase_o,
  input  logic                             issue_i,
  output logic [7:0]                       next_row_o,      // what op_o.row becomes with issue_i
  output ol_mayo_pkg::op_t                 op_o,
  output logic [ol_mayo_pkg::AddrBits-1:0] addr_o
);
  localparam int AddrBits = ol_mayo_pkg::AddrBits;

  ol_mayo_pkg::phase_e next;
  ol_mayo_pkg::op_t    op_d, matrix_op, products_op, y_op, a_op, eliminate_op, assemble_op, publish_op;
  logic [AddrBits-1:0] group_addr;
  logic opening_q, running, phase_ends;
  logic run_matrix, run_products, run_y, run_a, run_eliminate, run_assemble, run_publish;
  logic matrix_last, products_last, y_last, a_last, eliminate_last, assemble_last, publish_last;

  always_comb begin
    next = ol_mayo_pkg::Idle;
    case (phase_o)
      ol_mayo_pkg::Idle:
        if (keygen_i) next = ol_mayo_pkg::P1Rows;
        else if (sign_i) next = ol_mayo_pkg::ClearOil;
        else next = ol_mayo_pkg::P3Rows;
      ol_mayo_pkg::ClearOil, ol_mayo_pkg::P3Rows: next = ol_mayo_pkg::P1Rows;
      ol_mayo_pkg::P1Rows, ol_mayo_pkg::P2Rows:
        if (keygen_i) next = ol_mayo_pkg::OilProducts;
        else if (verify_i && phase_o == ol_mayo_pkg::P1Rows) next = ol_mayo_pkg::P2Rows;
        else if (ol_config_pkg::LinearTerm) next = ol_mayo_pkg::Linear;
        else next = ol_mayo_pkg::PairProducts;
      ol_mayo_pkg::Linear: next = ol_mayo_pkg::PairProducts;
      ol_mayo_pkg::PairProducts:
        if (sign_i) next = ol_mayo_pkg::P1Columns;
        else next = ol_mayo_pkg::EmulsifyY;
      ol_mayo_pkg::P1Columns: next = ol_mayo_pkg::P2Columns;
      ol_mayo_pkg::P2Columns: next = ol_mayo_pkg::OilProducts;
      ol_mayo_pkg::OilProducts:
        if (sign_i) next = ol_mayo_pkg::EmulsifyY;
        else next = ol_mayo_pkg::Publish;
      ol_mayo_pkg::EmulsifyY: if (sign_i) next = ol_mayo_pkg::EmulsifyA;
      ol_mayo_pkg::EmulsifyA: next = ol_mayo_pkg::Eliminate;
      ol_mayo_pkg::Eliminate: if (full_rank_i) next = ol_mayo_pkg::Assemble;
      default: ;
    endcase
  end

  assign running       = !opening_q && phase_o != ol_mayo_pkg::Idle;
  assign run_products  = running && (phase_o == ol_mayo_pkg::PairProducts
                                  || phase_o == ol_mayo_pkg::OilProducts);
  assign run_matrix    = running && phase_o < ol_mayo_pkg::OilProducts && !run_products;
  assign run_y         = running && phase_o == ol_mayo_pkg::EmulsifyY && ol_mayo_pkg::HasVectors;
  assign run_a         = running && phase_o == ol_mayo_pkg::EmulsifyA && ol_config_pkg::HasSign;
  assign run_eliminate = running && phase_o == ol_mayo_pkg::Eliminate && ol_config_pkg::HasSign;
  assign run_assemble  = running && phase_o == ol_mayo_pkg::Assemble && ol_config_pkg::HasSign;
  assign run_publish   = running && phase_o == ol_mayo_pkg::Publish && ol_config_pkg::HasKeygen;

  // A walker lists the micro-operations of its phases, and goes back to the first while run_i is
  // low. Synthesis drops one whose run_i is never high, since nothing uses its outputs.
  ol_mayo_walk_matrix u_matrix (
    .clk_i, .run_i(run_matrix), .step_i(issue_i), .phase_i(phase_o), .keygen_i,
    .op_o(matrix_op), .last_o(matrix_last)
  );
  ol_mayo_walk_products u_products (
    .clk_i, .run_i(run_products), .step_i(issue_i), .oil_i(phase_o == ol_mayo_pkg::OilProducts),
    .keygen_i, .sign_i, .op_o(products_op), .last_o(products_last)
  );
  ol_mayo_walk_y u_y (
    .clk_i, .run_i(run_y), .step_i(issue_i), .verify_i, .op_o(y_op), .last_o(y_last)
  );
  ol_mayo_walk_a u_a (.clk_i, .run_i(run_a), .step_i(issue_i), .op_o(a_op), .last_o(a_last));
  ol_mayo_walk_eliminate u_eliminate (
    .clk_i, .run_i(run_eliminate), .step_i(issue_i), .op_o(eliminate_op), .last_o(eliminate_last)
  );
  ol_mayo_walk_assemble u_assemble (
    .clk_i, .run_i(run_assemble), .step_i(issue_i), .op_o(assemble_op), .last_o(assemble_last)
  );
  ol_mayo_walk_publish u_publish (
    .clk_i, .run_i(run_publish), .step_i(issue_i), .op_o(publish_op), .last_o(publish_last)
  );

  always_comb begin
    {op_d, phase_ends} = (run_matrix ? {matrix_op, matrix_last} : '0)
                       | (run_products ? {products_op, products_last} : '0)
                       | (run_y ? {y_op, y_last} : '0)
                       | (run_a ? {a_op, a_last} : '0)
                       | (run_eliminate ? {eliminate_op, eliminate_last} : '0)
                       | (run_assemble ? {assemble_op, assemble_last} : '0)
                       | (run_publish ? {publish_op, publish_last} : '0);
    op_d.start_matrices = opening_q && (phase_o == ol_mayo_pkg::P1Rows
                                     || phase_o == ol_mayo_pkg::P1Columns);
    op_d.start_linear   = opening_q && phase_o == ol_mayo_pkg::Linear;
  end

  assign next_row_o = op_d.row;

  always_comb begin
    group_addr = '0;
    for (int group = 1; group < ol_mayo_pkg::Groups; group++) begin
      if (op_o.group == 5'(group)) group_addr = AddrBits'(group * ol_mayo_pkg::Slots);
    end
  end
  assign addr_o = group_addr + AddrBits'(op_o.slot);

  always_ff @(posedge clk_i)
    if (clear_i) begin
      {op_o, opening_q, solved_pulse_o, singular_pulse_o} <= '0;
      phase_o <= ol_mayo_pkg::Idle;
    end else begin
      {solved_pulse_o, singular_pulse_o} <= '0;
      if (issue_i) {op_o, opening_q} <= {op_d, 1'b0};
      if (launch_pulse_i || (issue_i && phase_ends)) begin
        phase_o   <= next;
        opening_q <= 1'b1;
        if (run_eliminate) {solved_pulse_o, singular_pulse_o} <= {full_rank_i, !full_rank_i};
      end
    end
endmodule
