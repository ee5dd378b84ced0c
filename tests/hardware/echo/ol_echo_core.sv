// A core with no cryptography, for testing the shell at any word width.
//   LOAD_KEY  takes a packet        KEYGEN  sends back two requests' worth of entropy
//   SIGN      sends back its input  VERIFY  accepts if the XOR of all bytes equals their count
//   5         rejects at once       6       claims success at once
module ol_echo_core #(
  parameter int WordBits = ol_config_pkg::WordBits
) (
  input  logic                        clk_i, abort_i, wipe_i, wipe_start_pulse_i,
  output logic                        wiped_o,
  input  logic                        start_pulse_i,
  input  logic [3:0]                  command_i,
  input  logic                        export_i,
  output logic                        done_pulse_o, retry_pulse_o,
  output logic [1:0]                  result_o,
  output logic [3:0]                  phase_o,
  input  logic                        in_valid_i, in_last_i,
  output logic                        in_ready_o,
  input  logic [WordBits-1:0]         in_data_i,
  input  logic [$clog2(WordBits/8):0] in_bytes_i,
  output logic                        out_valid_o, out_last_o,
  input  logic                        out_ready_i,
  output logic [WordBits-1:0]         out_data_o,
  output logic [$clog2(WordBits/8):0] out_bytes_o,
  output logic                        entropy_request_pulse_o, entropy_ready_o,
  output logic [15:0]                 entropy_bytes_o,
  input  logic                        entropy_valid_i,
  input  logic [WordBits-1:0]         entropy_data_i
);
  localparam int WordBytes = WordBits / 8, CountBits = $clog2(WordBytes) + 1;

  logic       keygen, sign, verify, packet_ends, finishes, unused;
  logic [1:0] packets_q;
  logic [3:0] sweep_q;
  logic [7:0] left_q, sum_d, sum_q, count_q;

  assign keygen = command_i == ol_core_pkg::CmdKeygen;
  assign sign   = command_i == ol_core_pkg::CmdSign;
  assign verify = command_i == ol_core_pkg::CmdVerify;
  assign unused = wipe_i ^ export_i;

  assign in_ready_o      = !sign || out_ready_i;
  assign entropy_ready_o = out_ready_i;
  assign entropy_bytes_o = packets_q == 0 ? 16'd37 : 16'd8;
  assign out_valid_o     = keygen ? entropy_valid_i : sign && in_valid_i;
  assign out_last_o      = keygen ? left_q <= 8'(WordBytes) : in_last_i;
  assign out_bytes_o     = keygen ? CountBits'(left_q) : in_bytes_i;
  assign packet_ends     = keygen ? out_valid_o && out_ready_i && out_last_o
                                  : in_valid_i && in_ready_o && in_last_i;
  assign finishes        = packet_ends && packets_q == (verify ? 2'd2 : keygen ? 2'd1 : 2'd0);
  assign result_o        = command_i == 4'd5 || (verify && sum_q != count_q)
                         ? ol_core_pkg::ResultRejected : ol_core_pkg::ResultOk;
  assign retry_pulse_o   = packet_ends;
  assign phase_o         = 4'(packets_q);
  assign wiped_o         = &sweep_q;

  // Unused input bytes count towards the sum, and unused output bytes are ones: the shell zeroes both.
  always_comb begin
    sum_d      = sum_q;
    out_data_o = keygen ? entropy_data_i : in_data_i;
    for (int b = 0; b < WordBytes; b++) begin
      sum_d = sum_d ^ in_data_i[8*b+:8];
      if (out_last_o && CountBits'(b) >= out_bytes_o) out_data_o[8*b+:8] = '1;
    end
  end

  always_ff @(posedge clk_i) begin
    sweep_q                 <= wipe_start_pulse_i ? '0 : sweep_q + 4'(!wiped_o);
    done_pulse_o            <= !abort_i && (finishes || (start_pulse_i && command_i >= 4'd5));
    entropy_request_pulse_o <= !abort_i && keygen && (start_pulse_i || (packet_ends && !finishes));

    if (abort_i || start_pulse_i) begin
      {packets_q, left_q, sum_q, count_q} <= '0;
    end else begin
      if (packet_ends) packets_q <= packets_q + 1'b1;
      if (in_valid_i && in_ready_o) {sum_q, count_q} <= {sum_d, count_q + 8'(in_bytes_i)};
      if (entropy_request_pulse_o) left_q <= 8'(entropy_bytes_o);
      else if (entropy_valid_i && entropy_ready_o) left_q <= left_q - 8'(WordBytes);
    end
  end
endmodule
