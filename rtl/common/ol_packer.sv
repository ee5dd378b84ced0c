// Joins pieces of 1 to InUnits units into packets of OutUnits-unit words, one piece per cycle as
// long as the output keeps up. A piece is zero above its count.
module ol_packer #(
  parameter int UnitBits = 8,
  parameter int InUnits  = 8,
  parameter int OutUnits = 8
) (
  input  logic                         clk_i,
  input  logic                         clear_i,  // withdraws and wipes a waiting word
  input  logic                         in_valid_i,
  output logic                         in_ready_o,
  input  logic [UnitBits*InUnits-1:0]  in_data_i,
  input  logic [$clog2(InUnits+1)-1:0] in_count_i,
  input  logic                         in_last_i,
  output logic                         out_valid_o,
  input  logic                         out_ready_i,
  output logic [UnitBits*OutUnits-1:0] out_data_o,
  output logic [$clog2(OutUnits):0]    out_count_o,
  output logic                         out_last_o
);
  if (UnitBits != 1 << $clog2(UnitBits) || OutUnits != 1 << $clog2(OutUnits)) begin : gen_bad_size
    $error("UnitBits and OutUnits must be powers of two");
  end

  localparam int Width = UnitBits * (InUnits + OutUnits - 1);
  localparam int Low = $clog2(OutUnits), Bits = $clog2(InUnits + OutUnits);

  logic [Width-1:0] units_q, piece;
  logic [Bits-1:0]  fill_q, left;
  logic             ending_q, whole, take, give;

  assign whole       = fill_q[Bits-1:Low] != '0;
  assign out_valid_o = whole || ending_q;
  assign out_data_o  = units_q[UnitBits*OutUnits-1:0];
  assign out_count_o = whole ? {1'b1, Low'(0)} : {1'b0, fill_q[Low-1:0]};
  assign out_last_o  = ending_q && fill_q <= Bits'(OutUnits);
  assign in_ready_o  = !ending_q && (!whole || (out_ready_i && fill_q >> Low == 1));

  assign take  = in_valid_i && in_ready_o;
  assign give  = out_valid_o && out_ready_i;
  assign left  = !give ? fill_q : whole ? fill_q - Bits'(OutUnits) : '0;
  assign piece = take ? Width'(in_data_i) << (UnitBits * fill_q[Low-1:0]) : '0;

  always_ff @(posedge clk_i)
    if (clear_i) {units_q, fill_q, ending_q} <= '0;
    else begin
      units_q  <= (give ? units_q >> (UnitBits * OutUnits) : units_q) | piece;
      fill_q   <= left + (take ? Bits'(in_count_i) : '0);
      ending_q <= take ? in_last_i : ending_q && !(give && out_last_o);
    end
endmodule
