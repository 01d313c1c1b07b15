# One rank of heat.c: a halo exchange by MPI_Sendrecv against one by MPI_Isend and MPI_Irecv.
sizes: [n = 20000, m = 20000, width = 1000, steps = 200, double imbalance = 0, moves_every = 1]
globals:
- double now[m / width + 4][width]
- double next[m / width + 4][width]
locals: [double source]
returns: double
steps:
- source = 0.1
- repeat: steps
  do:
  - repeat: n
    do:
    - source = 3.9 * source * (1 - source)
  - communicate: halo
    bytes: 8 * width
    imbalance: imbalance
    moves_every: moves_every
    overlap:
    - for: row = 2; row < m / width + 2; row++
      do:
      - for: i = 1; i < width - 1; i++
        do:
        - next[row][i] = 0.25 * (now[row][i - 1] + now[row][i + 1] + now[row - 1][i] + now[row + 1][i])
  - for: edge = 1; edge < m / width + 3; edge += m / width + 1
    do:
    - for: k = 1; k < width - 1; k++
      do:
      - next[edge][k] = 0.25 * (now[edge][k - 1] + now[edge][k + 1] + now[edge - 1][k] + now[edge + 1][k])
- return source
