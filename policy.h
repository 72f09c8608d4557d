/* The policy: the rules, the settings, the places that they speak of, what a
 * person has stored (policy.c), and what is known of each agent (agents.c). */
#include "util.h"

#define VERSION "0.4.0"
#define POLICY_FILE "agent-quarantine.yaml"
#define LOG_DIR ".agent-quarantine"
#define SHIM_DIRS "*/aq-*/shims"

/* The rules. Both scales run from the worst down, so that zero refuses. */

typedef enum { BLOCK, ASK, ALLOW } Action;
typedef enum { CRITICAL, HIGH, MEDIUM, LOW } Risk;

/* A verdict names its rules of one risk in this order. */
typedef enum {
    REMOTE_SCRIPT,
    ROOT_REMOVAL,
    REVERSE_SHELL,
    DISK_DESTRUCTION,
    CREDENTIAL_READ,
    FORCE_PUSH,
    PRIVILEGED_CONTAINER,
    PERSISTENCE,
    TAMPER,
    POLICY_BLOCK,
    DECODED_CODE,
    INFRASTRUCTURE,
    IRREPLACEABLE,
    DISCARD_WORK,
    RECURSIVE_DELETE,
    SECRET_PRINT,
    DNS_TXT,
    CONTAINER,
    INSTALL,
    PRIVILEGE,
    NETWORK,
    OUTSIDE_WRITE,
    INLINE_CODE,
    SHELL,
    PROJECT_CODE,
    UNKNOWN,
    EDIT,
    READ_ONLY,
    RULE_COUNT
} RuleId;

typedef struct {
    const char *id;
    Action action; /* unless a policy says otherwise */
    Risk risk;
    enum { APPLIES_BENEATH, QUIET_BENEATH } beneath; /* a command that passed */
    const char *reason, *safer;
} Rule;

extern const Rule rules[RULE_COUNT];
extern const char *const action_names[], *const risk_names[];

Action stricter(Action a, Action b);
List rule_ids(void);

/* The settings in force. These too run from the strictest to the loosest. */

typedef enum { INTERCEPT_GATE, INTERCEPT_AUTO, INTERCEPT_SHIMS } Intercept;
typedef enum { WATCH_ALL, WATCH_CHANGES, WATCH_OFF } Watch;

typedef struct {
    int version;
    Action mode;
    int allows_low_risk_unattended;
    Intercept intercept;
    Watch watch;
    int undo, mask, redact, include_output, max_arg_length;
    Action actions[RULE_COUNT];
    List sensitive_paths, safe_paths, allow_commands, block_commands;
    List allow_hosts; /* names or globs */
} Policy;

typedef struct PolicyFile {
    const char *path, *text;
    int trusted;
    List ignored; /* its settings that would have loosened the policy */
    int has_gone; /* and still holds for this conversation */
    struct PolicyFile *next;
} PolicyFile;

extern Policy policy;
extern PolicyFile *policy_files; /* in the order that they were applied */
extern const char *const watch_names[], *const unattended_names[];

void load_policy(const char *named);
int load_conversation_policy(const char *conversation);
void set_policy(const char *key, const char *text);
List policy_loosens(const char *path);
const PolicyFile *trust_policy(const char *path, const char *text);
const char *trust_command(const PolicyFile *file);
const char *distrust_of(const PolicyFile *file);
const char *policy_yaml(int as_starter);

/* The places that the rules speak of. */

typedef struct {
    const char *cwd, *workspace, *home, *tmp;
    const char *repository; /* what the workspace shares with its worktrees */
    const char *given_home; /* with its links not followed, or NULL */
    const char *config;     /* the directory of the user's policy and grants */
    const char *state;      /* the directory of backups and refusals */
    const char *path;       /* the first PATH, with a colon at each end */
    const char *self;       /* this program, where a command needs it */
    List guarded;           /* the guard's own files and directories */
    List processes;         /* the guard's own process ids */
} Places;

extern Places place;

void locate(const char *cwd, const char *workspace);
const char *find_program(const char *name, const char *path);

/* The stores: private files with one JSON record on each line. A record has an
 * owner, such as a repository, and a value. NULL matches any of either. */

typedef enum {
    STORE_TRUSTED,
    STORE_GRANTS,
    STORE_APPROVALS, /* 0.2.0 wrote it, and nothing is added to it */
    STORE_PASSES,
    STORE_REFUSALS
} Store;

const Tree *find_records(Store store, const char *owner, const char *value);
int add_record(Store store, const char *owner, const char *value, Buf members);
int drop_records(Store store, const char *owner, const char *value);
void name_damaged_records(void);
void expire_records(void);

/* Agents. */

/* Each text is JSON. In an entry of the settings, AQ stands for our command
 * and a tab for one level of indentation. In an answer, TEXT is the reason. */
typedef struct {
    const char *const *events; /* pairs of an event and its entry */
    const char *refuse;
    const char *ask;    /* NULL where that would run the call, or hang */
    const char *pass;   /* which leaves it to the agent's own permissions */
    const char *notify; /* passes too, and shows the person a text */
    const char
        *replace; /* a tool's result by TEXT, or by RESULT in its own shape */
    const char *unmasked; /* what the hook cannot mask, in words, or NULL */
} HookProtocol;

enum {
    MISSED_BY_SHIMS = 1,    /* it starts its shells by their paths */
    LOADS_ENV_FIRST = 2,    /* it reads .env before it starts any program */
    LOADS_ENV_EARLY = 4,    /* or before its first call */
    HANGS_ON_KILL = 8,      /* if a child that it is starting is killed */
    HAS_DAEMON = 16,        /* a shared server may run its commands */
    READS_STRICT_JSON = 32, /* it ignores settings that have comments */
    MUST_TRUST_HOOK = 64,   /* in its own interface */
    WANTS_VERSION = 128,    /* in its file of hooks */
    DECODES_PATHS = 256     /* after its hook has seen them */
};

typedef struct {
    const char *name;
    const char *programs; /* patterns for its path */
    int traits;
    const char *search_threads; /* patterns for those that read every file */

    const char *const *envelopes; /* patterns for the script around a call */
    const char *opener;           /* what the command follows in one */
    const char *(*unwrap)(const char *after_opener); /* gives it, or NULL */
    const char *const *housekeeping; /* patterns for its own scripts */

    const char *directory; /* of its settings, under home */
    const char *variable;  /* NAME, or NAME/SUBDIRECTORY, that moves it */

    const HookProtocol *hook; /* or NULL */
    const char *hook_file;    /* in that directory */
    const char *after_install;
} Agent;

extern const Agent agents[]; /* ends in a NULL name */

const Agent *agent_named(const char *name);
const Agent *agent_with_path(const char *path);
const char *agent_directory(const Agent *agent);
int is_second_shell(const char *script);
const char *enveloped_command(const Agent *agent, const char *script,
                              List argv);
int is_housekeeping(const Agent *agent, const char *script, int was_enveloped);
int wants_daemon(const Agent *agent, List argv);
int has_running_daemon(const Agent *agent);
const char *command_text(const Tree *command);
void read_users_agent_settings(void);
