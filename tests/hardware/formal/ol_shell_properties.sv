// The shell keeps AXI's rules and answers every register access, from any state before reset,
// for any master that keeps them too and any core that holds its output word until it is taken.
module ol_shell_properties #(
  parameter int StreamBits = 32,
  parameter int WordBits   = 64
) (
  input logic                        aclk, aresetn, zeroize,
  input logic                        s_axil_awvalid, s_axil_wvalid, s_axil_bready,
  input logic                        s_axil_arvalid, s_axil_rready,
  input logic [7:0]                  s_axil_awaddr, s_axil_araddr,
  input logic [31:0]                 s_axil_wdata, s_entropy_tdata,
  input logic [3:0]                  s_axil_wstrb,
  input logic                        s_axis_tvalid, s_axis_tlast, m_axis_tready, s_entropy_tvalid,
  input logic [StreamBits-1:0]       s_axis_tdata,
  input logic [StreamBits/8-1:0]     s_axis_tkeep,
  input logic                        core_wiped_i, core_done_pulse_i, core_retry_pulse_i,
  input logic [3:0]                  core_result_i, core_phase_i,
  input logic                        core_in_ready_i, core_out_valid_i, core_out_last_i,
  input logic [WordBits-1:0]         core_out_data_i,
  input logic [$clog2(WordBits/8):0] core_out_bytes_i,
  input logic                        core_entropy_request_pulse_i, core_entropy_ready_i,
  input logic [15:0]                 core_entropy_bytes_i
);
  logic                        irq, s_axil_awready, s_axil_wready, s_axil_bvalid;
  logic                        s_axil_arready, s_axil_rvalid;
  logic [1:0]                  s_axil_bresp, s_axil_rresp;
  logic [31:0]                 s_axil_rdata;
  logic                        s_axis_tready, m_axis_tvalid, m_axis_tlast;
  logic [StreamBits-1:0]       m_axis_tdata;
  logic [StreamBits/8-1:0]     m_axis_tkeep;
  logic                        entropy_request, s_entropy_tready;
  logic [15:0]                 entropy_bytes;
  logic                        core_abort_o, core_wipe_o, core_wipe_start_pulse_o;
  logic                        core_start_pulse_o, core_export_o;
  logic [3:0]                  core_command_o;
  logic                        core_in_valid_o, core_in_last_o, core_out_ready_o, core_entropy_valid_o;
  logic [WordBits-1:0]         core_in_data_o, core_entropy_data_o;
  logic [$clog2(WordBits/8):0] core_in_bytes_o;

  // A key of five bytes, and a command that needs it and takes a message.
  ol_shell #(
    .StreamBits(StreamBits), .WordBits(WordBits), .Commands(16'b1010), .NeedsKey(16'b1000),
    .ReplacesKey(16'b0010), .PacketCount(2), .Packets({4'd1, 28'd5, 4'd3, 28'd0})
  ) u_dut (.*);

  logic started_q = 1'b0, out_of_reset_q, reading_q, zeroize_written_q, writes, reads, wiping;
  logic [1:0] addresses_q, data_q, write_wait_q, read_wait_q;

  assign writes = s_axil_wvalid && s_axil_wready;
  assign reads  = s_axil_arvalid && s_axil_arready;
  assign wiping = !aresetn || zeroize || zeroize_written_q;

  // What has been asked and not yet answered, and for how long a request has been ignored.
  always_ff @(posedge aclk) begin
    {started_q, out_of_reset_q} <= {1'b1, aresetn};
    zeroize_written_q <= writes && &s_axil_wstrb && s_axil_awaddr[7:2] == 6'h05 && s_axil_wdata[2];
    addresses_q  <= addresses_q + 2'(s_axil_awvalid && s_axil_awready) - 2'(s_axil_bvalid && s_axil_bready);
    data_q       <= data_q + 2'(writes) - 2'(s_axil_bvalid && s_axil_bready);
    reading_q    <= reads || (reading_q && !s_axil_rready);
    write_wait_q <= s_axil_awvalid && s_axil_wvalid && !writes && !s_axil_bvalid ? write_wait_q + 1'b1 : '0;
    read_wait_q  <= s_axil_arvalid && !reads && !s_axil_rvalid ? read_wait_q + 1'b1 : '0;
    if (!aresetn) {addresses_q, data_q, reading_q, write_wait_q, read_wait_q, zeroize_written_q} <= '0;
  end

  // A transfer that was on offer, and was neither taken nor cut off, is there again unchanged.
  `define HOLDS(valid, ready, payload, cut) \
    (!$past((valid) && !(ready) && !(cut)) || ((valid) && (payload) == $past(payload)))

  always_ff @(posedge aclk)
    if (started_q) begin
      assume (`HOLDS(s_axil_awvalid, s_axil_awready, s_axil_awaddr, !aresetn));
      assume (`HOLDS(s_axil_wvalid, s_axil_wready, {s_axil_wdata, s_axil_wstrb}, !aresetn));
      assume (`HOLDS(s_axil_arvalid, s_axil_arready, s_axil_araddr, !aresetn));
      assume (`HOLDS(core_out_valid_i, core_out_ready_o,
                     {core_out_data_i, core_out_bytes_i, core_out_last_i}, core_abort_o));

      response_holds: assert (`HOLDS(s_axil_bvalid, s_axil_bready, s_axil_bresp, !aresetn));
      data_holds:     assert (`HOLDS(s_axil_rvalid, s_axil_rready, {s_axil_rdata, s_axil_rresp}, !aresetn));
      beat_holds:     assert (`HOLDS(m_axis_tvalid, m_axis_tready,
                                     {m_axis_tdata, m_axis_tkeep, m_axis_tlast}, wiping));
      if ($past(wiping)) wipe_withdraws: assert (!m_axis_tvalid && core_wipe_o && core_abort_o);
    end

  logic [StreamBits-1:0] kept;
  for (genvar b = 0; b < StreamBits; b++) begin : gen_kept
    assign kept[b] = m_axis_tvalid && m_axis_tkeep[b/8];
  end

  always_comb begin
    assume (core_out_bytes_i <= WordBits / 8);
    if (!started_q) assume (!aresetn);
    else begin
      answers_each_write: assert (addresses_q == 2'(s_axil_bvalid) && data_q == 2'(s_axil_bvalid));
      answers_each_read:  assert (s_axil_rvalid == reading_q && !(reads && reading_q));
      takes_requests:     assert (write_wait_q <= 2'd1 && read_wait_q <= 2'd1);
      shows_only_beats:   assert ((m_axis_tdata & ~kept) == '0);
      if (m_axis_tvalid)
        legal_keep: assert (m_axis_tlast ? (m_axis_tkeep & (m_axis_tkeep + 1'b1)) == '0 : &m_axis_tkeep);
      // A reset of a single cycle takes one more to reach the entropy port.
      if (out_of_reset_q) announces_entropy: assert (!s_entropy_tready || entropy_request);
    end
  end
endmodule
