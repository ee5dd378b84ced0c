#include "ol_adapter.h"

#define WORD_BYTES 4

/* The context of each function here is the platform's own ol_bus. */

static uint32_t adapter_read(void *context, uint32_t offset)
{
    const ol_bus *registers = context;

    return registers->read(registers->context, offset);
}

static void adapter_write(void *context, uint32_t offset, uint32_t value)
{
    const ol_bus *registers = context;

    registers->write(registers->context, offset, value);
}

static bool adapter_send(void *context, const uint8_t *beat, size_t size, bool last)
{
    uint32_t word = 0;

    if (!(adapter_read(context, OL_ADAPTER_STREAMS) & OL_STREAMS_INPUT_ROOM)) return false;
    for (size_t i = 0; i < size; i++) word |= (uint32_t)beat[i] << (8 * i);
    adapter_write(context, last ? OL_ADAPTER_INPUT_LAST(size) : OL_ADAPTER_INPUT, word);
    return true;
}

static bool adapter_receive(void *context, uint8_t *beat, size_t *size, bool *last)
{
    uint32_t streams = adapter_read(context, OL_ADAPTER_STREAMS), word;

    if (!(streams & OL_STREAMS_OUTPUT_WAITING)) return false;
    *size = (streams & OL_STREAMS_OUTPUT_BYTES_MASK) >> OL_STREAMS_OUTPUT_BYTES_SHIFT;
    *last = (streams & OL_STREAMS_OUTPUT_LAST) != 0;
    word = adapter_read(context, *last ? OL_ADAPTER_OUTPUT_LAST : OL_ADAPTER_OUTPUT);
    for (size_t i = 0; i < WORD_BYTES; i++) beat[i] = (uint8_t)(word >> (8 * i));
    return true;
}

static const uint8_t *adapter_random(void *context, size_t size)
{
    const ol_bus *registers = context;

    return registers->random == NULL ? NULL : registers->random(registers->context, size);
}

static bool adapter_send_entropy(void *context, uint32_t word)
{
    if (!(adapter_read(context, OL_ADAPTER_STREAMS) & OL_STREAMS_ENTROPY_ROOM)) return false;
    adapter_write(context, OL_ADAPTER_ENTROPY, word);
    return true;
}

static void adapter_flush(void *context)
{
    adapter_write(context, OL_ADAPTER_FLUSH, 0);
}

static bool adapter_wait(void *context)
{
    const ol_bus *registers = context;

    return registers->wait == NULL || registers->wait(registers->context);
}

ol_result ol_adapter_open(ol_core *core, const ol_bus *registers, uint32_t scheme)
{
    ol_bus bus = {0};
    ol_result result;

    bus.context = (void *)(uintptr_t)registers; /* only ever read */
    bus.read = adapter_read;
    bus.write = adapter_write;
    bus.send = adapter_send;
    bus.receive = adapter_receive;
    bus.flush = adapter_flush;
    bus.wait = adapter_wait;
    result = ol_open(core, &bus, scheme);
    if (result == OL_WRONG_CORE) return result;

    core->beat_bytes = WORD_BYTES; /* the adapter converts to the core's own width */
    if (adapter_read(bus.context, OL_ADAPTER_STREAMS) & OL_STREAMS_CPU_ENTROPY) {
        core->bus.random = adapter_random;
        core->bus.send_entropy = adapter_send_entropy;
    }
    return result;
}
