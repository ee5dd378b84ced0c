// The key stream AES-128(key, iv ^ j) for j = 0, 1, ... below 2^16: Units blocks every ten cycles.
// The units run in step and share one key schedule. Hold key_i and iv_i from start_pulse_i on.
module ol_aes_ctr_iterative #(
  parameter int Units = 1
) (
  input  logic                 clk_i,
  input  logic                 clear_i,
  input  logic                 start_pulse_i,  // drops what is in flight and starts at j = 0
  input  logic [127:0]         key_i,
  input  logic [127:0]         iv_i,
  output logic                 out_valid_o,
  input  logic                 out_ready_i,
  output logic [128*Units-1:0] out_data_o
);
  logic [9:0]   round_q;  // one-hot; zero when stopped
  logic [15:0]  index_q;
  logic [127:0] round_key, whitened_iv;
  logic         advance;

  assign advance     = !out_valid_o || out_ready_i;
  assign whitened_iv = key_i ^ iv_i;

  ol_aes_key_schedule u_schedule (
    .clk_i, .clear_i, .key_i,
    .step_i     (start_pulse_i || advance),
    .first_i    (start_pulse_i || round_q[9]),
    .round_key_o(round_key)
  );

  for (genvar unit = 0; unit < Units; unit++) begin : gen_unit
    logic [127:0] block, state_d, state_q;
    assign block = whitened_iv ^ ol_aes_pkg::counter_block(index_q + 16'(unit));
    ol_aes_round u_round (
      .state_i(round_q[0] ? block : state_q), .key_i(round_key), .last_i(round_q[9]),
      .state_o(state_d)
    );
    always_ff @(posedge clk_i)
      if (clear_i) state_q <= '0;
      else if (advance) state_q <= state_d;
    assign out_data_o[128*unit+:128] = state_q;
  end

  always_ff @(posedge clk_i)
    if (clear_i || start_pulse_i) begin
      {out_valid_o, index_q} <= '0;
      round_q <= {9'b0, !clear_i};
    end else if (advance) begin
      out_valid_o <= round_q[9];
      round_q     <= {round_q[8:0], round_q[9]};
      if (round_q[9]) index_q <= index_q + 16'(Units);
    end
endmodule
