/* Soft-core Lennard-Jones forces over fixed-length neighbour lists. */
typedef struct {
    double x, y, z;
} vec3;

#define CUTOFF2 0.5
#define SIGMA2 0.04
#define CORE2 0.03

// roofcast: neighbours = uniform(0, n)
void lennard_jones(int n, int max_neighbours, const vec3 pos[n],
                   const int neighbours[n * max_neighbours], vec3 force[n])
{
#pragma omp parallel for schedule(static)
    for (int i = 0; i < n; i++) {
        double fx = 0.0, fy = 0.0, fz = 0.0;
        for (int k = 0; k < max_neighbours; k++) {
            const int j = neighbours[i * max_neighbours + k];
            const double dx = pos[i].x - pos[j].x;
            const double dy = pos[i].y - pos[j].y;
            const double dz = pos[i].z - pos[j].z;
            const double r2 = dx * dx + dy * dy + dz * dz;
            if (r2 > CUTOFF2)
                continue;
            const double inv_r2 = 1.0 / (r2 + CORE2);
            const double s2 = SIGMA2 * inv_r2;
            const double s6 = s2 * s2 * s2;
            const double f = 48.0 * s6 * (s6 - 0.5) * inv_r2;
            fx += f * dx;
            fy += f * dy;
            fz += f * dz;
        }
        force[i].x = fx;
        force[i].y = fy;
        force[i].z = fz;
    }
}
