// Changes the width of a packet stream at the full rate of its narrower side, through one register.
// Bytes are little-endian. Only a packet's last word may be partial or empty, and each packet starts
// on a fresh word. Bytes past the count may hold anything on the way in and are zero on the way out.
module ol_stream_resize #(
  parameter int InBits  = 32,
  parameter int OutBits = 64
) (
  input  logic                       clk_i,
  input  logic                       clear_i,  // wipes everything, the word on offer too
  // Upstream
  input  logic                       in_valid_i,
  output logic                       in_ready_o,
  input  logic [InBits-1:0]          in_data_i,
  input  logic [$clog2(InBits/8):0]  in_bytes_i,
  input  logic                       in_last_i,
  // Downstream
  output logic                       out_valid_o,
  input  logic                       out_ready_i,
  output logic [OutBits-1:0]         out_data_o,
  output logic [$clog2(OutBits/8):0] out_bytes_o,
  output logic                       out_last_o
);
  localparam int InCount   = $clog2(InBits / 8) + 1;
  localparam int OutCount  = $clog2(OutBits / 8) + 1;
  localparam int Pieces    = InBits < OutBits ? OutBits / InBits : InBits / OutBits;
  localparam int IndexBits = Pieces > 1 ? $clog2(Pieces) : 1;

  if (InBits != 8 << (InCount - 1) || OutBits != 8 << (OutCount - 1)) begin : gen_bad_widths
    $error("InBits and OutBits must be powers of two, 8 or more");
  end

  logic                 valid_q, last_q, room, step, closes;
  logic [IndexBits-1:0] index_q;  // the piece of the wide word that moves next
  logic [OutBits-1:0]   data_q;
  logic [OutCount-1:0]  bytes_d, bytes_q;

  assign room = !valid_q || out_ready_i;
  assign step = in_valid_i && room;

  always_ff @(posedge clk_i)
    if (clear_i || (step && closes)) index_q <= '0;
    else if (step)                   index_q <= index_q + 1'b1;

  if (InBits >= OutBits) begin : gen_split
    logic [IndexBits-1:0] index;
    logic [InCount-1:0]   left;
    logic [OutBits-1:0]   piece;

    assign index      = Pieces == 1 ? '0 : index_q;
    assign left       = in_bytes_i - (InCount'(index) << (OutCount - 1));
    assign closes     = Pieces == 1 || left <= InCount'(OutBits / 8);
    assign bytes_d    = closes ? OutCount'(left) : OutCount'(OutBits / 8);
    assign piece      = in_data_i[OutBits*index+:OutBits];
    assign in_ready_o = room && closes;

    always_ff @(posedge clk_i) begin
      if (clear_i)   {valid_q, last_q, bytes_q} <= '0;
      else if (step) {valid_q, last_q, bytes_q} <= {1'b1, in_last_i && closes, bytes_d};
      else if (room) valid_q <= 1'b0;

      for (int b = 0; b < OutBits / 8; b++)
        if (clear_i || (step && bytes_d <= OutCount'(b))) data_q[8*b+:8] <= '0;
        else if (step)                                    data_q[8*b+:8] <= piece[8*b+:8];
    end
  end else begin : gen_join
    assign closes     = in_last_i || &index_q;
    assign bytes_d    = (OutCount'(index_q) << (InCount - 1)) + OutCount'(in_bytes_i);
    assign in_ready_o = room;

    always_ff @(posedge clk_i) begin
      if (clear_i)   {valid_q, last_q, bytes_q} <= '0;
      else if (step) {valid_q, last_q, bytes_q} <= {closes, in_last_i, bytes_d};
      else if (room) valid_q <= 1'b0;

      // A word's first piece zeroes all the bytes that it does not fill itself.
      for (int p = 0; p < Pieces; p++)
        for (int b = 0; b < InBits / 8; b++)
          if (clear_i || (step && index_q == '0 && (p != 0 || in_bytes_i <= InCount'(b))))
            data_q[InBits*p+8*b+:8] <= '0;
          else if (step && index_q == IndexBits'(p) && in_bytes_i > InCount'(b))
            data_q[InBits*p+8*b+:8] <= in_data_i[8*b+:8];
    end
  end

  assign out_valid_o = valid_q;
  assign out_data_o  = data_q;
  assign out_bytes_o = bytes_q;
  assign out_last_o  = last_q;
endmodule
