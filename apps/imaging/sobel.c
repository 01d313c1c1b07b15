#include <stdlib.h>

/* Edge strength of an 8-bit image. */
void sobel(int w, int h, const unsigned char in[restrict w * h], unsigned char out[restrict w * h])
{
#pragma omp parallel for collapse(2)
    for (int y = 1; y < h - 1; y++) {
        for (int x = 1; x < w - 1; x++) {
            int c = y * w + x;
            int gx = in[c - w + 1] + 2 * in[c + 1] + in[c + w + 1] - in[c - w - 1] - 2 * in[c - 1] -
                     in[c + w - 1];
            int gy = in[c + w - 1] + 2 * in[c + w] + in[c + w + 1] - in[c - w - 1] - 2 * in[c - w] -
                     in[c - w + 1];
            int g = abs(gx) + abs(gy);
            out[c] = g > 255 ? 255 : g;
        }
    }
}
