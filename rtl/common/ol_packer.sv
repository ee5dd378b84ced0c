// Joins pieces of 1 to 16 nibbles into packets of 64-bit words, one piece per cycle.
// A piece is zero above its count, and a packet has an even number of nibbles.
module ol_packer (
  input  logic        clk_i,
  input  logic        clear_i,  // withdraws and wipes a waiting word
  input  logic        in_valid_i,
  output logic        in_ready_o,
  input  logic [63:0] in_data_i,
  input  logic [4:0]  in_count_i,
  input  logic        in_last_i,
  output logic        out_valid_o,
  input  logic        out_ready_i,
  output logic [63:0] out_data_o,
  output logic [3:0]  out_bytes_o,
  output logic        out_last_o
);
  logic [123:0] nibbles_q, piece;
  logic [4:0]   fill_q, left;
  logic         ending_q, take, give;

  assign out_valid_o = fill_q[4] || ending_q;
  assign out_data_o  = nibbles_q[63:0];
  assign out_bytes_o = fill_q[4] ? 4'd8 : fill_q[4:1];
  assign out_last_o  = ending_q && fill_q <= 5'd16;
  assign in_ready_o  = !ending_q && (!fill_q[4] || out_ready_i);

  assign take  = in_valid_i && in_ready_o;
  assign give  = out_valid_o && out_ready_i;
  assign left  = !give ? fill_q : out_last_o ? 5'd0 : {1'b0, fill_q[3:0]};
  assign piece = take ? 124'(in_data_i) << {fill_q[3:0], 2'b0} : '0;

  always_ff @(posedge clk_i)
    if (clear_i) {nibbles_q, fill_q, ending_q} <= '0;
    else begin
      nibbles_q <= (give ? nibbles_q >> 64 : nibbles_q) | piece;
      fill_q    <= left + (take ? in_count_i : 5'd0);
      ending_q  <= take ? in_last_i : ending_q && !(give && out_last_o);
    end
endmodule
