// The arithmetic of AES (FIPS 197). Byte 0 of a block is its bits 7:0.
package ol_aes_pkg;
  function automatic logic [7:0] xtime(input logic [7:0] a);
    xtime = {a[6:0], 1'b0} ^ (a[7] ? 8'h1b : 8'h00);
  endfunction

  // Section 5.1.1. Powers of the generator x + 1 give the inverses: 1 / g^i = g^(255 - i).
  function automatic logic [8*256-1:0] sbox_table(input logic [7:0] offset);
    logic [8*256-1:0] powers;
    logic [7:0] a, b;
    a = 8'h01;
    for (int i = 0; i < 256; i++) begin
      powers[8*i+:8] = a;
      a = a ^ xtime(a);
    end
    sbox_table = {256{offset}};
    for (int i = 0; i < 255; i++) begin
      a = powers[8*i+:8];
      b = powers[8*(255-i)+:8];
      sbox_table[8*a+:8] = offset ^ b ^ {b[6:0], b[7]} ^ {b[5:0], b[7:6]} ^ {b[4:0], b[7:5]}
                         ^ {b[3:0], b[7:4]};
    end
  endfunction

  localparam logic [8*256-1:0] Sbox = sbox_table(8'h63);

  // The block that counter mode adds to the IV: a big-endian integer.
  function automatic logic [127:0] counter_block(input logic [15:0] index);
    counter_block = {index[7:0], index[15:8], 112'b0};
  endfunction
endpackage
