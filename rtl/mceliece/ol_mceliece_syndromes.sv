// The power sums S_i = sum of weight * alpha^i over a list of terms, for i below Count.
// The terms run down a chain of Multipliers cells, one per cycle, and each cell keeps one sum.
// What leaves the chain is stored, and runs down it again for the next sums.
module ol_mceliece_syndromes #(
  parameter int M           = 13,
  parameter int Modulus     = 'h201b,
  parameter int Count       = 238,
  parameter int MaxTerms    = 1547,
  parameter int Multipliers = 60
) (
  input  logic                        clk_i,
  input  logic                        clear_i,
  input  ol_ram_pkg::wipe_t           wipe_i,
  // The terms; in_end_pulse_i comes with or after the last
  input  logic                        in_valid_i,
  input  logic [M-1:0]                weight_i, alpha_i,
  input  logic                        in_end_pulse_i,
  input  logic [$clog2(MaxTerms)-1:0] last_term_i,  // their number, less one
  output logic                        out_valid_o,
  output logic [$clog2(Count)-1:0]    out_index_o,
  output logic [M-1:0]                out_data_o,
  output logic                        done_pulse_o
);
  localparam int Cells = Multipliers, Passes = (Count + Cells - 1) / Cells;
  localparam int TermBits = $clog2(MaxTerms), IndexBits = $clog2(Passes * Cells + 1);
  localparam int CellBits = $clog2(Cells + 1);

  logic [M-1:0]         weights[Cells+1], alphas[Cells+1], sums[Cells+1], weight_q, alpha_q;
  logic [2*M-1:0]       stored;
  logic [TermBits-1:0]  read_q, write_q;
  logic [IndexBits-1:0] index_q;
  logic [CellBits-1:0]  cell_q;
  logic replaying_q, replayed_q, unloading_q, valid_q, end_q, leaving, ended, last_cell, last_sum;

  assign last_cell   = unloading_q && cell_q == CellBits'(Cells - 1);
  assign last_sum    = index_q == IndexBits'(Passes * Cells - 1);
  assign out_valid_o = unloading_q && index_q < IndexBits'(Count);
  assign out_index_o = index_q[$clog2(Count)-1:0];
  assign out_data_o  = sums[0];
  assign weights[0]  = weight_q;
  assign alphas[0]   = alpha_q;
  assign sums[Cells] = '0;

  always_ff @(posedge clk_i)
    if (clear_i) begin
      {weight_q, alpha_q, read_q, write_q, index_q, cell_q} <= '0;
      {replaying_q, replayed_q, unloading_q, valid_q, end_q, done_pulse_o} <= '0;
    end else begin
      {weight_q, alpha_q} <= replayed_q ? stored : in_valid_i ? {weight_i, alpha_i} : '0;
      valid_q      <= replayed_q || in_valid_i;
      end_q        <= (replayed_q && !replaying_q) || in_end_pulse_i;
      replayed_q   <= replaying_q;
      replaying_q  <= replaying_q ? read_q != last_term_i : last_cell && !last_sum;
      read_q       <= replaying_q && read_q != last_term_i ? read_q + 1'b1 : '0;
      write_q      <= ended ? '0 : write_q + TermBits'(leaving);
      unloading_q  <= ended || (unloading_q && !last_cell);
      done_pulse_o <= unloading_q && last_sum;
      if (unloading_q) cell_q <= last_cell ? '0 : cell_q + 1'b1;
      if (unloading_q) index_q <= last_sum ? '0 : index_q + 1'b1;
    end

  for (genvar c = 0; c < Cells; c++) begin : gen_cell
    logic [M-1:0] product, product_q, point_q, sum_q;
    ol_gf_multiplier #(.Bits(M), .Modulus(Modulus)) u_multiplier (
      .a_i(weights[c]), .b_i(alphas[c]), .product_o(product)
    );
    always_ff @(posedge clk_i)
      if (clear_i) {product_q, point_q, sum_q} <= '0;
      else {product_q, point_q, sum_q} <= {product, alphas[c], unloading_q ? sums[c+1] : sum_q ^ weights[c]};
    assign weights[c+1] = product_q;
    assign alphas[c+1]  = point_q;
    assign sums[c]      = sum_q;
  end

  ol_delay #(.Width(2), .Cycles(Cells)) u_tags (
    .clk_i, .clear_i, .data_i({valid_q, end_q}), .data_o({leaving, ended})
  );

  if (Passes > 1) begin : gen_terms
    ol_ram_wiped #(.Width(2 * M), .Depth(MaxTerms)) u_terms (
      .clk_i, .wipe_i, .write_i(leaving), .write_addr_i(write_q),
      .write_data_i({weights[Cells], alphas[Cells]}), .read_addr_i(read_q), .read_data_o(stored)
    );
  end else begin : gen_one_pass
    logic unused_terms;
    assign unused_terms = ^{wipe_i, weights[Cells], alphas[Cells]};
    assign stored       = '0;
  end
endmodule
