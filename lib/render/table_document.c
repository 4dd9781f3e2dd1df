/* A result as one JSON object, through jansson, or as the same object in YAML, through libfyaml. */
#include <jansson.h>
#include <libfyaml.h>

#include "base/utf8.h"
#include "render/table_formats.h"

enum { SCHEMA = 1 };

/* jansson's setters take a NULL value, fail and leak nothing, so one flag gathers every failure. */
static void set(json_t *object, const char *key, json_t *value, bool *ok)
{
    *ok &= json_object_set_new(object, key, value) == 0;
}

static json_t *value_of(const struct tt_cell *cell)
{
    switch (cell->type) {
    case TT_CELL_TEXT:
        return json_stringn(cell->text.ptr, cell->text.len);
    case TT_CELL_INTEGER:
        return json_integer(cell->integer);
    case TT_CELL_REAL:
        return json_real(cell->real);
    case TT_CELL_BOOL:
        return json_boolean(cell->integer);
    default:
        return json_null();
    }
}

/* The key "gc.max" stands for "max" in the object "gc". */
static void set_at_path(json_t *object, const char *path, json_t *value, bool *ok)
{
    for (const char *dot; (dot = strchr(path, '.')); path = dot + 1) {
        size_t length = (size_t)(dot - path);
        if (!json_object_getn(object, path, length))
            *ok &= json_object_setn_new(object, path, length, json_object()) == 0;
        object = json_object_getn(object, path, length);
    }
    set(object, path, value, ok);
}

static void set_row(json_t *object, const struct tt_table *table, size_t row, bool *ok)
{
    for (size_t column = 0; column < table->column_count; column++)
        if (table->columns[column].key)
            set_at_path(object, table->columns[column].key,
                        value_of(tt_table_cell(table, row, column)), ok);
}

static json_t *record_of(const struct tt_table *table, size_t row, bool *ok)
{
    json_t *object = json_object();
    set_row(object, table, row, ok);
    return object;
}

static json_t *list_rows(const struct tt_table *table, bool *ok)
{
    json_t *rows = json_array();
    for (size_t row = 0; *ok && row < table->row_count; row++)
        *ok &= json_array_append_new(rows, record_of(table, row, ok)) == 0;
    return rows;
}

/* A message may quote a path, or text that was cut inside a character. */
static json_t *message_of(struct tt_str text)
{
    char valid[sizeof(struct tt_warning_text) * TT_UTF8_MAX_BYTES];
    size_t length = 0;
    while (text.len)
        length += tt_utf8_encode(tt_utf8_take(&text), valid + length);
    return json_stringn(valid, length);
}

static json_t *list_warnings(const struct tt_warnings *warnings, bool *ok)
{
    json_t *list = json_array();
    for (enum tt_warning_code code = 0; code < TT_WARNING_KINDS; code++) {
        if (!warnings->of[code].count || tt_warning_severity(code) == TT_NOTE)
            continue;
        struct tt_warning_text message = tt_warning_message(warnings, code);
        json_t *warning = json_object();
        set(warning, "code", json_string(tt_warning_name(code)), ok);
        set(warning, "count", json_integer(warnings->of[code].count), ok);
        set(warning, "message", message_of(tt_str_of(message.text)), ok);
        *ok &= json_array_append_new(list, warning) == 0;
    }
    return list;
}

static int write_json(const char *bytes, size_t size, void *out)
{
    tt_write(out, (struct tt_str){bytes, size});
    return 0;
}

static bool dump_json(const json_t *document, struct tt_output *out)
{
    bool ok = json_dump_callback(document, write_json, out,
                                 JSON_INDENT(2) | JSON_REAL_PRECISION(15)) == 0;
    tt_write_char(out, '\n');
    return ok;
}

/* Built node by node, libfyaml would write the strings "null" and "123" without quotes. Parsed from
 * JSON, every string keeps them. */
static bool dump_yaml(const json_t *document, struct tt_output *out)
{
    const struct fy_parse_cfg config = {.flags = FYPCF_QUIET | FYPCF_JSON_NONE};
    struct tt_output json = {.descriptor = TT_TO_MEMORY};
    struct fy_document *parsed = NULL;
    if (dump_json(document, &json) && !json.failure)
        parsed = fy_document_build_from_string(&config, json.buffer.items, json.buffer.count);
    char *yaml =
        parsed ? fy_emit_document_to_string(parsed, FYECF_MODE_BLOCK | FYECF_WIDTH_INF) : NULL;
    bool ok = yaml != NULL;
    if (yaml)
        tt_write_text(out, yaml);
    free(yaml);
    fy_document_destroy(parsed);
    tt_output_release(&json);
    return ok;
}

bool tt_result_write_document(struct tt_output *out, const struct tt_result *result, bool as_yaml)
{
    bool ok = true;
    json_t *document = json_object();
    set(document, "schema", json_integer(SCHEMA), &ok);
    for (size_t i = 0; i < result->table_count; i++) {
        const struct tt_table *table = result->tables[i];
        if (table->key)
            set(document, table->key,
                table->is_record ? record_of(table, 0, &ok) : list_rows(table, &ok), &ok);
        else
            set_row(document, table, 0, &ok);
    }
    set(document, "warnings", list_warnings(result->warnings, &ok), &ok);
    ok = ok && (as_yaml ? dump_yaml(document, out) : dump_json(document, out));
    json_decref(document);
    return ok;
}
