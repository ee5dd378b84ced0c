// Holds results until the output takes them. A place is promised when a block enters the cipher and
// filled when it comes out. The output packet ends as the input did: on its last block, or with an
// empty word if the input's end came without one.
module ol_cipher_queue #(
  parameter int Width = 160
) (
  input  logic              clk_i,
  input  logic              clear_i,
  input  ol_ram_pkg::wipe_t wipe_i,
  // The cipher's input
  output logic              room_o,
  input  logic              promise_pulse_i,
  input  logic              end_pulse_i,
  // The cipher's output
  input  logic              push_pulse_i,
  input  logic [Width-1:0]  data_i,
  // The packet
  output logic              valid_o,
  input  logic              ready_i,
  output logic [Width-1:0]  data_o,
  output logic              full_word_o,
  output logic              last_o
);
  localparam int Bits = 3;  // eight places, more than the deepest pipeline holds

  logic [Bits:0] write_q, read_q, promised_q;
  logic          ends_on_block_q, ends_empty_q, pop;

  assign room_o      = !promised_q[Bits];
  assign full_word_o = write_q != read_q;
  assign last_o      = promised_q == '0 ? ends_empty_q : promised_q == 1 && ends_on_block_q;
  assign valid_o     = full_word_o || (promised_q == '0 && ends_empty_q);
  assign pop         = full_word_o && ready_i;

  always_ff @(posedge clk_i)
    if (clear_i) begin
      {write_q, read_q, promised_q, ends_on_block_q, ends_empty_q} <= '0;
    end else begin
      write_q    <= write_q + (Bits + 1)'(push_pulse_i);
      read_q     <= read_q + (Bits + 1)'(pop);
      promised_q <= promised_q + (Bits + 1)'(promise_pulse_i) - (Bits + 1)'(pop);
      if (end_pulse_i) {ends_on_block_q, ends_empty_q} <= {promise_pulse_i, !promise_pulse_i};
      else if (valid_o && ready_i && last_o) {ends_on_block_q, ends_empty_q} <= '0;
    end

  ol_ram_wiped #(.Width(Width), .Depth(1 << Bits), .Async(1'b1)) u_places (
    .clk_i,
    .wipe_i,
    .write_i     (push_pulse_i),
    .write_addr_i(write_q[Bits-1:0]),
    .write_data_i(data_i),
    .read_addr_i (read_q[Bits-1:0]),
    .read_data_o (data_o)
  );
endmodule
