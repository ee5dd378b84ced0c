/* Weighs each wire by its share in the longest paths, so that the moves shorten those. */
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "placement.h"

typedef struct {
    float arrival_ps;
    float urgency; /* of the paths through it */
    float inputs;  /* the sum of its arcs' lateness */
    bool leads_on;
} signal;

typedef struct {
    float timing_share; /* of the cost, where the wires' length has 1 */
    float renewal;      /* how much of each timing weight is new */
    float end_softness_ps, input_softness_ps; /* a path this much shorter counts 1/e as much */
} emphasis;

static int length(const placement *p, const arc *a) {
    if (a->links[0] == EMPTY) return 0;
    return distance(p->points[p->links[a->links[0]].other], p->points[p->links[a->links[1]].other]);
}

static float arrival(const placement *p, const signal *signals, const arc *a) {
    return signals[a->from].arrival_ps + a->fixed_ps + length(p, a);
}

static float lateness(const placement *p, const emphasis *e, const signal *signals, const arc *a) {
    return expf((arrival(p, signals, a) - signals[a->to].arrival_ps) / e->input_softness_ps);
}

static float time_signals(const placement *p, signal *signals) {
    float period_ps = 0;
    memset(signals, 0, p->signal_count * sizeof *signals);
    for (const arc *a = p->arcs; a < p->arcs + p->arc_count; a++) {
        signals[a->to].arrival_ps = fmaxf(signals[a->to].arrival_ps, arrival(p, signals, a));
        signals[a->from].leads_on = true;
        period_ps = fmaxf(period_ps, signals[a->to].arrival_ps);
    }
    return period_ps;
}

/* Renews the links' weights, and returns the clock period. `signals` is room to work in. */
double weigh(placement *p, const emphasis *e, signal *signals) {
    float period_ps = time_signals(p, signals);
    for (signal *s = signals; s < signals + p->signal_count; s++) {
        if (!s->leads_on) s->urgency = expf((s->arrival_ps - period_ps) / e->end_softness_ps);
    }
    double wire_weights = 0, urgencies = 0;
    for (const arc *a = p->arcs; a < p->arcs + p->arc_count; a++) {
        signals[a->to].inputs += lateness(p, e, signals, a);
        wire_weights += a->wire_weight;
    }
    /* Urgency flows back from the ends of the paths, mostly into each signal's latest input. */
    for (const arc *a = p->arcs + p->arc_count; a-- > p->arcs;) {
        float flow = signals[a->to].urgency * lateness(p, e, signals, a) / signals[a->to].inputs;
        signals[a->from].urgency += flow;
        urgencies += flow;
    }
    float scale = e->timing_share * wire_weights / urgencies;
    for (arc *a = p->arcs; a < p->arcs + p->arc_count; a++) {
        if (a->links[0] == EMPTY) continue;
        float flow = signals[a->to].urgency * lateness(p, e, signals, a) / signals[a->to].inputs;
        a->timing_weight += e->renewal * (scale * flow - a->timing_weight);
        p->links[a->links[0]].weight = a->wire_weight + a->timing_weight;
        p->links[a->links[1]].weight = a->wire_weight + a->timing_weight;
    }
    return period_ps;
}
