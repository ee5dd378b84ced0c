// The sweep that zeroes a core's RAMs, all at once.
package ol_ram_pkg;
  typedef struct packed {
    logic        active;
    logic [23:0] addr;  // counts up from zero; each RAM uses the bits that it needs
  } wipe_t;

  function automatic int addr_bits(input int depth);
    addr_bits = depth > 1 ? $clog2(depth) : 1;
  endfunction
endpackage
