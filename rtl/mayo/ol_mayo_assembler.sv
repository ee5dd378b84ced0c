// Forms the signature, one element per cycle: s_u = (v_u, 0) + (O; I) x_u.
module ol_mayo_assembler (
  input  logic                        clk_i,
  input  logic                        clear_i,
  input  logic                        in_valid_i,
  output logic                        in_ready_o,
  input  logic [7:0]                  vector_i,      // u
  input  logic [7:0]                  row_i,
  input  logic [4*ol_mayo_pkg::K-1:0] vector_row_i,  // the transposer's two rows at row_i
  input  logic [4*ol_mayo_pkg::O-1:0] oil_row_i,
  input  logic [4*ol_mayo_pkg::O-1:0] solution_i,    // x_u
  output logic                        out_valid_o,
  input  logic                        out_ready_i,
  output logic [3:0]                  out_element_o
);
  logic [3:0] vinegar, oil;

  always_comb begin
    {vinegar, oil} = '0;
    for (int u = 0; u < ol_mayo_pkg::K; u++) begin
      if (vector_i == 8'(u) && row_i < 8'(ol_mayo_pkg::V)) vinegar = vector_row_i[4*u+:4];
    end
    for (int c = 0; c < ol_mayo_pkg::O; c++) begin
      oil = oil ^ ol_mayo_pkg::multiply(oil_row_i[4*c+:4], solution_i[4*c+:4]);
    end
  end

  assign in_ready_o = !out_valid_o || out_ready_i;

  always_ff @(posedge clk_i)
    if (clear_i) {out_valid_o, out_element_o} <= '0;
    else if (in_ready_o) {out_valid_o, out_element_o} <= in_valid_i ? {1'b1, vinegar ^ oil} : '0;
endmodule
