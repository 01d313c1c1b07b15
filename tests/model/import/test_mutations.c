/* Seeded damage to profiles and imported files gives a message or a profile that reads back. */
#include <string.h>

#include "model/profile/profile.h"
#include "roofcast/import.h"
#include "roofcast/text.h"
#include "tests/support/check.h"

enum {
    TRIALS = 300
};

static char *mutate(const char *text, GRand *random)
{
    static const char *const pieces[] = {"",   "0", "9", "e9", "e-9", "-",  ",",
                                         "\"", "[", "{", ": ", "\n",  "*a", "null"};
    GString *mutant = g_string_new(text);
    for (int edits = g_rand_int_range(random, 1, 4); edits > 0; edits--) {
        gssize at = g_rand_int_range(random, 0, (gint32)mutant->len - 4);
        /* Half of the edits move on to a number, where they are likelier to keep the syntax. */
        const char *digit = strpbrk(mutant->str + at, "0123456789");
        if (digit && digit + 4 < mutant->str + mutant->len && g_rand_boolean(random))
            at = digit + 1 - mutant->str;
        g_string_erase(mutant, at, g_rand_int_range(random, 0, 3));
        g_string_insert(mutant, at, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    }
    return g_string_free(mutant, FALSE);
}

/* The profile that the file gives, as YAML; NULL with a message if it gives none. */
static char *convert(const char *path, bool imported, rc_error *err)
{
    g_autoptr(rc_profile) profile = NULL;
    rc_import *import = NULL;
    if (!imported)
        return rc_profile_load(path, &profile, err) == RC_OK ? rc_profile_to_yaml(profile) : NULL;
    if (rc_import_files(&path, 1, NULL, &import, err) != RC_OK)
        return NULL;
    char *yaml = g_strdup(import->yaml);
    rc_import_destroy(import);
    return yaml;
}

static void check_mutants(const char *sample, bool imported)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autofree char *text = NULL;
    rc_error err;
    assert_ok(rc_file_read(sample, 1 << 20, &text, &err), err);
    int accepted = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        g_autofree char *mutant = mutate(text, random);
        g_autofree char *yaml = convert(scratch_file("mutant.yaml", mutant), imported, &err);
        if (!yaml) {
            assert_contains(err.message, "mutant.yaml:");
            continue;
        }
        g_autoptr(rc_profile) again = NULL;
        assert_ok(rc_profile_parse("again.yaml", yaml, &again, &err), err);
        accepted++;
    }
    assert_between(accepted, 10, TRIALS - 10);
}

static void damaged_profiles(void **state)
{
    (void)state;
    check_mutants("tests/fixtures/profile_v1.yaml", false);
    check_mutants("configs/machines/t4.yaml", false);
}

static void damaged_imports(void **state)
{
    (void)state;
    check_mutants("tests/fixtures/import/kerncraft.yml", true);
    check_mutants("validation/data/h100/cpu_ceilings.csv", true);
}

int main(void)
{
    g_setenv("XDG_DATA_HOME", scratch_file("data", NULL), TRUE);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_profiles),
        cmocka_unit_test(damaged_imports),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
