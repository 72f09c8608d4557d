/* JSON: a tree of values, which YAML shares; a reader, each function under its
 * grammar rule; and a writer. */
#include "util.h"

Tree *new_tree(TreeType type) {
    Tree *tree = alloc(sizeof *tree);

    tree->type = type;
    tree->line = current_line();
    tree->text = "";
    return tree;
}

void add_child(Tree *parent, const char *key, Tree *child) {
    child->key = key;
    if (parent->last)
        parent->last->next = child;
    else
        parent->first = child;
    parent->last = child;
}

/* The last member with one of the keys, as most readers of JSON let the last
 * one win. If there is none, it is a null with no key, text or members. */
const Tree *member(const Tree *map, const char *keys) {
    static Tree none;
    const Tree *found = &none;
    const Tree *child;

    none.text = "";
    for (child = map ? map->first : NULL; child; child = child->next)
        if (child->type != TREE_NULL && one_of(child->key, keys))
            found = child;
    return found;
}

const char *text_at(const Tree *map, const char *keys) {
    return member(map, keys)->text;
}

unsigned long number_at(const Tree *map, const char *keys) {
    return strtoul(text_at(map, keys), NULL, 10);
}

/* Every string at any depth that has one of the keys, or is in a list that
 * has. */
void collect_text(const Tree *tree, const char *keys, List *into) {
    const Tree *child;

    for (child = tree ? tree->first : NULL; child; child = child->next) {
        const char *key = or_else(child->key, tree->key);

        if (child->type == TREE_STRING && one_of(key, keys))
            push(into, child->text);
        collect_text(child, keys, into);
    }
}

List texts_at(const Tree *tree, const char *keys) {
    List texts = {0};

    collect_text(tree, keys, &texts);
    return texts;
}

/* Reading. */

#define MAX_VALUES MIB

static JsonDialect dialect_read;
static long values_read;

static Tree *read_value(void);

/* Returns whether there was one. */
static int skip_comment(void) {
    if (accept_text("//")) {
        scanner.at += strcspn(scanner.at, "\n");
        return 1;
    }
    if (accept_text("/*")) {
        const char *end = strstr(scanner.at, "*/");

        require(end, "a comment is not closed");
        scanner.at = end + strlen("*/");
        return 1;
    }
    return 0;
}

static void skip_space(void) {
    do
        scanner.at += strspn(scanner.at, " \t\r\n");
    while (dialect_read == JSON_RELAXED && skip_comment());
}

/* string: '"' (character | '\' escape)* '"' */
static const char *read_string(void) {
    Buf text = {0};

    require(accept_text("\""), NULL);
    while (*scanner.at != '"') {
        int c = (unsigned char)*scanner.at;

        require(c >= ' ',
                "a string is not closed, or holds a control character");
        scanner.at++;
        if (c == '\\')
            read_escape(&text);
        else
            put_char(&text, c);
    }
    scanner.at++;
    return text_of(&text);
}

/* key: string ':' */
static const char *read_key(void) {
    const char *key = read_string();

    skip_space();
    require(accept_text(":"), NULL);
    return key;
}

/* child: [key] value */
static void read_child(Tree *parent) {
    const char *start = scanner.at;
    const char *key = parent->type == TREE_MAP ? read_key() : NULL;
    Tree *child = read_value();

    child->start = start;
    if (*scanner.at == ',')
        child->comma = scanner.at;
    add_child(parent, key, child);
}

/* children: [child (',' child)*] closer */
static void read_children(Tree *tree, const char *closer) {
    descend();
    do {
        int may_end = !tree->first || dialect_read == JSON_RELAXED;

        skip_space();
        if (may_end && *scanner.at == *closer)
            break;
        read_child(tree);
    } while (accept_text(","));

    expect_text(closer);
    ascend();
}

/* number: ['-'] digits ['.' digits] [('e' | 'E') ['+' | '-'] digits] */
static int is_number(const char *text) {
    const char *rest = text + (*text == '-');

    for (;;) {
        size_t digits = strspn(rest, "0123456789");

        rest += digits;
        if (!digits || !*rest)
            return digits > 0;
        if (*rest == '.' && rest == strpbrk(text, ".eE"))
            rest++;
        else if (rest == strpbrk(text, "eE"))
            rest += rest[1] == '+' || rest[1] == '-' ? 2 : 1;
        else
            return 0;
    }
}

/* word: number | 'true' | 'false' | 'null' */
static const char *read_word(void) {
    size_t len = strspn(scanner.at, "0123456789+-.Eaeflnrstu");
    const char *word = copy_n(scanner.at, len);

    require(one_of(word, "true false null") || is_number(word), NULL);
    scanner.at += len;
    return word;
}

/* value: '{' children | '[' children | string | word */
static Tree *read_value(void) {
    const char *start;
    Tree *tree;

    skip_space();
    start = scanner.at;
    values_read++;
    require(values_read <= MAX_VALUES, "more than 1,048,576 values");

    if (accept_text("{")) {
        tree = new_tree(TREE_MAP);
        read_children(tree, "}");
    } else if (accept_text("[")) {
        tree = new_tree(TREE_LIST);
        read_children(tree, "]");
    } else if (*scanner.at == '"') {
        tree = new_tree(TREE_STRING);
        tree->text = read_string();
    } else {
        tree = new_tree(TREE_PLAIN);
        tree->text = read_word();
        if (equal(tree->text, "null"))
            tree->type = TREE_NULL;
    }

    tree->start = start;
    tree->end = scanner.at;
    skip_space();
    return tree;
}

static const void *read_document(void) {
    const Tree *tree = read_value();

    require(!*scanner.at, "text after the end");
    return tree;
}

const Tree *json_parse(const char *text, JsonDialect dialect,
                       SyntaxError *error) {
    dialect_read = dialect;
    values_read = 0;
    return parse(without_bom(text), read_document, error);
}

/* Writing, on one line. Whatever it is given, the result is valid UTF-8 with
 * nothing in it that a terminal would act on. */

/* Writes one character, and returns its length. */
static size_t put_character(Buf *out, const char *text) {
    unsigned long code;
    int len = utf8_decode(text, &code);

    if (!len)
        put(out, "\\ufffd");
    else if (code == '"' || code == '\\')
        put(out, format("\\%c", *text));
    else if (code == '\n')
        put(out, "\\n");
    else if (code < ' ' || (code >= 0x7f && code < 0xa0) ||
             (code >= 0x2028 && code <= 0x202e))
        put(out, format("\\u%04lx", code));
    else
        put_n(out, text, len);
    return len ? len : 1;
}

const char *json_string(const char *text) {
    Buf out = {0};

    put_char(&out, '"');
    while (*text) {
        const char *plain = text;

        while (*text >= ' ' && *text <= '~' && *text != '"' && *text != '\\')
            text++;
        put_n(&out, plain, text - plain);
        if (*text)
            text += put_character(&out, text);
    }
    put_char(&out, '"');
    return out.s;
}

/* The value is JSON already. */
void json_add(Buf *members, const char *key, const char *value) {
    put(members, members->len ? "," : "");
    put(members, concat(json_string(key), ":", value));
}

/* A text that is NULL or empty is left out. */
void json_add_text(Buf *members, const char *key, const char *text) {
    if (text && *text)
        json_add(members, key, json_string(text));
}

/* Zero is left out. */
void json_add_number(Buf *members, const char *key, unsigned long number) {
    if (number)
        json_add(members, key, decimal(number));
}

const char *json_list(List texts) {
    return concat("[", join(mapped(texts, json_string), ","), "]");
}

/* An empty list is left out. */
void json_add_list(Buf *members, const char *key, List texts) {
    if (texts.n)
        json_add(members, key, json_list(texts));
}

const char *json_object(const Buf *members) {
    return concat("{", text_of(members), "}");
}
