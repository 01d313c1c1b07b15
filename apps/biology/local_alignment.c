/* Smith-Waterman scores for two DNA sequences, filled one anti-diagonal at a time. */
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MIN(a, b) ((a) < (b) ? (a) : (b))

enum {
    MATCH = 2,
    MISMATCH = -1,
    GAP = 1
};

// roofcast: query = uniform(0, 4)
// roofcast: target = uniform(0, 4)
void local_alignment(int n, const unsigned char query[n], const unsigned char target[n],
                     int score[n + 1][n + 1])
{
    for (int i = 0; i <= n; i++)
        score[i][0] = score[0][i] = 0;

    for (int d = 2; d <= 2 * n; d++) {
        int first = MAX(1, d - n), last = MIN(n, d - 1);
#pragma omp parallel for
        for (int i = first; i <= last; i++) {
            int j = d - i;
            int best = score[i - 1][j - 1] + (query[i - 1] == target[j - 1] ? MATCH : MISMATCH);
            best = MAX(best, score[i - 1][j] - GAP);
            best = MAX(best, score[i][j - 1] - GAP);
            score[i][j] = MAX(best, 0);
        }
    }
}
