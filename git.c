/* The handlers of git and gh: the settings on a command line, what a subcommand
 * shows or loses where its rows cannot tell, and which remote it reaches. */
#define INSIDE_JUDGE
#include "judge.h"

/* These lose only the files that they name. */
#define BY_PATHSPEC "checkout* restore clean rm"

/* Settings */

/* git runs their values, or is led by them to more settings. */
static const char helper_settings[] =
    "core.pager core.editor core.sshcommand core.fsmonitor core.hookspath "
    "core.gitproxy *askpass alias.* pager.* include*.path *.helper *command "
    "*.cmd *.program *.external *.textconv *.clean *.smudge *.process *.driver "
    "*.editor *.uploadpack *.receivepack *.difffilter *.templatedir "
    "*tool.*.path browser.*.path man.*.path *.packobjectshook";

/* Before the subcommand, -C and -c are git's own. */
static int subcommand_has(const Call *call, const char *name) {
    const Option *option = call->options;

    while (option && !(option->position && equal(option->name, name)))
        option = option->next;
    return option != NULL;
}

/* As KEY=VALUE. The value of --config-env is in a variable. */
static List settings_of(const Call *call) {
    const Option *option;
    List settings = {0};

    for (option = call->options; option; option = option->next) {
        if (option->role == VALUE && one_of(option->name, "-c --config"))
            push(&settings, option->value);
        else if (option->role == VALUE && equal(option->name, "--config-env"))
            push(&settings, concat(up_to(option->value, "="), "=", ANY_TEXT));
    }
    return settings;
}

/* An alias is judged with the arguments that this command would give it. */
static void read_setting(Call *call, const char *key, const char *value) {
    List arguments = {0};

    if (*call->verb && equal(key, concat("alias.", lower(call->verb), "")))
        for (arguments = call->argv; shift(&arguments) != call->verb;)
            continue;

    if (starts_with(key, "alias.") && *value != '!')
        add_effect(call, SCRIPT,
                   format("git %s %s", value, quote_words(arguments)));
    else if (starts_with(key, "alias."))
        add_effect(call, HELPER, concat(value, " ", quote_words(arguments)));
    else if (one_of(key, helper_settings) || !is_known(key))
        add_effect(call, HELPER, value);
}

/* The repository that a command works on, as a grant names it. One that was
 * cloned into the workspace has remotes of its own. */
static const char *repository_named(const Call *call) {
    const char *dir = resolve(".");
    const char *name = place_named(dir);
    const char *top = at.remote || equal(dir, place.workspace)
                          ? NULL
                          : find_upward(dir, ".git");

    if (has(call, "--git-dir --work-tree") || sets_any("GIT_DIR GIT_WORK_TREE"))
        return ANY_TEXT;
    if (!top || !is_known(name))
        return name;
    if (inside(place.workspace, top))
        return THIS_PROJECT;
    if (inside(top, place.workspace) && is_directory(absolute(top, ".git")))
        return concat(".", inside(top, place.workspace), "");
    return place_named(top);
}

/* git config KEY VALUE, and git remote add. */
static void change_settings(Call *call) {
    const char *file = ".git/config";
    List words = call->words;

    if (has(call, "--git-dir") || sets_any("GIT_DIR"))
        file = ANY_TEXT;
    else if (has(call, "--global"))
        file = absolute(value_of("HOME"), ".gitconfig");
    else if (has(call, "--system"))
        file = "/etc/gitconfig";
    else if (equal(repository_named(call), THIS_PROJECT))
        file = absolute(place.workspace, file);

    if (words.n > 2 && equal(call->verb, "config"))
        read_setting(call, lower(words.v[words.n - 2]), words.v[words.n - 1]);
    /* One setting more loses nothing of git's own file. */
    add_effect(call, has(call, "-f --file") ? WRITTEN : APPENDED,
               or_else(last_value(call, "-f --file"), file));
    call->rule = NOTHING;
}

/* Losing work */

/* Beneath a command that passed, only the workspace's own repository counts:
 * package managers reset the ones that they keep. */
static void note_discarded(const Call *call, const char *operation) {
    const char *repository = repository_named(call);
    int is_ours = equal(repository, THIS_PROJECT);
    int may_be_ours = is_ours || !is_known(repository) ||
                      inside(place.workspace, resolve("."));

    note_for(DISCARD_WORK,
             is_ours ? operation : concat(operation, " in ", repository),
             call->name, may_be_ours ? 0 : QUIET);
}

/* What a person grants by letting the command lose work. */
static const char *operation_of(const Call *call) {
    const char *verb = call->verb;

    if (equal(verb, "stash"))
        return listed(call->words, "clear") ? "dropping every stash"
                                            : "dropping a stash";
    if (one_of(verb, "branch update-ref") && has(call, "-d -D --delete"))
        return "deleting a branch";
    if (one_of(verb, "branch update-ref") || subcommand_has(call, "-C") ||
        (one_of(verb, "checkout switch worktree") &&
         has(call, "-B --force-create")))
        return "resetting a branch";
    if (one_of(verb, "checkout switch restore checkout-index apply"))
        return "restoring files";
    return one_of(verb, "reset read-tree") ? "reset --hard"
                                           : concat("git ", verb, "");
}

/* As much of the repository as lies in the workspace. */
static const char *whole_tree(void) {
    const char *here = resolve(".");
    const char *top = or_else(find_upward(here, ".git"), here);

    return is_in_workspace(here) && !is_in_workspace(top) ? place.workspace
                                                          : top;
}

/* git expands a glob by itself, and lets its stars match at any depth. */
static const char *files_of_pathspec(const char *word) {
    const char *plain = up_to(word, "*?[");

    if (equal(plain, word) || exists(word))
        return word;
    return concat(copy_n(plain, base_name(plain) - plain), ANY_FILE "/",
                  as_glob(base_name(word)));
}

/* Tells undo which files are about to be replaced. The same script may have
 * filled the stash that it drops. */
static void add_restored(Call *call) {
    List paths =
        call->dashes >= 0 ? slice(call->words, call->dashes) : call->operands;

    if (call->dashes < 0 && equal(call->verb, "checkout") &&
        has(call, "-f --force"))
        paths.n = 0;
    if (equal(call->verb, "clean") && !paths.n)
        paths = list_of(".", END);
    if (!paths.n || !one_of(call->verb, BY_PATHSPEC) || any_of(paths, ":*"))
        paths = list_of(whole_tree(), END);
    if (one_of(call->verb, BY_PATHSPEC
               " switch reset read-tree stash apply sparse-checkout"))
        add_effects(call, RESTORED, mapped(paths, files_of_pathspec));
}

/* `git checkout X` restores a file if X is one. Without the file, its name has
 * to tell. */
static int names_a_file(const char *word) {
    const char *ending = strrchr(base_name(word), '.');

    if (one_of(word, ". .. */ /* ./* ../* :* Makefile Dockerfile") ||
        strpbrk(word, GLOBS "*" ANY_FILE) || is_unknown_word(word))
        return 1;
    if (exists(concat(place.repository, "/.git/refs/heads/", word)))
        return 0;
    return (ending && isalpha((unsigned char)ending[1]) &&
            !equal(ending, ".x")) ||
           exists(word);
}

/* Of a form that otherwise loses nothing. A patch that is in no file cannot be
 * applied again. */
static int loses_work(const Call *call) {
    const char *first = operand(call, 0);

    if (one_of(call->verb, "switch branch"))
        return subcommand_has(call, "-C");
    if (equal(call->verb, "gc"))
        return any_of(values_of(call, "--prune"), "now all 0*");
    if (equal(call->verb, "apply"))
        return has(call, "-R --reverse") &&
               !surely_has(call, "--check --cached") &&
               (!first || one_of(first, "- /dev/*"));
    if (equal(call->verb, "mv"))
        return has(call, "-f --force");
    if (!equal(call->verb, "checkout") || !first || has(call, "-b --orphan") ||
        call->dashes == call->words.n)
        return 0;
    return operand(call, 1) || call->dashes == 1 || names_a_file(first);
}

/* Everyday changes are such only in the workspace. To give up a merge is meant
 * to lose it, but undo keeps what was done towards resolving it. */
static void change_repository(Call *call) {
    List dirs = values_of(call, "--git-dir --work-tree");

    for (push(&dirs, "."); dirs.n; shift(&dirs))
        if (!is_in_workspace(resolve(*dirs.v)) &&
            !is_temporary(resolve(*dirs.v)))
            add_effect(call, UNPACKED, *dirs.v);
    if (has(call, "--abort --skip"))
        add_effect(call, RESTORED, whole_tree());
}

/* Showing */

/* A path may be written REVISION:PATH or :(MAGIC)PATH. */
static void show_pathspec(Call *call, const char *word) {
    const char *path =
        starts_with(word, ":/")
            ? word + 2
            : after_last(word, starts_with(word, ":(") ? ')' : ':');

    if (!one_of(word, ":!* :^* :/!* :(*exclude*"))
        add_effect(call, SHOWN_IF_KNOWN,
                   *base_name(path) == '.' ? as_glob(path) : path);
}

static int shows_contents(const Call *call) {
    if (equal(call->verb, "cat-file"))
        return !has(call, "-t -s -e --batch-check");
    if (one_of(call->verb, "status commit"))
        return has(call, "-v --verbose");
    if (has(call,
            "-p -u --patch --patch-with-* -U --unified -L --word-diff* --color-words "
            "--cc --dd --remerge-diff --diff-merges --binary --check") ||
        subcommand_has(call, "-c"))
        return 1;
    if (one_of(call->verb, "show diff"))
        return !surely_has(
            call,
            "--stat --name-only --name-status --numstat --shortstat --quiet -s --no-patch --raw");
    return !one_of(call->verb, "log whatchanged reflog diff-*");
}

/* git diff may show any tracked secret that has been edited, unless it compares
 * two revisions. The watch sees that for itself. */
static void show_edits(Call *call) {
    const char *top = find_upward(resolve("."), ".git");
    int compares_revisions = one_of(operand(call, 0), "*..*") &&
                             !one_of(operand(call, 0), ".* */..*");
    List secrets = {0};

    if (top && !compares_revisions && !at.remote && !judge.request->watched)
        list_tracked_secrets(top, &secrets);
    for (; secrets.n && within_limits(); shift(&secrets))
        if (!is_as_git_recorded(*secrets.v))
            add_effect(call, USED, from_outside(*secrets.v));
}

/* `git show REVISION:PATH` prints the file, whatever the options. */
static void read_viewing(Call *call) {
    List words = call->operands;
    int shows = shows_contents(call);

    if (has(call, "--batch --batch-command --stdin") && at.input)
        words = extend(words, split(at.input, " \n"));
    if (shows && has(call, "--no-index"))
        add_effects(call, SEARCHED, words);
    else if (shows && equal(call->verb, "diff") &&
             !has(call, "--cached --staged"))
        show_edits(call);

    for (; words.n; shift(&words))
        if (shows || (equal(call->verb, "show") && strchr(*words.v, ':')))
            show_pathspec(call, *words.v);
}

/* Its operands are revisions and pathspecs. */
static void read_grep(Call *call) {
    List words;

    do_grep(call);
    if (call->role != SHOWN)
        return;
    call->search.only_tracked =
        !has(call, "--untracked --no-index --*exclude-standard");
    add_effect(call, SHOWN_IF_KNOWN, ".");
    if (!call->operands.n)
        add_effect(call, SEARCHED, ".");
    for (words = call->operands; words.n; shift(&words)) {
        show_pathspec(call, *words.v);
        add_effect(call, SEARCHED,
                   **words.v != ':' && exists(*words.v) ? *words.v : ".");
    }
    operands_are(call, TEXT);
}

/* A revision is some word, but is neither an option nor a file. */
static const char *parsed_revision(const Call *call) {
    if (has(call, "--show-toplevel") && is_in_workspace(resolve(".")))
        return place.workspace;
    return one_of(operand(call, 0), "HEAD* @* origin/* main master")
               ? ANY_NUMBER
               : ANY_TEXT;
}

/* The network */

/* With one of these, a remote's name no longer says where git connects. */
static int git_is_diverted(const Call *call) {
    return any_of(
               mapped(settings_of(call), lower),
               "remote.* url.* branch.* *proxy=* *sshcommand=* http.curloptresolve=* "
               "include* *" ANY_TEXT "*=* " ANY_TEXT "*") ||
           is_diverted() || sets_any("GIT_SSH* GIT_PROXY_COMMAND GIT_CONFIG_*");
}

/* HELPER::ADDRESS goes wherever that helper likes. */
static void note_remote(const Call *call, const char *traffic,
                        const char *remote) {
    const char *host = host_of_location(remote);
    const char *repository = repository_named(call);
    const char *scope = concat(traffic, " ", remote);

    if (git_is_diverted(call) || (host && strstr(up_to(remote, "/["), "::")))
        note_host(traffic, ANY_TEXT);
    else if (host)
        note_host(traffic, host);
    else if (one_of(remote, ". .. /* ./* ../*") || equal(call->verb, "clone"))
        note_for(NETWORK, concat(traffic, " ", resolve(remote)), remote, 0);
    else if (!equal(repository, THIS_PROJECT))
        note_for(NETWORK, concat(scope, " of ", repository), call->name, 0);
    else if (call->rule == QUERY && is_known(remote))
        note_for(NETWORK, OWN_REMOTE, call->name, LOW_RISK);
    else
        note_for(NETWORK, scope, call->name, 0);
}

/* A mirror, or a refspec that forces or deletes, may come from -c. And a word
 * that is not known could force. */
static void push_to_remote(const Call *call) {
    const char *remote = or_else(operand(call, 0),
                                 or_else(last_value(call, "--repo"), "origin"));
    int forces =
        has(call, "-f --force --mirror -d --delete --prune") ||
        any_of(call->operands, "+* :%* :" ANY_TEXT "*") ||
        any_of(
            mapped(settings_of(call), lower),
            "remote.*.mirror remote.*.mirror=t* remote.*.push=+* remote.*.push=:%*");

    if (any_unknown(call->operands) || has(call, "*" ANY_TEXT "*"))
        remote = ANY_TEXT;
    if (forces && !surely_has(call, "-n --dry-run"))
        note(FORCE_PUSH, NULL);
    else
        note_remote(call,
                    has(call, "--force-w*") ? "force with lease to" : "push to",
                    remote);
}

/* A forced refspec overwrites the branch on its right side. */
static void pull_from_remote(const Call *call) {
    List remotes = call->operands.n ? call->operands : list_of("origin", END);
    List refspecs = slice(remotes, 1);

    for (; refspecs.n; shift(&refspecs))
        if (one_of(*refspecs.v, has(call, "-f --force") ? "*:*" : "+*:*") &&
            (!strstr(*refspecs.v, ":refs/") ||
             strstr(*refspecs.v, ":refs/heads")))
            note_discarded(call, "resetting a branch");
    do
        note_remote(call, "pull from", shift(&remotes));
    while (remotes.n && has(call, "-m --multiple"));
}

/* The rest of them, such as send-email, are granted by their subcommand. */
static void use_network(Call *call) {
    if (equal(call->verb, "submodule") && has(call, "-f --force"))
        note_discarded(call, "restoring files");
    if (one_of(call->verb, "push send-pack"))
        push_to_remote(call);
    else if (one_of(call->verb, "fetch pull ls-remote remote clone"))
        pull_from_remote(call);
    else
        return;
    call->rule = NOTHING;
}

static void read_subcommand(Call *call) {
    const char *verb = call->verb;

    if (equal(verb, "grep")) {
        read_grep(call);
    } else if (one_of(verb, "apply am")) {
        do_patch(call);
    } else if (equal(verb, "ls-files")) {
        call->output = listing_of(mapped(call->operands, files_of_pathspec));
    } else if (equal(verb, "rev-parse")) {
        call->output = concat(parsed_revision(call), "\n", "");
    } else if (equal(verb, "submodule") && call->role == REST) { /* foreach */
        change_directory(ANY_FILE);
        add_effect(call, SCRIPT, join(call->operands, " "));
    } else if (
        one_of(
            verb,
            "log show diff diff-* whatchanged reflog blame annotate cat-file "
            "range-diff archive format-patch status commit")) {
        read_viewing(call);
    }
}

/* In a session, a new worktree beside the workspace is about to be part of it.
 */
static int adds_own_worktree(const Call *call) {
    const char *path = resolve(or_else(operand(call, 0), "."));

    return equal(call->verb, "worktree") && call->named == 2 &&
           equal(call->words.v[1], "add") &&
           equal(dir_name(path), dir_name(place.workspace)) &&
           *base_name(path) != '.' &&
           !strstr(place.path, concat(":", path, ":")) && is_sessions_own(path);
}

void do_git(Call *call) {
    List settings = settings_of(call);

    for (; settings.n; shift(&settings))
        if (strchr(*settings.v, '=') || !is_known(*settings.v))
            read_setting(call, lower(up_to(*settings.v, "=")),
                         strchr(*settings.v, '=') ? strchr(*settings.v, '=') + 1
                                                  : ANY_TEXT);
    read_subcommand(call);
    if (adds_own_worktree(call))
        operands_are(call, TEXT);

    if (call->rule == DISCARD_WORK ||
        (call->rule == EDIT && loses_work(call))) {
        note_discarded(call, operation_of(call));
        add_restored(call);
        call->rule = NOTHING;
    } else if (call->rule == NETWORK || call->rule == QUERY) {
        use_network(call);
    } else if (call->rule == OUTSIDE_WRITE) {
        change_settings(call);
    } else if (call->rule == EDIT && !equal(call->verb, "init")) {
        change_repository(call);
    }
}

/* gh and glab */

/* Of OWNER/NAME, and whatever follows. Where git's settings cannot be read, the
 * directory's name is all that tells. */
static int is_this_project(const char *repository) {
    List parts = split(lower(up_to(as_text(repository), "?")), "/");
    const char *settings =
        read_file(absolute(place.repository, ".git/config"), MIB, DROP_NUL);

    if (parts.n < 2 || !is_known(repository) || listed(parts, ".."))
        return 0;
    if (equal(parts.v[0], "{owner}") && equal(parts.v[1], "{repo}"))
        return 1;
    if (!settings)
        return equal(parts.v[1], lower(base_name(place.repository)));
    settings = replace(replace(lower(settings), ":", "/"), ".git\n", "\n");
    return strstr(settings, format("/%s/%s\n", parts.v[0], parts.v[1])) != NULL;
}

/* GraphQL always posts, and only a mutation changes anything. Returns the
 * repository that a query of the API is about. */
static const char *read_api_request(Call *call) {
    const char *method = lower(or_else(last_value(call, "-X --method"), ""));
    List fields = values_of(call, "-f --raw-field -F --field");
    const char *endpoint = or_else(operand(call, 0), "");
    const char *path = endpoint + strspn(endpoint, "/");
    int sends = *method ? !one_of(method, "get head")
                        : fields.n || has(call, "--input");

    if (equal(path, "graphql"))
        sends = has(call, "--input") || !any_of(fields, "query=*{*") ||
                any_of(fields, "*mutation* query=" ANY_TEXT "*");
    note_if_deleting(method, fields);
    if (sends && strstr(path, "git/refs/") &&
        (equal(method, "delete") || listed(fields, "force=true")))
        note(FORCE_PUSH, NULL);

    if (strstr(endpoint, "://") || is_unknown_word(endpoint))
        call->scope =
            concat(sends ? "send to " : "read from ", url_host(endpoint), "");
    else if (sends)
        call->scope = concat("send with ", call->name, " api");
    else
        call->rule = QUERY;
    return starts_with(path, "repos/") ? path + strlen("repos/") : ANY_TEXT;
}

/* Without a repository named, gh uses that of its directory. */
void do_gh(Call *call) {
    List repositories = values_of(call, "-R --repo");
    int is_elsewhere = is_diverted() || has(call, "--hostname") ||
                       sets_any("GH_HOST GITLAB_HOST") ||
                       any_of(repositories, "*/*/*");

    if (equal(call->verb, "repo") && call->words.n > 2)
        push(&repositories, call->words.v[2]);
    if (equal(call->verb, "api"))
        repositories = list_of(read_api_request(call), END);
    while (repositories.n && is_this_project(*repositories.v) &&
           within_limits())
        shift(&repositories);

    if (is_elsewhere && (call->rule == NETWORK || call->rule == QUERY)) {
        do_exact_grant(call);
    } else if (call->rule == QUERY &&
               (repositories.n || sets_any("GH_REPO") ||
                any_of(call->words, "*://*") ||
                !equal(repository_named(call), THIS_PROJECT))) {
        call->scope = concat("read with ", call->name, "");
    } else if (call->rule == QUERY) {
        note_for(NETWORK, OWN_REMOTE, call->name, LOW_RISK);
        call->rule = NOTHING;
    }
}
