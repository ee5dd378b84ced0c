// Ranks 2^M words of 32 bits, and notices if two are equal. A radix sort on bytes: four times, it
// counts the digits, sums the counts and moves every word. The time is the same for all inputs.
module ol_mceliece_sorter #(
  parameter int M = 12
) (
  input  logic              clk_i,
  input  logic              clear_i,  // needed between two lists
  input  ol_ram_pkg::wipe_t wipe_i,
  input  logic              in_valid_i,  // always ready, for 2^M words
  input  logic [31:0]       in_data_i,
  // The word that came index_o-th has rank rank_o
  output logic              out_valid_o,
  output logic [M-1:0]      rank_o, index_o,
  output logic              done_o,
  output logic              tie_o
);
  if (M < 8) begin : gen_bad_size
    $error("M must be at least 8");
  end

  typedef enum logic [2:0] {Load, Clear, Count, Sum, Move, Report, Done} state_e;

  state_e        state_q;
  logic [M-1:0]  next_q, tally, tally_d, total_q;
  logic [M+31:0] item;
  logic [31:0]   key_q, previous_q;
  logic [7:0]    digit_q;
  logic [1:0]    pass_q;
  logic          issued_q, reading_q, valid_q, per_digit, issue, last;

  // Each state issues its steps, which take effect two cycles later, and waits for the last.
  assign per_digit   = state_q == Clear || state_q == Sum;
  assign issue       = !issued_q && !done_o && (state_q != Load || in_valid_i);
  assign last        = per_digit ? &next_q[7:0] : &next_q;
  assign out_valid_o = valid_q && state_q == Report;
  assign rank_o      = total_q;
  assign done_o      = state_q == Done;

  always_comb
    case (state_q)
      Clear:   tally_d = '0;
      Sum:     tally_d = total_q;
      default: tally_d = tally + 1'b1;
    endcase

  always_ff @(posedge clk_i)
    if (clear_i) begin
      {next_q, total_q, key_q, previous_q, index_o, digit_q, pass_q} <= '0;
      {issued_q, reading_q, valid_q, tie_o} <= '0;
      state_q <= Load;
    end else begin
      {valid_q, reading_q} <= {reading_q, issue};
      {index_o, key_q}     <= item;
      digit_q <= per_digit ? digit_q + 8'(valid_q) : item[8*pass_q+:8];
      if (issue) {issued_q, next_q} <= last ? {1'b1, M'(0)} : {1'b0, next_q + 1'b1};
      if (valid_q) total_q <= total_q + (state_q == Sum ? tally : M'(1));
      if (out_valid_o) begin
        previous_q <= key_q;
        if (rank_o != '0 && key_q == previous_q) tie_o <= 1'b1;
      end
      if (issued_q && !reading_q && !valid_q) begin
        {issued_q, total_q, digit_q} <= '0;
        if (state_q == Move) pass_q <= pass_q + 2'd1;
        if (state_q == Move && pass_q != 2'd3) state_q <= Clear;
        else state_q <= state_e'(state_q + 3'd1);
      end
    end

  ol_ram_wiped #(.Width(M), .Depth(256), .Async(1'b1)) u_tallies (
    .clk_i, .wipe_i, .write_i(valid_q), .write_addr_i(digit_q), .write_data_i(tally_d),
    .read_addr_i(digit_q), .read_data_o(tally)
  );

  // Each pass moves the words from one half to the other.
  ol_ram_wiped #(.Width(M + 32), .Depth(2 << M)) u_items (
    .clk_i, .wipe_i,
    .write_i     (state_q == Load ? issue : state_q == Move && valid_q),
    .write_addr_i(state_q == Load ? {1'b0, next_q} : {!pass_q[0], tally}),
    .write_data_i(state_q == Load ? {next_q, in_data_i} : {index_o, key_q}),
    .read_addr_i ({pass_q[0], next_q}),
    .read_data_o (item)
  );
endmodule
