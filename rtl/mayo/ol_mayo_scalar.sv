// Chooses what one lane multiplies the bus by, within the cycle. In group g the lane stands for
// member g * Lanes + Lane. Where that is past the last vector or column of O, the scalar is zero.
// The elimination's column and pivot must show a cycle before the operation that uses them.
module ol_mayo_scalar #(
  parameter int Lane = 0
) (
  input  logic clk_i,
  input  logic clear_i,
  input  logic [2:0]                           kind_i,  // one of ol_mayo_pkg's Scalar codes
  input  logic [ol_mayo_pkg::GroupBits-1:0]    group_i,
  // From the transposer
  input  logic [4*ol_mayo_pkg::K-1:0]          vector_row_i,
  input  logic [4*ol_mayo_pkg::O-1:0]          oil_row_i,
  // For the elimination
  input  logic [4*ol_mayo_pkg::M-1:0]          held_i,  // the column b that this lane updates
  input  logic [ol_mayo_pkg::EquationBits-1:0] pivot_index_i,
  input  logic [3:0]                           pivot_inverse_i,
  input  logic [3:0]                           masked_factor_i,  // in place of those three
  input  logic [3:0]                           free_value_i,
  output logic [3:0]                           scalar_o
);
  localparam int Lanes = ol_mayo_pkg::Lanes;
  localparam int GroupBits = ol_mayo_pkg::GroupBits;

  logic [3:0] of_vector;
  logic [3:0] of_oil;
  logic [3:0] factor;  // b[p] / a[p], for the pivot p in column a
  logic unused_other_lanes;

  assign unused_other_lanes = ^{group_i, vector_row_i, oil_row_i, masked_factor_i};

  always_comb begin
    of_vector = '0;
    for (int u = Lane; u < ol_mayo_pkg::K; u += Lanes) begin
      if (ol_mayo_pkg::HasVectors && group_i == GroupBits'(u / Lanes)) begin
        of_vector = vector_row_i[4*u+:4];
      end
    end
  end

  always_comb begin
    of_oil = '0;
    for (int c = Lane; c < ol_mayo_pkg::O; c += Lanes) begin
      if (ol_mayo_pkg::HasOil && group_i == GroupBits'(c / Lanes)) of_oil = oil_row_i[4*c+:4];
    end
  end

  // Only the first o lanes ever hold a column of A.
  if (ol_mayo_pkg::HasSign && Lane < ol_mayo_pkg::O && !ol_mayo_pkg::Masked) begin : gen_factor
    logic [3:0] in_pivot_row_d, in_pivot_row_q;

    ol_mayo_pick u_pick (
      .vector_i (held_i),
      .index_i  (pivot_index_i),
      .element_o(in_pivot_row_d)
    );

    always_ff @(posedge clk_i) begin
      if (clear_i) in_pivot_row_q <= '0;
      else in_pivot_row_q <= in_pivot_row_d;
    end

    assign factor = ol_mayo_pkg::multiply(pivot_inverse_i, in_pivot_row_q);
  end else begin : gen_no_factor
    logic unused_pivot;

    assign unused_pivot = ^{clk_i, clear_i, held_i, pivot_index_i, pivot_inverse_i};
    assign factor       = ol_mayo_pkg::Masked ? masked_factor_i : '0;
  end

  always_comb begin
    case (kind_i)
      ol_mayo_pkg::ScalarVector: scalar_o = of_vector;
      ol_mayo_pkg::ScalarOil:    scalar_o = of_oil;
      ol_mayo_pkg::ScalarUnit:   scalar_o = {3'b0, Lane == 0};
      ol_mayo_pkg::ScalarColumn: scalar_o = factor;
      ol_mayo_pkg::ScalarY:      scalar_o = factor ^ free_value_i;
      default:                   scalar_o = '0;
    endcase
  end
endmodule
