/* Generates the database, builds its pivot table, and checks that table against brute force. */
#include "database.h"

#include <math.h>
#include <string.h>

#include "queries.h"

enum {
    CLUSTERS = 64,
    SCATTER = 16, /* A feature lies this far at most from its cluster's. */
    SEED = 1,
};

static void scatter(float *rows, int count, const int *centres, GRand *random)
{
    for (size_t i = 0; i < (size_t)count; i++) {
        const int *centre = &centres[g_rand_int_range(random, 0, CLUSTERS) * FEATURES];
        for (int d = 0; d < FEATURES; d++)
            rows[i * FEATURES + d] =
                (float)(centre[d] + g_rand_int_range(random, -SCATTER, SCATTER + 1));
    }
}

static void fill_column(float *column, const float *rows, int count, const float *pivot)
{
    for (size_t i = 0; i < (size_t)count; i++) {
        double sum = 0;
        for (int d = 0; d < FEATURES; d++) {
            double difference = rows[i * FEATURES + d] - pivot[d];
            sum += difference * difference;
        }
        column[i * PIVOTS] = (float)sqrt(sum);
    }
}

/* Pivots that lie far apart rule out the most, so each is the record farthest from those before. */
static size_t next_pivot(const float *table, int candidates, int chosen)
{
    size_t farthest = 0;
    float largest = 0;
    for (size_t i = 0; chosen > 0 && i < (size_t)candidates; i++) {
        float least = INFINITY;
        for (int p = 0; p < chosen; p++)
            least = fminf(least, table[i * PIVOTS + p]);
        if (least > largest) {
            largest = least;
            farthest = i;
        }
    }
    return farthest;
}

rc_status database_generate(database *db, int n, int least, int queries, rc_error *err)
{
    *db = (database){.n = n,
                     .queries = queries,
                     .records = g_try_malloc_n((size_t)n, FEATURES * sizeof(float)),
                     .query = g_try_malloc_n((size_t)queries, FEATURES * sizeof(float)),
                     .table = g_try_malloc_n((size_t)n, PIVOTS * sizeof(float)),
                     .to_pivot = g_try_malloc_n((size_t)queries, PIVOTS * sizeof(float))};
    if (!db->records || !db->query || !db->table || !db->to_pivot)
        return CLI_FAIL(err, RC_ENOMEM, "there is no memory for %d records", n);
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    int centres[CLUSTERS * FEATURES];
    for (size_t i = 0; i < G_N_ELEMENTS(centres); i++)
        centres[i] = g_rand_int_range(random, SCATTER, 256 - SCATTER);
    scatter(db->records, n, centres, random);
    scatter(db->query, queries, centres, random);
    for (int p = 0; p < PIVOTS; p++) {
        const float *pivot = &db->records[next_pivot(db->table, least, p) * FEATURES];
        fill_column(&db->table[p], db->records, n, pivot);
        fill_column(&db->to_pivot[p], db->query, queries, pivot);
    }
    return RC_OK;
}

void database_clear(database *db)
{
    g_free(db->records);
    g_free(db->query);
    g_free(db->table);
    g_free(db->to_pivot);
}

rc_status database_check(const database *db, int n, int queries, double *matches, rc_error *err)
{
    size_t words = (size_t)n * WORDS(queries);
    g_autofree unsigned *match = g_try_malloc_n(2 * words, sizeof *match);
    g_autofree int *nearest = g_try_malloc_n(2 * (size_t)queries, sizeof *nearest);
    if (!match || !nearest)
        return CLI_FAIL(err, RC_ENOMEM, "there is no memory for the answers to %d queries",
                        queries);
    range_brute(n, queries, RADIUS, db->records, db->query, match);
    range_pivot(n, queries, RADIUS, db->records, db->query, db->table, db->to_pivot, match + words);
    nearest_brute(n, queries, db->records, db->query, nearest);
    nearest_pivot(n, queries, db->records, db->query, db->table, db->to_pivot, nearest + queries);
    if (memcmp(match, match + words, words * sizeof *match) != 0 ||
        memcmp(nearest, nearest + queries, (size_t)queries * sizeof *nearest) != 0)
        return CLI_FAIL(err, RC_EFAILED,
                        "with %d records and %d queries, the pivot table's answers differ from "
                        "brute force's",
                        n, queries);
    *matches = 0;
    for (size_t i = 0; i < words; i++)
        *matches += __builtin_popcount(match[i]);
    return RC_OK;
}
