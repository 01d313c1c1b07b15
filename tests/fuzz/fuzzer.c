/* The libFuzzer entry point, for the target that FUZZ_TARGET names. */
#include <glib.h>
#include <stdint.h>

#include "tests/fuzz/targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    g_autofree char *text = g_strndup(count ? (const char *)bytes : "", count);
    FUZZ_TARGET(text);
    return 0;
}
