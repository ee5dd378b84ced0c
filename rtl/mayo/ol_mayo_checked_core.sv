// ol_mayo_core with verify-after-sign: a signature waits in a RAM until it has been verified, and
// one that fails ends in ResultFault with nothing sent. The check takes nothing from the signer but
// the signature. It uses the public key that was derived when the key was loaded or made, and its
// own hash of the message.
module ol_mayo_checked_core (
  input  logic        clk_i,
  input  logic        abort_i,  // clears every register; the keys stay in their RAMs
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
  // The RAM holds the signature and then the public key, as verification reads them.
  localparam int SignatureBytes = ol_config_pkg::SignatureBytes;
  localparam int KeyAddr        = (SignatureBytes + 7) / 8;
  localparam int Depth          = KeyAddr + (ol_config_pkg::PublicKeyBytes + 7) / 8;
  localparam int Bits           = $clog2(Depth);
  localparam logic [3:0] CheckPhase = 4'd11;

  // One-hot, so that a flipped bit gives no other stage and cannot skip the check.
  localparam logic [9:0] Idle  = 10'h001;
  localparam logic [9:0] Relay = 10'h002;  // KEYGEN or VERIFY, with a copy of the public key kept
  localparam logic [9:0] Load  = 10'h004;  // LOAD_KEY, run as a key generation from that seed
  localparam logic [9:0] Sign  = 10'h008;
  localparam logic [9:0] Clear = 10'h010;  // no register of the signer lasts into the check
  localparam logic [9:0] Feed  = 10'h020;
  localparam logic [9:0] Judge = 10'h040;
  localparam logic [9:0] Audit = 10'h080;  // has the signature changed since it was fed?
  localparam logic [9:0] Send  = 10'h100;
  localparam logic [9:0] Fail  = 10'h200;

  (* fsm_encoding = "none" *) logic [9:0] stage_q;
  logic [9:0]      stage_d;
  logic [Bits-1:0] addr_d, addr_q, wipe_addr_q;
  logic [63:0]     stored, digest, fed_data, core_data;
  logic [3:0]      result_d, core_command, core_result, core_phase, core_bytes;
  logic done_d, parity_d, parity_q, cleared_q, swept_q, signature_ends, checking, produced;
  logic hash_ready, digest_valid, feed_ready, fed_valid;
  logic core_wiped, core_done, core_in_valid, core_in_ready;
  logic core_valid, core_ready, core_last, core_request, core_entropy_ready;

  assign signature_ends = addr_q == Bits'(KeyAddr - 1);
  assign checking       = stage_q == Feed || stage_q == Judge;
  assign core_ready     = stage_q == Relay ? out_ready_i : stage_q == Load || stage_q == Sign;
  assign produced       = core_valid && core_ready;

  always_comb begin
    {stage_d, addr_d, parity_d} = {stage_q, addr_q, parity_q};
    {done_d, result_d}          = {1'b0, core_result};
    case (stage_q)
      Idle: begin
        parity_d = 1'b0;
        addr_d   = command_i == ol_core_pkg::CmdSign ? '0 : Bits'(KeyAddr);
        if (start_pulse_i)
          stage_d = command_i == ol_core_pkg::CmdSign    ? Sign
                  : command_i == ol_core_pkg::CmdLoadKey ? Load : Relay;
      end
      Relay, Load: begin
        // The public key is the last packet, and overwrites an exported seed.
        if (produced) addr_d = core_last ? Bits'(KeyAddr) : addr_q + 1'b1;
        if (core_done) {stage_d, done_d} = {Idle, 1'b1};
      end
      Sign: begin
        if (produced && !signature_ends) addr_d = addr_q + 1'b1;
        if (core_done && core_result == ol_core_pkg::ResultExhausted) {stage_d, done_d} = {Idle, 1'b1};
        else if (core_done) stage_d = core_result == ol_core_pkg::ResultOk ? Clear : Fail;
      end
      Clear: {stage_d, addr_d} = {Feed, Bits'(0)};
      Feed:
        if (feed_ready) begin
          if (addr_q < Bits'(KeyAddr)) parity_d = parity_q ^ (^stored);
          {stage_d, addr_d} = addr_q == Bits'(Depth - 1) ? {Judge, Bits'(0)} : {Feed, addr_q + 1'b1};
        end
      Judge: begin
        addr_d = '0;
        if (core_done) stage_d = core_result == ol_core_pkg::ResultOk ? Audit : Fail;
      end
      Audit: begin
        parity_d          = parity_q ^ (^stored);
        {stage_d, addr_d} = signature_ends ? {Send, Bits'(0)} : {Audit, addr_q + 1'b1};
      end
      Send:
        if (parity_q) stage_d = Fail;
        else if (out_ready_i) begin
          addr_d = addr_q + 1'b1;
          if (signature_ends) {stage_d, done_d, result_d} = {Idle, 1'b1, ol_core_pkg::ResultOk};
        end
      Fail:    {stage_d, done_d, result_d} = {Idle, 1'b1, ol_core_pkg::ResultFault};
      default: stage_d = Fail;
    endcase
  end

  always_ff @(posedge clk_i)
    if (abort_i) begin
      {addr_q, parity_q, cleared_q, done_pulse_o, result_o} <= '0;
      stage_q <= Idle;
    end else begin
      {stage_q, addr_q, parity_q} <= {stage_d, addr_d, parity_d};
      {done_pulse_o, result_o}    <= {done_d, result_d};
      cleared_q                   <= stage_q == Clear;
    end

  always_ff @(posedge clk_i)
    if (wipe_start_pulse_i) {wipe_addr_q, swept_q} <= '0;
    else if (wipe_addr_q == Bits'(Depth - 1)) swept_q <= 1'b1;
    else wipe_addr_q <= wipe_addr_q + 1'b1;

  assign wiped_o = swept_q && core_wiped;
  assign phase_o = checking || stage_q == Audit ? CheckPhase : core_phase;

  assign in_ready_o = stage_q == Load ? core_entropy_ready
                    : core_in_ready && (stage_q == Relay || (stage_q == Sign && hash_ready));
  assign entropy_request_pulse_o = core_request && stage_q != Load;
  assign entropy_ready_o         = core_entropy_ready && stage_q != Load;

  assign out_valid_o = stage_q == Relay ? core_valid : stage_q == Send && !parity_q;
  assign {out_data_o, out_bytes_o, out_last_o} =
      stage_q == Send ? {stored, 4'((SignatureBytes - 1) % 8 + 1), signature_ends}
                      : {core_data, core_bytes, core_last};

  assign core_command  = checking                             ? ol_mayo_pkg::CmdVerifyDigest
                       : command_i == ol_core_pkg::CmdLoadKey ? ol_core_pkg::CmdKeygen : command_i;
  assign core_in_valid = checking ? fed_valid
                       : in_valid_i && (stage_q == Relay || (stage_q == Sign && hash_ready));

  // A block RAM answers too late in the cycle to feed the core's gearbox directly.
  ol_stream_skid #(.Width(64)) u_feed (
    .clk_i,
    .clear_i    (abort_i || !checking),
    .drop_i     (1'b0),
    .admit_i    (1'b1),
    .in_valid_i (stage_q == Feed || digest_valid),
    .in_ready_o (feed_ready),
    .in_data_i  (stage_q == Feed ? stored : digest),
    .out_valid_o(fed_valid),
    .out_ready_i(core_in_ready),
    .out_data_o (fed_data)
  );

  ol_mayo_core u_core (
    .clk_i, .wipe_i, .wipe_start_pulse_i, .retry_pulse_o, .in_bytes_i, .in_last_i, .entropy_bytes_o,
    .abort_i                (abort_i || stage_q == Clear || stage_q == Fail),
    .wiped_o                (core_wiped),
    .start_pulse_i          (start_pulse_i || cleared_q),
    .command_i              (core_command),
    .export_i               (export_i && stage_q == Relay),
    .done_pulse_o           (core_done),
    .result_o               (core_result),
    .phase_o                (core_phase),
    .in_valid_i             (core_in_valid),
    .in_ready_o             (core_in_ready),
    .in_data_i              (checking ? fed_data : in_data_i),
    .out_valid_o            (core_valid),
    .out_ready_i            (core_ready),
    .out_data_o             (core_data),
    .out_bytes_o            (core_bytes),
    .out_last_o             (core_last),
    .entropy_request_pulse_o(core_request),
    .entropy_valid_i        (stage_q == Load ? in_valid_i : entropy_valid_i),
    .entropy_ready_o        (core_entropy_ready),
    .entropy_data_i         (stage_q == Load ? in_data_i : entropy_data_i)
  );

  ol_shake256 u_hash (
    .clk_i, .in_data_i, .in_bytes_i, .in_last_i,
    .clear_i    (abort_i || stage_q == Idle),
    .in_valid_i (stage_q == Sign && in_valid_i && core_in_ready),
    .in_ready_o (hash_ready),
    .out_valid_o(digest_valid),
    .out_ready_i(stage_q == Judge && feed_ready),
    .out_data_o (digest)
  );

  ol_ram_wiped #(.Width(64), .Depth(Depth)) u_store (
    .clk_i,
    .wipe_i      ({wipe_i, 24'(wipe_addr_q)}),
    .write_i     (produced),
    .write_addr_i(addr_q),
    .write_data_i(core_data),
    .read_addr_i (addr_d),
    .read_data_o (stored)
  );
endmodule
