/* roofcast import: converts other tools' files to profiles and descriptors. */
#include "roofcast/import.h"

#include "cli/cli.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(rc_import, rc_import_destroy)

static void print_result(cli_format format, const rc_import *import, const char *output)
{
    g_autoptr(json_t) results = json_array();
    json_t *result = cli_add_object(results);
    cli_set_text(result, "format", import->format);
    cli_set_text(result, "kind", import->kind);
    cli_set_text(result, "output", output);
    cli_set(result, "notes", cli_json_texts(import->notes, import->note_count));
    cli_set_text(result, "yaml", output ? NULL : import->yaml);
    cli_print_results(format, results, NULL);
}

static rc_status run(const cli_args *args, rc_error *err)
{
    const char *output = cli_text(args, "output");
    if (g_strcmp0(output, "-") == 0)
        output = NULL;
    rc_import_options options = {.name = cli_text(args, "name"),
                                 .kernel = cli_text(args, "kernel"),
                                 .machine = cli_text(args, "machine")};
    g_autoptr(rc_import) import = NULL;
    rc_status status = rc_import_files(args->inputs, args->input_count, &options, &import, err);
    if (status == RC_OK && (output || args->format == CLI_TABLE))
        status = cli_write_file(output, import->yaml, err);
    if (status != RC_OK)
        return status;
    for (size_t i = 0; i < import->note_count; i++)
        cli_note("%s", import->notes[i]);
    if (output)
        cli_note("wrote the %s %s", import->kind, output);
    if (args->format != CLI_TABLE)
        print_result(args->format, import, output);
    return RC_OK;
}

const cli_command cli_command_import = {
    .name = "import",
    .summary = "Convert another tool's file to a profile or a descriptor",
    .operands = "FILE...",
    .details = "A Kerncraft machine file, or CSV files of raw ceilings, become a profile for "
               "--machine. The CSV of Nsight Compute and the output of `perf stat` become a counts "
               "descriptor for `predict` and `advise`. What a file lacks is named.",
    .examples =
        (const char *const[]){"roofcast import SkylakeSP.yml -o skylake.yaml",
                              "roofcast import report.csv --kernel solve -o solve.yaml",
                              "roofcast import cpu_ceilings.csv gpu_ceilings.csv --name node",
                              NULL},
    .min_inputs = 1,
    .max_inputs = CLI_ANY_NUMBER,
    .groups = CLI_FORMAT,
    .options =
        (const cli_option[]){
            {.name = "output",
             .letter = 'o',
             .value = "FILE",
             .help = "Write here instead of to standard output"},
            {.name = "name",
             .value = "NAME",
             .help = "The result's name (default: the first file's)"},
            {.name = "kernel",
             .value = "NAME",
             .help = "Keep only this kernel of an Nsight Compute report"},
            {.name = "machine",
             .value = "MACHINE",
             .help = "Where an Nsight Compute report of percentages was made"},
            {0},
        },
    .run = run,
};
