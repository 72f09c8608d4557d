/* contained [--without WHAT]... COMMAND...: runs it under what a default Docker
 * container forbids: some system calls, and most of root's capabilities. It
 * isolates nothing. Each --without takes away one thing more:
 *
 *   reading    another process's memory, as Yama does at its levels 2 and 3
 *   ptrace     as Docker did before 19.03
 *   turns      SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP, as before Linux 6.6
 *   killable   SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, as before 5.19
 */
#define _GNU_SOURCE
#include <errno.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NOTIF_SET_FLAGS 0x40082104
#define WAIT_KILLABLE_RECV 32

static const int forbidden[] = {
    SYS_pidfd_getfd, SYS_mount,  SYS_umount2,        SYS_pivot_root,
    SYS_unshare,     SYS_setns,  SYS_kcmp,           SYS_bpf,
    SYS_userfaultfd, SYS_keyctl, SYS_io_uring_setup, SYS_open_by_handle_at};

static const int granted[] = {
    CAP_CHOWN,       CAP_DAC_OVERRIDE, CAP_FOWNER, CAP_FSETID,
    CAP_KILL,        CAP_SETGID,       CAP_SETUID, CAP_SETPCAP,
    CAP_NET_RAW,     CAP_SYS_CHROOT,   CAP_MKNOD,  CAP_NET_BIND_SERVICE,
    CAP_AUDIT_WRITE, CAP_SETFCAP};

static struct sock_filter steps[128];
static int count;

static void add(int code, unsigned k, int if_false) {
    steps[count].code = code;
    steps[count].k = k;
    steps[count++].jf = if_false;
}

static void forbid(int call) {
    add(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr), 0);
    add(BPF_JMP | BPF_JEQ, call, 1);
    add(BPF_RET, SECCOMP_RET_ERRNO | EPERM, 0);
}

/* The kernel does not know this value of the call's second argument. */
static void unknown(int call, int test, unsigned value) {
    add(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr), 0);
    add(BPF_JMP | BPF_JEQ, call, 3);
    add(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[1]), 0);
    add(BPF_JMP | test, value, 1);
    add(BPF_RET, SECCOMP_RET_ERRNO | EINVAL, 0);
}

static int take_away(const char *what) {
    if (!strcmp(what, "reading"))
        forbid(SYS_process_vm_readv);
    else if (!strcmp(what, "ptrace"))
        forbid(SYS_ptrace);
    else if (!strcmp(what, "turns"))
        unknown(SYS_ioctl, BPF_JEQ, NOTIF_SET_FLAGS);
    else if (!strcmp(what, "killable"))
        unknown(SYS_seccomp, BPF_JSET, WAIT_KILLABLE_RECV);
    else
        return 0;
    return 1;
}

static void drop_capabilities(void) {
    unsigned long kept = 0;
    unsigned long i;

    for (i = 0; i < sizeof granted / sizeof *granted; i++)
        kept |= 1UL << granted[i];
    for (i = 0; i < 64; i++)
        if (!(kept >> i & 1))
            prctl(PR_CAPBSET_DROP, i, 0L, 0L, 0L);
}

int main(int argc, char **argv) {
    struct sock_fprog program;
    size_t i;

    for (argv++, argc--; argc > 2 && !strcmp(*argv, "--without"); argc -= 2) {
        if (!take_away(argv[1]))
            return 2;
        argv += 2;
    }
    for (i = 0; i < sizeof forbidden / sizeof *forbidden; i++)
        forbid(forbidden[i]);
    add(BPF_RET, SECCOMP_RET_ALLOW, 0);

    program.len = count;
    program.filter = steps;
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0 &&
        (prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) != 0 ||
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0)) {
        perror("contained");
        return 2;
    }

    drop_capabilities();
    execvp(*argv, argv);
    perror(*argv);
    return 127;
}
