/* Programs that print a path which follows from their arguments, and those that
 * find a process or signal it. */
#define INSIDE_JUDGE
#include "judge.h"

static const char *make_temporary(const Call *call) {
    const char *path = or_else(operand(call, 0), "tmp.XXXXXX");
    List dirs = values_of(call, "-p --tmpdir");

    if (dirs.n)
        path = absolute(dirs.v[0], path);
    else if (!operand(call, 0) || has(call, "-t --tmpdir"))
        path = absolute(place.tmp, path);

    affect(PATH_APPENDED, path);
    return path;
}

/* What a listing names is known as far as its globs say. */
static const char *listing(const Call *call) {
    List names = slice(call->operands, call->named);
    Buf lines = {0};

    if (!names.n)
        return ANY_TEXT;
    if (equal(call->name, "git"))
        names = mapped(names, files_of_pathspec);

    for (; names.n && matches(base_name(names.v[0]), "*.*"); shift(&names))
        put(&lines, concat(as_glob(names.v[0]), "\n", ""));
    if (names.n)
        put(&lines, ANY_TEXT);
    return text_of(&lines);
}

static const char *printed_path(const Call *call) {
    const char *path = or_else(operand(call, 0), ".");

    if (equal(call->name, "mktemp"))
        return make_temporary(call);
    if (equal(call->name, "basename"))
        return replace(base_name(path), or_else(operand(call, 1), ""), "");
    if (equal(call->name, "dirname"))
        return strpbrk(base_name(path), UNRESOLVED) ? ANY_TEXT : dir_name(path);
    if (one_of(call->name, "pwd realpath readlink"))
        return resolve(path);
    if (one_of(call->name, "which command"))
        return absolute("/usr/bin", path);

    if (!call->named || !equal(call->operands.v[0], "rev-parse"))
        return listing(call);
    if (has(call, "--show-toplevel") && is_in_workspace(resolve(".")))
        return place.workspace;

    /* A revision is some word, but is neither an option nor a file. */
    return one_of(path, "HEAD* @* origin/* main master") ? ANY_NUMBER
                                                         : ANY_TEXT;
}

void do_path_text(Call *call) {
    emit(concat(printed_path(call), "\n", ""));
}

/* Of kill's arguments only the first can be a signal. After it, -1 is every
 * process and -N a group. */
static int is_our_process(const char *word, int is_first) {
    if (is_first || *word != '-')
        return listed(place.processes, word);
    return equal(word, "-1") || listed(place.processes, word + 1);
}

static int names_supervisor(const Call *call) {
    int i;

    for (i = 1; i < call->argv.n; i++) {
        const char *word = as_text(call->argv.v[i]);

        if (one_of(word, "aq ^aq* */aq *quarantine*") ||
            matches(word, "aq run*"))
            return 1;
        if (equal(call->name, "kill") && is_our_process(word, i == 1))
            return 1;
    }
    return 0;
}

static int names_own_jobs(const Call *call) {
    List words = slice(call->argv, 1);

    if (words.n && *words.v[0] == '-')
        shift(&words);
    while (words.n && *words.v[0] == '%')
        shift(&words);
    return !words.n && equal(call->name, "kill");
}

void do_kill(Call *call) {
    int sends_nothing = one_of(call->argv.v[1], "-0 -l");

    if (one_of(call->name, "pgrep pidof"))
        emit(names_supervisor(call) ? "aq\n" : ANY_TEXT);
    else if (sends_nothing || names_own_jobs(call))
        call->rule = READ_ONLY;
    else if (names_supervisor(call))
        note(TAMPER, "it signals the supervisor", 0);
}
