#include "ol_self_test.h"

/* What is left of an input packet. */
typedef struct {
    const ol_test_input *input;
    size_t left;
} repeater;

/* One step in progress. It stands between the driver and the platform's bus. */
typedef struct {
    const ol_bus *platform;
    const ol_test_input *entropy; /* NULL once it has been handed out */
    uint8_t beats[OL_TEST_OUTPUTS][OL_MAX_BEAT_BYTES];
    ol_output outputs[OL_TEST_OUTPUTS];
    ol_test_output seen[OL_TEST_OUTPUTS];
} trial;

static uint32_t next_crc32(uint32_t crc, uint8_t byte)
{
    crc = ~crc ^ byte;
    for (int bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ (0xEDB88320u & (0u - (crc & 1u)));
    return ~crc;
}

/* Moves what the driver has received into the checksums, which makes room for the next beat. */
static void absorb(trial *run)
{
    for (size_t p = 0; p < OL_TEST_OUTPUTS; p++) {
        ol_test_output *seen = &run->seen[p];

        for (size_t i = 0; i < run->outputs[p].size; i++) {
            seen->crc32 = next_crc32(seen->crc32, run->beats[p][i]);
        }
        seen->size += run->outputs[p].size;
        run->outputs[p].size = 0;
    }
}

static bool repeat(void *context, const uint8_t **data, size_t *size)
{
    repeater *rest = context;

    *data = rest->input->data;
    *size = rest->left < rest->input->stored ? rest->left : rest->input->stored;
    rest->left -= *size;
    return true;
}

static const ol_bus *platform(void *context)
{
    return ((trial *)context)->platform;
}

static uint32_t trial_read(void *context, uint32_t offset)
{
    return platform(context)->read(platform(context)->context, offset);
}

static void trial_write(void *context, uint32_t offset, uint32_t value)
{
    platform(context)->write(platform(context)->context, offset, value);
}

static bool trial_send(void *context, const uint8_t *beat, size_t size, bool last)
{
    return platform(context)->send(platform(context)->context, beat, size, last);
}

static bool trial_receive(void *context, uint8_t *beat, size_t *size, bool *last)
{
    absorb(context);
    return platform(context)->receive(platform(context)->context, beat, size, last);
}

static const uint8_t *trial_random(void *context, size_t size)
{
    trial *run = context;
    const ol_test_input *entropy = run->entropy;

    run->entropy = NULL;
    return entropy != NULL && size == entropy->stored ? entropy->data : NULL;
}

static bool trial_send_entropy(void *context, uint32_t word)
{
    return platform(context)->send_entropy(platform(context)->context, word);
}

static void trial_flush(void *context)
{
    if (platform(context)->flush != NULL) platform(context)->flush(platform(context)->context);
}

static bool trial_wait(void *context)
{
    return platform(context)->wait == NULL || platform(context)->wait(platform(context)->context);
}

static ol_result check_step(const ol_core *core, const ol_test_step *step)
{
    trial run = {0};
    const ol_bus between = {&run, trial_read, trial_write, trial_send, trial_receive,
                            trial_random, trial_send_entropy, trial_flush, trial_wait};
    ol_core watched = *core;
    repeater rests[OL_TEST_INPUTS];
    ol_input inputs[OL_TEST_INPUTS];
    ol_result result;

    if (step->input_count > OL_TEST_INPUTS || step->output_count > OL_TEST_OUTPUTS) {
        return OL_WRONG_PACKETS;
    }
    if (step->entropy.size > 0) {
        if (core->bus.send_entropy == NULL) return OL_SOURCE_FAILED;
        run.entropy = &step->entropy;
    }
    run.platform = &core->bus;
    watched.bus = between;
    for (size_t p = 0; p < step->input_count; p++) {
        rests[p] = (repeater){&step->inputs[p], step->inputs[p].size};
        inputs[p] = (ol_input){NULL, 0, repeat, &rests[p]};
    }
    for (size_t p = 0; p < OL_TEST_OUTPUTS; p++) {
        run.outputs[p] = (ol_output){run.beats[p], sizeof run.beats[p], 0};
    }

    result = ol_run(&watched, step->command, inputs, step->input_count, run.outputs,
                    step->output_count);
    absorb(&run);
    if (result == OL_TIMEOUT || result == OL_WRONG_CORE) return result;
    if (result != step->result) return OL_FAULT;
    for (size_t p = 0; p < step->output_count; p++) {
        const ol_test_output *right = &step->outputs[p];

        if (run.seen[p].size != right->size || run.seen[p].crc32 != right->crc32) return OL_FAULT;
    }
    return OL_OK;
}

ol_result ol_self_test(ol_core *core, const ol_test *test)
{
    ol_result result = test->count > 0 ? OL_OK : OL_WRONG_PACKETS, wiped;

    for (size_t i = 0; i < test->count && result == OL_OK; i++) {
        result = check_step(core, &test->steps[i]);
    }
    if (result == OL_WRONG_CORE) return result;
    wiped = ol_zeroize(core); /* the test's keys are public, and must never serve a real command */
    return result != OL_OK ? result : wiped;
}
