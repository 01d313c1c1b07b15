parameters:
- int n
- ulong m
- float x[n * m]
- int key[n] = uniform(0, n)
- double y[n][4] = formula(index % 3)
locals: [int i, int j, int k, long t, double s, 'float w[4]']
steps:
- k = 0
- for: i = 0; i < n; i += 2
  do:
  - for: j = 0; j < min(i + 2, m); j++
    do:
    - x[i * m + j] = y[i][j % 4] + key[i >> 1]
    - s += x[k / 3] * 2
- for: i = n - 1; i > 0; i--
  do:
  - w[0] = x[key[i] & 7]
  - if: w[0] > s && i != n / 2
    then: [s = 1, k++]
  - y[0][1] += abs(k - i)
- while: k < n
  do: [k += 1 << t, 'x[k] = 0']
