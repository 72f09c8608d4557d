/* The log: a JSON writer, and a file that gets whole lines or none and survives being deleted. */
#include "aq.h"

static const char *chosen_dir;
static int log_fd = -1;

/* Always valid UTF-8, with nothing in it that a terminal would act on. */
void json_string(Buf *out, const char *text) {
    put_char(out, '"');
    while (*text) {
        unsigned long c;
        size_t len = 0;
        while (text[len] >= ' ' && text[len] <= '~' && text[len] != '"' && text[len] != '\\')
            len++;
        if (len || ((len = utf8_decode(text, &c)) && c >= 0xa0 && (c < 0x2028 || c > 0x202e)))
            put_n(out, text, len);
        else if (len && (c == '"' || c == '\\' || c == '\n'))
            put(out, c == '"' ? "\\\"" : c == '\\' ? "\\\\" : "\\n");
        else
            put(out, format("\\u%04lx", len ? c : 0xfffdUL));
        text += len ? len : 1;
    }
    put_char(out, '"');
}

static void json_key(Buf *out, const char *key) {
    put(out, out->s[out->len - 1] == '{' ? "\"" : ",\"");
    put(out, key);
    put(out, "\":");
}

/* An empty field is left out. */
void json_field(Buf *out, const char *key, const char *text) {
    if (text && *text) {
        json_key(out, key);
        json_string(out, text);
    }
}

void json_number(Buf *out, const char *key, unsigned long number) {
    json_key(out, key);
    put(out, decimal(number));
}

void json_list(Buf *out, const char *key, List list) {
    int i;
    json_key(out, key);
    put_char(out, '[');
    for (i = 0; i < list.n; i++) {
        put(out, i ? "," : "");
        json_string(out, list.v[i]);
    }
    put_char(out, ']');
}

/* Closes the parent. A link planted in the repository is not followed. */
static int enter(int parent, const char *name) {
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW), error;
    if (fd < 0 && errno == ENOENT && (!mkdirat(parent, name, 0700) || errno == EEXIST))
        fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    error = errno;
    close(parent);
    errno = error;
    return fd;
}

static int open_log_file(void) {
    int dir, fd, flags = O_RDWR | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
    if (chosen_dir && make_directories(chosen_dir))
        return -1;
    if ((dir = open(chosen_dir ? chosen_dir : place.workspace, O_RDONLY | O_DIRECTORY)) < 0)
        return -1;
    if (!chosen_dir && (dir = enter(dir, LOG_DIR)) >= 0) {
        if ((fd = openat(dir, ".gitignore", O_WRONLY | O_CREAT | O_EXCL, 0600)) >= 0) {
            fchmod(dir, 0700);
            write_all(fd, "*\n", 2);
            close(fd);
        }
        dir = enter(dir, "sessions");
    }
    if (dir < 0)
        return -1;
    fd = openat(dir, base_name(session.log), flags | O_CREAT, 0600);
    if (fd >= 0)
        close(dir);
    return fd;
}

/* Starts the log, or joins it if the session has one already. dir may be NULL. */
void log_open(const char *dir, const char *hex) {
    Buf event = {0};
    chosen_dir = dir;
    session.id = concat("aq_", hex, "");
    session.log = absolute(dir ? dir : absolute(place.workspace, LOG_DIR "/sessions"),
                           concat(session.id, ".jsonl", ""));
    if ((log_fd = open_log_file()) >= 0 && lseek(log_fd, 0, SEEK_END) == 0) {
        log_event(&event, "session_start");
        json_field(&event, "cwd", place.cwd);
        json_field(&event, "detail", "Agent Quarantine " VERSION " session started");
        put(&event, "}\n");
    }
    if (log_fd < 0 || (event.len && log_write(event.s)))
        die(format("cannot write the log %s: %s; nothing runs unlogged%s", session.log,
                   errno == ELOOP || errno == ENOTDIR ? "a link or a file is in the way"
                                                      : strerror(errno),
                   session.hook_only ? "" : " (--log-dir puts it elsewhere)"));
}

/* Begins an event. The caller adds fields, and "}\n". */
void log_event(Buf *out, const char *type) {
    static char stamp[32];
    static time_t stamped;
    struct tm parts;
    if (stamped != time(NULL) && time(&stamped))
        strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&stamped, &parts));
    put_char(out, '{');
    json_field(out, "type", type);
    json_field(out, "session_id", session.id);
    json_field(out, "timestamp", stamp);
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
    Buf event = {0};
    log_event(&event, "command_exit");
    json_field(&event, "command", command);
    json_number(&event, "exit_status", status);
    json_number(&event, "id", id);
    return concat(event.s, "}\n", "");
}
