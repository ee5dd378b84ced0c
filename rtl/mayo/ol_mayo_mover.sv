// Carries out one move at a time: up to 16 nibbles a cycle from a source, through one register, to
// the sinks. The hash and the store of digest, salt and seed are inside, and the rest are ports.
// ol_move_stage has the handshake's timing.
//
// Above nibbles_o, a word from the input or the hash holds the nibbles that follow it. A word that
// goes to the hash or the output is zero there.
//
// With masking, the gearbox, the register, the store and the hash stand once for each share. A word
// gets a new mask as it goes to the store, and is unmasked only for a sink that is public.
module ol_mayo_mover (
  input  logic                               clk_i,
  input  logic                               clear_i,         // ends the move; the store stays
  input  ol_ram_pkg::wipe_t                  wipe_i,          // only with clear_i
  input  ol_mayo_pkg::mover_masks_t          masks_i,
  input  logic                               no_secret_i,     // the command verifies or hashes
  // The move, which holds still through the cycle of the pulse
  input  ol_mayo_pkg::move_t                 move_i,
  output logic                               moved_pulse_o,
  // Source: the input stream
  input  logic                               in_valid_i,
  output logic                               in_ready_o,
  input  logic [63:0]                        in_data_i,
  input  logic [3:0]                         in_bytes_i,
  input  logic                               in_last_i,
  // Source: entropy
  input  logic                               entropy_valid_i,
  output logic                               entropy_ready_o,
  input  logic [63:0]                        entropy_data_i,
  input  logic [63:0]                        entropy_mask_i,  // with masking, its share 1
  // Source: the vector port
  input  logic                               port_valid_i,
  output logic                               port_read_o,
  input  logic [63:0]                        port_data_i,
  output logic                               port_last_o,     // this read empties the port
  // Source: the assembler
  input  logic                               signature_valid_i,
  output logic                               signature_ready_o,
  input  logic [ol_mayo_pkg::Shares-1:0][3:0] signature_element_i,
  // Source: the count of failed attempts
  input  logic [7:0]                         attempt_i,
  // The sinks that can make a piece wait
  input  logic                               port_ready_i,
  input  logic                               random_ready_i,
  input  logic                               out_ready_i,
  // The piece on offer
  output ol_mayo_pkg::sinks_t                sinks_o,         // zero while there is none
  output logic                               deliver_o,       // all of them take it in this cycle
  output logic [ol_mayo_pkg::Shares-1:0][63:0] shares_o,
  output logic [63:0]                        word_o,          // their sum, if a sink is public
  output logic [4:0]                         nibbles_o,
  output logic [ol_mayo_pkg::StringBits-1:0] string_o,        // its string within the move
  output logic [ol_mayo_pkg::PieceBits-1:0]  piece_o,         // its place within that string
  output logic                               string_ends_o,
  output logic                               move_ends_o,
  output logic                               sink_ends_o,
  output logic                               flipped_o
);
  localparam bit Masked = ol_mayo_pkg::Masked;
  localparam int Shares = ol_mayo_pkg::Shares;
  localparam int StringBits = ol_mayo_pkg::StringBits;
  localparam int PieceBits = ol_mayo_pkg::PieceBits;
  localparam int StoreBits = ol_mayo_pkg::StoreBits;

  // What travels through the register beside the word.
  typedef struct packed {
    logic [4:0]            nibbles;
    logic [StringBits-1:0] string_index;
    logic [PieceBits-1:0]  piece_index;
    logic                  string_ends;
    logic [StoreBits-1:0]  store_addr;
  } tag_t;

  localparam int TagBits = 5 + StringBits + PieceBits + 1 + StoreBits;
  localparam int StoredBits = ol_mayo_pkg::Hardened ? 65 : 64;

  logic available;  // the source has the next piece
  logic room;  // the register can take it
  logic take;  // both
  logic [Shares-1:0][63:0] word;
  logic [Shares-1:0] word_parity;
  tag_t tag;
  tag_t offered_tag;
  logic flush;  // what the last move left in the gearbox is dropped
  logic restart_hash;
  logic [Shares-1:0] gearbox_flipped;
  logic [Shares-1:0] share_flipped;
  logic word_flipped;
  logic stage_flipped;
  logic hash_flipped;

  //// Where the move has got to

  logic [StringBits-1:0] string_d, string_q;
  logic [PieceBits-1:0] piece_d, piece_q;
  logic at_tail_d, at_tail_q;  // piece_q is the last of several; known early for the handshakes
  logic parity_q;
  logic [4:0] nibbles;
  logic string_ends;
  logic shape_ends;
  logic move_ends;
  logic [StoreBits-1:0] store_addr;

  assign nibbles     = at_tail_q ? move_i.shape.tail : move_i.shape.width;
  assign string_ends = at_tail_q || move_i.shape.last_piece == '0;
  assign shape_ends  = string_ends && string_q == move_i.shape.last_string;
  assign move_ends   = move_i.any_length ? in_last_i : shape_ends;
  assign store_addr  = move_i.store_addr + piece_q[StoreBits-1:0];

  always_comb begin
    string_d  = string_q;
    piece_d   = '0;
    at_tail_d = 1'b0;

    if (move_ends) begin
      string_d = '0;
    end else if (string_ends) begin
      string_d = string_q + 1'b1;
    end else begin
      piece_d   = piece_q + 1'b1;
      at_tail_d = piece_d == move_i.shape.last_piece;
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      string_q  <= '0;
      piece_q   <= '0;
      at_tail_q <= 1'b0;
      parity_q  <= 1'b0;
    end else if (take) begin
      string_q  <= string_d;
      piece_q   <= piece_d;
      at_tail_q <= at_tail_d;
      parity_q  <= ^{string_d, piece_d, at_tail_d};
    end
  end

  //// The sources

  ol_mayo_pkg::sources_t source;  // without those that this core lacks, for synthesis to drop
  logic from_gearbox;
  logic hash_valid;
  logic [Shares-1:0][63:0] hash_data;
  logic gearbox_ready;
  logic gearbox_valid;
  logic [Shares-1:0] gearboxes_ready;  // all the shares' gearboxes run alike
  logic [Shares-1:0] gearboxes_valid;
  logic remasks;
  logic [63:0] mask;
  logic unused_by_some_cores;

  always_comb begin
    source           = move_i.source;
    source.entropy   = move_i.source.entropy && ol_mayo_pkg::HasOil;
    source.port      = move_i.source.port && ol_mayo_pkg::HasKeygen;
    source.attempt   = move_i.source.attempt && ol_mayo_pkg::HasSign;
    source.signature = move_i.source.signature && ol_mayo_pkg::HasSign;
  end

  assign from_gearbox  = source.in || source.hash;
  assign gearbox_ready = gearboxes_ready[0];
  assign gearbox_valid = gearboxes_valid[0];
  assign remasks       = Masked && (move_i.sinks.store || source.entropy);
  assign mask          = remasks ? masks_i.word : '0;  // fault point: words are masked

  assign unused_by_some_cores = ^{
    masks_i, no_secret_i, entropy_mask_i, gearboxes_ready, gearboxes_valid, word_parity
  };

  always_comb begin
    available = source.store || source.attempt || source.zeros;
    available |= from_gearbox && gearbox_valid;
    available |= source.entropy && entropy_valid_i;
    available |= source.port && port_valid_i;
    available |= source.signature && signature_valid_i;
  end

  assign in_ready_o        = source.in && gearbox_ready;
  assign entropy_ready_o   = source.entropy && room;
  assign signature_ready_o = source.signature && room;
  assign port_read_o       = source.port && port_valid_i && room;
  assign port_last_o       = string_ends;

  for (genvar s = 0; s < Shares; s++) begin : gen_share
    logic [63:0] in_data;
    logic [63:0] gearbox_data;
    logic [StoredBits-1:0] store_data;
    logic [63:0] chosen;
    logic word_parity_q;  // which the store keeps as well

    assign in_data = s == 0 ? in_data_i : '0;

    // A string can start at any nibble of the input or of the hash.
    ol_gearbox #(
      .UnitBits(4),
      .InUnits (16),
      .MinCount(1),
      .MaxCount(16),
      .Guarded (ol_mayo_pkg::Hardened)
    ) u_gearbox (
      .clk_i,
      .clear_i    (clear_i || flush),
      .in_valid_i (source.in ? in_valid_i : source.hash && hash_valid),
      .in_ready_o (gearboxes_ready[s]),
      .in_data_i  (source.in ? in_data : hash_data[s]),
      .count_i    (nibbles),
      .out_valid_o(gearboxes_valid[s]),
      .out_ready_i(from_gearbox && room),
      .out_data_o (gearbox_data),
      .flipped_o  (gearbox_flipped[s])
    );

    ol_ram #(
      .Width   (StoredBits),
      .Depth   (ol_mayo_pkg::StoreDepth),
      .Async   (1'b1),
      .ZeroData(1'b1)
    ) u_store (
      .clk_i,
      .wipe_i,
      .write_i     (sinks_o.store && (deliver_o || !Masked)),
      .write_addr_i(offered_tag.store_addr),
      .write_data_i(StoredBits'({word_parity_q, shares_o[s]})),
      .read_i      (source.store && room),
      .read_addr_i (store_addr),
      .read_data_o (store_data)
    );

    always_comb begin
      chosen = from_gearbox ? gearbox_data : '0;
      chosen |= source.store ? store_data[63:0] : '0;
      chosen |= source.entropy ? (s == 0 ? entropy_data_i : entropy_mask_i) : '0;
      chosen |= source.port && s == 0 ? port_data_i : '0;
      chosen |= source.attempt && s == 0 ? 64'(attempt_i) : '0;
      chosen |= source.signature ? 64'(signature_element_i[s]) : '0;
    end

    assign word[s]          = chosen ^ mask;
    assign word_parity[s]   = ^{source.store ? store_data[StoredBits-1] : ^chosen, mask};
    assign share_flipped[s] = ol_mayo_pkg::Hardened && ^{word_parity_q, shares_o[s]};

    always_ff @(posedge clk_i) begin
      if (clear_i) word_parity_q <= 1'b0;
      else if (take) word_parity_q <= word_parity[s];
    end

    // The stage below has share 0's register.
    if (s > 0) begin : gen_register
      logic [63:0] word_q;

      assign shares_o[s] = word_q;

      always_ff @(posedge clk_i) begin
        if (clear_i) word_q <= '0;
        else if (take) word_q <= word[s];
      end
    end
  end

  //// The register

  assign tag.nibbles      = move_i.any_length ? {in_bytes_i, 1'b0} : nibbles;
  assign tag.string_index = string_q;
  assign tag.piece_index  = piece_q;
  assign tag.string_ends  = string_ends;
  assign tag.store_addr   = store_addr;

  ol_move_stage #(
    .Sinks  ($bits(sinks_o)),
    .TagBits(TagBits),
    .Guarded(ol_mayo_pkg::Hardened)
  ) u_stage (
    .clk_i,
    .clear_i,
    .sinks_i             (move_i.sinks),
    .ends_sink_i         (move_i.ends_sink),
    .ends_source_i       (move_i.ends_source),
    .from_hash_i         (source.hash),
    .moved_pulse_o,
    .flush_pulse_o       (flush),
    .restart_hash_pulse_o(restart_hash),
    .valid_i             (available),
    .ready_o             (room),
    .take_o              (take),
    .word_i              (word[0]),
    .tag_i               (tag),
    .move_ends_i         (move_ends),
    .sinks_o,
    .deliver_i           (deliver_o),
    .word_o              (shares_o[0]),
    .tag_o               (offered_tag),
    .move_ends_o,
    .sink_ends_o,
    .flipped_o           (stage_flipped)
  );

  assign nibbles_o     = offered_tag.nibbles;
  assign string_o      = offered_tag.string_index;
  assign piece_o       = offered_tag.piece_index;
  assign string_ends_o = offered_tag.string_ends;

  //// The sinks

  logic hash_ready;
  logic hash_offered;  // only the output can share a piece with the hash

  assign hash_offered = sinks_o.hash && (!sinks_o.out || out_ready_i);

  always_comb begin
    deliver_o = !sinks_o.hash || hash_ready;
    deliver_o &= !sinks_o.port || port_ready_i;
    deliver_o &= !sinks_o.random || random_ready_i;
    deliver_o &= !sinks_o.out || out_ready_i;
  end

  if (Masked) begin : gen_masked
    logic hashes_plainly;
    logic is_public;
    logic [StoredBits-1:0] first, second;  // with their parities, since a message may pass
    logic [StoredBits-1:0] opened;
    logic sponge_flipped;

    assign hashes_plainly = ol_mayo_pkg::Hardened && no_secret_i;
    assign first          = StoredBits'({word_parity[0], word[0]});
    assign second         = StoredBits'({word_parity[1], word[1]});
    assign word_o         = opened[63:0];
    assign hash_flipped   = sponge_flipped || ^opened;

    always_comb begin
      is_public = move_i.sinks.out || hashes_plainly;  // fault point: word is public
      is_public |= move_i.sinks.public_seed || move_i.sinks.linear_key;
      is_public |= move_i.sinks.port || move_i.sinks.spare;
    end

    // unmasked because: the word is sent out, or is one that any verifier has
    ol_unmask #(
      .Width(StoredBits)
    ) u_word (
      .clk_i,
      .clear_i,
      .load_i (take && is_public),
      .a_i    ({second, first}),
      .value_o(opened)
    );

    ol_mayo_masked_hash u_hash (
      .clk_i,
      .clear_i     (clear_i || restart_hash),
      .masks_i     (masks_i.hash),
      .plain_i     (hashes_plainly),
      .in_valid_i  (hash_offered),
      .in_ready_o  (hash_ready),
      .in_shares_i (shares_o),
      .in_word_i   (word_o),
      .in_bytes_i  (nibbles_o[4:1]),
      .in_last_i   (sink_ends_o),
      .out_valid_o (hash_valid),
      .out_ready_i (source.hash && gearbox_ready),
      .out_shares_o(hash_data),
      .flipped_o   (sponge_flipped)
    );
  end else begin : gen_unmasked
    assign word_o = shares_o[0];

    ol_shake256 #(
      .Compact(ol_config_pkg::HashCompact),
      .Wide   (ol_config_pkg::HashWide),
      .Guarded(ol_mayo_pkg::Hardened)
    ) u_hash (
      .clk_i,
      .clear_i    (clear_i || restart_hash),
      .in_valid_i (hash_offered),
      .in_ready_o (hash_ready),
      .in_data_i  (word_o),
      .in_bytes_i (nibbles_o[4:1]),
      .in_last_i  (sink_ends_o),
      .out_valid_o(hash_valid),
      .out_ready_i(source.hash && gearbox_ready),
      .out_data_o (hash_data),
      .flipped_o  (hash_flipped)
    );
  end

  ol_mayo_syndrome u_syndrome (
    .clk_i,
    .wrong_i  (share_flipped),
    .flipped_o(word_flipped)
  );

  always_comb begin
    flipped_o = ^{parity_q, string_q, piece_q, at_tail_q} || word_flipped;
    flipped_o |= |gearbox_flipped || stage_flipped || hash_flipped;
    flipped_o &= ol_mayo_pkg::Hardened;
  end

`ifdef OL_ASSERT
  logic [63:0] value;

  assign value = Masked ? shares_o[0] ^ shares_o[Shares-1] : shares_o[0];

  always @(posedge clk_i) begin
    if (wipe_i.active) assert (clear_i);
    if (!clear_i) begin
      assert ($onehot0(move_i.source));
      if (take) assert (piece_q <= move_i.shape.last_piece);
      if (sinks_o.hash) assert (!sinks_o.port && !sinks_o.random);
      if (sinks_o.hash) assert (!nibbles_o[0]);  // the hash takes whole bytes
      if (sinks_o.store && !Masked) assert (deliver_o);  // so that each word is written once
      if (sinks_o.hash || sinks_o.out) assert (value >> 4 * nibbles_o == '0);
    end
  end
`endif
endmodule
