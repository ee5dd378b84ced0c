// The byte-level steps of every command: what is hashed, stored and sent, in the specification's
// order. Shows one move at a time to the mover, and decides when a command ends.
module ol_mayo_program (
  input  logic               clk_i,
  input  logic               clear_i,
  input  logic               start_pulse_i,
  // Without keygen_i, sign_i or verify_i, the command loads a key
  input  logic               keygen_i, sign_i, verify_i, export_i,
  input  logic               digest_given_i,  // with verify_i: the message has been hashed already
  output ol_mayo_pkg::move_t move_o,
  input  logic               moved_pulse_i,
  input  logic               drained_i,  // no word is on its way to a sink or out of the core
  output logic [7:0]         attempt_o,
  output logic               entropy_request_pulse_o,
  // From the lanes
  input  logic               judged_pulse_i,
  input  logic               accepted_i,
  input  logic               solved_pulse_i,
  input  logic               singular_pulse_i,
  // To the shell
  output logic               done_pulse_o,
  output logic [3:0]         result_o,
  output logic               retry_pulse_o
);
  localparam int N = ol_mayo_pkg::N, M = ol_mayo_pkg::M, O = ol_mayo_pkg::O, K = ol_mayo_pkg::K;
  localparam int V = ol_mayo_pkg::V, Tau = ol_config_pkg::TransposerWidth;
  // Every size here is in nibbles. A salt and a randomizer are as long as a seed.
  localparam int Seed = 2 * ol_config_pkg::SeedBytes, Digest = 2 * ol_config_pkg::DigestBytes;
  localparam bit OddSignature = N * K % 2 == 1;

  // Each step is followed by the next in this list unless `following` says otherwise.
  typedef enum logic [4:0] {
    Idle, LoadSeed, DrawSeed, HashSeed, SqueezePublicSeed, SqueezeOil, SendP3,
    ReadVectors, ReadSpare, ReadSalt, ReadPublicSeed, ReadP3,
    HashMessage, SqueezeDigest, SaltDigest, SaltRandomizer, SaltSeed, SqueezeSalt,
    HashForTarget, SqueezeTarget, SqueezeLinearKey,
    HashForVinegar, HashAttempt, SqueezeVinegar, SqueezeRandom,
    AwaitLanes, SendVectors, SendSpare, SendSalt, Finish
  } step_e;

  // {last_string, last_piece, width, tail} for some strings of nibbles, in pieces of `width`
  function automatic logic [25:0] shape(input int strings, input int nibbles, input int width);
    shape = {8'(strings - 1), 8'((nibbles - 1) / width), 5'(nibbles < width ? nibbles : width),
             5'((nibbles - 1) % width + 1)};
  endfunction

  step_e              step_q, following;
  ol_mayo_pkg::move_t move;
  logic [25:0]        size;
  logic               advance, exhausted, digest_given;

  // The setting is repeated here, so that synthesis drops this path without having to flatten.
  assign digest_given = ol_config_pkg::VerifyAfterSign && digest_given_i;
  assign exhausted    = attempt_o == 8'(ol_config_pkg::MaxAttempts - 1);

  always_comb begin
    following = step_e'(step_q + 5'd1);
    advance   = moved_pulse_i;
    case (step_q)
      Idle: begin
        advance = start_pulse_i;
        if (keygen_i) following = DrawSeed;
        else if (sign_i) following = HashSeed;
        else if (verify_i) following = ReadVectors;
      end
      LoadSeed, SendP3: following = Finish;
      SqueezeOil:       if (sign_i) following = HashMessage;
      ReadVectors:      if (!OddSignature) following = ReadSalt;
      SqueezeDigest:    if (verify_i) following = HashForTarget;
      SqueezeTarget, SqueezeLinearKey:
        if (step_q == SqueezeLinearKey || !ol_config_pkg::LinearTerm) begin
          if (verify_i) following = AwaitLanes;
          else following = HashForVinegar;
        end
      AwaitLanes: begin
        advance = judged_pulse_i || solved_pulse_i || singular_pulse_i;
        if (verify_i || (singular_pulse_i && exhausted)) following = Finish;
        else if (singular_pulse_i) following = HashForTarget;  // the lanes have used up t
      end
      SendVectors: if (!OddSignature) following = SendSalt;
      Finish: begin
        advance   = drained_i;
        following = Idle;
      end
      default: ;
    endcase
    if (digest_given && step_q == ReadP3) following = SqueezeDigest;
  end

  // The move of the step that follows, so that move_o comes from a register.
  always_comb begin
    move = '0;
    size = shape(1, Seed, 16);
    move.store_addr = 5'(ol_mayo_pkg::SeedAddr);
    case (following)
      LoadSeed: {move.source, move.sinks.store} = {ol_mayo_pkg::FromInput, 1'b1};
      DrawSeed: {move.source, move.sinks.store} = {ol_mayo_pkg::FromEntropy, 1'b1};
      HashSeed, SaltSeed: begin
        {move.source, move.sinks.hash, move.ends_sink} = {ol_mayo_pkg::FromStore, 2'b11};
        move.sinks.out = keygen_i && export_i;
      end
      SqueezePublicSeed: begin
        {move.source, move.sinks.public_seed} = {ol_mayo_pkg::FromHash, 1'b1};
        move.sinks.out = keygen_i;
        size = shape(1, 32, 16);
      end
      SqueezeOil: begin
        {move.source, move.sinks.oil, move.ends_source} = {ol_mayo_pkg::FromHash, 2'b11};
        size = shape(V, O, Tau);
      end
      SendP3: begin
        {move.source, move.sinks.out, move.ends_sink} = {ol_mayo_pkg::FromPort, 2'b11};
        size = shape(O * (O + 1) / 2, M, 16);
      end
      ReadVectors: begin
        {move.source, move.sinks.vectors} = {ol_mayo_pkg::FromInput, 1'b1};
        size = shape(K, N, Tau);
      end
      ReadSpare: begin
        {move.source, move.sinks.spare} = {ol_mayo_pkg::FromInput, 1'b1};
        size = shape(1, 1, 1);
      end
      ReadSalt, SqueezeSalt: begin
        move.source     = verify_i ? ol_mayo_pkg::FromInput : ol_mayo_pkg::FromHash;
        move.store_addr = 5'(ol_mayo_pkg::SaltAddr);
        {move.sinks.store, move.ends_source} = '1;
      end
      ReadPublicSeed: begin
        {move.source, move.sinks.public_seed} = {ol_mayo_pkg::FromInput, 1'b1};
        size = shape(1, 32, 16);
      end
      ReadP3: begin
        {move.source, move.sinks.port, move.ends_source} = {ol_mayo_pkg::FromInput, 2'b11};
        size = shape(O * (O + 1) / 2, M, 16);
      end
      HashMessage: begin
        move.source = ol_mayo_pkg::FromInput;
        {move.sinks.hash, move.any_length, move.ends_sink} = '1;
      end
      SqueezeDigest: begin
        {move.source, move.sinks.store, move.ends_source} = {ol_mayo_pkg::FromHash, 2'b11};
        if (digest_given) move.source = ol_mayo_pkg::FromInput;
        move.store_addr = 5'(ol_mayo_pkg::DigestAddr);
        size = shape(1, Digest, 16);
      end
      SaltDigest, HashForTarget, HashForVinegar: begin
        {move.source, move.sinks.hash} = {ol_mayo_pkg::FromStore, 1'b1};
        move.store_addr = 5'(ol_mayo_pkg::DigestAddr);
        move.ends_sink  = following == HashForTarget;
        size = following == SaltDigest    ? shape(1, Digest, 16)
             : following == HashForTarget ? shape(1, Digest + Seed, 16)
             :                              shape(1, Digest + 2 * Seed, 16);
      end
      SaltRandomizer: {move.source, move.sinks.hash} = {ol_mayo_pkg::FromEntropy, 1'b1};
      SqueezeTarget: begin
        {move.source, move.sinks.port} = {ol_mayo_pkg::FromHash, 1'b1};
        move.ends_source = !ol_config_pkg::LinearTerm;
        size = shape(1, M, 16);
      end
      SqueezeLinearKey: begin
        {move.source, move.sinks.linear_key, move.ends_source} = {ol_mayo_pkg::FromHash, 2'b11};
        size = shape(1, 64, 16);
      end
      HashAttempt: begin
        {move.source, move.sinks.hash, move.ends_sink} = {ol_mayo_pkg::FromAttempt, 2'b11};
        size = shape(1, 2, 16);
      end
      SqueezeVinegar: begin
        {move.source, move.sinks.vectors} = {ol_mayo_pkg::FromHash, 1'b1};
        size = shape(K, V + V % 2, Tau);  // each vector starts on a byte
      end
      SqueezeRandom: begin  // r stays in the sponge until the solver asks for it
        {move.source, move.sinks.random, move.ends_source} = {ol_mayo_pkg::FromHash, 2'b11};
        size = shape(K, O, 1);
      end
      SendVectors: begin
        {move.source, move.sinks.out} = {ol_mayo_pkg::FromSignature, 1'b1};
        size = shape(K, N, 1);
      end
      SendSpare: begin
        {move.zeros, move.sinks.out} = '1;
        size = shape(1, 1, 1);
      end
      SendSalt: begin
        {move.source, move.sinks.out, move.ends_sink} = {ol_mayo_pkg::FromStore, 2'b11};
        move.store_addr = 5'(ol_mayo_pkg::SaltAddr);
      end
      default: ;
    endcase
    {move.last_string, move.last_piece, move.width, move.tail} = size;
  end

  always_ff @(posedge clk_i)
    if (clear_i) begin
      {move_o, attempt_o, entropy_request_pulse_o, done_pulse_o, result_o, retry_pulse_o} <= '0;
      step_q <= Idle;
    end else begin
      entropy_request_pulse_o <= advance && (following == DrawSeed || following == SaltRandomizer);
      done_pulse_o            <= advance && step_q == Finish;
      retry_pulse_o           <= singular_pulse_i && !exhausted;
      if (advance) begin
        step_q <= following;
        move_o <= move;
      end
      if (start_pulse_i) begin
        attempt_o <= '0;
        result_o  <= verify_i ? ol_core_pkg::ResultRejected : ol_core_pkg::ResultOk;
      end
      if (judged_pulse_i && accepted_i) result_o <= ol_core_pkg::ResultOk;
      if (singular_pulse_i) attempt_o <= attempt_o + 8'd1;
      if (singular_pulse_i && exhausted) result_o <= ol_core_pkg::ResultExhausted;
    end
endmodule
