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

rc_status descriptor_from_c(const char *source, rc_descriptor **out, rc_error *err)
{
    rc_status status = rc_descriptor_load(scratch_file("test.c", source), NULL, out, err);
    if (status == RC_EUNAVAILABLE)
        skip();
    return status;
}
