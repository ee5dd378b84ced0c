// The Size x Size systolic array. A pass of rows, one per cycle, comes out reduced, with its new
// pivot rows moved to the end. Passes can follow each other without a gap.
// Beside its j-th row come the j-th elements that the stages saw: the record, which replays the pass.
module ol_systemizer_array #(
  parameter int Bits    = 1,
  parameter int Modulus = 3,
  parameter int Size    = 8
) (
  input  logic                     clk_i,
  input  logic                     clear_i,   // wipes the delay lines only if held for a whole passage
  // Change these only while the array is empty
  input  logic [Size-1:0]          active_i,
  input  logic                     replay_i,  // follow record_i rather than the rows
  input  ol_systemizer_pkg::tags_t tags_i,
  input  logic [Bits*Size-1:0]     row_i, record_i,
  output ol_systemizer_pkg::tags_t tags_o,
  output logic [Bits*Size-1:0]     row_o, record_o
);
  localparam int Step = 2 + ol_gf_pkg::inverter_cycles(Bits);  // cycles from stage to stage

  logic [3:0]           tags[Size+1];
  logic [Bits*Size-1:0] rows[Size+1];

  assign tags[0] = tags_i;
  assign rows[0] = row_i;
  assign tags_o  = tags[Size];
  assign row_o   = rows[Size];

  for (genvar i = 0; i < Size; i++) begin : gen_stage
    // Without a reset, these two delay lines fit shift-register LUTs.
    logic [Bits-1:0]               replayed, element;
    logic [Bits*Step*(Size-i)-1:0] deskew_q;

    if (i == 0) begin : gen_no_skew
      assign replayed = record_i[Bits-1:0];
    end else begin : gen_skew
      logic [Bits*Step*i-1:0] skew_q;
      always_ff @(posedge clk_i) skew_q <= {record_i[Bits*i+:Bits], skew_q[Bits*Step*i-1:Bits]};
      assign replayed = skew_q[Bits-1:0];
    end

    assign element = replay_i ? replayed : rows[i][Bits*i+:Bits];

    ol_systemizer_stage #(.Bits(Bits), .Modulus(Modulus), .Size(Size)) u_stage (
      .clk_i, .clear_i, .active_i(active_i[i]), .element_i(element),
      .tags_i(tags[i]), .row_i(rows[i]), .tags_o(tags[i+1]), .row_o(rows[i+1])
    );

    always_ff @(posedge clk_i) deskew_q <= {element, deskew_q[Bits*Step*(Size-i)-1:Bits]};
    assign record_o[Bits*i+:Bits] = deskew_q[Bits-1:0];
  end
endmodule
