// Sends the core's packets on AXI4-Stream.
//
// AXI forbids taking back a beat, and a receiver waits for tlast. So when a command ends early, the
// beat on offer stays, everything behind it is dropped, and a packet left open is closed by an empty
// beat (tkeep = 0, tlast = 1). The next command's output queues behind that. A wipe is the exception:
// it withdraws the beat at once and closes nothing.
module ol_shell_output #(
  parameter int StreamBits = 32,
  parameter int WordBits   = 64
) (
  input  logic                        clk_i,
  // Control
  input  logic                        running_i,
  input  logic                        end_pulse_i,  // in the cycle after any command ends
  input  logic                        wipe_i,
  output logic                        pending_o,    // beats have yet to leave
  // Core
  input  logic                        valid_i,
  output logic                        ready_o,
  input  logic [WordBits-1:0]         data_i,
  input  logic [$clog2(WordBits/8):0] bytes_i,
  input  logic                        last_i,
  // Port
  output logic                        tvalid_o,
  input  logic                        tready_i,
  output logic [StreamBits-1:0]       tdata_o,
  output logic [StreamBits/8-1:0]     tkeep_o,
  output logic                        tlast_o
);
  localparam int WordCount = $clog2(WordBits / 8) + 1;

  logic open_q;     // the receiver has part of a packet
  logic closing_q;  // the core is held back until the port is quiet and between packets
  logic closed_q;   // the empty beat is on its way
  logic close, word_ready;

  assign close   = closing_q && open_q && !tvalid_o && !closed_q;
  assign ready_o = word_ready && !closing_q;

  always_ff @(posedge clk_i)
    if (wipe_i) begin
      {open_q, closing_q, closed_q} <= '0;
    end else begin
      if (tvalid_o && tready_i) open_q <= !tlast_o;
      closing_q <= (closing_q || end_pulse_i) && (tvalid_o || open_q);
      closed_q  <= (closed_q || close) && closing_q && !end_pulse_i;
    end

  logic                          beat_valid, beat_ready, beat_last;
  logic [StreamBits-1:0]         beat_data;
  logic [$clog2(StreamBits/8):0] beat_bytes;
  logic [StreamBits/8-1:0]       beat_keep;

  ol_stream_resize #(.InBits(WordBits), .OutBits(StreamBits)) u_resize (
    .clk_i,
    .clear_i    (wipe_i || end_pulse_i),
    .in_valid_i (closing_q ? close : valid_i && running_i),
    .in_ready_o (word_ready),
    .in_data_i  (data_i),
    .in_bytes_i (closing_q ? WordCount'(0) : last_i ? bytes_i : WordCount'(WordBits / 8)),
    .in_last_i  (closing_q || last_i),
    .out_valid_o(beat_valid),
    .out_ready_i(beat_ready),
    .out_data_o (beat_data),
    .out_bytes_o(beat_bytes),
    .out_last_o (beat_last)
  );

  assign beat_keep = ~({StreamBits / 8{1'b1}} << beat_bytes);

  ol_stream_skid #(.Width(StreamBits + StreamBits / 8 + 1)) u_skid (
    .clk_i,
    .clear_i    (wipe_i),
    .drop_i     (end_pulse_i),
    .admit_i    (1'b1),
    .in_valid_i (beat_valid),
    .in_ready_o (beat_ready),
    .in_data_i  ({beat_last, beat_keep, beat_data}),
    .out_valid_o(tvalid_o),
    .out_ready_i(tready_i),
    .out_data_o ({tlast_o, tkeep_o, tdata_o})
  );

  assign pending_o = beat_valid || tvalid_o || open_q;
endmodule
