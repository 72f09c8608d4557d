/* Paths, files, clocks and signals: what the rest needs of the system, in the shape it needs.
 * Functions that return an int give -1 and leave errno on failure. */
#include "aq.h"

int getentropy(void *buffer, size_t len); /* systems differ on its header */
static int signal_pipe[2];
unsigned long disk_work;

const char *variable(const char *name, const char *fallback) {
    const char *value = getenv(name);
    return value && *value ? value : fallback;
}

const char *base_name(const char *path) {
    return after_last(path, '/');
}

const char *dir_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return !slash ? "." : slash == path ? "/" : copy_n(path, slash - path);
}

const char *absolute(const char *dir, const char *path) {
    return *path == '/' ? path : concat(dir, equal(dir, "/") ? "" : "/", path);
}

/* Walks an absolute path as the kernel would, but goes on where it does not exist. Links under
 * /proc and /dev are left alone: they mean something else to each process. */
static const char *walk_path(const char *path, int links) {
    Buf out = {0};
    size_t missing = 0;
    if (place.workspace && place.workspace[1] && inside(path, place.workspace)) { /* real already */
        put(&out, place.workspace);
        path += out.len;
    }
    while (*(path += strspn(path, "/"))) {
        char target[PATH_MAX];
        size_t len = strcspn(path, "/"), parent = out.len;
        ssize_t size;
        path += len;
        if (len <= 2 && !strncmp(path - len, "..", len)) {
            while (len == 2 && out.len && out.s[--out.len] != '/')
                continue;
            missing = out.len < missing ? 0 : missing;
            continue;
        }
        put_char(&out, '/');
        put_n(&out, path - len, len);
        if (!links || missing || starts_with(out.s, "/proc/") ||
            (starts_with(out.s, "/dev/") && !starts_with(out.s, "/dev/shm/")))
            continue;
        disk_work += 128 + out.len;
        size = readlink(out.s, target, sizeof target);
        if (size > 0) {
            links--;
            out.len = *target == '/' ? 0 : parent;
            path = concat(copy_n(target, size), path, "");
        } else if (errno != EINVAL) {
            missing = out.len;
        }
    }
    put(&out, out.len ? "" : "/");
    return out.s;
}

const char *clean_path(const char *path) {
    return walk_path(path, 0);
}

const char *real_path(const char *path) {
    return walk_path(path, 40);
}

/* What follows dir in the path, if that is dir or lies under it. Otherwise NULL. */
const char *inside(const char *path, const char *dir) {
    size_t len = equal(dir, "/") ? 0 : strlen(dir);
    return !strncmp(path, dir, len) && (!path[len] || path[len] == '/') ? path + len : NULL;
}

int is_directory(const char *path) {
    struct stat info;
    return !stat(path, &info) && S_ISDIR(info.st_mode);
}

const char *current_directory(void) {
    char dir[PATH_MAX];
    must(getcwd(dir, sizeof dir) != NULL, "find", "the current directory");
    return copy_n(dir, strlen(dir));
}

/* The real path of a name that the user gave, or NULL if they gave none. */
const char *real_file(const char *name) {
    return name ? real_path(*name == '/' ? name : absolute(current_directory(), name)) : NULL;
}

/* The nearest directory upward that holds name, or NULL. */
const char *find_upward(const char *dir, const char *name) {
    disk_work += 128 + strlen(dir);
    if (!access(absolute(dir, name), F_OK))
        return dir;
    return dir[1] && strlen(dir) < PATH_MAX ? find_upward(dir_name(dir), name) : NULL;
}

/* The real program, not a shim. ccache's links would lead back to the shim, so they are skipped. */
const char *find_program(const char *name, const char *path) {
    List dirs;
    if (strchr(name, '/'))
        return access(name, F_OK) ? NULL : name;
    for (dirs = split(path, ":"); dirs.n; shift(&dirs)) {
        const char *file = absolute(*dirs.v, name);
        if (!one_of(*dirs.v, SHIM_DIRS " */ccache */ccache/bin") && !access(file, X_OK) &&
            !is_directory(file))
            return file;
    }
    return NULL;
}

/* NULL on failure. A NUL would hide the rest, so it is dropped as a shell does, or is EILSEQ. */
const char *read_all(int fd, long limit, int nul) {
    Buf text = {0};
    char block[4096];
    ssize_t got, at;
    while ((got = read(fd, block, sizeof block)) > 0) {
        if ((limit -= got) < 0 || (nul == REFUSE_NUL && memchr(block, 0, got))) {
            errno = limit < 0 ? EFBIG : EILSEQ;
            return NULL;
        }
        for (at = 0; at < got; at += (ssize_t)strnlen(block + at, got - at) + 1)
            put_n(&text, block + at, strnlen(block + at, got - at));
    }
    return got ? NULL : without_bom(text_of(&text));
}

/* Reads a regular file, with CRLF as LF. To open anything else could block, or act on a device. */
const char *read_file(const char *path, long limit, int nul) {
    const char *text;
    struct stat info;
    int fd;
    if (stat(path, &info))
        return NULL;
    errno = S_ISDIR(info.st_mode) ? EISDIR : S_ISREG(info.st_mode) ? EFBIG : EINVAL;
    if (!S_ISREG(info.st_mode) || info.st_size > limit ||
        (fd = open(path, O_RDONLY | O_NONBLOCK)) < 0)
        return NULL;
    disk_work += 4 * 128 + info.st_size;
    text = read_all(fd, limit, nul);
    close(fd);
    return text ? replace(text, "\r\n", "\n") : NULL;
}

const char *without_bom(const char *text) {
    return starts_with(text, "\xef\xbb\xbf") ? text + 3 : text;
}

int write_all(int fd, const char *bytes, size_t len) {
    while (len) {
        ssize_t done = write(fd, bytes, len);
        struct pollfd room = {0, POLLOUT, 0};
        room.fd = fd;
        if (done >= 0) {
            bytes += done;
            len -= done;
        } else if (errno == EAGAIN) {
            poll(&room, 1, -1);
        } else if (errno != EINTR) {
            return -1;
        }
    }
    return 0;
}

int write_file(const char *path, const char *text, int flags, int mode) {
    int fd = open(path, O_WRONLY | O_CREAT | flags, mode), result;
    if (fd < 0)
        return -1;
    result = write_all(fd, text, strlen(text));
    return close(fd) ? -1 : result;
}

int make_directories(const char *path) {
    if (!is_directory(dir_name(path)) && make_directories(dir_name(path)))
        return -1;
    return mkdir(path, 0700) && !is_directory(path) ? -1 : 0;
}

/* Keeps a descriptor from the programs that we start. */
int private_fd(int fd) {
    fcntl(fd, F_SETFD, FD_CLOEXEC);
    return fd;
}

/* Twelve hex digits. */
const char *random_hex(void) {
    unsigned long words[2];
    must(!getentropy(words, sizeof words), "get", "random bytes");
    return format("%06lx%06lx", words[0] & 0xffffff, words[1] & 0xffffff);
}

/* Wraps around, so only the difference of two readings means anything. */
unsigned long milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (unsigned long)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void pass_signal(int number, siginfo_t *info, void *context) {
    int saved = errno;
    unsigned char byte = (unsigned char)(number | (info->si_pid ? 0 : FROM_KERNEL));
    (void)context;
    write_all(signal_pipe[1], (const char *)&byte, 1);
    errno = saved;
}

/* The list ends in 0. What is ignored stays so, or `nohup aq run` would not reach the agent. */
void catch_signals(const int *numbers, void (*handler)(int, siginfo_t *, void *)) {
    struct sigaction action, old;
    memset(&action, 0, sizeof action);
    action.sa_sigaction = handler;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    for (; *numbers; numbers++)
        if (!sigaction(*numbers, &action, &old) && old.sa_handler == SIG_IGN && *numbers != SIGCHLD)
            sigaction(*numbers, &old, NULL);
}

/* Turns the signals into bytes on the descriptor returned. */
int watch_signals(const int *numbers) {
    must(!pipe(signal_pipe), "make", "a pipe");
    private_fd(signal_pipe[1]);
    catch_signals(numbers, pass_signal);
    return private_fd(signal_pipe[0]);
}

/* 0 if none could be read. */
int next_signal(void) {
    unsigned char byte;
    return read(signal_pipe[0], &byte, 1) == 1 ? byte : 0;
}

/* Returns only on failure, with the status that a shell would give. */
int execute(const char *path, List argv) {
    int error = strchr(path, '/') && execvp(path, (char *const *)argv.v) ? errno : ENOENT;
    say(format("%s: %s", path, error == ENOENT ? "command not found" : strerror(error)));
    return error == ENOENT ? EXIT_NOT_FOUND : EXIT_REFUSED;
}

const char *bold(int fd, const char *text) {
    return isatty(fd) && !variable("NO_COLOR", NULL) ? concat("\033[0;1m", text, "\033[0m") : text;
}

int exit_status(int wait_status) {
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}
