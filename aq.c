/* The command line. Parsing, help and completions all come from the two tables here. */
#include "aq.h"

enum {
    POLICY,
    LOG,
    MODE,
    UNATTENDED,
    NO_PREFLIGHT,
    SANITIZE,
    WORKSPACE,
    JSON,
    ALLOW_RULE,
    INTERCEPT,
    FAIL_ON,
    FORMAT,
    OUTPUT,
    FORCE,
    CWD,
    SCRIPT,
    SETUP,
    HELP,
    OPTION_COUNT
};

/* A value in lower case lists the choices. */
static const struct {
    const char *names, *value, *commands, *help;
} options[OPTION_COUNT] = {
    {"--policy", "FILE", "run check show", "use this policy, and trust it"},
    {"--log-dir", "DIR", "run", "write the log here"},
    {"--mode", "allow|ask|block", "run", "allow passes low-risk questions, block refuses all"},
    {"--non-interactive", "deny|allow-low-risk", "run", "what to answer without a terminal"},
    {"--no-preflight", "", "run", "do not scan the workspace first"},
    {"--sanitize-env", "", "run", "drop variables that look like secrets"},
    {"--workspace", "DIR", "run check", "default: the nearest directory with .git"},
    {"--json", "", "run check preflight", "print JSON; for run, only log the findings"},
    {"--allow", "RULE", "run", "allow one ask rule for this run; may be repeated"},
    {"--intercept", "auto|gate|shims", "run", "how commands are caught"},
    {"--fail-on", "low|medium|high|critical", "preflight", "exit 2 on a finding this severe"},
    {"--format", "markdown", "report", "the only format"},
    {"-o --output", "FILE", "report init", "write to this file"},
    {"--force", "", "init", "overwrite the file"},
    {"--cwd", "DIR", "check", "judge as if run here"},
    {"-c", "SCRIPT", "check", "the script to judge"},
    {"--setup", "", "hook", "print the settings to add, and where"},
    {"-h --help", "", "*", "show this help"}};

typedef struct {
    const char *name, *operands;
    int least, most; /* most is -1 where the operands are a command */
    int (*act)(void);
    const char *help, *example;
} Command;

static const char *given[OPTION_COUNT];
static List operands, allowed;

static const char *from_here(const char *path) {
    return !path ? NULL : clean_path(*path == '/' ? path : absolute(current_directory(), path));
}

static const char *find_places(void) {
    const char *cwd = from_here(given[CWD] ? given[CWD] : ".");
    locate(cwd, from_here(given[WORKSPACE]));
    return cwd;
}

static void load_policy(int may_ask) {
    const char *ignored = policy_load(given[POLICY]);
    char answer[16] = {0};
    if (ignored)
        say("%s; `aq policy trust` accepts them", ignored);
    if (!ignored || !may_ask || !has_terminal() || session_is_alive())
        return;
    fputs("Trust this policy now? [y/N] ", stderr);
    if (read(0, answer, sizeof answer - 1) > 0 && one_of(lower(answer), "y\n yes\n")) {
        policy_trust(absolute(place.workspace, POLICY_FILE));
        find_places();
        policy_load(NULL);
    }
}

static int do_run(void) {
    Request request = {0};
    RunOptions how = {0};
    int i;
    request.cwd = find_places();
    request.argv = operands;
    if (!is_directory(place.workspace))
        die("the workspace %s is not a directory", place.workspace);
    load_policy(1);
    policy_set("mode", given[MODE]);
    policy_set("non_interactive", given[UNATTENDED]);
    policy_set("intercept", given[INTERCEPT]);
    for (i = 0; i < allowed.n; i++) {
        int rule = rule_named(allowed.v[i]);
        if (rule < 0)
            die("--allow: no rule is called '%s'%s", allowed.v[i],
                suggestion(allowed.v[i], rule_ids()));
        if (policy.actions[rule] == BLOCK)
            die("--allow takes a rule that asks, and %s blocks", allowed.v[i]);
        policy.actions[rule] = ALLOW;
    }
    how.log_dir = given[LOG];
    how.preflight = !given[NO_PREFLIGHT];
    how.quiet_preflight = given[JSON] != NULL;
    how.sanitize = given[SANITIZE] != NULL;
    return run(&request, &how);
}

static int do_check(void) {
    static const char *const headlines[] = {"allow: this would run.",
                                            "ask: this would wait for a person.",
                                            "block: this would be refused."};
    Request request = {0};
    Verdict verdict;
    Buf out = {0};
    if (!given[SCRIPT] == !operands.n)
        die("check takes either -c SCRIPT or -- COMMAND...");
    request.cwd = find_places();
    request.script = given[SCRIPT];
    request.argv = operands;
    request.is_call = request.script || program_class(base_name(operands.v[0])) != IS_SHELL ||
                      !shell_script(&operands);
    load_policy(0);
    verdict = classify(&request);
    put(&out, "{");
    json_field(&out, "action", action_names[verdict.action]);
    json_field(&out, "risk", risk_names[verdict.risk]);
    json_list(&out, "rule_ids", &verdict.rule_ids);
    json_list(&out, "reasons", &verdict.reasons);
    json_list(&out, "safer_alternatives", &verdict.safer);
    put(&out, "}\n");
    fputs(given[JSON] ? out.s
                      : explain(&verdict, headlines[verdict.action],
                                request.script ? request.script : join(&operands, " ")),
          stdout);
    return verdict.action;
}

static int do_preflight(void) {
    const char *path = from_here(operands.n ? operands.v[0] : ".");
    int worst;
    locate(path, is_directory(path) ? path : dir_name(path));
    worst = preflight(real_path(path), given[JSON] != NULL);
    return given[FAIL_ON] && worst >= one_of(given[FAIL_ON], options[FAIL_ON].value) - 1 ? 2 : 0;
}

static int do_report(void) {
    find_places();
    report(operands.n ? operands.v[0] : NULL, given[OUTPUT]);
    return 0;
}

static int do_init(void) {
    const char *file;
    find_places();
    file = given[OUTPUT] ? given[OUTPUT] : absolute(place.workspace, POLICY_FILE);
    if (write_file(file, policy_yaml(1), given[FORCE] ? O_TRUNC | O_NOFOLLOW : O_EXCL, 0666))
        die("cannot write %s: %s", file,
            errno == EEXIST ? "it already exists; --force overwrites it" : strerror(errno));
    printf("Wrote %s\n", printable(file, 0));
    return 0;
}

static int do_show(void) {
    find_places();
    load_policy(0);
    fputs(policy_yaml(0), stdout);
    return 0;
}

static int do_trust(void) {
    const char *file;
    if (session_is_alive())
        die("a policy cannot be trusted from inside a session");
    find_places();
    file = operands.n ? from_here(operands.v[0]) : absolute(place.workspace, POLICY_FILE);
    policy_trust(file);
    printf("Trusted %s, until it changes\n", printable(file, 0));
    return 0;
}

static int do_hook(void) {
    return given[SETUP] ? hook_setup(operands.v[0]) : hook(operands.v[0]);
}

static int do_version(void) {
    puts("agent-quarantine " VERSION);
    return 0;
}

static int do_shim(void) {
    return shim(operands);
}

static int do_help(void);
static int do_completions(void);

static const Command commands[] = {
    {"run", "-- COMMAND...", 1, -1, do_run, "run an agent behind the firewall", "run -- codex"},
    {"check", "(-c SCRIPT | -- COMMAND...)", 0, -1, do_check,
     "judge a command without running it: exit 0 allow, 1 ask, 2 block", "check -c 'sort < .env'"},
    {"preflight", "[PATH]", 0, 1, do_preflight,
     "scan a repository for what would run or steer an agent", "preflight --fail-on high"},
    {"report", "[FILE]", 0, 1, do_report, "turn a log, by default the latest, into Markdown",
     "report -o report.md"},
    {"policy init", "", 0, 0, do_init, "write a commented starter policy", "policy init"},
    {"policy show", "", 0, 0, do_show, "print the policy in force", "policy show"},
    {"policy trust", "[FILE]", 0, 1, do_trust, "let a repository's policy loosen the rules",
     "policy trust"},
    {"hook", "claude|codex|gemini|cursor|cline", 1, 1, do_hook,
     "answer an agent's pre-tool-use hook", "hook --setup claude"},
    {"completions", "bash|zsh|fish", 1, 1, do_completions, "print a shell's completions",
     "completions bash >> ~/.bash_completion"},
    {"version", "", 0, 0, do_version, "print the version", "version"},
    {"help", "[COMMAND]", 0, 2, do_help, "show help", "help run"},
    {"shim", "PROGRAM [ARG]...", 1, -1, do_shim, "act as a program's shim", "shim git status"}};

#define LISTED (COUNT(commands) - 1) /* the last is hidden */
#define FIRST_WORDS "run check preflight report policy hook completions version help"

static const char *last_word(const char *name) {
    return strchr(name, ' ') ? strchr(name, ' ') + 1 : name;
}

static const char *options_of(const Command *command) {
    List names = {0};
    int i;
    for (i = 0; i < OPTION_COUNT; i++)
        if (one_of(last_word(command->name), options[i].commands))
            push(&names, options[i].names);
    return join(&names, " ");
}

static int do_help(void) {
    const char *topic = join(&operands, " ");
    int i, j, found = !*topic;
    if (!*topic)
        puts(
            "Agent Quarantine: a command firewall for AI coding agents.\n\nUsage: aq COMMAND [OPTION]...\n");
    for (i = 0; i < COUNT(commands); i++) {
        const Command *c = &commands[i];
        if (!*topic && i < LISTED)
            printf("  %-14s%s\n", c->name, c->help);
        if (!equal(c->name, topic) && !starts_with(c->name, concat(topic, " ", "")))
            continue;
        printf("%sUsage: aq %s [OPTION]... %s\n\n%c%s.\n\n", found++ ? "\n" : "", c->name,
               c->operands, toupper((unsigned char)*c->help), c->help + 1);
        for (j = 0; j < OPTION_COUNT; j++)
            if (one_of(last_word(c->name), options[j].commands))
                printf("  %s %s\n        %s\n", replace(options[j].names, " ", ", "),
                       options[j].value, options[j].help);
        printf("\nExample: aq %s\n", c->example);
    }
    if (!found)
        die("unknown command '%s'%s", topic, suggestion(topic, FIRST_WORDS));
    if (!*topic)
        puts("\nExample: aq run -- codex\nMore: aq help COMMAND, man aq");
    return 0;
}

static const char *choices(const char *value) {
    return equal(value, "RULE")             ? rule_ids()
           : islower((unsigned char)*value) ? replace(value, "|", " ")
                                            : "";
}

static void offer(const char *branch, const char *pattern, const char *words) {
    pattern = concat("'", strstr(branch, "case") ? pattern : replace(pattern, "*", "'*'"), "'");
    fputs(replace(replace(branch, "PATTERN", pattern), "WORDS", words), stdout);
}

/* One `case` over the words so far serves every shell. Where it finds nothing, files complete. */
static int do_completions(void) {
    static const char *const shells[][3] = {
        {"_aq() {\n  local w=\n  case \"${COMP_WORDS[*]:1:COMP_CWORD-1}\" in\n",
         "    PATTERN) w='WORDS' ;;\n",
         "  esac\n  COMPREPLY=($(compgen -W \"$w\" -- \"${COMP_WORDS[COMP_CWORD]}\"))\n}\n"
         "complete -o default -F _aq aq agent-quarantine"},
        {"#compdef aq agent-quarantine\n_aq() {\n  local w=\n  case \"${words[2,CURRENT-1]}\" in\n",
         "    PATTERN) w='WORDS' ;;\n",
         "  esac\n  compadd -- ${=w} || _files\n}\n"
         "if [ \"$funcstack[1]\" = _aq ]; then _aq; else compdef _aq aq agent-quarantine; fi"},
        {"function __aq\n  switch (string join ' ' -- '' (commandline -opc)[2..] '' | string trim)\n",
         "    case PATTERN\n      string split ' ' -- 'WORDS'\n",
         "  end\nend\ncomplete -c aq -a '(__aq)'\ncomplete -c agent-quarantine -a '(__aq)'"}};
    int shell = one_of(operands.v[0], "bash zsh fish") - 1, i;
    if (shell < 0)
        die("no completions for '%s'%s", operands.v[0], suggestion(operands.v[0], "bash zsh fish"));
    fputs(shells[shell][0], stdout);
    offer(shells[shell][1], "* -- *", "");
    offer(shells[shell][1], "* --", "");
    offer(shells[shell][1], "", FIRST_WORDS);
    offer(shells[shell][1], "help", FIRST_WORDS);
    offer(shells[shell][1], "policy", "init show trust");
    for (i = 0; i < OPTION_COUNT; i++)
        if (*options[i].value)
            offer(shells[shell][1], concat("* ", last_word(options[i].names), ""),
                  choices(options[i].value));
    for (i = 0; i < LISTED; i++)
        offer(shells[shell][1], concat(commands[i].name, "*", ""),
              concat(options_of(&commands[i]), " ", choices(commands[i].operands)));
    puts(shells[shell][2]);
    return 0;
}

/* Returns the index of the last word that the option used. */
static int read_option(const Command *command, const List *words, int at) {
    const char *word = words->v[at], *value;
    size_t len = word[1] == '-' ? strcspn(word, "=") : 2;
    const char *name = copy_n(word, len);
    int i = 0;
    while (i < OPTION_COUNT && !(one_of(name, options[i].names) &&
                                 one_of(last_word(command->name), options[i].commands)))
        i++;
    if (i == OPTION_COUNT || (word[len] && !*options[i].value))
        die("%s has no option '%s'%s", command->name, word, suggestion(word, options_of(command)));
    value = !*options[i].value ? "" : word[len] ? word + len + (word[len] == '=') : words->v[++at];
    if (!value)
        die("%s needs a value: %s", name, options[i].value);
    if (islower((unsigned char)*options[i].value) && !one_of(value, options[i].value))
        die("%s must be %s, not '%s'", name, options[i].value, value);
    if (i == ALLOW_RULE)
        push(&allowed, value);
    given[i] = value;
    return at;
}

static const Command *find_command(List *words) {
    const char *first = words->v[0], *second = words->n > 1 ? words->v[1] : "";
    int i, grouped = equal(first, "policy") && !one_of(second, "-h --help");
    const char *name = one_of(first, "-h --help policy") ? "help"
                       : one_of(first, "-V --version")   ? "version"
                                                         : first;
    for (i = 0; i < COUNT(commands); i++) {
        if (equal(commands[i].name, grouped ? concat("policy ", second, "") : name)) {
            if (equal(first, "policy") && !grouped)
                words->n = 1; /* the topic of the help */
            else
                *words = slice(words, 1 + grouped);
            return &commands[i];
        }
    }
    if (grouped)
        die("policy needs init, show or trust%s",
            *second ? suggestion(second, "init show trust") : "");
    die("unknown command '%s'%s", first, suggestion(first, FIRST_WORDS " --help --version"));
}

int main(int argc, char **argv) {
    List words = {0};
    const Command *command;
    int i, ended = 0, result;
    words.v = (const char **)argv;
    words.n = argc;
    if (argc && !one_of(base_name(argv[0]), "aq agent-quarantine") &&
        (agent_named(base_name(argv[0])) || program_class(base_name(argv[0]))))
        return shim(words);
    if (argc < 2)
        die("no command given; try 'aq run -- codex', or 'aq help'");
    words = slice(&words, 1);
    command = find_command(&words);
    for (i = 0; i < words.n; i++) {
        if (!ended && equal(words.v[i], "--")) {
            ended = 1;
        } else if (!ended && words.v[i][0] == '-' && words.v[i][1]) {
            i = read_option(command, &words, i);
        } else {
            push(&operands, words.v[i]);
            ended |= command->most < 0;
        }
    }
    if (given[HELP]) {
        operands = split(command->name, " ");
        return do_help();
    }
    if (operands.n < command->least || (command->most >= 0 && operands.n > command->most))
        die("usage: aq %s [OPTION]... %s", command->name, command->operands);
    if ((command->act == do_run || given[SETUP]) &&
        (place.self = find_program(argv[0], variable("PATH", ""))))
        place.self = real_path(absolute(current_directory(), place.self));
    result = command->act();
    if (fflush(stdout) || ferror(stdout))
        die("cannot write the output: %s", strerror(errno));
    return result;
}
