// The two linear systems of key generation: beta gives the Goppa polynomial, and the support then
// gives the matrix whose systematic form is the public key.
module ol_mceliece_generator (
  input  logic                                        clk_i,
  input  logic                                        clear_i,  // also between attempts
  input  ol_ram_pkg::wipe_t                           wipe_i,
  // See ol_mceliece_goppa
  input  logic                                        beta_write_i, beta_last_i,
  input  logic [ol_mceliece_pkg::M-1:0]               beta_i,
  output logic                                        solving_o,
  output logic                                        g_write_o, g_last_o, g_singular_o,
  output logic [$clog2(ol_mceliece_pkg::T+1)-1:0]     g_degree_o,
  output logic [ol_mceliece_pkg::M-1:0]               g_o,
  // See ol_mceliece_matrix and ol_systemizer
  input  logic                                        matrix_pulse_i,
  output logic                                        ask_o,
  output logic [ol_mceliece_pkg::M:0]                 position_o,
  input  logic                                        answer_i,
  input  logic [ol_mceliece_pkg::M:0]                 position_i,
  input  logic [ol_mceliece_pkg::M-1:0]               alpha_i, inverse_i,
  output logic                                        regular_o, reduced_o, singular_o,
  // See ol_mceliece_key_reader
  input  logic                                        send_i,
  output logic                                        out_valid_o,
  input  logic                                        out_ready_i,
  output logic [ol_config_pkg::NH-1:0]                out_data_o,
  output logic [$clog2(ol_config_pkg::NH/8+1)-1:0]    out_bytes_o,
  output logic                                        out_last_o, sent_o
);
  localparam int M = ol_mceliece_pkg::M, T = ol_mceliece_pkg::T, N = ol_mceliece_pkg::N;
  localparam int Rows = ol_mceliece_pkg::Rows, Columns = N - Rows, NH = ol_config_pkg::NH;
  localparam int Modulus = ol_config_pkg::Modulus;
  localparam int AddrBits = $clog2(Rows * ((Rows + NH - 1) / NH + (Columns + NH - 1) / NH));

  logic [AddrBits-1:0] read_addr;
  logic [NH-1:0]       row, read_data;
  logic                offer, pull;

  ol_mceliece_goppa #(
    .M(M), .Modulus(Modulus), .T(T), .Middle(ol_config_pkg::Middle),
    .Constant(ol_config_pkg::Constant), .Multipliers(ol_config_pkg::PolyMultipliers),
    .Size(ol_config_pkg::NR)
  ) u_goppa (
    .clk_i, .clear_i, .wipe_i, .beta_write_i, .beta_i, .beta_last_i,
    .g_write_o, .g_degree_o, .g_o, .g_last_o, .busy_o(solving_o), .singular_o(g_singular_o)
  );

  ol_mceliece_matrix #(.M(M), .Modulus(Modulus), .T(T), .N(N), .Size(NH)) u_matrix (
    .clk_i, .clear_i, .ask_o, .position_o, .answer_i, .position_i, .alpha_i, .inverse_i,
    .start_pulse_i(matrix_pulse_i), .offer_o(offer), .pull_i(pull), .row_o(row)
  );

  ol_systemizer #(.Bits(1), .Modulus(3), .Size(NH), .Rows(Rows), .Columns(Columns)) u_systemizer (
    .clk_i, .clear_i, .wipe_i, .regular_o, .singular_o, .done_o(reduced_o),
    .offer_i(offer), .pull_o(pull), .row_i(row), .read_addr_i(read_addr), .read_data_o(read_data)
  );

  ol_mceliece_key_reader #(.Rows(Rows), .Columns(Columns), .Size(NH), .AddrBits(AddrBits)) u_reader (
    .clk_i, .clear_i, .wipe_i, .out_valid_o, .out_ready_i, .out_data_o, .out_bytes_o, .out_last_o,
    .run_i(send_i), .read_addr_o(read_addr), .read_data_i(read_data), .done_o(sent_o)
  );
endmodule
