// Emulsifies M into A by Horner's rule, all lanes at once: column (u, c) of A is the sum of
// z^Z[u][w] M_w[c], and lands in slot u of lane c.
module ol_mayo_walk_a (
  input  logic             clk_i,
  input  logic             run_i,
  input  logic             step_i,
  output ol_mayo_pkg::op_t op_o,
  output logic             last_o
);
  localparam int Exponents = ol_mayo_pkg::K * (ol_mayo_pkg::K + 1) / 2;
  localparam logic [8*128-1:0] Pairs = 1024'(ol_config_pkg::Pairs);

  logic [6:0] exponent_q;
  logic [4:0] group_q;
  logic [3:0] vector_q, low, high;
  logic       storing_q, vector_ends;

  assign {low, high} = Pairs[{exponent_q, 3'b0}+:8];
  assign vector_ends = storing_q && group_q == 5'(ol_mayo_pkg::OilGroups - 1);
  assign last_o      = vector_ends && vector_q == 4'(ol_mayo_pkg::K - 1);

  always_comb begin
    op_o         = '0;
    op_o.group   = group_q;
    op_o.execute = 1'b1;
    if (storing_q) begin
      op_o.slot = 8'(vector_q);
      {op_o.keep, op_o.write} = '1;
    end else begin
      op_o.slot     = ol_mayo_pkg::MSlot + 8'(low == vector_q ? high : low);
      op_o.add_bank = low == vector_q || high == vector_q;
      op_o.shift    = exponent_q != 7'(Exponents - 1);
    end
  end

  always_ff @(posedge clk_i)
    if (!run_i) begin
      {group_q, vector_q, storing_q} <= '0;
      exponent_q <= 7'(Exponents - 1);
    end else if (step_i) begin
      storing_q <= !storing_q && exponent_q == '0;
      if (!storing_q) exponent_q <= exponent_q == '0 ? 7'(Exponents - 1) : exponent_q - 7'd1;
      else if (!vector_ends) group_q <= group_q + 5'd1;
      else {group_q, vector_q} <= {5'd0, vector_q + 4'd1};
    end
endmodule
