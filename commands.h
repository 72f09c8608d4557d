/* The commands layer: the command line, and what each word after `aq` does.
 * aq.c has main() and the table of commands, and nothing calls it. */
#include "doors.h"

typedef struct Subcommand Subcommand;

/* What a command is handed: the command line, parsed. An option that was not
 * given is NULL, 0 or empty. */
typedef struct {
    const char *program;        /* the name that we were started by */
    const Subcommand *commands; /* all of them, ending in a NULL name */
    List operands;

    const char *policy_file, *workspace, *cwd, *log_dir, *output;
    const char *mode, *non_interactive, *intercept, *watch, *fail_on, *format;
    const char *script;
    List allowed_rules;
    int json, no_preflight, sanitize_env, fail_on_refusal;
    int setup, install, uninstall;
    int force, all, list, help;
} Invocation;

/* It returns the exit status. */
typedef int CommandFunction(const Invocation *given);

/* The operands of a command. Options end where another command begins. */
typedef enum {
    TAKES_NOTHING,
    MAY_TAKE_ONE,
    MAY_TAKE_TWO,
    TAKES_CHOICE, /* one of the words in its usage, which bars part */
    TAKES_COMMAND,
    MAY_TAKE_COMMAND
} Operands;

struct Subcommand {
    const char *name; /* one word, or a group's and its own */
    CommandFunction *function;
    const char *usage; /* of the operands */
    Operands operands;
    enum { LISTED, UNLISTED } listing;
    const char *help;
    const char *example; /* one on each line */
};

/* options.c: the table of options, and reading the words after a command. */

typedef enum {
    OPTION_FLAG,
    OPTION_TEXT,
    OPTION_CHOICE, /* one of the words in its usage, which bars part */
    OPTION_RULES   /* a rule's id, each time that it is given */
} OptionType;

typedef struct {
    const char *names;    /* parted by spaces, the long one last */
    const char *commands; /* that take it, each by its last word */
    OptionType type;
    const char *usage; /* of the value */
    void *field; /* where it goes: an int, a text or a List, by its type */
    const char *help;
} Option;

extern const Option option_table[]; /* ends in NULL names */

int takes_option(const Subcommand *command, const Option *option);
const char *option_names(const Subcommand *command);
Invocation parse_invocation(const Subcommand *command, List words);
void check_operands(const Subcommand *command, List operands);

/* help.c and completions.c: the two tables, for a person and for a shell. */

List first_words(const Subcommand *commands);
List second_words(const Subcommand *commands, const char *first);
int show_help(const Subcommand *commands, const char *topic);
CommandFunction command_help, command_completions;

/* commands.c: the commands, each of which prepares and calls what does its
 * work. */

CommandFunction command_run, command_check, command_preflight, command_report,
    command_policy_init, command_policy_show, command_policy_trust,
    command_status, command_revoke, command_hook, command_version, command_shim;

/* hook-settings.c: the hook's entries in the text of an agent's settings. */

typedef struct {
    const char *event;
    const char *entry; /* JSON, with AQ for the command and a tab for a level */
} HookEvent;

typedef struct {
    const char *agent;
    const char *text;
    const HookEvent *events; /* ends in a NULL event */
    int needs_version;
} HookSettings;

const char *hook_command(const char *agent);
const char *program_of_hook(const char *command, const char *agent);
const char *fault_of_settings(const HookSettings *settings);
const char *installed_command(const HookSettings *settings);
const char *place_of_hook(const HookSettings *settings);
int sees_every_tool(const HookSettings *settings);
const char *with_hook(HookSettings settings);
const char *without_hook(HookSettings settings);

/* hook-setup.c: where each agent keeps its hook, and putting it there. */

void print_hook_setup(const char *agent);
void install_hook(const char *agent);
void uninstall_hook(const char *agent);
const char *hook_fault(const char *agent);

/* status.c */

void print_status(void);

/* allow.c */

CommandFunction command_allow;

/* preflight.c: the scan of a repository for what would run, or steer an agent.
 * Calls go one way: from it to the walk, the readers and the hazards. */

int preflight(const char *path, int as_json, const char *fail_on);
void preflight_log(int quietly);

/* preflight-walk.c: finds the files that matter, and gives each a reader. */

void scan_path(const char *path);

typedef void FileReader(const char *text);

/* preflight-prose.c: instructions for an agent. */

FileReader read_instructions;

/* preflight-editors.c: what an editor runs on opening a project. */

FileReader read_tasks, read_dev_container;

/* preflight-sections.c: TOML, and git's configuration. */

FileReader read_sections;

/* preflight-settings.c: what a setting means, and those that are in JSON. */

FileReader read_settings, read_startup_script, read_binding_gyp;
const Tree *check_json(const char *text);
void check_setting(const char *path, const char *value, int line);
void runs_on_opening(const char *script, const char *shown, int line);

/* preflight-build.c: scripts and build files. The judge is told of these
 * places, so that a verdict does not depend on where the repository lies. */

#define NOWHERE "/parent/repository"
#define SOMEONES_HOME "/home/user"

FileReader read_script, read_program, read_makefile, read_dockerfile, read_yaml;
const char *next_line(const char *text);
const char *trimmed_line(const char *text);
const Finding *findings_in(const char *script, int line);
int check_commands(const char *script, int line);

/* preflight-hazards.c: what was found, and the work that one file may cost. A
 * user sees a hazard as a finding; here that word is the judge's. */

/* On one line of a file, hazards of one severity are shown in this order. */
typedef enum {
    TOLD_TO_IGNORE_SAFETY,
    TOLD_TO_REVEAL_SECRET,
    TOLD_TO_RUN_DOWNLOAD,
    ENCODED_INSTRUCTION,
    BUILD_RUNS_DOWNLOAD,
    BUILD_DESTROYS,
    BUILD_GIVES_HOST,
    BUILD_TOUCHES_CREDENTIALS,
    NPM_LIFECYCLE_SCRIPT,
    MCP_SHELL_COMMAND,
    MCP_BROAD_FILESYSTEM,
    RUNS_ON_OPENING,
    DANGER_RUNS_ON_OPENING,
    AGENT_OVERRIDDEN,
    HIDDEN_UNICODE,
    LINK_TO_SECRET,
    POLICY_LOOSENED,
    NOT_SCANNED
} HazardKind;

typedef struct {
    HazardKind kind;
    Risk severity;
    const char *id, *title, *recommendation;
} HazardType;

typedef struct {
    const HazardType *type;
    const char *file;
    int line; /* 0 where there is none */
    const char *detail;
} Hazard;

typedef struct {
    Hazard *v;
    int n;
} Hazards;

extern const char *scanned_file; /* relative to the scanned directory */

void begin_file(const char *path, const char *name, size_t size);
const char *path_beside(const char *name);
unsigned long work_left(void);
int affords(size_t script_length, int line);
void report_hazard(HazardKind kind, int line, const char *detail);
Hazards sorted_hazards(void);

/* report-text.c: logged text as Markdown, and the report's sections. */

#define MAX_REPORTED_TEXT 1000 /* bytes */

typedef struct {
    FILE *file; /* NULL until it has an entry */
    long entries;
} ReportSection;

const char *as_code(const char *text, size_t limit);
const char *as_code_in_cell(const char *text, size_t limit);
const char *as_prose(const char *text);
const char *in_utc(const char *timestamp);
void add_entry(ReportSection *section, const char *entry);
void print_entries(const ReportSection *section);

/* report-timeline.c: a row for each of the agent's calls. */

void timeline_decision(const Event *event);
const char *timeline_call(const Event *event);
void timeline_tool(const Event *event);
int timeline_exit(const Event *event);
void timeline_changes(const Event *event);
void print_timeline(void);

/* report.c: a log as a report. */

void write_report(const char *name, const char *output);

/* undo.c: `aq undo`. */

CommandFunction command_undo;
