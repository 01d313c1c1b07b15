/* Counts random points inside the unit circle; each stream has its own xorshift state. */
double monte_carlo(int streams, int draws)
{
    double inside = 0;
#pragma omp parallel for reduction(+ : inside)
    for (int i = 0; i < streams; i++) {
        unsigned state = 2654435761u * (i + 1);
        int hits = 0;
        for (int k = 0; k < draws; k++) {
            state ^= state << 13;
            state ^= state >> 17;
            state ^= state << 5;
            float x = (int)(state & 65535) * (1.0f / 65536),
                  y = (int)(state >> 16) * (1.0f / 65536);
            hits += x * x + y * y < 1.0f;
        }
        inside += hits;
    }
    return inside;
}
