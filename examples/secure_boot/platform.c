#include "platform.h"

static uint32_t read_register(void *base, uint32_t offset)
{
    return ((volatile uint32_t *)base)[offset / 4];
}

static void write_register(void *base, uint32_t offset, uint32_t value)
{
    ((volatile uint32_t *)base)[offset / 4] = value;
}

ol_bus registers_at(uintptr_t base)
{
    return (ol_bus){.context = (void *)base, .read = read_register, .write = write_register};
}

uint32_t cycles(void)
{
    uint32_t count;

    __asm__ volatile("rdcycle %0" : "=r"(count));
    return count;
}

static void print_character(char character)
{
    *(volatile uint32_t *)CONSOLE = (uint8_t)character;
}

void print(const char *text)
{
    while (*text != '\0') print_character(*text++);
}

void print_number(uint32_t number)
{
    if (number >= 10) print_number(number / 10);
    print_character((char)('0' + number % 10));
}

void print_hex(const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < 2 * size; i++) {
        print_character("0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15]);
    }
}

void stop(uint8_t status)
{
    for (;;) *(volatile uint32_t *)STOP = status;
}

/* A C compiler may call these two even where there is no library. */

void *memset(void *to, int byte, size_t size)
{
    for (size_t i = 0; i < size; i++) ((uint8_t *)to)[i] = (uint8_t)byte;
    return to;
}

void *memcpy(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++) ((uint8_t *)to)[i] = ((const uint8_t *)from)[i];
    return to;
}
