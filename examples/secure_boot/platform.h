/* What the boot ROM and the firmware know of the SoC. */
#ifndef PLATFORM_H
#define PLATFORM_H

#include "ol_driver.h"

#define RAM          0x10000000u
#define FLASH        0x20000000u
#define KEY_STORE    0x30000000u
#define MAILBOX      0x40000000u
#define CONSOLE      0x50000000u
#define STOP         0x50000004u
#define VERIFIER     0x60000000u
#define DECAPSULATOR 0x70000000u

/* The rest of the RAM is the stack. */
#define MOST_IMAGE_BYTES 0xC000u

/* The registers of the core at this address, for ol_adapter_open(). */
ol_bus registers_at(uintptr_t base);

uint32_t cycles(void);
void print(const char *text);
void print_number(uint32_t number);
void print_hex(const uint8_t *bytes, size_t size);
void stop(uint8_t status);

#endif
