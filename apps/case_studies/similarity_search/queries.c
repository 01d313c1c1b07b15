/* The four searches, as roofcast reads, ports and runs them. */
#include "queries.h"

#include <math.h>
#include <stdlib.h>

#define FAR 1e30f
#define SLACK 0.5f /* Covers the rounding of the square roots in the pivot table. */

static float squared_distance(const float *a, const float *b)
{
    float sum = 0;
    for (int d = 0; d < FEATURES; d++)
        sum += (a[d] - b[d]) * (a[d] - b[d]);
    return sum;
}

/* By the triangle inequality, two points are at least as far apart as their distances to any pivot
 * differ. */
static int may_be_within(const float *record_to_pivot, const float *query_to_pivot, float reach)
{
    int p = 0;
    while (p < PIVOTS && fabsf(record_to_pivot[p] - query_to_pivot[p]) <= reach + SLACK)
        p++;
    return p == PIVOTS;
}

void range_brute(int n, int queries, float radius, const float db[restrict n * FEATURES],
                 const float query[restrict queries * FEATURES],
                 unsigned match[restrict n * WORDS(queries)])
{
#pragma omp parallel for collapse(2)
    for (int i = 0; i < n; i++) {
        for (int word = 0; word < WORDS(queries); word++) {
            unsigned bits = 0;
            int end = 32 * word + 32 < queries ? 32 * word + 32 : queries;
            for (int q = 32 * word; q < end; q++)
                if (squared_distance(&db[i * FEATURES], &query[q * FEATURES]) <= radius * radius)
                    bits |= 1u << (q - 32 * word);
            match[i * WORDS(queries) + word] = bits;
        }
    }
}

void range_pivot(int n, int queries, float radius, const float db[restrict n * FEATURES],
                 const float query[restrict queries * FEATURES],
                 const float table[restrict n * PIVOTS],
                 const float to_pivot[restrict queries * PIVOTS],
                 unsigned match[restrict n * WORDS(queries)])
{
#pragma omp parallel for collapse(2)
    for (int i = 0; i < n; i++) {
        for (int word = 0; word < WORDS(queries); word++) {
            unsigned bits = 0;
            int end = 32 * word + 32 < queries ? 32 * word + 32 : queries;
            for (int q = 32 * word; q < end; q++) {
                if (!may_be_within(&table[i * PIVOTS], &to_pivot[q * PIVOTS], radius))
                    continue;
                if (squared_distance(&db[i * FEATURES], &query[q * FEATURES]) <= radius * radius)
                    bits |= 1u << (q - 32 * word);
            }
            match[i * WORDS(queries) + word] = bits;
        }
    }
}

/* Picks each query's best among the candidates that the parts of the database put forward. */
static void merge(int parts, int queries, const float *distance, const int *candidate, int *nearest)
{
#pragma omp parallel for
    for (int q = 0; q < queries; q++) {
        float best = FAR;
        int found = -1;
        for (int part = 0; part < parts; part++) {
            if (distance[part * queries + q] < best) {
                best = distance[part * queries + q];
                found = candidate[part * queries + q];
            }
        }
        nearest[q] = found;
    }
}

void nearest_brute(int n, int queries, const float db[restrict n * FEATURES],
                   const float query[restrict queries * FEATURES], int nearest[restrict queries])
{
    float *distance = malloc(sizeof *distance * PARTS(n) * queries);
    int *candidate = malloc(sizeof *candidate * PARTS(n) * queries);
#pragma omp parallel for collapse(2)
    for (int part = 0; part < PARTS(n); part++) {
        for (int q = 0; q < queries; q++) {
            float best = FAR;
            int found = -1, end = part * PART + PART < n ? part * PART + PART : n;
            for (int i = part * PART; i < end; i++) {
                float squared = squared_distance(&db[i * FEATURES], &query[q * FEATURES]);
                if (squared < best) {
                    best = squared;
                    found = i;
                }
            }
            distance[part * queries + q] = best;
            candidate[part * queries + q] = found;
        }
    }
    merge(PARTS(n), queries, distance, candidate, nearest);
    free(distance);
    free(candidate);
}

void nearest_pivot(int n, int queries, const float db[restrict n * FEATURES],
                   const float query[restrict queries * FEATURES],
                   const float table[restrict n * PIVOTS],
                   const float to_pivot[restrict queries * PIVOTS], int nearest[restrict queries])
{
    float *distance = malloc(sizeof *distance * PARTS(n) * queries);
    int *candidate = malloc(sizeof *candidate * PARTS(n) * queries);
#pragma omp parallel for collapse(2)
    for (int part = 0; part < PARTS(n); part++) {
        for (int q = 0; q < queries; q++) {
            /* A pivot is a record, so the nearest record is no farther than the nearest pivot. */
            float best = FAR, reach = FAR;
            for (int p = 0; p < PIVOTS; p++)
                reach = fminf(reach, to_pivot[q * PIVOTS + p]);
            int found = -1, end = part * PART + PART < n ? part * PART + PART : n;
            for (int i = part * PART; i < end; i++) {
                if (!may_be_within(&table[i * PIVOTS], &to_pivot[q * PIVOTS], reach))
                    continue;
                float squared = squared_distance(&db[i * FEATURES], &query[q * FEATURES]);
                if (squared < best) {
                    best = squared;
                    found = i;
                    reach = fminf(reach, sqrtf(squared));
                }
            }
            distance[part * queries + q] = best;
            candidate[part * queries + q] = found;
        }
    }
    merge(PARTS(n), queries, distance, candidate, nearest);
    free(distance);
    free(candidate);
}
