// The key stream AES-128(key, iv ^ j) for j = 0, 1, ... below 2^16: Units blocks every cycle,
// from the twelfth after start_pulse_i. The first block follows the key schedule down the pipeline.
module ol_aes_ctr_pipelined #(
  parameter int Units = 1
) (
  input  logic                 clk_i,
  input  logic                 clear_i,
  input  logic                 start_pulse_i,  // drops what is in flight and starts at j = 0
  input  logic [127:0]         key_i,          // key_i and iv_i are read with the pulse
  input  logic [127:0]         iv_i,
  output logic                 out_valid_o,
  input  logic                 out_ready_i,
  output logic [128*Units-1:0] out_data_o
);
  logic [9:0]   store_key_q;  // one-hot: the round whose key the schedule shows
  logic [10:0]  filled_q;     // bit r: the input of round r holds a block
  logic [15:0]  index_q;
  logic [127:0] scheduled, whitened_iv_q;
  logic         advance;

  assign out_valid_o = filled_q[10];
  assign advance     = !out_valid_o || out_ready_i;

  ol_aes_key_schedule u_schedule (
    .clk_i, .clear_i, .key_i,
    .step_i     (start_pulse_i || |store_key_q),
    .first_i    (start_pulse_i),
    .round_key_o(scheduled)
  );

  for (genvar round = 0; round < 10; round++) begin : gen_round
    logic [127:0] key_q;
    always_ff @(posedge clk_i)
      if (clear_i) key_q <= '0;
      else if (store_key_q[round]) key_q <= scheduled;

    for (genvar unit = 0; unit < Units; unit++) begin : gen_unit
      localparam bit Last = round == 9;
      logic [127:0] block, state_d, state_q;
      if (round == 0) begin : gen_counter
        assign block = whitened_iv_q ^ ol_aes_pkg::counter_block(index_q + 16'(unit));
      end else begin : gen_chain
        assign block = gen_round[round-1].gen_unit[unit].state_q;
      end
      ol_aes_round #(.MayMix(!Last), .MaySkip(Last)) u_round (
        .state_i(block), .key_i(key_q), .last_i(Last), .state_o(state_d)
      );
      always_ff @(posedge clk_i)
        if (clear_i) state_q <= '0;
        else if (advance) state_q <= state_d;
      if (Last) begin : gen_output
        assign out_data_o[128*unit+:128] = state_q;
      end
    end
  end

  always_ff @(posedge clk_i)
    if (clear_i) begin
      {store_key_q, filled_q, index_q, whitened_iv_q} <= '0;
    end else if (start_pulse_i) begin
      {store_key_q, filled_q, index_q} <= {10'd1, 27'b0};
      whitened_iv_q <= key_i ^ iv_i;
    end else begin
      store_key_q <= store_key_q << 1;
      if (advance) filled_q <= {filled_q[9:0], filled_q[0] || store_key_q[0]};
      if (advance && filled_q[0]) index_q <= index_q + 16'(Units);
    end
endmodule
