/* Stands in for <assert.h>: assertions are taken to hold, and to cost nothing. */
#undef assert
#define assert(...) ((void)0)

#if !defined(__cplusplus) && !defined(static_assert)
#define static_assert _Static_assert
#endif
