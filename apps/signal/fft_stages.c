/* The butterfly stages of an in-place radix-2 FFT (decimation in frequency). n is a power of two,
 * and the output is left in bit-reversed order. */
void fft_stages(int n, float re[n], float im[n], const float wr[n / 2], const float wi[n / 2])
{
    for (int half = n / 2; half >= 1; half /= 2) {
        int twiddle_step = n / (2 * half);
#pragma omp parallel for
        for (int b = 0; b < n / 2; b++) {
            int k = b % half;
            int top = 2 * (b - k) + k;
            int bottom = top + half;
            float dr = re[top] - re[bottom];
            float di = im[top] - im[bottom];
            re[top] += re[bottom];
            im[top] += im[bottom];
            re[bottom] = dr * wr[k * twiddle_step] - di * wi[k * twiddle_step];
            im[bottom] = dr * wi[k * twiddle_step] + di * wr[k * twiddle_step];
        }
    }
}
