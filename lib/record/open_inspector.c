#include "record/open_inspector.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/clock.h"

enum { STEP_NS = 20000000, OPEN_SECONDS = 5, CLOSE_SECONDS = 10 };

struct proc_path {
    char text[64];
};

static struct proc_path proc_path(pid_t pid, const char *name)
{
    struct proc_path path;
    snprintf(path.text, sizeof path.text, "/proc/%ld/%s", (long)pid, name);
    return path;
}

/* Whether the start of a file has one of `globs` between two NULs. */
static bool holds_word(const char *path, const char *globs)
{
    enum { SEARCHED = 32 << 20 }; /* the symbols of an official build of Node end after 6 MB */
    FILE *file = fopen(path, "re");
    char *bytes = file ? tt_allocate(SEARCHED, 1) : NULL;
    struct tt_str rest = {bytes, bytes ? fread(bytes, 1, SEARCHED, file) : 0}, word;
    bool found = false;
    while (!found && rest.len && tt_str_split(&rest, '\0', &word))
        found = word.len && tt_str_matches(word, globs);
    free(bytes);
    if (file)
        fclose(file);
    return found;
}

struct status {
    char state; /* 0 if there is no such process */
    bool catches_sigusr1;
    int64_t own_pid; /* as it sees it, which differs in a container */
};

static struct status read_status(pid_t pid)
{
    enum { HEX = 16 };
    struct status status = {.own_pid = pid};
    FILE *file = fopen(proc_path(pid, "status").text, "re");
    for (char line[256]; file && fgets(line, sizeof line, file);) {
        const char *value = strrchr(line, '\t');
        if (value && tt_str_starts_with(tt_str_of(line), "State:"))
            status.state = value[1];
        if (value && tt_str_starts_with(tt_str_of(line), "SigCgt:"))
            status.catches_sigusr1 = strtoull(value, NULL, HEX) >> (SIGUSR1 - 1) & 1;
        if (value && tt_str_starts_with(tt_str_of(line), "NStgid:"))
            status.own_pid = strtoll(value, NULL, 10);
    }
    if (file)
        fclose(file);
    return status;
}

static bool has_ended(struct status status)
{
    return !status.state || status.state == 'Z';
}

/* A name proves nothing, but every build of Node exports or imports node::Start(). The
 * comma keeps our own program from holding that very word. */
static bool is_node(pid_t pid)
{
    return holds_word(proc_path(pid, "exe").text, "_ZN4node5StartEiPPc,");
}

static bool check_process(pid_t pid, struct tt_error *err)
{
    struct status status = read_status(pid);
    struct stat theirs, ours;
    if (stat("/proc/self/ns/net", &ours) != 0)
        return tt_fail(err, TT_ERROR_INPUT,
                       "attaching to a pid takes Linux's /proc; start Node with --inspect, and "
                       "attach to its HOST:PORT");
    if (has_ended(status))
        return tt_fail(err, TT_ERROR_INPUT, "there is no process %ld", (long)pid);
    if (stat(proc_path(pid, "ns/net").text, &theirs) != 0)
        return tt_fail(err, TT_ERROR_INPUT, "process %ld cannot be examined: %s", (long)pid,
                       strerror(errno));
    if (!is_node(pid))
        return tt_fail(err, TT_ERROR_INPUT,
                       "process %ld is not Node, so it was left alone; for workerd or wrangler, "
                       "attach to the HOST:PORT of its inspector",
                       (long)pid);
    if (theirs.st_ino != ours.st_ino)
        return tt_fail(err, TT_ERROR_INPUT,
                       "process %ld is in another network namespace, such as a container's, so its "
                       "inspector could not be reached; run trace-tool there",
                       (long)pid);
    return status.state != 'T' ||
           tt_fail(err, TT_ERROR_INPUT, "process %ld is stopped, and cannot answer", (long)pid);
}

static bool is_among(const tt_addresses *addresses, struct tt_address address)
{
    for (size_t i = 0; i < addresses->count; i++)
        if (addresses->items[i].port == address.port &&
            strcmp(addresses->items[i].host, address.host) == 0)
            return true;
    return false;
}

/* Node's inspector has one target. NULL if something else listens there. */
static struct tt_inspector *connect_to_main_thread(struct tt_address address)
{
    struct tt_error ignored = {0};
    json_t *targets = tt_inspector_targets(address, &ignored);
    const char *path = tt_inspector_target_path(json_array_get(targets, 0));
    struct tt_inspector *inspector = path ? tt_inspector_connect(address, path, &ignored) : NULL;
    json_decref(targets);
    return inspector;
}

/* Tries each port of the process that is, or is not, among those that it had `before`. */
static struct tt_inspector *try_ports(struct tt_opened_inspector *opened,
                                      const tt_addresses *before, bool are_new)
{
    tt_addresses now = {0};
    struct tt_inspector *inspector = NULL;
    tt_list_listeners(opened->pid, &now);
    for (size_t i = 0; !inspector && i < now.count; i++)
        if (is_among(before, now.items[i]) != are_new &&
            (inspector = connect_to_main_thread(now.items[i])))
            *opened = (struct tt_opened_inspector){opened->pid, now.items[i], are_new};
    free(now.items);
    return inspector;
}

/* Without a handler the signal would kill it. A process that has just started has none yet. */
static bool send_sigusr1(pid_t pid)
{
    for (int64_t deadline = tt_now() + TT_SECONDS(2); !read_status(pid).catches_sigusr1;
         tt_sleep(STEP_NS))
        if (tt_now() > deadline)
            return false;
    return kill(pid, SIGUSR1) == 0;
}

static struct tt_inspector *await_new_port(struct tt_opened_inspector *opened,
                                           const tt_addresses *before, int seconds)
{
    struct tt_inspector *inspector = NULL;
    for (int64_t deadline = tt_now() + TT_SECONDS(seconds);
         !inspector && tt_now() < deadline && !has_ended(read_status(opened->pid));) {
        tt_sleep(STEP_NS);
        inspector = try_ports(opened, before, true);
    }
    return inspector;
}

/* Asking the program's own ports sends it a stray request, so that is done only with a reason to
 * think that one of them is the inspector's. */
static struct tt_inspector *find_inspector(struct tt_opened_inspector *opened,
                                           const tt_addresses *before, struct tt_error *err)
{
    long pid = opened->pid;
    bool was_asked_for =
        holds_word(proc_path(opened->pid, "cmdline").text, "--inspect,--inspect=*");
    struct tt_inspector *inspector = was_asked_for ? try_ports(opened, before, false) : NULL;
    bool is_signalled = !inspector && send_sigusr1(opened->pid);
    if (is_signalled)
        inspector = await_new_port(opened, before, 1);
    if (!inspector && !was_asked_for)
        inspector = try_ports(opened, before, false);
    if (!inspector && is_signalled)
        inspector = await_new_port(opened, before, OPEN_SECONDS - 1);
    if (inspector)
        return inspector;
    if (has_ended(read_status(opened->pid)))
        tt_fail(err, TT_ERROR_INPUT, "process %ld ended before its inspector opened", pid);
    else if (!is_signalled)
        tt_fail(err, TT_ERROR_INPUT,
                "process %ld does not take SIGUSR1, as under --disable-sigusr1, so its inspector "
                "cannot be opened; start it with --inspect",
                pid);
    else
        tt_fail(err, TT_ERROR_INPUT,
                "process %ld did not open its inspector within %d s of SIGUSR1. It may listen for "
                "that signal itself, or its inspector's port may be taken, which --inspect-port=0 "
                "avoids. If it is in a blocking call, the inspector will open after that, and stay "
                "open",
                pid, OPEN_SECONDS);
    return NULL;
}

/* A program may be a proxy for another's inspector, as wrangler is. */
static bool confirm_pid(struct tt_inspector *inspector, struct tt_opened_inspector *opened,
                        struct tt_error *err)
{
    json_t *pid = tt_inspector_evaluate(inspector, "process.pid", err);
    bool is_right = pid && json_integer_value(pid) == read_status(opened->pid).own_pid;
    if (pid && !is_right) {
        opened->is_ours = false;
        tt_fail(err, TT_ERROR_INPUT,
                "the inspector that process %ld has on %s is another program's; attach to that "
                "address to record it",
                (long)opened->pid, tt_address_text(opened->address).text);
    }
    json_decref(pid);
    return is_right;
}

struct tt_inspector *tt_open_inspector(pid_t pid, struct tt_opened_inspector *opened,
                                       struct tt_error *err)
{
    tt_addresses before = {0};
    *opened = (struct tt_opened_inspector){pid};
    struct tt_inspector *inspector =
        check_process(pid, err) && (tt_list_listeners(pid, &before) || tt_fail_memory(err))
            ? find_inspector(opened, &before, err)
            : NULL;
    free(before.items);
    if (!inspector || confirm_pid(inspector, opened, err))
        return inspector;
    tt_inspector_free(inspector);
    return NULL;
}

static bool is_open(const struct tt_opened_inspector *opened)
{
    tt_addresses now = {0};
    bool listens = !tt_list_listeners(opened->pid, &now) || is_among(&now, opened->address);
    free(now.items);
    return listens;
}

/* A connection of its own works however the last one ended, and has no profiler, trace or worker
 * thread that Node would have to let go of halfway through the call. */
bool tt_close_inspector(const struct tt_opened_inspector *opened)
{
    if (!opened->is_ours || !is_open(opened))
        return true;
    struct tt_inspector *inspector = connect_to_main_thread(opened->address);
    struct tt_inspector_call call = {"Runtime.evaluate", .timeout_ns = TT_SECONDS(CLOSE_SECONDS)};
    if (inspector) {
        call.params = json_pack("{ss}", "expression", "process._debugEnd()");
        tt_inspector_command(inspector, call, &(struct tt_error){0}); /* it gets no answer */
    }
    tt_inspector_free(inspector);
    for (int64_t deadline = tt_now() + TT_SECONDS(2); is_open(opened) && tt_now() < deadline;)
        tt_sleep(STEP_NS);
    return !is_open(opened);
}
