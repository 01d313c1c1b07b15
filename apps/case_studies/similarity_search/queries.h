/* Range and nearest-neighbour queries in a database of feature vectors, by Euclidean distance.
 *
 * Features are whole numbers from 0 to 255, so a squared distance is exact in single precision and
 * every device gives the same answers. */
#ifndef SIMILARITY_QUERIES_H
#define SIMILARITY_QUERIES_H

#define FEATURES 32 /* Of each record and each query. */
#define PIVOTS 16
#define PART 1024 /* Records that one thread searches for a query's nearest neighbour. */

#define WORDS(queries) (((queries) + 31) / 32)
#define PARTS(n) (((n) + PART - 1) / PART)

/* Bit q % 32 of match[i * WORDS(queries) + q / 32] says whether record i is in query q's range. */
void range_brute(int n, int queries, float radius, const float db[restrict n * FEATURES],
                 const float query[restrict queries * FEATURES],
                 unsigned match[restrict n * WORDS(queries)]);

/* `table` holds each record's distances to the pivots, and `to_pivot` each query's. */
void range_pivot(int n, int queries, float radius, const float db[restrict n * FEATURES],
                 const float query[restrict queries * FEATURES],
                 const float table[restrict n * PIVOTS],
                 const float to_pivot[restrict queries * PIVOTS],
                 unsigned match[restrict n * WORDS(queries)]);

/* Of records that are equally near, the first is the nearest. */
void nearest_brute(int n, int queries, const float db[restrict n * FEATURES],
                   const float query[restrict queries * FEATURES], int nearest[restrict queries]);

/* The pivots must be among the n records. */
void nearest_pivot(int n, int queries, const float db[restrict n * FEATURES],
                   const float query[restrict queries * FEATURES],
                   const float table[restrict n * PIVOTS],
                   const float to_pivot[restrict queries * PIVOTS], int nearest[restrict queries]);

#endif
