// Walks a matrix in the order in which it streams past, one entry per group of lanes and cycle.
// By rows, lane u gathers Q_u = P s_u: slot i gains P[i][j] s_u[j].
// By columns, it adds the product by the transpose from the same order: slot j gains P[i][j] s_u[i].
module ol_mayo_walk_matrix (
  input  logic                clk_i,
  input  logic                run_i,  // low for a cycle before each phase
  input  logic                step_i,
  input  ol_mayo_pkg::phase_e phase_i,
  input  logic                keygen_i,
  output ol_mayo_pkg::op_t    op_o,
  output logic                last_o
);
  localparam logic [7:0] V = 8'(ol_mayo_pkg::V), N = 8'(ol_mayo_pkg::N);

  logic [7:0] row_q, column_q;
  logic [4:0] group_q, last_group;
  logic       p1, p2, p3, clearing, linear, by_rows, entry_ends, row_ends;

  assign p1       = phase_i == ol_mayo_pkg::P1Rows || phase_i == ol_mayo_pkg::P1Columns;
  assign p2       = phase_i == ol_mayo_pkg::P2Rows || phase_i == ol_mayo_pkg::P2Columns;
  assign p3       = phase_i == ol_mayo_pkg::P3Rows;
  assign clearing = phase_i == ol_mayo_pkg::ClearOil;  // a single row, over slots v to n - 1
  assign linear   = phase_i == ol_mayo_pkg::Linear;    // a single row, added to Q_0
  assign by_rows  = p3 || phase_i == ol_mayo_pkg::P1Rows || phase_i == ol_mayo_pkg::P2Rows;

  assign last_group = keygen_i ? 5'(ol_mayo_pkg::OilGroups - 1) : 5'(ol_mayo_pkg::VectorGroups - 1);
  assign entry_ends = linear || group_q == last_group;
  assign row_ends   = entry_ends && column_q == (p1 ? V - 8'd1 : N - 8'd1);
  assign last_o     = row_ends && (clearing || linear || row_q == (p3 ? N - 8'd1 : V - 8'd1));

  always_comb begin
    op_o               = '0;
    op_o.slot          = by_rows ? row_q : column_q;
    op_o.row           = by_rows ? column_q : row_q;
    op_o.group         = group_q;
    op_o.execute       = 1'b1;
    op_o.write         = 1'b1;
    op_o.add_bank      = !clearing && !(by_rows && row_q == column_q);  // the diagonal comes first
    op_o.from_key      = group_q == '0 && p3;
    op_o.from_expander = group_q == '0 && !p3 && !clearing;
    if (linear) op_o.scalars = ol_mayo_pkg::ScalarUnit;
    else if (keygen_i) op_o.scalars = ol_mayo_pkg::ScalarOil;
    else if (!clearing) op_o.scalars = ol_mayo_pkg::ScalarVector;
  end

  always_ff @(posedge clk_i)
    if (!run_i) begin
      row_q    <= p3 ? V : '0;
      column_q <= p2 || p3 || clearing ? V : '0;
      group_q  <= '0;
    end else if (step_i) begin
      group_q <= entry_ends ? '0 : group_q + 5'd1;
      if (row_ends) {row_q, column_q} <= {row_q + 8'd1, p2 ? V : row_q + 8'd1};
      else if (entry_ends) column_q <= column_q + 8'd1;
    end
endmodule
