// The chain of left divisions X_i = X_(i-1) \ Y_i, Divisions of them in each cycle, three cycles
// behind its input. Y_i is known early, so it fetches all 32 possible quotients from RAM, and the
// serial part of a division is only a multiplexer.
module ol_mqq_divider #(
  parameter int Divisions = 2,
  parameter int StepBits  = $clog2(32 / Divisions)  // derived
) (
  input  logic                   clk_i,
  input  logic                   clear_i,
  input  ol_ram_pkg::wipe_t      wipe_i,
  // The tables: 32 words for each of the eight quasigroups
  input  logic                   load_i,
  input  logic                   column_valid_i,
  output logic                   column_ready_o,
  input  logic [159:0]           column_i,
  output logic                   loaded_o,
  // Y
  input  logic                   valid_i,
  input  logic [StepBits-1:0]    step_i,
  input  logic [5*Divisions-1:0] symbols_i,
  // X, announced a cycle ahead
  output logic                   next_valid_o,
  output logic [StepBits-1:0]    next_step_o,
  output logic [5*Divisions-1:0] symbols_o
);
  localparam logic [4*32-1:0] Schedule = ol_config_pkg::Schedule;  // a quasigroup for each symbol

  logic [160*Divisions-1:0] quotients, quotients_q;
  logic [5*Divisions-1:0]   symbols;
  logic [Divisions-1:0]     ready, loaded;
  logic [4:0]               leader, previous;
  logic [159:0]             choices;

  assign {column_ready_o, loaded_o} = {&ready, &loaded};

  for (genvar d = 0; d < Divisions; d++) begin : gen_tables
    ol_gf2_columns #(.Count(256), .Width(160), .PerRow(1)) u_table (
      .clk_i, .clear_i, .wipe_i, .load_i, .column_valid_i, .column_i,
      .column_ready_o(ready[d]),
      .loaded_o      (loaded[d]),
      .row_i         ({Schedule[4*(Divisions*step_i+d)+:3], symbols_i[5*d+:5]}),
      .columns_o     (quotients[160*d+:160])
    );
  end

  ol_delay #(.Width(6 + StepBits), .Cycles(2)) u_steps (
    .clk_i, .clear_i, .data_i({valid_i, step_i, symbols_i[4:0]}), .data_o({next_valid_o, next_step_o, leader})
  );

  always_comb begin
    previous = symbols_o[5*Divisions-1-:5];
    for (int d = 0; d < Divisions; d++) begin
      choices = quotients_q[160*d+:160];
      // A tree of halvings, where an indexed part would become a multiplier and a wide shifter.
      for (int b = 4; b >= 0; b--) if (previous[b]) choices = choices >> (5 << b);
      previous        = d == 0 && next_step_o == '0 ? leader : choices[4:0];
      symbols[5*d+:5] = previous;
    end
  end

  always_ff @(posedge clk_i) {quotients_q, symbols_o} <= clear_i ? '0 : {quotients, symbols};
endmodule
