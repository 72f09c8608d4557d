/* libFuzzer targets for everything that reads outside text. They parse and
 * judge, but run nothing. A target that needs a file's static functions
 * includes that file, so each target is built apart. */
#if defined(FUZZ_hook)
#include "../../hook.c"
#elif defined(FUZZ_settings)
#include "../../install.c"
#elif defined(FUZZ_preflight)
#include "../../preflight.c"
#elif defined(FUZZ_values)
#include "../../mask.c"
#elif defined(FUZZ_log)
#include "../../report.c"
#else
#include "../../session.h"
#endif

#ifndef TARGET
#define TARGET fuzz_judge
#endif

typedef void Target(const char *text);

Target TARGET, fuzz_judge, fuzz_yaml, fuzz_json, fuzz_redact, fuzz_values,
    fuzz_channel;
int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);

static size_t input_size; /* NULs included */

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
static void check_verdict(const char *script, List argv) {
    Command command = {0};
    Verdict verdict;
    Summary summary;

    command.cwd = place.workspace;
    command.script = script;
    command.argv = argv;
    command.is_call = script != NULL;
    verdict = classify(&command);
    summary = summary_of(&verdict);
    expect(summary.rule_ids.n > 0);
    expect(!strchr(explain(&summary, "", or_else(script, join(argv, " "))),
                   '\033'));
}

void fuzz_judge(const char *text) {
    check_verdict(text, list_of(END));
    if (split(text, " ").n)
        check_verdict(NULL, split(text, " "));
}

void fuzz_yaml(const char *text) {
    SyntaxError error = {0};
    const Tree *tree = yaml_parse(text, &error);

    expect(!tree != !error.cause);
}

void fuzz_json(const char *text) {
    if (json_parse(text, JSON_STRICT, NULL))
        expect(json_parse(text, JSON_RELAXED, NULL) != NULL);
    check_quoting(text);
}

void fuzz_redact(const char *text) {
    loggable_arguments(split(text, " "));
    check_quoting(loggable(text));
}

/* Each message that is taken has a field, and shortens what is left. */
void fuzz_channel(const char *bytes) {
    Inbox inbox = {0};
    size_t before;

    inbox.bytes = copy_n(bytes, input_size);
    inbox.len = input_size;
    for (before = inbox.len; take_message(&inbox).n; before = inbox.len)
        expect(inbox.len < before);
}

#ifdef FUZZ_values
/* The text is read as a secret file, and is then printed. No value that was
 * learnt is printed back, whatever follows it, and it makes no difference where
 * the output is split. */
void fuzz_values(const char *text) {
    size_t split_at = input_size ? hash(text, 0) % input_size : 0;
    Buf whole = {0}, parts = {0};
    size_t taken;
    int i;

    forget_items(&secret_values);
    free(known.seen.entries);
    free((void *)known.sorted);
    memset(&known, 0, sizeof known);

    learn_from_text(text, ".env", 1);
    learn_examples(text);

    for (i = 0; i < secret_values.n; i++) {
        Buf out = {0};

        mask_bytes(copy_n(secret_values.v[i], strlen(secret_values.v[i]) + 1),
                   strlen(secret_values.v[i]) + 1, 1, &out, NULL);
        expect(starts_with(out.s, "[REDACTED:"));
    }

    mask_bytes(text, input_size, 1, &whole, NULL);
    taken = mask_bytes(copy_n(text, split_at), split_at, 0, &parts, NULL);
    expect(taken <= split_at);
    mask_bytes(text + taken, input_size - taken, 1, &parts, NULL);
    expect(whole.len == parts.len && memcmp(whole.s, parts.s, whole.len) == 0);

    add_secret_value("ghp_", "");
    add_secret_value("-----BEGIN ", "");
    mask_bytes(text, input_size, 1, &whole, NULL);
}
#endif

#ifdef FUZZ_log
/* No logged text reaches the report as a control character. */
void fuzz_log(const char *text) {
    const Tree *event = json_parse(text, JSON_STRICT, NULL);
    int i;

    if (!rows)
        rows = keep_zeros(OPEN_ROWS * sizeof *rows);
    if (event)
        take_event(event);
    for (i = 0; i < SECTION_COUNT; i++)
        if (sections[i].file)
            rewind(sections[i].file);
    expect(
        !strchr(concat(as_code(text), as_cell(text), as_prose(text)), '\033'));
}
#endif

#ifdef FUZZ_hook
static jmp_buf refused;

static void leave_target(const char *message) {
    expect(*message);
    longjmp(refused, 1);
}

/* A request is an error, or gives the decision something to settle. */
void fuzz_hook(const char *text) {
    const Tree *request = json_parse(text, JSON_STRICT, NULL);
    const Step *step;
    ToolCall call;

    agent = agent_named("gemini");
    on_fatal = leave_target;
    if (!request || setjmp(refused))
        return;

    call = read_call(request);
    expect(call.first && *call.cwd == '/');
    for (step = call.first; step; step = step->next)
        check_verdict(step->script, list_of(END));
}
#endif

#ifdef FUZZ_settings
/* Installing a hook and taking it out again changes no byte. */
void fuzz_settings(const char *text) {
    Settings before = settings_in(agent_named("claude"), text);
    Settings after;

    if (before.fault || before.command)
        return;

    after = settings_in(before.agent, with_hook(before));
    expect(!after.fault && after.command);
    expect(equal(without_hook(after), before.text) || strstr(text, OWN_COLON));
}
#endif

#ifdef FUZZ_preflight
/* The first byte picks the reader and the file's name. */
void fuzz_preflight(const char *text) {
    int choice = (unsigned char)*text;
    Reader *reader = readers[choice / 2 % COUNT(readers)].reader;

    root = place.workspace;
    begin_file(absolute(root, choice % 2 ? "package.json" : "a.toml"),
               strlen(text));
    if (choice && reader)
        reader(text + 1);

    while (hazard_count) {
        const Hazard *hazard = &hazards[--hazard_count];

        expect(hazard->line >= 0 &&
               json_parse(json_of(hazard), JSON_STRICT, NULL));
        free((char *)hazard->file);
        free((char *)hazard->detail);
    }
}
#endif

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
    Mark mark;

    if (!place.self) {
        locate("/home/dev/proj", "/home/dev/proj");
        place.self = "/usr/bin/aq";
    }

    mark = arena_mark();
    input_size = size;
    TARGET(copy_n((const char *)data, size));
    arena_release(mark);
    return 0;
}
