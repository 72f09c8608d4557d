/* Memory and text: one arena, a growable string, a list of strings, and matching.
 * Allocation cannot fail, so that no caller has to check. */
#include "aq.h"

/* Sanitizer builds set this to 0, which gives each allocation a block that they can watch. */
#ifndef CHUNK_SIZE
#define CHUNK_SIZE 65536
#endif

/* Most runs never outgrow the first chunk, and so never call malloc. Each later one begins with
 * the address of the one before. */
static double first_chunk[CHUNK_SIZE / sizeof(double) + 1];
Mark arena = {first_chunk, 0, CHUNK_SIZE};
void (*on_fatal)(const char *message);
unsigned long effort;

/* Most texts are short. A long one takes a second round, once its length is known. */
const char *format(const char *fmt, ...) {
    va_list args;
    size_t len = 31, room;
    char *text;
    do {
        va_start(args, fmt);
        room = len + 1;
        len = (size_t)vsnprintf(text = alloc(room), room, fmt, args);
        va_end(args);
    } while (len >= room);
    return text;
}

void say(const char *message) {
    const char *line = concat("aq: ", printable(message, 0), "\n");
    write_all(2, line, strlen(line));
}

void die(const char *message) {
    if (on_fatal)
        on_fatal(message);
    say(message);
    exit(EXIT_USAGE);
}

/* For a system call without which nothing can go on. */
void must(int worked, const char *verb, const char *object) {
    if (!worked)
        die(format("cannot %s %s: %s", verb, object, strerror(errno)));
}

void *keep(void *old, size_t size) {
    void *memory = realloc(old, size);
    if (!memory) {
        fputs("aq: out of memory\n", stderr);
        exit(2); /* which a hook's caller takes as a refusal */
    }
    return memory;
}

/* The copy takes the place of the old one, if there is one. */
char *keep_text(char *old, const char *text) {
    return strcpy(keep(old, strlen(text) + 1), text);
}

/* Not cleared, so that room which is never used costs nothing. */
static void *reserve(size_t size) {
    size_t start = (arena.used + sizeof(double) - 1) & ~(sizeof(double) - 1);
    if (start + size > arena.size) {
        void *previous = arena.chunk;
        start = sizeof(double);
        arena.size = start + size + CHUNK_SIZE;
        arena.chunk = memcpy(keep(NULL, arena.size), &previous, sizeof previous);
    }
    arena.used = start + size;
    effort += 8 + size / 3;
    return (char *)arena.chunk + start;
}

void *alloc(size_t size) {
    return memset(reserve(size), 0, size);
}

void arena_release(Mark mark) {
    while (arena.chunk != mark.chunk) {
        void *previous = *(void **)arena.chunk;
        free(arena.chunk);
        arena.chunk = previous;
    }
    arena = mark;
}

/* Lengthens the text, and returns where the new bytes go. */
static char *grow(Buf *buf, size_t len) {
    if (buf->len + len >= buf->cap) {
        const char *old = text_of(buf);
        buf->cap = (buf->len ? 2 * buf->len + 48 : 7) + len;
        buf->s = memcpy(reserve(buf->cap), old, buf->len);
    }
    buf->s[buf->len += len] = 0;
    return buf->s + buf->len - len;
}

void put_n(Buf *buf, const char *text, size_t len) {
    memcpy(grow(buf, len), text, len);
}

void put(Buf *buf, const char *text) {
    put_n(buf, text, strlen(text));
}

void put_char(Buf *buf, int c) {
    *grow(buf, 1) = (char)c;
}

const char *text_of(const Buf *buf) {
    return buf->s && buf->len ? buf->s : "";
}

void push(List *list, const char *text) {
    if (list->n + 1 >= list->cap) {
        const char **old = list->v;
        list->cap = 2 * list->n + 4;
        list->v = reserve(list->cap * sizeof *list->v);
        if (list->n)
            memcpy(list->v, old, list->n * sizeof *list->v);
    }
    list->v[list->n++] = text;
    list->v[list->n] = NULL;
}

List list_of(const char *first, ...) {
    List list = {0};
    va_list items;
    for (va_start(items, first); first; first = va_arg(items, const char *))
        push(&list, first);
    va_end(items);
    return list;
}

List extend(List list, List more) {
    for (list.cap = 0; more.n;)
        push(&list, shift(&more));
    return list;
}

/* A view of the list's tail. Pushing to it makes a copy. */
List slice(List list, int from) {
    List tail = {0};
    tail.n = from < list.n ? list.n - from : 0;
    tail.v = tail.n ? list.v + from : NULL;
    return tail;
}

/* Takes the first item, or NULL. Copies of the list keep theirs. */
const char *shift(List *list) {
    const char *first = list->n ? *list->v : NULL;
    *list = slice(*list, 1);
    return first;
}

List mapped(List list, const char *(*change)(const char *)) {
    List changed = {0};
    while (list.n)
        push(&changed, change(shift(&list)));
    return changed;
}

int listed(List list, const char *text) {
    while (list.n)
        if (equal(shift(&list), text))
            return 1;
    return 0;
}

List split(const char *text, const char *separators) {
    List list = {0};
    while (*(text += strspn(text, separators))) {
        size_t len = strcspn(text, separators);
        push(&list, copy_n(text, len));
        text += len;
    }
    return list;
}

const char *join(List list, const char *separator) {
    Buf out = {0};
    while (list.n) {
        put(&out, shift(&list));
        put(&out, list.n ? separator : "");
    }
    return text_of(&out);
}

const char *concat(const char *a, const char *b, const char *c) {
    char *text = reserve(strlen(a) + strlen(b) + strlen(c) + 1);
    stpcpy(stpcpy(stpcpy(text, a), b), c);
    return text;
}

const char *decimal(unsigned long number) {
    return format("%lu", number);
}

char *copy_n(const char *text, size_t len) {
    return memcpy(alloc(len + 1), text, len);
}

const char *up_to(const char *text, const char *stops) {
    return copy_n(text, strcspn(text, stops));
}

/* All of the text if c is not in it. */
const char *after_last(const char *text, int c) {
    const char *found = strrchr(text, c);
    return found ? found + 1 : text;
}

const char *or_else(const char *text, const char *fallback) {
    return text ? text : fallback;
}

const char *lower(const char *text) {
    char *copy = copy_n(text, strlen(text)), *p;
    for (p = copy; *p; p++)
        *p = (char)tolower((unsigned char)*p);
    return copy;
}

const char *replace(const char *text, const char *from, const char *to) {
    Buf out = {0};
    const char *at = text;
    while (*from && (at = strchr(at, *from))) {
        if (starts_with(at++, from)) {
            put_n(&out, text, at - 1 - text);
            put(&out, to);
            at = text = at - 1 + strlen(from);
        }
    }
    return out.s ? concat(out.s, text, "") : text;
}

/* Cuts between characters, and shows that it did. */
const char *shorten(const char *text, size_t limit) {
    if (strnlen(text, limit + 1) <= limit)
        return text;
    while (limit && (text[limit] & 0xc0) == 0x80)
        limit--;
    return concat(copy_n(text, limit), "...[truncated]", "");
}

const char *shell_quote(const char *text) {
    return matches(text, "%") ? text : concat("'", replace(text, "'", "'\\''"), "'");
}

int equal(const char *a, const char *b) {
    return a && !strcmp(a, b);
}

int starts_with(const char *text, const char *prefix) {
    return !strncmp(text, prefix, strlen(prefix));
}

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./-"

/* In a pattern, * is any text, and % is a whole run of characters that no shell acts on. */
static int match(const char *text, const char *pattern, const char *end) {
    const char *star = NULL, *retry = NULL;
    for (; *text; effort++) {
        if (pattern < end && *pattern == '*') {
            star = ++pattern;
            retry = text;
            if (star == end)
                return 1;
        } else if (pattern < end && *pattern == '%' && strchr(PLAIN, *text)) {
            text += strspn(text, PLAIN);
            pattern++;
        } else if (pattern < end && *pattern == *text) {
            pattern++;
            text++;
        } else if (star) {
            pattern = star;
            text = ++retry;
        } else {
            return 0;
        }
    }
    while (pattern < end && *pattern == '*')
        pattern++;
    return pattern == end;
}

int matches(const char *text, const char *pattern) {
    return match(text, pattern, pattern + strlen(pattern));
}

/* Patterns are parted by a space or a bar. Returns which one matched, counting from 1. */
int one_of(const char *text, const char *patterns) {
    const char *end, *last = NULL;
    int position;
    for (position = 1; text && *patterns; position++, effort++, patterns = end + (*end != 0)) {
        for (end = patterns; (unsigned char)*end > ' ' && *end != '|';)
            end++;
        if (*patterns != *text && *patterns != '*' && *patterns != '%')
            continue;
        last = last ? last : text + strlen(text) - (*text != 0); /* most fail at one end */
        if ((end[-1] == *last || end[-1] == '*' || end[-1] == '%') && match(text, patterns, end))
            return position;
    }
    return 0;
}

int any_of(List list, const char *patterns) {
    while (list.n)
        if (one_of(shift(&list), patterns))
            return 1;
    return 0;
}

static size_t edit_distance(const char *a, const char *b) {
    size_t len = strlen(b), *row = alloc((len + 1) * sizeof *row), j;
    for (j = 0; j <= len; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (j = 1; j <= len; j++) {
            size_t swap = diagonal + (*a != b[j - 1]);
            size_t gap = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = swap < gap ? swap : gap;
        }
    }
    return row[len];
}

/* The end of a message about a mistyped word: it names the nearest of the choices. */
const char *suggestion(const char *word, const char *choices) {
    List list = split(choices, " |");
    const char *best = shift(&list);
    for (word = shorten(word, 64); list.n; shift(&list))
        if (edit_distance(word, *list.v) < edit_distance(word, best))
            best = *list.v;
    return best && *word ? format("; did you mean '%s'?", best) : "";
}

/* The length of the character at text, or 0 if it is not valid UTF-8. */
int utf8_decode(const char *text, unsigned long *code) {
    static const unsigned long least[] = {0, 0, 0x80, 0x800, 0x10000};
    int lead = (unsigned char)*text, i;
    int len = lead < 0x80 ? 1 : lead < 0xc0 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    *code = (unsigned long)(len < 2 ? lead : lead & (0xff >> len));
    for (i = 1; i < len; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (text[i] & 0x3f);
    }
    return *code < least[len] || *code > 0x10ffff || (*code >> 11) == 0x1b ? 0 : len;
}

/* Escapes what a terminal would act on, hide or reorder. */
const char *printable(const char *text, int keep_lines) {
    Buf out = {0};
    while (*text) {
        unsigned long c;
        int len = utf8_decode(text, &c);
        if (len && c == '\n')
            put(&out, keep_lines ? "\n" : "\\n");
        else if (!len || c < 0x20 || c == 0x7f)
            put(&out, *text == '\t' ? "\\t" : format("\\x%02x", (unsigned char)*text));
        else if ((c >= 0x80 && c < 0xa0) || (c >= 0x200b && c <= 0x200f) ||
                 (c >= 0x2028 && c <= 0x202e) || (c >> 4) == 0x206 || (c >> 7) == 0x1c00)
            put(&out, format("\\u{%lx}", c));
        else
            put_n(&out, text, len);
        text += len ? len : 1;
    }
    return text_of(&out);
}

/* FNV-1a, for tables and names. Nothing trusts it against an adversary. */
unsigned long hash(const char *text, unsigned long seed) {
    for (seed ^= 2166136261UL; *text; text++)
        seed = (seed ^ (unsigned char)*text) * 16777619UL;
    return seed;
}
