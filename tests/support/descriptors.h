/* Descriptors for tests, written as YAML. */
#ifndef RC_TESTS_DESCRIPTORS_H
#define RC_TESTS_DESCRIPTORS_H

#include "model/descriptor/program.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(rc_descriptor, rc_descriptor_destroy)

/** Parses the text as "test.yaml", or fails the test. */
rc_descriptor *descriptor_from(const char *yaml);

/** Extracts the only function of C text, as "test.c"; skips the test without libclang. */
rc_status descriptor_from_c(const char *source, rc_descriptor **out, rc_error *err);

#endif
