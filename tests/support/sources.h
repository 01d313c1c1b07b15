/* Source code for tests of extraction. */
#ifndef RC_TESTS_SOURCES_H
#define RC_TESTS_SOURCES_H

#include "tests/support/descriptors.h"

#define SOURCE_FIXTURES "tests/model/extract/fixtures/"

/** Extracts a descriptor, or fails the test. */
rc_descriptor *source_load(const char *path, rc_source_options options);

/** The descriptor's YAML, valid until the test program exits. */
const char *source_yaml(const char *path, rc_source_options options);

/** The message with which the file is refused, valid until the next call; or fails the test. */
const char *source_refusal(const char *path, rc_source_options options);

#endif
