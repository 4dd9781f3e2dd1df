#include "testing/syntax.h"

#include <expat.h>
#include <jansson.h>
#include <libfyaml.h>
#include <stdio.h>

static struct tt_syntax_fault fault_at(size_t line, const char *problem)
{
    struct tt_syntax_fault fault;
    snprintf(fault.text, sizeof fault.text, "line %zu: %s", line, problem);
    return fault;
}

static const struct tt_syntax_fault no_fault;

static bool is_utf8(struct tt_str text)
{
    json_t *string = json_stringn(text.len ? text.ptr : "", text.len);
    bool is_valid = string != NULL;
    json_decref(string);
    return is_valid;
}

static struct tt_syntax_fault check_text(struct tt_str text)
{
    struct tt_str line;
    for (size_t number = 1; tt_str_split(&text, '\n', &line); number++) {
        if (!is_utf8(line))
            return fault_at(number, "not UTF-8");
        for (size_t i = 0; i < line.len; i++) {
            const unsigned char *at = (const unsigned char *)line.ptr + i;
            if (*at < ' ' || *at == 0x7F || (*at == 0xC2 && at[1] < 0xA0))
                return fault_at(number, "a control character");
        }
    }
    return no_fault;
}

/* jansson refuses what JSON allows: an integer above 2^63, and a NUL in a key. */
static struct tt_syntax_fault check_json(struct tt_str text, size_t lines_before)
{
    json_error_t error;
    json_t *root = json_loadb(text.ptr, text.len, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &error);
    bool parses = root || json_error_code(&error) == json_error_null_byte_in_key;
    json_decref(root);
    return parses ? no_fault : fault_at(lines_before + (size_t)error.line, error.text);
}

static struct tt_syntax_fault check_json_lines(struct tt_str text)
{
    struct tt_syntax_fault fault = no_fault;
    struct tt_str line;
    for (size_t before = 0; !*fault.text && text.len && tt_str_split(&text, '\n', &line); before++)
        fault = check_json(line, before);
    return fault;
}

static struct tt_syntax_fault check_yaml(struct tt_str text)
{
    struct fy_diag_cfg silent;
    fy_diag_cfg_default(&silent);
    silent.fp = NULL;
    struct fy_parse_cfg config = {.diag = fy_diag_create(&silent)};
    fy_diag_set_collect_errors(config.diag, true);
    struct fy_document *document = fy_document_build_from_string(&config, text.ptr, text.len);
    bool parses = document && fy_node_is_mapping(fy_document_root(document));
    fy_document_destroy(document);
    fy_diag_destroy(config.diag);
    return parses ? check_text(text) : fault_at(1, "not a YAML mapping");
}

static struct tt_syntax_fault check_xml(struct tt_str text)
{
    XML_Parser parser = XML_ParserCreateNS(NULL, ' ');
    struct tt_syntax_fault fault = no_fault;
    if (XML_Parse(parser, text.ptr, (int)text.len, true) != XML_STATUS_OK)
        fault =
            fault_at(XML_GetCurrentLineNumber(parser), XML_ErrorString(XML_GetErrorCode(parser)));
    XML_ParserFree(parser);
    return fault;
}

/* Takes a cell, without its outer quotes. False if a quote is out of place. */
static bool read_cell(struct tt_str *rest, struct tt_str *cell)
{
    bool is_quoted = tt_str_starts_with(*rest, "\"");
    size_t end = is_quoted;
    for (; end < rest->len; end++) {
        if (is_quoted && tt_str_starts_with(tt_str_after(*rest, end), "\"\""))
            end++;
        else if (rest->ptr[end] && strchr(is_quoted ? "\"" : "\",\r\n", rest->ptr[end]))
            break;
    }
    if (end == rest->len)
        return false;
    *cell = (struct tt_str){rest->ptr + is_quoted, end - is_quoted};
    *rest = tt_str_after(*rest, end + is_quoted);
    return rest->len && (*rest->ptr == ',' || *rest->ptr == '\n');
}

static bool is_formula(struct tt_str cell)
{
    if (!cell.len || !*cell.ptr || !strchr("=+-@\t\r", *cell.ptr))
        return false;
    json_t *number =
        json_loadb(cell.ptr, cell.len, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    bool is_number = json_is_number(number);
    json_decref(number);
    return !is_number;
}

/* A blank line starts another table. */
static struct tt_syntax_fault check_csv(struct tt_str text)
{
    if (!is_utf8(text))
        return fault_at(1, "not UTF-8");
    for (size_t record = 1, columns = 0, cells = 0; text.len; text = tt_str_after(text, 1)) {
        struct tt_str cell;
        if (!cells && *text.ptr == '\n') {
            columns = 0;
            continue;
        }
        if (!read_cell(&text, &cell))
            return fault_at(record, "a cell does not end");
        if (is_formula(cell))
            return fault_at(record, "a formula");
        cells++;
        if (*text.ptr == ',')
            continue;
        if (columns && cells != columns)
            return fault_at(record, "not as many cells as the header has");
        columns = cells;
        cells = 0;
        record++;
    }
    return no_fault;
}

struct tt_syntax_fault tt_test_syntax(enum tt_syntax syntax, struct tt_str text)
{
    switch (syntax) {
    case TT_SYNTAX_TEXT:
        return check_text(text);
    case TT_SYNTAX_JSON:
        return check_json(text, 0);
    case TT_SYNTAX_JSON_LINES:
        return check_json_lines(text);
    case TT_SYNTAX_YAML:
        return check_yaml(text);
    case TT_SYNTAX_CSV:
        return check_csv(text);
    case TT_SYNTAX_XML:
        return check_xml(text);
    case TT_SYNTAX_ANY:
        break;
    }
    return no_fault;
}
