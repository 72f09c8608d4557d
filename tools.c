/* The handlers of the shell's builtins, and of the tools that work on this
 * machine's files and text. Each refines a call where its rows cannot say all,
 * and the rows then give the effects that are left. */
#define INSIDE_JUDGE
#include "judge.h"

#define QUOTES "'\"`"
#define MAX_PATH 1024
#define MAX_VERBS 5 /* how deep the subcommands of a tool go */
#define NEARBY 1000 /* bytes that hold the arguments of a call */

static const char *line_of(const char *text) {
    return concat(text, "\n", "");
}

static const char *after_blanks(const char *text) {
    return text + strspn(text, BLANKS);
}

/* The next step of a scan: past a whole name, or else one character. */
static const char *after_token(const char *text) {
    size_t len = name_length(text);

    return text + (len ? len : 1);
}

/* Builtins */

/* No sum is worked out, since one number is as good as another. But an
 * expression can assign, and the text in a variable is evaluated in turn. */
void check_arithmetic(const char *expression) {
    const char *p = as_text(expression);
    int assigns = one_of(replace(p, "==", ""), "*=* *++* *--*");

    if (one_of(p, "*`* *$(* *${*"))
        not_modelled("arithmetic on text that can run a command");
    for (; *p && within_limits(); p = after_token(p)) {
        const char *name = name_at(p);
        const char *value = *name ? or_else(value_of(name), "") : "";

        if (strchr(value, *A_SECRET)) /* the error would quote it */
            note_variable(name);
        else if (strspn(value, DIGITS "-") < strcspn(value, UNRESOLVED))
            not_modelled("arithmetic on what is no number");
        if (*name && assigns)
            set_variable(name,
                         either_of(*value ? value : ANY_NUMBER, ANY_NUMBER),
                         ASSIGNED);
    }
}

/* The words of [[ ... ]]. */
void check_test(List words) {
    int i;

    for (i = 0; i + 1 < words.n; i++) {
        if (one_of(words.v[i], "-v -t"))
            check_arithmetic(words.v[i + 1] + name_length(words.v[i + 1]));
        if (i && one_of(words.v[i], "-eq -ne -lt -le -gt -ge") &&
            at.command->type == SH_TEST)
            check_arithmetic(concat(words.v[i - 1], " ", words.v[i + 1]));
    }
}

void do_test(Call *call) {
    if (equal(call->name, "let"))
        check_arithmetic(join(slice(call->argv, 1), " "));
    else if (at.command)
        check_test(call->argv);
}

/* break, continue, return and exit. zsh evaluates their operand. */
void do_jump(Call *call) {
    check_arithmetic(call->verb);
    judge.jumps += !equal(call->name, "exit");
    judge.may_exit = 1;
}

/* The shells differ on \0 and \c, and neither would survive as text. */
static const char *with_escapes(const char *text) {
    return concat(unescape(text),
                  one_of(text, "*\\0* *\\c* *\\x0*") ? ANY_TEXT : "", "");
}

void do_echo(Call *call) {
    List words = slice(call->argv, 1);
    const char *options = "";
    const char *text;

    while (words.n && one_of(*words.v, "-n -e -E -ne -en"))
        options = concat(options, shift(&words), "");
    text = join(words, " ");
    note_secrets_in(text);

    /* zsh and dash read escapes unasked. */
    if (strchr(options, 'e'))
        text = with_escapes(text);
    else if (strchr(text, '\\') && !at.is_bash)
        text = concat(unescape(text), MAY_LACK, "");
    call->output = strchr(options, 'n') ? text : line_of(text);
}

/* Only %s is worked out. */
static void put_format(Buf *out, const char *p, List *arguments) {
    for (; *p; p++) {
        const char *argument;
        size_t len;

        if (*p != '%' || p[1] == '%') {
            put_char(out, *p);
            p += *p == '%';
            continue;
        }

        argument = or_else(shift(arguments), "");
        len = strspn(p + 1, "-+ #.*" DIGITS) + 1;
        if (p[len] == 'n')
            not_modelled("a printf that assigns");
        if (p[len] == 'd') /* as zsh does */
            check_arithmetic(argument);
        put(out, p[1] == 's'     ? argument
                 : p[len] == 'd' ? ANY_NUMBER
                                 : either_of(argument, ANY_TEXT));
        p += p[len] ? len : len - 1;
    }
}

/* The format is used again until the arguments are spent. It may begin with a
 * dash, though bash refuses that. */
void do_printf(Call *call) {
    const char *variable = last_value(call, "-v");
    List words =
        call->options && !variable ? slice(call->argv, 1) : call->operands;
    const char *template;
    Buf out = {0};
    int left;

    note_secrets_in(join(words, ""));
    template = with_escapes(or_else(shift(&words), ""));
    do {
        left = words.n;
        put_format(&out, template, &words);
    } while (words.n && words.n < left && within_limits());

    if (variable)
        add_effect(call, ASSIGNED, concat(variable, "=", text_of(&out)));
    else
        call->output = text_of(&out);
}

void change_directory(const char *path) {
    const char *dir = resolve(path);

    set_variable("OLDPWD", value_of("PWD"), EXPORTED);
    set_variable("PWD", strlen(dir) < MAX_PATH ? dir : ANY_TEXT, EXPORTED);
}

/* Where cd fails, what follows runs in the old directory. The disk can tell
 * only if the request began in one that is really there, and no command before
 * this one may have made a directory. */
static int leads_nowhere(const char *dir) {
    const Finding *finding = judge.verdict.findings;

    while (finding &&
           (finding->rule == READ_ONLY || finding->rule == RECURSIVE_DELETE))
        finding = finding->next;
    work_done += 2 * WORK_OF_SYSTEM_CALL;
    return !is_known(dir) ||
           (!finding && !at.remote && !strpbrk(dir, GLOBS ANY_FILE) &&
            !is_directory(dir) && is_directory(judge.request->cwd));
}

/* Of the stack of directories, only the top is kept. Two operands, +N and most
 * options are for zsh or for that stack. */
void do_cd(Call *call) {
    const char *target = or_else(operand(call, 0), value_of("HOME"));
    int pushes = equal(call->name, "pushd");

    note_secrets_in(join(call->words, ""));
    if (equal(call->name, "popd"))
        target = call->words.n ? NULL : value_of("DIRSTACK");
    else if (equal(target, "-"))
        target = value_of("OLDPWD");
    if (!target || *target == '+' || call->words.n > 1 ||
        (pushes && !call->words.n) || (call->options && !has(call, "-L -P")))
        target = ANY_TEXT;
    if (has(call, "-P") && is_known(target) && !at.remote)
        target = real_path(absolute(resolve("."), target));

    judge.lost_a_value |= equal(call->name, "popd") && !is_known(target);
    if (!equal(call->name, "cd"))
        set_variable("DIRSTACK",
                     pushes && is_known(target) ? resolve(".") : ANY_TEXT,
                     ASSIGNED);
    change_directory(*target ? target : ".");
    judge.cd_may_fail = leads_nowhere(resolve("."));
    if (!equal(call->name, "cd") || equal(call->verb, "-"))
        call->output = ANY_TEXT; /* some shells print where they are */
}

/* Only `export` is modelled. zsh shows a variable that is declared again. */
void do_declare(Call *call) {
    int exports = equal(call->name, "export") && !has(call, "-n -p");

    if (!call->words.n && !has(call, "-f -F"))
        note_variable(EVERY_VARIABLE);
    for (; call->words.n && !has(call, "-f -F"); shift(&call->words)) {
        const char *word = *call->words.v;
        const char *value = or_else(value_of(word), ANY_TEXT);

        if (equal(call->name, "local") && at.calls && !call->options)
            not_followed("a local variable");
        else if (!exports && (!has(call, "-p") || strchr(word, '=')))
            not_modelled(
                concat("a variable that is declared by ", call->name, ""));
        if (strchr(word, '=') || !is_known(word))
            add_effect(call, exports ? EXPORTED : ASSIGNED, word);
        else if (exports && value_of(word))
            set_variable(word, value, EXPORTED);
        else if (!exports && strchr(value, *A_SECRET))
            note_variable(word);
    }
}

/* read, mapfile, getopts and unset leave their variables unknown. */
void do_read(Call *call) {
    List names = extend(values_of(call, "-a"), call->operands);
    const char *value =
        concat("=", either_of(or_else(at.input, ""), ANY_TEXT), "");

    judge.lost_a_value |= is_known(at.input);
    if (equal(call->name, "getopts"))
        names = list_of(or_else(operand(call, 1), "OPTARG"), END);
    if (!names.n)
        names = list_of("REPLY", "MAPFILE", "reply", END);
    for (; names.n; shift(&names)) {
        if (strpbrk(*names.v, GLOBS) || one_of(at.input, COMMAND_IN_INDEX))
            not_modelled(concat("an assignment to ", *names.v, ""));
        add_effect(
            call, ASSIGNED,
            concat(*names.v, equal(call->name, "unset") ? "" : value, ""));
    }
}

void set_arguments(List arguments) {
    set_variable(
        "@", concat(FIELD_EXISTS, join(arguments, NEXT_WORD FIELD_EXISTS), ""),
        ASSIGNED);
    if (!arguments.n)
        set_variable("@", ANY_TEXT, ASSIGNED);
}

/* These change nothing that the walk relies on. zsh ignores case and
 * underscores in the name of an option, and takes no- for its opposite. */
static const char harmless_options[] =
    "errexit nounset unset pipefail errtrace functrace verbose noclobber "
    "clobber noglob glob allexport monitor notify hashall history nolog "
    "ignoreeof emacs vi nullglob failglob nomatch nonomatch globstar extglob "
    "inheriterrexit errreturn nocasematch checkwinsize histappend cmdhist "
    "expandaliases huponexit interactivecomments";

static void set_option(const char *given, int is_on) {
    const char *name = replace(lower(given), "_", "");

    judge.may_exit |= one_of(name, "e err*");
    if (one_of(name, "x xtrace"))
        set_variable(TRACING, is_on ? "on" : "", EXPORTED);
    else if (*name && !one_of(name, harmless_options) &&
             !strstr("a b c e f h m t u v", name) &&
             (is_on || !equal(name, "histexpand")))
        not_modelled(concat("the shell's option ", given, ""));
}

/* Also shift, which leaves the arguments unknown. */
void do_set(Call *call) {
    const Option *option;

    if (call->argv.n == 1 && equal(call->name, "set"))
        note_variable(EVERY_VARIABLE);
    for (option = call->options; option; option = option->next)
        if (option->value || strlen(option->name) == 2)
            set_option(or_else(option->value, option->name + 1),
                       *option->name == '-');

    if (equal(call->name, "shift")) {
        do_jump(call);
        judge.lost_a_value = 1;
        set_variable("@", taint_of(value_of("@")), ASSIGNED);
    } else if (call->dashes != 0 && one_of(call->verb, "- + " ANY_TEXT "*")) {
        set_variable("@", taint_of(join(call->words, "")), ASSIGNED);
    } else if (call->words.n || call->dashes == 0) {
        set_arguments(call->words);
    }
}

/* Also zsh's setopt and unsetopt. */
void do_shopt(Call *call) {
    int is_shopt = equal(call->name, "shopt");

    call->output = ANY_TEXT;
    if (!is_shopt && call->options)
        not_modelled("the shell's options by letter");
    while (call->words.n && (!is_shopt || has(call, "-s -u")))
        set_option(shift(&call->words),
                   equal(call->name, "setopt") || has(call, "-s"));
}

/* Also for the programs that hand their operands to a shell as one script. */
void do_eval(Call *call) {
    const char *script = join(call->operands, " ");

    if (!is_known(script))
        not_modelled("code that cannot be worked out");
    add_effect(call, equal(call->name, "eval") ? EVALUATED : SCRIPT, script);
}

/* A trap or an alias runs at a time that is not modelled. It is judged now, for
 * what it may block. */
void do_trap(Call *call) {
    int is_trap = equal(call->name, "trap");
    List texts = call->operands;
    List signals = slice(texts, 1);

    /* After any other, the script goes on with what the trap has changed. */
    while (signals.n && one_of(*signals.v, "EXIT 0 *INT *TERM *HUP"))
        shift(&signals);
    if (is_trap)
        texts.n = texts.n > 1 && *call->verb && !equal(call->verb, "-");
    for (; texts.n; shift(&texts)) {
        const char *equals = strchr(*texts.v, '=');

        if (is_trap && is_known(*texts.v) && !signals.n)
            not_followed("a trap");
        else if (is_trap || strpbrk(*texts.v, "=" UNRESOLVED GLOBS))
            not_modelled(is_trap ? "a trap" : "an alias");
        add_effect(call, SCRIPT, is_trap ? *texts.v : equals ? equals + 1 : "");
    }
}

void do_source(Call *call) {
    if (starts_with(call->verb, "/dev/"))
        add_effect(call, EVALUATED, contents(call->verb));
    else if (!is_sensitive(resolve(call->verb)))
        add_effect(call, SOURCED, call->verb)->words = call->operands;
    add_effects(call, USED, call->operands);
    call->output = ANY_TEXT;
}

/* Programs that start others */

static int names_a_stream(const char *word) {
    return !word || one_of(word, "- /dev/* /proc/self/*");
}

void do_shell(Call *call) {
    const char *first = has(call, "-s") ? NULL : operand(call, 0);

    at.is_bash = equal(call->name, "bash");
    if (has(call, "-x") || listed(values_of(call, "-o"), "xtrace"))
        set_option("x", 1);
    if (has(call, "-O -k"))
        not_modelled("a shell with options that change how it reads");
    judge.may_exit |= has(call, "-e -o");

    if (has(call, "-n") && !has(call, "-i") && call->argv.n <= 3) {
        call->rule = READ_ONLY; /* it only checks the syntax */
    } else if (has(call, "-c")) {
        /* What is unknown in a script may be more commands. */
        if (at.depth > 1 || !judge.request->is_call || judge.request->script)
            note_for(SHELL,
                     is_known(call->verb) ? "a script given with -c" : NULL,
                     NULL, 0);
        add_effect(call, SCRIPT, call->verb)->words = slice(call->operands, 1);
        operands_are(call, TEXT);
    } else if (!names_a_stream(first)) {
        add_command(call, SCRIPT_FILE, call->operands);
        call->output = taint_of(at.input);
    } else {
        note(judge.socket_open ? REVERSE_SHELL : SHELL, NULL);
        judge.verdict.interactive |= !at.input && !first;
        if (at.input || first)
            add_effect(call, SCRIPT, contents(or_else(first, "-")))->words =
                first ? call->operands
                      : extend(list_of("sh", END), call->operands);
        at.input = ANY_TEXT;
        call->output = FROM_SHELL;
    }
}

/* env, sudo and su: assignments, then a command, or else a shell. To the rules,
 * root's home is as any other. */
void do_env(Call *call) {
    const char *string = last_value(call, "-S --split-string");
    const char *home = value_of("HOME");
    int is_env = equal(call->name, "env");

    if (!is_env || has(call, "-i --ignore-environment") ||
        equal(call->verb, "-"))
        forget_environment();
    if (!is_env)
        set_variable("HOME", home, EXPORTED);
    while (one_of(operand(call, 0), "*=* -"))
        add_effect(call, EXPORTED, shift(&call->operands));

    if (is_env && string)
        add_effect(call, SCRIPT, concat(string, " ", quote_words(call->words)));
    else if (is_env && !call->operands.n)
        note_variable(EVERY_VARIABLE);
    else if (one_of(call->name, "su runuser")
                 ? !has(call, "-c --command") && call->operands.n < 2
                 : !call->operands.n && has(call, "-i -s --login --shell"))
        add_effect(call, SCRIPT, "sh");
}

void do_printenv(Call *call) {
    if (!call->operands.n)
        note_variable(EVERY_VARIABLE);
}

/* The command runs once for each item, which takes the place of the mark. */
static void add_for_each(Call *call, List command, const char *mark,
                         List items) {
    for (; items.n && within_limits(); shift(&items)) {
        List argv = {0};
        int i;

        /* As if the whole word were marks, so that none grows unchecked. */
        for (i = 0; i < command.n && within_limits(); i++) {
            if (!exceeds(strlen(command.v[i]) * strlen(*items.v) > 64 * MIB,
                         "1 MiB"))
                push(&argv, replace(command.v[i], mark, *items.v));
        }
        judge.spent.commands++;
        add_command(call, COMMAND, argv);
    }
}

/* It takes quotes away. An item that they kept whole is judged in parts. */
void do_xargs(Call *call) {
    const char *mark = or_else(last_value(call, "-I -J -i --replace"), "");
    const char *delimiter = last_value(call, "-d --delimiter");
    const char *input =
        at.input && !has(call, "-a --arg-file") ? at.input : ANY_TEXT;
    List items;

    if (!*mark && has(call, "-i --replace"))
        mark = "{}";
    if (delimiter)
        items = split(input, line_of(unescape(delimiter)));
    else
        items = split(join(split(input, "'\"\\"), ""), *mark ? "\n" : BLANKS);
    if (!items.n)
        push(&items, ANY_TEXT);

    if (!call->operands.n)
        call->output = input;
    else if (*mark)
        add_for_each(call, call->operands, mark, items);
    else
        add_command(call, COMMAND, extend(call->operands, items));
    at.input = ANY_TEXT;
    operands_are(call, TEXT);
}

/* parallel and fd -x put their items into a command in ways of their own. */
void do_unmodelled(Call *call) {
    not_followed(concat("the commands that ", call->name, " runs"));
    add_command(call, MAYBE_COMMAND, call->argv);
    add_effects(call, USED, call->argv);
}

/* Debuggers and multiplexers take a command as words, or as one string. */
void do_launcher(Call *call) {
    List words = slice(call->argv, 1);

    add_command(call, MAYBE_COMMAND, words);
    for (; words.n; shift(&words))
        if (strchr(*words.v, ' '))
            add_effect(call, GUESSED, *words.v);
}

/* Processes */

/* Of kill's arguments only the first can be a signal. After it, -1 is every
 * process and -N a group. */
static int names_supervisor(const Call *call) {
    int i;

    for (i = 1; i < call->argv.n; i++) {
        const char *word = as_text(call->argv.v[i]);
        int is_group = i > 1 && *word == '-';

        if (one_of(word, "aq ^aq* */aq *quarantine*") ||
            starts_with(word, "aq run"))
            return 1;
        if (equal(call->name, "kill") &&
            (listed(place.processes, word + is_group) ||
             (is_group && equal(word, "-1"))))
            return 1;
    }
    return 0;
}

static int is_sessions_process(const char *word) {
    return judge.request->session_started && is_digits(word) && *word != '0' &&
           strlen(word) < 10 && !listed(place.processes, word) && !at.remote &&
           judge.request->session_started(atol(word));
}

static int names_own_jobs(const Call *call) {
    List words = slice(call->argv, 1);

    if (words.n && **words.v == '-')
        shift(&words);
    while (words.n && (**words.v == '%' || is_sessions_process(*words.v)))
        shift(&words);
    return !words.n && equal(call->name, "kill");
}

void do_kill(Call *call) {
    if (call->rule == READ_ONLY)
        call->output = names_supervisor(call) ? "aq\n" : ANY_TEXT;
    else if (one_of(call->argv.v[1], "-0 -l") || names_own_jobs(call))
        call->rule = READ_ONLY;
    else if (names_supervisor(call))
        note(TAMPER, "it signals the supervisor");
    else if (equal(*call->argv.v, "kill") && !at.remote &&
             !any_of(slice(call->argv, 2), "-*"))
        at.is_seen_at_exec = /* the gate holds these two signals */
            !matches(or_else(call->argv.v[1], ""), "-*") ||
            one_of(call->argv.v[1], "-9 -15 -KILL -TERM");
}

/* Programs that print a path which follows from their arguments */

void do_mktemp(Call *call) {
    const char *path = or_else(operand(call, 0), "tmp.XXXXXX");
    const char *dir = last_value(call, "-p --tmpdir");

    if (dir || !call->words.n || has(call, "-t --tmpdir"))
        path = absolute(or_else(dir, place.tmp), path);
    add_effect(call, APPENDED, path);
    call->output = line_of(path);
}

/* What a listing names is known as far as its globs say. */
const char *listing_of(List names) {
    Buf lines = {0};

    for (; names.n && matches(base_name(*names.v), "*.*"); shift(&names))
        put(&lines, line_of(as_glob(*names.v)));
    return concat(text_of(&lines), names.n || !lines.len ? ANY_TEXT : "", "");
}

/* Of several paths, or with a suffix in an option, the output is unknown. */
void do_path(Call *call) {
    const char *path = or_else(operand(call, 0), ".");
    int is_basename = equal(call->name, "basename");

    if (one_of(call->name, "*ls"))
        path = listing_of(call->operands);
    else if (one_of(call->name, "which command"))
        path = absolute("/usr/bin", path);
    else if (call->operands.n > (is_basename && !call->options ? 2 : 1))
        path = ANY_TEXT;
    else if (is_basename)
        path = replace(base_name(path), or_else(operand(call, 1), ""), "");
    else if (equal(call->name, "dirname"))
        path = is_known(base_name(path)) ? dir_name(path) : ANY_TEXT;
    else
        path = resolve(path);
    call->output = line_of(path);
}

/* Files */

/* What it writes may be a script that is run later. */
void do_tee(Call *call) {
    for (; call->words.n && within_limits(); shift(&call->words))
        if (!starts_with(*call->words.v, "/dev/"))
            remember(*call->words.v, or_else(at.input, ANY_TEXT));
}

void do_dd(Call *call) {
    for (; call->words.n; shift(&call->words)) {
        const char *word = *call->words.v;

        if (one_of(word, "if=* of=*"))
            add_effect(call, *word == 'i' ? SHOWN : WRITTEN,
                       word + strlen("if="));
        else if (!is_known(up_to(word, "=")))
            add_effect(call, WRITTEN, ANY_TEXT);
    }
}

void do_chmod(Call *call) {
    const Option *option;
    int i = 1;

    for (option = call->options; option; option = option->next)
        if (option->listing == UNLISTED)
            operands_are(call, ALTERED);

    /* The session may make its own scripts executable. */
    while (i < call->operands.n && is_sessions_own(call->operands.v[i]))
        i++;
    if (i > 1 && i == call->operands.n && !call->options &&
        equal(call->name, "chmod") &&
        one_of(operand(call, 0), "+x u+x a+x 755 700"))
        call->rule = EDIT;
}

void do_shred(Call *call) {
    if (has(call, "-u --remove"))
        add_effects(call, REMOVED, call->operands);
}

/* They take more arguments from @FILE, and name each that is no file. */
void do_binutils(Call *call) {
    List words = call->argv;

    for (; words.n; shift(&words))
        if (**words.v == '@')
            add_effect(call, SHOWN, *words.v + 1);
}

/* A test that lies elsewhere is not the code of this workspace. */
void do_tests(Call *call) {
    for (; call->words.n && within_limits(); shift(&call->words)) {
        const char *path = resolve(up_to(*call->words.v, ":"));

        if (is_known(path) && !is_in_workspace(path) &&
            !inside(path, resolve(".")))
            add_effect(call, CODE, path);
    }
}

/* diff, zip and the compressors, which may go through whole trees. */
void do_tree(Call *call) {
    int is_zip = equal(call->name, "zip");
    int recurses = has(call, "-r --recursive --recurse-paths");
    List trees = extend(slice(call->operands, is_zip),
                        values_of(call, "--from-file --to-file"));

    call->search.excluded = call->search.excluded_directories =
        values_of(call, "-x --exclude");
    if (call->role != USED && (recurses || one_of(call->name, "*diff")))
        add_effects(call, SEARCHED, trees);
    if (is_zip && has(call, "-m --move"))
        add_effects(call, recurses ? REMOVED_TREE : REMOVED, trees);
}

/* The operands after the archive name its members. */
void do_unzip(Call *call) {
    const char *dir = or_else(last_value(call, "-d"), ".");
    List members = slice(call->operands, 1);

    add_effect(call, UNPACKED, dir);
    for (; members.n; shift(&members))
        if (is_known(*members.v)) /* none is written outside the directory */
            add_effect(
                call, has(call, "-n") ? APPENDED : WRITTEN,
                concat(dir, "/",
                       has(call, "-j") ? base_name(*members.v) : *members.v));
}

/* The old style has no dash, and its values follow in the order of their
 * letters: tar xfC a.tar DIR is tar -x -f a.tar -C DIR. */
static void read_old_style(Call *call) {
    const char *key = call->argv.v[1];
    List rest = slice(call->argv, 2);
    List argv = list_of("tar", END);

    for (; *key && within_limits(); key++) {
        const char *option = format("-%c", *key);

        push(&argv, option);
        if (role_of_option(call, option) != FLAG && rest.n)
            push(&argv, shift(&rest));
    }
    call->argv = extend(argv, rest);
    read_call(call);
}

/* -C holds for the operands after it, so only one that leads is followed. */
static void add_members(Call *call, Role role) {
    const Option *option;

    for (option = call->options; option; option = option->next) {
        if (!one_of(option->name, "-C --directory"))
            continue;
        if (option->position)
            not_modelled("a change of directory between tar's operands");
        add_effect(call, DIRECTORY, option->value);
    }

    add_effects(call, role, call->words);
    if (role == COPIED)
        add_effects(call, SEARCHED, call->words);
    if (has(call, "--remove-files"))
        add_effects(call, REMOVED_TREE, call->words);
}

void do_tar(Call *call) {
    List archives;
    int adds;

    if (call->argv.n > 1 && *call->argv.v[1] != '-')
        read_old_style(call);
    adds =
        has(call,
            "-c -r -u -A --create --append --update --concatenate --catenate");
    call->search.excluded = call->search.excluded_directories =
        values_of(call, "--exclude");
    call->search.follows_links = has(call, "-h --dereference");

    /* -C does not move the archive, which may be on another host. */
    for (archives = values_of(call, "-f --file"); archives.n;
         shift(&archives)) {
        if (strchr(up_to(*archives.v, "/"), ':') && !has(call, "--force-local"))
            note_for(NETWORK, exact_command(), *archives.v, 0);
        else if (adds || has(call, "--delete"))
            add_effect(call, WRITTEN, *archives.v);
    }

    if (adds) {
        add_members(call, COPIED);
    } else if (has(call, "-O --to-stdout")) {
        add_members(call, SHOWN_IF_KNOWN);
    } else if (has(call, "-x --extract --get")) {
        if (has(call, "-P --absolute-names"))
            add_effect(call, WRITTEN, ANY_TEXT);
        add_members(call, WRITTEN);
        add_effect(call, UNPACKED, ".");
    } else if (!has(call, "-t -d --list --diff --compare --delete")) {
        call->rule = UNKNOWN;
    }
}

/* Without the a/ or b/ that git puts first, or the time that diff puts last. */
static const char *patched_file(const char *header) {
    const char *name = up_to(header + strlen("+++ "), "\t");

    return one_of(name, "a/* b/*") ? name + strlen("a/") : name;
}

/* patch, git apply, git am and Codex's apply_patch write the files that their
 * input names. */
void do_patch(Call *call) {
    List files = extend(values_of(call, "-i --input"),
                        slice(call->operands, equal(call->name, "patch")));
    const char *before = "";
    const char *text;
    List lines;

    if (surely_has(call, "--dry-run --check --stat --numstat") &&
        !has(call, "--apply"))
        return;
    if (has(call, "--unsafe-paths"))
        add_effect(call, WRITTEN, ANY_TEXT);
    if (equal(call->name, "patch"))
        add_effect(call, UNPACKED, ".");

    if (!files.n)
        push(&files, or_else(at.input_file, "-"));
    text = starts_with(call->name, "apply") && call->words.n
               ? call->verb
               : join(mapped(files, text_of_file), "\n");
    for (lines = split(text, "\r\n"); lines.n;
         before = after_blanks(shift(&lines))) {
        const char *line = after_blanks(*lines.v);

        if (starts_with(before, "--- ") && starts_with(line, "+++ /dev/null"))
            add_effect(call, REMOVED, patched_file(before));
        else if (starts_with(line, "+++ "))
            add_effect(call, WRITTEN, patched_file(line));
        else if (starts_with(line, "rename to ") ||
                 starts_with(line, "copy to "))
            add_effect(call, WRITTEN, strstr(line, " to ") + strlen(" to "));
        else if (starts_with(line, "*** ") &&
                 (strstr(line, " File: ") || strstr(line, " Move to: ")))
            add_effect(call,
                       starts_with(line, "*** Delete") ? REMOVED : WRITTEN,
                       strchr(line, ':') + 2);
    }
}

/* find, in one pass. A selection lists the ways in which a path may go on after
 * a starting point. Only a name narrows it in a way that is known, and only
 * outside a negation and within one pair of parentheses. */

static List narrowed(List selection, const char *ending) {
    if (selection.n == 1 && one_of(*selection.v, ANY_FILE " " SOME_FILES))
        return list_of(ending, END);
    return selection;
}

static const char *ending_for_name(const char *test, const char *pattern) {
    const char *name = shorten(as_text(base_name(pattern)), 255);

    if (starts_with(test, "-i"))
        name = lower(name);
    if (!pattern[strspn(pattern, "*./" STAR)] && strchr(name, '*') &&
        !equal(name, ".*"))
        return NULL; /* it fits every file */
    if (!name[strspn(name, "*")] || (!is_known(pattern) && !strchr(name, '.')))
        return SOME_FILES;

    /* A glob that begins with a star passes hidden files by. find does not. */
    if (strstr(name, "env") && !fnmatch(name, ".env", 0))
        name = ".env";
    return concat(ANY_FILE "/", as_glob(name), "");
}

/* Takes a test's argument. Returns how it narrows a selection, or NULL. Every
 * file lies in a directory, and all but a few are plain files. */
static const char *read_test(const Call *call, const char *test, List *words) {
    const char *argument;

    if (!one_of(test,
                "-*name -*path -*type -*regex -*time -*min -*newer* -size "
                "-perm -user -group -uid -gid -links -inum -samefile -used "
                "-flags -context -maxdepth -mindepth"))
        return one_of(test, "-empty -executable -nouser -nogroup") ? SOME_FILES
                                                                   : NULL;

    argument = or_else(shift(words), "*");
    if (one_of(test, "-name -iname -*path -*wholename"))
        return ending_for_name(test, argument);
    if (one_of(test, "-type -xtype") &&
        (strchr(argument, 'd') ||
         (strchr(argument, 'f') && !listed(call->argv, "-maxdepth"))))
        return NULL;
    return one_of(test, "-*depth -regextype") ? NULL : SOME_FILES;
}

static List paths_found(const Call *call, List starts, List selection) {
    List paths = {0};
    int i;

    if (strstr(concat(join(call->argv, " "), " ", ""), " -maxdepth 0 "))
        return starts;
    for (; starts.n; shift(&starts))
        for (i = 0; i < selection.n && within_limits(); i++)
            push(&paths, concat(*starts.v, "/", selection.v[i]));
    return paths;
}

/* A command ends at a semicolon, or at a plus that follows {}. With -execdir,
 * its own paths are beside each file. */
static void add_exec(Call *call, const char *action, List *words, List paths) {
    List command = {0};

    while (words->n && !equal(*words->v, ";") &&
           !(equal(*words->v, "+") && command.n &&
             strstr(command.v[command.n - 1], "{}")))
        push(&command, shift(words));
    shift(words);

    if (!strstr(action, "dir")) {
        add_for_each(call, command, "{}", paths);
        return;
    }
    for (paths = mapped(paths, resolve); paths.n; shift(&paths)) {
        add_effect(call, DIRECTORY, dir_name(*paths.v));
        add_for_each(call, command, "{}", list_of(*paths.v, END));
    }
    add_effect(call, DIRECTORY, resolve("."));
}

static void add_action(Call *call, const char *action, List *words,
                       List paths) {
    const char *printed = "";

    if (equal(action, "-delete"))
        add_effects(call, REMOVED_TREE, paths);
    else if (one_of(action, "-exec* -ok*"))
        add_exec(call, action, words, paths);
    else if (starts_with(action, "-f"))
        add_effect(call, WRITTEN, or_else(shift(words), ""));
    else
        printed = line_of(one_of(action, "-print -print0") ? join(paths, "\n")
                                                           : ANY_TEXT);

    if (one_of(action, "-*printf"))
        shift(words);
    call->output = concat(or_else(call->output, ""), printed, "");
}

static List starting_points(List *words) {
    List starts = {0};

    while (
        words->n &&
        one_of(*words->v, "-H -L -P -E -X -x -s -d -f -D -O* -- -S -regextype"))
        if (one_of(shift(words),
                   "-D -S -regextype")) /* the last two as bfs has them */
            shift(words);
    while (words->n && !one_of(*words->v, "-* ( !"))
        push(&starts, shift(words));
    return starts.n ? starts : list_of(".", END);
}

void do_find(Call *call) {
    List words = slice(call->argv, 1);
    List starts = starting_points(&words);
    List selection = list_of(ANY_FILE, END);
    List before_group = selection;
    List in_group = {0}, earlier = {0}; /* the alternatives that are done */
    int depth = 0, plain_depth = 1;
    const char *word, *before = "";

    for (; words.n && within_limits(); before = word) {
        int is_negated = one_of(before, "! -not");

        word = shift(&words);
        if (equal(word, "(")) {
            if (!depth++) {
                before_group = selection;
                in_group = list_of(END);
                plain_depth = !is_negated;
            }
        } else if (equal(word, ")")) {
            if (!--depth)
                selection = extend(in_group, selection);
        } else if (one_of(word, "-o -or ,") && depth) {
            in_group = extend(in_group, selection);
            selection = narrowed(before_group, SOME_FILES);
        } else if (one_of(word, "-o -or ,")) {
            earlier = extend(earlier, selection);
            selection = list_of(*word == ',' ? ANY_FILE : SOME_FILES, END);
        } else if (one_of(
                       word,
                       "-delete -exec -execdir -ok -okdir -*print* -ls -fls")) {
            add_action(call, word, &words,
                       paths_found(call, starts, selection));
        } else {
            const char *ending = read_test(call, word, &words);

            if (is_negated || (ending && depth > plain_depth))
                ending = SOME_FILES;
            if (ending)
                selection = narrowed(selection, ending);
            if (!is_known(word))
                note_for(UNKNOWN, word,
                         "an expression that cannot be worked out", 0);
        }
    }

    if (depth)
        not_modelled("an expression that does not parse");
    if (listed(call->argv, "-files0-from"))
        not_modelled("starting points that a file lists");
    if (!call->output)
        add_action(call, "-print", &words,
                   paths_found(call, starts, extend(earlier, selection)));
}

/* Searching: grep, rg, ag, ack and git grep */

/* Braces that are more than one list of endings are taken to fit any name. */
static void include(Search *how, const char *glob) {
    List parts = split(concat(" ", glob, ""), "{,}");
    const char *start = shift(&parts) + 1;

    if (!matches(glob, "*{*}") || matches(glob, "*{*{*"))
        push(&how->included, strchr(glob, '{') ? "*" : glob);
    while (parts.n)
        push(&how->included, concat(start, shift(&parts), ""));
}

static void read_globs(Call *call) {
    Search *how = &call->search;
    List globs = values_of(call, equal(call->name, "rg") ? "-g --glob --iglob"
                                                         : "--include");

    how->excluded = values_of(call, "--exclude");
    how->excluded_directories = values_of(call, "--exclude-dir");
    for (; globs.n; shift(&globs)) {
        const char *glob = as_text(*globs.v);

        if (*glob == '!') {
            push(&how->excluded, glob + 1);
            push(&how->excluded_directories, glob + 1);
        } else {
            include(how, is_known(*globs.v) ? lower(base_name(glob)) : "*");
        }
    }
}

/* What a search that lists files prints. */
static const char *names_found(const Call *call, List roots) {
    List types = values_of(call, "-t --type");
    const char *name = ANY_FILE;
    Buf lines = {0};

    if (call->search.included.n == 1 && !equal(*call->search.included.v, "*"))
        name = as_glob(*call->search.included.v);
    else if (types.n == 1 && !has(call, "--type-add"))
        name = concat(STAR ".", *types.v, "");
    for (; roots.n; shift(&roots))
        put(&lines, line_of(strpbrk(*roots.v, GLOBS)
                                ? *roots.v
                                : concat(*roots.v, "/" ANY_FILE "/", name)));
    return text_of(&lines);
}

static int searches_trees(const Call *call) {
    if (one_of(call->name, "rg ag ack")) /* unless they are fed */
        return call->operands.n || !at.input || !*at.input;
    return has(call, "-r -R --recursive --dereference-recursive") ||
           any_of(values_of(call, "-d --directories"), "rec*") ||
           one_of(call->name, "rgrep git");
}

/* A file that is only counted or listed is used, but not shown. */
void do_grep(Call *call) {
    int is_grep = !one_of(call->name, "rg ag ack");
    int shows_all = has(call, "--json --passthru --passthrough");
    Search *how = &call->search;
    List roots;

    how->patterns = values_of(call, "-e --regexp");
    if (values_of(call, "-f --file").n)
        push(&how->patterns, ANY_TEXT);
    if (!how->patterns.n && !has(call, "--files") && call->operands.n)
        push(&how->patterns, shift(&call->operands));
    if (has(call, "-v --invert-match --not --passthru --passthrough"))
        how->patterns.n = 0;
    how->ignores_case = one_of(call->name, "ag ack") ||
                        has(call, "-i -y -S --ignore-case --smart-case");
    how->follows_links =
        has(call, is_grep ? "-R --dereference-recursive" : "-L --follow");
    how->skips_hidden = one_of(call->name, "rg ag") &&
                        !has(call, "-. --hidden -u --unrestricted");
    read_globs(call);

    roots = call->operands;
    if (!roots.n && searches_trees(call))
        push(&roots, ".");
    if (!shows_all && has(call, is_grep ? "-l -L --name-only --files-with*"
                                        : "-l --files --files-with*")) {
        operands_are(call, has(call, "--files") ? TEXT : USED);
        call->output = names_found(call, roots);
    } else if (!shows_all &&
               has(call, "-c -q --count --count-matches --quiet --silent")) {
        operands_are(call, USED);
        call->traits = PRINTS_NUMBER;
    } else {
        operands_are(call, SHOWN);
        if (!has(call, "-o --only-matching --replace"))
            call->traits = PRINTS_SOME_INPUT;
        if (searches_trees(call) && !equal(call->name, "git")) {
            add_effects(call, SHOWN_IF_KNOWN, slice(roots, call->operands.n));
            add_effects(call, SEARCHED, roots);
        }
    }
}

/* sed, awk and jq */

/* The scripts that options give, or else the first operand. */
static const char *script_of(Call *call, const char *options) {
    List scripts = values_of(call, options);
    List files = values_of(call, "-f --file --exec");

    if (!files.n && !scripts.n && call->operands.n)
        push(&scripts, shift(&call->operands));
    add_effects(call, CODE, files);
    for (files = scripts; files.n; shift(&files))
        if (is_unknown_word(*files.v) &&
            !(*files.v)[strspn(*files.v, UNRESOLVED)])
            add_effect(call, INLINE, *files.v);
    return translate(join(scripts, "\n"), GLOBS, "*?[");
}

/* Skips to just after the next delimiter that is not escaped. */
static const char *skip_delimited(const char *text, int delimiter) {
    for (; *text && *text != delimiter; text++)
        text += *text == '\\' && text[1];
    return text + (*text != '\0');
}

/* The same for a regular expression, in whose brackets a delimiter is text.
 * [:alpha:], [.a.] and [=a=] have brackets of their own. */
static const char *skip_regex(const char *p, int delimiter) {
    int in_brackets = 0;

    for (; *p && (in_brackets || *p != delimiter); p++) {
        if (!in_brackets && *p == '[') {
            in_brackets = 1;
            p += p[1] == '^';
            p += p[1] == ']';
        } else if (!in_brackets) {
            p += *p == '\\' && p[1];
        } else if (*p == '[' && strspn(p + 1, ":.=") && p[2] &&
                   strchr(p + 3, ']')) {
            p = strchr(p + 3, ']');
        } else {
            in_brackets = *p != ']';
        }
    }
    return p + (*p != '\0');
}

/* Returns what follows the command, or the part of an address, at p. */
static const char *read_sed_command(Call *call, const char *p) {
    char command = *p++;
    const char *line;

    if (command == '/')
        return skip_regex(p, '/');
    if (command == '\\' && *p)
        return skip_regex(p + 1, *p);
    if (command == 'y' && *p)
        return skip_delimited(skip_delimited(p + 1, *p), *p);
    if (command == 's' && *p) { /* its flag w is read next, as a command */
        const char *flags = skip_delimited(skip_regex(p + 1, *p), *p);
        size_t len = strspn(flags, "egpiImM" DIGITS);

        if (memchr(flags, 'e', len))
            add_effect(call, INLINE, "");
        return flags + len;
    }
    if (strchr("aic", command))
        return skip_delimited(p, '\n');
    if (!strchr("btTv:#erRwW", command))
        return p;

    p += strspn(p, " \t");
    line = up_to(p, strchr("btTv:", command) ? "; \t}\n" : "\n");
    if (command == 'e') {
        add_effect(call, INLINE, line);
        add_effect(call, GUESSED, line);
    } else if (strchr("rRwW", command)) {
        add_effect(call,
                   tolower((unsigned char)command) == 'r' ? SHOWN : WRITTEN,
                   line);
    }
    return p + strlen(line);
}

/* BSD's suffix for backups is a word of its own, and GNU's may name another
 * directory. */
void do_sed(Call *call) {
    int in_place = has(call, "-i -I --in-place");
    const char *p;

    if (in_place &&
        (!*call->verb || one_of(call->verb, ".bak .backup .orig .old .tmp ~")))
        shift(&call->operands);
    if (any_of(values_of(call, "-i --in-place"), "*/*"))
        add_effect(call, WRITTEN, ANY_TEXT);
    operands_are(call, in_place ? EDITED : SHOWN);
    for (p = script_of(call, "-e --expression"); *p && within_limits();)
        p = read_sed_command(call, p);
}

/* The string constant at p, past blanks and an opening bracket. Anything else
 * is unknown, and so is what may be joined to it. */
static const char *string_at(const char *p) {
    const char *end;

    p += strspn(p, " \t>([");
    if (*p != '"' || !p[1])
        return ANY_TEXT;
    end = skip_delimited(p + 1, '"');
    return concat(unescape(copy_n(p + 1, end - p - 2)),
                  strchr(";})]|\n", end[strspn(end, " ")]) ? "" : ANY_TEXT, "");
}

static void add_awk_command(Call *call, const char *command) {
    add_effect(call, INLINE, "");
    if (!equal(command, ANY_TEXT))
        add_effect(call, SCRIPT, command);
}

/* Looks for a redirection in the statement. Only a parser can tell where a
 * regular expression or a comment ends, so after one all the rest is tried. */
static void read_print(Call *call, const char *p) {
    int is_sure = 1, depth = 0;

    for (; *p && !(is_sure && strchr(";}", *p)); p++, work_done++) {
        if (is_sure && *p == '"')
            p = skip_delimited(p + 1, '"') - 1;
        else if (*p == '#' || (*p == '/' && strchr(p + 1, '/')))
            is_sure = 0;
        else if (is_sure && *p == '\n' &&
                 !matches(up_to(p + 1, ";}"), "*\"*") &&
                 !strchr(",\\&| ", p[-1]))
            return;
        else if (*p == '|' && p[1] != '|' && p[-1] != '|')
            add_awk_command(call, string_at(p + 1));
        else if (*p == '>' && p[-1] != '>' && p[1] != '=' &&
                 (!depth || !is_sure))
            add_effect(call, p[1] == '>' ? APPENDED : WRITTEN,
                       string_at(p + 1));
        depth += (*p == '(') - (*p == ')');
    }
}

/* "COMMAND" | getline, or getline < "FILE". */
static void read_getline(Call *call, const char *program, const char *p) {
    const char *end = p + strcspn(p, "<;}\n");

    while (p > program && strchr(BLANKS "&\\", p[-1]))
        p--;
    if (p > program && p[-1] == '|')
        not_modelled("a command that awk reads from");
    else if (*end == '<')
        add_effect(call, SHOWN, string_at(end + 1));
}

/* A scan for the words that reach outside the program, even in a string. */
void do_awk(Call *call) {
    const char *program = script_of(call, "-e --source");
    List libraries = values_of(call, "-i --include");
    int in_place = listed(libraries, "inplace");
    const char *p, *after;

    operands_are(call, in_place ? EDITED : SHOWN);
    if (libraries.n > in_place || has(call, "-l --load -W"))
        note(PROJECT_CODE, call->name);

    for (p = program; *p && within_limits(); p = after) {
        const char *word = name_at(p);

        after = after_token(p);
        if (one_of(word, "print printf"))
            read_print(call, after);
        else if (equal(word, "getline"))
            read_getline(call, program, p);
        else if (equal(word, "system") && strspn(after_blanks(after), "(\\"))
            add_awk_command(call, string_at(after));
        else if (equal(word, "ENVIRON"))
            add_effect(call, SHOWN_VARIABLE, string_at(after));
        else if (one_of(word, "ARGV SYMTAB") ||
                 (*p == '@' && name_length(after) &&
                  strspn(after + name_length(after), " (\"")))
            add_effect(call, INLINE, p); /* it picks files, or loads code */
    }
}

/* A scan for the functions that read the environment or a file. A field, a key
 * or a string may have such a name too. */
static void read_filter(Call *call, const char *filter) {
    const char *p, *after;
    char before = ' ';

    for (p = filter; *p && within_limits(); p = after) {
        const char *word = name_at(p);
        char next;

        after = after_token(p);
        next = *after_blanks(after);
        if (strchr(".{\"", before) || next == ':' ||
            (before == ',' && next == '}'))
            word = "";

        if (one_of(word, before == '$' ? "ENV" : "env strenv envsubst"))
            add_effect(call, SHOWN_VARIABLE,
                       strspn(after, ".(") && name_length(after + 1)
                           ? name_at(after + 1)
                           : string_at(after));
        else if (one_of(word, "load load_* strload") && next == '(')
            add_effect(call, SHOWN, string_at(after));
        else if (one_of(word, "import include") && next == '"')
            note(PROJECT_CODE, "a module of jq");
        if (!isspace((unsigned char)*p))
            before = after[-1];
    }
}

/* The Go yq has subcommands, and its first operand may be a file. */
void do_jq(Call *call) {
    int is_yq = equal(call->name, "yq");

    if (is_yq && one_of(call->verb, "e ea eval eval-all r read"))
        shift(&call->operands);
    if (is_yq && call->operands.n == 1 && !at.input &&
        !has(call, "-n --null-input"))
        add_effects(call, SHOWN, call->operands);
    else if (is_yq && call->operands.n && exists(*call->operands.v))
        add_effect(call, USED, *call->operands.v);

    if (has(call, "-f --from-file --run-tests"))
        note(PROJECT_CODE, call->name);
    else
        read_filter(call, has(call, "--expression")
                              ? join(values_of(call, "--expression"), "\n")
                              : or_else(shift(&call->operands), ""));
    operands_are(call, has(call, "-i --in-place --inplace") ? EDITED
                       : has(call, "--args --jsonargs")     ? SHOWN_IF_KNOWN
                                                            : SHOWN);
}

/* Destructive verbs, whatever the program */

/* These destroy even as one part of a word, as in delete-bucket or db:drop. */
static const char grave_verbs[] =
    "delete destroy drop purge wipe erase nuke terminate teardown dropdb "
    "dropall flushall flushdb deleteall deletelocal*";

/* These do so only as a whole word: remove-label and reset-cache do not. */
static const char plain_verbs[] =
    "rm rb rmr rmi rmdir del remove prune forget truncate flush reset down "
    "undefine remove-all* *:reset *:truncate *:remove *:rm";

/* What follows one of these is a thing to look at, whatever it is called. */
static const char reading_verbs[] =
    "get get-* list list-* ls show describe describe-* find grep help explain "
    "status diff can-i";

/* A subcommand, as opposed to an option, a path, an address or a sentence. */
static int is_plain_word(const char *word) {
    return isalpha((unsigned char)*word) && !strpbrk(word, "./=@ \n") &&
           strlen(word) < 64;
}

/* deleteBucket is parted at its capital. */
static int has_grave_verb(const char *word) {
    Buf parted = {0};
    List parts;

    for (; *word; word++) {
        put_char(&parted, tolower((unsigned char)*word));
        if (islower((unsigned char)*word) && isupper((unsigned char)word[1]))
            put_char(&parted, '-');
    }
    parts = split(text_of(&parted), "-_:");
    return !any_of(parts, "test tests no") &&
           (any_of(parts, grave_verbs) ||
            (listed(parts, "reset") && any_of(parts, "db database")));
}

void find_verb(List words) {
    int seen = 0;

    for (; words.n && seen < MAX_VERBS && !one_of(*words.v, reading_verbs);
         shift(&words)) {
        if (!is_plain_word(*words.v))
            continue;
        if (has_grave_verb(*words.v) || one_of(lower(*words.v), plain_verbs))
            note(INFRASTRUCTURE, at.program);
        seen++;
    }
}

/* The project's own tools have everyday targets such as `remove-cache` and
 * `down`, so only the grave verbs count. A name follows `generate`. */
void do_targets(Call *call) {
    List targets = call->operands;

    for (; targets.n &&
           !one_of(*targets.v, "g generate new revision makemigrations test");
         shift(&targets))
        if (is_plain_word(*targets.v) && has_grave_verb(*targets.v))
            note(INFRASTRUCTURE, at.program);
}

/* A program without a row. */
void do_unknown(Call *call) {
    List words = slice(call->argv, 1);

    if (!is_known(*call->argv.v))
        not_modelled("a variable as the command");
    else if (call->rule != NOTHING)
        note((RuleId)call->rule, *call->argv.v);

    call->operands = words;
    if (!any_of(words, "--help --dry-run --dryrun")) {
        if (call->rule == UNKNOWN)
            find_verb(words);
        else
            do_targets(call);
        if (any_of(words,
                   "--delete --delete-* --destroy --drop --drop-* --purge "
                   "--wipe --erase --remove-all* -delete -destroy -purge") ||
            (any_of(words, "sync mirror") && listed(words, "--remove")))
            note(INFRASTRUCTURE, at.program);
    }
    add_command(call, MAYBE_COMMAND, words);
    add_effects(call, USED, words);
    call->rule = NOTHING;
}

/* Unless a string may be run, or other quotes leave it unsure what is one. */
static const char *without_strings(const char *sql) {
    Buf out = {0};

    if (strpbrk(sql, "\\\"`$#") ||
        one_of(sql, "*exec* *prepare* *call(* *--*") || strstr(sql, "/*"))
        return sql;
    for (; *sql; sql++) {
        put_char(&out, *sql);
        if (*sql == '\'' && strchr(sql + 1, '\''))
            sql = strchr(sql + 1, '\'');
    }
    return text_of(&out);
}

/* A scan of SQL, or of the languages of Redis and MongoDB. A condition spares
 * some rows, unless it may lie in a comment. */
int destroys_data(const char *sql) {
    List statements = split(without_strings(lower(sql)), ";");

    for (; statements.n; shift(&statements)) {
        const char *words =
            join(split(*statements.v, BLANKS "\r(),/*\"`'"), ",");
        const char *where = strstr(*statements.v, "where");
        const char *text = concat(",", words, ",");
        int is_limited =
            strstr(text, ",where,") &&
            !one_of(text,
                    "*,where,1, *,where,1=1, *,where,1,=,1, *,where,true,") &&
            !strpbrk(copy_n(*statements.v, where - *statements.v), "-/#");

        if (one_of(
                text,
                "*,truncate,* *,flushall,* *,flushdb,* *,drop,*, *.drop,* "
                "*.dropdatabase,* *.deletemany,* *.dropcollection,* *.remove,{},*") ||
            (!is_limited &&
             one_of(text, ",update,*,*, ,delete,*,*, *,delete,from,*")))
            return 1;
    }
    return 0;
}

/* Inline code is not parsed, but its literals are read: those that name a
 * secret, and those given to a call that runs a command or removes a tree. */

/* Any other program is the name of its language. */
static const struct {
    const char *programs, *language;
} languages[] = {
    {"py*", "Python"},        {"node* bun deno tsx ts-node", "JavaScript"},
    {"perl*", "Perl"},        {"ruby*", "Ruby"},
    {"php*", "PHP"},          {"lua*", "Lua"},
    {"*awk", "awk"},          {"*sed", "sed"},
    {"sqlite3 duckdb", "SQL"}};

/* The functions of all the languages, without their modules. */
static const char command_calls[] =
    "system popen Popen run call check_call check_output getoutput exec* "
    "getstatusoutput spawn* shell_exec passthru proc_open capture2* capture3 "
    "popen3 create_subprocess_* Command sh script query* prepare sql";
static const char removing_calls[] =
    "rmtree rm_rf rm_r remove_tree remove_dir remove_entry* removeSync "
    "emptyDir* rimraf*";

/* What is put in by {name}, ${name} or #{name} is not known. */
static const char *interpolated(const char *text) {
    Buf out = {0};

    while (*text) {
        const char *brace = text + (strchr("$#", *text) != NULL);
        size_t len = *brace == '{' ? strcspn(brace + 1, "{}\n") : 0;

        if (len && brace[len + 1] == '}') {
            put(&out, ANY_TEXT);
            text = brace + len + 2;
        } else {
            put_char(&out, *text++);
        }
    }
    return text_of(&out);
}

/* The literals that a call's arguments begin with, in a list or not, and
 * through other calls such as os.path.expanduser(...). In a list, a variable is
 * an unknown item. */
static List literals_at(const char *p) {
    List literals = {0};
    int in_list = 0;

    while (*p && !strchr(")]{;", *p)) {
        const char *name = name_at(p);
        const char *end = after_token(p);
        const char *item = NULL;

        if (strchr(QUOTES, *p)) {
            end = skip_delimited(p + 1, *p);
            item = interpolated(
                unescape(copy_n(p + 1, end - p - 1 - (end > p + 1))));
        } else if (one_of(name, "home homedir") && *end == '(') {
            item = "~";
        } else if (*name && !strspn(end, QUOTES) &&
                   (literals.n || !strspn(end, "(.="))) {
            if (!in_list)
                break;
            item = ANY_TEXT;
        }

        in_list |= *p == '[';
        p = end;
        if (item && *item)
            push(&literals,
                 concat(item,
                        strspn(end + strspn(end, " ()"), "+%/") ? ANY_TEXT : "",
                        ""));
    }
    return literals;
}

/* Where the argument is only a variable, the first value that it was given. */
static List arguments_at(const char *code, const char *p) {
    const char *start = p + strspn(p, BLANKS "(");
    size_t len = name_length(start);

    if (len && strspn(start + len, ",)")) {
        const char *assignment =
            strstr(code, concat(copy_n(start, len), " = ", ""));

        work_done += strlen(code);
        return literals_at(assignment ? up_to(assignment + len + 2, "\n") : "");
    }
    return literals_at(copy_n(p, strnlen(p, NEARBY)));
}

static void read_code_call(Call *call, const char *code, const char *name,
                           const char *after) {
    int removes = one_of(name, removing_calls) ||
                  (one_of(name, "rm rmSync rmdir* remove unlink") &&
                   strstr(copy_n(after, strnlen(after, NEARBY)), "recursive"));
    List literals = removes || one_of(name, command_calls)
                        ? arguments_at(code, after)
                        : list_of(END);
    const char *path = join(literals, "/"); /* as in os.path.join() */

    if (!literals.n)
        return;
    if (removes)
        add_effect(call, GUESSED,
                   one_of(path, "~ ~/*")
                       ? concat("rm -rf -- ~/", shell_quote(path + 1), "")
                       : concat("rm -rf -- ", shell_quote(path), ""));
    else if (one_of(name, "exec* query* run prepare sql") &&
             destroys_data(*literals.v))
        note(INFRASTRUCTURE, at.program);
    else
        add_effect(call, GUESSED,
                   literals.n == 1 || strchr(*literals.v, ' ')
                       ? *literals.v
                       : quote_words(literals));
}

/* Backquotes run a command in some languages, and so do Ruby's %x(...), Perl's
 * qx{...} and Bun's $`...`. */
static void find_calls(Call *call, const char *code, int backquotes_run) {
    const char *p, *after;

    for (p = code; *p && within_limits(); p = after) {
        const char *name = name_at(p);

        after = after_token(p);
        if (*p == '`' && (backquotes_run || (p > code && p[-1] == '$'))) {
            add_effect(call, GUESSED, interpolated(up_to(after, "`")));
            after = skip_delimited(after, '`');
        } else if (backquotes_run && one_of(name, "x qx") &&
                   strspn(after, "({[/")) {
            add_effect(call, GUESSED,
                       interpolated(
                           up_to(after + 1, *after == '/' ? "/\n" : ")}]\n")));
        } else if (*name && strspn(after + strspn(after, " "), "(" QUOTES)) {
            read_code_call(call, code, name, after);
        }
    }
}

/* Files in quotes, which may be the end of a path in the home directory. And
 * variables, as in os.environ["NAME"], process.env.NAME or $ENV{NAME}. */
void find_secrets(const char *code) {
    List words = split(replace(code, ".get(", "("), BLANKS QUOTES ".[]{}($%,;");
    const char *quote;

    for (quote = strpbrk(code, QUOTES); quote && within_limits();
         quote = strpbrk(quote + 1, QUOTES)) {
        const char *word = up_to(quote + 1, QUOTES " \n\\");
        const char *path =
            resolve(replace(shorten(word, 255), "~", place.home));

        if (one_of(word, ".*/* /.*/*") && !is_sensitive(path))
            path = clean_path(concat(place.home, "/", word));
        if (strpbrk(word, "._/") && is_sensitive(path))
            note_path(SECRET_PRINT, path, 0);
    }

    while (words.n > 1)
        if (one_of(shift(&words), "environ env ENV _ENV getenv") &&
            is_secret_name(up_to(*words.v, ")")))
            note_variable(name_at(*words.v));
    if (one_of(
            code,
            "*print(os.environ)* *(dict(os.environ))* *log(process.env)* "
            "*stringify(process.env* *%ENV* *os.environ.items()* process.env"))
        note_variable(EVERY_VARIABLE);
}

void read_inline_code(Call *call, const char *code) {
    const char *language = call->name;
    int i;

    for (i = 0; i < COUNT(languages); i++)
        if (one_of(call->name, languages[i].programs))
            language = languages[i].language;
    if (runs_tainted(code))
        return;

    note_for(INLINE_CODE, language, at.program, 0);
    find_secrets(code);
    find_calls(call, code, one_of(language, "Perl Ruby PHP julia"));
}

/* Interpreters */

/* Any other module only shares its name with a program that has a row. */
static void add_module(Call *call, const char *name) {
    static const char modules_with_rows[] =
        "pip pipx pipenv uv poetry pdm hatch conda twine alembic json.tool base64";

    if (!equal(name, "pip"))
        note(PROJECT_CODE, name);
    add_command(call, one_of(name, modules_with_rows) ? PACKAGE : MODULE,
                extend(list_of(name, END), call->operands));
    if (one_of(name, modules_with_rows))
        operands_are(call, TEXT);
}

/* A script in the temporary directory that this call has just written is inline
 * code. deno fetches one that is a URL. */
static void add_script_file(Call *call, const char *script) {
    if (strstr(script, "://"))
        runs_tainted(DOWNLOADED);
    else if (one_of(script, "npm:* jsr:*"))
        note_for(INSTALL, concat("run the npm package ", script, ""), script,
                 0);
    else if (is_temporary(resolve(script)) && text_written(script))
        add_effect(call, INLINE, text_written(script));
    else
        note_for(PROJECT_CODE, code_scope(script), script, 0);

    if (one_of(base_name(script), "manage.py artisan"))
        add_command(call, PACKAGE, call->operands);
}

/* php gives what follows a leading -- to the code on its input. */
void do_interpreter(Call *call) {
    int is_python = starts_with(call->name, "py");
    const char *script = starts_with(call->name, "php") && !call->dashes
                             ? NULL
                             : operand(call, 0);
    const Option *code = call->options;

    while (code && code->role != INLINE)
        code = code->next;

    if (is_python && has(call, "-m")) {
        add_module(call, or_else(last_value(call, "-m"), ""));
    } else if (code) {
        if (one_of(call->name, "perl* ruby*") && has(call, "-n -p -a"))
            operands_are(call, has(call, "-i") ? EDITED : SHOWN);
    } else if (!names_a_stream(script)) {
        add_script_file(call, script);
    } else if (!is_python && call->argv.n == 2 && has(call, "-v") &&
               !at.input) {
        call->rule = READ_ONLY;
    } else if (call->rule == NOTHING) {
        add_effect(call, INLINE, contents(or_else(script, "-")));
        if (judge.socket_open)
            note(REVERSE_SHELL, NULL);
    }
}
