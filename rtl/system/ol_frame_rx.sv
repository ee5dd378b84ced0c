// Turns the bytes of a frame (see ol_frame_pkg) into words, its CRC among them, and says at each
// delimiter whether they were sound.
module ol_frame_rx (
  input  logic        clk_i,
  input  logic        clear_i,  // forgets the frame so far, so that its rest fails the check
  // Bytes
  input  logic        byte_pulse_i,
  input  logic [7:0]  byte_i,
  // Words
  output logic        word_pulse_o,
  output logic [31:0] word_o,
  output logic        end_pulse_o,
  output logic        sound_o   // with end_pulse_o
);
  logic [31:0] crc_q;
  logic [1:0]  place_q;
  logic        escaped_q;
  logic [7:0]  plain;

  assign plain = !escaped_q                               ? byte_i
               : byte_i == ol_frame_pkg::EscapedDelimiter ? ol_frame_pkg::Delimiter
                                                          : ol_frame_pkg::Escape;

  assign end_pulse_o = byte_pulse_i && byte_i == ol_frame_pkg::Delimiter;
  assign sound_o     = crc_q == ol_frame_pkg::CrcResidue && place_q == '0;

  always_ff @(posedge clk_i) begin
    word_pulse_o <= 1'b0;

    if (clear_i || end_pulse_o) begin
      {place_q, escaped_q, word_o} <= '0;
      crc_q <= ol_frame_pkg::CrcStart;
    end else if (byte_pulse_i) begin
      escaped_q <= byte_i == ol_frame_pkg::Escape;
      if (byte_i != ol_frame_pkg::Escape) begin
        crc_q        <= ol_frame_pkg::next_crc(crc_q, plain);
        word_o       <= {plain, word_o[31:8]};
        place_q      <= place_q + 1'b1;
        word_pulse_o <= &place_q;
      end
    end
  end
endmodule
