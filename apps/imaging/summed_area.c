/* A summed-area table: running sums along the rows, then down the columns. No directives. */
void summed_area(int w, int h, const unsigned char *image, unsigned *table)
{
    int x, y;

    for (y = 0; y < h; y++) {
        unsigned running = 0;
        for (x = 0; x < w; x++) {
            running += image[y * w + x];
            table[y * w + x] = running;
        }
    }
    for (y = 1; y < h; y++)
        for (x = 0; x < w; x++)
            table[y * w + x] += table[(y - 1) * w + x];
}
