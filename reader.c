/* What the three parsers share: a place in the text, one way to fail, and the tree that they
 * build. Like them, it knows nothing of the product. */
#include "aq.h"

Reader reader;
static jmp_buf bail;

/* Returns what the grammar makes of the text, or NULL with the reader's error and line set. */
const void *parse(const char *text, const void *(*grammar)(void)) {
    memset(&reader, 0, sizeof reader);
    reader.at = reader.counted = text;
    reader.line = 1;
    if (setjmp(bail))
        return NULL;
    return grammar();
}

int current_line(void) {
    for (; reader.counted < reader.at; reader.counted++)
        reader.line += *reader.counted == '\n';
    return reader.line;
}

/* Without a cause, it names what stands here. */
void fail(const char *cause) {
    const char *word = shorten(up_to(reader.at, " \n"), 20);
    const char *here = format("unexpected '%s'", *word ? word : copy_n(reader.at, !!*reader.at));
    reader.error = or_else(cause, *reader.at ? here : "it ends too early");
    current_line();
    longjmp(bail, 1);
}

/* One level in, or with -1, out again. */
void nest(int step) {
    require((reader.depth += step) <= MAX_DEPTH, "it is nested over 64 deep");
}

int accept_text(const char *text) {
    int found = *reader.at == *text && starts_with(reader.at, text);
    reader.at += found ? strlen(text) : 0;
    return found;
}

void expect_text(const char *text) {
    require(accept_text(text), *reader.at ? NULL : format("the closing %s is missing", text));
}

/* Takes the next bytes of the text. */
const char *take(size_t len) {
    reader.at += len;
    return copy_n(reader.at - len, len);
}

static long four_hex_digits(void) {
    const char *digits = take(strnlen(reader.at, 4));
    require(strspn(digits, "0123456789abcdefABCDEF") == 4, "\\u needs four hex digits");
    return strtol(digits, NULL, 16);
}

/* Reads what follows a backslash. What a C string of UTF-8 cannot hold, a NUL or half a
 * surrogate pair, becomes U+FFFD. */
static void read_escape(Buf *into) {
    static const char names[] = "\"\\/bfnrt", bytes[] = "\"\\/\b\f\n\r\t";
    long code;
    int more;
    if (accept_text("u"))
        code = four_hex_digits();
    else if (*reader.at && strchr(names, *reader.at))
        code = (unsigned char)bytes[strchr(names, *reader.at++) - names];
    else
        fail("an unknown escape in double quotes; write a backslash as \\\\");
    if (code / 1024 == 0x36 && starts_with(reader.at, "\\u") &&
        tolower((unsigned char)reader.at[2]) == 'd' && strspn(reader.at + 3, "cdefCDEF")) {
        expect_text("\\u");
        code = 0x10000 + (code & 0x3ff) * 1024 + (four_hex_digits() & 0x3ff);
    }
    if (!code || code / 2048 == 0x1b)
        code = 0xfffd;
    more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    put_char(into, (int)(more ? (0xff80 >> more & 0xff) | code >> 6 * more : code));
    while (more--)
        put_char(into, (int)(0x80 | (code >> 6 * more & 0x3f)));
}

/* Text in quotes, on one line and with no byte below the least. In single ones, '' is a quote. */
const char *read_quoted(int least, const char *cause) {
    Buf text = {0};
    int quote = (unsigned char)*reader.at++;
    while (*reader.at != quote || (quote == '\'' && reader.at[1] == '\'')) {
        require((unsigned char)*reader.at >= least && *reader.at != '\n', cause);
        reader.at += *reader.at == quote;
        if (*reader.at++ == '\\' && quote == '"')
            read_escape(&text);
        else
            put_char(&text, reader.at[-1]);
    }
    reader.at++;
    return text_of(&text);
}

Node *new_node(int type) {
    Node *node = alloc(sizeof *node);
    node->type = type;
    node->line = current_line();
    node->text = node->op = "";
    return node;
}

/* The first node of a list knows the last. */
Node *append(Node **list, Node *node) {
    *(*list ? &(*list)->last->next : list) = node;
    return (*list)->last = node;
}

/* The last member with one of the keys, since agents' own readers let the last one win. If there
 * is none, it is null, with no text and no members. */
const Node *member(const Node *map, const char *keys) {
    static Node none;
    const Node *found = &none;
    none.text = "";
    for (map = map ? map->body : NULL; map; map = map->next)
        if (map->type != TREE_NULL && one_of(map->key, keys))
            found = map;
    return found;
}

/* Every string at any depth that has one of the keys, or is in a list that has. */
void collect_text(const Node *tree, const char *keys, List *into) {
    const Node *item;
    for (item = tree ? tree->body : NULL; item; item = item->next) {
        if (item->type == TREE_STRING && one_of(item->key ? item->key : tree->key, keys))
            push(into, item->text);
        collect_text(item, keys, into);
    }
}
