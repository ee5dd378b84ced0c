// Multiplies the public key T by the error vector's last Columns bits as the key streams past, and
// gives the product 64 rows at a time. Every piece of the key is used alike, whatever the errors.
module ol_mceliece_encoder #(
  parameter int Rows     = 768,
  parameter int Columns  = 2720,
  parameter int WordBits = 128
) (
  input  logic                      clk_i,
  input  logic                      clear_i,  // needed between two keys
  input  ol_ram_pkg::wipe_t         wipe_i,
  // The error vector, as for ol_bit_vector; positions below Rows are ignored
  input  logic                      erase_pulse_i,
  output logic                      erasing_o,
  input  logic                      set_i,
  input  logic [15:0]               position_i,
  // The key, in pieces of the size asked for, until wanted_o falls
  output logic                      wanted_o,
  output logic [$clog2(WordBits/8):0] bytes_o,
  input  logic                      in_valid_i,
  input  logic [WordBits-1:0]       in_data_i,
  output logic                      padded_o,  // a padding bit was set
  output logic                      out_pulse_o,
  output logic [63:0]               out_data_o  // unspecified past the last row
);
  localparam int Pieces = (Columns + WordBits - 1) / WordBits;
  localparam int LastBits = Columns - WordBits * (Pieces - 1), LastBytes = (LastBits + 7) / 8;
  localparam int PieceBits = ol_ram_pkg::addr_bits(Pieces), RowBits = $clog2(Rows + 64);
  localparam int ByteBits = $clog2(WordBits / 8) + 1;
  localparam logic [WordBits-1:0] Padding = ({WordBits{1'b1}} << LastBits)
                                          & ~({WordBits{1'b1}} << (8 * LastBytes));

  logic [PieceBits-1:0] piece_q;
  logic [RowBits-1:0]   row_q, summed_row_q;
  logic [WordBits-1:0]  errors, errors_q, key_q;
  logic row_ends, valid_q, ends_q, parity_q, summed_q, unused_repeat;

  assign row_ends = piece_q == PieceBits'(Pieces - 1);
  assign bytes_o  = row_ends ? ByteBits'(LastBytes) : ByteBits'(WordBits / 8);

  ol_bit_vector #(.Bits(Columns), .WordBits(WordBits)) u_errors (
    .clk_i, .clear_i, .wipe_i, .erase_pulse_i, .erasing_o,
    .set_i      (set_i && position_i >= 16'(Rows)),
    .position_i (position_i - 16'(Rows)),
    .repeat_o   (unused_repeat),
    .read_addr_i(piece_q),
    .read_data_o(errors)
  );

  always_ff @(posedge clk_i)
    if (clear_i) begin
      {piece_q, row_q, summed_row_q, errors_q, key_q, valid_q, ends_q, parity_q, summed_q} <= '0;
      {padded_o, out_pulse_o, out_data_o} <= '0;
      wanted_o <= 1'b1;
    end else begin
      if (in_valid_i) piece_q <= row_ends ? '0 : piece_q + 1'b1;
      if (in_valid_i && row_ends) {row_q, wanted_o} <= {row_q + 1'b1, row_q != RowBits'(Rows - 1)};
      {errors_q, key_q} <= {errors, in_data_i};
      {valid_q, ends_q} <= {in_valid_i, in_valid_i && row_ends};

      parity_q <= (parity_q && !summed_q) ^ (valid_q && ^(errors_q & key_q));
      summed_q <= ends_q;
      if (ends_q && (key_q & Padding) != '0) padded_o <= 1'b1;

      out_pulse_o <= summed_q && (&summed_row_q[5:0] || summed_row_q == RowBits'(Rows - 1));
      if (summed_q) summed_row_q <= summed_row_q + 1'b1;
      for (int b = 0; b < 64; b++) if (summed_q && summed_row_q[5:0] == 6'(b)) out_data_o[b] <= parity_q;
    end
endmodule
