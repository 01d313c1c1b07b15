/* Short seeded runs of every fuzzer's target, with any compiler. */
#include <string.h>

#include "model/support/random.h"
#include "roofcast/text.h"
#include "tests/fuzz/targets.h"
#include "tests/support/check.h"

static const char *const code_words[] = {"0",
                                         "1",
                                         "-1",
                                         "n",
                                         "i",
                                         "j",
                                         "k",
                                         "t",
                                         "1e308",
                                         "2147483647",
                                         "9223372036854775807",
                                         "0.5f",
                                         "4294967295u",
                                         "x[i]",
                                         "key[j]",
                                         "(n / 0)",
                                         "(uchar)n",
                                         "(n << 63)",
                                         "min(i, n)",
                                         "(i ? j : k)",
                                         "-n",
                                         "INFINITY",
                                         "",
                                         "[",
                                         "'",
                                         NULL};

static const char *const data_words[] = {
    "0",          "1",   "3",    "-1",  "0.5", "1e-300", "1e-9", "1e9", "1e20", "1e308",
    "2147483648", "nan", "null", "cpu", "",    ";",      "\"",   "[",   NULL};

/* Replaces one name or number, so that many mutants get past the parser. */
static void mutate(GString *text, const char *const *words, uint64_t seed)
{
    size_t start = rc_random_bits(seed, 0) % text->len;
    while (start < text->len &&
           !(strchr(" ,\"", text->str[start]) && g_ascii_isalnum(text->str[start + 1])))
        start++;
    if (++start >= text->len)
        return;
    g_string_erase(text, (gssize)start,
                   (gssize)strspn(text->str + start, G_CSET_a_2_z G_CSET_DIGITS "._+"));
    g_string_insert(text, (gssize)start,
                    words[rc_random_bits(seed, 1) % g_strv_length((char **)words)]);
}

/* The sample itself must be valid, and so must a fair share of its mutants. */
static void try_mutants(fuzz_target *target, const char *sample, const char *const *words,
                        int count)
{
    g_autofree char *original = NULL;
    rc_error err;
    assert_ok(rc_file_read(sample, 1 << 20, &original, &err), err);
    if (!target(original))
        fail_msg("%s is refused", sample);
    int accepted = 0;
    for (uint64_t seed = 0; seed < (uint64_t)count; seed++) {
        g_autoptr(GString) text = g_string_new(original);
        for (uint64_t round = 0; round <= seed % 2; round++)
            mutate(text, words, 2 * seed + round);
        accepted += target(text->str);
    }
    assert_true(accepted >= count / 50);
}

static void descriptors_are_read_or_refused(G_GNUC_UNUSED void **state)
{
    try_mutants(fuzz_descriptor, "tests/fixtures/descriptor_v1.yaml", code_words, 1000);
    try_mutants(fuzz_descriptor, "apps/examples/fft_counts.yaml", code_words, 1000);
    try_mutants(fuzz_descriptor, "tests/fuzz/seeds/serial.yaml", code_words, 1000);
}

static void descriptors_are_predicted_or_refused(G_GNUC_UNUSED void **state)
{
    try_mutants(fuzz_prediction, "tests/fixtures/descriptor_v1.yaml", code_words, 100);
    try_mutants(fuzz_prediction, "apps/examples/fft_counts.yaml", code_words, 300);
    try_mutants(fuzz_prediction, "tests/fuzz/seeds/serial.yaml", code_words, 100);
}

static void profiles_predict_or_are_refused(G_GNUC_UNUSED void **state)
{
    try_mutants(fuzz_profile, "tests/fixtures/profile_v1.yaml", data_words, 200);
    try_mutants(fuzz_profile, "configs/machines/t4.yaml", data_words, 200);
}

static void other_tools_files_are_imported_or_refused(G_GNUC_UNUSED void **state)
{
    static const char *const samples[] = {"ceilings_v1.csv",       "import/kerncraft.yml",
                                          "import/nsight_raw.csv", "import/nsight_details.csv",
                                          "import/perf.csv",       "import/perf.txt"};
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *path = g_build_filename("tests/fixtures", samples[i], NULL);
        try_mutants(fuzz_import, path, data_words, 100);
    }
}

static void recorded_runs_are_read_or_refused(G_GNUC_UNUSED void **state)
{
    try_mutants(fuzz_runs, "tests/fixtures/runs_v1.csv", data_words, 200);
}

int main(void)
{
    g_setenv("XDG_DATA_HOME", scratch_file("data", NULL), TRUE);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(descriptors_are_read_or_refused),
        cmocka_unit_test(descriptors_are_predicted_or_refused),
        cmocka_unit_test(profiles_predict_or_are_refused),
        cmocka_unit_test(other_tools_files_are_imported_or_refused),
        cmocka_unit_test(recorded_runs_are_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
