/* The record layer: verdicts in words, the log, and the undo store. It writes
 * down what it is told, and decides nothing. */
#include "judge.h"

/* redact.c: keeps secrets out of what is written. */

const char *redact(const char *text);
const char *redact_piece(const char *piece, const char *command);
const char *loggable(const char *text);
List redact_arguments(List argv);

/* explain.c: a verdict in words. */

#define BLOCKED_HEADLINE "Agent Quarantine blocked a command."

/* The lists name each rule that has the verdict's action, highest risk first.
 */
typedef struct {
    Action action;
    Risk risk;
    List rule_ids, reasons, safer;
} Account;

Account account_of(const Verdict *verdict);
const char *explain(const Account *account, const char *headline,
                    const char *command);

/* event.c: the log's events, each to a line and back. */

/* Who asked. The decision says what each means for the rules. */
typedef enum {
    CALL,    /* the model asked for it */
    WRAPPED, /* a person typed it after `aq run` */
    BENEATH, /* a command that passed started it */
    OWN      /* the agent's own housekeeping */
} Standing;

/* How an ask was settled. */
typedef enum {
    UNSETTLED,
    DENIED,
    DENIED_UNANSWERED,
    DENIED_UNATTENDED,
    DENIED_BY_MODE,
    ABANDONED, /* the caller went away while it waited */
    LEFT_TO_AGENT,
    ALLOWED_BY_CODE, /* a person answered with `aq allow` */
    ALLOWED_ONCE,
    ALLOWED_COMMAND_FOR_SESSION,
    ALLOWED_KIND_FOR_SESSION,
    ALLOWED_KIND_ALWAYS,
    REMEMBERED_IN_SESSION,
    REMEMBERED_IN_WORKSPACE,
    LOW_RISK_BY_MODE,
    LOW_RISK_UNATTENDED,
    APPROVAL_COUNT
} Approval;

typedef enum {
    EVENT_DAMAGED, /* only ever read: the line is no event, and detail says why
                    */
    EVENT_FOREIGN, /* only ever read: a type that this version does not know */
    EVENT_SESSION_START,
    EVENT_PREFLIGHT_FINDING,
    EVENT_COMMAND_DECISION,
    EVENT_APPROVAL_DECISION,
    EVENT_COMMAND_EXIT,
    EVENT_FILE_DECISION,
    EVENT_FILES_CHANGED,
    EVENT_TOOL_USE, /* a tool that a hook was shown, and had nothing to judge */
    EVENT_SESSION_END
} EventType;

/* Each type has some of the fields. In an event that was read, no text is
 * NULL. */
typedef struct {
    EventType type;
    const char *session_id, *timestamp; /* the writer sets these itself */
    const char *command;
    List argv;
    const char *executable; /* the file that was really run */
    const char *cwd;
    Action action; /* what took effect: ALLOW or BLOCK */
    Risk risk;
    List rule_ids, reasons;
    List grants; /* that let it pass, or that an answer gave */
    const char *detail;
    Standing standing;
    Approval approval;
    const char *approval_text; /* as read, known to this version or not */
    int exit_status;
    unsigned long id, parent_id, call_id; /* 0 is none */

    const char *path, *operation; /* of a file_decision */
    unsigned long pid;

    List written, removed, not_kept;     /* the first few of files_changed */
    unsigned long files, files_not_kept; /* how many there are in all */
    unsigned long undo_id;
} Event;

const char *approval_name(Approval approval);
const char *timestamp_of(time_t moment);
const char *event_line(const Event *event, const char *session_id);
Event read_event(const char *line);

/* audit.c: the session's log file. Each function that returns an int gives -1
 * on failure, and log_failure() then says why. */

typedef struct {
    const char *id, *path;
} Log;

extern Log session_log;

int log_open(const char *dir, const char *hex);
int log_events(const Event *events, int count);
int log_event(const Event *event);
const char *log_failure(void);

/* log-reader.c: finds a log, and reads it. */

typedef struct {
    FILE *in;
    long line_number;
    char *line;
    size_t room;
    Mark mark;
} LogReader;

const char *usual_log_directory(void);
const char *find_log(const char *session_id);
int next_event(LogReader *reader, Event *event);

/* undo-calls.c: the doors' way to the undo store, which follows the open calls.
 * Nothing here fails or refuses: what cannot be kept is logged. A call is known
 * by its id in the log, and paths are absolute, with their links resolved but
 * for the last. Those outside the workspace, build output and git's data are
 * passed over, as is everything if the policy has no undo. */

#define OWN_EDITS 0UL /* in place of a call: the agent itself does it */

typedef enum {
    MADE_BY_COMMAND,
    MADE_BY_WRAPPED, /* which is an agent, if a call follows */
    MADE_BY_AGENT /* a hook names the agent's tool: OWN_EDITS are this call's */
} CallKind;

/* What is about to happen to a path, which need not exist. */
typedef enum {
    WILL_WRITE,   /* it is opened to write, truncated, created or linked */
    WILL_APPEND,  /* it is opened with O_APPEND, and not truncated */
    WILL_REMOVE,  /* it is unlinked, or is an empty directory that goes */
    WILL_REPLACE, /* something is renamed to it */
    WILL_MOVE     /* it is renamed, with all that is in it */
} Change;

void undo_end_edits(void); /* before a call is logged, as they came first */
void undo_begin_call(unsigned long call, const char *command, CallKind kind);
void undo_keep(unsigned long call, const char *path, Change change);
void undo_keep_named(unsigned long call, List paths); /* a verdict's changes */
void undo_end_call(unsigned long call);
void undo_end_all(void);
const char *undo_summary(void); /* whole lines, or "" if no file changed */

/* The rest is what the record's own files share, and `aq undo` with them. */
#ifdef INSIDE_RECORD

/* The inside of the record layer, most of which is the undo store. */
#include <search.h>

/* fields.c: a struct as a line of JSON, and back. */

/* How a value of an enum is spelled. Each table ends in a NULL name. */
typedef struct {
    int value;
    const char *name;
} Name;

typedef enum {
    AS_TEXT,   /* a const char *, in the arena */
    AS_BYTES,  /* a char * from keep_text(), which need not be UTF-8 */
    AS_NAME,   /* an enum */
    AS_TIME,   /* a struct timespec */
    AS_LIST,   /* a List */
    AS_NUMBER, /* an unsigned long */
    AS_INT
} MemberType;

/* Each table ends in a NULL key. */
typedef struct {
    const char *key;
    MemberType type;
    size_t offset;
    const Name *names; /* of an enum */
} Member;

const char *name_of(const Name *table, int value);
int value_named(const Name *table, const char *name);
const char *exact_time(const struct timespec *moment);
void add_members(Buf *out, const Member *table, const void *record);
void read_members(const Tree *object, const Member *table, void *record);

/* path-set.c: a set of paths. */

#define MAX_PATHS 25000

typedef struct {
    void *root; /* for tsearch() */
    long count;
} PathSet;

int has_path(const PathSet *set, const char *path);
void add_path(PathSet *set, const char *path);
void remove_path(PathSet *set, const char *path);
const char *take_path(PathSet *set);

/* file-state.c: what a file is at one moment, and copying its bytes. */

#define LARGE_FILE MIB /* above this, to read or copy a file is not cheap */

typedef enum {
    FILE_OTHER, /* a device, a socket or a FIFO, or it could not be examined */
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

unsigned long digest_of_text(const char *text);
FileState state_without_bytes(const struct stat *info);
FileState state_of(const char *path);
int same_state(FileState a, FileState b);
const char *link_target(const char *path);
int copy_bytes(int from, int to, unsigned long size, unsigned long *digest);
int open_to_read(const char *path);
int enter_directory(int parent, const char *name, int mode);
int is_earlier(struct timespec a, struct timespec b);

/* undo-store.c: where calls and spare logs lie, and how long they stay. */

#define STORE_LIMIT (1024UL * MIB)
#define JOURNAL_FILE "journal.jsonl"

const char *undo_directory(void);
const char *spare_log_directory(void);
List stored_calls(void); /* the workspace's directories, the latest first */
unsigned long call_number(const char *dir);
const char *new_call_directory(void);
void remove_call(const char *dir);
void prune_by_age(void);
void prune_after(const char *dir);

/* undo-journal.c: the undo store's format. A journal lists what one call
 * changed. */

typedef enum {
    NOT_KEPT,
    KEPT_AS_COPY,
    KEPT_AS_LINK,  /* a large file that lost its only name */
    KEPT_AS_LENGTH /* a large file that only grew */
} Keeping;

typedef struct {
    char *path; /* in the workspace */
    FileState before, after;
    struct timespec modified; /* this and its owners: before the call */
    unsigned long owner, group;
    Keeping how;
    unsigned long where; /* a copy's offset in the data, or a link's name */
    char *target;        /* of a symbolic link */
    char *why_not_kept;
    struct timespec until; /* a later change is not the call's */
} KeptFile;

typedef struct {
    unsigned long id; /* 0 until it is on disk */
    int version;
    char *dir, *workspace, *command, *session_id;
    struct timespec began;
    int foreseen; /* the judge named the files, and no watch saw them */
    int by_undo;  /* it holds what an undo replaced */
    int ended;    /* so that each file's `after` is known */

    KeptFile **files;
    long count;
    void *by_path; /* the same files, for tsearch() */

    /* While it is written. */
    int is_open, lines_fd, data_fd;
    unsigned long size; /* of the bytes that are kept */
    int error;          /* of a write that failed */

    char *damage; /* the first that reading it met, in words, or NULL */
} Journal;

KeptFile *find_kept(const Journal *journal, const char *path);
KeptFile *add_kept(Journal *journal, const char *path);
void create_journal(Journal *journal);
void write_heading(Journal *journal);
void write_kept(Journal *journal, const KeptFile *file);
void read_journal(Journal *journal, const char *dir);
void close_journal(Journal *journal);
const char *kept_bytes(const Journal *journal, const KeptFile *file);
void mark_undone(const char *dir);
int is_undone(const char *dir);

/* undo-keep.c: puts a file in a journal, before it is changed. */

typedef enum { END_UNSEEN, END_SEEN } Ending;

KeptFile *keep_file(Journal *journal, const char *path, const struct stat *info,
                    Change change);
int is_later_change(const KeptFile *file);
int call_changed(const KeptFile *file);
void look_at_result(KeptFile *file, Ending ending);
void end_journal(Journal *journal, Ending ending);

/* undo-restore.c: puts a call's files back. */

typedef enum {
    LEFT_AFTER_ERROR,
    LEFT_AS_CHANGED,
    BEYOND_RECALL, /* it was not kept, or what was kept is damaged */
    ALREADY_THERE,
    RESTORED
} Restoral;

typedef struct {
    Restoral result;
    const char *cause;
} Attempt;

Attempt restore_file(const Journal *journal, const KeptFile *file, int force,
                     Journal *replaced);
void restore_mode(const KeptFile *directory);

#endif
