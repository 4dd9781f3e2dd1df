#include "terminal.h"

#include <inttypes.h>
#include <locale.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "io/escape.h"

void cli_terminal_init(void)
{
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        setlocale(LC_CTYPE, "en_US.UTF-8");
}

static size_t terminal_width(int descriptor)
{
    enum { DEFAULT_WIDTH = 80, MIN_WIDTH = 20 };
    const char *columns = getenv("COLUMNS");
    uint64_t width;
    if (columns && tt_parse_unsigned(tt_str_of(columns), &width) && width >= MIN_WIDTH &&
        width <= UINT16_MAX)
        return (size_t)width;
    struct winsize size;
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col >= MIN_WIDTH ? size.ws_col
                                                                                 : DEFAULT_WIDTH;
}

static bool is_capable_terminal(int descriptor)
{
    const char *name = getenv("TERM");
    return isatty(descriptor) && !(name && strcmp(name, "dumb") == 0);
}

struct tt_style cli_style_of(int descriptor, enum cli_color color)
{
    const char *no_color = getenv("NO_COLOR");
    bool capable = is_capable_terminal(descriptor);
    return (struct tt_style){
        .width = isatty(descriptor) ? terminal_width(descriptor) : 0,
        .graphics = capable,
        .color = color == CLI_COLOR_ALWAYS ||
                 (color == CLI_COLOR_AUTO && capable && !(no_color && *no_color)),
    };
}

/* A message is built whole and written at once, so that parallel jobs do not mix their lines. It is
 * built on the stack, so that none is lost when memory has run out. */
struct message {
    char bytes[16 * 1024];
};

static struct tt_output begin_message(struct message *message)
{
    return tt_output_through(STDERR_FILENO, message->bytes, sizeof message->bytes);
}

void cli_print_error(const struct tt_error *err, enum cli_color color)
{
    struct message buffer;
    struct tt_output out = begin_message(&buffer);
    struct tt_style style = cli_style_of(STDERR_FILENO, color);
    tt_write_color(&out, style, TT_RED);
    tt_write_text(&out, "trace-tool: ");
    tt_write_color(&out, style, TT_RESET);
    if (err->file[0]) {
        tt_write_log_text(&out, tt_str_of(err->file));
        tt_write_text(&out, ": ");
    }
    if (err->offset != TT_NO_OFFSET)
        tt_write_format(&out, "byte %" PRId64 ": ", err->offset);
    char separator = err->has_lines ? '\n' : '\0';
    for (struct tt_str rest = tt_str_of(err->message), line;
         tt_str_split(&rest, separator, &line);) {
        tt_write_log_text(&out, line);
        tt_write_char(&out, '\n');
    }
    tt_output_flush(&out);
}

void cli_print_message(bool is_warning, const char *sentence, enum cli_color color)
{
    struct message buffer;
    struct tt_output out = begin_message(&buffer);
    struct tt_style style = cli_style_of(STDERR_FILENO, color);
    if (is_warning)
        tt_write_color(&out, style, TT_YELLOW);
    tt_write_text(&out, is_warning ? "trace-tool: warning: " : "trace-tool: ");
    if (is_warning)
        tt_write_color(&out, style, TT_RESET);
    tt_write_log_text(&out, tt_str_of(sentence));
    tt_write_char(&out, '\n');
    tt_output_flush(&out);
}

void cli_say(void *shared, bool is_warning, const char *sentence)
{
    const struct cli_shared *options = shared;
    if (!options->quiet)
        cli_print_message(is_warning, sentence, options->color);
}

void cli_print_quoted(struct tt_str text)
{
    struct message buffer;
    struct tt_output out = begin_message(&buffer);
    for (struct tt_str line; text.len && tt_str_split(&text, '\n', &line);) {
        tt_write_text(&out, "| ");
        tt_write_log_text(&out, line);
        tt_write_char(&out, '\n');
    }
    tt_output_flush(&out);
}

void cli_print_warnings(const struct tt_warnings *warnings, enum tt_severity least,
                        enum cli_color color)
{
    for (enum tt_warning_code code = 0; code < TT_WARNING_KINDS; code++)
        if (warnings->of[code].count && tt_warning_severity(code) >= least)
            cli_print_message(true, tt_warning_message(warnings, code).text, color);
}

#define ERASE_LINE "\r\x1b[K"

static void draw_progress(void *context, const char *name, int64_t done, int64_t size)
{
    enum { REDRAW_NS = 100000000, BAR_WIDTH = 20, NUMBERS_WIDTH = 20 };
    struct cli_progress *progress = context;
    int64_t now = tt_now();
    if (now < progress->next_ns)
        return;
    *progress = (struct cli_progress){now + REDRAW_NS, true};

    struct message buffer;
    struct tt_output out = begin_message(&buffer);
    size_t width = terminal_width(STDERR_FILENO);
    tt_write_text(&out, ERASE_LINE);
    tt_write_fitted(&out, tt_str_of(name), width - TT_MIN(width, BAR_WIDTH + NUMBERS_WIDTH), true);
    if (size) {
        int filled = (int)tt_portion(BAR_WIDTH, done, size);
        tt_write_format(&out, " [%-*.*s] %3d%%", BAR_WIDTH, filled,
                        "====================", (int)tt_portion(100, done, size));
    }
    tt_write_format(&out, " %" PRId64 " MB", done / 1000000);
    tt_output_flush(&out);
}

struct tt_progress cli_progress_start(struct cli_progress *progress)
{
    enum { DELAY_NS = 500000000 };
    *progress = (struct cli_progress){.next_ns = tt_now() + DELAY_NS};
    return (struct tt_progress){is_capable_terminal(STDERR_FILENO) ? draw_progress : NULL,
                                progress};
}

void cli_progress_say(struct cli_progress *progress, const char *sentence)
{
    const int64_t log_step_ns = TT_SECONDS(15);
    if (is_capable_terminal(STDERR_FILENO)) {
        struct message buffer;
        struct tt_output out = begin_message(&buffer);
        tt_write_text(&out, ERASE_LINE);
        tt_write_fitted(&out, tt_str_of(sentence), terminal_width(STDERR_FILENO) - 1, false);
        tt_output_flush(&out);
        progress->drawn = true;
    } else if (tt_now() >= progress->next_ns) {
        cli_print_message(false, sentence, CLI_COLOR_NEVER);
        progress->next_ns = tt_now() + log_step_ns;
    }
}

void cli_progress_end(struct cli_progress *progress)
{
    if (!progress->drawn)
        return;
    struct message buffer;
    struct tt_output out = begin_message(&buffer);
    tt_write_text(&out, ERASE_LINE);
    tt_output_flush(&out);
    progress->drawn = false;
}
