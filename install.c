/* `aq hook --install`: puts the hook in an agent's settings, takes it out, and
 * finds out whether the agent will run it. All other bytes of the file stay as
 * they are: comments, spacing and line ends. */
#include "session.h"

#define MAX_SETTINGS_SIZE (16 * MIB)
#define BOM "\357\273\277"
#define WHITE_SPACE " \t\r\n"
#define CLINE_EDITOR "Documents/Cline"

/* Stands in for settings that are empty, and with a newline for those that are
 * not there. By its blank it is known again when the hook is taken out. */
#define BLANK_SETTINGS "{ \n}"

/* Whatever is added around an entry has this blank before its colon. So it can
 * be taken out again, while an empty list that was there before stays. */
#define OWN_COLON "\" : "

/* An agent's file of hooks. */
typedef struct {
    const Agent *agent;
    const char *const *events; /* NULL where the hook is a script of its own */
    const char *path;
    const char *bytes;   /* as they are, or NULL if it is not there */
    const char *text;    /* as it is being changed */
    const char *fault;   /* why it cannot be used, or NULL */
    const char *command; /* that it runs as our hook, or NULL */
} Settings;

/* A handler of ours. It is its list's entry, or one of the entry's `hooks`. */
typedef struct {
    const Tree *list, *entry, *handler;
} Found;

/* Changing a text of JSON. To remove what was appended gives the same text
 * back. */

static const char *spliced(const char *text, const char *from, const char *to,
                           const char *put_in) {
    return concat(copy_n(text, from - text), put_in, to);
}

/* Where the white space before a place begins. */
static const char *before_space(const char *text, const char *at) {
    while (at > text && strchr(WHITE_SPACE, at[-1]))
        at--;
    return at;
}

static const char *indent_at(const char *text, const char *at) {
    while (at > text && at[-1] != '\n')
        at--;
    return copy_n(at, strspn(at, " \t"));
}

/* One level, as the text's first indented key has it. */
static const char *indent_unit(const char *text) {
    const char *at;

    for (at = strchr(text, '\n'); at; at = strchr(at + 1, '\n')) {
        size_t len = strspn(at + 1, " \t");

        if (len && at[1 + len] == '"')
            return copy_n(at + 1, len);
    }
    return "  ";
}

/* A tab in the child stands for a level. */
static const char *on_new_lines(const char *text, const Tree *parent,
                                const char *child) {
    const char *unit = indent_unit(text);
    const char *line_end = strstr(text, "\r\n") ? "\r\n" : "\n";
    const char *indent = concat(indent_at(text, parent->start), unit, "");

    return replace(concat("\n", replace(child, "\t", unit), ""), "\n",
                   concat(line_end, indent, ""));
}

/* The child is a value, after its key if the parent is a map. It goes after any
 * comment, which so stays by what it speaks of. */
static const char *json_append(const char *text, const Tree *parent,
                               const char *child) {
    const Tree *last = parent->last;
    const char *at = before_space(text, parent->end - 1);
    const char *lines = on_new_lines(text, parent, child);

    if (!last)
        return spliced(text, at, at, lines);
    if (last->comma)
        return spliced(text, at, at, concat(lines, ",", ""));

    return spliced(text, last->end, at,
                   concat(",", copy_n(last->end, at - last->end), lines));
}

/* The text lies between two values, so each of its comments is whole. */
static int ends_in_line_comment(const char *gap) {
    const char *at = strchr(gap, '/');

    while (at) {
        const char *closer = at[1] == '*' ? "*/" : "\n";
        const char *end = at[1] ? strstr(at + strlen("/*"), closer) : NULL;

        if (!end)
            return 1;
        at = strchr(end + strlen(closer), '/');
    }
    return 0;
}

/* The space before a child goes with it, unless that ends a comment which would
 * then take in what follows the child. */
static const char *start_of_cut(const char *gap, const Tree *child,
                                const char *rest) {
    const char *start = before_space(gap, child->start);
    int ends_line = strchr("\r\n", rest[strspn(rest, " \t")]) != NULL;

    if (!ends_line && ends_in_line_comment(copy_n(gap, start - gap)))
        return child->start;
    return start;
}

static const char *json_remove(const char *text, const Tree *parent,
                               const Tree *child) {
    const char *rest = child->end;
    const Tree *before = NULL;
    const Tree *sibling;
    const char *start;

    for (sibling = parent->first; sibling != child; sibling = sibling->next)
        before = sibling;

    if (child->comma)
        rest = concat(copy_n(rest, child->comma - rest), child->comma + 1, "");
    start = start_of_cut(before ? before->comma : parent->start, child, rest);

    if (child->comma || !before)
        return spliced(text, start, rest, "");
    return spliced(text, before->comma, rest,
                   copy_n(before->comma + 1, start - before->comma - 1));
}

/* The hook's entries */

static const char *hook_command(const Agent *agent) {
    return concat(shell_quote(place.self), " hook ", agent->name);
}

/* NULL unless the command runs this program, from anywhere, as that hook. */
static const char *program_of_hook(const char *command, const Agent *agent) {
    const char *arguments = concat(" hook ", agent->name, "");
    const char *program;

    if (!matches(command, concat("*", arguments, "")))
        return NULL;

    program = copy_n(command, strlen(command) - strlen(arguments));
    if (matches(program, "'*'") || matches(program, "\"*\""))
        program =
            replace(copy_n(program + 1, strlen(program) - 2), "'\\''", "'");
    else if (strchr(program, ' '))
        return NULL;

    if (equal(place.self, program) ||
        one_of(base_name(program), "aq aq-* agent-quarantine*"))
        return program;
    return NULL;
}

static const Tree *root_of(const Settings *settings) {
    return json_parse(settings->text, JSON_RELAXED, NULL);
}

/* Unlike member(), it sees a null. */
static const Tree *entry_named(const Tree *map, const char *key) {
    const Tree *found = NULL;
    const Tree *entry;

    for (entry = map ? map->first : NULL; entry; entry = entry->next)
        if (equal(entry->key, key))
            found = entry;
    return found;
}

/* "LINE: cause" if the hook has no place in the text, and else NULL. All that
 * follows takes only a text that has passed this. */
static const char *fault_of(const Settings *settings) {
    SyntaxError error;
    const Tree *root = json_parse(settings->text, JSON_RELAXED, &error);
    const Tree *hooks = entry_named(root, "hooks");
    const char *const *event;

    if (!root)
        return format("%d: %s", error.line, error.cause);
    if (root->type != TREE_MAP)
        return format("%d: the settings must be an object", root->line);
    if (hooks && hooks->type != TREE_MAP)
        return format("%d: \"hooks\" must be an object", hooks->line);

    for (event = settings->events; *event; event += 2) {
        const Tree *list = entry_named(hooks, *event);

        if (list && list->type != TREE_LIST)
            return format("%d: \"%s\" must be a list", list->line, *event);
    }
    return NULL;
}

static int is_ours(const Tree *handler, const Agent *agent) {
    return program_of_hook(member(handler, "command")->text, agent) != NULL;
}

/* Returns whether there is one. */
static int find_handler(const Settings *settings, const char *event,
                        Found *found) {
    found->list = member(member(root_of(settings), "hooks"), event);

    for (found->entry = found->list->first; found->entry;
         found->entry = found->entry->next) {
        found->handler = found->entry;
        if (is_ours(found->handler, settings->agent))
            return 1;

        found->handler = member(found->entry, "hooks")->first;
        for (; found->handler; found->handler = found->handler->next)
            if (is_ours(found->handler, settings->agent))
                return 1;
    }
    return 0;
}

/* NULL if there is none. A script is ours if it does nothing else. */
static const char *installed_command(const Settings *settings) {
    List lines = split(or_else(settings->bytes, ""), "\r\n");
    const char *const *event;
    Found found;

    if (!settings->events && lines.n == 2 && starts_with(lines.v[1], "exec ") &&
        program_of_hook(lines.v[1] + strlen("exec "), settings->agent))
        return lines.v[1] + strlen("exec ");

    for (event = settings->events; event && *event; event += 2)
        if (find_handler(settings, *event, &found))
            return text_at(found.handler, "command");
    return NULL;
}

static int is_for_masking(const char *event) {
    return one_of(event, "Post* After* SessionStart");
}

/* The first event for which the hook does not see every tool, or NULL. A person
 * may have given it only some. */
static const char *missing_event(const Settings *settings) {
    const char *const *event;

    if (!settings->events)
        return access(settings->path, X_OK) == 0 ? NULL : "PreToolUse";

    for (event = settings->events; *event; event += 2) {
        const char *matcher;
        Found found;

        if (!find_handler(settings, *event, &found))
            return *event;
        matcher = text_at(found.entry, "matcher");
        if (*matcher && !equal(matcher, "*") &&
            !strstr(event[1], json_string(matcher)))
            return *event;
    }
    return NULL;
}

static void ensure(Settings *settings, const Tree *map, const char *key,
                   const char *value) {
    if (!entry_named(map, key))
        settings->text = json_append(settings->text, map,
                                     format("\"%s" OWN_COLON "%s", key, value));
}

/* Takes out what ensure() added, unless something is in it, even a comment.
 * Once an agent has saved the file in its own way, only the key tells. */
static void tidy(Settings *settings, const Tree *map, const char *key) {
    const Tree *entry = entry_named(map, key);
    const char *text;

    if (!entry || entry->first)
        return;

    text = copy_n(entry->start, entry->end - entry->start);
    if ((strstr(text, OWN_COLON) ||
         (is_for_masking(key) &&
          !strstr(or_else(settings->bytes, ""), OWN_COLON))) &&
        !strchr(text, '/'))
        settings->text = json_remove(settings->text, map, entry);
}

static const char *without_handler(const char *text, const Found *found) {
    const Tree *handlers = member(found->entry, "hooks");

    if (found->handler != found->entry && handlers->first != handlers->last)
        return json_remove(text, handlers, found->handler);
    return json_remove(text, found->list, found->entry);
}

static const char *without_hook(Settings settings) {
    const char *const *event;
    const Tree *root;
    Found found;

    if (!settings.command)
        return settings.text;

    for (event = settings.events; *event; event += 2) {
        while (find_handler(&settings, *event, &found))
            settings.text = without_handler(settings.text, &found);
        tidy(&settings, member(root_of(&settings), "hooks"), *event);
    }
    tidy(&settings, root_of(&settings), "hooks");

    /* Hooks that a person has added since still need it. */
    root = root_of(&settings);
    if (root->last == entry_named(root, "version"))
        tidy(&settings, root, "version");
    return settings.text;
}

/* Each entry goes last: Codex knows the hooks that it trusts by their places.
 */
static const char *with_hook(Settings settings) {
    const char *command = hook_command(settings.agent);
    const char *const *event;

    if (!settings.events)
        return concat("#!/bin/sh\nexec ", command, "\n");

    settings.text = without_hook(settings);
    if (settings.agent->traits & WANTS_VERSION)
        ensure(&settings, root_of(&settings), "version", "1");
    ensure(&settings, root_of(&settings), "hooks", "{\n}");

    for (event = settings.events; *event; event += 2) {
        ensure(&settings, member(root_of(&settings), "hooks"), *event, "[\n]");
        settings.text = json_append(
            settings.text, member(member(root_of(&settings), "hooks"), *event),
            replace(event[1], "AQ", json_string(command)));
    }
    return settings.text;
}

/* The file */

/* Cline's command line reads both of its places, and its editor only the one
 * in Documents. The hook stays where it is, so as to run once. */
static const char *file_of(const Agent *agent) {
    const char *usual = absolute(agent_directory(agent), agent->hook_file);
    const char *editor = absolute(place.home, CLINE_EDITOR);

    if (agent->hook->events || !is_directory(editor) ||
        strstr(text_in_file(usual), " hook cline"))
        return usual;
    return absolute(editor, "Hooks/PreToolUse");
}

static const char *read_bytes(const char *path) {
    int fd = open(path, O_RDONLY | O_NONBLOCK);
    char start[sizeof BOM] = {0};
    const char *text;

    if (fd < 0 || pread(fd, start, strlen(BOM), 0) < 0)
        return NULL;
    text = read_all(fd, MAX_SETTINGS_SIZE, REFUSE_NUL);
    if (!text)
        return NULL;

    close(fd);
    return concat(equal(start, BOM) ? BOM : "", text, "");
}

static int is_blank(const char *bytes) {
    const char *text = without_bom(bytes);

    return !text[strspn(text, " \t\r\n")];
}

/* The bytes are NULL for a file that is not there. */
static Settings settings_in(const Agent *agent, const char *bytes) {
    Settings settings = {0};

    settings.agent = agent;
    settings.events = agent->hook->events;
    settings.path = file_of(agent);
    settings.text = settings.bytes = bytes;
    if (!bytes)
        settings.text = BLANK_SETTINGS "\n";
    else if (is_blank(bytes))
        settings.text = concat(bytes, BLANK_SETTINGS, "");

    if (settings.events)
        settings.fault = fault_of(&settings);
    if (!settings.fault)
        settings.command = installed_command(&settings);
    return settings;
}

static Settings read_settings(const Agent *agent) {
    const char *bytes = read_bytes(file_of(agent));
    int error = bytes ? 0 : errno;
    Settings settings = settings_in(agent, bytes);

    if (error == EILSEQ)
        settings.fault = "1: it holds a NUL byte; save it as UTF-8, not UTF-16";
    else if (error && error != ENOENT)
        settings.fault = concat(" ", strerror(error), "");
    if (settings.fault)
        settings.fault = concat(settings.path, ":", settings.fault);
    return settings;
}

static Settings read_for_change(const Agent *agent) {
    Settings settings = read_settings(agent);

    if (settings.fault)
        die(concat(settings.fault, "; it was left untouched", ""));
    return settings;
}

/* It keeps its mode and its owner, and one that is read-only stays as it is. */
static void save(const Settings *settings, const char *text) {
    const char *path = settings->path;
    struct stat old;
    int is_new = stat(path, &old) != 0;
    mode_t mode = is_new ? 0600 : old.st_mode & 07777;

    if (!settings->events)
        mode |= S_IXUSR;

    must(make_directories(dir_name(real_path(path))) == 0, "make",
         dir_name(path));
    must(is_new || access(path, W_OK) == 0, "write", path);
    must(replace_file(path, text) == 0 && chmod(path, mode) == 0, "write",
         path);

    if (!is_new && chown(path, old.st_uid, old.st_gid) != 0)
        say(format("%s has a new owner or group: %s", path, strerror(errno)));
}

/* Whether the agent will run it */

/* Its config.toml, without blanks. */
static const char *codex_config(const Settings *settings) {
    const char *path = absolute(dir_name(settings->path), "config.toml");

    return concat("\n", join(split(text_in_file(path), " \t"), ""), "");
}

static int is_switched_off(const Settings *settings, const char *path) {
    const Tree *root = json_parse(text_in_file(path), JSON_RELAXED, NULL);
    const Tree *config = member(root, "hooksConfig");

    return equal(text_at(root, "disableAllHooks"), "true") ||
           equal(text_at(config, "enabled"), "false") ||
           (settings->command &&
            listed(texts_at(config, "disabled"), settings->command));
}

/* Why the agent would not run our hook in that file, or NULL. */
static const char *obstacle_to(const Settings *settings) {
    const Agent *agent = settings->agent;
    const char *own =
        absolute(absolute(place.workspace, agent->directory), agent->hook_file);
    List paths =
        list_of(settings->path, own, replace(own, ".json", ".local.json"), END);
    SyntaxError error;
    int i;

    if (!settings->events)
        return NULL;
    if (agent->traits & READS_STRICT_JSON &&
        !json_parse(settings->text, JSON_STRICT, &error))
        return format(
            "%s:%d: %s ignores a file with comments or trailing commas: %s",
            settings->path, error.line, agent->name, error.cause);
    if (agent->traits & MUST_TRUST_HOOK && starts_with(settings->text, BOM))
        return format("%s:1: %s ignores a file with a byte-order mark",
                      settings->path, agent->name);

    if (agent->traits & MUST_TRUST_HOOK &&
        any_of(split(codex_config(settings), "\n{,}#"),
               "hooks=false features.hooks=false *codex_hooks=false"))
        return "its config.toml switches hooks off, under `features`";

    for (i = 0; i < paths.n; i++)
        if (is_switched_off(settings, paths.v[i]))
            return concat(paths.v[i], " switches all hooks off", "");
    return NULL;
}

static int index_in(const Tree *list, const Tree *item) {
    const Tree *each;
    int index = 0;

    for (each = list->first; each && each != item; each = each->next)
        index++;
    return index;
}

/* Codex has a section for each hook that a person has trusted, named for its
 * place. It holds a digest of the entry, as JSON with sorted keys. */
static int is_trusted(const Settings *settings) {
    const char *section, *entry;
    Found found;

    if (!find_handler(settings, "PreToolUse", &found))
        return 0;
    section = strstr(
        codex_config(settings),
        format("%s:pre_tool_use:%d:%d\"]", replace(settings->path, " ", ""),
               index_in(found.list, found.entry),
               index_in(member(found.entry, "hooks"), found.handler)));
    entry = format(
        "{\"event_name\":\"pre_tool_use\",\"hooks\":[{\"async\":false,\"command\":%s,"
        "\"timeout\":%s,\"type\":\"command\"}],\"matcher\":%s}",
        json_string(text_at(found.handler, "command")),
        text_at(found.handler, "timeout"),
        json_string(text_at(found.entry, "matcher")));

    section = up_to(or_else(section, ""), "[");
    return strstr(section, sha256(entry)) &&
           !strstr(section, "\nenabled=false");
}

/* What a hook that is in force does not mask, to follow the word "installed".
 */
const char *hook_gaps(const Agent *agent) {
    Settings settings = read_settings(agent);

    if (missing_event(&settings))
        return format("; to mask secrets too: `aq hook --install %s`",
                      agent->name);
    return agent->hook->unmasked ? concat("; it does not mask secrets in ",
                                          agent->hook->unmasked, "")
                                 : "";
}

/* Why the agent will not run the hook, or NULL if it will. */
const char *hook_fault(const Agent *agent) {
    const char *remedy = concat(": `aq hook --install ", agent->name, "`");
    Settings settings = read_settings(agent);
    const char *program, *obstacle;

    if (settings.fault)
        return settings.fault;
    if (!settings.command)
        return concat("not installed", remedy, "");

    program = program_of_hook(settings.command, agent);
    if (!find_program(program, NULL))
        return concat(program, " is gone", remedy);
    if (missing_event(&settings) && !is_for_masking(missing_event(&settings)))
        return concat("it does not see every tool", remedy, "");

    obstacle = obstacle_to(&settings);
    if (!obstacle && agent->traits & MUST_TRUST_HOOK && !is_trusted(&settings))
        return "installed, but ignored until you start codex and trust it";
    return obstacle;
}

/* The commands */

/* Only the settings go to standard output, so that they can be saved as they
 * are. */
void print_hook_setup(const Agent *agent) {
    Settings settings = settings_in(agent, NULL);
    const char *in_home = inside(settings.path, place.home);

    fprintf(stderr, "%s %s, or use --install:\n\n",
            settings.events ? "Merge this into" : "Save this as",
            printable(in_home ? concat("~", in_home, "") : settings.path));
    fputs(with_hook(settings), stdout);
    fflush(stdout);
    fprintf(stderr, "\n%s\n", agent->after_install);
}

void install_hook(const Agent *agent) {
    Settings settings = read_for_change(agent);
    const char *obstacle = obstacle_to(&settings);

    if (!settings.events && settings.bytes && !settings.command)
        die(format("%s is another hook, and was left untouched; have it run "
                   "`%s` and print the answer",
                   settings.path, hook_command(agent)));

    if (equal(settings.command, hook_command(agent)) &&
        !missing_event(&settings)) {
        printf("The hook is already in %s\n", printable(settings.path));
    } else {
        save(&settings, with_hook(settings));
        printf("Put the hook in %s\n", printable(settings.path));
    }

    puts(agent->after_install);
    fflush(stdout);
    if (obstacle)
        say(concat("warning: ", obstacle, ""));
}

void uninstall_hook(const Agent *agent) {
    Settings settings = read_for_change(agent);
    const char *text;

    if (!settings.command) {
        printf("The hook is not in %s\n", printable(settings.path));
        return;
    }

    text = settings.events ? without_hook(settings) : NULL;
    if (!text || equal(text, BLANK_SETTINGS "\n"))
        must(unlink(real_path(settings.path)) == 0, "remove", settings.path);
    else if (matches(text, "*" BLANK_SETTINGS) && is_blank(up_to(text, "{")))
        save(&settings, up_to(text, "{"));
    else
        save(&settings, text);
    printf("Took the hook out of %s\n", printable(settings.path));
}
