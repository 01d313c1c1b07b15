/* All-pairs shortest paths. Weights are not negative, so round k changes neither row nor column k.
 */
void floyd_warshall(int n, float dist[n][n])
{
    int i, j, k;
    for (k = 0; k < n; k++) {
#pragma omp parallel for collapse(2)
        for (i = 0; i < n; i++)
            for (j = 0; j < n; j++)
                if (dist[i][k] + dist[k][j] < dist[i][j])
                    dist[i][j] = dist[i][k] + dist[k][j];
    }
}
