/* The judge's entry: a request goes in, and a verdict comes out. judge.h is the
 * map of the rest. */
#define INSIDE_JUDGE
#include "judge.h"

static void begin(const Command *request) {
    memset(&judge, 0, sizeof judge);
    memset(&at, 0, sizeof at);
    judge.request = request;
    judge.last_work = work_done;
    at.program = "sh";
}

Verdict classify(const Command *request) {
    List argv = mapped(request->argv, from_outside);

    begin(request);
    find_worktrees();

    set_variable("TMPDIR", place.tmp, EXPORTED);
    set_variable("SHELL", "/bin/sh", EXPORTED);
    set_variable("HOME",
                 or_else(or_else(request->home, place.given_home), ANY_TEXT),
                 EXPORTED);
    set_variable("PWD", from_outside(request->cwd), EXPORTED);

    if (request->script) {
        run_script(from_outside(request->script));
    } else {
        if (request->path)
            argv.v[0] = from_outside(request->path);
        run_program(argv, UNKNOWN);
    }

    /* Each rename is also two of the changes. */
    if (judge.verdict.renames.n == judge.verdict.changes.n)
        judge.verdict.changes.n = 0;
    else
        judge.verdict.renames.n = 0;

    if (!judge.verdict.findings)
        note(READ_ONLY, NULL);
    return judge.verdict;
}

/* For the watch, which has chosen the rule. */
Verdict judge_access(RuleId rule, const char *path, const char *program) {
    Verdict verdict = {0};
    Finding *finding = alloc(sizeof *finding);

    finding->rule = rule;
    finding->action = policy.actions[rule];
    finding->risk = rules[rule].risk;
    finding->program = program;
    finding->detail = shown_path(path);
    if (finding->action == ASK)
        finding->grant = concat(rules[rule].id, ": ", path_scope(rule, path));

    verdict.findings = finding;
    return verdict;
}

Action action_of(const Verdict *verdict) {
    Action action = verdict->findings ? ALLOW : BLOCK;
    const Finding *finding;

    for (finding = verdict->findings; finding; finding = finding->next)
        action = stricter(action, finding->action);
    return action;
}

const char *shell_script(List argv) {
    static const Command none;
    Call call = {0};

    begin(&none);
    call.argv = argv;
    call.name = "sh";
    call.program = find_program_row(call.name);
    read_call(&call);
    return has(&call, "-c") ? operand(&call, 0) : NULL;
}
