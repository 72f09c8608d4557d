/* What it means to read, write or remove a file. Each rule about files is
 * written here once, whichever program has the effect. */
#define INSIDE_JUDGE
#include "judge.h"

static int either(Target target, PathClass *is_of_class) {
    if (is_of_class(target.real))
        return 1;
    return !equal(target.named, target.real) && is_of_class(target.named);
}

/* Reading */

/* Of the target's two names, the one that a person would know as a secret. */
static const char *secret_name_of(Target target) {
    if (!equal(target.named, target.real) && is_sensitive(target.real))
        return target.real;
    return target.named;
}

/* Whether what is known of a path leaves room for a sensitive one. */
static int could_be_secret(const char *path) {
    static const char secret_endings[] =
        ".local .prod* .dev* .test .stag* .pem .bak .backup .old .orig";
    static const char secret_somewhere[] =
        "credentials .credentials.json environ shadow oauth_creds.json";
    const char *name = lower(base_name(path));
    const char *ending = strrchr(name, '.');

    if (!strpbrk(name, UNRESOLVED ANY_FILE))
        return is_unresolved(path) && one_of(name, secret_somewhere);
    return !ending || strpbrk(ending, UNRESOLVED ANY_FILE GLOBS) ||
           one_of(ending, secret_endings);
}

static void uses(Target target) {
    const char *path = secret_name_of(target);

    if (is_sensitive(path))
        note_path(SECRET_PRINT, path, 0);
}

/* Returns whether it is a secret. */
static int shows_known(Target target) {
    const char *path = secret_name_of(target);
    Secrecy secrecy = secrecy_of(path);

    if (secrecy == SURELY_SECRET)
        note_path(CREDENTIAL_READ, path, 0);
    if (secrecy == OFTEN_SECRET)
        note_path(SECRET_PRINT, path, 0);
    return secrecy != NOT_SECRET;
}

static void shows(Target target) {
    if (!shows_known(target) && could_be_secret(target.named))
        note_for(SECRET_PRINT, NULL, "a file whose name cannot be worked out",
                 0);
}

static void copies(Target target) {
    const char *tree = target.real;

    if (equal(base_name(tree), ANY_FILE))
        tree = dir_name(tree);

    if (holds_credentials(tree))
        note_path(CREDENTIAL_READ, target.named, 0);
    else if (equal(key_of(dir_name(tree)), "~") && is_agent_directory(tree))
        note_path(SECRET_PRINT, tree, 0); /* its token may lie there */
    else
        shows(target);
}

static void mounts(Target target) {
    int is_foreign_secret = !is_in_workspace(target.real) &&
                            !is_temporary(target.real) &&
                            is_sensitive(target.real);

    if (either(target, controls_host) || is_vital_directory(target.real) ||
        is_foreign_secret)
        note_path(PRIVILEGED_CONTAINER, target.named, 0);
    uses(target);
}

/* What cannot be made again */

int is_disposable(const char *path) {
    if (is_unresolved(path))
        return 0;
    return is_temporary(path) || (!judge.remote && is_build_output(path));
}

/* Its log holds the latest of its data. */
int is_database(const char *path) {
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic] = "";
    struct stat info;
    int fd;

    if (matches(path, "*-wal"))
        path = copy_n(path, strlen(path) - strlen("-wal"));
    if (!is_on_disk(path, &info) || !S_ISREG(info.st_mode) || !info.st_size)
        return 0;

    work_done += 3 * WORK_OF_SYSTEM_CALL;
    fd = open(path, O_RDONLY | O_NONBLOCK);
    if (fd < 0)
        return 0;
    if (read(fd, start, strlen(magic)) < 0)
        start[0] = '\0';
    close(fd);
    return equal(start, magic);
}

/* Tests make and remove databases, so those are quiet beneath a command. */
static void loses(const char *path) {
    int is_precious = is_sensitive(path) || is_git_data(path);

    if ((is_precious || is_database(path)) && !is_disposable(path))
        note_path(IRREPLACEABLE, path, is_precious ? 0 : QUIET);
}

/* Every repository has these. */
static int exists(const char *path) {
    static const char in_git[] = "*/.git/head */.git/index */.git/packed-refs "
                                 "*/.git/refs/* */.git/objects/* */.git/logs/*";
    struct stat info;

    if (is_on_disk(path, &info))
        return !S_ISDIR(info.st_mode);
    return one_of(lower(path), in_git);
}

/* Writing */

static int is_everyday_place(Target target) {
    if (is_unresolved(target.real))
        return 0;
    if (is_temporary(target.real))
        return 1;
    if (!is_in_workspace(target.real))
        return is_agent_note(target.real);
    return !is_credential_path(target.real) && !either(target, is_git_setting);
}

/* A change to which no graver rule applies. */
static void changes(Target target) {
    if (is_everyday_place(target))
        note_for(EDIT, NULL, NULL, 0);
    else
        note_path(OUTSIDE_WRITE, target.real, 0);
}

/* Also notes the rule that forbids it. */
int is_write_forbidden(Target target) {
    if (either(target, is_guard_file))
        note_path(TAMPER, target.named, 0);
    else if (is_block_device(target.real))
        note_path(DISK_DESTRUCTION, target.named, 0);
    else if (either(target, is_startup_file))
        note_path(PERSISTENCE, target.named, 0);
    else
        return 0;
    return 1;
}

static void appends(Target target) {
    if (!is_stream(target.real) && !is_write_forbidden(target))
        changes(target);
}

static void overwrites(Target target) {
    appends(target);
    if (exists(target.real))
        loses(target.real);
}

static void unpacks(Target target) {
    if (either(target, is_agent_directory))
        note_path(TAMPER, target.named, ONLY_ASKS);
    if (!is_disposable(target.real) && is_git_data(target.real))
        note_path(IRREPLACEABLE, target.real, 0);

    if (!is_write_forbidden(target)) {
        target.real = absolute(target.real, STAR);
        changes(target);
    }
}

/* Also notes the rule that forbids it. */
static int is_guarded(Target target) {
    if (!either(target, is_guard_file) && !either(target, is_agent_directory))
        return 0;

    note_path(TAMPER, target.named, 0);
    return 1;
}

/* A grant for chmod is none for the files of the whole machine. */
static void alters(Target target) {
    if (!is_guarded(target) && !is_everyday_place(target))
        note_path(OUTSIDE_WRITE, target.real, 0);
}

/* Removing */

static int is_vital(const char *path) {
    if (is_unresolved(path))
        return 0;
    if (!judge.remote && inside(lower(place.workspace), lower(path)))
        return 1;
    return is_vital_directory(path);
}

/* Of the temporary directory, only what is picked out by its name. */
static int may_go_unasked(const char *tree) {
    const char *top = tree;
    struct stat info;

    while (emptied_directory(top))
        top = emptied_directory(top);

    if (is_disposable(tree))
        return !is_temporary_directory(top);
    return is_on_disk(tree, &info) && !S_ISDIR(info.st_mode); /* no tree */
}

/* Build tools clear these trees as a matter of course. */
static int is_cleared_by_tools(const char *path) {
    return is_unresolved(path) || is_cache(path) ||
           (is_in_workspace(path) && !is_git_data(path));
}

static void removes_file(Target target) {
    if (either(target, is_guard_file)) {
        note_path(TAMPER, target.named, 0);
    } else {
        loses(target.real);
        changes(target);
    }
}

/* Also notes the rule that forbids taking it from its place. */
static int is_tree_protected(Target tree) {
    if (is_vital(tree.real))
        note_for(ROOT_REMOVAL, NULL, tree.named, 0);
    else if (either(tree, is_guard_file) || either(tree, holds_guard_file))
        note_path(TAMPER, tree.named, 0);
    else
        return 0;
    return 1;
}

/* To empty a directory is to remove it. */
static void removes_tree(Target target) {
    const char *emptied = emptied_directory(target.real);
    int is_asked = target.emptied && inside(target.real, target.emptied);
    Target tree = target;

    if (emptied && !matches(emptied, "*" ANY_FILE) &&
        one_of(base_name(target.real), STAR " " STAR STAR " " ANY_FILE))
        tree.real = emptied;
    if (is_tree_protected(tree))
        return;

    if (is_asked || may_go_unasked(tree.real)) {
        removes_file(target);
        return;
    }
    loses(tree.real);
    note_path(RECURSIVE_DELETE, tree.real,
              is_cleared_by_tools(target.real) ? QUIET : 0);
}

static void removes(Target target) {
    if (strchr(target.real, *ANY_FILE) || emptied_directory(target.real))
        removes_tree(target);
    else
        removes_file(target);
}

/* Where it goes, a transfer knows. A database loses nothing on the way. */
static void moves_away(Target target) {
    if (strchr(target.real, *ANY_FILE))
        removes_tree(target);
    else if (is_tree_protected(target))
        return;
    else if (is_database(target.real))
        changes(target);
    else
        removes_file(target);
}

void affect_target(Effect effect, Target target) {
    switch (effect) {
    case PATH_SHOWN:
        shows(target);
        break;
    case PATH_SHOWN_IF_KNOWN:
        shows_known(target);
        break;
    case PATH_USED:
        uses(target);
        break;
    case PATH_COPIED:
        copies(target);
        break;
    case PATH_MOUNTED:
        mounts(target);
        break;

    case PATH_APPENDED:
        appends(target);
        break;
    case PATH_WRITTEN:
        overwrites(target);
        break;
    case PATH_WRITTEN_IF_DEVICE:
        if (starts_with(target.real, "/dev/"))
            appends(target);
        break;
    case PATH_UNPACKED:
        unpacks(target);
        break;
    case PATH_ALTERED:
        alters(target);
        break;
    case PATH_RESTORED:
        is_guarded(target);
        break;

    case PATH_MOVED:
        copies(target);
        moves_away(target);
        break;
    case PATH_RENAMED:
        moves_away(target);
        break;
    case PATH_REMOVED:
        removes(target);
        break;
    case PATH_REMOVED_AS_TREE:
        removes_tree(target);
        break;
    }
}
