// What the parts of the Classic McEliece core share: sizes, phases and the mover's moves.
package ol_mceliece_pkg;
  localparam int M    = ol_config_pkg::M;
  localparam int T    = ol_config_pkg::T;
  localparam int N    = ol_config_pkg::N;
  localparam int Rows = M * T;

  localparam bit HasPrivateKey = ol_config_pkg::HasKeygen || ol_config_pkg::HasDecap;
  localparam bit HasErrors     = ol_config_pkg::HasEncap || ol_config_pkg::HasDecap;

  localparam int ErrorWords = (N + 63) / 64;

  // The mover's store, in 64-bit words. Attempts take turns at the two seeds.
  localparam int SeedAddr         = 0;
  localparam int ConfirmationAddr = 8;
  localparam int SyndromeAddr     = 12;
  localparam int RejectionAddr    = SyndromeAddr + (Rows + 63) / 64;
  localparam int StoreDepth       = ol_config_pkg::HasDecap ? RejectionAddr + ErrorWords
                                  : ol_config_pkg::HasEncap ? RejectionAddr : ConfirmationAddr;

  // The numbers that the shell's phase counter goes by; zero is loading and hashing.
  localparam logic [3:0] PhaseGoppa    = 4'd1;
  localparam logic [3:0] PhaseOrdering = 4'd2;
  localparam logic [3:0] PhaseFft      = 4'd3;
  localparam logic [3:0] PhaseLeft     = 4'd4;
  localparam logic [3:0] PhaseRight    = 4'd5;
  localparam logic [3:0] PhaseOutput   = 4'd6;
  localparam logic [3:0] PhaseTables   = 4'd7;
  localparam logic [3:0] PhaseDraw     = 4'd8;
  localparam logic [3:0] PhaseEncode   = 4'd9;
  localparam logic [3:0] PhaseSums     = 4'd10;
  localparam logic [3:0] PhaseLocator  = 4'd11;
  localparam logic [3:0] PhaseRoots    = 4'd12;
  localparam logic [3:0] PhaseCheck    = 4'd13;

  // The mover's sources and sinks. A word can go to several sinks at once.
  typedef struct packed {
    logic in;
    logic entropy;
    logic hash;
    logic store;
    logic errors;   // e; with `store` as well, e if the ciphertext is accepted and else the store
    logic encoder;  // the syndrome, while the encoder reads the input
    logic prefix;   // what comes before the seed in its hash
    logic literal;
    logic pivots;   // the pivot word of a systematic key
  } sources_t;

  typedef struct packed {
    logic hash;
    logic store;
    logic out;
    logic ordering;
    logic beta;
    logic goppa;
    logic sampler;
    logic decoder;
    logic confirm;  // compared with the store
  } sinks_t;

  // A move of some bytes, in pieces of `width` and a last one of `tail`.
  typedef struct packed {
    sources_t    source;       // zero for no move
    sinks_t      sinks;
    logic [8:0]  store_addr;
    logic        single;       // there is only the last piece
    logic [16:0] last_but_one;
    logic [3:0]  width;
    logic [3:0]  tail;
    logic [1:0]  literal;
    logic        shuffles;     // ends early, once the ordering is done
    logic        ends_source;  // drops the rest of the input word, or of the hash
    logic        ends_sink;    // the hash input or the output packet ends here
  } move_t;
endpackage
