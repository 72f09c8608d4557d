/* Lists, pipelines, branches and loops. Every command is judged, whether or not
 * it would be reached; what is in doubt is only the state that it leaves. */
#define INSIDE_JUDGE
#include "judge.h"

#define MAX_ROUNDS 12

static void walk(const ShCommand *command);

/* Code that may not run. */
typedef struct {
    Moment start;
    size_t printed;
} Branch;

static Branch open_branch(void) {
    Branch branch;

    branch.start = judge.now;
    branch.printed = judge.output ? judge.output->len : 0;
    sh.branches++;
    return branch;
}

static const Loss *close_branch(Branch branch) {
    sh.branches--;
    if (judge.output && judge.output->len != branch.printed)
        sh.unsure_output = 1;
    return blur_since(branch.start);
}

static void walk_branch(const ShCommand *list) {
    Branch branch = open_branch();

    walk_list(list);
    close_branch(branch);
}

typedef void Walker(const ShCommand *command);

static void walk_in_subshell(Walker *walker, const ShCommand *command) {
    Moment start = judge.now;
    const struct Trap *outer_traps = sh.traps;

    sh.branches++;
    walker(command);
    run_traps(outer_traps);
    sh.branches--;
    undo_since(start);
}

/* Runs a script in a subshell and returns its output, as $(...) does. */
const char *capture(const ShCommand *script, const char *input) {
    Buf *outer_output = judge.output;
    const char *outer_input = judge.input;
    Buf output = {0};
    int outer_unsure = sh.unsure_output;

    sh.unsure_output = 0;
    judge.output = &output;
    judge.input = input;
    walk_in_subshell(walk_list, script);
    judge.output = outer_output;
    judge.input = outer_input;

    while (output.len && output.s[output.len - 1] == '\n')
        output.s[--output.len] = '\0';
    if (sh.unsure_output && output.len)
        put(&output, MAY_LACK);
    sh.unsure_output = outer_unsure;
    return text_of(&output);
}

/* bash runs the last command of a pipeline in a subshell, and zsh does not. */
static void walk_last_of_pipeline(const ShCommand *command) {
    Moment start = judge.now;
    const struct Trap *outer_traps = sh.traps;

    sh.branches++;
    walk(command);
    sh.branches--;

    if ((judge.now == start && sh.traps == outer_traps) || reads_as_zsh())
        return;
    run_traps(outer_traps);
    undo_since(start);
}

static void walk_pipeline(const ShCommand *command) {
    Buf *final_output = judge.output;
    int was_unsure = sh.unsure_output;
    Buf piped;

    sh.unsure_output = 0;
    for (; command->next && can_afford(0); command = command->next) {
        memset(&piped, 0, sizeof piped);
        judge.output = &piped;
        walk_in_subshell(walk, command);
        judge.input = text_of(&piped);
        sh.fresh_input = !sh.unsure_output;
    }

    judge.output = final_output;
    sh.unsure_output |= was_unsure;
    walk_last_of_pipeline(command);
}

/* Only the first condition surely runs. */
static void walk_if(const ShClause *clause) {
    walk_list(clause->condition);
    walk_branch(clause->body);

    for (clause = clause->next; clause; clause = clause->next) {
        Branch branch = open_branch();

        walk_list(clause->condition);
        walk_branch(clause->body);
        close_branch(branch);
    }
}

static List expand_texts(const ShWord *word) {
    List texts = {0};

    for (; word; word = word->next)
        push(&texts, expand_text(word));
    return texts;
}

static void walk_case(const ShCommand *command) {
    const ShClause *clause;

    expand_texts(command->words);
    for (clause = command->clauses; clause; clause = clause->next) {
        Branch branch = open_branch();

        expand_texts(clause->patterns);
        walk_list(clause->body);
        close_branch(branch);
    }
}

/* The item is the value of the loop's variable, or the line that it reads, or
 * NULL. */
static void walk_round(const ShCommand *loop, const char *item) {
    Moment start = judge.now;

    if (loop->type == SH_WHILE) {
        if (item) {
            judge.input = item;
            sh.fresh_input = 1;
        }
        walk_list(loop->clauses->condition);
        mark_jump(OUT_OF_LOOP, 1);
        walk_list(loop->clauses->body);
    } else {
        sets_variable(concat(loop->name, "=", item), 0);
        walk_list(loop->body);
    }
    land_jumps(start, OUT_OF_LOOP, 0);
}

static const Loss *walk_doubtful_round(const ShCommand *loop,
                                       const char *item) {
    Branch branch = open_branch();

    walk_round(loop, item);
    return close_branch(branch);
}

/* While an outer loop is gone through again, an inner one forgets at once what
 * it lost the time before. Otherwise their rounds would multiply. */
static void walk_any_number_of_rounds(const ShCommand *loop, const char *item) {
    const char *key = format("%p", (const void *)loop);
    const Loss **before = map_entry(&sh.loops, key, sizeof(Loss *));
    const Loss *loss;
    int rounds = 1;

    for (loss = *before; loss && sh.repeating; loss = loss->next)
        set_cell(loss->cell, either_of(text_in(loss->cell), ANY_TEXT));

    /* A round may see what the one before it changed. When one loses nothing,
     * it stands for all that follow. */
    loss = walk_doubtful_round(loop, item);
    if (loss)
        *before = loss;

    sh.repeating++;
    for (; loss && rounds < MAX_ROUNDS && spend(COMMANDS, 0); rounds++)
        loss = walk_doubtful_round(loop, item);
    sh.repeating--;

    if (loss && rounds == MAX_ROUNDS)
        not_modelled("a loop whose variables do not settle");
}

/* `while read` over input that nothing else has read takes it line by line. */
static List lines_to_read(const ShCommand *condition) {
    const ShWord *word = condition->words;
    List none = {0};

    while (word && word->assigns)
        word = word->next;
    if (condition->type != SH_SIMPLE || condition->redirects ||
        !equal(sh_leading_text(word), "read") || !sh.fresh_input ||
        !is_known(judge.input) || matches(as_written(condition), "* -*d*") ||
        strchr(judge.input, '\\') || strstr(judge.input, "\n\n"))
        return none;
    return split(judge.input, "\n");
}

static List items_of_loop(const ShCommand *loop) {
    List items = expand_words(loop->words);

    if (loop->type == SH_WHILE)
        return lines_to_read(loop->clauses->condition);
    if (loop->type == SH_SELECT || !items.n)
        return list_of(taint_of(join(items, "")), END);
    return items;
}

/* An item that is known takes one round. */
static void walk_loop(const ShCommand *loop) {
    List items = items_of_loop(loop);
    int reads_lines = loop->type == SH_WHILE && items.n;
    Moment start = judge.now;

    if (loop->name && !is_shell_name(loop->name)) {
        not_modelled("a loop over what is no variable");
        walk_branch(loop->body);
        return;
    }

    sh.branches++;
    if (!items.n)
        walk_any_number_of_rounds(loop, NULL);

    while (items.n && spend(COMMANDS, 0) && can_afford(0)) {
        const char *item = shift(&items);

        if (reads_lines || strpbrk(item, UNRESOLVED GLOBS ANY_FILE))
            walk_any_number_of_rounds(loop, item);
        else
            walk_round(loop, item);
    }

    /* The last read finds no line, and sets its variables all the same. */
    if (reads_lines) {
        judge.input = ANY_TEXT;
        walk_branch(loop->clauses->condition);
    }
    sh.branches--;
    land_jumps(start, OUT_OF_LOOP, 1);
}

static void walk_by_type(const ShCommand *command) {
    switch (command->type) {
    case SH_SIMPLE:
        walk_simple(command);
        break;
    case SH_TEST:
        evaluate_test(expand_texts(command->words));
        break;
    case SH_ARITHMETIC:
        evaluate(expand_text(command->words));
        break;
    case SH_PIPELINE:
        walk_pipeline(command->body);
        break;
    case SH_GROUP:
        walk_list(command->body);
        break;
    case SH_SUBSHELL:
        walk_in_subshell(walk_list, command->body);
        break;
    case SH_IF:
        walk_if(command->clauses);
        break;
    case SH_CASE:
        walk_case(command);
        break;
    case SH_FOR:
    case SH_SELECT:
    case SH_WHILE:
        walk_loop(command);
        break;
    case SH_FUNCTION:
        define_function(command);
        break;
    }
}

/* Sends the command's output where its redirections say. */
static void walk_redirected(const ShCommand *command) {
    Buf *outer_output = judge.output;
    Buf output = {0};
    int appends = 0;
    const char *file = redirect(command, &appends);

    if (command->type == SH_SIMPLE || file)
        judge.output = &output;
    walk_by_type(command);
    judge.output = outer_output;

    if (judge.sink)
        emit(capture(judge.sink, text_of(&output)));
    if (!file || one_of(file, "/dev/stdout /dev/fd/1"))
        emit(text_of(&output));
    else if (!starts_with(file, "/dev/"))
        remember(resolve(file), text_of(&output), appends);
}

/* A command is not run if its file cannot be opened. */
static int may_be_skipped(const ShCommand *command) {
    const ShRedirect *redirect = command->redirects;

    for (; redirect; redirect = redirect->next) {
        int opens_a_file =
            redirect->type == SH_WRITE || redirect->type == SH_APPEND ||
            redirect->type == SH_READ || redirect->type == SH_READ_WRITE;

        if (opens_a_file &&
            !starts_with(sh_leading_text(redirect->word), "/dev/"))
            return 1;
    }
    return 0;
}

static int can_walk(const ShCommand *command) {
    int counts = command->type == SH_SIMPLE || command->type == SH_TEST ||
                 command->type == SH_ARITHMETIC;

    return spend(COMMANDS, counts) && spend(BYTES, 0) &&
           can_afford(judge.input ? strlen(judge.input) / 64 : 0);
}

/* One command, which becomes the command at hand. */
static void walk(const ShCommand *command) {
    const char *name = sh_leading_text(command->words);
    Judge outer = judge;
    Mark mark = arena_mark();

    if (!can_walk(command))
        return;

    if (sh.scripts <= 1)
        judge.line = command->line;
    judge.command = command;
    judge.program = *name ? base_name(name) : "sh";
    judge.argv.n = 0;
    judge.assignments.n = 0;
    judge.sink = NULL;

    if (command->manner & SH_MAY_JOIN_NEXT)
        not_modelled("a ; after a here-document inside $(...)");

    walk_redirected(command);
    if (may_be_skipped(command) || command->manner & SH_TIMED)
        blur_since(outer.now); /* zsh times a command in a subshell */

    judge.command = outer.command;
    judge.program = outer.program;
    judge.argv = outer.argv;
    judge.assignments = outer.assignments;
    judge.input = outer.input;
    judge.input_file = outer.input_file;
    judge.sink = outer.sink;
    if (judge.kept == outer.kept && !judge.output)
        arena_release(mark);
}

/* These are taken to succeed, so that what follows their && surely runs. */
static int succeeds(const ShCommand *command) {
    static const char *const reliable[] = {
        "cd *",    "pushd *",      "export *",        "echo *",
        "set -*",  "mkdir -p *",   "rm -f *",         "rm -rf *",
        "touch *", "%=$(mktemp*)", "%=\"$(mktemp*)\""};
    const char *text = as_written(command);
    int i;

    if (command->type != SH_SIMPLE || !command->words ||
        command->manner & SH_NEGATED)
        return 0;
    if (command->words->assigns && !command->words->next &&
        !strpbrk(text, "(`"))
        return 1;

    for (i = 0; i < COUNT(reliable); i++)
        if (matches(text, reliable[i]))
            return !map_find(&sh.functions, up_to(text, " "));
    return 0;
}

/* Commands that are joined by && and ||. Those that follow one another by the
 * same operator are one branch, since each runs only if the one before did.
 * Returns the last. */
static const ShCommand *walk_chain(const ShCommand *command) {
    ShWhen joined = SH_ALWAYS; /* within the branch, if one is open */
    Branch branch = {0};

    for (;; command = command->next) {
        ShWhen next = command->next ? command->next->when : SH_ALWAYS;
        Moment start = judge.now;
        int may_fail;

        if (command->manner & SH_IN_BACKGROUND)
            walk_in_subshell(walk, command);
        else
            walk(command);
        may_fail = sh.may_fail;
        sh.may_fail = 0;

        if (may_fail && next != SH_ON_SUCCESS)
            blur_since(start);
        if (joined != SH_ALWAYS && joined != next) {
            close_branch(branch);
            joined = SH_ALWAYS;
        }
        if (next == SH_ALWAYS)
            return command;

        if (joined == SH_ALWAYS &&
            (next == SH_ON_FAILURE || may_fail || !succeeds(command))) {
            joined = next;
            branch = open_branch();
            if (may_fail)
                branch.start = start;
        }
    }
}

void walk_list(const ShCommand *list) {
    judge.depth++;
    while (list && can_descend() && can_afford(0) && spend(COMMANDS, 0)) {
        Moment start = judge.now;
        const ShCommand *last = walk_chain(list);

        /* bash sends the whole chain to the background, and zsh its end. */
        if (last->manner & SH_IN_BACKGROUND)
            blur_since(start);
        if (sh.exits_on_error && last->next && !succeeds(last))
            sh.unsure_output = 1;
        list = last->next;
    }
    judge.depth--;
}
