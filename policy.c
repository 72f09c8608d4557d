/* The policy: its defaults, the files that change it, and whom to trust with loosening it.
 * One table serves loading, flags, `policy show` and `policy init`. */
#include "aq.h"

#define ACTIONS "allow ask block"

Policy policy;
Places place;

/* A setting's values run from the loosest to the strictest. For a number they are NULL. */
typedef struct {
    const char *key;
    int *value;
    List *list;
    const char *values, *comment;
} Setting;

static const Setting settings[] = {
    {"version", &policy.version, NULL, "1", "the only one"},
    {"mode", &policy.mode, NULL, ACTIONS, "allow passes low-risk questions; block refuses all"},
    {"non_interactive", &policy.deny_unattended, NULL, "allow-low-risk deny", "or allow-low-risk"},
    {"intercept", &policy.intercept, NULL, "shims auto gate", "or gate, or shims"},
    {"logging.redact_secrets", &policy.redact, NULL, "false true", "tokens become [REDACTED]"},
    {"logging.include_command_output", &policy.include_output, NULL, "false true", "never done"},
    {"logging.max_arg_length", &policy.max_arg_length, NULL, NULL, "longer arguments are cut"},
    {"commands.unknown", &policy.actions[UNKNOWN], NULL, ACTIONS, "each is allow, ask or block"},
    {"commands.shell", &policy.actions[SHELL], NULL, ACTIONS, "an explicit sh -c"},
    {"commands.package_manager_install", &policy.actions[INSTALL], NULL, ACTIONS, "npm install"},
    {"commands.network_tool", &policy.actions[NETWORK], NULL, ACTIONS, "curl, ssh, git push"},
    {"commands.destructive", &policy.actions[ROOT_REMOVAL], NULL, ACTIONS, "rm -rf ~, mkfs"},
    {"sensitive_paths", NULL, &policy.sensitive_paths, NULL, "more secrets: [\"*.tfvars\"]"},
    {"safe_paths", NULL, &policy.safe_paths, NULL, "exceptions: [tests/fixtures/*.key]"},
    {"allow_commands", NULL, &policy.allow_commands, NULL, "never asked about: [npm test]"},
    {"block_commands", NULL, &policy.block_commands, NULL, "always refused: [terraform apply]"}};

typedef struct {
    const char *file, *error;
    int trusted, quiet;
    List ignored;
} Source;

static void set_defaults(void) {
    int rule;
    memset(&policy, 0, sizeof policy);
    policy.mode = ASK;
    policy.intercept = INTERCEPT_AUTO;
    policy.deny_unattended = policy.redact = 1;
    policy.max_arg_length = 500;
    for (rule = 0; rule < RULE_COUNT; rule++)
        policy.actions[rule] = rules[rule].action;
}

/* Finds the places, and sets the default policy. The workspace may be NULL. */
void locate(const char *cwd, const char *workspace) {
    const char *home = variable("HOME", ""), *config = variable("XDG_CONFIG_HOME", "");
    const char *tmp = variable("TMPDIR", "");
    workspace = workspace ? workspace : find_upward(cwd, ".git");
    place.workspace = real_path(workspace ? workspace : cwd);
    place.given_home = *home == '/' ? clean_path(home) : NULL;
    place.home = *home == '/' && home[1] ? real_path(home) : "/nonexistent";
    place.tmp = real_path(*tmp == '/' && tmp[1] ? tmp : "/tmp");
    place.config =
        absolute(*config == '/' ? config : absolute(place.home, ".config"), "agent-quarantine");
    place.path = replace(concat(":", variable("PATH", "/usr/bin:/bin"), ":"), "/:", ":");
    if (*config == '/')
        push(&place.guarded, real_path(place.config));
    set_defaults();
}

static int find_setting(const char *key, Setting *found) {
    int i, rule = starts_with(key, "rules.") ? rule_named(key + strlen("rules.")) : -1;
    for (i = 0; i < COUNT(settings) && !equal(key, settings[i].key);)
        i++;
    *found = settings[i < COUNT(settings) ? i : 1];
    if (rule >= 0)
        found->value = &policy.actions[rule];
    return i < COUNT(settings) || rule >= 0;
}

/* Returns what was expected, if the text is not that. */
static const char *set(const char *key, const Setting *s, const char *text, Source *from) {
    int value =
        s->values ? one_of(lower(text), s->values) - 1 : atoi(copy_n(text, strnlen(text, 9)));
    if (s->values ? value < 0 : !*text || text[strspn(text, "0123456789")])
        return s->values ? replace(s->values, " ", " | ") : "a whole number";
    if (!from->trusted && value < *s->value && s->value != &policy.include_output)
        push(&from->ignored, concat(key, ": ", text));
    else
        *s->value = value;
    if (equal(key, "commands.destructive") &&
        (from->trusted || value > policy.actions[DISK_DESTRUCTION]))
        policy.actions[DISK_DESTRUCTION] = value;
    return NULL;
}

static const char *add_items(const char *key, const Setting *s, const Tree *list, Source *from) {
    const Tree *item;
    int ignored = !from->trusted && one_of(key, "safe_paths allow_commands");
    for (item = list->child; item && item->text && item->type != TREE_NULL && *item->text;
         item = item->next)
        if (!ignored)
            push(s->list, item->text);
    if (ignored && list->child)
        push(&from->ignored, key);
    return item || (list->type != TREE_LIST && list->type != TREE_NULL) ? "a list of texts" : NULL;
}

static void warn_unknown(const char *prefix, const Tree *entry, const Source *from) {
    Buf known = {0};
    int i;
    put(&known, equal(prefix, "rules.") ? rule_ids() : "rules");
    for (i = 0; i < COUNT(settings); i++) {
        const char *key =
            settings[i].key + (starts_with(settings[i].key, prefix) ? strlen(prefix) : 0);
        put(&known, concat(" ", up_to(key, "."), ""));
    }
    if (!from->quiet)
        say("%s:%d: warning: unknown key '%s%s'%s", from->file, entry->line, prefix, entry->key,
            suggestion(entry->key, known.s));
}

/* `rules` comes last wherever it stands, so that it wins over `commands`. */
static void apply_map(const Tree *map, const char *prefix, Source *from) {
    const Tree *entry;
    if (map && map->type != TREE_MAP && map->type != TREE_NULL)
        from->error = format("%s:%d: expected 'key: value' lines", from->file, map->line);
    for (entry = map ? map->child : NULL; entry && !from->error; entry = entry->next) {
        const char *key = concat(prefix, entry->key, ""), *expected = NULL;
        Setting s;
        if (one_of(key, "logging commands"))
            apply_map(entry, concat(key, ".", ""), from);
        else if (find_setting(key, &s))
            expected = s.list ? add_items(key, &s, entry, from)
                              : set(key, &s, entry->text ? entry->text : "", from);
        else if (!equal(key, "rules"))
            warn_unknown(prefix, entry, from);
        if (expected)
            from->error = format("%s:%d: %s must be %s%s", from->file, entry->line, key, expected,
                                 entry->text && !s.list ? format(", not '%s'", entry->text) : "");
    }
    if (!*prefix && !from->error)
        apply_map(member(map, "rules"), "rules.", from);
}

/* The records in one of the user's files, a JSON object a line, that begin with the given text. */
static List records(const char *name, const char *start, int matching) {
    Buf text = {0};
    List lines, found = {0};
    int i;
    if (read_file(absolute(place.config, name), 64 * MIB, &text) && errno != ENOENT &&
        errno != ENOTDIR)
        die("cannot read %s: %s", absolute(place.config, name), strerror(errno));
    lines = split(without_bom(text_of(&text)), "\r\n");
    for (i = 0; i < lines.n; i++)
        if (starts_with(lines.v[i], start) == matching)
            push(&found, lines.v[i]);
    return found;
}

/* Without a second value, only the start that all records with the first one share. */
static const char *record(const char *key, const char *value, const char *key2,
                          const char *value2) {
    Buf out = {0};
    put(&out, "{\"version\":1");
    json_field(&out, key, value);
    json_field(&out, key2, value2);
    put(&out, value2 ? "}" : ",");
    return out.s;
}

static const char *trust_record(const char *file, const char *text) {
    return record("path", real_file(file), "content", text);
}

/* Returns the file's text. */
static const char *load(Source *from, int required) {
    Buf text = {0};
    const Tree *tree;
    if (read_file(from->file, 256 * 1024L, &text)) {
        if (required || (errno != ENOENT && errno != ENOTDIR))
            from->error = format("cannot read the policy %s: %s", from->file,
                                 errno == EFBIG ? "it is over 256 KiB" : strerror(errno));
    } else if (strlen(text_of(&text)) != text.len) {
        from->error = format("%s:1: it holds a NUL byte; save it as UTF-8, not UTF-16", from->file);
    } else if (!(tree = yaml_parse(text_of(&text)))) {
        from->error = format("%s:%d: %s", from->file, reader.line, reader.error);
    } else {
        from->trusted |= !from->trusted &&
                         records("trusted.jsonl", trust_record(from->file, text_of(&text)), 1).n;
        apply_map(tree, "", from);
    }
    if (from->error && !from->quiet)
        die("%s", from->error);
    return text_of(&text);
}

/* Loads the user's policy, then the given one or the workspace's. Returns what was ignored. */
const char *policy_load(const char *file) {
    Source user = {0}, local = {0};
    List always = records("approvals.jsonl", record("workspace", place.workspace, "kind", NULL), 1);
    int i;
    user.file = absolute(place.config, "policy.yaml");
    user.trusted = 1;
    load(&user, 0);
    local.file = file ? file : absolute(place.workspace, POLICY_FILE);
    local.trusted = file != NULL;
    load(&local, file != NULL);
    if (file)
        push(&place.guarded, real_file(file));
    if (policy.include_output)
        say("include_command_output has no effect: output is never captured");
    for (i = 0; i < always.n; i++)
        if ((file = member_text(json_parse(always.v[i], 0), "kind")))
            push(&policy.always, file);
    return local.ignored.n ? format("%s is not trusted, so these settings are ignored: %s",
                                    local.file, join(&local.ignored, ", "))
                           : NULL;
}

/* The settings by which an untrusted file would loosen the defaults. */
List policy_loosens(const char *file) {
    Policy saved = policy;
    Source source = {0};
    source.file = file;
    source.quiet = 1;
    set_defaults();
    load(&source, 1);
    policy = saved;
    return source.ignored;
}

/* For a flag, whose value has been checked. It may be NULL. */
void policy_set(const char *key, const char *value) {
    Setting s;
    if (value && find_setting(key, &s))
        *s.value = one_of(value, s.values) - 1;
}

const char *policy_value(const char *key) {
    Setting s;
    Buf out = {0};
    int i;
    find_setting(key, &s);
    if (!s.list)
        return s.values ? split(s.values, " ").v[*s.value] : format("%d", *s.value);
    for (i = 0; i < s.list->n; i++) {
        put(&out, "\n  - ");
        json_string(&out, s.list->v[i]);
    }
    return i ? out.s : "[]";
}

/* The policy in force, or with comments, a starter. */
const char *policy_yaml(int starter) {
    Buf out = {0};
    int i;
    if (starter)
        put(&out, "# Agent Quarantine's defaults; see agent-quarantine.yaml(5).\n"
                  "# A setting that loosens them takes effect after `aq policy trust`.\n");
    for (i = 0; i < COUNT(settings); i++) {
        const char *key = settings[i].key, *dot = strchr(key, '.'), *value = policy_value(key);
        const char *line =
            concat(dot ? concat("  ", dot + 1, "") : key, *value == '\n' ? ":" : ": ", value);
        if (dot && strncmp(key, settings[i - 1].key, dot - key))
            put(&out, concat(copy_n(key, dot - key), ":\n", ""));
        put(&out,
            starter ? format("%-32s # %s\n", line, settings[i].comment) : concat(line, "\n", ""));
    }
    put(&out, "rules:\n");
    for (i = 0; i < RULE_COUNT; i++)
        put(&out, concat(concat(starter ? "  # " : "  ", rules[i].id, ": "),
                         action_names[policy.actions[i]], "\n"));
    for (i = 0; i < policy.always.n; i++)
        put(&out,
            concat("# always allowed in this workspace: ", printable(policy.always.v[i], 0), "\n"));
    return out.s;
}

/* Replaces what was trusted at that path, so that an older text cannot be brought back. */
void policy_trust(const char *file) {
    Source source = {NULL, NULL, 1, 0, {0}};
    List lines = records("trusted.jsonl", trust_record(file, NULL), 0);
    const char *list = absolute(place.config, "trusted.jsonl");
    const char *draft = concat(list, ".", random_hex());
    source.file = file;
    push(&lines, trust_record(file, load(&source, 1)));
    if (make_directories(place.config) ||
        write_file(draft, concat(join(&lines, "\n"), "\n", ""), O_EXCL, 0600) ||
        rename(draft, list))
        die("cannot write %s: %s", list, strerror(errno));
}

int policy_remember(const char *kind) {
    const char *line = concat(record("workspace", place.workspace, "kind", kind), "\n", "");
    return make_directories(place.config) ||
           write_file(absolute(place.config, "approvals.jsonl"), line, O_APPEND, 0600);
}
