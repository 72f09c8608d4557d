/* A JSON reader, and the ways to look into the tree that it shares with the YAML reader.
 * Relaxed, it also takes comments and trailing commas, as editors do. */
#include "aq.h"

typedef struct {
    const char *at;
    int relaxed;
    long values;
    Error *error;
} Reader;

static void *fail(const Reader *r, const char *cause) {
    if (!r->error->cause)
        r->error->cause = *r->at ? cause : "the text ends too early";
    return NULL;
}

static void skip_space(Reader *r) {
    const char *end = r->at;
    for (;;) {
        end += strspn(end, " \t\r\n");
        if (r->relaxed && starts_with(end, "//"))
            end += strcspn(end, "\n");
        else if (r->relaxed && starts_with(end, "/*") && strstr(end + 2, "*/"))
            end = strstr(end + 2, "*/") + 2;
        else
            break;
    }
    for (; r->at < end; r->at++)
        r->error->line += *r->at == '\n';
}

static long four_hex_digits(const char *at) {
    char digits[5] = {0};
    int i;
    for (i = 0; i < 4; i++)
        if (!isxdigit((unsigned char)(digits[i] = at[i])))
            return -1;
    return strtol(digits, NULL, 16);
}

/* Reads what follows a backslash. Returns where it ends, or NULL. What a C string of UTF-8
 * cannot hold, a NUL or half a surrogate pair, becomes U+FFFD. */
const char *read_escape(const char *at, Buf *into) {
    static const char names[] = "\"\\/bfnrt", bytes[] = "\"\\/\b\f\n\r\t";
    long code = *at == 'u' ? four_hex_digits(at + 1) : -1;
    int more;
    if (*at && strchr(names, *at)) {
        put_char(into, bytes[strchr(names, *at) - names]);
        return at + 1;
    }
    if (code < 0)
        return NULL;
    at += 5;
    if (code / 1024 == 0x36 && starts_with(at, "\\u") && four_hex_digits(at + 2) / 1024 == 0x37) {
        code = 0x10000 + (code & 0x3ff) * 1024 + (four_hex_digits(at + 2) & 0x3ff);
        at += 6;
    } else if (!code || code / 2048 == 0x1b) {
        code = 0xfffd;
    }
    more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    put_char(into, (int)(more ? (0xff80 >> more & 0xff) | code >> 6 * more : code));
    while (more--)
        put_char(into, (int)(0x80 | (code >> 6 * more & 0x3f)));
    return at;
}

static const char *read_string(Reader *r) {
    Buf text = {0};
    if (*r->at != '"')
        return fail(r, "expected a string");
    for (r->at++; *r->at != '"';) {
        const char *end = r->at;
        while (*end != '"' && *end != '\\' && (unsigned char)*end >= ' ')
            end++;
        put_n(&text, r->at, end - r->at);
        r->at = end;
        if (*end != '"' && (*end != '\\' || !(end = read_escape(end + 1, &text))))
            return fail(r, "a bad escape or a control character in a string");
        r->at = end;
    }
    r->at++;
    return text_of(&text);
}

static Tree *read_value(Reader *r, int depth);

static Tree *read_members(Reader *r, Tree *tree, int depth) {
    Tree **link = &tree->child;
    int closer = tree->type == TREE_MAP ? '}' : ']';
    r->at++;
    skip_space(r);
    while (*r->at != closer || (tree->child && !r->relaxed)) {
        const char *key = NULL;
        if (tree->type == TREE_MAP) {
            key = read_string(r);
            skip_space(r);
            if (!key || *r->at != ':')
                return fail(r, "expected a colon");
            r->at++;
        }
        if (!(*link = read_value(r, depth + 1)))
            return NULL;
        (*link)->key = key;
        link = &(*link)->next;
        skip_space(r);
        if (*r->at == closer)
            break;
        if (*r->at != ',')
            return fail(r, "expected a comma");
        r->at++;
        skip_space(r);
    }
    r->at++;
    return tree;
}

static Tree *read_value(Reader *r, int depth) {
    Tree *tree = alloc(sizeof *tree);
    char *end;
    skip_space(r);
    tree->line = r->error->line;
    if (++r->values > MIB)
        return fail(r, "more than 1,048,576 values");
    if (*r->at == '{' || *r->at == '[') {
        tree->type = *r->at == '{' ? TREE_MAP : TREE_LIST;
        return depth < MAX_DEPTH ? read_members(r, tree, depth) : fail(r, "nested over 64 deep");
    }
    if (*r->at == '"') {
        tree->type = TREE_STRING;
        return (tree->text = read_string(r)) ? tree : NULL;
    }
    tree->text = copy_n(r->at, strspn(r->at, "0123456789+-.Eaeflnrstu"));
    tree->type = equal(tree->text, "null") ? TREE_NULL : TREE_PLAIN;
    (void)strtod(tree->text, &end);
    if (!one_of(tree->text, "true false null") && (*end || end == tree->text))
        return fail(r, "expected a value");
    r->at += strlen(tree->text);
    return tree;
}

const Tree *json_parse(const char *text, int relaxed, Error *error) {
    Reader r = {0};
    const Tree *tree;
    r.at = without_bom(text);
    r.relaxed = relaxed;
    r.error = error;
    error->cause = NULL;
    error->line = 1;
    tree = read_value(&r, 0);
    skip_space(&r);
    return *r.at ? fail(&r, "text after the end") : tree;
}

/* The last member with one of the keys, since agents' own readers let the last one win. */
const Tree *member(const Tree *map, const char *keys) {
    const Tree *found = NULL;
    for (map = map ? map->child : NULL; map; map = map->next)
        if (map->type != TREE_NULL && one_of(map->key, keys))
            found = map;
    return found;
}

const char *member_text(const Tree *map, const char *keys) {
    const Tree *found = member(map, keys);
    return found ? found->text : NULL;
}

/* Every string at any depth that has one of the keys, or is in a list that has. */
void collect_text(const Tree *tree, const char *keys, List *into) {
    const Tree *item;
    for (item = tree ? tree->child : NULL; item; item = item->next) {
        if (item->type == TREE_STRING && one_of(item->key ? item->key : tree->key, keys))
            push(into, item->text);
        collect_text(item, keys, into);
    }
}
