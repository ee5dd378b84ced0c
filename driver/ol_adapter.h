/* Works a core through the register adapter (NAME_mapped), for a CPU with no DMA. */
#ifndef OL_ADAPTER_H
#define OL_ADAPTER_H

#include "ol_driver.h"

#ifdef __cplusplus
extern "C" {
#endif

#define OL_ADAPTER_STREAMS            0x100u
#define OL_STREAMS_INPUT_ROOM         0x01u
#define OL_STREAMS_ENTROPY_ROOM       0x02u
#define OL_STREAMS_OUTPUT_WAITING     0x04u
#define OL_STREAMS_OUTPUT_LAST        0x08u
#define OL_STREAMS_OUTPUT_BYTES_MASK  0x70u
#define OL_STREAMS_OUTPUT_BYTES_SHIFT 4
#define OL_STREAMS_CPU_ENTROPY        0x80u

#define OL_ADAPTER_FLUSH              0x104u
#define OL_ADAPTER_OUTPUT             0x108u
#define OL_ADAPTER_OUTPUT_LAST        0x10Cu
#define OL_ADAPTER_ENTROPY            0x110u
#define OL_ADAPTER_INPUT              0x114u
#define OL_ADAPTER_INPUT_LAST(bytes)  (0x120u + 4u * (uint32_t)(bytes))

/* As ol_open(). `registers` needs only read() and write(); its random() and wait() are used if they
 * are there. It must stay in place for as long as `core` is used. Where the CPU supplies entropy and
 * there is no random(), a command that wants some ends with OL_SOURCE_FAILED. */
ol_result ol_adapter_open(ol_core *core, const ol_bus *registers, uint32_t scheme);

#ifdef __cplusplus
}
#endif
#endif
