// The vector port: one m-vector on its way between the mover's 64-bit words and the lanes.
// Entries of P3 and the target t come in through it; key generation sends P3 out through it.
module ol_mayo_port (
  input  logic                        clk_i,
  input  logic                        clear_i,
  // The mover's side
  input  logic                        word_write_i,
  output logic                        word_ready_o,
  input  logic [63:0]                 word_i,
  input  logic                        write_last_i,
  input  logic                        word_read_i,
  output logic [63:0]                 word_o,
  input  logic                        read_last_i,
  // The lanes' side; each request waits for the right value of full_o
  output logic                        full_o,
  input  logic                        take_i,
  output logic [4*ol_mayo_pkg::M-1:0] vector_o,
  input  logic                        publish_i,
  input  logic [4*ol_mayo_pkg::M-1:0] vector_i
);
  localparam int Width = 4 * ol_mayo_pkg::M, Bits = (Width + 63) / 64 * 64;

  logic [Bits-1:0]  words_q;
  logic [Width-1:0] encoded;
  logic             load;

  ol_mayo_planes #(.Encode(1'b1)) u_encode (.data_i(vector_i), .data_o(encoded));

  assign load         = ol_config_pkg::HasKeygen && publish_i && !full_o;
  assign word_ready_o = !full_o || take_i;
  assign word_o       = words_q[63:0];
  assign vector_o     = words_q[Width-1:0];

  always_ff @(posedge clk_i)
    if (clear_i) {words_q, full_o} <= '0;
    else begin
      if (load) words_q <= Bits'(encoded);
      else if (word_write_i || word_read_i) words_q <= {word_i, words_q[Bits-1:64]};
      if (load || (word_write_i && write_last_i)) full_o <= 1'b1;
      else if (take_i || (word_read_i && read_last_i)) full_o <= 1'b0;
    end
endmodule
