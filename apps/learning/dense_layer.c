/* A fully connected layer with logistic outputs, its weights stored by input. */
#include <math.h>

void dense_layer(int inputs, int outputs, const float in[inputs],
                 const float weight[inputs][outputs], float out[outputs])
{
#pragma omp parallel for
    for (int j = 0; j < outputs; j++) {
        float sum = 0;
        for (int k = 0; k < inputs; k++)
            sum += weight[k][j] * in[k];
        out[j] = 1 / (1 + expf(-sum / inputs));
    }
}
