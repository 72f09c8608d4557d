/* The log: a JSON writer, and a file that gets whole lines or none and survives being deleted. */
#include "aq.h"

static const char *chosen_dir;
static int log_fd = -1;

/* Always valid UTF-8, with nothing in it that a terminal would act on. */
const char *json_string(const char *text) {
    Buf out = {0};
    while (*text) {
        unsigned long c;
        size_t len = 0;
        while (text[len] >= ' ' && text[len] <= '~' && text[len] != '"' && text[len] != '\\')
            len++;
        if (len || ((len = utf8_decode(text, &c)) && c >= 0xa0 && (c < 0x2028 || c > 0x202e)))
            put_n(&out, text, len);
        else if (len && (c == '"' || c == '\\' || c == '\n'))
            put(&out, c == '"' ? "\\\"" : c == '\\' ? "\\\\" : "\\n");
        else
            put(&out, format("\\u%04lx", len ? c : 0xfffdUL));
        text += len ? len : 1;
    }
    return concat("\"", text_of(&out), "\"");
}

const char *json_list(List list) {
    return concat("[", join(mapped(list, json_string), ","), "]");
}

/* Members of an object, each after a comma. name='%s' takes a text, and name=%s takes JSON.
 * What is empty is left out. */
const char *json_fields(const char *fields, ...) {
    Buf out = {0};
    List pairs = split(fields, " =");
    va_list values;
    for (va_start(values, fields); pairs.n; pairs = slice(pairs, 2)) {
        const char *value = va_arg(values, const char *);
        if (*value) {
            put(&out, concat(",\"", pairs.v[0], "\":"));
            put(&out, equal(pairs.v[1], "%s") ? value : json_string(value));
        }
    }
    va_end(values);
    return text_of(&out);
}

const char *json_line(const char *fields, const char *more) {
    return concat(concat("{", fields + 1, more), "}\n", "");
}

/* Opens a name in the parent, and closes that. A link planted in a repository is not followed. */
static int enter(int parent, const char *name, int flags) {
    int fd = parent < 0 ? -1 : openat(parent, name, flags | O_NOFOLLOW, 0600);
    if (fd < 0 && parent >= 0 && errno == ENOENT && flags & O_DIRECTORY &&
        (!mkdirat(parent, name, 0700) || errno == EEXIST))
        fd = openat(parent, name, flags | O_NOFOLLOW);
    if (parent >= 0)
        close(parent);
    return fd;
}

static int open_log_file(void) {
    int dir, fd, flags = O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
    if (chosen_dir)
        return make_directories(chosen_dir) ? -1 : open(session.log, flags, 0600);
    dir = enter(open(place.workspace, O_RDONLY | O_DIRECTORY), LOG_DIR, O_RDONLY | O_DIRECTORY);
    if (dir >= 0 && (fd = openat(dir, ".gitignore", O_WRONLY | O_CREAT | O_EXCL, 0600)) >= 0) {
        fchmod(dir, 0700);
        write_all(fd, "*\n", 2);
        close(fd);
    }
    return enter(enter(dir, "sessions", O_RDONLY | O_DIRECTORY), base_name(session.log), flags);
}

/* Starts the log, or joins it if the session has one already. dir may be NULL. */
void log_open(const char *dir, const char *hex) {
    const char *start = json_fields("cwd='%s' detail='%s'", place.cwd,
                                    "Agent Quarantine " VERSION " session started");
    chosen_dir = dir;
    session.id = concat("aq_", hex, "");
    session.log = absolute(dir ? dir : absolute(place.workspace, LOG_DIR "/sessions"),
                           concat(session.id, ".jsonl", ""));
    if ((log_fd = open_log_file()) < 0 ||
        (!lseek(log_fd, 0, SEEK_END) && log_write(log_event("session_start", start))))
        die(format("cannot write the log %s: %s; nothing runs unlogged%s", session.log,
                   errno == ELOOP || errno == ENOTDIR ? "a link or a file is in the way"
                                                      : strerror(errno),
                   session.hook_only ? "" : " (--log-dir puts it elsewhere)"));
}

/* One line of the log. */
const char *log_event(const char *type, const char *fields) {
    char stamp[32];
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", gmtime(&now));
    type = json_fields("type='%s' session_id='%s' timestamp='%s'", type, session.id, stamp);
    return json_line(type, fields);
}

/* The open descriptor still has all that the deleted file had. */
static int restore(void) {
    char block[8192];
    int fd = open_log_file();
    ssize_t got = fd < 0 || ftruncate(fd, 0) || lseek(log_fd, 0, SEEK_SET) ? -1 : 1;
    while (got > 0 && (got = read(log_fd, block, sizeof block)) > 0)
        got = write_all(fd, block, got) ? -1 : got;
    close(got ? fd : log_fd);
    log_fd = got ? log_fd : fd;
    return (int)got;
}

int log_write(const char *events) {
    ssize_t done;
    if (access(session.log, F_OK) && restore())
        return -1;
    if ((done = write(log_fd, events, strlen(events))) == (ssize_t)strlen(events))
        return 0;
    if (done >= 0 && !ftruncate(log_fd, lseek(log_fd, 0, SEEK_CUR) - done)) /* leave no torn line */
        errno = ENOSPC;
    return -1;
}

const char *exit_event(const char *command, unsigned long id, int status) {
    return log_event("command_exit", json_fields("command='%s' exit_status=%s id=%s", command,
                                                 decimal(status), decimal(id)));
}
