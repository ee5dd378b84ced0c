// Raises an element to the power t by square-and-multiply, a bit of t in each cycle. It is slower
// than the chain and needs no dense Frobenius map. The next input may start in the last step.
module ol_pmi_power_binary (
  input  logic                                    clk_i,
  input  logic                                    clear_i,
  input  logic                                    start_pulse_i,
  input  logic [ol_config_pkg::PlaintextBits-1:0] x_i,
  output logic                                    done_pulse_o,
  output logic [ol_config_pkg::PlaintextBits-1:0] power_o  // holds until the next one
);
  localparam int N = ol_config_pkg::PlaintextBits, CountBits = $clog2(N);
  localparam logic [N-1:0] Exponent = ol_config_pkg::Exponent;  // its top bit is set

  logic [N-1:0]         base_q, value_q, square, product;
  logic [CountBits-1:0] left_q;  // bits of the exponent
  logic                 set_q;

  ol_pmi_frobenius #(.Bits(N), .Rows(ol_config_pkg::Square)) u_square (.a_i(value_q), .power_o(square));

  ol_pmi_multiplier #(.Bits(N), .Tail(ol_config_pkg::ModulusTail)) u_multiplier (
    .a_i(base_q), .b_i(square), .product_o(product)
  );

  always_ff @(posedge clk_i)
    if (clear_i) begin
      {base_q, value_q, power_o, left_q, set_q, done_pulse_o} <= '0;
    end else begin
      if (start_pulse_i) begin
        {base_q, value_q, left_q, set_q} <= {x_i, x_i, CountBits'(N - 1), Exponent[N-2]};
      end else if (left_q != '0) begin
        value_q <= set_q ? product : square;
        left_q  <= left_q - 1'b1;
        set_q   <= left_q != 1 && Exponent[left_q-CountBits'(2)];
      end
      done_pulse_o <= left_q == 1;
      if (left_q == 1) power_o <= Exponent[0] ? product : square;
    end
endmodule
