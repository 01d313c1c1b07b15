/* European calls priced on a binomial tree, which each option rolls back in an array of its own. */
#include <math.h>

#define STEPS 64

void binomial_tree(int n, const double moneyness[n], const double volatility[n], double price[n])
{
    const double rate = 0.02, dt = 1.0 / STEPS;

#pragma omp parallel for
    for (int o = 0; o < n; o++) {
        double value[STEPS + 1];
        double up = exp((0.1 + 0.4 * volatility[o]) * sqrt(dt));
        double growth = exp(rate * dt);
        double p = (growth - 1 / up) / (up - 1 / up);
        double hold_up = p / growth, hold_down = (1 - p) / growth;

        double spot = (0.5 + moneyness[o]) * pow(up, -STEPS);
        for (int leaf = 0; leaf <= STEPS; leaf++) {
            value[leaf] = spot > 1 ? spot - 1 : 0;
            spot *= up * up;
        }
        for (int level = STEPS; level > 0; level--)
            for (int node = 0; node < level; node++)
                value[node] = hold_down * value[node] + hold_up * value[node + 1];
        price[o] = value[0];
    }
}
