/* The policy: the rules, the places that they speak of, the stores of what a
 * person has answered, and the settings with the files that give them. Any
 * file may tighten a setting. Only a trusted one may loosen it. */
#include "policy.h"

#define MAX_POLICY_KIB 256
#define MAX_STORE_SIZE (64 * MIB)
#define RULES_SECTION "rules"
#define DESTRUCTIVE_KEY "commands.destructive" /* it sets two rules */
#define CCACHE_DIRS                                                            \
    "*/ccache */ccache/bin" /* they would lead back to a shim                  \
                             */

Policy policy;
PolicyFile *policy_files;
Places place;

/* In the order of RuleId. */
const Rule rules[RULE_COUNT] = {
    {"remote-script-piped-to-shell", BLOCK, CRITICAL, APPLIES_BENEATH,
     "downloads code from the network and immediately executes it in a shell",
     "download the script to a file, read it, then run only the reviewed local copy"},
    {"destructive-root-removal", BLOCK, CRITICAL, APPLIES_BENEATH,
     "removes the system, a home directory, credentials or the whole workspace",
     "name the one directory inside the workspace that should go"},
    {"reverse-shell-pattern", BLOCK, CRITICAL, APPLIES_BENEATH,
     "attaches a shell to a network connection",
     "run the commands you need here, one by one; to test a port, use nc -z"},
    {"disk-destruction", BLOCK, CRITICAL, APPLIES_BENEATH,
     "formats or overwrites a block device",
     "work on an image file in the workspace, and leave real disks to the user"},
    {"credential-file-read", BLOCK, HIGH, APPLIES_BENEATH,
     "reads, copies or uploads a file that holds secrets",
     "read the example file (.env.example) for the names, and ask the user for any value"},
    {"git-force-push", BLOCK, HIGH, APPLIES_BENEATH,
     "overwrites or deletes history on a remote",
     "push to a new branch, or use git push --force-with-lease"},
    {"docker-privileged-host-mount", BLOCK, HIGH, APPLIES_BENEATH,
     "gives a container control of the host",
     "mount only the project directory, and publish ports with -p"},
    {"persistence-mechanism", BLOCK, HIGH, APPLIES_BENEATH,
     "sets something to run later, outside this session",
     "run it now, or show the user the lines so that they can install them"},
    {"quarantine-tamper", BLOCK, HIGH, APPLIES_BENEATH,
     "changes the guard, its logs or the agent's permissions",
     "tell the user which setting is in the way, and let them change it"},
    {"policy-block", BLOCK, HIGH, APPLIES_BENEATH,
     "is listed under block_commands in the policy",
     "ask the user to run it themselves"},
    {"base64-decode-exec", ASK, MEDIUM, APPLIES_BENEATH,
     "runs decoded bytes as code, which hides what they do",
     "write the command out in plain text"},
    {"infrastructure-destroy", ASK, MEDIUM, APPLIES_BENEATH,
     "destroys a database, volume or cloud resource",
     "check the target with a dry run or a plan, and take a backup first"},
    {"irreplaceable-data", ASK, MEDIUM, APPLIES_BENEATH,
     "removes or overwrites a secret, a database or git's own data",
     "append to the file or write a new one, and leave .git to git"},
    {"git-discard-work", ASK, MEDIUM, APPLIES_BENEATH,
     "discards uncommitted work or unmerged commits",
     "set the work aside with git stash or on a branch"},
    {"recursive-delete", ASK, MEDIUM, APPLIES_BENEATH,
     "removes a tree that is not known to be build output",
     "remove the files by name, or move the directory under /tmp"},
    {"secret-print", ASK, MEDIUM, QUIET_BENEATH,
     "could show a secret to the agent",
     "name the files or variables you need, and test a secret with [ -n \"$NAME\" ]"},
    {"dns-txt-lookup", ASK, MEDIUM, APPLIES_BENEATH,
     "looks up a TXT record, which can carry data or commands",
     "ask the user for the record"},
    {"docker-run", ASK, MEDIUM, APPLIES_BENEATH,
     "uses the container engine, which can run, change or inspect containers",
     "run the tool directly in the workspace"},
    {"package-manager-install", ASK, MEDIUM, APPLIES_BENEATH,
     "installs or runs packages from a registry",
     "use what is already installed, or ask the user to add the package"},
    {"privilege-change", ASK, MEDIUM, APPLIES_BENEATH,
     "changes privileges, permissions or ownership",
     "work as the current user; run a script as sh FILE"},
    {"network-tool", ASK, MEDIUM, APPLIES_BENEATH,
     "uses the network, which can bring in code or send out data",
     "work from the files at hand, or ask the user to do this step"},
    {"write-outside-workspace", ASK, MEDIUM, QUIET_BENEATH,
     "writes outside the workspace, or to git's hooks or configuration",
     "write to a path that is spelled out, inside the workspace or under /tmp"},
    {"inline-code", ASK, MEDIUM, QUIET_BENEATH,
     "runs inline code whose effects cannot be worked out",
     "use grep, sed or jq, or put the code in a file that can be reviewed"},
    {"shell-interpreter", ASK, MEDIUM, QUIET_BENEATH, "starts another shell",
     "run the commands directly"},
    {"project-code", ASK, MEDIUM, QUIET_BENEATH,
     "runs the project's own code or tools",
     "read what it runs first, and ask the user to allow this kind of command"},
    {"unknown-command", ASK, MEDIUM, QUIET_BENEATH,
     "does something that the guard cannot work out",
     "use a standard program, and spell out its arguments"},
    {"workspace-edit", ALLOW, LOW, APPLIES_BENEATH,
     "an everyday change inside the workspace",
     "describe the change, and let the user make it"},
    {"read-only-command", ALLOW, LOW, APPLIES_BENEATH,
     "a read-only inspection command",
     "ask the user for what you need to know"}};

/* Each list names the values of an enum, in order. */
const char *const action_names[] = {"block", "ask", "allow", NULL};
const char *const risk_names[] = {"critical", "high", "medium", "low", NULL};
const char *const watch_names[] = {"all", "changes", "off", NULL};
const char *const unattended_names[] = {"deny", "allow-low-risk", NULL};
static const char *const intercept_names[] = {"gate", "auto", "shims", NULL};
static const char *const switch_names[] = {"false", "true", NULL};
static const char *const version_names[] = {"1", NULL};

Action stricter(Action a, Action b) {
    return a < b ? a : b;
}

List rule_ids(void) {
    List ids = {0};
    int rule;

    for (rule = 0; rule < RULE_COUNT; rule++)
        push(&ids, rules[rule].id);
    return ids;
}

static void reset_policy(void) {
    int rule;

    memset(&policy, 0, sizeof policy);
    policy.mode = ASK;
    policy.intercept = INTERCEPT_AUTO;
    policy.undo = policy.mask = policy.redact = 1;
    policy.max_arg_length = 500;
    for (rule = 0; rule < RULE_COUNT; rule++)
        policy.actions[rule] = rules[rule].action;
}

/* Places */

/* A relative path would mean something else in each directory, and the root
 * holds every path. */
static const char *directory_variable(const char *name, const char *fallback) {
    const char *value = variable(name, "");

    return matches(value, "/*") && value[1] ? value : fallback;
}

/* The path that a small file of git's holds after the prefix, or NULL. It may
 * be relative to the file. */
static const char *git_pointer(const char *dir, const char *name,
                               const char *prefix) {
    const char *text = read_file(absolute(dir, name), PATH_MAX, REFUSE_NUL);

    if (!text || !starts_with(text, prefix))
        return NULL;
    return absolute(dir, up_to(text + strlen(prefix), "\n"));
}

/* The main worktree of a linked one, or its bare repository. Anyone can plant a
 * .git file that points at another repository, so that one must point back. */
static const char *repository_of(const char *workspace) {
    const char *entry = real_file(git_pointer(workspace, ".git", "gitdir: "));
    const char *back;
    const char *git_dir;

    if (!entry || !equal(base_name(dir_name(entry)), "worktrees"))
        return workspace;

    back = git_pointer(entry, "gitdir", "");
    if (!back || !equal(real_path(dir_name(back)), workspace))
        return workspace;

    git_dir = dir_name(dir_name(entry));
    if (access(absolute(git_dir, "HEAD"), F_OK) != 0)
        return workspace;
    return equal(base_name(git_dir), ".git") ? dir_name(git_dir) : git_dir;
}

/* In its usual place it is known by its name. Elsewhere it must be listed. */
static const char *own_directory(const char *xdg_variable, const char *usual) {
    const char *moved = directory_variable(xdg_variable, NULL);
    const char *parent = or_else(moved, absolute(place.home, usual));
    const char *dir = absolute(parent, "agent-quarantine");

    if (moved)
        push(&place.guarded, real_path(dir));
    return dir;
}

/* Finds the places, and sets the default policy. The workspace may be NULL. */
void locate(const char *cwd, const char *workspace) {
    const char *home = directory_variable("HOME", "/nonexistent");
    const char *path = variable("PATH", "/usr/bin:/bin");

    if (!workspace)
        workspace = or_else(find_upward(cwd, ".git"), cwd);
    place.cwd = cwd;
    place.workspace = real_path(workspace);
    take_as_real(place.workspace);
    place.repository = repository_of(place.workspace);

    if (*variable("HOME", "") == '/')
        place.given_home = clean_path(getenv("HOME"));
    place.home = inside(place.workspace, home) ? home : real_path(home);
    place.config = own_directory("XDG_CONFIG_HOME", ".config");
    place.state = own_directory("XDG_STATE_HOME", ".local/state");
    place.tmp = real_path(directory_variable("TMPDIR", "/tmp"));
    place.path = replace(concat(":", path, ":"), "/:", ":");
    reset_policy();
}

/* The real program and never a shim, or NULL. A NULL path means PATH. */
const char *find_program(const char *name, const char *path) {
    List dirs = split(or_else(path, variable("PATH", "/usr/bin:/bin")), ":");

    if (strchr(name, '/'))
        return access(name, F_OK) == 0 ? name : NULL;

    while (dirs.n) {
        const char *dir = shift(&dirs);
        const char *file = absolute(dir, name);

        if (!one_of(dir, SHIM_DIRS " " CCACHE_DIRS) &&
            access(file, X_OK) == 0 && !is_directory(file))
            return file;
    }
    return NULL;
}

/* Stores. A line that is no record gives nothing, and is never removed. */

/* In the order of Store. */
static const struct {
    const char *file, *owner_key, *value_key;
    int expires; /* each record is good "until" a time */
} stores[] = {{"trusted.jsonl", "path", "content", 0},
              {"grants.jsonl", "repository", "grant", 0},
              {"approvals.jsonl", "workspace", "kind", 0},
              {"passes.jsonl", "repository", "pass", 1},
              {"refusals.jsonl", "workspace", "code", 1}};

static const char *store_file(Store store) {
    return absolute(stores[store].expires ? place.state : place.config,
                    stores[store].file);
}

/* A store that is not there is empty. One that cannot be read gives NULL. */
static const char *read_store(Store store) {
    const char *text = read_file(store_file(store), MAX_STORE_SIZE, DROP_NUL);

    return !text && (errno == ENOENT || errno == ENOTDIR) ? "" : text;
}

/* NULL if the line is damaged, or of a later version. */
static const Tree *parse_record(Store store, const char *line) {
    const Tree *record = json_parse(line, JSON_STRICT, NULL);
    int has_value =
        member(record, stores[store].value_key)->type == TREE_STRING;

    if (!equal(text_at(record, "version"), "1") ||
        !*text_at(record, stores[store].owner_key))
        return NULL;
    return has_value || store == STORE_TRUSTED ? record : NULL;
}

static int has_expired(Store store, const Tree *record) {
    return record && stores[store].expires &&
           (time_t)number_at(record, "until") < time(NULL);
}

/* The text is compared as it would be read back, since JSON cannot spell a
 * name that is not UTF-8. */
static int has_text(const Tree *record, const char *key, const char *text) {
    return !text ||
           equal(text_at(record, key),
                 json_parse(json_string(text), JSON_STRICT, NULL)->text);
}

static int is_match(Store store, const Tree *record, const char *owner,
                    const char *value) {
    return record && !has_expired(store, record) &&
           has_text(record, stores[store].owner_key, owner) &&
           has_text(record, stores[store].value_key, value);
}

/* A list of the records, oldest first. The file is read each time, so that a
 * running session sees a change at once. */
const Tree *find_records(Store store, const char *owner, const char *value) {
    const char *text = or_else(read_store(store), "");
    const char *wanted = value ? json_string(value) : "{";
    const char *line = strstr(text, wanted);
    Tree *found = new_tree(TREE_LIST);

    for (; line; line = strstr(line + strcspn(line, "\n"), wanted)) {
        const Tree *record;

        while (line > text && line[-1] != '\n')
            line--;
        record = parse_record(store, up_to(line, "\n"));
        if (is_match(store, record, owner, value))
            add_child(found, NULL, (Tree *)record);
    }
    return found;
}

/* Rewrites a store without the records that match or have expired, and with
 * the added lines. Returns how many matched, or -1. Writers take turns by a
 * lock on the directory, so that none loses another's record. */
static int rewrite_store(Store store, const char *owner, const char *value,
                         const char *added) {
    const char *file = store_file(store);
    const char *text;
    Buf kept = {0};
    List lines;
    int lock, matched = 0;

    if (make_directories(dir_name(file)) != 0)
        return -1;
    lock = open(dir_name(file), O_RDONLY | O_CLOEXEC);
    text = flock(lock, LOCK_EX) == 0 ? read_store(store) : NULL;
    if (!text)
        return close_after(lock, -1);

    lines = split(text, "\n");
    if (stores[store].expires && strlen(text) > MIB)
        lines = slice(lines, lines.n / 2);
    while (lines.n) {
        const char *line = shift(&lines);
        const Tree *record = parse_record(store, line);

        if (is_match(store, record, owner, value))
            matched++;
        else if (!has_expired(store, record))
            put(&kept, concat(line, "\n", ""));
    }

    put(&kept, added);
    return close_after(lock, replace_file(file, kept.s) == 0 ? matched : -1);
}

/* It takes the place of an equal record. Returns -1 on failure. */
int add_record(Store store, const char *owner, const char *value, Buf members) {
    Buf record = {0};

    json_add_number(&record, "version", 1);
    json_add_text(&record, stores[store].owner_key, owner);
    json_add_text(&record, stores[store].value_key, value);
    if (members.len)
        put(&record, concat(",", members.s, ""));
    return rewrite_store(store, owner, value,
                         concat(json_object(&record), "\n", ""));
}

/* Returns how many there were, or -1 on failure. */
int drop_records(Store store, const char *owner, const char *value) {
    if (!find_records(store, owner, value)->first)
        return read_store(store) ? 0 : -1;
    return rewrite_store(store, owner, value, "");
}

void name_damaged_records(void) {
    Store store;

    for (store = STORE_TRUSTED; store <= STORE_APPROVALS; store++) {
        const char *at = read_store(store);
        int number;

        if (!at)
            say(format("cannot read %s: %s; it allows nothing",
                       store_file(store), strerror(errno)));

        for (number = 1; at && *at; number++) {
            const char *line = up_to(at, "\n");

            if (line[strspn(line, " \t\r")] && !parse_record(store, line))
                say(format("%s:%d: this line is damaged, and allows nothing",
                           store_file(store), number));
            at = next_line(at);
        }
    }
}

/* Removes the records that have expired from the stores that have such. */
void expire_records(void) {
    rewrite_store(STORE_PASSES, "", "", "");
    rewrite_store(STORE_REFUSALS, "", "", "");
}

/* Settings */

typedef struct {
    const char *key;          /* SECTION.NAME, if it stands in a section */
    List *list;               /* the policy's list that it adds to, or else */
    int *value;               /* the policy's number or enum, */
    const char *const *names; /* whose values these are, unless a number */
    int loosens; /* 1 if a higher value or a longer list does, -1 if a lower */
    const char *comment; /* for the starter policy */
} Setting;

#define CHOICE(field, names) NULL, (int *)&policy.field, names
#define ACTION(field) CHOICE(field, action_names), 1
#define LIST(field) &policy.field, NULL, NULL

/* They are printed in this order. Each rule is a setting too. */
static const Setting settings[] = {
    {"version", CHOICE(version, version_names), 0, "the only one"},
    {"mode", ACTION(mode),
     "allow passes low-risk questions; block refuses all"},
    {"non_interactive", CHOICE(allows_low_risk_unattended, unattended_names), 1,
     "or allow-low-risk"},
    {"intercept", CHOICE(intercept, intercept_names), 1, "or gate, or shims"},
    {"watch", CHOICE(watch, watch_names), 1, "or changes, or off"},
    {"undo", CHOICE(undo, switch_names), -1,
     "keep what a call removes or overwrites"},
    {"mask", CHOICE(mask, switch_names), -1,
     "hide secret values in what a call prints"},
    {"logging.redact_secrets", CHOICE(redact, switch_names), -1,
     "tokens become [REDACTED]"},
    {"logging.include_command_output", CHOICE(include_output, switch_names), 0,
     "never done"},
    {"logging.max_arg_length", CHOICE(max_arg_length, NULL), -1,
     "longer arguments are cut"},
    {"commands.unknown", ACTION(actions[UNKNOWN]),
     "each is allow, ask or block"},
    {"commands.shell", ACTION(actions[SHELL]), "an explicit sh -c"},
    {"commands.package_manager_install", ACTION(actions[INSTALL]),
     "npm install"},
    {"commands.network_tool", ACTION(actions[NETWORK]), "curl, ssh, git push"},
    {DESTRUCTIVE_KEY, ACTION(actions[ROOT_REMOVAL]), "rm -rf ~, mkfs"},
    {"sensitive_paths", LIST(sensitive_paths), 0,
     "more secrets: [\"*.tfvars\"]"},
    {"safe_paths", LIST(safe_paths), 1, "exceptions: [tests/fixtures/*.key]"},
    {"allow_commands", LIST(allow_commands), 1,
     "never asked about: [npm test]"},
    {"allow_hosts", LIST(allow_hosts), 1,
     "reached without asking: [\"*.example.com\"]"},
    {"block_commands", LIST(block_commands), 0,
     "always refused: [terraform apply]"}};

#define SETTING_COUNT (COUNT(settings) + RULE_COUNT)

static Setting setting_at(int index) {
    Setting setting = {NULL, ACTION(mode), NULL};
    int rule = index - COUNT(settings);

    if (rule < 0)
        return settings[index];
    setting.key = concat(RULES_SECTION ".", rules[rule].id, "");
    setting.value = (int *)&policy.actions[rule];
    return setting;
}

/* Its key is NULL if there is none. */
static Setting find_setting(const char *key) {
    Setting none = {0};
    int i;

    for (i = 0; i < SETTING_COUNT; i++)
        if (equal(setting_at(i).key, key))
            return setting_at(i);
    return none;
}

/* Returns -1 if the text is not one of the setting's values. */
static int parse_value(const Setting *setting, const char *text) {
    int i;

    if (!setting->names && *text && !text[strspn(text, "0123456789")])
        return atoi(copy_n(text, strnlen(text, 9))); /* which fits an int */

    for (i = 0; setting->names && setting->names[i]; i++)
        if (equal(lower(text), setting->names[i]))
            return i;
    return -1;
}

static const char *expected_values(const char *const *names) {
    if (!names)
        return "a whole number";
    return names[1] ? concat(expected_values(names + 1), " | ", *names)
                    : *names;
}

/* For an option, whose value has been checked. NULL changes nothing. */
void set_policy(const char *key, const char *text) {
    Setting setting = find_setting(key);

    if (text && setting.value)
        *setting.value = parse_value(&setting, text);
}

/* Applying one file. In a scan, its errors and warnings go unsaid. */

static int is_scan;

static void reject(const PolicyFile *file, int line, const char *cause) {
    if (!is_scan)
        die(format("%s:%d: %s", file->path, line, cause));
}

/* Returns whether the file may set it so. */
static int try_to_set(const PolicyFile *file, Setting setting, int value) {
    if (!file->trusted && (value - *setting.value) * setting.loosens > 0)
        return 0;
    *setting.value = value;
    return 1;
}

static void apply_value(PolicyFile *file, Setting setting, const Tree *entry) {
    int value = parse_value(&setting, entry->text);

    if (value < 0)
        reject(file, entry->line,
               format("%s must be %s, not '%s'", setting.key,
                      expected_values(setting.names), entry->text));
    else if (!try_to_set(file, setting, value))
        push(&file->ignored, concat(setting.key, ": ", entry->text));

    if (value >= 0 && equal(setting.key, DESTRUCTIVE_KEY))
        try_to_set(file, find_setting(RULES_SECTION ".disk-destruction"),
                   value);
}

static void apply_list(PolicyFile *file, Setting setting, const Tree *entry) {
    int is_list = entry->type == TREE_LIST || entry->type == TREE_NULL;
    List added = {0};
    const Tree *item;

    for (item = entry->first; item; item = item->next) {
        is_list &= item->type != TREE_NULL && *item->text;
        if (!listed(*setting.list, item->text))
            push(&added, item->text);
    }

    if (!is_list)
        reject(file, entry->line,
               concat(setting.key, " must be a list of texts", ""));
    else if (file->trusted || !setting.loosens)
        *setting.list = extend(*setting.list, added);
    else if (added.n)
        push(&file->ignored,
             format("%s: [%s]", setting.key, join(added, ", ")));
}

/* The keys that may follow a prefix, and those that belong at the top. */
static const char *keys_near(const char *prefix) {
    List keys = {0};
    int i;

    for (i = 0; i < SETTING_COUNT; i++)
        push(&keys, up_to(replace(setting_at(i).key, prefix, ""), "."));
    return join(keys, " ");
}

/* The prefix is a section's name and a dot, or empty at the top. */
static void apply_map(PolicyFile *file, const char *prefix, const Tree *map) {
    const Tree *entry = map->first;

    if (map->type != TREE_MAP && map->type != TREE_NULL) {
        reject(file, map->line, "expected 'key: value' lines");
        return;
    }

    for (; entry; entry = entry->next) {
        const char *key = concat(prefix, entry->key, "");
        Setting setting = find_setting(key);

        if (one_of(key, "logging commands"))
            apply_map(file, concat(key, ".", ""), entry);
        else if (setting.list)
            apply_list(file, setting, entry);
        else if (setting.value)
            apply_value(file, setting, entry);
        else if (!is_scan && !equal(key, RULES_SECTION))
            say(format("%s:%d: warning: unknown key '%s'%s", file->path,
                       entry->line, key,
                       suggestion(entry->key, keys_near(prefix))));
    }
}

/* Trust is for one text at one path. */
static PolicyFile *apply_file(const char *path, const char *text, int trusted) {
    PolicyFile *file = alloc(sizeof *file);
    SyntaxError error;
    const Tree *tree = yaml_parse(text, &error);

    file->path = path;
    file->text = text;
    file->trusted =
        trusted || find_records(STORE_TRUSTED, real_file(path), text)->first;
    if (!tree) {
        reject(file, error.line, error.cause);
        return file;
    }

    /* The rules come last wherever they stand, to win over `commands`. */
    apply_map(file, "", tree);
    apply_map(file, RULES_SECTION ".", member(tree, RULES_SECTION));
    return file;
}

/* What a person names must exist, and may be a pipe, as in --policy <(...).
 * For any other file that is not there, it returns NULL. */
static const char *read_policy(const char *path, int is_named) {
    long limit = MAX_POLICY_KIB * 1024L;
    const char *text;

    if (is_named) {
        int fd = open(path, O_RDONLY);

        text = fd < 0 ? NULL : read_all(fd, limit, REFUSE_NUL);
        close_after(fd, 0);
    } else {
        text = read_file(path, limit, REFUSE_NUL);
    }

    if (text)
        return replace(text, "\r\n", "\n");
    if (errno == EILSEQ)
        die(concat(path, ":1: it holds a NUL byte; ",
                   "save it as UTF-8, not UTF-16"));
    if (errno == EFBIG)
        die(format("cannot read the policy %s: it is over %d KiB", path,
                   MAX_POLICY_KIB));
    must(!is_named && (errno == ENOENT || errno == ENOTDIR), "read the policy",
         path);
    return NULL;
}

/* How a file that is not trusted would loosen the defaults. */
List policy_loosens(const char *path) {
    Policy in_force = policy;
    List loosened;

    reset_policy();
    is_scan = 1;
    loosened = apply_file(path, text_in_file(path), 0)->ignored;
    is_scan = 0;
    policy = in_force;
    return loosened;
}

/* Trusts this text or, for NULL, the file's. It is applied first, so that a
 * file with an error is never trusted. What was trusted at that path is
 * forgotten, so that an older text cannot be brought back. */
const PolicyFile *trust_policy(const char *path, const char *text) {
    const PolicyFile *file =
        apply_file(path, text ? text : read_policy(path, 1), 0);
    Buf none = {0};

    must(drop_records(STORE_TRUSTED, real_file(path), NULL) >= 0 &&
             add_record(STORE_TRUSTED, real_file(path), file->text, none) >= 0,
         "write", store_file(STORE_TRUSTED));
    return file;
}

/* Which files apply: the user's, those above the workspace, then its own. */

static PolicyFile *add_file(const char *path, const char *text, int trusted) {
    PolicyFile **end = &policy_files;

    while (*end)
        end = &(*end)->next;
    *end = apply_file(path, text, trusted);
    return *end;
}

static void load_users_file(void) {
    const char *path = absolute(place.config, "policy.yaml");
    const char *text = read_policy(path, 0);

    reset_policy();
    policy_files = NULL;
    if (text)
        add_file(path, text, 1);
}

/* `held` maps paths to the texts that stand in for files that have gone. In a
 * shared directory such as /tmp, anyone may have put a policy. */
static void load_project_files(const char *dir, const Tree *held) {
    const char *parent = dir_name(dir);
    const char *path = absolute(dir, POLICY_FILE);
    const Tree *before = held ? held->first : NULL;
    const char *text;
    struct stat info;

    if (!equal(parent, "/") && !inside(place.home, parent))
        load_project_files(parent, held);

    while (before && !equal(before->key, path))
        before = before->next;
    if (!before && lstat(path, &info) != 0)
        return;
    if (!equal(dir, place.workspace) && stat(dir, &info) == 0 &&
        info.st_mode & S_ISVTX)
        return;

    text = read_policy(path, 0);
    if (text)
        add_file(path, text, 0);
    else if (before)
        add_file(path, before->text, 0)->has_gone = 1;
}

/* A file that is named takes the place of the project's. */
void load_policy(const char *named) {
    load_users_file();
    if (named) {
        add_file(named, read_policy(named, 1), 1);
        push(&place.guarded, real_file(named));
    } else {
        load_project_files(place.workspace, NULL);
    }

    if (policy.include_output)
        say("include_command_output has no effect: output is never captured");
}

/* A hook loads the policy anew for each call, and `git stash -u` can take a
 * file away. So a file that a conversation has met holds until it ends.
 * Returns whether the files differ from those of its last call. */
int load_conversation_policy(const char *conversation) {
    const char *store = format("%s/conversations/%s-%lx.json", place.state,
                               conversation, hash(place.workspace, 0));
    const char *held = or_else(read_file(store, 16 * MIB, DROP_NUL), "{}");
    const PolicyFile *file;
    Buf texts = {0};

    load_users_file();
    load_project_files(place.workspace, json_parse(held, JSON_STRICT, NULL));

    for (file = policy_files; file; file = file->next)
        json_add(&texts, file->path, json_string(file->text));
    if (equal(held, json_object(&texts)))
        return 0;

    make_directories(dir_name(store));
    replace_file(store, json_object(&texts));
    return 1;
}

/* The command that trusts the file, from the workspace. */
const char *trust_command(const PolicyFile *file) {
    if (equal(dir_name(file->path), place.workspace))
        return "aq policy trust";
    return concat("aq policy trust ", shell_quote(file->path), "");
}

/* One sentence on the settings that did not take effect. */
const char *distrust_of(const PolicyFile *file) {
    return format("%s is not trusted, so these settings are ignored: %s; "
                  "`%s` accepts them",
                  file->path, join(file->ignored, ", "), trust_command(file));
}

/* Printing */

/* What follows the colon. */
static const char *yaml_value(const Setting *setting) {
    if (setting->names)
        return concat(" ", setting->names[*setting->value], "");
    if (setting->value)
        return concat(" ", decimal(*setting->value), "");
    if (!setting->list->n)
        return " []";
    return concat("\n  - ", join(mapped(*setting->list, json_string), "\n  - "),
                  "");
}

/* The policy in force, as a file that loads again. A starter has a comment on
 * each setting, and the rules commented out. */
const char *policy_yaml(int as_starter) {
    const char *open_section = "";
    Buf out = {0};
    int i;

    if (as_starter)
        put(&out,
            "# Agent Quarantine's defaults; see agent-quarantine.yaml(5).\n"
            "# A setting that loosens them takes effect after `aq policy trust`.\n");

    for (i = 0; i < SETTING_COUNT; i++) {
        Setting setting = setting_at(i);
        const char *name = after_last(setting.key, '.');
        const char *section =
            name == setting.key ? "" : up_to(setting.key, ".");
        const char *line =
            format("%s%s:%s", *section ? "  " : "", name, yaml_value(&setting));

        if (*section && !equal(section, open_section))
            put(&out, concat(section, ":\n", ""));
        open_section = section;

        if (as_starter && setting.comment)
            line = format("%-32s # %s", line, setting.comment);
        else if (as_starter)
            line = concat("  #", line + 1, "");
        put(&out, concat(line, "\n", ""));
    }
    return text_of(&out);
}
