/* Each cell of an unstructured mesh sums a pressure-driven flux over its four neighbours. */
#include <math.h>

// roofcast: neighbour = uniform(0, cells)
void edge_flux(int cells, const int neighbour[cells][4], const float state[cells][4],
               float flux[cells])
{
#pragma omp parallel for
    for (int i = 0; i < cells; i++) {
        float sum = 0;
        for (int side = 0; side < 4; side++) {
            int other = neighbour[i][side];
            float density = 1 + state[other][0];
            float u = state[other][1] / density, v = state[other][2] / density;
            float pressure = 0.4f * (2 + state[other][3] - 0.5f * density * (u * u + v * v));
            sum += (sqrtf(1.4f * pressure / density) + fabsf(u)) * (state[i][0] - state[other][0]);
        }
        flux[i] = sum;
    }
}
