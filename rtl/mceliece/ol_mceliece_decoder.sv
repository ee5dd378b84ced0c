// Finds the error vector of a syndrome, in a fixed number of cycles: power sums, the locator, its
// roots through the shared FFT, and the power sums of those roots, which must be the same.
module ol_mceliece_decoder #(
  parameter int M                   = 13,
  parameter int Modulus             = 'h201b,
  parameter int T                   = 119,
  parameter int N                   = 6960,
  parameter int Lanes               = 32,  // points in a word of the FFT
  parameter int SyndromeMultipliers = 60,
  parameter int LocatorMultipliers  = 60
) (
  input  logic                       clk_i,
  input  logic                       clear_i,  // needed between two commands; keeps the tables
  input  ol_ram_pkg::wipe_t          wipe_i,
  // The key's tables, from ol_mceliece_support. Showing them again checks that no point repeats.
  input  logic                       tabulate_i, audit_i,
  input  logic [M-1:0]               position_i, point_i, alpha_i, inverse_i,
  output logic                       repeats_o,  // from two cycles after
  // The syndrome: a word of 64 bits is read a bit per cycle, and taken with its last
  input  logic                       in_valid_i,
  output logic                       in_ready_o,
  input  logic [63:0]                in_data_i,
  // The FFT
  output logic                       locator_write_o,
  output logic [$clog2(T+1)-1:0]     locator_degree_o,
  output logic [M-1:0]               locator_o,
  output logic                       locator_last_o,
  input  logic                       evaluated_pulse_i,
  output logic [M-$clog2(Lanes)-1:0] fft_addr_o,
  input  logic [M*Lanes-1:0]         fft_data_i,
  // The errors, and the secret verdict
  output logic                       error_valid_o,
  output logic [M-1:0]               error_position_o,
  output logic                       locating_o, searching_o, checking_o,
  output logic                       done_o,
  output logic                       accepted_o
);
  localparam int Rows = M * T, TermBits = $clog2(Rows), RootBits = $clog2(T + 2);

  logic [M-1:0]           row_q, root, position, audited_q, weight, weight_q, term_weight, term_alpha;
  logic [M-1:0]           sum, first_sum;
  logic [$clog2(2*T)-1:0] sum_index;
  logic [RootBits-1:0]    roots_q;
  logic [1:0]             searched_q;
  logic last_row, root_valid, root_q, found_q, search_ends, audit_q, wrong_q;
  logic term_q, counts_q, end_q, sum_valid, summed;

  assign last_row      = row_q == M'(Rows - 1);
  assign in_ready_o    = &row_q[(M>6?5:M-1):0] || last_row;
  assign error_valid_o = found_q && {1'b0, error_position_o} < (M + 1)'(N);
  assign accepted_o    = roots_q == RootBits'(T) && !wrong_q;

  // A term is a row of the syndrome, with a weight of zero if its bit is clear, or else a root.
  always_ff @(posedge clk_i)
    if (clear_i) begin
      {row_q, audited_q, error_position_o, roots_q, searched_q, root_q, found_q, audit_q} <= '0;
      {wrong_q, term_q, counts_q, end_q, repeats_o, checking_o, done_o} <= '0;
    end else begin
      if (in_valid_i) row_q <= row_q + 1'b1;
      {root_q, found_q, error_position_o} <= {root_valid, root_q, position};
      searched_q <= {searched_q[0], search_ends};
      term_q     <= in_valid_i || found_q;
      counts_q   <= found_q || in_data_i[6'(row_q)];
      end_q      <= (in_valid_i && last_row) || searched_q[1];

      if (found_q && roots_q <= RootBits'(T)) roots_q <= roots_q + 1'b1;
      if (found_q && !error_valid_o) wrong_q <= 1'b1;
      if (checking_o && sum_valid && sum != first_sum) wrong_q <= 1'b1;
      if (evaluated_pulse_i) checking_o <= 1'b1;
      if (checking_o && summed) {checking_o, done_o} <= 2'b01;

      {audit_q, audited_q} <= {audit_i, position_i};
      if (audit_q && position != audited_q) repeats_o <= 1'b1;
    end

  ol_gf_frobenius #(.Bits(M), .Modulus(Modulus)) u_square (.a_i(inverse_i), .power_o(weight));

  ol_ram_wiped #(.Width(2 * M), .Depth(1 << M)) u_columns (
    .clk_i, .wipe_i, .write_i(tabulate_i), .write_addr_i(position_i), .write_data_i({weight, alpha_i}),
    .read_addr_i(checking_o ? error_position_o : row_q), .read_data_o({weight_q, term_alpha})
  );
  assign term_weight = counts_q ? weight_q : '0;

  ol_ram_wiped #(.Width(M), .Depth(1 << M)) u_positions (
    .clk_i, .wipe_i, .write_i(tabulate_i), .write_addr_i(point_i), .write_data_i(position_i),
    .read_addr_i(audit_i ? point_i : root), .read_data_o(position)
  );

  ol_mceliece_syndromes #(
    .M(M), .Modulus(Modulus), .Count(2 * T), .MaxTerms(Rows), .Multipliers(SyndromeMultipliers)
  ) u_syndromes (
    .clk_i, .clear_i, .wipe_i,
    .in_valid_i(term_q), .weight_i(term_weight), .alpha_i(term_alpha), .in_end_pulse_i(end_q),
    .last_term_i(checking_o ? TermBits'(T - 1) : TermBits'(Rows - 1)),
    .out_valid_o(sum_valid), .out_index_o(sum_index), .out_data_o(sum), .done_pulse_o(summed)
  );

  ol_ram_wiped #(.Width(M), .Depth(2 * T), .Async(1'b1)) u_first_sums (
    .clk_i, .wipe_i, .write_i(sum_valid), .write_addr_i(sum_index), .write_data_i(sum),
    .read_addr_i(sum_index), .read_data_o(first_sum)
  );

  ol_mceliece_locator #(
    .M(M), .Modulus(Modulus), .T(T), .Multipliers(LocatorMultipliers)
  ) u_locator (
    .clk_i, .clear_i, .in_valid_i(sum_valid), .in_data_i(sum), .busy_o(locating_o),
    .out_valid_o(locator_write_o), .out_degree_o(locator_degree_o), .out_data_o(locator_o),
    .out_last_o(locator_last_o)
  );

  ol_mceliece_roots #(.M(M), .T(T), .Lanes(Lanes)) u_roots (
    .clk_i, .clear_i, .start_pulse_i(evaluated_pulse_i), .fft_addr_o, .fft_data_i,
    .busy_o(searching_o), .out_valid_o(root_valid), .point_o(root), .end_pulse_o(search_ends)
  );
endmodule
