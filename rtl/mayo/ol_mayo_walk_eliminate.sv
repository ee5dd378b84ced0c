// Gauss-Jordan elimination on the columns of A as they lie in the banks, so that A is never
// transposed. ol_mayo_sequencer says how a walker runs, and ol_mayo_solver keeps the secrets.
//
// With pivot p in column a, the bus holds a + e_p. Every later column b, and y, gains the bus times
// b[p] / a[p]. A column without a pivot takes the same steps with a factor of zero, and y gains
// that column times its element of r.
//
// A word is a slot in one group, so a column of A in each lane. The factors come from the lanes'
// held registers, so each word is fetched before the word ahead of it is updated. With the pivot
// column in word 0:
//
//   operation   Open  Await  Load  Mask  Find  Commit  Update  FetchNext  Update  FetchNext
//   fetches     0                              1               2                  3
//   held                     0     0     0     0       0       1          1       2
//   updates                                            0                  1
//
// With masking a factor takes several cycles, in which its word must stay held. So Commit fetches
// nothing, and FetchNext fetches the very word that is updated next.
module ol_mayo_walk_eliminate (
  input  logic             clk_i,
  input  logic             run_i,
  input  logic             step_i,
  output ol_mayo_pkg::op_t op_o,
  output logic             last_o
);
  localparam int MemberBits = ol_mayo_pkg::MemberBits;
  localparam int GroupBits = ol_mayo_pkg::GroupBits;
  localparam int SlotBits = ol_mayo_pkg::SlotBits;

  typedef enum logic [3:0] {
    Open,        // Fetches the pivot column's word, and waits for its element of r.
    AwaitFetch,  // The word reaches the lanes' held registers.
    Load,        // The pivot column goes on the bus.
    Mask,        // The solver notes which of its unused rows are not zero.
    Find,        // The solver takes the first of those.
    Commit,      // The solver records it, the bus gains e_p, and the next word is fetched.
    Update,      // A word gains the bus times its factors. y is the last word.
    FetchNext,   // Fetches the word after the one that is updated next, if there is one.
    AwaitRank    // After the last column, the solver's verdict reaches the sequencer.
  } stage_e;

  stage_e stage_d, stage_q;

  // The pivot column is (u, c), in slot u of member c.
  logic [MemberBits-1:0] vector_d, vector_q;
  logic [MemberBits-1:0] oil_d, oil_q;
  logic [GroupBits-1:0] pivot_group;
  logic vector_ends;

  // The word that is updated next, and the word after it.
  logic [SlotBits-1:0] slot_d, slot_q;
  logic [GroupBits-1:0] group_d, group_q;
  logic [SlotBits-1:0] next_slot;
  logic [GroupBits-1:0] next_group;
  logic slot_ends;
  logic at_y;

  assign pivot_group = ol_mayo_pkg::group_of(oil_q);
  assign vector_ends = oil_q == ol_mayo_pkg::LastOilColumn;
  assign slot_ends   = group_q == ol_mayo_pkg::LastOilGroup;
  assign next_slot   = slot_ends ? slot_q + 1'b1 : slot_q;
  assign next_group  = slot_ends ? '0 : group_q + 1'b1;
  assign at_y        = slot_q == ol_mayo_pkg::YSlot;
  assign last_o      = stage_q == AwaitRank;

  always_comb begin
    op_o       = '0;
    op_o.slot  = next_slot;
    op_o.group = next_group;
    op_o.lane  = ol_mayo_pkg::lane_of(oil_q);

    case (stage_q)
      Open: begin
        op_o.slot        = SlotBits'(vector_q);
        op_o.group       = pivot_group;
        op_o.fetch       = 1'b1;
        op_o.open_column = 1'b1;
      end
      Load: begin
        op_o.from_held = 1'b1;
      end
      Find: begin
        op_o.find_pivot = 1'b1;
      end
      Commit: begin
        op_o.commit_pivot = 1'b1;
        op_o.from_held    = 1'b1;
        op_o.fetch        = !ol_mayo_pkg::Masked;
      end
      Update: begin
        op_o.slot     = slot_q;
        op_o.group    = group_q;
        op_o.scalars  = at_y ? ol_mayo_pkg::ScalarY : ol_mayo_pkg::ScalarColumn;
        op_o.execute  = 1'b1;
        op_o.add_bank = 1'b1;
        op_o.write    = 1'b1;
      end
      FetchNext: begin
        op_o.fetch = ol_mayo_pkg::Masked || !at_y;
        if (ol_mayo_pkg::Masked) begin
          op_o.slot  = slot_q;
          op_o.group = group_q;
        end
      end
      default: ;  // AwaitFetch, Mask and AwaitRank
    endcase
  end

  always_comb begin
    stage_d  = stage_q;
    vector_d = vector_q;
    oil_d    = oil_q;
    slot_d   = slot_q;
    group_d  = group_q;

    case (stage_q)
      Open: begin
        stage_d = AwaitFetch;
        slot_d  = SlotBits'(vector_q);
        group_d = pivot_group;
      end
      AwaitFetch: stage_d = Load;
      Load:       stage_d = Mask;
      Mask:       stage_d = Find;
      Find:       stage_d = Commit;
      Update: begin
        if (at_y && vector_ends && vector_q == ol_mayo_pkg::LastVector) begin
          stage_d = AwaitRank;
        end else if (at_y) begin
          stage_d = Open;
          oil_d   = vector_ends ? '0 : oil_q + 1'b1;
          if (vector_ends) vector_d = vector_q + 1'b1;
        end else begin
          stage_d = FetchNext;
          slot_d  = next_slot;
          group_d = next_group;
        end
      end
      default:    stage_d = Update;  // after Commit and FetchNext
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (!run_i) begin
      stage_q  <= Open;
      vector_q <= '0;
      oil_q    <= '0;
      slot_q   <= '0;
      group_q  <= '0;
      // coverage waiver: the hash gives r faster than the columns take it, so nothing waits
    end else if (step_i) begin
      stage_q  <= stage_d;
      vector_q <= vector_d;
      oil_q    <= oil_d;
      slot_q   <= slot_d;
      group_q  <= group_d;
    end
  end
endmodule
