#include <math.h>

static inline double normal_cdf(double x)
{
    return 0.5 * erfc(-0.7071067811865476 * x);
}

/* Black-Scholes price of European calls. */
// roofcast: spot = uniform(20, 60)
// roofcast: strike = uniform(20, 60)
// roofcast: years = uniform(1, 5)
void options(int n, const double spot[restrict n], const double strike[restrict n],
             const double years[restrict n], double call[restrict n])
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        double spread = 0.3 * sqrt(years[i]);
        double d = (log(spot[i] / strike[i]) + 0.065 * years[i]) / spread;
        call[i] =
            spot[i] * normal_cdf(d) - strike[i] * exp(-0.02 * years[i]) * normal_cdf(d - spread);
    }
}
