/* libFuzzer targets for everything that reads outside text. The variable TARGET
 * names one. They parse and judge, but run and write nothing. */
#include "../../commands.h"

typedef void Target(const char *text);

static size_t input_size; /* NULs included */

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);

static void expect(int holds) {
    if (!holds)
        abort();
}

/* Any text must come out as JSON that parses, and UTF-8 must come back. */
static void check_quoting(const char *text) {
    const char *json = json_string(text);
    const Tree *tree = json_parse(json, JSON_STRICT, NULL);

    expect(tree && (strstr(json, "\\ufffd") || equal(tree->text, text)));
}

/* A verdict has a rule, and no text of the command can steer a terminal. */
static void check_verdict(const Request *request, const char *shown) {
    Verdict verdict = classify(request);
    Account account = account_of(&verdict);

    expect(account.rule_ids.n > 0);
    expect(!strchr(explain(&account, "", shown), '\033'));
}

static void check_script(const char *script) {
    Request request = {0};

    request.cwd = place.workspace;
    request.script = script;
    request.is_call = 1;
    check_verdict(&request, script);
}

static void fuzz_judge(const char *text) {
    Request request = {0};

    check_script(text);

    request.cwd = place.workspace;
    request.argv = split(text, " ");
    if (request.argv.n)
        check_verdict(&request, text);
}

static void fuzz_yaml(const char *text) {
    SyntaxError error = {0};
    const Tree *tree = yaml_parse(text, &error);

    expect(!tree != !error.cause);
}

static void fuzz_json(const char *text) {
    if (json_parse(text, JSON_STRICT, NULL))
        expect(json_parse(text, JSON_RELAXED, NULL) != NULL);
    check_quoting(text);
}

static void fuzz_redact(const char *text) {
    redact_arguments(split(text, " "));
    check_quoting(loggable(text));
}

/* What is read from a log can be written as an event again. */
static void fuzz_log(const char *text) {
    Event event = read_event(text);

    if (event.type != EVENT_DAMAGED && event.type != EVENT_FOREIGN)
        expect(read_event(event_line(&event, "id")).type == event.type);
}

/* A request is an error, or gives the decision something to settle. */
static void fuzz_hook(const char *text) {
    HookRequest request = read_hook_request(text);
    const Step *step;

    if (request.error)
        return;

    expect(request.steps != NULL);
    expect(!request.cwd || *request.cwd == '/');
    for (step = request.steps; step; step = step->next)
        check_script(step->script);
}

/* Installing a hook and taking it out again changes no byte. */
static void fuzz_settings(const char *text) {
    static const HookEvent events[] = {
        {"PreToolUse", "{\n\t\"hooks\": [{\"command\": AQ}]\n}"}, {NULL, NULL}};
    HookSettings settings = {"claude", NULL, events, 0};

    settings.text = text;
    if (fault_of_settings(&settings) || installed_command(&settings))
        return;

    settings.text = with_hook(settings);
    expect(!fault_of_settings(&settings) && installed_command(&settings));
    expect(equal(without_hook(settings), text));
}

/* A query that is accepted has all that the supervisor will use of it. */
static void fuzz_channel(const char *bytes) {
    Buf in = {0};
    List message;

    put_n(&in, bytes, input_size);
    for (message = take_message(&in); message.n; message = take_message(&in)) {
        Query query = read_query(message);

        if (query.kind == QUERY_COMMAND) {
            expect(query.ticket && query.token && query.request.argv.n > 0);
            check_verdict(&query.request, join(query.request.argv, " "));
        } else if (query.kind == QUERY_TOOL) {
            expect(query.ticket && query.call.agent && query.call.cwd);
            check_script(query.call.script);
        } else if (query.kind == QUERY_EXIT) {
            check_quoting(query.command);
        }
    }
}

/* These stand in for preflight-hazards.c, which would keep every finding.
 * Some work is refused, so that readers are also cut off midway. */

const char *scanned_file;

void report_hazard(HazardKind kind, int line, const char *detail) {
    expect(kind <= NOT_SCANNED && line >= 0 && detail);
}

const char *path_beside(const char *name) {
    return absolute(place.workspace, name);
}

unsigned long work_left(void) {
    return 1000000;
}

int affords(size_t script_length, int line) {
    return script_length < 1024 && line < 64;
}

/* The first byte picks the reader and the file's name. */
static void fuzz_preflight(const char *text) {
    static FileReader *const readers[] = {
        read_instructions,   read_settings,    read_sections,
        read_startup_script, read_binding_gyp, read_tasks,
        read_dev_container,  read_yaml,        read_makefile,
        read_dockerfile,     read_script,      read_program};
    int choice = (unsigned char)*text;

    if (!choice)
        return;
    scanned_file = choice % 2 ? "package.json" : "a.toml";
    readers[choice / 2 % COUNT(readers)](text + 1);
}

static Target *target_named(const char *name) {
    static const struct {
        const char *name;
        Target *function;
    } targets[] = {{"judge", fuzz_judge},
                   {"yaml", fuzz_yaml},
                   {"json", fuzz_json},
                   {"redact", fuzz_redact},
                   {"log", fuzz_log},
                   {"hook", fuzz_hook},
                   {"settings", fuzz_settings},
                   {"channel", fuzz_channel},
                   {"preflight", fuzz_preflight}};
    int i;

    for (i = 0; i < COUNT(targets); i++)
        if (equal(name, targets[i].name))
            return targets[i].function;
    die(concat("there is no target ", name, ""));
}

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
    static Target *target;
    Mark mark;

    if (!target) {
        target = target_named(variable("TARGET", "judge"));
        locate("/home/dev/proj", "/home/dev/proj");
        place.self = "/usr/bin/aq";
    }

    mark = arena_mark();
    input_size = size;
    target(copy_n((const char *)data, size));
    arena_release(mark);
    return 0;
}
