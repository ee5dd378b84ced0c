// The 64 values of the perturbation G. The key holds G as 22 columns, and loading adds each of them
// to the entries where its monomial is 1. The table answers in the same cycle.
module ol_pmi_perturbation #(
  parameter int Bits = 84
) (
  input  logic              clk_i,
  input  logic              clear_i,
  input  ol_ram_pkg::wipe_t wipe_i,
  // Loading, which starts afresh each time that load_i rises
  input  logic              load_i,
  input  logic              column_valid_i,
  output logic              column_ready_o,
  input  logic [Bits-1:0]   column_i,
  output logic              loaded_o,
  // Reading
  input  logic [5:0]        guess_i,
  output logic [Bits-1:0]   value_o
);
  localparam int Columns = 22;

  logic [6*Columns-1:0] monomials;  // the variables of each column, in the order of ol_gf2_map
  logic [Bits-1:0]      column_q;
  logic [5:0]           entry_q, variables_q;
  logic [4:0]           count_q;
  logic                 adding_q, applies;

  assign monomials[5:0] = '0;
  for (genvar c = 0; c < Columns - 1; c++) begin : gen_monomials
    assign monomials[6*(c+1)+:6] = 6'(1 << c % 6 | 1 << (c % 6 + c / 6) % 6);
  end

  assign column_ready_o = load_i && !adding_q && count_q != 5'(Columns);
  assign applies        = (entry_q & variables_q) == variables_q;

  always_ff @(posedge clk_i)
    if (clear_i || !load_i) begin
      {column_q, entry_q, variables_q, count_q, adding_q, loaded_o} <= '0;
    end else if (adding_q) begin
      entry_q  <= entry_q + 1'b1;
      adding_q <= entry_q != '1;
      loaded_o <= entry_q == '1 && count_q == 5'(Columns);
    end else if (column_valid_i && column_ready_o) begin
      {column_q, variables_q} <= {column_i, monomials[6*count_q+:6]};
      {adding_q, count_q}     <= {1'b1, count_q + 1'b1};
    end

  ol_ram_wiped #(.Width(Bits), .Depth(64), .Async(1'b1)) u_table (
    .clk_i,
    .wipe_i,
    .write_i     (adding_q && applies),
    .write_addr_i(entry_q),
    .write_data_i(variables_q == '0 ? column_q : column_q ^ value_o),
    .read_addr_i (adding_q ? entry_q : guess_i),
    .read_data_o (value_o)
  );
endmodule
