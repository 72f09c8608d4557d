/* The walk: a script gives words, words give argvs, and an argv gives effects.
 * Every command is judged, whether or not it would be reached. What is in doubt
 * is only the state that it leaves.
 *
 * Code holds more code, so this file calls itself. No other does. */
#define INSIDE_JUDGE
#include "judge.h"

#define MAX_WORDS 4096
#define MAX_NAME 200
#define MAX_SECRETS 16
#define NESTING "64 levels of nesting"
#define LOST_VALUE "a value that cannot be worked out"

/* These last only while a word is expanded. */
#define OPEN_BRACE "\1"
#define BRACE_COMMA "\2"
#define CLOSE_BRACE "\3"
#define BRACES OPEN_BRACE BRACE_COMMA CLOSE_BRACE

static void walk_list(const ShCommand *list);
static const char *expand_text(const ShWord *word);
static void run_helper(const char *command);

/* Code that may not run */

typedef struct {
    const Binding *bindings;
    size_t printed;
    int jumps;
} Branch;

static void emit(const char *text) {
    if (at.output && within_limits())
        put(at.output, text);
}

static Branch open_branch(void) {
    Branch branch;

    branch.bindings = judge.bindings;
    branch.printed = at.output ? at.output->len : 0;
    branch.jumps = judge.jumps;
    return branch;
}

static void doubt_output(Branch branch) {
    if (at.output && at.output->len > branch.printed)
        emit(MAY_LACK);
}

/* What it changed is unknown after it. If it holds a jump, any value that it
 * set on the way may be the last. */
static void doubt_bindings(Branch branch) {
    const Binding *end = judge.bindings;
    const Binding *step = end;

    judge.bindings = branch.bindings;
    for (; step != branch.bindings && within_limits(); step = step->next) {
        const char *old = value_of(step->name);
        const char *last = judge.jumps > branch.jumps
                               ? step->value
                               : value_in(end, step->name);
        const char *value = either_of(or_else(old, ANY_TEXT), last);

        if (!equal(old, value))
            set_variable(step->name, value, ASSIGNED);
    }
}

static void close_branch(Branch branch) {
    doubt_bindings(branch);
    doubt_output(branch);
}

static void walk_in_subshell(const ShCommand *list) {
    const Binding *start = judge.bindings;

    walk_list(list);
    judge.bindings = start;
}

/* Runs a script in a subshell and returns its output, as $(...) does. */
static const char *capture(const ShCommand *script, const char *input) {
    Position outer = at;
    Buf output = {0};

    at.output = &output;
    at.input = input;
    walk_in_subshell(script);
    at = outer;

    return text_of(&output);
}

static const char *without_last_newlines(const char *text) {
    size_t len = strlen(text);

    while (len && text[len - 1] == '\n')
        len--;
    return copy_n(text, len);
}

/* Variables */

/* Each holds a command that some program runs. */
static const char helper_variables[] =
    "*PAGER EDITOR VISUAL GIT_*EDITOR GIT_SSH* GIT_EXTERNAL_DIFF *ASKPASS "
    "GIT_PROXY_COMMAND LESSOPEN LESSCLOSE PROMPT_COMMAND";

/* Each changes which code a harmless command loads. */
static const char loader_variables[] =
    "PATH CDPATH LD_PRELOAD LD_LIBRARY_PATH LD_AUDIT DYLD_* BASH_ENV PS4 "
    "ZDOTDIR GIT_EXEC_PATH GIT_CONFIG* GIT_TEMPLATE_DIR NODE_OPTIONS PERL5OPT "
    "RUBYOPT RIPGREP_CONFIG_PATH TAR_OPTIONS";

/* Each means something to the shell itself. */
static const char shell_variables[] =
    "PWD OLDPWD BASH_CMDS BASH_ALIASES BASHOPTS SHELLOPTS BASH_COMPAT "
    "GLOBIGNORE EXECIGNORE FUNCNEST NULLCMD READNULLCMD FPATH DIRSTACK argv "
    "cdpath dirstack";

/* So do these in zsh, as arrays. In bash they are good names for a string. */
static const char zsh_arrays[] =
    "path fpath commands functions *aliases options *_functions";

/* The shell sets these anew, whatever a script assigns. */
static const char automatic_variables[] =
    "_ *RANDOM SECONDS LINENO BASHPID UID EUID PPID GROUPS PIPESTATUS "
    "BASH_REMATCH BASH_COMMAND FUNCNAME OPTARG MATCH match";

/* Each path in the value is code. The rest may be the old value. */
static void note_loaded_code(const char *name, const char *value) {
    const char *detail = concat("it sets ", name, "");
    List paths = split(value, ":");

    note(PROJECT_CODE, detail);
    for (; paths.n && within_limits(); shift(&paths))
        if (**paths.v == '/' && !one_of(*paths.v, "/bin /sbin /usr/*bin"))
            note_for(PROJECT_CODE, code_scope(*paths.v), detail, 0);
}

/* NAME=value, NAME+=value, NAME[index]=value, or a bare NAME. */
static void assign(const char *assignment, Role how) {
    const char *name = name_at(assignment);
    const char *rest = as_text(assignment + strlen(name));
    const char *equals = strchr(assignment, '=');
    const char *value = equals ? equals + 1 : ANY_TEXT;
    const char *old = or_else(value_of(name), ANY_TEXT);
    int is_array = *rest == '[' || starts_with(value, MAY_LACK);

    if (!is_known(up_to(assignment, "=[")) || one_of(name, shell_variables) ||
        one_of(rest, COMMAND_IN_INDEX) ||
        (is_array ? one_of(name, zsh_arrays) : starts_with(old, MAY_LACK)))
        not_modelled(concat("an assignment to ", name, ""));
    if (starts_with(name, "AQ_"))
        note(TAMPER, name);

    if (*rest == '[')
        check_arithmetic(up_to(rest, "]"));
    if (*rest == '+' && !is_array)
        value = concat(old, value, "");
    else if (*rest != '=' || equal(old, ANY_NUMBER)) /* zsh keeps it a number */
        value =
            either_of(old, *rest == '=' ? value : either_of(value, ANY_TEXT));
    judge.spent.bytes += strlen(value) / 16;

    if (equals && one_of(name, helper_variables))
        run_helper(value);
    if (one_of(name, equals ? loader_variables : "PATH") &&
        !equal(value, "/dev/null"))
        note_loaded_code(name, value);
    if (!one_of(name, automatic_variables))
        set_variable(name, value, how);
}

/* An argument that is not plain text may be any number of them. */
static const char *argument_numbered(int number) {
    const char *all = or_else(value_of("@"), ANY_TEXT);
    List arguments = split(all, NEXT_WORD);

    while (--number && arguments.n &&
           !strpbrk(*arguments.v, UNRESOLVED GLOBS ANY_FILE))
        shift(&arguments);
    return !number && arguments.n ? replace(*arguments.v, FIELD_EXISTS, "")
                                  : taint_of(all);
}

static const char *named_value(const char *name) {
    const char *value = value_of(name);

    if (is_digits(name) && *name != '0')
        return argument_numbered(atoi(shorten(name, 8)));
    if (equal(name, "*"))
        return taint_of(value_of("@"));
    if (equal(name, "!"))
        return "%1"; /* a job of the script's own */
    if (one_of(name, "$ ? # - *RANDOM LINENO SECONDS BASHPID UID EUID"))
        return ANY_NUMBER;
    if (judge.secrets.n && one_of(name, "_ BASH_REMATCH MATCH match"))
        return A_SECRET;

    if (value && strchr(value, *A_SECRET) && is_secret_name(name) &&
        !listed(judge.secrets, name) && !listed(judge.secrets, ANY_TEXT)) {
        push(&judge.secrets, judge.secrets.n < MAX_SECRETS ? name : ANY_TEXT);
        judge.kept++;
    }
    return or_else(value, ANY_TEXT);
}

/* After $x without braces, zsh reads on: an index, or a modifier such as :h.
 * And bash expands braces first, so that they may lengthen the name. */
static int name_may_go_on(const ShPart *part) {
    const ShPart *next = part->next;

    if (part->words || !next || next->type != SH_TEXT ||
        next->quoted != part->quoted)
        return 0;
    if (!next->quoted && strspn(next->text, "{,}"))
        return 1;
    return !at.is_bash && (*next->text == '[' ||
                           (*next->text == ':' &&
                            strspn(next->text + 1, "aAcefFghlPqQrsStuwW&")));
}

/* No operator of ${x...} is worked out, but for a default that is not needed.
 * The result is unknown, and as tainted as what went into it. */
static const char *expand_parameter(const ShPart *part) {
    const char *name = part->text;
    const char *operation = expand_text(part->words);
    const char *symbol = operation + (*operation == ':');
    const char *value = named_value(name);

    if (!*name || strspn(name, "~=^") || !strchr(":-=?+#%/^,[", *operation))
        not_modelled("an expansion that can run code or change a value");
    if (*operation == '[' || (*operation == ':' && !strspn(symbol, "-=?+")))
        check_arithmetic(operation);
    if (*symbol == '?')
        note_secrets_in(operation);

    if (*name == '#')
        return ANY_NUMBER;
    if (*name == '!' && name[1]) /* it may name a secret variable */
        return one_of(operation, "[@] [*]") ? ANY_TEXT : A_SECRET;
    if (!*operation ? !name_may_go_on(part)
                    : strspn(symbol, "-=?") && *value && is_known(value))
        return value;

    judge.lost_a_value |= is_known(value);
    if (*symbol == '=')
        assign(concat(name, "=", either_of(value, taint_of(symbol))), ASSIGNED);
    return *symbol == '+' ? taint_of(symbol)
                          : either_of(value, taint_of(symbol));
}

/* Words */

static const char *home_of(const char *user) {
    if (!*user || equal(user, "+"))
        return value_of(*user ? "PWD" : "HOME");
    if (strspn(user, "-+" DIGITS))
        return ANY_TEXT; /* an earlier directory */
    if (equal(user, base_name(place.home)))
        return place.home;
    return equal(user, "root") ? "/root" : absolute("/home", user);
}

static void put_with_homes(Buf *out, const char *text) {
    while (*text) {
        size_t len = 1 + strcspn(text + 1, "~");

        if (*text == '~' && (!out->len || strchr("=:" OPEN_BRACE BRACE_COMMA,
                                                 out->s[out->len - 1]))) {
            const char *user = up_to(text + 1, "/:=" BRACES);

            put(out, home_of(user));
            len = 1 + strlen(user);
        } else {
            put_n(out, text, len);
        }
        text += len;
    }
}

static const char *value_of_part(const ShPart *part) {
    const char *text = "";
    const ShWord *word;

    switch (part->type) {
    case SH_TEXT:
        return part->text;
    case SH_PARAMETER:
        return expand_parameter(part);
    case SH_OUTPUT:
        return without_last_newlines(capture(part->script, at.input));
    case SH_READ_FROM:
        text = format("/dev/fd/%d", 63 + judge.substitutions++);
        remember(text, capture(part->script, at.input));
        return text;
    case SH_WRITE_INTO: /* only one can wait for the command's output */
        capture(at.sink, taint_of(at.input));
        at.sink = part->script;
        return "/dev/fd/62";
    case SH_NUMBER:
        check_arithmetic(expand_text(part->words));
        return ANY_NUMBER;
    default: /* an array is an unknown value */
        for (word = part->words; word; word = word->next) {
            const char *item = expand_text(word);

            if (*item == '[')
                check_arithmetic(up_to(item, "]"));
            text = either_of(text, item);
        }
        judge.lost_a_value = 1;
        return concat(MAY_LACK, taint_of(text), "");
    }
}

static const char *expand_part(const ShPart *part) {
    const char *text = value_of_part(part);

    judge.spent.bytes += strlen(text);
    if (strchr(text, *A_SECRET) && sets_any(TRACING))
        note_secrets_in(text);
    return within_limits() ? text : ANY_TEXT;
}

/* As for an assignment or a here-document: no braces, globs or fields. */
static const char *expand_text(const ShWord *word) {
    const ShPart *part;
    Buf out = {0};

    for (part = word ? word->parts : NULL; part; part = part->next) {
        const char *text = expand_part(part);

        if (part->type == SH_TEXT && !part->quoted)
            put_with_homes(&out, text);
        else
            put(&out, strchr(text, *FIELD_EXISTS) ? taint_of(text) : text);
    }
    return text_of(&out);
}

/* The value of an expansion outside quotes, split as bash splits it. zsh keeps
 * a variable whole. That only makes a program fail, unless it takes the word
 * for a script, counts its words, or finds such a path. */
static const char *split_value(const char *text, const char *word_before) {
    if (!is_digits(text) && (value_of("IFS") || strstr(text, MAY_LACK))) {
        judge.lost_a_value |= value_of("IFS") != NULL;
        return either_of(text, ANY_TEXT);
    }
    if (word_before && strpbrk(text, BLANKS) &&
        (one_of(word_before, "-*c -e") || equal(at.program, "set") ||
         strstr(text, "..") || exists(text)))
        not_modelled("a word that bash splits and zsh does not");
    return translate(as_glob(replace(text, FIELD_EXISTS, "")), BLANKS,
                     NEXT_WORD);
}

/* What a pair of braces stands for. Most other braces are just text. Of any
 * sequence but {1..3}, only the kind is known. */
static List alternatives(const char *inner) {
    const char *dots = inner + strcspn(inner, "./");
    int has_letters = inner[strspn(inner, DIGITS ".-")] != '\0';
    List items = {0};
    long number;

    if (strchr(inner, *BRACE_COMMA))
        return split(
            concat(FIELD_EXISTS,
                   replace(inner, BRACE_COMMA, BRACE_COMMA FIELD_EXISTS), ""),
            BRACE_COMMA);
    if (!starts_with(dots, ".."))
        return list_of(concat("{", inner, "}"), END);

    if (is_digits(up_to(inner, ".")) && is_digits(dots + 2) &&
        strlen(inner) < 12)
        for (number = atol(inner);
             number <= atol(dots + 2) && items.n <= MAX_WORDS; number++)
            push(&items, decimal(number));
    if (!items.n)
        push(&items, has_letters ? ANY_TEXT : ANY_NUMBER);
    judge.lost_a_value |= has_letters;
    return items;
}

/* The innermost braces go first, which may repeat a word but loses none. */
static void add_fields(const char *text, List *into, int limit, int depth) {
    const char *open = strrchr(text, *OPEN_BRACE);
    const char *close = open ? strchr(open, *CLOSE_BRACE) : NULL;
    List items = close ? alternatives(copy_n(open + 1, close - open - 1))
                       : split(translate(text, BRACES, "{,}"), NEXT_WORD);

    while (items.n && within_limits() && !exceeds(depth > MAX_DEPTH, NESTING) &&
           !exceeds(into->n >= limit, "4,096 words from one expansion")) {
        const char *item = shift(&items);

        if (close)
            add_fields(concat(copy_n(text, open - text), item, close + 1), into,
                       limit, depth + 1);
        else
            push(into, replace(item, FIELD_EXISTS, ""));
    }
}

/* A glob is left as marks, for the effects to match. */
static void expand_word(const ShWord *word, List *into) {
    const char *before = into->n ? into->v[into->n - 1] : "";
    const ShPart *part;
    Buf out = {0};

    for (part = word->parts; part; part = part->next) {
        const char *text = expand_part(part);

        if (part->quoted)
            put(&out, *text ? text : FIELD_EXISTS);
        else if (part->type == SH_TEXT)
            put_with_homes(&out, translate(text, "*?[{,}", GLOBS BRACES));
        else
            put(&out,
                split_value(text, part->type == SH_PARAMETER && !at.is_bash
                                      ? before
                                      : NULL));
    }
    add_fields(text_of(&out), into, into->n + MAX_WORDS, 0);
}

static List expand_words(const ShWord *word) {
    List fields = {0};

    for (; word; word = word->next) {
        if (at.command->type == SH_SIMPLE && fields.n && word->assigns &&
            one_of(*fields.v, DECLARERS))
            push(&fields, expand_text(word));
        else
            expand_word(word, &fields);
    }
    return fields;
}

static List expand_texts(const ShWord *word) {
    List texts = {0};

    for (; word; word = word->next)
        push(&texts, expand_text(word));
    return texts;
}

/* Scripts */

/* In this shell. Of a script that is too long, the beginning may yet block. */
void run_script(const char *text) {
    int is_cut = exceeds(strnlen(text, MIB + 1) > MIB, "1 MiB");
    SyntaxError error;
    const ShCommand *script =
        sh_parse(is_cut ? copy_n(text, MIB) : text, &error);

    work_done += 16 * strnlen(text, MIB);
    if (error.cause && !is_cut)
        note_for(UNKNOWN, NULL,
                 format("the script does not parse: %s on line %d", error.cause,
                        error.line),
                 INSISTENT);
    at.scripts++;
    if (!exceeds(at.scripts > MAX_DEPTH + 1, NESTING))
        walk_list(script);
    at.scripts--;
}

/* For eval and source. A jump ends only the text. */
static void run_here(const char *text) {
    Branch branch = open_branch();

    run_script(text);
    if (judge.jumps > branch.jumps)
        close_branch(branch);
}

/* In another shell, with $0 and the arguments, if they are known. */
static void run_shell(const char *text, List arguments) {
    const Binding *start = judge.bindings;

    at.shell++;
    if (arguments.n) {
        set_variable("0", shift(&arguments), ASSIGNED);
        set_arguments(arguments);
    }
    run_script(text);
    at.shell--;
    judge.bindings = start;
}

/* A command that a program was told to run: a pager, an editor, a filter. */
static void run_helper(const char *command) {
    const char *script = command + (*command == '!');

    if (!*script || one_of(script, "cat less more true false : /dev/null"))
        return;
    note_for(PROJECT_CODE, code_scope(up_to(script, " ")), command, 0);
    if (strpbrk(script, BLANKS "|;&$`<>"))
        run_shell(script, list_of(END));
}

/* Code that does not surely run, or not on this machine, never blocks. Returns
 * its findings, which the verdict does not get. */
static const Finding *findings_in(const Effect *effect, const char *script) {
    Verdict outer = judge.verdict;
    const Finding *found;

    judge.verdict.findings = NULL;
    if (effect->role == SOURCED) {
        Branch branch = open_branch();

        judge.jumps++; /* it may return at any point */
        if (effect->words.n > 1)
            set_arguments(slice(effect->words, 1));
        run_script(script);
        close_branch(branch);
    } else {
        int lost_a_value = judge.lost_a_value;

        run_shell(script, effect->words);
        judge.lost_a_value = lost_a_value;
    }

    found = judge.verdict.findings;
    judge.verdict.findings = outer.findings;
    judge.verdict.interactive = outer.interactive;
    return found;
}

/* A shell runs a file that has no #! itself, unless it is binary. */
static int is_shell_script(const char *text) {
    if (starts_with(text, "#!"))
        return matches(up_to(text, "\n"), "#!*sh*");
    return !(*without_bom(text) & 0x80) && !starts_with(text, "\177ELF");
}

/* A shell script that a call names is read, one level deep. It asks if it holds
 * what would be blocked, since installers hold branches that never run. Files
 * have their own limits, so that a long one cannot hide the rest of a call. */
static void run_file(const Effect *effect, int is_for_a_shell) {
    const Finding *found = NULL;
    const char *text;
    Spent spent;

    note_for(PROJECT_CODE, code_scope(effect->text), effect->text, 0);
    if (!judge.request->is_call || at.in_file || !within_limits())
        return;

    spent = judge.spent;
    judge.spent = judge.spent_on_files;
    text = judge.spent.work < MAX_WORK ? text_of_file(effect->text) : "";
    at.in_file = 1;
    if (*text && (is_for_a_shell || is_shell_script(text)))
        found = findings_in(effect, text);
    at.in_file = 0;
    judge.spent_on_files = judge.spent;
    judge.spent = spent;

    for (; found; found = found->next)
        if (found->action == BLOCK && rules[found->rule].action == BLOCK)
            note_for(PROJECT_CODE, NULL,
                     format("%s holds a command that %s (%s)", effect->text,
                            rules[found->rule].reason, rules[found->rule].id),
                     INSISTENT);
}

/* What a grant for the host must not cover. */
static int is_grave(const Finding *finding) {
    RuleId rule = finding->rule;

    return rules[rule].action == BLOCK ||
           (rule == UNKNOWN && !finding->grant) ||
           (rule >= INFRASTRUCTURE && rule <= SECRET_PRINT);
}

/* The command of ssh, docker exec and their kin. */
static void run_remote(const Effect *effect) {
    const Binding *start = judge.bindings;
    const Finding *found;

    forget_environment();
    set_variable("PWD", "/" ANY_TEXT, EXPORTED);
    at.remote++;
    found = findings_in(effect, effect->text);
    at.remote--;
    judge.bindings = start;

    for (; found; found = found->next)
        if (is_grave(found))
            note_for(found->rule, exact_command(), found->detail,
                     ONLY_ASKS | (found->flags & (LIMIT | INSISTENT)));
}

/* A command that inline code or an argument spells out can only ask. */
static void run_guessed(const Effect *effect) {
    const Finding *found = findings_in(effect, effect->text);

    for (; found; found = found->next)
        if (found->action != ALLOW && found->rule != UNKNOWN)
            note_for(found->rule,
                     found->grant ? strchr(found->grant, ' ') + 1
                                  : exact_command(),
                     found->detail,
                     ONLY_ASKS | (found->flags & ~(UNKNOWN_YET | EVERYDAY)));
}

/* Programs */

/* Arguments that nothing else explains may be a command that is run. */
static void look_for_command(Call *call, List words) {
    const char *before = "";

    for (; words.n && within_limits(); before = shift(&words))
        if (one_of(*words.v, "git rm sh bash sudo") ||
            (one_of(before, "-- run exec") && find_program_row(*words.v))) {
            add_effect(call, GUESSED, quote_words(words));
            return;
        }
}

static void apply(Call *call, const Effect *effect) {
    const char *text = effect->text;

    switch (effect->role) {
    case DESTINATION:
        transfer(effect);
        break;
    case SEARCHED:
        search(&call->search, text);
        break;
    case DIRECTORY:
        change_directory(text);
        break;
    case ASSIGNED:
    case EXPORTED:
        assign(text, effect->role);
        break;
    case INLINE:
        read_inline_code(call, text);
        break;
    case SCRIPT:
        run_shell(text, effect->words);
        break;
    case EVALUATED:
        run_here(text);
        break;
    case HELPER:
        run_helper(text);
        break;
    case SCRIPT_FILE:
    case SOURCED:
        run_file(effect, 1);
        break;
    case REMOTE:
        run_remote(effect);
        break;
    case GUESSED:
        run_guessed(effect);
        break;
    case MAYBE_COMMAND:
        look_for_command(call, effect->words);
        break;
    case PACKAGE: /* a build tool has asked as a package already */
        if (program_class(text) != IS_BUILD_TOOL)
            run_program(effect->words, NOTHING);
        break;
    case MODULE:
        if (program_class(text) == NO_ROW)
            run_program(effect->words, NOTHING);
        break;
    case COMMAND:
    case PROJECT_COMMAND:
    case COMMAND_AFTER_DASHES:
        run_program(effect->words,
                    effect->role == COMMAND ? UNKNOWN : PROJECT_CODE);
        call->traits |= PRINTS_NOTHING;
        break;
    default:
        use_argument(effect->role, text);
    }
}

static const char *output_of(const Call *call) {
    const char *input = or_else(at.input, ANY_TEXT);

    if (call->traits & (PRINTS_NOTHING | BUILTIN) &&
        !(call->traits & PRINTS_UNKNOWN))
        return "";
    if (call->traits & PRINTS_INPUT)
        return input;
    if (call->traits & PRINTS_SOME_INPUT) /* no longer all that find listed */
        return replace(input, ANY_FILE "\n", SOME_FILES "\n");
    if (call->traits & PRINTS_NUMBER)
        return ANY_NUMBER "\n";
    if (call->traits & PRINTS_DOWNLOAD)
        return DOWNLOADED;
    if (call->traits & PRINTS_DECODED && !strpbrk(input, TAINTS))
        return DECODED;
    return taint_of(input);
}

static int only_asks_for_help(const Call *call) {
    const char *last = call->argv.v[call->argv.n - 1];

    if (call->argv.n == 2) /* dash would go on after -V */
        return one_of(last, "--version --help -version") ||
               (equal(last, "-V") && call->program->handler != do_shell);

    /* Straight after a subcommand, unless that hands it on to other code. */
    return one_of(last, "--help -h") && call->argv.n == call->named + 2 &&
           !strstr(call->row->names, "*/") && *call->row->names != '*' &&
           call->rule != PROJECT_CODE && call->role < COMMAND &&
           (call->rule >= RULE_COUNT || rules[call->rule].action != BLOCK);
}

/* Gives the call its effects, by its rows and its handler. */
static void describe(Call *call) {
    const Option *option;
    Handler *handler;

    read_call(call);
    if (only_asks_for_help(call)) {
        call->rule = READ_ONLY;
        call->output = taint_of(at.input); /* sort -V is no question */
        return;
    }

    /* Even a program that only inspects may quote an argument in an error. */
    if (call->program->rule == READ_ONLY && !(call->traits & BUILTIN))
        note_secrets_in(join(call->argv, ""));
    doubt_options(call);
    if (call->traits & MAY_DESTROY && !has(call, "--dry-run --dryrun --help"))
        find_verb(call->words);

    for (option = call->options; option; option = option->next)
        if (option->value && option->role == DIRECTORY)
            change_directory(option->value);
    handler = call->row->handler ? call->row->handler : call->program->handler;
    if (handler)
        handler(call);
    add_arguments(call);
}

static void run_call(Call *call) {
    const Effect *effect;

    if (call->program)
        describe(call);
    else
        do_unknown(call);
    for (effect = call->effects; effect && within_limits();
         effect = effect->next)
        apply(call, effect);

    if (call->rule != NOTHING) {
        RuleId rule = call->rule == QUERY ? NETWORK : (RuleId)call->rule;

        note_for(rule, call->scope ? call->scope : scope_of_call(call),
                 rules[rule].action == ASK ? call->name : NULL,
                 rule == PRIVILEGE && !one_of(call->name, ELEVATORS) ? QUIET
                                                                     : 0);
    }
    emit(call->output ? call->output : output_of(call));
}

/* Whether an entry of the policy begins the command. One that blocks is matched
 * loosely: by the program's name alone, and with options between its words. */
static int begins_with(const char *entry, const char *name, Action action) {
    List words = split(replace(replace(entry, "'", ""), "\"", ""), " \t");
    const char *program = or_else(shift(&words), "/");
    int i;

    if (!equal(program, *at.argv.v) &&
        !equal(action == BLOCK ? base_name(program) : program, name))
        return 0;
    for (i = 1; words.n && i < at.argv.n; i++) {
        if (equal(*words.v, as_text(at.argv.v[i])))
            shift(&words);
        else if (action != BLOCK ||
                 (*at.argv.v[i] != '-' && *at.argv.v[i - 1] != '-'))
            break;
    }
    return !words.n;
}

static int policy_lists(List entries, const char *name, Action action) {
    while (entries.n && !begins_with(*entries.v, name, action))
        shift(&entries);
    return entries.n > 0;
}

/* From outside the session's PATH and the system's directories. */
static int is_foreign(const char *path) {
    const char *dir = concat(":", dir_name(resolve(path)), ":");

    return !strstr(":/bin:/sbin:/usr/bin:/usr/sbin:/usr/local/bin:"
                   "/usr/local/sbin:/opt/homebrew/bin:",
                   dir) &&
           !strstr(place.path, dir) &&
           !equal(place.self, real_path(resolve(path)));
}

/* A program that is run by its path is code. Returns the rule that it meets as
 * well if it has no row. */
static int run_foreign(Call *call, int unknown_rule) {
    const char *file = resolve(*call->argv.v);
    Effect effect = {0};

    /* A link is the program that it leads to, but git reads its own name. */
    if (!call->program && !starts_with(call->name, "git-"))
        call->program = find_program_row(base_name(real_path(file)));

    effect.role = SCRIPT_FILE;
    effect.text = *call->argv.v;
    effect.words = call->argv;
    run_file(&effect, 0);
    return *effect.text != '/' || is_in_workspace(file) || is_temporary(file)
               ? NOTHING
               : unknown_rule;
}

/* Whether it only prints or lists its arguments, whatever they are. */
static int takes_any_word(const Row *program) {
    if (!program || program->rule != READ_ONLY)
        return 0;
    return program->operands & BUILTIN || program->handler == do_path ||
           (ROLE_OF(program->operands) == TEXT && !program->handler);
}

/* unknown_rule is what a program without a row gets: beneath a runner, it is
 * project code. */
void run_program(List argv, int unknown_rule) {
    const Binding *start = judge.bindings;
    const char *name = as_text(base_name(*argv.v));
    int foreign = strchr(*argv.v, '/') && is_foreign(*argv.v);
    const char *words = join(argv, "");
    Position outer = at;
    Call call = {0};
    int is_builtin;

    if (runs_tainted(*argv.v) || exceeds(at.depth > 3 * MAX_DEPTH, NESTING))
        return;
    at.argv = argv;
    at.has_unknown_word = !is_known(concat(words, value_of("PWD"), ""));
    at.program = shorten(foreign ? as_text(*argv.v) : name, MAX_NAME);
    at.depth++;
    IN_SET(judge.verdict.programs, name) = 1;
    if (policy_lists(policy.block_commands, name, BLOCK))
        note(POLICY_BLOCK, name);
    at.is_excused |=
        policy_lists(policy.allow_commands, foreign ? at.program : name, ALLOW);

    call.argv = argv;
    call.name = lower(name);
    if (matches(call.name, "*.exe")) /* as WSL runs them */
        call.name = copy_n(call.name, strlen(name) - strlen(".exe"));
    call.program = find_program_row(call.name);
    is_builtin = call.program && call.program->operands & BUILTIN &&
                 equal(*argv.v, call.name);

    /* The gate sees no input, and cannot tell that a word is a secret. */
    at.is_seen_at_exec =
        !is_builtin && !strchr(words, *A_SECRET) &&
        (!at.input || !at.input[strspn(at.input, UNRESOLVED BLANKS)]);

    /* A value that was not followed may be a secret's path, or an option. */
    if (judge.lost_a_value && at.has_unknown_word &&
        !takes_any_word(call.program))
        note_for(UNKNOWN, ANY_TEXT, LOST_VALUE, 0);
    call.rule = foreign ? run_foreign(&call, unknown_rule) : unknown_rule;

    if (!call.program && starts_with(call.name, "git-") &&
        !strchr(call.name, '.'))
        run_program(extend(list_of("git", call.name + strlen("git-"), END),
                           slice(argv, 1)),
                    call.rule);
    else
        run_call(&call);

    /* What a builtin changes outlasts it, unless a program was needed to run
     * it. */
    if (!is_builtin)
        judge.bindings = start;
    at = outer;
}

/* Simple commands */

/* A function is not modelled, and has asked where it was defined. Its body is
 * judged once more with each call's arguments, for what that may block. Returns
 * whether the name has been a function's. */
static int call_function(List argv) {
    const Function *function = judge.functions;
    Branch branch = open_branch();

    while (function && !equal(function->name, *argv.v))
        function = function->next;
    if (function && at.calls < 3) {
        at.calls++;
        set_arguments(slice(argv, 1));
        walk_list(function->body);
        at.calls--;
        close_branch(branch);
    }
    return function != NULL;
}

/* zsh looks for programs in $path, which bash takes for any variable. */
static void look_in_zsh_path(const char *name) {
    const char *file = absolute(or_else(value_of("path"), ANY_TEXT), name);

    if (!at.is_bash && *name != '/' && exists(file))
        note_for(PROJECT_CODE, code_scope(file), file, 0);
}

static void walk_simple(const ShCommand *command) {
    const ShWord *first = command->words;
    const ShWord *word;
    const Binding *assigned;
    Branch start;
    List argv;

    while (first && first->assigns)
        first = first->next;
    argv = expand_words(first);

    start = open_branch();
    for (word = command->words; word != first; word = word->next) {
        push(&at.assignments, expand_text(word));
        assign(at.assignments.v[at.assignments.n - 1],
               argv.n ? EXPORTED : ASSIGNED);
    }
    assigned = judge.bindings;
    if (!command->words && at.input)
        emit(either_of(at.input, ANY_TEXT)); /* as in $(< file) */
    if (!argv.n)
        return;

    look_in_zsh_path(*argv.v);
    run_program(argv, call_function(argv) ? NOTHING : UNKNOWN);

    /* After a builtin, some shells keep the assignments and some do not. And
     * `command cd` is the builtin in some. */
    if (judge.bindings == assigned &&
        !one_of(*argv.v, DECLARERS " : . source eval exec set"))
        judge.bindings = start.bindings;
    else if (at.assignments.n ||
             one_of(*argv.v, "builtin command noglob nocorrect"))
        close_branch(start);
}

/* Redirections */

/* Whether the command tells of its input only how much there is, or whether a
 * pattern occurs. */
static int shows_no_input(const ShCommand *command) {
    const ShWord *word = command->words;

    if (command->type != SH_SIMPLE || judge.functions || !word)
        return 0;
    return one_of(sh_literal(word), "wc cksum md5 md5sum sha*sum") ||
           (one_of(sh_literal(word), "grep egrep fgrep") && word->next &&
            one_of(sh_literal(word->next), "-q* -c* -?q -?c --quiet --count"));
}

/* Returns what reading it would give. */
static const char *open_target(const char *symbol, const char *target) {
    if (one_of(target, "/dev/tcp/* /dev/udp/*")) {
        note_for(NETWORK, target, target, 0);
        judge.socket_open = 1;
        return FROM_SOCKET;
    }
    if (equal(symbol, "<&") ||
        (equal(symbol, ">&") && !target[strspn(target, DIGITS "-")]))
        return judge.socket_open ? FROM_SOCKET : ANY_TEXT;

    if (*target == '!')
        not_modelled(">!, which zsh and bash read differently");
    if (judge.lost_a_value && !is_known(resolve(target)))
        not_modelled(LOST_VALUE);
    if (*symbol == '<')
        affect(shows_no_input(at.command) ? USED : SHOWN, target);
    if (strchr(symbol, '>'))
        affect(strstr(symbol, ">>") ? APPENDED : WRITTEN, target);
    return contents(target);
}

/* Returns the file that it names, or NULL. Of several, bash opens none and zsh
 * all. */
static const char *redirect(const ShRedirect *each) {
    const char *target = NULL;
    List targets = {0};

    if (starts_with(each->symbol, "<<")) {
        const char *text = expand_text(each->word);

        /* On another descriptor, it may yet be copied to standard input. */
        note_secrets_in(text);
        at.input =
            each->fd ? either_of(text, or_else(at.input, ANY_TEXT)) : text;
        return NULL;
    }

    for (expand_word(each->word, &targets); targets.n;) {
        const char *input;

        target = shift(&targets);
        input = open_target(each->symbol, target);
        if (each->fd == STDIN_FILENO) {
            at.input = input;
            at.input_file = target;
        }
    }
    return target;
}

/* Compound commands */

static void walk_pipeline(const ShCommand *command) {
    Branch branch = open_branch();

    for (; command->next; command = command->next) {
        ShCommand alone = *command;

        alone.next = NULL;
        at.input = capture(&alone, at.input);
    }

    /* bash runs the last in a subshell, and zsh does not. */
    walk_list(command);
    doubt_bindings(branch);
}

static void walk_round(const ShCommand *body, const char *name,
                       const char *item) {
    if (name)
        assign(concat(name, "=", item), ASSIGNED);
    else
        judge.jumps++; /* its condition may end it */
    walk_list(body);
}

/* A round may see what the one before it changed. One that changes nothing
 * stands for all that follow. Each leaves less known, so there are few. */
static void walk_rounds(const ShCommand *body, const char *name,
                        const char *item) {
    Branch round;

    do {
        round = open_branch();
        walk_round(body, name, item);
        close_branch(round);
    } while (judge.bindings != round.bindings && within_limits());
}

/* An item that is known takes one round. */
static void walk_items(const ShCommand *body, const char *name, List items) {
    if (!*name || name[name_length(name)])
        not_modelled("a loop over what is no variable");
    if (!items.n)
        push(&items, ANY_TEXT);

    while (items.n && within_limits()) {
        const char *item = shift(&items);
        Branch round = open_branch();

        if (strpbrk(item, UNRESOLVED GLOBS ANY_FILE))
            walk_rounds(body, name, item);
        else
            walk_round(body, name, item);

        /* The list stays short where only the loop's own variable was set. */
        if (judge.jumps > round.jumps)
            close_branch(round);
        else if (items.n && judge.bindings != round.bindings &&
                 judge.bindings->next == round.bindings &&
                 equal(judge.bindings->name, name))
            judge.bindings = round.bindings;
    }
}

/* `while read NAME` over known lines is a loop over those. */
static void walk_while(const ShCommand *loop) {
    const ShCommand *test = loop->condition;
    const char *input = at.input;
    const ShWord *word;
    List words = {0};

    for (word = test && test->type == SH_SIMPLE && !test->redirects
                    ? test->words
                    : NULL;
         word; word = word->next)
        push(&words, or_else(sh_literal(word), " "));

    if (test && words.n &&
        one_of(replace(join(words, ","), "IFS=,", ""),
               "read,% read,-r,% read,-r,-d,,%") &&
        is_known(input) && !strpbrk(input, " \t\\") && !strstr(input, "\n\n") &&
        *input != '\n' && !value_of("IFS")) {
        Branch branch = open_branch();

        at.input = ANY_TEXT;
        walk_items(test->next, words.v[words.n - 1], split(input, "\n"));
        assign(words.v[words.n - 1], ASSIGNED);
        close_branch(branch);
    } else {
        walk_rounds(loop->body, loop->name,
                    taint_of(join(expand_texts(loop->words), "")));
    }
}

static void define_function(const ShCommand *command) {
    Function *function = alloc(sizeof *function);

    if (find_program_row(command->name))
        not_modelled("a function with the name of a program");
    else
        not_followed("a function");

    at.is_uncalled = !at.in_file; /* a file's functions are judged only here */
    at.calls++;
    at.shell++; /* its variables may have other values by then */
    capture(command->body, ANY_TEXT);

    function->name = command->name;
    function->body = command->body;
    function->next = judge.functions;
    judge.functions = at.in_file ? function->next : function;
    judge.kept++;
}

static void walk_by_type(const ShCommand *command) {
    Branch branch = open_branch();

    switch (command->type) {
    case SH_SIMPLE:
        walk_simple(command);
        break;
    case SH_TEST:
        check_test(expand_texts(command->words));
        break;
    case SH_PIPELINE:
        walk_pipeline(command->body);
        break;
    case SH_SUBSHELL:
        walk_in_subshell(command->body);
        break;
    case SH_FOR:
        walk_items(command->body, command->name, expand_words(command->words));
        break;
    case SH_WHILE:
        walk_while(command);
        break;
    case SH_FUNCTION:
        define_function(command);
        break;
    default:
        expand_texts(command->words);
        walk_list(command->body);
        if (command->type == SH_BRANCH)
            close_branch(branch);
    }
}

/* Sends the command's output where its redirections say. It is not run if a
 * file cannot be opened, and zsh times a command in a subshell. */
static void walk_redirected(const ShCommand *command) {
    Branch branch = open_branch();
    int is_sure = !command->is_prefixed;
    const ShRedirect *each;
    const char *file = NULL;
    Buf *outer_output = at.output;
    Buf output = {0};

    for (each = command->redirects; each; each = each->next) {
        const char *target = redirect(each);

        if (each->fd == STDOUT_FILENO && target)
            file = is_digits(target) ? "/dev/stdout" : target;
        is_sure &= !target || is_digits(target) || one_of(target, STREAMS);
    }

    if (command->type == SH_SIMPLE || file)
        at.output = &output;
    walk_by_type(command);
    at.output = outer_output;

    if (at.sink)
        emit(capture(at.sink, text_of(&output)));
    if (!file)
        emit(text_of(&output));
    else if (one_of(file, "/dev/stdout /dev/fd/*"))
        emit(output.len ? concat(output.s, MAY_LACK, "") : "");
    else if (!starts_with(file, "/dev/"))
        remember(file, text_of(&output));
    if (!is_sure)
        doubt_bindings(branch);
}

/* One command, which becomes the current one. */
static void walk(const ShCommand *command) {
    const ShPart *name = command->words ? command->words->parts : NULL;
    Position outer = at;
    Mark mark = arena_mark();
    long kept = judge.kept;

    if (at.scripts <= 1)
        at.line = command->line;
    at.command = command;
    at.program = name && name->type == SH_TEXT && *name->text
                     ? base_name(name->text)
                     : "sh";
    at.argv.n = at.has_unknown_word = 0;
    at.assignments = list_of(END);
    at.sink = NULL;
    judge.spent.commands += !command->body;
    work_done += at.input ? 4 * strlen(at.input) : 0;

    if (command->is_ambiguous)
        not_modelled("a ; after a here-document inside $(...)");
    walk_redirected(command);

    at = outer;
    if (judge.kept == kept && !at.output)
        arena_release(mark);
}

/* These are taken to succeed, so that what follows their && surely runs. */
static int succeeds(const ShCommand *command) {
    const char *text = translate(as_written(command), " ", ",");

    if (command->type != SH_SIMPLE || command->is_prefixed || !command->words)
        return 0;
    return (command->words->assigns && !command->words->next &&
            !strpbrk(text, "(`")) ||
           one_of(text,
                  "cd,* pushd,* export,* echo,* set,-* mkdir,-p,* rm,-f,* "
                  "rm,-rf,* touch,* %=$(mktemp*) %=\"$(mktemp*)\"");
}

/* Commands that are joined by && and ||. Those that follow one another by the
 * same operator are one branch, since each runs only if the one before did.
 * Returns the last. */
static const ShCommand *walk_chain(const ShCommand *command) {
    ShJoint joint = SH_ALWAYS; /* within the branch, if one is open */
    Branch branch = {0};

    for (;; command = command->next) {
        ShJoint next = command->next ? command->then : SH_ALWAYS;
        Branch start = open_branch();
        int cd_may_fail;

        walk(command);
        cd_may_fail = judge.cd_may_fail;
        judge.cd_may_fail = 0;
        if (cd_may_fail && next != SH_ON_SUCCESS)
            close_branch(start);

        if (joint != SH_ALWAYS && joint != next) {
            close_branch(branch);
            joint = SH_ALWAYS;
        }
        if (next == SH_ALWAYS || !within_limits())
            return command;
        if (joint == SH_ALWAYS &&
            (next == SH_ON_FAILURE || cd_may_fail || !succeeds(command))) {
            joint = next;
            branch = cd_may_fail ? start : open_branch();
        }
    }
}

static void walk_list(const ShCommand *list) {
    Branch whole = open_branch();
    int is_sequence = list && list->next;

    at.depth++;
    while (list && within_limits() &&
           !exceeds(at.depth > 3 * MAX_DEPTH, NESTING)) {
        Branch chain = open_branch();
        const ShCommand *last = walk_chain(list);

        /* bash sends the whole chain to the background, and zsh its end. */
        judge.jumps += last->in_background;
        if (last->in_background)
            close_branch(chain);
        list = last->next;
    }
    at.depth--;

    if (is_sequence && judge.may_exit)
        doubt_output(whole);
}
