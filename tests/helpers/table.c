/* Checks the table of programs. `table words` names each row that is
 * malformed. `table labels FILE...` names each labelled command that gets
 * another verdict, and `table examples FILE...` each row that none of the rest
 * chooses. */

/* The judge's own choice of a row, with a record of it. */
#define read_call read_call_unrecorded
#include "../../arguments.c" /* NOLINT(bugprone-suspicious-include) */
#undef read_call

#define MAX_ROWS 2048

static const Row *chosen[MAX_ROWS];
static int chosen_count;
static int offences;

void read_call(Call *call);

static int was_chosen(const Row *row) {
    int i;

    for (i = 0; i < chosen_count; i++)
        if (chosen[i] == row)
            return 1;
    return 0;
}

void read_call(Call *call) {
    read_call_unrecorded(call);
    if (!was_chosen(call->row) && chosen_count < MAX_ROWS)
        chosen[chosen_count++] = call->row;
}

static void offend(const Row *row, const char *what) {
    const Row *program = row;

    while (program->kind != PROGRAM)
        program--;

    printf("%s", up_to(program->names, " "));
    if (row != program)
        printf(" %s", row->names);
    printf(": %s\n", what);
    offences++;
}

/* Only the first row that lists an option holds, so a second is a slip. */
static void check_words(const Row *row) {
    int lists_options = is_option_row(row) || row->kind == WITH;
    List names = split(row->names, " ");
    const Row *owner = row;

    while (is_option_row(owner))
        owner--;

    while (names.n) {
        const char *name = shift(&names);

        if (row->kind == PROGRAM &&
            find_program_row(replace(name, "*", "0")) != row)
            offend(row, concat(name, " is not found by its name", ""));
        if (lists_options != one_of(name, "-* +o +O " FIRST_OPERAND) &&
            *name != '+')
            offend(row, concat(name, " is in the wrong kind of row", ""));
        if (ROLE_OF(row->kind) < PROGRAM && !strpbrk(name, "[*") &&
            row_listing(owner, name) != row)
            offend(row, concat(name, " has two meanings", ""));
    }
}

static void check_chosen(const Row *row) {
    if (!is_option_row(row) && !was_chosen(row))
        offend(row, "no example chooses this row");
}

static void check_rows(void (*check)(const Row *)) {
    const Row *row;

    for (row = program_table; row->kind != LAST_ROW; row++)
        check(row);
}

static int is_sessions_file(const char *path) {
    return strstr(path, "made") != NULL;
}

static int is_sessions_process(long pid) {
    return pid == 4242;
}

/* Whether it asks, and each of its asks has the flag. */
static int all_have(const Verdict *verdict, int flag) {
    const Finding *finding = verdict->findings;

    while (finding && (finding->action == ALLOW || finding->flags & flag))
        finding = finding->next;
    return !finding && action_of(verdict) == ASK;
}

/* The label is "@ ACTION RULE", or for a call in a session "@ [not] FLAG" or
 * "@ ACTION session". */
static int agrees(const char *command, List label) {
    static const char *const actions[] = {"allow", "ask", "block"};
    static const Action meanings[] = {ALLOW, ASK, BLOCK};
    Command request = {0};
    Verdict verdict;
    const Finding *finding;
    int i;

    request.script = replace(command, "<NL>", "\n");
    request.cwd = place.workspace;
    request.is_call = 1;
    if (any_of(label, "everyday unknown-yet session")) {
        request.session_made = is_sessions_file;
        request.session_started = is_sessions_process;
    }
    verdict = classify(&request);

    if (any_of(label, "everyday unknown-yet"))
        return all_have(&verdict,
                        listed(label, "everyday") ? EVERYDAY : UNKNOWN_YET) !=
               listed(label, "not");
    if (listed(label, "session"))
        label.n = 2;

    for (i = 0; i < COUNT(actions); i++)
        if (equal(label.v[1], actions[i]) !=
            (action_of(&verdict) == meanings[i]))
            return 0;
    for (finding = verdict.findings; finding; finding = finding->next)
        if (label.n < 3 || equal(label.v[2], rules[finding->rule].id))
            return 1;
    return 0;
}

static void judge_examples(const char *file, int names_them) {
    const char *text = read_file(file, MIB, REFUSE_NUL);
    List label = {0};
    List lines;

    must(text != NULL, "read", file);
    for (lines = split(text, "\n"); lines.n; shift(&lines)) {
        const char *line = *lines.v;
        int chosen_before = chosen_count;

        if (*line == '@')
            label = split(line, " ");
        if (strchr("@#", *line) || (label.n > 1 && agrees(line, label)))
            continue;

        chosen_count = chosen_before;
        if (names_them) {
            printf("not %s: %s\n", join(slice(label, 1), " "), line);
            offences++;
        }
    }
}

int main(int argc, char **argv) {
    int i;

    locate("/home/dev/proj", "/home/dev/proj");
    for (i = 2; i < argc; i++)
        judge_examples(argv[i], equal(argv[1], "labels"));

    if (equal(argv[1], "words"))
        check_rows(check_words);
    if (equal(argv[1], "examples"))
        check_rows(check_chosen);
    return offences > 0;
}
