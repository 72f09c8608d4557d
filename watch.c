/* The watch's two tables: who may read a sensitive file, and what a change
 * gets. They choose a rule. What that rule does is up to the policy and the
 * person, as for a command. In each table, the first row that fits holds. */
#include "session.h"

/* Packages bring their authors' settings along, which no agent reads there. */
#define PACKAGES "*/node_modules/* */site-packages/* */vendor/* */pkg/mod/*"
#define PROGRAM_DIRS "/usr/* /opt/* */bin/* */lib/*"

/* They hold a secret only where someone has put one. */
#define SETTINGS_FILES ".npmrc .pypirc .my.cnf"

/* They own the keys that they would write over. */
#define KEY_MAKERS "ssh-keygen openssl scp sftp"

/* They hide their memory, since they hold keys. */
#define KEY_KEEPERS "ssh-agent gpg-agent scdaemon dirmngr keyboxd"

#define DESTROYING (BIT(IRREPLACEABLE) | BIT(ROOT_REMOVAL))
#define READING (DESTROYING | BIT(CREDENTIAL_READ) | BIT(SECRET_PRINT))
#define CHANGING (DESTROYING | BIT(OUTSIDE_WRITE) | BIT(RECURSIVE_DELETE))

/* In the order of Operation: its name in the log, and in a sentence. */
const char *const operation_names[][2] = {
    {"run", "runs"},       {"read", "reads"},     {"create", "makes"},
    {"create", "creates"}, {"append", "adds to"}, {"write", "overwrites"},
    {"remove", "removes"}, {"write", "replaces"}, {"rename", "moves"}};

/* A link to .env is .env, and so is a link by that name. */
static int either(int (*is)(const char *), const Request *r) {
    return is(r->path) || (!equal(r->written, r->path) && is(r->written));
}

int is_about_secret(const Request *r) {
    return either(is_sensitive, r);
}

int is_about_log(const Request *r) {
    return strstr(r->path, "/" LOG_DIR "/") != NULL;
}

/* What a thread calls itself, which shows even where nothing else does. */
static const char *thread_name(const Request *r) {
    return up_to(text_in_file(format("/proc/%ld/comm", (long)r->thread)), "\n");
}

/* Whether the approval of its command, or an answer since, named the file. */
static int is_named(const Request *r, unsigned long rule_bits) {
    return approves_path(r->from->approvals, rule_bits, r->path) ||
           approves_path(call_of(r->from)->file_approvals, rule_bits, r->path);
}

static int is_its_own(const Request *r) {
    const char *name = r->from->name;

    if (r->from->kind == GUARD)
        return is_guard_file(r->path);
    if (!name || (r->operation != OP_READ && one_of(name, KEY_MAKERS)))
        return 0;
    return belongs_to(r->path, name) || belongs_to(r->written, name);
}

static int is_git(ProgramKind kind) {
    return kind == GIT || kind == GIT_ADD || kind == GIT_ON_TRACKED;
}

/* Reading a sensitive file */

static int holds_no_secret(const char *path) {
    const char *text = read_file(path, MIB, DROP_NUL);

    return text && one_of(base_name(path), SETTINGS_FILES) &&
           !is_listed_as_sensitive(path) && !has_literal_secret(text);
}

/* Node loads them on its main thread, and reads for a tool on another. */
static int is_loading_its_settings(const Request *r) {
    const Process *agent = r->from;

    if (!matches(base_name(r->written), ".env*"))
        return 0;
    if (agent->agent->traits & LOADS_ENV_FIRST)
        return !agent->has_children;
    return agent->agent->traits & LOADS_ENV_EARLY &&
           agent->calls_before == session.calls && r->thread == r->pid;
}

static int is_tracked_secret(const char *path) {
    List tracked = {0};

    list_tracked_secrets(dir_name(path), &tracked);
    return listed(tracked, path);
}

/* Git hashes a tracked file again if it is as young as the index. */
static int needs_projects_secrets(const Request *r) {
    ProgramKind kind = r->from->kind;

    return kind == OLD_CODE || kind == INSTALLER || kind == GIT_ON_TRACKED ||
           (kind == GIT && is_as_git_recorded(r->path)) ||
           (kind == GIT_ADD && is_tracked_secret(r->path));
}

/* Tests keep throwaway keys in packages, or make them in the temporary
 * directory. */
static int is_projects(const char *path) {
    return is_in_workspace(path) || one_of(path, PACKAGES) ||
           (is_temporary(path) && is_new_file(path));
}

/* Only a search gets an empty file: a program that stores what it reads would
 * lose the original. */
static int is_search(const Request *r) {
    if (r->from->kind == AGENT)
        return one_of(thread_name(r), r->from->agent->search_threads);
    return r->from->kind == SEARCH && starts_with(r->syscall, "open");
}

static RuleId rule_for_read(const Request *r, int *as_empty) {
    ProgramKind kind = r->from->kind;

    /* Agents keep whole worktrees among their own files. */
    int is_agents_tool = kind == AGENT && is_in_workspace(r->path) &&
                         !equal(place.workspace, place.home);

    if ((is_its_own(r) && !is_agents_tool) || is_named(r, READING) ||
        kind == SYSTEM_INSTALLER || holds_no_secret(r->path))
        return READ_ONLY;

    *as_empty = is_search(r);
    if (*as_empty)
        return SECRET_PRINT;
    if (kind == AGENT && is_loading_its_settings(r))
        return READ_ONLY;
    if (kind == VIEWER || kind == AGENT)
        return CREDENTIAL_READ;
    return is_projects(r->path) && needs_projects_secrets(r) ? READ_ONLY
                                                             : SECRET_PRINT;
}

/* Changing a file */

/* A hook writes its requests to the session's FIFOs. */
static int is_guarded(const Request *r, mode_t mode) {
    int moves_tree = r->operation == OP_MOVE || r->operation == OP_REPLACE;

    return (either(is_guard_file, r) ||
            (moves_tree && either(holds_guard_file, r))) &&
           !(r->operation == OP_OVERWRITE && S_ISFIFO(mode)) &&
           !one_of(r->path, PACKAGES) && !is_cache(r->path);
}

/* Git checks settings out, and `git clean` takes the logs, which have spares.
 */
static int may_change_settings(const Request *r, int loses) {
    ProgramKind kind = r->from->kind;

    return kind == SYSTEM_INSTALLER || kind == GIT_ON_TRACKED ||
           (is_git(kind) && one_of(r->path, "*/" LOG_DIR " */" LOG_DIR "/*")) ||
           (kind == SANDBOX && !loses) ||
           ((kind == AGENT || kind == GUARD) && is_its_own(r) &&
            !either(is_startup_file, r));
}

/* A bare repository has no .git on its way. */
static int is_in_repository(const char *path) {
    const char *top = find_upward(dir_name(path), "objects");

    return top && access(absolute(top, "HEAD"), F_OK) == 0;
}

/* An empty directory, a socket or a device holds nothing to lose. Git's data is
 * damaged even by an append, and what was committed in the session is as much a
 * loss as the rest. */
static int loses_old_file(const Request *r, mode_t mode, int is_gits) {
    const char *git_dir = absolute(place.workspace, ".git");

    if (!S_ISREG(mode) && !S_ISLNK(mode) &&
        !(S_ISDIR(mode) && r->operation == OP_MOVE))
        return 0;
    if (is_gits && inside(r->path, git_dir) && !is_new_file(git_dir))
        return 1;
    return (is_gits || r->operation != OP_APPEND) && !is_new_file(r->path);
}

static RuleId rule_for_loss(const Request *r, int is_gits) {
    ProgramKind kind = r->from->kind;
    const char *path = r->path;
    int is_local = is_in_workspace(path);
    int is_state =
        !is_local && (is_tool_state(path) || one_of(path, "/proc/* /sys/*"));

    if (kind == SYSTEM_INSTALLER || is_temporary(path) ||
        is_build_output(path) || is_its_own(r) || is_named(r, DESTROYING))
        return EDIT;
    if (is_about_secret(r))
        return kind == GIT_ON_TRACKED && is_local ? EDIT : IRREPLACEABLE;
    if (is_state || (is_git(kind) && (is_gits || is_in_repository(path))))
        return EDIT;
    if (is_gits)
        return IRREPLACEABLE;
    if (is_local || is_named(r, CHANGING) ||
        (kind == INSTALLER && one_of(path, PROGRAM_DIRS)))
        return EDIT;
    return OUTSIDE_WRITE;
}

static RuleId rule_for_change(const Request *r) {
    int is_gits = is_git_data(r->path) || matches(r->path, "*/.git/config");
    struct stat info = {0};
    int loses;

    if (!r->is_missing)
        lstat(r->path, &info);
    loses = loses_old_file(r, info.st_mode, is_gits);

    if (r->operation == OP_MAKE_DIR)
        return EDIT;
    if (is_block_device(r->path) && r->operation != OP_CREATE)
        return DISK_DESTRUCTION;
    if (is_guarded(r, info.st_mode) && !may_change_settings(r, loses))
        return TAMPER;
    if (either(is_startup_file, r) && !may_change_settings(r, loses))
        return PERSISTENCE;
    return loses ? rule_for_loss(r, is_gits) : EDIT;
}

/* A call whose arguments cannot be read is an unknown command. An exec is never
 * let through so, unless root has only handed its work to another user: apt
 * does that, and the kernel hides whoever has once changed its user. */
static Verdict judge_unreadable(const Request *r) {
    const char *name = thread_name(r);
    Verdict verdict = judge_access(UNKNOWN, "/", *name ? name : "a program");

    verdict.findings->detail = r->unreadable;
    verdict.findings->grant = NULL;
    if (r->from->kind == SYSTEM_INSTALLER || one_of(name, KEY_KEEPERS))
        verdict.findings->action = ALLOW;
    else if (r->operation == OP_RUN && !r->is_other_user)
        verdict.findings->action = BLOCK;
    return verdict;
}

/* Returns 0 for the everyday use of a file, which no rule speaks of. */
int judge_file(const Request *r, Verdict *verdict, int *as_empty) {
    const char *program = r->from->name;
    RuleId rule;

    if (r->unreadable) {
        *verdict = judge_unreadable(r);
        return 1;
    }

    /* A search of the project would find each earlier command in the log. */
    if (r->operation == OP_READ && !is_about_secret(r)) {
        *as_empty = is_search(r) && !strstr(r->from->command, LOG_DIR) &&
                    !strstr(r->command.cwd, LOG_DIR);
        return 0;
    }

    /* ps opens the environment of each process, shown or not. */
    rule = r->operation == OP_READ ? rule_for_read(r, as_empty)
                                   : rule_for_change(r);
    if (rule == EDIT || (rule == READ_ONLY && inside(r->path, "/proc")))
        return 0;

    if (!program || !*program)
        program =
            base_name(up_to(or_else(r->from->command, "something"), " \n"));
    *verdict = judge_access(rule, r->path, program);
    if (rule == READ_ONLY || *as_empty)
        verdict->findings->action = ALLOW;
    return 1;
}

/* What a yes covers for the rest of the call: the file, or the tree that is
 * being changed. A program that removes a tree holds its top open. */
const char *approved_path(const Request *r, const Finding *finding) {
    const char *tree = or_else(target_path(finding), r->path);
    List open_files;

    if (finding->rule == IRREPLACEABLE && strstr(r->path, "/.git/"))
        return copy_n(r->path,
                      strstr(r->path, "/.git/") + strlen("/.git") - r->path);
    if (finding->rule != OUTSIDE_WRITE || r->from->kind == AGENT)
        return r->path;

    open_files = paths_in(format("/proc/%ld/fd", (long)r->thread));
    while (r->operation == OP_REMOVE && open_files.n) {
        const char *dir = read_link(AT_FDCWD, shift(&open_files));

        if (dir && inside(tree, dir) && !is_vital_directory(dir))
            tree = dir;
    }
    return tree;
}
