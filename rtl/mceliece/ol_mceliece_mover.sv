// Carries out one move at a time: up to eight bytes per cycle from a source, through one register,
// to the sinks. The hash and the store are inside; the rest are ports.
module ol_mceliece_mover #(
  parameter int WordBits = 64
) (
  input  logic                        clk_i,
  input  logic                        clear_i,
  input  ol_ram_pkg::wipe_t           wipe_i,
  input  ol_mceliece_pkg::move_t      move_i,
  output logic                        moved_pulse_o,  // move_i may change in the next cycle
  input  logic                        ordered_i,
  // Sources
  input  logic                        in_valid_i,
  output logic                        in_ready_o,
  input  logic [WordBits-1:0]         in_data_i,
  input  logic                        entropy_valid_i,
  output logic                        entropy_ready_o,
  input  logic [WordBits-1:0]         entropy_data_i,
  output logic [7:0]                  error_addr_o,
  input  logic [63:0]                 error_data_i,
  input  logic                        accepted_i,
  // The encoder takes the public key at the full width, and is a source of the product
  input  logic                        key_wanted_i,
  input  logic [$clog2(WordBits/8):0] key_bytes_i,
  output logic                        key_valid_o,
  output logic [WordBits-1:0]         key_data_o,
  input  logic                        product_pulse_i,
  input  logic [63:0]                 product_i,
  // Sinks: the word is offered to sinks_o, and they all take it with deliver_o
  output ol_mceliece_pkg::sinks_t     sinks_o,
  output logic                        deliver_o,
  input  logic                        ordering_ready_i, decoder_ready_i, out_ready_i,
  output logic [63:0]                 word_o,  // for `confirm`, its difference from the store
  output logic [3:0]                  bytes_o,
  output logic [8:0]                  piece_o,
  output logic                        move_ends_o, sink_ends_o
);
  localparam int StoreBits = $clog2(ol_mceliece_pkg::StoreDepth), CountBits = $clog2(WordBits / 8) + 1;
  localparam logic [63:0] LastRows = {64{1'b1}} >> (63 - (ol_mceliece_pkg::Rows - 1) % 64);
  localparam logic [255:0] Prefix = ol_config_pkg::Prefix;
  localparam bit HasKeygen = ol_config_pkg::HasKeygen;

  ol_mceliece_pkg::sources_t source;
  logic [16:0]               piece_q;
  logic [3:0]                bytes;
  logic [StoreBits-1:0]      read_addr, write_addr_q;
  logic [63:0]               word, mask, stored, squeezed;
  logic last_piece, move_ends, available, room, take, from_bus, encoding, use_errors, use_store;
  logic at_last_q, flush_q, restart_hash_q, bus_valid, bus_ready;
  logic absorb_ready, squeezed_valid, unused_addr;

  assign source       = move_i.source;
  assign from_bus     = source.in || source.entropy;
  assign encoding     = source.encoder && ol_config_pkg::HasEncap;
  assign use_errors   = source.errors && (accepted_i || !source.store);
  assign use_store    = (source.store && !use_errors) || (move_i.sinks.confirm && ol_config_pkg::Confirmation);
  assign last_piece   = at_last_q || move_i.single;
  assign move_ends    = last_piece || (move_i.shuffles && ordered_i);
  assign bytes        = last_piece ? move_i.tail : move_i.width;
  assign read_addr    = move_i.store_addr[StoreBits-1:0] + piece_q[StoreBits-1:0];
  assign error_addr_o = piece_q[7:0];
  assign unused_addr  = ^move_i.store_addr;

  assign available = !moved_pulse_o && (from_bus ? bus_valid : source.hash ? squeezed_valid
                                      : encoding ? product_pulse_i : source != '0);
  assign deliver_o = (!sinks_o.hash || absorb_ready) && (!sinks_o.ordering || ordering_ready_i)
                  && (!sinks_o.decoder || decoder_ready_i) && (!sinks_o.out || out_ready_i);
  assign room      = deliver_o && !moved_pulse_o;
  assign take      = available && deliver_o;

  assign word = (from_bus ? key_data_o[63:0] : '0) ^ (source.hash ? squeezed : '0)
              ^ (use_store ? stored : '0) ^ (use_errors || encoding ? error_data_i : '0)
              ^ (encoding ? product_i : '0) ^ 64'(move_i.literal)
              ^ (source.prefix && HasKeygen ? Prefix[64*piece_q[1:0]+:64] : '0)
              ^ {32'b0, {32{source.pivots && HasKeygen}}};
  assign mask = encoding && last_piece ? LastRows : ~({64{1'b1}} << {bytes, 3'b0});

  // Fields start at any byte of the input. key_data_o shows every piece of input or entropy, and is
  // part of a public key only with key_valid_o.
  assign in_ready_o      = !source.entropy && bus_ready;
  assign entropy_ready_o = source.entropy && bus_ready;
  assign key_valid_o     = encoding && key_wanted_i && bus_valid;

  ol_gearbox #(.UnitBits(8), .InUnits(WordBits / 8), .MinCount(1), .MaxCount(WordBits / 8)) u_bus (
    .clk_i,
    .clear_i    (clear_i || flush_q),
    .in_valid_i (source.entropy ? entropy_valid_i : in_valid_i),
    .in_ready_o (bus_ready),
    .in_data_i  (source.entropy ? entropy_data_i : in_data_i),
    .count_i    (encoding ? key_bytes_i : CountBits'(bytes)),
    .out_valid_o(bus_valid),
    .out_ready_i(encoding ? key_wanted_i : from_bus && room),
    .out_data_o (key_data_o)
  );

  ol_shake256_bytes u_hash (
    .clk_i,
    .clear_i    (clear_i || restart_hash_q),
    .in_valid_i (sinks_o.hash && deliver_o),
    .in_ready_o (absorb_ready),
    .in_data_i  (word_o),
    .in_bytes_i (bytes_o),
    .in_last_i  (sink_ends_o),
    .out_bytes_i(bytes),
    .out_valid_o(squeezed_valid),
    .out_ready_i(source.hash && room),
    .out_data_o (squeezed)
  );

  ol_ram_wiped #(.Width(64), .Depth(ol_mceliece_pkg::StoreDepth), .Async(1'b1)) u_store (
    .clk_i, .wipe_i, .write_i(sinks_o.store), .write_addr_i(write_addr_q), .write_data_i(word_o),
    .read_addr_i(read_addr), .read_data_o(stored)
  );

  always_ff @(posedge clk_i)
    if (clear_i) begin
      {piece_q, at_last_q, moved_pulse_o, flush_q, restart_hash_q, write_addr_q} <= '0;
      {sinks_o, word_o, bytes_o, piece_o, move_ends_o, sink_ends_o} <= '0;
    end else begin
      moved_pulse_o  <= take && move_ends;
      flush_q        <= take && move_ends && move_i.ends_source;
      restart_hash_q <= take && move_ends && move_i.ends_source && source.hash;
      if (deliver_o) sinks_o <= available ? move_i.sinks : '0;
      if (take) begin
        {word_o, bytes_o, piece_o, write_addr_q} <= {word & mask, bytes, piece_q[8:0], read_addr};
        {move_ends_o, sink_ends_o} <= {move_ends, move_ends && move_i.ends_sink};
        piece_q   <= move_ends ? '0 : piece_q + 1'b1;
        at_last_q <= !move_ends && piece_q == move_i.last_but_one;  // ahead, for the handshakes
      end
    end
endmodule
