/* The signed image. It finds the secret in the ciphertext that the host has left in the mailbox. */
#include "kem_core.h"
#include "ol_adapter.h"
#include "platform.h"

int main(void)
{
    const ol_input ciphertext = {(const uint8_t *)MAILBOX, KEM_CIPHERTEXT_BYTES, NULL, NULL};
    const ol_bus registers = registers_at(DECAPSULATOR);
    uint8_t bytes[KEM_SHARED_SECRET_BYTES];
    ol_output secret = {bytes, sizeof bytes, 0};
    ol_core core;
    ol_result result;

    print("firmware: running\n");
    result = ol_adapter_open(&core, &registers, KEM_SCHEME_ID);
    if (result == OL_OK) result = ol_load_key(&core, (const uint8_t *)KEY_STORE, KEM_PRIVATE_KEY_BYTES);
    if (result == OL_OK) result = ol_decap(&core, &ciphertext, &secret);
    if (result == OL_OK) result = ol_zeroize(&core);
    if (result != OL_OK) {
        print("firmware: the decapsulator failed\n");
        return result;
    }
    /* Printed only so that the host can compare it. */
    print("firmware: shared secret ");
    print_hex(secret.data, secret.size);
    print("\n");
    return 0;
}
