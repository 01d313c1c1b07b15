/* Shell completion. */
#include <stdio.h>
#include <string.h>

#include "cli/install/install.h"
#include "cli/options.h"
#include "roofcast/profile.h"

static void offer(const char *word, const char *typed)
{
    if (*word && g_str_has_prefix(word, typed))
        puts(word);
}

static void offer_each(const char *list, const char *separator, const char *typed)
{
    g_auto(GStrv) words = g_strsplit(list, separator, -1);
    for (size_t i = 0; words[i]; i++)
        offer(words[i], typed);
}

static void offer_machines(const char *typed)
{
    char *names = rc_profile_names();
    offer_each(names, "\n", typed);
    rc_text_free(names);
}

/* A value shown in lower case, such as "table|json|csv", lists the choices. */
static void offer_values(const cli_option *option, const char *typed)
{
    if (strcmp(option->name, "machine") == 0)
        offer_machines(typed);
    else if (strcmp(option->name, "device") == 0)
        offer_each("cpu|cuda:0|opencl:0", "|", typed);
    else if (g_ascii_islower(option->value[0]))
        offer_each(option->value, "|", typed);
}

static void complete_command(const cli_command *command, const char *previous, const char *typed)
{
    g_autoptr(GPtrArray) options = cli_options_of(command);
    for (guint i = 0; i < options->len; i++) {
        const cli_option *option = options->pdata[i];
        g_autofree char *word = g_strconcat("--", option->name, NULL);
        if (option->value && strcmp(previous, word) == 0)
            offer_values(option, typed);
        else if (typed[0] == '-')
            offer(word, typed);
    }
    if (typed[0] != '-' && previous[0] != '-' && command->operands &&
        strstr(command->operands, "MACHINE"))
        offer_machines(typed);
}

void cli_print_completions(const cli_command *const *commands, int count, char **words)
{
    const char *typed = count > 0 ? words[count - 1] : "";
    for (; *commands; commands++) {
        if (count < 2)
            offer((*commands)->name, typed);
        else if (strcmp((*commands)->name, words[0]) == 0)
            complete_command(*commands, words[count - 2], typed);
    }
    if (count < 2 && typed[0] == '-')
        offer_each("--help|--version", "|", typed);
}
