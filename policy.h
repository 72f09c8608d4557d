/* The policy layer: the rules, the settings, the places that they speak of, and
 * what a person has stored. It knows nothing of the shell. */
#include "formats.h"

#define VERSION "0.3.0"
#define POLICY_FILE "agent-quarantine.yaml"
#define LOG_DIR ".agent-quarantine"
#define SHIM_DIRS "*/aq-*/shims"

/* rules.h and rules.c: the rules. Both scales run from the worst down, so that
 * what was never set refuses. */

typedef enum { BLOCK, ASK, ALLOW } Action;
typedef enum { CRITICAL, HIGH, MEDIUM, LOW } Risk;

/* Whether a rule still asks beneath a command that passed. */
typedef enum { APPLIES_BENEATH, QUIET_BENEATH } Beneath;

#define RULE(name, id, action, risk, beneath, reason, safer) name,
typedef enum {
#include "rules.h"
    RULE_COUNT
} RuleId;
#undef RULE

typedef struct {
    const char *id;
    Action action; /* unless a policy says otherwise */
    Risk risk;
    Beneath beneath;
    const char *reason, *safer;
} Rule;

extern const Rule rules[RULE_COUNT];

const char *action_name(Action action);
const char *risk_name(Risk risk);
Action stricter(Action a, Action b);
int find_rule(const char *id, RuleId *found);
const char *rule_ids(void);

/* settings.c: the policy in force, and the table of its settings. */

/* Like actions, these run from the strictest to the loosest. */
typedef enum { INTERCEPT_GATE, INTERCEPT_AUTO, INTERCEPT_SHIMS } Intercept;
typedef enum { WATCH_ALL, WATCH_CHANGES, WATCH_OFF } Watch;
typedef enum { UNATTENDED_DENY, UNATTENDED_ALLOW_LOW_RISK } Unattended;

typedef struct {
    int version;
    Action mode;
    Unattended unattended;
    Intercept intercept;
    Watch watch;
    int watch_by_name; /* --watch chose it */
    int undo;
    int redact, include_output, max_arg_length;
    Action actions[RULE_COUNT];
    List sensitive_paths, safe_paths, allow_commands, block_commands;
    List allow_hosts; /* names or globs */
} Policy;

typedef struct {
    const char *word; /* NULL ends a table */
    int value;
} Choice;

/* Which change of a setting only a trusted file may make. */
typedef enum {
    ANY_IS_LOOSER,
    HIGHER_IS_LOOSER,
    LOWER_IS_LOOSER,
    NONE_IS_LOOSER
} Looser;

typedef struct {
    const char *key;       /* SECTION.NAME, if it stands in a section */
    List *list;            /* the policy's, if the setting adds texts to one */
    int *value;            /* or else the policy's number or enum */
    const Choice *choices; /* for that, or NULL if it is a number */
    Looser looser;
    const char *comment; /* for the starter policy */
} Setting;

#define RULES_SECTION "rules"
#define DESTRUCTIVE_KEY "commands.destructive" /* it sets two rules */

extern Policy policy;
extern const Setting setting_table[]; /* ends in a NULL key */

void policy_reset(void);
Setting rule_setting(RuleId rule);
int find_setting(const char *key, Setting *found);
int parse_setting(const Setting *setting, const char *text, int *value);
const char *expected_of(const Setting *setting);
int would_loosen(const Setting *setting, int value);
const char *setting_text(const Setting *setting);
void policy_set(const char *key, const char *text);
const char *policy_value(const char *key);

/* places.c: the places that the rules speak of. */

typedef struct {
    const char *cwd, *workspace, *home, *tmp;
    const char *repository; /* what the workspace shares with its worktrees */
    const char *given_home; /* with its links not followed, or NULL */
    const char *config;     /* the directory of the user's policy and stores */
    const char *state;      /* the directory of what is kept for undo */
    const char *path;       /* the first PATH, with a colon at each end */
    const char *self;       /* this program, where a command needs it */
    List guarded;           /* the guard's own files and directories */
    List processes;         /* the guard's own process ids */
} Places;

extern Places place;

void locate(const char *cwd, const char *workspace);
const char *find_program(const char *name, const char *path);

/* stores.c: what a person has told us to keep. A store is a private file with
 * one JSON object, a record, on each line. A function that returns an int gives
 * -1 on failure, and leaves errno. */

typedef enum {
    STORE_TRUSTED,
    STORE_GRANTS,
    STORE_APPROVALS, /* only read, and taken from: 0.2.0 wrote it */
    STORE_PASSES,
    STORE_REFUSALS,
    STORE_COUNT
} Store;

/* A record fits if it has each of these. A NULL value fits any. */
typedef struct {
    const char *key, *value;
} Field;

const char *store_file(Store store);
Buf new_record(void);
const Tree *records_with(Store store, Field a, Field b); /* a list */
int add_records(Store store, List records);
int drop_records(Store store, Field a, Field b); /* returns how many */
Field field(const char *key, const char *value);
void name_damaged_records(void);

/* trust.c: the policies that a person has trusted. */

int is_trusted(const char *file, const char *text);
void store_trust(const char *file, const char *text);

/* grants.c: what a person has allowed for good in this repository. */

typedef struct Grant {
    const char *id, *text;
    int is_wide; /* an approval of 0.2.0, for a rule and a program */
    struct Grant *next;
} Grant;

int is_granted(const char *grant);
int store_grants(const char *repository, List grants);
List stored_approvals(void);
const Grant *list_grants(void);
int revoke_grants(const char *id); /* all, if it is NULL; returns how many */

/* policy.c: reading one policy file, and applying it. */

/* Whose a file is. */
typedef enum {
    FROM_WORKSPACE, /* trusted only as the store says; it need not exist */
    FROM_SCAN,      /* the same, but only looked at: its errors go unsaid */
    FROM_USER,      /* trusted; it need not exist */
    FROM_ARGUMENT   /* trusted; it must exist */
} Provenance;

typedef struct PolicyFile {
    const char *path;
    const char *text; /* as it was applied */
    Provenance from;
    int trusted;
    List ignored; /* its settings that would have loosened, with their values */
    int has_gone; /* and holds from earlier in the conversation */
    struct PolicyFile *next;
} PolicyFile;

const char *read_policy(const char *path, Provenance from);
PolicyFile *apply_policy(const char *path, const char *text, Provenance from);
List policy_loosens(const char *path);

/* policy-files.c: which files apply to a workspace. */

typedef struct {
    PolicyFile *files; /* in the order that they were applied */
    int is_news;       /* the conversation had not met one of them */
} Loaded;

const char *workspace_policy(void);
Loaded policy_load(const char *named);
Loaded policy_load_held(const char *conversation);
const char *trust_command(const PolicyFile *file);
const char *distrust_of(const PolicyFile *file);
const char *policy_warning(const Loaded *loaded);

/* policy-yaml.c: the policy in force, as a file that can be loaded. */

typedef enum { YAML_PLAIN, YAML_STARTER } YamlStyle;

const char *policy_yaml(YamlStyle style);
