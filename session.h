/* All that stands between an agent and the judge, in the order of the files. A
 * file calls only those before it.
 *
 *   gate, shims, hook --request--> decide() --> judge --> verdict
 *                                     |  + origin + approvals
 *                                     +--> run, ask or refuse; log; back up
 */
#include "judge.h"

#define BIT(rule) (1UL << (rule))
#define BLOCKED_HEADLINE "Agent Quarantine blocked a command."

/* Who started a command. Zero is the one to which every rule applies. */
typedef enum {
    CALL,    /* the model asked for it */
    WRAPPED, /* a person typed it after `aq run` */
    BENEATH, /* a command that passed started it */
    OWN      /* the agent's own housekeeping */
} Origin;

/* What is asked for: to run a command, or to do this to a file. */
typedef enum {
    OP_RUN,
    OP_READ,
    OP_MAKE_DIR,
    OP_CREATE,
    OP_APPEND,
    OP_OVERWRITE,
    OP_REMOVE,
    OP_REPLACE, /* by renaming something to it */
    OP_MOVE
} Operation;

/* Where a person can be asked. The agent's own dialog is for a hook alone. */
typedef enum { NOWHERE_TO_ASK, IN_AGENTS_DIALOG, ON_TERMINAL } WhereToAsk;

typedef struct {
    const char *id, *log;
    pid_t supervisor, wrapped;
    const char *terminals; /* the person's own, parted by spaces */
    WhereToAsk where_to_ask;
    int gated; /* every exec is seen */
    int watches_changes, watches_reads;
    int no_setuid;
    int hook_only;
    unsigned long calls, questions, refusals; /* so far */
    char *latest_code;                        /* of a refusal */
} Session;

/* mask.c: what is a secret value, and hiding it. */

#define MAX_SECRET_VALUES 10000

/* A call's standard output or error, on its way through us. */
typedef struct {
    int from, to; /* or -1, once closed */
    char *held;   /* read, and perhaps the start of a value */
    size_t held_len;
    size_t shown; /* of that, after it had waited long enough */
    unsigned long held_since;
    char *out; /* masked, and waiting for the reader */
    size_t out_len, written;
    int is_terminal;
    struct termios settings; /* of the second terminal, as last seen */
} Stream;

typedef struct Relay {
    Stream streams[2];
    int ends[2]; /* that the call writes to */
    List names;  /* of the values that were masked, and are not yet logged */
    unsigned long call_id;
    pid_t pid;
    unsigned long
        restarted;  /* the path argument of an exec that is made again */
    int is_exiting; /* the call has printed all that it will */
    unsigned long exit_time;
    int (*refresh)(void); /* the values, before each use */
    void (*on_drained)(struct Relay *relay);
    struct Relay *next;
} Relay;

extern List secret_values;

int has_literal_secret(const char *text);
void add_secret_value(const char *value, const char *name);
const char *name_of_value(const char *value);
List names_defined_in(const char *path);
void add_secret_source(const char *path);
int learn_secret_values(void);

const char *known_mark_in(const char *text);
const char *masked(const char *text, List *names);
const char *without_secrets(const char *text);
const char *redact(const char *text); /* unless the policy says not to */
const char *loggable(const char *text);
List loggable_arguments(List argv);
Relay *open_relay(const int *fds);
Relay *find_relay(pid_t pid);
void await_drain(Relay *relay);
int poll_with_relays(struct pollfd *fixed, int count, int timeout);

/* audit.c: the log, and a verdict in words. */

/* How an ask was settled. The last group lets it run. */
typedef enum {
    NOT_ASKED,
    DENIED,
    DENIED_UNANSWERED,
    DENIED_UNATTENDED,
    DENIED_BY_MODE,
    ABANDONED,
    LEFT_TO_DIALOG,

    ALLOWED_BY_CODE, /* with `aq allow CODE` */
    ALLOWED_ONCE,
    ALLOWED_COMMAND_FOR_SESSION,
    ALLOWED_GRANTS_FOR_SESSION,
    ALLOWED_ALWAYS,
    LOW_RISK_BY_MODE,
    LOW_RISK_UNATTENDED,
    REMEMBERED_IN_SESSION,
    REMEMBERED_ALWAYS
} Resolution;

/* The lists name each rule that has the verdict's action, highest risk first.
 */
typedef struct {
    Action action;
    Risk risk;
    List rule_ids, reasons, safer;
} Summary;

extern Session session;
extern const char *const resolution_names[][2]; /* in the log, and in words */

Summary summary_of(const Verdict *verdict);
const char *explain(const Summary *summary, const char *headline,
                    const char *command);
const char *both_ends(const char *text, size_t limit);

const char *workspace_key(void);
const char *spare_log_directory(void);
int open_log(const char *dir, const char *hex);
const char *decision_lines(const char *type, Buf members, const char *command,
                           Resolution resolution, List grants);
int log_lines(const char *lines);
int log_event(const char *type, const Buf *members);
int is_for_model(const char *output);
void log_masked(unsigned long call_id, List names);
const char *log_failure(void);
const char *find_log(const char *session_id);
int read_log(const char *path, void (*visit)(const Tree *event));

/* backup.c: what the session has made, and saving a file before it changes. */

#define JOURNAL_FILE "journal.jsonl"
#define DATA_FILE "data"
#define UNDONE_FILE "undone"
#define DATABASE_FILES 4

typedef enum {
    FILE_OTHER, /* a device, a socket or a FIFO, or it is not known */
    FILE_ABSENT,
    FILE_PLAIN,
    FILE_LINK,
    FILE_DIRECTORY
} FileType;

typedef struct {
    FileType type;
    unsigned long mode, size;
    unsigned long digest; /* of its bytes or, if it is large, of its time */
} FileState;

/* The changes of one call. */
typedef struct {
    char *command;
    unsigned long call_id; /* in the log */
    long maker;            /* marks the files that the call makes */
    int is_running;        /* its end is still to be seen */
    int in_background;     /* it has ended, and a later call has begun */
    int foreseen; /* the judge names its files, as no watch sees them */
    int by_undo;
    struct Journal *journal; /* or NULL, while it has changed nothing */
} Backup;

extern const char *const file_type_names[], *const database_endings[];

FileState state_of(const char *path);
int same_state(FileState a, FileState b);
int is_database_file(const char *path, off_t offset);
pid_t database_user(const char *path);
const char *without_database_ending(const char *path);
const char *undo_directory(void);

List stored_calls(const char *key);
void expire_state(void);

int is_new_file(const char *path);
int is_new_tree(const char *path);
int is_worth_saving(const char *path);
void before_change(Backup *backup, Operation operation, const char *path,
                   pid_t pid);
void before_rename(Backup *backup, const char *from, const char *to);
void before_exchange(Backup *backup, const char *a, const char *b);
void before_link(Backup *backup, const char *from, const char *to);
void before_unwatched_command(Backup *backup, const Verdict *verdict);
const char *save_file(Backup *backup, const char *path);
unsigned long finish_backup(Backup *backup);
void finish_backups(int running_too);
const char *summary_of_changes(void);

/* approvals.c: what a person has allowed, and for how long. */

typedef enum { NEVER, FOR_SESSION, ALWAYS } Lifetime;

/* One that holds for a call, and so lives in the record of a process. */
typedef struct CallApproval {
    RuleId rule;
    Action action;           /* an approval of an ask does not lift a block */
    char *path;              /* the file or tree that it is for, or NULL */
    int is_shell_or_wrapper; /* then it passes only to commands that have this
                                rule */
    struct CallApproval *next;
} CallApproval;

List grants_needed(const Verdict *verdict);
int is_everyday_work(const Verdict *verdict);
Lifetime approval_of(const Finding *finding, const char *exact, List *grants);
int take_single_approval(const char *exact);
Resolution record_answer(const Tree *question, int letter, int is_waiting);
const char *storable(const char *text);
const char *target_path(const Finding *finding);
CallApproval *add_call_approval(CallApproval **list, RuleId rule, Action action,
                                const char *path);
void free_call_approvals(CallApproval **list);
int approves_path(const CallApproval *list, unsigned long rule_bits,
                  const char *path);
int approves_finding(const CallApproval *list, const Finding *finding);

/* question.c: the question in words, and the one that is open. */

#define VIEW_ALL 'v'

typedef struct {
    const char *asker; /* names who waits for the answer */
    const char *headline, *shown, *cwd;
    const char *call;  /* that it lies beneath, or NULL */
    const char *note;  /* on what a yes would mean, or NULL */
    const char *exact; /* the request, as a text that no other request has */
    Verdict open;      /* the findings that no approval covers */
} Question;

const char *store_refusal(const Question *question);
int ask_person(const Question *question, const char *type, const Buf *event,
               const char *command);
int still_waits(const char *asker, int serial);
Resolution take_answer(const Question *question, const char **words);
int current_question(const char **record);
void answer_question(int serial, int letter, const char *words);
void drop_question(const char *asker, Resolution why);

/* process.c: the processes that have passed, and their origins. */

/* What a program is to the watch. */
typedef enum {
    OTHER_PROGRAM,    /* none of the following: an archiver, a compiler */
    NEW_CODE,         /* inline, or from a file that the session made */
    OLD_CODE,         /* the project's, and all that it starts */
    INSTALLER,        /* an approved package manager */
    SYSTEM_INSTALLER, /* the system's, and all that it starts */
    VIEWER,           /* it only shows what it reads */
    SEARCH,
    GIT,
    GIT_ADD,
    GIT_ON_TRACKED, /* it compares, commits or checks out tracked files */
    AGENT,          /* the agent's own process */
    SANDBOX,        /* the agent's, which makes empty files to mount over */
    GUARD           /* this program */
} ProgramKind;

/* A process of which nothing is known is all zeros: its commands are calls. */
typedef struct Process {
    unsigned long id; /* in the log */
    char *command;    /* as logged */
    char *file;       /* that it runs */
    char *name;       /* by which it owns files, or "" */

    Origin origin;
    Origin children;      /* the origin of what it starts */
    int shells_are_calls; /* whatever that origin is: it may be an agent */
    int may_launch_agent;
    int interactive; /* it is a person's shell, or on the way to one */
    const Agent *agent;
    ProgramKind kind, childrens_kind;
    int is_shell_or_wrapper;
    int children_judged_as_calls; /* see defer_unknown() */
    NameSet programs;             /* that its script names, in that case */
    int is_masked;                /* what it prints goes to a model */
    int wants_terminal;           /* it is a shell with job control */
    CallApproval *approvals;
    unsigned long explained;    /* a bit for each rule */
    unsigned long calls_before; /* in the session, when it started */
    int has_children, has_made_call;

    /* Of the fields after `users`, only those in *call count. */
    struct Process *call;
    int users; /* how many point to this one, itself included */
    Backup backup;
    CallApproval *file_approvals;
    unsigned long denied; /* a bit for each rule */

    /* How its backend knows it. */

    pid_t pid;
    unsigned long started, checked;
    unsigned long old_image; /* until its exec is known to have succeeded */
    int is_admitted;         /* its next exec has been decided on */
    ino_t stderr_inode;
    int pidfd, has_ended;
    int exit_status; /* or -1, while it is not known */
    struct Process *next;
} Process;

typedef struct {
    Process *from;
    const char *asker; /* names who waits, if there is a question */
    Operation operation;

    Command command;  /* of OP_RUN; for a file, only its directory */
    const char *tool; /* an agent's tool, which the command stands for */

    const char *path;    /* of a file, with its links followed */
    const char *written; /* and without */
    int is_missing;
    pid_t thread, pid;      /* that makes the system call */
    const char *syscall;    /* its name */
    const char *unreadable; /* why its arguments cannot be read, or NULL */
    int is_other_user;
} Request;

Process *unknown_process(void);

const Agent *agent_at(const char *cwd, const char *program);
const char *script_in(const Command *command);
Process *identify(Command *command, const Process *from, Verdict *verdict);
Process *call_of(Process *process);
void before_call(Process *from);
void start_process(Process *process, const Request *request);
void end_process(Process *process, int status);
void release_process(Process *process);

/* watch.c: the rules for a file that a running program uses. */

extern const char *const operation_names[][2];

int is_about_secret(const Request *request);
int is_about_log(const Request *request);
int judge_file(const Request *request, Verdict *verdict, int *as_empty);
const char *approved_path(const Request *request, const Finding *finding);

/* decide.c: the decision. Zero refuses. */

typedef enum {
    REFUSE,
    WAIT,       /* a person is being asked; the backend asks again later */
    AGENT_ASKS, /* the agent's own dialog asks the person; for a hook alone */
    EMPTY_FILE, /* a search gets that in place of a secret */
    RESTARTED,  /* by the gate, for masking; it passes when it comes again */
    RUN
} Outcome;

typedef struct {
    Outcome outcome;
    const char *text; /* the explanation, unless it runs */
    int question;     /* the serial number of the one to wait for */
    RuleId rule;      /* the first of its verdict */
    Process *process; /* of a command that runs */
} Decision;

int is_unrecognized(const Finding *f);
Decision decide(const Request *request);
Decision decide_tool_call(const Request *request, const Agent *agent);

/* The gate, on Linux: a seccomp filter holds each exec, and each system call
 * that opens or changes a file, until the supervisor has answered it.
 * -DPORTABLE gives Linux the build that other systems get. */

#if defined(__linux__) && !defined(PORTABLE) &&                                \
    (defined(__x86_64__) || defined(__aarch64__))
#define HAS_GATE

#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>

/* What older C libraries lack. The numbers are the same on every machine. */
#ifndef O_PATH
#define O_PATH 010000000
#endif
#define NR_PIDFD_OPEN 434
#define NR_OPENAT2 437
#define NR_PIDFD_GETFD 438
#define RESOLVE_NO_SYMLINKS 0x04
#define RESOLVE_IN_ROOT 0x10

struct open_how {
    uint64_t flags, mode, resolve;
};

/* The C libraries disagree on the type of ioctl's request. */
#define control(fd, request, argument)                                         \
    syscall(SYS_ioctl, (long)(fd), (long)(request), argument)

/* seccomp.c: the filter, and receiving and answering a call that it holds. */

#define OPENS_NO_FILE (O_PATH | O_DIRECTORY)
#define OPENS_TO_CHANGE (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)

typedef enum {
    EXECS,
    OPENS,
    TRUNCATES,
    SHORTENS, /* a file that is open */
    REMOVES,
    RENAMES,
    LINKS,
    SYMLINKS,
    MAKES_DIR,
    SETS_HANDLER, /* for SIGCHLD */
    KILLS,        /* with SIGTERM or SIGKILL */
    BYPASSES,     /* it reaches files without a call that names them */
    REMOUNTS,     /* it changes what paths mean */
    TRACES,       /* a debugger attaches */
    HIDES         /* it closes the caller's memory to us */
} SyscallKind;

/* AT is the descriptor that PATH starts from, or the file if there is none. */
typedef enum {
    UNUSED,
    AT,
    PATH,
    OLD_AT,
    OLD_PATH,
    FLAGS,
    STRUCTURE,
    LENGTH,
    ARGV,
    ENVP,
    ARGUMENT_COUNT
} Argument;

/* A system call that is held. */
typedef struct {
    uint64_t id;
    pid_t thread;
    int is_32_bit;
    const char *name;
    SyscallKind kind;
    uint64_t argument[ARGUMENT_COUNT];
    int question; /* that it waits for */
} Syscall;

/* What the filter came to on this machine. */
typedef struct {
    int error; /* 0 if it is in place */
    int no_setuid;
    int holds_through_signals; /* from Linux 5.19 */
    Watch watch;
} Kernel;

extern Kernel kernel;
extern int listener;

int install_filter(void);
int receive_syscall(Syscall *held);
int is_still_held(const Syscall *held);
void continue_syscall(const Syscall *held);
void end_syscall(const Syscall *held, int result);
int give_descriptor(const Syscall *held, int fd, int number);

/* caller.c: the process behind a held call. */

typedef struct {
    int dir; /* the caller's descriptor, or AT_FDCWD */
    const char *text;
    int follows;     /* a link that is its last name */
    int dir_is_root; /* as with RESOLVE_IN_ROOT */
} PathArgument;

extern int mounts_differ;

const char *proc_path(pid_t pid, const char *name);
long proc_number(pid_t pid, const char *file, const char *name, int base);
pid_t process_id(pid_t thread);
int send_descriptor(int socket, int fd);
void receive_descriptors(int socket, int *fds, int count);
const char *caller_file(pid_t thread, int fd);
void look_before_hiding(pid_t thread);
const char *caller_directory(pid_t thread);
int write_memory(pid_t thread, uint64_t address, void *bytes, size_t len);
int read_memory(pid_t thread, uint64_t address, void *bytes, size_t len);
const char *caller_text(const Syscall *held, uint64_t address);
int caller_texts(const Syscall *held, uint64_t address, List *texts);
int resolve_path(PathArgument name, Request *path);
Process *process_behind(pid_t thread);
void track_process(Process *process, pid_t thread);
int sweep_processes(void);
long flags_of(pid_t thread, int fd);
ino_t stderr_inode(pid_t thread);
int write_now(int fd, const char *text);
int write_to_stderr(pid_t thread, const char *text, int even_if_overwritten);
void write_nearby(pid_t pid, const char *text);
int copy_of_output(pid_t thread, int fd);
int trace_caller(pid_t thread);
int borrow_descriptors(const Syscall *held, int error, int *fds, int count);
void resume_traced(pid_t pid, int status, int detaches);
void stop_tracing(pid_t pid);

/* gate.c: puts each held call to the decision, and answers it. */

int admit_to_gate(Process *process, pid_t child);
void take_traced_stop(pid_t pid, int status);
int serve_gate(int is_readable);
int sweep_gate(void);

/* Orphans then stay our descendants, whose memory Yama lets us read. */
#define adopt_orphans() prctl(PR_SET_CHILD_SUBREAPER, 1L, 0L, 0L, 0L)

#else
#define admit_to_gate(process, child) (-1)
#define take_traced_stop(pid, status) ((void)0)
#define serve_gate(is_readable) (-1)
#define sweep_gate() ((void)0)
#define adopt_orphans() (-1)
#endif

void enter_gate(int socket);
const char *open_gate(pid_t child, int socket, Watch *watch);

/* shim.c: the shims, and how they and hooks reach the supervisor. */

#define CHANNELS 4

void open_channels(const char *session_dir, struct pollfd *polled);
const char *issue_token(const Decision *decision);
void serve_channels(const struct pollfd *polled);
int is_session_open(const char *session_dir);
int is_inside_session(void);
const char *make_shims(const char *session_dir);
Decision ask_about_tool(const Request *request, const Agent *agent);
int fetch_secret_values(void);
void report_masked(List names);
int run_and_report(const char *path, List argv);
const char *shim_file(const char *started_as);
int shim(const char *file, List argv);

/* hook.c: an agent's hook. */

int hook(const Agent *of_agent);

/* terminal.c: the process that the person sees. */

/* What it and the supervisor send each other. */
typedef enum {

    MESSAGE_QUESTION,
    MESSAGE_WITHDRAWN,
    MESSAGE_ANSWER,
    MESSAGE_SIGNAL,     /* for the agent */
    MESSAGE_JOB_SIGNAL, /* for its whole job, as a terminal would send it */
    MESSAGE_STOPPED,
    MESSAGE_EXIT
} MessageType;

enum { TYPE_FIELD, NUMBER_FIELD, TEXT_FIELD };

void send_typed(int fd, MessageType type, int number, const char *text);
int has_terminal(void);
int open_terminal(int *master_end);
int ask_on_terminal(const Tree *question);
int relay_terminal(int socket);

/* run.c: the supervisor. */

typedef struct {
    const char *words; /* with the cause, if it is a fallback */
    Watch watch;
    const char *why_no_gate, *why_less_watch; /* or NULL */
} Backend;

typedef struct {
    int requires_watch, fail_on_refusal;
} RunOptions;

Backend available_backend(void);
List running_sessions(void);
int run_nested(List argv);
int run_session(List argv, const RunOptions *given);

/* install.c, preflight.c, report.c and undo.c: one command each. */

void print_hook_setup(const Agent *agent);
void install_hook(const Agent *agent);
void uninstall_hook(const Agent *agent);
const char *hook_gaps(const Agent *agent);
const char *hook_fault(const Agent *agent);

int preflight(const char *path, int as_json, const char *fail_on);
void log_preflight(int quietly);
void report(const char *name, const char *output);
int undo(const char *id, int only_lists, int force);
