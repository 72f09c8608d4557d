/* `aq run`, and the supervisor: the one process of a session that decides and
 * writes the log. It starts the agent behind a backend, and serves that until
 * the last process of the session has gone.
 *
 *   aq run (terminal.c) -- supervisor -- agent
 *
 * There are three because the gate needs a lasting ancestor, `aq run` must
 * return when the agent does, and Ctrl-Z must stop the agent and not the
 * supervisor. Ctrl-Z does nothing to a process that leads a terminal session.
 */
#include "session.h"

#define RUNNING (-1)
#define ASKER "wrapped"
#define QUESTION_TICK_MS 100

enum { SIGNALS, PARENT, GATE, LIFELINE, CHANNEL, POLLED = CHANNEL + CHANNELS };
static struct pollfd polled[POLLED];

static const RunOptions *options;
static Inbox parent;      /* from `aq run` itself */
static int terminal = -1; /* the agent's own, unless it shares the caller's */

/* A temporary directory, which agents' sandboxes let them write to. */
static const char *directory, *shims;

static struct {
    Request request;
    pid_t pid;
    int socket;       /* until it is let go */
    int question;     /* that it waits for */
    Process *process; /* once its command has passed */
    int status;
} wrapped;

/* The backend */

/* Sets up as much as the policy asks for and this machine can give. */
static Backend open_backend(pid_t child, int socket) {
    Backend backend = {0};

    backend.watch = WATCH_OFF;
    backend.why_no_gate = open_gate(child, socket, &backend.watch);
    backend.words = "the exec gate";

    if (policy.intercept == INTERCEPT_SHIMS)
        backend.words = "shims";
    else if (backend.why_no_gate)
        backend.words =
            format("shims, as the exec gate cannot be installed (%s), so "
                   "with no watch on files",
                   backend.why_no_gate);
    if (backend.watch == policy.watch)
        return backend;

    if (backend.why_no_gate) {
        backend.why_less_watch =
            "only the exec gate, on Linux, can watch files";
        return backend;
    }
    backend.why_less_watch =
        backend.watch == WATCH_CHANGES
            ? "watching reads would be too slow before Linux 6.6"
            : "watching files would make calls fail before Linux 5.19";
    backend.words = format("the exec gate and watch %s, as %s",
                           watch_names[backend.watch], backend.why_less_watch);
    return backend;
}

/* What a session would get, found by trying it on a child. */
Backend available_backend(void) {
    int socket;
    pid_t child = fork_with_socket(&socket);
    Backend backend;

    if (child == 0) {
        enter_gate(socket);
        _exit(0);
    }
    backend = open_backend(child, socket);
    close(socket);
    waitpid(child, NULL, 0);
    return backend;
}

/* A link in the user's state lets `aq status` find a session. */
static const char *running_link(const char *name) {
    return concat(place.state, "/running/", name);
}

/* In this workspace, a line on each. */
List running_sessions(void) {
    const char *here = concat(printable(place.workspace), "\n", "");
    List links = paths_in(running_link("."));
    List lines = {0};

    while (links.n) {
        const char *link = shift(&links);
        const char *about = text_in_file(absolute(link, "about"));

        if (!is_session_open(link))
            unlink(link); /* its supervisor was killed */
        else if (starts_with(about, here))
            push(&lines, about + strlen(here));
    }
    return lines;
}

/* A session works without the link, so a home that cannot be written is no
 * error. */
static void publish_session(const char *backend) {
    const char *link = running_link(base_name(directory));
    const char *command =
        join(loggable_arguments(wrapped.request.command.argv), " ");
    const char *about =
        format("%s\n%s, guarding with %s: %s", printable(place.workspace),
               session.id, backend, printable(shorten(command, 60)));

    must(write_file(absolute(directory, "policy.yaml"), policy_yaml(0), O_EXCL,
                    0400) == 0 &&
             write_file(absolute(directory, "about"), about, O_EXCL, 0400) == 0,
         "set up", directory);
    if (make_directories(dir_name(link)) == 0 && symlink(directory, link) != 0)
        say(concat("`aq status` will not list this session: ", strerror(errno),
                   ""));
}

/* The wrapped command's process */

static void export_session(const char *shim_dir, const char *token) {
    const char *path = variable("PATH", "/usr/bin:/bin");
    const char *shell = absolute(shim_dir, base_name(variable("SHELL", "sh")));

    setenv("AQ_SESSION_ID", session.id, 1);
    setenv("AQ_WORKSPACE", place.workspace, 1);
    setenv("AQ_LOG_FILE", session.log, 1);
    setenv("AQ_POLICY_FILE", absolute(directory, "policy.yaml"), 1);
    setenv("AQ_ORIGINAL_PATH", path, 1);
    setenv("AQ_SHIM_DIR", shim_dir, 1);
    setenv("AQ_NON_INTERACTIVE",
           unattended_names[policy.allows_low_risk_unattended], 1);
    setenv("AQ_MODE", action_names[policy.mode], 1);
    setenv("CLINE_SESSION_BACKEND_MODE", "local",
           1); /* or a shared server runs its commands */
    if (!*token)
        return;

    setenv("AQ_STANDING", token, 1);
    setenv("PATH", concat(shim_dir, ":", path), 1);
    setenv("SHELL", access(shell, X_OK) == 0 ? shell : absolute(shim_dir, "sh"),
           1);
}

/* Older versions of Codex have no shared server, and refuse the switch. Its
 * help is read only now, when it has passed and is guarded. */
static List without_daemon(const char *path, List argv) {
    int socket;

    if (!wants_daemon(agent_at(place.cwd, path), argv))
        return argv;

    if (fork_with_socket(&socket) == 0) {
        dup2(socket, STDOUT_FILENO);
        dup2(socket, STDERR_FILENO);
        dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
        _exit(execute(path, list_of(argv.v[0], "--help", END)));
    }
    if (strstr(or_else(read_all(socket, MIB, DROP_NUL), ""), "--no-daemon"))
        argv = extend(list_of(argv.v[0], "--no-daemon", END), slice(argv, 1));
    wait(NULL);
    return argv;
}

/* It runs its command only once the supervisor says so, with the directory of
 * the shims and its token. */
static NORETURN void become_wrapped(void) {
    const char *path = wrapped.request.command.path;
    List argv = wrapped.request.command.argv;
    Inbox inbox = {0};
    List start;

    on_fatal = NULL;
    enter_gate(wrapped.socket);
    inbox.fd = wrapped.socket;
    start = receive_message(&inbox);
    if (!start.n)
        _exit(EXIT_REFUSED);

    export_session(start.v[0], start.v[1]);
    if (*start.v[1])
        argv.v[0] = path; /* its bare name would find its shim */
    _exit(execute(path, without_daemon(path, argv)));
}

/* The end */

/* For a person who comes back to a finished run. */
static const char *summary(void) {
    const char *changes = summary_of_changes();
    Buf out = {0};

    if (!wrapped.process ||
        (!session.questions && !session.refusals && !*changes))
        return "";

    put(&out, format("aq: %s, %s, %s; to see them: aq report %s\n",
                     counted(session.calls, "call"),
                     counted(session.questions, "question"),
                     counted(session.refusals, "refusal"), session.id));
    if (session.latest_code)
        put(&out, format("aq: to allow the latest refusal: aq allow %s\n",
                         session.latest_code));
    put(&out, changes);
    return text_of(&out);
}

static void stop_asking(void) {
    session.where_to_ask = NOWHERE_TO_ASK;
    drop_question(NULL, DENIED_UNANSWERED);
}

/* Lets `aq run` return. */
static void dismiss_parent(int status) {
    if (polled[PARENT].fd < 0)
        return;

    if (status == 0 && options->fail_on_refusal && session.refusals)
        status = EXIT_REFUSED;
    send_typed(parent.fd, MESSAGE_EXIT, status, summary());
    polled[PARENT].fd = -1;
}

static NORETURN void finish(int status) {
    Buf none = {0};

    stop_asking();
    sweep_gate();
    finish_backups(1);
    log_event("session_end", &none);

    unlink(running_link(base_name(directory)));
    if (shims)
        remove_tree(dir_name(shims));
    remove_tree(directory);
    dismiss_parent(status);
    _exit(0);
}

static void give_up(const char *message) {
    say(message);
    finish(EXIT_USAGE);
}

/* The start */

static void warn_of_shims(void) {
    const Agent *agent = agent_at(place.cwd, wrapped.request.command.path);

    if (agent && agent->traits & MISSED_BY_SHIMS)
        say(format("shims miss most of what %s runs%s", agent->name,
                   agent->hook ? concat("; add its hook: aq hook --install ",
                                        agent->name, "")
                               : ""));
}

/* Forks the wrapped command's process, which waits, and puts a backend in
 * front of it. */
static void set_up_session(void) {
    Backend backend;
    int values;

    wrapped.pid = fork_with_socket(&wrapped.socket);
    if (wrapped.pid == 0)
        become_wrapped();
    session.wrapped = wrapped.pid;

    if (terminal < 0) /* the agent stays in the caller's job, and we leave it */
        setsid();
    else
        must(setpgid(wrapped.pid, wrapped.pid) == 0 &&
                 tcsetpgrp(terminal, wrapped.pid) == 0,
             "share", "the terminal");

    /* Only now, as the agent would inherit these. */
    signal(SIGHUP, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGTTOU, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    backend = open_backend(wrapped.pid, wrapped.socket);
    if (backend.why_no_gate && policy.intercept == INTERCEPT_GATE)
        die(format(
            "the exec gate cannot be installed here: %s; try --intercept shims",
            backend.why_no_gate));
    if (backend.why_less_watch && options->requires_watch)
        die(format("--watch %s cannot be had with %s: %s",
                   watch_names[policy.watch],
                   backend.why_no_gate ? backend.words : "this kernel",
                   backend.why_less_watch));
    session.gated = !backend.why_no_gate;
    session.watches_changes = backend.watch != WATCH_OFF;
    session.watches_reads = backend.watch == WATCH_ALL;

    open_channels(directory, polled + CHANNEL);
    shims = absolute(directory, "shims");
    must(mkdir(shims, 0700) == 0, "set up", directory);
    if (!session.gated)
        shims = make_shims(directory);
    publish_session(backend.words);

    say(format("guarding with %s; log: %s", backend.words, session.log));
    if (!session.gated)
        warn_of_shims();
    values = learn_secret_values();
    if (values > MAX_SECRET_VALUES)
        say(format("only the first %d of %d secret values are masked",
                   MAX_SECRET_VALUES, values));
}

/* Lets go of all that was inherited. Our own descriptors are the ones marked
 * close-on-exec. */
static void detach(void) {
    int null = open("/dev/null", O_RDWR);
    int fd;

    for (fd = 0; fd <= STDERR_FILENO; fd++)
        dup2(null, fd);
    for (; fd < 256; fd++)
        if (fcntl(fd, F_GETFD) == 0)
            close(fd);
}

/* Lets the wrapped command go, if and when it has passed. */
static void start_wrapped(void) {
    static Process person;
    Decision decision;

    if (still_waits(ASKER, wrapped.question))
        return;

    person.children = WRAPPED;
    person.may_launch_agent = 1;
    wrapped.request.from = &person;
    wrapped.request.asker = ASKER;
    decision = decide(&wrapped.request);
    wrapped.question = decision.question;
    if (decision.outcome == WAIT)
        return;
    if (decision.outcome != RUN) {
        write_text(STDERR_FILENO, decision.text);
        finish(EXIT_REFUSED);
    }

    wrapped.process = decision.process;
    wrapped.process->users++;
    if (session.gated)
        polled[GATE].fd = admit_to_gate(wrapped.process, wrapped.pid);
    send_message(
        wrapped.socket,
        list_of(shims, session.gated ? "" : issue_token(&decision), END));
    close(wrapped.socket);
    detach();
}

/* Serving */

static void signal_wrapped(int number, int whole_job) {
    if (wrapped.status == RUNNING)
        kill(whole_job && terminal >= 0 ? -wrapped.pid : wrapped.pid, number);
}

/* What it leaves in the background is still guarded, but nobody can be asked.
 */
static void wrapped_has_ended(int result) {
    wrapped.status = exit_status(result);
    if (!wrapped.process)
        finish(wrapped.status);

    stop_asking();
    if (find_relay(wrapped.pid))
        await_drain(find_relay(wrapped.pid));
    wrapped.process->exit_status = wrapped.status;
    sweep_gate();
    end_process(wrapped.process, wrapped.status);
}

/* Returns whether any child is left. */
static int reap(void) {
    for (;;) {
        int result;
        pid_t pid = waitpid(-1, &result, WNOHANG | WUNTRACED);

        if (pid <= 0)
            return pid == 0;

        if (pid != wrapped.pid && WIFSTOPPED(result))
            take_traced_stop(pid, result);
        else if (pid == wrapped.pid && !WIFSTOPPED(result))
            wrapped_has_ended(result);
        else if (pid == wrapped.pid && session.where_to_ask == ON_TERMINAL)
            send_typed(parent.fd, MESSAGE_STOPPED, 0, "");
    }
}

/* The only way by which an answer reaches a running session's open question.
 * The socket is close-on-exec, so no program of the session has it. At its
 * other end, `aq run` alone reads the real keyboard. While it shows a question
 * it passes no key to the agent, and it sends back only a letter that was
 * offered. */
static void read_from_parent(void) {
    List message = receive_message(&parent);
    int type = message.n ? atoi(message.v[TYPE_FIELD]) : MESSAGE_JOB_SIGNAL;
    int number = message.n ? atoi(message.v[NUMBER_FIELD]) : SIGHUP;

    if (!message.n) {
        polled[PARENT].fd = -1;
        parent.len = 0;
    }

    if (type == MESSAGE_JOB_SIGNAL && number == SIGHUP)
        stop_asking();
    if (type == MESSAGE_ANSWER)
        answer_question(number, *message.v[TEXT_FIELD],
                        message.v[TEXT_FIELD] + 1);
    else
        signal_wrapped(number, type == MESSAGE_JOB_SIGNAL);
}

/* Has the open question shown, or taken away. Returns whether one is open. */
static int tend_question(void) {
    static int shown;
    const char *record;
    int serial = current_question(&record);

    if (serial && serial != shown)
        send_typed(parent.fd, MESSAGE_QUESTION, serial, record);
    else if (serial != shown && session.where_to_ask == ON_TERMINAL)
        send_typed(parent.fd, MESSAGE_WITHDRAWN, shown, "");

    shown = serial;
    return serial != 0;
}

/* One turn. It runs for each file that is opened, so it makes one call of its
 * own. Returns whether any child is left. */
static int serve_once(int has_children) {
    int timeout = serve_gate(polled[GATE].revents & POLLIN);

    if (tend_question() && (timeout < 0 || timeout > QUESTION_TICK_MS))
        timeout = QUESTION_TICK_MS;

    polled[GATE].revents = 0;
    if (poll_with_relays(polled, POLLED, timeout) < 0) {
        must(errno == EINTR, "wait for", "requests");
        return has_children;
    }

    serve_channels(polled + CHANNEL);
    if (polled[PARENT].revents) {
        do
            read_from_parent();
        while (parent.len);
    }
    if (polled[GATE].revents & POLLHUP)
        polled[GATE].fd = -1;
    if (polled[LIFELINE].revents)
        polled[LIFELINE].fd = -1;

    if (polled[SIGNALS].revents) {
        int number = next_signal().number;

        if (number != SIGCHLD)
            signal_wrapped(number, 0);
        has_children = reap();
    }
    return has_children;
}

static NORETURN void serve(void) {
    Mark mark = arena_mark();
    int has_children = 1;

    while (wrapped.status == RUNNING || has_children || find_relay(0) ||
           (polled[LIFELINE].fd >= 0 &&
            !is_ready(polled[LIFELINE].fd, POLLIN, 0))) {
        if (!wrapped.process)
            start_wrapped();

        if (wrapped.status != RUNNING && polled[PARENT].fd >= 0 &&
            !(find_relay(wrapped.pid) && find_relay(wrapped.pid)->is_exiting)) {
            finish_backups(1);
            dismiss_parent(wrapped.status);
        }

        has_children = serve_once(has_children);
        arena_release(mark);
    }
    finish(wrapped.status);
}

static void lead_terminal(void) {
    int fd;

    setsid();
    ioctl(terminal, TIOCSCTTY, 0);
    for (fd = 0; fd <= STDERR_FILENO; fd++)
        if (isatty(fd))
            dup2(terminal, fd);
    session.where_to_ask = ON_TERMINAL;
}

/* Where orphans do not come to us, a pipe that they inherit tells when the last
 * has gone. Its high number keeps it clear of those that scripts use. */
static int make_lifeline(void) {
    int ends[2];

    if (adopt_orphans() == 0 || pipe(ends) != 0)
        return -1;

    if (fcntl(ends[1], F_DUPFD, 40) >= 0)
        close(ends[1]);
    return private_fd(ends[0]);
}

static NORETURN void supervise(void) {
    static const int signals[] = {SIGCHLD, SIGTERM, SIGINT, 0};
    int i;

    for (i = 0; i < POLLED; i++) {
        polled[i].fd = -1;
        polled[i].events = POLLIN;
    }
    polled[PARENT].fd = parent.fd;
    wrapped.status = RUNNING;
    on_fatal = give_up;

    if (terminal >= 0)
        lead_terminal();
    polled[LIFELINE].fd = make_lifeline();
    session.supervisor = getpid();
    place.processes = list_of(decimal(getpid()), decimal(getppid()), END);
    set_up_session();

    polled[SIGNALS].fd = pipe_signals(signals);
    serve();
}

static Command command_of(List argv) {
    Command command = {0};

    command.cwd = place.cwd;
    command.argv = argv;
    command.path = or_else(find_program(argv.v[0], NULL), argv.v[0]);
    return command;
}

/* The outer session stays in charge. The inner policy can only refuse, as it
 * would treat what a person typed with nobody to ask. */
int run_nested(List argv) {
    Command command = command_of(argv);
    Verdict verdict = classify(&command);
    Summary summary = summary_of(&verdict);
    const Finding *f = verdict.findings;

    say(format("already inside session %s, whose policy and log apply",
               variable("AQ_SESSION_ID", "?")));
    while (f && f->action != BLOCK &&
           !(f->action == ASK && policy.mode == BLOCK && !is_unrecognized(f)))
        f = f->next;
    if (!f)
        return shim(argv.v[0], without_daemon(command.path, argv));

    write_text(STDERR_FILENO,
               explain(&summary, BLOCKED_HEADLINE, redact(join(argv, " "))));
    return EXIT_REFUSED;
}

int run_session(List argv, const RunOptions *given) {
    int master = -1;

    options = given;
    wrapped.request.command = command_of(argv);
    if (has_terminal())
        terminal = open_terminal(&master);
    session.terminals = concat(
        copy_of(or_else(ttyname(terminal >= 0 ? terminal : STDOUT_FILENO), "")),
        " ", copy_of(or_else(ttyname(STDERR_FILENO), "")));

    directory = absolute(place.tmp, concat("aq-", random_hex(), ""));
    if (mkdir(directory, 0700) != 0)
        die(format("cannot make %s: %s; set TMPDIR to a writable directory",
                   directory, strerror(errno)));
    push(&place.guarded, directory);
    push(&place.guarded, session.log);
    name_damaged_records();
    read_users_agent_settings();

    if (fork_with_socket(&parent.fd) == 0) {
        close(master);
        supervise();
    }
    return relay_terminal(parent.fd);
}
