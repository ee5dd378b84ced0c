// Joins the mover's words and the pieces of a public key into output packets. A waiting word goes
// first. The buffer at the end keeps the shell's back-pressure off the mover's critical path.
module ol_mceliece_output #(
  parameter int WordBits = 64,
  parameter int KeyBits  = 40,
  parameter bit HasKeys  = 1'b1
) (
  input  logic                           clk_i,
  input  logic                           clear_i,
  output logic                           empty_o,
  input  logic                           word_waiting_i, word_valid_i,
  output logic                           word_ready_o,
  input  logic [63:0]                    word_i,
  input  logic [3:0]                     word_bytes_i,
  input  logic                           word_last_i,
  input  logic                           key_valid_i,
  output logic                           key_ready_o,
  input  logic [KeyBits-1:0]             key_i,
  input  logic [$clog2(KeyBits/8+1)-1:0] key_bytes_i,
  input  logic                           key_last_i,
  output logic                           out_valid_o,
  input  logic                           out_ready_i,
  output logic [WordBits-1:0]            out_data_o,
  output logic [$clog2(WordBits/8):0]    out_bytes_o,
  output logic                           out_last_o
);
  localparam int PieceBits = HasKeys && KeyBits > 64 ? KeyBits : 64;
  localparam int CountBits = $clog2(PieceBits / 8 + 1);

  logic [WordBits-1:0]         data;
  logic [$clog2(WordBits/8):0] bytes;
  logic                        valid, ready, last, from_key, unused_key;

  assign from_key    = HasKeys && !word_waiting_i;
  assign key_ready_o = word_ready_o && from_key;
  assign empty_o     = !valid && !out_valid_o;
  assign unused_key  = ^{key_i, key_bytes_i};  // wider than a piece only without HasKeys

  ol_packer #(.UnitBits(8), .InUnits(PieceBits / 8), .OutUnits(WordBits / 8)) u_packer (
    .clk_i, .clear_i,
    .in_valid_i (from_key ? key_valid_i : word_valid_i),
    .in_ready_o (word_ready_o),
    .in_data_i  (from_key ? PieceBits'(key_i) : PieceBits'(word_i)),
    .in_count_i (from_key ? CountBits'(key_bytes_i) : CountBits'(word_bytes_i)),
    .in_last_i  (from_key ? key_last_i : word_last_i),
    .out_valid_o(valid), .out_ready_i(ready), .out_data_o(data), .out_count_o(bytes), .out_last_o(last)
  );

  ol_stream_skid #(.Width(WordBits + $clog2(WordBits / 8) + 2)) u_buffer (
    .clk_i, .clear_i, .out_valid_o, .out_ready_i, .drop_i(1'b0), .admit_i(1'b1),
    .in_valid_i(valid), .in_ready_o(ready), .in_data_i({last, bytes, data}),
    .out_data_o({out_last_o, out_bytes_o, out_data_o})
  );
endmodule
