/* A 3 x 3 median filter, by insertion sort of each window. */
typedef unsigned char pixel;

void median_filter(int width, int height, const pixel in[height * width], pixel out[height * width])
{
#pragma omp parallel for collapse(2)
    for (int y = 1; y < height - 1; y++) {
        for (int x = 1; x < width - 1; x++) {
            pixel window[9];
            for (int k = 0; k < 9; k++) {
                pixel value = in[(y + k / 3 - 1) * width + x + k % 3 - 1];
                int at = k;
                while (at > 0 && window[at - 1] > value) {
                    window[at] = window[at - 1];
                    at--;
                }
                window[at] = value;
            }
            out[y * width + x] = window[4];
        }
    }
}
