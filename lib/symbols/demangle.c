/* libiberty is not made for hostile input: a symbol of a hundred bytes can keep it busy for years,
 * with or without output. So it runs in a child process that has a limit on its CPU time. */
#include "symbols/demangle.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/output.h"

#ifndef TT_NO_IBERTY
#define HAVE_DECL_BASENAME 1 /* or its header declares that again */
#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif
#endif

/* The demangler of C++ takes about 70 bytes of stack for each byte of a symbol. */
enum { LONGEST_SYMBOL = 4096, LONGEST_NAME = 4 * LONGEST_SYMBOL };
enum { HASH_DIGITS = 16, FEWEST_CRATE_DIGITS = 12 };

#define HEX_DIGITS "0123456789abcdef"
#define SYMBOL_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$."

/* Text that ends with a NUL. The parent may have threads, so the child keeps off the heap. */
struct name {
    size_t length;
    bool is_too_long;
    char text[LONGEST_NAME + 1];
};

static void clear(struct name *name)
{
    name->length = 0;
    name->is_too_long = false;
    name->text[0] = '\0';
}

static void append(const char *text, size_t length, void *context)
{
    struct name *name = context;
    name->is_too_long |= length > LONGEST_NAME - name->length;
    if (name->is_too_long)
        return;
    memcpy(name->text + name->length, text, length);
    name->length += length;
    name->text[name->length] = '\0';
}

/* Rust goes first, since its older symbols are valid C++ too. */
static bool demangle_symbol(const char *symbol, struct name *name)
{
#ifdef TT_NO_IBERTY
    (void)symbol;
    (void)name;
    return false;
#else
    clear(name);
    if (rust_demangle_callback(symbol, DMGL_NO_OPTS, append, name))
        return true;
    clear(name);
    /* With its limit on recursion, it takes no symbol of more than 1,024 bytes. */
    int options = DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP | DMGL_NO_RECURSE_LIMIT;
    return cplus_demangle_v3_callback(symbol, options, append, name);
#endif
}

/* Where the symbol starts in `text`, or NULL. DTrace puts a module and a backtick first, and Mach-O
 * a second underscore. */
static const char *find_symbol(const char *text)
{
    const char *backtick = strchr(text, '`');
    text = backtick ? backtick + 1 : text;
    text += text[0] == '_' && text[1] == '_';
    bool has_prefix =
        text[0] == '_' && (text[1] == 'Z' || (text[1] == 'R' && text[2] && strchr("NI", text[2])));
    return has_prefix && strlen(text) >= strlen("_Z1fv") ? text : NULL;
}

/* The length of the hash at the start of `text`, or 0. Other demanglers leave in Rust's, as in
 * "f::h0123456789abcdef" and "core[0123456789abcdef]::f", and the suffix of LLVM's ThinLTO. */
static size_t hash_length(const char *text)
{
    if (text[0] == '[') {
        size_t digits = strspn(text + 1, HEX_DIGITS);
        bool is_hash = digits >= FEWEST_CRATE_DIGITS && digits <= HASH_DIGITS &&
                       strncmp(text + 1 + digits, "]::", 3) == 0;
        return is_hash ? digits + 2 : 0;
    }
    if (strncmp(text, "::h", 3) != 0 || strspn(text + 3, HEX_DIGITS) != HASH_DIGITS)
        return 0;
    struct tt_str rest = tt_str_trim(tt_str_of(text + 3 + HASH_DIGITS));
    return !rest.len || tt_str_matches(rest, ".llvm.*,(.llvm.*)") ? strlen(text) : 0;
}

static const char *find_hash(const char *text)
{
    while ((text = strpbrk(text, ":[")) && !hash_length(text))
        text++;
    return text;
}

bool tt_looks_mangled(struct tt_str name)
{
    return name.len <= LONGEST_SYMBOL && strlen(name.ptr) == name.len &&
           (find_symbol(name.ptr) || find_hash(name.ptr));
}

static void append_without_hashes(const char *text, struct name *name)
{
    for (const char *hash; (hash = find_hash(text)); text = hash + hash_length(hash))
        append(text, (size_t)(hash - text), name);
    append(text, strlen(text), name);
}

/* wasm-ld and older versions of perf demangle Rust as if it were C++, which leaves escapes such as
 * "$LT$" in it. This gives back the symbol that they started from. */
static bool mangle_again(const char *text, struct name *symbol)
{
    const char *hash = find_hash(text);
    if (!hash || *hash != ':' || text + strspn(text, SYMBOL_CHARACTERS ":") < hash)
        return false;
    append("_ZN", 3, symbol);
    for (const char *end; text < hash; text = end + 2) {
        char digits[sizeof "4096"];
        end = strstr(text, "::");
        append(digits, (size_t)snprintf(digits, sizeof digits, "%d", (int)(end - text)), symbol);
        append(text, (size_t)(end - text), symbol);
    }
    const char *any_hash = "17h" HEX_DIGITS "E";
    append(any_hash, strlen(any_hash), symbol);
    return true;
}

/* What surrounds the symbol, such as "@plt", stays. */
static void make_readable(const char *text, struct name *name)
{
    struct name symbol, demangled;
    const char *start = find_symbol(text), *rest = text;
    clear(&symbol);
    clear(name);
    if (start) {
        size_t length = strspn(start, SYMBOL_CHARACTERS);
        const char *suffix = tt_str_find((struct tt_str){start, length}, ".llvm.");
        append(start, suffix ? (size_t)(suffix - start) : length, &symbol);
        if (demangle_symbol(symbol.text, &demangled) && !demangled.is_too_long) {
            append(text, (size_t)(start - text) - (start > text && start[-1] == '_'), name);
            append_without_hashes(demangled.text, name);
            rest = start + length;
        }
    } else if (mangle_again(text, &symbol) && demangle_symbol(symbol.text, &demangled)) {
        rest = demangled.text;
    }
    append_without_hashes(rest, name);
}

/* Writes each name with a NUL as soon as it has it, so that the parent can tell how far it got. */
_Noreturn static void run_child(const struct tt_pool *strings, const tt_ids *symbols,
                                int descriptor)
{
    enum { SYMBOLS_A_SECOND = 5000 }; /* it does some fifty times as many */
    rlim_t seconds = 1 + symbols->count / SYMBOLS_A_SECOND;
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    char bytes[2 * LONGEST_NAME];
    struct tt_output out = tt_output_through(descriptor, bytes, sizeof bytes);
    for (size_t i = 0; i < symbols->count && !out.failure; i++) {
        struct name name;
        make_readable(tt_pool_get(strings, symbols->items[i]).ptr, &name);
        tt_write_text(&out, name.is_too_long ? "" : name.text);
        tt_write_char(&out, '\0');
        tt_output_flush(&out);
    }
    _exit(0);
}

static bool read_all(int descriptor, tt_chars *bytes)
{
    while (TT_RESERVE(bytes, bytes->count + LONGEST_NAME)) {
        ssize_t got = read(descriptor, bytes->items + bytes->count, LONGEST_NAME);
        if (got == 0 || (got < 0 && errno != EINTR))
            return true;
        bytes->count += (size_t)TT_MAX(got, 0);
    }
    return false;
}

/* False when memory runs out. A child that cannot start gives no names. */
static bool ask_child(const struct tt_pool *strings, const tt_ids *symbols, tt_chars *answer)
{
    int ends[2];
    if (pipe(ends) != 0)
        return true;
    pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        run_child(strings, symbols, ends[1]);
    }
    close(ends[1]);
    bool ok = child < 0 || read_all(ends[0], answer);
    close(ends[0]);
    if (child > 0 && !ok)
        kill(child, SIGKILL);
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    return ok;
}

bool tt_demangle(struct tt_pool *strings, const tt_ids *symbols, struct tt_id_map *names,
                 struct tt_warnings *warnings)
{
    tt_chars answer = {0};
    bool ok = !symbols->count || ask_child(strings, symbols, &answer);
    struct tt_str rest = {answer.items, answer.count}, text;
    size_t done = 0;
    for (uint32_t name; ok && rest.len && memchr(rest.ptr, '\0', rest.len); done++) {
        tt_str_split(&rest, '\0', &text);
        uint32_t symbol = symbols->items[done];
        ok = tt_pool_intern(strings, text, &name) &&
             (!name || name == symbol || tt_id_map_put(names, symbol, name));
    }
    if (ok && done < symbols->count)
        tt_warn(warnings, TT_WARN_STILL_MANGLED, (int64_t)(symbols->count - done),
                "the demangler failed at %.100s", tt_pool_get(strings, symbols->items[done]).ptr);
    free(answer.items);
    return ok;
}

void tt_demangle_frames(struct tt_trace *trace)
{
    tt_ids symbols = {0};
    struct tt_id_map names = {0};
    bool ok = true;
    for (size_t id = 1; ok && id < trace->frames.count; id++) {
        uint32_t name = trace->frames.items[id].name;
        ok = !tt_looks_mangled(tt_trace_text(trace, name)) || TT_PUSH(&symbols, name);
    }
    tt_trace_allocated(trace,
                       ok && tt_demangle(&trace->strings, &symbols, &names, &trace->warnings));
    for (size_t id = 1; symbols.count && id < trace->frames.count; id++) {
        struct tt_frame *frame = &trace->frames.items[id];
        uint32_t name = tt_id_map_get(&names, frame->name);
        if (name) {
            frame->symbol = frame->name;
            frame->name = name;
        }
    }
    free(symbols.items);
    tt_id_map_release(&names);
}
