// One round of AES encryption (FIPS 197, section 5.1).
module ol_aes_round #(
  parameter bit MayMix  = 1'b1,  // a round that is never the last, or always the last,
  parameter bit MaySkip = 1'b1   // needs only one of the two paths
) (
  input  logic [127:0] state_i,
  input  logic [127:0] key_i,
  input  logic         last_i,
  output logic [127:0] state_o
);
  logic mix;
  assign mix = MayMix && !(MaySkip && last_i);

  for (genvar column = 0; column < 4; column++) begin : gen_column
    logic [7:0]  a[4];
    logic [31:0] plain, mixed;
    for (genvar row = 0; row < 4; row++) begin : gen_row
      ol_aes_sbox u_sbox (.byte_i(state_i[32*((column+row)%4)+8*row+:8]), .byte_o(a[row]));
      assign plain[8*row+:8] = a[row];
      assign mixed[8*row+:8] = ol_aes_pkg::xtime(a[row] ^ a[(row+1)%4]) ^ a[(row+1)%4]
                             ^ a[(row+2)%4] ^ a[(row+3)%4];
    end
    assign state_o[32*column+:32] = (mix ? mixed : plain) ^ key_i[32*column+:32];
  end
endmodule
