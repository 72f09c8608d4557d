/* The session's log, and a verdict in words. The log gets whole lines or none,
 * and is never reached through a link that a repository planted. A spare copy
 * outside the workspace puts it right when it is removed or cut short. */
#include "session.h"

#define SESSIONS_DIR LOG_DIR "/sessions"
#define AS_LOG                                                                 \
    (O_RDWR | O_APPEND | O_CREAT | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC)
#define MAX_DETAILS 4

/* Where git stores a file that holds "*\n", as our .gitignore does. */
#define GITIGNORE_OBJECT                                                       \
    ".git/objects/72/e8ffc0db8aad71a934dd11e5968bd5109e54b4"

Session session;

/* In the order of Resolution. Without words, no question arose. */
const char *const resolution_names[][2] = {
    {"", NULL},
    {"deny", "denied"},
    {"deny-unanswered", "denied, as it ended before an answer"},
    {"non-interactive-deny", "denied, as there was no terminal"},
    {"mode-block", "denied by the mode"},
    {"abandoned", "its caller went away before an answer"},
    {"agent-asks", "left to the agent's own question"},
    {"allow-by-code", "allowed with `aq allow`"},
    {"allow-once", "allowed once"},
    {"allow-session", "allowed for the session"},
    {"allow-kind", "this kind allowed for the session"},
    {"allow-workspace", "this kind always allowed in the workspace"},
    {"mode-allow-low-risk", "allowed unasked, as low risk"},
    {"non-interactive-allow-low-risk", "allowed unasked, as low risk"},
    {"allow-session-remembered", NULL},
    {"allow-workspace-remembered", NULL}};

static const char *chosen_dir; /* by --log-dir, or NULL */
static const char *log_path;

/* The log's is -1 while git has stashed it, and the spare's where there is
 * none. */
static int log_fd = -1, spare_fd = -1;

/* A verdict in words */

/* A detail, such as a host, may be known for a secret only by what stood around
 * it in the command. */
static const char *redacted_detail(const Finding *f) {
    const char *sought = lower(f->detail);

    if (f->part && strstr(lower(f->part), sought) &&
        !strstr(lower(redact(f->part)), sought))
        return "[REDACTED]";
    return redact(f->detail);
}

/* The reason of a finding's rule, with the first few details that go with it.
 * What no approval answers is always named. */
static const char *reason_for(const Finding *first) {
    const char *reason = rules[first->rule].reason;
    List details = {0};
    const Finding *f;

    for (f = first; f && f->rule == first->rule; f = f->next)
        if (f->detail && f->action == first->action &&
            (details.n < MAX_DETAILS || f->flags & INSISTENT))
            push_once(&details, redacted_detail(f));
    return details.n ? concat(reason, ": ", join(details, ", ")) : reason;
}

Summary summary_of(const Verdict *verdict) {
    Summary summary = {0};
    const Finding *f;
    Risk risk;

    summary.action = action_of(verdict);
    for (risk = CRITICAL; risk <= LOW; risk++) {
        for (f = verdict->findings; f; f = f->next) {
            if (f->action != summary.action || f->risk != risk ||
                listed(summary.rule_ids, rules[f->rule].id))
                continue;

            if (!summary.rule_ids.n)
                summary.risk = risk;
            push(&summary.rule_ids, rules[f->rule].id);
            push(&summary.reasons, reason_for(f));
            if (f->action != ALLOW)
                push(&summary.safer, rules[f->rule].safer);
        }
    }
    return summary;
}

/* What matters in a long text is as often last as first. */
const char *both_ends(const char *text, size_t limit) {
    size_t head = limit * 2 / 3;
    const char *tail;

    if (strlen(text) <= limit)
        return text;

    tail = text + strlen(text) - limit / 3;
    while (head && (text[head] & 0xc0) == 0x80)
        head--;
    while ((*tail & 0xc0) == 0x80)
        tail++;
    return concat(copy_n(text, head), " ... ", tail);
}

static void put_bullets(Buf *out, const char *title, List items) {
    put(out, items.n ? title : "");
    while (items.n) {
        put(out, concat("  - ", printable(shorten(shift(&items), 400)), "\n"));
        put(out, items.n ? "" : "\n");
    }
}

const char *explain(const Summary *summary, const char *headline,
                    const char *command) {
    const char *shown = printable_lines(both_ends(command, 900));
    Buf out = {0};

    put(&out, format("%s\n\n  %s\n\n", headline, replace(shown, "\n", "\n  ")));
    put_bullets(&out, "Why:\n", summary->reasons);
    put_bullets(&out, "Safer:\n", summary->safer);
    put(&out, concat("Rule: ", join(summary->rule_ids, ", "), "\n"));
    return text_of(&out);
}

/* Events */

static const char *event_line(const char *type, const Buf *members) {
    return format(
        "{\"type\":\"%s\",\"session_id\":\"%s\",\"timestamp\":\"%s\"%s%s}\n",
        type, session.id, timestamp_of(time(NULL)), members->len ? "," : "",
        text_of(members));
}

/* A decision, and after it how its ask was settled, if there was one. */
const char *decision_lines(const char *type, Buf members, const char *command,
                           Resolution resolution, List grants) {
    Buf answer = {0};

    json_add_text(&answer, "command", command);
    json_add_text(&answer, "approval", resolution_names[resolution][0]);
    json_add_list(&answer, "grants", mapped(grants, redact));

    members.cap = 0; /* so that the caller's stay as they are */
    put(&members, answer.len ? "," : "");
    put(&members, text_of(&answer));
    return concat(event_line(type, &members),
                  resolution ? event_line("approval_decision", &answer) : "",
                  "");
}

/* The files */

/* Two hashes, of the path and of its end, so that workspaces do not meet. */
const char *workspace_key(void) {
    return format("%08lx%08lx", hash32(place.workspace),
                  hash32(base_name(place.workspace)));
}

const char *spare_log_directory(void) {
    return concat(place.state, "/logs/", workspace_key());
}

static off_t size_of(int fd) {
    return fd < 0 ? 0 : lseek(fd, 0, SEEK_END);
}

static int copy_whole(int from, int to) {
    off_t size = size_of(from);

    if (ftruncate(to, 0) != 0 || lseek(from, 0, SEEK_SET) != 0)
        return -1;
    return copy_bytes(from, to, size, NULL);
}

static void copy_missing_logs(const char *from, int to) {
    List paths = equal(real_path(from), from) ? paths_in(from) : list_of(END);
    int i;

    for (i = 0; i < paths.n; i++)
        if (matches(base_name(paths.v[i]), "aq_*.jsonl"))
            copy_file(paths.v[i], to, base_name(paths.v[i]), 0600);
}

/* A new one is private, has git ignore it, and gets the earlier logs back. */
static int open_log_directory(void) {
    int dir, ignore;

    if (chosen_dir && make_directories(chosen_dir) != 0)
        return -1;
    dir = open(or_else(chosen_dir, place.workspace), O_RDONLY | O_DIRECTORY);
    if (chosen_dir)
        return dir;

    dir = enter_directory(dir, LOG_DIR, 0700);
    if (dir < 0)
        return -1;
    ignore = openat(dir, ".gitignore", O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (ignore < 0)
        return enter_directory(dir, "sessions", 0700);

    fchmod(dir, 0700);
    close_after(ignore, write_text(ignore, "*\n"));
    dir = enter_directory(dir, "sessions", 0700);
    if (dir >= 0)
        copy_missing_logs(real_path(spare_log_directory()), dir);
    return dir;
}

/* Afresh, since what has taken its name may be a hard link to another file. */
static int open_log_file(int afresh) {
    int dir = open_log_directory();

    if (dir < 0)
        return -1;
    if (afresh)
        unlinkat(dir, base_name(log_path), 0);
    return close_after(dir, openat(dir, base_name(log_path), AS_LOG, 0600));
}

/* `git stash --all` takes the logs away, and `git stash pop` fails if they are
 * back before it. So for a day after the latest stash stored our .gitignore,
 * the spare alone is written. */
static int is_stashed(const char *path) {
    const char *stashes = absolute(place.repository, ".git/logs/refs/stash");
    struct stat stash, object;

    return spare_fd >= 0 && access(path, F_OK) != 0 &&
           stat(stashes, &stash) == 0 && !is_older_than(stashes, DAY) &&
           stat(absolute(place.repository, GITIGNORE_OBJECT), &object) == 0 &&
           stash.st_mtime - object.st_mtime < 60;
}

static int is_intact(void) {
    struct stat named, ours;

    return lstat(log_path, &named) == 0 && fstat(log_fd, &ours) == 0 &&
           named.st_ino == ours.st_ino && named.st_dev == ours.st_dev &&
           (spare_fd < 0 || ours.st_size == size_of(spare_fd));
}

/* Without a spare, the open descriptor still has all that the file had. */
static int restore_log(void) {
    int fd = open_log_file(1);

    if (fd < 0)
        return -1;
    if (copy_whole(spare_fd >= 0 ? spare_fd : log_fd, fd) != 0)
        return close_after(fd, -1);
    close(log_fd);
    log_fd = fd;
    return 0;
}

/* In one write, which leaves no torn line. */
static int append(int fd, const char *lines) {
    ssize_t done = write(fd, lines, strlen(lines));

    if (done == (ssize_t)strlen(lines))
        return 0;
    if (done >= 0 && ftruncate(fd, lseek(fd, 0, SEEK_CUR) - done) == 0)
        errno = ENOSPC;
    return -1;
}

/* All of them are logged, or none. On failure, log_failure() says why. */
int log_lines(const char *lines) {
    if (!is_intact()) {
        if (is_stashed(log_path))
            return append(spare_fd, lines);
        if (restore_log() != 0)
            return -1;
    }

    if (append(log_fd, lines) != 0)
        return -1;
    if (spare_fd >= 0 && append(spare_fd, lines) != 0)
        spare_fd = close_after(spare_fd, -1);
    return 0;
}

int log_event(const char *type, const Buf *members) {
    return log_lines(event_line(type, members));
}

/* Whether what a call prints to that file is masked. NULL is a closed
 * descriptor. */
int is_for_model(const char *output) {
    return output && !one_of(output, "/dev/null /dev/tty") &&
           !one_of(output, session.terminals);
}

void log_masked(unsigned long call_id, List names) {
    Buf event = {0};

    json_add_number(&event, "call_id", call_id);
    json_add_list(&event, "names", names);
    if (names.n)
        log_event("values_masked", &event);
}

const char *log_failure(void) {
    int is_in_the_way = errno == ELOOP || errno == ENOTDIR;

    return format(
        "cannot write the log %s: %s; nothing runs unlogged", session.log,
        is_in_the_way ? "a link or a file is in the way" : strerror(errno));
}

/* The first spare of a workspace brings along the logs that are there. */
static void open_spare(const char *path) {
    spare_fd = open(path, AS_LOG, 0600);
    if (spare_fd < 0 && make_directories(dir_name(path)) == 0) {
        int dir = open(dir_name(path), O_RDONLY | O_DIRECTORY);

        spare_fd = open(path, AS_LOG, 0600);
        copy_missing_logs(dir_name(log_path), dir);
        close(dir);
    }

    /* The hooks of one conversation may run at once, and so take turns. */
    if (session.hook_only)
        flock(spare_fd, LOCK_EX);
}

/* Starts the log, or joins it if the conversation has one already. Without a
 * directory, it lies in the workspace. Returns 1 if it is new, or -1. */
int open_log(const char *dir, const char *hex) {
    const char *name = concat("aq_", hex, ".jsonl");
    const char *spare = absolute(spare_log_directory(), name);
    Buf start = {0};

    chosen_dir = dir;
    log_path =
        absolute(or_else(dir, absolute(place.workspace, SESSIONS_DIR)), name);
    session.id = concat("aq_", hex, "");
    session.log = log_path;
    if (!dir)
        open_spare(spare);

    if (is_stashed(dir_name(log_path))) {
        session.log = spare;
    } else {
        log_fd = open_log_file(0);
        if (log_fd < 0)
            return -1;
    }

    /* The log may have been written while the spare could not be. */
    if (spare_fd >= 0 && size_of(log_fd) > size_of(spare_fd) &&
        copy_whole(log_fd, spare_fd) != 0)
        spare_fd = close_after(spare_fd, -1);
    if (size_of(spare_fd) > 0 || size_of(log_fd) > 0)
        return 0;

    json_add_text(&start, "cwd", place.cwd);
    json_add_text(&start, "detail",
                  "Agent Quarantine " VERSION " session started");
    return log_event("session_start", &start) == 0 ? 1 : -1;
}

/* That session's log or, for NULL, the one that was last written. Of a log and
 * its spare it is the longer. NULL if there is none. A link is not a log. */
const char *find_log(const char *session_id) {
    List paths = extend(paths_in(absolute(place.workspace, SESSIONS_DIR)),
                        paths_in(spare_log_directory()));
    const char *wanted = concat(or_else(session_id, "*"), ".jsonl", "");
    const char *found = NULL;
    struct stat info, best = {0};

    while (paths.n) {
        const char *path = shift(&paths);

        if (!matches(base_name(path), wanted) || lstat(path, &info) != 0 ||
            !S_ISREG(info.st_mode) || !info.st_size)
            continue;
        if (found && equal(base_name(path), base_name(found))
                ? info.st_size > best.st_size
                : !is_earlier(info.st_mtim, best.st_mtim)) {
            found = path;
            best = info;
        }
    }
    return found;
}

/* Hands each event to a function, in little memory however long the log is. A
 * line that is not JSON comes as an empty map. Returns -1 on failure. */
int read_log(const char *path, void (*visit)(const Tree *event)) {
    FILE *in = fopen(path, "r");
    Mark mark = arena_mark();
    char *line = NULL;
    size_t room = 0;
    int number, result;

    if (!in)
        return -1;
    for (number = 1;; number++) {
        ssize_t len = getline(&line, &room, in);
        const char *text = len > 0 ? without_bom(line) : NULL;
        const Tree *parsed;
        Tree event = {0};

        if (!text)
            break;
        parsed = json_parse(text, JSON_STRICT, NULL);
        if (parsed && strlen(line) == (size_t)len)
            event = *parsed;
        event.line = number;
        if (text[strspn(text, " \t\r\n")] || strlen(line) < (size_t)len)
            visit(&event);
        arena_release(mark);
    }

    result = ferror(in) ? -1 : 0;
    free(line);
    fclose(in);
    return result;
}
