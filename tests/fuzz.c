/* libFuzzer targets. TARGET names one: judge, yaml, json, redact or detect. Nothing is run. */
#include "../aq.h"

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);

/* Whatever the text, the writer's output must parse, and valid UTF-8 must come back the same. */
static void check_json(const char *text) {
    const char *json = json_string(text);
    const Node *tree = json_parse(json, 0);
    if (!tree || (!strstr(json, "\\ufffd") && !equal(tree->text, text)))
        abort();
}

static void fuzz_judge(const char *text) {
    Request request = {0};
    Verdict verdict;
    request.cwd = place.workspace;
    request.script = text;
    request.is_call = 1;
    verdict = classify(&request);
    if (!verdict.rule_ids.n || strchr(explain(&verdict, "", text), '\033'))
        abort();
    request.script = NULL;
    request.argv = split(text, " ");
    if (request.argv.n)
        classify(&request);
}

/* Stands in for preflight.c, which is left out. */
const char *scanned_file;
void report_finding(const char *id, int line, const char *detail) {
    if (!id || line < 0 || !detail)
        abort();
}

/* Refuses some scripts and lines, so that readers are also cut off midway. */
int affords(size_t script_length, int line) {
    return script_length < 1024 && line < 64;
}

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
    static FileReader *const readers[] = {read_instructions, read_settings, read_sections,
                                          read_envrc,        read_yaml,     read_makefile,
                                          read_dockerfile,   read_script,   read_program};
    const char *target = variable("TARGET", "judge"), *text;
    Mark mark;
    if (!place.workspace)
        locate("/home/dev/proj", "/home/dev/proj");
    mark = arena;
    text = copy_n((const char *)data, size);
    if (equal(target, "judge")) {
        fuzz_judge(text);
    } else if (equal(target, "yaml")) {
        if (!yaml_parse(text) == !reader.error)
            abort();
    } else if (equal(target, "json")) {
        if (json_parse(text, 0) && !json_parse(text, 1))
            abort();
        check_json(text);
    } else if (equal(target, "redact")) {
        List words = split(text, " ");
        redact_arguments(words);
        check_json(loggable(text));
    } else if (*text) {
        scanned_file = *text & 1 ? "package.json" : "a.toml";
        readers[(unsigned char)*text / 2 % COUNT(readers)](text + 1, 1);
    }
    arena_release(mark);
    return 0;
}
