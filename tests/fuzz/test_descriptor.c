/* A short seeded run of the descriptor fuzzer's target, with any compiler. */
#include "model/support/file.h"
#include "model/support/random.h"
#include "tests/fuzz/descriptor_target.h"
#include "tests/support/check.h"

static const char *const words[] = {
    "0",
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
};

/* Replaces one name or number, so that most mutants get past the parser. */
static void mutate(GString *text, uint64_t seed)
{
    size_t start = rc_random_bits(seed, 0) % text->len;
    while (start < text->len && !(text->str[start] == ' ' && g_ascii_isalnum(text->str[start + 1])))
        start++;
    if (++start >= text->len)
        return;
    g_string_erase(text, (gssize)start,
                   (gssize)strspn(text->str + start, G_CSET_a_2_z G_CSET_DIGITS "._"));
    g_string_insert(text, (gssize)start, words[rc_random_bits(seed, 1) % G_N_ELEMENTS(words)]);
}

static void mutants_are_read_or_refused(G_GNUC_UNUSED void **state)
{
    static const char *const samples[] = {"tests/fixtures/descriptor_v1.yaml",
                                          "apps/examples/fft_counts.yaml",
                                          "tests/fuzz/descriptor_seeds/serial.yaml"};
    int accepted = 0;
    for (size_t sample = 0; sample < G_N_ELEMENTS(samples); sample++) {
        g_autofree char *original = NULL;
        rc_error err;
        assert_ok(rc_file_read(samples[sample], 1 << 20, &original, &err), err);
        assert_true(fuzz_descriptor(original, strlen(original)));
        for (uint64_t seed = 0; seed < 1000; seed++) {
            g_autoptr(GString) text = g_string_new(original);
            for (uint64_t round = 0; round <= seed % 2; round++)
                mutate(text, 2 * seed + round);
            accepted += fuzz_descriptor(text->str, text->len);
        }
    }
    assert_between(accepted, 200, 2900);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(mutants_are_read_or_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
