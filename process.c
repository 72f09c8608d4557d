/* The record of a process: its origin, that of what it starts, and what kind of
 * program it is. It is worked out once, from its command and its parent's
 * record. In doubt a command is a call, to which every rule applies. */
#include "session.h"

#define SEARCHES "grep egrep fgrep rgrep rg ag ack ugrep ug ast-grep"
#define VIEWERS                                                                \
    "cat tac head tail less more bat batcat nl od xxd hexdump strings sed "    \
    "awk gawk mawk sort uniq cut paste comm join rev fold fmt pr column diff " \
    "cmp base64 jq yq"

/* They take in whatever they come across, even for the project's code. */
#define COLLECTORS                                                             \
    "tar bsdtar gtar zip 7z* cpio pax cp rsync scp cc1* cpp clang* tcc as"

/* They load the project's .env, as its code would. */
#define PROJECT_RUNNERS "docker-compose podman-compose"
#define SYSTEM_INSTALLERS                                                      \
    "apt apt-get aptitude dpkg dnf* yum microdnf rpm zypper pacman apk"

/* These subcommands show no file's content, and write only what git holds. */
#define ON_TRACKED_FILES                                                       \
    "status describe ls-files commit checkout switch restore reset merge "     \
    "pull rebase stash cherry-pick revert am bisect clone worktree submodule " \
    "sparse-checkout read-tree checkout-index"

#define INSTALLED_PROGRAMS                                                     \
    "/usr/* /opt/* /nix/* /snap/* */bin/* */sbin/* */libexec/* "               \
    "*/node_modules/* */site-packages/* */corepack/* */google-cloud-sdk/*"
#define PINNED_MANAGERS                                                        \
    "*/.yarn/releases/yarn-*js */node_modules/npm/bin/* "                      \
    "*/node_modules/pnpm/bin/* */node_modules/yarn/bin/*"

/* Under whatever name we run, the watch keeps these from our files. */
#define FOR_A_PERSON "allow revoke undo trust --install --uninstall"

#define CODE_RULES (BIT(UNKNOWN) | BIT(PROJECT_CODE))

/* A command that is about to start. */
typedef struct {
    Command *command;
    const Process *from;
    Process *self;
    ProgramClass type;
    const char *script;      /* that it hands to a shell, or NULL */
    const char *script_file; /* that it hands to an interpreter, or NULL */
    const Finding *findings;
} Launch;

/* It stands for a call when the agent changes files by itself. */
static Process edits;

/* Every rule applies to what it starts. */
Process *unknown_process(void) {
    static Process unknown;

    unknown.explained = 0;
    return &unknown;
}

static const char *full_path(const Launch *l, const char *path) {
    return real_path(absolute(l->command->cwd, path));
}

/* A program in the workspace or the temporary directory could be anyone's. */
static int could_be_planted(const char *path) {
    return is_in_workspace(real_path(dir_name(path))) ||
           is_in_workspace(real_path(path)) || is_temporary(real_path(path));
}

const Agent *agent_at(const char *cwd, const char *program) {
    const char *path = absolute(cwd, program);
    const Agent *agent = agent_with_path(path);

    return agent && !could_be_planted(path) ? agent : NULL;
}

static const char *first_operand(List argv, const char *takes_value) {
    int i;

    for (i = 1; i < argv.n; i++) {
        if (one_of(argv.v[i], takes_value))
            i++;
        else if (*argv.v[i] != '-')
            return argv.v[i];
    }
    return NULL;
}

/* The script that a command is, or hands to a shell. Or NULL. */
const char *script_in(const Command *command) {
    if (command->script || program_class(base_name(command->path)) != IS_SHELL)
        return command->script;
    return shell_script(command->argv);
}

/* Whether the judge found one of these rules, be it approved or quiet. */
static int has_rule(const Launch *l, unsigned long rule_bits) {
    const Finding *f = l->findings;

    while (f && !(rule_bits & BIT(f->rule)))
        f = f->next;
    return f != NULL;
}

/* Origins */

/* Whether something that a known agent starts is its own, and no call. The
 * command inside a call's envelope takes the place of the whole script. */
static int is_agents_own(Launch *l) {
    const Agent *agent = l->from->agent;
    List argv = l->command->argv;
    const char *last = argv.v[argv.n - 1];
    const char *inner =
        l->script ? enveloped_command(agent, l->script, argv) : NULL;

    if (inner) {
        l->script = inner;
        l->command->argv = list_of(argv.v[0], "-c", inner, END);
        return is_housekeeping(agent, inner, 1);
    }

    if (l->script) {
        /* A sandbox's watchdog has the next script as its last argument. */
        if (is_housekeeping(
                agent, last == l->script ? last : concat(l->script, " ", last),
                0))
            return 1;

        /* What only looks like an envelope is a call, and is judged whole. */
        return !l->from->shells_are_calls &&
               !(agent->opener && strstr(l->script, agent->opener));
    }

    /* Where shims miss the agent's shell, what they see may be the model's. */
    if (!session.gated && agent->traits & MISSED_BY_SHIMS)
        return 0;

    /* Git's helpers are shells too. */
    if (l->type != IS_SHELL && !equal(base_name(l->command->path), "git"))
        l->self->shells_are_calls = l->from->shells_are_calls;
    return l->type != IS_SHELL || !l->from->shells_are_calls;
}

static Origin origin_of(Launch *l) {
    if (l->from->children == OWN)
        return is_agents_own(l) ? OWN : CALL;
    if (l->from->shells_are_calls && l->type == IS_SHELL && !l->script_file)
        return CALL;
    return l->from->children;
}

/* What a person typed may be an agent that has no row, or lead to one. Shims
 * see only the programs that the judge knows. */
static Origin children_of_wrapped(const Launch *l) {
    int runs_code = 0, runs_unseen_code = 0;
    const Finding *f;

    for (f = l->findings; f; f = f->next) {
        ProgramClass type = program_class(base_name(f->program));

        if (BIT(f->rule) & (CODE_RULES | BIT(INSTALL) | BIT(INLINE_CODE)) &&
            !(l->script && type == IS_BUILD_TOOL)) {
            runs_code = 1;
            runs_unseen_code |=
                !session.gated && (!l->script || type == NO_ROW);
        }
    }

    if (equal(place.self,
              full_path(l, l->command->path))) /* a nested session */
        return WRAPPED;
    if (l->type == IS_WRAPPER || (l->script && runs_code))
        return runs_unseen_code ? CALL : WRAPPED;
    return runs_code && l->type != IS_BUILD_TOOL ? CALL : BENEATH;
}

/* An agent without a row may lie behind any number of launchers. So until a
 * build tool or a known agent is reached, each program that the judge cannot
 * see into may be one, and its shells are calls. Returns whether this is such
 * a program, and is not the project's. */
static int may_be_unknown_agent(const Launch *l) {
    int is_opaque = !l->script && has_rule(l, CODE_RULES) &&
                    (l->type == NO_ROW || l->script_file);
    const char *file;
    int is_installed;

    l->self->may_launch_agent =
        l->from->may_launch_agent && l->type != IS_BUILD_TOOL &&
        (is_opaque || l->script || l->type == IS_SHELL ||
         l->type == IS_WRAPPER || has_rule(l, BIT(INSTALL)));
    if (!l->self->may_launch_agent || !is_opaque)
        return 0;

    file = full_path(l, l->type == NO_ROW ? l->command->path : l->script_file);
    is_installed = access(file, F_OK) == 0 &&
                   (!is_in_workspace(file) || strstr(file, "/node_modules/"));
    l->self->shells_are_calls =
        is_installed || (l->from->shells_are_calls && l->type != IS_SHELL);
    return is_installed && !is_in_workspace(file);
}

/* Kinds of program */

/* The name by which a program owns files, as ssh owns ~/.ssh. Only an installed
 * program has one, and a package manager that the project pins. */
static const char *owner_name(const Launch *l) {
    int is_script =
        l->script_file && l->type != NO_ROW && !has_rule(l, BIT(INLINE_CODE));
    const char *given = is_script ? l->script_file : l->command->path;
    const char *path = clean_path(absolute(l->command->cwd, given));
    const char *name = base_name(path);
    int is_on_path = (!is_script && equal(l->command->argv.v[0], name)) ||
                     strstr(place.path, concat(":", dir_name(path), ":"));

    if (!session.watches_changes || !strchr(l->command->path, '/'))
        return name;
    if (one_of(real_path(path), PINNED_MANAGERS))
        return "npm";
    if (is_script && listed(l->command->argv, "-m") &&
        one_of(given, "pip twine"))
        return is_directory(path) || access(concat(path, ".py", ""), F_OK) == 0
                   ? ""
                   : name;

    if (could_be_planted(path) || is_new_file(real_path(path)) ||
        (!is_on_path && !one_of(path, INSTALLED_PROGRAMS)))
        return "";
    return one_of(name, "*.js *.cjs *.mjs *.py") ? up_to(name, ".") : name;
}

static int is_new_code(const Launch *l, const char *word) {
    const char *path = full_path(l, word);

    return is_new_file(path) && access(path, F_OK) == 0 &&
           !is_directory(path) && !is_build_output(path) &&
           !is_tool_state(path);
}

/* Python and Node find a file by its name without the ending. */
static int names_new_code(const Launch *l) {
    List words = list_of(l->command->path, END);

    words = extend(words, slice(l->command->argv, 1));
    if (l->script_file)
        words = extend(words, list_of(concat(l->script_file, ".py", ""),
                                      concat(l->script_file, ".js", ""), END));
    while (words.n)
        if (is_new_code(l, up_to(shift(&words), ":")))
            return 1;
    return 0;
}

/* Code hands its kind down to all that it starts. A shell with a script has the
 * findings of all its commands, each of which gets a record of its own. */
static ProgramKind kind_of_code(const Launch *l, int may_be_agent) {
    ProgramKind inherited = l->from->childrens_kind;

    if (inherited == SYSTEM_INSTALLER ||
        (one_of(l->self->name, SYSTEM_INSTALLERS) &&
         (has_rule(l, BIT(INSTALL)) || l->self->origin != BENEATH)))
        return SYSTEM_INSTALLER;
    if (l->self->origin != CALL && inherited != OTHER_PROGRAM)
        return inherited;
    if (may_be_agent || (l->type == IS_SHELL && !l->script_file))
        return OTHER_PROGRAM;
    if (has_rule(l, BIT(INLINE_CODE)) ||
        (has_rule(l, CODE_RULES) && names_new_code(l)))
        return NEW_CODE;
    if (has_rule(l, BIT(PROJECT_CODE) | BIT(INSTALL)) ||
        one_of(l->self->name, PROJECT_RUNNERS))
        return OLD_CODE;
    return OTHER_PROGRAM;
}

static ProgramKind kind_of_git(const Launch *l) {
    const char *subcommand =
        first_operand(l->command->argv, "-C -c --git-dir --work-tree");

    if (equal(subcommand, "grep"))
        return SEARCH;

    /* git stash has git clean remove what it has just stored. */
    if (one_of(subcommand, ON_TRACKED_FILES) ||
        (l->self->origin != CALL && l->from->kind == GIT_ON_TRACKED))
        return GIT_ON_TRACKED;
    return equal(subcommand, "add") ? GIT_ADD : GIT;
}

static ProgramKind kind_of(const Launch *l) {
    const char *name = l->self->name;
    const char *file = base_name(l->command->path);
    ProgramKind code = l->self->childrens_kind;

    if (code == SYSTEM_INSTALLER)
        return code;
    if (one_of(file, "aq* agent-quarantine*") &&
        !any_of(l->command->argv, FOR_A_PERSON) &&
        equal(place.self, full_path(l, l->command->path)))
        return GUARD;
    if (l->self->origin == OWN && equal(name, "bwrap"))
        return SANDBOX;
    if (one_of(name, "git git-*"))
        return kind_of_git(l);
    if (one_of(file, SEARCHES))
        return SEARCH;
    if (one_of(file, VIEWERS))
        return VIEWER;
    if (one_of(file, COLLECTORS))
        return OTHER_PROGRAM;

    /* A package manager's interpreter is that manager still. */
    if (code == OLD_CODE && !l->script &&
        (has_rule(l, BIT(INSTALL)) ||
         (l->from->kind == INSTALLER &&
          (equal(name, l->from->name) || equal(name, "env")))))
        return INSTALLER;
    return code;
}

/* A new record */

/* Finds out what runs, and returns the agent that it is, or NULL. */
static const Agent *find_program_of(Launch *l) {
    Command *command = l->command;
    const Agent *agent = agent_at(command->cwd, command->path);
    const char *called = base_name(command->argv.v[0]);

    /* One binary that is many programs: Claude runs itself as rg and find. */
    if ((agent || matches(command->path, "*/busybox")) &&
        program_class(called) != NO_ROW) {
        command->path = called;
        agent = NULL;
    }

    l->type = program_class(base_name(command->path));
    l->script = script_in(command);
    if (!l->script &&
        (l->type == NO_ROW || l->type == IS_SHELL || l->type == IS_INTERPRETER))
        l->script_file =
            first_operand(command->argv, "-r --require --import -X -W");
    if (!agent && l->script_file && l->type != NO_ROW)
        agent = agent_at(command->cwd, l->script_file);
    return agent;
}

static void judge_launch(Launch *l, Verdict *verdict) {
    l->command->is_call =
        l->self->origin == CALL || l->from->children_judged_as_calls;

    /* It only carries on for the call, whose script has been judged. */
    if (l->self->origin == BENEATH && l->from->origin == CALL &&
        !l->from->has_children && is_second_shell(l->script)) {
        l->command->is_call = 0;
        l->command->argv = list_of(l->command->argv.v[0], "-c", ":", END);
        l->self->children_judged_as_calls = l->from->children_judged_as_calls;
        l->self->programs = l->from->programs;
    }
    *verdict = classify(l->command);
    l->findings = verdict->findings;
    l->self->interactive = verdict->interactive &&
                           (l->self->origin != BENEATH || l->from->interactive);
}

/* Makes the record of a command, and has the judge look at it. */
Process *identify(Command *command, const Process *from, Verdict *verdict) {
    Process *self = keep_zeros(sizeof *self);
    const Agent *agent;
    int is_interpreter, may_be_agent = 0;
    Launch l = {0};

    l.command = command;
    l.from = from;
    l.self = self;
    self->users = 1;
    self->exit_status = -1;
    self->children = BENEATH;
    self->agent = from->agent;
    if (command->script) { /* from a hook */
        judge_launch(&l, verdict);
        self->is_shell_or_wrapper = 1;
        return self;
    }

    /* After `#!/usr/bin/env node`, node only carries on for the script. */
    agent = find_program_of(&l);
    is_interpreter = from->children != BENEATH && l.script_file &&
                     equal(from->file, l.script_file);
    self->origin = is_interpreter ? from->origin : origin_of(&l);
    if (is_interpreter && self->origin != OWN)
        self->origin = from->origin == WRAPPED ? WRAPPED : BENEATH;
    judge_launch(&l, verdict);

    self->file = keep_text(NULL, is_interpreter ? from->file : command->path);
    self->name = keep_text(NULL, agent ? agent->name : owner_name(&l));
    self->is_shell_or_wrapper = l.type == IS_SHELL || l.type == IS_WRAPPER;
    if (agent) {
        self->agent = agent;
        self->children = OWN;
        self->shells_are_calls = 1;
        self->kind = AGENT;
        return self;
    }

    self->is_masked =
        policy.mask && self->origin == CALL && (from->agent || l.script);
    self->wants_terminal = l.type == IS_SHELL && !l.script_file &&
                           (!l.script || any_of(command->argv, "-i* -li*"));
    if (self->origin != OWN)
        may_be_agent = may_be_unknown_agent(&l);

    if (is_interpreter) {
        self->children = from->children;
        self->shells_are_calls = from->shells_are_calls;
    } else if (self->origin == OWN) {
        self->children = OWN;
    } else if (self->interactive && l.type == IS_SHELL && !l.script) {
        self->children = CALL;
    } else if (self->origin == WRAPPED) {
        self->children = children_of_wrapped(&l);
    }

    if (session.watches_changes) {
        self->childrens_kind = kind_of_code(&l, may_be_agent);
        self->kind = kind_of(&l);
    }
    return self;
}

/* The life of a record */

/* The record that holds the backup and the answers for what a process does to
 * files. What an agent does between its calls are its own edits. A program is
 * taken for an agent once it has made a call. */
Process *call_of(Process *process) {
    Process *call = process->call;

    if (!call || process->origin == OWN || process->kind == AGENT ||
        process->has_made_call) {
        if (!edits.backup.command)
            edits.backup.command = keep_text(NULL, "(the agent's own edits)");
        return &edits;
    }
    call->backup.in_background =
        call->has_ended && session.calls > call->calls_before;
    return call;
}

/* Ends whatever has no end of its own. It is logged before the call. */
void before_call(Process *from) {
    from->has_made_call = 1;
    if (from->call && from->origin == WRAPPED)
        from->call->backup.is_running = 0;
    finish_backups(0);

    free_call_approvals(&edits.file_approvals);
    free(edits.backup.command);
    memset(&edits, 0, sizeof edits);
}

/* For a command that has passed. The edits that follow a tool's request are
 * that tool's. */
void start_process(Process *process, const Request *request) {
    Process *from = request->from;
    Backup *backup = request->tool ? &edits.backup : &process->backup;

    from->has_children = 1;
    process->calls_before = session.calls;
    if (process->origin == BENEATH && from->call) {
        process->call = from->call;
        process->call->users++;
        return;
    }

    process->call = request->tool ? NULL : process;
    backup->command = keep_text(backup->command, process->command);
    backup->call_id = session.hook_only ? 1 : process->id;
    backup->is_running = !request->command.script;
}

/* The status is -1 if it is not known. What the process has left running in the
 * background still needs its record. */
void end_process(Process *process, int status) {
    Buf event = {0};

    if (process->has_ended)
        return;
    if (status >= 0) {
        json_add_text(&event, "command", process->command);
        json_add(&event, "exit_status", decimal(status));
        json_add_number(&event, "id", process->id);
        log_event("command_exit", &event);
    }

    finish_backup(&process->backup);
    process->backup.is_running = 0;
    process->has_ended = 1;
}

void release_process(Process *process) {
    if (!process || --process->users > 0)
        return;
    if (process->call != process)
        release_process(process->call);

    finish_backup(&process->backup);
    free_call_approvals(&process->approvals);
    free_call_approvals(&process->file_approvals);
    free(process->backup.command);
    free(process->command);
    free(process->file);
    free(process->name);
    free(process);
}
