// Cuts a stream of InUnits-unit words into pieces of count_i units, one piece per cycle as long as
// the input keeps up. It has no latency and takes a word only when the piece needs it. The output
// above count_i units is unspecified.
module ol_gearbox #(
  parameter int UnitBits = 4,
  parameter int InUnits  = 16,
  parameter int MinCount = 1,
  parameter int MaxCount = 16
) (
  input  logic                          clk_i,
  input  logic                          clear_i,  // drops and wipes what is left of earlier words
  input  logic                          in_valid_i,
  output logic                          in_ready_o,
  input  logic [UnitBits*InUnits-1:0]   in_data_i,
  input  logic [$clog2(MaxCount+1)-1:0] count_i,
  output logic                          out_valid_o,
  input  logic                          out_ready_i,
  output logic [UnitBits*MaxCount-1:0]  out_data_o
);
  if (MinCount < 1 || MaxCount < MinCount || InUnits + MaxCount < 3) begin : gen_bad_counts
    $error("Counts must satisfy 1 <= MinCount <= MaxCount, and a word or piece must have two units");
  end

  localparam int Kept       = (InUnits > MaxCount ? InUnits : MaxCount) - 1;
  localparam int MaxSpent   = MinCount > InUnits ? Kept + InUnits - MinCount : Kept;  // at an output
  localparam int ShiftBits  = $clog2(MaxSpent + 1);
  localparam int Bits       = $clog2(Kept + InUnits + MaxCount + 1);
  localparam int WindowBits = UnitBits * (Kept + InUnits);

  logic [UnitBits*Kept-1:0] kept_q;   // the newest units taken
  logic [Bits-1:0]          spent_q;  // how many of them have gone out
  logic [Bits-1:0]          piece_end;
  logic [WindowBits-1:0]    window, shifted;
  logic                     needs_word, reachable, take, give;

  assign window      = {in_data_i, kept_q};
  assign piece_end   = spent_q + Bits'(count_i);
  assign needs_word  = piece_end > Bits'(Kept);
  assign reachable   = MaxCount <= InUnits || piece_end <= Bits'(Kept + InUnits);
  assign out_valid_o = !needs_word || (in_valid_i && reachable);
  assign in_ready_o  = needs_word && (out_ready_i || !reachable);
  assign take        = in_valid_i && in_ready_o;
  assign give        = out_valid_o && out_ready_i;

  // The longest shift comes first, so that later stages are narrower.
  always_comb begin
    shifted = window;
    for (int b = ShiftBits - 1; b >= 0; b--) if (spent_q[b]) shifted = shifted >> (UnitBits << b);
  end
  assign out_data_o = shifted[UnitBits*MaxCount-1:0];

  always_ff @(posedge clk_i)
    if (clear_i) begin
      kept_q  <= '0;
      spent_q <= Bits'(Kept);
    end else begin
      if (take) kept_q <= window[WindowBits-1-:UnitBits*Kept];
      spent_q <= (give ? piece_end : spent_q) - (take ? Bits'(InUnits) : '0);
    end
endmodule
