// One element of an m-vector. The index may be secret.
module ol_mayo_pick (
  input  logic [4*ol_mayo_pkg::M-1:0]       vector_i,
  input  logic [$clog2(ol_mayo_pkg::M)-1:0] index_i,
  output logic [3:0]                        element_o
);
  assign element_o = vector_i[{index_i, 2'b0}+:4];
endmodule
