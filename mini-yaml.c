/* The YAML that people type: block and flow lists and maps, both kinds of
 * quotes, comments. Anything else is an error that names its line and cause,
 * never a guess. */
#include "util.h"

#define MAX_KEYS 1000
#define NO_COLUMN (-1) /* the document has ended */
#define MARKER_LENGTH 3

typedef enum { IN_BLOCK, IN_BRACKETS } Context;

static const char *line_start;

static Tree *read_flow(Context context);
static Tree *read_block(void);

static int is_gap(int c) {
    return !c || c == ' ' || c == '\t' || c == '\n';
}

/* Skips blanks and a comment. Returns whether the line ends there. */
static int ends_line(void) {
    scanner.at += strspn(scanner.at, " \t");
    if (*scanner.at == '#')
        scanner.at += strcspn(scanner.at, "\n");
    return !*scanner.at || *scanner.at == '\n';
}

static void skip_lines(void) {
    while (ends_line() && *scanner.at) {
        scanner.at++;
        line_start = scanner.at;
    }
}

static int at_marker(const char *marker) {
    return scanner.at == line_start && starts_with(scanner.at, marker) &&
           is_gap(scanner.at[MARKER_LENGTH]);
}

/* Moves to the next thing to read, and returns its column. */
static int next_column(void) {
    skip_lines();
    if (!*scanner.at || at_marker("---") || at_marker("..."))
        return NO_COLUMN;

    require(line_start[strspn(line_start, " ")] != '\t',
            "a tab as indentation; use spaces");
    return (int)(scanner.at - line_start);
}

/* quoted: '"' (character | '\' escape)* '"' | "'" (character | "''")* "'" */
static const char *read_quoted(void) {
    char quote = *scanner.at++;
    Buf text = {0};

    for (;;) {
        char c = *scanner.at;

        require(c && c != '\n', "a quote is not closed on its line");
        scanner.at++;

        if (c == '\\' && quote == '"')
            read_escape(&text);
        else if (c != quote || (quote == '\'' && accept_text("'")))
            put_char(&text, c);
        else
            return text_of(&text);
    }
}

static void require_plain_start(void) {
    const char *at = scanner.at;

    require(*at, "a bracket is not closed");
    require(*at != '&' && *at != '*', "anchors and aliases are not supported; "
                                      "quote a value that begins with & or *");
    require(*at != '|' && *at != '>', "block text (| and >) is not supported");
    if (starts_with(at, "\xe2\x80\x9c") || starts_with(at, "\xe2\x80\x98"))
        fail("a typographic quote; use \" or '");
    if (strchr("!%@`,[]{}", *at) || (strchr("?-", *at) && is_gap(at[1])))
        fail(format("unexpected '%c'", *at));
}

static int at_plain_end(Context context, int after_gap) {
    const char *at = scanner.at;

    if (!*at || *at == '\n')
        return 1;
    if (context == IN_BRACKETS && strchr(",[]{}", *at))
        return 1;
    return (*at == ':' && is_gap(at[1])) || (*at == '#' && after_gap);
}

/* plain: text up to a colon, a comment or the line's end, less its last gap */
static const char *read_plain(Context context) {
    const char *start = scanner.at;
    const char *end = start;

    require_plain_start();
    for (; !at_plain_end(context, scanner.at > end); scanner.at++) {
        require(!starts_with(scanner.at, "\xc2\xa0"),
                "a no-break space; use a plain one");
        if (!is_gap(*scanner.at))
            end = scanner.at + 1;
    }
    return copy_n(start, end - start);
}

/* scalar: quoted | plain */
static Tree *read_scalar(Context context) {
    Tree *tree = new_tree(TREE_STRING);

    if (*scanner.at == '"' || *scanner.at == '\'') {
        tree->text = read_quoted();
        return tree;
    }

    tree->text = read_plain(context);
    tree->type = TREE_PLAIN;
    if (one_of(tree->text, "~ null Null NULL"))
        tree->type = TREE_NULL;
    return tree;
}

/* key: scalar ':', which must be new to the map. A list's items have none. */
static const char *read_key(const Tree *parent, Context context) {
    const Tree *child;
    const char *key;
    int count = 1;

    if (parent->type == TREE_LIST)
        return NULL;

    key = read_scalar(context)->text;
    if (ends_line() || !accept_text(":"))
        fail(format("expected 'key: value', with a space after the colon, "
                    "at '%s'",
                    key));

    for (child = parent->first; child; child = child->next, count++) {
        if (equal(child->key, key))
            fail(format("duplicate key '%s', first on line %d", key,
                        child->line));
        require(count < MAX_KEYS, "more than 1,000 keys in a map");
    }
    return key;
}

/* brackets: ([key] flow [','])* closer */
static Tree *read_brackets(TreeType type, const char *closer) {
    Tree *tree = new_tree(type);

    descend();
    for (skip_lines(); !accept_text(closer); skip_lines()) {
        const char *key = read_key(tree, IN_BRACKETS);

        skip_lines();
        add_child(tree, key, read_flow(IN_BRACKETS));

        skip_lines();
        if (!accept_text(",") && *scanner.at != *closer)
            fail(format("expected ',' or the '%s' for line %d", closer,
                        tree->line));
    }
    ascend();
    return tree;
}

/* flow: '{' brackets | '[' brackets | scalar */
static Tree *read_flow(Context context) {
    if (accept_text("{"))
        return read_brackets(TREE_MAP, "}");
    if (accept_text("["))
        return read_brackets(TREE_LIST, "]");
    return read_scalar(context);
}

static Tree *read_rest_of_line(void) {
    Tree *tree = read_flow(IN_BLOCK);

    require(ends_line(),
            "unexpected text after a value; quote the whole value");
    return tree;
}

static int at_item(void) {
    return *scanner.at == '-' && is_gap(scanner.at[1]);
}

static int at_key(void) {
    const char *start = scanner.at;
    int found;

    if (strchr("[{", *start))
        return 0;

    read_scalar(IN_BLOCK);
    found = !ends_line() && *scanner.at == ':';
    scanner.at = start;
    return found;
}

/* What follows a dash or a key at the given column, on its line or beneath. A
 * list may stand at the column of its key. */
static Tree *read_block_value(TreeType parent, int column) {
    int next;

    if (!ends_line())
        return parent == TREE_LIST ? read_block() : read_rest_of_line();

    next = next_column();
    if (next > column || (next == column && parent == TREE_MAP && at_item()))
        return read_block();
    return new_tree(TREE_NULL);
}

/* block: ('-' value)+ | (key value)+ | flow, all at one column */
static Tree *read_block(void) {
    int column = (int)(scanner.at - line_start);
    int is_list = at_item();
    Tree *tree = new_tree(is_list ? TREE_LIST : TREE_MAP);
    int next;

    if (!is_list && !at_key())
        return read_rest_of_line();

    descend();
    do {
        int line = current_line();
        const char *key = read_key(tree, IN_BLOCK);

        if (is_list)
            expect_text("-");
        add_child(tree, key, read_block_value(tree->type, column));
        tree->last->line = line;
        next = next_column();
    } while (next == column && at_item() == is_list);

    require(next <= column, "unexpected indentation");
    ascend();
    return tree;
}

/* document: ['---'] [block] ['---' | '...'] */
static const void *read_document(void) {
    const Tree *tree;

    skip_lines();
    if (at_marker("---"))
        scanner.at += MARKER_LENGTH;

    tree = next_column() == NO_COLUMN ? new_tree(TREE_NULL) : read_block();
    if (next_column() != NO_COLUMN)
        fail(tree->first ? "unexpected indentation"
                         : "expected 'key: value' before this line");

    if (*scanner.at)
        scanner.at += MARKER_LENGTH;
    skip_lines();
    require(!*scanner.at, "a second document is not supported");
    return tree;
}

const Tree *yaml_parse(const char *text, SyntaxError *error) {
    line_start = replace(replace(without_bom(text), "\r\n", "\n"), "\r", "\n");
    return parse(line_start, read_document, error);
}
