/* Casts a ray from each pixel through a cloud of spheres, and shades the nearest hit. */
#include <math.h>

struct sphere {
    float x, y, z, size;
};

void ray_spheres(int side, int count, const struct sphere scene[count], float image[side * side])
{
#pragma omp parallel for collapse(2) schedule(dynamic, 64)
    for (int row = 0; row < side; row++) {
        for (int col = 0; col < side; col++) {
            float px = (col + 0.5f) / side, py = (row + 0.5f) / side;
            float nearest = 1e30f, shade = 0.0f;
            for (int s = 0; s < count; s++) {
                float radius = 0.02f + 0.1f * scene[s].size;
                float dx = px - scene[s].x, dy = py - scene[s].y;
                float inside = radius * radius - dx * dx - dy * dy;
                if (inside > 0.0f) {
                    float bulge = sqrtf(inside);
                    if (scene[s].z - bulge < nearest) {
                        nearest = scene[s].z - bulge;
                        shade = bulge / radius;
                    }
                }
            }
            image[row * side + col] = shade;
        }
    }
}
