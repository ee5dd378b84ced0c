// What the parts of the MAYO core share: sizes, the bank map, GF(16) and the micro-operation.
package ol_mayo_pkg;
  localparam int N     = ol_config_pkg::N;
  localparam int M     = ol_config_pkg::M;
  localparam int O     = ol_config_pkg::O;
  localparam int K     = ol_config_pkg::K;
  localparam int V     = N - O;
  localparam int Lanes = ol_config_pkg::Lanes;

  localparam bit HasOil     = ol_config_pkg::HasKeygen || ol_config_pkg::HasSign;
  localparam bit HasVectors = ol_config_pkg::HasSign || ol_config_pkg::HasVerify;

  // A command that only ol_mayo_checked_core gives: VERIFY with a digest in place of the message.
  localparam logic [3:0] CmdVerifyDigest = 4'd15;

  // The lanes serve the k vectors s_u, or the o columns of O, a group of `Lanes` at a time.
  localparam int VectorGroups = (K + Lanes - 1) / Lanes;
  localparam int OilGroups    = (O + Lanes - 1) / Lanes;
  localparam int Groups       = HasOil && OilGroups > VectorGroups ? OilGroups : VectorGroups;

  // The slots of a bank, for each group: n partial sums, then the pair products, then M.
  // Once the partial sums are spent, A takes slots 0 to k - 1 and y the next.
  localparam int PairSlots = ol_config_pkg::HasSign ? 2 * K : K;
  localparam int Slots     = N + (ol_config_pkg::HasKeygen && O > PairSlots ? O : PairSlots);
  localparam int BankDepth = Slots * Groups;
  localparam int AddrBits  = $clog2(BankDepth);
  localparam int WipeDepth = BankDepth > K * O ? BankDepth : K * O;
  localparam int WipeBits  = $clog2(WipeDepth);

  localparam logic [7:0] PairSlot = 8'(N);
  localparam logic [7:0] MSlot    = 8'(N + K);
  localparam logic [7:0] YSlot    = 8'(K);

  function automatic logic [4:0] group_of(input logic [4:0] index);
    group_of = '0;
    for (int i = 0; i < Groups * Lanes; i++) if (index == 5'(i)) group_of = 5'(i / Lanes);
  endfunction

  function automatic logic [4:0] lane_of(input logic [4:0] index);
    lane_of = '0;
    for (int i = 0; i < Groups * Lanes; i++) if (index == 5'(i)) lane_of = 5'(i % Lanes);
  endfunction

  // GF(16) = GF(2)[x] / (x^4 + x + 1)
  function automatic logic [3:0] multiply(input logic [3:0] a, input logic [3:0] b);
    multiply = ({4{b[0]}} & a)
             ^ ({4{b[1]}} & {a[2:1], a[0] ^ a[3], a[3]})
             ^ ({4{b[2]}} & {a[1], a[0] ^ a[3], a[3] ^ a[2], a[2]})
             ^ ({4{b[3]}} & {a[0] ^ a[3], a[3] ^ a[2], a[2] ^ a[1], a[1]});
  endfunction

  // a^14, which leaves zero as it is
  function automatic logic [3:0] invert(input logic [3:0] a);
    logic [3:0] a2, a4;
    a2     = multiply(a, a);
    a4     = multiply(a2, a2);
    invert = multiply(multiply(a2, a4), multiply(a4, a4));
  endfunction

  // The steps of an operation, in the order in which any operation takes them.
  typedef enum logic [3:0] {
    Idle, ClearOil, P3Rows, P1Rows, P2Rows, Linear, PairProducts, P1Columns, P2Columns,
    OilProducts, EmulsifyY, EmulsifyA, Eliminate, Assemble, Publish
  } phase_e;

  // What each lane multiplies the bus by.
  localparam logic [2:0] ScalarVector = 3'd1;  // s_u[row]
  localparam logic [2:0] ScalarOil    = 3'd2;  // O[row][u], with the identity matrix below O
  localparam logic [2:0] ScalarUnit   = 3'd3;  // 1 in lane 0, else 0
  localparam logic [2:0] ScalarColumn = 3'd4;  // what clears the pivot row in the held column
  localparam logic [2:0] ScalarY      = 3'd5;  // the same for y, plus r if there is no pivot

  // A micro-operation; all zeros does nothing. With `execute`, every lane computes
  //   sum = (keep ? sum : shift ? z * sum : 0) + (add_bank ? bank[slot] : 0) + scalar * bus.
  // A word that `fetch` holds can go on the bus from the second operation after it.
  typedef struct packed {
    logic [7:0] slot;
    logic [4:0] group;
    logic [4:0] lane;            // for from_held and one_lane
    logic [7:0] row;             // of the scalars
    logic [2:0] scalars;
    // The lanes
    logic       execute;
    logic       keep;
    logic       shift;
    logic       add_bank;
    logic       one_lane;        // only `lane` obeys add_bank
    logic       write;           // bank[slot] = sum
    logic       fetch;           // held = bank[slot]
    // The bus takes the sum of these, or keeps its value if there is none
    logic       from_expander;
    logic       from_key;        // an entry of P3
    logic       from_target;
    logic       from_held;
    // The expander and the vector port
    logic       start_matrices;
    logic       start_linear;
    logic       publish;         // lane 0's sum is an entry of P3
    logic       judge;           // lane 0's sum is zero for a good signature
    // The solver
    logic       open_column;
    logic       find_pivot;
    logic       commit_pivot;
    logic       recall;
    logic       emit;            // an element of the signature's vector `slot`
  } op_t;

  // The mover's sources and sinks. A word can go to several sinks at once.
  localparam logic [2:0] FromInput     = 3'd1;
  localparam logic [2:0] FromHash      = 3'd2;
  localparam logic [2:0] FromEntropy   = 3'd3;
  localparam logic [2:0] FromStore     = 3'd4;
  localparam logic [2:0] FromPort      = 3'd5;
  localparam logic [2:0] FromAttempt   = 3'd6;
  localparam logic [2:0] FromSignature = 3'd7;

  typedef struct packed {
    logic hash;
    logic store;
    logic public_seed;
    logic linear_key;
    logic oil;
    logic vectors;
    logic port;
    logic random;  // r, for the solver
    logic spare;   // the half byte after an odd number of elements
    logic out;
  } sinks_t;

  // A move of some strings of nibbles, each in pieces of `width` and a last one of `tail`.
  // If a string is a single piece, the two are equal.
  typedef struct packed {
    logic [2:0] source;       // zero for no move
    sinks_t     sinks;
    logic [4:0] store_addr;
    logic [7:0] last_string;
    logic [7:0] last_piece;
    logic [4:0] width;
    logic [4:0] tail;
    logic       any_length;   // the message: runs to the end of its packet
    logic       zeros;        // padding: needs nothing from the source
    logic       ends_source;  // drops the rest of the input word, or of the hash
    logic       ends_sink;    // the hash input or the output packet ends here
  } move_t;

  // The mover's store, in 64-bit words. In this order, each hash input is one run of it.
  localparam int DigestAddr = 0;
  localparam int SaltAddr   = DigestAddr + ol_config_pkg::DigestBytes / 8;
  localparam int SeedAddr   = SaltAddr + ol_config_pkg::SeedBytes / 8;
  localparam int StoreDepth = SeedAddr + (HasOil ? ol_config_pkg::SeedBytes / 8 : 0);
endpackage
