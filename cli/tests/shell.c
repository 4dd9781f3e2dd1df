#include "tests/shell.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static void become_shell(const char *script)
{
    char tool[PATH_MAX];
    const char *named = getenv("TRACE_TOOL"), *path = getenv("PATH");
    if (!realpath(named ? named : "build/trace-tool", tool))
        _exit(126);
    *strrchr(tool, '/') = '\0';
    setenv("PATH", tt_test_format("%s:%s", tool, path ? path : "/usr/bin:/bin"), 1);
    setenv("TMP", tt_test_directory(), 1);
    setenv("TERM", "xterm", 1);
    unsetenv("NO_COLOR");
    unsetenv("COLUMNS");
    execlp("sh", "sh", "-c",
           tt_test_format("{\n%s\n} </dev/null >\"$TMP/.out\" 2>\"$TMP/.err\"", script),
           (char *)NULL);
    _exit(127);
}

__attribute__((format(printf, 1, 0))) static struct shell_result run(const char *format,
                                                                     va_list args)
{
    char script[8192];
    ck_assert_int_lt(vsnprintf(script, sizeof script, format, args), (int)sizeof script);
    const char *directory = tt_test_directory();
    pid_t child = fork();
    if (child == 0)
        become_shell(script);
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return (struct shell_result){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                                 tt_test_read(tt_test_format("%s/.out", directory)).ptr,
                                 tt_test_read(tt_test_format("%s/.err", directory)).ptr};
}

struct shell_result shell(const char *script, ...)
{
    va_list args;
    va_start(args, script);
    struct shell_result result = run(script, args);
    va_end(args);
    return result;
}

const char *shell_output(const char *script, ...)
{
    va_list args;
    va_start(args, script);
    struct shell_result result = run(script, args);
    va_end(args);
    ck_assert_msg(result.status == 0 && !*result.err, "%s: exit %d: %.4000s", script, result.status,
                  result.err);
    return result.out;
}

const char *shell_failure(int status, const char *script)
{
    struct shell_result result = shell("%s", script);
    ck_assert_msg(result.status == status, "%s: exit %d, not %d: %.4000s", script, result.status,
                  status, result.err);
    return result.err;
}

void shell_write_rules(const char *rules)
{
    tt_test_write("budget", tt_str_of(tt_test_format("rules: [%s]", rules)));
}

const char *shell_check(int status, const char *budget, const char *arguments)
{
    tt_test_write("budget", tt_str_of(budget));
    struct shell_result result = shell("trace-tool check --budget $TMP/budget %s", arguments);
    ck_assert_msg(result.status == status, "exit %d: %s%s", result.status, result.out, result.err);
    return status > 1 ? result.err : result.out;
}

json_t *shell_json(const char *text)
{
    json_error_t error;
    json_t *value = json_loads(text, JSON_ALLOW_NUL, &error);
    ck_assert_msg(value, "line %d: %s", error.line, error.text);
    return value;
}
