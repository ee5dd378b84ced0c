// The codes that pass between the shell and a core.
package ol_core_pkg;
  // A core uses only the codes of its own commands.
  /* verilator lint_off UNUSEDPARAM */
  localparam logic [3:0] CmdLoadKey = 4'd1;
  localparam logic [3:0] CmdKeygen  = 4'd2;
  localparam logic [3:0] CmdSign    = 4'd3;
  localparam logic [3:0] CmdVerify  = 4'd4;
  localparam logic [3:0] CmdEncap   = 4'd5;
  localparam logic [3:0] CmdDecap   = 4'd6;

  localparam logic [1:0] ResultOk        = 2'd0;
  localparam logic [1:0] ResultRejected  = 2'd1;  // well-formed input that fails the scheme's check
  localparam logic [1:0] ResultExhausted = 2'd2;  // every attempt failed
  /* verilator lint_on UNUSEDPARAM */
endpackage
