// The byte-level steps of every command: what is hashed, stored and sent, in the specification's
// order. Shows one move at a time to the mover, and decides when a command ends.
module ol_mceliece_program (
  input  logic                   clk_i,
  input  logic                   clear_i,
  input  logic                   start_pulse_i,
  // Without keygen_i, encap_i or decap_i, the command loads a key
  input  logic                   keygen_i, encap_i, decap_i, export_i,
  output ol_mceliece_pkg::move_t move_o,
  input  logic                   moved_pulse_i,
  input  logic                   delivered_i,  // the mover holds no word
  input  logic                   drained_i,    // nor does the output
  // The private key
  output logic                   attempt_pulse_o,
  input  logic                   key_made_i, key_failed_i, key_ready_i,
  output logic                   send_key_o,
  input  logic                   key_sent_i,
  // The error vector
  output logic                   erase_pulse_o,
  input  logic                   erasing_i, drawing_i, drawn_i, decoded_i,
  input  logic                   accepted_i,  // secret: it picks a byte, never a step
  input  logic                   malformed_i,
  // To the shell
  output logic                   entropy_request_pulse_o,
  output logic                   done_pulse_o,
  output logic [3:0]             result_o,
  output logic                   retry_pulse_o
);
  localparam int M = ol_mceliece_pkg::M, T = ol_mceliece_pkg::T, N = ol_mceliece_pkg::N, Q = 1 << M;
  localparam int SyndromeBytes = (ol_mceliece_pkg::Rows + 7) / 8;
  localparam int MaxAttempts = ol_config_pkg::MaxAttempts, MaxDraws = ol_config_pkg::MaxDraws;
  localparam int AttemptBits = $clog2(MaxAttempts + MaxDraws);
  localparam bit Shuffled = ol_config_pkg::Shuffled, Confirmation = ol_config_pkg::Confirmation;

  // Each step is followed by the next in this list unless `following` says otherwise.
  typedef enum logic [5:0] {
    Idle, SkipSeed, ReadGoppa, ReadOrdering, ReadRejection, AwaitTables,
    DrawSeed, HashPrefix, HashSeed, SqueezeRejection, SqueezeSortKeys, SqueezeBeta, SqueezeSeed,
    SqueezeShuffle, AwaitKey, SendSeed, SendPivots, SendKey,
    AwaitErase, Draw, AwaitDraw, Encode,
    AwaitBlank, ReadSyndrome, ReadConfirmation, AwaitErrors,
    HashTwo, HashErrors, SqueezeConfirmation, AwaitVerdict,
    HashVerdict, HashPreimage, HashSyndrome, HashConfirmation, SendSecret, Finish
  } step_e;

  // {single, last_but_one, width, tail} for some bytes, in pieces of `width`
  function automatic logic [25:0] shape(input int bytes, input int width);
    shape = {bytes <= width, 17'((bytes - 1) / width - 1), 4'(width), 4'((bytes - 1) % width + 1)};
  endfunction

  step_e                  step_q, following;
  ol_mceliece_pkg::move_t move;
  logic [AttemptBits-1:0] attempt_q;
  logic [25:0]            size;
  logic                   advance, failed, exhausted;

  assign failed     = step_q == AwaitKey ? key_failed_i : step_q == AwaitDraw && !drawn_i;
  assign exhausted  = attempt_q == (keygen_i ? AttemptBits'(MaxAttempts - 1) : AttemptBits'(MaxDraws - 1));
  assign send_key_o = step_q == SendKey;

  always_comb begin
    following = step_e'(step_q + 6'd1);
    advance   = moved_pulse_i;
    case (step_q)
      Idle: begin
        advance = start_pulse_i;
        if (keygen_i) following = DrawSeed;
        else if (encap_i) following = AwaitErase;
        else if (decap_i) following = AwaitBlank;
      end
      AwaitTables: begin
        advance   = key_ready_i;
        following = Finish;
      end
      SqueezeRejection: if (Shuffled) following = SqueezeBeta;
      SqueezeSeed:      if (!Shuffled) following = AwaitKey;
      AwaitKey: begin
        advance = delivered_i && (key_made_i || key_failed_i);
        if (failed) following = HashPrefix;
        else if (!export_i) following = SendKey;
      end
      SendKey: begin
        advance   = key_sent_i;
        following = AwaitTables;
      end
      AwaitErase, AwaitBlank: advance = !erase_pulse_o && !erasing_i;
      AwaitDraw: begin
        advance = delivered_i && !drawing_i;
        if (failed) following = AwaitErase;
      end
      Encode:       following = AwaitErrors;
      ReadSyndrome: if (!Confirmation) following = AwaitErrors;
      AwaitErrors: begin
        advance = delivered_i && (encap_i || decoded_i);
        if (malformed_i) following = Finish;
        else if (!Confirmation) following = HashVerdict;
      end
      AwaitVerdict: advance = delivered_i;
      HashSyndrome: if (!Confirmation) following = SendSecret;
      Finish: begin
        advance   = drained_i;
        following = Idle;
      end
      default: ;
    endcase
    if (failed && exhausted) following = Finish;
  end

  // The move of the step that follows, so that move_o comes from a register.
  always_comb begin
    move = '0;
    size = shape(32, 8);
    move.store_addr = 9'(ol_mceliece_pkg::SeedAddr) + {6'b0, attempt_q[0], 2'b0};
    case (following)
      SkipSeed: begin  // and the pivot word: decapsulation needs neither
        move.source.in = 1'b1;
        size = shape(40, 8);
      end
      ReadGoppa: begin
        {move.source.in, move.sinks.goppa} = '1;
        size = shape(2 * T, 2);
      end
      ReadOrdering: begin
        {move.source.in, move.sinks.ordering} = '1;
        size = Shuffled ? shape(2 * Q, 2) : shape((2 * M - 1) * Q / 16, 1);
      end
      ReadRejection, SqueezeRejection: begin
        {move.source.hash, move.source.in, move.ends_source} = keygen_i ? 3'b100 : 3'b011;
        move.sinks.store = ol_config_pkg::HasDecap;
        move.store_addr  = 9'(ol_mceliece_pkg::RejectionAddr);
        size = shape(N / 8, 8);
      end
      DrawSeed: {move.source.entropy, move.sinks.store, move.ends_source} = '1;
      HashPrefix: begin
        {move.source.prefix, move.sinks.hash} = '1;
        size = shape(ol_config_pkg::PrefixBytes, 8);
      end
      HashSeed: {move.source.store, move.sinks.hash, move.ends_sink} = '1;
      SqueezeSortKeys: begin
        {move.source.hash, move.sinks.ordering} = '1;
        size = shape(4 * Q, 4);
      end
      SqueezeBeta: begin
        {move.source.hash, move.sinks.beta} = '1;
        size = shape(2 * T, 2);
      end
      SqueezeSeed: begin
        {move.source.hash, move.sinks.store, move.ends_source} = {2'b11, !Shuffled};
        move.store_addr = 9'(ol_mceliece_pkg::SeedAddr) + {6'b0, !attempt_q[0], 2'b0};
      end
      SqueezeShuffle: begin
        {move.source.hash, move.sinks.ordering, move.shuffles, move.ends_source} = '1;
        size = shape(2 * ol_config_pkg::MaxShuffleWords, 2);
      end
      SendSeed: {move.source.store, move.sinks.out} = '1;
      SendPivots: begin
        {move.source.pivots, move.sinks.out, move.ends_sink} = '1;
        size = shape(8, 8);
      end
      Draw: begin
        {move.source.entropy, move.sinks.sampler, move.ends_source} = '1;
        size = shape(ol_config_pkg::DrawBytes, 2);
      end
      Encode, ReadSyndrome: begin
        {move.source.encoder, move.source.in, move.sinks.decoder} = encap_i ? 3'b100 : 3'b011;
        {move.sinks.store, move.ends_source} = {1'b1, encap_i || !Confirmation};
        move.store_addr = 9'(ol_mceliece_pkg::SyndromeAddr);
        size = shape(SyndromeBytes, 8);
      end
      ReadConfirmation: begin
        {move.source.in, move.sinks.store, move.ends_source} = '1;
        move.store_addr = 9'(ol_mceliece_pkg::ConfirmationAddr);
      end
      HashTwo, HashVerdict: begin
        {move.source.literal, move.sinks.hash} = '1;
        move.literal = following == HashTwo ? 2'd2 : {1'b0, accepted_i};
        size = shape(1, 1);
      end
      HashErrors, HashPreimage: begin
        {move.source.errors, move.sinks.hash} = '1;
        {move.source.store, move.ends_sink} = following == HashPreimage ? 2'b10 : 2'b01;
        move.store_addr = 9'(ol_mceliece_pkg::RejectionAddr);
        size = shape(N / 8, 8);
      end
      SqueezeConfirmation: begin
        {move.source.hash, move.ends_source, move.sinks.store, move.sinks.confirm} = {2'b11, encap_i, decap_i};
        move.store_addr = 9'(ol_mceliece_pkg::ConfirmationAddr);
      end
      HashSyndrome: begin
        {move.source.store, move.sinks.hash, move.sinks.out, move.ends_sink} = {2'b11, encap_i, !Confirmation};
        move.store_addr = 9'(ol_mceliece_pkg::SyndromeAddr);
        size = shape(SyndromeBytes, 8);
      end
      HashConfirmation: begin
        {move.source.store, move.sinks.hash, move.ends_sink, move.sinks.out} = {3'b111, encap_i};
        move.store_addr = 9'(ol_mceliece_pkg::ConfirmationAddr);
      end
      SendSecret: {move.source.hash, move.sinks.out, move.ends_source, move.ends_sink} = '1;
      default: ;
    endcase
    {move.single, move.last_but_one, move.width, move.tail} = size;
  end

  always_ff @(posedge clk_i)
    if (clear_i) begin
      {move_o, attempt_q, attempt_pulse_o, erase_pulse_o} <= '0;
      {entropy_request_pulse_o, done_pulse_o, result_o, retry_pulse_o} <= '0;
      step_q <= Idle;
    end else begin
      attempt_pulse_o         <= advance && (following == SkipSeed || following == HashPrefix);
      erase_pulse_o           <= advance && (following == AwaitErase || following == AwaitBlank);
      entropy_request_pulse_o <= advance && (following == DrawSeed || following == Draw);
      retry_pulse_o           <= advance && failed && !exhausted;
      done_pulse_o            <= advance && step_q == Finish;
      if (advance) begin
        step_q <= following;
        move_o <= move;
        if (failed) attempt_q <= attempt_q + 1'b1;
        if (step_q == Idle) result_o <= ol_core_pkg::ResultOk;
        if (failed && exhausted) result_o <= ol_core_pkg::ResultExhausted;
        if (step_q == Finish) attempt_q <= '0;
        if (step_q == Finish && malformed_i) result_o <= ol_core_pkg::ResultRejected;
      end
    end
endmodule
