// Puts the reduced y on the bus; then, for each vector u, recalls x_u and emits the n elements of s_u.
module ol_mayo_walk_assemble (
  input  logic             clk_i,
  input  logic             run_i,
  input  logic             step_i,
  output ol_mayo_pkg::op_t op_o,
  output logic             last_o
);
  typedef enum logic [2:0] {Fetch, AwaitFetch, Load, Recall, AwaitRecall, Emit} stage_e;

  stage_e     stage_q;
  logic [3:0] vector_q;
  logic [7:0] count_q;
  logic       recalled, emitted;

  assign recalled = count_q == 8'(ol_mayo_pkg::O - 1);
  assign emitted  = count_q == 8'(ol_mayo_pkg::N - 1);
  assign last_o   = emitted && vector_q == 4'(ol_mayo_pkg::K - 1);

  always_comb begin
    op_o           = '0;
    op_o.slot      = stage_q == Fetch ? ol_mayo_pkg::YSlot : 8'(vector_q);
    op_o.row       = count_q;
    op_o.fetch     = stage_q == Fetch;
    op_o.from_held = stage_q == Load;
    op_o.recall    = stage_q == Recall;
    op_o.emit      = stage_q == Emit;
  end

  always_ff @(posedge clk_i)
    if (!run_i) begin
      {vector_q, count_q} <= '0;
      stage_q <= Fetch;
    end else if (step_i) begin
      case (stage_q)
        Fetch:      stage_q <= AwaitFetch;
        AwaitFetch: stage_q <= Load;
        Load:       stage_q <= Recall;
        Recall: begin
          count_q <= recalled ? '0 : count_q + 8'd1;
          if (recalled) stage_q <= AwaitRecall;
        end
        AwaitRecall: stage_q <= Emit;
        default: begin
          count_q <= emitted ? '0 : count_q + 8'd1;
          if (emitted) begin
            vector_q <= vector_q + 4'd1;
            stage_q  <= Recall;
          end
        end
      endcase
    end
endmodule
