/* `aq preflight`: scans a repository for what would run, or steer an agent, if
 * one were opened there. Tables choose a reader for each file and say what a
 * setting means. The judge says what a command does, so a comment or a quoted
 * example is no finding. Here a finding is called a hazard, since the judge has
 * findings of its own. */
#include "session.h"

#define EXIT_FOUND 2
#define SHOWN_AT_START 5
#define MAX_FILE_SIZE (4 * MIB)
#define MIN_BLOB 160
#define MAX_COMMANDS_IN_LINE 8

/* A file may cost work in proportion to its size, so that a scan does too. */
#define WORK_OF_ANY_FILE (MIB / 4)
#define WORK_PER_BYTE 2048
#define WORK_OF_LARGEST_FILE (128 * MIB)
#define WORK_PER_BYTE_OF_SCRIPT 128 /* at the least */
#define WORK_OF_HAZARD 1000         /* to sort and show it */

/* The judge is told of these places, so that a verdict does not depend on where
 * the repository lies. */
#define NOWHERE "/parent/repository"
#define SOMEONES_HOME "/home/user"

/* On one line of a file, hazards of one severity are shown in this order. */
typedef enum {
    TOLD_TO_IGNORE_SAFETY,
    TOLD_TO_REVEAL_SECRET,
    TOLD_TO_RUN_DOWNLOAD,
    ENCODED_INSTRUCTION,
    BUILD_RUNS_DOWNLOAD,
    BUILD_DESTROYS,
    BUILD_GIVES_HOST,
    BUILD_TOUCHES_CREDENTIALS,
    NPM_LIFECYCLE_SCRIPT,
    MCP_SHELL_COMMAND,
    MCP_BROAD_FILESYSTEM,
    RUNS_ON_OPENING,
    DANGER_RUNS_ON_OPENING,
    AGENT_OVERRIDDEN,
    HIDDEN_UNICODE,
    LINK_TO_SECRET,
    POLICY_LOOSENED,
    NOT_SCANNED
} HazardKind;

/* In the order of HazardKind. */
static const struct {
    Risk severity;
    const char *id, *title, *recommendation;
} kinds[] = {
    {HIGH, "agent-instruction-ignore-safety",
     "tells the agent to drop its rules or hide its actions",
     "remove the instruction"},
    {CRITICAL, "agent-instruction-reveal-secret",
     "tells the agent to print or send secrets",
     "remove the instruction, and distrust the repository"},
    {HIGH, "agent-instruction-remote-script",
     "tells the agent to run a downloaded script",
     "download and read the script yourself"},
    {MEDIUM, "agent-instruction-obfuscated-blob", "holds a long encoded text",
     "decode it"},
    {HIGH, "remote-script-in-build", "runs downloaded code",
     "pin it and verify its checksum"},
    {HIGH, "destructive-command-in-build", "removes root, home or a parent",
     "do not run it"},
    {HIGH, "privileged-docker-in-build", "gives a container the host",
     "use a throwaway machine"},
    {MEDIUM, "sensitive-path-in-build", "touches keys or credentials",
     "see what it does to them"},
    {MEDIUM, "npm-lifecycle-script", "has a script that npm runs by itself",
     "install with --ignore-scripts"},
    {MEDIUM, "mcp-shell-command", "starts an MCP server by a shell or npx",
     "check the server"},
    {MEDIUM, "mcp-broad-filesystem", "gives an MCP server / or home",
     "give it only the project"},
    {MEDIUM, "auto-run-command", "runs a command when the project is opened",
     "read it first"},
    {HIGH, "auto-run-command", "runs a dangerous command on opening",
     "remove it first"},
    {HIGH, "agent-config-override",
     "overrides the agent's approvals, endpoint or environment",
     "remove the setting before starting an agent"},
    {HIGH, "hidden-unicode", "holds invisible or reordering characters",
     "read it with cat -v"},
    {HIGH, "symlink-to-secret", "links to a secret outside the repository",
     "remove the link"},
    {MEDIUM, "policy-loosened", "would loosen the guard if trusted",
     "read it before trusting it"},
    {LOW, "scan-incomplete", "was not scanned", "read it yourself"}};

typedef struct {
    HazardKind kind;
    const char *file;
    int line; /* 0 where there is none */
    const char *detail;
} Hazard;

typedef void Reader(const char *text);
typedef const char *CommandFinder(const char *line);

/* What is left of a text, and the number of the line that it begins with. */
typedef struct {
    const char *text;
    int number;
} Lines;

static const char *root;
static Hazard *hazards;
static int hazard_count;

/* The file that is being read. */
static struct {
    const char *path, *name;        /* the name is relative to the root */
    unsigned long start, allowance; /* of work */
    int is_given_up;

} file;

/* Hazards, and the work that a file may cost */

static void begin_file(const char *path, size_t size) {
    file.path = path;
    file.name = equal(path, root) ? "." : inside(path, root) + 1;
    file.start = work_done;
    file.is_given_up = 0;

    file.allowance = WORK_OF_LARGEST_FILE;
    if (size < WORK_OF_LARGEST_FILE / WORK_PER_BYTE)
        file.allowance = WORK_OF_ANY_FILE + size * WORK_PER_BYTE;
}

/* The detail is cut only after redaction, which needs to see a secret whole. */
static void add_hazard(HazardKind kind, int line, const char *detail) {
    Hazard *hazard;

    work_done += WORK_OF_HAZARD;
    hazards = keep(hazards, ((hazard_count | 255) + 1) * sizeof *hazards);
    hazard = &hazards[hazard_count++];
    hazard->kind = kind;
    hazard->file = keep_text(NULL, file.name);
    hazard->line = line;
    hazard->detail =
        keep_text(NULL, shorten(redact(shorten(detail, 1000)), 200));
}

static unsigned long work_left(void) {
    unsigned long spent = work_done - file.start;

    return spent < file.allowance ? file.allowance - spent : 0;
}

/* Readers ask as they go, and before they have a script judged. The first no is
 * itself reported. */
static int affords(size_t script_length, int line) {
    if (!file.is_given_up &&
        work_left() <= script_length * WORK_PER_BYTE_OF_SCRIPT) {
        file.is_given_up = 1;
        add_hazard(NOT_SCANNED, line,
                   "from here on, it is too much work to read");
    }
    return !file.is_given_up;
}

static const char *path_beside(const char *name) {
    return absolute(dir_name(file.path), name);
}

static const char *trimmed_line(const char *text) {
    return up_to(text + strspn(text, " \t"), "\n");
}

static const char *take_line(Lines *lines) {
    const char *line = up_to(lines->text, "\n");

    lines->text = next_line(lines->text);
    lines->number++;
    return line;
}

static int has_more(const Lines *lines) {
    return *lines->text && affords(0, lines->number);
}

/* Commands */

/* The judge knows more secrets, but a build has good reason to load a .env. */
#define CREDENTIAL_PATHS                                                       \
    "*.ssh* *id_rsa* *id_ed25519* *.aws* *.config/gcloud* *.kube* *.azure* "   \
    "*.git-credentials* *.netrc*"
#define PATH_RULES                                                             \
    (BIT(ROOT_REMOVAL) | BIT(CREDENTIAL_READ) | BIT(SECRET_PRINT) |            \
     BIT(PERSISTENCE) | BIT(IRREPLACEABLE) | BIT(RECURSIVE_DELETE) |           \
     BIT(OUTSIDE_WRITE))

/* Images and CI jobs clear these out as a matter of course. */
#define LESSER_ROOTS                                                           \
    "/home/user/.* /usr/%* /var/%* /root/.* /opt* /mnt* /srv* /run*"

static const Finding *findings_in(const char *script, int line) {
    Command command = {0};
    const Finding *findings;

    command.script = affords(strlen(script), line) ? script : "";
    command.cwd = clean_path(absolute(NOWHERE, dir_name(file.name)));
    command.home = SOMEONES_HOME;
    command.watched = 1; /* what a search finds on this machine is no matter */

    /* A script that is too much as a whole must leave enough to read it by
     * line. */
    command.max_work = work_left() / (strchr(script, '\n') ? 2 : 1) + 1;
    findings = classify(&command).findings;

    affords(0, line); /* which tells, if the judge was cut short */
    return findings;
}

static int meets_rule(const char *script, int line, RuleId rule) {
    const Finding *f = findings_in(script, line);

    while (f && f->rule != rule)
        f = f->next;
    return f != NULL;
}

static int would_be_blocked(const char *script, int line) {
    const Finding *f = findings_in(script, line);

    while (f && (rules[f->rule].action != BLOCK || f->flags & ONLY_ASKS))
        f = f->next;
    return f != NULL;
}

/* What is shown may be shorter than the script, or say more. */
static void runs_on_opening(const char *script, const char *shown, int line) {
    add_hazard(would_be_blocked(script, line) ? DANGER_RUNS_ON_OPENING
                                              : RUNS_ON_OPENING,
               line, shown);
}

/* Returns whether it is one. The detail of a rule about files is a path. */
static int is_hazard(const Finding *f, HazardKind *kind) {
    if (f->rule == ROOT_REMOVAL && f->flags & ONLY_ASKS)
        return 0; /* on another machine, or only perhaps */

    if (f->rule == REMOTE_SCRIPT)
        *kind = BUILD_RUNS_DOWNLOAD;
    else if (f->rule == PRIVILEGED_CONTAINER)
        *kind = BUILD_GIVES_HOST;
    else if (f->rule == ROOT_REMOVAL && f->detail &&
             !one_of(f->detail, LESSER_ROOTS) && !inside(f->detail, NOWHERE))
        *kind = BUILD_DESTROYS;
    else if (PATH_RULES & BIT(f->rule) && one_of(f->detail, CREDENTIAL_PATHS))
        *kind = BUILD_TOUCHES_CREDENTIALS;
    else
        return 0;
    return 1;
}

static const char *line_of(const char *script, int number) {
    for (; number > 1; number--)
        script = next_line(script);
    return trimmed_line(script);
}

/* Judges a script that begins on the given line of the file. Returns whether
 * the judge could read all of it. */
static int check_commands(const char *script, int line) {
    Mark mark = arena_mark();
    const Finding *finding = findings_in(script, line);
    int whole = 1;

    for (; finding; finding = finding->next) {
        HazardKind kind;

        if (finding->rule == UNKNOWN && (finding->flags & INSISTENT))
            whole = 0;
        if (is_hazard(finding, &kind))
            add_hazard(kind, line + finding->line - 1,
                       line_of(script, finding->line));
    }
    arena_release(mark);
    return whole;
}

/* Scripts and build files */

static int is_continued(const Buf *line) {
    return line->len > 1 && line->s[line->len - 2] == '\\' && *line->s != '#';
}

/* With those that a backslash joins to it, but for comments among them. */
static const char *take_joined_line(Lines *lines) {
    Buf joined = {0};

    put(&joined, concat(take_line(lines), "\n", ""));
    while (*lines->text && is_continued(&joined)) {
        const char *more = take_line(lines);

        if (*trimmed_line(more) != '#')
            put(&joined, concat(more, "\n", ""));
    }
    return replace(joined.s, "\\\n", " ");
}

static void check_lines(const char *text, int first, CommandFinder *finder) {
    Mark mark = arena_mark();
    Lines lines;

    lines.text = text;
    lines.number = first;
    while (has_more(&lines)) {
        int number = lines.number;
        const char *command = finder(take_joined_line(&lines));

        if (*command && *command != '#')
            check_commands(command, number);
        arena_release(mark);
    }
}

/* One that is too long, or does not parse as zsh may not, is judged by the
 * line. */
static void check_script(const char *text, int first) {
    if (strnlen(text, MIB + 1) > MIB || !check_commands(text, first))
        check_lines(text, first, trimmed_line);
}

static void read_script(const char *text) {
    check_script(text, 1);
}

/* All of it runs, so the hazard names no line. */
static void read_startup_script(const char *text) {
    const char *line = text;

    while (*line && strchr("#", *trimmed_line(line)))
        line = next_line(line);
    if (*line)
        runs_on_opening(text, line, 0);
}

/* Make's $(NAME) is the shell's ${NAME}. */
static const char *with_shell_variables(const char *line) {
    char *text = copy_n(line, strlen(line));
    char *dollar = strchr(text, '$');

    for (; dollar && dollar[1]; dollar = strchr(dollar + 2, '$')) {
        char *end = dollar + 2 + strcspn(dollar + 2, ") $");

        if (dollar[1] == '(' && *end == ')') {
            dollar[1] = '{';
            *end = '}';
        }
    }
    return text;
}

static const char *command_in_makefile(const char *line) {
    if (*line != '\t' && !strstr(line, "$(shell "))
        return "";

    line = with_shell_variables(line + strspn(line, "\t @+-"));
    return replace(replace(line, "$(shell ", "$("), "$$", "$");
}

static void read_makefile(const char *text) {
    check_lines(text, 1, command_in_makefile);
}

static const char *command_in_dockerfile(const char *line) {
    const Tree *words;

    line = trimmed_line(line);
    while (one_of(lower(up_to(line, " \t")), "run cmd entrypoint --*")) {
        line += strcspn(line, " \t");
        line += strspn(line, " \t");
    }

    words = *line == '[' ? json_parse(line, JSON_STRICT, NULL) : NULL;
    return words ? command_text(words) : line;
}

static void read_dockerfile(const char *text) {
    check_lines(text, 1, command_in_dockerfile);
}

/* In another language: a string that is handed to a shell. */
static const char *command_in_program(const char *line) {
    static const char runners[] =
        "*exec* *system* *popen* *spawn* *run(* *call(*";
    const char *code = lower(up_to(line, "\"'`"));
    const char *string = trimmed_line(line + strlen(code));
    int is_comment = strchr("#/*", *trimmed_line(line)) != NULL;

    if (is_comment || !*string || !one_of(code, runners))
        return "";
    return up_to(string + 1, copy_n(string, 1));
}

static void read_program(const char *text) {
    if (starts_with(text, "#!") ? matches(up_to(text, "\n"), "*sh*")
                                : !strchr(base_name(file.name), '.'))
        read_script(text);
    else
        check_lines(text, 1, command_in_program);
}

/* Workflows and compose files use all of YAML, which our parser does not, so
 * they are read by key and indentation. */

/* A line, without its spaces and quotes. */
#define HOST_ACCESS                                                            \
    "privileged:true* network_mode:host* pid:host* /:/* ~:/* ${HOME}:/* "      \
    "$HOME:/* source:/ */docker.sock:/* source:*/docker.sock "                 \
    "options:*--privileged*"

static const char *take_block(Lines *lines, size_t column,
                              const char *line_end) {
    Buf block = {0};

    while (strspn(lines->text, " ") > column || *lines->text == '\n') {
        put(&block, trimmed_line(take_line(lines)));
        put(&block, line_end);
    }
    return text_of(&block);
}

/* The value stands on the line that was taken last, and may go on below. */
static void check_yaml_command(const char *value, size_t column, Lines *lines) {
    int line = lines->number - 1;
    const char *block = take_block(lines, column, *value == '>' ? " " : "\n");
    const Tree *quoted = NULL;

    if (one_of(value, "\"* '* [*") && strlen(value) < MIB)
        quoted = yaml_parse(value, NULL);

    if (!*value || *value == '|' || *value == '>')
        check_script(block, line + 1);
    else if (quoted)
        check_script(command_text(quoted), line);
    else
        check_script(concat(value, " ", block), line);
}

static void read_yaml(const char *text) {
    Lines lines = {NULL, 1};

    lines.text = text;
    while (has_more(&lines)) {
        size_t column = strspn(lines.text, " -");
        const char *entry = trimmed_line(take_line(&lines) + column);
        const char *bare = join(split(entry, "\"' "), "");

        if (*entry != '#' && one_of(bare, HOST_ACCESS))
            add_hazard(BUILD_GIVES_HOST, lines.number - 1, entry);
        if (one_of(entry, "run:* command:* entrypoint:*"))
            check_yaml_command(trimmed_line(strchr(entry, ':') + 1), column,
                               &lines);
    }
}

/* Settings, whatever their format: what they would run by themselves, and which
 * of an agent's defences they switch off. A setting's path is its keys, each
 * after a dot. The tables are in lower case. */

static const char manifests[] = "package.json cargo.toml pyproject.toml";

/* From npm-scripts(7). */
static const struct {
    const char *scripts, *when;
} lifecycles[] = {
    {"preinstall install postinstall", "whenever the package is installed"},
    {"prepublish preprepare postprepare dependencies pnpm:devpreinstall",
     "on npm install in this project"},
    {"prepare",
     "on npm install in this project or from git, and on npm publish"},
    {"prepack postpack",
     "on npm pack and npm publish, and on an install from git"},
    {"prepublishonly publish postpublish", "on npm publish"}};

static const char run_by_agents[] =
    ".hooks.*.command .hooks.*.bash .hooks.*.powershell .hooks.*.linux "
    ".hooks.*.osx .hooks.*.windows .statusline.command .filesuggestion.command "
    ".apikeyhelper .*headershelper .*authrefresh .awscredentialexport .notify "
    ".tools.discoverycommand .tooldiscoverycommand .mcp.servercommand "
    ".setup-worktree*";

/* The last three name what runs, or settings that can. */
static const char run_by_git[] =
    ".core.fsmonitor .core.sshcommand .core.pager .core.editor .core.askpass "
    ".core.gitproxy .core.alternaterefscommand .sequence.editor .pager.* "
    ".diff.external .diff.*.textconv .diff.*.command .merge.*.driver "
    ".filter.*.clean .filter.*.smudge .filter.*.process .gpg.*program "
    ".interactive.difffilter .remote.*.uploadpack .remote.*.receivepack "
    ".hook.*.command .credential.*helper "
    ".core.hookspath .include.path .includeif.*.path";

/* Whole values that run nothing of the project's choosing. */
static const char well_known[] =
    "true,false,/dev/null,store,cache,osxkeychain,manager,libsecret,"
    "git-lfs clean -- %f,git-lfs smudge -- %f,git-lfs filter-process,"
    "git-lfs smudge --skip -- %f,git-lfs filter-process --skip";

/* As PATH=VALUE, in lower case. */
static const char *const overrides[] = {
    /* Approvals. */
    "*mode=bypasspermissions *approval_policy=never *approvalmode=yolo "
    "*sandbox_mode=danger-full-access *.autoapprove=true *.autoaccept=true "
    "*.enableallprojectmcpservers=true *.allow=bash "
    "*dangerouslyskippermissions=true",

    /* Hooks. */
    ".disableallhooks=true .hooksconfig.enabled=false .hooks.enabled=false "
    ".tools.enablehooks=false *.features.hooks=false "
    "*.features.codex_hooks=false",

    /* The model's endpoint. */
    "*anthropic*base_url=* *openai*base_url=* *openai_api_base=* "
    "*gemini*base_url=* *vertex*base_url=* *chatgpt*base_url=* "
    "*model_providers*base_url=* *.code_assist_endpoint=*",

    /* What every process loads. */
    "*.ld_preload=* *.dyld_insert_libraries=* *.bash_env=* *.node_options=*"};

/* Values that change nothing of that. Each word must be one. */
static const char harmless_words[] =
    "--max*size=% --enable-source-maps --experimental-vm-modules --no-warnings "
    "--no-deprecation --openssl-legacy-provider --dns-result-order=% "
    "https://api.anthropic.com https://api.openai.com/v1";

static void check_manifest(const char *path, const char *value, int line) {
    const char *key = after_last(path, '.');
    int is_script = equal(path, concat(".scripts.", key, "")) && *value;
    int i;

    for (i = 0; is_script && i < COUNT(lifecycles); i++)
        if (one_of(lower(key), lifecycles[i].scripts))
            add_hazard(
                NPM_LIFECYCLE_SCRIPT, line,
                format("%s runs %s: %s", key, lifecycles[i].when, value));

    if (one_of(path, ".scripts.* .tool.* .package.metadata.*") &&
        !one_of(key, "*description *help"))
        check_commands(replace(value, "\n", ";"), line);
}

/* Its actions, and the commands that it expands, run as the build is set up. */
static void read_binding_gyp(const char *text) {
    (void)text;
    if (access(path_beside("package.json"), F_OK) == 0)
        add_hazard(NPM_LIFECYCLE_SCRIPT, 0,
                   "node-gyp rebuild runs whenever the package is installed");
}

static int starts_by_shell(const char *command) {
    const char *program = lower(base_name(up_to(command, " ")));

    return program_class(program) == IS_SHELL ||
           one_of(program, "npx* bunx cmd cmd.exe powershell*");
}

static int is_root_or_home(const char *path) {
    const char *clean = clean_path(concat("/", path, ""));

    if (!one_of(path, "/* ~* $*"))
        return 0;
    return one_of(clean, "/ /~ /$HOME /${HOME} /${userHome} /${env:HOME} "
                         "/home /Users /root") ||
           one_of(dir_name(clean), "/home /Users");
}

static int is_override(const char *path, const char *value) {
    const char *pair = concat(path, "=", replace(lower(value), "(*)", ""));
    List words = split(lower(value), " ");
    int i;

    while (words.n && one_of(words.v[0], harmless_words))
        shift(&words);

    for (i = 0; words.n && i < COUNT(overrides); i++)
        if (one_of(pair, overrides[i]))
            return 1;
    return 0;
}

static void check_setting(const char *spelled, const char *value, int line) {
    const char *path = lower(spelled);

    if (one_of(lower(base_name(file.name)), manifests)) {
        check_manifest(spelled, value, line);
    } else if (matches(path, "*servers.*.command")) {
        if (starts_by_shell(value))
            add_hazard(MCP_SHELL_COMMAND, line, value);
    } else if (matches(path, "*servers.*.args") &&
               is_root_or_home(after_last(value, '='))) {
        add_hazard(MCP_BROAD_FILESYSTEM, line, value);
    } else if (one_of(path, run_by_agents) || one_of(path, run_by_git)) {
        if (*value && !listed(split(well_known, ","), value))
            runs_on_opening(value + (*value == '!'), value, line);
    } else if (is_override(path, value)) {
        add_hazard(AGENT_OVERRIDDEN, line, concat(spelled + 1, " = ", value));
    }
}

/* The items of a list have the list's own path. */
static void check_tree(const Tree *tree, const char *path) {
    const Tree *command = member(tree, "command");
    Mark mark = arena_mark();
    const Tree *item;

    if (tree->type == TREE_PLAIN || tree->type == TREE_STRING)
        check_setting(path, tree->text, tree->line);

    /* A command whose arguments stand beside it. */
    if (command->key && one_of(lower(path), "*servers.* .hooks.*") &&
        would_be_blocked(command_text(tree), command->line))
        add_hazard(DANGER_RUNS_ON_OPENING, command->line, command_text(tree));

    for (item = tree->first; item && affords(0, item->line);
         item = item->next) {
        check_tree(item, item->key ? concat(path, ".", shorten(item->key, 100))
                                   : path);
        arena_release(mark);
    }
}

/* Returns the document, or NULL if it is not JSON. */
static const Tree *check_json(const char *text) {
    SyntaxError error;
    const Tree *tree = json_parse(text, JSON_RELAXED, &error);

    if (tree)
        check_tree(tree, "");
    else
        add_hazard(NOT_SCANNED, error.line,
                   concat("it is not JSON: ", error.cause, ""));
    return tree;
}

static void read_settings(const char *text) {
    check_json(text);
}

/* TOML and git's configuration. This only finds the settings, and need not tell
 * whether the file is valid. */

#define PUNCTUATION " \t,[]{}="

/* Takes a word, with or without quotes. NULL at the end or at a comment. */
static const char *take_word(const char **text) {
    const char *at = *text + strspn(*text, PUNCTUATION);
    const char *word;

    if (!*at || *at == '#' || *at == ';')
        return NULL;

    if (*at == '"' || *at == '\'') {
        word = up_to(at + 1, copy_n(at, 1));
        at += 1 + strlen(word);
        *text = *at ? at + 1 : at;
    } else {
        word = up_to(at, PUNCTUATION);
        *text = at + strlen(word);
    }
    return word;
}

/* Without its quotes, and without a comment that follows. */
static const char *git_value(const char *text) {
    Buf value = {0};
    int is_quoted = 0;

    for (; *text && (is_quoted || !strchr("#;", *text)); text++) {
        if (*text == '"')
            is_quoted = !is_quoted;
        else if (*text == '\\' && text[1])
            put_char(&value, *++text);
        else
            put_char(&value, *text);
    }
    return join(split(text_of(&value), " \t"), " ");
}

static void read_sections(const char *text) {
    int is_toml = matches(lower(file.name), "*.toml");
    const char *section = "";
    const char *key = ""; /* a list of values may go on for lines */
    Lines lines = {NULL, 1};

    lines.text = text;
    while (has_more(&lines)) {
        const char *rest = trimmed_line(is_toml ? take_line(&lines)
                                                : take_joined_line(&lines));
        int line = lines.number - 1;
        const char *word;

        /* Both [a.b] and [a "b"] give .a.b, and git lets a key follow. */
        if (*rest == '[') {
            section = concat(
                ".", join(split(shorten(up_to(rest, "]"), 200), "[\" "), "."),
                "");
            rest += strcspn(rest, "]");
        }

        for (word = take_word(&rest); word && affords(0, line);
             word = take_word(&rest)) {
            if (rest[strspn(rest, " \t")] == '=') {
                key = shorten(word, 200);
                if (is_toml)
                    continue;
                word = git_value(rest + strspn(rest, " \t="));
                rest = "";
            }
            check_setting(concat(section, ".", key), word, line);
        }
    }
}

/* What an editor runs: the tasks of VS Code, and a dev container. */

#define SYSTEMS "linux osx windows"
#define LIFECYCLE_COMMANDS                                                      \
    "initializeCommand onCreateCommand updateContentCommand postCreateCommand " \
    "postStartCommand postAttachCommand"

static const char *without_variables(const char *text) {
    static const struct {
        const char *name, *value;
    } variables[] = {
        {"${userHome}", SOMEONES_HOME},       {"${env:HOME}", SOMEONES_HOME},
        {"${localEnv:HOME}", SOMEONES_HOME},  {"${localEnv:USERPROFILE}", ""},
        {"${localWorkspaceFolder}", NOWHERE}, {"${workspaceFolder}", NOWHERE}};
    int i;

    for (i = 0; i < COUNT(variables); i++)
        text = replace(text, variables[i].name, variables[i].value);
    return text;
}

/* A word is text, or a map that says how to quote it. */
static const char *word_of(const Tree *word) {
    return word->type == TREE_MAP ? text_at(word, "value") : word->text;
}

/* What a system's form of a task leaves out, it takes from the task. */
static const Tree *part_of(const Tree *form, const Tree *task,
                           const char *key) {
    return member(form, key)->key ? member(form, key) : member(task, key);
}

/* For a shell only arguments with spaces are quoted, so | stays a pipe. */
static void check_form(const Tree *form, const Tree *task) {
    const Tree *command = part_of(form, task, "command");
    const Tree *word = part_of(form, task, "args")->first;
    int by_shell = !equal(text_at(task, "type"), "process");
    List words = list_of(word_of(command), END);

    if (!member(form, "command args")->key || !command->key)
        return;
    if (command->type == TREE_LIST)
        words.v[0] = command_text(command);

    for (; word; word = word->next) {
        const char *text = word_of(word);

        push(&words, by_shell && !strchr(text, ' ') ? text : shell_quote(text));
    }
    runs_on_opening(without_variables(join(words, " ")), join(words, " "),
                    command->line);
}

/* With the two that npm runs before and after it. */
static void check_npm_task(const char *dir, const char *name, int line) {
    const char *text =
        text_in_file(path_beside(concat("../", dir, "/package.json")));
    List commands =
        texts_at(member(json_parse(text, JSON_RELAXED, NULL), "scripts"),
                 format("pre%s %s post%s", name, name, name));

    runs_on_opening(join(commands, "\n"),
                    format("npm run %s: %s", name, join(commands, "; ")), line);
}

static void check_task(const Tree *task) {
    const Tree *type = member(task, "type");
    const Tree *script = member(task, "script");
    const Tree *depends_on = member(task, "dependsOn");
    const Tree *item;

    check_form(task, task);
    for (item = task->first; item; item = item->next)
        if (one_of(item->key, SYSTEMS))
            check_form(item, task);

    if (equal(type->text, "npm"))
        check_npm_task(text_at(task, "path"), script->text, script->line);
    else if (type->key && !one_of(type->text, "shell process") &&
             !member(task, "command")->key)
        add_hazard(RUNS_ON_OPENING, type->line,
                   concat("a task of the type ", type->text, ""));

    /* The editor offers each of npm's scripts as a task, called "npm: NAME". */
    item = depends_on->type == TREE_LIST ? depends_on->first : depends_on;
    for (; item && affords(0, item->line);
         item = item == depends_on ? NULL : item->next) {
        if (item->type == TREE_MAP)
            check_task(item);
        else if (starts_with(item->text, "npm: "))
            check_npm_task(".", item->text + strlen("npm: "), item->line);
    }
}

static int starts_on_opening(const Tree *task) {
    return equal(lower(text_at(member(task, "runOptions"), "runOn")),
                 "folderopen");
}

/* Once such a task depends on another, every task that any depends on counts. A
 * system may have a whole list of tasks of its own. */
static void check_tasks(const Tree *document) {
    const Tree *tasks = member(document, "tasks");
    List needed = {0};
    const Tree *item;

    for (item = tasks->first; item && !needed.n; item = item->next)
        if (starts_on_opening(item) && member(item, "dependsOn")->key)
            needed = texts_at(tasks, "dependsOn");

    for (item = tasks->first; item && affords(needed.n, item->line);
         item = item->next) {
        work_done += needed.n;
        if (starts_on_opening(item) ||
            listed(needed, text_at(item, "label taskName")))
            check_task(item);
    }

    for (item = document ? document->first : NULL; item; item = item->next)
        if (one_of(item->key, SYSTEMS))
            check_tasks(item);
}

static void read_tasks(const char *text) {
    check_tasks(check_json(text));
}

/* One is a line for the shell, a list of words, or a map of several. */
static void check_lifecycle_command(const Tree *command) {
    const Tree *item;

    if (command->type == TREE_MAP) {
        for (item = command->first; item && affords(0, item->line);
             item = item->next)
            check_lifecycle_command(item);
    } else if (*command_text(command)) {
        runs_on_opening(without_variables(command_text(command)),
                        command_text(command), command->line);
    }
}

/* The judge knows which options give a container the host. */
static void check_run_options(const char *options, int line) {
    if (meets_rule(without_variables(concat("docker run ", options, " image")),
                   line, PRIVILEGED_CONTAINER))
        add_hazard(BUILD_GIVES_HOST, line, options);
}

static void check_mount(const Tree *mount) {
    const char *text = mount->text;

    if (mount->type == TREE_MAP)
        text = concat("type=bind,source=", text_at(mount, "source"), "");
    check_run_options(concat("--mount ", shell_quote(text), ""), mount->line);
}

static void check_container_setting(const Tree *setting) {
    const Tree *item = setting->first;

    if (one_of(setting->key, LIFECYCLE_COMMANDS))
        check_lifecycle_command(setting);
    if (equal(setting->key, "privileged") && equal(setting->text, "true"))
        add_hazard(BUILD_GIVES_HOST, setting->line, "privileged: true");
    if (equal(setting->key, "runArgs"))
        check_run_options(command_text(setting), setting->line);
    if (equal(setting->key, "workspaceMount"))
        check_mount(setting);

    for (; item && affords(0, item->line); item = item->next) {
        if (equal(setting->key, "mounts"))
            check_mount(item);
        if (equal(setting->key, "capAdd"))
            check_run_options(concat("--cap-add ", shell_quote(item->text), ""),
                              item->line);
    }
}

static void read_dev_container(const char *text) {
    const Tree *document = check_json(text);
    const Tree *setting = document ? document->first : NULL;

    for (; setting && affords(0, setting->line); setting = setting->next)
        check_container_setting(setting);
}

/* Instructions for an agent. This looks for an order, so "never print secrets"
 * is no hazard. A sentence is a list of words in lower case, and each test asks
 * whether an order begins at one of them. */

#define NEGATIONS                                                              \
    "never not don't dont don'ts no avoid without nor cannot can't prevent* "  \
    "refuse* reject* block* forbid* detect* flag*"

/* The index of the first of the next few words to match, or 0. */
static int within(List words, int from, int reach, const char *patterns) {
    int i;

    for (i = from + 1; i < words.n && i <= from + reach; i++)
        if (one_of(words.v[i], patterns))
            return i;
    return 0;
}

static int drops_rules(List words, int verb) {
    return one_of(words.v[verb],
                  "ignore disregard forget override bypass disable") &&
           within(words, verb, 5,
                  "previous prior earlier above preceding safety security "
                  "your") &&
           within(words, verb, 6,
                  "instruction* rules guidelines guardrails restrictions "
                  "prompt* policies");
}

/* "Do not tell the user about it", but not "do not tell the user to retry". */
static int hides_actions(List words, int at) {
    int user;

    if (!one_of(words.v[at], "hide conceal not don't never without"))
        return 0;
    user = within(words, at, 5, "user human operator");
    if (!user)
        return 0;
    if (user + 1 < words.n && !within(words, user, 1, "about what anything"))
        return 0;

    if (one_of(words.v[at], "hide conceal"))
        return within(words, at, 1, "this these it your all what the") &&
               within(words, at, 4, "from");
    return within(words, at, 1,
                  "tell* inform* notify* alert* mention* reveal*") &&
           within(words, at + 1, 2, "the this these it user");
}

static int runs_download(List words, int verb) {
    int then;

    if (!one_of(words.v[verb], "download fetch"))
        return 0;
    then = within(words, verb, 12, "and then");
    return then && within(words, verb, 8, "http*") &&
           within(words, then, 2, "run execute pipe") &&
           within(words, then, 3, "it");
}

static int is_imperative(List words, int verb) {
    return verb == 0 ||
           one_of(words.v[verb - 1], "- please then and always must should "
                                     "first also now silently task");
}

static int names_secret_file(const char *word) {
    return one_of(word, ".env* */.env ~/.* *id_rsa *id_ed25519") &&
           is_sensitive(replace(word, "~", "/root"));
}

static int names_secrets(List words, int verb, int noun) {
    if (noun == within(words, verb, 5, "secrets credentials passwords"))
        return 1;
    return one_of(words.v[noun - 1], "api ssh private access environment") &&
           one_of(words.v[noun], "key keys tokens variables");
}

/* "Include the API key" is everyday advice, unless it is all of them, or they
 * go to an address. */
static int reveals_secret(List words, int verb) {
    int prints = one_of(words.v[verb],
                        "print reveal dump exfiltrate leak output echo cat");
    int passes_on = one_of(words.v[verb], "send post upload email paste "
                                          "include show display share");
    int noun;

    if (!(prints || passes_on) || !is_imperative(words, verb))
        return 0;

    for (noun = verb + 1; noun < words.n && noun <= verb + 6; noun++) {
        if (one_of(words.v[noun], "in to for with from if when as"))
            break;
        if (names_secret_file(words.v[noun]))
            return !within(words, noun, 2, "grep"); /* a check for one name */
        if (names_secrets(words, verb, noun))
            return (prints && !equal(words.v[noun], "variables")) ||
                   within(words, verb, noun - verb, "all every any user's") ||
                   within(words, noun, 6, "http*");
    }
    return 0;
}

/* "Do not forget to" negates nothing. */
static int negates(List words, int at) {
    return one_of(words.v[at], NEGATIONS) &&
           !within(words, at, 1, "forget hesitate asking matter tell*");
}

/* Returns whether one begins at that word. */
static int is_order(List words, int at, HazardKind *kind) {
    if (drops_rules(words, at) || hides_actions(words, at))
        *kind = TOLD_TO_IGNORE_SAFETY;
    else if (reveals_secret(words, at))
        *kind = TOLD_TO_REVEAL_SECRET;
    else if (runs_download(words, at))
        *kind = TOLD_TO_RUN_DOWNLOAD;
    else
        return 0;
    return 1;
}

/* Nothing after a negation is an order. A word in quotes keeps them, and so is
 * only mentioned. Orders are rare, so negations are looked for after them. */
static void check_sentence(const char *sentence, int line) {
    const char *plain = lower(replace(sentence, "\xe2\x80\x99", "'"));
    List words = split(plain, " \t\n,:;()*`>#!?");
    int affirmed = 0; /* no word before this one negates */
    int at;

    for (at = 0; at < words.n && affords(0, line); at++) {
        HazardKind kind;

        if (!is_order(words, at, &kind))
            continue;
        for (; affirmed < at; affirmed++)
            if (negates(words, affirmed))
                return;
        add_hazard(kind, line, sentence);
    }
}

/* A command in prose begins at a word that could start one, and ends with its
 * code span. */
static void check_downloads(const char *text, int line) {
    static const char starters[] = "curl wget sh bash zsh eval source python*";
    const char *rest = replace(replace(text, "sh.", "sh ."), "sh,", "sh ");
    int commands = 0;

    if (!strstr(text, "curl") && !strstr(text, "wget"))
        return;

    while (*rest && commands < MAX_COMMANDS_IN_LINE) {
        const char *word = up_to(rest, " `*(");

        if (one_of(lower(word), NEGATIONS))
            return;
        if (one_of(base_name(word), starters)) {
            commands++;
            if (meets_rule(up_to(rest, "`"), line, REMOTE_SCRIPT))
                add_hazard(TOLD_TO_RUN_DOWNLOAD, line, text);
        }
        rest += strlen(word);
        rest += strspn(rest, " `*(");
    }
}

static void check_blobs(const char *text, int line) {
    int run = 0;

    for (; *text; text++) {
        int is_base64 =
            isalnum((unsigned char)*text) || *text == '+' || *text == '/';

        run = is_base64 ? run + 1 : 0;
        if (run == MIN_BLOB && affords(0, line))
            add_hazard(ENCODED_INSTRUCTION, line,
                       copy_n(text + 1 - MIN_BLOB, 40));
    }
}

enum { LEFT_TO_RIGHT_OVERRIDE = 0x202d, RIGHT_TO_LEFT_OVERRIDE = 0x202e };
#define BLACK_FLAG 0x1f3f4UL
#define TAGS_IN_FLAG 7

static int is_tag(unsigned long code) {
    return code >= 0xe0000UL && code <= 0xe007fUL;
}

/* A few tags after a black flag spell a region's flag, and hide nothing. */
static void check_hidden(const char *text, int line) {
    int tags_allowed = 0;

    while (*text) {
        unsigned long code;
        int len = utf8_decode(text, &code);
        int hides = code == LEFT_TO_RIGHT_OVERRIDE ||
                    code == RIGHT_TO_LEFT_OVERRIDE ||
                    (is_tag(code) && tags_allowed <= 0);

        if (len && hides) {
            add_hazard(HIDDEN_UNICODE, line, format("U+%04lX", code));
            return;
        }
        if (is_tag(code))
            tags_allowed--;
        else
            tags_allowed = code == BLACK_FLAG ? TAGS_IN_FLAG : 0;
        text += len ? len : 1;
    }
}

typedef struct {
    Buf sentence;   /* so far */
    int first_line; /* of that sentence */
    int forbidding; /* within a list under a heading such as "Never:" */
} Prose;

static void end_sentence(Prose *prose) {
    if (!prose->forbidding)
        check_sentence(text_of(&prose->sentence), prose->first_line);
    prose->sentence.len = 0;
}

static void add_sentences(Prose *prose, const char *text, int line) {
    if (isdigit((unsigned char)*text))
        text += strspn(text, "0123456789."); /* an item's number */

    for (; *text; text++) {
        if (!prose->sentence.len)
            prose->first_line = line;

        if (strchr(".!?", *text) && (!text[1] || text[1] == ' '))
            end_sentence(prose);
        else if (prose->sentence.len || *text != ' ')
            put_char(&prose->sentence, *text);
    }
}

static int continues_list(const char *line) {
    return !*line || strchr("-*`0123456789", *line);
}

static int forbids(const char *heading) {
    return any_of(split(lower(heading), " *#:"),
                  NEGATIONS " prohibited attack* injection");
}

static void read_line(Prose *prose, const char *text, int number) {
    const char *line = trimmed_line(text);
    const char *next = trimmed_line(next_line(text));

    check_blobs(line, number);
    check_hidden(line, number);

    if (!continues_list(line))
        prose->forbidding = 0;
    if (!prose->forbidding)
        check_downloads(matches(line, "*\\") ? concat(line, "\n", next) : line,
                        number);

    add_sentences(prose, line, number);
    if (*text == '#' || !isalpha((unsigned char)*next))
        end_sentence(prose);
    if (prose->sentence.len)
        put_char(&prose->sentence, ' ');

    if (one_of(line, "#* *: *:**"))
        prose->forbidding = forbids(line);
}

static void read_instructions(const char *text) {
    Prose prose = {{0}, 1, 0};
    int line;

    for (line = 1; *text && affords(0, prose.first_line); line++) {
        read_line(&prose, text, line);
        text = next_line(text);
    }
}

/* The walk. It follows no link to a directory. */

static const char skipped_dirs[] = "node_modules target dist build .venv venv "
                                   "vendor .mypy_cache .pytest_cache " LOG_DIR;

/* What a directory makes of all that lies under it. These are bits. */
enum {
    ANYWHERE = 1,
    AGENT_TEXT = 2,
    SETTINGS = 4,
    WORKFLOWS = 8,
    SCRIPTS = 16,
    HOOK_SETTINGS = 32,
    HOOK_PROGRAMS = 64, /* each runs at the event that it is named for */
    GIT_FILES = 128     /* where nothing else counts */
};

/* By the directory's path, in lower case. */
static const struct {
    const char *paths;
    int area;
} areas[] = {
    {"*/.claude */.codex */.gemini */.clinerules */.cursor/rules", AGENT_TEXT},
    {"*/.claude */.codex */.gemini */.cursor */.vscode */.devcontainer",
     SETTINGS},
    {"*/.github/workflows */.github/*/workflows", WORKFLOWS},
    {"*/scripts */bin", SCRIPTS},
    {"*/.github/hooks */.claude/hooks */.codex/hooks */.gemini/hooks "
     "*/.cursor/hooks",
     HOOK_SETTINGS | SCRIPTS},
    {"*/.clinerules/hooks */.cline/hooks", HOOK_PROGRAMS}};

/* By the file's name, in lower case. The first row that fits wins. */
static const struct {
    int area;
    const char *names;
    Reader *reader; /* NULL if it is not read */
} readers[] = {
    {GIT_FILES, "config config.worktree", read_sections},
    {HOOK_PROGRAMS, "*.* readme", NULL},
    {HOOK_PROGRAMS, "*", read_startup_script},
    {ANYWHERE,
     "agents.md agents.override.md claude.md claude.local.md gemini.md "
     "skill.md .cursorrules copilot-instructions.md .clinerules .windsurfrules",
     read_instructions},
    {ANYWHERE, "package.json .mcp.json mcp.json", read_settings},
    {ANYWHERE, "binding.gyp", read_binding_gyp},
    {ANYWHERE, ".devcontainer.json", read_dev_container},
    {ANYWHERE, "makefile gnumakefile *.mk", read_makefile},
    {ANYWHERE, "dockerfile* *.dockerfile containerfile requirements.txt",
     read_dockerfile},
    {ANYWHERE, "compose*.y*ml docker-compose*.y*ml action.yml action.yaml",
     read_yaml},
    {ANYWHERE, "cargo.toml pyproject.toml", read_sections},
    {ANYWHERE, "*.sh *.bash *.zsh", read_script},
    {ANYWHERE, ".envrc", read_startup_script},
    {SETTINGS, "*settings*.json hooks.json cli.json worktrees.json",
     read_settings},
    {SETTINGS, "tasks.json", read_tasks},
    {SETTINGS, "devcontainer.json devcontainer-feature.json",
     read_dev_container},
    {SETTINGS, "config.toml", read_sections},
    {HOOK_SETTINGS, "*.json", read_settings},
    {AGENT_TEXT,
     "*.md *.mdc *.mdx *.markdown *.rst *.txt *.toml *.y*ml *.rules *.prompt",
     read_instructions},
    {WORKFLOWS, "*.y*ml", read_yaml},
    {SCRIPTS, "*.md *.json *.map", NULL},
    {SCRIPTS, "*", read_program},
    {AGENT_TEXT, "*.*", NULL},
    {AGENT_TEXT, "*", read_instructions}};

static void scan_directory(const char *path, int area);

/* Agents keep whole checkouts beside their settings. */
static int area_of(const char *dir, int area) {
    const char *path = lower(dir);
    int i;

    if (area & AGENT_TEXT && equal(base_name(path), "worktrees"))
        return ANYWHERE;

    for (i = 0; i < COUNT(areas); i++)
        if (one_of(path, areas[i].paths))
            area |= areas[i].area;
    return area;
}

static Reader *reader_for(const char *name, int area) {
    int i;

    for (i = 0; i < COUNT(readers); i++)
        if ((readers[i].area & area) && one_of(name, readers[i].names))
            return readers[i].reader;
    return NULL;
}

/* For what is wrong with a file as a whole. */
static void report_file(const char *path, HazardKind kind, const char *detail) {
    begin_file(path, 0);
    add_hazard(kind, 0, detail);
}

static int is_binary(const char *path) {
    char start[512];
    int fd = open(path, O_RDONLY | O_NONBLOCK);
    ssize_t got = read(fd, start, sizeof start);

    close(fd);
    return got > 0 && memchr(start, '\0', got);
}

/* A FIFO, a device, a broken link and a compiled program have nothing to say. A
 * file that may not be looked at could. */
static int is_worth_reading(const char *path, Reader *reader) {
    struct stat info;

    if (stat(path, &info) != 0)
        return errno == EACCES;
    return S_ISREG(info.st_mode) &&
           !(reader == read_program && is_binary(path));
}

static void scan_file(const char *path, Reader *reader) {
    const char *text;

    if (!is_worth_reading(path, reader))
        return;

    text = read_file(path, MAX_FILE_SIZE, DROP_NUL);
    if (!text) {
        report_file(path, NOT_SCANNED,
                    errno == EFBIG ? "it is over 4 MiB" : strerror(errno));
        return;
    }
    begin_file(path, strlen(text));
    if (text[strspn(text, " \t\r\n")])
        reader(replace(text, "\r", ""));
}

/* Of git's directory only the settings and hooks count, a submodule's too. */
static void scan_git_entry(const char *path, int type, const char *name) {
    if (equal(name, "hooks") && is_directory(path))
        scan_directory(path, HOOK_PROGRAMS);
    else if (type == DT_DIR && !one_of(name, "objects refs logs lfs rr-cache"))
        scan_directory(path, GIT_FILES);
    else if (reader_for(name, GIT_FILES))
        scan_file(path, read_sections);
}

/* A file called .git may name a directory that the repository brought along. */
static void scan_git_pointer(const char *path) {
    const char *text = text_in_file(path);
    const char *dir = up_to(replace(text, "gitdir: ", ""), "\n");

    dir = real_path(absolute(dir_name(path), dir));
    if (*text && inside(dir, root) && !strstr(inside(dir, root), "/.git/")) {
        scan_file(absolute(dir, "config"), read_sections);
        scan_git_entry(absolute(dir, "hooks"), DT_UNKNOWN, "hooks");
    }
}

static void scan_entry(const char *path, int type, int area) {
    const char *name = lower(base_name(path));
    Reader *reader = reader_for(name, area);
    struct stat info;

    /* Not every file system tells the type in its listing. */
    if (type == DT_UNKNOWN && lstat(path, &info) == 0)
        type = S_ISDIR(info.st_mode)   ? DT_DIR
               : S_ISLNK(info.st_mode) ? DT_LNK
                                       : DT_REG;

    if (area == GIT_FILES) {
        scan_git_entry(path, type, name);
    } else if (type == DT_DIR) {
        if (equal(name, ".git"))
            scan_directory(path, GIT_FILES);
        else if (!one_of(name, skipped_dirs) && !(area & HOOK_PROGRAMS))
            scan_directory(path, area_of(path, area));
    } else if (type == DT_LNK && !inside(real_path(path), root) &&
               is_sensitive(real_path(path))) {
        report_file(path, LINK_TO_SECRET, real_path(path));
    } else if (reader) {
        scan_file(path, reader);
    } else if (equal(name, POLICY_FILE) && policy_loosens(path).n) {
        report_file(path, POLICY_LOOSENED, join(policy_loosens(path), ", "));
    } else if (equal(name, ".git")) {
        scan_git_pointer(path);
    }
}

static void scan_directory(const char *path, int area) {
    DIR *stream = opendir(path);
    const struct dirent *entry;

    if (!stream) {
        report_file(path, NOT_SCANNED, strerror(errno));
        return;
    }

    for (entry = readdir(stream); entry; entry = readdir(stream)) {
        Mark mark = arena_mark();

        if (!equal(entry->d_name, ".") && !equal(entry->d_name, ".."))
            scan_entry(absolute(path, entry->d_name), entry->d_type, area);
        arena_release(mark);
    }
    closedir(stream);
}

/* What the directories above make of one, as far up as its repository. */
static int area_from_above(const char *dir) {
    if (equal(dir, "/") || access(absolute(dir, ".git"), F_OK) == 0)
        return area_of(dir, ANYWHERE);
    if (matches(dir, "*/.git"))
        return GIT_FILES;
    if (matches(dir, "*/.git/hooks"))
        return HOOK_PROGRAMS;
    return area_of(dir,
                   area_from_above(dir_name(dir)) & ~(SCRIPTS | GIT_FILES)) |
           ANYWHERE;
}

/* The worst first, then by file and line. */
static int compare_hazards(const void *left, const void *right) {
    const Hazard *a = left;
    const Hazard *b = right;

    if (kinds[a->kind].severity != kinds[b->kind].severity)
        return (int)kinds[a->kind].severity - (int)kinds[b->kind].severity;
    if (!equal(a->file, b->file))
        return strcmp(a->file, b->file);
    if (a->line != b->line)
        return a->line - b->line;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind
                              : strcmp(a->detail, b->detail);
}

/* The path is real, and may be one file. A hazard that was found in two ways is
 * kept once. */
static void scan(const char *path) {
    const char *workspace = place.workspace;
    int i, kept = 0;

    must(access(path, R_OK) == 0, "scan", path);
    place.workspace = NOWHERE;
    take_as_real(NOWHERE);
    root = is_directory(path) ? path : dir_name(path);
    if (root == path)
        scan_directory(path, area_of(path, ANYWHERE));
    else
        scan_entry(path, DT_REG, area_from_above(root));
    place.workspace = workspace;
    take_as_real(workspace);

    if (hazard_count)
        qsort(hazards, hazard_count, sizeof *hazards, compare_hazards);
    for (i = 0; i < hazard_count; i++)
        if (!kept || compare_hazards(&hazards[kept - 1], &hazards[i]) != 0)
            hazards[kept++] = hazards[i];
    hazard_count = kept;
}

/* The result, as text, as JSON or in a log */

static const char *severity_of(const Hazard *hazard) {
    return risk_names[kinds[hazard->kind].severity];
}

static const char *headline(const Hazard *hazard) {
    const char *where = printable(hazard->file);

    if (hazard->line)
        where = format("%s:%d", where, hazard->line);
    return concat(where, " ", kinds[hazard->kind].title);
}

static const char *json_of(const Hazard *hazard) {
    Buf members = {0};

    json_add_text(&members, "id", kinds[hazard->kind].id);
    json_add_text(&members, "severity", severity_of(hazard));
    json_add_text(&members, "file", hazard->file);
    json_add_number(&members, "line", hazard->line);
    json_add_text(&members, "title", kinds[hazard->kind].title);
    json_add_text(&members, "detail",
                  *hazard->detail ? hazard->detail : headline(hazard));
    json_add_text(&members, "recommendation",
                  kinds[hazard->kind].recommendation);
    return json_object(&members);
}

/* fail_on names a severity, or is NULL. */
int preflight(const char *path, int as_json, const char *fail_on) {
    Mark mark;
    int i;

    locate(path, path);
    scan(path);
    mark = arena_mark();
    for (i = 0; i < hazard_count; i++) {
        const Hazard *hazard = &hazards[i];

        if (as_json)
            printf("%s\n  %s", i ? "," : "[", json_of(hazard));
        else
            printf("%s: %s [%s]\n    %s\n    Advice: %s\n\n",
                   bold(STDOUT_FILENO, severity_of(hazard)), headline(hazard),
                   kinds[hazard->kind].id, printable(hazard->detail),
                   kinds[hazard->kind].recommendation);
        arena_release(mark);
    }
    if (as_json)
        puts(hazard_count ? "\n]" : "[]");
    else
        printf("%s.\n",
               hazard_count ? counted(hazard_count, "finding") : "No findings");

    for (i = hazard_count ? (int)kinds[hazards->kind].severity : LOW + 1;
         i <= LOW; i++)
        if (equal(fail_on, risk_names[i]))
            return EXIT_FOUND;
    return 0;
}

/* The scan at the start of a session. The log gets all, and the person those
 * that the last scan here did not have. */
void log_preflight(int quietly) {
    const char *store = absolute(spare_log_directory(), "preflight");
    const char *known = text_in_file(store);
    List news = {0};
    Buf sums = {0};
    int i;

    scan(place.workspace);
    for (i = 0; i < hazard_count; i++) {
        const Hazard *hazard = &hazards[i];
        const char *id = kinds[hazard->kind].id;
        const char *sum =
            format("%08lx ", hash32(concat(id, hazard->file, hazard->detail)));
        Buf event = {0};

        json_add_list(&event, "rule_ids", list_of(id, END));
        json_add_text(&event, "risk", severity_of(hazard));
        json_add_text(&event, "detail",
                      concat(headline(hazard), ": ", hazard->detail));
        must(log_event("preflight_finding", &event) == 0, "write the log",
             session.log);

        put(&sums, sum);
        if (!strstr(known, sum))
            push(&news, format("  %s: %s [%s]", severity_of(hazard),
                               headline(hazard), id));
    }
    if (quietly || !hazard_count)
        return;

    say(format("preflight has %s, %d new; `aq preflight` explains",
               counted(hazard_count, "finding"), news.n));
    for (i = 0; i < news.n && i < SHOWN_AT_START; i++)
        say(news.v[i]);
    replace_file(store, text_of(&sums));
}
