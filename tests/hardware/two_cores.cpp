// Different cores in one program, worked by one copy of the driver: two with no queues between, and
// one through the register adapter.
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "Vfar.h"
#include "Vleft.h"
#include "Vright.h"
#include "far_core.h"
#include "left_core.h"
#include "ol_adapter.h"
#include "right_core.h"

#define CHECK(condition) \
    if (!(condition)) std::printf("line %d: %s\n", __LINE__, #condition), std::exit(1)

template <typename Top> struct Platform {
    Top top;
    uint8_t pool[64];

    static Top &of(void *self) { return static_cast<Platform *>(self)->top; }
    static void tick(Top &top) { top.aclk = 0, top.eval(), top.aclk = 1, top.eval(); }

    ol_bus registers() {
        top.aresetn = 0, tick(top), top.aresetn = 1, tick(top);
        top.s_axil_rready = top.s_axil_bready = 1, top.s_axil_wstrb = 15;
        for (int i = 0; i < 64; i++) pool[i] = uint8_t(3 * i);

        ol_bus bus{};
        bus.context = this;
        bus.read = [](void *self, uint32_t offset) {
            Top &top = of(self);
            top.s_axil_arvalid = 1, top.s_axil_araddr = offset, tick(top), top.s_axil_arvalid = 0;
            const uint32_t value = top.s_axil_rdata;
            return tick(top), value;
        };
        bus.write = [](void *self, uint32_t offset, uint32_t value) {
            Top &top = of(self);
            top.s_axil_awaddr = offset, top.s_axil_wdata = value;
            top.s_axil_awvalid = top.s_axil_wvalid = 1, tick(top), tick(top);
            top.s_axil_awvalid = top.s_axil_wvalid = 0, tick(top);
        };
        bus.random = [](void *self, size_t) -> const uint8_t * {
            return static_cast<Platform *>(self)->pool;
        };
        return bus;
    }

    // Moves at most one beat in each call.
    ol_bus streams() {
        ol_bus bus = registers();
        bus.send = [](void *self, const uint8_t *beat, size_t size, bool last) {
            Top &top = of(self);
            if (!top.s_axis_tready) return false;
            std::memcpy(&top.s_axis_tdata, beat, size);
            top.s_axis_tkeep = (1u << size) - 1, top.s_axis_tlast = last;
            return top.s_axis_tvalid = 1, tick(top), top.s_axis_tvalid = 0, true;
        };
        bus.receive = [](void *self, uint8_t *beat, size_t *size, bool *last) {
            Top &top = of(self);
            if (!top.m_axis_tvalid) return false;
            *size = __builtin_popcount(top.m_axis_tkeep), *last = top.m_axis_tlast;
            std::memcpy(beat, &top.m_axis_tdata, *size);
            return top.m_axis_tready = 1, tick(top), top.m_axis_tready = 0, true;
        };
        bus.send_entropy = [](void *self, uint32_t word) {
            Top &top = of(self);
            if (!top.s_entropy_tready) return false;
            top.s_entropy_tdata = word;
            return top.s_entropy_tvalid = 1, tick(top), top.s_entropy_tvalid = 0, true;
        };
        return bus;
    }
};

int main() {
    Platform<Vleft> left;
    Platform<Vright> right;
    Platform<Vfar> far;
    ol_bus buses[] = {left.streams(), right.streams(), far.registers()};
    ol_core cores[3];
    CHECK(ol_adapter_open(&cores[2], &buses[2], LEFT_SCHEME_ID) == OL_WRONG_CORE);
    CHECK(ol_adapter_open(&cores[2], &buses[2], FAR_SCHEME_ID) == OL_OK);
    CHECK(ol_open(&cores[0], &buses[0], RIGHT_SCHEME_ID) == OL_WRONG_CORE);
    CHECK(ol_run(&cores[0], OL_CMD_KEYGEN, nullptr, 0, nullptr, 0) == OL_WRONG_CORE);
    CHECK(ol_open(&cores[0], &buses[0], LEFT_SCHEME_ID) == OL_OK);
    CHECK(ol_open(&cores[1], &buses[1], RIGHT_SCHEME_ID) == OL_OK);

    uint8_t first[64], second[64], sums[64] = {37 + 64};
    const uint8_t zeros[64] = {};
    ol_output a = {first, sizeof first, 0}, b = {second, sizeof second, 0};
    const ol_input message = {left.pool, 50, nullptr, nullptr}, empty = {};
    const ol_input odd = {sums, LEFT_ODD_BYTES, nullptr, nullptr};
    const ol_input even = {zeros, RIGHT_EVEN_BYTES, nullptr, nullptr};

    for (ol_core &core : cores) {
        CHECK(ol_sign(&core, &message, &a) == OL_NO_KEY);
        CHECK(ol_keygen(&core, &a, &b) == OL_OK && a.size == 37 && b.size == 8);
        CHECK(!std::memcmp(first, left.pool, 37) && !std::memcmp(second, left.pool, 8));
        // The echo core always sends two packets, so this fails, and must leave no bytes behind.
        CHECK(ol_keygen(&core, nullptr, &a) == OL_WRONG_PACKETS && a.size == 0);
        CHECK(!std::memcmp(first, zeros, 37));
        CHECK(ol_load_key(&core, zeros, LEFT_KEY_BYTES) == OL_OK);
        CHECK(ol_verify(&core, &odd, &even, &empty) == OL_OK);
        CHECK(ol_verify(&core, &odd, &even, &message) == OL_REJECTED);
    }
    CHECK(ol_zeroize(&cores[0]) == OL_OK);
    CHECK(ol_sign(&cores[0], &message, &a) == OL_NO_KEY);
    CHECK(ol_sign(&cores[1], &message, &a) == OL_OK && a.size == 50);
    CHECK(!std::memcmp(first, left.pool, 50));

    for (size_t size = 1; size <= 50; size++) {
        const ol_input part = {left.pool, size, nullptr, nullptr};
        CHECK(ol_sign(&cores[2], &part, &a) == OL_OK && a.size == size);
        CHECK(!std::memcmp(first, left.pool, size));
    }
    buses[2].random = nullptr;
    CHECK(ol_keygen(&cores[2], &a, &b) == OL_SOURCE_FAILED);
    CHECK(ol_verify(&cores[2], &odd, &even, &empty) == OL_OK);
    std::puts("PASS");
}
