// Multiplies the partial sums by the scalars again: each Q_w[i] goes on the bus in turn, and slot w
// of lane u gains it times element i of lane u's own vector.
//   PairProducts: s_u' Q_w, which is s_u' P s_w.
//   OilProducts, signing: column u of (O; I) times Q_w, which is M_w[u].
//   OilProducts, key generation: P2 joins on the bus as it streams, for O' (P1 O + P2).
module ol_mayo_walk_products (
  input  logic             clk_i,
  input  logic             run_i,
  input  logic             step_i,
  input  logic             oil_i,  // OilProducts
  input  logic             keygen_i, sign_i,
  output ol_mayo_pkg::op_t op_o,
  output logic             last_o
);
  typedef enum logic [1:0] {Fetch, Wait, Multiply} stage_e;

  stage_e     stage_q;
  logic [7:0] row_q, last_row;
  logic [4:0] source_q, last_source, group_q, last_group, source_lane;
  logic       source_ends, row_ends;

  // Vinegar vectors and O end after v rows.
  assign last_row    = keygen_i || (sign_i && !oil_i) ? 8'(ol_mayo_pkg::V - 1) : 8'(ol_mayo_pkg::N - 1);
  assign last_source = keygen_i ? 5'(ol_mayo_pkg::O - 1) : 5'(ol_mayo_pkg::K - 1);
  assign last_group  = oil_i ? 5'(ol_mayo_pkg::OilGroups - 1) : 5'(ol_mayo_pkg::VectorGroups - 1);
  assign source_lane = ol_mayo_pkg::lane_of(source_q);
  assign source_ends = stage_q == Multiply && group_q == last_group;
  assign row_ends    = source_ends && source_q == last_source;
  assign last_o      = row_ends && row_q == last_row;

  always_comb begin
    op_o      = '0;
    op_o.row  = row_q;
    op_o.lane = source_lane;
    if (stage_q == Multiply) begin
      op_o.slot          = (sign_i && oil_i ? ol_mayo_pkg::MSlot : ol_mayo_pkg::PairSlot) + 8'(source_q);
      op_o.group         = group_q;
      op_o.scalars       = oil_i ? ol_mayo_pkg::ScalarOil : ol_mayo_pkg::ScalarVector;
      op_o.execute       = 1'b1;
      op_o.write         = 1'b1;
      op_o.add_bank      = row_q != '0;
      op_o.from_held     = group_q == '0;
      op_o.from_expander = group_q == '0 && keygen_i;
    end else begin
      op_o.slot  = row_q;
      op_o.group = ol_mayo_pkg::group_of(source_q);
      op_o.fetch = stage_q == Fetch;
    end
  end

  always_ff @(posedge clk_i)
    if (!run_i) begin
      {row_q, source_q, group_q} <= '0;
      stage_q <= Fetch;
    end else if (step_i) begin
      if (stage_q == Fetch) stage_q <= Wait;
      else if (stage_q == Wait) stage_q <= Multiply;
      else if (!source_ends) group_q <= group_q + 5'd1;
      else begin
        group_q  <= '0;
        source_q <= row_ends ? '0 : source_q + 5'd1;
        if (row_ends) row_q <= row_q + 8'd1;
        if (row_ends || source_lane == 5'(ol_mayo_pkg::Lanes - 1)) stage_q <= Fetch;
      end
    end
endmodule
