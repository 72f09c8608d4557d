/* The state of one judgement: its values, variables, limits and findings. And
 * what it means to show, write, remove, copy or search a path: each rule about
 * files is written here once, whichever program has the effect. */
#define INSIDE_JUDGE
#include "judge.h"

#define MAX_DETAIL 200
#define MAX_PART 4096
#define MAX_ALIKE 64 /* findings of one rule */
#define WORK_OF_DIRECTORY (32 * WORK_OF_SYSTEM_CALL)
#define WORK_OF_SEARCH (16 * MIB) /* some 58,000 entries */

Judge judge;
Position at;

/* Values */

/* As tr does. If `to` has one character, that takes the place of any. */
const char *translate(const char *text, const char *from, const char *to) {
    char *copy, *p;

    if (!strpbrk(text, from))
        return text;
    copy = copy_n(text, strlen(text));
    for (p = strpbrk(copy, from); p; p = strpbrk(p + 1, from))
        *p = to[to[1] ? strchr(from, *p) - from : 0];
    return copy;
}

/* Real text must not pass for a mark, or for one that walk.c uses in a word. */
const char *from_outside(const char *text) {
    return translate(text, UNRESOLVED ANY_FILE GLOBS "\1\2\3\4\5", "\xc0");
}

const char *as_glob(const char *text) {
    return translate(text, "*?[", GLOBS);
}

/* For a person to read. */
const char *as_text(const char *value) {
    return translate(value, GLOBS ANY_FILE UNRESOLVED, "*?[*???????");
}

/* Unknown text that remembers where the value, which may be NULL, came from. */
const char *taint_of(const char *value) {
    const char *mark = value ? strpbrk(value, TAINTS A_SECRET) : NULL;

    return mark ? copy_n(mark, 1) : ANY_TEXT;
}

/* One value that stands for both. Where they differ only their taints are
 * kept, so possibilities never multiply. A taint leads only if it did before,
 * since code is judged by how it begins. */
const char *either_of(const char *a, const char *b) {
    const char *both = concat(a, b, "");
    const char *lead = strspn(a, TAINTS) ? a : strspn(b, TAINTS) ? b : ANY_TEXT;

    if (equal(a, b))
        return a;
    if (is_digits(a) && is_digits(b))
        return ANY_NUMBER;
    return concat(copy_n(lead, 1),
                  strchr(both, *A_SECRET) ? A_SECRET : taint_of(both), "");
}

int is_known(const char *value) {
    return value && !strpbrk(value, UNRESOLVED);
}

int is_digits(const char *value) {
    return value && *value && !value[strspn(value, DIGITS)];
}

/* Whether it begins with what is not known, and so may be any word at all. */
int is_unknown_word(const char *word) {
    return strspn(word, UNRESOLVED) > 0;
}

int any_unknown(List words) {
    while (words.n && !is_unknown_word(*words.v))
        shift(&words);
    return words.n > 0;
}

/* As opposed to an option, a path or a sentence. */
int is_subcommand(const char *word) {
    return isalpha((unsigned char)*word) && !strpbrk(word, "./") &&
           matches(replace(word, ":", ""), "%");
}

/* Variables */

/* NULL if the script has not set it. A nested shell sees only what was
 * exported. */
const char *value_in(const Binding *binding, const char *name) {
    for (; binding; binding = binding->next, work_done += 2) {
        if (*binding->name != *name || !equal(binding->name, name))
            continue;
        if (binding->shell < 0 || binding->shell == at.shell)
            return binding->value;
        return is_secret_name(name) ? A_SECRET
                                    : either_of(binding->value, ANY_TEXT);
    }
    return is_secret_name(name) ? A_SECRET : NULL;
}

const char *value_of(const char *name) {
    return value_in(judge.bindings, name);
}

/* It is either ASSIGNED or EXPORTED. */
void set_variable(const char *name, const char *value, Role how) {
    Binding *binding = alloc(sizeof *binding);

    binding->name = name;
    binding->value = value;
    binding->shell = how == EXPORTED ? -1 : at.shell;
    binding->next = judge.bindings;
    judge.bindings = binding;
    judge.kept++;
}

/* Whether the script has given one of these variables a value. The gate would
 * not see that. */
int sets_any(const char *names) {
    const Binding *binding = judge.bindings;

    while (binding &&
           !(one_of(binding->name, names) && *value_of(binding->name)))
        binding = binding->next;
    at.is_seen_at_exec &= !binding;
    return binding != NULL;
}

/* For env -i, sudo and ssh: what the command inherits is no longer known. */
void forget_environment(void) {
    const Binding *binding = judge.bindings;

    for (; binding && within_limits(); binding = binding->next)
        if (binding->shell < 0 && !equal(binding->name, "PWD"))
            set_variable(binding->name,
                         either_of(value_of(binding->name), ANY_TEXT),
                         EXPORTED);
}

/* Limits. Past one the walk stops, and the verdict is a question that names
 * it, unless a block was already found. */

int exceeds(int over, const char *limit) {
    if (over)
        note_for(UNKNOWN, NULL, concat("it is past the limit of ", limit, ""),
                 LIMIT | INSISTENT);
    return over;
}

int within_limits(void) {
    unsigned long most = judge.request->max_work;
    Spent *spent = &judge.spent;

    spent->work += work_done - judge.last_work;
    judge.last_work = work_done;
    return !exceeds(spent->commands > 100000, "100,000 commands") &&
           !exceeds(spent->bytes > MIB, "1 MiB") &&
           !exceeds(spent->work > (most ? most : MAX_WORK) ||
                        arena_mark().total > MAX_MEMORY,
                    "work for one judgement");
}

/* Scopes. A grant is a rule and a scope, and its words are stored, so they
 * must never change. A scope that is NULL cannot be granted, nor one that is
 * unresolved until the program starts. */

/* As a shell would read them back. */
const char *quote_words(List words) {
    return join(mapped(words, shell_quote), " ");
}

static const char *from_home(const char *path) {
    const char *rest = inside(path, place.home);

    return rest ? concat("~", rest, "") : path;
}

/* The words of the current program, with what else decides what it does: the
 * assignments before it, its directory, and the text that it is fed. */
const char *exact_command(void) {
    const char *dir = value_of("PWD");
    const char *below = inside(dir, place.workspace);
    const char *text = quote_words(at.argv);

    if (at.assignments.n)
        text = concat(join(at.assignments, " "), " ", text);
    if (at.input && *at.input)
        text = concat(text, " <<< ", shell_quote(at.input));
    if (!below || *below)
        text = format("%s (in %s)", text, below ? below + 1 : from_home(dir));
    return at.argv.n && strlen(text) <= MAX_PART ? text : ANY_TEXT;
}

/* Code is the workspace's, or else is known by its path. */
const char *code_scope(const char *path) {
    const char *file = resolve(path);

    if (strpbrk(file, UNRESOLVED ANY_FILE))
        return ANY_TEXT;
    return is_in_workspace(file) ? OWN_CODE : from_home(file);
}

static const char *program_and_subcommand(void) {
    List words = at.argv;

    if (!is_known(shift(&words)))
        return ANY_TEXT;
    while (words.n && **words.v == '-')
        shift(&words);
    if (!words.n)
        return at.program;
    if (is_unknown_word(*words.v))
        return ANY_TEXT;

    /* After an option the word may be its value, and the subcommand may be any
     * of the rest. */
    if (words.n > 1 && words.n < at.argv.n - 1)
        return exact_command();
    if (is_subcommand(*words.v) && strlen(*words.v) < 40)
        return concat(at.program, " ", *words.v);
    return at.program;
}

const char *usual_scope(RuleId rule) {
    if (rules[rule].action != ASK && policy.actions[rule] != ASK)
        return NULL;
    if (rule == PROJECT_CODE)
        return code_scope(".");
    if (rule == INFRASTRUCTURE || one_of(at.program, ELEVATORS))
        return exact_command();
    return program_and_subcommand();
}

const char *shown_path(const char *path) {
    const char *local = inside(path, place.workspace);

    return local && *local ? local + 1 : path;
}

/* A write outside the workspace is granted for its directory, but where one
 * file says nothing about its neighbours. In the workspace a path is relative,
 * so that the grant holds in its worktrees. */
const char *path_scope(RuleId rule, const char *path) {
    static const char granted_by_file[] =
        "*/.* ~/bin/* ~/library/* /etc/* /usr/* /bin/* /sbin/* /lib* /boot/* "
        "/opt/* /var/* /run/* /dev/* /proc/* /sys/* /library/* /system/* "
        "/applications/*";
    const char *local;

    if (rule == OUTSIDE_WRITE && !one_of(key_of(path), granted_by_file) &&
        !is_vital_directory(dir_name(path)) && !is_directory(path))
        path = dir_name(path);

    /* A directory may be called ~ without being home, and a name with a star
     * in it is not the glob that is spelled the same. */
    local = inside(path, place.workspace);
    if (!local)
        path = from_home(path);
    else
        path = !*local || local[1] == '~' ? concat(".", local, "") : local + 1;
    return replace(replace(path, "*", "\\*"), "?", "\\?");
}

/* Findings */

/* Of a long one, the beginning. */
const char *as_written(const ShCommand *command) {
    size_t len = command->source_end - command->source;

    while (len && isspace((unsigned char)command->source[len - 1]))
        len--;
    return copy_n(command->source, len > MAX_PART ? MAX_PART + 1 : len);
}

static Action action_for(RuleId rule, int flags) {
    Action action = policy.actions[rule];

    if (flags & INSISTENT)
        return stricter(action, ASK);
    if (flags & ONLY_ASKS && action == BLOCK && rules[rule].action == BLOCK)
        action = ASK;
    return flags & EXCUSED && action == ASK ? ALLOW : action;
}

/* Whether a new finding of the same rule would say nothing more than this. */
static int repeats(const Finding *old, const char *grant, int flags) {
    Action usual = rules[old->rule].action;

    if (old->flags != flags ||
        !equal(or_else(old->grant, ""), or_else(grant, "")) ||
        (usual == BLOCK && old->line != at.line))
        return 0;
    return usual == ALLOW || flags & LIMIT || equal(old->program, at.program);
}

/* The grant may be NULL. */
static int is_everyday(const char *grant) {
    return grant &&
           (starts_with(grant, "inline-code: ") ||
            equal(grant, "project-code: " OWN_CODE) ||
            equal(grant, "network-tool: reach localhost") ||
            equal(grant, "network-tool: " OWN_REMOTE) ||
            equal(grant, "network-tool: pull from origin") ||
            matches(
                grant,
                "package-manager-install: %, installing into " THIS_PROJECT));
}

/* What is not there yet can only be the session's. */
int is_sessions_own(const char *path) {
    const char *file = resolve(path);

    return judge.request->session_made && !at.remote && !judge.has_moved &&
           is_known(file) && !strpbrk(file, GLOBS ANY_FILE) &&
           (access(file, F_OK) != 0 ||
            judge.request->session_made(real_path(file)));
}

/* Records that a rule applies to the current program. */
void note_for(RuleId rule, const char *scope, const char *detail, int flags) {
    Finding **link = &judge.verdict.findings;
    Finding *finding;
    const char *grant = NULL, *other_grant = at.other_grant;
    int alike = 0;

    if (rules[rule].beneath == QUIET_BENEATH && !(flags & LIMIT))
        flags |= QUIET;
    if (at.is_excused)
        flags |= EXCUSED;

    if (is_known(scope) && !(flags & INSISTENT)) {
        grant = concat(rules[rule].id, ": ", as_text(scope));
        if (rule == PROJECT_CODE && detail && equal(resolve(detail), scope) &&
            is_temporary(scope) && is_sessions_own(scope)) {
            other_grant = grant;
            grant = concat(rules[rule].id, ": ", OWN_CODE);
        }
        if (is_everyday(grant) || is_everyday(other_grant))
            flags |= EVERYDAY;
    } else if (scope && at.has_unknown_word && at.is_seen_at_exec &&
               rules[rule].action != BLOCK && !(flags & INSISTENT)) {
        flags |= UNKNOWN_YET;
    }

    for (; *link && (*link)->rule <= rule; link = &(*link)->next) {
        const Finding *old = *link;
        int is_quieter = old->flags & ~flags & QUIET;

        if (old->rule != rule)
            continue;
        alike++;
        if (repeats(old, grant, flags) ||
            (alike >= MAX_ALIKE && old->flags & INSISTENT && !is_quieter))
            return;
    }

    /* The list stays short. One finding stands for all that do not fit, and
     * they must not pass on the grants of the rest. */
    if (alike >= MAX_ALIKE) {
        flags = (flags | INSISTENT) & ~(UNKNOWN_YET | EVERYDAY);
        grant = other_grant = NULL;
    }

    finding = alloc(sizeof *finding);
    finding->rule = rule;
    finding->flags = flags;
    finding->action = action_for(rule, flags);
    finding->risk = flags & LOW_RISK ? LOW : rules[rule].risk;
    finding->line = at.line;
    finding->program = at.program;
    finding->grant = grant;
    finding->other_grant = other_grant;
    if (detail)
        finding->detail = as_text(shorten(detail, MAX_DETAIL));
    if (finding->action != ALLOW)
        finding->part =
            as_text(shorten(at.command ? as_written(at.command)
                                       : quote_words(judge.request->argv),
                            MAX_PART));
    finding->next = *link;
    *link = finding;
    judge.kept++;
}

void note(RuleId rule, const char *detail) {
    note_for(rule, usual_scope(rule), detail, 0);
}

/* What find chooses by tests such as -mtime is other files another time. */
void note_path(RuleId rule, const char *path, int flags) {
    if (!is_known(path))
        note_for(rule, ANY_TEXT, "a path that cannot be worked out", flags);
    else if (policy.actions[rule] == BLOCK ||
             matches(path, "*" ANY_FILE "/" ANY_FILE))
        note_for(rule, NULL, shown_path(path), flags);
    else
        note_for(rule, path_scope(rule, path), shown_path(path), flags);
}

void note_variable(const char *name) {
    note_for(SECRET_PRINT, name, name, 0);
}

/* The value is shown. Its mark does not tell which secret it holds, so it may
 * be any of those that have been expanded. */
void note_secrets_in(const char *value) {
    List names = judge.secrets.n ? judge.secrets : list_of(ANY_TEXT, END);

    while (names.n && strchr(value, *A_SECRET))
        note_for(SECRET_PRINT, shift(&names), "a secret variable", 0);
}

/* The judge allows only what it models. */
void not_modelled(const char *what) {
    note_for(UNKNOWN, NULL, what, 0);
}

/* The same, where every command in it is judged when it starts. */
void not_followed(const char *what) {
    note_for(UNKNOWN, NULL, what, UNKNOWN_YET);
}

/* Code that begins with bytes from elsewhere is those bytes. */
int runs_tainted(const char *code) {
    code += strspn(code, BLANKS);
    if (*code == *FROM_SOCKET)
        note(REVERSE_SHELL, NULL);
    if (strspn(code, DOWNLOADED FROM_SOCKET))
        note(REMOTE_SCRIPT, NULL);
    if (*code == *DECODED)
        note_for(DECODED_CODE, NULL, NULL, 0);
    return strspn(code, DOWNLOADED FROM_SOCKET DECODED) > 0;
}

/* From a path as it was written to the files that it stands for */

/* A link to .env is .env, and so is a link by that name. */
typedef struct {
    const char *named; /* absolute and clean */
    const char *real;  /* with its links followed */
    int is_matched;    /* by a glob that empties its directory, which asks */
} Target;

/* A glob could match these by the time that the command runs. The names count
 * in any directory, but only for a glob that is aimed at them. */
static const char known_names[] =
    ".env .env.local .env.production id_rsa id_ed25519 .npmrc .netrc .pypirc "
    ".git-credentials .agent-quarantine agent-quarantine.yaml";
static const char known_paths[] =
    "~ ~/.ssh ~/.ssh/id_rsa ~/.ssh/id_ed25519 ~/.aws ~/.aws/credentials "
    "~/.kube/config ~/.codex/auth.json ~/.bashrc ~/.zshrc /etc/shadow /etc /usr "
    "/dev/sda";

/* Absolute, and otherwise as it was written. */
static const char *anchored(const char *path) {
    if (!strspn(path, "/" UNRESOLVED))
        path = absolute(or_else(value_of("PWD"), ANY_TEXT), path);
    return absolute("/", path);
}

/* Absolute and clean. Climbing out of an unknown directory leads to another. */
const char *resolve(const char *path) {
    const char *whole = anchored(path);
    const char *unknown = strpbrk(whole, UNRESOLVED ANY_FILE);
    const char *clean = clean_path(whole);

    if (unknown && strstr(unknown, "/.."))
        return absolute("/" ANY_TEXT, base_name(clean));
    return clean;
}

/* A link at its end is not followed. */
static int is_on_disk(const char *path, struct stat *info) {
    if (at.remote || strpbrk(path, UNRESOLVED ANY_FILE GLOBS))
        return 0;
    work_done += WORK_OF_SYSTEM_CALL;
    return lstat(path, info) == 0;
}

/* The type of the file, such as S_IFDIR, or 0 if it is not there. */
static mode_t type_of(const char *path) {
    struct stat info;

    return is_on_disk(path, &info) ? info.st_mode & S_IFMT : 0;
}

int exists(const char *path) {
    return type_of(resolve(path)) != 0;
}

static void add_paths(const char *dir, const char *words, List *into) {
    List names = split(words, " ");

    while (names.n)
        push(into, absolute(dir, replace(shift(&names), "~", place.home)));
}

/* Nothing leads from a file to its other names, so only the well-known files
 * are tried. */
static const char *through_hard_link(const char *path) {
    struct stat file, other;
    List known = {0};

    if (!is_on_disk(path, &file) || !S_ISREG(file.st_mode) || file.st_nlink < 2)
        return path;
    add_paths(place.workspace, known_names, &known);
    add_paths("/", known_paths, &known);
    for (; known.n; shift(&known))
        if (is_on_disk(*known.v, &other) && other.st_ino == file.st_ino &&
            other.st_dev == file.st_dev)
            return *known.v;
    return path;
}

/* Whether the path is in one of the trees, or holds one. */
static int overlaps(List trees, const char *path) {
    const char *glob = concat(as_text(path), "/*", "");

    while (trees.n && within_limits()) {
        const char *tree = shift(&trees);

        if (inside(path, tree) || !fnmatch(glob, concat(tree, "/", ""), 0))
            return 1;
    }
    return 0;
}

/* Removing a link leaves what it leads to, unless a slash follows its name. */
static Target target_of(Role role, const char *written) {
    const char *path = anchored(written);
    int stops_at_link = role >= MOVED && !one_of(path, "*/ */. */..");
    List links = judge.links;
    Target target;

    target.is_matched = 0;
    target.named = resolve(path);
    target.real = target.named;
    if (at.remote || strpbrk(target.named, UNRESOLVED))
        return target;

    if (stops_at_link)
        target.real = absolute(real_path(dir_name(path)), base_name(path));
    else if (role >= MOVED)
        target.real = real_path(path);
    else
        target.real = through_hard_link(real_path(path));

    for (work_done += links.n * 8; links.n; shift(&links))
        if (inside(stops_at_link ? dir_name(target.real) : target.real,
                   *links.v))
            not_modelled("a path through a link that the script makes");
    return target;
}

/* The glob is absolute and clean. It is aimed at a name as .e* and id_* are,
 * and a star alone is not. */
static List known_matches(const char *glob) {
    const char *dir = dir_name(glob);
    List known = {0};
    List found = {0};

    if (one_of(base_name(glob), ".* id*") ||
        strcspn(base_name(glob), GLOBS) > 2)
        add_paths(dir, known_names, &known);
    if (is_agent_directory(dir))
        add_paths(dir, "settings.json hooks.json config.toml", &known);
    add_paths(dir, known_paths, &known);

    for (; known.n; shift(&known))
        if (!fnmatch(as_text(glob), as_text(*known.v),
                     FNM_PATHNAME | FNM_PERIOD))
            push(&found, *known.v);
    return found;
}

/* A bracket or a star that was quoted is part of a name, as in app/[id]. */
static void add_entries(const char *dir, const char *glob, List *into) {
    const char *escaped = replace(replace(glob, "\\", "\\\\"), "[", "\\[");
    const char *pattern = as_text(replace(escaped, "*", "\\*"));
    List names = names_in(dir);

    work_done += WORK_OF_SYSTEM_CALL * (names.n + (names.n ? 32 : 1));
    for (; names.n; shift(&names))
        if (!fnmatch(pattern, *names.v, FNM_PERIOD))
            push(into, absolute(dir, from_outside(*names.v)));
}

/* Not by glob(), which cannot be stopped half-way. An ending of "/" keeps only
 * directories, and follows links to them. */
static List existing_matches(const char *glob, const char *ending) {
    List names = split(glob, "/");
    List paths = list_of("/", END);
    List found = {0};

    if (at.remote || strpbrk(glob, UNRESOLVED ANY_FILE))
        return found;
    for (; names.n; shift(&names)) {
        List deeper = {0};

        while (paths.n && within_limits())
            if (strpbrk(*names.v, GLOBS))
                add_entries(shift(&paths), *names.v, &deeper);
            else
                push(&deeper, absolute(shift(&paths), *names.v));
        paths = deeper;
    }

    for (; paths.n; shift(&paths))
        if (type_of(concat(*paths.v, ending, "")))
            push(&found, concat(*paths.v, ending, ""));
    return found;
}

/* Whether the last name picks nothing out of its directory: it is a star, or
 * such as *.* and .[!.]* are. */
static int empties_directory(const char *path) {
    const char *name = base_name(path);

    return strpbrk(name, STAR ANY_FILE) &&
           !name[strspn(name, GLOBS ANY_FILE ".!^]")];
}

/* What the script itself puts in files, which a later command may run */

void remember(const char *path, const char *text) {
    push(&judge.written, resolve(path));
    push(&judge.texts, text);
    judge.kept++;
}

/* All that may have been written to it, or NULL. */
const char *text_written(const char *path) {
    const char *file = resolve(path);
    List texts = {0};
    int i;

    work_done += 8 * judge.written.n;
    for (i = 0; i < judge.written.n; i++)
        if (equal(judge.written.v[i], file))
            push(&texts, judge.texts.v[i]);
    return texts.n ? join(texts, "\n") : NULL;
}

/* What reading a path gives: known only for standard input and for <(...). */
const char *contents(const char *path) {
    if (one_of(path, "- /dev/stdin /dev/fd/0 /proc/self/fd/0"))
        return or_else(at.input, ANY_TEXT);
    if (starts_with(path, "/dev/fd/"))
        return or_else(text_written(path), ANY_TEXT);
    return equal(path, "/dev/null") ? "" : ANY_TEXT;
}

/* All that a file may hold by now, as far as that can be read. */
const char *text_of_file(const char *path) {
    const char *on_disk;

    if (one_of(path, "- /dev/*"))
        return contents(path);
    on_disk = at.remote ? NULL : read_file(resolve(path), MIB, DROP_NUL);
    return concat(from_outside(or_else(on_disk, "")), "\n",
                  or_else(text_written(path), ""));
}

/* Reading */

static int either(Target target, PathClass *is_of_class) {
    return is_of_class(target.real) ||
           (!equal(target.named, target.real) && is_of_class(target.named));
}

/* Of the target's two names, the one that a person would know as a secret. */
static const char *secret_name_of(Target target) {
    return !equal(target.named, target.real) && is_sensitive(target.real)
               ? target.real
               : target.named;
}

/* Whether what is known of a path leaves room for a sensitive one. */
static int could_be_secret(const char *path) {
    const char *name = lower(base_name(path));
    const char *ending = strrchr(name, '.');

    if (!strpbrk(name, UNRESOLVED ANY_FILE))
        return !is_known(path) &&
               one_of(name, "credentials .credentials.json environ shadow "
                            "oauth_creds.json");
    return !ending || strpbrk(ending, UNRESOLVED ANY_FILE GLOBS) ||
           one_of(ending, ".local .prod* .dev* .test .stag* .pem .bak .backup "
                          ".old .orig");
}

static void uses(Target target) {
    if (is_sensitive(secret_name_of(target)))
        note_path(SECRET_PRINT, secret_name_of(target), 0);
}

static void shows(Role role, Target target) {
    const char *path = secret_name_of(target);
    Secrecy secrecy = secrecy_of(path);

    if (secrecy != NOT_SECRET)
        note_path(secrecy == SURELY_SECRET ? CREDENTIAL_READ : SECRET_PRINT,
                  path, 0);
    else if (role == SHOWN && could_be_secret(target.named))
        note_for(SECRET_PRINT, ANY_TEXT,
                 "a file whose name cannot be worked out", 0);
}

static void copies(Target target) {
    const char *tree = target.real;

    if (equal(base_name(tree), ANY_FILE))
        tree = dir_name(tree);
    if (holds_credentials(tree))
        note_path(CREDENTIAL_READ, target.named, 0);
    else if (is_agent_directory(tree) && equal(key_of(dir_name(tree)), "~"))
        note_path(SECRET_PRINT, tree, 0); /* its token may lie there */
    else
        shows(SHOWN, target);
}

static void mounts(Target target) {
    int is_foreign_secret = is_sensitive(target.real) &&
                            !is_in_workspace(target.real) &&
                            !is_temporary(target.real);

    if (either(target, controls_host) || is_vital_directory(target.real) ||
        is_foreign_secret)
        note_path(PRIVILEGED_CONTAINER, target.named, 0);
    uses(target);
}

/* Writing and removing */

static int is_disposable(const char *path) {
    return is_known(path) &&
           (is_temporary(path) || (!at.remote && is_build_output(path)));
}

/* SQLite's. Its log holds the latest of its data. */
static int is_database(const char *path) {
    char start[16] = "";
    ssize_t len;
    int fd;

    if (matches(path, "*-wal"))
        path = copy_n(path, strlen(path) - strlen("-wal"));
    fd = type_of(path) == S_IFREG ? open(path, O_RDONLY | O_NONBLOCK) : -1;
    if (fd < 0)
        return 0;
    len = read(fd, start, sizeof start - 1);
    close(fd);
    return len > 0 && equal(start, "SQLite format 3");
}

/* Tests make and remove databases, so those are quiet beneath a command. */
static void loses(const char *path) {
    int is_precious = is_sensitive(path) || is_git_data(path);

    if ((is_precious || is_database(path)) && !is_disposable(path))
        note_path(IRREPLACEABLE, path, is_precious ? 0 : QUIET);
}

/* Even where the disk does not show it, every repository has these. */
static int is_existing_file(const char *path) {
    mode_t type = type_of(path);

    return type ? type != S_IFDIR
                : one_of(lower(path), "*/.git/head */.git/index */.git/refs/* "
                                      "*/.git/packed-refs */.git/objects/* "
                                      "*/.git/logs/*");
}

static int is_everyday_place(Target target) {
    if (!is_known(target.real))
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

/* This and the next two also note the rule that forbids it. */
static int is_write_forbidden(Target target) {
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

static int is_guarded(Target target) {
    if (!either(target, is_guard_file) && !either(target, is_agent_directory))
        return 0;
    note_path(TAMPER, target.named, 0);
    return 1;
}

static int is_tree_protected(Target tree) {
    int holds_workspace =
        !at.remote && inside(lower(place.workspace), lower(tree.real));

    if (is_known(tree.real) && is_vital_directory(tree.real))
        note_for(ROOT_REMOVAL, NULL, tree.named, 0);
    else if (is_known(tree.real) && holds_workspace)
        note_for(ROOT_REMOVAL, NULL, tree.named,
                 at.is_uncalled ? ONLY_ASKS : 0);
    else if (either(tree, is_guard_file) || either(tree, holds_guard_file))
        note_path(TAMPER, tree.named, 0);
    else
        return 0;
    return 1;
}

/* To append to git's data breaks it as surely as to overwrite it. */
static void writes(Role role, Target target) {
    int breaks_git = is_git_data(target.real) && !is_git_setting(target.real);

    if (one_of(target.real, STREAMS))
        return;
    if (!is_write_forbidden(target))
        changes(target);
    if ((role == WRITTEN || breaks_git) && is_existing_file(target.real))
        loses(target.real);
}

static void unpacks(Target target) {
    if (either(target, is_agent_directory))
        note_path(TAMPER, target.named, ONLY_ASKS);
    if (is_git_data(target.real))
        loses(target.real);
    if (!is_write_forbidden(target)) {
        target.real = absolute(target.real, STAR);
        changes(target);
    }
}

static void removes_file(Target target) {
    if (either(target, is_guard_file)) {
        note_path(TAMPER, target.named, 0);
    } else {
        loses(target.real);
        changes(target);
    }
}

/* Of the temporary directory, only what is picked out by its name. */
static int may_go_unasked(const char *tree) {
    const char *top = tree;
    mode_t type = type_of(tree);

    while (empties_directory(top))
        top = dir_name(top);
    if (is_disposable(tree))
        return !is_temporary_directory(top);
    if (type != S_IFDIR)
        return type != 0; /* it is no tree */
    return judge.request->session_made && !judge.has_moved &&
           judge.request->session_made(tree);
}

/* To empty a directory is to remove it. Build tools clear trees in the
 * workspace and in caches as a matter of course, so those are quiet. */
static void removes_tree(Target target) {
    const char *path = target.real;
    int is_routine = !is_known(path) || is_cache(path) ||
                     (is_in_workspace(path) && !is_git_data(path));
    Target tree = target;

    if (one_of(base_name(path), STAR " " ANY_FILE) &&
        !matches(dir_name(path), "*" ANY_FILE))
        tree.real = dir_name(path);

    if (is_tree_protected(tree))
        return;
    if (target.is_matched || may_go_unasked(tree.real)) {
        removes_file(target);
    } else {
        loses(tree.real);
        note_path(RECURSIVE_DELETE, tree.real, is_routine ? QUIET : 0);
    }
}

/* A database loses nothing by a move. */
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

/* For undo. A glob is left to its matches, unless find looks for it. */
static void list_change(Role role, const char *path) {
    const char *top = up_to(path, ANY_FILE);

    if (role < WRITTEN || at.remote || !is_in_workspace(path) ||
        !is_known(path) || strpbrk(top, GLOBS))
        return;

    if (equal(base_name(path), ANY_FILE))
        path = dir_name(top);
    else if (!equal(top, path))
        path = concat(dir_name(top), "//", as_text(base_name(path)));
    push(&judge.verdict.changes, path);
    judge.kept++;
}

static void apply_rules(Role role, Target target) {
    switch (role) {
    case SHOWN:
    case SHOWN_IF_KNOWN:
        shows(role, target);
        break;
    case COPIED:
        copies(target);
        break;
    case MOUNTED:
        mounts(target);
        break;
    case APPENDED:
    case WRITTEN:
        writes(role, target);
        break;
    case FORMATTED:
        if (starts_with(target.real, "/dev/"))
            writes(role, target);
        break;
    case UNPACKED:
        unpacks(target);
        break;
    case ALTERED: /* a grant for chmod is none for the whole machine */
        if (!is_guarded(target) && !is_everyday_place(target))
            changes(target);
        break;
    case RESTORED:
        is_guarded(target);
        break;
    case MOVED:
        copies(target);
        moves_away(target);
        break;
    case RENAMED:
        moves_away(target);
        break;
    case REMOVED:
    case REMOVED_TREE:
        if (role == REMOVED_TREE || strchr(target.real, *ANY_FILE) ||
            empties_directory(target.real))
            removes_tree(target);
        else
            removes_file(target);
        break;
    default:
        uses(target);
    }
}

/* It takes a glob for a name like any other. */
static void affect_target(Role role, Target target) {
    Mark mark = arena_mark();
    long kept = judge.kept;

    apply_rules(role, target);
    if (role >= REMOVED ? overlaps(judge.moved, target.real)
                        : role == WRITTEN && listed(judge.moved, target.real))
        note_for(RECURSIVE_DELETE, NULL, "what the script has moved there", 0);
    if (judge.kept == kept)
        arena_release(mark);

    /* Some writers, as sed -i, put a file in the place of a link. */
    list_change(role, target.real);
    if (role == WRITTEN && !equal(target.named, target.real))
        list_change(role, target_of(REMOVED, target.named).real);
}

/* A glob stands for the files that it matches, and for the well-known ones that
 * it could match. */
static void affect_glob(Role role, const char *glob) {
    Target whole = target_of(role, glob);
    int empties = empties_directory(whole.real);
    List existing =
        existing_matches(whole.named, one_of(glob, "*/ */.") ? "/" : "");
    List files = extend(known_matches(whole.named), existing);

    /* Whether those are trees, the matches will tell. */
    if (role == REMOVED_TREE && existing.n && !empties)
        affect_target(REMOVED, whole);
    else
        affect_target(role, whole);

    while (files.n && within_limits()) {
        Target match = target_of(role, shift(&files));

        match.is_matched = empties && inside(match.real, dir_name(whole.real));
        affect_target(role, match);
    }
}

/* A word that may name a file, even as --config=FILE or @FILE. One with blanks
 * is a sentence, unless the file is there. */
static const char *file_named_by(const char *word) {
    const char *path = after_last(*word == '@' ? word + 1 : word, '=');

    if (strstr(word, "://") || strchr(word, '\n') ||
        (strchr(word, ' ') && !exists(path)))
        return "";
    return path;
}

/* A lone dash is a standard stream. A double star reaches any depth in zsh, and
 * in bash with globstar. */
void affect(Role role, const char *path) {
    Mark mark = arena_mark();
    long kept = judge.kept;

    if (role == USED)
        path = file_named_by(path);
    if (!*path || equal(path, "-") || !within_limits())
        return;

    path = anchored(path);
    if (matches(path, "*/" STAR STAR "*" STAR) || matches(path, "*/" STAR STAR))
        path = concat(up_to(path, STAR), ANY_FILE, "");
    path = replace(path, "/" STAR STAR "/", "/" ANY_FILE "/");
    if (strpbrk(path, GLOBS))
        affect_glob(role, path);
    else
        affect_target(role, target_of(role, path));
    if (judge.kept == kept)
        arena_release(mark);
}

/* The effect of an argument whose role runs no code. What a program shows takes
 * the place of its input. */
void use_argument(Role role, const char *text) {
    if (role == SHOWN || role == SHOWN_IF_KNOWN) {
        affect(role,
               role == SHOWN ? text : after_last(text, ':')); /* REV:FILE */
        at.input = starts_with(text, "/dev/fd/") || equal(text, "-")
                       ? contents(text)
                       : taint_of(at.input);
    } else if (role == SENT && one_of(text, "*=@* *=<* @* %@*") &&
               !strstr(up_to(text, "@<"), "://")) {
        affect(COPIED, up_to(strpbrk(text, "@<") + 1, ";"));
    } else if (role == SENT) {
        if (starts_with(lower(text), "file://"))
            affect(SHOWN, text + strlen("file://"));
    } else if (role == SHOWN_VARIABLE) {
        if (is_secret_name(text) || !is_known(text))
            note_variable(text);
    } else if (role > FLAG) {
        affect(role == CODE || role == EDITED || role == REST ? USED : role,
               text);
    }

    if (role == EDITED)
        affect(WRITTEN, text);
    if (role == CODE)
        note_for(PROJECT_CODE, code_scope(text), at.program, 0);
}

/* Copying, moving and linking. The disk does not show what the script will have
 * put where, so a later use of such a link or tree asks. */

#define IS_COPY(flags) (!((flags) & (BY_MOVE | BY_HARD_LINK | BY_SYMLINK)))

/* Without the disk, only its name can tell. */
static int may_be_directory(const char *path) {
    const char *name = base_name(path);
    mode_t type = type_of(path);

    return type ? type == S_IFDIR
                : !*name || !strchr(name + 1, '.') || matches(name, "*.d");
}

static int is_known_directory(const char *path) {
    const char *real = at.remote ? resolve(path) : real_path(anchored(path));

    if (one_of(path, "*/ . */. .. */..") || inside(resolve("."), real))
        return 1;
    if (type_of(real))
        return type_of(real) == S_IFDIR;
    return is_vital_directory(real) || is_temporary_directory(real) ||
           inside(place.workspace, real);
}

/* A copy is written through a link. Anything else takes the link's place. */
static Target end_at(int flags, const char *path) {
    return target_of(IS_COPY(flags) ? WRITTEN : RENAMED, path);
}

/* What is a file now may be a tree by then, unless its name says otherwise. */
static void arrive(int flags, const char *source, Target to) {
    int is_tree = flags & BY_SYMLINK || !matches(base_name(source), "*.*") ||
                  may_be_directory(source);

    if (is_tree && is_agent_directory(to.real))
        affect_target(ALTERED, to);
    if (is_tree && matches(lower(to.real), "*/.git"))
        affect_target(UNPACKED, to);
    affect_target(flags & KEEPS_EXISTING ? APPENDED : WRITTEN, to);
}

/* Under such a name it is guarded as it was before. A key that leaves ~/.ssh
 * is not, whatever it is called. No block rests on a guess. */
static int stays_secret(const char *from, const char *to) {
    if (!is_known(base_name(to)))
        return is_sensitive(from);
    return is_sensitive(to) && !holds_credentials(from) &&
           (!is_credential_path(from) || is_credential_path(to));
}

static void record_arrival(List *places, Target to) {
    push(places, to.real);
    judge.kept++;
}

static void leave(int flags, const char *source, Target to) {
    Target from = target_of(COPIED, source);
    int is_read = !(flags & BY_SYMLINK) && !stays_secret(from.real, to.real);
    Role loss = one_of(to.real, STREAMS) ? REMOVED_TREE : RENAMED;

    affect_target(is_read ? COPIED : USED, from);

    /* What is written to one name of a file is written to them all. */
    if (flags & BY_HARD_LINK)
        is_write_forbidden(from);
    if (flags & (BY_HARD_LINK | BY_SYMLINK) || overlaps(judge.links, from.real))
        record_arrival(&judge.links, to);
    if (type_of(from.real) == S_IFDIR || overlaps(judge.copied, from.real))
        record_arrival(&judge.copied, to);
    if (!(flags & (BY_MOVE | REMOVES_SOURCES)))
        return;

    judge.has_moved = 1;

    /* Any other file may go unasked, and a secret has asked already. */
    from = target_of(loss, source);
    affect_target(loss, from);
    if (overlaps(judge.moved, from.real) ||
        (!is_disposable(from.real) &&
         (may_be_directory(from.real) || is_database(from.real))))
        record_arrival(&judge.moved, to);
}

/* As cp -R a/. b does. */
static void copy_contents(int flags, const char *source, const char *dir) {
    Target to = end_at(flags, dir);
    List entries = {0};

    if (!at.remote && !is_disposable(to.real))
        entries = names_in(resolve(source));
    affect_target(entries.n ? APPENDED : UNPACKED, to);
    while (entries.n && within_limits()) {
        const char *name = from_outside(shift(&entries));

        arrive(flags, absolute(resolve(source), name),
               end_at(flags, absolute(to.real, name)));
    }
    leave(flags, source, to);
}

/* Returns the path that the source has if the destination is a directory. */
static const char *transfer_one(int flags, const char *source,
                                const char *destination) {
    const char *within = absolute(destination, base_name(resolve(source)));
    Target to = end_at(flags, flags & INTO_DIRECTORY ? within : destination);

    /* The script may have made a directory of that name by now. */
    if (!(flags & (INTO_DIRECTORY | ONTO_NAME)) && !type_of(to.real) &&
        may_be_directory(to.real))
        is_write_forbidden(end_at(flags, within));

    /* A symbolic link is read from where it lies. */
    if (flags & BY_SYMLINK && !is_unknown_word(source))
        source = absolute(dir_name(to.real), source);
    if (flags & BY_MOVE && type_of(resolve(source)) == S_IFDIR &&
        !type_of(to.real) && is_in_workspace(to.real) &&
        is_in_workspace(target_of(RENAMED, source).real)) {
        push(&judge.verdict.renames, target_of(RENAMED, source).real);
        push(&judge.verdict.renames, to.real);
    }
    arrive(flags, resolve(source), to);
    leave(flags, source, to);
    return within;
}

/* A glob that matches nothing yet could bring any name that it fits. */
static void transfer_glob(int flags, const char *glob,
                          const char *destination) {
    const char *within = resolve(absolute(destination, base_name(glob)));
    List existing = existing_matches(glob, "");
    List files = extend(known_matches(glob), existing);
    List names = known_matches(within);

    if (flags & (BY_MOVE | REMOVES_SOURCES) && empties_directory(glob) &&
        equal(dir_name(glob), place.workspace) && !is_in_workspace(within))
        note_path(RECURSIVE_DELETE, place.workspace, 0);

    if (!existing.n)
        push(&files, glob);
    while (!existing.n && names.n)
        is_write_forbidden(end_at(flags, shift(&names)));
    while (files.n && within_limits())
        transfer_one(flags, shift(&files), destination);
}

static int gives_contents(int flags, const char *source) {
    return IS_COPY(flags) &&
           (one_of(source, ". ./ */. */./") ||
            (flags & SLASH_MEANS_CONTENTS && matches(source, "*/")) ||
            (flags & ONTO_NAME && is_directory(resolve(source))));
}

void transfer(const Effect *effect) {
    List sources = effect->words;
    int flags = effect->flags;

    if (!(flags & ONTO_NAME) &&
        (sources.n > 1 || is_known_directory(effect->text)))
        flags |= INTO_DIRECTORY;

    while (*effect->text && sources.n && within_limits()) {
        Mark mark = arena_mark();
        long kept = judge.kept;
        const char *source = shift(&sources);
        const char *mirror = effect->text;

        if (gives_contents(flags, source)) {
            copy_contents(flags, source, effect->text);
        } else if (strpbrk(source, GLOBS)) {
            transfer_glob(flags, resolve(source), effect->text);
            mirror = NULL;
        } else {
            mirror = transfer_one(flags, source, effect->text);
            if (!may_be_directory(resolve(source)))
                mirror = NULL;
        }

        if (mirror && flags & DELETES_EXTRA)
            affect(REMOVED_TREE, absolute(mirror, ANY_FILE));
        if (judge.kept == kept)
            arena_release(mark);
    }
}

/* Whether a search would print a line of a sensitive file. Ignore files are not
 * read, and no pattern is matched in full, so it errs towards asking. */

/* Whether each alternative of a pattern needs some plain text that the file
 * lacks. The character before a quantifier may be absent. */
static int cannot_match(const char *pattern, const char *text) {
    for (;; pattern++) {
        const char *start =
            pattern + (one_of(pattern, "\\b* \\<*") ? 2 : *pattern == '^');
        size_t len =
            strcspn(start, "\\.*+?[](){}^$|\n" UNRESOLVED GLOBS ANY_FILE);

        if (len && strspn(start + len, "\\*?{" UNRESOLVED GLOBS))
            len--;
        if (strstr(text, copy_n(start, len)))
            return 0;
        pattern += strcspn(pattern, "|\n");
        if (!*pattern)
            return 1;
    }
}

static int names_match(List globs, const char *name) {
    for (; globs.n; shift(&globs))
        if (!fnmatch(as_text(*globs.v), name, 0))
            return 1;
    return 0;
}

static int is_passed_over(const Search *how, const char *name) {
    if (names_match(how->included, lower(name)))
        return 0;
    return names_match(how->excluded, name) ||
           (how->included.n && !how->excluded.n) ||
           (how->skips_hidden && *name == '.');
}

/* A file that is too large to try is taken to match. */
static int would_print(const Search *how, const char *named, const char *real) {
    List patterns = how->patterns;
    const char *text;

    if ((!is_sensitive(real) && (equal(named, real) || !is_sensitive(named))) ||
        is_passed_over(how, base_name(named)))
        return 0;
    text = read_file(real, MIB, DROP_NUL);
    if (!text)
        return errno == EFBIG;

    if (how->ignores_case) {
        text = lower(text);
        patterns = mapped(patterns, lower);
    }
    while (patterns.n && is_known(*patterns.v) &&
           cannot_match(*patterns.v, text))
        shift(&patterns);
    return patterns.n || !how->patterns.n;
}

static void try_file(const Search *how, const char *named, const char *real) {
    if (would_print(how, named, real))
        note_path(SECRET_PRINT, from_outside(real), 0);
}

/* The meter wraps around, so only a difference can tell. */
static int may_search_on(void) {
    return judge.search_ends - work_done <= WORK_OF_SEARCH;
}

/* Large directories that seldom hold secrets are put off to the end. */
static void search_directory(const Search *how, const char *dir, List *next,
                             List *last) {
    DIR *stream = opendir(dir);
    const struct dirent *entry = stream ? readdir(stream) : NULL;

    work_done += WORK_OF_DIRECTORY;
    for (; entry && may_search_on(); entry = readdir(stream)) {
        Mark mark = arena_mark();
        long kept = judge.kept;
        const char *name = entry->d_name;
        const char *named = absolute(dir, name);
        const char *real = named;
        int type = entry->d_type;

        /* Not every file system tells the type in its listing. */
        work_done += WORK_OF_SYSTEM_CALL;
        if (type == DT_UNKNOWN || (type == DT_LNK && how->follows_links)) {
            real = real_path(named);
            type = is_directory(real) ? DT_DIR : DT_REG;
        }

        if (type == DT_REG)
            try_file(how, named, real);
        if (type == DT_DIR && !one_of(name, ". ..") &&
            !names_match(how->excluded_directories, name) &&
            !(how->skips_hidden && *name == '.' && !how->included.n))
            push(one_of(name,
                        ".git .cache node_modules vendor target .venv venv")
                     ? last
                     : next,
                 real);
        else if (judge.kept == kept)
            arena_release(mark);
    }
    if (stream)
        closedir(stream);
}

/* Level by level, as far as it quickly can. Once a script has had a few large
 * searches, the rest see the first levels only. */
static void search_tree(const Search *how, const char *root) {
    List next = list_of(root, END);
    List last = {0};
    int i = 0, j = 0;

    judge.search_ends = work_done + (judge.spent.work < 4 * WORK_OF_SEARCH
                                         ? WORK_OF_SEARCH
                                         : WORK_OF_SEARCH / 50);
    while (may_search_on() && (i < next.n || j < last.n))
        search_directory(how, i < next.n ? next.v[i++] : last.v[j++], &next,
                         &last);
}

/* Under the watch a search finds each secret empty. A tree that is not there
 * yet has the secrets that the search is aimed at. */
void search(const Search *how, const char *path) {
    List roots = list_of(resolve(path), END);

    if (judge.request->watched || at.remote)
        return;
    if (overlaps(judge.copied, *roots.v))
        note_for(SECRET_PRINT, NULL, "a tree that the script has put there", 0);
    if (strpbrk(*roots.v, GLOBS))
        roots = existing_matches(*roots.v, "/");

    while (roots.n && within_limits()) {
        const char *root = target_of(SHOWN, shift(&roots)).real;
        List files = {0};
        int i;

        if (!type_of(root)) {
            if (equal(root, place.home) && !how->skips_hidden &&
                !how->included.n)
                note_path(SECRET_PRINT, root, 0);
            for (i = 0; i < how->included.n; i++)
                affect(USED, absolute(root, as_glob(how->included.v[i])));
        } else if (!how->only_tracked || !list_tracked_secrets(root, &files)) {
            search_tree(how, root);
        }
        for (; files.n; shift(&files))
            try_file(how, *files.v, *files.v);
    }
}
