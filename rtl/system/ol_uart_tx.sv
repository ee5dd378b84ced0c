// Sends bytes of 8 bits with no parity and one stop bit.
module ol_uart_tx #(
  parameter int ClocksPerBit = 25
) (
  input  logic       clk_i, rst_ni,
  input  logic       valid_i,
  output logic       ready_o,
  input  logic [7:0] byte_i,
  output logic       line_o
);
  localparam int TimerBits = $clog2(ClocksPerBit);

  logic [TimerBits-1:0] timer_q;
  logic [3:0]           left_q;  // bits still to send, of ten
  logic [8:0]           bits_q;

  assign ready_o = left_q == '0;
  assign line_o  = bits_q[0];

  always_ff @(posedge clk_i) begin
    timer_q <= ready_o || timer_q == '0 ? TimerBits'(ClocksPerBit - 1) : timer_q - 1'b1;

    if (!rst_ni)                        {left_q, bits_q} <= {4'd0, 9'h1FF};
    else if (ready_o && valid_i)        {left_q, bits_q} <= {4'd10, byte_i, 1'b0};
    else if (!ready_o && timer_q == '0) {left_q, bits_q} <= {left_q - 1'b1, 1'b1, bits_q[8:1]};
  end
endmodule
