/* Mean and standard deviation of each column of a table stored by rows. No directives. */
#include <math.h>

void column_stats(int rows, int cols, const double *table, double *mean, double *deviation)
{
    for (int c = 0; c < cols; c++) {
        double sum = 0, squares = 0;
        for (int r = 0; r < rows; r++) {
            double v = table[r * cols + c];
            sum += v;
            squares += v * v;
        }
        mean[c] = sum / rows;
        deviation[c] = sqrt(squares / rows - mean[c] * mean[c]);
    }
}
