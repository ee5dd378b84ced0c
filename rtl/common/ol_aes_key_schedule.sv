// Steps through the round keys of AES-128 (FIPS 197, section 5.2), one per cycle of step_i.
module ol_aes_key_schedule (
  input  logic         clk_i,
  input  logic         clear_i,
  input  logic         step_i,
  input  logic         first_i,  // with step_i: start over, and show round key 1 next
  input  logic [127:0] key_i,
  output logic [127:0] round_key_o
);
  logic [127:0] previous;
  logic [31:0]  substituted, w0, w1, w2, w3;
  logic [7:0]   rcon, rcon_q;

  assign previous = first_i ? key_i : round_key_o;
  assign rcon     = first_i ? 8'h01 : rcon_q;

  for (genvar b = 0; b < 4; b++) begin : gen_sbox
    ol_aes_sbox u_sbox (.byte_i(previous[96+8*((b+1)%4)+:8]), .byte_o(substituted[8*b+:8]));
  end

  assign w0 = previous[31:0] ^ substituted ^ {24'b0, rcon};
  assign w1 = previous[63:32] ^ w0;
  assign w2 = previous[95:64] ^ w1;
  assign w3 = previous[127:96] ^ w2;

  always_ff @(posedge clk_i)
    if (clear_i) {round_key_o, rcon_q} <= '0;
    else if (step_i) {round_key_o, rcon_q} <= {w3, w2, w1, w0, ol_aes_pkg::xtime(rcon)};
endmodule
