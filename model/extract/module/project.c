/* Parses the user's files with libclang and indexes what they declare. */
#include "model/extract/module/project.h"

#include <string.h>

#include "model/support/embedded.h"
#include "model/support/error.h"
#include "model/support/file.h"

#define STAND_IN_SOURCES "model/extract/embedded"
#define STAND_IN_FOLDER "/roofcast/include"

static const size_t source_limit_bytes = (size_t)8 << 20;

/* With -fopenmp libclang hides the bodies of parallel loops, so directives are read from tokens.
 * The -Wno flags accept the older C that GCC still compiles. */
static const char *const common_arguments[] = {
    "-resource-dir",
    RC_CLANG_RESOURCE_DIR,
    "-I",
    STAND_IN_FOLDER,
    "-w",
    "-fno-spell-checking",
    "-ferror-limit=1",
    "-Wno-implicit-function-declaration",
    "-Wno-implicit-int",
    "-Wno-int-conversion",
    "-Wno-incompatible-function-pointer-types",
    "-Wno-return-type",
    "-Wno-c++11-narrowing",
    "-Wno-register",
    NULL,
};

static const char *const language_arguments[][13] = {
    [RC_LANGUAGE_C] = {"-xc", "-std=gnu17", "-D_OPENMP=201511"},
    [RC_LANGUAGE_CUDA] = {"-xcuda", "-std=gnu++17", "-nocudainc", "-nostdinc++", "-nocudalib",
                          "--cuda-host-only", "-Xclang", "-fcuda-allow-variadic-functions",
                          ("--cuda-path=" STAND_IN_FOLDER), "-include", "cuda.h"},
    [RC_LANGUAGE_OPENCL] = {"-xcl", "-cl-std=CL2.0", "--target=spir64"},
};

static void add_all(GPtrArray *list, const char *const *texts)
{
    for (; *texts; texts++)
        g_ptr_array_add(list, (void *)*texts);
}

static GPtrArray *user_arguments(rc_project *project, const char *path)
{
    GPtrArray *arguments = rc_arena_pointers(project->arena);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    for (guint i = 0; i < project->database->len && arguments->len == 0; i++) {
        const rc_build_entry *entry = &g_array_index(project->database, rc_build_entry, i);
        if (strcmp(entry->path, absolute) == 0)
            g_ptr_array_extend(arguments, entry->arguments, NULL, NULL);
    }
    rc_arguments_filter(project->arena, project->options->arguments,
                        project->options->argument_count, NULL, arguments);
    return arguments;
}

/* Headers whose contents the stand-in for CUDA already has. */
static const char *const cuda_headers[] = {"cuda_runtime.h",
                                           "cuda_runtime_api.h",
                                           "device_launch_parameters.h",
                                           "device_functions.h",
                                           "cuda_profiler_api.h",
                                           "vector_types.h",
                                           "algorithm",
                                           "cassert",
                                           "cfloat",
                                           "chrono",
                                           "climits",
                                           "cmath",
                                           "cstddef",
                                           "cstdint",
                                           "cstdio",
                                           "cstdlib",
                                           "cstring",
                                           "ctime",
                                           "iostream",
                                           "utility",
                                           "vector"};

static void add_stand_ins(rc_arena *arena, GArray *files)
{
    static const char forward[] = "#include <assert.h>\n";
    for (size_t i = 0; i < G_N_ELEMENTS(cuda_headers); i++) {
        struct CXUnsavedFile header = {
            rc_arena_printf(arena, STAND_IN_FOLDER "/%s", cuda_headers[i]), forward,
            strlen(forward)};
        g_array_append_val(files, header);
    }
    for (const rc_embedded_file *file = rc_embedded_files; file->path; file++) {
        if (!g_str_has_prefix(file->path, STAND_IN_SOURCES) || !g_str_has_suffix(file->path, ".h"))
            continue;
        const char *text = rc_arena_printf(arena, "#pragma clang system_header\n%s", file->text);
        struct CXUnsavedFile stand_in = {
            rc_arena_printf(arena, STAND_IN_FOLDER "%s", file->path + strlen(STAND_IN_SOURCES)),
            text, strlen(text)};
        g_array_append_val(files, stand_in);
    }
}

static rc_status report(rc_project *project, const rc_unit *unit, CXDiagnostic diagnostic,
                        rc_error *err)
{
    const char *text = rc_cursor_string(project->arena, clang_getDiagnosticSpelling(diagnostic));
    rc_location at = rc_location_of(clang_getDiagnosticLocation(diagnostic));
    const char *remedy = "";
    if (strstr(text, "file not found"))
        remedy = "; name its folder with -I, or keep a compile_commands.json beside the source";
    else if (strstr(text, "undeclared identifier"))
        remedy = "; if the build defines it, pass -D NAME=VALUE";
    if (!at.file)
        return RC_FAIL(err, RC_EINVAL, "%s: %s%s", unit->path, text, remedy);
    const char *file = clang_File_isEqual(at.file, unit->file)
                           ? unit->path
                           : rc_cursor_string(project->arena, clang_getFileName(at.file));
    return RC_FAIL(err, RC_EINVAL, "%s:%u:%u: %s%s", file, at.line, at.column, text, remedy);
}

static rc_status first_error(rc_project *project, const rc_unit *unit, rc_error *err)
{
    rc_status status = RC_OK;
    unsigned count = clang_getNumDiagnostics(unit->tree);
    for (unsigned i = 0; i < count && status == RC_OK; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit->tree, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            status = report(project, unit, diagnostic, err);
        clang_disposeDiagnostic(diagnostic);
    }
    return status;
}

static void index_by_name(rc_arena *arena, GHashTable *table, CXCursor cursor)
{
    g_hash_table_insert(table, (void *)rc_cursor_name(arena, cursor),
                        rc_arena_copy(arena, &cursor, 1, sizeof cursor));
}

static enum CXChildVisitResult index_cursor(CXCursor cursor, CXCursor parent, CXClientData context)
{
    (void)parent;
    rc_project *project = context;
    rc_unit *unit = rc_project_unit_of(project, cursor);
    if (cursor.kind == CXCursor_MacroDefinition)
        index_by_name(project->arena, unit->macros, cursor);
    if (clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;

    if (cursor.kind == CXCursor_MacroExpansion)
        g_array_append_val(unit->expansions, cursor);
    else if (cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor))
        g_array_append_val(unit->functions, cursor);
    else if (cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_EnumConstantDecl)
        index_by_name(project->arena, unit->globals, cursor);
    bool holds_more = cursor.kind == CXCursor_EnumDecl || cursor.kind == CXCursor_Namespace ||
                      cursor.kind == CXCursor_LinkageSpec || cursor.kind == CXCursor_UnexposedDecl;
    return holds_more ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static rc_language language_of(const char *path)
{
    g_autofree char *name = g_ascii_strdown(path, -1);
    if (g_str_has_suffix(name, ".cu") || g_str_has_suffix(name, ".cuh"))
        return RC_LANGUAGE_CUDA;
    return g_str_has_suffix(name, ".cl") ? RC_LANGUAGE_OPENCL : RC_LANGUAGE_C;
}

static rc_status parse_unit(rc_project *project, const char *path, const char *text,
                            const GPtrArray *own_arguments, rc_error *err)
{
    rc_arena *arena = project->arena;
    GPtrArray *arguments = rc_arena_pointers(arena);
    add_all(arguments, common_arguments);
    add_all(arguments, language_arguments[language_of(path)]);
    g_ptr_array_extend(arguments, (GPtrArray *)own_arguments, NULL, NULL);

    const char *name = path[0] == '-' ? rc_arena_printf(arena, "./%s", path) : path;
    GArray *files = rc_arena_array(arena, sizeof(struct CXUnsavedFile));
    struct CXUnsavedFile source = {name, text, strlen(text)};
    g_array_append_val(files, source);
    add_stand_ins(arena, files);

    rc_unit *unit = RC_NEW(arena, rc_unit, 1);
    if (clang_parseTranslationUnit2(project->index, name, (const char *const *)arguments->pdata,
                                    (int)arguments->len, (void *)files->data, files->len,
                                    CXTranslationUnit_DetailedPreprocessingRecord,
                                    &unit->tree) != CXError_Success)
        return RC_FAIL(err, RC_EINVAL, "%s: libclang cannot parse it; check the compiler arguments",
                       path);
    unit->path = rc_arena_printf(arena, "%s", path);
    unit->language = language_of(path);
    unit->file = clang_getFile(unit->tree, name);
    unit->functions = rc_arena_array(arena, sizeof(CXCursor));
    unit->expansions = rc_arena_array(arena, sizeof(CXCursor));
    unit->macros = g_hash_table_new(g_str_hash, g_str_equal);
    unit->globals = g_hash_table_new(g_str_hash, g_str_equal);
    g_ptr_array_add(project->units, unit);

    rc_status status = first_error(project, unit, err);
    if (status == RC_OK)
        clang_visitChildren(clang_getTranslationUnitCursor(unit->tree), index_cursor, project);
    return status;
}

rc_status rc_project_open(const char *path, const rc_source_options *options, rc_project **out,
                          rc_error *err)
{
    rc_arena *arena = rc_arena_create();
    rc_project *project = RC_NEW(arena, rc_project, 1);
    *project = (rc_project){.arena = arena,
                            .options = options,
                            .language = language_of(path),
                            .index = clang_createIndex(0, 0),
                            .units = rc_arena_pointers(arena),
                            .database = rc_arena_array(arena, sizeof(rc_build_entry)),
                            .marks = rc_cursor_table()};
    /* libclang would otherwise leave its handlers for crash signals in the caller's process. */
    clang_toggleCrashRecovery(0);

    g_autofree char *text = NULL;
    rc_status status = rc_file_read(path, source_limit_bytes, &text, err);
    if (status == RC_OK)
        status = rc_database_read(project, path, err);
    if (status == RC_OK) {
        project->arguments = user_arguments(project, path);
        project->launches_opencl = strstr(text, "clEnqueueNDRangeKernel");
        const char *wrapped = project->language == RC_LANGUAGE_C
                                  ? rc_fragment_as_function(project, path, text)
                                  : NULL;
        project->is_fragment = wrapped != NULL;
        status = parse_unit(project, path, wrapped ? wrapped : text, project->arguments, err);
    }
    if (status == RC_OK)
        *out = project;
    else
        rc_project_close(project);
    return status;
}

void rc_project_close(rc_project *project)
{
    if (!project)
        return;
    for (guint i = 0; i < project->units->len; i++) {
        rc_unit *unit = project->units->pdata[i];
        g_hash_table_unref(unit->macros);
        g_hash_table_unref(unit->globals);
        clang_disposeTranslationUnit(unit->tree);
    }
    g_hash_table_unref(project->marks);
    clang_disposeIndex(project->index);
    rc_arena_destroy(project->arena);
}

rc_unit *rc_project_unit_of(const rc_project *project, CXCursor cursor)
{
    for (guint i = 1; i < project->units->len; i++) {
        rc_unit *unit = project->units->pdata[i];
        if (unit->tree == clang_Cursor_getTranslationUnit(cursor))
            return unit;
    }
    return project->units->pdata[0];
}

static CXCursor find_exported(rc_project *project, const char *name, bool in_opencl)
{
    for (guint u = 0; u < project->units->len; u++) {
        const rc_unit *unit = project->units->pdata[u];
        for (guint i = 0;
             (unit->language == RC_LANGUAGE_OPENCL) == in_opencl && i < unit->functions->len; i++) {
            CXCursor function = g_array_index(unit->functions, CXCursor, i);
            if (clang_getCursorLinkage(function) == CXLinkage_External &&
                strcmp(rc_cursor_name(project->arena, function), name) == 0)
                return function;
        }
    }
    return clang_getNullCursor();
}

/* Parses the file only if it is new and its text looks as if it defines the function. */
static rc_status try_file(rc_project *project, const char *path, const char *name, rc_error *err)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    for (guint i = 0; i < project->units->len; i++) {
        const rc_unit *unit = project->units->pdata[i];
        g_autofree char *known = g_canonicalize_filename(unit->path, NULL);
        if (strcmp(known, absolute) == 0)
            return RC_OK;
    }
    g_autofree char *text = NULL;
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern = g_strdup_printf("\\b%s\\s*\\([^;{}]*\\)[^;{}()]*\\{", escaped);
    if (language_of(path) != project->language ||
        rc_file_read(path, source_limit_bytes, &text, NULL) != RC_OK ||
        !g_regex_match_simple(pattern, text, 0, 0))
        return RC_OK;
    return parse_unit(project, absolute, text, user_arguments(project, path), err);
}

rc_status rc_project_definition(rc_project *project, CXCursor declaration, CXCursor *out,
                                rc_error *err)
{
    *out = clang_getCursorDefinition(declaration);
    if (!clang_Cursor_isNull(*out) ||
        clang_Location_isInSystemHeader(clang_getCursorLocation(declaration)))
        return RC_OK;

    const char *name = rc_cursor_name(project->arena, declaration);
    GPtrArray *candidates = rc_arena_pointers(project->arena);
    const char *header =
        rc_cursor_string(project->arena, clang_getFileName(rc_cursor_start(declaration).file));
    if (g_str_has_suffix(header, ".h"))
        g_ptr_array_add(candidates,
                        rc_arena_printf(project->arena, "%.*sc", (int)strlen(header) - 1, header));
    for (guint i = 0; i < project->database->len; i++) {
        const char *path = g_array_index(project->database, rc_build_entry, i).path;
        if (g_str_has_suffix(path, ".c") || g_str_has_suffix(path, ".cu"))
            g_ptr_array_add(candidates, (void *)path);
    }

    rc_status status = RC_OK;
    *out = find_exported(project, name, false);
    for (guint i = 0; i < candidates->len && status == RC_OK && clang_Cursor_isNull(*out); i++) {
        guint known = project->units->len;
        status = try_file(project, candidates->pdata[i], name, err);
        if (project->units->len > known)
            *out = find_exported(project, name, false);
    }
    return status;
}

static enum CXChildVisitResult add_literal(CXCursor cursor, CXCursor parent, CXClientData list)
{
    (void)parent;
    if (!clang_Location_isFromMainFile(clang_getCursorLocation(cursor)) &&
        clang_isDeclaration(cursor.kind))
        return CXChildVisit_Continue;
    if (cursor.kind == CXCursor_StringLiteral)
        g_array_append_val(list, cursor);
    return CXChildVisit_Recurse;
}

rc_status rc_project_opencl_kernel(rc_project *project, const char *name, CXCursor *out,
                                   rc_error *err)
{
    const rc_unit *host = project->units->pdata[0];
    g_autoptr(GArray) literals = g_array_new(false, false, sizeof(CXCursor));
    g_autofree char *folder = g_path_get_dirname(host->path);
    rc_status status = RC_OK;
    *out = find_exported(project, name, true);
    if (clang_Cursor_isNull(*out))
        clang_visitChildren(clang_getTranslationUnitCursor(host->tree), add_literal, literals);
    for (guint i = 0; i < literals->len && status == RC_OK && clang_Cursor_isNull(*out); i++) {
        CXCursor literal = g_array_index(literals, CXCursor, i);
        const char *text = rc_cursor_text(project->arena, literal);
        const char *path = rc_arena_printf(project->arena, "%s (string at line %u).cl", host->path,
                                           rc_cursor_start(literal).line);
        g_autofree char *contents = NULL;
        if (g_str_has_suffix(text, ".cl")) {
            path = g_path_is_absolute(text)
                       ? text
                       : rc_arena_printf(project->arena, "%s/%s", folder, text);
            text = rc_file_read(path, source_limit_bytes, &contents, NULL) == RC_OK ? contents : "";
        }
        if (strstr(text, "kernel") && strstr(text, name) && strchr(text, '{'))
            status = parse_unit(project, path, text, project->arguments, err);
        *out = find_exported(project, name, true);
    }
    return status;
}
