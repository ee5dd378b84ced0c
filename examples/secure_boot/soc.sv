// A PicoRV32 with memories, a console and two generated cores on one AXI4-Lite bus.
// The top four address bits choose the device; platform.h has the same map.
module soc (
  input  logic       clk_i, rst_ni,
  output logic       console_pulse_o,
  output logic [7:0] console_o,
  output logic       stop_pulse_o,  // with the exit status on console_o
  output logic       trap_o
);
  localparam int Memories = 0, Verifier = 1, Decapsulator = 2;

  logic        awvalid, wvalid, bready, arvalid, rready;
  logic [31:0] address, wdata;
  logic [3:0]  wstrb;
  logic [2:0]  awready, wready, bvalid, arready, rvalid;
  logic [31:0] rdata[3];
  int          device;

  // The CPU makes one access at a time, and holds its address until the response.
  assign device = address[31:28] == 4'h6 ? Verifier : address[31:28] == 4'h7 ? Decapsulator : Memories;

  picorv32_axi #(.ENABLE_FAST_MUL(1), .ENABLE_DIV(1), .BARREL_SHIFTER(1), .ENABLE_COUNTERS64(0)) u_cpu (
    .clk            (clk_i),
    .resetn         (rst_ni),
    .trap           (trap_o),
    .mem_axi_awvalid(awvalid),
    .mem_axi_awready(awready[device]),
    .mem_axi_awaddr (address),
    .mem_axi_wvalid (wvalid),
    .mem_axi_wready (wready[device]),
    .mem_axi_wdata  (wdata),
    .mem_axi_wstrb  (wstrb),
    .mem_axi_bvalid (bvalid[device]),
    .mem_axi_bready (bready),
    .mem_axi_arvalid(arvalid),
    .mem_axi_arready(arready[device]),
    .mem_axi_rvalid (rvalid[device]),
    .mem_axi_rready (rready),
    .mem_axi_rdata  (rdata[device]),
    .pcpi_wr        (1'b0),
    .pcpi_rd        ('0),
    .pcpi_wait      (1'b0),
    .pcpi_ready     (1'b0),
    .irq            ('0),
    .mem_axi_awprot (), .mem_axi_araddr(), .mem_axi_arprot(), .eoi(), .trace_valid(), .trace_data(),
    .pcpi_valid     (), .pcpi_insn(), .pcpi_rs1(), .pcpi_rs2()
  );

  // Neither core asks for entropy, so the adapters' source stays silent.
`define CORE_PORTS(which) \
    .aclk(clk_i), .aresetn(rst_ni), .zeroize(1'b0), .irq(), \
    .s_axil_awvalid(awvalid && device == which), .s_axil_awready(awready[which]), .s_axil_awaddr(address[8:0]), \
    .s_axil_wvalid(wvalid && device == which), .s_axil_wready(wready[which]), \
    .s_axil_wdata(wdata), .s_axil_wstrb(wstrb), \
    .s_axil_bvalid(bvalid[which]), .s_axil_bready(bready), .s_axil_bresp(), \
    .s_axil_arvalid(arvalid && device == which), .s_axil_arready(arready[which]), .s_axil_araddr(address[8:0]), \
    .s_axil_rvalid(rvalid[which]), .s_axil_rready(rready), .s_axil_rdata(rdata[which]), .s_axil_rresp(), \
    .s_entropy_tvalid(1'b0), .s_entropy_tready(), .s_entropy_tdata('0)

  boot_mapped #(.CPU_ENTROPY(0)) u_verifier (`CORE_PORTS(Verifier));
  kem_mapped #(.CPU_ENTROPY(0)) u_decapsulator (`CORE_PORTS(Decapsulator));
`undef CORE_PORTS

  // Five memories of 64 KiB, of which only the RAM can be written, and the console.
  localparam int Words = 1 << 14;

  logic [31:0] rom[Words], ram[Words], flash[Words], key_store[Words], mailbox[Words];
  logic [13:0] word;
  logic        write;

  initial begin
    $readmemh("rom.hex", rom);
    $readmemh("flash.hex", flash);
    $readmemh("key_store.hex", key_store);
    $readmemh("mailbox.hex", mailbox);
  end

  assign word  = address[15:2];
  assign write = awvalid && wvalid && device == Memories;
  assign {awready[Memories], wready[Memories], arready[Memories]} = {write, write, 1'b1};

  assign console_pulse_o = write && address == 32'h5000_0000;
  assign stop_pulse_o    = write && address == 32'h5000_0004;
  assign console_o       = wdata[7:0];

  always_ff @(posedge clk_i) begin
    bvalid[Memories] <= rst_ni && write;
    rvalid[Memories] <= rst_ni && arvalid && device == Memories;

    for (int b = 0; b < 4; b++)
      if (write && address[31:28] == 4'h1 && wstrb[b]) ram[word][8*b+:8] <= wdata[8*b+:8];

    case (address[31:28])
      4'h0:    rdata[Memories] <= rom[word];
      4'h1:    rdata[Memories] <= ram[word];
      4'h2:    rdata[Memories] <= flash[word];
      4'h3:    rdata[Memories] <= key_store[word];
      4'h4:    rdata[Memories] <= mailbox[word];
      default: rdata[Memories] <= '0;
    endcase
  end
endmodule
