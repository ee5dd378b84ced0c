// The core behind one AXI4-Lite port, for a CPU with no DMA. Offsets below 0x100 are the core's
// registers, and those from 0x100 reach its streams. Every access is answered at once; a word that
// cannot move gets SLVERR. Reset and both ways to zeroize wipe the words that are buffered here.
module ol_adapter #(
  parameter int StreamBits = 32,
  parameter bit CpuEntropy = 1'b1  // entropy comes from a register; otherwise only from s_entropy
) (
  input  logic        aclk, aresetn, zeroize,
  output logic        irq,
  // Registers
  input  logic        s_axil_awvalid,
  output logic        s_axil_awready,
  input  logic [8:0]  s_axil_awaddr,
  input  logic        s_axil_wvalid,
  output logic        s_axil_wready,
  input  logic [31:0] s_axil_wdata,
  input  logic [3:0]  s_axil_wstrb,
  output logic        s_axil_bvalid,
  input  logic        s_axil_bready,
  output logic [1:0]  s_axil_bresp,
  input  logic        s_axil_arvalid,
  output logic        s_axil_arready,
  input  logic [8:0]  s_axil_araddr,
  output logic        s_axil_rvalid,
  input  logic        s_axil_rready,
  output logic [31:0] s_axil_rdata,
  output logic [1:0]  s_axil_rresp,
  // Entropy
  input  logic        s_entropy_tvalid,
  output logic        s_entropy_tready,
  input  logic [31:0] s_entropy_tdata
);
  logic        core_awready, core_wready, core_bvalid, core_arready, core_rvalid;
  logic [1:0]  core_bresp, core_rresp;
  logic [31:0] core_rdata, read_data, rdata_q;
  logic [8:0]  write_offset;
  logic        wready_q, bvalid_q, write_failed_q, rvalid_q, read_failed_q, zeroized_q;
  logic        offers_write, whole_word, read, write_refused, read_refused;

  // Neither side takes an access while the other owes a response, so responses keep their order.
  assign offers_write = s_axil_awvalid && s_axil_wvalid && !s_axil_bvalid;
  assign write_offset = s_axil_awaddr & 9'h1FC;
  assign whole_word   = &s_axil_wstrb;
  assign read         = s_axil_arvalid && s_axil_arready && s_axil_araddr[8];

  always_ff @(posedge aclk)
    if (!aresetn) begin
      {wready_q, bvalid_q, write_failed_q, rvalid_q, read_failed_q, rdata_q, zeroized_q} <= '0;
    end else begin
      wready_q <= offers_write && s_axil_awaddr[8] && !wready_q;
      if (wready_q)           {bvalid_q, write_failed_q} <= {1'b1, write_refused || !whole_word};
      else if (s_axil_bready) {bvalid_q, write_failed_q} <= '0;

      if (read)               {rvalid_q, read_failed_q, rdata_q} <= {1'b1, read_refused, read_data};
      else if (s_axil_rready) {rvalid_q, read_failed_q, rdata_q} <= '0;

      zeroized_q <= core_wready && whole_word && write_offset == 9'(ol_shell_pkg::RegControl) && s_axil_wdata[2];
    end

  assign s_axil_awready = wready_q || core_awready;
  assign s_axil_wready  = wready_q || core_wready;
  assign s_axil_bvalid  = bvalid_q || core_bvalid;
  assign s_axil_bresp   = core_bvalid ? core_bresp : {write_failed_q, 1'b0};
  assign s_axil_arready = core_arready && !rvalid_q;
  assign s_axil_rvalid  = rvalid_q || core_rvalid;
  assign s_axil_rresp   = core_rvalid ? core_rresp : {read_failed_q, 1'b0};
  assign s_axil_rdata   = core_rvalid ? core_rdata : rdata_q;

  logic                    in_valid, in_ready, in_last, out_valid, out_ready, out_last;
  logic [StreamBits-1:0]   in_data, out_data;
  logic [StreamBits/8-1:0] in_keep, out_keep;
  logic                    entropy_valid, entropy_ready, unused_request;
  logic [31:0]             entropy_data;
  logic [15:0]             unused_bytes;

  assign s_entropy_tready = !CpuEntropy && entropy_ready;

  ol_adapter_streams #(.StreamBits(StreamBits), .CpuEntropy(CpuEntropy)) u_streams (
    .clk_i          (aclk),
    .clear_i        (!aresetn || zeroize || zeroized_q),
    .write_pulse_i  (wready_q && whole_word),
    .write_offset_i (write_offset),
    .write_data_i   (s_axil_wdata),
    .write_refused_o(write_refused),
    .read_pulse_i   (read),
    .read_offset_i  (s_axil_araddr & 9'h1FC),
    .read_data_o    (read_data),
    .read_refused_o (read_refused),
    .in_valid_o     (in_valid),
    .in_ready_i     (in_ready),
    .in_data_o      (in_data),
    .in_keep_o      (in_keep),
    .in_last_o      (in_last),
    .entropy_valid_o(entropy_valid),
    .entropy_ready_i(entropy_ready),
    .entropy_data_o (entropy_data),
    .out_valid_i    (out_valid),
    .out_ready_o    (out_ready),
    .out_data_i     (out_data),
    .out_keep_i     (out_keep),
    .out_last_i     (out_last)
  );

  ol_top u_top (
    .aclk, .aresetn, .zeroize, .irq,
    .s_axil_wdata, .s_axil_wstrb, .s_axil_bready, .s_axil_rready,
    .s_axil_awvalid  (offers_write && !s_axil_awaddr[8]),
    .s_axil_awready  (core_awready),
    .s_axil_awaddr   (s_axil_awaddr[7:0]),
    .s_axil_wvalid   (offers_write && !s_axil_awaddr[8]),
    .s_axil_wready   (core_wready),
    .s_axil_bvalid   (core_bvalid),
    .s_axil_bresp    (core_bresp),
    .s_axil_arvalid  (s_axil_arvalid && !s_axil_araddr[8] && !rvalid_q),
    .s_axil_arready  (core_arready),
    .s_axil_araddr   (s_axil_araddr[7:0]),
    .s_axil_rvalid   (core_rvalid),
    .s_axil_rdata    (core_rdata),
    .s_axil_rresp    (core_rresp),
    .s_axis_tvalid   (in_valid),
    .s_axis_tready   (in_ready),
    .s_axis_tdata    (in_data),
    .s_axis_tkeep    (in_keep),
    .s_axis_tlast    (in_last),
    .m_axis_tvalid   (out_valid),
    .m_axis_tready   (out_ready),
    .m_axis_tdata    (out_data),
    .m_axis_tkeep    (out_keep),
    .m_axis_tlast    (out_last),
    .entropy_request (unused_request),
    .entropy_bytes   (unused_bytes),
    .s_entropy_tvalid(CpuEntropy ? entropy_valid : s_entropy_tvalid),
    .s_entropy_tready(entropy_ready),
    .s_entropy_tdata (CpuEntropy ? entropy_data : s_entropy_tdata)
  );
endmodule
