/* The moves of simulated annealing: exchanging two blocks, or all that two sites hold. */
#include <math.h>
#include <stdbool.h>

#include "placement.h"

typedef struct {
    float temperature, reach_ps;
    float clash_cost; /* of two flip-flops that cannot stay together */
} climate;

static uint32_t below(placement *p, uint32_t bound) {
    p->random = p->random * 6364136223846793005u + 1442695040888963407u;
    return (p->random >> 32) * bound >> 32;
}

static bool accepts(placement *p, const climate *now, float rise) {
    if (rise <= 0) return true;
    if (rise > 16 * now->temperature) return false;
    return below(p, 1 << 24) < expf(-rise / now->temperature) * (1 << 24);
}

static bool fills_site(const placement *p, int b) {
    return b != EMPTY && (p->blocks[b].kind == LUT_RAM || p->blocks[b].kind == RAM36);
}

static int near(placement *p, int from, float steps, int count) {
    int reach = (int)steps + 2;
    int low = from > reach ? from - reach : 0;
    int high = from + reach < count ? from + reach : count - 1;
    return low + below(p, high - low + 1);
}

static int site_near(placement *p, const block *b, float reach_ps) {
    const grid *g = b->kind >= RAM18 ? &p->rams : &p->slices;
    int place = b->site - g->first_site;
    int column = near(p, place / g->rows, reach_ps / g->column_ps + 1, g->columns);
    int row = near(p, place % g->rows, reach_ps / g->row_ps, g->rows);
    return g->first_site + column * g->rows + row;
}

/* Moves a block's point, and returns what that adds to the cost of its wires. */
static float shift(placement *p, int b, point to) {
    if (b == EMPTY) return 0;
    point from = p->points[b];
    float rise = 0;
    for (int l = p->blocks[b].first_link; l < p->blocks[b].end_link; l++) {
        point other = p->points[p->links[l].other];
        rise += p->links[l].weight * (distance(to, other) - distance(from, other));
    }
    p->points[b] = to;
    return rise;
}

/* A slice has one enable and one reset, and one flip-flop behind each LUT. */
static int clashes(const placement *p, int b, const site *s, int slot) {
    if (b == EMPTY || !p->blocks[b].controls) return 0;
    int count = 0;
    for (int i = 0; i < SLOTS; i++) {
        if (i == slot || s->slots[i] == EMPTY) continue;
        int controls = p->blocks[s->slots[i]].controls;
        count += controls && (controls != p->blocks[b].controls || i % LUTS == slot % LUTS);
    }
    return count;
}

void settle(placement *p, int b, int s, int slot) {
    p->sites[s].slots[slot] = b;
    if (b == EMPTY) return;
    p->blocks[b].site = s;
    p->blocks[b].slot = slot;
    p->points[b] = p->sites[s].at;
}

static bool exchange_blocks(placement *p, const climate *now, int a, int target) {
    int kind = p->blocks[a].kind, source = p->blocks[a].site, from_slot = p->blocks[a].slot;
    int to_slot = kind == RAM18 ? below(p, 2) : below(p, LUTS) + (kind == REGISTER ? LUTS : 0);
    site *from = &p->sites[source], *to = &p->sites[target];
    int b = to->slots[to_slot];

    int more_clashes = clashes(p, a, to, to_slot) - clashes(p, a, from, from_slot) +
                       clashes(p, b, from, from_slot) - clashes(p, b, to, to_slot);
    float rise = now->clash_cost * more_clashes;
    rise += shift(p, a, to->at);
    rise += shift(p, b, from->at);
    if (!accepts(p, now, rise)) {
        p->points[a] = from->at;
        if (b != EMPTY) p->points[b] = to->at;
        return false;
    }
    settle(p, a, target, to_slot);
    settle(p, b, source, from_slot);
    return true;
}

static bool exchange_sites(placement *p, const climate *now, int source, int target) {
    site from = p->sites[source], to = p->sites[target];
    if (from.kind != to.kind && (fills_site(p, from.slots[0]) || fills_site(p, to.slots[0]))) {
        return false;
    }
    float rise = 0;
    for (int i = 0; i < SLOTS; i++) {
        rise += shift(p, from.slots[i], to.at);
        rise += shift(p, to.slots[i], from.at);
    }
    bool accepted = accepts(p, now, rise);
    for (int i = 0; i < SLOTS; i++) {
        settle(p, from.slots[i], accepted ? target : source, i);
        settle(p, to.slots[i], accepted ? source : target, i);
    }
    return accepted;
}

static bool try_move(placement *p, const climate *now, int b) {
    int source = p->blocks[b].site, target = site_near(p, &p->blocks[b], now->reach_ps);
    if (target == source || p->sites[target].kind == NO_SITE) return false;
    if (fills_site(p, b)) return exchange_sites(p, now, source, target);
    if (fills_site(p, p->sites[target].slots[0])) return false;
    return exchange_blocks(p, now, b, target);
}

/* Tries to move every block a number of times, and returns the share of moves that were made. */
double sweep(placement *p, const climate *now, int times) {
    long made = 0;
    for (int b = 0; b < p->block_count; b++) {
        for (int i = 0; i < times; i++) made += try_move(p, now, b);
    }
    return (double)made / times / p->block_count;
}

/* The same for the blocks that clash alone. Returns how many of them there were. */
int separate(placement *p, const climate *now, int times) {
    int clashing = 0;
    for (int b = 0; b < p->block_count; b++) {
        if (!clashes(p, b, &p->sites[p->blocks[b].site], p->blocks[b].slot)) continue;
        clashing++;
        for (int i = 0; i < times; i++) try_move(p, now, b);
    }
    return clashing;
}
