// Takes a command's packets from AXI4-Stream, checks their lengths, and hands them to the core.
// A faulty beat never reaches the core, and no beat is taken beyond the command's last packet.
module ol_shell_input #(
  parameter int StreamBits  = 32,
  parameter int WordBits    = 64,
  parameter int PacketCount = 1,
  parameter logic [32*PacketCount-1:0] Packets = '0  // see ol_shell
) (
  input  logic                        clk_i,
  // Control
  input  logic                        start_pulse_i,
  input  logic [3:0]                  command_i,
  input  logic                        running_i,       // the buffers are held wiped while this is low
  input  logic                        discard_next_i,  // take and drop any beat in the next cycle
  input  logic                        wipe_i,
  output logic                        expecting_o,     // some of the command's beats are still to come
  output logic                        wrong_length_pulse_o,
  // Port
  input  logic                        tvalid_i,
  output logic                        tready_o,
  input  logic [StreamBits-1:0]       tdata_i,
  input  logic [StreamBits/8-1:0]     tkeep_i,
  input  logic                        tlast_i,
  // Core
  output logic                        valid_o,
  input  logic                        ready_i,
  output logic [WordBits-1:0]         data_o,
  output logic [$clog2(WordBits/8):0] bytes_o,
  output logic                        last_o
);
  localparam int BeatBytes = StreamBits / 8;
  localparam int CountBits = $clog2(BeatBytes) + 1;
  localparam int SlotBits  = $clog2(PacketCount + 1);

  function automatic logic [3:0] command_of(input int slot);
    command_of = Packets[32*(PacketCount-1-slot)+28+:4];
  endfunction

  function automatic int length_of(input int slot);
    length_of = 32'(Packets[32*(PacketCount-1-slot)+:28]);
  endfunction

  function automatic int most_beats(input int slots);
    most_beats = 2;
    for (int s = 0; s < slots; s++)
      if (length_of(s) > most_beats * BeatBytes) most_beats = (length_of(s) - 1) / BeatBytes + 1;
  endfunction

  localparam int BeatBits = $clog2(most_beats(PacketCount));
  localparam int RuleBits = 2 + BeatBits + BeatBytes;

  // What each packet must look like, and where each command's packets begin.
  logic [PacketCount*RuleBits-1:0] rules;
  logic [PacketCount-1:0]          of_command;

  for (genvar s = 0; s < PacketCount; s++) begin : gen_rules
    localparam int         Length  = length_of(s);
    localparam logic [3:0] Command = command_of(s);
    localparam bit         Final   = s == PacketCount - 1 || command_of((s + 1) % PacketCount) != Command;
    localparam int         Spare   = (BeatBytes - Length % BeatBytes) % BeatBytes;

    assign of_command[s] = command_i == Command;
    assign rules[RuleBits*s+:RuleBits] =
        {Length == 0, Final, BeatBits'((Length - 1) / BeatBytes), {BeatBytes{1'b1}} >> Spare};
  end

  logic [SlotBits-1:0]  slot_q, first_slot;
  logic [BeatBits-1:0]  beat_q, final_beat;
  logic [BeatBytes-1:0] final_keep;
  logic                 any_length, final_packet;

  always_comb begin
    first_slot = '0;
    {any_length, final_packet, final_beat, final_keep} = '0;
    for (int s = PacketCount - 1; s >= 0; s--) begin
      if (of_command[s]) first_slot = SlotBits'(s);
      if (slot_q == SlotBits'(s))
        {any_length, final_packet, final_beat, final_keep} = rules[RuleBits*s+:RuleBits];
    end
  end

  // A legal tkeep is a run of ones from bit 0, so the one place where the run ends gives the count.
  logic [BeatBytes:0]   run_ends;
  logic [CountBits-1:0] kept;
  logic                 has_gap, good;

  assign run_ends = {tkeep_i, 1'b1} & ~{1'b0, tkeep_i};
  assign has_gap  = |(tkeep_i[BeatBytes-1:1] & ~tkeep_i[BeatBytes-2:0]);

  always_comb begin
    kept = '0;
    for (int n = 0; n <= BeatBytes; n++) kept = kept | ({CountBits{run_ends[n]}} & CountBits'(n));
  end

  assign good = tlast_i ? (any_length ? !has_gap : beat_q == final_beat && tkeep_i == final_keep)
                        : &tkeep_i && (any_length || beat_q != final_beat);

  logic expecting_d, expecting_q, wrong_q, take, flush;

  assign take        = tvalid_i && tready_o && expecting_q;
  assign expecting_d = running_i && !wipe_i
                    && (start_pulse_i ? |of_command : expecting_q && !(take && tlast_i && final_packet));
  // The verdict on a beat comes a cycle after it was taken, while it is still in the first buffer.
  assign flush       = !running_i || wrong_q;

  always_ff @(posedge clk_i) begin
    expecting_q <= expecting_d;
    wrong_q     <= take && !good && !flush;

    if (flush || (take && tlast_i)) beat_q <= '0;
    else if (take)                  beat_q <= beat_q + 1'b1;

    if (flush)                slot_q <= '0;
    else if (start_pulse_i)   slot_q <= first_slot;
    else if (take && tlast_i) slot_q <= slot_q + 1'b1;
  end

  assign expecting_o          = expecting_q;
  assign wrong_length_pulse_o = wrong_q;

  logic                  beat_valid, beat_ready, beat_last;
  logic [StreamBits-1:0] beat_data;
  logic [CountBits-1:0]  beat_bytes;

  ol_stream_skid #(.Width(StreamBits + CountBits + 1)) u_skid (
    .clk_i,
    .clear_i    (flush),
    .drop_i     (1'b0),
    .admit_i    (expecting_d || discard_next_i),
    .in_valid_i (tvalid_i),
    .in_ready_o (tready_o),
    .in_data_i  ({tlast_i, kept, tdata_i}),
    .out_valid_o(beat_valid),
    .out_ready_i(beat_ready),
    .out_data_o ({beat_last, beat_bytes, beat_data})
  );

  ol_stream_resize #(.InBits(StreamBits), .OutBits(WordBits)) u_resize (
    .clk_i,
    .clear_i    (flush),
    .in_valid_i (beat_valid),
    .in_ready_o (beat_ready),
    .in_data_i  (beat_data),
    .in_bytes_i (beat_bytes),
    .in_last_i  (beat_last),
    .out_valid_o(valid_o),
    .out_ready_i(ready_i),
    .out_data_o (data_o),
    .out_bytes_o(bytes_o),
    .out_last_o (last_o)
  );
endmodule
