// A RAM of 2^M indices that starts as the identity and exchanges entries on request. An exchange
// takes four cycles; if Disjoint promises that neighbours share no entry, they overlap and take two.
module ol_mceliece_permutation #(
  parameter int M        = 13,
  parameter bit Disjoint = 1'b0
) (
  input  logic              clk_i,
  input  logic              clear_i,  // keeps the entries
  input  ol_ram_pkg::wipe_t wipe_i,
  input  logic              identity_pulse_i,
  input  logic              swap_valid_i,
  output logic              swap_ready_o,
  input  logic              swap_enable_i,
  input  logic [M-1:0]      swap_a_i, swap_b_i,
  output logic              busy_o,
  // While not busy; read_data_o follows its address by two cycles
  input  logic              write_i,
  input  logic [M-1:0]      write_addr_i, write_data_i,
  input  logic [M-1:0]      read_addr_i,
  output logic [M-1:0]      read_data_o
);
  // Cycle 0 reads a, 1 reads b, 2 writes b and 3 writes a.
  logic [M-1:0] fill_q, a_q, b_q, target_q, entry;
  logic [3:1]   cycle_q;
  logic         filling_q, enable_q, store_q, take;

  assign swap_ready_o = !filling_q && !cycle_q[1] && (Disjoint || cycle_q[3:2] == '0);
  assign take         = swap_valid_i && swap_ready_o;
  assign busy_o       = filling_q || cycle_q != '0;

  always_ff @(posedge clk_i)
    if (clear_i) {fill_q, a_q, b_q, target_q, cycle_q, filling_q, enable_q, store_q, read_data_o} <= '0;
    else begin
      filling_q <= identity_pulse_i || (filling_q && !(&fill_q));
      if (filling_q) fill_q <= fill_q + 1'b1;
      if (take) {a_q, b_q, enable_q} <= {swap_a_i, swap_b_i, swap_enable_i};
      cycle_q     <= {cycle_q[2:1], take};
      target_q    <= cycle_q[1] ? b_q : a_q;
      store_q     <= enable_q && cycle_q[2:1] != '0;
      read_data_o <= entry;
    end

  ol_ram_wiped #(.Width(M), .Depth(1 << M)) u_entries (
    .clk_i, .wipe_i,
    .write_i     (filling_q || store_q || write_i),
    .write_addr_i(filling_q ? fill_q : write_i ? write_addr_i : target_q),
    .write_data_i(filling_q ? fill_q : write_i ? write_data_i : read_data_o),
    .read_addr_i (cycle_q[1] ? b_q : swap_valid_i ? swap_a_i : read_addr_i),
    .read_data_o (entry)
  );
endmodule
