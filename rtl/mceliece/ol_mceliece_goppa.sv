// The Goppa polynomial: the minimal polynomial g of an element beta of GF(2^M)[y] / F(y).
// Systemizing the columns 1, beta, ..., beta^T leaves g's lower coefficients in the last one.
module ol_mceliece_goppa #(
  parameter int M           = 13,
  parameter int Modulus     = 'h201b,
  parameter int T           = 119,
  parameter int Middle      = 'h100,  // see ol_poly_multiplier
  parameter int Constant    = 1,
  parameter int Multipliers = 30,
  parameter int Size        = 2
) (
  input  logic                   clk_i,
  input  logic                   clear_i,  // needed between two elements
  input  ol_ram_pkg::wipe_t      wipe_i,
  // beta's T coefficients, from the constant up; the last starts the work
  input  logic                   beta_write_i,
  input  logic [M-1:0]           beta_i,
  input  logic                   beta_last_i,
  output logic                   busy_o,
  // g's T lower coefficients, likewise
  output logic                   g_write_o,
  output logic [$clog2(T+1)-1:0] g_degree_o,
  output logic [M-1:0]           g_o,
  output logic                   g_last_o,
  output logic                   singular_o  // with them: beta lies in a subfield, and g is void
);
  localparam int Bits = $clog2(T + 1), RowBits = $clog2(T), BankBits = $clog2(Size + 1);
  localparam int AddrBits = $clog2(T * ((T + Size - 1) / Size + 1));

  // Each power goes into a bank of the block buffer while the next is computed.
  typedef enum logic [2:0] {Idle, Store, Offer, AwaitProduct, AwaitSolution, Read} state_e;

  state_e              state_q;
  logic [M*T-1:0]      beta_q, power_q, product;
  logic [M*Size-1:0]   row_d, row_q, solution;
  logic [Bits-1:0]     exponent_q, index_q;
  logic [BankBits-1:0] bank_q;
  logic                multiplying, pull, solved, last_index, block_ends, unused;

  assign last_index = index_q == Bits'(T - 1);
  assign block_ends = bank_q == BankBits'(Size - 1) || exponent_q >= Bits'(T - 1);
  assign busy_o     = state_q != Idle;
  assign g_o        = solution[M-1:0];

  always_ff @(posedge clk_i)
    if (clear_i) begin
      {beta_q, row_q, exponent_q, index_q, bank_q} <= '0;
      power_q <= (M * T)'(1);
      state_q <= Idle;
    end else begin
      row_q <= row_d;
      if (beta_write_i) beta_q <= {beta_i, beta_q[M*T-1:M]};
      if (state_q == Store || state_q == Read || pull) index_q <= last_index ? '0 : index_q + 1'b1;
      case (state_q)
        Idle: if (beta_write_i && beta_last_i) state_q <= Store;
        Store:
          if (last_index && block_ends) state_q <= Offer;
          else if (last_index) state_q <= AwaitProduct;
        Offer: if (pull && last_index) state_q <= AwaitProduct;
        AwaitProduct:
          if (exponent_q == Bits'(T)) state_q <= AwaitSolution;
          else if (!multiplying) begin
            power_q    <= product;
            exponent_q <= exponent_q + 1'b1;
            bank_q     <= block_ends ? '0 : bank_q + 1'b1;
            state_q    <= Store;
          end
        default: if (last_index) state_q <= Idle;
      endcase
      // A singular matrix ends the systemizer's work before it has asked for every block.
      if (solved && (state_q == Offer || state_q == AwaitSolution)) state_q <= Read;
    end

  ol_poly_multiplier #(
    .Bits(M), .Modulus(Modulus), .Degree(T), .Middle(Middle), .Constant(Constant),
    .Multipliers(Multipliers)
  ) u_multiplier (
    .clk_i, .clear_i, .start_pulse_i(state_q == Store && index_q == '0 && exponent_q != Bits'(T)),
    .a_i(power_q), .b_i(beta_q), .busy_o(multiplying), .product_o(product)
  );

  for (genvar bank = 0; bank < Size; bank++) begin : gen_bank
    ol_ram_wiped #(.Width(M), .Depth(T), .Async(1'b1)) u_buffer (
      .clk_i, .wipe_i,
      .write_i     (state_q == Store && bank_q == BankBits'(bank)),
      .write_addr_i(index_q[RowBits-1:0]),
      .write_data_i(power_q[M*index_q+:M]),
      .read_addr_i (index_q[RowBits-1:0]),
      .read_data_o (row_d[M*bank+:M])
    );
  end

  logic regular;
  assign unused = ^{regular, solution};

  ol_systemizer #(.Bits(M), .Modulus(Modulus), .Size(Size), .Rows(T), .Columns(1)) u_systemizer (
    .clk_i, .clear_i, .wipe_i, .singular_o,
    .offer_i(state_q == Offer), .pull_o(pull), .row_i(row_q), .regular_o(regular), .done_o(solved),
    .read_addr_i(AddrBits'(index_q)), .read_data_o(solution)
  );

  ol_delay #(.Width(Bits + 2), .Cycles(2)) u_read_latency (
    .clk_i, .clear_i,
    .data_i({state_q == Read, last_index, index_q}), .data_o({g_write_o, g_last_o, g_degree_o})
  );
endmodule
