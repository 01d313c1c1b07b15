/* Layer normalisation. The simd directives let the compiler reorder the sums. */
#include <math.h>

void layer_norm(int tokens, int width, const float x[tokens][width], const float gain[width],
                const float bias[width], float y[tokens][width])
{
#pragma omp parallel for
    for (int t = 0; t < tokens; t++) {
        float mean = 0, variance = 0;
#pragma omp simd reduction(+ : mean)
        for (int i = 0; i < width; i++)
            mean += x[t][i];
        mean /= width;
#pragma omp simd reduction(+ : variance)
        for (int i = 0; i < width; i++)
            variance += (x[t][i] - mean) * (x[t][i] - mean);
        float scale = 1.0f / sqrtf(variance / width + 1e-5f);
#pragma omp simd
        for (int i = 0; i < width; i++)
            y[t][i] = (x[t][i] - mean) * scale * gain[i] + bias[i];
    }
}
