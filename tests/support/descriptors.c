/* Descriptors for tests. */
#include "tests/support/descriptors.h"

#include "tests/support/check.h"

rc_descriptor *descriptor_from(const char *yaml)
{
    rc_descriptor *descriptor = NULL;
    rc_error err;
    assert_ok(rc_descriptor_parse(yaml, "test.yaml", &descriptor, &err), err);
    return descriptor;
}
