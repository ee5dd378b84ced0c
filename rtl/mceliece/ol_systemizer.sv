// Turns a matrix (A | B) over GF(2^Bits), with A square, into (I | A^-1 B), or finds A singular.
// It works on blocks of Size columns; A and B each start a block. Phase p finds the pivots of block
// p, leaves the record of its row operations in that block's place, and replays it on later blocks.
// All phases run on A before B is even asked for. The time depends only on whether, and in which
// phase, A proves singular.
module ol_systemizer #(
  parameter int Bits     = 1,
  parameter int Modulus  = 3,
  parameter int Size     = 8,
  parameter int Rows     = 16,
  parameter int Columns  = 16,  // of B
  // Derived
  parameter int AddrBits = $clog2(Rows * ((Rows + Size - 1) / Size + (Columns + Size - 1) / Size))
) (
  input  logic                 clk_i,
  input  logic                 clear_i,  // needed between two matrices
  input  ol_ram_pkg::wipe_t    wipe_i,
  // The blocks, from the left. Once one is on offer, pull_o stays high for Rows cycles, and each
  // row follows its pull by a cycle. They meet the first phase on their way into the memory.
  input  logic                 offer_i,
  output logic                 pull_o,
  input  logic [Bits*Size-1:0] row_i,
  output logic                 regular_o,   // A is done, and B under way or done
  output logic                 done_o,
  output logic                 singular_o,  // with done_o
  // Once done: row i of block b of the result, two cycles after the address Rows * b + i
  input  logic [AddrBits-1:0]  read_addr_i,
  output logic [Bits*Size-1:0] read_data_o
);
  if (Rows < 2 || Columns < 1 || Size < 1) begin : gen_bad_shape
    $error("The matrix needs at least two rows and one more column, and Size must be at least 1");
  end

  localparam int Width = Bits * Size;
  localparam int Phases = (Rows + Size - 1) / Size, Blocks = Phases + (Columns + Size - 1) / Size;
  localparam int LastPivots = Rows - Size * (Phases - 1), RowBits = $clog2(Rows + 1);
  localparam logic [AddrBits-1:0] RightAddr = AddrBits'(Rows * Phases);

  // A batch is a run of passes without a gap, after which the array drains. A phase is a batch that
  // fills the record RAM (on A by finding pivots, on B from the block's place), then the replays.
  typedef enum logic [2:0] {Begin, Feed, Flush, Drain, Done} state_e;

  state_e                   state_q;
  ol_systemizer_pkg::tags_t tags_d, read_tags_q, tags_q, out_tags;
  logic [AddrBits-1:0]      pivot_addr_q, read_addr_q, write_addr_q;
  logic [RowBits-1:0]       candidates_q, row_q, record_row_q;
  logic [Size-1:0]          active;
  logic [Width-1:0]         stored, record, record_q, out_row, out_record, result_q;
  logic replay_q, first_phase_q, last_phase_q, part_ends_q, write_matrix_q, write_record_q;
  logic copying, pulling, pass_ends, last_word;

  assign copying   = regular_o && !replay_q;
  assign pulling   = first_phase_q && !copying && !done_o;
  assign pass_ends = row_q == RowBits'(Rows - 1);
  assign last_word = read_addr_q == (regular_o ? AddrBits'(Rows * Blocks - 1) : RightAddr - 1'b1);
  assign pull_o    = state_q == Feed && pulling;
  assign done_o    = state_q == Done;

  assign tags_d.valid     = state_q == Feed;
  assign tags_d.first     = (state_q == Feed && row_q == '0) || state_q == Flush;
  assign tags_d.candidate = state_q == Feed && row_q < candidates_q;
  assign tags_d.singular  = 1'b0;

  for (genvar i = 0; i < Size; i++) begin : gen_active
    assign active[i] = !copying && (i < LastPivots || !last_phase_q);
  end

  always_ff @(posedge clk_i)
    if (clear_i) begin
      {pivot_addr_q, read_addr_q, write_addr_q, row_q, replay_q, part_ends_q} <= '0;
      {regular_o, singular_o, last_phase_q} <= '0;
      {first_phase_q, candidates_q} <= {1'b1, RowBits'(Rows)};
      state_q <= Begin;
    end else begin
      last_phase_q <= candidates_q == RowBits'(LastPivots);
      if (out_tags.singular) singular_o <= 1'b1;
      if (write_matrix_q) write_addr_q <= write_addr_q + 1'b1;
      case (state_q)
        Begin: begin
          write_addr_q <= read_addr_q;
          if (offer_i || !pulling) state_q <= Feed;
        end
        Feed: begin
          row_q       <= pass_ends ? '0 : row_q + 1'b1;
          read_addr_q <= read_addr_q + 1'b1;
          part_ends_q <= last_word;
          if (pass_ends && (last_word || pulling || !replay_q)) state_q <= Flush;
        end
        Flush: state_q <= Drain;
        Drain:
          if (out_tags.first && !out_tags.valid) begin
            state_q  <= Begin;
            replay_q <= !part_ends_q;
            if (copying) read_addr_q <= RightAddr;
            if (singular_o || (part_ends_q && last_phase_q && regular_o)) state_q <= Done;
            else if (part_ends_q && last_phase_q) begin
              {regular_o, first_phase_q, candidates_q} <= {2'b11, RowBits'(Rows)};
              {pivot_addr_q, read_addr_q} <= '0;
            end else if (part_ends_q) begin
              {first_phase_q, candidates_q} <= {1'b0, candidates_q - RowBits'(Size)};
              {pivot_addr_q, read_addr_q} <= {2{pivot_addr_q + AddrBits'(Rows)}};
            end
          end
        default: ;
      endcase
    end

  always_ff @(posedge clk_i)
    if (clear_i) begin
      {read_tags_q, tags_q, write_matrix_q, write_record_q, record_row_q} <= '0;
      {read_data_o, record_q, result_q} <= '0;
    end else begin
      {read_tags_q, tags_q} <= {tags_d, read_tags_q};
      read_data_o    <= pulling ? row_i : stored;
      record_q       <= record;
      result_q       <= replay_q || regular_o ? out_row : out_record;
      write_matrix_q <= out_tags.valid && !copying;
      write_record_q <= out_tags.valid && !replay_q;
      record_row_q   <= write_record_q && out_tags.valid ? record_row_q + 1'b1 : '0;
    end

  ol_ram_wiped #(.Width(Width), .Depth(Rows * Blocks)) u_matrix (
    .clk_i, .wipe_i, .write_i(write_matrix_q), .write_addr_i(write_addr_q), .write_data_i(result_q),
    .read_addr_i(done_o ? RightAddr + read_addr_i : read_addr_q), .read_data_o(stored)
  );

  ol_ram_wiped #(.Width(Width), .Depth(Rows)) u_record (
    .clk_i, .wipe_i,
    .write_i     (write_record_q),
    .write_addr_i(record_row_q[$clog2(Rows)-1:0]),
    .write_data_i(result_q),
    .read_addr_i (row_q[$clog2(Rows)-1:0]),
    .read_data_o (record)
  );

  ol_systemizer_array #(.Bits(Bits), .Modulus(Modulus), .Size(Size)) u_array (
    .clk_i, .clear_i, .active_i(active), .replay_i(replay_q),
    .tags_i(tags_q), .row_i(read_data_o), .record_i(record_q),
    .tags_o(out_tags), .row_o(out_row), .record_o(out_record)
  );

  logic unused_tag;
  assign unused_tag = out_tags.candidate;
endmodule
