#include "tool.h"

#include <signal.h>

#include "command.h"
#include "completions.h"
#include "terminal.h"

enum { EXIT_CHECK_FAILED = 1, EXIT_USAGE = 2, EXIT_ERROR = 3, EXIT_PROGRAM_FAILED = 4 };

static bool is_help(const char *word)
{
    return word && tt_str_matches(tt_str_of(word), "help,--help,-h");
}

/* Help, the version and completions are results too, so failing to write them is an error. `word`
 * is the one after the topic, if there is one. */
static void print_topic(const char *topic, const char *word, struct tt_error *err)
{
    struct cli_destination destination;
    cli_destination_open(&destination, NULL, err);
    struct tt_output *out = &destination.out;
    const struct cli_command *command;
    if (!topic || is_help(topic))
        cli_write_overview(out);
    else if (strcmp(topic, "--version") == 0)
        tt_write_text(out, "trace-tool " TT_VERSION "\n");
    else if (strcmp(topic, "options") == 0)
        cli_write_shared_help(out);
    else if (strcmp(topic, "completions") == 0 && is_help(word))
        cli_write_completions_help(out);
    else if (strcmp(topic, "completions") == 0)
        cli_write_completions(out, word, err);
    else if ((command = cli_find_command(topic, err)))
        cli_write_command_help(out, command);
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
            print_topic(command->name, "help", &session->err);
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
                "no command was given; try `trace-tool top FILE` or `trace-tool --help`");
    else if (is_help(argv[0]))
        print_topic(argv[1], "help", err);
    else if (tt_str_matches(tt_str_of(argv[0]), "--version,completions"))
        print_topic(argv[0], argv[1], err);
    else if (strpbrk(argv[0], "/.") || strcmp(argv[0], "-") == 0)
        run_command(&cli_report, argv, session);
    else if ((command = cli_find_command(argv[0], err)))
        run_command(command, argv + 1, session);
}

int cli_main(int argc, char **argv)
{
    struct cli_session session = {0};
    signal(SIGPIPE, SIG_IGN); /* so that `| head` under `set -o pipefail` succeeds */
    cli_terminal_init();
    dispatch(argv + (argc > 0), &session);
    if (session.err.code != TT_OK)
        cli_print_error(&session.err, session.shared.color);
    if (session.program_failed)
        return EXIT_PROGRAM_FAILED;
    if (session.err.code == TT_OK)
        return session.found_fault ? EXIT_CHECK_FAILED : EXIT_SUCCESS;
    return session.err.code == TT_ERROR_USAGE ? EXIT_USAGE : EXIT_ERROR;
}
