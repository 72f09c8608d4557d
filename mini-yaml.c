/* The YAML that people type: block and flow lists and maps, both kinds of quotes, comments.
 * Anything else is an error that names its line and cause, never a guess. */
#include "aq.h"

#include <setjmp.h>

typedef struct {
    const char *at, *line_start;
    int depth;
    Error *error;
    jmp_buf bail;
} Reader;

static NO_RETURN void fail(Reader *r, const char *cause) {
    r->error->cause = cause;
    longjmp(r->bail, 1);
}

static int is_gap(int c) {
    return !c || c == ' ' || c == '\t' || c == '\n';
}

/* Skips blanks and a comment. Returns whether the line ends there. */
static int ends_line(Reader *r) {
    r->at += strspn(r->at, " \t");
    if (*r->at == '#')
        r->at += strcspn(r->at, "\n");
    return !*r->at || *r->at == '\n';
}

static void skip_lines(Reader *r) {
    while (ends_line(r) && *r->at) {
        r->line_start = ++r->at;
        r->error->line++;
    }
}

static int at_marker(const Reader *r, const char *marker) {
    return r->at == r->line_start && starts_with(r->at, marker) && is_gap(r->at[3]);
}

/* Moves to the next thing to read and returns its column, or -1 at the end of the document. */
static int next_column(Reader *r) {
    skip_lines(r);
    if (!*r->at || at_marker(r, "---") || at_marker(r, "..."))
        return -1;
    if (memchr(r->line_start, '\t', strspn(r->line_start, " \t")))
        fail(r, "a tab as indentation; use spaces");
    return (int)(r->at - r->line_start);
}

static Tree *new_tree(const Reader *r, int type) {
    Tree *tree = alloc(sizeof *tree);
    tree->type = type;
    tree->line = r->error->line;
    return tree;
}

static Tree *read_quoted(Reader *r) {
    Tree *tree = new_tree(r, TREE_STRING);
    Buf text = {0};
    int quote = (unsigned char)*r->at++;
    while (*r->at != quote || (quote == '\'' && r->at[1] == '\'')) {
        if (!*r->at || *r->at == '\n')
            fail(r, "a quote is not closed on its line");
        if (quote == '"' && *r->at == '\\') {
            if (!(r->at = read_escape(r->at + 1, &text)))
                fail(r, "an unknown escape in double quotes; use single quotes");
        } else {
            put_char(&text, *r->at);
            r->at += *r->at == quote ? 2 : 1;
        }
    }
    r->at++;
    tree->text = text_of(&text);
    return tree;
}

static Tree *read_scalar(Reader *r, int flow) {
    Tree *tree = new_tree(r, TREE_PLAIN);
    const char *start = r->at, *end = start;
    if (*start == '"' || *start == '\'')
        return read_quoted(r);
    if (*start == '&' || *start == '*')
        fail(r, "anchors and aliases are not supported; quote a value that begins with & or *");
    if (*start == '|' || *start == '>')
        fail(r, "block text (| and >) is not supported");
    if (starts_with(start, "\xe2\x80\x9c") || starts_with(start, "\xe2\x80\x98"))
        fail(r, "a typographic quote; use \" or '");
    if (!*start || strchr("!%@`,[]{}", *start) || (strchr("?-", *start) && is_gap(start[1])))
        fail(r, *start ? format("unexpected '%c'", *start) : "a bracket is not closed");
    for (; *r->at && *r->at != '\n' && !(flow && strchr(",[]{}", *r->at)); r->at++) {
        if ((*r->at == ':' && is_gap(r->at[1])) || (*r->at == '#' && r->at > end))
            break;
        if (starts_with(r->at, "\xc2\xa0"))
            fail(r, "a no-break space; use a plain one");
        if (!is_gap(*r->at))
            end = r->at + 1;
    }
    tree->text = copy_n(start, end - start);
    tree->type = one_of(tree->text, "~ null Null NULL") ? TREE_NULL : TREE_PLAIN;
    return tree;
}

/* Reads `key:`, which must be new to the map. */
static const char *read_key(Reader *r, const Tree *map, int flow) {
    const char *key = read_scalar(r, flow)->text;
    int count = 0;
    if (ends_line(r) || *r->at != ':')
        fail(r, format("expected 'key: value', with a space after the colon, at '%s'", key));
    r->at++;
    for (map = map->child; map; map = map->next) {
        if (equal(map->key, key))
            fail(r, format("duplicate key '%s', first on line %d", key, map->line));
        if (++count >= 1000)
            fail(r, "more than 1,000 keys in a map");
    }
    return key;
}

static void descend(Reader *r) {
    if (++r->depth > MAX_DEPTH)
        fail(r, "nested over 64 deep");
}

/* flow: scalar | '[' flow,* ']' | '{' (key ':' flow),* '}' */
static Tree *read_flow(Reader *r, int flow) {
    Tree *tree = new_tree(r, *r->at == '[' ? TREE_LIST : TREE_MAP), **link = &tree->child;
    int closer = *r->at == '[' ? ']' : '}';
    if (*r->at != '[' && *r->at != '{')
        return read_scalar(r, flow);
    descend(r);
    r->at++;
    for (skip_lines(r); *r->at != closer; skip_lines(r)) {
        const char *key = closer == '}' ? read_key(r, tree, 1) : NULL;
        skip_lines(r);
        *link = read_flow(r, 1);
        (*link)->key = key;
        link = &(*link)->next;
        skip_lines(r);
        if (*r->at == ',')
            r->at++;
        else if (*r->at != closer)
            fail(r, format("expected ',' or the '%c' for line %d", closer, tree->line));
    }
    r->at++;
    r->depth--;
    return tree;
}

static Tree *read_rest_of_line(Reader *r) {
    Tree *tree = read_flow(r, 0);
    if (!ends_line(r))
        fail(r, "unexpected text after a value; quote the whole value");
    return tree;
}

static int at_item(const Reader *r) {
    return *r->at == '-' && is_gap(r->at[1]);
}

static int at_key(Reader *r) {
    const char *start = r->at;
    int found = !strchr("[{", *start) && read_scalar(r, 0) && !ends_line(r) && *r->at == ':';
    r->at = start;
    return found;
}

/* block: ('-' block)+ | (key ':' (flow | newline block))+ | flow, all at one column */
static Tree *read_block(Reader *r) {
    int column = (int)(r->at - r->line_start), list = at_item(r), next;
    Tree *tree = new_tree(r, list ? TREE_LIST : TREE_MAP), **link = &tree->child;
    if (!list && !at_key(r))
        return read_rest_of_line(r);
    descend(r);
    do {
        int line = r->error->line;
        const char *key = list ? NULL : read_key(r, tree, 0);
        r->at += list;
        if (!ends_line(r))
            *link = list ? read_block(r) : read_rest_of_line(r);
        else if ((next = next_column(r)) > column || (next == column && !list && at_item(r)))
            *link = read_block(r);
        else
            *link = new_tree(r, TREE_NULL);
        (*link)->key = key;
        (*link)->line = line;
        link = &(*link)->next;
    } while ((next = next_column(r)) == column && at_item(r) == list);
    if (next > column)
        fail(r, "unexpected indentation");
    r->depth--;
    return tree;
}

static const Tree *read_document(Reader *r) {
    const Tree *tree;
    skip_lines(r);
    r->at += at_marker(r, "---") ? 3 : 0;
    tree = next_column(r) < 0 ? new_tree(r, TREE_NULL) : read_block(r);
    if (next_column(r) >= 0)
        fail(r, tree->child ? "unexpected indentation" : "expected 'key: value' before this line");
    r->at += *r->at ? 3 : 0;
    skip_lines(r);
    if (*r->at)
        fail(r, "a second document is not supported");
    return tree;
}

const Tree *yaml_parse(const char *text, Error *error) {
    Reader *r = alloc(sizeof *r);
    r->at = r->line_start = replace(replace(without_bom(text), "\r\n", "\n"), "\r", "\n");
    r->error = error;
    error->cause = NULL;
    error->line = 1;
    if (setjmp(r->bail))
        return NULL;
    return read_document(r);
}
