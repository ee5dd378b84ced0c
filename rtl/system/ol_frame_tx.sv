// Turns a packet of words into the bytes of a frame (see ol_frame_pkg). A word is looked at only
// when one of its bytes is taken, and is itself taken with the last of them.
module ol_frame_tx (
  input  logic        clk_i, rst_ni,
  // Words
  input  logic        word_valid_i,  // stays high throughout a packet
  output logic        word_ready_o,
  input  logic [31:0] word_i,
  input  logic        word_last_i,
  // Bytes
  output logic        byte_valid_o,
  input  logic        byte_ready_i,
  output logic [7:0]  byte_o
);
  typedef enum logic [1:0] {Opening, Body, Checksum, Closing} part_e;

  part_e       part_q;
  logic [31:0] crc_q;
  logic [1:0]  place_q;
  logic [7:0]  plain;
  logic        escaped_q, delimits, needs_escape, sent;

  assign plain        = part_q == Body ? word_i[8*place_q+:8] : ~crc_q[8*place_q+:8];
  assign delimits     = part_q == Opening || part_q == Closing;
  assign needs_escape = !escaped_q && (plain == ol_frame_pkg::Delimiter || plain == ol_frame_pkg::Escape);

  assign byte_valid_o = part_q != Opening || word_valid_i;
  assign sent         = byte_valid_o && byte_ready_i;
  assign word_ready_o = sent && part_q == Body && !needs_escape && &place_q;
  assign byte_o       = delimits                         ? ol_frame_pkg::Delimiter
                      : needs_escape                     ? ol_frame_pkg::Escape
                      : !escaped_q                       ? plain
                      : plain == ol_frame_pkg::Delimiter ? ol_frame_pkg::EscapedDelimiter
                                                         : ol_frame_pkg::EscapedEscape;

  always_ff @(posedge clk_i)
    if (!rst_ni || (sent && part_q == Closing)) begin
      part_q <= Opening;
      crc_q  <= ol_frame_pkg::CrcStart;
      {place_q, escaped_q} <= '0;
    end else if (sent && part_q == Opening) begin
      part_q <= Body;
    end else if (sent) begin
      escaped_q <= needs_escape;
      if (!needs_escape) begin
        place_q <= place_q + 1'b1;
        if (part_q == Body) crc_q <= ol_frame_pkg::next_crc(crc_q, plain);
        if (word_ready_o && word_last_i)    part_q <= Checksum;
        if (part_q == Checksum && &place_q) part_q <= Closing;
      end
    end
endmodule
