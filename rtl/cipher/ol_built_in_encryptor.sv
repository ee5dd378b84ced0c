// Encrypts a block in every cycle, with the key that the generator wires into ol_key_polynomials.
// The pipeline has neither enable nor clear: the shell feeds it zeros between commands.
module ol_built_in_encryptor (
  input  logic                                     clk_i,
  input  logic                                     clear_i,
  input  ol_ram_pkg::wipe_t                        wipe_i,
  // The ports of a key, which this encryptor does not take
  input  logic                                     load_i,
  input  logic                                     key_valid_i,
  output logic                                     key_ready_o,
  input  logic [31:0]                              key_word_i,
  output logic                                     loaded_o,
  // Blocks
  output logic                                     ready_o,
  input  logic                                     start_pulse_i,
  input  logic [ol_config_pkg::PlaintextBits-1:0]  block_i,
  output logic                                     done_pulse_o,
  output logic [ol_config_pkg::CiphertextBits-1:0] block_o
);
  localparam int Groups = (ol_config_pkg::PlaintextBits + 7) / 8;

  logic [8*Groups-1:0]   x, x_q;
  logic [256*Groups-1:0] parities;
  logic                  unused_key;

  assign unused_key = ^{wipe_i, load_i, key_valid_i, key_word_i};
  assign {key_ready_o, loaded_o, ready_o} = 3'b001;
  assign x = (8 * Groups)'(block_i);

  always_ff @(posedge clk_i) x_q <= x;

  for (genvar g = 0; g < Groups; g++) begin : gen_groups
    ol_gf2_parities u_parities (.clk_i, .x_i(x[8*g+:8]), .parities_o(parities[256*g+:256]));
  end

  ol_key_polynomials u_key (.clk_i, .x_i(x_q), .parities_i(parities), .value_o(block_o));

  ol_delay #(.Cycles(3)) u_done (.clk_i, .clear_i, .data_i(start_pulse_i), .data_o(done_pulse_o));
endmodule
