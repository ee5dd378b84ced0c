// ol_stream_skid is a queue of two words that is never idle without need, whatever its partners do.
module ol_stream_skid_properties #(
  parameter int Width = 4
) (
  input logic             clk_i, clear_i, drop_i, admit_i, in_valid_i, out_ready_i,
  input logic [Width-1:0] in_data_i
);
  logic             in_ready_o, out_valid_o, take, give, admitted_q, started_q = 1'b0;
  logic [Width-1:0] out_data_o, first_q, second_q;
  logic [1:0]       count_q, left;

  ol_stream_skid #(.Width(Width)) u_dut (.*);

  assign take = in_valid_i && in_ready_o;
  assign give = out_valid_o && out_ready_i;
  assign left = count_q - 2'(give);

  always_ff @(posedge clk_i) begin
    {started_q, admitted_q} <= {1'b1, admit_i};
    count_q <= clear_i ? 2'd0 : drop_i ? 2'(out_valid_o && !out_ready_i) : left + 2'(take);
    if (give) first_q <= second_q;
    if (take && left == 2'd0) first_q <= in_data_i;
    if (take && left == 2'd1) second_q <= in_data_i;
  end

  always_comb
    if (!started_q) assume (clear_i);
    else begin
      offers_what_it_has: assert (out_valid_o == (count_q != 2'd0));
      keeps_order:        assert (out_data_o == (out_valid_o ? first_q : '0));
      takes_while_it_can: assert (in_ready_o == (admitted_q && count_q != 2'd2));
    end
endmodule
