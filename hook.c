/* An agent's hook: reads the tool call that the agent is about to make, turns
 * it into scripts for the judge, and answers in the agent's own protocol. A
 * built-in tool stands for the command that has the same effect. Most agents
 * run the call when a hook fails, so every error is a refusal. */
#include "session.h"

#define MAX_REQUEST_MIB 16
#define MAX_STEPS 1000
#define EXIT_DENIES 2 /* to all but Cline, if no answer can be written */

/* The model writes a tool's input, so every field that could count is taken. */
#define COMMAND_KEYS "command cmd commands"
#define PATH_KEYS                                                              \
    "path paths *_path *_paths *Path *Paths filepath file files *_file "       \
    "filename fileName directory source destination"
#define RESULT_KEYS "llmContent text_result_for_llm textResultForLlm"
#define FILE_SCHEME "file://"

#define DIRECTORY_KEYS "cwd workdir working_directory directory dir_path"
#define PATTERN_KEYS "pattern regex query queries"
#define OUTPUT_KEYS "content destination output* out_* save*"
#define SUBJECT_KEYS "url urls uri query prompt pattern" /* for the log */

typedef enum {
    TOOL_UNFAMILIAR, /* judged by what its input holds */
    TOOL_RUNS,
    TOOL_LISTS,
    TOOL_READS,
    TOOL_SEARCHES,
    TOOL_WRITES,
    TOOL_REMOVES,
    TOOL_REMOVES_TREE,
    TOOL_PATCHES,
    TOOL_INERT /* its `command` or `path` is not a shell's or a file's */
} Use;

typedef struct {
    const char *names;
    Use use;
    const char *where; /* the keys that say where it runs or searches */
    const char *globs; /* the keys that choose its files */
} Tool;

/* Of Claude Code, Codex, Gemini CLI, Cursor, Cline and VS Code. */
static const Tool tools[] = {
    {"Bash bash Monitor PowerShell run_commands execute_command run_in_terminal "
     "send_to_terminal",
     TOOL_RUNS, "", ""},
    {"exec_command shell shell_command local_shell", TOOL_RUNS, "workdir", ""},
    {"run_shell_command", TOOL_RUNS, "dir_path", ""},
    {"Shell beforeShellExecution", TOOL_RUNS, "cwd working_directory", ""},

    {"Read view read_file read_files view_image beforeReadFile before*FileRead",
     TOOL_READS, "", ""},
    {"read_many_files", TOOL_READS, "", "include"},

    {"Grep", TOOL_SEARCHES, "path file_path", "glob"},
    {"grep_search", TOOL_SEARCHES, "dir_path",
     "include_pattern includePattern"},
    {"search_file_content", TOOL_SEARCHES, "dir_path path", "include"},
    {"search_files", TOOL_SEARCHES, "path", "file_pattern"},
    {"search_codebase", TOOL_SEARCHES, "", ""},

    {"Write Edit MultiEdit NotebookEdit StrReplace write_file replace "
     "write_to_file replace_in_file editor create_file insert_edit_into_file "
     "replace_string_in_file multi_replace_string_in_file edit_notebook_file",
     TOOL_WRITES, "", ""},
    {"Delete", TOOL_REMOVES, "", ""},
    {"apply_patch", TOOL_PATCHES, "", ""},

    {"Glob glob SlashCommand memory EnterWorktree ExitPlanMode", TOOL_INERT, "",
     ""}};

/* What a word in an unfamiliar tool's name says that it does to a path. The
 * first row that fits counts. */
static const struct {
    const char *words;
    Use use;
} verbs[] = {
    {"delete remove rm rmdir unlink trash", TOOL_REMOVES_TREE},
    {"move rename copy", TOOL_UNFAMILIAR},
    {"write edit create append insert replace update save", TOOL_WRITES},
    {"read get view show open search grep navigate send upload", TOOL_READS},
    {"list ls glob tree stat", TOOL_LISTS}};

/* The switches of a search that let it see more. */
static const struct {
    const char *keys, *option;
} search_switches[] = {{"-i", "-i"},
                       {"multiline", "-U"},
                       {"fixed_strings", "-F"},
                       {"no_ignore includeIgnoredFiles", "--no-ignore"}};

/* One thing to decide. Its script is empty if it is only to be logged. */
typedef struct Step {
    const char *script;
    const char *label; /* how it is shown, or NULL for a shell's command */
    const char *dir;   /* where it runs, from the call's directory */
    struct Step *next;
} Step;

typedef struct {
    const char *name;
    const Tool *tool;
    const Tree *input;
    Step *first, *last;
    int count;
    const char *file; /* the first that it names, or NULL */

    const char *event;
    const Tree *result; /* of a tool that has run */
    const char *conversation;
    const char *cwd;
    const char *root; /* of the editor's folder that it concerns, or NULL */
} ToolCall;

static const Agent *agent;

/* A tool's input */

/* Cline takes a bare string, or a list of them, for a tool's main field. */
static List bare_texts(const Tree *input) {
    List texts = {0};
    const Tree *item;

    if (input->type == TREE_STRING)
        push(&texts, input->text);
    for (item = input->first; item; item = item->next)
        if (!item->key && item->type == TREE_STRING)
            push(&texts, item->text);
    return texts;
}

/* A command is a script, a list of words, or a map with one of those and its
 * `args`. Under `commands` there is a list of them. */
static void collect_commands(const Tree *tree, List *into) {
    const char *args = command_text(member(tree, "args"));
    const Tree *child;

    for (child = tree->first; child; child = child->next) {
        int is_command = !child->key || one_of(child->key, COMMAND_KEYS);

        if (!is_command && !equal(child->key, "task"))
            continue;
        if (child->type == TREE_MAP ||
            (child->type == TREE_LIST && equal(child->key, "commands")))
            collect_commands(child, into);
        else if (child->type == TREE_STRING && equal(child->key, "command") &&
                 *args)
            push(into, concat(child->text, " ", args));
        else if (is_command &&
                 (child->type == TREE_STRING || child->type == TREE_LIST))
            push(into, command_text(child));
    }
}

/* Unicode's white space. */
static int is_space(unsigned long code) {
    return code == ' ' || (code >= '\t' && code <= '\r') || code == 0x85 ||
           code == 0xa0 || code == 0x1680 ||
           (code >= 0x2000 && code <= 0x200a) || code == 0x2028 ||
           code == 0x2029 || code == 0x202f || code == 0x205f || code == 0x3000;
}

/* As agents trim a path, or a line of a patch. */
static const char *trimmed(const char *text) {
    const char *start = NULL;
    const char *end = NULL;

    while (*text) {
        unsigned long code;
        int len = utf8_decode(text, &code);
        int counts = !len || !is_space(code);

        if (counts && !start)
            start = text;
        text += len ? len : 1;
        if (counts)
            end = text;
    }
    return start ? copy_n(start, end - start) : "";
}

/* Cline joins the lines of a here-document that the model has parted, so from a
 * lone line that opens one, they count together too. */
static List commands_in(const Tree *input) {
    List commands = {0};
    int i;

    collect_commands(input, &commands);

    for (i = 0; i < commands.n - 1; i++) {
        if (strstr(after_last(commands.v[i], '\n'), "<<")) {
            push(&commands, join(slice(commands, i), "\n"));
            break;
        }
    }
    return commands;
}

static List named_paths(const Tree *input) {
    List paths = texts_at(input, PATH_KEYS);
    List addresses = texts_at(input, "url urls uri");
    int i;

    for (i = 0; i < addresses.n; i++)
        if (starts_with(addresses.v[i], FILE_SCHEME "/"))
            push(&paths, addresses.v[i] + strlen(FILE_SCHEME));
    paths = mapped(paths, trimmed);

    /* Gemini decodes a path, and drops an @, after we have seen it. */
    for (i = paths.n - 1; i >= 0 && agent->traits & DECODES_PATHS; i--)
        push_once(&paths, percent_decoded(paths.v[i] + (*paths.v[i] == '@')));
    return paths;
}

/* Claude Code parts a glob at spaces, and at commas unless it has braces. */
static List globs_in(const Tree *input, const char *keys) {
    List words = split(join(texts_at(input, keys), " "), " \t\n");
    List globs = {0};
    int i;

    for (i = 0; i < words.n; i++) {
        const char *word = words.v[i];

        push(&globs, strchr(word, '{') ? word : replace(word, ",", " "));
    }
    return split(join(globs, " "), " ");
}

/* A tool as scripts */

static void add_step(ToolCall *call, const char *script, const char *label,
                     const char *dir) {
    Step *step = alloc(sizeof *step);

    if (++call->count > MAX_STEPS)
        die("the request holds over 1,000 commands");
    step->script = script;
    step->label = label;
    step->dir = dir;

    if (call->last)
        call->last->next = step;
    else
        call->first = step;
    call->last = step;
}

/* A tool ignores the keys of another, so without its own the usual place counts
 * too. */
static List or_usual_place(const ToolCall *call, List places) {
    if (!texts_at(call->input, call->tool->where).n)
        push(&places, ".");
    return places;
}

/* No backend may see what an unfamiliar tool runs, so that is not left to one.
 */
static void add_commands(ToolCall *call) {
    List commands = commands_in(call->input);
    List dirs = or_usual_place(call, texts_at(call->input, DIRECTORY_KEYS));
    int i, j;

    if (call->input->type == TREE_STRING && call->tool->use == TOOL_RUNS)
        commands = bare_texts(call->input);

    for (i = 0; i < commands.n; i++) {
        const char *command = commands.v[i];
        const char *label = NULL;

        if (call->tool->use == TOOL_UNFAMILIAR)
            label = concat(call->name, " ", command);
        for (j = 0; j < dirs.n; j++)
            add_step(call, *command ? command : ":", label, dirs.v[j]);
    }
}

/* Agents expand a leading ~ themselves. */
static const char *path_word(const char *path) {
    if (equal(path, "~"))
        return path;
    if (starts_with(path, "~/"))
        return concat("~/", shell_quote(path + strlen("~/")), "");
    return shell_quote(path);
}

/* The wildcards step out of the quotes. */
static const char *glob_word(const char *glob) {
    const char *quoted = path_word(glob);
    Buf word = {0};

    for (; *quoted; quoted++) {
        const char *quote = strchr("*?{,}", *quoted) ? "'" : "";

        put(&word, quote);
        put_char(&word, *quoted);
        put(&word, quote);
    }
    return text_of(&word);
}

/* What is only read may be a glob. What is changed never is. */
static const char *script_for(Use use, List paths) {
    const char *globs = join(mapped(paths, glob_word), " ");
    const char *files = join(mapped(paths, path_word), " ");

    switch (use) {
    case TOOL_LISTS:
        return concat("ls -- ", files, "");
    case TOOL_READS:
        return concat("cat -- ", globs, "");
    case TOOL_WRITES:
        return concat("tee -- ", files, "");
    case TOOL_REMOVES:
        return concat("rm -- ", files, "");
    case TOOL_REMOVES_TREE:
        return concat("rm -r -- ", files, "");
    default: /* in doubt, it does both */
        return format("cat -- %s; tee -- %s", globs, files);
    }
}

static void add_file_step(ToolCall *call, const char *script, List shown) {
    const char *words = join(mapped(shown, shell_quote), " ");

    const char *written = join(texts_at(call->input, "*"), " ");
    const char *mark = strstr(written, "[REDACTED:");

    /* The decision looks in a script for masks that would be written back. */
    for (; mark; mark = strstr(mark + 1, "[REDACTED:"))
        if (strlen(script) < MIB / 16)
            script = concat(
                script, " #",
                printable(shorten(concat(up_to(mark, "]"), "]", ""), 100)));
    add_step(call, script, concat(call->name, " ", words), ".");
    call->file = shown.v[0];
}

/* Of mcp__files__readTextFile: read, text and file. */
static List words_of_name(const char *name) {
    const char *parted = after_last(replace(name, "__", ":"), ':');
    Buf spaced = {0};

    for (; *parted; parted++) {
        if (isupper((unsigned char)*parted) &&
            islower((unsigned char)parted[1]))
            put_char(&spaced, ' ');
        put_char(&spaced, *parted);
    }
    return split(lower(text_of(&spaced)), " _-.");
}

/* A name that only speaks of looking is not believed of a tool with an output.
 */
static Use use_of_paths(const ToolCall *call) {
    List words = words_of_name(call->name);
    Use use = call->tool->use;
    int i;

    if (use != TOOL_UNFAMILIAR)
        return use;
    for (i = COUNT(verbs) - 1; i >= 0; i--)
        if (any_of(words, verbs[i].words))
            use = verbs[i].use;
    if ((use == TOOL_READS || use == TOOL_LISTS) &&
        member(call->input, OUTPUT_KEYS)->key)
        return TOOL_UNFAMILIAR;
    return use;
}

static void add_files(ToolCall *call) {
    List paths = named_paths(call->input);

    if (call->tool->use == TOOL_READS) {
        paths = extend(paths, texts_at(call->input, call->tool->globs));
        paths = extend(paths, bare_texts(call->input));
    }
    if (paths.n)
        add_file_step(call, script_for(use_of_paths(call), paths), paths);
}

/* The judge needs only the headers, such as "*** Add File: a.c". The rest may
 * be long or secret. */
static void add_patch(ToolCall *call) {
    List patches = extend(texts_at(call->input, "command input patch"),
                          bare_texts(call->input));
    List lines = mapped(split(join(patches, "\n"), "\n"), trimmed);
    List headers = {0}, files = {0};

    while (lines.n) {
        const char *line = shift(&lines);

        if (starts_with(line, "*** ") && strstr(line, ": ")) {
            push(&headers, line);
            push(&files, strstr(line, ": ") + strlen(": "));
        }
    }

    if (headers.n)
        add_file_step(
            call, concat("apply_patch ", shell_quote(join(headers, "\n")), ""),
            files);
    else if (patches.n)
        add_step(call, "", call->name, ".");
}

static void push_each(List *words, const char *option, List values) {
    while (values.n)
        push(words, concat(option, " ", shell_quote(shift(&values))));
}

static void add_search(ToolCall *call) {
    List patterns =
        extend(texts_at(call->input, PATTERN_KEYS), bare_texts(call->input));
    List places = or_usual_place(call, named_paths(call->input));
    List words = {0};
    const char *arguments;
    int i;

    if (!patterns.n)
        return;

    for (i = 0; i < COUNT(search_switches); i++)
        if (equal(member(call->input, search_switches[i].keys)->text, "true"))
            push(&words, search_switches[i].option);

    /* The others ignore case unless they are told not to. */
    if (equal(call->name, "Grep"))
        push_each(&words, "-t", texts_at(call->input, "type"));
    else
        push(&words, "-i");

    push_each(&words, "-e", patterns);
    push_each(&words, "-g", globs_in(call->input, call->tool->globs));
    push(&words, "--");
    arguments = join(extend(words, mapped(places, glob_word)), " ");

    add_step(call, concat("rg --hidden ", arguments, ""),
             concat(call->name, " ", arguments), ".");
    call->file = places.v[0];
}

static const Tool *tool_named(const char *name) {
    static const Tool unfamiliar = {"", TOOL_UNFAMILIAR, "", ""};
    int i;

    for (i = 0; i < COUNT(tools); i++)
        if (one_of(name, tools[i].names))
            return &tools[i];
    return &unfamiliar;
}

static void add_steps(ToolCall *call) {
    Use use = call->tool->use;

    if (use == TOOL_UNFAMILIAR || use == TOOL_RUNS)
        add_commands(call);
    if (use == TOOL_SEARCHES)
        add_search(call);
    else if (use == TOOL_PATCHES)
        add_patch(call);
    else if (use != TOOL_RUNS && use != TOOL_INERT)
        add_files(call);
    if (call->first)
        return;

    /* Claude's Monitor may watch an address in place of a command. */
    if (use != TOOL_UNFAMILIAR && use != TOOL_INERT &&
        !member(call->input, "ws")->key)
        die(format("the request for %s names no command or file", call->name));
    add_step(call, "",
             join(extend(list_of(call->name, END),
                         texts_at(call->input, SUBJECT_KEYS)),
                  " "),
             ".");
}

/* The request. The agents' shapes differ only in their keys. */

/* Cline wraps the name and the input in a map. Its command line sends both of
 * these, and only the first keeps the input's shape. */
static const Tree *tool_in(const Tree *request) {
    if (member(request, "tool_call")->key)
        return member(request, "tool_call");
    if (member(request, "preToolUse")->key)
        return member(request, "preToolUse");
    return request;
}

/* Such an event has its input among the request's own fields. */
static const Tree *fields_of_event(const Tree *request) {
    Tree *input = new_tree(TREE_MAP);
    const Tree *field;

    for (field = request->first; field; field = field->next) {
        if (one_of(field->key, "command cwd file_path")) {
            Tree *copy = new_tree(TREE_NULL);

            *copy = *field;
            copy->next = NULL;
            add_child(input, field->key, copy);
        }
    }
    return input;
}

/* Cursor sends an MCP tool's input as JSON in a string. */
static const Tree *input_of(const Tree *tool) {
    const Tree *input = member(tool, "tool_input toolArgs input parameters");
    const Tree *inner = NULL;

    if (!input->key)
        return fields_of_event(tool);
    if (input->type == TREE_STRING && *input->text == '{')
        inner = json_parse(input->text, JSON_STRICT, NULL);
    return inner ? inner : input;
}

/* An editor may have several folders open. A call belongs to the one that
 * holds its place, or else to the first. */
static const char *root_holding(const char *path, const Tree *roots) {
    const char *first = NULL;
    const Tree *root;

    for (root = roots->first; root; root = root->next) {
        if (*root->text != '/')
            continue;
        if (path && inside(path, clean_path(root->text)))
            return root->text;
        if (!first)
            first = root->text;
    }
    return first;
}

static ToolCall read_call(const Tree *request) {
    const Tree *roots = member(request, "workspace_roots workspaceRoots");
    const char *event = text_at(request, "hook_event_name");
    const char *cwd = text_at(request, "cwd");
    ToolCall call = {0};

    /* Cursor's events, such as beforeReadFile, stand for a tool. */
    call.name = text_at(tool_in(request), "tool_name name toolName");
    call.event = event;
    if (!*call.name && one_of(event, "before* SessionStart"))
        call.name = event;
    if (!*call.name)
        die("the request names no tool");

    call.tool = tool_named(call.name);
    call.input = input_of(tool_in(request));
    call.result = member(request, "tool_response tool_result toolResult");
    if (one_of(event, "Post* After* after* SessionStart") || call.result->key)
        add_step(&call, "", NULL, ".");
    else
        add_steps(&call);

    call.conversation =
        text_at(request, "session_id sessionId conversation_id taskId");
    call.cwd = *cwd == '/'
                   ? cwd
                   : or_else(root_holding(NULL, roots), current_directory());
    call.root = root_holding(
        clean_path(absolute(call.cwd, or_else(call.file, call.first->dir))),
        roots);
    return call;
}

static const Tree *receive_request(void) {
    const char *text =
        read_all(STDIN_FILENO, MAX_REQUEST_MIB * MIB, REFUSE_NUL);
    const Tree *request;
    SyntaxError error;

    if (!text && errno == EILSEQ)
        die("the request is not JSON: it holds a NUL byte");
    if (!text && errno == EFBIG)
        die(format("cannot read the request: it is over %d MiB",
                   MAX_REQUEST_MIB));
    must(text != NULL, "read", "the request");

    request = json_parse(text, JSON_STRICT, &error);
    if (!request)
        die(concat("the request is not JSON: ", error.cause, ""));
    return request;
}

/* The answer */

static NORETURN void answer(const char *form, const char *text) {
    const char *line =
        concat(replace(form, "TEXT", json_string(text)), "\n", "");

    _exit(write_text(STDOUT_FILENO, line) == 0 ? 0 : EXIT_DENIES);
}

static void refuse_for_error(const char *error) {
    answer(agent->hook->refuse, concat("Agent Quarantine refused this call: ",
                                       printable(error), ""));
}

/* Outside a session, a conversation stands for one: it has a log of its own,
 * and keeps its policy. Its workspace is where the agent was started, which
 * Claude Code says apart, as its directory follows each cd. Returns whether the
 * policy's files are news. */
static int stand_in_for_session(const ToolCall *call) {
    const char *project =
        equal(agent->name, "claude") ? variable("CLAUDE_PROJECT_DIR", "") : "";
    const char *id = *call->conversation ? call->conversation : agent->name;
    const char *hex = format("%06lx%06lx", hash(id, 0) >> 4 & 0xffffff,
                             hash(id, hash(id, 0)) >> 4 & 0xffffff);
    int is_news, opened;

    /* Cursor names its folders. It also runs the hooks in Claude Code's
     * settings, and there takes an ask for a yes. */
    if (agent->hook->ask && !call->root)
        session.where_to_ask = IN_AGENTS_DIALOG;
    session.hook_only = 1;

    locate(or_else(call->root, *project == '/' ? project : call->cwd), NULL);
    place.cwd = call->cwd;
    is_news = load_conversation_policy(hex);

    opened = open_log(NULL, hex);
    if (opened < 0)
        die(log_failure());
    if (opened)
        expire_state();
    return is_news;
}

static const char *policy_warning(void) {
    const PolicyFile *file;
    Buf out = {0};

    for (file = policy_files; file; file = file->next) {
        if (file->ignored.n)
            put(&out,
                concat("\nAgent Quarantine, to the user: ",
                       printable(shorten(distrust_of(file), 1000)), ".\n"));
        if (file->has_gone)
            put(&out,
                concat("\n", printable(file->path),
                       " has gone, but holds until this conversation ends.\n"));
    }
    return text_of(&out);
}

static Decision decide_step(const Step *step, const ToolCall *call) {
    Request request = {0};
    Decision decision;

    request.from = unknown_process();
    request.asker = "";
    request.tool = step->label;
    request.command.script = step->script;
    request.command.cwd = clean_path(absolute(call->cwd, step->dir));
    if (!session.hook_only)
        return ask_about_tool(&request, agent);

    decision = decide_tool_call(&request, agent);
    finish_backups(1);
    return decision;
}

/* After a tool has run. Claude Code wants a result back in the shape that it
 * had, so there the JSON itself is masked. The others take a text. */
static NORETURN void mask_result(const Tree *result) {
    const char *form = or_else(agent->hook->replace, "");
    const char *text = join(texts_at(result, RESULT_KEYS), "\n");
    List names = {0};

    if (strstr(form, "RESULT"))
        text =
            strchr(copy_n(result->start, result->end - result->start), ':') + 1;
    else if (!*text)
        text = *result->text ? result->text : join(texts_at(result, "*"), "\n");

    if (session.hook_only)
        learn_secret_values();
    else
        fetch_secret_values();
    text = masked(text, &names);
    if (!names.n || !*form)
        answer(agent->hook->pass, "");

    if (session.hook_only)
        log_masked(0, names);
    else
        report_masked(names);
    if (strstr(form, "RESULT"))
        _exit(write_text(STDOUT_FILENO,
                         concat(replace(form, "RESULT", text), "\n", "")) != 0);
    answer(form, text);
}

/* No hook can change what Claude Code's model sees of a command that fails. But
 * each command's shell first reads a file that this event may add to, and from
 * there starts itself again under `aq shim --mask`. Claude has by then applied
 * the person's permission rules to the command as it was written. */
static void mask_every_command(void) {
    const char *file = variable("CLAUDE_ENV_FILE", NULL);

    if (file && session.hook_only && policy.mask && place.self)
        write_file(
            file,
            format(
                "if [ -z \"${AQ_MASKING-}\" ] && [ -x %s ]; then AQ_MASKING=%s exec %s shim --mask --workspace %s -- "
                "\"${BASH:-$ZSH_ARGZERO}\" -c \"${BASH_EXECUTION_STRING-$ZSH_EXECUTION_STRING}\"; fi\n"
                "unset AQ_MASKING\n",
                shell_quote(place.self), session.id + strlen("aq_"),
                shell_quote(place.self), shell_quote(place.workspace)),
            O_APPEND, 0600);
}

/* It does not return. */
int hook(const Agent *of_agent) {
    const HookProtocol *protocol = of_agent->hook;
    Buf questions = {0};
    const Step *step;
    ToolCall call;
    int is_news;

    agent = of_agent;
    on_fatal = refuse_for_error;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* a log past the limit on a file's size */

    call = read_call(receive_request());
    is_news = !variable("AQ_SHIM_DIR", NULL) && stand_in_for_session(&call);

    if (equal(call.event, "SessionStart"))
        mask_every_command();
    if (call.result->key)
        mask_result(call.result);
    if (!call.first->label &&
        !*call.first->script) /* no tool is about to run */
        answer(protocol->pass, "");

    /* A yes to the agent's question runs every step, so none may be left. */
    for (step = call.first; step; step = step->next) {
        Decision decision = decide_step(step, &call);

        if (decision.outcome == AGENT_ASKS)
            put(&questions, decision.text);
        else if (decision.outcome != RUN)
            answer(protocol->refuse,
                   concat(decision.text, policy_warning(), ""));
    }

    if (questions.len)
        answer(protocol->ask,
               concat(text_of(&questions), policy_warning(), ""));
    if (is_news && *policy_warning())
        answer(protocol->notify, policy_warning());
    answer(protocol->pass, "");
}
