/* The YAML that people type: block and flow lists and maps, both kinds of quotes, comments.
 * Anything else is an error that names its line and cause, never a guess. */
#include "aq.h"

static const char *line_start;

static int is_gap(int c) {
    return !c || c == ' ' || c == '\t' || c == '\n';
}

/* Skips blanks and a comment. Returns whether the line ends there. */
static int ends_line(void) {
    reader.at += strspn(reader.at, " \t");
    if (*reader.at == '#')
        reader.at += strcspn(reader.at, "\n");
    return !*reader.at || *reader.at == '\n';
}

static void skip_lines(void) {
    while (ends_line() && *reader.at)
        line_start = ++reader.at;
}

static int at_marker(const char *marker) {
    return reader.at == line_start && starts_with(reader.at, marker) && is_gap(reader.at[3]);
}

/* Moves to the next thing to read and returns its column, or -1 at the end of the document. */
static int next_column(void) {
    skip_lines();
    if (!*reader.at || at_marker("---") || at_marker("..."))
        return -1;
    require(line_start[strspn(line_start, " ")] != '\t', "a tab as indentation; use spaces");
    return (int)(reader.at - line_start);
}

static Node *read_scalar(int flow) {
    Node *tree = new_node(TREE_STRING);
    const char *start = reader.at, *end = start;
    if (*start == '"' || *start == '\'') {
        tree->text = read_quoted(1, "a quote is not closed on its line");
        return tree;
    }
    if (*start == '&' || *start == '*')
        fail("anchors and aliases are not supported; quote a value that begins with & or *");
    require(*start != '|' && *start != '>', "block text (| and >) is not supported");
    if (starts_with(start, "\xe2\x80\x9c") || starts_with(start, "\xe2\x80\x98"))
        fail("a typographic quote; use \" or '");
    if (!*start || strchr("!%@`,[]{}", *start) || (strchr("?-", *start) && is_gap(start[1])))
        fail(*start ? format("unexpected '%c'", *start) : "a bracket is not closed");
    for (; *reader.at && *reader.at != '\n' && !(flow && strchr(",[]{}", *reader.at));
         reader.at++) {
        if ((*reader.at == ':' && is_gap(reader.at[1])) || (*reader.at == '#' && reader.at > end))
            break;
        require(!starts_with(reader.at, "\xc2\xa0"), "a no-break space; use a plain one");
        if (!is_gap(*reader.at))
            end = reader.at + 1;
    }
    tree->text = copy_n(start, end - start);
    tree->type = one_of(tree->text, "~ null Null NULL") ? TREE_NULL : TREE_PLAIN;
    return tree;
}

/* Reads `key:`, which must be new to the map. */
static const char *read_key(const Node *map, int flow) {
    const char *key = read_scalar(flow)->text;
    int count = 0;
    if (ends_line() || !accept_text(":"))
        fail(format("expected 'key: value', with a space after the colon, at '%s'", key));
    for (map = map->body; map; map = map->next) {
        if (equal(map->key, key))
            fail(format("duplicate key '%s', first on line %d", key, map->line));
        require(++count < 1000, "more than 1,000 keys in a map");
    }
    return key;
}

/* flow: scalar | '[' flow,* ']' | '{' (key ':' flow),* '}' */
static Node *read_flow(int flow) {
    const char *closer = accept_text("{") ? "}" : accept_text("[") ? "]" : NULL;
    Node *tree = new_node(equal(closer, "]") ? TREE_LIST : TREE_MAP);
    if (!closer)
        return read_scalar(flow);
    nest(1);
    for (skip_lines(); !accept_text(closer); skip_lines()) {
        const char *key = tree->type == TREE_MAP ? read_key(tree, 1) : NULL;
        skip_lines();
        append(&tree->body, read_flow(1))->key = key;
        skip_lines();
        if (!accept_text(",") && *reader.at != *closer)
            fail(format("expected ',' or the '%s' for line %d", closer, tree->line));
    }
    nest(-1);
    return tree;
}

static Node *read_rest_of_line(void) {
    Node *tree = read_flow(0);
    require(ends_line(), "unexpected text after a value; quote the whole value");
    return tree;
}

static int at_item(void) {
    return *reader.at == '-' && is_gap(reader.at[1]);
}

static int at_key(void) {
    const char *start = reader.at;
    int found = !strchr("[{", *start) && read_scalar(0) && !ends_line() && *reader.at == ':';
    reader.at = start;
    return found;
}

/* block: ('-' block)+ | (key ':' (flow | newline block))+ | flow, all at one column */
static Node *read_block(void) {
    int column = (int)(reader.at - line_start), list = at_item(), next;
    Node *tree = new_node(list ? TREE_LIST : TREE_MAP);
    if (!list && !at_key())
        return read_rest_of_line();
    nest(1);
    do {
        int line = current_line();
        const char *key = list ? NULL : read_key(tree, 0);
        reader.at += list;
        if (!ends_line())
            append(&tree->body, list ? read_block() : read_rest_of_line())->key = key;
        else if ((next = next_column()) > column || (next == column && !list && at_item()))
            append(&tree->body, read_block())->key = key;
        else
            append(&tree->body, new_node(TREE_NULL))->key = key;
        tree->body->last->line = line;
    } while ((next = next_column()) == column && at_item() == list);
    require(next <= column, "unexpected indentation");
    nest(-1);
    return tree;
}

static const void *read_document(void) {
    const Node *tree;
    skip_lines();
    reader.at += at_marker("---") ? 3 : 0;
    tree = next_column() < 0 ? new_node(TREE_NULL) : read_block();
    if (next_column() >= 0)
        fail(tree->body ? "unexpected indentation" : "expected 'key: value' before this line");
    reader.at += *reader.at ? 3 : 0;
    skip_lines();
    require(!*reader.at, "a second document is not supported");
    return tree;
}

const Node *yaml_parse(const char *text) {
    line_start = replace(replace(without_bom(text), "\r\n", "\n"), "\r", "\n");
    return parse(line_start, read_document);
}
