#include <signal.h>

#include "help.h"
#include "terminal.h"

enum { EXIT_FAULT_FOUND = 1, EXIT_USAGE = 2, EXIT_TROUBLE = 3 };

/* Help and the version are results too, so failing to write them is an error. */
static void print_help(const char *topic, struct tt_error *err)
{
    struct cli_destination destination;
    cli_destination_open(&destination, NULL, err);
    const struct cli_command *command;
    if (!topic)
        cli_write_overview(&destination.out);
    else if (strcmp(topic, "--version") == 0)
        tt_write_text(&destination.out, "trace-tool " TT_VERSION "\n");
    else if (strcmp(topic, "options") == 0)
        cli_write_shared_help(&destination.out);
    else if ((command = cli_find_command(topic, err)))
        cli_write_command_help(&destination.out, command);
    cli_destination_close(&destination, err);
}

static void run_command(const struct cli_command *command, char *const *argv,
                        struct cli_session *session)
{
    void *own = tt_allocate(1, command->size + 1);
    if (!own) {
        tt_fail_memory(&session->err);
        return;
    }
    if (command->defaults)
        memcpy(own, command->defaults, command->size);
    struct cli_binding bindings[CLI_GROUPS + 1] = {{command->options, own}};
    for (enum cli_group group = 0; group < CLI_GROUPS; group++)
        if (cli_command_takes(command, group))
            bindings[group + 1] = (struct cli_binding){cli_group_options(group), &session->shared};

    if (cli_parse(bindings, TT_COUNT(bindings), argv, &session->operands, &session->err)) {
        if (session->shared.help)
            print_help(command->name, &session->err);
        else if (command->begins_itself || cli_session_begin(session))
            command->run(session, own);
    }
    cli_session_end(session);
    for (size_t i = 0; i < TT_COUNT(bindings); i++)
        cli_binding_release(bindings[i]);
    free(own);
}

static void dispatch(char *const *argv, struct cli_session *session)
{
    struct tt_error *err = &session->err;
    const struct cli_command *command;
    if (!argv[0])
        tt_fail(err, TT_ERROR_USAGE,
                "no command; try `trace-tool top FILE`, or `trace-tool --help`");
    else if (tt_str_matches(tt_str_of(argv[0]), "help,--help,-h"))
        print_help(argv[1], err);
    else if (strcmp(argv[0], "--version") == 0)
        print_help(argv[0], err);
    else if (strpbrk(argv[0], "/.") || strcmp(argv[0], "-") == 0)
        run_command(&cli_report, argv, session);
    else if ((command = cli_find_command(argv[0], err)))
        run_command(command, argv + 1, session);
}

int main(int argc, char **argv)
{
    struct cli_session session = {0};
    signal(SIGPIPE, SIG_IGN); /* so that `| head` under `set -o pipefail` succeeds */
    cli_terminal_init();
    dispatch(argv + (argc > 0), &session);
    if (session.err.code == TT_OK)
        return session.found_fault ? EXIT_FAULT_FOUND : EXIT_SUCCESS;
    cli_print_error(&session.err, session.shared.color);
    return session.err.code == TT_ERROR_USAGE ? EXIT_USAGE : EXIT_TROUBLE;
}
