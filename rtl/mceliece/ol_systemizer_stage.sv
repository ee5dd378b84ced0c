// One line of the systemizer's array: Size cells that hold the pivot row of one column.
// The stage keeps the first row of a pass, and trades it for the next candidate for as long as it
// has no pivot. From every other row it clears its column. It lets its own row go last.
// element_i, the row's entry in that column, decides all this, so that feeding the same elements
// again repeats the row operations on another block of columns.
module ol_systemizer_stage #(
  parameter int Bits    = 1,
  parameter int Modulus = 3,
  parameter int Size    = 8
) (
  input  logic                     clk_i,
  input  logic                     clear_i,
  input  logic                     active_i,  // if not, rows pass unchanged and in order
  input  logic [Bits-1:0]          element_i,
  input  ol_systemizer_pkg::tags_t tags_i,
  input  logic [Bits*Size-1:0]     row_i,
  output ol_systemizer_pkg::tags_t tags_o,
  output logic [Bits*Size-1:0]     row_o
);
  localparam int Cycles = ol_gf_pkg::inverter_cycles(Bits);

  ol_systemizer_pkg::tags_t tags, tags_d;
  logic [Bits*Size-1:0]     row, held_q, scaled, multiple;
  logic [Bits-1:0]          element;
  logic                     swap, first_q, holding_q, has_pivot_q;

  assign swap = tags.first || !active_i || (tags.candidate && !has_pivot_q);

  if (Bits == 1) begin : gen_binary
    assign {tags, element, row} = {tags_i, element_i, row_i};
    assign scaled   = row;
    assign multiple = held_q & {Size{element}};
  end else begin : gen_extension
    // A row waits for the inverse of its element, and is scaled by it if it stays.
    logic [Bits-1:0] inverse, factor;
    ol_gf_inverter #(.Bits(Bits), .Modulus(Modulus)) u_inverter (
      .clk_i, .a_i(element_i), .inverse_o(inverse)
    );
    ol_delay #(.Width(4 + Bits * (Size + 1)), .Cycles(Cycles)) u_wait (
      .clk_i, .clear_i, .data_i({tags_i, element_i, row_i}), .data_o({tags, element, row})
    );
    assign factor = !swap ? element : active_i && element != '0 ? inverse : Bits'(1);
    for (genvar c = 0; c < Size; c++) begin : gen_cell
      ol_gf_multiplier #(.Bits(Bits), .Modulus(Modulus)) u_multiplier (
        .a_i(swap ? row[Bits*c+:Bits] : held_q[Bits*c+:Bits]), .b_i(factor),
        .product_o(multiple[Bits*c+:Bits])
      );
    end
    assign scaled = multiple;
  end

  assign tags_d.valid     = swap ? holding_q : tags.valid;
  assign tags_d.first     = first_q;
  assign tags_d.candidate = tags.candidate && !tags.first;
  assign tags_d.singular  = tags.singular || (tags.first && active_i && holding_q && !has_pivot_q);

  always_ff @(posedge clk_i)
    if (clear_i) begin
      {tags_o, first_q, holding_q, has_pivot_q} <= '0;
      row_o  <= '0;
      held_q <= '0;
    end else begin
      {tags_o, first_q} <= {tags_d, tags.first};
      row_o <= swap ? held_q : row ^ multiple;
      if (swap) begin
        {holding_q, has_pivot_q} <= {tags.valid, element != '0};
        held_q <= scaled;
      end
    end
endmodule
