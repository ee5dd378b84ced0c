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

  // The buffer keeps the output's back-pressure off the sequencer's critical path.
  ol_stream_skid #(.Width(4)) u_buffer (
    .clk_i, .clear_i, .in_valid_i, .in_ready_o, .out_valid_o, .out_ready_i,
    .drop_i    (1'b0),
    .admit_i   (1'b1),
    .in_data_i (vinegar ^ oil),
    .out_data_o(out_element_o)
  );
endmodule
