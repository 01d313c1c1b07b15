/* The manual page. */
#include <stdio.h>

#include "cli/help.h"
#include "cli/install/install.h"
#include "cli/options.h"

/* Prints a line of text, so that roff takes none of it for a request or an escape. */
static void print_text(const char *format, ...) G_GNUC_PRINTF(1, 2);

static void print_text(const char *format, ...)
{
    g_autoptr(GString) text = g_string_new(NULL);
    va_list arguments;
    va_start(arguments, format);
    g_string_vprintf(text, format, arguments);
    va_end(arguments);
    g_string_replace(text, "\\", "\\e", 0);
    g_string_replace(text, "-", "\\-", 0);
    g_string_replace(text, "'", "\\(aq", 0);
    g_string_replace(text, "\n", "\n.br\n\\&", 0);
    printf("\\&%s\n", text->str);
}

static void print_option(const cli_option *option)
{
    g_autofree char *form = cli_option_form(option);
    puts(".TP\n.B");
    print_text("%s", form);
    print_text("%s%s.", option->help, option->repeatable ? "; repeatable" : "");
}

static void print_command(const cli_command *command)
{
    puts(".SS");
    print_text("%s %s", command->name, command->operands ? command->operands : "");
    print_text("%s.", command->summary);
    if (command->details)
        print_text("%s", command->details);
    g_autoptr(GPtrArray) options = cli_options_of(command);
    for (guint i = 0; i < options->len; i++)
        print_option(options->pdata[i]);
    puts(".PP\nExamples:\n.RS\n.EX");
    for (const char *const *example = command->examples; *example; example++)
        print_text("%s", *example);
    puts(".EE\n.RE");
}

void cli_print_manual(const cli_command *const *commands)
{
    printf(".TH ROOFCAST 1 \"\" \"roofcast %s\"\n.ad l\n.nh\n", rc_version());
    puts(".SH NAME\nroofcast \\- " CLI_PURPOSE "\n"
         ".SH SYNOPSIS\n.B roofcast\n.I COMMAND\n.RI [ OPTION ...]\n"
         ".br\n.B roofcast\n.BR \\-\\-help \" | \" \\-\\-version\n"
         ".SH DESCRIPTION\n"
         "roofcast says how long a function takes on each CPU and GPU that it has a profile for,\n"
         "what limits it there, and where to run it.\n"
         "Results go to standard output, and progress to standard error.\n"
         ".SH COMMANDS");
    for (; *commands; commands++)
        print_command(*commands);
    puts(".SH EXIT STATUS\n" CLI_EXIT_STATUSES ".\n"
         ".SH SEE ALSO\nThe full manual is installed in\n.IR share/doc/roofcast .");
}
