/* idle-watch COMMAND...: the benchmark's yardstick. It holds the calls that
 * start a program or open, remove or rename a file, reads the path of each, and
 * lets it go unjudged. It shares no code with the guard. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

/* Newer than some systems' headers. */
#define NOTIF_SET_FLAGS _IOW('!', 4, uint64_t)
#define SYNC_WAKE_UP 1L
#define WAIT_KILLABLE_RECV 32

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* Which argument is the path, and for an open, which has the flags. */
static const struct {
    int number, path, flags;
} calls[] = {{SYS_openat, 1, 2},    {SYS_execve, 0, 0},   {SYS_execveat, 1, 0},
#ifdef __x86_64__
             {SYS_open, 0, 1},      {SYS_creat, 0, 0},    {SYS_unlink, 0, 0},
             {SYS_rmdir, 0, 0},     {SYS_rename, 1, 0},   {SYS_link, 1, 0},
             {SYS_symlink, 1, 0},   {SYS_mkdir, 0, 0},
#endif
             {SYS_truncate, 0, 0},  {SYS_unlinkat, 1, 0}, {SYS_renameat, 3, 0},
             {SYS_renameat2, 3, 0}, {SYS_linkat, 3, 0},   {SYS_symlinkat, 2, 0},
             {SYS_mkdirat, 1, 0},   {SYS_openat2, 1, 0}};

static struct sock_filter steps[128];
static int count;

static void add(int code, unsigned k, int if_false) {
    steps[count].code = code;
    steps[count].k = k;
    steps[count++].jf = if_false;
}

/* Returns the listener, or -1. An open that gives no file is not held. */
static int install_filter(void) {
    struct sock_fprog program;
    int i;

    add(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr), 0);
    for (i = 0; i < COUNT(calls); i++) {
        size_t flags = offsetof(struct seccomp_data, args) +
                       calls[i].flags * sizeof(uint64_t);

        add(BPF_JMP | BPF_JEQ, calls[i].number, calls[i].flags ? 4 : 1);
        if (calls[i].flags) {
            add(BPF_LD | BPF_W | BPF_ABS, flags, 0);
            add(BPF_JMP | BPF_JSET, O_DIRECTORY | O_PATH, 1);
            add(BPF_RET, SECCOMP_RET_ALLOW, 0);
        }
        add(BPF_RET, SECCOMP_RET_USER_NOTIF, 0);
    }
    add(BPF_RET, SECCOMP_RET_ALLOW, 0);

    program.len = count;
    program.filter = steps;
    prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                        SECCOMP_FILTER_FLAG_NEW_LISTENER |
                            SECCOMP_FILTER_FLAG_SPEC_ALLOW | WAIT_KILLABLE_RECV,
                        &program);
}

static void read_path(const struct seccomp_notif *call) {
    char text[4096];
    struct iovec local, remote;
    uint64_t address;
    int i = 0;

    while (calls[i].number != call->data.nr)
        i++;
    address = call->data.args[calls[i].path];

    local.iov_base = text;
    remote.iov_base = (void *)(uintptr_t)address;
    local.iov_len = remote.iov_len = sizeof text - address % sizeof text;
    process_vm_readv((pid_t)call->pid, &local, 1, &remote, 1, 0);
}

static void answer_one(int listener) {
    struct seccomp_notif call;
    struct seccomp_notif_resp response = {0};

    memset(&call, 0, sizeof call);
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
        return;
    read_path(&call);

    response.id = call.id;
    response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

int main(int argc, char **argv) {
    struct pollfd listener = {0, POLLIN, 0};
    int ends[2];
    int fd, status;
    pid_t child;

    if (argc < 2 || pipe(ends) != 0)
        return 2;

    child = fork();
    if (child == 0) {
        fd = install_filter();
        if (write(ends[1], &fd, sizeof fd) > 0 && fd >= 0)
            execvp(argv[1], argv + 1);
        _exit(2);
    }

    /* The child's first exec is held, so its listener is still open. */
    if (child < 0 || read(ends[0], &fd, sizeof fd) != sizeof fd)
        return 2;
    listener.fd = (int)syscall(
        SYS_pidfd_getfd, syscall(SYS_pidfd_open, child, 0L), (long)fd, 0L);
    if (listener.fd < 0) {
        kill(child, SIGKILL);
        return 2;
    }

    ioctl(listener.fd, NOTIF_SET_FLAGS, SYNC_WAKE_UP);
    while (poll(&listener, 1, -1) > 0 && !(listener.revents & POLLHUP))
        answer_one(listener.fd);

    if (waitpid(child, &status, 0) != child || !WIFEXITED(status))
        return 2;
    return WEXITSTATUS(status);
}
