/* A known-answer test for start-up. Each generated core has its vectors in NAME_answers.h. */
#ifndef OL_SELF_TEST_H
#define OL_SELF_TEST_H

#include "ol_driver.h"

#ifdef __cplusplus
extern "C" {
#endif

#define OL_TEST_INPUTS 3
#define OL_TEST_OUTPUTS 2

/* A packet of `size` bytes: the `stored` bytes at `data`, over and over. */
typedef struct {
    const uint8_t *data;
    size_t stored, size;
} ol_test_input;

/* A packet is checked as it arrives, so that a large one takes neither ROM nor RAM. */
typedef struct {
    size_t size;
    uint32_t crc32;
} ol_test_output;

typedef struct {
    uint32_t command;
    ol_result result;
    size_t input_count;
    ol_test_input inputs[OL_TEST_INPUTS];
    ol_test_input entropy;
    size_t output_count;
    ol_test_output outputs[OL_TEST_OUTPUTS];
} ol_test_step;

typedef struct {
    const ol_test_step *steps;
    size_t count;
} ol_test;

/* Runs the steps of a test, and then zeroizes the core: a key that was loaded before is gone.
 *
 * Anything but OL_OK means that the core must not be trusted. A wrong answer gives OL_FAULT. A step
 * that needs known entropy gives OL_SOURCE_FAILED if the bus has no send_entropy(). */
ol_result ol_self_test(ol_core *core, const ol_test *test);

#ifdef __cplusplus
}
#endif
#endif
