/* A JSON reader. Relaxed, it also takes comments and trailing commas, as editors do. */
#include "aq.h"

static int relaxed, values;

static void skip_space(void) {
    const char *end;
    reader.at += strspn(reader.at, " \t\r\n");
    while (relaxed && (accept_text("//") || accept_text("/*"))) {
        end = reader.at[-1] == '/' ? reader.at + strcspn(reader.at, "\n") : strstr(reader.at, "*/");
        require(end, "a comment is not closed");
        reader.at = *end == '*' ? end + 2 : end;
        reader.at += strspn(reader.at, " \t\r\n");
    }
}

static const char *read_string(void) {
    const char *text;
    require(*reader.at == '"', NULL);
    text = read_quoted(' ', "a string is not closed, or holds a control character");
    skip_space();
    return text;
}

/* value: string | word | '[' value,* ']' | '{' (string ':' value),* '}' */
static Node *read_value(void) {
    const char *closer;
    char *end;
    Node *tree;
    skip_space();
    closer = accept_text("{") ? "}" : accept_text("[") ? "]" : NULL;
    tree = new_node(!closer ? TREE_STRING : *closer == '}' ? TREE_MAP : TREE_LIST);
    require(++values <= MIB, "more than 1,048,576 values");
    if (closer) {
        nest(1);
        for (skip_space(); *reader.at != *closer || (tree->body && !relaxed); skip_space()) {
            const char *key = tree->type == TREE_MAP ? read_string() : NULL;
            require(!key || accept_text(":"), NULL);
            append(&tree->body, read_value())->key = key;
            if (!accept_text(","))
                break;
        }
        expect_text(closer);
        nest(-1);
    } else if (*reader.at == '"') {
        tree->text = read_string();
    } else {
        tree->text = take(strspn(reader.at, "0123456789+-.Eaeflnrstu"));
        tree->type = equal(tree->text, "null") ? TREE_NULL : TREE_PLAIN;
        (void)strtod(tree->text, &end);
        require(*end ? one_of(tree->text, "true false null") : *tree->text, "expected a value");
    }
    skip_space();
    return tree;
}

static const void *read_document(void) {
    const Node *tree = read_value();
    require(!*reader.at, "text after the end");
    return tree;
}

const Node *json_parse(const char *text, int is_relaxed) {
    relaxed = is_relaxed;
    values = 0;
    return parse(without_bom(text), read_document);
}
