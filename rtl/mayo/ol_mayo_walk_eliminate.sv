// Gauss-Jordan elimination on the columns of A as they lie in the banks, so A is never transposed.
// With pivot p in column a, the bus holds a + e_p, and every later column b, and y, gains it times
// b[p] / a[p]. A column without a pivot takes the same steps with a factor of zero.
// Each word is fetched for its factor a step ahead of its update.
module ol_mayo_walk_eliminate (
  input  logic             clk_i,
  input  logic             run_i,
  input  logic             step_i,
  output ol_mayo_pkg::op_t op_o,
  output logic             last_o
);
  localparam logic [3:0] K = 4'(ol_mayo_pkg::K);

  typedef enum logic [2:0] {Open, AwaitFetch, Load, Mask, Find, Commit, Update, FetchNext} stage_e;

  stage_e     stage_q;
  logic [3:0] vector_q, slot_q, next_slot;    // the pivot column is (vector_q, oil_q),
  logic [4:0] oil_q, group_q, next_group;     // and the word to update is (slot_q, group_q)
  logic       at_y, slot_ends, vector_ends;

  assign at_y        = slot_q == K;
  assign slot_ends   = group_q == 5'(ol_mayo_pkg::OilGroups - 1);
  assign next_slot   = slot_ends ? slot_q + 4'd1 : slot_q;
  assign next_group  = slot_ends ? '0 : group_q + 5'd1;
  assign vector_ends = oil_q == 5'(ol_mayo_pkg::O - 1);
  assign last_o      = stage_q == Update && at_y && vector_ends && vector_q == K - 4'd1;

  always_comb begin
    op_o       = '0;
    op_o.slot  = 8'(next_slot);
    op_o.group = next_group;
    op_o.lane  = ol_mayo_pkg::lane_of(oil_q);
    case (stage_q)
      Open: begin
        op_o.slot  = 8'(vector_q);
        op_o.group = ol_mayo_pkg::group_of(oil_q);
        {op_o.fetch, op_o.open_column} = '1;
      end
      Load:   op_o.from_held = 1'b1;
      Find:   op_o.find_pivot = 1'b1;
      Commit: {op_o.commit_pivot, op_o.from_held, op_o.fetch} = '1;
      Update: begin
        op_o.slot    = 8'(slot_q);
        op_o.group   = group_q;
        op_o.scalars = at_y ? ol_mayo_pkg::ScalarY : ol_mayo_pkg::ScalarColumn;
        {op_o.execute, op_o.add_bank, op_o.write} = '1;
      end
      FetchNext: op_o.fetch = !at_y;
      default: ;
    endcase
  end

  always_ff @(posedge clk_i)
    if (!run_i) begin
      {vector_q, oil_q, slot_q, group_q} <= '0;
      stage_q <= Open;
    end else if (step_i) begin
      case (stage_q)
        Open: begin
          {slot_q, group_q} <= {vector_q, ol_mayo_pkg::group_of(oil_q)};
          stage_q <= AwaitFetch;
        end
        AwaitFetch:        stage_q <= Load;
        Load:              stage_q <= Mask;
        Mask:              stage_q <= Find;
        Find:              stage_q <= Commit;
        Commit, FetchNext: stage_q <= Update;
        Update:
          if (at_y) begin
            {vector_q, oil_q} <= vector_ends ? {vector_q + 4'd1, 5'd0} : {vector_q, oil_q + 5'd1};
            stage_q <= Open;
          end else begin
            {slot_q, group_q} <= {next_slot, next_group};
            stage_q <= FetchNext;
          end
      endcase
    end
endmodule
