/* Stands in for the header that gathers the OpenCL host API. */
#include <CL/cl.h>
