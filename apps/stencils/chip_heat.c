/* One step of a chip's temperature under its power map, with insulated edges. */
void chip_heat(int rows, int cols, const float temp[rows * cols], const float power[rows * cols],
               float next[rows * cols])
{
#pragma omp parallel for
    for (int r = 0; r < rows; r++) {
        for (int c = 0; c < cols; c++) {
            int up = r > 0 ? r - 1 : r, down = r < rows - 1 ? r + 1 : r;
            int left = c > 0 ? c - 1 : c, right = c < cols - 1 ? c + 1 : c;
            float here = temp[r * cols + c];
            float across = temp[r * cols + left] + temp[r * cols + right] - 2 * here;
            float along = temp[up * cols + c] + temp[down * cols + c] - 2 * here;
            next[r * cols + c] =
                here + 0.3f * (power[r * cols + c] + across / 10 + along / 10 + (80 - here) / 4000);
        }
    }
}
