// Emulsifies the pair products: y = t + the sum of z^Z[u][w] s_u' P s_w. Every lane runs Horner's
// rule from the highest exponent down over its own products; then lane 0 adds up the lanes and t.
module ol_mayo_walk_y (
  input  logic             clk_i,
  input  logic             run_i,
  input  logic             step_i,
  input  logic             verify_i,
  output ol_mayo_pkg::op_t op_o,
  output logic             last_o
);
  localparam int Exponents = ol_mayo_pkg::K * (ol_mayo_pkg::K + 1) / 2;
  localparam logic [8*128-1:0] Pairs = 1024'(ol_config_pkg::Pairs);

  typedef enum logic [3:0] {
    Upper, Lower, Store, AwaitStore, Fetch, AwaitFetch, AddLanes, AddTarget, AwaitSum, Judge
  } stage_e;

  stage_e     stage_q;
  logic [6:0] exponent_q;
  logic [4:0] lane_q, owner;
  logic [3:0] low, high;
  logic       pair_ends;

  assign {low, high} = Pairs[{exponent_q, 3'b0}+:8];
  assign owner       = 5'(stage_q == Upper ? low : high);
  assign pair_ends   = stage_q == Lower || low == high;
  assign last_o      = stage_q == Judge;

  always_comb begin
    op_o      = '0;
    op_o.slot = ol_mayo_pkg::YSlot;
    op_o.lane = lane_q;
    case (stage_q)
      Upper, Lower: begin
        op_o.slot     = ol_mayo_pkg::PairSlot + 8'(stage_q == Upper ? high : low);
        op_o.group    = ol_mayo_pkg::group_of(owner);
        op_o.lane     = ol_mayo_pkg::lane_of(owner);
        op_o.execute  = 1'b1;
        op_o.add_bank = 1'b1;
        op_o.one_lane = 1'b1;
        op_o.keep     = stage_q == Lower;
        op_o.shift    = exponent_q != 7'(Exponents - 1);
      end
      Store: {op_o.execute, op_o.keep, op_o.write} = '1;
      Fetch: op_o.fetch = 1'b1;
      AddLanes: begin
        {op_o.execute, op_o.from_held} = '1;
        op_o.keep    = lane_q != '0;
        op_o.scalars = ol_mayo_pkg::ScalarUnit;
      end
      AddTarget: begin
        {op_o.execute, op_o.keep, op_o.write, op_o.from_target} = '1;
        op_o.scalars = ol_mayo_pkg::ScalarUnit;
      end
      Judge:   op_o.judge = verify_i;
      default: ;
    endcase
  end

  always_ff @(posedge clk_i)
    if (!run_i) begin
      stage_q    <= Upper;
      exponent_q <= 7'(Exponents - 1);
      lane_q     <= '0;
    end else if (step_i) begin
      case (stage_q)
        Upper, Lower:
          if (!pair_ends) stage_q <= Lower;
          else if (exponent_q == '0) stage_q <= Store;
          else begin
            stage_q    <= Upper;
            exponent_q <= exponent_q - 7'd1;
          end
        Store:      stage_q <= AwaitStore;
        AwaitStore: stage_q <= Fetch;
        Fetch:      stage_q <= AwaitFetch;
        AwaitFetch: stage_q <= AddLanes;
        AddLanes:
          if (lane_q == 5'(ol_mayo_pkg::Lanes - 1)) stage_q <= AddTarget;
          else lane_q <= lane_q + 5'd1;
        AddTarget:  stage_q <= AwaitSum;
        default:    stage_q <= Judge;
      endcase
    end
endmodule
