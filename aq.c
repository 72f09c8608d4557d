/* Where the program begins: the tables of commands and options, from which
 * parsing, help and completions all come, and the small commands. */
#include "session.h"

#define SECRET_VARIABLES                                                       \
    "*token* *secret* *password* *credential* *apikey* *api_key*"
#define CODE_RULES "project-code inline-code shell-interpreter unknown-command"

typedef struct {
    const char *name;      /* one word, or a group's and its own */
    int (*function)(void); /* returns the exit status */
    const char *usage;     /* of the operands */
    int least, most;       /* of them */
    const char *help;      /* or NULL, if it is not listed */
    const char *example;   /* one on each line */
} Subcommand;

/* As `most`: the operands are another command, so options end at the first. */
#define ANY_NUMBER INT_MAX

typedef struct {
    const char *names;    /* parted by spaces, the long one last */
    const char *commands; /* that take it, each by its last word */
    enum { IS_FLAG, IS_TEXT, IS_CHOICE, IS_REPEATED } type;
    const char *usage; /* of the value; of a choice, its words parted by bars */
    void *field; /* where it goes: an int, a text or a List, by its type */
    const char *help;
} Option;

/* The command line. An option that was not given is NULL, 0 or empty. */
static struct {
    const char *program; /* the name that we were started by */
    List operands;
    const char *operand; /* the first */

    const char *policy_file, *workspace, *cwd, *log_dir, *output, *script;
    const char *mode, *non_interactive, *intercept, *watch, *fail_on, *format;
    List allowed_rules;
    int json, no_preflight, sanitize_env, fail_on_refusal;
    int setup, install, uninstall, force, all, list, mask, help;
} given;

static void find_places(void) {
    locate(given.cwd ? real_file(given.cwd) : current_directory(),
           real_file(given.workspace));
}

static void keep_from_agent(const char *what) {
    if (is_inside_session())
        die(concat(what, " from inside a session; use another terminal", ""));
}

/* Returns whether a file was trusted. What is trusted is the text that was
 * shown, whatever the file holds by then. Inside a session, it could be the
 * agent that answers. */
static int load_and_warn(int offers_trust) {
    const PolicyFile *file;
    int has_trusted = 0;

    load_policy(given.policy_file);
    for (file = policy_files; file; file = file->next) {
        char answer[16] = {0};

        if (file->ignored.n)
            say(distrust_of(file));
        if (!file->ignored.n || !offers_trust || !has_terminal() ||
            is_inside_session())
            continue;

        fputs("Trust this policy now? [y/N] ", stderr);
        if (read(STDIN_FILENO, answer, sizeof answer - 1) > 0 &&
            one_of(up_to(lower(answer), "\n"), "y yes"))
            has_trusted = trust_policy(file->path, file->text) != NULL;
    }
    return has_trusted;
}

/* aq run */

static const char *allowable_rules(void) {
    return concat("code ", join(rule_ids(), " "), "");
}

/* `code` stands for the rules about code that no judge can see into. */
static void allow_rules(const char *word) {
    int rule;

    if (!listed(split(allowable_rules(), " "), word))
        die(format("--allow: no rule is called '%s'%s", word,
                   suggestion(word, allowable_rules())));

    for (rule = 0; rule < RULE_COUNT; rule++) {
        if (!one_of(rules[rule].id, equal(word, "code") ? CODE_RULES : word))
            continue;
        if (policy.actions[rule] == BLOCK)
            die(format("--allow takes a rule that asks, and %s blocks",
                       rules[rule].id));
        policy.actions[rule] = ALLOW;
    }
}

static void drop_secret_variables(void) {
    char **kept = environ;
    char **entry;

    for (entry = environ; *entry; entry++)
        if (!one_of(lower(up_to(*entry, "=")), SECRET_VARIABLES))
            *kept++ = *entry;
    *kept = NULL;
}

static int run_command(void) {
    RunOptions run;
    int fd;

    /* Or one of our own files would take the place of a stream that is closed.
     */
    for (fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            must(open("/dev/null", O_RDWR | O_CLOEXEC) == fd, "open",
                 "/dev/null");

    place.self = real_file(find_program(given.program, NULL));
    find_places();
    if (!is_directory(place.workspace))
        die(format("the workspace %s is not a directory", place.workspace));

    if (load_and_warn(1))
        load_and_warn(0);
    set_policy("mode", given.mode);
    set_policy("non_interactive", given.non_interactive);
    set_policy("intercept", given.intercept);
    set_policy("watch", given.watch);
    while (given.allowed_rules.n)
        allow_rules(shift(&given.allowed_rules));

    if (given.sanitize_env)
        drop_secret_variables();
    if (is_inside_session())
        return run_nested(given.operands);

    if (open_log(real_file(given.log_dir), random_hex()) < 0)
        die(concat(log_failure(), " (--log-dir puts it elsewhere)", ""));
    expire_state();
    if (!given.no_preflight)
        log_preflight(given.json);

    run.requires_watch = given.watch != NULL;
    run.fail_on_refusal = given.fail_on_refusal;
    return run_session(given.operands, &run);
}

/* aq check */

static const char *as_json(const Summary *summary, const Verdict *verdict) {
    Buf members = {0};

    json_add_text(&members, "action", action_names[summary->action]);
    json_add_text(&members, "risk", risk_names[summary->risk]);
    json_add(&members, "rule_ids", json_list(summary->rule_ids));
    json_add(&members, "reasons", json_list(summary->reasons));
    json_add(&members, "safer_alternatives", json_list(summary->safer));
    if (summary->action == ASK)
        json_add(&members, "grants", json_list(grants_needed(verdict)));
    return concat(json_object(&members), "\n", "");
}

static int check_command(void) {
    Command command = {0};
    List grants = {0};
    Verdict verdict;
    Summary summary;
    const char *text;
    Finding *f;

    if (!given.script == !given.operand)
        die("check takes either -c SCRIPT or -- COMMAND...");
    find_places();
    load_and_warn(0);

    /* In `aq check -- sh -c SCRIPT`, the shell is itself a finding. */
    command.cwd = place.cwd;
    command.script = given.script;
    command.argv = given.operands;
    command.is_call = !given.operand ||
                      program_class(base_name(given.operand)) != IS_SHELL ||
                      !shell_script(given.operands);
    verdict = classify(&command);
    if (action_of(&verdict) == ASK) {
        name_damaged_records();
        for (f = verdict.findings; f; f = f->next)
            if (approval_of(f, NULL, &grants) == ALWAYS)
                f->action = ALLOW;
    }

    summary = summary_of(&verdict);
    text = given.json
               ? as_json(&summary, &verdict)
               : explain(&summary,
                         concat("Verdict: ", action_names[summary.action], ""),
                         or_else(given.script, join(given.operands, " ")));
    must(write_text(STDOUT_FILENO, text) == 0, "write", "the output");
    return (int)ALLOW - (int)summary.action; /* 0 allow, 1 ask, 2 block */
}

/* aq allow: puts the question of an earlier refusal on this terminal, and
 * stores the answer for the agent's next try. A code is found from any
 * directory. */
static int allow_command(void) {
    const char *code = given.operand ? lower(given.operand) : NULL;
    const Tree *question;
    Resolution answer;

    keep_from_agent("aq allow does not work");
    find_places();
    question =
        find_records(STORE_REFUSALS, code ? NULL : place.workspace, code)->last;
    if (!question && code)
        die(format("the code '%s' is unknown, was answered, or has expired",
                   given.operand));
    if (!question)
        die(format("no refusal in %s waits for an answer", place.workspace));
    if (!has_terminal())
        die("aq allow needs a terminal, so that only a person can answer");

    if (!equal(text_at(question, "workspace"), place.workspace))
        fprintf(stderr, "This is about %s\n",
                printable(text_at(question, "workspace")));
    answer = record_answer(question, ask_on_terminal(question), 0);
    if (answer == DENIED) {
        puts("Not allowed.");
        return 1;
    }

    drop_records(STORE_REFUSALS, NULL, text_at(question, "code"));
    if (answer == ALLOWED_ONCE)
        puts(
            "Allowed for one run, within ten minutes. The agent can try again.");
    else if (answer == ALLOWED_ALWAYS)
        puts(
            "Allowed always in this repository; `aq revoke` takes it back. The agent can try again.");
    else
        puts("Allowed for that session. The agent can try again.");
    return 0;
}

/* aq status and aq revoke */

static List wide_grants(void) {
    return texts_at(find_records(STORE_APPROVALS, place.workspace, NULL),
                    "kind");
}

/* Two sessions of an earlier version may have stored the same one. */
static List stored_grants(void) {
    List all = extend(
        texts_at(find_records(STORE_GRANTS, place.repository, NULL), "grant"),
        wide_grants());
    List grants = {0};

    while (all.n)
        push_once(&grants, shift(&all));
    return grants;
}

static const char *grant_id(const char *grant) {
    return format("%08lx", hash32(grant));
}

/* NULL stands for all, and with them go the approvals for a session. */
static void take_back(const char *grant) {
    must(drop_records(STORE_GRANTS, place.repository, grant) >= 0 &&
             drop_records(STORE_APPROVALS, place.workspace, grant) >= 0 &&
             (grant || drop_records(STORE_PASSES, place.repository, NULL) >= 0),
         "write in", place.config);
}

static int revoke_command(void) {
    List grants;
    int i;

    if (!given.operand == !given.all)
        die("revoke takes either a grant's id, from `aq status`, or --all");
    find_places();
    keep_from_agent("a grant cannot be revoked");
    name_damaged_records();

    grants = stored_grants();
    if (given.all)
        take_back(NULL);
    else if (!listed(mapped(grants, grant_id), given.operand))
        die(format("this workspace has no grant '%s'; see `aq status`",
                   given.operand));
    if (!grants.n)
        puts("This workspace has no grants.");

    for (i = 0; i < grants.n; i++) {
        if (equal(given.operand, grant_id(grants.v[i])))
            take_back(grants.v[i]);
        else if (!given.all)
            continue;
        printf("Revoked %s\n", printable(grants.v[i]));
    }
    return 0;
}

static void print_heading(const char *title) {
    printf("\n%s\n", bold(STDOUT_FILENO, title));
}

/* Paths, commands and grants come from outside, and stay text. */
static void print_row(const char *name, const char *text) {
    printf("  %-10s%s\n", name, printable(text));
}

static void print_line(const char *text) {
    printf("  %s\n", printable(text));
}

static void print_protection(List sessions) {
    const char *example = NULL;
    const Agent *agent;
    List hooked = {0};

    for (agent = agents; agent->name; agent++) {
        if (agent->hook && !hook_fault(agent))
            push(&hooked, agent->name);
        else if (agent->hook && !example && find_program(agent->name, NULL))
            example = agent->name;
    }

    if (is_inside_session() || sessions.n)
        puts("Protected: what runs in a session.");
    else if (!hooked.n)
        puts("Not protected: no session is running, and no hook is in force.");
    if (hooked.n)
        printf("Protected by a hook: %s.\n", join(hooked, ", "));

    example = or_else(example, "AGENT");
    printf("To guard an agent: `aq run -- %s` or `aq hook --install %s`\n",
           example, example);
}

static void print_backend(void) {
    Backend backend = available_backend();
    const char *watch = watch_names[backend.watch];

    if (policy.intercept == INTERCEPT_SHIMS)
        backend.words = "shims, as the policy has intercept: shims";
    if (policy.intercept == INTERCEPT_GATE && backend.why_no_gate)
        backend.words =
            concat("none, as the exec gate cannot be installed here: ",
                   backend.why_no_gate, "");
    if (backend.watch != WATCH_ALL)
        watch = concat(watch, ", as ",
                       or_else(backend.why_less_watch, "the policy says"));

    print_heading("With aq run");
    print_row("backend", backend.words);
    print_row("watch", watch);
    print_row("mask", !policy.mask          ? "off, as the policy says"
                      : backend.why_no_gate ? "only calls whose shell is a shim"
                                            : "on");
    print_row("undo", policy.undo ? "on" : "off, as the policy says");
}

static void print_policies(void) {
    const PolicyFile *file;
    int i;

    print_heading("Policies");
    if (!policy_files)
        print_line("the defaults; `aq policy init` writes a file to change");

    for (file = policy_files; file; file = file->next) {
        const char *trust =
            file->trusted ? "trusted" : "not trusted, so it only tightens";

        print_line(
            concat(file->path, ": ",
                   inside(file->path, place.config) ? "your own" : trust));
        for (i = 0; i < file->ignored.n; i++)
            print_line(concat("  ignored: ", file->ignored.v[i], ""));
        if (file->ignored.n)
            print_line(format("  `%s` accepts them", trust_command(file)));
    }
}

static void print_grants(void) {
    List grants = stored_grants();
    List wide = wide_grants();
    int i;

    print_heading("Grants");
    for (i = 0; i < grants.n; i++)
        print_row(grant_id(grants.v[i]),
                  concat(grants.v[i],
                         listed(wide, grants.v[i]) ? " (wide)" : "", ""));
    if (wide.n)
        print_line("A wide one is from 0.2.0, and covers any target.");
    print_line(grants.n ? "`aq revoke ID` takes one back." : "none");
}

static int status_command(void) {
    const Agent *agent;
    List sessions;

    find_places();
    load_policy(NULL);
    name_damaged_records();
    sessions = running_sessions();
    print_protection(sessions);

    print_heading("Workspace");
    print_line(place.workspace);
    if (!equal(place.workspace, place.repository))
        print_line(concat("a worktree of ", place.repository, ""));

    /* A second gate cannot be installed, so a trial inside one says nothing. */
    if (!is_inside_session())
        print_backend();

    print_heading("Hooks");
    for (agent = agents; agent->name; agent++)
        if (agent->hook)
            print_row(agent->name,
                      hook_fault(agent)
                          ? hook_fault(agent)
                          : concat("installed", hook_gaps(agent), ""));
    print_policies();

    print_heading("Running sessions");
    if (!sessions.n)
        print_line("none");
    while (sessions.n)
        print_line(shift(&sessions));
    print_grants();
    return 0;
}

/* aq policy */

static int policy_init_command(void) {
    /* A repository may have planted a link under the policy's name. */
    int flags = given.force ? O_TRUNC | O_NOFOLLOW : O_EXCL;
    const char *file;
    int written;

    find_places();
    file = or_else(given.output, absolute(place.workspace, POLICY_FILE));
    written = write_file(file, policy_yaml(1), flags, 0666) == 0;
    if (!written && errno == EEXIST)
        die(format("cannot write %s: it already exists; --force overwrites it",
                   file));
    must(written, "write", file);

    printf("Wrote %s\n", printable(file));
    return 0;
}

static int policy_show_command(void) {
    find_places();
    load_and_warn(0);
    fputs(policy_yaml(0), stdout);
    return 0;
}

static int policy_trust_command(void) {
    const char *path;
    List loosened;

    find_places();
    keep_from_agent("a policy cannot be trusted");
    path = or_else(given.operand, absolute(place.workspace, POLICY_FILE));
    loosened = trust_policy(path, NULL)->ignored;

    printf("Trusted %s, until it changes\n", printable(path));
    while (loosened.n)
        print_line(shift(&loosened));
    return 0;
}

/* The commands that other files carry out */

static const char *hooked_agents(void) {
    const Agent *agent;
    List names = {0};

    for (agent = agents; agent->name; agent++)
        if (agent->hook)
            push(&names, agent->name);
    return join(names, " ");
}

static int hook_command(void) {
    const Agent *agent = agent_named(given.operand);
    int ways = given.setup + given.install + given.uninstall;
    const char *self;

    if (!agent || !agent->hook)
        die(format("no hook for '%s'%s", given.operand,
                   suggestion(given.operand, hooked_agents())));
    self = find_program(given.program, NULL);
    place.self = self && *self == '/' ? self : NULL;
    if (!ways)
        return hook(agent);
    if (ways > 1)
        die("hook takes only one of --setup, --install and --uninstall");

    /* For an agent with another PATH. The last link is not followed, as a
     * package manager points it at each new version. */
    if (!self)
        die(format("cannot find this program, %s; run it by its full path",
                   given.program));
    find_places();
    place.self = absolute(real_file(dir_name(self)), base_name(self));

    if (!given.setup)
        keep_from_agent("an agent's hook cannot be changed");
    if (given.setup)
        print_hook_setup(agent);
    else if (given.install)
        install_hook(agent);
    else
        uninstall_hook(agent);
    return 0;
}

static int undo_command(void) {
    if (variable("AQ_SESSION_ID", NULL))
        die("undo is for a person, and does not work inside a session; use another terminal");
    if (given.list && given.force)
        die("--list changes nothing, so --force does not go with it");
    find_places();
    return undo(given.operand, given.list, given.force);
}

static int report_command(void) {
    find_places();
    report(given.operand, given.output);
    return 0;
}

static int preflight_command(void) {
    return preflight(real_file(or_else(given.operand, ".")), given.json,
                     given.fail_on);
}

static int version_command(void) {
    puts("agent-quarantine " VERSION);
    return 0;
}

static int shim_command(void) {
    if (!given.mask)
        return shim(given.operand, given.operands);

    find_places();
    session.hook_only = 1;
    session.terminals = "";
    return run_and_report(
        or_else(find_program(given.operand, NULL), given.operand),
        given.operands);
}

static int help_command(void);
static int completions_command(void);

/* The tables. Help lists the rows of each in this order. */

static const Subcommand commands[] = {
    {"run", run_command, "-- COMMAND...", 1, ANY_NUMBER,
     "run an agent behind the firewall",
     "run -- codex\n"
     "run --watch changes -- claude\n"
     "run --allow code --fail-on-refusal -- codex exec 'fix the tests'"},
    {"hook", hook_command, "AGENT", 1, 1,
     "guard an agent through its own hook, without `aq run`",
     "hook --install claude\nhook --uninstall claude"},
    {"status", status_command, "", 0, 0,
     "show what guards this workspace, and what it has been allowed", "status"},
    {"allow", allow_command, "[CODE]", 0, 1,
     "answer a refusal, by default the latest, so that a retry passes",
     "allow 3f9a2c"},
    {"revoke", revoke_command, "(ID | --all)", 0, 1,
     "take back a grant that `aq status` lists",
     "revoke 3f9a1c07\nrevoke --all"},
    {"undo", undo_command, "[ID]", 0, 1,
     "put back what a call removed or overwrote", "undo --list"},
    {"report", report_command, "[FILE|SESSION_ID]", 0, 1,
     "turn a log, by default the latest, into Markdown", "report -o report.md"},
    {"check", check_command, "(-c SCRIPT | -- COMMAND...)", 0, ANY_NUMBER,
     "judge a command without running it: exit 0 allow, 1 ask, 2 block",
     "check -c 'sort < .env'"},
    {"preflight", preflight_command, "[PATH]", 0, 1,
     "scan a repository for what would run or steer an agent",
     "preflight --fail-on high"},
    {"policy init", policy_init_command, "", 0, 0,
     "write a commented starter policy", "policy init"},
    {"policy show", policy_show_command, "", 0, 0, "print the policy in force",
     "policy show"},
    {"policy trust", policy_trust_command, "[FILE]", 0, 1,
     "let a repository's policy loosen the rules", "policy trust"},
    {"completions", completions_command, "bash|zsh|fish", 1, 1,
     "print a shell's completions", "completions bash >> ~/.bash_completion"},
    {"version", version_command, "", 0, 0, "print the version", "version"},
    {"help", help_command, "[COMMAND]", 0, 2, "show help", "help run"},
    {"shim", shim_command, "PROGRAM [ARG]...", 1, ANY_NUMBER, NULL,
     "shim git status"},

    {0}};

#define FLAG(field) IS_FLAG, "", &given.field
#define TEXT(usage, field) IS_TEXT, usage, &given.field
#define CHOICE(words, field) IS_CHOICE, words, &given.field

/* Two rows may have one name, if no command takes both. */
static const Option options[] = {
    {"--policy", "run check show", TEXT("FILE", policy_file),
     "use this policy, and trust it"},
    {"--log-dir", "run", TEXT("DIR", log_dir), "write the log here"},
    {"--mode", "run", CHOICE("allow|ask|block", mode),
     "allow passes low-risk questions, block refuses all"},
    {"--non-interactive", "run", CHOICE("deny|allow-low-risk", non_interactive),
     "what to answer without a terminal"},
    {"--no-preflight", "run", FLAG(no_preflight),
     "do not scan the workspace first"},
    {"--sanitize-env", "run", FLAG(sanitize_env),
     "drop variables that look like secrets"},
    {"--workspace", "run check status allow revoke undo shim",
     TEXT("DIR", workspace), "default: the nearest directory with .git"},
    {"--json", "run check preflight", FLAG(json),
     "print JSON; for run, only log the findings"},
    {"--allow", "run", IS_REPEATED, "RULE", &given.allowed_rules,
     "allow an ask rule, or all `code`, for this run; may be repeated"},
    {"--intercept", "run", CHOICE("auto|gate|shims", intercept),
     "how commands are caught"},
    {"--watch", "run", CHOICE("all|changes|off", watch),
     "which uses of files the gate sees"},
    {"--fail-on-refusal", "run", FLAG(fail_on_refusal),
     "exit 126 if the command succeeds but anything was refused"},
    {"--fail-on", "preflight", CHOICE("low|medium|high|critical", fail_on),
     "exit 2 on a finding this severe"},
    {"--format", "report", CHOICE("markdown", format), "the only format"},
    {"-o --output", "report init", TEXT("FILE", output), "write to this file"},
    {"--force", "init", FLAG(force), "overwrite the file"},
    {"--list", "undo", FLAG(list), "show what can be put back"},
    {"--force", "undo", FLAG(force),
     "also replace files that have changed since"},
    {"--all", "revoke", FLAG(all), "take back every grant of this workspace"},
    {"--cwd", "check", TEXT("DIR", cwd), "judge as if run here"},
    {"-c", "check", TEXT("SCRIPT", script), "the script to judge"},
    {"--install", "hook", FLAG(install),
     "add the hook to the agent's settings, and keep all else in them"},
    {"--uninstall", "hook", FLAG(uninstall), "take it out again"},
    {"--setup", "hook", FLAG(setup), "only print the settings, and where"},
    {"--mask", "shim", FLAG(mask),
     "outside a session, only mask what it prints"},
    {"-h --help", "*", FLAG(help), "show this help"},
    {0}};

static const Subcommand *command_named(const char *name) {
    const Subcommand *command = commands;

    while (command->name && !equal(command->name, name))
        command++;
    return command->name ? command : NULL;
}

/* The words that can follow these, which are none or a group's with a space. */
static const char *words_after(const char *start) {
    const Subcommand *command;
    List words = {0};

    for (command = commands; command->name; command++)
        if (command->help && starts_with(command->name, start))
            push_once(&words, up_to(command->name + strlen(start), " "));
    return join(words, " ");
}

static int takes_option(const Subcommand *command, const Option *option) {
    return one_of(after_last(command->name, ' '), option->commands);
}

/* Parted by spaces. */
static const char *option_names(const Subcommand *command) {
    List names = {0};
    const Option *option;

    for (option = options; option->names; option++)
        if (takes_option(command, option))
            push(&names, option->names);
    return join(names, " ");
}

static NORETURN void reject_command(const char *word) {
    die(format(
        "unknown command '%s'%s", word,
        suggestion(word, concat(words_after(""), " --help --version", ""))));
}

/* Help and completions */

static void print_overview(void) {
    const Subcommand *command;

    puts("A command firewall for AI coding agents.\n");
    puts("Usage: aq COMMAND [OPTION]...\n");

    for (command = commands; command->help; command++)
        printf("  %-14s%s\n", command->name, command->help);

    puts("\nExample: aq run -- codex");
    puts("         aq hook --install claude");
    puts("More: aq help COMMAND, man aq");
}

static void print_command(const Subcommand *command) {
    const char *help =
        or_else(command->help, "this is for the guard's own use");
    const Option *option;

    printf("Usage: aq %s [OPTION]... %s\n\n", command->name, command->usage);
    printf("%c%s.\n\n", toupper((unsigned char)help[0]), help + 1);

    for (option = options; option->names; option++)
        if (takes_option(command, option))
            printf("  %s%s%s\n        %s\n", replace(option->names, " ", ", "),
                   *option->usage ? " " : "", option->usage, option->help);

    if (command->function == hook_command)
        printf("\nAGENT is one of: %s\n", hooked_agents());
    printf("\nExample: aq %s\n",
           replace(command->example, "\n", "\n         aq "));
}

/* The topic is a command, a group of them, or nothing. */
static int help_command(void) {
    const char *topic = join(given.operands, " ");
    const Subcommand *command;
    int printed = 0;

    if (!*topic) {
        print_overview();
        return 0;
    }

    for (command = commands; command->name; command++) {
        if (equal(command->name, topic) ||
            starts_with(command->name, concat(topic, " ", ""))) {
            fputs(printed++ ? "\n" : "", stdout);
            print_command(command);
        }
    }
    if (!printed)
        reject_command(topic);
    return 0;
}

/* Each shell gets one `case` over the words so far, whose first matching branch
 * gives the words that may follow. Where it gives none, files complete. */
typedef struct {
    const char *name;
    const char *opening;
    const char *branch; /* with PATTERN and WORDS to be filled in */
    const char *star;   /* a wildcard, inside the quotes of a pattern */
    const char *closing;
} Dialect;

static const Dialect dialects[] = {
    {"bash",
     "_aq() {\n"
     "  local w=\n"
     "  case \"${COMP_WORDS[*]:1:COMP_CWORD-1}\" in\n",
     "    'PATTERN') w='WORDS' ;;\n", "'*'",
     "  esac\n"
     "  COMPREPLY=($(compgen -W \"$w\" -- \"${COMP_WORDS[COMP_CWORD]}\"))\n"
     "}\n"
     "complete -o default -F _aq aq agent-quarantine\n"},

    {"zsh",
     "#compdef aq agent-quarantine\n"
     "_aq() {\n"
     "  local w=\n"
     "  case \"${words[2,CURRENT-1]}\" in\n",
     "    'PATTERN') w='WORDS' ;;\n", "'*'",
     "  esac\n"
     "  compadd -- ${=w} || _files\n"
     "}\n"
     "if [ \"$funcstack[1]\" = _aq ]; then _aq; "
     "else compdef _aq aq agent-quarantine; fi\n"},

    {"fish",
     "function __aq\n"
     "  set -l w (commandline -opc)\n"
     "  switch \"$w[2..]\"\n",
     "    case 'PATTERN'\n"
     "      string split ' ' -- 'WORDS'\n",
     "*",
     "  end\n"
     "end\n"
     "complete -c aq -a '(__aq)'\n"
     "complete -c agent-quarantine -a '(__aq)'\n"}};

static void offer(const Dialect *dialect, const char *after,
                  const char *words) {
    const char *pattern = replace(after, "*", dialect->star);
    const char *branch = replace(dialect->branch, "PATTERN", pattern);

    fputs(replace(branch, "WORDS", words), stdout);
}

static int completions_command(void) {
    const Dialect *dialect = dialects;
    const Subcommand *command;
    const Option *option;

    while (!equal(dialect->name, given.operand))
        if (++dialect == dialects + COUNT(dialects))
            die(format("no completions for '%s'%s", given.operand,
                       suggestion(given.operand, "bash zsh fish")));

    fputs(dialect->opening, stdout);
    offer(dialect, "* -- *", ""); /* what follows is another program's */
    offer(dialect, "* --", "");
    offer(dialect, "", words_after(""));
    offer(dialect, "help", words_after(""));
    offer(dialect, "policy", words_after("policy "));

    for (option = options; option->names; option++) {
        const char *values =
            option->type == IS_REPEATED ? allowable_rules() : "";

        if (option->type != IS_FLAG)
            offer(dialect, concat("* ", after_last(option->names, ' '), ""),
                  option->type == IS_CHOICE ? replace(option->usage, "|", " ")
                                            : values);
    }

    for (command = commands; command->help; command++) {
        const char *operands =
            command->function == hook_command ? hooked_agents() : "";

        if (command->function == completions_command)
            operands = "bash zsh fish";
        offer(dialect, concat(command->name, "*", ""),
              concat(option_names(command), " ", operands));
    }
    fputs(dialect->closing, stdout);
    return 0;
}

/* Reading the command line. A wrong word ends the program, and is named. */

/* Takes the words that name a command. */
static const Subcommand *take_command(List *words) {
    const char *first = shift(words);
    const char *members, *second;

    if (!first)
        die("no command given; try 'aq run -- codex', or 'aq help'");
    if (one_of(first, "-h --help -V --version"))
        first = one_of(first, "-h --help") ? "help" : "version";
    if (command_named(first))
        return command_named(first);

    members = words_after(concat(first, " ", ""));
    second = or_else(shift(words), "");
    if (!*members)
        reject_command(first);
    if (command_named(concat(first, " ", second)))
        return command_named(concat(first, " ", second));
    if (!one_of(second, "-h --help"))
        die(format("%s needs one of: %s%s", first, replace(members, " ", ", "),
                   suggestion(second, members)));

    *words = list_of(first, END);
    return command_named("help");
}

static void set_value(const Option *option, const char *name,
                      const char *value) {
    if (!value)
        die(format("%s needs a value: %s", name, option->usage));
    if (option->type == IS_CHOICE && !one_of(value, option->usage))
        die(format("%s must be %s, not '%s'", name, option->usage, value));

    if (option->type == IS_REPEATED)
        push(option->field, value);
    else
        *(const char **)option->field = value;
}

/* A value is the next word, or is attached: --name=VALUE, -n=VALUE, -nVALUE. */
static void take_option(const Subcommand *command, const char *word,
                        List *rest) {
    const char *name =
        starts_with(word, "--") ? up_to(word, "=") : copy_n(word, strlen("-n"));
    const char *attached = word + strlen(name);
    const Option *option = options;

    while (option->names &&
           !(one_of(name, option->names) && takes_option(command, option)))
        option++;
    if (!option->names || (option->type == IS_FLAG && *attached))
        die(format("%s has no option '%s'%s", command->name, word,
                   suggestion(word, option_names(command))));

    if (option->type == IS_FLAG)
        *(int *)option->field = 1;
    else if (*attached)
        set_value(option, name, attached + (*attached == '='));
    else
        set_value(option, name, shift(rest));
}

static void take_arguments(const Subcommand *command, List words) {
    while (words.n && !(given.operands.n && command->most == ANY_NUMBER)) {
        const char *word = shift(&words);

        if (equal(word, "--"))
            break;
        if (word[0] == '-' && word[1])
            take_option(command, word, &words);
        else
            push(&given.operands, word);
    }

    given.operands = extend(given.operands, words);
    given.operand = given.operands.n ? given.operands.v[0] : NULL;
    if (!given.help &&
        (given.operands.n < command->least || given.operands.n > command->most))
        die(format("usage: aq %s [OPTION]... %s", command->name,
                   command->usage));
}

int main(int argc, char **argv) {
    const char *shim_name = argc > 0 ? shim_file(argv[0]) : NULL;
    const Subcommand *command;
    List words = {0};
    int status = 0;

    words.v = (const char **)argv;
    words.n = argc;
    if (shim_name)
        return shim(shim_name, words);

    given.program = shift(&words);
    command = take_command(&words);
    take_arguments(command, words);
    if (given.help)
        print_command(command);
    else
        status = command->function();

    must(fflush(stdout) == 0 && !ferror(stdout), "write", "the output");
    return status;
}
