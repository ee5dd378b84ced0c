// MAYO key generation, signing and verification, behind the ports that the shell gives every core.
// The program and the mover handle bytes and hashing, the datapath handles GF(16), and the two run
// side by side. ol_config_pkg names the parameter set and the settings.
module ol_mayo_core (
  input  logic        clk_i,
  input  logic        abort_i,  // clears every register; the seed stays in its RAM
  input  logic        wipe_i,   // with abort_i: sweeps the RAMs as well
  input  logic        wipe_start_pulse_i,
  output logic        wiped_o,
  // Command
  input  logic        start_pulse_i,
  input  logic [3:0]  command_i,
  input  logic        export_i,
  output logic        done_pulse_o,
  output logic [3:0]  result_o,
  output logic        retry_pulse_o,
  output logic [3:0]  phase_o,
  // Input packets
  input  logic        in_valid_i,
  output logic        in_ready_o,
  input  logic [63:0] in_data_i,
  input  logic [3:0]  in_bytes_i,
  input  logic        in_last_i,
  // Output packets
  output logic        out_valid_o,
  input  logic        out_ready_i,
  output logic [63:0] out_data_o,
  output logic [3:0]  out_bytes_o,
  output logic        out_last_o,
  // Entropy
  output logic        entropy_request_pulse_o,
  output logic [15:0] entropy_bytes_o,
  input  logic        entropy_valid_i,
  output logic        entropy_ready_o,
  input  logic [63:0] entropy_data_i
);
  localparam int Lanes = ol_config_pkg::Lanes, Tau = ol_config_pkg::TransposerWidth;
  localparam int WipeBits = ol_mayo_pkg::WipeBits;

  if (Lanes < 1 || (Lanes > ol_mayo_pkg::K && Lanes > ol_mayo_pkg::O)) begin : gen_bad_lanes
    $error("Lanes must be between 1 and the larger of K and O");
  end
  if (Tau != 1 && Tau != 2 && Tau != 4 && Tau != 8 && Tau != 16) begin : gen_bad_transposer
    $error("TransposerWidth must be 1, 2, 4, 8 or 16");
  end
  if (ol_config_pkg::AesCount < 1) begin : gen_bad_aes_count
    $error("AesCount must be at least 1");
  end

  ol_mayo_pkg::move_t  move;
  ol_mayo_pkg::sinks_t sinks;
  ol_mayo_pkg::phase_e phase;
  logic [WipeBits-1:0] wipe_addr_q;
  logic [63:0]         word, port_data;
  logic [7:0]          string_index, piece, attempt;
  logic [4:0]          nibbles;
  logic [3:0]          signature_element;
  logic keygen_q, sign_q, verify_q, start_q, digest_given;
  logic moved, deliver, string_ends, move_ends, sink_ends, random_ready, packer_ready, packed_valid;
  logic port_ready, port_valid, port_read, port_last, signature_valid, signature_ready;
  logic judged, accepted, solved, singular;

  assign entropy_bytes_o = 16'(ol_config_pkg::SeedBytes);
  assign digest_given    = ol_config_pkg::VerifyAfterSign && command_i == ol_mayo_pkg::CmdVerifyDigest;

  always_ff @(posedge clk_i)
    if (abort_i) {keygen_q, sign_q, verify_q, start_q} <= '0;
    else begin
      keygen_q <= ol_config_pkg::HasKeygen && command_i == ol_core_pkg::CmdKeygen;
      sign_q   <= ol_config_pkg::HasSign && command_i == ol_core_pkg::CmdSign;
      verify_q <= ol_config_pkg::HasVerify && (command_i == ol_core_pkg::CmdVerify || digest_given);
      start_q  <= start_pulse_i;
    end

  always_ff @(posedge clk_i)
    if (wipe_start_pulse_i) {wipe_addr_q, wiped_o} <= '0;
    else if (wipe_addr_q == WipeBits'(ol_mayo_pkg::WipeDepth - 1)) wiped_o <= 1'b1;
    else wipe_addr_q <= wipe_addr_q + 1'b1;

  // The numbers that the shell's phase counter goes by. ol_mayo_checked_core adds one more.
  always_comb
    case (phase)
      ol_mayo_pkg::P3Rows:                            phase_o = 4'd1;
      ol_mayo_pkg::P1Rows:                            phase_o = 4'd2;
      ol_mayo_pkg::P2Rows, ol_mayo_pkg::P2Columns:    phase_o = 4'd3;
      ol_mayo_pkg::Linear:                            phase_o = 4'd4;
      ol_mayo_pkg::PairProducts:                      phase_o = 4'd5;
      ol_mayo_pkg::P1Columns:                         phase_o = 4'd6;
      ol_mayo_pkg::OilProducts:                       phase_o = 4'd7;
      ol_mayo_pkg::EmulsifyY, ol_mayo_pkg::EmulsifyA: phase_o = 4'd8;
      ol_mayo_pkg::Eliminate:                         phase_o = 4'd9;
      ol_mayo_pkg::Assemble, ol_mayo_pkg::Publish:    phase_o = 4'd10;
      default:                                        phase_o = 4'd0;
    endcase

  ol_mayo_program u_program (
    .clk_i, .export_i, .entropy_request_pulse_o, .done_pulse_o, .result_o, .retry_pulse_o,
    .clear_i         (abort_i),
    .start_pulse_i   (start_q),
    .keygen_i(keygen_q), .sign_i(sign_q), .verify_i(verify_q),
    .digest_given_i  (digest_given),
    .move_o          (move),
    .moved_pulse_i   (moved),
    .drained_i       (sinks == '0 && !packed_valid && !out_valid_o),
    .attempt_o       (attempt),
    .judged_pulse_i  (judged),
    .accepted_i      (accepted),
    .solved_pulse_i  (solved),
    .singular_pulse_i(singular)
  );

  ol_mayo_mover u_mover (
    .clk_i, .wipe_i, .in_valid_i, .in_ready_o, .in_data_i, .in_bytes_i, .in_last_i,
    .entropy_valid_i, .entropy_ready_o, .entropy_data_i,
    .clear_i            (abort_i),
    .wipe_addr_i        (8'(wipe_addr_q)),
    .move_i             (move),
    .moved_pulse_o      (moved),
    .port_valid_i       (port_valid),
    .port_read_o        (port_read),
    .port_data_i        (port_data),
    .port_last_o        (port_last),
    .signature_valid_i  (signature_valid),
    .signature_ready_o  (signature_ready),
    .signature_element_i(signature_element),
    .attempt_i          (attempt),
    .sinks_o            (sinks),
    .deliver_o          (deliver),
    .port_ready_i       (port_ready),
    .random_ready_i     (random_ready),
    .out_ready_i        (packer_ready),
    .word_o             (word),
    .nibbles_o          (nibbles),
    .string_o           (string_index),
    .piece_o            (piece),
    .string_ends_o      (string_ends),
    .move_ends_o        (move_ends),
    .sink_ends_o        (sink_ends)
  );

  ol_mayo_datapath u_datapath (
    .clk_i, .wipe_i,
    .clear_i            (abort_i),
    .wipe_addr_i        (wipe_addr_q),
    .start_pulse_i      (start_q),
    .keygen_i(keygen_q), .sign_i(sign_q), .verify_i(verify_q),
    .phase_o            (phase),
    .sinks_i            (sinks),
    .deliver_i          (deliver),
    .port_ready_o       (port_ready),
    .random_ready_o     (random_ready),
    .word_i             (word),
    .string_i           (string_index),
    .piece_i            (piece),
    .string_ends_i      (string_ends),
    .move_ends_i        (move_ends),
    .port_valid_o       (port_valid),
    .port_read_i        (port_read),
    .port_data_o        (port_data),
    .port_last_i        (port_last),
    .signature_valid_o  (signature_valid),
    .signature_ready_i  (signature_ready),
    .signature_element_o(signature_element),
    .judged_pulse_o     (judged),
    .accepted_o         (accepted),
    .solved_pulse_o     (solved),
    .singular_pulse_o   (singular)
  );

  if (ol_mayo_pkg::HasOil) begin : gen_output
    logic [63:0] packed_data;
    logic [3:0]  packed_bytes;
    logic        packed_ready, packed_last, unused_odd_nibble;

    ol_packer #(.UnitBits(4), .InUnits(16), .OutUnits(16)) u_packer (
      .clk_i,
      .clear_i    (abort_i),
      .in_valid_i (sinks.out && deliver),
      .in_ready_o (packer_ready),
      .in_data_i  (word),
      .in_count_i (nibbles),
      .in_last_i  (sink_ends),
      .out_valid_o(packed_valid),
      .out_ready_i(packed_ready),
      .out_data_o (packed_data),
      .out_count_o({packed_bytes, unused_odd_nibble}),
      .out_last_o (packed_last)
    );

    // The buffer keeps the shell's back-pressure off the mover's critical path.
    ol_stream_skid #(.Width(69)) u_buffer (
      .clk_i, .out_valid_o, .out_ready_i,
      .clear_i   (abort_i),
      .drop_i    (1'b0),
      .admit_i   (1'b1),
      .in_valid_i(packed_valid),
      .in_ready_o(packed_ready),
      .in_data_i ({packed_last, packed_bytes, packed_data}),
      .out_data_o({out_last_o, out_bytes_o, out_data_o})
    );
  end else begin : gen_no_output
    logic unused_output;
    assign unused_output = ^{out_ready_i, nibbles, sink_ends};
    assign {out_valid_o, out_data_o, out_bytes_o, out_last_o, packer_ready, packed_valid} = '0;
  end
endmodule
