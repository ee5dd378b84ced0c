/* What the placer works on. Python owns all memory. Distances and delays are in picoseconds. */
#include <stdint.h>

enum { LUTS = 4, SLOTS = 8, EMPTY = -1 };

/* As in blocks.py and sites.py. */
enum { LUT, REGISTER, LUT_RAM, RAM18, RAM36 };
enum { NO_SITE, SLICE, MEMORY_SLICE, RAM_TILE };

typedef struct {
    int16_t x, y;
} point;

typedef struct {
    int32_t kind;
    int32_t controls; /* numbers its flip-flop's enable and reset; 0 if it has no flip-flop */
    int32_t site, slot;
    int32_t first_link, end_link;
} block;

/* A slice has four slots for LUTs and then four for registers. A RAM tile has two for halves.
 * A LUT RAM or a RAM36 sits in slot 0, and keeps the others empty. */
typedef struct {
    int32_t kind;
    point at;
    int32_t slots[SLOTS];
} site;

/* Sites of like kinds, column after column. */
typedef struct {
    int32_t first_site, columns, rows;
    float column_ps, row_ps;
} grid;

/* One end of a wire. The placer makes the sum of weight times length small. */
typedef struct {
    int32_t other;
    float weight;
} link;

/* A wire with the logic at its end, between two signals of the timing graph. */
typedef struct {
    int32_t from, to;
    int32_t links[2]; /* or EMPTY, within one block */
    float fixed_ps, wire_weight, timing_weight;
} arc;

typedef struct {
    block *blocks;
    point *points; /* of each block, apart from the rest so that they stay in the cache */
    site *sites;
    link *links;
    arc *arcs; /* each after those that lead to it */
    grid slices, rams;
    int32_t block_count, arc_count, signal_count;
    uint64_t random;
} placement;

static inline int distance(point a, point b) {
    return __builtin_abs(a.x - b.x) + __builtin_abs(a.y - b.y);
}
