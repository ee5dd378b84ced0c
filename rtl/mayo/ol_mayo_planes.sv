// Converts between an m-vector and an entry of P1, P2 or P3 as keys encode it. Wires only:
// round 1 encodes an entry as four bit planes, later rounds as the vector itself.
module ol_mayo_planes #(
  parameter bit Encode = 1'b0
) (
  input  logic [4*ol_mayo_pkg::M-1:0] data_i,
  output logic [4*ol_mayo_pkg::M-1:0] data_o
);
  localparam int M = ol_mayo_pkg::M;

  function automatic logic [4*M-1:0] permute(input logic [4*M-1:0] bits);
    for (int element = 0; element < M; element++) begin
      for (int b = 0; b < 4; b++) begin
        if (Encode) permute[M*b+element] = bits[4*element+b];
        else permute[4*element+b] = bits[M*b+element];
      end
    end
  endfunction

  assign data_o = ol_config_pkg::BitPlanes ? permute(data_i) : data_i;
endmodule
