#include "record/page_server.h"

#include "record/network.h"

static int status_of(const char *url)
{
    struct tt_address address;
    const char *path;
    return tt_parse_address(url, &address, &path) ? tt_http_get(address, path, TT_SECONDS(2), NULL)
                                                  : 0;
}

static bool answers(const char *url)
{
    int status = status_of(url);
    return status && status < TT_HTTP_FIRST_ERROR;
}

/* The URL of the path on the first of the server's ports where it answers, or NULL. */
static const char *find_path(struct tt_recorder *recorder, pid_t server, const char *path)
{
    tt_pids pids = {0};
    tt_addresses addresses = {0};
    const char *url = NULL;
    bool ok = TT_PUSH(&pids, server) && tt_list_descendants(server, &pids);
    for (size_t i = 0; ok && i < pids.count; i++)
        ok = tt_list_listeners(pids.items[i], &addresses);
    for (size_t i = 0; ok && !url && i < addresses.count; i++) {
        url = tt_recorder_format(recorder, "http://%s%s", tt_address_text(addresses.items[i]).text,
                                 path);
        url = answers(url) ? url : NULL;
    }
    free(pids.items);
    free(addresses.items);
    return ok || tt_fail_memory(recorder->err) ? url : NULL;
}

static bool start(struct tt_recorder *recorder, struct tt_child *server)
{
    const struct tt_record_options *options = recorder->options;
    struct tt_address address;
    const char *path;
    if (*options->page != '/' && !tt_parse_address(options->page, &address, &path))
        return tt_fail(recorder->err, TT_ERROR_USAGE,
                       "with a command, --page must be a path or an http:// URL on localhost or a "
                       "numeric address");
    if (*options->page != '/' && status_of(options->page))
        return tt_fail(recorder->err, TT_ERROR_INPUT,
                       "%s answers before its server has started, so another program has the port",
                       options->page);
    tt_texts argv = {0};
    bool ok = ((TT_APPEND(&argv, options->command.items, options->command.count) &&
                TT_PUSH(&argv, NULL)) ||
               tt_fail_memory(recorder->err)) &&
              tt_child_start(server, &(struct tt_child_options){argv.items, .is_apart = true},
                             recorder->err);
    free(argv.items);
    return ok;
}

const char *tt_start_page_server(struct tt_recorder *recorder, struct tt_child *server)
{
    const char *page = recorder->options->page;
    int64_t deadline = tt_now() + TT_SECONDS(TT_LISTEN_SECONDS);
    if (!start(recorder, server))
        return NULL;
    while (!tt_child_wait(server, TT_SECONDS(1) / 20) && !tt_interruption() &&
           tt_now() < deadline) {
        const char *url = *page == '/'    ? find_path(recorder, server->pid, page)
                          : answers(page) ? page
                                          : NULL;
        if (url)
            return url;
    }
    if (tt_interruption())
        tt_fail(recorder->err, TT_ERROR_INPUT, "interrupted before %s answered", page);
    else if (server->has_ended)
        tt_fail(recorder->err, TT_ERROR_INPUT, "the server ended before %s answered", page);
    else
        tt_fail(recorder->err, TT_ERROR_INPUT, "%s did not answer with success within %d s", page,
                TT_LISTEN_SECONDS);
    return NULL;
}
