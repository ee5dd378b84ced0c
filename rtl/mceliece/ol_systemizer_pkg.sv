// What travels beside a row through the systemizer's array.
package ol_systemizer_pkg;
  typedef struct packed {
    logic valid;
    logic first;      // starts a pass, and pushes the last one's pivot rows out; need not be valid
    logic candidate;  // has not been a pivot row yet; such rows come first in a pass
    logic singular;   // a stage has ended a pass without a pivot
  } tags_t;
endpackage
