# One rank of a conjugate-gradient solver on an n x n x n grid that all ranks share, by its counts.
sizes: [n, ranks, iterations = 100]
steps:
- repeat: iterations
  do:
  - kernel: update
    items: n^3 / ranks
    flops: 10 * n^3 / ranks
    bytes_read: 32 * n^3 / ranks
    bytes_written: 24 * n^3 / ranks
  - communicate: halo
    bytes: 8 * (n^3 / ranks)^(2/3)
    neighbours: 6
    imbalance: 0.1
    moves_every: 1
    overlap:
    - kernel: stencil
      items: n^3 / ranks
      flops: 13 * n^3 / ranks
      bytes_read: 8 * n^3 / ranks
      bytes_written: 8 * n^3 / ranks
  - communicate: allreduce
    bytes: 16
