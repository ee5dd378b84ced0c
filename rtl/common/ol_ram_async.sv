// A small RAM whose read port answers in the same cycle: LUT RAM, or a register file.
// A write shows from the next cycle on.
module ol_ram_async #(
  parameter int Width = 32,
  parameter int Depth = 32
) (
  input  logic                     clk_i,
  input  logic                     write_i,
  input  logic [$clog2(Depth)-1:0] write_addr_i,
  input  logic [Width-1:0]         write_data_i,
  input  logic [$clog2(Depth)-1:0] read_addr_i,
  output logic [Width-1:0]         read_data_o
);
  logic [Width-1:0] words[Depth];

  always_ff @(posedge clk_i) if (write_i) words[write_addr_i] <= write_data_i;

  assign read_data_o = words[read_addr_i];
endmodule
