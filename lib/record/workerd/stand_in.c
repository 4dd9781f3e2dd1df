#include "record/workerd/stand_in.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/path.h"
#include "io/whole_file.h"
#include "record/message.h"
#include "record/workerd/binary.h"
#include "record/workerd/link.h"

enum { EXIT_NOT_RUN = 127, EXIT_BY_SIGNAL = 128, WAIT_STEP_MS = 20 };

struct stand_in {
    struct tt_error *err;
    struct tt_program_path workerd;
    tt_texts argv;
    pid_t pid;
    const char *role; /* "workerd", "miniflare", or "proxy" for the one in front of wrangler's */
    bool has_inspector, has_wait_stacks; /* among the user's options */
    bool has_tls;                        /* known only for the proxy */
    char control_option[32], trace_option[1024];

    /* Descriptors, or -1. */
    int recorder;
    int control, callers_control; /* workerd's --control-fd, and the one that we were given */
    int empty_inspector;
};

bool tt_is_workerd_stand_in(const char *program)
{
    return tt_str_matches(tt_str_of(tt_base_name(program)), "workerd," TT_STAND_IN_NAME);
}

/* Takes over the message, and returns the answer or NULL. */
static json_t *ask(const struct stand_in *self, json_t *message)
{
    return tt_link_send(self->recorder, message) ? tt_link_receive(self->recorder) : NULL;
}

static bool tell(const struct stand_in *self, json_t *message)
{
    json_t *answer = ask(self, message);
    json_decref(answer);
    return answer;
}

static bool add_argument(struct stand_in *self, const char *argument)
{
    return TT_PUSH(&self->argv, argument) || tt_fail_memory(self->err);
}

/* The value of the option that `*args` stands at, if it is this one. `*args` moves on to it. */
static const char *read_option_value(char ***args, const char *option)
{
    size_t length = strlen(option);
    if (strncmp(**args, option, length) != 0)
        return NULL;
    if ((**args)[length] == '=')
        return **args + length + 1;
    return !(**args)[length] && (*args)[1] ? *++*args : NULL;
}

static bool is_miniflare(const struct stand_in *self)
{
    return strcmp(self->role, "miniflare") == 0;
}

/* Leaves out the options that we must set ourselves. */
static bool copy_arguments(struct stand_in *self, char **args)
{
    static const char no_watch[] = "workerd runs without --watch, since it discards its trace and "
                                   "its profiles when it reloads.";
    bool ok = add_argument(self, self->workerd.text);
    for (const char *value; ok && *args; args++) {
        struct tt_str argument = tt_str_of(*args);
        bool is_inspector = tt_str_matches(argument, "-i*,--inspector-addr*");
        self->has_inspector |= is_inspector;
        self->has_wait_stacks |= tt_str_starts_with(argument, "--async-trace-stacks");
        if (tt_str_matches(argument, "--perfetto-trace*,--p,--p=*"))
            ok = tt_fail(self->err, TT_ERROR_USAGE,
                         "record gives workerd a --perfetto-trace of its own, so leave yours out; "
                         "--categories chooses what it holds");
        else if (tt_str_matches(argument, "-w,--watch"))
            tell(self, json_pack("{ss ss}", "event", "notice", "message", no_watch));
        else if ((value = read_option_value(&args, "--control-fd")))
            self->callers_control = (int)strtol(value, NULL, 10);
        else if (!is_inspector || !is_miniflare(self))
            ok = add_argument(self, *args);
    }
    return ok;
}

/* Miniflare writes the configuration to our standard input, and only that tells wrangler's proxy
 * from the workerd that runs the Workers. A copy takes the input's place. */
static bool find_role(struct stand_in *self, char **args)
{
    bool has_entry = false, reads_input = false;
    for (; *args; args++) {
        has_entry |= tt_str_starts_with(tt_str_of(*args), "--socket-addr=entry=");
        reads_input |= strcmp(*args, "-") == 0;
    }
    if (!has_entry || !reads_input)
        return true;
    char block[BUFSIZ];
    tt_chars config = {0};
    bool ok = true;
    for (size_t size; ok && (size = fread(block, 1, sizeof block, stdin));)
        ok = TT_APPEND(&config, block, size);
    struct tt_str text = tt_chars_text(&config);
    bool is_proxy = tt_str_find(text, "core:user:ProxyWorker");
    self->role = is_proxy ? "proxy" : "miniflare";
    self->has_tls = is_proxy && tt_str_find(text, "PRIVATE KEY-----"); /* in PEM */
    FILE *copy = ok ? tmpfile() : NULL;
    ok = (copy && fwrite(text.ptr, 1, text.len, copy) == text.len &&
          fseek(copy, 0, SEEK_SET) == 0 && dup2(fileno(copy), STDIN_FILENO) == STDIN_FILENO) ||
         tt_fail_errno(self->err, TT_ERROR_OUTPUT, "a copy of workerd's configuration", errno);
    if (copy)
        fclose(copy);
    free(config.items);
    return ok;
}

/* By its descriptor, since workerd would take an = in a path for the start of the categories. */
static bool add_trace(struct stand_in *self, const json_t *orders, bool with_wait_stacks)
{
    const char *path = tt_message_text(orders, "trace");
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (file < 0)
        return tt_fail_errno(self->err, TT_ERROR_OUTPUT, path, errno);
    snprintf(self->trace_option, sizeof self->trace_option, "--perfetto-trace=/dev/fd/%d=%s", file,
             tt_message_text(orders, "categories"));
    return add_argument(self, self->trace_option) && (!with_wait_stacks || self->has_wait_stacks ||
                                                      add_argument(self, "--async-trace-stacks=8"));
}

/* Returns only if that fails. */
static bool run_in_our_place(const char *const *argv, struct tt_error *err)
{
    union {
        const char *const *given;
        char *const *taken; /* execv() changes nothing, but cannot say so */
    } args = {argv};
    signal(SIGPIPE, SIG_DFL);
    execv(argv[0], args.taken);
    return tt_fail_errno(err, TT_ERROR_INPUT, argv[0], errno);
}

static const char *config_among(const tt_texts *argv)
{
    for (size_t i = 0; argv->items[i]; i++)
        if (tt_str_ends_with(tt_str_of(argv->items[i]), ".capnp"))
            return argv->items[i];
    return "";
}

/* The new process announces itself, since Miniflare may kill its parent at any moment. */
static void become_workerd(const struct stand_in *self, struct tt_workerd_features features)
{
    char config[PATH_MAX];
    setsid();
    if (tell(self, json_pack("{ss si si ss ss sb sb ss?}", "event", "started", "pid", (int)getpid(),
                             "stand_in", (int)self->pid, "version", features.version, "role",
                             self->role, "has_trace", features.has_perfetto, "has_tls",
                             self->has_tls, "config", realpath(config_among(&self->argv), config))))
        run_in_our_place(self->argv.items, self->err);
    _exit(EXIT_NOT_RUN);
}

/* Returns workerd's pid, or -1. */
static pid_t start_workerd(struct stand_in *self, struct tt_workerd_features features)
{
    int ends[2];
    if (pipe(ends) != 0) {
        tt_fail_errno(self->err, TT_ERROR_OUTPUT, "a pipe to workerd", errno);
        return -1;
    }
    self->control = ends[0];
    fcntl(self->control, F_SETFD, FD_CLOEXEC);
    fcntl(self->callers_control, F_SETFD, FD_CLOEXEC);
    snprintf(self->control_option, sizeof self->control_option, "--control-fd=%d", ends[1]);
    pid_t pid = add_argument(self, self->control_option) && add_argument(self, NULL) ? fork() : -1;
    if (pid == 0)
        become_workerd(self, features);
    if (pid < 0)
        tt_fail_errno(self->err, TT_ERROR_INPUT, self->workerd.text, errno);
    close(ends[1]);
    return pid;
}

static pid_t start_as_ordered(struct stand_in *self)
{
    if (strcmp(self->role, "proxy") == 0)
        return start_workerd(self, (struct tt_workerd_features){""});
    struct tt_workerd_features features = tt_workerd_features(self->workerd.text);
    json_t *orders = ask(self, json_pack("{ss}", "event", "starting"));
    features.has_perfetto &= strcmp(tt_message_text(orders, "categories"), TT_NO_CATEGORIES) != 0;
    bool needs_inspector = !self->has_inspector || is_miniflare(self);
    bool ok = orders &&
              (!features.has_perfetto || add_trace(self, orders, features.has_wait_stacks)) &&
              (!needs_inspector || add_argument(self, "--inspector-addr=127.0.0.1:0"));
    json_decref(orders);
    return ok ? start_workerd(self, features) : -1;
}

/* A Worker has room for one inspector client, and wrangler's would displace the recorder. So
 * Miniflare is given the port of a server that has no Workers to list. Returns that port, or 0. */
static uint16_t open_empty_inspector(struct stand_in *self)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct sockaddr *any = (struct sockaddr *)&address;
    socklen_t size = sizeof address;
    self->empty_inspector = socket(AF_INET, SOCK_STREAM, 0);
    return self->empty_inspector >= 0 && bind(self->empty_inspector, any, size) == 0 &&
                   listen(self->empty_inspector, SOMAXCONN) == 0 &&
                   getsockname(self->empty_inspector, any, &size) == 0
               ? ntohs(address.sin_port)
               : 0;
}

static void list_no_workers(int listener)
{
    char request[BUFSIZ];
    int client = accept(listener, NULL, NULL);
    if (client < 0)
        return;
    if (poll(&(struct pollfd){client, POLLIN}, 1, 1000) > 0 &&
        read(client, request, sizeof request) > 0)
        dprintf(client, "HTTP/1.1 200 OK\r\nContent-Length: 2\r\nConnection: close\r\n\r\n[]");
    close(client);
}

/* The recorder hears first, so the profilers run before our caller can send a request. */
static void pass_on_control_message(struct stand_in *self)
{
    json_t *message = tt_link_receive(self->control);
    if (!message) {
        close(self->control);
        self->control = -1;
        return;
    }
    tell(self, json_incref(message));
    bool is_inspector = strcmp(tt_message_text(message, "event"), "listen-inspector") == 0;
    if (is_inspector && self->has_inspector && is_miniflare(self))
        json_object_set_new(message, "port", json_integer(open_empty_inspector(self)));
    if (self->callers_control >= 0 && (!is_inspector || self->has_inspector))
        tt_link_send(self->callers_control, json_incref(message));
    json_decref(message);
}

static int wait_for_workerd(struct stand_in *self, pid_t pid)
{
    int status = 0;
    while (waitpid(pid, &status, WNOHANG) == 0) {
        struct pollfd watched[] = {
            {self->control, POLLIN}, {self->empty_inspector, POLLIN}, {self->recorder, 0}};
        poll(watched, TT_COUNT(watched), WAIT_STEP_MS);
        if (watched[0].revents)
            pass_on_control_message(self);
        if (watched[1].revents)
            list_no_workers(self->empty_inspector);
        if (watched[2].revents) { /* it has hung up */
            self->recorder = -1;
            kill(pid, SIGTERM);
        }
    }
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    return EXIT_BY_SIGNAL + WTERMSIG(status);
}

/* The preload brings a script that runs Node back here, with the real workerd. */
static int stand_in(struct stand_in *self, const char *name, char **args)
{
    self->workerd = tt_find_other_program(name);
    if (!*self->workerd.text) {
        tt_fail(self->err, TT_ERROR_INPUT, "the command '%s' was not found", name);
        return EXIT_NOT_RUN;
    }
    if (self->recorder < 0 || !*args || strcmp(*args, "serve") != 0 ||
        tt_is_node_script(self->workerd.text)) {
        args[-1] = self->workerd.text;
        run_in_our_place((const char *const *)&args[-1], self->err);
        return EXIT_NOT_RUN;
    }
    unsetenv(TT_RECORDER_VARIABLE);
    signal(SIGPIPE, SIG_IGN);
    pid_t pid = find_role(self, args) && copy_arguments(self, args) ? start_as_ordered(self) : -1;
    return pid > 0 ? wait_for_workerd(self, pid) : EXIT_NOT_RUN;
}

static int connect_to_recorder(void)
{
    char path[PATH_MAX];
    const char *directory = getenv(TT_RECORDER_VARIABLE);
    if (!directory)
        return -1;
    snprintf(path, sizeof path, "%s/" TT_SOCKET_NAME, directory);
    return tt_link_connect(path);
}

int tt_stand_in_for_workerd(char **argv, struct tt_error *err)
{
    struct stand_in self = {.err = err,
                            .pid = getpid(),
                            .role = "workerd",
                            .recorder = connect_to_recorder(),
                            .control = -1,
                            .callers_control = -1,
                            .empty_inspector = -1};
    int status = argv[1] && strcmp(tt_base_name(argv[0]), TT_STAND_IN_NAME) == 0
                     ? stand_in(&self, argv[1], argv + 2)
                     : stand_in(&self, "workerd", argv + 1);
    if (err->code != TT_OK &&
        tell(&self, json_pack("{ss ss si ss}", "event", "error", "message", err->message, "code",
                              (int)err->code, "file", err->file)))
        *err = (struct tt_error){0};
    free(self.argv.items);
    return status;
}
