// A vector of Bits bits in a small RAM: cleared by a sweep, set one secret position per cycle, and
// read by words.
module ol_bit_vector #(
  parameter int Bits     = 3488,
  parameter int WordBits = 64,
  parameter int AddrBits = ol_ram_pkg::addr_bits((Bits + WordBits - 1) / WordBits)  // derived
) (
  input  logic                clk_i,
  input  logic                clear_i,
  input  ol_ram_pkg::wipe_t   wipe_i,
  input  logic                erase_pulse_i,
  output logic                erasing_o,
  input  logic                set_i,
  input  logic [15:0]         position_i,
  output logic                repeat_o,  // from two cycles after a bit was set twice, until erased
  // Except in the cycle after set_i
  input  logic [AddrBits-1:0] read_addr_i,
  output logic [WordBits-1:0] read_data_o
);
  localparam int Words = (Bits + WordBits - 1) / WordBits, Low = $clog2(WordBits);

  logic [AddrBits-1:0] addr_q;
  logic [Low-1:0]      bit_q;
  logic                set_q, unused_position;

  assign unused_position = ^position_i;

  always_ff @(posedge clk_i)
    if (clear_i) {addr_q, bit_q, set_q, erasing_o, repeat_o} <= '0;
    else if (erase_pulse_i) {addr_q, set_q, erasing_o, repeat_o} <= {AddrBits'(Words - 1), 3'b010};
    else if (erasing_o) {addr_q, erasing_o} <= {addr_q - 1'b1, addr_q != '0};
    else begin
      {set_q, addr_q, bit_q} <= {set_i, position_i[AddrBits+Low-1:0]};
      if (set_q && read_data_o[bit_q]) repeat_o <= 1'b1;
    end

  ol_ram_wiped #(.Width(WordBits), .Depth(Words), .Async(1'b1)) u_words (
    .clk_i, .wipe_i, .read_data_o,
    .write_i     (set_q || erasing_o),
    .write_addr_i(addr_q),
    .write_data_i(erasing_o ? '0 : read_data_o | (WordBits'(1) << bit_q)),
    .read_addr_i (set_q ? addr_q : read_addr_i)
  );
endmodule
