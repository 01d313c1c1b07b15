/* Source code for tests of extraction. */
#include "tests/support/sources.h"

#include "tests/support/check.h"

rc_descriptor *source_load(const char *path, rc_source_options options)
{
    rc_descriptor *descriptor = NULL;
    rc_error err;
    rc_status status = rc_descriptor_load(path, &options, &descriptor, &err);
    if (status == RC_EUNAVAILABLE)
        skip();
    assert_ok(status, err);
    return descriptor;
}

const char *source_yaml(const char *path, rc_source_options options)
{
    g_autoptr(rc_descriptor) descriptor = source_load(path, options);
    char *text = rc_descriptor_format(descriptor);
    const char *kept = g_intern_string(text);
    rc_text_free(text);
    return kept;
}

const char *source_refusal(const char *path, rc_source_options options)
{
    static rc_error err;
    rc_descriptor *descriptor = NULL;
    if (rc_descriptor_load(path, &options, &descriptor, &err) != RC_EINVAL)
        check_fail(__FILE__, __LINE__, "%s was not refused as invalid", path);
    return err.message;
}
