// Chooses what one lane multiplies the bus by. In group g the lane stands for index
// g * Lanes + Lane; where that is past the last vector or column, the scalar is zero.
module ol_mayo_scalar #(
  parameter int Lane = 0
) (
  input  logic [2:0]                        kind_i,
  input  logic [4:0]                        group_i,
  input  logic [4*ol_mayo_pkg::K-1:0]       vector_row_i,
  input  logic [4*ol_mayo_pkg::O-1:0]       oil_row_i,
  input  logic [4*ol_mayo_pkg::M-1:0]       held_i,
  input  logic [$clog2(ol_mayo_pkg::M)-1:0] pivot_index_i,
  input  logic [3:0]                        pivot_inverse_i,
  input  logic [3:0]                        free_value_i,
  output logic [3:0]                        scalar_o
);
  localparam int Lanes = ol_mayo_pkg::Lanes;

  logic [3:0] of_vector, of_oil, factor;
  logic       unused_other_lanes;

  always_comb begin
    {of_vector, of_oil} = '0;
    for (int u = Lane; u < ol_mayo_pkg::K; u += Lanes) begin
      if (ol_mayo_pkg::HasVectors && group_i == 5'(u / Lanes)) of_vector = vector_row_i[4*u+:4];
    end
    for (int u = Lane; u < ol_mayo_pkg::O; u += Lanes) begin
      if (ol_mayo_pkg::HasOil && group_i == 5'(u / Lanes)) of_oil = oil_row_i[4*u+:4];
    end
  end
  assign unused_other_lanes = ^{group_i, vector_row_i, oil_row_i};

  if (ol_config_pkg::HasSign && Lane < ol_mayo_pkg::O) begin : gen_factor
    logic [3:0] in_pivot_row;
    ol_mayo_pick u_pick (.vector_i(held_i), .index_i(pivot_index_i), .element_o(in_pivot_row));
    assign factor = ol_mayo_pkg::multiply(pivot_inverse_i, in_pivot_row);
  end else begin : gen_no_column
    logic unused_pivot;
    assign unused_pivot = ^{held_i, pivot_index_i, pivot_inverse_i};
    assign factor       = '0;
  end

  always_comb
    case (kind_i)
      ol_mayo_pkg::ScalarVector: scalar_o = of_vector;
      ol_mayo_pkg::ScalarOil:    scalar_o = of_oil;
      ol_mayo_pkg::ScalarUnit:   scalar_o = {3'b0, Lane == 0};
      ol_mayo_pkg::ScalarColumn: scalar_o = factor;
      ol_mayo_pkg::ScalarY:      scalar_o = factor ^ free_value_i;
      default:                   scalar_o = '0;
    endcase
endmodule
