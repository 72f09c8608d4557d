/* Reads a command line as its program would, by what its rows say, and turns
 * the options and operands into effects. */
#define INSIDE_JUDGE
#include "judge.h"

#define MAX_REPEATS 3    /* of a letter in a cluster, as in rg -uuu */
#define MAX_SUBCOMMAND 3 /* words */

typedef struct {
    Call *call;
    List words; /* that are left */
    Option **end;
    int options_ended;
} Reader;

/* What handlers ask of a call */

/* As getopt_long lets it. But --force is an option in its own right. */
static int may_abbreviate(const char *name) {
    return starts_with(name, "--") && name[2] && !starts_with(name, "--force");
}

static int is_among(const Option *option, const char *names) {
    if (one_of(option->name, names) || one_of(option->typed, names))
        return 1;
    return option->listing != LISTED && !option->value &&
           may_abbreviate(option->typed) && strstr(names, option->typed);
}

int has(const Call *call, const char *options) {
    const Option *option = call->options;

    while (option && !is_among(option, options))
        option = option->next;
    return option != NULL;
}

/* For options that make a command safer: --no-NAME may take one back. */
int surely_has(const Call *call, const char *options) {
    const Option *option;

    for (option = call->options; option; option = option->next)
        if (starts_with(option->typed, "--no-") &&
            strstr(options, concat("--", option->typed + strlen("--no-"), "")))
            return 0;
    return has(call, options);
}

List values_of(const Call *call, const char *options) {
    const Option *option;
    List values = {0};

    for (option = call->options; option; option = option->next)
        if (option->value && is_among(option, options))
            push(&values, option->value);
    return values;
}

/* Of an option that is given twice, the last value holds. NULL if none is. */
const char *last_value(const Call *call, const char *options) {
    List values = values_of(call, options);

    return values.n ? values.v[values.n - 1] : NULL;
}

/* NULL past the last. */
const char *operand(const Call *call, int index) {
    return index < call->operands.n ? call->operands.v[index] : NULL;
}

/* Whether one of the words follows an option that no row lists, and so may be
 * its value. */
int may_be_value(const Call *call, int position) {
    const Option *option;

    for (option = call->options; option; option = option->next)
        if (option->position == position && option->listing == UNLISTED &&
            !option->value)
            return 1;
    return 0;
}

/* Effects */

Effect *add_effect(Call *call, Role role, const char *text) {
    Effect *effect = alloc(sizeof *effect);

    effect->role = role;
    effect->text = text;
    if (call->effects)
        call->last_effect->next = effect;
    else
        call->effects = effect;
    call->last_effect = effect;
    return effect;
}

void add_effects(Call *call, Role role, List texts) {
    while (texts.n && role != TEXT)
        add_effect(call, role, shift(&texts));
}

void add_command(Call *call, Role role, List argv) {
    if (argv.n)
        add_effect(call, role, *argv.v)->words = argv;
}

void operands_are(Call *call, Role role) {
    call->first_role = call->role = role;
}

/* Options */

/* The rows of options follow that of their program or form. */
int is_option_row(const Row *row) {
    return ROLE_OF(row->kind) < PROGRAM || row->kind == AND_WITH;
}

/* The first row under the owner that lists the option, or NULL. */
static const Row *row_listing(const Row *owner, const char *name) {
    const Row *row;

    for (row = owner + 1; is_option_row(row); row++) {
        const char *letters =
            starts_with(row->names, "-[") ? row->names + 2 : "";
        int has_letter = *name == '-' && name[1] && !name[2] &&
                         memchr(letters, name[1], strcspn(letters, "]"));

        if (row->kind != AND_WITH && (has_letter || one_of(name, row->names)))
            return row;
    }
    return NULL;
}

/* The first long option under the owner that begins so, or NULL. */
static const char *completed(const Row *owner, const char *start) {
    const Row *row;

    for (row = owner + 1; is_option_row(row); row++) {
        const char *found = strstr(row->names, start);

        if (found && row->kind != AND_WITH)
            return up_to(found, " ");
    }
    return NULL;
}

/* A subcommand's own options come after its name: in `git -C DIR commit -C REV`
 * the two differ. */
static const Row *owner_here(const Call *call) {
    return call->row->kind == SUBCOMMAND && !call->words.n ? call->program
                                                           : call->row;
}

static const Row *option_row(const Call *call, const char *name) {
    const Row *row = row_listing(owner_here(call), name);

    if (!row && call->row != call->program)
        row = row_listing(call->program, name);
    return row && row->kind & LEADING && call->words.n ? NULL : row;
}

Role role_of_option(const Call *call, const char *name) {
    const Row *row = option_row(call, name);

    return row ? ROLE_OF(row->kind) : FLAG;
}

/* Fills in what the rows say of an option, and returns its traits. */
static int look_up(const Call *call, const char *typed, Option *option) {
    const Row *row = option_row(call, typed);
    const char *name = typed;

    if (!row && may_abbreviate(typed)) {
        name = or_else(completed(owner_here(call), typed),
                       or_else(completed(call->program, typed), typed));
        row = option_row(call, name);
    }

    memset(option, 0, sizeof *option);
    option->role = row ? ROLE_OF(row->kind) : FLAG;
    option->typed = typed;
    option->name = option->role == FLAG ? typed : name;
    option->listing = !row ? UNLISTED : name == typed ? LISTED : ABBREVIATED;
    option->position = call->words.n;
    return row ? row->kind : 0;
}

static void add_option(Reader *reader, Option option, const char *value) {
    Option *copy = alloc(sizeof *copy);

    *copy = option;
    copy->value = value;
    *reader->end = copy;
    reader->end = &copy->next;
    reader->options_ended |= option.role >= REST;
}

/* Adds an option, with the value that is joined to it or else those that it
 * takes from the words after. */
static void take_option(Reader *reader, Option option, int traits,
                        const char *joined) {
    List *words = &reader->words;

    if (option.role == FLAG || joined || traits & JOINED) {
        add_option(reader, option, joined);
        return;
    }

    if (traits & PAIR)
        shift(words);
    option.took_a_word = 1;
    do
        add_option(reader, option, or_else(shift(words), ""));
    while (traits & MANY && words->n && !one_of(*words->v, "-* @"));
}

/* In -abc, the first letter that takes a value ends the cluster. So does one
 * that the rows do not know, if a path follows it. */
static void read_cluster(Reader *reader, const char *word) {
    char times[UCHAR_MAX + 1] = {0};
    const char *p;

    for (p = word + 1; *p; p++) {
        const char *rest = p[1] == '=' ? p + 2 : p + 1;
        char *name;
        Option option;
        int traits;

        if (times[(unsigned char)*p] == MAX_REPEATS)
            continue;
        times[(unsigned char)*p]++;

        name = copy_n(*p == 'c' ? "-c" : word, 2); /* shells take +c for -c */
        name[1] = *p;
        traits = look_up(reader->call, name, &option);
        if (isdigit((unsigned char)*p)) /* as in nice -5 */
            option.listing = LISTED;
        if (option.role != FLAG ||
            (option.listing == UNLISTED && one_of(rest, ".%* /*"))) {
            take_option(reader, option, traits, p[1] ? rest : NULL);
            return;
        }
        add_option(reader, option, NULL);
    }
}

static void read_option(Reader *reader, const char *word) {
    const char *name = up_to(word, "=");
    const char *equals = strchr(word, '=');

    if (strlen(name) > 2 || word[1] == '-') {
        Option option;
        int traits = look_up(reader->call, name, &option);

        if (option.listing != UNLISTED || word[1] == '-') {
            take_option(reader, option, traits, equals ? equals + 1 : NULL);
            return;
        }

        /* It is read as a cluster, but has() can also ask for it whole. */
        option.listing = LISTED;
        add_option(reader, option, NULL);
    }
    read_cluster(reader, word);
}

/* Reading a whole command line */

static int awaits_subcommand(const Call *call) {
    return call->row->kind == SUBCOMMAND && !call->named;
}

static void read_word(Reader *reader, const char *word) {
    Call *call = reader->call;
    Role role = call->operands.n ? call->role : call->first_role;

    push(&call->words, word);
    if (awaits_subcommand(call)) {
        if (call->words.n <= MAX_SUBCOMMAND &&
            one_of(join(call->words, "/"), call->row->names))
            call->named = call->words.n;
        return;
    }

    push(&call->operands, word);
    if (role == COMMAND_AFTER_DASHES)
        reader->options_ended |= !listed(reader->words, "--");
    else
        reader->options_ended |= role >= REST;
}

/* By the row of the program, or of one of its forms. */
static void read_by(Call *call, const Row *row) {
    const Row *first = row_listing(row, FIRST_OPERAND);
    const char *signs = call->program->operands & PLUS_OPTIONS ? "-+" : "-";
    Reader reader = {0};

    call->row = row;
    call->rule = row->rule;
    call->traits = row->operands;
    call->role = ROLE_OF(row->operands);
    call->first_role = first ? ROLE_OF(first->kind) : call->role;
    call->options = NULL;
    call->words.n = call->operands.n = call->named = 0;
    call->dashes = -1;

    reader.call = call;
    reader.words = slice(call->argv, 1);
    reader.end = &call->options;
    while (reader.words.n && within_limits()) {
        const char *word = shift(&reader.words);

        work_done += 32;
        if (reader.options_ended || !strspn(word, signs) || !word[1]) {
            read_word(&reader, word);
        } else if (equal(word, "--")) {
            call->dashes = call->words.n;
            reader.options_ended = 1;
        } else {
            read_option(&reader, word);
        }
    }
    call->verb = call->words.n ? *call->words.v : "";
}

static int allows(int rule) {
    return rule == READ_ONLY || rule == EDIT || rule == NOTHING;
}

/* Whether a word that only the running shell knows could be an option. */
static int has_unknown_option(const Call *call) {
    int end = call->dashes < 0 ? call->words.n : call->dashes;
    const Option *option;
    int i;

    for (i = 0; i < end && (call->role < COMMAND || i <= call->named); i++)
        if (is_unknown_word(call->words.v[i]))
            return 1;
    for (option = call->options; option; option = option->next)
        if (!is_known(option->typed) &&
            (strlen(option->typed) == 2 || option->typed[1] == '-'))
            return 1;
    return 0;
}

/* Whether what is known of the first words leaves room for the subcommand. */
static int might_be_named(const Call *call, const char *names) {
    const char *words = join(call->words, "/");

    return !is_known(words) &&
           strstr(concat(" ", names, ""),
                  concat(" ", up_to(words, UNRESOLVED), ""));
}

static int has_operand(List words, const char *names) {
    while (words.n) {
        const char *word = shift(&words);

        if (one_of(word, names) || (words.n && *names != '*' &&
                                    one_of(concat(word, "/", *words.v), names)))
            return 1;
    }
    return 0;
}

/* The command line is read anew for each form, since it has its own options. */
static int fits(Call *call, const Row *form) {
    const Row *with = form->kind == WITH ? form : form + 1;
    int asks = !allows(form->rule);

    read_by(call, form);
    if (awaits_subcommand(call)) {
        call->may_be_worse |= asks && might_be_named(call, form->names);
        return 0;
    }
    if (form->kind == ANY_OPERAND && !has_operand(call->words, form->names))
        return 0;
    if (with != form && with->kind != AND_WITH)
        return 1;

    /* A form of git that allows by an option gives way to one that asks. */
    if (asks || !equal(call->name, "git") ? has(call, with->names)
                                          : surely_has(call, with->names))
        return 1;
    call->may_be_worse |= asks && has_unknown_option(call);
    return 0;
}

/* The first form that fits is chosen. Most fail at the first word, which saves
 * reading the line again. */
void read_call(Call *call) {
    const Row *row;
    const char *first, *begun;

    read_by(call, call->program);
    first = call->verb;
    begun = concat(first, "/", "");

    for (row = call->program + 1; row->kind != PROGRAM && row->kind != LAST_ROW;
         row++) {
        if (is_option_row(row) ||
            (row->kind == SUBCOMMAND && is_known(first) &&
             !one_of(first, row->names) && !strstr(row->names, begun) &&
             !strstr(row->names, "*/")))
            continue;
        if (fits(call, row))
            return;
    }
    if (call->row != call->program)
        read_by(call, call->program);
}

/* A row can be wrong about an option in two ways, and neither may hide an
 * operand. It may not know that the option takes a value, which then shifts the
 * operands: so where their positions matter, an unlisted option asks. Or it may
 * say that the option takes a value when it takes none: so that value is also
 * judged as an operand. Only TEXT is taken at its word, so that `grep -e .env`
 * passes, and tests/oracle-programs tries those against the real programs. */

static int must_be_listed(const Call *call, const Option *option) {
    int precedes_subcommand = option->position < call->named;

    if (!precedes_subcommand && call->traits & ONLY_LISTED)
        return 1;
    if (option->value) /* which is joined to it, and so shifts nothing */
        return 0;
    if (call->role >= COMMAND)
        return call->role != COMMAND_AFTER_DASHES || call->dashes < 0;
    return allows(call->rule) &&
           (precedes_subcommand || call->first_role != call->role ||
            call->role == DESTINATION);
}

void doubt_options(Call *call) {
    const Option *option = call->options;

    if (call->may_be_worse && allows(call->rule))
        note_for(UNKNOWN, ANY_TEXT,
                 concat("a subcommand or option of ", call->name,
                        " that cannot be worked out"),
                 0);

    /* The dashes may be those of a command that began before them. */
    if (call->role == COMMAND_AFTER_DASHES && call->dashes > call->named)
        add_command(call, MAYBE_COMMAND, call->argv);

    while (option &&
           (option->listing != UNLISTED || !must_be_listed(call, option)))
        option = option->next;
    if (option)
        note_for(UNKNOWN, exact_command(),
                 format("the option %s of %s", option->typed, call->name), 0);
}

/* This is a guess, so to show a secret is only to use it, which asks. */
static void doubt_value(Call *call, const Option *option) {
    Role role = call->role;
    int may_be_operand =
        option->took_a_word && role != TEXT &&
        (option->role == VALUE || option->listing == ABBREVIATED);
    int changes = role == APPENDED ||
                  (role >= EDITED && role <= REMOVED_TREE && role != MOVED);

    if (may_be_operand ||
        (option->role == FLAG && (role != TEXT || !allows(call->rule))))
        add_effect(call, USED, option->value);
    if (may_be_operand && changes && one_of(option->value, "/*/* .*/*"))
        add_effect(call, role, option->value);

    /* If the program knows no abbreviations, its pattern is a file. */
    if (may_be_operand && option->listing == ABBREVIATED)
        add_effects(call, USED, call->words);
}

/* cp, mv, ln and their kin. With one operand, ln links into this directory. */
static void add_transfer(Call *call) {
    const char *dir = last_value(call, "-t --target-directory");
    int is_ln = one_of(call->name, "*ln link");
    int is_cp = one_of(call->name, "*cp");
    List sources = call->operands;
    Effect *effect = add_effect(call, DESTINATION, or_else(dir, "."));

    if (!dir && sources.n > 1)
        effect->text = sources.v[--sources.n];
    effect->words = sources;

    if ((is_ln || is_cp) && has(call, "-s --symbolic --symbolic-link"))
        effect->flags = BY_SYMLINK;
    else if (is_ln || (is_cp && has(call, "-l --link")))
        effect->flags = BY_HARD_LINK;
    else if (one_of(call->name, "*mv git"))
        effect->flags = BY_MOVE;

    if (dir)
        effect->flags |= INTO_DIRECTORY;
    if (has(call, is_ln ? "-T --no-target-directory -n -h --no-dereference"
                        : "-T --no-target-directory"))
        effect->flags |= ONTO_NAME;
    if (!is_ln && has(call, "-n --no-clobber") && !has(call, "-f -i --force"))
        effect->flags |= KEEPS_EXISTING;
}

/* Adds the effects that the rows give to the options and the operands. */
void add_arguments(Call *call) {
    const Option *option;
    List operands = call->operands;

    for (option = call->options; option && within_limits();
         option = option->next) {
        if (!option->value)
            continue;
        doubt_value(call, option);
        if (option->role != DIRECTORY && option->role < REST)
            add_effect(call, option->role, option->value);
    }

    if (call->first_role != call->role && operands.n)
        add_effect(call, call->first_role, shift(&operands));
    if (call->role == COMMAND_AFTER_DASHES &&
        call->dashes > call->words.n - operands.n)
        operands = slice(call->words, call->dashes);
    if (call->role >= COMMAND)
        add_command(call, call->role, operands);
    else if (call->role == DESTINATION)
        add_transfer(call);
    else if (!(call->traits & BUILTIN))
        add_effects(call, call->role, operands);
}
