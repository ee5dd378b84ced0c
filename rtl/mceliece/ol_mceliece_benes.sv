// The exchanges of a Benes network on 2^M entries, from the bytes of its control bits.
// A clear bit takes as long as a set one.
module ol_mceliece_benes #(
  parameter int M = 12
) (
  input  logic         clk_i,
  input  logic         clear_i,
  input  logic         in_valid_i,
  output logic         in_ready_o,
  input  logic [7:0]   in_data_i,
  output logic         swap_valid_o,
  input  logic         swap_ready_i,
  output logic         swap_enable_o,
  output logic [M-1:0] swap_a_o, swap_b_o,
  output logic         done_o
);
  logic [M-1:0] distance_q;  // one-hot: doubles up to the middle layer, then halves
  logic [7:0]   byte_q;
  logic [2:0]   bit_q;
  logic         descending_q;

  assign in_ready_o    = !swap_valid_o;
  assign swap_enable_o = byte_q[bit_q];
  assign swap_b_o      = swap_a_o | distance_q;
  assign done_o        = distance_q == '0;

  always_ff @(posedge clk_i)
    if (clear_i) begin
      {swap_valid_o, swap_a_o, byte_q, bit_q, descending_q} <= '0;
      distance_q <= M'(1);
    end else if (!swap_valid_o) {swap_valid_o, byte_q} <= {in_valid_i, in_data_i};
    else if (swap_ready_i) begin
      swap_valid_o <= bit_q != 3'd7;
      bit_q        <= bit_q + 3'd1;
      swap_a_o     <= (swap_b_o + 1'b1) & ~distance_q;
      if (&swap_b_o) begin
        descending_q <= descending_q || distance_q[M-2];
        distance_q   <= descending_q ? distance_q >> 1 : distance_q << 1;
      end
    end
endmodule
