/* The shim door, and the channel to the supervisor that hooks share. Agents' sandboxes forbid
 * connect() and mkfifo(), so it is two FIFOs that the supervisor made, used in turn under a lock.
 * A message is fields that end in NUL: an empty one, each of its own after a +, and a dot. */
#include "aq.h"

#include <spawn.h>
#include <sys/file.h>

extern char **environ;

enum { TICKET, TOKEN, AGENT, DIRECTORY, HOME, LABEL, SUBJECT, ARGUMENTS };
enum { OUTCOME = 1, TEXT, NEW_TOKEN, REPLY_FIELDS };

typedef struct Token {
    char key[13];
    Origin origin;
    struct Token *next;
} Token;

typedef struct {
    char *bytes;
    size_t len, taken;
} Inbox;

static Token *tokens;
static int replies;
static pid_t child;

static int send_message(int fd, const List *fields, int may_wait) {
    Buf out = {0};
    int i;
    put_n(&out, "\0", 2); /* ends whatever a killed sender left unfinished */
    for (i = 0; i < fields->n; i++) {
        put_char(&out, '+');
        put_n(&out, fields->v[i], strlen(fields->v[i]) + 1);
    }
    put_n(&out, ".", 2);
    return may_wait ? write_all(fd, out.s, out.len) : write(fd, out.s, out.len) < 0;
}

/* The next whole message, or no fields once there is nothing more to read. */
static List receive_message(int fd, Inbox *in) {
    char block[16384];
    size_t at = in->taken;
    ssize_t got = 1;
    List fields = {0};
    while (got > 0) {
        const char *end = at < in->len ? memchr(in->bytes + at, 0, in->len - at) : NULL;
        if (end && equal(in->bytes + at, ".")) {
            for (end = in->bytes + in->taken; *end == '+'; end += strlen(end) + 1)
                push(&fields, copy_n(end + 1, strlen(end + 1)));
            in->taken = at += 2;
            if (fields.n)
                break;
        } else if (end) {
            in->taken = in->bytes[at] ? in->taken : at + 1;
            at = end - in->bytes + 1;
        } else if ((got = read(fd, block, sizeof block)) > 0) {
            in->bytes = keep(in->bytes, (in->len + got) | 0xffff);
            memcpy(in->bytes + in->len, block, got);
            in->len += got;
        }
    }
    if (in->taken == in->len || in->len > 64 * MIB) {
        free(in->bytes);
        memset(in, 0, sizeof *in);
    }
    return fields;
}

/* We hold both ends of both, so a client sees end-of-file only when we have died. */
int channel_open(const char *dir) {
    const char *in = absolute(dir, "requests"), *out = absolute(dir, "replies");
    return mkfifo(in, 0600) || mkfifo(out, 0600) ||
           (session.channel = open(in, O_RDWR | O_NONBLOCK | O_CLOEXEC)) < 0 ||
           (replies = open(out, O_RDWR | O_NONBLOCK | O_CLOEXEC)) < 0;
}

/* One key for each distinct standing, so the table stays small. The ids only label the log. */
const char *issue_token(const Origin *origin) {
    Token *t = tokens;
    while (t && (t->origin.role != origin->role || t->origin.standing != origin->standing ||
                 t->origin.interactive != origin->interactive ||
                 t->origin.is_git != origin->is_git || t->origin.agent != origin->agent ||
                 t->origin.approved != origin->approved || t->origin.program != origin->program))
        t = t->next;
    if (!t) {
        t = keep(NULL, sizeof *t);
        memcpy(t->key, random_hex(), sizeof t->key);
        t->origin = *origin;
        t->next = tokens;
        tokens = t;
    }
    return format("%s.%lu.%lu", t->key, origin->id, origin->call);
}

static Origin redeem(const char *token) {
    const Token *t = tokens;
    Origin origin = {0};
    char *end;
    while (t && !starts_with(token, t->key))
        t = t->next;
    if (t && token[12] == '.') {
        origin = t->origin;
        origin.id = strtoul(token + 13, &end, 10);
        origin.call = strtoul(end + (*end != 0), NULL, 10);
    }
    return origin;
}

static void answer(const List *fields) {
    const char **v = fields->v;
    Origin from = redeem(v[TOKEN]);
    Request request = {0};
    Decision d = {PASS, "", {0}};
    List reply = {0};
    request.cwd = v[DIRECTORY];
    request.home = *v[HOME] ? v[HOME] : NULL;
    request.label = *v[LABEL] ? v[LABEL] : NULL;
    request.argv = slice(fields, ARGUMENTS);
    *(request.argv.n ? &request.path : &request.script) = v[SUBJECT];
    if (request.script)
        d = decide_hook(&request, v[AGENT], v[TICKET]);
    else if (!session.gated) /* else the gate is about to see it */
        d = decide(&request, &from, v[TICKET]);
    push(&reply, v[TICKET]);
    push(&reply, format("%d", d.outcome));
    push(&reply, d.text ? shorten(d.text, 6000) : "");
    push(&reply, d.outcome == PASS && d.origin.id ? issue_token(&d.origin) : "");
    send_message(replies, &reply, 0);
}

/* A message of three fields reports an exit: token, command and status. */
void channel_serve(void) {
    static Inbox in;
    Mark mark = arena_mark();
    List fields;
    int turns;
    for (turns = 0; (turns < 8 || in.len) && (fields = receive_message(session.channel, &in)).n;
         turns++) {
        if (fields.n > SUBJECT)
            answer(&fields);
        else if (fields.n == 3)
            log_exit(fields.v[1], redeem(fields.v[0]).id, atoi(fields.v[2]) & 0xff);
        arena_release(mark);
    }
}

/* Links only the programs that exist, so that `command -v` stays truthful. */
void make_shims(const char *dir) {
    List path = split(place.path, ":");
    const struct dirent *entry;
    int i;
    if (!place.self)
        die("cannot find this program's own file, for the shims; start it by its path");
    for (i = 0; i < path.n; i++) {
        DIR *stream = opendir(path.v[i]);
        while (stream && (entry = readdir(stream)))
            if (!one_of(entry->d_name, ". aq agent-quarantine") &&
                (agent_named(entry->d_name) || program_class(entry->d_name)) &&
                find_program(entry->d_name, path.v[i]) &&
                symlink(place.self, absolute(dir, entry->d_name)) && errno != EEXIST)
                die("cannot make a shim in %s: %s", dir, strerror(errno));
        if (stream)
            closedir(stream);
    }
}

/* Sends a message and, if a reply is due, returns it. No fields mean no supervisor. */
static List exchange(const char *shims, const List *message) {
    const char *dir = dir_name(shims);
    int lock = open(dir, O_RDONLY), out = open(absolute(dir, "requests"), O_WRONLY | O_NONBLOCK);
    int in = message->n > SUBJECT ? open(absolute(dir, "replies"), O_RDONLY | O_NONBLOCK) : -1;
    Inbox inbox = {0};
    List reply = {0};
    if (out >= 0 && !flock(lock, LOCK_EX) && !send_message(out, message, 1) && in >= 0 &&
        !fcntl(in, F_SETFL, 0))
        do
            reply = receive_message(in, &inbox);
        while (reply.n && !(reply.n == REPLY_FIELDS && equal(reply.v[TICKET], message->v[TICKET])));
    close(lock);
    close(out);
    close(in);
    return reply;
}

int session_is_alive(void) {
    const char *shims = variable("AQ_SHIM_DIR", NULL);
    int fd = shims ? open(absolute(dir_name(shims), "requests"), O_WRONLY | O_NONBLOCK) : -1;
    return fd >= 0 && !close(fd);
}

/* Asks the supervisor, again and again while a person makes up their mind. */
Decision consult(const char *shims, const Request *request, const char *agent) {
    Decision d = {WAIT, NULL, {0}};
    List message = {0}, reply;
    int i;
    push(&message, random_hex());
    push(&message, variable("AQ_STANDING", ""));
    push(&message, agent);
    push(&message, request->cwd);
    push(&message, variable("HOME", ""));
    push(&message, request->label ? request->label : "");
    push(&message, request->script ? request->script : request->path);
    for (i = 0; i < request->argv.n; i++)
        push(&message, request->argv.v[i]);
    while (d.outcome == WAIT && (reply = exchange(shims, &message)).n) {
        d.outcome = atoi(reply.v[OUTCOME]);
        d.text = reply.v[TEXT];
        if (*reply.v[NEW_TOKEN])
            setenv("AQ_STANDING", reply.v[NEW_TOKEN], 1);
        if (d.outcome == WAIT)
            poll(NULL, 0, 50);
    }
    if (d.outcome == WAIT) {
        d.outcome = REFUSE;
        d.text =
            "Agent Quarantine refused a command: the session's supervisor cannot be reached.\n";
    }
    return d;
}

/* What the terminal sends, the program gets for itself. */
static void forward(int number, siginfo_t *info, void *context) {
    (void)context;
    if (info->si_pid && child > 0)
        kill(child, number);
}

/* A shim knows its session by its own place, whatever became of the variables. */
static const char *own_directory(const char *name) {
    List dirs = split(concat(dir_name(name), ":", variable("PATH", "")), ":");
    int i;
    for (i = 0; i < dirs.n; i++)
        if (matches(dirs.v[i], SHIM_DIRS))
            return dirs.v[i];
    return variable("AQ_SHIM_DIR", "/nonexistent/shims");
}

int shim(List argv) {
    static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, 0};
    const char *shims = own_directory(argv.v[0]), *name = argv.v[0], *found;
    Request request = {0};
    Decision d;
    List report = {0};
    int result;
    argv.v[0] = name = equal(dir_name(name), shims) ? base_name(name) : name;
    found = find_program(
        name, concat(variable("PATH", ""), ":", variable("AQ_ORIGINAL_PATH", "/usr/bin:/bin")));
    request.argv = argv;
    request.path = found ? found : name;
    request.cwd = current_directory();
    d = consult(shims, &request, "");
    if (d.outcome != PASS) {
        write_all(2, d.text, strlen(d.text));
        return EXIT_REFUSED;
    }
    argv.v[0] = request.path; /* a program that looks itself up must not find the shim */
    catch_signals(signals, forward);
    if (!found || !*d.text ||
        posix_spawn(&child, found, NULL, NULL, (char *const *)argv.v, environ))
        return execute(request.path, &argv);
    waitpid(child, &result, 0);
    push(&report, variable("AQ_STANDING", ""));
    push(&report, d.text);
    push(&report, format("%d", exit_status(result)));
    exchange(shims, &report);
    if (WIFSIGNALED(result) && signal(WTERMSIG(result), SIG_DFL) != SIG_ERR)
        raise(WTERMSIG(result));
    return exit_status(result);
}
