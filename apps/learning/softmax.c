/* Softmax of each row, shifted by the row's maximum so that it cannot overflow. */
#include <math.h>

void softmax(const float *logits, float *probs, int batch, int classes)
{
#pragma omp parallel for
    for (int b = 0; b < batch; b++) {
        const float *x = logits + b * classes;
        float *p = probs + b * classes;

        float top = x[0];
        for (int i = 1; i < classes; i++)
            if (x[i] > top)
                top = x[i];

        float total = 0.0f;
        for (int i = 0; i < classes; i++) {
            p[i] = expf(x[i] - top);
            total += p[i];
        }
        for (int i = 0; i < classes; i++)
            p[i] /= total;
    }
}
