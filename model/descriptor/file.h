/* Descriptor files. */
#ifndef RC_DESCRIPTOR_FILE_H
#define RC_DESCRIPTOR_FILE_H

#include "roofcast/descriptor.h"

/** Reads a YAML descriptor, whatever the file's extension. */
rc_status rc_descriptor_read(const char *path, rc_descriptor **out, rc_error *err);

#endif
