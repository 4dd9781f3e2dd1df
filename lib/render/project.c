#include "render/project.h"

#include <unistd.h>

#define DEPENDENCIES "/node_modules/"

static struct tt_str without_prefix(struct tt_str text, const char *prefix)
{
    return tt_str_after(text, tt_str_starts_with(text, prefix) ? strlen(prefix) : 0);
}

static struct tt_str before(struct tt_str text, const char *end)
{
    const char *found = tt_str_find(text, end);
    return found ? (struct tt_str){text.ptr, (size_t)(found - text.ptr)} : text;
}

static bool is_inside(struct tt_str path, struct tt_str directory)
{
    return path.len > directory.len && path.ptr[directory.len] == '/' &&
           tt_str_equal((struct tt_str){path.ptr, directory.len}, directory);
}

/* The innermost of `directory` and its parents that holds `path`. */
static struct tt_str widen(struct tt_str directory, struct tt_str path)
{
    while (directory.len && !is_inside(path, directory))
        directory.len--;
    return directory;
}

/* The absolute path of a script of this side, or nothing. An entity has the URL that was seen last,
 * and its key the one that was seen first. */
static struct tt_str local_path(const struct tt_summary *summary, const struct tt_entity *entity,
                                struct tt_side side)
{
    struct tt_str path = without_prefix(
        tt_summary_text(summary, side.first ? entity->url : entity->key.script), "file://");
    return tt_str_starts_with(path, "/") && tt_entity_is_present(entity, side) ? path
                                                                               : tt_str_of("");
}

/* The directory that holds all of the side's own scripts. They may all be in src/, so a parent of
 * it that has the dependencies is better. */
static struct tt_str infer_root(const struct tt_summary *summary, struct tt_side side)
{
    struct tt_str common = {0}, installed = {0};
    for (size_t i = 0; i < summary->entities.count; i++) {
        struct tt_str path = local_path(summary, &summary->entities.items[i], side);
        if (path.len && !tt_str_find(path, DEPENDENCIES))
            common = widen(common.ptr ? common : path, path);
    }
    for (size_t i = 0; common.ptr && i < summary->entities.count; i++) {
        struct tt_str path = local_path(summary, &summary->entities.items[i], side);
        struct tt_str owner = before(path, DEPENDENCIES);
        if (owner.len < path.len && owner.len > installed.len &&
            (is_inside(common, owner) || tt_str_equal(common, owner)))
            installed = owner;
    }
    return installed.len ? installed : common;
}

static struct tt_project_roots find_roots(const struct tt_summary *summary, struct tt_side side)
{
    uint32_t recorded =
        side.count ? summary->runs.items[side.first].benchmark.facts[TT_FACT_ROOT] : 0;
    return (struct tt_project_roots){tt_summary_text(summary, recorded), infer_root(summary, side)};
}

void tt_project_init(struct tt_project *project, const struct tt_summary *summary,
                     struct tt_side base, struct tt_side new)
{
    *project =
        (struct tt_project){summary, new, find_roots(summary, base), find_roots(summary, new)};
    if (!getcwd(project->working_directory, sizeof project->working_directory))
        project->working_directory[0] = '\0';
}

/* A development server's address says nothing, but another host tells whose script it is. */
static struct tt_str shorten_web_url(struct tt_str url)
{
    struct tt_str rest = before(without_prefix(without_prefix(url, "http://"), "https://"), "?");
    struct tt_str host = before(rest, "/");
    bool is_local = tt_str_matches(host, "localhost,localhost:*,127.*,[::1]*");
    return is_local && rest.len > host.len + 1 ? tt_str_after(rest, host.len + 1) : rest;
}

struct tt_str tt_short_path(struct tt_str url, const struct tt_str *roots, size_t root_count)
{
    struct tt_str path = without_prefix(url, "file://");
    for (const char *found; (found = tt_str_find(path, DEPENDENCIES));)
        path = tt_str_after(path, (size_t)(found - path.ptr) + 1);
    if (!tt_str_starts_with(path, "/"))
        return tt_str_matches(path, "http://*,https://*") ? shorten_web_url(path) : path;
    for (size_t i = 0; i < root_count; i++)
        if (roots[i].len && is_inside(path, roots[i]))
            return tt_str_after(path, roots[i].len + 1);
    return path;
}

struct tt_str tt_project_path(const struct tt_project *project, const struct tt_entity *entity)
{
    const struct tt_project_roots *side =
        tt_entity_is_present(entity, project->new) ? &project->new_roots : &project->base_roots;
    const struct tt_str roots[] = {side->recorded, tt_str_of(project->working_directory),
                                   side->inferred};
    return tt_short_path(tt_summary_text(project->summary, entity->url), roots, TT_COUNT(roots));
}
