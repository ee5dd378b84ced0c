// Undoes Dobbertin's map on 13 bits of a block that passes through, Bits in each cycle.
// The block is delayed just until the last of those bits has arrived and the table has answered.
module ol_mqq_dobbertin #(
  parameter int Bits     = 10,
  parameter int StepBits = 4
) (
  input  logic                clk_i,
  input  logic                clear_i,
  input  ol_ram_pkg::wipe_t   wipe_i,
  input  logic                valid_i,
  input  logic [StepBits-1:0] step_i,
  input  logic [Bits-1:0]     bits_i,
  output logic                valid_o,
  output logic [StepBits-1:0] step_o,
  output logic [Bits-1:0]     bits_o
);
  localparam logic [8*13-1:0] Places = ol_config_pkg::DobbertinPlaces;  // rising
  localparam int              Length = 32'(Places[8*12+:8]) / Bits + 2;

  logic [Length*Bits-1:0] line_q, mended;
  logic [12:0]            image, original;

  always_comb begin
    mended = line_q;
    for (int i = 0; i < 13; i++) begin
      image[i] = line_q[Bits+32'(Places[8*i+:8])];
      if (valid_o && step_o == '0) mended[32'(Places[8*i+:8])] = original[i];
    end
  end

  always_ff @(posedge clk_i) line_q <= clear_i ? '0 : {bits_i, mended[Length*Bits-1:Bits]};

  assign bits_o = mended[Bits-1:0];

  ol_mqq_dobbertin_table u_table (.clk_i, .wipe_i, .image_i(image), .original_o(original));

  ol_delay #(.Width(1 + StepBits), .Cycles(Length)) u_steps (
    .clk_i, .clear_i, .data_i({valid_i, step_i}), .data_o({valid_o, step_o})
  );
endmodule
