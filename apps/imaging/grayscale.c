/* Packed RGB to 8-bit luma. */
void grayscale(int w, int h, const unsigned char rgb[restrict 3 * w * h],
               unsigned char gray[restrict w * h])
{
#pragma omp parallel for
    for (int i = 0; i < w * h; i++) {
        gray[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
    }
}
