// Classic McEliece and Niederreiter key generation, encapsulation and decapsulation, behind the ports
// that the shell gives every core. The program and the mover handle bytes and hashing, and feed the
// units that do the algebra. ol_config_pkg names the parameter set and the settings.
module ol_mceliece_core (
  input  logic                                       clk_i,
  input  logic                                       abort_i,  // clears the registers; the key stays
  input  logic                                       wipe_i,   // with abort_i: sweeps the RAMs as well
  input  logic                                       wipe_start_pulse_i,
  output logic                                       wiped_o,
  // Command
  input  logic                                       start_pulse_i,
  input  logic [3:0]                                 command_i,
  input  logic                                       export_i,
  output logic                                       done_pulse_o,
  output logic [3:0]                                 result_o,
  output logic                                       retry_pulse_o,
  output logic [3:0]                                 phase_o,
  // Input packets
  input  logic                                       in_valid_i,
  output logic                                       in_ready_o,
  input  logic [ol_config_pkg::WordBits-1:0]         in_data_i,
  input  logic [$clog2(ol_config_pkg::WordBits/8):0] in_bytes_i,
  input  logic                                       in_last_i,
  // Output packets
  output logic                                       out_valid_o,
  input  logic                                       out_ready_i,
  output logic [ol_config_pkg::WordBits-1:0]         out_data_o,
  output logic [$clog2(ol_config_pkg::WordBits/8):0] out_bytes_o,
  output logic                                       out_last_o,
  // Entropy
  output logic                                       entropy_request_pulse_o,
  output logic [15:0]                                entropy_bytes_o,
  input  logic                                       entropy_valid_i,
  output logic                                       entropy_ready_o,
  input  logic [ol_config_pkg::WordBits-1:0]         entropy_data_i
);
  localparam int M = ol_mceliece_pkg::M, N = ol_mceliece_pkg::N, Rows = ol_mceliece_pkg::Rows;
  localparam int WordBits = ol_config_pkg::WordBits, NH = ol_config_pkg::NH;
  localparam logic [63:0] SyndromePadding = {64{1'b1}} << ((Rows - 1) % 64 + 1);

  ol_ram_pkg::wipe_t         wipe;
  ol_mceliece_pkg::move_t    move;
  ol_mceliece_pkg::sinks_t   sinks;
  logic [23:0]               wipe_addr_q;
  logic [WordBits-1:0]       key_in;
  logic [$clog2(WordBits/8):0] key_in_bytes;
  logic [NH-1:0]             key_out;
  logic [$clog2(NH/8+1)-1:0] key_out_bytes;
  logic [63:0]               word, error_word, product;
  logic [15:0]               set_position;
  logic [M-1:0]              found_position;
  logic [8:0]                piece;
  logic [7:0]                error_addr;
  logic [3:0]                bytes, private_phase;
  logic keygen_q, encap_q, decap_q, start_q, restart_q, attempt_q, malformed_q, unconfirmed_q;
  logic moved, deliver, move_ends, sink_ends, ordering_ready, decoder_ready, out_ready, output_empty;
  logic attempt, ordered, key_made, key_failed, key_ready, key_repeats, send_key, key_sent;
  logic key_out_valid, key_out_ready, key_out_last, key_wanted, key_in_valid, key_padded, product_valid;
  logic erase, erasing, encoder_erasing, drawing, drawn, set, found, decoded, decodable, accepted;
  logic unused_framing;

  assign wipe            = {wipe_i, wipe_addr_q};
  assign entropy_bytes_o = keygen_q ? 16'd32 : 16'(ol_config_pkg::DrawBytes);
  assign accepted        = encap_q || (decodable && !unconfirmed_q);
  assign unused_framing  = ^{in_bytes_i, in_last_i};  // the shell checks every length
  assign phase_o         = move.sinks.sampler  ? ol_mceliece_pkg::PhaseDraw
                         : move.source.encoder ? ol_mceliece_pkg::PhaseEncode : private_phase;

  // restart_q clears the units before each command and each attempt at a key.
  always_ff @(posedge clk_i) begin
    restart_q <= abort_i || start_pulse_i || attempt;
    if (abort_i) {keygen_q, encap_q, decap_q, start_q} <= '0;
    else begin
      keygen_q <= ol_config_pkg::HasKeygen && command_i == ol_core_pkg::CmdKeygen;
      encap_q  <= ol_config_pkg::HasEncap && command_i == ol_core_pkg::CmdEncap;
      decap_q  <= ol_config_pkg::HasDecap && command_i == ol_core_pkg::CmdDecap;
      start_q  <= start_pulse_i;
    end
    if (restart_q) {malformed_q, unconfirmed_q} <= '0;
    else begin
      if (sinks.decoder && move_ends && (word & SyndromePadding) != '0) malformed_q <= 1'b1;
      if (sinks.confirm && word != '0) unconfirmed_q <= 1'b1;
    end
  end

  ol_delay #(.Cycles(2)) u_after_restart (.clk_i, .clear_i(abort_i), .data_i(attempt), .data_o(attempt_q));

  always_ff @(posedge clk_i)
    if (wipe_start_pulse_i) {wipe_addr_q, wiped_o} <= '0;
    else if (wipe_addr_q == 24'(ol_config_pkg::WipeCycles - 1)) wiped_o <= 1'b1;
    else wipe_addr_q <= wipe_addr_q + 1'b1;

  ol_mceliece_program u_program (
    .clk_i, .export_i, .entropy_request_pulse_o, .done_pulse_o, .result_o, .retry_pulse_o,
    .clear_i(abort_i), .start_pulse_i(start_q),
    .keygen_i(keygen_q), .encap_i(encap_q), .decap_i(decap_q),
    .move_o(move), .moved_pulse_i(moved),
    .delivered_i(sinks == '0), .drained_i(sinks == '0 && output_empty),
    .attempt_pulse_o(attempt), .key_made_i(key_made), .key_failed_i(key_failed),
    .key_ready_i(key_ready), .send_key_o(send_key), .key_sent_i(key_sent),
    .erase_pulse_o(erase), .erasing_i(erasing || encoder_erasing), .drawing_i(drawing),
    .drawn_i(drawn), .decoded_i(decoded), .accepted_i(accepted),
    .malformed_i(malformed_q || key_padded || key_repeats)
  );

  ol_mceliece_mover #(.WordBits(WordBits)) u_mover (
    .clk_i, .in_valid_i, .in_ready_o, .in_data_i, .entropy_valid_i, .entropy_ready_o, .entropy_data_i,
    .clear_i(abort_i), .wipe_i(wipe), .move_i(move), .moved_pulse_o(moved), .ordered_i(ordered),
    .error_addr_o(error_addr), .error_data_i(error_word), .accepted_i(accepted),
    .key_wanted_i(key_wanted), .key_bytes_i(key_in_bytes), .key_valid_o(key_in_valid),
    .key_data_o(key_in), .product_pulse_i(product_valid), .product_i(product),
    .sinks_o(sinks), .deliver_o(deliver), .ordering_ready_i(ordering_ready),
    .decoder_ready_i(decoder_ready), .out_ready_i(out_ready),
    .word_o(word), .bytes_o(bytes), .piece_o(piece), .move_ends_o(move_ends), .sink_ends_o(sink_ends)
  );

  // The key reader stops only a cycle after an abort, with restart_q.
  ol_mceliece_output #(.WordBits(WordBits), .KeyBits(NH), .HasKeys(ol_config_pkg::HasKeygen)) u_output (
    .clk_i, .out_valid_o, .out_ready_i, .out_data_o, .out_bytes_o, .out_last_o,
    .clear_i(abort_i || restart_q), .empty_o(output_empty),
    .word_waiting_i(sinks.out), .word_valid_i(sinks.out && deliver), .word_ready_o(out_ready),
    .word_i(word), .word_bytes_i(bytes), .word_last_i(sink_ends),
    .key_valid_i(key_out_valid), .key_ready_o(key_out_ready), .key_i(key_out),
    .key_bytes_i(key_out_bytes), .key_last_i(key_out_last)
  );

  if (ol_mceliece_pkg::HasPrivateKey) begin : gen_private
    ol_mceliece_private u_private (
      .clk_i, .clear_i(restart_q), .wipe_i(wipe), .keygen_i(keygen_q), .decap_i(decap_q),
      .attempt_pulse_i(attempt_q), .phase_o(private_phase),
      .sinks_i(sinks), .ordering_ready_o(ordering_ready), .decoder_ready_o(decoder_ready),
      .word_i(word), .piece_i(piece), .move_ends_i(move_ends),
      .ordered_o(ordered), .made_o(key_made), .failed_o(key_failed), .ready_o(key_ready),
      .repeats_o(key_repeats), .send_i(send_key), .out_valid_o(key_out_valid),
      .out_ready_i(key_out_ready), .out_data_o(key_out), .out_bytes_o(key_out_bytes),
      .out_last_o(key_out_last), .sent_o(key_sent),
      .error_valid_o(found), .error_position_o(found_position), .decoded_o(decoded),
      .accepted_o(decodable)
    );
  end else begin : gen_no_private
    logic unused_by_private;
    assign unused_by_private = ^{attempt_q, piece, send_key, key_out_ready};
    assign {private_phase, ordering_ready, decoder_ready, ordered, key_made, key_failed} = '0;
    assign {key_ready, key_repeats, key_out_valid, key_out, key_out_bytes, key_out_last} = '0;
    assign {key_sent, found, found_position, decoded, decodable} = '0;
  end

  if (ol_mceliece_pkg::HasErrors) begin : gen_errors
    ol_mceliece_errors #(.M(M), .T(ol_mceliece_pkg::T), .N(N)) u_errors (
      .clk_i, .clear_i(restart_q), .wipe_i(wipe), .erase_pulse_i(erase), .erasing_o(erasing),
      .draw_i(sinks.sampler), .random_i(word[M-1:0]), .drawing_o(drawing), .drawn_o(drawn),
      .decoded_i(found), .decoded_position_i(found_position), .set_o(set), .position_o(set_position),
      .read_addr_i(error_addr), .read_data_o(error_word)
    );
  end else begin : gen_no_errors
    logic unused_by_errors;
    assign unused_by_errors = ^{found, found_position, error_addr};
    assign {erasing, drawing, drawn, set, set_position, error_word} = '0;
  end

  if (ol_config_pkg::HasEncap) begin : gen_encoder
    ol_mceliece_encoder #(.Rows(Rows), .Columns(N - Rows), .WordBits(WordBits)) u_encoder (
      .clk_i, .clear_i(restart_q), .wipe_i(wipe), .erase_pulse_i(erase), .erasing_o(encoder_erasing),
      .set_i(set), .position_i(set_position), .wanted_o(key_wanted), .bytes_o(key_in_bytes),
      .in_valid_i(key_in_valid), .in_data_i(key_in), .padded_o(key_padded),
      .out_pulse_o(product_valid), .out_data_o(product)
    );
  end else begin : gen_no_encoder
    logic unused_by_encoder;
    assign unused_by_encoder = ^{erase, set, set_position, key_in_valid, key_in};
    assign {encoder_erasing, key_wanted, key_in_bytes, key_padded, product_valid, product} = '0;
  end
endmodule
