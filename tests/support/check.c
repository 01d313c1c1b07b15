#include "tests/support/check.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void check_fail(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_near(double actual, double expected, double tolerance, const char *file, int line)
{
    if (!(fabs(actual - expected) <= tolerance * fabs(expected)))
        check_fail(file, line, "%.12g is not within %g of %.12g", actual, tolerance, expected);
}

void check_between(double actual, double low, double high, const char *file, int line)
{
    if (!(actual >= low && actual <= high))
        check_fail(file, line, "%.12g is not in [%.12g, %.12g]", actual, low, high);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!text || !strstr(text, part))
        check_fail(file, line, "\"%s\" is not in \"%s\"", part, text ? text : "(null)");
}

static char *scratch_folder;

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

static void remove_scratch_folder(void)
{
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_file(const char *name, const char *text)
{
    if (!scratch_folder) {
        scratch_folder = g_dir_make_tmp("roofcast-test-XXXXXX", NULL);
        assert_non_null(scratch_folder);
        atexit(remove_scratch_folder);
    }
    g_autofree char *path = g_build_filename(scratch_folder, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
    if (text)
        assert_true(g_file_set_contents(path, text, -1, NULL));
    return g_intern_string(path);
}
