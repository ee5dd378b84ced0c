// Delays a word by a fixed number of cycles, which may be zero. Without Clears it has no reset, so
// that it fits shift-register LUTs, and is wiped by feeding it zeros for that long.
module ol_delay #(
  parameter int Width  = 1,
  parameter int Cycles = 1,
  parameter bit Clears = 1'b1
) (
  input  logic             clk_i,
  input  logic             clear_i,
  input  logic [Width-1:0] data_i,
  output logic [Width-1:0] data_o
);
  if (Cycles == 0) begin : gen_wire
    logic unused_clock;
    assign unused_clock = clk_i ^ clear_i;
    assign data_o       = data_i;
  end else begin : gen_line
    logic [Width*Cycles-1:0] line_q, line_d;
    assign {data_o, line_d} = {line_q, data_i};
    always_ff @(posedge clk_i) line_q <= Clears && clear_i ? '0 : line_d;
  end
endmodule
