/* Agent Quarantine: the types and interfaces, in reading order.
 * What only the judge's own files share is in judge.h. */

/* POSIX, and each system's switch for the few things beyond it that all of them have: flock,
 * cfmakeraw, d_type, SIGWINCH and TIOCGWINSZ. FreeBSD has none, and shows all by default. */
#if !defined(__FreeBSD__) && !defined(__DragonFly__)
#define _XOPEN_SOURCE 700
#define _DEFAULT_SOURCE 1
#define _BSD_SOURCE 1
#define _DARWIN_C_SOURCE 1
#define _NETBSD_SOURCE 1
#endif

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <poll.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#define VERSION "0.2.0"
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define BIT(n) (1UL << (n))
#define END ((const char *)0)
#define MIB (1024L * 1024)
#define MAX_DEPTH 64
#define POLICY_FILE "agent-quarantine.yaml"
#define LOG_DIR ".agent-quarantine"
#define SHIM_DIRS "*/aq-*/shims"

#if !defined(__GNUC__) && !defined(__attribute__)
#define __attribute__(hint)
#endif

enum { EXIT_USAGE = 64, EXIT_REFUSED = 126, EXIT_NOT_FOUND = 127 };

/* util.c: memory and text. Everything lives in one arena, but for what keep() returns. */

typedef struct {
    void *chunk;
    size_t used, size;
} Mark;

typedef struct {
    char *s;
    size_t len, cap;
} Buf;

typedef struct {
    const char **v; /* ends in NULL, unless n is 0 */
    int n, cap;
} List;

extern char **environ;
extern unsigned long effort; /* grows with memory taken and patterns tried, as time does */
extern void (*on_fatal)(const char *message);
void die(const char *message) __attribute__((noreturn));
void say(const char *message);
void must(int worked, const char *verb, const char *object);
void *alloc(size_t size);
extern Mark arena; /* a copy marks the place to release it to */
void arena_release(Mark mark);
void *keep(void *old, size_t size);
char *keep_text(char *old, const char *text);
void put_n(Buf *buf, const char *text, size_t len);
void put(Buf *buf, const char *text);
void put_char(Buf *buf, int c);
const char *text_of(const Buf *buf);
void push(List *list, const char *text);
List list_of(const char *first, ...); /* the items, then END */
List extend(List list, List more);
List slice(List list, int from);
const char *shift(List *list);
List mapped(List list, const char *(*change)(const char *));
int listed(List list, const char *text);
List split(const char *text, const char *separators);
const char *join(List list, const char *separator);
const char *format(const char *fmt, ...) __attribute__((format(printf, 1, 2)));
const char *concat(const char *a, const char *b, const char *c);
const char *decimal(unsigned long number);
char *copy_n(const char *text, size_t len);
const char *up_to(const char *text, const char *stops);
const char *after_last(const char *text, int c);
const char *or_else(const char *text, const char *fallback);
const char *lower(const char *text);
const char *replace(const char *text, const char *from, const char *to);
const char *shorten(const char *text, size_t limit);
const char *shell_quote(const char *text);
int equal(const char *a, const char *b);
int starts_with(const char *text, const char *prefix);
int matches(const char *text, const char *pattern);
int one_of(const char *text, const char *patterns);
int any_of(List list, const char *patterns);
const char *suggestion(const char *word, const char *choices);
int utf8_decode(const char *text, unsigned long *code);
const char *printable(const char *text, int keep_lines);
unsigned long hash(const char *text, unsigned long seed);

/* aq.c: the command line, as the commands see it. NULL is what was not given, and "" a switch. */

const char *option(const char *name);

/* system.c: paths, files, clocks and signals. */

enum { FROM_KERNEL = 128 }; /* added to a signal that no process sent, such as Ctrl-C */
enum { DROP_NUL, REFUSE_NUL };

extern unsigned long disk_work; /* bytes read or looked up, and 128 for each system call */
const char *variable(const char *name, const char *fallback);
const char *base_name(const char *path);
const char *dir_name(const char *path);
const char *absolute(const char *dir, const char *path);
const char *clean_path(const char *path);
const char *real_path(const char *path);
const char *inside(const char *path, const char *dir);
int is_directory(const char *path);
const char *current_directory(void);
const char *real_file(const char *name);
const char *find_upward(const char *dir, const char *name);
const char *find_program(const char *name, const char *path);
const char *read_all(int fd, long limit, int nul);
const char *read_file(const char *path, long limit, int nul);
const char *without_bom(const char *text);
int write_all(int fd, const char *bytes, size_t len);
int write_file(const char *path, const char *text, int flags, int mode);
int make_directories(const char *path);
int private_fd(int fd);
const char *random_hex(void);
unsigned long milliseconds(void);
void catch_signals(const int *numbers, void (*handler)(int, siginfo_t *, void *));
int watch_signals(const int *numbers);
int next_signal(void);
int execute(const char *path, List argv);
const char *bold(int fd, const char *text);
int exit_status(int wait_status);

/* reader.c, and mini-json.c and mini-yaml.c, which return NULL and leave the cause in `reader`. */

enum { TREE_NULL, TREE_PLAIN, TREE_STRING, TREE_LIST, TREE_MAP };

typedef struct Node {
    unsigned char type, when, background, quoted, assigns, fd;
    int line;
    const char *key;    /* in a map, and else NULL */
    const char *text;   /* a value, a name, or the literal that a word begins with */
    const char *op;     /* of a redirection, or what follows the name in ${...} */
    struct Node *words; /* also the operator's argument, or the text of a here-document */
    struct Node *redirects, *body, *next, *last;
} Node;

typedef struct {
    const char *at, *counted, *error;
    int line, depth, in_substitution; /* the line is that of `counted` */
    Node *pending;                    /* here-documents whose text begins at the next newline */
} Reader;

extern Reader reader;
const void *parse(const char *text, const void *(*grammar)(void));
int current_line(void);
void fail(const char *cause) __attribute__((noreturn));
#define require(holds, cause) ((holds) ? (void)0 : fail(cause))
void nest(int step);
int accept_text(const char *text);
void expect_text(const char *text);
const char *take(size_t len);
const char *read_quoted(int least, const char *cause);
Node *new_node(int type);
Node *append(Node **list, Node *node);
const Node *json_parse(const char *text, int is_relaxed);
const Node *yaml_parse(const char *text);
const Node *member(const Node *map, const char *keys);
void collect_text(const Node *tree, const char *keys, List *into);

/* rules.h and rules.c: the rules, and the words that explain a verdict. */

enum { ALLOW, ASK, BLOCK };
enum { LOW, MEDIUM, HIGH, CRITICAL };

#define RULE(name, id, risk, flags, reason, safer) name,
enum {
#include "rules.h"
    RULE_COUNT
};
#undef RULE

/* Flags of a finding. A QUIET one raises no question beneath a command that passed, and no
 * earlier approval answers an INSISTENT one. A LIMIT is never quiet. */
enum { QUIET = 1, LIMIT = 2, INSISTENT = 4, LOW_RISK = 8, EXCUSED = 16 };

typedef struct {
    const char *id;
    int action, risk, flags;
    const char *reason, *safer;
} Rule;

typedef struct Finding {
    int rule, action, risk, flags, line;
    const char *program, *detail;
    struct Finding *next;
} Finding;

typedef struct {
    Finding *findings; /* in the order of the rules */
    int action, risk;
    int interactive; /* starts a shell that takes its commands from a terminal */
    List rule_ids, reasons, safer;
} Verdict;

#define BLOCKED_HEADLINE "Agent Quarantine blocked a command."

extern const Rule rules[RULE_COUNT];
extern const char *const action_names[3], *const risk_names[4];
const char *rule_ids(void); /* in order, so one_of() gives a rule's number plus one */
void conclude(Verdict *verdict);
const char *verdict_fields(const Verdict *verdict, int action);
const char *explain(const Verdict *verdict, const char *headline, const char *command);

/* policy.c: the settings in force, and the places that they speak of. */

enum { INTERCEPT_SHIMS, INTERCEPT_AUTO, INTERCEPT_GATE };

typedef struct {
    int version, mode, deny_unattended, intercept, redact, include_output, max_arg_length;
    int actions[RULE_COUNT];
    List sensitive_paths, safe_paths, allow_commands, block_commands;
    List always; /* kinds of question that were answered `w` in this workspace */
} Policy;

typedef struct {
    const char *cwd, *workspace, *home, *given_home, *tmp, *config, *path, *self;
    List guarded;   /* the guard's own files and directories */
    List processes; /* the guard's own process ids */
} Places;

extern Policy policy;
extern Places place;
void locate(const char *cwd, const char *workspace);
List policy_load(const char *file);
List policy_loosens(const char *file);
void policy_set(const char *key, const char *value);
const char *policy_value(const char *key);
const char *policy_yaml(int starter);
void policy_trust(const char *file);
int policy_remember(const char *kind);

/* classify.c and programs.c: the judge. */

typedef struct {
    const char *script; /* what to judge, or NULL for argv */
    List argv;
    const char *path;  /* the file that argv runs, where a door knows it */
    const char *label; /* what to show in place of a script that a hook made up */
    const char *cwd;
    const char *home; /* the caller's HOME, where a door knows it */
    int is_call;      /* a shell that carries the script is no finding, and script files are read */
} Request;

#define ELEVATORS "sudo doas su pkexec runuser"

enum { NO_ROW, IS_SHELL, IS_INTERPRETER, IS_WRAPPER, IS_BUILD_TOOL, IS_OTHER };

Verdict classify(const Request *request);
int program_class(const char *name);
const char *shell_script(List argv);
int is_sensitive(const char *path);
int is_temporary(const char *path);
const void *literal_word(void);

/* audit.c and redact.c: the log. */

const char *json_string(const char *text);
const char *json_list(List list);
const char *json_fields(const char *fields, ...) __attribute__((format(printf, 1, 2)));
const char *json_line(const char *fields, const char *more);
void log_open(const char *dir, const char *hex);
const char *log_event(const char *type, const char *fields);
int log_write(const char *events);
const char *exit_event(const char *command, unsigned long id, int status);
int is_secret_name(const char *name);
const char *redact(const char *text);
const char *loggable(const char *text);
List redact_arguments(List argv);

/* agents.c: what is known of each agent. */

typedef struct {
    const char *name, *programs;
    const char *envelope, *opener, *closer; /* a tool call, and where its command lies */
    const char *housekeeping, *settings;
    int seen_by_shims;
} Agent;

const Agent *agent_named(const char *name);
const Agent *agent_at(const char *cwd, const char *program);
const char *agent_command(const Agent *agent, const char *script);
int has_mark(const char *marks, const char *script);
const char *command_text(const Node *command);
List configured_commands(void);
void keep_agent_local(Request *request);
int agent_would_escape(const Agent *agent, List argv);

/* session.c: standing, approvals and the decision that every door asks for. */

/* What a process is to those it starts: they are calls, still wrapped, the agent's own or its
 * calls, its own whatever they are, or beneath. */
enum { ROLE_HOST, ROLE_WRAPPER, ROLE_AGENT, ROLE_HOUSEKEEPING, ROLE_CALL };

typedef struct {
    int role, standing, interactive, is_git;
    const Agent *agent;
    unsigned long approved; /* BIT(rule) for each that an approval named */
    unsigned long program;  /* a hash of its path, to know its #! interpreter by */
    unsigned long id, call; /* last, as they only label the log */
} Origin;

enum { PASS, REFUSE, WAIT, AGENT_ASKS };

#define UNREADABLE "a program whose arguments cannot be read"

typedef struct {
    int outcome;
    const char *text; /* the command as logged if it passed, else the explanation */
    Origin origin;
} Decision;

typedef struct {
    const char *id, *log;
    int terminal;       /* the line to the process that can ask a person, or 0 */
    int serial, answer; /* of the latest question */
    int channel, gated, no_setuid, agent_can_ask, hook_only;
    List configured; /* the commands in the user's own settings for the agents */
} Session;

extern Session session;
Decision decide(const Request *request, const Origin *from, const char *ticket);
Decision decide_hook(const Request *request, const char *agent, const char *ticket);
int tend_question(int withdraw);

/* terminal.c: the process that the person sees. It exchanges notes with the supervisor. */

enum { NOTE_QUESTION, NOTE_WITHDRAWN, NOTE_ANSWER, NOTE_SIGNAL, NOTE_STOPPED, NOTE_EXIT };

typedef struct {
    int kind, serial, value;
} Note;

void send_note(int fd, int kind, int serial, int value, const char *text);
const char *receive_note(int fd, Note *note);
int has_terminal(void);
int open_terminal(int *near);
int attend(int line);

/* run.c: `aq run` and its supervisor. */

int run(List argv);

/* shim.c: the shim door, and the channel to the supervisor that hooks share. */

int channel_open(const char *dir);
void channel_serve(void);
void make_shims(const char *dir);
const char *issue_token(const Origin *origin);
int session_is_alive(void);
Decision consult(const char *shims, const Request *request, const char *agent);
int shim(List argv);

/* gate.c: the exec gate. -DPORTABLE gives Linux the build that other systems get. */

#if defined(__linux__) && !defined(PORTABLE) && (defined(__x86_64__) || defined(__aarch64__))
#define HAS_GATE
int adopt_orphans(void);
int gate_install(int own_fd);
int gate_attach(pid_t child, int child_fd, const Origin *origin);
int gate_serve(int notified);
void gate_sweep(void);
#else
#define adopt_orphans() (-1)
#define gate_install(own_fd) (errno = ENOSYS, -1)
#define gate_attach(child, child_fd, origin) (-1)
#define gate_serve(notified) (-1)
#define gate_sweep() ((void)0)
#endif

/* hook.c, report.c, and preflight.c with its readers in detect.c and instructions.c. */

#define HOOKED_AGENTS "claude codex gemini cursor cline"

int hook(List operands);

/* The workspace, as the judge is told it while it reads a repository's files. */
#define NOWHERE "/parent/repository"

typedef void FileReader(const char *text, int line); /* the number of its first */

FileReader read_instructions, read_settings, read_sections, read_envrc, read_yaml, read_makefile,
    read_dockerfile, read_script, read_program;
extern const char *scanned_file; /* relative to the scanned directory */
void report_finding(const char *id, int line, const char *detail);
int affords(size_t script_length, int line);
const char *next_line(const char *text);
const char *trimmed_line(const char *text);
const Finding *findings_in(const char *script, int line);
int preflight(List operands);
void preflight_log(void);
int report(List operands);
