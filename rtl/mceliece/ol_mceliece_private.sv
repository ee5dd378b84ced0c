// Everything that works with a private key: makes or loads g and the ordering, evaluates g, has the
// public key generated, fills the decoder's tables, and lends the decoder the FFT.
module ol_mceliece_private (
  input  logic                                     clk_i,
  input  logic                                     clear_i,  // also before each attempt and command
  input  ol_ram_pkg::wipe_t                        wipe_i,
  input  logic                                     keygen_i, decap_i,
  input  logic                                     attempt_pulse_i,  // starts on a new key
  output logic [3:0]                               phase_o,
  // Words from the mover
  input  ol_mceliece_pkg::sinks_t                  sinks_i,
  output logic                                     ordering_ready_o, decoder_ready_o,
  input  logic [63:0]                              word_i,
  input  logic [8:0]                               piece_i,
  input  logic                                     move_ends_i,
  // The key
  output logic                                     ordered_o, made_o, failed_o, ready_o,
  output logic                                     repeats_o,  // a loaded list is no permutation
  input  logic                                     send_i,
  output logic                                     out_valid_o,
  input  logic                                     out_ready_i,
  output logic [ol_config_pkg::NH-1:0]             out_data_o,
  output logic [$clog2(ol_config_pkg::NH/8+1)-1:0] out_bytes_o,
  output logic                                     out_last_o, sent_o,
  // Decoding
  output logic                                     error_valid_o,
  output logic [ol_mceliece_pkg::M-1:0]            error_position_o,
  output logic                                     decoded_o, accepted_o
);
  localparam int M = ol_mceliece_pkg::M, T = ol_mceliece_pkg::T, DegreeBits = $clog2(T + 1);
  localparam int Modulus = ol_config_pkg::Modulus, Lanes = ol_config_pkg::FftMultipliers;
  localparam bit HasKeygen = ol_config_pkg::HasKeygen, HasDecap = ol_config_pkg::HasDecap;
  localparam bit Audits = ol_config_pkg::Shuffled && HasDecap;

  // Gather waits for the ordering and the values of g. In every state after Failed there is a key.
  typedef enum logic [2:0] {Idle, Gather, Reduce, Failed, Tabulate, Audit, Settle, Ready} state_e;

  state_e                     state_q;
  logic [M:0]                 sweep_q, asked, wanted, position;
  logic [M-1:0]               ordered_point, point, alpha, inverse, g, locator, coefficient_q;
  logic [DegreeBits-1:0]      g_degree, locator_degree, degree_q;
  logic [M-$clog2(Lanes)-1:0] support_addr, root_addr;
  logic [M*Lanes-1:0]         values;
  logic write_q, start_q, evaluating_q, evaluated_q, evaluated, gathered, matrix_q, sweeping, swept;
  logic solving, g_write, g_last, g_singular, disordered, ask, answer, regular, reduced, singular;
  logic locator_write, locator_last, locating, searching, checking, unused_inputs;

  assign gathered      = state_q == Gather && evaluated_q && ordered_o;
  assign sweeping      = (state_q == Tabulate || state_q == Audit) && !sweep_q[M];
  assign swept         = answer && &position[M-1:0];
  assign asked         = state_q == Reduce ? wanted : sweep_q;
  assign failed_o      = state_q == Failed;
  assign made_o        = state_q > Failed;
  assign ready_o       = state_q == Ready;
  assign unused_inputs = ^{sinks_i, word_i, piece_i};

  always_ff @(posedge clk_i)
    if (clear_i) begin
      {sweep_q, coefficient_q, degree_q, write_q, start_q, evaluating_q, evaluated_q, matrix_q} <= '0;
      state_q <= Idle;
    end else begin
      write_q <= g_write || locator_write || sinks_i.goppa;
      start_q <= (g_write && g_last) || (locator_write && locator_last) || (sinks_i.goppa && move_ends_i);
      {coefficient_q, degree_q} <= keygen_i ? {g, g_degree} : decap_i ? {locator, locator_degree}
                                 : {word_i[M-1:0], piece_i[DegreeBits-1:0]};
      evaluating_q <= start_q || (evaluating_q && !evaluated);
      evaluated_q  <= evaluated_q || evaluated;
      matrix_q     <= gathered && keygen_i && !disordered && !g_singular;
      sweep_q      <= swept ? '0 : sweep_q + (M + 1)'(sweeping);
      case (state_q)
        Idle: if (attempt_pulse_i) state_q <= Gather;
        Gather:
          if (gathered && !keygen_i) state_q <= Tabulate;
          else if (gathered && (disordered || g_singular)) state_q <= Failed;
          else if (gathered) state_q <= Reduce;
        Reduce:
          if (reduced && singular) state_q <= Failed;
          else if (reduced && HasDecap) state_q <= Tabulate;
          else if (reduced) state_q <= Ready;
        Tabulate:
          if (swept && Audits && !keygen_i) state_q <= Audit;
          else if (swept) state_q <= Ready;
        Audit:   if (swept) state_q <= Settle;
        Settle:  state_q <= Ready;
        default: ;
      endcase
    end

  always_comb
    if (solving) phase_o = ol_mceliece_pkg::PhaseGoppa;
    else if (evaluating_q) phase_o = ol_mceliece_pkg::PhaseFft;
    else if (state_q == Gather && evaluated_q) phase_o = ol_mceliece_pkg::PhaseOrdering;
    else if (state_q == Reduce) phase_o = regular ? ol_mceliece_pkg::PhaseRight : ol_mceliece_pkg::PhaseLeft;
    else if (send_i) phase_o = ol_mceliece_pkg::PhaseOutput;
    else if (made_o && !ready_o) phase_o = ol_mceliece_pkg::PhaseTables;
    else if (locating) phase_o = ol_mceliece_pkg::PhaseLocator;
    else if (searching) phase_o = ol_mceliece_pkg::PhaseRoots;
    else if (checking) phase_o = ol_mceliece_pkg::PhaseCheck;
    else if (decap_i && !decoded_o) phase_o = ol_mceliece_pkg::PhaseSums;
    else phase_o = '0;

  ol_mceliece_ordering #(
    .M(M), .Shuffled(ol_config_pkg::Shuffled), .MaxShuffleWords(ol_config_pkg::MaxShuffleWords),
    .Generates(HasKeygen), .Loads(HasDecap)
  ) u_ordering (
    .clk_i, .clear_i, .wipe_i, .start_pulse_i(attempt_pulse_i), .generate_i(keygen_i),
    .in_valid_i(sinks_i.ordering), .in_ready_o(ordering_ready_o), .in_data_i(word_i[31:0]),
    .done_o(ordered_o), .failed_o(disordered),
    .read_addr_i(asked[M-1:0]), .read_data_o(ordered_point)
  );

  ol_fft #(
    .Bits(M), .Modulus(Modulus), .Degree(T), .TwistMultipliers(ol_config_pkg::TwistMultipliers),
    .Multipliers(Lanes)
  ) u_fft (
    .clk_i, .clear_i, .wipe_i, .write_i(write_q), .degree_i(degree_q), .coefficient_i(coefficient_q),
    .start_pulse_i(start_q), .monic_i(!decap_i), .done_pulse_o(evaluated),
    .read_addr_i(decap_i ? root_addr : support_addr), .read_data_o(values)
  );

  ol_mceliece_support #(.M(M), .Modulus(Modulus), .Lanes(Lanes)) u_support (
    .clk_i, .clear_i, .in_valid_i(ask || sweeping), .position_i(asked), .point_i(ordered_point),
    .fft_addr_o(support_addr), .fft_data_i(values),
    .out_valid_o(answer), .position_o(position), .point_o(point), .alpha_o(alpha), .inverse_o(inverse)
  );

  if (HasKeygen) begin : gen_generator
    ol_mceliece_generator u_generator (
      .clk_i, .clear_i, .wipe_i,
      .beta_write_i(sinks_i.beta), .beta_last_i(move_ends_i), .beta_i(word_i[M-1:0]),
      .solving_o(solving), .g_write_o(g_write), .g_last_o(g_last), .g_singular_o(g_singular),
      .g_degree_o(g_degree), .g_o(g),
      .matrix_pulse_i(matrix_q), .ask_o(ask), .position_o(wanted),
      .answer_i(answer && state_q == Reduce), .position_i(position), .alpha_i(alpha),
      .inverse_i(inverse), .regular_o(regular), .reduced_o(reduced), .singular_o(singular),
      .send_i, .out_valid_o, .out_ready_i, .out_data_o, .out_bytes_o, .out_last_o, .sent_o
    );
  end else begin : gen_no_generator
    logic unused_by_generator;
    assign unused_by_generator = ^{matrix_q, position[M], out_ready_i};
    assign {solving, g_write, g_last, g_singular, g_degree, g, ask, wanted, regular, reduced} = '0;
    assign {singular, out_valid_o, out_data_o, out_bytes_o, out_last_o, sent_o} = '0;
  end

  if (HasDecap) begin : gen_decoder
    ol_mceliece_decoder #(
      .M(M), .Modulus(Modulus), .T(T), .N(ol_mceliece_pkg::N), .Lanes(Lanes),
      .SyndromeMultipliers(ol_config_pkg::SyndromeMultipliers),
      .LocatorMultipliers(ol_config_pkg::LocatorMultipliers)
    ) u_decoder (
      .clk_i, .clear_i, .wipe_i, .repeats_o, .error_valid_o, .error_position_o, .accepted_o,
      .tabulate_i(answer && state_q == Tabulate), .audit_i(answer && state_q == Audit),
      .position_i(position[M-1:0]), .point_i(point), .alpha_i(alpha), .inverse_i(inverse),
      .in_valid_i(sinks_i.decoder), .in_ready_o(decoder_ready_o), .in_data_i(word_i),
      .locator_write_o(locator_write), .locator_degree_o(locator_degree), .locator_o(locator),
      .locator_last_o(locator_last), .evaluated_pulse_i(evaluated && decap_i),
      .fft_addr_o(root_addr), .fft_data_i(values),
      .locating_o(locating), .searching_o(searching), .checking_o(checking), .done_o(decoded_o)
    );
  end else begin : gen_no_decoder
    logic unused_by_decoder;
    assign unused_by_decoder = ^point;
    assign {repeats_o, error_valid_o, error_position_o, accepted_o, decoder_ready_o, decoded_o} = '0;
    assign {locator_write, locator_degree, locator, locator_last, root_addr} = '0;
    assign {locating, searching, checking} = '0;
  end
endmodule
