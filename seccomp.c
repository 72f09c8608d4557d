/* The seccomp filter, which holds a system call until the supervisor answers,
 * and the kernel's interface for receiving such a call and answering it. */
#include "session.h"

#ifdef HAS_GATE

/* From linux/filter.h and linux/seccomp.h, which musl does not have. */

struct sock_filter {
    uint16_t code;
    uint8_t jt, jf; /* how many steps to skip if true, and if false */
    uint32_t k;
};

struct sock_fprog {
    unsigned short len;
    const struct sock_filter *filter;
};

struct seccomp_data {
    int nr;
    uint32_t arch;
    uint64_t instruction_pointer, args[6];
};

struct seccomp_notif {
    uint64_t id;
    uint32_t pid, flags;
    struct seccomp_data data;
};

struct seccomp_notif_resp {
    uint64_t id;
    int64_t val;
    int32_t error;
    uint32_t flags;
};

struct seccomp_notif_addfd {
    uint64_t id;
    uint32_t flags, srcfd, newfd, newfd_flags;
};

#define BPF_LD_W_ABS 0x20
#define BPF_JEQ 0x15
#define BPF_JGE 0x35
#define BPF_JSET 0x45
#define BPF_RET 0x06

#define SECCOMP_SET_MODE_FILTER 1L
#define SECCOMP_FILTER_FLAG_SPEC_ALLOW 4L
#define SECCOMP_FILTER_FLAG_NEW_LISTENER 8L
#define SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV 32L
#define SECCOMP_RET_ERRNO 0x00050000U
#define SECCOMP_RET_USER_NOTIF 0x7fc00000U
#define SECCOMP_RET_ALLOW 0x7fff0000U
#define SECCOMP_USER_NOTIF_FLAG_CONTINUE 1U
#define SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP 1L
#define SECCOMP_IOCTL_NOTIF_RECV _IOWR('!', 0, struct seccomp_notif)
#define SECCOMP_IOCTL_NOTIF_SEND _IOWR('!', 1, struct seccomp_notif_resp)
/* As Linux 5.6 has it. Later kernels take this spelling too. */
#define SECCOMP_IOCTL_NOTIF_ID_VALID _IOR('!', 2, uint64_t)
#define SECCOMP_IOCTL_NOTIF_ADDFD _IOW('!', 3, struct seccomp_notif_addfd)
#define SECCOMP_IOCTL_NOTIF_SET_FLAGS _IOW('!', 4, uint64_t)

#define SECCOMP_ADDFD_FLAG_SETFD 1U

#define FALLOC_FL_KEEP_SIZE 1U
#define X32_SYSCALL_BIT 0x40000000U
#define MAX_STEPS 512

/* A machine runs the programs of two ABIs, each with its own numbers. */
typedef enum { X86_64, I386, AARCH64, ARM } Abi;

#ifdef __x86_64__
#define NATIVE X86_64
#define ABI_32 I386
#define AUDIT_ARCH_NATIVE 0xc000003eU
#define AUDIT_ARCH_32 0x40000003U
#else
#define NATIVE AARCH64
#define ABI_32 ARM
#define AUDIT_ARCH_NATIVE 0xc00000b7U
#define AUDIT_ARCH_32 0x40000028U
#endif

#define NONE (-1)

typedef struct {
    const char *name;
    short number[4];
    SyscallKind kind;
    char arguments[5]; /* an Argument for each, in the call's order */
} HeldSyscall;

/* clang-format off */
static const HeldSyscall syscalls[] = {
    /*            x86-64  i386 AArch64 Arm */
    {"execve",      { 59,   11,  221,  11}, EXECS,     {PATH, ARGV, ENVP}},
    {"execveat",    {322,  358,  281, 387}, EXECS,     {AT, PATH, ARGV, ENVP}},

    {"openat",      {257,  295,   56, 322}, OPENS,     {AT, PATH, FLAGS}},
    {"open",        {  2,    5, NONE,   5}, OPENS,     {PATH, FLAGS}},
    {"openat2",     {437,  437,  437, 437}, OPENS,     {AT, PATH, STRUCTURE}},
    {"creat",       { 85,    8, NONE,   8}, TRUNCATES, {PATH}},
    {"truncate",    { 76,   92,   45,  92}, TRUNCATES, {PATH}},
    {"truncate64",  {NONE, 193, NONE, 193}, TRUNCATES, {PATH}},
    {"ftruncate",   { 77,   93,   46,  93}, SHORTENS,  {AT, LENGTH}},
    {"ftruncate64", {NONE, 194, NONE, 194}, SHORTENS,  {AT}},
    {"fallocate",   {285,  324,   47, 352}, SHORTENS,  {AT, FLAGS}},
    {"unlinkat",    {263,  301,   35, 328}, REMOVES,   {AT, PATH}},
    {"unlink",      { 87,   10, NONE,  10}, REMOVES,   {PATH}},
    {"rmdir",       { 84,   40, NONE,  40}, REMOVES,   {PATH}},
    {"rename",      { 82,   38, NONE,  38}, RENAMES,   {OLD_PATH, PATH}},
    {"renameat",    {264,  302,   38, 329}, RENAMES,
                                          {OLD_AT, OLD_PATH, AT, PATH}},
    {"renameat2",   {316,  353,  276, 382}, RENAMES,
                                          {OLD_AT, OLD_PATH, AT, PATH, FLAGS}},
    {"link",        { 86,    9, NONE,   9}, LINKS,     {OLD_PATH, PATH}},
    {"linkat",      {265,  303,   37, 330}, LINKS,
                                          {OLD_AT, OLD_PATH, AT, PATH, FLAGS}},
    {"symlink",     { 88,   83, NONE,  83}, SYMLINKS,  {UNUSED, PATH}},
    {"symlinkat",   {266,  304,   36, 331}, SYMLINKS,  {UNUSED, AT, PATH}},
    {"mkdir",       { 83,   39, NONE,  39}, MAKES_DIR, {PATH}},
    {"mkdirat",     {258,  296,   34, 323}, MAKES_DIR, {AT, PATH}},

    {"io_uring_setup",    {425, 425, 425, 425}, BYPASSES, {UNUSED}},
    {"open_by_handle_at", {304, 342, 265, 371}, BYPASSES, {UNUSED}},

    {"chroot",      {161,   61,   51,  61}, REMOUNTS,  {UNUSED}},
    {"pivot_root",  {155,  217,   41, 218}, REMOUNTS,  {UNUSED}},
    {"mount",       {165,   21,   40,  21}, REMOUNTS,  {UNUSED}},
    {"move_mount",  {429,  429,  429, 429}, REMOUNTS,  {UNUSED}},
    {"umount2",     {166,   52,   39,  52}, REMOUNTS,  {UNUSED}},
    {"setns",       {308,  346,  268, 375}, REMOUNTS,  {UNUSED}},

    {"kill",        { 62,   37,  129,  37}, KILLS,     {AT, FLAGS}},
    {"ptrace",      {101,   26,  117,  26}, TRACES,    {FLAGS, AT}},
    {"prctl",       {157,  172,  167, 172}, HIDES,     {FLAGS}},
    {"rt_sigaction", {13,  174,  134, 174}, SETS_HANDLER, {FLAGS, STRUCTURE}}};
/* clang-format on */

typedef struct {
    struct sock_filter steps[MAX_STEPS];
    int count;
} Filter;

Kernel kernel;
int listener = -1;

static void add(Filter *filter, int code, uint32_t k, int jt, int jf) {
    struct sock_filter *step = &filter->steps[filter->count++];

    step->code = (uint16_t)code;
    step->k = k;
    step->jt = (uint8_t)jt;
    step->jf = (uint8_t)jf;
}

static void load(Filter *filter, size_t offset) {
    add(filter, BPF_LD_W_ABS, (uint32_t)offset, 0, 0);
}

static void give(Filter *filter, uint32_t result) {
    add(filter, BPF_RET, result, 0, 0);
}

static void give_if(Filter *filter, int test, uint32_t k, uint32_t result) {
    add(filter, test, k, 0, 1);
    give(filter, result);
}

static void give_unless(Filter *filter, int test, uint32_t k, uint32_t result) {
    add(filter, test, k, 1, 0);
    give(filter, result);
}

/* The steps from here to end_if() are taken only for this value. */
static int begin_if(Filter *filter, uint32_t k) {
    add(filter, BPF_JEQ, k, 0, 0);
    return filter->count;
}

static void end_if(Filter *filter, int begun) {
    filter->steps[begun - 1].jf = (uint8_t)(filter->count - begun);
}

/* Loads the call's flags, if it has any in a register. Every machine here is
 * little-endian, so their low half comes first. */
static int load_flags(Filter *filter, const HeldSyscall *held) {
    int i;

    for (i = 0; i < COUNT(held->arguments); i++) {
        if (held->arguments[i] == FLAGS) {
            load(filter,
                 offsetof(struct seccomp_data, args) + i * sizeof(uint64_t));
            return 1;
        }
    }
    return 0;
}

static void add_call(Filter *filter, const HeldSyscall *held, Watch watch) {
    if (held->kind == BYPASSES) {
        /* It opens files unseen. Its users fall back, as on an old kernel. */
        give(filter, SECCOMP_RET_ERRNO | ENOSYS);
        return;
    }

    if (load_flags(filter, held)) {
        if (held->kind == HIDES)
            give_unless(filter, BPF_JEQ, PR_SET_DUMPABLE, SECCOMP_RET_ALLOW);
        if (held->kind == TRACES) {
            give_if(filter, BPF_JEQ, PTRACE_ATTACH, SECCOMP_RET_USER_NOTIF);
            give_unless(filter, BPF_JEQ, PTRACE_SEIZE, SECCOMP_RET_ALLOW);
        }
        if (held->kind == KILLS) {
            give_if(filter, BPF_JEQ, SIGTERM, SECCOMP_RET_USER_NOTIF);
            give_unless(filter, BPF_JEQ, SIGKILL, SECCOMP_RET_ALLOW);
        }
        if (held->kind == SETS_HANDLER)
            give_unless(filter, BPF_JEQ, SIGCHLD, SECCOMP_RET_ALLOW);
        if (held->kind == SHORTENS) /* to reserve room loses nothing */
            give_unless(filter, BPF_JSET, ~FALLOC_FL_KEEP_SIZE,
                        SECCOMP_RET_ALLOW);
        if (held->kind == OPENS)
            give_if(filter, BPF_JSET, OPENS_NO_FILE, SECCOMP_RET_ALLOW);
        if (held->kind == OPENS && watch == WATCH_CHANGES)
            give_unless(filter, BPF_JSET, OPENS_TO_CHANGE, SECCOMP_RET_ALLOW);
    }
    give(filter, SECCOMP_RET_USER_NOTIF);
}

static int is_wanted(SyscallKind kind, Watch watch) {
    if (kind == KILLS)
        return watch == WATCH_ALL;
    return watch != WATCH_OFF || kind == EXECS || kind == REMOUNTS ||
           kind == HIDES || kind == TRACES;
}

static void add_abi(Filter *filter, Abi abi, uint32_t arch, Watch watch) {
    int this_abi = begin_if(filter, arch);
    int i;

    load(filter, offsetof(struct seccomp_data, nr));
    if (abi == X86_64) /* x32 has the same arch, and numbers of its own */
        give_if(filter, BPF_JGE, X32_SYSCALL_BIT, SECCOMP_RET_ERRNO | EPERM);

    for (i = 0; i < COUNT(syscalls); i++) {
        const HeldSyscall *held = &syscalls[i];

        if (held->number[abi] != NONE && is_wanted(held->kind, watch)) {
            int this_call = begin_if(filter, held->number[abi]);

            add_call(filter, held, watch);
            end_if(filter, this_call);
        }
    }
    give(filter, SECCOMP_RET_ALLOW);
    end_if(filter, this_abi);
}

/* Without SPEC_ALLOW, older kernels slow the whole process against Spectre. */
static int install(const Filter *filter) {
    long flags = SECCOMP_FILTER_FLAG_NEW_LISTENER;
    struct sock_fprog program;

    flags |= SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    if (kernel.holds_through_signals)
        flags |= SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;

    program.len = (unsigned short)filter->count;
    program.filter = filter->steps;
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
}

/* Caller and supervisor then take turns on one CPU, which makes a held call
 * several times cheaper. */
static int wake_synchronously(int fd) {
    return control(fd, SECCOMP_IOCTL_NOTIF_SET_FLAGS,
                   SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP) == 0;
}

/* A filter cannot be taken off, so one that holds nothing finds out what the
 * kernel can do. To hold every read without a synchronous wake-up would make
 * builds several times slower. And where a signal cuts a held call short, opens
 * would fail. Returns -1 if it can hold no call at all. */
static int probe_kernel(void) {
    Filter filter;
    int fd;

    filter.count = 0;
    give(&filter, SECCOMP_RET_ALLOW);

    kernel.holds_through_signals = 1;
    fd = install(&filter);
    if (fd < 0 && errno == EINVAL) {
        kernel.holds_through_signals = 0;
        fd = install(&filter);
    }

    /* Without privileges, a filter is only for those who forgo setuid. */
    if (fd < 0 && errno == EACCES) {
        kernel.no_setuid = prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0;
        fd = install(&filter);
    }
    if (fd < 0)
        return -1;

    if (!wake_synchronously(fd))
        kernel.watch = kernel.holds_through_signals ? WATCH_CHANGES : WATCH_OFF;
    if (policy.watch > kernel.watch)
        kernel.watch = policy.watch;
    return close(fd); /* a process can have one listener only */
}

/* For this process and all that it starts. Returns the listener, or -1. */
int install_filter(void) {
    Filter filter;
    int fd;

    if (probe_kernel() != 0)
        return -1;

    filter.count = 0;
    load(&filter, offsetof(struct seccomp_data, arch));
    add_abi(&filter, NATIVE, AUDIT_ARCH_NATIVE, kernel.watch);
    add_abi(&filter, ABI_32, AUDIT_ARCH_32, kernel.watch);
    give(&filter, SECCOMP_RET_ERRNO | EPERM);

    fd = install(&filter);
    if (fd >= 0)
        wake_synchronously(fd);
    return fd;
}

static void describe(Syscall *held, const struct seccomp_data *data) {
    Abi abi = held->is_32_bit ? ABI_32 : NATIVE;
    const HeldSyscall *row = syscalls;
    int i;

    while (row->number[abi] != data->nr) /* the filter holds no other */
        row++;
    held->name = row->name;
    held->kind = row->kind;

    held->argument[AT] = (uint64_t)AT_FDCWD;
    held->argument[OLD_AT] = (uint64_t)AT_FDCWD;
    for (i = 0; i < COUNT(row->arguments); i++) {
        uint64_t value = data->args[i];

        if (held->is_32_bit) /* the kernel ignores the upper half */
            value = (uint32_t)value;
        held->argument[(int)row->arguments[i]] = value;
    }
}

/* Returns 0 if the caller has been interrupted meanwhile. */
int receive_syscall(Syscall *held) {
    struct seccomp_notif received;

    memset(&received, 0, sizeof received); /* as the kernel demands */
    if (control(listener, SECCOMP_IOCTL_NOTIF_RECV, &received) != 0)
        return 0;

    memset(held, 0, sizeof *held);
    held->id = received.id;
    held->thread = (pid_t)received.pid;
    held->is_32_bit = received.data.arch != AUDIT_ARCH_NATIVE;
    describe(held, &received.data);
    return 1;
}

/* A thread id can be reused, so what was read of it counts only if this holds.
 */
int is_still_held(const Syscall *held) {
    return control(listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &held->id) == 0;
}

static void answer(const Syscall *held, int result, uint32_t flags) {
    struct seccomp_notif_resp response;

    response.id = held->id;
    response.val = result < 0 ? 0 : result;
    response.error = result < 0 ? result : 0;
    response.flags = flags;
    control(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

/* The one way in which a held call is carried out. */
void continue_syscall(const Syscall *held) {
    answer(held, 0, SECCOMP_USER_NOTIF_FLAG_CONTINUE);
}

/* It returns this, or fails with it if it is a negative errno, and does
 * nothing. */
void end_syscall(const Syscall *held, int result) {
    answer(held, result, 0);
}

/* Gives the caller a copy of our descriptor under that number or, for -1, under
 * a free one that is closed at an exec. Returns its number there, or -1. */
int give_descriptor(const Syscall *held, int fd, int number) {
    struct seccomp_notif_addfd request;

    memset(&request, 0, sizeof request);
    request.id = held->id;
    request.srcfd = (uint32_t)fd;
    if (number < 0) {
        request.newfd_flags = O_CLOEXEC;
    } else {
        request.flags = SECCOMP_ADDFD_FLAG_SETFD;
        request.newfd = (uint32_t)number;
    }
    return (int)control(listener, SECCOMP_IOCTL_NOTIF_ADDFD, &request);
}

#endif
