// Raises an element to the power t, which undoes the central map, in seven multiplications.
//
// Step s multiplies a Frobenius image of the running value by that value itself, by the one that an
// earlier step has kept, or, in the last step, by the input's square root.
// A dense Frobenius map gets a cycle of its own, to keep it off the multiplier's path.
// The next input may start in the last step.
module ol_pmi_power_chain (
  input  logic                                    clk_i,
  input  logic                                    clear_i,
  input  logic                                    start_pulse_i,
  input  logic [ol_config_pkg::PlaintextBits-1:0] x_i,
  output logic                                    done_pulse_o,
  output logic [ol_config_pkg::PlaintextBits-1:0] power_o  // holds until the next one
);
  localparam int N = ol_config_pkg::PlaintextBits, Steps = 7;
  localparam logic [Steps-1:0] Keeps = ol_config_pkg::KeepingSteps, Reuses = ol_config_pkg::ReusingSteps;
  localparam logic [Steps-1:0] Dense = ol_config_pkg::DenseSteps;

  logic [(Steps+1)*N-1:0] images;  // the last is the square root
  logic [N-1:0]           value_q, kept_q, root_q, dense, dense_q, left, right, product;
  logic [Steps-1:0]       step_q;  // one-hot
  logic                   settled_q, multiply;

  localparam logic [(Steps+1)*N*N-1:0] Maps = {
    ol_config_pkg::SquareRoot, ol_config_pkg::Frobenius6, ol_config_pkg::Frobenius5, ol_config_pkg::Frobenius4,
    ol_config_pkg::Frobenius3, ol_config_pkg::Frobenius2, ol_config_pkg::Frobenius1, ol_config_pkg::Frobenius0
  };

  for (genvar s = 0; s <= Steps; s++) begin : gen_maps
    ol_pmi_frobenius #(.Bits(N), .Rows(Maps[N*N*s+:N*N])) u_map (.a_i(value_q), .power_o(images[N*s+:N]));
  end

  always_comb begin
    dense = '0;
    right = dense_q;
    for (int s = 0; s < Steps; s++)
      if (Dense[s]) dense = dense | (images[N*s+:N] & {N{step_q[s]}});
      else          right = right | (images[N*s+:N] & {N{step_q[s]}});
  end

  assign left     = step_q[Steps-1] ? root_q : |(step_q & Reuses) ? kept_q : value_q;
  assign multiply = settled_q || |(step_q & ~Dense);

  ol_pmi_multiplier #(.Bits(N), .Tail(ol_config_pkg::ModulusTail)) u_multiplier (
    .a_i(left), .b_i(right), .product_o(product)
  );

  always_ff @(posedge clk_i) begin
    dense_q <= clear_i || multiply ? '0 : dense;
    if (clear_i) begin
      {value_q, kept_q, root_q, power_o, step_q, settled_q, done_pulse_o} <= '0;
    end else begin
      settled_q    <= !multiply && step_q != '0;
      done_pulse_o <= multiply && step_q[Steps-1];

      if (start_pulse_i) {value_q, step_q} <= {x_i, Steps'(1)};
      else if (multiply) {value_q, step_q} <= {product, step_q << 1};

      if (step_q[0])                   root_q  <= images[N*Steps+:N];
      if (|(step_q & Keeps))           kept_q  <= value_q;
      if (multiply && step_q[Steps-1]) power_o <= product;
    end
  end
endmodule
