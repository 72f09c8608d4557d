/* The decision layer: verdict + standing + what a person has allowed = outcome.
 * A door lets a command run only if it gets PASS from here. It knows nothing of
 * the doors. */
#include "record.h"

/* outcome.c: the decision itself, as pure functions. Read it first. */

typedef enum {
    REFUSE,
    WAIT,       /* a person is being asked: the door holds it, and comes back */
    AGENT_ASKS, /* the agent puts a question of its own */
    PASS
} Outcome;

/* How far earlier answers cover a verdict, from the least to the most lasting.
 * A verdict is covered as well as its least covered ask. */
typedef enum {
    NOT_COVERED,
    COVERED_ONCE, /* by `aq allow`, which alone can also cover a block */
    COVERED_FOR_SESSION,
    COVERED_ALWAYS
} Cover;

typedef enum { ASK_NOBODY, ASK_AGENT, ASK_PERSON } Asker;

typedef struct {
    Action action; /* the verdict's, once standing has had its say */
    Cover cover;
    Risk risk; /* the highest of the asks that are not covered */
    Action mode;
    Unattended unattended;
    Asker asker;
} Situation;

typedef enum {
    ANSWER_DENY,
    ANSWER_ONCE,
    ANSWER_COMMAND, /* this exact command, for the session */
    ANSWER_GRANTS,  /* the grants shown, for the session */
    ANSWER_ALWAYS   /* the grants shown, in this repository */
} Answer;

Approval approval_in(const Situation *situation);
Approval approval_by(Answer answer);
Outcome outcome_of(Action action, Approval approval);

/* agents.c: what is known of each agent. */

typedef struct {
    const char *name;
    const char *programs;         /* patterns for its path */
    const char *const *envelopes; /* patterns for the script of a tool call */
    const char *opener;           /* what the command follows in one */
    const char *(*unwrap)(const char *after_opener); /* gives that, or NULL */
    const char *const *housekeeping; /* patterns for its own scripts */
    const char *settings;            /* its file of hooks, under home */
    enum { MISSED_BY_SHIMS, SEEN_BY_SHIMS } shims;

    /* When it loads .env for its own settings: before it starts any program, or
     * before its first call. Those that take so long keep .env from their own
     * tools. */
    enum { LOADS_NO_ENV, LOADS_ENV_FIRST, LOADS_ENV_BEFORE_CALLS } env;
    const char *search_threads; /* patterns for those that read every file */
} Agent;

const Agent *agent_named(const char *name);
const Agent *agent_at(const char *cwd, const char *program);
const char *agent_command(const Agent *agent, const char *script);
int is_enveloped_housekeeping(const char *command);
int is_housekeeping(const Agent *agent, const char *script);
const char *command_text(const Tree *command);
List configured_commands(void);
void keep_agent_local(Request *request);
int agent_would_escape(const Agent *agent, List argv);

/* standing.c: who is asking, and which rules that spares, as pure functions. */

/* What a process is to those that it starts. */
typedef enum {
    ROLE_HOST,         /* they are calls */
    ROLE_WRAPPER,      /* they are still what the person typed */
    ROLE_AGENT,        /* they are its calls, or its own */
    ROLE_HOUSEKEEPING, /* they are its own, but for a call's envelope */
    ROLE_CALL          /* they are beneath */
} Role;

/* The rules that an approval named, a bit for each. */
typedef struct {
    unsigned long asks;
    unsigned long blocks; /* lifted for one run, by `aq allow` */
} Leave;

/* What a door keeps of a process that passed, and hands back with each request
 * that comes from beneath it. All zeros is a stranger: every rule applies. */
typedef struct {
    Role role;
    Standing standing;
    const Agent *agent;
    Leave approved;  /* for all that it starts, at any depth */
    Leave shown;     /* by a shell's script: for the commands that have them */
    int interactive; /* it is a person's shell, or on the way to one */
    int is_git;
    unsigned long program;  /* a hash of its path, to know its interpreter by */
    unsigned long id, call; /* in the log: its own, and its call's */
} Origin;

/* What a program that an agent starts looks like. */
typedef enum {
    AS_CALL,         /* a tool call's envelope, or what could be the model's */
    AS_SHELL,        /* any other shell */
    AS_HOUSEKEEPING, /* one of the agent's own scripts, or git */
    AS_PROGRAM
} Guise;

/* What a command that is not the agent's own may go on to start. */
typedef enum {
    STARTS_HELPERS,  /* only what serves it: a compiler, a filter */
    STARTS_COMMANDS, /* those that it names, each of which a door will see */
    STARTS_UNKNOWN,  /* it is code, and could be an agent without a row */
    STARTS_CALLS     /* it launches a known agent, or is a person's shell */
} Starts;

Role role_under(Role parent, Guise guise);
Standing standing_of(Role parent, Role own);
Role role_of_command(Standing standing, Starts starts);
void add_leave(Leave *leave, const Finding *finding);
int has_leave(const Origin *from, const Finding *finding);
int is_spared(const Finding *finding, const Origin *self, const Origin *from);

/* answers.c: what a person has allowed, for good or for a while. */

/* What is asked about. An answer is for this, and for nothing else. */
typedef struct {
    const char *repository, *session_id;
    const char *exact; /* the command, its directory and its rules */
    List grants;       /* none, if any part has none */
} Subject;

typedef struct {
    Cover cover;
    Verdict open; /* the findings that are not covered, or a block's */
    List grants;  /* that cover the others */
} Coverage;

List grants_needed(const Verdict *verdict);
void apply_grants(Verdict *verdict);
Coverage coverage_of(const Verdict *verdict, const char *exact);
Answer remember_answer(Answer answer, const Subject *subject);
int store_answer(Answer answer, const Subject *subject);

/* question-text.c: the question, in words. */

#define SEE_WHOLE 'v'

typedef struct {
    const char *text;
    const char *letters; /* of the choices that it offers */
} Page;

typedef struct {
    Page brief; /* it fits 80 by 24 */
    Page whole; /* after SEE_WHOLE */
} Question;

typedef struct {
    const char *headline, *shown, *cwd;
    const char *call; /* that it lies beneath, or NULL */
    Verdict open;
} Scene;

Question question_about(const Scene *scene);
Answer answer_of(int letter);

/* question.c: the one question that is open. A door that was told to WAIT calls
 * still_waits() at least once a second, and when that gives 0, asks again. If
 * it stops calling, the question is withdrawn. */

typedef struct {
    Approval approval; /* UNSETTLED while there is no answer */
    const char *words; /* that came with a denial */
} Reply;

void ask_person(const char *ticket, const Subject *subject, const Scene *scene,
                const Event *event);
int take_reply(const char *ticket, const char *exact, Reply *reply);
int still_waits(const char *ticket);
int open_question(Question *question); /* returns its serial, or 0 if none */
void give_answer(int serial, Answer answer, const char *words);
void abandon_question(const char *ticket); /* its asker has gone */
void withdraw_question(void);
int questions_asked(void);

/* refusals.c: refusals that `aq allow` can answer, each by a short code. */

typedef struct {
    const char *code, *workspace;
    Subject subject;
    Question question;
} Refusal;

const char *file_refusal(const Subject *subject, const Scene *scene);
int find_refusal(const char *code, Refusal *found); /* NULL: the latest */
void close_refusal(const char *code);

/* settle.c: from a verdict to its outcome, for every door. */

typedef struct {
    Asker asker;
    int gated;           /* every exec is seen */
    int watches_changes; /* and every change to a file */
    int watches_reads;   /* and every file that is read */
    int no_setuid;
    int hook_only;
    int fail_on_refusal;
    List configured; /* the commands in the user's settings for the agents */
    unsigned long calls, refusals; /* so far */
    char *latest_code;
} Session;

extern Session session;

/* Something to settle: a command, a tool call, or a file that is opened. */
typedef struct {
    Verdict verdict;      /* what standing spares is already ALLOW */
    const char *shown;    /* in words, exactly: an answer is for this text */
    const char *ticket;   /* names the asker, for as long as it waits */
    const char *obstacle; /* why it cannot be let through at all, or NULL */

    /* For the log: its type, cwd and call_id, and what else the door knows.
     * What was decided, and a command's id, are added here. */
    Event event;
} Matter;

typedef struct {
    Outcome outcome;
    const char *text; /* if it passed, as it was logged; else the explanation */
    Origin origin;    /* of a command that passed */
    Verdict verdict;
    Approval approval;
} Decision;

Decision settle(const Matter *matter);

/* decide.c: commands and tool calls. */

typedef struct {
    const char *agent; /* the hook's */
    const char *script;
    const char *label; /* of a built-in tool, which the script stands for */
    const char *cwd;
} ToolCall;

Decision decide(const Request *request, const Origin *from, const char *ticket);
Decision decide_tool_call(const ToolCall *call, const char *ticket);
void note_exit(const Origin *origin, const char *command, int status);

/* access.c: the watch's two tables, as pure functions: who may read a sensitive
 * file, and what a change gets. */

typedef enum {
    ANY_PROGRAM,      /* none of the following: an archiver, a compiler */
    NEW_CODE,         /* inline, or from a file that the session made */
    PROJECTS_CODE,    /* and all that it starts */
    INSTALLER,        /* an approved package manager */
    SYSTEM_INSTALLER, /* the system's, and all that it starts */
    VIEWER,           /* it only shows what it reads */
    SEARCH,
    GIT,
    GIT_ON_TRACKED, /* it compares, commits or checks out tracked files */
    AGENTS_TOOL,    /* the agent's own process */
    STARTING_AGENT, /* the same, while it loads its settings */
    AGENTS_SANDBOX, /* it makes empty files to mount over */
    GUARD_ITSELF
} Doer;

/* Where a file lies. */
typedef enum {
    ELSEWHERE,
    AMONG_PROGRAMS, /* where package managers install */
    IN_WORKSPACE,
    IN_TOOL_STATE,
    IN_SCRATCH /* build output, or the temporary directory */
} Site;

/* What a file is. */
typedef enum {
    GUARD_FILE, /* ours, or an agent's hooks and permissions */
    SESSION_LOG,
    STARTUP_FILE,
    DISK,
    SECRET_FILE,
    GIT_DATA,
    PLAIN_FILE
} FileClass;

typedef struct {
    Doer doer;
    FileClass file;
    Site site;
    int is_its_own;     /* the file belongs to that program */
    int is_named;       /* by an approval of this kind of access */
    int loses_old_file; /* a change removes or overwrites one from before */
} Access;

typedef enum { BY_RULE, AS_EMPTY, LET_BE } Handling;

typedef struct {
    Handling handling;
    RuleId rule; /* that applies, or under which it is logged */
} Ruling;

int is_git(Doer doer);
Ruling ruling_on_secret(const Access *access);
Ruling ruling_on_change(const Access *access);
