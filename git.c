/* git: the settings on its command line, and what a subcommand shows or loses
 * where its row cannot tell. */
#define INSIDE_JUDGE
#include "judge.h"

/* Settings whose value git runs, or which lead it to more settings. */
static const char helper_settings[] =
    "core.pager core.editor core.sshcommand core.fsmonitor core.hookspath "
    "core.gitproxy *askpass alias.* pager.* include*.path *.helper *command "
    "*.cmd *.program *.external *.textconv *.clean *.smudge *.process *.driver "
    "*.editor *.uploadpack *.receivepack *.difffilter *.templatedir "
    "*tool.*.path browser.*.path man.*.path *.packobjectshook";

#define PATCH_OPTIONS                                                          \
    "-p -u --patch --patch-with-* -U --unified -L --word-diff* --color-words " \
    "--cc --dd --remerge-diff --diff-merges --binary --check"
#define SUMMARY_OPTIONS                                                        \
    "--stat --name-only --name-status --numstat --shortstat --quiet -s "       \
    "--no-patch --raw"

/* These lose only the files that they name. */
#define BY_PATHSPEC "checkout* restore clean rm"

typedef struct {
    const char *verbs;  /* the first row that fits holds */
    const char *option; /* that must be there too, or NULL */
    const char *operation;
} Discard;

/* What a person grants by letting a command lose work. Any other subcommand is
 * an operation of its own. */
static const Discard discards[] = {
    {"checkout switch worktree", "-B --force-create", "resetting a branch"},
    {"checkout switch restore checkout-index apply", NULL, "restoring files"},
    {"reset read-tree", NULL, "reset --hard"},
    {"branch", "-d -D --delete", "deleting a branch"},
    {"update-ref", "-d", "deleting a branch"},
    {"branch update-ref", NULL, "resetting a branch"}};

/* Before the subcommand, -C and -c are git's own. */
static int subcommand_has(const Call *call, const char *name) {
    const GivenOption *option;

    for (option = call->options; option; option = option->next)
        if (equal(option->name, name) &&
            (option->role == NO_ROLE || option->role == AS_TEXT))
            return 1;
    return 0;
}

/* As KEY=VALUE. The value of --config-env is in a variable. */
List git_settings(const Call *call) {
    const GivenOption *option;
    List settings = {0};

    for (option = call->options; option; option = option->next) {
        if (option->role != AS_VALUE)
            continue;

        if (one_of(option->name, "-c --config")) {
            push(&settings, option->value);
        } else if (equal(option->name, "--config-env")) {
            const char *value = value_of(after_last(option->value, '='));

            push(&settings, concat(up_to(option->value, "="), "=",
                                   or_else(value, ANY_TEXT)));
        }
    }
    return settings;
}

/* An alias is judged with the arguments that this command would give it. */
static void read_setting(const Call *call, const char *key, const char *value) {
    const char *verb = verb_of(call);
    const char *arguments = "";

    if (*verb && equal(key, concat("alias.", lower(verb), "")))
        arguments = quote_words(slice(words_from(call, 0), 1));

    if (starts_with(key, "alias.") && *value != '!')
        run_shell(format("git %s %s", value, arguments), NULL);
    else if (starts_with(key, "alias."))
        runs_helper(concat(value, " ", arguments));
    else if (one_of(key, helper_settings) || !is_known(key))
        runs_helper(value);
}

static void read_settings(const Call *call) {
    List settings = git_settings(call);

    while (settings.n) {
        const char *setting = shift(&settings);
        const char *equals = strchr(setting, '=');

        if (equals)
            read_setting(call, lower(up_to(setting, "=")), equals + 1);
        else if (!is_known(setting))
            runs_helper(setting);
    }
}

/* The repository that a command works on, as a grant names it. One that was
 * cloned into the workspace has remotes of its own. */
const char *repository_named(const Call *call) {
    const char *dir = resolve(".");
    const char *name = place_named(dir);
    const char *top;

    if (has(call, "--git-dir --work-tree") || sets_any("GIT_DIR GIT_WORK_TREE"))
        return ANY_TEXT;
    if (judge.remote || equal(name, ANY_TEXT) || equal(dir, place.workspace))
        return name;

    top = find_upward(dir, ".git");
    if (!top)
        return name;
    if (inside(place.workspace, top))
        return THIS_PROJECT;
    if (is_in_workspace(top) && is_directory(absolute(top, ".git")))
        return concat(".", inside(top, place.workspace), "");
    return place_named(top);
}

/* Beneath a command that passed, only the workspace's own repository counts:
 * package managers reset the ones that they keep. */
void note_discarded(const Call *call, const char *operation) {
    const char *repository = repository_named(call);
    int is_ours = equal(repository, THIS_PROJECT);
    int may_be_ours = is_ours || equal(repository, ANY_TEXT) ||
                      inside(place.workspace, resolve("."));

    note_for(DISCARD_WORK,
             is_ours ? operation : concat(operation, " in ", repository),
             call->name, may_be_ours ? 0 : QUIET);
}

static const char *operation_of(const Call *call) {
    const char *verb = call->operands.v[0];
    int i;

    if (equal(verb, "stash") && listed(call->operands, "clear"))
        return "dropping every stash";
    if (equal(verb, "stash"))
        return "dropping a stash";
    if (equal(verb, "switch") && subcommand_has(call, "-C"))
        return "resetting a branch";

    for (i = 0; i < COUNT(discards); i++)
        if (one_of(verb, discards[i].verbs) &&
            (!discards[i].option || has(call, discards[i].option)))
            return discards[i].operation;
    return concat("git ", verb, "");
}

/* As much of the repository as lies in the workspace. */
static const char *whole_tree(void) {
    const char *here = resolve(".");
    const char *top = or_else(find_upward(here, ".git"), here);

    return is_in_workspace(here) && !is_in_workspace(top) ? place.workspace
                                                          : top;
}

/* Git expands a glob by itself, and lets its stars match at any depth. */
const char *files_of_pathspec(const char *word) {
    const char *plain = up_to(word, "*?[");
    struct stat info;

    if (equal(plain, word) || is_on_disk(resolve(word), &info))
        return word;

    return concat(copy_n(plain, base_name(plain) - plain), ANY_FILE "/",
                  as_glob(base_name(word)));
}

/* Tells undo which files are about to be replaced. The same script may have
 * filled the stash that it drops. */
static void restores(const Call *call) {
    const char *verb = call->operands.v[0];
    List paths = slice(call->operands, call->named);

    if (!one_of(verb, BY_PATHSPEC " switch reset read-tree stash apply"))
        return;

    if (call->dashes >= 0)
        paths = slice(call->operands, call->dashes);
    else if (equal(verb, "checkout") && has(call, "-f --force"))
        paths.n = 0;

    if (equal(verb, "clean") && !paths.n)
        paths = list_of(".", END);
    if (!paths.n || !one_of(verb, BY_PATHSPEC) || any_of(paths, ":*"))
        paths = list_of(whole_tree(), END);

    while (paths.n)
        affect(PATH_RESTORED, files_of_pathspec(shift(&paths)));
}

/* `git checkout X` restores a file if X is one. Without the file, its name has
 * to tell. */
static int names_a_file(const char *word) {
    const char *ending = strrchr(base_name(word), '.');
    const char *branch = concat(place.repository, "/.git/refs/heads/", word);

    if (one_of(word, ". .. */ /* ./* ../* :* Makefile Dockerfile") ||
        strpbrk(word, GLOBS "*" ANY_FILE))
        return 1;
    if (access(branch, F_OK) == 0)
        return 0;
    if (ending && isalpha((unsigned char)ending[1]) && !equal(ending, ".x"))
        return 1;
    return access(resolve(word), F_OK) == 0;
}

/* Of a form that otherwise loses nothing. */
static int loses_work(const Call *call, const char *verb) {
    const char *first = operand(call, 0);

    if (one_of(verb, "switch branch"))
        return subcommand_has(call, "-C");
    if (equal(verb, "gc"))
        return any_of(values_of(call, "--prune"), "now all 0*");
    if (equal(verb, "apply")) /* the patch is in no file, to be applied again */
        return has(call, "-R --reverse") && !has(call, "--check --cached") &&
               (!first || one_of(first, "- /dev/*"));
    if (equal(verb, "mv"))
        return has(call, "-f --force");

    if (!equal(verb, "checkout") || !first || has(call, "-b --orphan"))
        return 0;
    if (call->dashes == call->operands.n)
        return 0;
    return operand(call, 1) || call->dashes == 1 || names_a_file(first) ||
           is_unknown_word(first);
}

/* A path may be written REVISION:PATH or :(MAGIC)PATH, and git expands globs
 * by itself. */
void shows_pathspec(const char *word) {
    const char *path = after_last(word, ':');

    if (one_of(word, ":!* :^* :/!* :(*exclude*"))
        return;
    if (starts_with(word, ":("))
        path = after_last(word, ')');
    if (starts_with(word, ":/"))
        path = word + strlen(":/");
    affect(PATH_SHOWN_IF_KNOWN, *base_name(path) == '.' ? as_glob(path) : path);
}

static int shows_contents(const Call *call, const char *verb) {
    if (equal(verb, "cat-file"))
        return !has(call, "-t -s -e --batch-check");
    if (one_of(verb, "status commit"))
        return has(call, "-v --verbose");
    if (has(call, PATCH_OPTIONS) || subcommand_has(call, "-c"))
        return 1;
    if (one_of(verb, "log whatchanged reflog diff-*"))
        return 0;
    return !one_of(verb, "show diff") || !has(call, SUMMARY_OPTIONS);
}

static int is_among(const char *file, List pathspecs) {
    while (pathspecs.n) {
        const char *path = as_text(resolve(shift(&pathspecs)));

        if (inside(file, path) || fnmatch(path, file, 0) == 0)
            return 1;
    }
    return 0;
}

/* git diff shows a tracked secret that has been edited, unless it is given two
 * revisions to compare, or other paths. The watch sees that for itself. */
static void shows_edits(List words) {
    const char *top = find_upward(resolve("."), ".git");
    List pathspecs = {0};
    List secrets = {0};
    int revisions = 0;

    while (words.n) {
        const char *word = shift(&words);

        if (access(resolve(word), F_OK) == 0 || strpbrk(word, GLOBS "*"))
            push(&pathspecs, word);
        else if (*word != ':')
            revisions += strstr(word, "..") ? 2 : 1;
    }
    if (!top || revisions > 1 || judge.remote || judge.request->watched)
        return;

    list_tracked_secrets(top, &secrets);
    while (secrets.n && can_afford(0)) {
        const char *file = shift(&secrets);

        if ((!pathspecs.n || is_among(file, pathspecs)) &&
            !is_as_git_recorded(file))
            affect(PATH_USED, from_outside(file));
    }
}

static void read_viewing(const Call *call, const char *verb) {
    List words = slice(call->operands, call->named);
    int shows = shows_contents(call, verb);
    Search everything = {0};

    if (has(call, "--batch --batch-command --stdin") && judge.input)
        words = extend(words, split(judge.input, " \n"));

    if (shows && has(call, "--no-index")) {
        everything.roots = words;
        search(&everything);
    } else if (shows && equal(verb, "diff") &&
               !has(call, "--cached --staged")) {
        shows_edits(words);
    }

    /* `git show REVISION:PATH` prints the file, whatever the options. */
    while (words.n) {
        const char *word = shift(&words);

        if (shows || (equal(verb, "show") && strchr(word, ':')))
            shows_pathspec(word);
    }
}

/* git config KEY VALUE, and git remote add. */
static void changes_settings(Call *call) {
    const char *named = last_value(call, "-f --file");
    const char *file = ".git/config";
    int count = call->operands.n;

    if (named)
        file = named;
    else if (has(call, "--git-dir") || sets_any("GIT_DIR"))
        file = ANY_TEXT;
    else if (has(call, "--global"))
        file = absolute(or_else(value_of("HOME"), ANY_TEXT), ".gitconfig");
    else if (has(call, "--system"))
        file = "/etc/gitconfig";
    else if (equal(repository_named(call), THIS_PROJECT))
        file = absolute(place.workspace, file);

    if (count > 2 && equal(call->operands.v[0], "config"))
        read_setting(call, lower(call->operands.v[count - 2]),
                     call->operands.v[count - 1]);

    affect(PATH_WRITTEN, file);
    call->rule = NOTHING;
}

/* Everyday changes are such only in the workspace. */
static void changes_repository(const Call *call) {
    List dirs = values_of(call, "--git-dir --work-tree");

    push(&dirs, ".");
    while (dirs.n) {
        const char *dir = resolve(shift(&dirs));

        if (!is_in_workspace(dir) && !is_temporary(dir))
            affect(PATH_UNPACKED, dir);
    }

    /* To give up a merge is meant to lose it, but undo keeps what was done
     * towards resolving it. */
    if (has(call, "--abort --skip"))
        affect(PATH_RESTORED, whole_tree());
}

void do_git(Call *call) {
    const char *verb = verb_of(call);

    read_settings(call);

    if (equal(verb, "grep"))
        do_git_grep(call);
    else if (one_of(verb, "apply am"))
        do_patch(call);
    else if (one_of(verb, "rev-parse ls-files"))
        do_path_text(call);
    else if (one_of(verb, "log show diff diff-* whatchanged reflog blame "
                          "annotate cat-file range-diff archive format-patch "
                          "status commit"))
        read_viewing(call, verb);

    if (call->rule == EDIT && loses_work(call, verb))
        call->rule = DISCARD_WORK;

    if (call->rule == DISCARD_WORK) {
        note_discarded(call, operation_of(call));
        restores(call);
        call->rule = NOTHING;
    } else if (call->rule == NETWORK || call->rule == QUERY) {
        git_uses_network(call);
    } else if (call->rule == OUTSIDE_WRITE) {
        changes_settings(call);
    } else if (call->rule == EDIT && !equal(verb, "init")) {
        changes_repository(call);
    }
}

/* git submodule foreach COMMAND, in directories that are not known. */
void do_git_foreach(Call *call) {
    read_settings(call);
    change_directory(ANY_FILE);
    run_shell(join(slice(call->operands, call->named), " "), NULL);
}
