/* The shell's builtins, and the programs that run code or other programs: whatever changes the
 * state of the walk, or takes it into more code. */
#include "judge.h"

void do_cd(Call *call) {
    const char *target = operand(call, 0), *stack = value_of("directory stack");
    if (equal(call->name, "pushd") && spend(BYTES, stack ? strlen(stack) : 0))
        assign("directory stack", concat(resolve("."), NEXT_WORD, stack ? stack : ANY_TEXT));
    if (equal(call->name, "popd")) {
        target = stack ? up_to(stack, NEXT_WORD) : NULL;
        assign("directory stack",
               stack && stack[strlen(target)] ? stack + strlen(target) + 1 : NULL);
    } else if (!target || equal(target, "-")) {
        target = value_of(target ? "OLDPWD" : "HOME");
    }
    change_directory(target ? target : ANY_TEXT);
}

void do_declare(Call *call) {
    int prints = has(call, "-p"), functions = has(call, "-f -F"), loses = has(call, "-n");
    int exports = equal(call->name, "export") || has(call, "-x");
    if (call->argv.n == 1 || (!call->operands.n && has(call, "-p -x")))
        note(SECRET_PRINT, "every variable", 0);
    while (!functions && call->operands.n) {
        const char *word = shift(&call->operands);
        if (prints && is_secret_name(word))
            note(SECRET_PRINT, word, 0);
        else if (loses) /* a reference, or no longer exported: its value is lost */
            sets_variable(copy_n(word, name_length(word)), 0);
        else if (strchr(word, '='))
            sets_variable(word, exports);
        else if (strpbrk(word, UNRESOLVED))
            note(UNKNOWN, "variables that cannot be worked out", 0);
        else
            find_variable(word)->exported |= exports;
    }
}

static const char *printf_output(List words) {
    const char *template = unescape(words.v[0]), *p;
    Buf out = {0};
    int next = 1;
    do {
        for (p = template; *p; p++) {
            if (*p != '%' || *++p == '%') {
                put_char(&out, *p);
                continue;
            }
            p += strspn(p, "-+ #.0123456789");
            put(&out, next < words.n ? words.v[next++] : "");
            p -= !*p;
        }
    } while (next > 1 && next < words.n && spend(STEPS, 1 + strlen(template) / 64));
    return text_of(&out);
}

void do_echo(Call *call) {
    List words = slice(call->argv, 1);
    const char *text, *into = words.n > 2 && equal(words.v[0], "-v") ? words.v[1] : NULL;
    while (words.n && one_of(words.v[0], "-n -e -E -ne -en --"))
        words = slice(words, 1);
    words = slice(words, into ? 2 : 0);
    text = equal(call->name, "printf") && words.n ? printf_output(words) : join(words, " ");
    if (strchr(text, *A_SECRET))
        note(SECRET_PRINT, "a secret variable", 0);
    if (into)
        sets_variable(concat(into, "=", text), 0);
    else if (equal(call->name, "printf"))
        emit(text);
    else
        emit(concat(has(call, "-e") ? unescape(text) : text, "\n", ""));
}

/* Programs whose output is a path that follows from their arguments. */
void do_path_text(Call *call) {
    const char *path = or_else(operand(call, 0), ".");
    List dirs = values_of(call, "-p --tmpdir");
    int i;
    if (equal(call->name, "mktemp")) {
        if (!operand(call, 0) || dirs.n || has(call, "-t --tmpdir"))
            path = absolute(dirs.n ? dirs.v[0] : place.tmp, operand(call, 0) ? path : "tmp.XXXXXX");
        apply('w', path);
    } else if (equal(call->name, "basename")) {
        path = replace(base_name(path), or_else(operand(call, 1), ""), "");
    } else if (equal(call->name, "dirname")) {
        path = strpbrk(base_name(path), UNRESOLVED) ? ANY_TEXT : dir_name(path);
    } else if (one_of(call->name, "pwd realpath readlink")) {
        path = resolve(path);
    } else if (one_of(call->name, "which command")) {
        path = absolute("/usr/bin", path);
    } else if (has(call, "--show-toplevel")) {
        path = inside(resolve("."), place.workspace) ? place.workspace : ANY_TEXT;
    } else { /* a listing: what it names is known as far as its globs say */
        for (i = 0; (path = operand(call, i)) && matches(base_name(path), "*.*"); i++)
            emit(concat(as_glob(path), "\n", ""));
        path = i && !path ? "" : ANY_TEXT;
    }
    emit(concat(path, "\n", ""));
}

void do_read(Call *call) {
    const char *input = or_else(judge.input, ANY_TEXT), *value = up_to(input, "\n");
    /* Only one line, read into one variable, is known. */
    if (!*value || strlen(input) > strlen(value) + 1 || call->operands.n > 1)
        value = taint_of(input);
    while (call->operands.n)
        sets_variable(concat(shift(&call->operands), "=", value), 0);
}

void do_set(Call *call) {
    const char *all = or_else(value_of("@"), ANY_TEXT), *rest = strchr(all, *NEXT_WORD);
    if (equal(call->name, "shift"))
        assign("@", call->operands.n || strpbrk(all, UNRESOLVED) ? ANY_TEXT : rest ? rest + 1 : "");
    else if (call->argv.n == 1)
        note(SECRET_PRINT, "every variable", 0);
    else if (call->operands.n || call->dashes >= 0)
        assign("@", join(call->operands, NEXT_WORD));
}

/* eval and watch run their operands as a script, trap its first, and alias what it defines. */
void do_eval(Call *call) {
    const char *words = join(slice(call->operands, call->named), " ");
    const char *text = equal(call->name, "trap") ? operand(call, 0) : words;
    Moment start = judge.now;
    if (equal(call->name, "alias"))
        text = strchr(text, '=') ? strchr(text, '=') + 1 : NULL;
    if (!text || one_of(text, "- EXIT INT TERM ERR"))
        return;
    if (strpbrk(text, UNRESOLVED) && one_of(call->name, "eval watch"))
        note(UNKNOWN, "code that cannot be worked out", 0);
    run_script(text);
    if (!equal(call->name, "eval"))
        undo_since(start);
}

void do_source(Call *call) {
    const char *file = or_else(operand(call, 0), "");
    if (starts_with(file, "/dev/"))
        run_script(contents(file));
    else if (!is_sensitive(resolve(file)))
        run_file(file, NULL, 1);
}

void do_shell(Call *call) {
    const char *first = operand(call, 0), *code = contents(first && !has(call, "-s") ? first : "-");
    const char *arguments =
        join(slice(call->operands, has(call, "-c") ? 2 : !has(call, "-s")), NEXT_WORD);
    if (has(call, "-n") && !has(call, "-i") && call->argv.n <= 3) {
        call->rule = READ_ONLY;
    } else if (has(call, "-c")) {
        if (judge.depth > 1 || !judge.request->is_call || judge.request->script)
            note(SHELL, NULL, 0);
        assign("0", operand(call, 1))->exported = 1;
        call->operands.n = 0;
        run_shell(first ? first : "", arguments);
    } else if (first && !has(call, "-s") && !one_of(first, "- /dev/* /proc/self/*")) {
        run_file(first, arguments, 1);
        emit(taint_of(judge.input));
    } else {
        note(judge.socket_open ? REVERSE_SHELL : SHELL, NULL, 0);
        judge.verdict.interactive |= !judge.input && !first;
        if (judge.input || first) {
            judge.input = ANY_TEXT;
            run_shell(code, arguments);
        }
        emit(FROM_SHELL);
    }
}

/* A command that a program was told to run: a pager, an editor, a filter. */
void runs_helper(const char *command) {
    if (*command && !one_of(command, "cat less more true false : /dev/null")) {
        note(PROJECT_CODE, command, 0);
        if (strpbrk(command, " |"))
            run_shell(command + (*command == '!'), NULL);
    }
}

void inline_code(const char *code) {
    const char *p;
    if (runs_tainted(code))
        return;
    note(INLINE_CODE, judge.program, 0);
    for (p = code; (p = strpbrk(p, "'\"`"));) {
        size_t len = strcspn(++p, "'\"` \n\\");
        const char *word = copy_n(p, len);
        if (len < 256 && strpbrk(word, "._") && spend(STEPS, 1) &&
            is_sensitive(resolve(replace(word, "~", place.home))))
            note(SECRET_PRINT, word, 0);
    }
}

void do_interpreter(Call *call) {
    List module = values_of(call, "-m"), code = values_of(call, "-c -e -E -p -r --eval --print");
    const char *first = starts_with(call->name, "php") && !call->dashes ? NULL : operand(call, 0);
    int is_python = one_of(call->name, "py*");
    if (is_python && module.n) {
        call->kinds = "t";
        if (!equal(module.v[0], "pip"))
            note(PROJECT_CODE, module.v[0], 0);
        run_program(extend(module, call->operands), NOTHING);
    } else if (code.n) {
        if (one_of(call->name, "perl* ruby*") && has(call, "-n -p -a"))
            call->kinds = has(call, "-i") ? "e" : "r";
    } else if (first && !one_of(first, "- /dev/* /proc/self/*")) {
        note(PROJECT_CODE, first, 0);
        if (one_of(base_name(first), "manage.py artisan"))
            run_program(call->operands, NOTHING);
    } else if (!is_python && call->argv.n == 2 && has(call, "-v") && !judge.input) {
        call->rule = READ_ONLY;
    } else if (call->rule == NOTHING) {
        inline_code(contents(first ? first : "-"));
        if (judge.socket_open)
            note(REVERSE_SHELL, NULL, 0);
    }
}

/* env, sudo and su: assignments, then a command, or else a shell. */
void do_env(Call *call) {
    List strings = values_of(call, "-S --split-string");
    const char *word;
    for (; (word = operand(call, 0)) && (strchr(word, '=') || equal(word, "-")); call->named++)
        sets_variable(word, 1);
    if (!equal(call->name, "env")) {
        if (one_of(call->name, "su runuser") ? !has(call, "-c --command") && !operand(call, 1)
                                             : !word && has(call, "-i -s --login --shell"))
            run_script("sh");
    } else if (strings.n) {
        run_shell(concat(strings.v[0], " ", join(call->operands, " ")), NULL);
    } else if (!word) {
        note(SECRET_PRINT, "every variable", 0);
    }
}

/* Runs the command once for each item of its input, in place of the mark. */
void run_with_each(List command, const char *mark, List items) {
    for (; items.n && command.n && spend(COMMANDS, 1); shift(&items)) {
        List argv = {0};
        while (argv.n < command.n) {
            const char *word = command.v[argv.n], *at;
            for (at = word; (at = strstr(at, mark)); at += strlen(mark))
                if (!spend(BYTES, strlen(*items.v)))
                    return;
            if (!spend(BYTES, strlen(word)))
                return;
            push(&argv, replace(word, mark, *items.v));
        }
        run_program(argv, UNKNOWN);
    }
}

void do_xargs(Call *call) {
    List marks = values_of(call, "-I -J -i --replace");
    const char *input = judge.input && !has(call, "-a --arg-file") ? judge.input : ANY_TEXT;
    const char *mark = marks.n && *marks.v[0] ? marks.v[0] : has(call, "-i") ? "{}" : NULL;
    List items = split(input, mark ? "\n" : " \t\n");
    if (!items.n)
        push(&items, ANY_TEXT);
    judge.input = ANY_TEXT;
    if (!call->operands.n)
        emit(input);
    else if (mark)
        run_with_each(call->operands, mark, items);
    else
        run_program(extend(call->operands, items), UNKNOWN);
    call->kinds = "t";
}

/* kill, and the programs that find a process by name. */
void do_kill(Call *call) {
    int i, by_name = !equal(call->name, "kill"), ours = 0, own_jobs = !by_name;
    for (i = 1; i < call->argv.n; i++) {
        const char *word = as_text(call->argv.v[i]);
        ours |= one_of(word, "aq ^aq* */aq *quarantine*") || matches(word, "aq run*") ||
                (!by_name && i > 1 && equal(word, "-1")) ||
                (!by_name && listed(place.processes, word + (*word == '-' && i > 1)));
        own_jobs &= *word == '%' || (*word == '-' && i == 1);
    }
    if (one_of(call->name, "pgrep pidof"))
        emit(ours ? "aq\n" : ANY_TEXT);
    else if (own_jobs || one_of(call->argv.v[call->argv.n > 1], "-0 -l"))
        call->rule = READ_ONLY;
    else if (ours)
        note(TAMPER, "it signals the supervisor", 0);
}
