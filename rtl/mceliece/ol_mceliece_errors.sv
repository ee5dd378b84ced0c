// The error vector e: drawn from random words for an encapsulation (FixedWeight in the
// specification), or set by the decoder. A draw takes the same time whatever its words are.
module ol_mceliece_errors #(
  parameter int M = 12,
  parameter int T = 64,
  parameter int N = 3488
) (
  input  logic              clk_i,
  input  logic              clear_i,
  input  ol_ram_pkg::wipe_t wipe_i,
  input  logic              erase_pulse_i,
  output logic              erasing_o,
  input  logic              draw_i,
  input  logic [M-1:0]      random_i,
  output logic              drawing_o,
  output logic              drawn_o,  // once drawing_o is low: T different positions are set
  input  logic              decoded_i,
  input  logic [M-1:0]      decoded_position_i,
  // Each position as it is set
  output logic              set_o,
  output logic [15:0]       position_o,
  input  logic [7:0]        read_addr_i,
  output logic [63:0]       read_data_o
);
  localparam int CountBits = $clog2(T + 1), AddrBits = ol_ram_pkg::addr_bits((N + 63) / 64);

  logic [CountBits-1:0] count_q;
  logic [1:0]           drawing_q;
  logic                 full, usable, repeated, unused_addr;

  assign full        = count_q == CountBits'(T);
  assign usable      = draw_i && !full && {1'b0, random_i} < (M + 1)'(N);
  assign drawing_o   = drawing_q != '0;
  assign drawn_o     = full && !repeated;
  assign unused_addr = ^read_addr_i;

  always_ff @(posedge clk_i)
    if (clear_i || erase_pulse_i) {count_q, drawing_q, set_o, position_o} <= '0;
    else begin
      count_q    <= count_q + CountBits'(usable);
      drawing_q  <= {drawing_q[0], draw_i};
      set_o      <= usable || decoded_i;
      position_o <= 16'(draw_i ? random_i : decoded_position_i);
    end

  ol_bit_vector #(.Bits(N), .WordBits(64)) u_bits (
    .clk_i, .clear_i, .wipe_i, .erase_pulse_i, .erasing_o, .read_data_o,
    .set_i(set_o), .position_i(position_o), .repeat_o(repeated),
    .read_addr_i(read_addr_i[AddrBits-1:0])
  );
endmodule
