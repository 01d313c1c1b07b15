/* A second-order recursive filter along the rows, then down the columns. No directives. */
void recursive_blur(int w, int h, const float in[h][w], float rows[h][w], float out[h][w])
{
    for (int y = 0; y < h; y++) {
        float last = 0, before = 0;
        for (int x = 0; x < w; x++) {
            rows[y][x] = 0.3f * in[y][x] + 0.9f * last - 0.2f * before;
            before = last;
            last = rows[y][x];
        }
    }
    for (int x = 0; x < w; x++) {
        float last = 0, before = 0;
        for (int y = 0; y < h; y++) {
            out[y][x] = 0.3f * rows[y][x] + 0.9f * last - 0.2f * before;
            before = last;
            last = out[y][x];
        }
    }
}
