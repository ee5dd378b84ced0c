// Evaluates a stored affine or quadratic map over GF(2), Columns monomials in each cycle.
//
// The columns arrive as keys hold them: the constant, then for d = 0, 1, ... the products of x with
// x turned by d places. So two turning registers make every monomial, and d = 0 gives the linear
// ones. A new input can start every Steps cycles, and its value follows Steps + 2 cycles later.
module ol_gf2_map #(
  parameter int Inputs    = 84,
  parameter int Outputs   = 98,
  parameter bit Quadratic = 1'b1,
  parameter int Columns   = 28
) (
  input  logic               clk_i,
  input  logic               clear_i,  // high throughout a wipe
  input  ol_ram_pkg::wipe_t  wipe_i,
  // Loading, which starts afresh each time that load_i rises
  input  logic               load_i,
  input  logic               column_valid_i,
  output logic               column_ready_o,
  input  logic [Outputs-1:0] column_i,
  output logic               loaded_o,
  // Evaluating
  output logic               ready_o,
  input  logic               start_pulse_i,
  input  logic [Inputs-1:0]  x_i,
  output logic               done_pulse_o,
  output logic [Outputs-1:0] value_o  // holds until the next value is under way
);
  if (Inputs % 2 != 0 || (Inputs % Columns != 0 && Columns % Inputs != 0)) begin : gen_bad_columns
    $error("Inputs must be even, and Columns a divisor or a multiple of it");
  end

  localparam int Monomials = Quadratic ? Inputs * (Inputs + 1) / 2 : Inputs;
  localparam int Steps     = (Monomials + Columns - 1) / Columns;
  localparam int Lanes     = Columns < Inputs ? Columns : Inputs;
  localparam int Diagonals = Columns / Lanes;  // at once
  localparam int Turns     = Inputs / Lanes;   // steps for each diagonal
  localparam int StepBits  = ol_ram_pkg::addr_bits(Steps), TurnBits = ol_ram_pkg::addr_bits(Turns);

  function automatic logic [Inputs-1:0] turned(input logic [Inputs-1:0] x, input int places);
    turned = Inputs'({x, x} >> (places % Inputs));
  endfunction

  logic [Outputs-1:0]         constant_q, sum;
  logic [Columns*Outputs-1:0] columns;
  logic [StepBits-1:0]        step_q;
  logic                       has_constant_q, columns_ready;

  assign column_ready_o = load_i && (!has_constant_q || columns_ready);

  always_ff @(posedge clk_i) begin
    has_constant_q <= !clear_i && load_i && (has_constant_q || column_valid_i);
    if (wipe_i.active)                  constant_q <= '0;
    else if (load_i && !has_constant_q) constant_q <= column_i;
  end

  ol_gf2_columns #(.Count(Monomials), .Width(Outputs), .PerRow(Columns)) u_columns (
    .clk_i, .clear_i, .wipe_i, .column_valid_i, .column_i, .loaded_o,
    .load_i        (has_constant_q),
    .column_ready_o(columns_ready),
    .row_i         (step_q),
    .columns_o     (columns)
  );

  logic [Inputs-1:0]   left_q, right_q;
  logic [Columns-1:0]  monomials, monomials_q;
  logic [TurnBits-1:0] turn_q;
  logic                active_q, adding_q, first_q, last_q, last_step, last_turn;

  assign last_step = step_q == StepBits'(Steps - 1);
  assign last_turn = turn_q == TurnBits'(Turns - 1);
  assign ready_o   = !active_q || last_step;

  for (genvar d = 0; d < Diagonals; d++) begin : gen_diagonals
    assign monomials[Lanes*d+:Lanes] = Lanes'(Quadratic ? left_q & turned(right_q, d) : left_q);
  end

  ol_gf2_combine #(.Count(Columns), .Width(Outputs)) u_sum (
    .weights_i(monomials_q), .columns_i(columns), .sum_o(sum)
  );

  always_ff @(posedge clk_i)
    if (clear_i) begin
      {left_q, right_q, monomials_q, value_o}             <= '0;
      {step_q, turn_q}                                    <= '0;
      {active_q, adding_q, first_q, last_q, done_pulse_o} <= '0;
    end else begin
      active_q <= start_pulse_i || !ready_o;
      step_q   <= ready_o ? '0 : step_q + 1'b1;
      turn_q   <= ready_o || last_turn ? '0 : turn_q + 1'b1;
      if (start_pulse_i) begin
        {left_q, right_q} <= {x_i, x_i};
      end else if (active_q) begin
        left_q  <= turned(left_q, Lanes);
        right_q <= last_turn ? turned(right_q, Lanes + Diagonals) : turned(right_q, Lanes);
      end

      monomials_q <= monomials;
      {adding_q, first_q, last_q} <= {active_q, step_q == '0, active_q && last_step};

      if (adding_q) value_o <= (first_q ? constant_q : value_o) ^ sum;
      done_pulse_o <= last_q;
    end
endmodule
