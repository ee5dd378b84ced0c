// Receives bytes of 8 bits with no parity, sampling the middle of each bit. A start bit that does
// not last is ignored, and so is a byte without its stop bit.
module ol_uart_rx #(
  parameter int ClocksPerBit = 25
) (
  input  logic       clk_i, rst_ni,
  input  logic       line_i,  // asynchronous
  output logic       byte_pulse_o,
  output logic [7:0] byte_o
);
  if (ClocksPerBit < 4) begin : gen_bad_rate
    $error("ClocksPerBit must be at least 4");
  end
  localparam int TimerBits = $clog2(ClocksPerBit);

  (* async_reg = "true" *) logic [1:0] line_q;
  logic [TimerBits-1:0] timer_q;
  logic [3:0]           left_q;  // bits still to sample, of ten
  logic                 line;

  assign line = line_q[1];

  always_ff @(posedge clk_i) begin
    line_q       <= {line_q[0], line_i};
    byte_pulse_o <= 1'b0;
    timer_q      <= timer_q - 1'b1;

    if (!rst_ni) begin
      {left_q, byte_o} <= '0;
    end else if (left_q == '0) begin
      timer_q <= TimerBits'(ClocksPerBit / 2 - 1);
      if (!line) left_q <= 4'd10;
    end else if (timer_q == '0) begin
      timer_q <= TimerBits'(ClocksPerBit - 1);
      left_q  <= left_q == 4'd10 && line ? '0 : left_q - 1'b1;
      if (left_q == 4'd1) byte_pulse_o <= line;
      else                byte_o       <= {line, byte_o[7:1]};
    end
  end
endmodule
