// The life of a command: admits it, ends it with done or a named error, and runs the wipe.
module ol_shell_control #(
  parameter logic [15:0] Commands    = '0,  // see ol_shell
  parameter logic [15:0] NeedsKey    = '0,
  parameter logic [15:0] ReplacesKey = '0
) (
  input  logic       clk_i, rst_ni,
  // Host
  input  logic       command_pulse_i,
  input  logic [7:0] code_i,
  input  logic       export_i,
  input  logic       abort_pulse_i,
  input  logic       acknowledge_pulse_i,
  input  logic       zeroize_i,
  output logic       busy_o, done_o, valid_o, key_loaded_o, public_key_loaded_o, refused_o,
  output logic [3:0] error_o,
  // Streams
  input  logic       expecting_i, wrong_length_pulse_i, entropy_timed_out_i, output_pending_i,
  output logic       running_o,      // the core is at work
  output logic       active_o,       // that, or its output is still leaving
  output logic       admit_pulse_o,  // in the cycle before a command starts or is turned down
  output logic       end_pulse_o,    // in the cycle after it ends, and throughout a wipe
  output logic       discard_next_o,
  // Core
  output logic       start_pulse_o,
  output logic [3:0] command_o,
  output logic       export_o,
  output logic       abort_o, wipe_o, wipe_start_pulse_o,
  input  logic       wiped_i,
  input  logic       done_pulse_i,
  input  logic [3:0] result_i
);
  // A block cipher keeps its public key too, unless that is built in.
  localparam bit StoresPublicKey = Commands[ol_core_pkg::CmdLoadPublicKey];

  logic       running_d, running_q, draining_d, draining_q, wipe_d, wipe_q, public_d, public_q;
  logic       done_d, done_q, valid_d, valid_q, key_d, key_q, refused_d, refused_q;
  logic       discard_d, discard_q, start_d, start_q, abort_q, end_q, wipe_start_q, export_q;
  logic [3:0] error_d, error_q, command_q, code;
  logic       active, busy, admit, known, lacks_key, wipe_start, wipe_ends, fail;

  assign code       = code_i[3:0];
  assign known      = code_i[7:4] == '0 && Commands[code];
  assign lacks_key  = (NeedsKey[code] && !key_q)
                   || (StoresPublicKey && code == ol_core_pkg::CmdEncrypt && !public_q);
  assign active     = running_q || draining_q;
  assign busy       = active || wipe_q;
  assign wipe_start = zeroize_i || !rst_ni;
  assign wipe_ends  = wipe_q && wiped_i && !wipe_start_q;
  assign wipe_d     = wipe_start || (wipe_q && !wipe_ends);
  assign admit      = command_pulse_i && !busy;
  assign fail       = active && (abort_pulse_i || wrong_length_pulse_i || entropy_timed_out_i);

  always_comb begin
    {running_d, draining_d, start_d} = {running_q, draining_q, 1'b0};
    {done_d, valid_d, error_d}       = {done_q, valid_q, error_q};
    {key_d, refused_d, discard_d}    = {key_q, refused_q, discard_q};
    public_d                         = StoresPublicKey && public_q;

    if (admit || (acknowledge_pulse_i && !busy)) begin
      {done_d, valid_d, refused_d, discard_d} = '0;
      error_d = ol_shell_pkg::ErrorNone;
    end

    if (admit) begin
      if (!known) begin
        {done_d, discard_d, error_d} = {2'b11, ol_shell_pkg::ErrorUnknownCommand};
      end else if (lacks_key) begin
        {done_d, discard_d, error_d} = {2'b11, ol_shell_pkg::ErrorNoKey};
      end else begin
        {running_d, start_d} = 2'b11;
        if (ReplacesKey[code]) key_d = 1'b0;
        if (code == ol_core_pkg::CmdLoadPublicKey) public_d = 1'b0;
      end
    end else if (fail) begin
      {running_d, draining_d, done_d, discard_d} = 4'b0011;
      error_d = wrong_length_pulse_i ? ol_shell_pkg::ErrorWrongLength
              : entropy_timed_out_i  ? ol_shell_pkg::ErrorEntropyTimeout
                                     : ol_shell_pkg::ErrorAborted;
    end else if (running_q && done_pulse_i) begin
      {running_d, draining_d, discard_d} = {2'b01, expecting_i};
      // A core that claims success without having read all its input is not believed.
      error_d = result_i == ol_core_pkg::ResultOk && expecting_i ? ol_core_pkg::ResultRejected : result_i;
    end else if (draining_q && !output_pending_i) begin
      {draining_d, done_d} = 2'b01;
      if (error_q == ol_shell_pkg::ErrorNone) begin
        // After a refused write, the host may take this verdict for that of another signature.
        valid_d = command_q == ol_core_pkg::CmdVerify && !refused_q && !command_pulse_i;
        if (ReplacesKey[command_q]) key_d = 1'b1;
        if (command_q == ol_core_pkg::CmdLoadPublicKey) public_d = StoresPublicKey;
      end
    end

    if (command_pulse_i && busy) refused_d = 1'b1;
    if (wipe_ends) done_d = error_q == ol_shell_pkg::ErrorZeroized;

    if (wipe_start) begin
      {running_d, draining_d, start_d, done_d, valid_d, key_d, public_d} = '0;
      discard_d = rst_ni && (discard_q || running_q || admit);
      refused_d = rst_ni && refused_d;
      error_d   = rst_ni ? ol_shell_pkg::ErrorZeroized : ol_shell_pkg::ErrorNone;
    end
  end

  always_ff @(posedge clk_i) begin
    {running_q, draining_q, start_q} <= {running_d, draining_d, start_d};
    {done_q, valid_q, error_q}       <= {done_d, valid_d, error_d};
    {key_q, refused_q, discard_q}    <= {key_d, refused_d, discard_d};
    {wipe_q, wipe_start_q}           <= {wipe_d, wipe_start};
    public_q                         <= public_d;
    abort_q                          <= wipe_d || fail;
    end_q                            <= wipe_d || (active && !running_d && !draining_d);

    if (wipe_start) {command_q, export_q} <= '0;
    else if (admit) {command_q, export_q} <= {code, export_i};
  end

  assign {busy_o, done_o, valid_o, error_o}    = {busy, done_q, valid_q, error_q};
  assign {key_loaded_o, refused_o}             = {key_q, refused_q};
  assign public_key_loaded_o                   = public_q;
  assign {running_o, active_o}                 = {running_q, active};
  assign {admit_pulse_o, end_pulse_o}          = {admit, end_q};
  assign discard_next_o                        = discard_d;
  assign {start_pulse_o, command_o, export_o}  = {start_q, command_q, export_q};
  assign {abort_o, wipe_o, wipe_start_pulse_o} = {abort_q, wipe_q, wipe_start_q};
endmodule
