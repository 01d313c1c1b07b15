/* Advice as tables, for the terminal and the page. */
#include <math.h>
#include <stdio.h>

#include "cli/advise/counsel.h"

enum {
    MOST_WHAT_IFS = 8
};

cli_table *cli_plan_table(const rc_advice *advice)
{
    cli_table *table =
        cli_table_create("plan", ">predicted", ">90% interval", ">energy", ">on GPU", "", NULL);
    for (size_t i = 0; i < advice->plan_count; i++) {
        const rc_plan *plan = advice->plans[i];
        if (!plan->fits) {
            cli_table_row(table, plan->name, "-", "", "", "", "the data does not fit", NULL);
            continue;
        }
        cli_table_row(table, plan->name, cli_seconds(plan->time_s).text, NULL);
        cli_table_cell(table, "%s to %s", cli_seconds(plan->interval_s[0]).text,
                       cli_seconds(plan->interval_s[1]).text);
        cli_table_row(table, isnan(plan->energy_j) ? "" : cli_si(plan->energy_j, "J").text,
                      plan->kind >= RC_PLAN_SPLIT ? cli_percent(plan->gpu_share).text : "",
                      plan == advice->best ? "<- chosen" : "", NULL);
    }
    return table;
}

static void add_components(cli_table *table, const rc_plan *plan)
{
    for (size_t i = 0; plan && i < plan->component_count; i++) {
        const rc_component *part = plan->components[i];
        bool forks = g_str_equal(part->kind, "launches") && plan->kind < RC_PLAN_GPU;
        cli_table_row(table, i == 0 ? plan->name : "", forks ? "fork and join" : part->name, NULL);
        if (part->line > 0)
            cli_table_cell(table, "%d", part->line);
        else
            cli_table_row(table, "", NULL);
        cli_table_row(table, part->device, cli_seconds(part->time_s).text,
                      cli_percent(part->time_s / plan->time_s).text, NULL);
    }
}

cli_table *cli_component_table(const rc_advice *advice)
{
    cli_table *table =
        cli_table_create("plan", "part", ">line", "on", ">predicted", ">share", NULL);
    add_components(table, advice->cpu);
    add_components(table, advice->gpu);
    add_components(table, advice->both);
    return table;
}

cli_table *cli_what_if_table(const rc_advice *advice)
{
    if (advice->what_if_count == 0)
        return NULL;
    cli_table *table = cli_table_create("what if you", ">line", "on", ">predicted", ">gain",
                                        ">without copies", NULL);
    for (size_t i = 0; i < MIN(advice->what_if_count, MOST_WHAT_IFS); i++) {
        const rc_what_if *idea = advice->what_ifs[i];
        bool differs = idea->compute_gain != 1 && idea->compute_gain != idea->gain;
        cli_table_row(table, idea->title, NULL);
        cli_table_cell(table, "%d", idea->line);
        cli_table_row(table, idea->device, cli_seconds(idea->time_s).text,
                      cli_factor(idea->gain).text,
                      differs ? cli_factor(idea->compute_gain).text : "", NULL);
    }
    return table;
}

static void add_summary_row(cli_table *table, const cli_counsel *counsel, size_t case_index,
                            size_t machine)
{
    const rc_advice *advice = cli_counsel_at(counsel, case_index, machine);
    g_autofree char *sizes =
        cli_sizes_text(cli_sweep_case(counsel->sweep, case_index), counsel->sweep->size_count);
    cli_table_row(table, sizes,
                  counsel->machines->count > 1 ? counsel->machines->names[machine] : "", NULL);
    cli_table_cell(table, "%s%s", advice->choice, advice->close_call ? " (close)" : "");
    const rc_plan *plans[] = {advice->cpu, advice->gpu, advice->both};
    for (size_t i = 0; i < G_N_ELEMENTS(plans); i++)
        cli_table_row(table, plans[i] ? cli_seconds(plans[i]->time_s).text : "-", NULL);
    cli_table_row(table,
                  counsel->options->least_energy ? cli_si(advice->best->energy_j, "J").text : "",
                  advice->rival ? cli_factor(advice->gain).text : "-", NULL);
}

cli_table *cli_counsel_table(const cli_counsel *counsel)
{
    if (counsel->advice->len == 1)
        return NULL;
    cli_table *table = cli_table_create("sizes", "machine", "choice", ">cpu", ">gpu", ">both",
                                        ">energy", ">gain", NULL);
    for (size_t c = 0; c < counsel->sweep->case_count; c++)
        for (size_t rank = 1; rank <= counsel->machines->count; rank++)
            for (size_t m = 0; m < counsel->machines->count; m++)
                if (cli_counsel_rank(counsel, c, m) == rank)
                    add_summary_row(table, counsel, c, m);
    return table;
}

static void print_table(cli_table *table)
{
    if (!table)
        return;
    printf("\n");
    cli_table_print(table, 2);
    cli_table_destroy(table);
}

void cli_counsel_print(const cli_counsel *counsel, bool explain)
{
    size_t last = counsel->sweep->case_count - 1, machine = cli_counsel_best_machine(counsel, last);
    const rc_advice *advice = cli_counsel_at(counsel, last, machine);
    g_autofree char *sentence = cli_advice_sentence(counsel, last, machine);
    g_autofree char *sizes =
        cli_sizes_text(cli_sweep_case(counsel->sweep, last), counsel->sweep->size_count);
    if (last > 0)
        cli_print_wrapped("", "At %s: %s", sizes, sentence);
    else
        cli_print_wrapped("", "%s", sentence);
    print_table(cli_counsel_table(counsel));
    if (counsel->advice->len > 1)
        printf("\nOn %s%s%s:\n", counsel->machines->names[machine], *sizes ? " at " : "", sizes);
    print_table(cli_plan_table(advice));
    print_table(cli_component_table(advice));
    print_table(cli_what_if_table(advice));

    g_autoptr(GPtrArray) remarks = cli_advice_remarks(advice);
    for (guint i = 0; i < remarks->len; i++) {
        if (i == 0)
            printf("\n");
        cli_print_wrapped("", "%s", (const char *)remarks->pdata[i]);
    }
    const rc_prediction *prediction = (advice->gpu ? advice->gpu : advice->cpu)->prediction;
    if (prediction->assumption_count > 0)
        printf(explain ? "\nAssumptions:\n"
                       : "\n--explain lists the assumptions behind these predictions.\n");
    for (size_t i = 0; explain && i < prediction->assumption_count; i++)
        cli_print_wrapped("  - ", "%s", prediction->assumptions[i]);
}
