// A two-word buffer that passes one word a cycle with every output driven by a register.
// A word on offer holds still until it is taken. Only clear_i may withdraw it.
// out_data_o is zero while nothing is on offer.
module ol_stream_skid #(
  parameter int Width = 32
) (
  input  logic             clk_i,
  input  logic             clear_i,  // wipes both words, and any that enters in this cycle
  input  logic             drop_i,   // the same, but spares the word on offer
  input  logic             admit_i,  // in_ready_o is low in the cycle after this is low
  // Upstream
  input  logic             in_valid_i,
  output logic             in_ready_o,
  input  logic [Width-1:0] in_data_i,
  // Downstream
  output logic             out_valid_o,
  input  logic             out_ready_i,
  output logic [Width-1:0] out_data_o
);
  logic             ready_q, full_d, full_q, spare_full_d, spare_full_q;
  logic [Width-1:0] data_q, spare_q;
  logic             flush, take, waiting, advance;

  assign flush        = clear_i || drop_i;
  assign take         = in_valid_i && ready_q;
  assign waiting      = (spare_full_q || take) && !flush;
  assign advance      = !full_q || out_ready_i || clear_i;
  assign full_d       = waiting || !advance;
  assign spare_full_d = waiting && !advance;

  always_ff @(posedge clk_i) begin
    ready_q      <= admit_i && !spare_full_d;
    full_q       <= full_d;
    spare_full_q <= spare_full_d;

    if (!full_d)      data_q <= '0;
    else if (advance) data_q <= spare_full_q ? spare_q : in_data_i;

    if (flush)     spare_q <= '0;
    else if (take) spare_q <= in_data_i;
  end

  assign in_ready_o  = ready_q;
  assign out_valid_o = full_q;
  assign out_data_o  = data_q;
endmodule
