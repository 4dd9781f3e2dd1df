#include "tool.h"

#include <signal.h>

#include "command.h"
#include "completions.h"
#include "picture_file.h"
#include "record/workerd/stand_in.h"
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

typedef TT_VECTOR(struct cli_binding) bindings;

static bool bind_options(const struct cli_command *command, char *own, struct cli_shared *shared,
                         bindings *all)
{
    if (command->defaults)
        memcpy(own, command->defaults, command->size);
    for (struct cli_option_walk walk = {command}; cli_next_option(&walk);) {
        char *values = walk.groups_begun ? (char *)shared : own;
        if (walk.borrowed)
            values = own + walk.borrowed->offset;
        if (!TT_PUSH(all, (struct cli_binding){walk.option, values + walk.option->offset}))
            return false;
    }
    return true;
}

static bool begin(const struct cli_command *command, struct cli_session *session,
                  struct cli_picture_file *picture)
{
    return (!cli_command_takes(command, CLI_GROUP_PICTURE) ||
            cli_picture_file_choose(picture, session, command->name)) &&
           (command->begins_itself || cli_session_begin(session));
}

static void run_command(const struct cli_command *command, char *const *argv,
                        struct cli_session *session)
{
    void *own = tt_allocate(1, command->size + 1);
    bindings all = {0};
    struct cli_picture_file picture = {0};
    if (!own || !bind_options(command, own, &session->shared, &all)) {
        tt_fail_memory(&session->err);
    } else if (cli_parse(all.items, all.count, argv, &session->operands, &session->err)) {
        if (session->shared.help)
            print_topic(command->name, "help", &session->err);
        else if (begin(command, session, &picture))
            command->run(session, own);
    }
    cli_session_end(session);
    if (session->err.code == TT_OK && !session->shared.help)
        cli_picture_file_present(&picture, &session->shared);
    for (size_t i = 0; i < all.count; i++)
        cli_binding_release(all.items[i]);
    free(all.items);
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

/* `record` links our program under workerd's name. */
static int stand_in_for_workerd(char **argv)
{
    struct tt_error err = {0};
    int status = tt_stand_in_for_workerd(argv, &err);
    if (err.code != TT_OK)
        cli_print_error(&err, (struct cli_shared){0}.color);
    return status;
}

int cli_main(int argc, char **argv)
{
    struct cli_session session = {0};
    if (argc > 0 && tt_is_workerd_stand_in(argv[0]))
        return stand_in_for_workerd(argv);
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
