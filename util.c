/* What any program needs: memory, strings, lists, patterns, paths, files and
 * signals. It knows nothing of the product. */
#include "util.h"

/* Memory: one arena that is freed all at once, and keep() for the little that
 * outlasts it. Allocation cannot fail, so no caller has to check. */

/* Sanitizer builds set this to 0, which gives each allocation a block of its
 * own that they can watch. */
#ifndef CHUNK_SIZE
#define CHUNK_SIZE 65536
#endif
#define ALIGNMENT sizeof(double)

/* Most runs never outgrow the first chunk, and so never call malloc. Each later
 * chunk begins with the address of the one before. */
static double first_chunk[CHUNK_SIZE / sizeof(double) + 1];
static Mark arena = {first_chunk, 0, CHUNK_SIZE, 0};

unsigned long work_done;

void *keep(void *old, size_t size) {
    void *memory = realloc(old, size);

    if (!memory) {
        fputs("aq: out of memory\n", stderr);
        exit(2); /* which a hook's caller takes as a refusal */
    }
    return memory;
}

void *keep_zeros(size_t size) {
    return memset(keep(NULL, size), 0, size);
}

/* The copy takes the place of the old one, if there is one. */
char *keep_text(char *old, const char *text) {
    size_t size = strlen(text) + 1;

    return memcpy(keep(old, size), text, size);
}

static void add_chunk(size_t needed) {
    void *previous = arena.chunk;

    arena.used = ALIGNMENT;
    arena.size = arena.used + needed + CHUNK_SIZE;
    arena.total += arena.size;
    arena.chunk = keep(NULL, arena.size);
    memcpy(arena.chunk, &previous, sizeof previous);
}

/* Not cleared, so that room which is never used costs nothing. */
static void *reserve(size_t size) {
    arena.used = (arena.used + ALIGNMENT - 1) & ~(ALIGNMENT - 1);
    if (arena.used + size > arena.size)
        add_chunk(size);

    work_done += 8 + size / 3;
    arena.used += size;
    return (char *)arena.chunk + arena.used - size;
}

void *alloc(size_t size) {
    return memset(reserve(size), 0, size);
}

Mark arena_mark(void) {
    return arena;
}

/* Lets go of all that was allocated since the mark. */
void arena_release(Mark mark) {
    while (arena.chunk != mark.chunk) {
        void *previous = *(void **)arena.chunk;

        free(arena.chunk);
        arena.chunk = previous;
    }
    arena = mark;
}

/* Strings. No function changes a string that it is given. */

/* Lengthens the text, and returns where the new bytes go. */
static char *grow(Buf *buf, size_t len) {
    size_t old_len = buf->len;

    if (!buf->s || old_len + len >= buf->cap) {
        const char *old = text_of(buf);

        /* Most texts are put only once, and need no room to spare. */
        buf->cap = len + (old_len ? 2 * old_len + 48 : 7);
        buf->s = memcpy(reserve(buf->cap), old, old_len);
    }

    buf->len += len;
    buf->s[buf->len] = '\0';
    return buf->s + old_len;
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

int equal(const char *a, const char *b) {
    return a && strcmp(a, b) == 0;
}

int starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

const char *or_else(const char *text, const char *fallback) {
    return text ? text : fallback;
}

/* Most texts are short. A long one takes a second round, once its length is
 * known. */
const char *format(const char *fmt, ...) {
    size_t room = 32;

    for (;;) {
        char *text = reserve(room);
        va_list args;
        size_t len;

        va_start(args, fmt);
        len = (size_t)vsnprintf(text, room, fmt, args);
        va_end(args);

        if (len < room)
            return text;
        room = len + 1;
    }
}

const char *concat(const char *a, const char *b, const char *c) {
    char *text = reserve(strlen(a) + strlen(b) + strlen(c) + 1);

    stpcpy(stpcpy(stpcpy(text, a), b), c);
    return text;
}

const char *decimal(unsigned long number) {
    return format("%lu", number);
}

/* As in "1 file" and "2 files". */
const char *counted(unsigned long count, const char *noun) {
    return format("%lu %s%s", count, noun, count == 1 ? "" : "s");
}

/* RFC 3339, in UTC. */
const char *timestamp_of(time_t moment) {
    struct tm utc = {0};

    gmtime_r(&moment, &utc);
    return format("%04d-%02d-%02dT%02d:%02d:%02dZ", utc.tm_year + 1900,
                  utc.tm_mon + 1, utc.tm_mday, utc.tm_hour, utc.tm_min,
                  utc.tm_sec);
}

char *copy_n(const char *text, size_t len) {
    char *copy = reserve(len + 1);

    copy[len] = '\0';
    return memcpy(copy, text, len);
}

const char *copy_of(const char *text) {
    return copy_n(text, strlen(text));
}

const char *up_to(const char *text, const char *stops) {
    return copy_n(text, strcspn(text, stops));
}

/* All of the text if c is not in it. */
const char *after_last(const char *text, int c) {
    const char *found = strrchr(text, c);

    return found ? found + 1 : text;
}

const char *next_line(const char *text) {
    text += strcspn(text, "\n");
    return *text ? text + 1 : text;
}

const char *lower(const char *text) {
    char *copy = copy_n(text, strlen(text));
    char *p;

    for (p = copy; *p; p++)
        *p = (char)tolower((unsigned char)*p);
    return copy;
}

/* Not strstr, which sanitizers make measure the whole text at every call. */
static const char *find(const char *text, const char *wanted) {
    const char *at = strchr(text, *wanted);

    while (at && !starts_with(at, wanted))
        at = strchr(at + 1, *wanted);
    return at;
}

const char *replace(const char *text, const char *from, const char *to) {
    const char *at = *from ? find(text, from) : NULL;
    Buf out = {0};

    if (!at)
        return text;

    for (; at; at = find(text, from)) {
        put_n(&out, text, at - text);
        put(&out, to);
        text = at + strlen(from);
    }
    return concat(text_of(&out), text, "");
}

/* Cuts between characters, and shows that it did. */
const char *shorten(const char *text, size_t limit) {
    if (strnlen(text, limit + 1) <= limit)
        return text;

    while (limit && (text[limit] & 0xc0) == 0x80)
        limit--;
    return concat(copy_n(text, limit), "...[truncated]", "");
}

/* As in a URL: %, all that is not printable ASCII, and those others. */
const char *percent_encoded(const char *text, const char *others) {
    Buf out = {0};

    for (; *text; text++) {
        if (*text >= ' ' && *text <= '~' && *text != '%' &&
            !strchr(others, *text))
            put_char(&out, *text);
        else
            put(&out, format("%%%02X", (unsigned char)*text));
    }
    return text_of(&out);
}

const char *percent_decoded(const char *text) {
    Buf out = {0};

    for (; *text; text++) {
        if (*text == '%' && isxdigit((unsigned char)text[1]) &&
            isxdigit((unsigned char)text[2])) {
            put_char(&out, (int)strtoul(copy_n(text + 1, 2), NULL, 16));
            text += 2;
        } else {
            put_char(&out, *text);
        }
    }
    return text_of(&out);
}

/* FNV-1a. Nothing trusts it against an adversary. */
static unsigned long hash_bytes(const char *bytes, size_t len,
                                unsigned long sum) {
    while (len--)
        sum = (sum ^ (unsigned char)*bytes++) * 16777619UL;
    return sum;
}

unsigned long hash(const char *text, unsigned long seed) {
    return hash_bytes(text, strlen(text), seed ^ 2166136261UL);
}

/* The same on every machine, so it can be stored. */
unsigned long hash32(const char *text) {
    return hash(text, 0) & 0xffffffffUL;
}

/* SHA-256, as in FIPS 180-4. */

static uint32_t rotated(uint32_t word, int bits) {
    return word >> bits | word << (32 - bits);
}

static void add_sha256_block(uint32_t *state, const unsigned char *block) {
    static const uint32_t k[] = {
        0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1,
        0x923f82a4, 0xab1c5ed5, 0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3,
        0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174, 0xe49b69c1, 0xefbe4786,
        0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
        0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147,
        0x06ca6351, 0x14292967, 0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13,
        0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85, 0xa2bfe8a1, 0xa81a664b,
        0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
        0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a,
        0x5b9cca4f, 0x682e6ff3, 0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208,
        0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};
    uint32_t w[64] = {0}, v[8];
    int i;

    for (i = 0; i < 64; i++)
        w[i / 4] = w[i / 4] << 8 | block[i];
    for (i = 16; i < 64; i++)
        w[i] =
            w[i - 16] + w[i - 7] +
            (rotated(w[i - 15], 7) ^ rotated(w[i - 15], 18) ^ w[i - 15] >> 3) +
            (rotated(w[i - 2], 17) ^ rotated(w[i - 2], 19) ^ w[i - 2] >> 10);

    memcpy(v, state, sizeof v);
    for (i = 0; i < 64; i++) {
        uint32_t t1 =
            v[7] + k[i] + w[i] + ((v[4] & v[5]) ^ (~v[4] & v[6])) +
            (rotated(v[4], 6) ^ rotated(v[4], 11) ^ rotated(v[4], 25));
        uint32_t t2 =
            ((v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2])) +
            (rotated(v[0], 2) ^ rotated(v[0], 13) ^ rotated(v[0], 22));

        memmove(v + 1, v, 7 * sizeof *v);
        v[4] += t1;
        v[0] = t1 + t2;
    }
    for (i = 0; i < 8; i++)
        state[i] += v[i];
}

const char *sha256(const char *text) {
    uint32_t state[] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                        0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
    size_t len = strlen(text), size = (len + 8) / 64 * 64 + 64, i;
    unsigned char *padded = memcpy(alloc(size), text, len);
    Buf hex = {0};

    padded[len] = 0x80;
    for (i = 0; i < 4; i++)
        padded[size - 1 - i] = (unsigned char)(len * 8 >> 8 * i);
    for (i = 0; i < size; i += 64)
        add_sha256_block(state, padded + i);
    for (i = 0; i < 8; i++)
        put(&hex, format("%08lx", (unsigned long)state[i]));
    return text_of(&hex);
}

/* A hash table from numbers to numbers, outside the arena. */

static TableEntry *table_slot(const Table *table, unsigned long key) {
    size_t at = (key ^ key >> 17) % table->size;

    while (table->entries[at].value && table->entries[at].key != key)
        at = (at + 1) % table->size;
    return &table->entries[at];
}

long table_get(const Table *table, unsigned long key) {
    return table->size ? table_slot(table, key)->value : 0;
}

void table_set(Table *table, unsigned long key, long value) {
    TableEntry *slot;

    if (4 * table->count >= 3 * table->size) {
        Table old = *table;

        table->size = 2 * old.size + 63;
        table->entries = keep_zeros(table->size * sizeof *slot);
        while (old.size--)
            if (old.entries[old.size].value)
                *table_slot(table, old.entries[old.size].key) =
                    old.entries[old.size];
        free(old.entries);
    }

    slot = table_slot(table, key);
    table->count += !slot->value;
    slot->key = key;
    slot->value = value;
}

/* Lists of strings in the arena. */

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
    const char *item;
    va_list items;

    va_start(items, first);
    for (item = first; item; item = va_arg(items, const char *))
        push(&list, item);
    va_end(items);
    return list;
}

List extend(List list, List more) {
    List whole = slice(list, 0);
    int i;

    for (i = 0; i < more.n; i++)
        push(&whole, more.v[i]);
    return whole;
}

/* A view of the list's tail. Pushing to it makes a copy. */
List slice(List list, int from) {
    List tail = {0};

    if (from < list.n) {
        tail.v = list.v + from;
        tail.n = list.n - from;
    }
    return tail;
}

/* Takes the first item, or NULL. Copies of the list keep theirs. */
const char *shift(List *list) {
    const char *first = list->n ? list->v[0] : NULL;

    *list = slice(*list, 1);
    return first;
}

List mapped(List list, const char *(*change)(const char *)) {
    List changed = {0};
    int i;

    for (i = 0; i < list.n; i++)
        push(&changed, change(list.v[i]));
    return changed;
}

int listed(List list, const char *text) {
    int i;

    for (i = 0; i < list.n; i++)
        if (equal(list.v[i], text))
            return 1;
    return 0;
}

void push_once(List *list, const char *text) {
    if (!listed(*list, text))
        push(list, text);
}

/* No item is empty. */
List split(const char *text, const char *separators) {
    List list = {0};

    text += strspn(text, separators);
    while (*text) {
        size_t len = strcspn(text, separators);

        push(&list, copy_n(text, len));
        text += len;
        text += strspn(text, separators);
    }
    return list;
}

const char *join(List list, const char *separator) {
    Buf out = {0};
    int i;

    for (i = 0; i < list.n; i++) {
        if (i > 0)
            put(&out, separator);
        put(&out, list.v[i]);
    }
    return text_of(&out);
}

/* Adds a copy to a list that outlasts the arena. */
void keep_item(List *list, const char *text) {
    list->v = keep(list->v, (list->n + 1) * sizeof *list->v);
    list->v[list->n++] = keep_text(NULL, text);
}

/* Empties such a list. */
void forget_items(List *list) {
    while (list->n > 0)
        free((char *)list->v[--list->n]);
    free((void *)list->v);
    list->v = NULL;
}

/* Patterns. */

/* What % stands for: no shell acts on any of these. */
static const char plain[] = "abcdefghijklmnopqrstuvwxyz"
                            "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./-";

/* On a mismatch, the latest star takes one more character. */
static int match(const char *text, const char *pattern, const char *end) {
    const char *after_star = NULL;
    const char *star_ends = NULL;

    for (; *text; work_done++) {
        int wanted = pattern < end ? *pattern : '\0';

        if (wanted == '*') {
            after_star = ++pattern;
            star_ends = text;
            if (after_star == end)
                return 1;
        } else if (wanted == '%' && strchr(plain, *text)) {
            text += strspn(text, plain);
            pattern++;
        } else if (wanted == *text) {
            text++;
            pattern++;
        } else if (after_star) {
            text = ++star_ends;
            pattern = after_star;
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

static int could_match(char in_pattern, char in_text) {
    return in_pattern == in_text || in_pattern == '*' || in_pattern == '%';
}

/* This is the hottest loop of the program. Most patterns fail at one end, so
 * the ends are tried first. */
int one_of(const char *text, const char *patterns) {
    const char *last = NULL;

    while (text && *patterns) {
        const char *end = patterns;

        while ((unsigned char)*end > ' ' && *end != '|')
            end++;
        work_done++;

        if (could_match(*patterns, *text)) {
            if (!last)
                last = *text ? text + strlen(text) - 1 : text;
            if (could_match(end[-1], *last) && match(text, patterns, end))
                return 1;
        }
        patterns = *end ? end + 1 : end;
    }
    return 0;
}

int any_of(List list, const char *patterns) {
    int i;

    for (i = 0; i < list.n; i++)
        if (one_of(list.v[i], patterns))
            return 1;
    return 0;
}

const char *shell_quote(const char *text) {
    if (matches(text, "%"))
        return text;
    return concat("'", replace(text, "'", "'\\''"), "'");
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Levenshtein's, keeping one row of the table. */
static size_t edit_distance(const char *a, const char *b) {
    size_t len = strlen(b);
    size_t *row = alloc((len + 1) * sizeof *row);
    size_t j;

    for (j = 0; j <= len; j++)
        row[j] = j;

    for (; *a; a++) {
        size_t diagonal = row[0]++;

        for (j = 1; j <= len; j++) {
            size_t swap = diagonal + (*a != b[j - 1]);
            size_t gap = smaller(row[j], row[j - 1]) + 1;

            diagonal = row[j];
            row[j] = smaller(swap, gap);
        }
    }
    return row[len];
}

/* The end of a message about a mistyped word: it names the nearest choice. */
const char *suggestion(const char *word, const char *choices) {
    const char *typed = shorten(word, 64);
    List list = split(choices, " |");
    const char *best = shift(&list);
    int i;

    if (!best || !*typed)
        return "";

    for (i = 0; i < list.n; i++)
        if (edit_distance(typed, list.v[i]) < edit_distance(typed, best))
            best = list.v[i];
    return format("; did you mean '%s'?", best);
}

/* UTF-8, and text that is safe to show on a terminal. */

/* The least code that a sequence of each length may hold. */
static const unsigned long least[] = {0, 0, 0x80, 0x800, 0x10000};

/* What a terminal would act on, hide or reorder, beyond ASCII's controls. */
static const struct {
    unsigned long first, last;
} unprintable[] = {
    {0x80, 0x9f},      /* more controls */
    {0x200b, 0x200f},  /* no width, and marks of direction */
    {0x2028, 0x202e},  /* separators, and overrides of direction */
    {0x2060, 0x206f},  /* invisible operators, and isolates */
    {0xe0000, 0xe007f} /* tags */
};

static int sequence_length(int lead) {
    if (lead < 0x80)
        return 1;
    if (lead < 0xc0)
        return 0;
    if (lead < 0xe0)
        return 2;
    return lead < 0xf0 ? 3 : 4;
}

/* The length of the character at text, or 0 if it is not valid UTF-8. */
int utf8_decode(const char *text, unsigned long *code) {
    int lead = (unsigned char)*text;
    int len = sequence_length(lead);
    int i;

    *code = (unsigned long)(len < 2 ? lead : lead & (0xff >> len));
    for (i = 1; i < len; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (text[i] & 0x3f);
    }

    if (*code >= 0xd800 && *code <= 0xdfff) /* half a pair of UTF-16 */
        return 0;
    return *code >= least[len] && *code <= 0x10ffff ? len : 0;
}

static void put_utf8(Buf *buf, unsigned long code) {
    static const int leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= least[2]) + (code >= least[3]) + (code >= least[4]);

    put_char(buf, leads[more] | (int)(code >> 6 * more));
    while (more--)
        put_char(buf, 0x80 | (int)(code >> 6 * more & 0x3f));
}

const char *without_bom(const char *text) {
    return starts_with(text, "\xef\xbb\xbf") ? text + 3 : text;
}

static int is_unprintable(unsigned long code) {
    int i;

    for (i = 0; i < COUNT(unprintable); i++)
        if (code >= unprintable[i].first && code <= unprintable[i].last)
            return 1;
    return 0;
}

static size_t plain_length(const char *text) {
    size_t len = 0;

    while (text[len] >= ' ' && text[len] <= '~')
        len++;
    return len;
}

static const char *escaped(const char *text, const char *newline) {
    Buf out = {0};

    if (!text[plain_length(text)])
        return text;

    while (*text) {
        unsigned long code;
        int len = utf8_decode(text, &code);

        if (*text == '\n')
            put(&out, newline);
        else if (*text == '\t')
            put(&out, "\\t");
        else if (!len || code < 0x20 || code == 0x7f)
            put(&out, format("\\x%02x", (unsigned char)*text));
        else if (is_unprintable(code))
            put(&out, format("\\u{%lx}", code));
        else
            put_n(&out, text, len);
        text += len ? len : 1;
    }
    return text_of(&out);
}

const char *printable(const char *text) {
    return escaped(text, "\\n");
}

const char *printable_lines(const char *text) {
    return escaped(text, "\n");
}

/* Paths, which need not exist. */

static const char *known_real;

const char *base_name(const char *path) {
    return after_last(path, '/');
}

const char *dir_name(const char *path) {
    const char *slash = strrchr(path, '/');

    if (!slash)
        return ".";
    return slash == path ? "/" : copy_n(path, slash - path);
}

const char *absolute(const char *dir, const char *path) {
    if (*path == '/')
        return path;
    return concat(dir, equal(dir, "/") ? "" : "/", path);
}

/* What follows dir in the path, if the path is dir or lies under it.
 * Otherwise NULL. */
const char *inside(const char *path, const char *dir) {
    size_t len = equal(dir, "/") ? 0 : strlen(dir);

    if (strncmp(path, dir, len) != 0 || (path[len] && path[len] != '/'))
        return NULL;
    return path + len;
}

/* Names one directory that has no link on its way, so that the many paths under
 * it need not look again. */
void take_as_real(const char *dir) {
    known_real = equal(dir, "/") ? NULL : dir;
}

/* Links under /proc and /dev mean something else to each process. */
static int is_per_process(const char *path) {
    return starts_with(path, "/proc/") ||
           (starts_with(path, "/dev/") && !starts_with(path, "/dev/shm/"));
}

void drop_last_name(Buf *path) {
    if (path->len) {
        path->len = strrchr(path->s, '/') - path->s;
        path->s[path->len] = '\0';
    }
}

/* Walks an absolute path name by name, and goes on where it does not exist. */
static const char *walk_path(const char *rest, int links_left) {
    Buf walked = {0};
    size_t missing = 0; /* the length of the part known not to exist */

    if (known_real && inside(rest, known_real)) {
        put(&walked, known_real);
        rest += walked.len;
    }

    for (rest += strspn(rest, "/"); *rest; rest += strspn(rest, "/")) {
        const char *name = rest;
        size_t len = strcspn(name, "/");
        const char *target;

        rest += len;
        if (len == 1 && name[0] == '.')
            continue;
        if (len == 2 && starts_with(name, "..")) {
            drop_last_name(&walked);
            if (walked.len < missing)
                missing = 0;
            continue;
        }

        put_char(&walked, '/');
        put_n(&walked, name, len);
        if (!links_left || missing || is_per_process(walked.s))
            continue;

        work_done += WORK_OF_SYSTEM_CALL + walked.len;
        target = read_link(AT_FDCWD, walked.s);
        if (target) {
            links_left--;
            drop_last_name(&walked);
            if (target[0] == '/')
                walked.len = 0;
            rest = concat(target, rest, "");
        } else if (errno != EINVAL) { /* which means: there, and no link */
            missing = walked.len;
        }
    }

    put(&walked, walked.len ? "" : "/");
    return walked.s;
}

/* Without . and .., by the text alone. */
const char *clean_path(const char *path) {
    return walk_path(path, 0);
}

/* With its symbolic links followed. */
const char *real_path(const char *path) {
    return walk_path(path, MAX_LINKS);
}

/* The nearest directory upward that holds name, or NULL. */
const char *find_upward(const char *dir, const char *name) {
    for (;;) {
        work_done += WORK_OF_SYSTEM_CALL + strlen(dir);
        if (access(absolute(dir, name), F_OK) == 0)
            return dir;
        if (strlen(dir) <= 1 || strlen(dir) >= PATH_MAX)
            return NULL;
        dir = dir_name(dir);
    }
}

int is_directory(const char *path) {
    struct stat info;

    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

/* Files. A failure gives NULL or -1, and leaves errno. */

static const char *failure(int error) {
    errno = error;
    return NULL;
}

/* Returns the length that is left. */
static size_t drop_nul(char *bytes, size_t len) {
    size_t kept = 0;
    size_t i;

    for (i = 0; i < len; i++)
        if (bytes[i])
            bytes[kept++] = bytes[i];
    return kept;
}

/* Reads straight into room for the size expected, and doubles it if need be. */
static const char *read_about(size_t room, int fd, long limit, NulBytes nul) {
    char *text = reserve(room + 1);
    size_t len = 0;

    for (;;) {
        ssize_t got = read(fd, text + len, room - len);

        if (got < 0)
            return NULL;
        if (got == 0)
            break;

        len += got;
        if (len > (size_t)limit)
            return failure(EFBIG);
        if (len == room) {
            room *= 2;
            text = memcpy(reserve(room + 1), text, len);
        }
    }

    if (memchr(text, '\0', len)) {
        if (nul == REFUSE_NUL)
            return failure(EILSEQ);
        len = drop_nul(text, len);
    }
    text[len] = '\0';
    return without_bom(text);
}

/* Past the limit, the error is EFBIG. A byte-order mark is dropped. */
const char *read_all(int fd, long limit, NulBytes nul) {
    return read_about(2048, fd, limit, nul);
}

/* Reads a regular file, with CRLF as LF. To open anything else could block, or
 * act on a device. */
const char *read_file(const char *path, long limit, NulBytes nul) {
    struct stat info;
    const char *text;
    int fd;

    if (stat(path, &info) != 0)
        return NULL;
    if (!S_ISREG(info.st_mode))
        return failure(S_ISDIR(info.st_mode) ? EISDIR : EINVAL);
    if (info.st_size > limit)
        return failure(EFBIG);

    fd = open(path, O_RDONLY | O_NONBLOCK);
    if (fd < 0)
        return NULL;
    work_done += 4 * WORK_OF_SYSTEM_CALL;
    if (info.st_size > 0)
        text = read_about(info.st_size + 1, fd, limit, nul);
    else /* as all of /proc says */
        text = read_all(fd, limit, nul);
    close(fd);
    return text ? replace(text, "\r\n", "\n") : NULL;
}

/* Returns whether the descriptor became ready within the time. */
int is_ready(int fd, int events, int timeout) {
    struct pollfd polled = {0};

    polled.fd = fd;
    polled.events = (short)events;
    return poll(&polled, 1, timeout) > 0;
}

int write_all(int fd, const char *bytes, size_t len) {
    while (len > 0) {
        ssize_t done = write(fd, bytes, len);

        if (done >= 0) {
            bytes += done;
            len -= done;
        } else if (errno == EAGAIN) {
            is_ready(fd, POLLOUT, -1);
        } else if (errno != EINTR) {
            return -1;
        }
    }
    return 0;
}

int write_text(int fd, const char *text) {
    return write_all(fd, text, strlen(text));
}

int write_file(const char *path, const char *text, int flags, int mode) {
    int fd = open(path, O_WRONLY | O_CREAT | flags, mode);
    int result;

    if (fd < 0)
        return -1;
    result = write_text(fd, text);
    return close(fd) == 0 ? result : -1;
}

/* By way of a private draft, so that a reader finds the old text or the new.
 * A file that is a link stays one. */
int replace_file(const char *path, const char *text) {
    const char *file = real_path(path);
    const char *draft = format("%s.%ld", file, (long)getpid());
    int cause;

    if (write_file(draft, text, O_TRUNC | O_NOFOLLOW, 0600) == 0 &&
        rename(draft, file) == 0)
        return 0;

    cause = errno;
    unlink(draft);
    errno = cause;
    return -1;
}

/* The new ones are private. */
int make_directories(const char *path) {
    const char *parent = dir_name(path);

    if (!is_directory(parent) && make_directories(parent) != 0)
        return -1;
    return is_directory(path) || mkdir(path, 0700) == 0 || errno == EEXIST ? 0
                                                                           : -1;
}

/* Returns the result of what was done with it, and errno as that left it. */
int close_after(int fd, int result) {
    int cause = errno;

    close(fd);
    errno = cause;
    return result;
}

/* Keeps a descriptor from the programs that we start, and returns it. */
int private_fd(int fd) {
    fcntl(fd, F_SETFD, FD_CLOEXEC);
    return fd;
}

/* None, if it cannot be read. */
List names_in(const char *dir) {
    DIR *stream = opendir(dir);
    const struct dirent *entry;
    List names = {0};

    if (!stream)
        return names;

    for (entry = readdir(stream); entry; entry = readdir(stream))
        if (!equal(entry->d_name, ".") && !equal(entry->d_name, ".."))
            push(&names, copy_of(entry->d_name));
    closedir(stream);
    return names;
}

List paths_in(const char *dir) {
    List paths = names_in(dir);
    int i;

    for (i = 0; i < paths.n; i++)
        paths.v[i] = absolute(dir, paths.v[i]);
    return paths;
}

const char *text_in_file(const char *path) {
    return or_else(read_file(path, MIB, DROP_NUL), "");
}

const char *read_link(int dir, const char *path) {
    char target[PATH_MAX];
    ssize_t len = readlinkat(dir, path, target, sizeof target);

    return len > 0 ? copy_n(target, len) : NULL;
}

/* It follows no link, and cannot block on a FIFO. */
int open_to_read(const char *path) {
    return open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}

/* Opens a directory in the parent, makes it if it is missing, and closes the
 * parent. A link in its place is an error. */
int enter_directory(int parent, const char *name, int mode) {
    if (parent < 0)
        return -1;
    mkdirat(parent, name, (mode_t)mode);
    return close_after(
        parent,
        openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

/* Copies from one descriptor's offset to the other's, or only reads if `to` is
 * -1. Unless `sum` is NULL, the bytes are added to that hash. */
int copy_bytes(int from, int to, off_t size, unsigned long *sum) {
    char block[65536];

    while (size > 0) {
        size_t wanted = size < COUNT(block) ? (size_t)size : sizeof block;
        ssize_t got = read(from, block, wanted);

        if (got == 0)
            errno = EIO; /* it is shorter than it was */
        if (got <= 0 || (to >= 0 && write_all(to, block, got) != 0))
            return -1;
        if (sum)
            *sum = hash_bytes(block, got, *sum);
        size -= got;
    }
    return 0;
}

/* To a new file in a directory, with the same times. A failure leaves none. */
int copy_file(const char *path, int dir, const char *name, int mode) {
    int from = open_to_read(path);
    struct timespec times[2];
    struct stat info;
    int to, result;

    if (fstat(from, &info) != 0)
        return -1;
    to = openat(dir, name, O_WRONLY | O_CREAT | O_EXCL, mode);
    if (to < 0)
        return close_after(from, -1);

    result = copy_bytes(from, to, info.st_size, NULL);
    times[0] = times[1] = info.st_mtim;
    futimens(to, times);
    if (close(to) != 0 || result != 0) {
        unlinkat(dir, name, 0);
        result = -1;
    }
    return close_after(from, result);
}

/* No link is followed. */
void remove_tree(const char *path) {
    struct stat info;
    List paths = {0};

    if (lstat(path, &info) == 0 && S_ISDIR(info.st_mode))
        paths = paths_in(path);
    while (paths.n)
        remove_tree(shift(&paths));
    remove(path);
}

int is_older_than(const char *path, long seconds) {
    struct stat info;

    return lstat(path, &info) == 0 && time(NULL) - info.st_mtime > seconds;
}

int is_earlier(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

/* Messages between processes. A message is a list of strings. Each is sent
 * after a + and with its NUL, and a dot ends the list. Two NULs go first, to
 * end whatever a killed sender left half written. */

int send_message(int fd, List message) {
    Buf out = {0};

    put_n(&out, "\0", 2);
    while (message.n) {
        const char *field = shift(&message);

        put_char(&out, '+');
        put_n(&out, field, strlen(field) + 1);
    }
    put_n(&out, ".", 2);
    return write_all(fd, out.s, out.len);
}

/* Reads once. Returns 0 if the other end has closed. */
int fill_inbox(Inbox *inbox) {
    char block[16384];
    ssize_t got = read(inbox->fd, block, sizeof block);

    if (got <= 0)
        return 0;
    if (inbox->len > 64 * MIB)
        inbox->len = 0;
    inbox->bytes = keep(inbox->bytes, inbox->len + got);
    memcpy(inbox->bytes + inbox->len, block, got);
    inbox->len += got;
    return 1;
}

/* The first whole message that has been read, or else an empty list. */
List take_message(Inbox *inbox) {
    List message = {0};
    size_t at = 0;

    while (at < inbox->len) {
        const char *field = inbox->bytes + at;

        at += strnlen(field, inbox->len - at) + 1;
        if (at > inbox->len)
            break;

        if (*field == '+') {
            push(&message, field + 1);
        } else if (equal(field, ".") && message.n) {
            message = mapped(message, copy_of);
            inbox->len -= at;
            memmove(inbox->bytes, inbox->bytes + at, inbox->len);
            return message;
        } else {
            message.n = 0;
        }
    }
    return list_of(END);
}

/* Waits for one. An empty list means that the other end has closed. */
List receive_message(Inbox *inbox) {
    List message = take_message(inbox);

    while (!message.n && fill_inbox(inbox))
        message = take_message(inbox);
    return message;
}

/* This process: its messages, surroundings, signals and children. */

int getentropy(void *buffer, size_t len); /* systems differ on its header */

void (*on_fatal)(const char *message);
static int signal_pipe[2];

void say(const char *message) {
    write_text(STDERR_FILENO, concat("aq: ", printable(message), "\n"));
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

const char *bold(int fd, const char *text) {
    if (!isatty(fd) || variable("NO_COLOR", NULL))
        return text;
    return concat("\033[0;1m", text, "\033[0m");
}

/* An empty variable counts as unset. */
const char *variable(const char *name, const char *fallback) {
    const char *value = getenv(name);

    return value && *value ? value : fallback;
}

const char *current_directory(void) {
    char dir[PATH_MAX];

    must(getcwd(dir, sizeof dir) != NULL, "find", "the current directory");
    return copy_of(dir);
}

/* The real path of a name that the user gave, or NULL if they gave none. */
const char *real_file(const char *name) {
    if (!name)
        return NULL;
    if (*name == '/')
        return real_path(name);
    return real_path(absolute(current_directory(), name));
}

/* Twelve hex digits. */
const char *random_hex(void) {
    unsigned long words[2];

    must(getentropy(words, sizeof words) == 0, "get", "random bytes");
    return format("%06lx%06lx", words[0] & 0xffffff, words[1] & 0xffffff);
}

/* Wraps around, so only the difference of two readings means anything. */
unsigned long milliseconds(void) {
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (unsigned long)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Linux names no sender for a signal from the terminal. macOS names one, so
 * there we go by whether the keyboard could have sent it. */
static int is_from_terminal(int number, const siginfo_t *info) {
#ifdef __APPLE__
    if (number == SIGINT || number == SIGQUIT || number == SIGTSTP) {
        int fd = open("/dev/tty", O_RDONLY);

        return close_after(fd, tcgetpgrp(fd) == getpgrp());
    }
#endif
    (void)number;
    return info->si_pid == 0;
}

static void write_signal(int number, siginfo_t *info, void *context) {
    int saved_errno = errno;
    Signal caught;

    (void)context;
    caught.number = number;
    caught.from_terminal = is_from_terminal(number, info);
    write_all(signal_pipe[1], (const char *)&caught, sizeof caught);
    errno = saved_errno;
}

/* Returns a descriptor that is readable when next_signal() has one of these.
 * The list ends in 0. An ignored signal stays so, or `nohup` would not reach
 * our children; but with SIGCHLD ignored, their statuses would be lost. */
int pipe_signals(const int *numbers) {
    struct sigaction action, old;

    must(pipe(signal_pipe) == 0, "make", "a pipe");
    private_fd(signal_pipe[0]);
    private_fd(signal_pipe[1]);

    memset(&action, 0, sizeof action);
    action.sa_sigaction = write_signal;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    for (; *numbers; numbers++) {
        sigaction(*numbers, &action, &old);
        if (old.sa_handler == SIG_IGN && *numbers != SIGCHLD)
            sigaction(*numbers, &old, NULL);
    }
    return signal_pipe[0];
}

Signal next_signal(void) {
    Signal caught = {0, 0};

    if (read(signal_pipe[0], &caught, sizeof caught) != sizeof caught)
        caught.number = 0;
    return caught;
}

/* Returns only on failure, with the status that a shell would give. A bare name
 * was not found on PATH. execvp gives a file without #! to the shell. */
int execute(const char *path, List argv) {
    errno = ENOENT;
    if (strchr(path, '/'))
        execvp(path, (char *const *)argv.v);

    if (errno == ENOENT) {
        say(concat(path, ": command not found", ""));
        return EXIT_NOT_FOUND;
    }
    say(concat(path, ": ", strerror(errno)));
    return EXIT_REFUSED;
}

/* As a shell would give it. */
int exit_status(int wait_status) {
    if (WIFSIGNALED(wait_status))
        return 128 + WTERMSIG(wait_status);
    return WEXITSTATUS(wait_status);
}

/* Returns what fork() does. Each of the two gets its end of a socket pair. */
pid_t fork_with_socket(int *end) {
    int pair[2];
    pid_t child;

    must(socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == 0, "make", "a socket");
    child = fork();
    must(child >= 0, "start", "a process");
    close(pair[child != 0]);
    *end = private_fd(pair[child == 0]);
    return child;
}

/* What the three parsers share: a place in the text, and one way to fail. A
 * parse ends before another begins, so one scanner serves. */

#define REPLACEMENT_CHARACTER 0xfffd

Scanner scanner;
static SyntaxError syntax_error;
static jmp_buf bail;

static const void *try_grammar(Grammar *grammar) {
    if (setjmp(bail))
        return NULL;
    return grammar();
}

/* Returns what the grammar makes of the text, or NULL if it fails. */
const void *parse(const char *text, Grammar *grammar, SyntaxError *error) {
    const void *result;

    scanner.at = text;
    scanner.counted = text;
    scanner.line = 1;
    scanner.depth = 0;
    syntax_error.cause = NULL;

    result = try_grammar(grammar);
    scanner.counted = scanner.at; /* the text may go, so nothing may read it */
    if (error)
        *error = syntax_error;
    return result;
}

static const char *what_stands_here(void) {
    const char *word = shorten(up_to(scanner.at, " \n"), 20);

    if (!*scanner.at)
        return "it ends too early";
    return format("unexpected '%s'", *word ? word : copy_n(scanner.at, 1));
}

/* The cause may be NULL. */
void fail(const char *cause) {
    syntax_error.cause = cause ? cause : what_stands_here();
    syntax_error.line = current_line();
    longjmp(bail, 1);
}

int current_line(void) {
    for (; scanner.counted < scanner.at; scanner.counted++)
        if (*scanner.counted == '\n')
            scanner.line++;
    return scanner.line;
}

void descend(void) {
    scanner.depth++;
    require(scanner.depth <= MAX_DEPTH, "it is nested over 64 deep");
}

void ascend(void) {
    scanner.depth--;
}

int accept_text(const char *text) {
    if (*scanner.at != *text || !starts_with(scanner.at, text))
        return 0;
    scanner.at += strlen(text);
    return 1;
}

void expect_text(const char *text) {
    if (!accept_text(text))
        fail(*scanner.at ? NULL : format("the closing %s is missing", text));
}

/* Takes the next bytes of the text. */
const char *take(size_t len) {
    const char *taken = copy_n(scanner.at, len);

    scanner.at += len;
    return taken;
}

static unsigned long read_four_hex_digits(void) {
    const char *digits = take(strnlen(scanner.at, 4));

    require(strspn(digits, "0123456789abcdefABCDEF") == 4,
            "\\u needs four hex digits");
    return strtoul(digits, NULL, 16);
}

static int at_low_surrogate(void) {
    return starts_with(scanner.at, "\\u") &&
           tolower((unsigned char)scanner.at[2]) == 'd' &&
           strspn(scanner.at + 3, "cdefCDEF") > 0;
}

/* What a C string of UTF-8 cannot hold, a NUL or half a surrogate pair, is
 * replaced. */
static unsigned long read_code_point(void) {
    unsigned long code = read_four_hex_digits();

    if (code >= 0xd800 && code <= 0xdbff && at_low_surrogate()) {
        expect_text("\\u");
        return 0x10000 + (code - 0xd800) * 0x400 +
               (read_four_hex_digits() - 0xdc00);
    }
    if (code == 0 || (code >= 0xd800 && code <= 0xdfff))
        return REPLACEMENT_CHARACTER;
    return code;
}

/* Reads what follows a backslash in the double quotes of JSON or YAML. */
void read_escape(Buf *into) {
    static const char letters[] = "\"\\/bfnrt";
    static const char bytes[] = "\"\\/\b\f\n\r\t";
    const char *letter = *scanner.at ? strchr(letters, *scanner.at) : NULL;

    if (letter) {
        scanner.at++;
        put_char(into, bytes[letter - letters]);
    } else if (accept_text("u")) {
        put_utf8(into, read_code_point());
    } else {
        fail("an unknown escape in double quotes; write a backslash as \\\\");
    }
}
