/* The formats layer: parsers for JSON, YAML and the shell, and a JSON writer.
 * It knows nothing of the product. */
#include "base.h"

#define MAX_DEPTH 64

/* scanner.c: a parser's place in its text, and the one way that it fails. */

typedef struct {
    const char *cause; /* NULL if there was none */
    int line;
} SyntaxError;

typedef struct {
    const char *at;
    const char *counted; /* how far the lines have been counted */
    int line;            /* the line of that place */
    int depth;
} Scanner;

typedef const void *Grammar(void);

extern Scanner scanner;

const void *parse(const char *text, Grammar *grammar, SyntaxError *error);
void fail(const char *cause) NORETURN;
#define require(holds, cause) ((holds) ? (void)0 : fail(cause))
int current_line(void);
void descend(void);
void ascend(void);
int accept_text(const char *text);
void expect_text(const char *text);
const char *take(size_t len);
void read_escape(Buf *into);

/* tree.c: a document of JSON or YAML. */

typedef enum {
    TREE_NULL,
    TREE_PLAIN, /* a number, a boolean, or YAML's text without quotes */
    TREE_STRING,
    TREE_LIST,
    TREE_MAP
} TreeType;

typedef struct Tree {
    TreeType type;
    int line;
    const char *key;         /* in a map, and else NULL */
    const char *text;        /* empty for a list or a map */
    const char *start, *end; /* in a text of JSON, from its key if it has one */
    const char *comma;       /* that follows it there, or NULL */
    struct Tree *first, *last, *next;
} Tree;

Tree *new_tree(TreeType type);
void add_child(Tree *parent, const char *key, Tree *child);
const Tree *member(const Tree *map, const char *keys);
void collect_text(const Tree *tree, const char *keys, List *into);

/* mini-json.c and mini-yaml.c. They return NULL for a text that does not
 * parse, and give the cause in *error unless that is NULL. */

typedef enum {
    JSON_STRICT,
    JSON_RELAXED /* with comments and trailing commas, as editors allow */
} JsonDialect;

const Tree *json_parse(const char *text, JsonDialect dialect,
                       SyntaxError *error);
const Tree *yaml_parse(const char *text, SyntaxError *error);

/* json-edit.c: changes to a text of JSON that leave all its other bytes alone.
 * The trees are those of that text. */

const char *json_append(const char *text, const Tree *parent,
                        const char *child);
const char *json_remove(const char *text, const Tree *parent,
                        const Tree *child);

/* json-writer.c. Members gather in a Buf, which json_object() then closes. */

const char *json_string(const char *text);
void json_add_text(Buf *members, const char *key, const char *text);
void json_add_number(Buf *members, const char *key, unsigned long number);
void json_add_list(Buf *members, const char *key, List texts);
const char *json_object(const Buf *members);
