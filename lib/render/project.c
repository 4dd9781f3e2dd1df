#include "render/project.h"

#include <unistd.h>

#include "gate/script_path.h"
#include "runtime/project_root.h"

static struct tt_str without_prefix(struct tt_str text, const char *prefix)
{
    return tt_str_after(text, tt_str_starts_with(text, prefix) ? strlen(prefix) : 0);
}

static struct tt_str before(struct tt_str text, const char *end)
{
    const char *found = tt_str_find(text, end);
    return found ? (struct tt_str){text.ptr, (size_t)(found - text.ptr)} : text;
}

struct side_of_summary {
    const struct tt_summary *summary;
    struct tt_side side;
};

/* An entity has the URL that was seen last, and its key the one that was seen first. */
static struct tt_str script_of_entity(const void *context, size_t index)
{
    const struct side_of_summary *of = context;
    const struct tt_entity *entity = &of->summary->entities.items[index];
    if (!tt_entity_is_present(entity, of->side))
        return tt_str_of("");
    return tt_summary_text(of->summary, of->side.first ? entity->url : entity->key.script);
}

static struct tt_project_roots find_roots(const struct tt_summary *summary, struct tt_side side)
{
    uint32_t recorded =
        side.count ? summary->runs.items[side.first].benchmark.facts[TT_FACT_ROOT] : 0;
    return (struct tt_project_roots){tt_summary_text(summary, recorded),
                                     tt_infer_project_root(script_of_entity,
                                                           &(struct side_of_summary){summary, side},
                                                           summary->entities.count)};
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
    for (const char *found; (found = tt_str_find(path, TT_DEPENDENCY_FOLDER));)
        path = tt_str_after(path, (size_t)(found - path.ptr) + 1);
    if (!tt_str_starts_with(path, "/"))
        return tt_str_matches(path, "http://*,https://*") ? shorten_web_url(path) : path;
    for (size_t i = 0; i < root_count; i++)
        if (roots[i].len && tt_path_is_inside(path, roots[i]))
            return tt_str_after(path, roots[i].len + 1);
    return path;
}

struct tt_str tt_project_path(const struct tt_project *project, const struct tt_entity *entity)
{
    const struct tt_project_roots *side =
        tt_entity_is_present(entity, project->new) ? &project->new_roots : &project->base_roots;
    const struct tt_str roots[] = {side->recorded, tt_str_of(project->working_directory),
                                   side->inferred};
    struct tt_str path =
        tt_short_path(tt_summary_text(project->summary, entity->url), roots, TT_COUNT(roots));
    bool is_absolute = tt_str_matches(path, "/*,*:\\*");
    return project->hides_directories && is_absolute ? tt_script_name(path) : path;
}
