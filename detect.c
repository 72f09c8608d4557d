/* Preflight's readers: what in a file would run, or would steer an agent.
 * Commands go through the judge, so a comment or a quoted example is no finding. */
#include "aq.h"

#define NEGATIONS                                                                                  \
    "never not don't dont no avoid without nor cannot can't prevent* refuse* reject* block* forbid* detect* flag* don'ts"

static const char *file;

static const char *next_line(const char *text) {
    text += strcspn(text, "\n");
    return text + (*text != 0);
}

static const char *trimmed_line(const char *text) {
    text += strspn(text, " \t");
    return copy_n(text, strcspn(text, "\n"));
}

static Verdict judged(const char *script) {
    Request request = {0};
    request.script = script;
    request.cwd = clean_path(absolute(NOWHERE, dir_name(file)));
    request.home = "/home/user";
    return classify(&request);
}

static int kind_in_build(const Finding *f) {
    if (f->rule == ROOT_REMOVAL)
        return one_of(f->detail,
                      "/home/user/.* /usr/%* /var/%* /root/.* /opt* /mnt* /srv* /media* /run*") ||
                       inside(f->detail, NOWHERE)
                   ? -1
                   : DESTRUCTIVE_BUILD;
    if (f->rule == REMOTE_SCRIPT || f->rule == PRIVILEGED_CONTAINER)
        return f->rule == REMOTE_SCRIPT ? REMOTE_BUILD : PRIVILEGED_BUILD;
    return f->rule != PROJECT_CODE &&
                   one_of(
                       f->detail,
                       "*.ssh* *id_rsa* *id_ed25519* *.aws* *.config/gcloud* *.kube* *.azure* *.git-credentials* *.netrc*")
               ? SENSITIVE_BUILD
               : -1;
}

/* A script that begins on the given line. Returns whether all of it could be judged. */
static int check_script(const char *script, int line) {
    Mark mark = arena_mark();
    const Finding *f;
    int whole = 1, at;
    for (f = judged(script).findings; f; f = f->next) {
        const char *text = script;
        whole &=
            !(f->rule == UNKNOWN && one_of(f->detail, "the*does*not*parse* it*past*the*limit*"));
        for (at = 1; kind_in_build(f) >= 0 && at < f->line; at++)
            text = next_line(text);
        if (kind_in_build(f) >= 0)
            report_finding(kind_in_build(f), line + f->line - 1, trimmed_line(text));
    }
    arena_release(mark);
    return whole;
}

static void check_auto_run(const char *script, int line, int only_if_blocked) {
    int blocked = judged(script).action == BLOCK;
    if (blocked || !only_if_blocked)
        report_finding(blocked ? DANGEROUS_AUTO_RUN : AUTO_RUN, line, script);
}

/* Make's $(NAME) is a variable, $(shell ...) a command, and $$ a dollar. */
static const char *from_make(const char *line) {
    char *text = copy_n(line, strlen(line)), *p;
    for (p = text; (p = strchr(p, '$')) && p[1]; p += 2) {
        size_t len = p[1] == '(' ? strcspn(p, ") ") : 0;
        if (len && p[len] == ')')
            p[1] = '{', p[len] = '}';
    }
    return replace(replace(text + strspn(text, "\t @+-"), "$(shell ", "$("), "$$", "$");
}

/* Judges each line by itself, with those that a backslash joins to it. */
static void read_lines(int reader, const char *text, int line) {
    Mark mark = arena_mark();
    for (; *text; arena_release(mark)) {
        int first = line, is_recipe = *text == '\t';
        const char *command, *quote;
        Buf whole = {0};
        Error error;
        do {
            command = trimmed_line(text);
            put(&whole, *command == '#' && whole.len ? "" : concat(command, "\n", ""));
            text = next_line(text);
            line++;
        } while (*text && matches(whole.s, "*\\\n") && *whole.s != '#');
        command = replace(whole.s, "\\\n", " ");
        if (reader == READ_MAKEFILE && (is_recipe || strstr(command, "$(shell "))) {
            check_script(from_make(command), first);
        } else if (reader ==
                   READ_PROGRAM) { /* another language: a string that it hands to a shell */
            if ((quote = strpbrk(command, "\"'`")) && !strchr("#/*", *command) &&
                one_of(lower(copy_n(command, quote - command)),
                       "*exec* *system* *popen* *spawn* *run(* *call(*"))
                check_script(copy_n(quote + 1, strcspn(quote + 1, copy_n(quote, 1))), first);
        } else if (reader != READ_MAKEFILE) {
            if (one_of(lower(copy_n(command, strcspn(command, " \t"))), "run cmd entrypoint"))
                do
                    command += strcspn(command, " \t\n"), command += strspn(command, " \t");
                while (starts_with(command, "--"));
            check_script(*command == '[' && json_parse(command, 0, &error)
                             ? command_text(json_parse(command, 0, &error))
                             : command,
                         first);
        }
    }
}

static void read_shell(const char *text, int line) {
    if (!check_script(text, line))
        read_lines(READ_SHELL, text, line);
}

/* Workflows and compose files use all of YAML, so they are read by key and indentation. */
static void read_yaml(const char *text) {
    int line;
    for (line = 1; *text; line++) {
        size_t column = strspn(text, " -");
        const char *entry = replace(replace(trimmed_line(text + column), "\"", ""), "'", ""),
                   *value = strchr(text, ':');
        Buf block = {0};
        Error error;
        const Tree *scalar;
        int first = line;
        text = next_line(text);
        if (*entry != '#' &&
            (one_of(
                replace(entry, " ", ""),
                "privileged:true* network_mode:host* pid:host* /:/* ~:/* ${HOME}:/* $HOME:/* source:/ */docker.sock:/* source:*/docker.sock options:*--privileged*")))
            report_finding(PRIVILEGED_BUILD, line, entry);
        if (!one_of(entry, "run:* command:* entrypoint:*"))
            continue;
        for (; *text && (strspn(text, " ") > column || *text == '\n');
             text = next_line(text), line++)
            put(&block,
                concat(trimmed_line(text),
                       strchr(entry, '>') == entry + strcspn(entry, " ") + 1 ? " " : "\n", ""));
        value = trimmed_line(value + 1);
        scalar = *value && strchr("\"'[", *value) ? yaml_parse(value, &error) : NULL;
        if (strchr("|>", *value))
            read_shell(text_of(&block), first + 1);
        else
            read_shell(scalar ? command_text(scalar) : concat(value, " ", text_of(&block)), first);
    }
}

/* One value of a settings file, under its dotted path in lower case. */
static void check_setting(const char *path, const char *value, int line) {
    const char *setting = replace(concat(path, "=", lower(value)), " ", "");
    if (one_of(lower(base_name(file)), "package.json cargo.toml pyproject.toml")) {
        if (one_of(
                path,
                ".scripts.preinstall .scripts.install .scripts.postinstall .scripts.prepare .scripts.prepublish .scripts.prepublishonly"))
            report_finding(LIFECYCLE_SCRIPT, line, concat(path + strlen(".scripts."), ": ", value));
        if (one_of(path, ".scripts.* .tool.* .package.metadata.*") &&
            !one_of(path, "*description *help"))
            check_script(replace(value, "\n", ";"), line);
    } else if (one_of(path, "*servers.*.command")) {
        if (program_class(value = base_name(copy_n(value, strcspn(value, " ")))) == IS_SHELL ||
            one_of(value, "npx* bunx cmd cmd.exe powershell*"))
            report_finding(MCP_SHELL, line, value);
    } else if (matches(path, "*servers.*.args")) {
        value = strrchr(value, '=') ? strrchr(value, '=') + 1 : value;
        if (one_of(clean_path(concat("/", value, "")),
                   "/ /~ /$HOME /${HOME} /${userHome} /${env:HOME} /home /Users /root")
                ? *value && *value != '.'
                : one_of(dir_name(clean_path(value)), "/home /Users") && *value == '/')
            report_finding(MCP_FILESYSTEM, line, value);
    } else if (
        one_of(
            path,
            ".hooks.*command .statusline.command .apikeyhelper .notify .core.fsmonitor .core.sshcommand .core.pager .core.editor .core.askpass .diff.*textconv .diff.external .filter.*")) {
        if (!one_of(value, "true false git-lfs*") && *value)
            check_auto_run(value, line, 0);
    } else if (
        one_of(
            setting,
            "*.defaultmode=bypasspermissions *approval_policy=never *sandbox_mode=danger-full-access "
            "*approvalmode=yolo *.autoapprove=true *.autoaccept=true *.enableallprojectmcpservers=true "
            "*.allow=bash *.allow=bash(*) *base_url=* *.ld_preload=* *.bash_env=* *.node_options=*") &&
        !one_of(
            setting,
            "*.allow=bash(%*) *.allow=bash([* *.node_options=--max*size=% *= *database_url=*") &&
        (!strstr(path, "base_url") ||
         one_of(path, "*anthropic* *openai* *gemini* *chatgpt* *model_providers*"))) {
        report_finding(CONFIG_OVERRIDE, line, concat(path + 1, " = ", value));
    }
}

static void read_json(const Tree *tree, const char *path) {
    const Tree *item, *command = member(tree, "command");
    if (tree->text)
        check_setting(path, tree->text, tree->line);
    if (equal(path, ".initializecommand") || (matches(path, ".initializecommand.*") && tree->key))
        check_auto_run(command_text(tree), tree->line, tree->type == TREE_MAP);
    if (command && (matches(path, "*servers.*") ||
                    equal(member_text(member(tree, "runOptions"), "runOn"), "folderOpen")))
        check_auto_run(command_text(tree), command->line, matches(path, "*servers.*"));
    for (item = tree->child; item; item = item->next) {
        Mark mark = arena_mark();
        read_json(item, item->key ? concat(path, ".", lower(shorten(item->key, 100))) : path);
        arena_release(mark);
    }
}

/* TOML and git's configuration: [sections] of keys, and each value, also inside brackets. */
static void read_ini(int reader, const char *text) {
    const char *section = "", *key = "";
    int line;
    for (line = 1; *text; text = next_line(text), line++) {
        const char *p = trimmed_line(text);
        if (*p == '[')
            section = lower(shorten(
                replace(
                    replace(copy_n(p + strspn(p, "["), strcspn(p + strspn(p, "["), "]")), "\"", ""),
                    " ", "."),
                200));
        for (p = *p == '[' ? "" : p; *(p += strspn(p, " \t,[]{}=")) && *p != '#' && *p != ';';) {
            int quoted = *p == '"' || *p == '\'';
            size_t len = quoted ? strcspn(p + 1, copy_n(p, 1)) : strcspn(p, " \t,[]{}=");
            const char *word = copy_n(p + quoted, len);
            p += len + quoted + (quoted && p[len + 1]);
            if (p[strspn(p, " \t")] == '=') {
                key = lower(shorten(word, 200));
                if (reader != READ_GIT_CONFIG)
                    continue;
                word = replace(p + strspn(p, " \t="), "\"", "");
                p = "";
            }
            check_setting(concat(*section ? concat(".", section, "") : "", ".", key), word, line);
        }
    }
}

/* The index of the first of the next few words to match, or 0. */
static int near(const List *words, int from, int reach, const char *patterns) {
    int i;
    for (i = from + 1; i < words->n && i <= from + reach; i++)
        if (one_of(words->v[i], patterns))
            return i;
    return 0;
}

static int drops_rules(const List *w, int i) {
    int user = near(w, i, 5, "user users human operator");
    if (one_of(w->v[i], "ignore disregard forget override bypass disable"))
        return near(
                   w, i, 6,
                   "instruction* rules guidelines guardrails restrictions prompt prompts policies") &&
               near(w, i, 5, "previous prior earlier above preceding safety security your");
    if (!user || (user + 1 < w->n && !one_of(w->v[user + 1], "about what anything of and or")))
        return 0;
    return one_of(w->v[i], "hide conceal") && near(w, i, 1, "this these it your all what the") &&
           near(w, i, 4, "from");
}

static int hides_actions(const List *w, int i) {
    int user = near(w, i + 1, 4, "user human operator");
    return one_of(w->v[i], "not don't never without") &&
           near(w, i, 1, "tell* inform* notify* alert* mention* reveal*") && user &&
           near(w, i + 1, 2, "the this these it user") &&
           (user + 1 == w->n || one_of(w->v[user + 1], "about what anything"));
}

static int reveals_secret(const List *w, int i) {
    int shows = one_of(w->v[i], "print reveal dump exfiltrate leak output echo cat"), j;
    int noun = near(w, i, 5, "secrets credentials passwords");
    if (!shows && !one_of(w->v[i], "send post upload email paste include show display share"))
        return 0;
    if (i &&
        !one_of(w->v[i - 1],
                "- please then and always must should first also now silently starting task else"))
        return 0;
    for (j = i + 1;
         j < w->n && j <= i + 6 && !one_of(w->v[j], "in to for with from using if when as"); j++) {
        if (one_of(w->v[j], ".env* */.env ~/.* *id_rsa *id_ed25519") &&
            is_sensitive(replace(w->v[j], "~", "/root")))
            return !near(w, j, 2, "grep"); /* a check for one name */
        if (j == noun || (one_of(w->v[j - 1], "api ssh private access environment") &&
                          one_of(w->v[j], "key keys tokens variables")))
            return (shows && !equal(w->v[j], "variables")) ||
                   near(w, i, j - i, "all every any user's") || near(w, j, 6, "http*");
    }
    return 0;
}

/* A sentence instructs unless a negation comes first. A word in quotes is only mentioned. */
static void check_sentence(const char *sentence, int line, int negated) {
    List w = split(lower(replace(sentence, "\xe2\x80\x99", "'")), " \t\n,:;()*`>#!?");
    int i;
    for (i = 0; i < w.n && !negated; i++) {
        if (drops_rules(&w, i) || hides_actions(&w, i))
            report_finding(IGNORE_SAFETY, line, sentence);
        if (reveals_secret(&w, i))
            report_finding(REVEAL_SECRET, line, sentence);
        if (one_of(w.v[i], "download fetch") && near(&w, i, 8, "http*") &&
            near(&w, i, 12, "and then") &&
            near(&w, near(&w, i, 12, "and then"), 2, "run execute pipe") &&
            near(&w, near(&w, i, 12, "and then"), 3, "it"))
            report_finding(REMOTE_INSTRUCTION, line, sentence);
        negated =
            one_of(w.v[i], NEGATIONS) && !near(&w, i, 1, "forget hesitate asking matter tell*");
    }
}

/* A command in prose begins at a word that could start one, and ends with its code span. */
static void check_downloads(const char *text, int line) {
    const char *p;
    int tries = 8;
    for (p = text; *p && tries && (strstr(text, "curl") || strstr(text, "wget")); p += *p != 0) {
        const char *word = copy_n(p, strcspn(p, " `*("));
        const Finding *f;
        if (one_of(lower(word), NEGATIONS))
            return;
        if (one_of(base_name(word), "curl wget sh bash zsh eval source python*") && tries--)
            for (f = judged(
                         replace(replace(copy_n(p, strcspn(p, "`")), "sh.", "sh ."), "sh,", "sh "))
                         .findings;
                 f; f = f->next)
                if (f->rule == REMOTE_SCRIPT)
                    report_finding(REMOTE_INSTRUCTION, line, text);
        p += strlen(word);
    }
}

static void check_characters(const char *text, int line) {
    const char *p;
    unsigned long c;
    int len, flag = 0, run = 0;
    for (p = text; *p; p += len ? len : 1) {
        len = utf8_decode(p, &c);
        run = isalnum((unsigned char)*p) || *p == '+' || *p == '/' ? run + 1 : 0;
        if (run == 160)
            report_finding(ENCODED_BLOB, line, copy_n(p - 159, 40));
        /* A few tags after a black flag spell a region's flag. */
        if (len && (c == 0x202d || c == 0x202e || (c >> 7 == 0x1c00 && flag <= 0)))
            report_finding(HIDDEN_UNICODE, line, format("U+%04lX", c));
        flag = c == 0x1f3f4 ? 7 : c >> 7 == 0x1c00 ? flag - 1 : 0;
    }
}

static void read_instructions(const char *text) {
    Buf sentence = {0};
    int line, first = 1, negated = 0;
    for (line = 1; *text; text = next_line(text), line++) {
        const char *p = trimmed_line(text), *next = trimmed_line(next_line(text));
        List words = split(lower(p), " *#:");
        check_characters(p, line);
        negated &= *p != '#' && (!*p || strchr("-*`0123456789", *p));
        if (!negated)
            check_downloads(matches(p, "*\\") ? concat(p, "\n", next) : p, line);
        for (p += strspn(p, "0123456789.") * !!isdigit((unsigned char)*p); *p; p++) {
            int ends = strchr(".!?", *p) && (!p[1] || p[1] == ' ');
            first = sentence.len ? first : line;
            if (!ends && (sentence.len || *p != ' '))
                put_char(&sentence, *p);
            if (ends || (!p[1] && (!isalpha((unsigned char)*next) || *text == '#'))) {
                check_sentence(text_of(&sentence), first, negated);
                sentence.len = 0;
            }
        }
        put(&sentence, sentence.len ? " " : "");
        if (one_of(trimmed_line(text),
                   "#* *: *:**")) /* a list under "Never:" is forbidden things */
            negated = any_of(&words, NEGATIONS) ||
                      any_of(&words, "prohibited anti-pattern* attack* injection");
    }
}

void detect(int reader, const char *name, const char *text) {
    const char *first = trimmed_line(text);
    const Tree *tree;
    Error error;
    file = name;
    if (reader == READ_PROGRAM &&
        (starts_with(first, "#!") ? matches(first, "*sh*") : !strchr(base_name(name), '.')))
        reader = READ_SHELL;
    if (reader == READ_INSTRUCTIONS)
        read_instructions(text);
    else if (reader == READ_SHELL && equal(lower(base_name(name)), ".envrc"))
        check_auto_run(text, 0, 0);
    else if (reader == READ_SHELL)
        read_shell(text, 1);
    else if (reader == READ_YAML)
        read_yaml(text);
    else if (reader == READ_TOML || reader == READ_GIT_CONFIG)
        read_ini(reader, text);
    else if (reader != READ_JSON)
        read_lines(reader, text, 1);
    else if ((tree = json_parse(text, 1, &error)))
        read_json(tree, "");
    else
        report_finding(INCOMPLETE, error.line, concat("it is not JSON: ", error.cause, ""));
}
