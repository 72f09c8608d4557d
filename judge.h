/* The judge: a command or a script goes in, and a verdict comes out. It runs
 * nothing, writes nothing, and knows nothing of sessions or logs.
 *
 *   text -> tree -> argvs -> effects -> verdict
 *
 * It models the plain shell that agents write, and asks about the rest. */
#include "policy.h"

/* classify.c: the entry. */

typedef struct {
    const char *script; /* what to judge, or NULL for argv */
    List argv;
    const char *path; /* the file that argv runs, if the backend knows it */
    const char *cwd;
    const char *home; /* the caller's HOME, if the backend knows it */
    /* The model asked for it: a shell that only carries the script is no
     * finding, and script files are read. */
    int is_call;
    int watched;            /* the watch will see each file that it opens */
    unsigned long max_work; /* a lower limit of work, or 0 */

    /* If they are given: whether the session made the file, and all that is in
     * it if it is a directory; and whether it started the process. */
    int (*session_made)(const char *path);
    int (*session_started)(long pid);
} Command;

/* What sets one finding apart from others of its rule. */
enum {
    QUIET = 1,     /* it raises no question beneath a command that passed */
    LIMIT = 2,     /* the input is past a limit, which is never quiet */
    INSISTENT = 4, /* no earlier approval answers it */
    LOW_RISK = 8,
    EXCUSED = 16,   /* the policy lists its command or host as allowed */
    ONLY_ASKS = 32, /* it rests on a guess, so a rule that blocks only asks */
    /* It asks only for want of what the gate will see when each program starts:
     * an argument, or the course of a function. */
    UNKNOWN_YET = 64,
    EVERYDAY = 128 /* the answer e covers it */
};

/* One rule that applies, and to what. */
typedef struct Finding {
    RuleId rule;
    Action action;
    Risk risk;
    int flags;
    int line;            /* of the script */
    const char *program; /* that has the effect */
    const char *detail;  /* such as a path, or NULL */
    const char *part;    /* the simple command that has the effect, or NULL */
    const char *grant;   /* what would allow it, or NULL if nothing can */
    const char *other_grant; /* that allows it as well, or NULL */
    struct Finding *next;
} Finding;

/* A set of names, by their hashes. It may seem to hold more than it does. */
typedef struct {
    char has[251];
} NameSet;
#define IN_SET(set, name) ((set).has[hash(name, 0) % sizeof(set).has])

typedef struct {
    Finding *findings; /* at least one, in the order of the rules */
    int interactive;   /* it starts a shell that reads from a terminal */
    /* The absolute paths in the workspace that it removes or overwrites. A
     * directory stands for its tree, and DIR//GLOB for all in a tree that has
     * such a name. */
    List changes;
    /* In their place, if it only renames directories: from, to... */
    List renames;
    NameSet programs; /* that it runs */
} Verdict;

typedef enum {
    NO_ROW,
    IS_SHELL,
    IS_INTERPRETER,
    IS_WRAPPER,
    IS_BUILD_TOOL,
    IS_OTHER
} ProgramClass;

#define ELEVATORS "sudo doas su pkexec runuser"

Verdict classify(const Command *request);
Verdict judge_access(RuleId rule, const char *path, const char *program);
Action action_of(const Verdict *verdict); /* the strictest of its findings */
const char *shell_script(List argv);      /* of sh -c SCRIPT, or NULL */
ProgramClass program_class(const char *name);

/* paths.c: the classes of path that the rules speak of. A path is absolute and
 * clean. Its links are not followed: a caller asks both of the path as it was
 * written and of the real one. */

typedef int PathClass(const char *path);

PathClass is_sensitive;
PathClass is_listed_as_sensitive; /* by the policy */
PathClass is_guard_file; /* ours, or an agent's hooks and permissions */
PathClass holds_guard_file, is_startup_file, is_block_device;
PathClass is_vital_directory;
PathClass is_git_data; /* what a repository cannot do without */
PathClass is_in_workspace, is_temporary, is_build_output, is_cache;
PathClass is_tool_state;      /* caches too */
PathClass is_as_git_recorded; /* tracked, with the time and size git last saw */

/* The top of the workspace, or of another worktree of its repository, that
 * holds the path; or NULL. Each judgement looks for worktrees anew. */
const char *worktree_of(const char *path);
int list_tracked_secrets(const char *root, List *into);
int is_secret_name(const char *name); /* of a variable, option or header */
int belongs_to(const char *path, const char *program);

/* mini-sh.c: the parser. A script is a list of commands, a command has words,
 * and a word has parts. Each list is linked by `next`. */

typedef enum {
    SH_TEXT,       /* text */
    SH_PARAMETER,  /* $text, or ${text words} */
    SH_OUTPUT,     /* $(script), `script` */
    SH_READ_FROM,  /* <(script) */
    SH_WRITE_INTO, /* >(script) */
    SH_NUMBER,     /* $((words)) */
    SH_ARRAY       /* the (words) of an assignment */
} ShPartType;

typedef struct ShPart {
    ShPartType type;
    int quoted;
    const char *text;
    struct ShWord *words;
    struct ShCommand *script;
    struct ShPart *next;
} ShPart;

typedef struct ShWord {
    ShPart *parts, *last_part;
    int assigns; /* it has the form NAME=value */
    struct ShWord *next;
} ShWord;

typedef struct ShRedirect {
    const char *symbol; /* as written. After << and <<<, word is the text. */
    int fd;
    ShWord *word;
    struct ShRedirect *next;
} ShRedirect;

typedef enum {
    SH_SIMPLE,   /* words */
    SH_TEST,     /* [[ words ]] */
    SH_PIPELINE, /* body, each command of which feeds the next */
    SH_GROUP,    /* { body }, and if and case, whose body is their branches */
    SH_SUBSHELL, /* ( body ) */
    SH_BRANCH,   /* body, which may not run; for case, after words */
    SH_FOR,      /* for name in words; do body */
    SH_WHILE,    /* the condition and the body as one; also until and select */
    SH_FUNCTION  /* name() body */
} ShCommandType;

typedef enum { SH_ALWAYS, SH_ON_SUCCESS, SH_ON_FAILURE } ShJoint;

typedef struct ShCommand {
    ShCommandType type;
    ShJoint then; /* when next runs */
    int in_background;
    int is_prefixed;  /* by !, time or coproc */
    int is_ambiguous; /* some shells join it to the next command */
    int line;
    const char *source, *source_end; /* in the text that was parsed */
    const char *name;
    ShWord *words;
    struct ShCommand *body;
    const struct ShCommand *condition; /* of `while`, if it is one command */
    ShRedirect *redirects;
    struct ShCommand *next;
} ShCommand;

const ShCommand *sh_parse(const char *text, SyntaxError *error);
const char *sh_literal(const ShWord *word);
const char *sh_literal_word(const char *text, const char **rest);

/* The rest is for the judge's own files, each of which calls only those that
 * come before it here. */
#ifdef INSIDE_JUDGE

/* A value is a string in which bytes that UTF-8 never uses mark what only the
 * running shell would know. They travel with the text, through variables,
 * pipes and `sh -c`, so what is unknown is never taken for empty. */
#define ANY_TEXT "\xf5"
#define DOWNLOADED "\xf6"
#define FROM_SOCKET "\xf7"
#define DECODED "\xf8"
#define FROM_SHELL "\xf9" /* printed by a shell that runs its input */
#define A_SECRET "\xfa"
#define TAINTS DOWNLOADED FROM_SOCKET DECODED FROM_SHELL
#define MAY_LACK "\xff" /* any part of the text may be missing */
#define UNRESOLVED ANY_TEXT TAINTS A_SECRET MAY_LACK
#define ANY_FILE "\xfb"       /* any path further down, as find prints them */
#define STAR "\xfc"           /* an unquoted star */
#define GLOBS STAR "\xfd\xfe" /* and an unquoted ? and [ */
#define ANY_NUMBER "0"        /* no mark: one number is as good as another */
#define SOME_FILES ANY_FILE "/" ANY_FILE /* but not all of them */
#define NEXT_WORD "\5"                   /* it parts the items of "$@" */
#define FIELD_EXISTS "\4"                /* it keeps an empty one */
#define DECLARERS "export local declare typeset readonly"
#define COMMAND_IN_INDEX "*[*$(*]* *[*`*]*" /* which arithmetic would run */
#define TRACING "-x"         /* the variable that holds that option */
#define MAX_WORK (512 * MIB) /* enough for 100,000 ordinary commands */
#define MAX_MEMORY (320 * MIB)
#define BLANKS " \t\n"
#define DIGITS "0123456789"
#define STREAMS                                                                \
    "/dev/null /dev/zero /dev/std* /dev/tty /dev/fd/* /proc/self/fd/*"

/* mini-sh.c */

size_t name_length(const char *text);
const char *name_at(const char *text);
const char *unescape(const char *text);

/* paths.c */

typedef enum {
    SURELY_SECRET,
    OFTEN_SECRET, /* but not surely enough for a block */
    NOT_SECRET
} Secrecy;

void find_worktrees(void);
Secrecy secrecy_of(const char *path);
const char *key_of(const char *path);
PathClass is_credential_path; /* secret for where it lies, as ~/.ssh/config */
PathClass holds_credentials;  /* a tree such as home or /etc */
PathClass is_agent_directory, is_agent_note, is_git_setting;
PathClass controls_host, is_temporary_directory;

/* effects.c: the state of a judgement, and what effects on files mean. */

/* What a word of a command line is to its program, and so what effect it has.
 * The order matters where a comment says so. */
typedef enum {
    TEXT,  /* a pattern or a message, even if it spells a path */
    VALUE, /* of an option: a number or a keyword */
    FLAG,  /* an option that takes no value */

    SHOWN,
    SHOWN_IF_KNOWN, /* a name that cannot be worked out raises nothing */
    USED,           /* read, but not shown; or perhaps no file at all */
    CODE,           /* a file or directory whose code runs */
    COPIED,
    SENT,        /* text, or @FILE */
    SEARCHED,    /* a tree: see Search */
    MOUNTED,     /* in a container */
    APPENDED,    /* or made: nothing in it is lost */
    UNPACKED,    /* a directory, filled with files whose names are unknown */
    FORMATTED,   /* written, if it is a device */
    ALTERED,     /* its mode or owner changes */
    DESTINATION, /* of the effect's words, which are copied, moved or linked */
    EDITED,
    WRITTEN,  /* from here to REMOVED_TREE, undo is told */
    RESTORED, /* by git, which has a rule of its own for what is lost */
    MOVED,    /* from here to REMOVED_TREE, a link itself is affected */
    RENAMED,  /* the half of a move that takes it from its place */
    REMOVED,
    REMOVED_TREE,

    DIRECTORY, /* the program works there */
    SHOWN_VARIABLE,
    ASSIGNED, /* NAME=value, or a bare NAME whose value is lost */
    EXPORTED,
    INLINE,    /* code in another language */
    SCRIPT,    /* for another shell. The effect's words are $0, $1... */
    EVALUATED, /* by this shell */

    HELPER, /* a command that the program runs: a pager, an editor */
    SCRIPT_FILE,
    SOURCED,
    REMOTE,        /* a script for another machine */
    GUESSED,       /* a script that may run */
    MAYBE_COMMAND, /* the effect's words may hold a command */
    PACKAGE,       /* they are a package, with its arguments */
    MODULE,        /* or a module, which is not the program of that name */

    /* These take the rest of the command line, options and all. */
    REST, /* which is otherwise USED */
    COMMAND,
    PROJECT_COMMAND,      /* if it has no row, it is the project's code */
    COMMAND_AFTER_DASHES, /* the same, but after -- if there is one */

    /* No roles, but the other kinds of row in programs.c. */
    PROGRAM,
    SUBCOMMAND,
    ANY_OPERAND,
    WITH,
    AND_WITH,
    LAST_ROW
} Role;

typedef struct Effect {
    Role role;
    const char *text;
    List words;
    int flags; /* how a DESTINATION is reached */
    struct Effect *next;
} Effect;

enum {
    BY_MOVE = 1, /* without one of these three, it is a copy */
    BY_HARD_LINK = 2,
    BY_SYMLINK = 4,
    INTO_DIRECTORY = 8,
    ONTO_NAME = 16, /* even if that is a directory */
    KEEPS_EXISTING = 32,
    SLASH_MEANS_CONTENTS = 64,
    DELETES_EXTRA = 128,  /* the destination loses what the source lacks */
    REMOVES_SOURCES = 256 /* once they are copied */
};

/* Which lines of a tree a program prints. Cleared, it prints them all. */
typedef struct {
    List patterns;
    List included, excluded, excluded_directories; /* globs for names */
    int ignores_case, skips_hidden, follows_links, only_tracked;
} Search;

/* The shell's state is one list of these, the latest first. The working
 * directory is PWD. A subshell ends by going back to an earlier head. */
typedef struct Binding {
    const char *name, *value;
    int shell; /* how deep the shell that set it is nested; -1 if exported */
    const struct Binding *next;
} Binding;

typedef struct Function {
    const char *name;
    const ShCommand *body;
    const struct Function *next;
} Function;

typedef struct {
    unsigned long commands, bytes, work;
} Spent;

/* Where the walk is. Each command gives this back as it found it. */
typedef struct {
    const ShCommand *command; /* or NULL, if the request is an argv */
    List assignments;         /* that stand before it */
    const char *program;      /* the one whose effects are being noted */
    List argv;                /* its words, without those of any wrapper */
    const char *input;        /* its standard input, or NULL for the caller's */
    const char *input_file;   /* that < has made its input, or NULL */
    Buf *output;              /* where its output is captured, or NULL */
    const ShCommand *sink;    /* a >(...) that waits for that output */
    int line, depth;
    int shell;            /* how many nested shells it lies in */
    int is_bash;          /* the innermost was started by that name */
    int scripts, calls;   /* how many texts and functions it lies in */
    int has_unknown_word; /* or directory */
    int is_seen_at_exec;  /* its argv tells the gate all that mattered here */
    const char *other_grant; /* for its findings, or NULL */
    int is_excused;  /* within a command that the policy lists as allowed */
    int in_file;     /* within a script file */
    int is_uncalled; /* within a function, whose directory is only a guess */
    int remote;      /* on another machine: never look at the disk */
} Position;

typedef struct {
    const Command *request;
    Verdict verdict;
    const Binding *bindings;
    List secrets;              /* the secret variables that were expanded */
    List written, texts;       /* files that the script fills, and with what */
    List links, moved, copied; /* where it has put links and trees */
    int socket_open;           /* it has opened /dev/tcp */
    int jumps;                 /* counts break and continue */
    int may_exit;              /* it has met one of those, or exit, or set -e */
    int cd_may_fail;
    int has_moved;     /* any file, perhaps into what the session made */
    int lost_a_value;  /* to a construct that is not modelled */
    int substitutions; /* counts <(...) */
    const Function *functions;
    long kept; /* counts what was allocated to outlast its command */
    Spent spent, spent_on_files;
    unsigned long last_work, search_ends; /* readings of work_done */
} Judge;

/* Two rules that only the table uses. */
enum {
    QUERY = RULE_COUNT, /* NETWORK, of low risk unless a host is named */
    NOTHING             /* only what the arguments and the handler find */
};

#define EVERY_VARIABLE "every variable"
#define OWN_CODE "the code of this workspace"
#define THIS_PROJECT "this project"
#define OWN_REMOTE "query this project's own remote"

extern Judge judge;
extern Position at;

const char *translate(const char *text, const char *from, const char *to);
const char *from_outside(const char *text);
const char *as_glob(const char *text);
const char *as_text(const char *value);
const char *taint_of(const char *value);
const char *either_of(const char *a, const char *b);
int is_known(const char *value);
int is_digits(const char *value);
int is_unknown_word(const char *word);
int any_unknown(List words);
int is_subcommand(const char *word);

const char *value_in(const Binding *binding, const char *name);
const char *value_of(const char *name);
void set_variable(const char *name, const char *value, Role how);
int sets_any(const char *names);
void forget_environment(void);

int exceeds(int over, const char *limit);
int within_limits(void);

const char *quote_words(List words);
const char *as_written(const ShCommand *command);
const char *exact_command(void);
const char *code_scope(const char *path);
const char *usual_scope(RuleId rule);
const char *path_scope(RuleId rule, const char *path);
const char *shown_path(const char *path);
void note_for(RuleId rule, const char *scope, const char *detail, int flags);
void note(RuleId rule, const char *detail);
void note_path(RuleId rule, const char *path, int flags);
void note_variable(const char *name);
void note_secrets_in(const char *value);
void not_modelled(const char *what);
void not_followed(const char *what);
int runs_tainted(const char *code);

const char *resolve(const char *path);
int is_sessions_own(const char *path);
int exists(const char *path);
void remember(const char *path, const char *text);
const char *text_written(const char *path);
const char *contents(const char *path);
const char *text_of_file(const char *path);
void affect(Role role, const char *path);
void use_argument(Role role, const char *text);
void transfer(const Effect *effect);
void search(const Search *how, const char *root);

/* arguments.c: a row and an argv give effects. */

typedef struct Call Call;
typedef void Handler(Call *call);

/* The head of programs.c says how to read one. */
typedef struct {
    int kind; /* a Role; for options, with any of their traits */
    const char *names;
    int rule;
    int operands;     /* their Role, with any traits of the program */
    Handler *handler; /* refines what the rows cannot say; most have none */
} Row;

#define ROLE_OF(bits) ((Role)((bits)&0xff))
#define FIRST_OPERAND "1" /* in place of the names of options */

/* Traits of options. */
enum {
    JOINED = 0x100, /* the value is optional, so never a word of its own */
    PAIR = 0x200,   /* the value is the second of the next two words */
    MANY = 0x400,   /* every word up to the next option, or @, is a value */
    LEADING = 0x800 /* it means this only before the first operand */
};

/* Traits of programs. Unless one says otherwise, the output is unknown and as
 * tainted as the input. */
enum {
    PRINTS_NOTHING = 0x100,
    PRINTS_INPUT = 0x200,
    PRINTS_SOME_INPUT = 0x400,
    PRINTS_NUMBER = 0x800,
    PRINTS_DOWNLOAD = 0x1000,
    PRINTS_DECODED = 0x2000,
    ONLY_LISTED = 0x4000,     /* an option that the rows do not list asks */
    MAY_DESTROY = 0x8000,     /* a verb such as `delete` asks */
    PRINTS_UNKNOWN = 0x40000, /* though it is a builtin */
    PLUS_OPTIONS = 0x10000,   /* an option may begin with + */
    BUILTIN = 0x20000         /* it prints nothing, and may change the shell */
};

typedef struct Option {
    const char *typed;
    const char *name;  /* in full, if it takes a value */
    const char *value; /* or NULL */
    Role role;         /* FLAG, if it is not listed */
    enum { UNLISTED, ABBREVIATED, LISTED } listing;
    int took_a_word; /* its value was not joined to it */
    int position;    /* how many of the call's words come before it */
    struct Option *next;
} Option;

/* One command line, as its program reads it. */
struct Call {
    List argv;
    const char *name; /* of the program, in lower case */
    const Row *program;
    const Row *row; /* the form that fits, or else the program */
    Option *options;
    List words;       /* all that is no option */
    const char *verb; /* the first of them, or "" */
    int named;        /* how many of them are the subcommand */
    int dashes;       /* how many come before --, or -1 */
    int may_be_worse; /* an unknown word might choose a form that asks */

    /* What the rows say, which a handler may change. */
    List operands; /* the words after the subcommand */
    Role first_role, role;
    int traits, rule;

    /* What a handler may add. */
    const char *scope;  /* of the rule's grant, if not the usual one */
    const char *output; /* if it is known better than the traits say */
    Search search;
    Effect *effects, *last_effect;
};

int has(const Call *call, const char *options);
int surely_has(const Call *call, const char *options);
List values_of(const Call *call, const char *options);
const char *last_value(const Call *call, const char *options);
const char *operand(const Call *call, int index);
int may_be_value(const Call *call, int position);
Role role_of_option(const Call *call, const char *name);
Effect *add_effect(Call *call, Role role, const char *text);
void add_effects(Call *call, Role role, List texts);
void add_command(Call *call, Role role, List argv);
void operands_are(Call *call, Role role);
int is_option_row(const Row *row);
void read_call(Call *call);
void doubt_options(Call *call);
void add_arguments(Call *call);

/* tools.c: handlers for the shell's builtins and for tools that work on files
 * and text. */

Handler do_test, do_jump, do_echo, do_printf, do_cd, do_declare, do_read,
    do_set, do_shopt, do_eval, do_trap, do_source, do_shell, do_env,
    do_printenv, do_xargs, do_unmodelled, do_launcher, do_kill, do_mktemp,
    do_path, do_tee, do_dd, do_chmod, do_shred, do_binutils, do_tests, do_tree,
    do_unzip, do_tar, do_patch, do_find, do_grep, do_sed, do_awk, do_jq,
    do_targets, do_unknown, do_interpreter;

void check_arithmetic(const char *expression);
void check_test(List words);
void set_arguments(List arguments);
void change_directory(const char *path);
const char *listing_of(List names);
void find_verb(List words);
int destroys_data(const char *sql);
void find_secrets(const char *code);
void read_inline_code(Call *call, const char *code);

/* network.c: handlers for what reaches other machines, and their grants. */

Handler do_exact_grant, do_probe, do_socket, do_curl, do_wget, do_httpie,
    do_ssh, do_scp, do_rsync, do_sql, do_local_sql, do_hosted_sql, do_container,
    do_remote_command, do_far_copy, do_npx, do_create, do_run_with, do_lookup,
    do_script, do_publish, do_goals;

const char *url_host(const char *url);
const char *host_of_location(const char *word);
int is_diverted(void);
void note_if_deleting(const char *method, List texts);
void note_host(const char *traffic, const char *host);
const char *place_named(const char *path);
const char *scope_of_call(const Call *call);

/* git.c */

Handler do_git, do_gh;

/* programs.c */

extern const Row program_table[];

const Row *find_program_row(const char *name);

/* walk.c */

void run_script(const char *text);
void run_program(List argv, int unknown_rule);

#endif
