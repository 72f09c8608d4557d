/* `aq run` and its supervisor. The caller's process stays in front (terminal.c) and returns when
 * the agent does. Its child supervises until the last process has gone, and is the agent's parent:
 * the gate needs that ancestry, and Ctrl-Z needs an agent that leads no terminal session. */
#include "aq.h"

static const char *directory;
static pid_t agent;
static int line, agent_listener, own_terminal = -1, status = -1;

static void drop_secrets(void) {
    char **from, **to;
    for (from = to = environ; *from; from++)
        if (!one_of(lower(up_to(*from, "=")),
                    "*token* *secret* *password* *credential* *apikey* *api_key*"))
            *to++ = *from;
    *to = NULL;
}

/* The agent's process. It reports on the gate, then waits for the verdict on its own command. */
static void become_agent(const Request *request, int parent) {
    const char *shims = absolute(directory, "shims"), *token;
    const char *shell = absolute(shims, base_name(variable("SHELL", "sh")));
    int listener = policy.intercept == INTERCEPT_SHIMS ? -1 : gate_install(parent);
    Note note;
    send_note(parent, NOTE_ANSWER, session.no_setuid, listener,
              listener < 0 ? strerror(errno) : "");
    setenv("AQ_SESSION_ID", session.id, 1);
    setenv("AQ_WORKSPACE", place.workspace, 1);
    setenv("AQ_LOG_FILE", session.log, 1);
    setenv("AQ_POLICY_FILE", absolute(directory, "policy.yaml"), 1);
    setenv("AQ_ORIGINAL_PATH", variable("PATH", "/usr/bin:/bin"), 1);
    setenv("AQ_SHIM_DIR", shims, 1);
    setenv("AQ_NON_INTERACTIVE", policy_value("non_interactive"), 1);
    setenv("AQ_MODE", policy_value("mode"), 1);
    if (!(token = receive_note(parent, &note)))
        _exit(EXIT_REFUSED);
    if (*token) {
        setenv("AQ_STANDING", token, 1);
        setenv("PATH", concat(shims, ":", variable("AQ_ORIGINAL_PATH", "")), 1);
        setenv("SHELL", access(shell, X_OK) ? absolute(shims, "sh") : shell, 1);
        request->argv.v[0] = request->path; /* by its bare name it would find its shim */
    }
    _exit(execute(request->path, &request->argv));
}

static NO_RETURN void finish(int code) {
    Buf event = {0};
    tend_question(1);
    gate_sweep();
    log_event(&event, "session_end");
    log_write(concat(event.s, "}\n", ""));
    remove_tree(directory);
    send_note(line, NOTE_EXIT, 0, code, "");
    _exit(0);
}

static void give_up(const char *message) {
    say("%s", message);
    finish(EXIT_USAGE);
}

/* Forks the agent and opens a door in front of it. Returns the line on which it waits. */
static int open_door(const Request *request) {
    const Agent *known = agent_at(request->cwd, request->path);
    const char *failure;
    int pair[2], hooked = known && one_of(known->name, HOOKED_AGENTS);
    Note note;
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, pair) || (agent = fork()) < 0)
        die("cannot start a process: %s", strerror(errno));
    if (!agent) {
        on_fatal = NULL;
        close(pair[0]);
        become_agent(request, private_fd(pair[1]));
    }
    close(pair[1]);
    if (own_terminal < 0) /* the agent stays in the caller's job, and we leave it */
        setsid();
    else if (setpgid(agent, agent) || tcsetpgrp(own_terminal, agent))
        die("cannot give the terminal to the command: %s", strerror(errno));
    if (mkdir(absolute(directory, "shims"), 0700) || channel_open(directory) ||
        write_file(absolute(directory, "policy.yaml"), policy_yaml(0), O_EXCL, 0400))
        die("cannot set up %s: %s", directory, strerror(errno));
    if (!(failure = receive_note(pair[0], &note)))
        die("the command's process has died");
    session.gated = (agent_listener = note.value) >= 0;
    session.no_setuid = session.gated && note.serial;
    if (!session.gated && policy.intercept == INTERCEPT_GATE)
        die("the exec gate cannot be installed here: %s; try --intercept shims", failure);
    if (!session.gated)
        make_shims(absolute(directory, "shims"));
    failure = policy.intercept == INTERCEPT_SHIMS
                  ? "shims"
                  : format("shims, as the exec gate cannot be installed (%s)", failure);
    say("guarding with %s; log: %s", session.gated ? "the exec gate" : failure, session.log);
    if (!session.gated && known && !known->seen_by_shims)
        say("shims miss most of what %s runs%s%s", known->name,
            hooked ? "; add its hook: aq hook --setup " : "", hooked ? known->name : "");
    return private_fd(pair[0]);
}

/* Lets go of all that was inherited. Our own descriptors are the ones marked close-on-exec. */
static void detach(void) {
    int fd, null = open("/dev/null", O_RDWR);
    for (fd = 0; fd < 256; fd++)
        if (fd != null && !fcntl(fd, F_GETFD) && (fd > 2 || dup2(null, fd) < 0))
            close(fd);
}

/* Decides on the wrapped command. Returns whether it has started. */
static int start(const Request *request, int waiting, Decision *d, int *listener) {
    Origin person = {0};
    person.role = ROLE_WRAPPER;
    *d = decide(request, &person, "wrapped");
    if (d->outcome == WAIT)
        return 0;
    if (d->outcome == REFUSE) {
        write_all(2, d->text, strlen(d->text));
        finish(EXIT_REFUSED);
    }
    d->text = keep_text(d->text);
    if (session.gated && (*listener = gate_attach(agent, agent_listener, &d->origin)) < 0)
        die("cannot watch the command: %s; try --intercept shims", strerror(errno));
    send_note(waiting, NOTE_ANSWER, 0, 0, session.gated ? "" : issue_token(&d->origin));
    close(waiting);
    detach();
    return 1;
}

/* What a terminal would send goes to the whole job. */
static void signal_agent(int number) {
    if (number == (SIGHUP | FROM_KERNEL))
        session.terminal = 0;
    if (status < 0)
        kill(number & FROM_KERNEL && own_terminal >= 0 ? -agent : agent, number & ~FROM_KERNEL);
}

/* Returns whether any child is left. */
static int reap(const Decision *wrapped) {
    pid_t pid;
    int result;
    while ((pid = waitpid(-1, &result, WNOHANG | WUNTRACED)) > 0) {
        if (pid == agent && WIFSTOPPED(result) && session.terminal)
            send_note(line, NOTE_STOPPED, 0, 0, "");
        if (pid != agent || WIFSTOPPED(result))
            continue;
        status = exit_status(result);
        gate_sweep();
        if (wrapped->outcome == PASS)
            log_write(exit_event(wrapped->text, wrapped->origin.id, status));
        else
            finish(status);
    }
    return !pid;
}

static void serve(const Request *request, int waiting, int lifeline) {
    static const int signals[] = {SIGCHLD, SIGTERM, SIGINT, 0};
    struct pollfd watched[5] = {{0}};
    Decision wrapped = {WAIT, NULL, {0}};
    Mark mark = arena;
    int i, started = 0, children = 1;
    watched[0].fd = watch_signals(signals);
    watched[1].fd = line;
    watched[2].fd = session.channel;
    watched[3].fd = -1;
    watched[4].fd = lifeline;
    for (i = 0; i < COUNT(watched); i++)
        watched[i].events = POLLIN;
    for (;; arena_release(mark)) {
        unsigned char byte;
        Note note;
        int timeout;
        started = started || start(request, waiting, &wrapped, &watched[3].fd);
        timeout = gate_serve(watched[3].revents & POLLIN);
        watched[3].revents = 0;
        if (poll(watched, COUNT(watched), tend_question(0) ? 100 : timeout) <= 0)
            continue;
        watched[3].fd = watched[3].revents & POLLHUP ? -1 : watched[3].fd;
        if (watched[2].revents)
            channel_serve();
        if (watched[1].revents && !receive_note(line, &note)) {
            signal_agent(SIGHUP | FROM_KERNEL);
            watched[1].fd = -1;
        } else if (watched[1].revents && note.kind == NOTE_ANSWER) {
            session.answer = note.serial == session.serial ? note.value : session.answer;
        } else if (watched[1].revents) {
            signal_agent(note.value);
        }
        if (watched[0].revents && read(watched[0].fd, &byte, 1) == 1) {
            if ((byte & ~FROM_KERNEL) != SIGCHLD)
                signal_agent(byte & ~FROM_KERNEL);
            children = reap(&wrapped);
        }
        watched[4].fd = watched[4].revents ? -1 : watched[4].fd;
        if (status >= 0 && !children && (watched[4].fd < 0 || poll(&watched[4], 1, 0))) {
            channel_serve();
            finish(status);
        }
        if (status >= 0 && watched[1].fd >= 0) {
            send_note(line, NOTE_EXIT, 0, status, "");
            session.terminal = 0;
            watched[1].fd = -1;
        }
    }
}

static void supervise(const Request *request) {
    int fd, waiting, lifeline[2] = {-1, -1};
    on_fatal = give_up;
    if (own_terminal >= 0) {
        setsid();
        ioctl(own_terminal, TIOCSCTTY, 0);
        for (fd = 0; fd < 3; fd++)
            if (isatty(fd))
                dup2(own_terminal, fd);
        session.terminal = line;
    }
    /* Where orphans do not come to us, a pipe that they inherit tells when the last has gone. */
    if (adopt_orphans() && !pipe(lifeline) && fcntl(lifeline[1], F_DUPFD, 40) >= 0)
        close(lifeline[1]);
    private_fd(lifeline[0]);
    push(&place.processes, decimal(getpid()));
    push(&place.processes, decimal(getppid()));
    waiting = open_door(request);
    signal(SIGHUP, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGTTOU, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    serve(request, waiting, lifeline[0]);
}

/* The outer session stays in charge. The inner policy can only refuse the command outright. */
static int run_nested(const Request *request) {
    Verdict verdict = classify(request);
    const Finding *f;
    int refused = verdict.action == BLOCK;
    for (f = verdict.findings; f && policy.mode == BLOCK; f = f->next)
        refused |= f->action == ASK && f->rule != UNKNOWN && f->rule != PROJECT_CODE;
    say("already inside session %s, whose policy and log apply", variable("AQ_SESSION_ID", "?"));
    if (refused)
        fputs(explain(&verdict, BLOCKED_HEADLINE, redact(join(&request->argv, " "))), stderr);
    return refused ? EXIT_REFUSED : shim(request->argv);
}

int run(Request *request) {
    const char *found = find_program(request->argv.v[0], variable("PATH", "/usr/bin:/bin"));
    int pair[2], master = -1;
    pid_t supervisor;
    request->path = found ? found : request->argv.v[0];
    if (option("--sanitize-env"))
        drop_secrets();
    keep_agent_local(request);
    if (session_is_alive())
        return run_nested(request);
    log_open(option("--log-dir") ? real_file(option("--log-dir")) : NULL,
             concat("aq_", random_hex(), ""), request->cwd);
    if (!option("--no-preflight"))
        preflight_log(option("--json") != NULL);
    if (has_terminal())
        own_terminal = open_terminal(&master);
    directory = absolute(place.tmp, concat("aq-", random_hex(), ""));
    if (mkdir(directory, 0700))
        die("cannot make %s: %s; set TMPDIR to a writable directory", directory, strerror(errno));
    push(&place.guarded, directory);
    push(&place.guarded, session.log);
    session.configured = configured_commands();
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, pair) || (supervisor = fork()) < 0)
        die("cannot start the supervisor: %s", strerror(errno));
    close(supervisor ? pair[1] : pair[0]);
    close(supervisor ? own_terminal : master);
    line = private_fd(supervisor ? pair[0] : pair[1]);
    if (!supervisor)
        supervise(request);
    return attend(line);
}
