# One rank of oscillators.c: MPI_Barrier against MPI_Ibarrier.
sizes: [n = 20000, m = 20000, steps = 200, double imbalance = 0, moves_every = 1]
locals: [double x, double probe]
returns: double
steps:
- x = 0.1
- repeat: steps
  do:
  - repeat: n
    do:
    - x = 3.9 * x * (1 - x)
  - communicate: barrier
    imbalance: imbalance
    moves_every: moves_every
    overlap:
    - repeat: m
      do:
      - probe = 3.9 * probe * (1 - probe)
- return x + probe
