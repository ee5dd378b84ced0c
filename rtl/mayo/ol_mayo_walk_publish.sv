// Folds T = O' (P1 O + P2) into its upper triangle, P3, and hands the entries to the vector port.
// T[a][c] lies in slot c of lane a.
module ol_mayo_walk_publish (
  input  logic             clk_i,
  input  logic             run_i,
  input  logic             step_i,
  output ol_mayo_pkg::op_t op_o,
  output logic             last_o
);
  localparam logic [4:0] Last = 5'(ol_mayo_pkg::O - 1);
  // Stage 4 does nothing while the lanes form the sum.
  localparam int FetchUpper = 0, FetchLower = 1, TakeUpper = 2, AddLower = 3, Publish = 5;

  logic [5:0] stage_q;  // one-hot
  logic [4:0] row_q, column_q, owner;
  logic       upper;

  assign upper  = stage_q[FetchUpper] || stage_q[TakeUpper];
  assign owner  = upper ? row_q : column_q;
  assign last_o = stage_q[Publish] && row_q == Last;

  always_comb begin
    op_o           = '0;
    op_o.slot      = ol_mayo_pkg::PairSlot + 8'(upper ? column_q : row_q);
    op_o.group     = ol_mayo_pkg::group_of(owner);
    op_o.lane      = ol_mayo_pkg::lane_of(owner);
    op_o.scalars   = ol_mayo_pkg::ScalarUnit;
    op_o.fetch     = stage_q[FetchUpper] || stage_q[FetchLower];
    op_o.from_held = stage_q[TakeUpper] || stage_q[AddLower];
    op_o.execute   = stage_q[TakeUpper] || (stage_q[AddLower] && row_q != column_q);
    op_o.keep      = stage_q[AddLower];
    op_o.publish   = stage_q[Publish];
  end

  always_ff @(posedge clk_i)
    if (!run_i) {stage_q, row_q, column_q} <= {6'd1, 10'd0};
    else if (step_i) begin
      stage_q <= {stage_q[4:0], stage_q[5]};
      if (stage_q[Publish]) begin
        if (column_q == Last) {row_q, column_q} <= {2{row_q + 5'd1}};
        else column_q <= column_q + 5'd1;
      end
    end
endmodule
