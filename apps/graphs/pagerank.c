/* PageRank by pulling along incoming edges. Returns how far the last round moved the ranks. */
#include <math.h>

#define DAMPING 0.85f

// roofcast: first_edge = ramp(0, degree)
// roofcast: from = uniform(0, n)
// roofcast: out_degree = uniform(1, 2 * degree)
double pagerank(int n, int degree, int rounds, const int first_edge[n + 1],
                const int from[n * degree], const int out_degree[n], float share[n], float rank[n])
{
    double change = 0;
    for (int round = 0; round < rounds; round++) {
#pragma omp parallel for
        for (int v = 0; v < n; v++)
            share[v] = rank[v] / out_degree[v];

        change = 0;
#pragma omp parallel for reduction(+ : change) schedule(dynamic, 256)
        for (int v = 0; v < n; v++) {
            float incoming = 0;
            for (int e = first_edge[v]; e < first_edge[v + 1]; e++)
                incoming += share[from[e]];
            float updated = (1 - DAMPING) / n + DAMPING * incoming;
            change += fabsf(updated - rank[v]);
            rank[v] = updated;
        }
    }
    return change;
}
