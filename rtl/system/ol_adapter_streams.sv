// The core's three streams as 32-bit registers. No access waits: one that cannot move its word is
// refused and changes nothing. Unmapped offsets read as zero and ignore writes.
module ol_adapter_streams #(
  parameter int StreamBits = 32,
  parameter bit CpuEntropy = 1'b1
) (
  input  logic                    clk_i,
  input  logic                    clear_i,  // wipes every buffered word, as a write to FLUSH does
  // Registers
  input  logic                    write_pulse_i,
  input  logic [8:0]              write_offset_i,
  input  logic [31:0]             write_data_i,
  output logic                    write_refused_o,
  input  logic                    read_pulse_i,
  input  logic [8:0]              read_offset_i,
  output logic [31:0]             read_data_o,
  output logic                    read_refused_o,
  // To the core
  output logic                    in_valid_o,
  input  logic                    in_ready_i,
  output logic [StreamBits-1:0]   in_data_o,
  output logic [StreamBits/8-1:0] in_keep_o,
  output logic                    in_last_o,
  output logic                    entropy_valid_o,
  input  logic                    entropy_ready_i,
  output logic [31:0]             entropy_data_o,
  // From the core
  input  logic                    out_valid_i,
  output logic                    out_ready_o,
  input  logic [StreamBits-1:0]   out_data_i,
  input  logic [StreamBits/8-1:0] out_keep_i,
  input  logic                    out_last_i
);
  localparam int CountBits = $clog2(StreamBits / 8) + 1;

  logic                 clear, to_last, to_input, to_entropy, input_room, entropy_room;
  logic [CountBits-1:0] in_bytes;

  assign clear        = clear_i || (write_pulse_i && write_offset_i == ol_adapter_pkg::RegFlush);
  assign to_last      = write_offset_i[8:5] == ol_adapter_pkg::RegInputLast[8:5] && write_offset_i[4:2] <= 3'd4;
  assign to_input     = to_last || write_offset_i == ol_adapter_pkg::RegInput;
  assign to_entropy   = write_offset_i == ol_adapter_pkg::RegEntropy;
  assign entropy_room = CpuEntropy && !entropy_valid_o;

  assign write_refused_o = (to_input && !input_room) || (to_entropy && !entropy_room);

  ol_stream_resize #(.InBits(32), .OutBits(StreamBits)) u_input (
    .clk_i,
    .clear_i    (clear),
    .in_valid_i (write_pulse_i && to_input),
    .in_ready_o (input_room),
    .in_data_i  (write_data_i),
    .in_bytes_i (to_last ? write_offset_i[4:2] : 3'd4),
    .in_last_i  (to_last),
    .out_valid_o(in_valid_o),
    .out_ready_i(in_ready_i),
    .out_data_o (in_data_o),
    .out_bytes_o(in_bytes),
    .out_last_o (in_last_o)
  );

  assign in_keep_o = ~({StreamBits / 8{1'b1}} << in_bytes);

  always_ff @(posedge clk_i)
    if (clear || (entropy_valid_o && entropy_ready_i))    {entropy_valid_o, entropy_data_o} <= '0;
    else if (write_pulse_i && to_entropy && entropy_room) {entropy_valid_o, entropy_data_o} <= {1'b1, write_data_i};

  logic [CountBits-1:0] out_bytes;
  logic                 word_valid, word_last, from_output, gives_word;
  logic [2:0]           word_bytes;
  logic [31:0]          word, streams;

  always_comb begin
    out_bytes = '0;
    for (int b = 0; b < StreamBits / 8; b++) if (out_keep_i[b]) out_bytes = CountBits'(b + 1);
  end

  ol_stream_resize #(.InBits(StreamBits), .OutBits(32)) u_output (
    .clk_i,
    .clear_i    (clear),
    .in_valid_i (out_valid_i),
    .in_ready_o (out_ready_o),
    .in_data_i  (out_data_i),
    .in_bytes_i (out_bytes),
    .in_last_i  (out_last_i),
    .out_valid_o(word_valid),
    .out_ready_i(read_pulse_i && gives_word),
    .out_data_o (word),
    .out_bytes_o(word_bytes),
    .out_last_o (word_last)
  );

  // A last word has a register of its own, so that a burst of reads cannot run past a packet's end.
  assign from_output = read_offset_i == ol_adapter_pkg::RegOutput || read_offset_i == ol_adapter_pkg::RegOutputLast;
  assign gives_word  = word_valid && read_offset_i == (word_last ? ol_adapter_pkg::RegOutputLast : ol_adapter_pkg::RegOutput);
  assign streams     = {24'd0, CpuEntropy, word_valid ? {word_bytes, word_last} : 4'd0, word_valid, entropy_room, input_room};

  assign read_refused_o = from_output && !gives_word;
  assign read_data_o    = gives_word ? word : read_offset_i == ol_adapter_pkg::RegStreams ? streams : '0;
endmodule
