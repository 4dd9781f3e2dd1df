#include "testing/peer.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

static int open_log(void)
{
    int log = open(tt_test_write("heard", tt_str_of("")), O_WRONLY | O_APPEND);
    ck_assert_int_ge(log, 0);
    return log;
}

static void converse(int connection, struct tt_str response, int log)
{
    char heard[4096];
    for (ssize_t count; (count = read(connection, heard, sizeof heard)) > 0; response.len = 0) {
        if (write(log, heard, (size_t)count) < 0 ||
            (response.len && write(connection, response.ptr, response.len) < 0))
            break;
        shutdown(connection, SHUT_WR);
    }
    close(connection);
}

struct tt_address tt_test_serve(const struct tt_str *responses, size_t count)
{
    enum { LIFETIME_S = 60 };
    struct sockaddr_in local = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int listener = socket(AF_INET, SOCK_STREAM, 0), log = open_log();
    ck_assert(bind(listener, (struct sockaddr *)&local, sizeof local) == 0 &&
              listen(listener, SOMAXCONN) == 0 &&
              getsockname(listener, (struct sockaddr *)&local, &(socklen_t){sizeof local}) == 0);
    if (fork() == 0) {
        signal(SIGALRM, SIG_DFL);
        alarm(LIFETIME_S); /* for when Check runs without forking, and so ends no process group */
        for (size_t i = 0; i < count; i++)
            converse(accept(listener, NULL, NULL), responses[i], log);
        _exit(0);
    }
    close(listener);
    close(log);
    return (struct tt_address){"127.0.0.1", ntohs(local.sin_port)};
}

struct tt_str tt_test_http_ok(struct tt_str body)
{
    return tt_test_join(
        tt_str_of(tt_test_format("HTTP/1.1 200 OK\r\nContent-Length: %zu\r\n\r\n", body.len)),
        body);
}

static char *replace(struct tt_str text, char from, char to)
{
    char *copy = tt_test_string(text);
    for (size_t i = 0; i < text.len; i++)
        if (copy[i] == from)
            copy[i] = to;
    return copy;
}

struct tt_inspector *tt_test_inspector(const char *messages)
{
    struct tt_str said = {replace(tt_test_json(messages), '|', '\0'), strlen(messages)};
    struct tt_inspector *inspector = tt_inspector_over_pipe(
        open(tt_test_write("said", said), O_RDONLY), open_log(), &(struct tt_error){0});
    ck_assert_ptr_nonnull(inspector);
    return inspector;
}

const char *tt_test_heard(void)
{
    struct tt_str heard = tt_test_read(tt_test_format("%s/heard", tt_test_directory()));
    return replace(tt_str_of(replace(heard, '\0', '|')), '"', '\'');
}
