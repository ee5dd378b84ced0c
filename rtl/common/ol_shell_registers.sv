// The AXI4-Lite registers of ol_shell.rdl. Every access is answered, whatever the core is doing.
// An unmapped address reads as zero and ignores writes. A write of less than a word gets SLVERR.
module ol_shell_registers #(
  parameter logic [31:0] Scheme     = '0,
  parameter logic [15:0] Commands   = '0,
  parameter int          StreamBits = 32
) (
  input  logic        clk_i, rst_ni,
  // AXI4-Lite
  input  logic        awvalid_i,
  output logic        awready_o,
  input  logic [7:0]  awaddr_i,
  input  logic        wvalid_i,
  output logic        wready_o,
  input  logic [31:0] wdata_i,
  input  logic [3:0]  wstrb_i,
  output logic        bvalid_o,
  input  logic        bready_i,
  output logic [1:0]  bresp_o,
  input  logic        arvalid_i,
  output logic        arready_o,
  input  logic [7:0]  araddr_i,
  output logic        rvalid_o,
  input  logic        rready_i,
  output logic [31:0] rdata_o,
  output logic [1:0]  rresp_o,
  output logic        irq_o,
  // What the host writes
  output logic        command_pulse_o,
  output logic [7:0]  code_o,
  output logic        export_o,
  output logic        abort_pulse_o, acknowledge_pulse_o, zeroize_pulse_o,
  output logic [31:0] entropy_timeout_o,
  output logic [3:0]  phase_select_o,
  // What it reads
  input  logic        busy_i, done_i, valid_i, key_loaded_i, public_key_loaded_i,
  input  logic        wiping_i, refused_i, output_pending_i,
  input  logic [3:0]  error_i,
  input  logic        entropy_request_i,
  input  logic [15:0] entropy_bytes_i,
  input  logic [7:0]  entropy_requests_i,
  input  logic [31:0] cycles_i, phase_cycles_i,
  input  logic [15:0] retries_i
);
  logic        wready_q, bvalid_q, partial_q, write, writes_command;
  logic [7:0]  write_offset, read_offset;
  logic        command_q, irq_q;
  logic [8:0]  request_q;
  logic [2:0]  control_q;
  logic [1:0]  irq_enable_q;
  logic [31:0] entropy_timeout_q;
  logic [3:0]  phase_select_q;

  // Address and data are taken together, a cycle after both have appeared.
  assign write          = wready_q && &wstrb_i;
  assign write_offset   = awaddr_i & 8'hFC;
  assign writes_command = write && write_offset == ol_shell_pkg::RegCommand;

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      {wready_q, bvalid_q, partial_q, command_q, request_q, control_q} <= '0;
      {irq_enable_q, irq_q, phase_select_q} <= '0;
      entropy_timeout_q <= ol_shell_pkg::DefaultEntropyTimeout;
    end else begin
      wready_q <= awvalid_i && wvalid_i && !wready_q && !bvalid_q;
      bvalid_q <= wready_q || (bvalid_q && !bready_i);
      if (wready_q) partial_q <= !write;

      command_q <= writes_command;
      request_q <= writes_command ? wdata_i[8:0] : '0;
      control_q <= write && write_offset == ol_shell_pkg::RegControl ? wdata_i[2:0] : '0;
      if (write && write_offset == ol_shell_pkg::RegIrqEnable)      irq_enable_q      <= wdata_i[1:0];
      if (write && write_offset == ol_shell_pkg::RegEntropyTimeout) entropy_timeout_q <= wdata_i;
      if (write && write_offset == ol_shell_pkg::RegPhaseSelect)    phase_select_q    <= wdata_i[3:0];

      irq_q <= |(irq_enable_q & {entropy_request_i, done_i});
    end

  assign {awready_o, wready_o, bvalid_o, bresp_o} = {wready_q, wready_q, bvalid_q, partial_q, 1'b0};
  assign {command_pulse_o, export_o, code_o}      = {command_q, request_q};
  assign {zeroize_pulse_o, acknowledge_pulse_o, abort_pulse_o} = control_q;
  assign {entropy_timeout_o, phase_select_o, irq_o} = {entropy_timeout_q, phase_select_q, irq_q};

  logic        arready_q, rvalid_d, rvalid_q;
  logic [31:0] status, rdata_d, rdata_q;

  assign read_offset = araddr_i & 8'hFC;
  assign rvalid_d    = rst_ni && (rvalid_q ? !rready_i : arvalid_i && arready_q);
  assign status      = {8'd0, entropy_requests_i, 4'd0, error_i, public_key_loaded_i, output_pending_i,
                        refused_i, wiping_i, key_loaded_i, valid_i, done_i, busy_i};

  always_comb
    case (read_offset)
      ol_shell_pkg::RegIdentity:       rdata_d = ol_shell_pkg::Identity;
      ol_shell_pkg::RegVersion:        rdata_d = ol_shell_pkg::Version;
      ol_shell_pkg::RegScheme:         rdata_d = Scheme;
      ol_shell_pkg::RegCapabilities:   rdata_d = {8'd0, 8'(StreamBits / 8), Commands};
      ol_shell_pkg::RegStatus:         rdata_d = status;
      ol_shell_pkg::RegIrqEnable:      rdata_d = {30'd0, irq_enable_q};
      ol_shell_pkg::RegCycles:         rdata_d = cycles_i;
      ol_shell_pkg::RegRetries:        rdata_d = {16'd0, retries_i};
      ol_shell_pkg::RegEntropy:        rdata_d = {15'd0, entropy_request_i, entropy_bytes_i};
      ol_shell_pkg::RegEntropyTimeout: rdata_d = entropy_timeout_q;
      ol_shell_pkg::RegPhaseSelect:    rdata_d = {28'd0, phase_select_q};
      ol_shell_pkg::RegPhaseCycles:    rdata_d = phase_cycles_i;
      default:                         rdata_d = '0;
    endcase

  always_ff @(posedge clk_i) begin
    arready_q <= rst_ni && !rvalid_d;
    rvalid_q  <= rvalid_d;
    if (!rvalid_d)      rdata_q <= '0;
    else if (!rvalid_q) rdata_q <= rdata_d;
  end

  assign {arready_o, rvalid_o, rdata_o, rresp_o} = {arready_q, rvalid_q, rdata_q, 2'b00};
endmodule
