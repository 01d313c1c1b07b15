/* Loads a descriptor from a file of either kind: YAML, or source code through the module. */
#include <dlfcn.h>
#include <string.h>

#include "model/descriptor/program.h"
#include "model/extract/extraction.h"
#include "model/support/error.h"
#include "model/support/file.h"

static const char module_name[] = "roofcast-extract.so";
static const size_t descriptor_limit_bytes = (size_t)16 << 20;

static bool ends_with_any(const char *path, const char *const *endings)
{
    const char *ending = strrchr(path, '.');
    for (; ending && *endings; endings++) {
        if (g_ascii_strcasecmp(ending, *endings) == 0)
            return true;
    }
    return false;
}

/* The module lies beside the shared library, or beside a program that has the library built in. */
static char *module_path(void)
{
    Dl_info info = {0};
    bool shared = dladdr(module_name, &info) && info.dli_fname && strstr(info.dli_fname, ".so");
    g_autofree char *home =
        shared ? g_strdup(info.dli_fname) : g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(home ? home : ".");
    return g_build_filename(folder, module_name, NULL);
}

static rc_status find_extractor(const char *path, rc_extract_fn **out, rc_error *err)
{
    g_autofree char *file = module_path();
    /* Never closed: LLVM does not survive being unloaded. */
    void *module = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    void *symbol = module ? dlsym(module, "rc_extract") : NULL;
    if (!symbol)
        return RC_FAIL(err, RC_EUNAVAILABLE,
                       "%s: reading source code needs libclang 17 or later (%s). Install it and "
                       "build roofcast again, or run `roofcast describe` on a machine that has it "
                       "and use that descriptor here",
                       path, dlerror());
    memcpy(out, &symbol, sizeof symbol);
    return RC_OK;
}

static const char *keep(rc_descriptor *descriptor, const char *text)
{
    return text ? rc_arena_printf(descriptor->arena, "%s", text) : NULL;
}

static rc_status load_source(const char *path, const rc_source_options *options,
                             rc_descriptor **out, rc_error *err)
{
    rc_extraction found = {0};
    rc_extract_fn *extract = NULL;
    rc_status status = find_extractor(path, &extract, err);
    if (status == RC_OK)
        status = extract(path, options, &found, err);
    if (status == RC_OK)
        status = rc_descriptor_parse(found.yaml, path, out, err);
    if (status == RC_OK) {
        rc_descriptor *descriptor = *out;
        descriptor->source = keep(descriptor, path);
        descriptor->function = keep(descriptor, found.function);
        descriptor->adapter = keep(descriptor, found.adapter);
        for (char **argument = found.arguments; *argument; argument++)
            g_ptr_array_add(descriptor->arguments, (void *)keep(descriptor, *argument));
    }
    g_free(found.yaml);
    g_free(found.function);
    g_free(found.adapter);
    g_strfreev(found.arguments);
    return status;
}

rc_status rc_descriptor_load(const char *path, const rc_source_options *options,
                             rc_descriptor **out, rc_error *err)
{
    static const char *const sources[] = {".c", ".h", ".i", ".cu", ".cuh", ".cl", NULL};
    static const char *const unreadable[] = {".cc",  ".cpp", ".cxx", ".hpp", ".f",  ".for",
                                             ".f77", ".f90", ".f95", ".f03", ".py", NULL};
    if (ends_with_any(path, sources))
        return load_source(path, options ? options : &(rc_source_options){0}, out, err);
    if (ends_with_any(path, unreadable))
        return RC_FAIL(err, RC_EINVAL,
                       "%s: roofcast reads C (.c), CUDA (.cu) and OpenCL (.cl). For another "
                       "language, write a counts descriptor (.yaml), or profile the program once "
                       "and use `roofcast import`",
                       path);

    g_autofree char *text = NULL;
    rc_status status = rc_file_read(path, descriptor_limit_bytes, &text, err);
    return status == RC_OK ? rc_descriptor_parse(text, path, out, err) : status;
}
