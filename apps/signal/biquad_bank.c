/* A second-order low-pass filter on each of many channels, stored one channel after another. */
#include <stddef.h>

static const float B0 = 0.0675f, B1 = 0.135f, B2 = 0.0675f;
static const float A1 = -1.143f, A2 = 0.4128f;

void biquad_bank(size_t channels, size_t samples, const float *in, float *out)
{
#pragma omp parallel for
    for (size_t c = 0; c < channels; ++c) {
        const float *src = in + c * samples;
        float *dst = out + c * samples;
        float z1 = 0.f, z2 = 0.f;
        for (size_t t = 0; t < samples; ++t) {
            const float x = *src++;
            const float y = B0 * x + z1;
            z1 = B1 * x - A1 * y + z2;
            z2 = B2 * x - A2 * y;
            *dst++ = y;
        }
    }
}
