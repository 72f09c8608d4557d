/* All that is known of each agent, one row each: how to recognize it, how it
 * wraps a call, what it runs for itself, where its settings are, and how its
 * hook speaks. A script that fits no pattern here is judged whole, so a change
 * in an agent makes noise and no hole. */
#include "judge.h"

/* Each of these lists has patterns for a whole script. */

static const char *const none[] = {NULL};

static const char *const codex_envelopes[] = {
    "__CODEX_SNAPSHOT_*", "if . '*/shell_snapshots/*", NULL};

static const char *const codex_housekeeping[] = {
    "if [ -z \"${BASH_ENV-}\" ]*# Snapshot file*",
    "if [[ -n \"$ZDOTDIR\" ]]*# Snapshot file*",
    "if [[ -n \"${ZDOTDIR-}\" ]]*# Snapshot file*",
    "if [ -n \"$ENV\" ]*# Snapshot file*",
    "__codex_snapshot_*",
    "set -e; . \"%\"",
    "if command -v flock >/dev/null 2>&1; then exit 1; else exit 2; fi",
    NULL};

static const char *const claude_envelopes[] = {
    "source *",   "exec 3<&- *", "\\builtin shopt *",
    "shopt -u *", "{ 'eval' *",  "{ case \"${BASH_VERSINFO-}\" *",
    NULL};

/* So that pkill cannot match its own shell, Claude may give the envelope to one
 * shell as an argument, which hands it to a second in a variable. */
#define SECOND_SHELL                                                           \
    "\\eval \"\\builtin unset -v __CLAUDE_CC_COMMAND_TEXT; ${__CLAUDE_CC_COMMAND_TEXT?}\""
#define FIRST_SHELL                                                            \
    "__CLAUDE_CC_COMMAND_TEXT=\"$1\" \\builtin exec \"$0\" -c '" SECOND_SHELL  \
    "'"

static const char *const claude_housekeeping[] = {
    /* The layers of its sandbox, which carry the envelope further in. */
    "{ unset -f command && TMOUT= command read -r claude_*&& eval *",
    "% -c '_srt_sock=*&& eval *", "_srt_sock=*&& eval *",
    /* Its snapshot of the user's shell. */
    "SNAPSHOT_FILE=*",
    "\n      \\builtin echo '--- claude-code-snapshot-started ---'*",
    ("{ 'eval' 'case \":${LD_LIBRARY_PATH:-/}:\" in *' 2>/dev/null || :; } "
     "&& env"),
    NULL};

/* In its sandbox it lists the variables' names, in a tool call's envelope. */
static const char claude_variables[] =
    "\\builtin echo; if \\builtin test -n \"${ZSH_VERSION-}\"; then "
    "\\builtin typeset +x; else \\builtin compgen -e || \\builtin export -p | "
    "while IFS== \\builtin read -r line _; do case $line in "
    "'declare -'*|'export '*) \\builtin echo \"${line##* }\";; esac; done; fi "
    "&& \\builtin echo '--- claude-code-env-keys ---'";

static const char *const gemini_envelopes[] = {"shopt -u promptvars *", NULL};

static const char *const copilot_housekeeping[] = {
    ("printf ?s '__copilot_login_env_snapshot_%'; if ! command env -0 2>/dev/null; "
     "then for __copilot_k in $(compgen -e); do printf '?s=?s\\0' \"$__copilot_k\" "
     "\"${!__copilot_k}\"; done; fi"),
    NULL};

static const char *const probes[] = {
    "command -v %",
    "which %",
    "ps -o comm= -p $PPID",
    "ps -o ppid=,command= -p %",
    "git-ai --version",
    "rg --version",
    "git rev-parse --is-inside-work-tree",
    "git status --porcelain",
    ("( cat /var/lib/dbus/machine-id /etc/machine-id 2> /dev/null || "
     "hostname ) | head -n 1 || :"),
    NULL};

/* exec 'SHELL' -c 'COMMAND' */
static const char *unwrap_codex(const char *text) {
    const char *option = strstr(text, "c '");
    const char *rest = "";
    const char *command = option ? sh_literal_word(option + 2, &rest) : NULL;

    return *rest ? NULL : command;
}

/* eval 'COMMAND' [< /dev/null] && pwd -P >| FILE */
static const char *unwrap_claude(const char *text) {
    const char *rest = "";
    const char *command = sh_literal_word(text, &rest);

    if (matches(rest, "&& pwd -P >| %") ||
        matches(rest, "< /dev/null && pwd -P >| %"))
        return command;
    return NULL;
}

/* The command stands unquoted, as the rest of a subshell. */
static const char *unwrap_gemini(const char *text) {
    static const char closer[] = "\n)\n__code=$?\nexit $__code";

    if (!matches(text, concat("*", closer, "")))
        return NULL;
    return copy_n(text, strlen(text) - strlen(closer));
}

/* Hooks. The long timeouts leave a person time to answer. */

#define FOR_EVERY_TOOL(timeout)                                                \
    "{\n\t\"matcher\": \".*\",\n\t\"hooks\": [\n"                              \
    "\t\t{\"type\": \"command\", \"command\": AQ, \"timeout\": " timeout "}\n" \
    "\t]\n}"
#define IN_SECONDS FOR_EVERY_TOOL("86400")
#define IN_MILLISECONDS FOR_EVERY_TOOL("86400000")
#define FAIL_CLOSED "{\"command\": AQ, \"failClosed\": true"

#define PERMISSION(decision)                                                   \
    "{\"hookSpecificOutput\":{\"hookEventName\":\"PreToolUse\","               \
    "\"permissionDecision\":\"" decision "\","                                 \
    "\"permissionDecisionReason\":TEXT}}"
#define SYSTEM_MESSAGE "{\"systemMessage\":TEXT}"
#define GEMINI_DENIES "{\"decision\":\"deny\",\"reason\":TEXT}"

#define AFTER_CLAUDES_TOOL                                                     \
    "{\"hookSpecificOutput\":{\"hookEventName\":\"PostToolUse\","              \
    "\"updatedToolOutput\":RESULT}}"
#define COPILOT_SAYS(decision)                                                 \
    "{\"permissionDecision\":\"" decision                                      \
    "\",\"permissionDecisionReason\":TEXT}"
#define COPILOT_ENTRY "{\"command\": AQ, \"timeoutSec\": 86400}"

static const char *const claude_events[] = {
    "PreToolUse",   IN_SECONDS, "PostToolUse", IN_SECONDS,
    "SessionStart", IN_SECONDS, NULL};
static const char *const codex_events[] = {"PreToolUse", IN_SECONDS,
                                           "PostToolUse", IN_SECONDS, NULL};
static const char *const gemini_events[] = {"BeforeTool", IN_MILLISECONDS,
                                            "AfterTool", IN_MILLISECONDS, NULL};
static const char *const qwen_events[] = {"PreToolUse", IN_MILLISECONDS,
                                          "PostToolUse", IN_MILLISECONDS, NULL};
static const char *const copilot_events[] = {
    "PreToolUse", COPILOT_ENTRY, "PostToolUse", COPILOT_ENTRY, NULL};
static const char *const cursor_events[] = {
    "beforeShellExecution",
    FAIL_CLOSED "}",
    "beforeReadFile",
    FAIL_CLOSED "}",
    "preToolUse",
    FAIL_CLOSED ", \"matcher\": \"Write|Delete|Grep|Web|MCP\"}",
    NULL};

/* clang-format off */
static const HookProtocol claude_hook = {
    claude_events, PERMISSION("deny"), PERMISSION("ask"), "{}", SYSTEM_MESSAGE,
    AFTER_CLAUDES_TOOL, NULL};

static const HookProtocol codex_hook = {
    codex_events, PERMISSION("deny"), NULL, "{}", SYSTEM_MESSAGE,
    "{\"decision\":\"block\",\"reason\":TEXT}",
    "a command that is still running"};

static const HookProtocol gemini_hook = {
    gemini_events, GEMINI_DENIES, NULL, "{}", SYSTEM_MESSAGE,
    GEMINI_DENIES, NULL};

static const HookProtocol qwen_hook = {
    qwen_events, PERMISSION("deny"), NULL, "{}", SYSTEM_MESSAGE,
    "{\"continue\":false,\"stopReason\":TEXT}", "a command that fails"};

static const HookProtocol copilot_hook = {
    copilot_events, COPILOT_SAYS("deny"), COPILOT_SAYS("ask"), "{}", "{}",
    "{\"modifiedResult\":{\"resultType\":\"success\","
    "\"textResultForLlm\":TEXT}}", NULL};

static const HookProtocol cursor_hook = {
    cursor_events,
    "{\"permission\":\"deny\",\"user_message\":TEXT,\"agent_message\":TEXT}",
    NULL, "{\"permission\":\"allow\"}",
    "{\"permission\":\"allow\",\"user_message\":TEXT}", NULL, "anything"};

/* With no events, the hook is a script of its own. */
static const HookProtocol cline_hook = {
    NULL, "{\"cancel\":true,\"errorMessage\":TEXT}", NULL, "{}",
    "{\"contextModification\":TEXT}", NULL, "anything"};
/* clang-format on */

#define NO_ENVELOPE none, NULL, NULL
#define NO_HOOK NULL, NULL, NULL

/* clang-format off */
const Agent agents[] = {
    {"claude", "*/claude */claude.exe */claude/versions/* */claude-code/cli.js",
     READS_STRICT_JSON, "",
     claude_envelopes, "&& eval ", unwrap_claude, claude_housekeeping,
     ".claude", "CLAUDE_CONFIG_DIR",
     &claude_hook, "settings.json", "Then restart Claude Code."},

    {"codex", "*/codex */codex.js",
     MISSED_BY_SHIMS | HAS_DAEMON | READS_STRICT_JSON | MUST_TRUST_HOOK, "",
     codex_envelopes, "\nexec '", unwrap_codex, codex_housekeeping,
     ".codex", "CODEX_HOME",
     &codex_hook, "hooks.json",
     "Then start codex and trust the hook when it asks. Until you do, Codex\n"
     "ignores the hook, and `codex exec` does so without a word."},

    {"gemini", "*/gemini */gemini.js", LOADS_ENV_EARLY | DECODES_PATHS, "",
     gemini_envelopes, "\"$_bgpids_file\"' EXIT\n", unwrap_gemini, probes,
     ".gemini", "GEMINI_CLI_HOME/.gemini",
     &gemini_hook, "settings.json",
     "Then restart Gemini CLI. It runs hooks only in a folder that you have\n"
     "told it to trust, and drops their answer if ~/.bashrc prints anything\n"
     "in a shell that is not interactive."},

    {"copilot", "*/copilot */@github/copilot/*.js", MISSED_BY_SHIMS | WANTS_VERSION, "",
     NO_ENVELOPE, copilot_housekeeping,
     ".copilot", "COPILOT_HOME",
     &copilot_hook, "hooks/agent-quarantine.json", "Then restart Copilot CLI."},

    {"qwen", "*/qwen */@qwen-code/qwen-code/*.js", LOADS_ENV_EARLY, "",
     NO_ENVELOPE, probes,
     ".qwen", "QWEN_HOME",
     &qwen_hook, "settings.json", "Then restart Qwen Code."},

    {"cursor", "", MISSED_BY_SHIMS | WANTS_VERSION, "",
     NO_ENVELOPE, none,
     ".cursor", "",
     &cursor_hook, "hooks.json", "Then restart Cursor."},

    {"cline", "*/cline", MISSED_BY_SHIMS, "",
     NO_ENVELOPE, probes,
     ".cline", "CLINE_DIR",
     &cline_hook, "hooks/PreToolUse",
     "It must be executable. The editor reads it only in\n"
     "~/Documents/Cline/Hooks, once hooks are on in its settings."},

    {"cn", "*/cn */@continuedev/cli/dist/*", LOADS_ENV_EARLY, "",
     NO_ENVELOPE, probes,
     ".continue", "",
     NO_HOOK},

    {"opencode", "*/opencode */opencode.exe", LOADS_ENV_FIRST | HANGS_ON_KILL,
     "fff-*",
     NO_ENVELOPE, none,
     ".opencode", "",
     NO_HOOK},

    {"aider", "*/aider", MISSED_BY_SHIMS | LOADS_ENV_EARLY, "",
     NO_ENVELOPE, none,
     ".aider", "",
     NO_HOOK},

    {0}};
/* clang-format on */

/* The hooks and the status line that the user gave the agents. */
static List users_commands;

const Agent *agent_named(const char *name) {
    const Agent *agent = agents;

    while (agent->name && !equal(name, agent->name))
        agent++;
    return agent->name ? agent : NULL;
}

const Agent *agent_with_path(const char *path) {
    const Agent *agent = agents;

    while (agent->name && !one_of(path, agent->programs))
        agent++;
    return agent->name ? agent : NULL;
}

const char *agent_directory(const Agent *agent) {
    const char *name = up_to(agent->variable, "/");
    const char *moved = variable(name, NULL);

    if (!moved)
        return absolute(place.home, agent->directory);
    return clean_path(
        concat(absolute(place.cwd, moved), agent->variable + strlen(name), ""));
}

static int fits(const char *script, const char *const *patterns) {
    /* A pattern has no way to spell a %, so ? stands for it. */
    while (*patterns && !matches(script, *patterns) &&
           !matches(replace(script, "%", "?"), *patterns))
        patterns++;
    return *patterns != NULL;
}

int is_second_shell(const char *script) {
    return equal(script, SECOND_SHELL);
}

/* The command inside a call's envelope, or NULL. */
const char *enveloped_command(const Agent *agent, const char *script,
                              List argv) {
    const char *opener;

    if (equal(script, FIRST_SHELL))
        script = argv.v[argv.n - 1];
    if (!fits(script, agent->envelopes))
        return NULL;
    opener = strstr(script, agent->opener);
    return opener ? agent->unwrap(opener + strlen(agent->opener)) : NULL;
}

/* What lay in an envelope may be the model's, which could begin or end a
 * command as a pattern does. So there only a whole text counts. */
int is_housekeeping(const Agent *agent, const char *script, int was_enveloped) {
    return listed(users_commands, script) || equal(script, claude_variables) ||
           (!was_enveloped && fits(script, agent->housekeeping));
}

/* Whether this is Codex's interface, about to look for a shared server. */
int wants_daemon(const Agent *agent, List argv) {
    static const char without_one[] =
        "--no-daemon --remote --remote=* --version -V --help -h --codex-* "
        "exec e review queue agents remote-control app-server login logout "
        "mcp* completion sandbox";

    return agent && agent->traits & HAS_DAEMON && !any_of(argv, without_one);
}

int has_running_daemon(const Agent *agent) {
    return access(absolute(agent_directory(agent),
                           "app-server-control/app-server-control.sock"),
                  F_OK) == 0;
}

/* In agents' JSON a command is a script, a list of words, or a map with
 * `command` and `args`. */
const char *command_text(const Tree *command) {
    const Tree *words = command;
    const Tree *word;
    List parts = {0};

    if (command->type == TREE_MAP) {
        words = member(command, "args");
        command = member(command, "command");
    }

    if (*command->text)
        push(&parts, command->text);
    for (word = words->first; word; word = word->next)
        push(&parts, shell_quote(word->text));
    return join(parts, " ");
}

/* Before any agent runs, and so before one could have changed them. */
void read_users_agent_settings(void) {
    const Agent *agent;

    for (agent = agents; agent->name; agent++) {
        if (agent->hook) {
            const char *file =
                absolute(agent_directory(agent), agent->hook_file);

            collect_text(json_parse(text_in_file(file), JSON_RELAXED, NULL),
                         "command", &users_commands);
        }
    }
}
