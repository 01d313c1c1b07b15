/* The libFuzzer entry point for descriptors; docs/descriptor.md says how to run it. */
#include "tests/fuzz/descriptor_target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    fuzz_descriptor((const char *)bytes, count);
    return 0;
}
