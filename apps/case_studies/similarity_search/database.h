/* A generated database of clustered feature vectors, its queries and its pivot table. */
#ifndef SIMILARITY_DATABASE_H
#define SIMILARITY_DATABASE_H

#include "cli/cli.h"

/* About the distance between two records of one cluster, so a range holds part of a cluster. */
#define RADIUS 70.0f

/* Any first records, down to `least` of them, and any first queries are a database too. */
typedef struct {
    int n, queries;
    float *records, *query;  /* FEATURES to a row. */
    float *table, *to_pivot; /* PIVOTS to a row: the distances of records, and of queries. */
} database;

/* The same sizes give the same data. `least` is at least PIVOTS. Clear it on failure too. */
rc_status database_generate(database *db, int n, int least, int queries, rc_error *err);
void database_clear(database *db);

/* Searches the first `n` records with and without the pivot table.
 * Returns RC_EFAILED unless the answers are equal. `matches` counts those of the range queries. */
rc_status database_check(const database *db, int n, int queries, double *matches, rc_error *err);

#endif
