/* The cheapest way down a grid, moving at most one column in each row. */
#define MIN(a, b) ((a) < (b) ? (a) : (b))

void cheapest_path(int rows, int cols, const int wall[rows][cols], int cost[rows][cols])
{
    for (int r = 1; r < rows; r++) {
#pragma omp parallel for
        for (int c = 1; c < cols - 1; c++) {
            int best = MIN(cost[r - 1][c - 1], cost[r - 1][c + 1]);
            cost[r][c] = wall[r][c] + MIN(best, cost[r - 1][c]);
        }
    }
}
