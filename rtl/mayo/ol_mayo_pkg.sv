// What the parts of the MAYO core share: sizes, the map of a bank, GF(16), the lanes'
// micro-operation and the mover's move. Every width follows from the parameter set.
package ol_mayo_pkg;
  function automatic int larger(input int a, input int b);
    larger = a > b ? a : b;
  endfunction

  // The width of an index into `count` things.
  function automatic int bits_for(input int count);
    bits_for = count > 1 ? $clog2(count) : 1;
  endfunction

  //// The parameter set, in the specification's letters

  localparam int N = ol_config_pkg::N;  // variables
  localparam int M = ol_config_pkg::M;  // equations
  localparam int O = ol_config_pkg::O;  // oil variables
  localparam int K = ol_config_pkg::K;  // vectors in a signature
  localparam int V = N - O;  // vinegar variables

  // The whipped map has a power of z for each pair of vectors.
  localparam int Exponents = K * (K + 1) / 2;

  localparam bit HasKeygen = ol_config_pkg::HasKeygen;
  localparam bit HasSign = ol_config_pkg::HasSign;
  localparam bit HasVerify = ol_config_pkg::HasVerify;
  localparam bit HasOil = HasKeygen || HasSign;  // the core holds the seed and O
  localparam bit HasVectors = HasSign || HasVerify;  // the core holds the k vectors

  // A hardened core keeps its control registers under parity, and each module's flipped_o says
  // that a parity is wrong. In any other core that output is low, and synthesis drops the parities.
  localparam bit Hardened = ol_config_pkg::Hardened;

  //// Masking

  // A secret is the sum of its shares. Whatever is public lies wholly in share 0.
  // Shares have no type here, since Yosys's read_verilog drops a package type's second dimension.
  localparam bit Masked = ol_config_pkg::Masked;
  localparam int Shares = Masked ? 2 : 1;
  localparam int MaskSeedBytes = ol_config_pkg::MaskSeedBytes;

  // The fresh bits of one cycle, by who takes them. Without masking they are all zero.
  localparam int HashMaskBits = 400;
  localparam int VinegarMaskBits = ol_config_pkg::VerifyAfterSign ? 8 * K : 1;

  typedef struct packed {
    logic [2*M-1:0] search;
    logic [15:0]    inverter;
    logic [M+4:0]   operands;
    logic [3:0]     free_value;
  } solver_masks_t;

  typedef struct packed {
    logic [4*M-1:0]                    vector;   // for the cross terms, and the same in every lane
    logic [4*ol_config_pkg::Lanes-1:0] scalars;
    logic [8*ol_config_pkg::Lanes-1:0] factors;
  } array_masks_t;

  typedef struct packed {
    logic [HashMaskBits-1:0] hash;
    logic [63:0]             word;
  } mover_masks_t;

  typedef struct packed {
    logic [VinegarMaskBits-1:0] vinegar;
    solver_masks_t solver;
    array_masks_t  lanes;
    mover_masks_t  mover;
  } masks_t;

  //// Lanes and banks

  // A "member" is one of the k vectors s_u, or one of the o columns of O. The lanes serve a group
  // of members at a time: member i belongs to lane i % Lanes, in group i / Lanes.
  localparam int Lanes = ol_config_pkg::Lanes;
  localparam int Members = larger(K, O);
  localparam int VectorGroups = (K + Lanes - 1) / Lanes;
  localparam int OilGroups = (O + Lanes - 1) / Lanes;
  localparam int Groups = larger(VectorGroups, HasOil ? OilGroups : 0);

  // Each group has these slots in every bank, with an m-vector in each:
  //
  //   0     to n - 1        the partial sums Q
  //   n     to n + k - 1    the pair products B
  //   n + k to n + 2k - 1   M, when signing
  //   n     to n + o - 1    O' (P1 O + P2), when making a key
  //
  // Once Q and B are spent, A takes slots 0 to k - 1 and y takes slot k.
  localparam int Slots = N + larger(HasSign ? 2 * K : K, HasKeygen ? O : 0);

  // A small verifier has ol_mayo_folding_lane, whose bank holds only two rows of Q, and y.
  localparam bit Folded = ol_config_pkg::Folded;
  localparam int BankDepth = Folded ? 2 * K + 1 : Slots * Groups;

  localparam int RowBits = bits_for(N);
  localparam int EquationBits = bits_for(M);
  localparam int ExponentBits = bits_for(Exponents);
  localparam int MemberBits = bits_for(Members);
  localparam int LaneBits = bits_for(Lanes);
  localparam int GroupBits = bits_for(Groups);
  localparam int SlotBits = bits_for(Slots);
  localparam int AddrBits = bits_for(BankDepth);

  localparam logic [SlotBits-1:0] PairSlot = SlotBits'(N);
  localparam logic [SlotBits-1:0] MSlot = SlotBits'(N + K);
  localparam logic [SlotBits-1:0] YSlot = SlotBits'(K);

  localparam logic [RowBits-1:0] LastVinegarRow = RowBits'(V - 1);
  localparam logic [RowBits-1:0] FirstOilRow = RowBits'(V);
  localparam logic [RowBits-1:0] LastRow = RowBits'(N - 1);
  localparam logic [ExponentBits-1:0] LastExponent = ExponentBits'(Exponents - 1);
  localparam logic [MemberBits-1:0] LastVector = MemberBits'(K - 1);
  localparam logic [MemberBits-1:0] LastOilColumn = MemberBits'(O - 1);
  localparam logic [LaneBits-1:0] LastLane = LaneBits'(Lanes - 1);
  localparam logic [GroupBits-1:0] LastVectorGroup = GroupBits'(VectorGroups - 1);
  localparam logic [GroupBits-1:0] LastOilGroup = GroupBits'(OilGroups - 1);

  // These two are tables, because a divider would be far larger.
  function automatic logic [GroupBits-1:0] group_of(input logic [MemberBits-1:0] member);
    group_of = '0;
    for (int i = 0; i < Members; i++) begin
      if (member == MemberBits'(i)) group_of = GroupBits'(i / Lanes);
    end
  endfunction

  function automatic logic [LaneBits-1:0] lane_of(input logic [MemberBits-1:0] member);
    lane_of = '0;
    for (int i = 0; i < Members; i++) begin
      if (member == MemberBits'(i)) lane_of = LaneBits'(i % Lanes);
    end
  endfunction

  //// GF(16) = GF(2)[x] / (x^4 + x + 1). Bit i of an element is the coefficient of x^i.

  function automatic logic [3:0] multiply(input logic [3:0] a, input logic [3:0] b);
    logic [3:0] ax, ax2, ax3;  // a times x, x^2 and x^3
    ax       = {a[2], a[1], a[0] ^ a[3], a[3]};
    ax2      = {a[1], a[0] ^ a[3], a[3] ^ a[2], a[2]};
    ax3      = {a[0] ^ a[3], a[3] ^ a[2], a[2] ^ a[1], a[1]};
    multiply = ({4{b[0]}} & a) ^ ({4{b[1]}} & ax) ^ ({4{b[2]}} & ax2) ^ ({4{b[3]}} & ax3);
  endfunction

  // a^14, which leaves zero as it is.
  function automatic logic [3:0] invert(input logic [3:0] a);
    logic [3:0] a2, a4, a8;
    a2     = multiply(a, a);
    a4     = multiply(a2, a2);
    a8     = multiply(a4, a4);
    invert = multiply(multiply(a2, a4), a8);
  endfunction

  // Multiplies each element of an m-vector by x. Element e lies in bits 4e to 4e + 3.
  function automatic logic [4*M-1:0] times_x(input logic [4*M-1:0] vector);
    logic [4*M-1:0] carries;  // each element's x^4, which is x + 1
    carries = (vector >> 3) & {M{4'b0001}};
    times_x = ((vector << 1) & {M{4'b1110}}) ^ (carries << 1) ^ carries;
  endfunction

  // f(z) = z^m + its tail, whose coefficient of z^j is element j.
  localparam int TailTerms = ol_config_pkg::TailTerms;
  localparam logic [4*TailTerms-1:0] Tail = ol_config_pkg::Tail;

  // The emulsifier: z * vector modulo f(z). Each element moves up, and z^m comes back as the tail.
  function automatic logic [4*M-1:0] times_z(input logic [4*M-1:0] vector);
    logic [4*TailTerms-1:0] overflow;
    for (int j = 0; j < TailTerms; j++) begin
      overflow[4*j+:4] = multiply(vector[4*M-1-:4], Tail[4*j+:4]);
    end
    times_z = (vector << 4) ^ (4 * M)'(overflow);
  endfunction

  //// The lanes' work

  // The phases, in the order in which any command takes them. A ' is a transpose. Key generation
  // puts the columns of O in the place of the s_u, and signing puts the vinegar vectors there.
  typedef enum logic [3:0] {
    Idle,
    ClearOil,      // Q_u[i] = 0 in the oil rows, where a vinegar vector leaves nothing.
    P3Rows,        // Q_u[i] = the sum of P3[i][j] s_u[j], as the public key arrives.
    P1Rows,        // Q_u[i] = the sum of P1[i][j] s_u[j].
    P2Rows,        // Q_u[i] gains P2[i][j] s_u[j], which completes Q_u = P s_u.
    Linear,        // Q_0[i] gains lambda[i], round 3's linear term.
    PairProducts,  // B(u, w) = s_u' Q_w.
    P1Columns,     // Q_u[j] gains P1[i][j] s_u[i], which gives (P1 + P1') s_u.
    P2Columns,     // Q_u[j] gains P2[i][j] s_u[i], which gives P2' s_u in the oil rows.
    OilProducts,   // M_w = Q_w' (O; I), which is v_w' L. To make a key, O' (P1 O + P2).
    EmulsifyY,     // y = t + the sum of z^Z[u][w] B(u, w). A good signature gives zero.
    EmulsifyA,     // Builds A from the M_w.
    Eliminate,     // Solves A x = y.
    Assemble,      // s_u = (v_u + O x_u, x_u) goes out.
    Publish        // P3 goes out.
  } phase_e;

  // What each lane multiplies the bus by. Its member is u.
  localparam logic [2:0] ScalarZero = 3'd0;
  localparam logic [2:0] ScalarVector = 3'd1;  // s_u[row]
  localparam logic [2:0] ScalarOil = 3'd2;  // O[row][u], with the identity matrix below O
  localparam logic [2:0] ScalarUnit = 3'd3;  // 1 in lane 0, and 0 in the others
  localparam logic [2:0] ScalarColumn = 3'd4;  // what clears the pivot row in the held column
  localparam logic [2:0] ScalarY = 3'd5;  // the same for y, plus r if the column has no pivot

  // A micro-operation. All zeros does nothing. With `execute`, every lane computes
  //
  //   sum = (keep ? sum : shift ? z * sum : 0) + (add_bank ? bank[slot] : 0) + scalar * bus
  //
  // ol_mayo_array has the timing.
  typedef struct packed {
    logic [SlotBits-1:0]  slot;
    logic [GroupBits-1:0] group;
    logic [AddrBits-1:0]  addr;            // of that slot in a bank; the sequencer adds this
    logic                 same_word;       // as in the operation before; and this
    logic [LaneBits-1:0]  lane;            // for from_held and one_lane
    logic [RowBits-1:0]   row;             // of the scalars
    logic [2:0]           scalars;         // one of the codes above
    // The lanes
    logic                 execute;
    logic                 keep;
    logic                 shift;
    logic                 add_bank;
    logic                 one_lane;        // only `lane` obeys add_bank and crossed
    logic                 crossed;         // both factors are in shares, so there are cross terms
    logic                 write;           // bank[slot] = the new sum
    logic                 fetch;           // held = bank[slot]
    // The bus takes the sum of these, or keeps its value if there is none
    logic                 from_expander;   // the next entry of P1, P2 or lambda
    logic                 from_key;        // the next entry of P3
    logic                 from_target;     // t
    logic                 from_held;       // what `lane` has fetched
    // The expander and the vector port
    logic                 start_matrices;  // the expander starts again at P1
    logic                 start_linear;    // the expander starts at lambda
    logic                 publish;         // lane 0's sum is an entry of P3
    logic                 judge;           // lane 0's sum is zero if the signature is good
    // The folding lane
    logic                 await_fold;      // waits until every finished row is in y
    logic                 fold;            // the row has ended, and these scalars are its factors
    // The solver and the assembler
    logic                 open_column;     // takes the column's element of r
    logic                 find_pivot;      // looks at the column on the bus
    logic                 commit_pivot;    // records the pivot, and adds e_p to the bus
    logic                 recall;          // reads the next element of x
    logic                 emit;            // sends element `row` of the signature's vector `slot`
  } op_t;

  // A step of the fold: sum = (keep ? sum : shift ? z * sum : 0) + s_u[i] Q_w[i].
  typedef struct packed {
    logic                  busy;      // there is a step
    logic                  half;      // of the bank that gathers; the other is folded
    logic [MemberBits-1:0] u;
    logic [MemberBits-1:0] w;
    logic                  keep;
    logic                  shift;
    logic                  writes_y;  // the last step adds no product, and writes the sum to y
    logic                  add_y;     // it adds what y held
  } fold_t;

  //// The mover's work

  // The mover's store, in 64-bit words. In this order, each hash input is one run of it.
  localparam int SeedWords = ol_config_pkg::SeedBytes / 8;  // a salt is as long
  localparam int DigestAddr = 0;
  localparam int SaltAddr = DigestAddr + ol_config_pkg::DigestBytes / 8;
  localparam int SeedAddr = SaltAddr + SeedWords;
  localparam int StoreDepth = HasOil ? SeedAddr + SeedWords : SeedAddr;
  localparam int StoreBits = bits_for(StoreDepth);

  // The strings of a move are the rows of O, the k vectors or the entries of P3. The pieces of a
  // string are at most a vector's elements, the store's words or an entry's words.
  localparam int StringBits = bits_for(larger(larger(V, K), O * (O + 1) / 2));
  localparam int PieceBits = bits_for(larger(larger(N, StoreDepth), (M + 15) / 16));

  // A move has one source.
  typedef struct packed {
    logic in;         // the input stream
    logic hash;
    logic entropy;
    logic store;
    logic port;       // entries of P3
    logic attempt;    // the specification's ctr
    logic signature;  // the assembler's elements
    logic zeros;
  } sources_t;

  // It can have several sinks at once.
  typedef struct packed {
    logic hash;
    logic store;
    logic public_seed;  // the expander's key for P1 and P2
    logic linear_key;   // the expander's key and IV for lambda
    logic oil;          // the transposer's rows of O
    logic vectors;      // the transposer's k vectors
    logic port;         // t, or entries of P3
    logic random;       // r, for the solver
    logic spare;        // the half byte after an odd number of elements, which must be zero
    logic out;          // the output stream
  } sinks_t;

  // A move is some strings of nibbles, all of one length. Each travels in pieces of `width`
  // nibbles and a last one of `tail`. If a string is a single piece, the two are equal.
  typedef struct packed {
    logic [StringBits-1:0] last_string;
    logic [PieceBits-1:0]  last_piece;
    logic [4:0]            width;
    logic [4:0]            tail;
  } shape_t;

  localparam int ShapeBits = StringBits + PieceBits + 2 * 5;

  // All zeros is no move.
  typedef struct packed {
    sources_t             source;
    sinks_t               sinks;
    shape_t               shape;
    logic [StoreBits-1:0] store_addr;   // of the first piece
    logic                 any_length;   // runs to the end of its packet, whatever the shape
    logic                 ends_source;  // drops the rest of the input word, or of the hash
    logic                 ends_sink;    // the hash input or the output packet ends here
  } move_t;
endpackage
