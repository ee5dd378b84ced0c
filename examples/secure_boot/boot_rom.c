/* Runs the image in flash if the owner of the public key has signed it, and nothing else. */
#include "boot_answers.h"
#include "boot_core.h"
#include "ol_adapter.h"
#include "platform.h"

typedef struct {
    uint32_t size;
    uint8_t signature[BOOT_SIGNATURE_BYTES];
    uint32_t image[];
} flash_layout;

static const uint8_t public_key[BOOT_PUBLIC_KEY_BYTES] = {
#include "public_key.inc"
};

static int refuse(const char *reason)
{
    print("rom: ");
    print(reason);
    print("; not booting\n");
    return 1;
}

int main(void)
{
    const flash_layout *flash = (const flash_layout *)FLASH;
    const uint32_t size = *(const volatile uint32_t *)&flash->size; /* read once */
    const ol_input signature = {flash->signature, sizeof flash->signature, NULL, NULL};
    const ol_input key = {public_key, sizeof public_key, NULL, NULL};
    const ol_input image = {(const uint8_t *)RAM, size, NULL, NULL};
    const ol_bus registers = registers_at(VERIFIER);
    ol_core core;
    uint32_t start;

    if (size == 0 || size > MOST_IMAGE_BYTES) return refuse("the image has an impossible size");
    if (ol_adapter_open(&core, &registers, BOOT_SCHEME_ID) != OL_OK) return refuse("no verifier");
    if (ol_self_test(&core, &boot_test_verify) != OL_OK) return refuse("the verifier is faulty");
    print("rom: the verifier passed its self-test\n");

    /* The copy is what gets checked and what runs: flash could change between the two. */
    for (uint32_t i = 0; i < (size + 3) / 4; i++) ((uint32_t *)RAM)[i] = flash->image[i];
    for (uint32_t i = size; i % 4 != 0; i++) ((uint8_t *)RAM)[i] = 0;
    start = cycles();
    if (ol_verify(&core, &signature, &key, &image) != OL_OK) return refuse("bad signature");
    print("rom: good signature on ");
    print_number(size);
    print(" bytes, checked in ");
    print_number(cycles() - start);
    print(" cycles\n");
    return ((int (*)(void))RAM)();
}
