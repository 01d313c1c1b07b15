/** @file Marks the regions that `roofcast scale` times. Link with -lroofcast-region, which needs
 *  only the C library. Outside a sweep the marks do nothing. Any thread may call them. */
#ifndef ROOFCAST_REGION_H
#define ROOFCAST_REGION_H

#include "roofcast/status.h"

/** Opens a region on this thread, inside the one that is open. `name` is copied. */
RC_API void rc_region_begin(const char *name);

/** Closes this thread's innermost open region. */
RC_API void rc_region_end(void);

#ifdef __cplusplus
namespace roofcast
{
/** A region that lasts as long as the object: `roofcast::region timed("solve");` */
struct region {
    explicit region(const char *name)
    {
        rc_region_begin(name);
    }
    ~region()
    {
        rc_region_end();
    }
    region(const region &) = delete;
    region &operator=(const region &) = delete;
};
} // namespace roofcast
#endif

#endif
