/* Checks the tables of programs. `table words` names each row that is
 * malformed. `table labels FILE...` names each labelled command that gets
 * another verdict, and `table examples FILE...` each row that none of the rest
 * chooses. */

/* The judge's own choice of a row, with a record of it. */
#define choose_form choose_form_unrecorded
#include "../../forms.c" /* NOLINT(bugprone-suspicious-include) */
#undef choose_form

#define MAX_ROWS 2048

static const Program *chosen[MAX_ROWS];
static int chosen_count;
static int offences;

void choose_form(Call *call);

static int was_chosen(const Program *row) {
    int i;

    for (i = 0; i < chosen_count; i++)
        if (chosen[i] == row)
            return 1;
    return 0;
}

void choose_form(Call *call) {
    const Program *row;

    choose_form_unrecorded(call);
    row = call->form ? call->form : call->program;
    if (!was_chosen(row) && chosen_count < MAX_ROWS)
        chosen[chosen_count++] = row;
}

static void offend(const Program *row, const char *what) {
    const Program *program = row;

    while (is_form(program) || !*program->names)
        program--;

    printf("%s", up_to(program->names, " "));
    if (row != program)
        printf(" %s", row->names);
    printf(": %s\n", what);
    offences++;
}

static void check_names(const Program *row) {
    List names = split(row->names, " ");

    while (names.n) {
        const char *name = shift(&names);

        if (find_row(replace(name, "*", "0")) != row)
            offend(row, concat(name, " is not found by its name", ""));
    }
}

/* Only the first clause that lists an option holds, so a second is a slip. */
static void check_options(const Program *row, const Usage *usage) {
    int i;

    for (i = 0; i < usage->clause_count; i++) {
        const Clause *clause = &usage->clauses[i];
        List options = split(up_to(clause->options, ";"), " ");

        while (options.n) {
            const char *option = shift(&options);

            if (!one_of(option, "-* +*") || !option[1] ||
                matches(option, "-[*") != matches(option, "-[*]"))
                offend(row, concat(option, " is no option", ""));
            else if (clause->meaning <= FLAGS && !strpbrk(option, "[*") &&
                     meaning_of(usage, option) != clause->meaning)
                offend(row, concat(option, " has two meanings", ""));
        }
    }
}

static void check_words(const Program *row) {
    Usage usage;

    read_usage(row, &usage);
    if (usage.fault)
        offend(row, format("malformed at '%.30s'", usage.fault));
    else
        check_options(row, &usage);

    if (!is_form(row))
        check_names(row);
}

static void check_chosen(const Program *row) {
    if (!was_chosen(row))
        offend(row, "no example chooses this row");
}

static void check_rows(void (*check)(const Program *)) {
    const Program *const *table;
    const Program *row;

    for (table = tables; *table; table++)
        for (row = *table; row->names; row++)
            if (*row->names)
                check(row);
}

/* The label is "@ ACTION RULE". */
static int agrees(const char *command, List label) {
    static const char *const actions[] = {"allow", "ask", "block"};
    static const Action meanings[] = {ALLOW, ASK, BLOCK};
    Request request = {0};
    Verdict verdict;
    const Finding *finding;
    int i;

    request.script = replace(command, "<NL>", "\n");
    request.cwd = place.workspace;
    request.is_call = 1;
    verdict = classify(&request);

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

    policy_reset();
    locate("/home/dev/proj", "/home/dev/proj");
    for (i = 2; i < argc; i++)
        judge_examples(argv[i], equal(argv[1], "labels"));

    if (equal(argv[1], "words"))
        check_rows(check_words);
    if (equal(argv[1], "examples"))
        check_rows(check_chosen);
    return offences > 0;
}
