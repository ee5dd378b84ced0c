// The lanes, and the bus that feeds them all. Each lane carries out every micro-operation; see
// ol_mayo_pkg::op_t. Two operations A and B that issue back to back:
//
//   cycle                    0   1   2   3
//   op_i, the bank's read    A   B
//   bus, scalar, bank word       A   B        the sum is formed, and written to the bank
//   sum, held                        A   B
//
// So a word that A fetches can go on the bus from the second operation after A. And B cannot read
// the word that A writes. It may still add to that word, because the lanes have it as their sum.
//
// With masking, the bus and every lane stand once for each share. A `crossed` operation shows for
// at least a cycle before it issues, in which the bus is loaded and its scalar refreshed.
module ol_mayo_array (
  input  logic                                 clk_i,
  input  logic                                 clear_i,
  input  ol_ram_pkg::wipe_t                    wipe_i,  // only with clear_i
  input  ol_mayo_pkg::array_masks_t            masks_i,
  input  ol_mayo_pkg::op_t                     op_i,
  input  logic                                 issue_i,
  // Sources of the bus, as keys and hashes encode them
  input  logic [4*ol_mayo_pkg::M-1:0]          expanded_i,
  input  logic [4*ol_mayo_pkg::M-1:0]          port_i,
  // Sources of the scalars, at op_i.row
  input  logic [ol_mayo_pkg::Shares-1:0][4*ol_mayo_pkg::K-1:0] vector_row_i,
  input  logic [ol_mayo_pkg::Shares-1:0][4*ol_mayo_pkg::O-1:0] oil_row_i,
  // The solver's pivot; see ol_mayo_solver
  input  logic [ol_mayo_pkg::EquationBits-1:0] pivot_index_i,
  input  logic [ol_mayo_pkg::Shares-1:0][ol_mayo_pkg::M-1:0] pivot_row_i,
  input  logic [ol_mayo_pkg::Shares-1:0][3:0]  pivot_inverse_i,
  input  logic [ol_mayo_pkg::Shares-1:0][3:0]  free_value_i,
  // With masking, in place of the index; see ol_mayo_masked_solver
  input  logic                                 solver_rests_i,
  input  logic [ol_mayo_pkg::Shares-1:0][ol_mayo_pkg::M-1:0] selector_i,
  output logic [ol_mayo_pkg::Shares-1:0][3:0]  picked_o,// from what lane op_i.lane holds
  // Results
  output logic [ol_mayo_pkg::Shares-1:0][4*ol_mayo_pkg::M-1:0] bus_o,
  output logic [ol_mayo_pkg::Shares-1:0][4*ol_mayo_pkg::M-1:0] result_o,// lane 0's sum
  output logic                                 flipped_o
);
  localparam int M = ol_mayo_pkg::M;
  localparam int Width = 4 * M;
  localparam int Lanes = ol_mayo_pkg::Lanes;
  localparam int LaneBits = ol_mayo_pkg::LaneBits;
  localparam int AddrBits = ol_mayo_pkg::AddrBits;
  localparam bit Masked = ol_mayo_pkg::Masked;
  localparam int Shares = ol_mayo_pkg::Shares;

  // Share s of a lane is at s * Lanes + lane.
  logic [Width-1:0] held[Shares*Lanes];
  logic [Width-1:0] sums[Shares*Lanes];
  logic [3:0] picks[Shares*Lanes];
  logic crossed;
  logic unused_op;  // other units take the rest of its flags
  logic unused_by_some_cores;

  assign crossed              = Masked && op_i.crossed;
  assign unused_op            = ^op_i;
  assign unused_by_some_cores = ^{masks_i, solver_rests_i, selector_i};

  //// The bus

  logic [Width-1:0] encoded;  // an entry of P1, P2, P3 or lambda, or zero
  logic [Width-1:0] entry;
  logic entry_is_factor;  // each share of the scalars multiplies the whole entry
  logic load_bus;
  logic [LaneBits-1:0] source_lane;
  logic [Shares-1:0][Width-1:0] bus_x, bus_x2, bus_x3;  // times x, x^2 and x^3, for all lanes

  always_comb begin
    encoded = op_i.from_expander ? expanded_i : '0;
    encoded |= op_i.from_key && ol_mayo_pkg::HasVerify ? port_i : '0;
  end

  ol_mayo_planes u_decode (
    .data_i(encoded),
    .data_o(entry)
  );

  assign source_lane = Lanes > 1 ? op_i.lane : '0;
  assign entry_is_factor = !crossed && op_i.scalars != ol_mayo_pkg::ScalarUnit;
  assign load_bus = op_i.from_expander || op_i.from_key || op_i.from_target || op_i.from_held;

  for (genvar s = 0; s < Shares; s++) begin : gen_share
    logic [Width-1:0] lanes_held[Lanes];
    logic [3:0] lanes_picked[Lanes];
    logic [Width-1:0] selected;  // what lane op_i.lane holds
    logic [Width-1:0] pivot_unit;  // e_p while a pivot is committed, and else zero
    logic [Width-1:0] bus_d, bus_q;

    for (genvar lane = 0; lane < Lanes; lane++) begin : gen_source
      assign lanes_held[lane]   = held[s*Lanes+lane];
      assign lanes_picked[lane] = picks[s*Lanes+lane];
    end

    assign selected = lanes_held[source_lane];

    for (genvar e = 0; e < M; e++) begin : gen_pivot_unit
      assign pivot_unit[4*e+:4] = {3'b0, ol_mayo_pkg::HasSign && pivot_row_i[s][e]};
    end

    always_comb begin
      bus_d = (s == 0 || entry_is_factor ? entry : '0) ^ pivot_unit;
      bus_d ^= op_i.from_held ? selected : '0;
      bus_d ^= s == 0 && op_i.from_target && ol_mayo_pkg::HasVectors ? port_i : '0;
    end

    always_ff @(posedge clk_i) begin
      if (clear_i) bus_q <= '0;
      else if ((issue_i || crossed) && load_bus) bus_q <= bus_d;
    end

    assign bus_o[s]    = bus_q;
    assign bus_x[s]    = ol_mayo_pkg::times_x(bus_q);
    assign bus_x2[s]   = ol_mayo_pkg::times_x(bus_x[s]);
    assign bus_x3[s]   = ol_mayo_pkg::times_x(bus_x2[s]);
    assign picked_o[s] = lanes_picked[source_lane];
    assign result_o[s] = sums[s*Lanes];
  end

  //// What all lanes do alike

  logic [AddrBits-1:0] addr;
  logic in_flight;  // the word at addr is being written in this cycle
  logic forward;  // so the operation keeps the sum, in place of adding that word

  // The operation that issued in the last cycle
  logic [AddrBits-1:0] addr_q;
  logic execute_q;
  logic keep_q;
  logic shift_q;
  logic write_q;
  logic fetch_q;
  logic parity_d, parity_q;
  logic [Shares*Lanes-1:0] lane_flipped;
  logic [Shares-1:0] share_flipped;
  logic scalar_flipped;

  assign addr      = op_i.addr;
  assign in_flight = write_q && op_i.same_word;
  assign forward   = op_i.add_bank && op_i.write && in_flight;  // fault point: forwarding

  assign parity_d = ^{
    addr, op_i.keep || forward, op_i.shift, issue_i && ^{op_i.execute, op_i.write, op_i.fetch}
  };

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      addr_q    <= '0;
      execute_q <= 1'b0;
      keep_q    <= 1'b0;
      shift_q   <= 1'b0;
      write_q   <= 1'b0;
      fetch_q   <= 1'b0;
      parity_q  <= 1'b0;
    end else begin
      addr_q    <= addr;
      execute_q <= issue_i && op_i.execute;
      keep_q    <= op_i.keep || forward;
      shift_q   <= op_i.shift;
      write_q   <= issue_i && op_i.write;
      fetch_q   <= issue_i && op_i.fetch;
      parity_q  <= parity_d;
    end
  end

  for (genvar s = 0; s < Shares; s++) begin : gen_syndrome
    assign share_flipped[s] = ol_mayo_pkg::Hardened && |lane_flipped[s*Lanes+:Lanes];
  end

  ol_mayo_syndrome u_syndrome (
    .clk_i,
    .wrong_i  (share_flipped),
    .flipped_o(scalar_flipped)
  );

  always_comb begin
    flipped_o = ^{parity_q, addr_q, execute_q, keep_q, shift_q, write_q, fetch_q} || scalar_flipped;
    flipped_o &= ol_mayo_pkg::Hardened;
  end

  //// Each lane

  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_lane
    logic add_bank_d, add_bank_q;
    logic addressed;
    logic [4*Shares-1:0] scalar;
    logic [Width*Shares-1:0] column;

    // From the gadgets
    logic [4*Shares-1:0] refreshed;
    logic [Width*Shares-1:0] cross_terms;
    logic [4*Shares-1:0] picked;
    logic [4*Shares-1:0] factor;

    assign addressed  = !op_i.one_lane || op_i.lane == LaneBits'(lane);
    assign add_bank_d = op_i.add_bank && addressed && !forward;

    always_ff @(posedge clk_i) begin
      if (clear_i) add_bank_q <= 1'b0;
      else add_bank_q <= add_bank_d;
    end

    for (genvar s = 0; s < Shares; s++) begin : gen_share
      logic [3:0] scalar_d, scalar_q;
      logic lane_parity_q;  // a scalar is under it, since one that turns from 1 to 0 would drop t

      assign scalar_d            = crossed && addressed ? refreshed[4*s+:4] : scalar[4*s+:4];
      assign held[s*Lanes+lane]  = column[Width*s+:Width];
      assign picks[s*Lanes+lane] = picked[4*s+:4];

      always_ff @(posedge clk_i) begin
        if (clear_i) begin
          scalar_q      <= '0;
          lane_parity_q <= 1'b0;
        end else begin
          scalar_q      <= scalar_d;
          lane_parity_q <= ^{scalar_d, s == 0 && add_bank_d};
        end
      end

      assign lane_flipped[s*Lanes+lane] = ^{lane_parity_q, scalar_q, s == 0 && add_bank_q};

      ol_mayo_scalar #(
        .Lane(lane)
      ) u_scalar (
        .clk_i,
        .clear_i,
        .kind_i         (op_i.scalars),
        .group_i        (op_i.group),
        .vector_row_i   (vector_row_i[s]),
        .oil_row_i      (oil_row_i[s]),
        .held_i         (column[Width*s+:Width]),
        .pivot_index_i,
        .pivot_inverse_i(pivot_inverse_i[s]),
        .masked_factor_i(factor[4*s+:4]),
        .free_value_i   (free_value_i[s]),
        .scalar_o       (scalar[4*s+:4])
      );

      ol_mayo_lane u_lane (
        .clk_i,
        .clear_i,
        .wipe_i,
        .read_i      (issue_i && (add_bank_d || op_i.fetch)),
        .read_addr_i (addr),
        .execute_i   (execute_q),
        .keep_i      (keep_q),
        .shift_i     (shift_q),
        .add_bank_i  (add_bank_q),
        .fetch_i     (fetch_q),
        .write_i     (write_q),
        .write_addr_i(addr_q),
        .scalar_i    (scalar_q),
        .bus_i       (bus_o[s]),
        .bus_x_i     (bus_x[s]),
        .bus_x2_i    (bus_x2[s]),
        .bus_x3_i    (bus_x3[s]),
        .cross_i     (cross_terms[Width*s+:Width]),
        .sum_o       (sums[s*Lanes+lane]),
        .held_o      (column[Width*s+:Width])
      );
    end

    if (Masked) begin : gen_masked
      ol_mayo_masked_product u_product (
        .clk_i,
        .resting_i     (clear_i || !crossed),
        .scalar_masks_i(masks_i.scalars[4*lane+:4]),
        .vector_masks_i(masks_i.vector),
        .scalar_i      (scalar),
        .scalar_o      (refreshed),
        .bus_i         (bus_o),
        .cross_i       (issue_i && addressed),
        .cross_o       (cross_terms)
      );
    end else begin : gen_unmasked
      assign refreshed   = '0;
      assign cross_terms = '0;
    end

    // Only the first o lanes ever hold a column of A.
    if (Masked && ol_mayo_pkg::HasSign && lane < ol_mayo_pkg::O) begin : gen_masked_factor
      ol_mayo_masked_factor u_factor (
        .clk_i,
        .clear_i (solver_rests_i),
        .masks_i (masks_i.factors[8*lane+:8]),
        .held_i  (column),
        .selector_i,
        .pivot_inverse_i,
        .picked_o(picked),
        .factor_o(factor)
      );
    end else begin : gen_no_masked_factor
      assign picked = '0;
      assign factor = '0;
    end
  end

`ifdef OL_ASSERT
  always @(posedge clk_i) begin
    if (!clear_i && issue_i) begin
      if (op_i.add_bank || op_i.write || op_i.fetch) assert (32'(op_i.slot) < ol_mayo_pkg::Slots);
      if (op_i.from_held || op_i.one_lane) assert (32'(op_i.lane) < Lanes);
      if (op_i.add_bank && write_q) assert (op_i.same_word == (addr == addr_q));
      // Forwarding takes the place of these, and so cannot go with them.
      if (forward) assert (!op_i.keep && !op_i.shift && !op_i.one_lane);
      // The two sources of `encoded` are joined by OR.
      assert (!(op_i.from_expander && op_i.from_key));
    end
  end
`endif
endmodule
