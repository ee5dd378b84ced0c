// One round of Keccak-f[1600] (FIPS 202, section 3.3). Lane (x, y) is bits 64 * (x + 5y) and up.
module ol_keccak_round (
  input  logic [1599:0] state_i,
  input  logic [4:0]    round_i,
  output logic [1599:0] state_o
);
  // Algorithm 5: bit j of a round's seven goes to position 2^j - 1 of lane (0, 0).
  function automatic logic [8*32-1:0] round_constants(input int rounds);
    logic [7:0] lfsr;
    lfsr = 8'h01;
    round_constants = '0;
    for (int round = 0; round < rounds; round++) begin
      for (int j = 0; j < 7; j++) begin
        round_constants[8*round+j] = lfsr[0];
        lfsr = {lfsr[6:0], 1'b0} ^ (lfsr[7] ? 8'h71 : 8'h00);
      end
    end
  endfunction

  // Algorithm 2: how far rho rotates a lane.
  function automatic int rotation(input int lane);
    int x, y, next_y;
    x = 1;
    y = 0;
    rotation = 0;
    for (int t = 0; t < 24; t++) begin
      if (x + 5 * y == lane) rotation = ((t + 1) * (t + 2) / 2) % 64;
      next_y = (2 * x + 3 * y) % 5;
      x = y;
      y = next_y;
    end
  endfunction

  localparam logic [8*32-1:0] RoundConstants = round_constants(24);

  logic [63:0] parity[5], effect[5], moved[25], iota;
  logic [6:0]  constant_bits;

  assign constant_bits = RoundConstants[{round_i, 3'b0}+:7];
  always_comb begin
    iota = '0;
    for (int j = 0; j < 7; j++) iota[(1<<j)-1] = constant_bits[j];
  end

  for (genvar x = 0; x < 5; x++) begin : gen_theta
    assign parity[x] = state_i[64*x+:64] ^ state_i[64*(x+5)+:64] ^ state_i[64*(x+10)+:64]
                     ^ state_i[64*(x+15)+:64] ^ state_i[64*(x+20)+:64];
    assign effect[x] = parity[(x+4)%5] ^ {parity[(x+1)%5][62:0], parity[(x+1)%5][63]};
  end

  for (genvar lane = 0; lane < 25; lane++) begin : gen_lane
    localparam int X = lane % 5, Y = lane / 5, Rho = rotation(lane);
    logic [63:0] mixed;
    assign mixed = state_i[64*lane+:64] ^ effect[X];
    assign moved[Y+5*((2*X+3*Y)%5)] = (mixed << Rho) | (mixed >> (64 - Rho));
    assign state_o[64*lane+:64] = moved[lane] ^ (~moved[(X+1)%5+5*Y] & moved[(X+2)%5+5*Y])
                                ^ (lane == 0 ? iota : 64'b0);
  end
endmodule
