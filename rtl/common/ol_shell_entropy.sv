// Serves the core's requests for random bytes from a 32-bit stream: announces the size, takes
// ceil(size / 4) beats and no more, and gives up when the source stays silent for too long.
// The core asks for at least one byte, and takes all of one request before it makes the next.
module ol_shell_entropy #(
  parameter int WordBits = 64
) (
  input  logic                clk_i,
  // Control
  input  logic                running_i,  // everything is held wiped while this is low
  input  logic [31:0]         timeout_i,  // the longest wait for one beat, in cycles
  output logic                timed_out_o,
  output logic [7:0]          requests_o,
  // Port
  output logic                request_o,
  output logic [15:0]         request_bytes_o,
  input  logic                tvalid_i,
  output logic                tready_o,
  input  logic [31:0]         tdata_i,
  // Core
  input  logic                request_pulse_i,
  input  logic [15:0]         request_bytes_i,
  output logic                valid_o,
  input  logic                ready_i,
  output logic [WordBits-1:0] data_o
);
  logic        request_d, request_q, take, last;
  logic [15:0] bytes_q;
  logic [13:0] beat_q;  // counts from 0 if the last beat is partial, else from 1
  logic [7:0]  requests_q;
  logic [32:0] patience_q;

  assign take      = tvalid_i && tready_o;
  assign last      = beat_q == bytes_q[15:2];
  assign request_d = running_i && (request_pulse_i || (request_q && !(take && last)));

  always_ff @(posedge clk_i) begin
    request_q <= request_d;

    if (!running_i)           {bytes_q, requests_q} <= '0;
    else if (request_pulse_i) {bytes_q, requests_q} <= {request_bytes_i, requests_q + 1'b1};

    if (!request_q) beat_q <= 14'(request_d && request_bytes_i[1:0] == '0);
    else if (take)  beat_q <= beat_q + 1'b1;

    patience_q <= tready_o && !tvalid_i ? patience_q - 1'b1 : {1'b0, timeout_i};
  end

  assign timed_out_o     = patience_q[32];
  assign requests_o      = requests_q;
  assign request_o       = request_q;
  assign request_bytes_o = bytes_q;

  logic                        beat_valid, beat_ready, beat_last, unused_last;
  logic [31:0]                 beat_data;
  logic [$clog2(WordBits/8):0] unused_bytes;

  ol_stream_skid #(.Width(33)) u_skid (
    .clk_i,
    .clear_i    (!running_i),
    .drop_i     (1'b0),
    .admit_i    (request_d),
    .in_valid_i (tvalid_i),
    .in_ready_o (tready_o),
    .in_data_i  ({last, tdata_i}),
    .out_valid_o(beat_valid),
    .out_ready_i(beat_ready),
    .out_data_o ({beat_last, beat_data})
  );

  ol_stream_resize #(.InBits(32), .OutBits(WordBits)) u_resize (
    .clk_i,
    .clear_i    (!running_i),
    .in_valid_i (beat_valid),
    .in_ready_o (beat_ready),
    .in_data_i  (beat_data),
    .in_bytes_i (beat_last && bytes_q[1:0] != '0 ? {1'b0, bytes_q[1:0]} : 3'd4),
    .in_last_i  (beat_last),
    .out_valid_o(valid_o),
    .out_ready_i(ready_i),
    .out_data_o (data_o),
    .out_bytes_o(unused_bytes),
    .out_last_o (unused_last)
  );
endmodule
