/* Dense k-by-k filter over the valid region of an image. */
void convolve(int w, int h, int k, const float in[restrict w * h],
              const float filter[restrict k * k], float out[restrict(w - k + 1) * (h - k + 1)])
{
#pragma omp parallel for collapse(2)
    for (int y = 0; y < h - k + 1; y++) {
        for (int x = 0; x < w - k + 1; x++) {
            float sum = 0;
            for (int v = 0; v < k; v++)
                for (int u = 0; u < k; u++)
                    sum += filter[v * k + u] * in[(y + v) * w + x + u];
            out[y * (w - k + 1) + x] = sum;
        }
    }
}
