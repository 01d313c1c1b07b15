# One rank of histogram.c: MPI_Reduce against MPI_Ireduce.
sizes: [n = 20000, m = 20000, width = 1000, steps = 200, double imbalance = 0, moves_every = 1]
globals: ['double bins[width]']
locals: [double x]
returns: double
steps:
- x = 0.1
- repeat: steps
  do:
  - repeat: n
    do:
    - x = 3.9 * x * (1 - x)
    - bins[(long)(x * width)] += 1
  - communicate: reduce
    bytes: 8 * width
    imbalance: imbalance
    moves_every: moves_every
    overlap:
    - repeat: m
      do:
      - x = 3.9 * x * (1 - x)
- return x
