// Clocks the SoC from a random state, prints its console, and ends with the status that it stops with.
#include <cstdio>

#include "Vsoc.h"

int main() {
    constexpr long kMostCycles = 50'000'000;
    VerilatedContext context;
    context.randReset(2);
    Vsoc soc{&context};

    for (long cycle = -4; cycle < kMostCycles; cycle++) {
        soc.rst_ni = cycle >= 0;
        soc.clk_i = 0, soc.eval();
        soc.clk_i = 1, soc.eval();
        if (!soc.rst_ni) continue;
        if (soc.console_pulse_o) std::putchar(soc.console_o);
        if (soc.stop_pulse_o) return std::printf("stopped with status %d\n", soc.console_o), 0;
        if (soc.trap_o) return std::puts("error: the CPU trapped"), 1;
    }
    return std::puts("error: the SoC did not stop"), 1;
}
