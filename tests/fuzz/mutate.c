/* Replaces one word of a text. */
#include "tests/fuzz/mutate.h"

#include <string.h>

#include "model/support/random.h"

const char *const fuzz_code_words[] = {"0",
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

const char *const fuzz_data_words[] = {
    "0",          "1",   "3",    "-1",  "0.5", "1e-300", "1e-9", "1e9", "1e20", "1e308",
    "2147483648", "nan", "null", "cpu", "",    ";",      "\"",   "[",   NULL};

void fuzz_mutate(GString *text, const char *const *words, uint64_t seed)
{
    size_t start = rc_random_bits(seed, 0) % text->len;
    while (start < text->len &&
           !(strchr(" ,:\"", text->str[start]) && g_ascii_isalnum(text->str[start + 1])))
        start++;
    if (++start >= text->len)
        return;
    g_string_erase(text, (gssize)start,
                   (gssize)strspn(text->str + start, G_CSET_a_2_z G_CSET_DIGITS "._+"));
    g_string_insert(text, (gssize)start,
                    words[rc_random_bits(seed, 1) % g_strv_length((char **)words)]);
}
