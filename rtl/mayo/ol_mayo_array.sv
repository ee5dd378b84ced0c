// The lanes and the bus that feeds them all. A micro-operation takes two cycles: as it issues, the
// banks are read and the bus and scalars are loaded; in the next, the lanes execute.
// An operation may add to the word that the one before it writes, but not fetch it.
module ol_mayo_array (
  input  logic                              clk_i,
  input  logic                              clear_i,
  input  logic                              wipe_i,  // with clear_i: zeroes word wipe_addr_i
  input  logic [ol_mayo_pkg::AddrBits-1:0]  wipe_addr_i,
  input  ol_mayo_pkg::op_t                  op_i,
  input  logic [ol_mayo_pkg::AddrBits-1:0]  addr_i,  // of op_i's slot and group
  input  logic                              issue_i,
  // Sources of the bus
  input  logic [4*ol_mayo_pkg::M-1:0]       expanded_i, port_i,
  // Sources of the scalars
  input  logic [4*ol_mayo_pkg::K-1:0]       vector_row_i,
  input  logic [4*ol_mayo_pkg::O-1:0]       oil_row_i,
  // The solver's pivot
  input  logic [$clog2(ol_mayo_pkg::M)-1:0] pivot_index_i,
  input  logic [ol_mayo_pkg::M-1:0]         pivot_row_i,  // one-hot as it is committed, else zero
  input  logic [3:0]                        pivot_inverse_i,
  input  logic [3:0]                        free_value_i,
  output logic [4*ol_mayo_pkg::M-1:0]       bus_o,
  output logic [4*ol_mayo_pkg::M-1:0]       result_o      // lane 0's sum
);
  localparam int M = ol_mayo_pkg::M, Lanes = ol_mayo_pkg::Lanes, Width = 4 * M;
  localparam bit HasSign = ol_config_pkg::HasSign;

  function automatic logic [Width-1:0] times_x(input logic [Width-1:0] vector);
    logic [Width-1:0] carries;
    carries = (vector >> 3) & {M{4'b0001}};
    times_x = ((vector << 1) & {M{4'b1110}}) ^ carries ^ (carries << 1);
  endfunction

  logic [ol_mayo_pkg::AddrBits-1:0] write_addr_q;
  logic [Width-1:0] encoded, entry, pivot_vector, selected, bus_d, bus_x, bus_x2, bus_x3;
  logic [Width-1:0] held[Lanes], sums[Lanes];
  logic             execute_q, keep_q, shift_q, write_q, fetch_q, forward, load_bus, unused_op;

  // The bus
  assign encoded = (op_i.from_expander ? expanded_i : '0)
                 | (op_i.from_key && ol_config_pkg::HasVerify ? port_i : '0);
  ol_mayo_planes u_decode (.data_i(encoded), .data_o(entry));

  for (genvar e = 0; e < M; e++) begin : gen_pivot_vector
    assign pivot_vector[4*e+:4] = {3'b0, HasSign && pivot_row_i[e]};
  end

  always_comb begin
    selected = held[0];
    for (int lane = 1; lane < Lanes; lane++) if (op_i.lane == 5'(lane)) selected = held[lane];
  end

  assign bus_d    = entry ^ pivot_vector ^ (op_i.from_held ? selected : '0)
                  ^ (op_i.from_target && ol_mayo_pkg::HasVectors ? port_i : '0);
  assign load_bus = op_i.from_expander || op_i.from_key || op_i.from_target || op_i.from_held;
  assign bus_x    = times_x(bus_o);
  assign bus_x2   = times_x(bus_x);
  assign bus_x3   = times_x(bus_x2);
  assign result_o = sums[0];

  // A word that is being written cannot be read, but the lanes still have it as their sum.
  assign forward   = op_i.add_bank && op_i.write && write_q && addr_i == write_addr_q;
  assign unused_op = ^op_i;

  always_ff @(posedge clk_i)
    if (clear_i) {bus_o, write_addr_q, execute_q, keep_q, shift_q, write_q, fetch_q} <= '0;
    else begin
      if (issue_i && load_bus) bus_o <= bus_d;
      {execute_q, write_q, fetch_q} <= issue_i ? {op_i.execute, op_i.write, op_i.fetch} : '0;
      {keep_q, shift_q, write_addr_q} <= {op_i.keep || forward, op_i.shift, addr_i};
    end

  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_lane
    logic [3:0] scalar_d, scalar_q;
    logic       add_bank_q;

    ol_mayo_scalar #(.Lane(lane)) u_scalar (
      .kind_i(op_i.scalars), .group_i(op_i.group), .vector_row_i, .oil_row_i,
      .held_i(held[lane]), .pivot_index_i, .pivot_inverse_i, .free_value_i, .scalar_o(scalar_d)
    );

    always_ff @(posedge clk_i)
      if (clear_i) {scalar_q, add_bank_q} <= '0;
      else begin
        scalar_q   <= scalar_d;
        add_bank_q <= op_i.add_bank && !forward && (!op_i.one_lane || op_i.lane == 5'(lane));
      end

    ol_mayo_lane u_lane (
      .clk_i, .clear_i,
      .read_addr_i (addr_i),
      .execute_i   (execute_q),
      .keep_i      (keep_q),
      .shift_i     (shift_q),
      .add_bank_i  (add_bank_q),
      .fetch_i     (fetch_q),
      .write_i     (write_q || wipe_i),
      .write_addr_i(wipe_i ? wipe_addr_i : write_addr_q),
      .scalar_i    (scalar_q),
      .bus_i(bus_o), .bus_x_i(bus_x), .bus_x2_i(bus_x2), .bus_x3_i(bus_x3),
      .sum_o       (sums[lane]),
      .held_o      (held[lane])
    );
  end
endmodule
