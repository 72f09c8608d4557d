/* The judge: a command or a script goes in, and a verdict comes out. It runs
 * nothing, writes nothing, and knows nothing of sessions or logs. */
#include "policy.h"

typedef struct {
    const char *script; /* what to judge, or NULL for argv */
    List argv;
    const char *path; /* the file that argv runs, where a door knows it */
    const char *cwd;
    const char *home; /* the caller's HOME, where a door knows it */
    int is_call; /* a shell that carries the script is no finding, and script
                    files are read */
    int watched; /* the watch will see each file that it opens */
    unsigned long max_work; /* a lower limit of work, or 0 */
} Request;

/* What sets one finding apart from others of its rule. */
enum {
    QUIET = 1,     /* it raises no question beneath a command that passed */
    LIMIT = 2,     /* the input is past a limit, which is never quiet */
    INSISTENT = 4, /* no earlier approval answers it */
    LOW_RISK = 8,
    EXCUSED = 16,   /* the policy lists its command as allowed */
    ONLY_ASKS = 32, /* it rests on a guess, so a rule that blocks only asks */
    SPARED = 1024 /* set above the judge: standing allowed it, and no answer */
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
    struct Finding *next;
} Finding;

typedef struct {
    Finding *findings; /* at least one, in the order of the rules */
    int interactive;   /* it starts a shell that reads from a terminal */

    /* The absolute paths in the workspace that it removes or overwrites. A
     * directory stands for its tree, and DIR//GLOB for all in a tree that has
     * such a name. */
    List changes;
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

Verdict classify(const Request *request);
Verdict judge_access(RuleId rule, const char *path, const char *program);
int list_tracked_secrets(const char *root, List *into);
int is_as_git_recorded(const char *path);
Action action_of(const Verdict *verdict); /* the strictest of its findings */
ProgramClass program_class(const char *name);
const char *shell_script(List argv);

/* The rest is what the judge's own files share. */
#ifdef INSIDE_JUDGE

/* The walk, in the order that a request travels. Calls lead back up only where
 * code holds more code: a substitution, a function, eval or another shell.
 *
 *   script -> commands -> simple command -> words -> program -> findings */

/* marks.c: a value is a string in which bytes that UTF-8 never uses stand for
 * what only the running shell would know. They travel with the text, through
 * variables, pipes and `sh -c`. */

#define ANY_TEXT "\xf5"
#define DOWNLOADED "\xf6"
#define FROM_SOCKET "\xf7"
#define DECODED "\xf8"
#define FROM_SHELL "\xf9" /* printed by a shell that runs its input */
#define A_SECRET "\xfa"
#define ANY_FILE "\xfb"  /* any path further down, as find prints them */
#define STAR "\xfc"      /* an unquoted star */
#define NEXT_WORD "\xff" /* a list is this, then each item and this again */
#define UNSPLIT "\xc1"   /* zsh keeps this word whole, where bash splits it */

/* It ends a text of which any part may be missing. */
#define MAY_LACK ANY_TEXT ANY_TEXT

#define TAINTS DOWNLOADED FROM_SOCKET DECODED FROM_SHELL
#define UNRESOLVED ANY_TEXT TAINTS A_SECRET
#define GLOBS STAR "\xfd\xfe" /* and an unquoted ? and [ */
#define ANY_NUMBER "0"        /* no mark: one number is as good as another */

/* These last only while a word is expanded. */
#define OPEN_BRACE "\1"
#define BRACE_COMMA "\2"
#define CLOSE_BRACE "\3"
#define FIELD_EXISTS "\4"

const char *translate(const char *text, const char *from, const char *to);
const char *from_outside(const char *text);
const char *as_glob(const char *text);
const char *as_text(const char *value);
const char *taint_of(const char *value);
int is_known(const char *value);
int is_digits(const char *value);
const char *either_of(const char *a, const char *b);
const char *as_list(List items);
int is_list(const char *value);
List items_of(const char *value);
const char *item_at(const char *value, long index);

/* name-map.c: things by their names. A zeroed map is empty. */

typedef struct {
    struct NameEntry **buckets;
    unsigned long count, size;
} NameMap;

void *map_find(const NameMap *map, const char *name); /* or NULL */
void *map_entry(NameMap *map, const char *name, size_t size);
List map_names(const NameMap *map);

/* scope.c: state that has scope. Each change to a cell is kept on a trail, so
 * that a subshell can undo it, and a branch can leave it in doubt. */

enum {
    EXPORTED = 1,
    CONSTANT = 2,
    CONVERTED = 4,   /* as by declare -i or -u */
    MAY_BE_ARRAY = 8 /* even where its text is no longer a list */
};

typedef struct {
    const char *text; /* NULL if nothing is known */
    int traits;
    int shell; /* how deep the shell that set it is nested */
} Value;

typedef struct {
    Value value;
    Value earlier; /* scratch for scope.c */
} Cell;

typedef struct Change *Moment;

/* The cells of which a branch left less known than before. */
typedef struct Loss {
    Cell *cell;
    const struct Loss *next;
} Loss;

const char *text_in(const Cell *cell);
void set_cell(Cell *cell, const char *text);
void put_value(Cell *cell, Value value);
void undo_since(Moment moment);
const Loss *blur_since(Moment moment);

typedef enum { NO_JUMP, OUT_OF_LOOP, OUT_OF_FUNCTION } Jump;

Value either_value(Value a, Value b);
int changed_since(Moment moment);
void blur_every_step_since(Moment moment);
void mark_jump(Jump jump, int levels);
void land_jumps(Moment start, Jump jump, int levels_left);

/* classify.c: a request in, a verdict out. */

/* What the walk knows of the shell. */
typedef struct {
    NameMap variables; /* of Cell */
    NameMap functions; /* of Function */
    NameMap files;     /* of WrittenFile */
    Cell directory_stack, arguments;
    struct Definition *definitions; /* of functions, the latest first */
    List secrets;                   /* variables that have been expanded */
    int level;                      /* of nested shells */
    int scripts;                    /* how many are being run */
    int substitutions;              /* how many <(...) there have been */
    NameMap aliases;                /* of nothing but their names */
    NameMap loops;                  /* of the losses that each has had */
    Cell directory, previous_directory, tracing;
    struct Frame *frame; /* of the function being run, or NULL */
    struct Trap *traps;  /* the latest first */
    int branches;        /* how many the current command lies within */
    int repeating;       /* how many loops are being gone through again */
    int only_bash;       /* this script was handed to bash by name */
    int exits_on_error;  /* set -e has been seen */
    int may_fail;        /* the last cd led nowhere */
    int fresh_input;     /* no command has yet read from judge.input */
    int unsure_output;   /* what is being captured may lack a part */
} ShellState;

typedef struct {
    const Request *request;
    Verdict verdict;
    Moment now;        /* the end of the trail */
    struct Disk *disk; /* what the script has done to files */
    long kept; /* counts what was allocated to last; the rest is let go */

    /* The command at hand */
    const ShCommand *command; /* or NULL, if the request is an argv */
    int line;
    List assignments;       /* that stand before it */
    const char *program;    /* the one whose effects are being noted */
    List argv;              /* its words, without those of any wrapper */
    const char *input;      /* its standard input, or NULL for the caller's */
    const char *input_file; /* that < has made its input, or NULL */
    Buf *output;            /* where its output is captured, or NULL */
    const ShCommand *sink;  /* a >(...) that waits for that output */

    /* What it lies within */
    int depth;
    int preapproved; /* a command that the policy lists as allowed */
    int in_file;     /* a script file that the request names */
    int remote;      /* another machine: never look at the disk */
    int socket_open; /* a shell that has opened /dev/tcp */

    int as_zsh;          /* this is the second reading */
    int dialects_differ; /* so one is needed */
} Judge;

extern Judge judge;
extern ShellState sh;

typedef enum { COMMANDS, BYTES } Budget;

int reads_as_zsh(void);
int exceeds(int over, const char *limit);
int spend(Budget budget, size_t amount); /* these three: whether to go on */
int can_afford(size_t steps);
int can_descend(void);

/* scripts.c: text that runs as shell code, in this shell or in another. */

struct Call;
typedef void Special(struct Call *call);

void run_script(const char *text);
void run_shell(const char *text, const char *arguments);
void enter_shell(const char *text, const char *arguments);
int runs_tainted(const char *code);
void run_traps(const struct Trap *until);
Special do_shell, do_eval, do_trap, do_alias;

/* aside.c: code that may not run, or not on this machine. */

typedef enum { BY_ITSELF, BY_A_SHELL, BY_THIS_SHELL } Runner;

void judge_script_file(const char *path, List arguments, Runner runner);
void run_remote(const char *script);
void run_literal(const char *script);
Special do_source;

/* walk.c: lists, pipelines, branches and loops. */

void walk_list(const ShCommand *list);
const char *capture(const ShCommand *script, const char *input);

/* simple-command.c: assignments, then a function or a program. */

void walk_simple(const ShCommand *command);

/* streams.c: redirections, output, and what the script puts in files. */

const char *redirect(const ShCommand *command, int *appends);
void emit(const char *text);
const char *contents(const char *path);
void remember(const char *path, const char *text, int appends);
const char *text_of_file(const char *path);

/* functions.c */

void define_function(const ShCommand *command);
int call_function(List argv);
void judge_uncalled(const struct Definition *until);
void doubt_function(const char *name);
void make_local(Cell *cell);
Special do_jump;

/* expand.c: words into fields. parameters.c: $x and ${x...}. */

const char *expand_text(const ShWord *word);
void expand_word(const ShWord *word, List *into);
List expand_words(const ShWord *words);
const char *expand_parameter(const ShPart *part);
void note_secrets(const char *detail);

/* arithmetic.c: $((...)), and the tests that evaluate their operands. */

void evaluate(const char *expression);
void evaluate_index(const char *variable);
void evaluate_test(List words);
Special do_let, do_test;

/* variables.c: their values, what setting one means, and the builtins that do
 * so. */

#define DECLARERS "export local declare typeset readonly"

Cell *variable_cell(const char *name);
const char *value_of(const char *name); /* NULL if it is unknown */
void export_as(const char *name, const char *text);
void sets_variable(const char *assignment, int exported);
void forget_variables(int traits);
void forget_environment(void);
Special do_declare, do_unset, do_read;

/* directory.c: the working directory. */

const char *working_directory(void); /* NULL if it is unknown */
void set_directory(const char *path);
void change_directory(const char *path);
Special do_cd;

/* builtins.c: the rest of them. */

int is_builtin(const char *name);
Special do_echo, do_printf, do_set, do_shift, do_shopt;

/* findings.c: the verdict as it grows. */

void note(RuleId rule, const char *detail, int flags);
void note_for(RuleId rule, const char *scope, const char *detail, int flags);
void not_modelled(const char *what);
const char *exact_command(void);          /* a scope, or NULL */
const char *code_scope(const char *path); /* of project-code, or NULL */
const char *quote_words(List words);
const char *as_written(const ShCommand *command);

/* effects.c: what it means to read, write or remove a path. */

typedef enum {
    PATH_SHOWN,
    PATH_SHOWN_IF_KNOWN, /* a name that cannot be worked out raises nothing */
    PATH_USED,           /* read, but not shown */
    PATH_COPIED,
    PATH_MOVED,
    PATH_WRITTEN,
    PATH_WRITTEN_IF_DEVICE,
    PATH_ALTERED, /* its mode or owner changes */
    PATH_REMOVED,
    PATH_REMOVED_AS_TREE,
    PATH_MOUNTED,  /* in a container */
    PATH_RENAMED,  /* the half of a move that takes it from its place */
    PATH_APPENDED, /* or made: written so that nothing is lost */
    PATH_UNPACKED, /* a directory, filled with files whose names are unknown */
    PATH_RESTORED  /* by git, which has a rule of its own for what is lost */
} Effect;

/* A link to .env is .env, and so is a link by that name. */
typedef struct {
    const char *named;   /* absolute and clean */
    const char *real;    /* with its links followed */
    const char *emptied; /* a directory above it that goes too, or NULL */
} Target;

void affect_target(Effect effect, Target target);
int is_write_forbidden(Target target);
int is_disposable(const char *path);
int is_database(const char *path);

/* targets.c: from a path as it was written to the files that it stands for. */

const char *resolve(const char *path);
int is_unresolved(const char *path);
int is_on_disk(const char *path, struct stat *info);
Target target_of(Effect effect, const char *path);
void affect_one(Effect effect, Target target);
void affect(Effect effect, const char *path);
void note_path(RuleId rule, const char *path, int flags);

/* globs.c: what a glob could match, and what it does. */

#define WORK_OF_DIRECTORY (32 * WORK_OF_SYSTEM_CALL) /* to list one */

List known_matches(const char *glob);
List existing_matches(const char *glob);
const char *known_hard_link(const struct stat *file);
const char *emptied_directory(const char *path);

/* transfers.c: copying, moving and linking. */

typedef enum { BY_COPY, BY_MOVE, BY_HARD_LINK, BY_SYMLINK } Transfer;

enum {
    INTO_DIRECTORY = 1,
    ONTO_NAME = 2, /* even if that is a directory */
    KEEPS_EXISTING = 4,
    SLASH_MEANS_CONTENTS = 8,
    DELETES_EXTRA = 16,  /* the destination loses what the source lacks */
    REMOVES_SOURCES = 32 /* once they are copied */
};

/* What the script has done so far, which the real disk does not show. */
typedef struct Disk {
    const struct Arrival *arrivals; /* of links and of trees */
    unsigned long searched;         /* the work that searches have taken */
} Disk;

Disk *disk(void);
void transfer(Transfer how, List sources, const char *destination, int flags);
List origins_of(Effect effect, const char *path);

/* search.c: whether a search of a tree would print a line of a secret. */

typedef enum { BASIC_REGEX, EXTENDED_REGEX, PERL_REGEX, FIXED_TEXT } Syntax;

typedef enum {
    IGNORES_NOTHING,
    IGNORES_AS_GIT,
    IGNORES_AS_RIPGREP,
    ONLY_TRACKED
} Ignores;

/* As it is cleared, it prints every line of every file under the roots. */
typedef struct {
    List roots;

    List patterns;
    Syntax syntax;
    int ignores_case, smart_case, inverted, whole_words, whole_lines;

    List globs;    /* as ripgrep's: ! excludes, and the last to match decides */
    int like_grep; /* they are for bare names, and only NAME/ is a directory */
    List types;    /* ripgrep's */
    Ignores ignores;
    int follows_links, skips_hidden;
    int max_depth; /* 0 for none */

    const char *twin; /* a tree that diff compares it with, file by file */
} Search;

void search(const Search *how);

/* search-filters.c, git-index.c and search-patterns.c: which files a search
 * enters, and which lines it prints. */

int is_passed_over(const Search *how, const char *path, int is_dir);
int is_excluded_directory(const Search *how, const char *path);
int prints_a_line(const Search *how, const char *text);

/* table-*.c: what programs do. To teach the judge one, add a row there and an
 * example to tests/verdicts.
 *
 *   {"cp gcp", NOTHING,
 *    "operands: copied... destination; value: -S --suffix; prints: nothing"},
 *   {"with -s", NOTHING, "operands: symlinked... destination"},
 *
 * A row gives names, the rule that they meet, and their usage. That begins
 * with the roles of the operands, as a synopsis would. A clause that begins
 * with a role lists the options whose value has that role. Where two clauses
 * list an option, the first holds.
 *
 * A row that begins "with" is a form of the program above, whose options it
 * shares. It names leading operands, then options that must be there. A bar
 * parts alternatives, "..." lets other operands come between, and a comma
 * begins another form of the same effect. The first form that fits is chosen.
 * The order of programs means nothing.
 *
 * A row may be wrong about an option, or not know it. doubts.c says why that
 * cannot hide an operand. */

/* Two rules that only the tables use. */
enum {
    QUERY = RULE_COUNT, /* NETWORK, of low risk unless a host is named */
    NOTHING             /* only what the arguments and the function find */
};

/* Begins a row that goes on with a usage too long for one string. */
#define CONTINUED "", NOTHING

typedef struct Program {
    const char *names; /* NULL ends a table */
    int rule;
    const char *usage;
    Special *special; /* refines what the row cannot say; most have none */
} Program;

extern const Program viewer_programs[], file_programs[], text_programs[],
    shell_programs[], wrapper_programs[], system_programs[], build_programs[],
    git_programs[], network_programs[], service_programs[], package_programs[];

/* programs.c: finds a program's row. */

extern const Program *const tables[]; /* ends in NULL */

const Program *find_row(const char *name);
const Program *next_form(const Program *row);
int is_form(const Program *row);

/* usage.c: reads the words of a row. */

/* What an argument is to its program. A row writes AS_SHELL_SCRIPT as
 * shell-script, and so on. */
typedef enum {
    NO_ROLE,
    AS_TEXT,  /* a pattern or a message, even if it spells a path */
    AS_VALUE, /* of an option: a number or a keyword */
    AS_SHOWN,
    AS_SHOWN_IF_KNOWN, /* a name that cannot be worked out raises nothing */
    AS_USED,           /* read, but not shown */
    AS_CODE,           /* a file or directory whose code runs */
    AS_COPIED,
    AS_MOVED,
    AS_LINKED,
    AS_SYMLINKED,
    AS_WRITTEN,
    AS_APPENDED, /* or made: nothing in it is lost */
    AS_UNPACKED, /* a directory that an archive or a patch fills */
    AS_EDITED,
    AS_DESTINATION, /* written, or the directory that the others go into */
    AS_WRITTEN_IF_DISK,
    AS_ALTERED, /* its mode changes */
    AS_REMOVED,
    AS_REMOVED_TREE,
    AS_URL,
    AS_DATA, /* text that is sent, or @FILE */
    AS_WORKING_DIRECTORY,
    AS_SHOWN_VARIABLE,
    AS_UNSET_VARIABLE,
    AS_SHELL_SCRIPT,
    AS_INLINE_CODE,
    AS_HELPER_COMMAND, /* a pager, an editor, a filter */

    /* These take the rest of the command line, options and all. */
    AS_COMMAND,
    AS_PROJECT_COMMAND,      /* if it has no row, it is the project's code */
    AS_COMMAND_AFTER_DASHES, /* the same, but after -- if there is one */
    AS_SCRIPT_AND_ARGUMENTS,
    AS_REST, /* for the row's function to judge */
    ROLE_COUNT
} ArgumentRole;

/* The other clauses that list options. */
typedef enum {
    FLAGS = ROLE_COUNT, /* they take no value; -[abc] is -a, -b and -c */
    JOINED,             /* the value is optional, so never a word of its own */
    PAIR,               /* the value is the second of the next two words */
    LIST,               /* every word up to the next option, or @, is a value */
    LEADING             /* it means this only before the first operand */
} OptionTrait;

/* A row writes PRINTS_SOME_INPUT as "prints: some-input", and so on. */
typedef enum {
    PRINTS_UNKNOWN, /* and as tainted as its input */
    PRINTS_NOTHING, /* beyond what its function emits */
    PRINTS_INPUT,
    PRINTS_SOME_INPUT,
    PRINTS_NUMBER,
    PRINTS_DOWNLOAD,
    PRINTS_DECODED
} Output;

#define MAX_ROLES 4
#define MAX_CLAUSES 20

typedef struct {
    ArgumentRole first[MAX_ROLES]; /* the last of them repeats */
    int count;
    ArgumentRole last; /* of the last of several operands, or NO_ROLE */
} OperandRoles;

typedef struct {
    int meaning;         /* an ArgumentRole or an OptionTrait */
    const char *options; /* up to a semicolon or the end */
} Clause;

typedef struct {
    OperandRoles roles;
    Output prints;
    Clause clauses[MAX_CLAUSES];
    int clause_count;
    int unlisted_asks; /* "unlisted: asks": the row knows every safe option */
    int may_destroy;   /* "verbs: may-destroy": see verbs.c */
    const char *fault; /* what is wrong with the row, or NULL */
} Usage;

void read_usage(const Program *row, Usage *usage);
int meaning_of(const Usage *usage, const char *option);
int has_trait(const Usage *usage, const char *option, OptionTrait trait);
const char *completed(const Usage *usage, const char *abbreviation);
int takes_the_rest(ArgumentRole role);
int is_command(ArgumentRole role);

/* arguments.c: reads a command line as its program would. */

typedef enum { NOT_IN_ROW, ABBREVIATED, IN_ROW } Listing;

typedef struct GivenOption {
    const char *typed;
    const char *name;  /* in full, if it takes a value */
    const char *value; /* or NULL */
    ArgumentRole role;
    Listing listing;
    int took_a_word; /* its value was not joined to it */
    int position;    /* how many operands come before it */
    struct GivenOption *next;
} GivenOption;

typedef struct Call {
    List argv;
    const char *name; /* of the program, in lower case */
    const Program *program;
    const Program *form; /* or NULL */
    Usage of_program, of_form;
    List subcommand;    /* the operands that the form's words matched */
    int could_be_worse; /* an unknown word might choose a form that asks */

    GivenOption *options;
    List operands;
    int named;  /* how many of them only name the form, as `push` does */
    int dashes; /* how many come before --, or -1 */

    /* What the row says, which its function may change. */
    int rule;
    OperandRoles roles;
    Output prints;
    const char *scope; /* of the rule's grant, or NULL for the usual one */
    int flags;         /* of the rule's finding */
} Call;

void read_arguments(Call *call);
int has(const Call *call, const char *options);
List values_of(const Call *call, const char *options);
const char *operand(const Call *call, int index); /* NULL past the last */
ArgumentRole role_of_operand(const Call *call, int position);
void operands_are(Call *call, ArgumentRole role);

/* forms.c: chooses among the forms of a program. */

void choose_form(Call *call);
const Usage *usage_of(const Call *call); /* of its form, or else its program */
int rule_allows(int rule);

/* doubts.c: what a row does not know, or may have wrong. */

void doubt_the_reading(const Call *call);
void doubt_the_values(const Call *call);

/* roles.c: the effect of an argument in each role. */

void apply(ArgumentRole role, const char *value);
void apply_arguments(Call *call);

/* verbs.c: what the words of a subcommand say, whatever the program. */

void judge_verbs(List words);
void look_for_command(List words);
void run_unknown(List argv, int rule);
Special do_goals, do_launcher, do_publish, do_targets;

/* file-tools.c and runners.c: small functions for rows. */

Special do_binutils, do_chmod, do_compress, do_dd, do_diff, do_printenv,
    do_shred, do_tee, do_tests, do_unzip, do_zip;
Special do_fd, do_parallel;

/* calls.c: judges one simple command. */

void run_program(List argv, int unknown_rule);

/* The programs that a row cannot describe. Each function refines the call, and
 * the row then has the effects that are left. */

/* git.c and git-remotes.c */

Special do_git, do_git_foreach;
List git_settings(const Call *call);
const char *repository_named(const Call *call);
void note_discarded(const Call *call, const char *operation);
const char *files_of_pathspec(const char *word);
void shows_pathspec(const char *word);
void git_uses_network(Call *call);

/* find.c, grep.c, sed.c, awk.c and jq.c: tools with a language of their own. */

Special do_find, do_grep, do_rg, do_git_grep, do_sed, do_awk, do_jq;
const char *script_of(Call *call, const char *options);
const char *skip_delimited(const char *text, int delimiter);
const char *skip_regex(const char *text, int delimiter);

/* archives.c: tar and patch, which write the files that their input names. */

Special do_tar, do_patch;
const char *text_read_from(const char *path);

/* hosts.c: which host a client would contact, and the grant for it. */

typedef enum {
    READS,
    SENDS,
    CONNECTS, /* to a database */
    LOGS_IN,
    TUNNELS,
    PULLS,
    PUSHES,
    FORCES_WITH_LEASE
} Traffic;

const char *plain_host(const char *text);
const char *url_host(const char *url);
const char *login_host(const char *destination);
const char *host_of_location(const char *word);
int sets_any(const char *variables);
int is_diverted(void);
const char *traffic_scope(Traffic traffic, const char *target);
void note_host(Traffic traffic, const char *host);
Special do_dns, do_probe, do_socket;

/* scopes.c: the grants that name a subcommand or a place. */

#define THIS_PROJECT "this project"
#define OWN_REMOTE "query this project's own remote"

Special do_exact_grant;
int is_unknown_word(const char *word);
int any_unknown(List words);
const char *verb_of(const Call *call);
const char *last_value(const Call *call, const char *options);
List words_from(const Call *call, int position);
int may_be_value(const Call *call, int position);
const char *place_named(const char *path);
const char *package_sources(List words);
const char *scope_of_call(const Call *call);

/* http.c, ssh.c and github.c: clients of the network. */

Special do_curl, do_wget, do_httpie, do_ssh, do_scp, do_rsync, do_gh;
int mutation_deletes(const char *text);

/* databases.c and containers.c */

Special do_sql, do_local_sql, do_hosted_sql;
Special do_container, do_remote_command, do_far_copy;
int destroys_data(const char *text);

/* packages.c: tools that are fetched and then run. */

Special do_npx, do_create, do_run_with, do_script;
const char *package_scope(const char *runner, const char *spec);

/* interpreters.c and literals.c: scripts, and code on the command line. */

Special do_interpreter;
void inline_code(const char *code);
void find_secrets(const char *code);
void find_calls(const char *code, int backticks_run);

/* wrappers.c: programs that start other programs. */

Special do_env, do_xargs;
void runs_helper(const char *command);
void run_with_each(List command, const char *mark, List items);

/* lookups.c: programs that print a path, or find and signal a process. */

Special do_path_text, do_kill;

#endif
