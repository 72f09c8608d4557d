/* idle-watch COMMAND...: the benchmark's yardstick. It holds the calls that the
 * watch holds, reads the path of each, and lets it go unjudged. Built with
 * seccomp.c alone. */
#include "../../doors.h"

static void read_path(const Notice *notice) {
    uint64_t address = notice->argument[PATH];
    char text[4096];
    struct iovec local, remote;

    local.iov_base = text;
    remote.iov_base = (void *)(uintptr_t)address;
    local.iov_len = remote.iov_len = sizeof text - address % sizeof text;
    syscall(SYS_process_vm_readv, (long)notice->thread, &local, 1L, &remote, 1L,
            0L);
}

int main(int argc, char **argv) {
    struct pollfd calls = {0, POLLIN, 0};
    int line[2];
    int fd, status;
    pid_t child;

    if (argc < 2 || pipe(line) != 0)
        return 2;

    child = fork();
    if (child == 0) {
        fd = try_filter() == 0 ? install_filter(WATCH_ALL) : -1;
        if (write(line[1], &fd, sizeof fd) > 0 && fd >= 0)
            execvp(argv[1], argv + 1);
        _exit(2);
    }

    /* The child's first exec is held, so its listener is still open. */
    if (read(line[0], &fd, sizeof fd) != sizeof fd)
        return 2;
    calls.fd = (int)syscall(NR_PIDFD_GETFD, syscall(NR_PIDFD_OPEN, child, 0L),
                            (long)fd, 0L);
    if (calls.fd < 0) {
        kill(child, SIGKILL);
        return 2;
    }

    listen_on(calls.fd);
    while (poll(&calls, 1, -1) > 0 && !(calls.revents & POLLHUP)) {
        Notice notice;

        if (receive_notice(&notice)) {
            read_path(&notice);
            let_call_go(&notice);
        }
    }
    return waitpid(child, &status, 0) == child && status == 0 ? 0 : 1;
}
