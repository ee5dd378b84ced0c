// Reads the public key out of the systemizer row by row, as pieces of whole bytes.
// A short queue takes up the reads that are under way when the output stalls.
module ol_mceliece_key_reader #(
  parameter int Rows     = 1547,
  parameter int Columns  = 5413,
  parameter int Size     = 40,
  parameter int AddrBits = 19
) (
  input  logic                        clk_i,
  input  logic                        clear_i,  // needed between two keys
  input  ol_ram_pkg::wipe_t           wipe_i,
  input  logic                        run_i,
  output logic [AddrBits-1:0]         read_addr_o,
  input  logic [Size-1:0]             read_data_i,  // two cycles later
  output logic                        out_valid_o,
  input  logic                        out_ready_i,
  output logic [Size-1:0]             out_data_o,
  output logic [$clog2(Size/8+1)-1:0] out_bytes_o,
  output logic                        out_last_o,
  output logic                        done_o
);
  if (Size % 8 != 0) begin : gen_bad_size
    $error("Size must be a multiple of 8");
  end

  localparam int Blocks = (Columns + Size - 1) / Size, ByteBits = $clog2(Size / 8 + 1);
  localparam int LastBytes = (Columns - Size * (Blocks - 1) + 7) / 8;

  logic [AddrBits-1:0] row_q;
  logic [3:0]          asked_q, written_q, sent_q;
  logic ask, all_asked_q, row_ends, last, arrives, arriving_row_ends, arriving_last, short;

  assign ask         = run_i && !all_asked_q && (asked_q ^ sent_q) != 4'b1000;
  assign row_ends    = {1'b0, read_addr_o} + 1'b1 > (AddrBits + 1)'(Rows * (Blocks - 1));
  assign last        = read_addr_o == AddrBits'(Rows * Blocks - 1);
  assign out_valid_o = written_q != sent_q;
  assign out_bytes_o = short ? ByteBits'(LastBytes) : ByteBits'(Size / 8);
  assign done_o      = all_asked_q && asked_q == sent_q;

  always_ff @(posedge clk_i)
    if (clear_i) {read_addr_o, row_q, asked_q, written_q, sent_q, all_asked_q} <= '0;
    else begin
      if (ask) begin
        {asked_q, all_asked_q} <= {asked_q + 4'd1, last};
        if (row_ends) {read_addr_o, row_q} <= {2{row_q + 1'b1}};
        else read_addr_o <= read_addr_o + AddrBits'(Rows);
      end
      if (arrives) written_q <= written_q + 4'd1;
      if (out_valid_o && out_ready_i) sent_q <= sent_q + 4'd1;
    end

  ol_delay #(.Width(3), .Cycles(2)) u_latency (
    .clk_i, .clear_i,
    .data_i({ask, row_ends, last}), .data_o({arrives, arriving_row_ends, arriving_last})
  );

  ol_ram_wiped #(.Width(Size + 2), .Depth(8), .Async(1'b1)) u_queue (
    .clk_i, .wipe_i,
    .write_i     (arrives),
    .write_addr_i(written_q[2:0]),
    .write_data_i({arriving_last, arriving_row_ends, read_data_i}),
    .read_addr_i (sent_q[2:0]),
    .read_data_o ({out_last_o, short, out_data_o})
  );
endmodule
