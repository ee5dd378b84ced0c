// The exchanges of a Fisher-Yates shuffle of 2^M entries: for i from the top down to 1, entry i with
// entry j, drawn without bias from 0 to i by masking random words and dropping those above i.
module ol_mceliece_shuffle #(
  parameter int M        = 13,
  parameter int MaxWords = 33024
) (
  input  logic         clk_i,
  input  logic         clear_i,
  input  logic         in_valid_i,
  output logic         in_ready_o,  // words after the last are dropped
  input  logic [M-1:0] in_data_i,
  output logic         swap_valid_o,
  input  logic         swap_ready_i,
  output logic [M-1:0] swap_a_o, swap_b_o,
  output logic         done_o,
  output logic         exhausted_o  // with done_o: the words ran out first
);
  localparam int CountBits = $clog2(MaxWords + 1);

  logic [CountBits-1:0] words_q;
  logic [M-1:0]         top_q, mask, drawn;
  logic                 ended;

  for (genvar b = 0; b < M; b++) begin : gen_mask
    assign mask[b] = top_q[M-1:b] != '0;
  end

  assign drawn       = in_data_i & mask;
  assign exhausted_o = top_q != '0;
  assign ended       = !exhausted_o || words_q == CountBits'(MaxWords);
  assign in_ready_o  = !swap_valid_o;
  assign done_o      = ended && !swap_valid_o;

  always_ff @(posedge clk_i)
    if (clear_i) begin
      {words_q, swap_valid_o, swap_a_o, swap_b_o} <= '0;
      top_q <= '1;
    end else if (swap_valid_o) swap_valid_o <= !swap_ready_i;
    else if (in_valid_i && !ended) begin
      words_q <= words_q + 1'b1;
      {swap_a_o, swap_b_o} <= {top_q, drawn};
      if (drawn <= top_q) {swap_valid_o, top_q} <= {1'b1, top_q - 1'b1};
    end
endmodule
