// Delays a word by a fixed number of cycles.
module ol_delay #(
  parameter int Width  = 1,
  parameter int Cycles = 1
) (
  input  logic             clk_i,
  input  logic             clear_i,
  input  logic [Width-1:0] data_i,
  output logic [Width-1:0] data_o
);
  logic [Width*Cycles-1:0] line_d, line_q;

  assign {data_o, line_d} = {line_q, data_i};

  always_ff @(posedge clk_i) line_q <= clear_i ? '0 : line_d;
endmodule
