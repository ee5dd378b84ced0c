// A block cipher behind the ports that the shell gives every core. It hands keys and blocks to an
// encryptor and a decryptor, which the generator chooses for the scheme. Neither can be stalled, so
// a block is let in only when the queue has room for its result.
module ol_cipher_core (
  input  logic         clk_i,
  input  logic         abort_i,  // clears the registers; the keys stay
  input  logic         wipe_i,   // with abort_i: sweeps the keys as well
  input  logic         wipe_start_pulse_i,
  output logic         wiped_o,
  // Command
  input  logic         start_pulse_i,
  input  logic [3:0]   command_i,
  input  logic         export_i,
  output logic         done_pulse_o,
  output logic [3:0]   result_o,
  output logic         retry_pulse_o,
  output logic [3:0]   phase_o,
  // Input packet: a key, or one block in each word
  input  logic         in_valid_i,
  output logic         in_ready_o,
  input  logic [255:0] in_data_i,
  input  logic [5:0]   in_bytes_i,
  input  logic         in_last_i,
  // Output packet
  output logic         out_valid_o,
  input  logic         out_ready_i,
  output logic [255:0] out_data_o,
  output logic [5:0]   out_bytes_o,
  output logic         out_last_o,
  // Entropy, of which a cipher takes none
  output logic         entropy_request_pulse_o,
  output logic [15:0]  entropy_bytes_o,
  input  logic         entropy_valid_i,
  output logic         entropy_ready_o,
  input  logic [255:0] entropy_data_i
);
  localparam int Plain = ol_config_pkg::PlaintextBits, Cipher = ol_config_pkg::CiphertextBits;
  localparam bit HasEncrypt = ol_config_pkg::HasEncrypt, HasDecrypt = ol_config_pkg::HasDecrypt;
  localparam int ResultBits = HasEncrypt ? Cipher : Plain;
  // The bits of a slot, and of a key's last word, that must be zero
  localparam logic [255:0] PlainSpare   = {256{1'b1}} << Plain;
  localparam logic [255:0] CipherSpare  = {{8{!ol_config_pkg::Ambiguous}}, {248{1'b1}} << Cipher};
  localparam logic [31:0]  PublicSpare  = 32'hFFFFFFFE << ((ol_config_pkg::PublicKeyBits - 1) % 32);
  localparam logic [31:0]  PrivateSpare = 32'hFFFFFFFE << ((ol_config_pkg::PrivateKeyBits - 1) % 32);

  ol_ram_pkg::wipe_t wipe;
  logic [23:0]       wipe_addr_q;
  logic              load_public_q, load_private_q, encrypt_q, decrypt_q, loading, clear;

  assign wipe    = {wipe_i, wipe_addr_q};
  assign wiped_o = wipe_addr_q == 24'(ol_config_pkg::WipeCycles);
  assign clear   = abort_i || done_pulse_o;
  assign loading = load_public_q || load_private_q;

  always_ff @(posedge clk_i) begin
    if (wipe_start_pulse_i || !wipe_i) wipe_addr_q <= '0;
    else if (!wiped_o)                 wipe_addr_q <= wipe_addr_q + 1'b1;

    if (clear) begin
      {load_public_q, load_private_q, encrypt_q, decrypt_q} <= '0;
    end else if (start_pulse_i) begin
      load_public_q  <= ol_config_pkg::LoadsPublicKey && command_i == ol_core_pkg::CmdLoadPublicKey;
      load_private_q <= HasDecrypt && command_i == ol_core_pkg::CmdLoadKey;
      encrypt_q      <= HasEncrypt && command_i == ol_core_pkg::CmdEncrypt;
      decrypt_q      <= HasDecrypt && command_i == ol_core_pkg::CmdDecrypt;
    end
  end

  logic [31:0] piece, key_word;
  logic [2:0]  unused_key_bytes;
  logic        key_room, piece_valid, piece_ready, piece_last, key_valid, key_last;
  logic        public_ready, private_ready, public_loaded, private_loaded;

  ol_stream_resize #(.InBits(256), .OutBits(32)) u_key_words (
    .clk_i,
    .clear_i    (clear),
    .in_valid_i (in_valid_i && loading),
    .in_ready_o (key_room),
    .in_data_i,
    .in_bytes_i,
    .in_last_i,
    .out_valid_o(piece_valid),
    .out_ready_i(piece_ready),
    .out_data_o (piece),
    .out_bytes_o(unused_key_bytes),
    .out_last_o (piece_last)
  );

  // Without this, one path would run from a key's RAMs back into the shell.
  ol_stream_skid #(.Width(33)) u_key_skid (
    .clk_i,
    .clear_i    (clear),
    .drop_i     (1'b0),
    .admit_i    (1'b1),
    .in_valid_i (piece_valid),
    .in_ready_o (piece_ready),
    .in_data_i  ({piece_last, piece}),
    .out_valid_o(key_valid),
    .out_ready_i(load_public_q ? public_ready : private_ready),
    .out_data_o ({key_last, key_word})
  );

  logic [Cipher-1:0]     ciphertext;
  logic [Plain-1:0]      plaintext;
  logic [ResultBits-1:0] block;
  logic [7:0]            found, candidates;
  logic                  encryptor_ready, decryptor_ready, encrypted, decrypted;
  logic                  queue_room, block_room, whole, take, admit;

  assign whole      = in_bytes_i[5];
  assign block_room = queue_room && ((encrypt_q && encryptor_ready) || (decrypt_q && decryptor_ready));
  assign take       = in_valid_i && block_room;
  assign admit      = take && whole;
  assign in_ready_o = block_room || (loading && key_room);

  if (HasEncrypt) begin : gen_encryptor
    ol_encryptor u_encryptor (
      .clk_i,
      .clear_i      (clear),
      .wipe_i       (wipe),
      .load_i       (load_public_q),
      .key_valid_i  (key_valid),
      .key_ready_o  (public_ready),
      .key_word_i   (key_word),
      .loaded_o     (public_loaded),
      .ready_o      (encryptor_ready),
      .start_pulse_i(admit && encrypt_q),
      .block_i      (in_data_i[Plain-1:0]),
      .done_pulse_o (encrypted),
      .block_o      (ciphertext)
    );
  end else begin : gen_no_encryptor
    assign {public_ready, public_loaded, encryptor_ready, encrypted, ciphertext} = '0;
  end

  if (HasDecrypt) begin : gen_decryptor
    ol_decryptor u_decryptor (
      .clk_i,
      .clear_i      (clear),
      .wipe_i       (wipe),
      .load_i       (load_private_q),
      .key_valid_i  (key_valid),
      .key_ready_o  (private_ready),
      .key_word_i   (key_word),
      .loaded_o     (private_loaded),
      .ready_o      (decryptor_ready),
      .start_pulse_i(admit && decrypt_q),
      .block_i      (in_data_i[Cipher-1:0]),
      .pick_i       (in_data_i[255:248]),
      .done_pulse_o (decrypted),
      .block_o      (plaintext),
      .candidates_o (found)
    );
  end else begin : gen_no_decryptor
    assign {private_ready, private_loaded, decryptor_ready, decrypted, plaintext, found} = '0;
  end

  ol_cipher_queue #(.Width(8 + ResultBits)) u_queue (
    .clk_i,
    .clear_i        (clear),
    .wipe_i         (wipe),
    .room_o         (queue_room),
    .promise_pulse_i(admit),
    .end_pulse_i    (take && in_last_i),
    .push_pulse_i   (encrypted || decrypted),
    .data_i         (!HasEncrypt || decrypt_q ? {found, ResultBits'(plaintext)}
                                              : {8'd0, ResultBits'(ciphertext)}),
    .valid_o        (out_valid_o),
    .ready_i        (out_ready_i),
    .data_o         ({candidates, block}),
    .full_word_o    (out_bytes_o[5]),
    .last_o         (out_last_o)
  );

  assign out_data_o       = {candidates, 248'(block)};
  assign out_bytes_o[4:0] = '0;

  // A fault in the input is named when the packet has ended, so that no block's time depends on it.
  logic spare_set, cut_q, malformed_q;

  assign spare_set = (admit && |(in_data_i & (encrypt_q ? PlainSpare : CipherSpare)))
                  || (key_valid && key_last && |(key_word & (load_public_q ? PublicSpare : PrivateSpare)));

  always_ff @(posedge clk_i)
    if (clear) begin
      {done_pulse_o, cut_q, malformed_q} <= '0;
    end else begin
      done_pulse_o <= public_loaded || private_loaded || (out_valid_o && out_ready_i && out_last_o);
      cut_q        <= cut_q || (take && in_bytes_i[4:0] != '0);
      malformed_q  <= malformed_q || spare_set;
    end

  assign result_o = cut_q       ? ol_core_pkg::ResultWrongLength
                  : malformed_q ? ol_core_pkg::ResultRejected
                                : ol_core_pkg::ResultOk;
  assign phase_o  = {3'd0, encrypt_q || decrypt_q};

  logic unused_inputs;

  assign unused_inputs = ^{export_i, entropy_valid_i, entropy_data_i, ciphertext};
  assign {retry_pulse_o, entropy_request_pulse_o, entropy_bytes_o, entropy_ready_o} = '0;
endmodule
