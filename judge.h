/* What the judge's files share: the shell's syntax, the form of a value, the table of programs,
 * and the effects that a program can have. */
#include "aq.h"

/* mini-sh.c: more types of node. The body of IF is groups: condition, branch, and so on. That of
 * CASE is one group a branch, of a WORD its parts, of a VARIABLE its index, and of $(...), <(...)
 * and >(...) the script. */

enum { SIMPLE, TEST, PIPELINE, GROUP, SUBSHELL, IF, CASE, LOOP, FUNCTION, REDIRECT, WORD };
enum { LITERAL = WORD + 1, VARIABLE, OUTPUT, READ_FROM, WRITE_INTO, NUMBER, ARRAY }; /* parts */
enum { ALWAYS, ON_SUCCESS, ON_FAILURE };

const Node *sh_parse(const char *text);
size_t name_length(const char *text);
size_t assignment_length(const char *text);
const char *unescape(const char *text);

/* expand.c. A value is a string in which bytes that UTF-8 never uses stand for what only the
 * running shell would know. They travel with the text through variables, pipes and `sh -c`. */

#define ANY_TEXT "\xf5"
#define DOWNLOADED "\xf6"
#define FROM_SOCKET "\xf7"
#define DECODED "\xf8"
#define FROM_SHELL "\xf9" /* what a shell prints while it takes commands from its input */
#define A_SECRET "\xfa"
#define ANY_FILE "\xfb" /* any path further down, as find prints them */
#define STAR "\xfc"     /* an unquoted star */
#define NEXT_WORD "\xff"
#define TAINTS DOWNLOADED FROM_SOCKET DECODED FROM_SHELL
#define UNRESOLVED ANY_TEXT TAINTS A_SECRET
#define GLOBS STAR "\xfd\xfe" /* and an unquoted ? and [ */

#define BUCKETS 509
#define CWD "current directory" /* a variable that no script can name */
#define DECLARERS "export local declare typeset readonly"

typedef struct Variable {
    const char *name, *value, *earlier;
    const Node *function;
    const struct Program *row; /* of the program by that name, once searched for */
    int shell;                 /* which of the nested shells set it */
    int exported, called, searched;
    struct Variable *next;
} Variable;

typedef const struct Change *Moment;

Variable *find_variable(const char *name);
const char *value_of(const char *name);
Variable *assign(const char *name, const char *value);
void remember(const char *path, const char *text);
void undo_since(Moment moment);
int blur_since(Moment moment);
const char *from_outside(const char *text);
const char *as_glob(const char *text);
const char *as_text(const char *value);
const char *taint_of(const char *value);
const char *expand_text(const Node *word);
void expand_word(const Node *word, List *into);
List expand_words(const Node *word);

/* classify.c */

enum { COMMANDS, BYTES, STEPS };

typedef struct {
    Verdict verdict;
    const Request *request;
    const char *program; /* the one whose effects are being noted */
    const char *input;   /* its standard input, or NULL for the caller's */
    Buf *output;         /* where its output is captured, or NULL */
    const Node *sink;    /* a >(...) that waits for that output */
    List functions;
    Variable *variables[BUCKETS];
    Moment now; /* the latest change to one */
    int line, depth, nested, shell, substitutions, socket_open, in_file, preapproved;
    long kept;        /* counts what was allocated to last, so that the rest can be let go */
    long spent[2][3]; /* of each budget, by the script and by the files that it names */
} Judge;

extern Judge judge;
void note(int rule, const char *detail, int flags);
int exceeds(int over, const char *limit);
int spend(int budget, size_t amount);
void emit(const char *text);
const char *capture(const Node *script, const char *input);
void run_script(const char *text);
void run_shell(const char *text, const char *arguments);
void run_file(const char *path, const char *arguments, int by_shell);
int runs_tainted(const char *code);

/* effects.c */

const char *resolve(const char *path);
const char *contents(const char *path);
void change_directory(const char *path);
void apply(int kind, const char *value);
void searches(const char *path, List only, List except, int hidden);
void sets_variable(const char *assignment, int exported);

/* programs.c holds the table, and arguments.c reads a command line by it. */

/* Two rules that only the table uses: a low-risk NETWORK, and "whatever the rest finds". */
enum { QUERY = RULE_COUNT, NOTHING };

typedef struct Call {
    const struct Program *program, *form;
    const char *name, *kinds;
    int rule, prints;
    int named;  /* how many operands only name the form, as `push` does */
    int dashes; /* how many come before --, or -1 */
    List argv, operands, options, values;
    Buf value_kinds;
} Call;

typedef void Special(Call *call);

typedef struct Program {
    const char *names;
    int rule;
    const char *operands, *options;
    Special *special;
} Program;

const Program *find_row(const char *name);
void read_arguments(Call *call);
int has(const Call *call, const char *options);
List values_of(const Call *call, const char *options);
const char *operand(const Call *call, int index);
void run_program(List argv, int unknown_rule);

/* builtins.c and tools.c: the programs that a row cannot describe. */

Special do_cd, do_declare, do_echo, do_env, do_eval, do_interpreter, do_kill, do_path_text, do_read,
    do_set, do_shell, do_source, do_xargs;
Special do_awk, do_container, do_dns, do_find, do_git, do_grep, do_jq, do_npx, do_patch, do_sed,
    do_socket, do_sql, do_tar;
void inline_code(const char *code);
void runs_helper(const char *command);
void run_with_each(List command, const char *mark, List items);
