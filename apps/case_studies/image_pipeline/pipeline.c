/* Grey scale, blur, edges and histogram, as roofcast reads, ports and runs them. */
#include "pipeline.h"

#include <stdlib.h>

static void grey_scale(int w, int h, const unsigned char *rgb, unsigned char *grey)
{
#pragma omp parallel for
    for (int i = 0; i < w * h; i++)
        grey[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

/* A 3 x 3 Gaussian. */
static void blur(int w, int h, const unsigned char *grey, unsigned char *blurred)
{
#pragma omp parallel for collapse(2)
    for (int y = 0; y < h; y++) {
        for (int x = 0; x < w; x++) {
            int row = y * w, above = y > 0 ? row - w : row, below = y < h - 1 ? row + w : row;
            int left = x > 0 ? x - 1 : x, right = x < w - 1 ? x + 1 : x;
            int sum = grey[above + left] + 2 * grey[above + x] + grey[above + right] +
                      2 * grey[row + left] + 4 * grey[row + x] + 2 * grey[row + right] +
                      grey[below + left] + 2 * grey[below + x] + grey[below + right];
            blurred[y * w + x] = (sum + 8) >> 4;
        }
    }
}

static void sobel(int w, int h, const unsigned char *blurred, unsigned char *edges)
{
#pragma omp parallel for collapse(2)
    for (int y = 0; y < h; y++) {
        for (int x = 0; x < w; x++) {
            int row = y * w, above = y > 0 ? row - w : row, below = y < h - 1 ? row + w : row;
            int left = x > 0 ? x - 1 : x, right = x < w - 1 ? x + 1 : x;
            int gx = blurred[above + right] + 2 * blurred[row + right] + blurred[below + right] -
                     blurred[above + left] - 2 * blurred[row + left] - blurred[below + left];
            int gy = blurred[below + left] + 2 * blurred[below + x] + blurred[below + right] -
                     blurred[above + left] - 2 * blurred[above + x] - blurred[above + right];
            int strength = abs(gx) + abs(gy);
            edges[y * w + x] = strength < LEVELS ? strength : LEVELS - 1;
        }
    }
}

static void count_levels(int w, int h, const unsigned char *edges, int *histogram)
{
    for (int level = 0; level < LEVELS; level++)
        histogram[level] = 0;
#pragma omp parallel for reduction(+ : histogram[ : LEVELS])
    for (int i = 0; i < w * h; i++)
        histogram[edges[i]]++;
}

void pipeline(int w, int h, const unsigned char rgb[restrict 3 * w * h],
              unsigned char edges[restrict w * h], int histogram[restrict LEVELS])
{
    unsigned char *grey = malloc((size_t)w * h);
    unsigned char *blurred = malloc((size_t)w * h);
    grey_scale(w, h, rgb, grey);
    blur(w, h, grey, blurred);
    sobel(w, h, blurred, edges);
    count_levels(w, h, edges, histogram);
    free(grey);
    free(blurred);
}
