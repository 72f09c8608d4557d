/* Shims: this program under another's name, first on PATH. A shim asks the
 * supervisor, then runs the real program and reports its status. A hook inside
 * a session asks in the same way.
 *
 * Agents' sandboxes forbid connect() and mkfifo(), so a channel is a pair of
 * FIFOs that the supervisor made. One client at a time uses it, under a lock.
 */
#include "session.h"

#ifdef __linux__
#include <sys/auxv.h>
#endif

/* Sandboxes have process ids of their own, so a process names its record by a
 * token, which only the supervisor can issue. */
#define TOKEN_VARIABLE "AQ_STANDING"

#define MAX_REPLY 6000
#define MAX_WAIT_MS 10000 /* for a free channel */

/* They count the programs that $SHELL runs on the way to the one they debug. */
#define DEBUGGERS "gdb lldb"

typedef enum {
    ASKS_TO_RUN = 1,
    ASKS_FOR_TOOL,
    ASKS_FOR_VALUES,
    REPORTS_MASKED,
    REPORTS_EXIT
} Query;

/* The fields of each message. A reply begins with its query's ASKER. */
enum { ASKER, KIND, TOKEN, QUESTION, CWD, COMMON_FIELDS };
enum { RUN_HOME = COMMON_FIELDS, RUN_PATH, RUN_ARGV };
enum { TOOL_AGENT = COMMON_FIELDS, TOOL_NAME, TOOL_SCRIPT };
enum { EXIT_STATUS = COMMON_FIELDS, VALUES_FROM = COMMON_FIELDS };
enum {
    REPLY_OUTCOME = ASKER + 1,
    REPLY_QUESTION,
    REPLY_TEXT,
    REPLY_TOKEN,
    REPLY_TERMINALS
};

typedef struct Token {
    char *text;
    Process *process;
    int starts_nothing; /* so nobody needs it after its exit */
    struct Token *next;
} Token;

static Token *tokens; /* the one that was last used comes first */
static Inbox queries[CHANNELS];
static int replies[CHANNELS];

static const char *shims; /* of a client's session */

/* The supervisor's end */

/* We hold both ends, so a client sees end-of-file only when we have died. */
static int make_fifo(const char *dir, const char *name) {
    const char *path = absolute(dir, name);
    int fd = mkfifo(path, 0600) == 0
                 ? open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC)
                 : -1;

    must(fd >= 0, "make", path);
    return fd;
}

static const char *channel_in(const char *session_dir, int number) {
    return concat(session_dir, "/channel/", decimal(number));
}

/* Fills in what to poll for. */
void open_channels(const char *session_dir, struct pollfd *polled) {
    int i;

    for (i = 0; i < CHANNELS; i++) {
        const char *dir = channel_in(session_dir, i);

        must(make_directories(dir) == 0, "make", dir);
        replies[i] = make_fifo(dir, "replies");
        polled[i].fd = queries[i].fd = make_fifo(dir, "requests");
    }
}

const char *issue_token(const Decision *decision) {
    Token *token = keep_zeros(sizeof *token);

    token->text = keep_text(NULL, random_hex());
    token->process = decision->process;
    token->starts_nothing = rules[decision->rule].action == ALLOW &&
                            !token->process->is_shell_or_wrapper &&
                            token->process->children == BENEATH;
    token->next = tokens;
    tokens = token;
    return token->text;
}

/* Moves it to the front. Returns whether we issued it. */
static int find_token(const char *text) {
    Token **link = &tokens;
    Token *token;

    while (*link && !equal((*link)->text, text))
        link = &(*link)->next;
    token = *link;
    if (!token)
        return 0;

    *link = token->next;
    token->next = tokens;
    tokens = token;
    return 1;
}

static void note_exit(const char *text, int status) {
    Token *token = find_token(text) ? tokens : NULL;

    if (token)
        end_process(token->process, status);
    if (token && token->starts_nothing) {
        tokens = token->next;
        release_process(token->process);
        free(token->text);
        free(token);
    }
}

static const char *unless_empty(const char *text) {
    return *text ? text : NULL;
}

/* What does not have the fields of its kind is refused. */
static Decision decide_query(List message) {
    /* An agent that starts its shells by their paths has calls that only its
     * hook shows. What shims then see lies beneath the latest of them. */
    static Process *hooked;
    const char *const *v = message.v;
    Query kind = (Query)atoi(v[KIND]);
    Decision decision = {0};
    Request request = {0};

    request.asker = v[ASKER];
    request.from = find_token(v[TOKEN]) ? tokens->process : unknown_process();
    request.command.cwd = v[CWD];
    if (*v[CWD] != '/')
        return decision;

    if (kind == ASKS_TO_RUN && message.n > RUN_ARGV) {
        if (hooked && request.from->kind == AGENT &&
            request.from->agent == hooked->agent)
            request.from = hooked;
        request.command.home = unless_empty(v[RUN_HOME]);
        request.command.path = v[RUN_PATH];
        request.command.argv = slice(message, RUN_ARGV);
        decision.outcome = RUN; /* the gate is about to see it */
        return session.gated ? decision : decide(&request);
    }

    if (kind == ASKS_FOR_TOOL && message.n > TOOL_SCRIPT &&
        agent_named(v[TOOL_AGENT])) {
        request.from = unknown_process();
        request.tool = unless_empty(v[TOOL_NAME]);
        request.command.script = v[TOOL_SCRIPT];
        decision = decide_tool_call(&request, agent_named(v[TOOL_AGENT]));
        if (decision.process && !request.tool) {
            release_process(hooked);
            hooked = decision.process;
            hooked->agent = agent_named(v[TOOL_AGENT]);
        } else {
            release_process(decision.process);
        }
        decision.process = NULL;
    }
    return decision;
}

/* As many as fit in a FIFO, each with its name. */
static List values_from(int first) {
    List values = {0};
    size_t size = 0;
    int i;

    learn_secret_values();
    for (i = first; i >= 0 && i < secret_values.n && size < MAX_REPLY; i++) {
        push(&values, secret_values.v[i]);
        push(&values, name_of_value(secret_values.v[i]));
        size += strlen(secret_values.v[i]) +
                strlen(name_of_value(secret_values.v[i])) + 4;
    }
    return values;
}

/* The fields of the reply, after its ASKER. */
static List reply_to(List message) {
    const char *const *v = message.v;
    Query kind = (Query)atoi(v[KIND]);
    Decision decision = {0};
    List reply;

    if (kind == ASKS_FOR_VALUES)
        return values_from(atoi(v[VALUES_FROM]));
    if (kind == REPORTS_MASKED)
        log_masked(find_token(v[TOKEN]) ? tokens->process->id : 0,
                   slice(message, COMMON_FIELDS));
    if (kind == REPORTS_EXIT)
        note_exit(v[TOKEN], atoi(v[EXIT_STATUS]) & 0xff);
    if (kind >= REPORTS_MASKED)
        return list_of(END);

    decision.outcome = WAIT;
    decision.question = atoi(v[QUESTION]);
    if (!still_waits(v[ASKER], decision.question))
        decision = decide_query(message);

    reply = list_of(decimal(decision.outcome), decimal(decision.question),
                    shorten(or_else(decision.text, ""), MAX_REPLY),
                    decision.process ? issue_token(&decision) : "", END);
    if (decision.process && decision.process->is_masked)
        push(&reply, session.terminals);
    return reply;
}

/* A reply is short, and the client empties the FIFO, so we never wait. */
static void answer_query(List message, int fd) {
    List reply = message.n > COMMON_FIELDS ? reply_to(message) : list_of(END);

    if (*message.v[ASKER] && is_ready(fd, POLLOUT, 0))
        send_message(
            fd, extend(list_of(shorten(message.v[ASKER], 64), END), reply));
}

void serve_channels(const struct pollfd *polled) {
    int i;

    for (i = 0; i < CHANNELS; i++) {
        Inbox *inbox = &queries[i];
        List message;

        /* A long message is looked at only once it may be whole. */
        if (!polled[i].revents || !fill_inbox(inbox) ||
            inbox->bytes[inbox->len - 1])
            continue;
        for (message = take_message(inbox); message.n;
             message = take_message(inbox))
            answer_query(message, replies[i]);
    }
}

/* The client's end. A FIFO opens for writing only while it has a reader. */

static int open_to_send(const char *channel) {
    return open(absolute(channel, "requests"), O_WRONLY | O_NONBLOCK);
}

int is_session_open(const char *session_dir) {
    int fd = open_to_send(channel_in(session_dir, 0));

    return fd >= 0 && close(fd) == 0;
}

int is_inside_session(void) {
    const char *dir = variable("AQ_SHIM_DIR", NULL);

    return dir && is_session_open(dir_name(dir));
}

/* Returns the lock, or -1. A job that is stopped while it has one channel does
 * not hold up the others. */
static int take_channel(const char **channel) {
    int tries;

    for (tries = 0; tries < CHANNELS * MAX_WAIT_MS; tries++) {
        int lock;

        *channel =
            channel_in(dir_name(or_else(shims, variable("AQ_SHIM_DIR", "/"))),
                       tries % CHANNELS);
        lock = open(*channel, O_RDONLY);
        if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) == 0)
            return lock;
        close(lock);
        if (tries % CHANNELS == CHANNELS - 1)
            poll(NULL, 0, 1);
    }
    return -1;
}

/* No reply means that there is no supervisor. Those that were meant for a
 * client that was killed are passed over. */
static List exchange(List message) {
    const char *channel;
    int lock = take_channel(&channel);
    int out = lock < 0 ? -1 : open_to_send(channel);
    Inbox inbox = {0};
    List reply = {0};

    inbox.fd = open(absolute(channel, "replies"), O_RDONLY | O_NONBLOCK);
    if (out >= 0 && fcntl(inbox.fd, F_SETFL, 0) == 0 &&
        send_message(out, message) == 0 && *message.v[ASKER]) {
        do
            reply = receive_message(&inbox);
        while (reply.n && !equal(reply.v[ASKER], message.v[ASKER]));
    }

    free(inbox.bytes);
    close(inbox.fd);
    close(out);
    close(lock);
    return reply;
}

static List query_of(Query kind, const char *cwd, List fields) {
    const char *asker = kind >= REPORTS_MASKED ? "" : random_hex();

    return extend(list_of(asker, decimal(kind), variable(TOKEN_VARIABLE, ""),
                          "0", cwd, END),
                  fields);
}

/* Asks again and again while a person makes up their mind. With a token, the
 * text of a command that runs is not NULL, and its end is to be reported. */
static Decision ask_supervisor(List message) {
    List reply = exchange(message);
    Mark mark = arena_mark();
    Decision decision = {0};

    while (reply.n > REPLY_TOKEN && atoi(reply.v[REPLY_OUTCOME]) == WAIT) {
        int question = atoi(reply.v[REPLY_QUESTION]);

        arena_release(mark);
        poll(NULL, 0, 50);
        message.v[QUESTION] = decimal(question);
        reply = exchange(message);
    }

    if (reply.n <= REPLY_TOKEN) {
        decision.text =
            "Agent Quarantine refused a command: the supervisor cannot be reached.\n";
        return decision;
    }

    if (atoi(reply.v[REPLY_OUTCOME]) == RUN)
        decision.outcome = RUN;
    if (decision.outcome != RUN || *reply.v[REPLY_TOKEN])
        decision.text = reply.v[REPLY_TEXT];
    session.terminals =
        reply.n > REPLY_TERMINALS ? reply.v[REPLY_TERMINALS] : NULL;
    if (*reply.v[REPLY_TOKEN])
        putenv((char *)concat(TOKEN_VARIABLE, "=", reply.v[REPLY_TOKEN]));
    return decision;
}

Decision ask_about_tool(const Request *request, const Agent *agent) {
    List fields = list_of(agent->name, or_else(request->tool, ""),
                          request->command.script, END);

    return ask_supervisor(
        query_of(ASKS_FOR_TOOL, request->command.cwd, fields));
}

/* Those that the supervisor has learnt since the last time. */
int fetch_secret_values(void) {
    List reply;

    do {
        int i;

        reply = exchange(query_of(ASKS_FOR_VALUES, "",
                                  list_of(decimal(secret_values.n), END)));
        for (i = ASKER + 1; i + 1 < reply.n; i += 2)
            add_secret_value(reply.v[i], reply.v[i + 1]);
    } while (reply.n > ASKER + 1);
    return secret_values.n;
}

void report_masked(List names) {
    if (names.n)
        exchange(query_of(REPORTS_MASKED, "", names));
}

/* Making the shims. If they vanished, PATH would lead to the real programs. So
 * they lie in the user's state, where nothing cleans up, and lead to their own
 * copy of this program. Without the session's directory they then refuse. */

/* PATH has no way to spell a colon, and its search passes over a file that
 * cannot be run, as on a noexec mount. */
static int can_hold_shims(const char *home) {
    const char *copy = absolute(home, "aq");

    if (strchr(home, ':') || make_directories(absolute(home, "shims")) != 0)
        return 0;
    if (copy_file(place.self, AT_FDCWD, copy, 0700) == 0 &&
        access(copy, X_OK) == 0)
        return 1;

    say(format("%s cannot hold a copy of this program, so the shims guard only "
               "while %s stays",
               home, place.self));
    unlink(copy);
    return symlink(place.self, copy) == 0;
}

static const char *choose_shim_home(const char *session_dir) {
    const char *home = concat(place.state, "/shims/", base_name(session_dir));
    List others = paths_in(dir_name(home));
    int i;

    if (!place.self)
        die("cannot find this program's own file for the shims; start it by its path");

    /* Those of a supervisor that was killed go on refusing for a week. */
    for (i = 0; i < others.n; i++)
        if (!is_session_open(others.v[i]) &&
            is_older_than(others.v[i], 7 * DAY))
            remove_tree(others.v[i]);

    if (can_hold_shims(home) && symlink(absolute(session_dir, "channel"),
                                        absolute(home, "channel")) == 0)
        return home;

    remove_tree(home);
    if (!can_hold_shims(session_dir))
        die(format("cannot put the shims in %s or in %s; they need a directory "
                   "that can be written, with no colon in its path",
                   place.state, place.tmp));
    return session_dir;
}

static int has_shim(const char *name) {
    return !one_of(name, "aq agent-quarantine") &&
           (agent_named(name) || program_class(name) != NO_ROW);
}

/* Returns their directory. Only programs that exist get one, so that `command
 * -v` stays truthful. All are names of one link, which is far quicker to make
 * than as many links. */
const char *make_shims(const char *session_dir) {
    const char *home = choose_shim_home(session_dir);
    const char *links = absolute(home, "shims");
    const char *first = absolute(home, "shim");
    List dirs = split(place.path, ":");
    List seen = {0};

    must(symlink(absolute(home, "aq"), first) == 0, "make", first);
    while (dirs.n) {
        const char *dir = shift(&dirs);
        List names =
            listed(seen, real_file(dir)) ? list_of(END) : names_in(dir);

        push(&seen, real_file(dir));
        while (names.n) {
            const char *name = shift(&names);

            if (has_shim(name) && find_program(name, dir) &&
                linkat(AT_FDCWD, first, AT_FDCWD, absolute(links, name), 0) !=
                    0)
                must(errno == EEXIST, "make a shim in", links);
        }
    }
    return links;
}

/* Being a shim */

/* The shim that this process was started as, or NULL if it is none. A caller
 * may pass any argv[0], and only Linux tells the path that it really ran. */
const char *shim_file(const char *started_as) {
#ifdef __linux__
    const char *executed = (const char *)getauxval(AT_EXECFN);

    if (executed && matches(dir_name(executed), SHIM_DIRS))
        return executed;
#endif

    if (*started_as == '-') /* a login shell */
        started_as++;
    return has_shim(base_name(started_as)) ? started_as : NULL;
}

/* A shim knows its session by its own place, whatever became of the
 * variables. */
static const char *own_directory(const char *file) {
    List dirs = split(variable("PATH", ""), ":");
    int i;

    if (matches(dir_name(file), SHIM_DIRS))
        return dir_name(file);

    for (i = 0; i < dirs.n; i++)
        if (matches(dirs.v[i], SHIM_DIRS))
            return dirs.v[i];
    return variable("AQ_SHIM_DIR", "/nonexistent/shims");
}

static const char *real_program(const char *name) {
    const char *original = variable("AQ_ORIGINAL_PATH", "/usr/bin:/bin");

    return find_program(name, concat(variable("PATH", ""), ":", original));
}

/* Programs go on running in a directory that has been removed. */
static const char *working_directory(void) {
    const char *last_known = variable("PWD", "");
    char dir[PATH_MAX];

    if (getcwd(dir, sizeof dir))
        return copy_n(dir, strlen(dir));
    if (errno == ENOENT && *last_known == '/')
        return last_known;
    return current_directory();
}

/* Under a hook alone, a log is locked for as long as a process has it open. */
static void report_relay(Relay *relay) {
    if (!session.hook_only) {
        report_masked(relay->names);
    } else if (relay->names.n && fork() == 0) {
        if (open_log(NULL, variable("AQ_MASKING", "")) >= 0)
            log_masked(0, relay->names);
        _exit(0);
    }
    forget_items(&relay->names);
}

/* Puts a relay in place of our standard output and error. */
static void start_masking(void) {
    int fds[2], i;
    Relay *relay;

    for (i = 0; i < 2; i++) {
        int fd = STDOUT_FILENO + i;

        fds[i] = is_for_model(or_else(ttyname(fd), "a file"))
                     ? private_fd(fcntl(fd, F_DUPFD, 3))
                     : -1;
    }

    relay = open_relay(fds);
    relay->refresh =
        session.hook_only ? learn_secret_values : fetch_secret_values;
    relay->on_drained = report_relay;
    for (i = 0; i < 2; i++)
        close_after(relay->ends[i], dup2(relay->ends[i], STDOUT_FILENO + i));
}

/* Passes on what the program has printed. For what it has left in the
 * background, a copy of us stays behind. */
static void finish_masking(void) {
    struct pollfd none = {-1, 0, 0};
    Mark mark = arena_mark();
    int has_forked = 0;

    await_drain(find_relay(0));
    while (find_relay(0)) {
        if (!has_forked && !find_relay(0)->is_exiting) {
            if (fork() > 0)
                return;
            has_forked = 1;
        }
        poll_with_relays(&none, 1, -1);
        arena_release(mark);
    }
    if (has_forked)
        _exit(0);
}

/* Runs the program, and ends as it does. Its output is masked if we know which
 * terminals are the person's. */
int run_and_report(const char *path, List argv) {
    static const int signals[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                  SIGUSR1, SIGUSR2, SIGALRM, SIGPIPE, 0};
    struct pollfd polled = {0, POLLIN, 0};
    pid_t child;
    int result;
    Mark mark;

    polled.fd = pipe_signals(signals);
    if (session.terminals)
        start_masking();
    if (posix_spawn(&child, path, NULL, NULL, (char *const *)argv.v, environ) !=
        0) {
        child =
            fork(); /* execvp runs a script without #!, or says what is wrong */
        if (child <= 0)
            _exit(execute(path, argv));
    }
    if (session.terminals) { /* a relay ends when its last writer has gone */
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        dup2(STDOUT_FILENO, STDERR_FILENO);
    }

    /* What the terminal sends, the program gets for itself. */
    for (mark = arena_mark(); waitpid(child, &result, WNOHANG) == 0;
         arena_release(mark)) {
        if (poll_with_relays(&polled, 1, -1) > 0 && polled.revents) {
            Signal caught = next_signal();

            if (caught.number != SIGCHLD && caught.number != SIGPIPE &&
                !caught.from_terminal)
                kill(child, caught.number);
        }
    }

    if (find_relay(0))
        finish_masking();
    if (!session.hook_only)
        exchange(query_of(REPORTS_EXIT, "",
                          list_of(decimal(exit_status(result)), END)));
    if (WIFSIGNALED(result) && signal(WTERMSIG(result), SIG_DFL) != SIG_ERR)
        raise(WTERMSIG(result));
    return exit_status(result);
}

int shim(const char *file, List argv) {
    const char *dir = own_directory(file);
    const char *name = equal(dir_name(file), dir) ? base_name(file) : file;
    int has_own_name = equal(base_name(argv.v[0]), base_name(name));
    const char *found = real_program(name);
    const char *path = or_else(found, name);
    List fields = list_of(variable("HOME", ""), path, END);
    Decision decision;

    shims = dir;
    if (has_own_name)
        argv.v[0] = name;
    decision = ask_supervisor(
        query_of(ASKS_TO_RUN, working_directory(), extend(fields, argv)));
    if (decision.outcome != RUN) {
        write_text(STDERR_FILENO, decision.text);
        return EXIT_REFUSED;
    }

    /* A program that looks itself up must not find the shim. */
    if (has_own_name)
        argv.v[0] = path;
    /* A shell controls its jobs through its standard error, which may be a
     * relay's. */
    if (program_class(base_name(name)) == IS_SHELL &&
        any_of(argv, "-i* -li*") && isatty(STDERR_FILENO) &&
        tcgetpgrp(STDERR_FILENO) < 0)
        dup2(open("/dev/tty", O_RDWR | O_CLOEXEC), STDERR_FILENO);
    if (one_of(name, DEBUGGERS))
        setenv("SHELL",
               or_else(real_program(base_name(variable("SHELL", "sh"))),
                       "/bin/sh"),
               1);
    return found && decision.text ? run_and_report(path, argv)
                                  : execute(path, argv);
}
