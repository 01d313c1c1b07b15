/* Table scan: revenue of the rows that pass two predicates. */
// roofcast: day = uniform(0, 1000)
double select_sum(int n, const int day[restrict n], const float discount[restrict n],
                  const float price[restrict n])
{
    double revenue = 0;
#pragma omp parallel for reduction(+ : revenue)
    for (int i = 0; i < n; i++) {
        if (day[i] < 500 && discount[i] < 0.5f)
            revenue += price[i] * discount[i];
    }
    return revenue;
}
