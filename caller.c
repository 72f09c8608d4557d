/* The process behind a held call: its memory, its descriptors, the paths that
 * it names, and its record. A failure gives NULL or -1, and leaves errno. */
#include "session.h"

#ifdef HAS_GATE

#include <elf.h>
#include <sys/resource.h>
#include <sys/user.h>

#define PAGE 4096 /* or a part of one, on machines whose pages are larger */
#define MAX_ARGUMENT_BYTES (8 * MIB) /* more than the kernel would take */
#define SELF "/proc/self"

/* A process id comes round again only after all the others, which takes much
 * longer than this. */
#define ID_IS_SAFE_MS 100

/* Never used for pidfds, so that there is always one to read a caller with. */
#define SPARE_DESCRIPTORS 16

#define RED_ZONE 128 /* below the stack pointer, which x86-64 code may use */
#define SYSCALL_STOP (SIGTRAP | 0x80)
#define trace(request, thread, address, data)                                  \
    syscall(SYS_ptrace, (long)(request), (long)(thread), (long)(address), data)

/* From linux/pidfd.h. */
struct pidfd_info {
    uint64_t mask, cgroupid;
    uint32_t ids[11];
    int32_t exit_code;
};

#define PIDFD_GET_INFO _IOWR(0xff, 11, struct pidfd_info)
#define PIDFD_INFO_EXIT 8U

typedef struct user_regs_struct Registers;

/* What /proc/PID/stat says. All zeros if the process has gone. */
typedef struct {
    pid_t parent, group;
    unsigned long started;
    unsigned long image; /* its addresses, which change with an exec */
} ProcStat;

typedef struct {
    pid_t thread;
    int mounts;      /* the top of its file systems, as a descriptor */
    const char *top; /* where / leads it, from there: "" but for a chroot */
} Root;

/* A message with room for a few descriptors. */
typedef struct {
    struct msghdr header;
    struct iovec body;
    int value;
    size_t rights[CMSG_SPACE(2 * sizeof(int)) / sizeof(size_t)];
} Parcel;

/* Until a process of the session mounts or changes its root, all see what we
 * see, and a path costs three system calls less. */
int mounts_differ;

static Process *processes; /* the latest first */

/* Processes that have hidden themselves, as ssh-agent does, and what was taken
 * from each just before. The oldest makes room, and then cannot be read. */
static struct Hidden {
    pid_t pid;
    int memory;
    char *directory;
} hidden[4];

/* What process_behind() found lately. */
static struct {
    pid_t thread;
    unsigned long when;
    Process *process;
} recent[256];

const char *proc_path(pid_t pid, const char *name) {
    return concat("/proc/", decimal(pid), name);
}

/* A number from a file of /proc that has lines of "NAME: VALUE", or -1. */
long proc_number(pid_t pid, const char *file, const char *name, int base) {
    const char *line =
        strstr(text_in_file(proc_path(pid, file)), concat("\n", name, ":"));

    return line ? strtol(strchr(line, ':') + 1, NULL, base) : -1;
}

/* The id of the process that a thread is part of, or -1 if it has gone. */
pid_t process_id(pid_t thread) {
    /* Signal 0 only asks whether the first thread has this id. */
    if (syscall(SYS_tgkill, (long)thread, (long)thread, 0L) == 0)
        return thread;
    return (pid_t)proc_number(thread, "/status", "Tgid", 10);
}

/* Descriptors */

/* The address is where the parcel will lie when it is used. */
static void pack(Parcel *parcel, char *address, const int *fds, int count) {
    struct cmsghdr *rights = (struct cmsghdr *)parcel->rights;

    memset(parcel, 0, sizeof *parcel);
    parcel->body.iov_base = address + offsetof(Parcel, value);
    parcel->body.iov_len = sizeof parcel->value;
    parcel->header.msg_iov = (void *)(address + offsetof(Parcel, body));
    parcel->header.msg_iovlen = 1;
    parcel->header.msg_control = address + offsetof(Parcel, rights);
    parcel->header.msg_controllen = CMSG_SPACE(count * sizeof *fds);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(count * sizeof *fds);
    memcpy(CMSG_DATA(rights), fds, count * sizeof *fds);
}

/* As SCM_RIGHTS, which containers allow. */
int send_descriptor(int socket, int fd) {
    Parcel parcel;

    pack(&parcel, (char *)&parcel, &fd, 1);
    return sendmsg(socket, &parcel.header, 0) < 0 ? -1 : 0;
}

/* Those that do not come are left as they were. */
void receive_descriptors(int socket, int *fds, int count) {
    Parcel parcel;

    pack(&parcel, (char *)&parcel, fds, count);
    if (recvmsg(socket, &parcel.header, MSG_CMSG_CLOEXEC) > 0)
        memcpy(fds, CMSG_DATA((struct cmsghdr *)parcel.rights),
               count * sizeof *fds);
}

/* A copy of its descriptor. Containers forbid this by default. */
static int take_descriptor(pid_t thread, int fd) {
    int pidfd = (int)syscall(NR_PIDFD_OPEN, (long)process_id(thread), 0L);

    return close_after(pidfd,
                       (int)syscall(NR_PIDFD_GETFD, (long)pidfd, (long)fd, 0L));
}

/* What a descriptor of the caller's is open on. AT_FDCWD is its directory. */
const char *caller_file(pid_t thread, int fd) {
    const char *name =
        fd == AT_FDCWD ? "/cwd" : concat("/fd/", decimal(fd), "");
    const char *path = read_link(AT_FDCWD, proc_path(thread, name));
    int copy;

    if (!path && errno == ENOENT)
        errno = EBADF;
    if (path || errno != EACCES || fd == AT_FDCWD)
        return path;

    /* In Claude's sandbox /proc/PID/fd is closed to us, but a copy can be had.
     */
    copy = take_descriptor(thread, fd);
    if (copy < 0)
        return NULL;
    path = read_link(AT_FDCWD, concat("/proc/self/fd/", decimal(copy), ""));
    close(copy);
    return path;
}

/* Memory */

/* Once a process is not dumpable the kernel shows us nothing of it, but a
 * descriptor for its memory that was opened earlier goes on working. */
void look_before_hiding(pid_t thread) {
    static unsigned next;
    const char *directory = caller_file(thread, AT_FDCWD);
    struct Hidden *entry;

    if (!directory)
        return;

    entry = &hidden[next++ % COUNT(hidden)];
    if (entry->pid)
        close(entry->memory);
    entry->pid = process_id(thread);
    entry->directory = keep_text(entry->directory, directory);
    entry->memory = open(proc_path(entry->pid, "/mem"), O_RDONLY | O_CLOEXEC);
}

static const struct Hidden *find_hidden(pid_t thread) {
    pid_t pid = process_id(thread);
    int i;

    for (i = 0; i < COUNT(hidden); i++)
        if (hidden[i].pid == pid)
            return &hidden[i];

    errno = EPERM;
    return NULL;
}

/* A hidden process may have moved since. That is good enough for an exec, since
 * the program that it starts can be read again. */
const char *caller_directory(pid_t thread) {
    const char *path = caller_file(thread, AT_FDCWD);
    const struct Hidden *entry = path ? NULL : find_hidden(thread);

    return entry ? entry->directory : path;
}

/* These two work in agents' sandboxes, where /proc/PID/mem is closed to us. */
static int move_memory(long number, pid_t thread, uint64_t address, void *bytes,
                       size_t len) {
    struct iovec local, remote;

    local.iov_base = bytes;
    remote.iov_base = (void *)(uintptr_t)address;
    local.iov_len = remote.iov_len = len;
    return syscall(number, (long)thread, &local, 1L, &remote, 1L, 0L) ==
                   (long)len
               ? 0
               : -1;
}

int write_memory(pid_t thread, uint64_t address, void *bytes, size_t len) {
    return move_memory(SYS_process_vm_writev, thread, address, bytes, len);
}

int read_memory(pid_t thread, uint64_t address, void *bytes, size_t len) {
    const struct Hidden *entry;

    if (move_memory(SYS_process_vm_readv, thread, address, bytes, len) == 0)
        return 0;
    if (errno != EPERM)
        return -1;

    entry = find_hidden(thread);
    if (entry && pread(entry->memory, bytes, len, address) == (ssize_t)len)
        return 0;
    errno = EPERM;
    return -1;
}

/* The caller's bytes from an address to the end of its page. The page that was
 * read last is kept, since arguments lie side by side. */
static const char *peek(const Syscall *held, uint64_t address, size_t *len) {
    static uint64_t held_id, held_start;
    static char page[PAGE];
    uint64_t start = address - address % PAGE;

    if (!held_start || held_id != held->id || held_start != start) {
        held_start = 0;
        if (read_memory(held->thread, start, page, PAGE) != 0)
            return NULL;
        held_id = held->id;
        held_start = start;
    }

    *len = PAGE - (address - start);
    return page + (address - start);
}

const char *caller_text(const Syscall *held, uint64_t address) {
    Buf text = {0};

    while (text.len < MAX_ARGUMENT_BYTES) {
        size_t room, len;
        const char *bytes = peek(held, address + text.len, &room);

        if (!bytes)
            return NULL;
        len = strnlen(bytes, room);
        put_n(&text, bytes, len);
        if (len < room)
            return text_of(&text);
    }

    errno = E2BIG;
    return NULL;
}

/* Byte by byte, since a pointer may lie across two pages. */
static int read_pointer(const Syscall *held, uint64_t address, int size,
                        uint64_t *pointer) {
    int i;

    *pointer = 0;
    for (i = 0; i < size; i++) {
        size_t room;
        const char *byte = peek(held, address + i, &room);

        if (!byte)
            return -1;
        *pointer |= (uint64_t)(unsigned char)*byte << (8 * i);
    }
    return 0;
}

/* An array such as argv. Its pointers come first and then the texts, so that
 * each page is read once. */
int caller_texts(const Syscall *held, uint64_t address, List *texts) {
    int size = held->is_32_bit ? 4 : 8;
    Buf pointers = {0};
    uint64_t pointer;
    size_t at, total = 0;

    for (; address && pointers.len < 2 * MAX_ARGUMENT_BYTES; address += size) {
        if (read_pointer(held, address, size, &pointer) != 0)
            return -1;
        if (!pointer)
            break;
        put_n(&pointers, (const char *)&pointer, sizeof pointer);
    }

    for (at = 0; at < pointers.len; at += sizeof pointer) {
        const char *text;

        memcpy(&pointer, pointers.s + at, sizeof pointer);
        text = caller_text(held, pointer);
        if (!text)
            return -1;
        push(texts, text);

        total += strlen(text) + size;
        if (total > MAX_ARGUMENT_BYTES) {
            errno = E2BIG;
            return -1;
        }
    }
    return 0;
}

/* Paths, as the caller sees them: from its directory or one of its descriptors,
 * under its own root and mounts, and with /proc/self meaning itself. */

static int open_root(Root *root, pid_t thread) {
    static int our_mounts = -1;
    const char *top;

    if (our_mounts < 0)
        our_mounts = open("/", O_PATH | O_CLOEXEC);
    root->thread = thread;
    root->mounts = our_mounts;
    root->top = "";
    if (!mounts_differ)
        return root->mounts;

    /* A root that is no directory of ours reads as "/". That of a hidden
     * process cannot be read, and is taken for ours. */
    top = read_link(AT_FDCWD, proc_path(thread, "/root"));
    root->mounts = open(equal(top, "/") ? proc_path(thread, "/root") : "/",
                        O_PATH | O_CLOEXEC);
    if (top && !equal(top, "/"))
        root->top = top;
    return root->mounts;
}

/* A link under /proc/self, which would mean ourselves if we read it. */
static const char *own_link(const Root *root, const char *name, int is_last) {
    errno = EINVAL;
    if (matches(name, "/task/*/*"))
        name = strchr(name + strlen("/task/"), '/');

    /* Its standard streams were opened earlier, and are not opened anew. */
    if (is_last && one_of(name, "/fd/0 /fd/1 /fd/2"))
        return NULL;

    if (starts_with(name, "/fd/"))
        return caller_file(root->thread, atoi(base_name(name)));
    if (equal(name, "/cwd"))
        return caller_file(root->thread, AT_FDCWD);
    if (one_of(name, "/exe /root"))
        return read_link(AT_FDCWD, proc_path(root->thread, name));
    return NULL;
}

static void start_at(Buf *walked, const char *dir) {
    walked->len = 0;
    put(walked, equal(dir, "/") ? "" : dir);
}

/* Whether a link that could not be read may still lead the caller somewhere.
 * Where we may not look, nor may the caller, unless it starts from there. */
static int is_beyond_us(const Root *root, const char *dir, const Buf *walked) {
    if (errno == EACCES && *dir && dir[1])
        return faccessat(root->mounts, dir + 1, F_OK, 0) != 0;
    return errno == ENAMETOOLONG && walked->len >= PATH_MAX;
}

/* Goes name by name from a directory that has no link on its way. */
static int walk(const Root *root, const char *dir, const char *rest,
                int follows, Request *path) {
    const char *self = concat(root->top, SELF, "");
    int links_left = MAX_LINKS;
    Buf walked = {0};

    start_at(&walked, dir);
    for (rest += strspn(rest, "/"); *rest; rest += strspn(rest, "/")) {
        const char *name = up_to(rest, "/");
        const char *own, *target;

        rest += strlen(name);
        if (equal(name, "..") && walked.len && !equal(walked.s, root->top)) {
            drop_last_name(&walked);
            path->is_missing =
                0; /* a directory that was removed has a parent still */
        }
        if (equal(name, ".") || equal(name, ".."))
            continue;

        if (equal(name, "thread-self") && equal(walked.s, dir_name(self)))
            name = "self";
        put(&walked, concat("/", name, ""));
        if (path->is_missing || !links_left)
            continue;

        own = inside(walked.s, self);
        if (own)
            target = own_link(root, own, !*rest);
        else
            target = read_link(root->mounts, walked.s + 1);

        if (!target) { /* EINVAL means: there, and no link */
            path->is_missing = errno == ENOENT || errno == ENOTDIR;
            if (own ? errno != EINVAL && errno != EBADF
                    : is_beyond_us(root, dir, &walked))
                return -1;
            continue;
        }
        if (!*rest && !follows)
            break;

        /* What a descriptor is open on may have no name any more. */
        if (own && !*rest) {
            path->written = path->path = target;
            return 0;
        }

        links_left--;
        drop_last_name(&walked);
        if (*target == '/')
            start_at(&walked, own ? "" : root->top);
        rest = concat(target, rest, "");
    }

    path->path = walked.len ? walked.s : "/";
    return 0;
}

/* Nearly every path has no link on its way, which one call can tell. A missing
 * name before a ".." may be a directory that was removed, and so needs the
 * walk. */
static int has_no_link(const Root *root, const char *whole, int follows,
                       Request *path) {
    struct open_how how = {O_PATH, 0, RESOLVE_NO_SYMLINKS};
    const char *relative = whole + strspn(whole, "/");
    int fd;

    if (!follows)
        how.flags |= O_NOFOLLOW;
    fd = (int)syscall(NR_OPENAT2, (long)root->mounts, relative, &how,
                      sizeof how);
    if (fd >= 0)
        close(fd);
    else if (errno != ENOENT || !*relative || strstr(whole, "/.."))
        return 0;

    path->is_missing = fd < 0;
    return 1;
}

/* Fills in a request's path. Returns -1 if it, or the caller, cannot be read.
 */
int resolve_path(PathArgument name, Request *path) {
    int is_absolute = *name.text == '/';
    const char *dir = "";
    const char *whole;
    int result = 0;
    Root root;

    if (!is_absolute || name.dir_is_root)
        dir = name.dir == AT_FDCWD && path->operation == OP_RUN
                  ? caller_directory(path->thread)
                  : caller_file(path->thread, name.dir);
    if (!dir || open_root(&root, path->thread) < 0)
        return -1;
    if (name.dir_is_root)
        root.top = equal(dir, "/") ? "" : dir;
    if (is_absolute)
        dir = root.top;

    whole = concat(dir, "/", name.text);
    path->written = path->path = clean_path(whole);
    path->is_missing = strlen(name.text) >= PATH_MAX; /* the kernel refuses */

    /* For a single name the walk is one call, and for none it is the descriptor
     * itself that is meant. */
    if (path->is_missing || *root.top || !strchr(name.text, '/') ||
        !has_no_link(&root, whole, name.follows, path))
        result = walk(&root, dir, name.text, name.follows, path);
    return mounts_differ ? close_after(root.mounts, result) : result;
}

/* Records. The gate sees no fork and no exit, so it asks /proc. */

/* A field of /proc/PID/stat, counted from the end of the name in parentheses,
 * which may hold anything. */
static unsigned long stat_field(const char *at, int spaces) {
    for (; at && spaces > 0; spaces--)
        at = strchr(at + 1, ' ');
    return at ? strtoul(at, NULL, 10) : 0;
}

static ProcStat stat_of(pid_t pid) {
    char line[1024] = "";
    int fd = open(proc_path(pid, "/stat"), O_RDONLY);
    const char *fields =
        read(fd, line, sizeof line - 1) > 0 ? strrchr(line, ')') : NULL;
    ProcStat stat;

    close(fd);
    stat.parent = (pid_t)stat_field(fields, 2);
    stat.group = (pid_t)stat_field(fields, 3);
    stat.started = stat_field(fields, 20);
    stat.image = stat_field(fields, 24) + stat_field(fields, 26) +
                 stat_field(fields, 46);
    return stat;
}

/* The record of the program that a process is running, if it has one. A record
 * is made while its exec is still held, and counts once that has succeeded. */
static Process *record_of(pid_t pid, unsigned long now) {
    Process *p;

    for (p = processes; p; p = p->next) {
        if (p->pid != pid || p->has_ended)
            continue;

        if (p->old_image || now - p->checked >= ID_IS_SAFE_MS) {
            ProcStat stat = stat_of(pid);

            if (stat.started != p->started)
                return NULL;
            if (stat.image == p->old_image)
                continue;
            p->old_image = 0;
            p->checked = now;
        }
        return p;
    }
    return NULL;
}

/* An orphan belongs to the call that leads its process group. */
static Process *leader_of(pid_t group) {
    Process *p = processes;

    while (p && p->pid != group)
        p = p->next;
    return p && p->children != WRAPPED && p->children != CALL &&
                   p->kind != AGENT && !p->shells_are_calls
               ? p
               : NULL;
}

static Process *nearest_ancestor(pid_t thread, unsigned long now) {
    pid_t pid = process_id(thread);
    pid_t at;

    for (at = pid; at > 1 && at != session.supervisor;
         at = stat_of(at).parent) {
        Process *process = record_of(at, now);

        if (process)
            return process;
    }
    return leader_of(stat_of(pid).group);
}

/* The program that a thread is running, as far as the gate has seen. */
Process *process_behind(pid_t thread) {
    unsigned long now = milliseconds();
    int slot = thread % COUNT(recent);
    Process *found = recent[slot].process;
    const Process *p = processes;

    if (recent[slot].thread == thread &&
        now - recent[slot].when <= ID_IS_SAFE_MS)
        return found;

    found = nearest_ancestor(thread, now);
    if (!found)
        return unknown_process();

    /* A thread may ask while another's exec is under way, or just before it. */
    while (p != found && !(p->old_image && p->pid == thread))
        p = p->next;
    recent[slot].thread = p == found ? thread : 0;
    recent[slot].when = now;
    recent[slot].process = found;
    return found;
}

static int can_spare(int fd) {
    static struct rlimit limit;

    if (!limit.rlim_cur && getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
        getrlimit(RLIMIT_NOFILE, &limit);
    }
    return (rlim_t)fd + SPARE_DESCRIPTORS < limit.rlim_cur;
}

/* While its exec is still held. The supervisor itself logs how the wrapped
 * command ends. */
void track_process(Process *process, pid_t thread) {
    pid_t pid = process_id(thread);
    ProcStat stat = stat_of(pid);
    Process *earlier;

    for (earlier = processes; earlier; earlier = earlier->next)
        if (earlier->pid == pid && earlier->old_image == stat.image)
            earlier->has_ended = 1; /* its exec failed */

    process->pid = pid;
    process->started = stat.started;
    process->old_image = stat.image;
    process->pidfd =
        processes ? (int)syscall(NR_PIDFD_OPEN, (long)pid, 0L) : -1;
    if (process->pidfd >= 0 && !can_spare(process->pidfd))
        process->pidfd = close_after(process->pidfd, -1);

    process->next = processes;
    processes = process;
    recent[thread % COUNT(recent)].thread = 0;
    recent[pid % COUNT(recent)].thread = 0;
}

/* Signal 0 is not sent. A negative id is a process group's. */
static int is_in_use(pid_t id) {
    return kill(id, 0) == 0 || errno == EPERM;
}

/* From Linux 6.15, a pidfd tells the status once the parent has collected it.
 */
static int status_of(const Process *process) {
    struct pidfd_info info = {0};

    info.mask = PIDFD_INFO_EXIT;
    if (control(process->pidfd, PIDFD_GET_INFO, &info) != 0 ||
        !(info.mask & PIDFD_INFO_EXIT))
        return process->exit_status;
    return exit_status(info.exit_code);
}

/* Logs the exits since the last time, the oldest process first. A record stays
 * while its process group has orphans. Returns how many are left. */
int sweep_processes(void) {
    Process *oldest = NULL;
    Process *p;
    int count = 0;

    while (processes) {
        p = processes;
        processes = p->next;
        p->next = oldest;
        oldest = p;
    }

    while (oldest) {
        p = oldest;
        oldest = p->next;
        if (!p->has_ended && !is_in_use(p->pid))
            end_process(p, status_of(p));
        if (p->has_ended && p->pidfd >= 0)
            p->pidfd = close_after(p->pidfd, -1);

        if (p->has_ended && !is_in_use(-p->pid)) {
            release_process(p);
            memset(recent, 0, sizeof recent);
        } else {
            p->next = processes;
            processes = p;
            count++;
        }
    }
    return count;
}

/* Its standard output and error. Nothing here waits for a reader. */

long flags_of(pid_t thread, int fd) {
    return proc_number(thread, concat("/fdinfo/", decimal(fd), ""), "flags", 8);
}

ino_t stderr_inode(pid_t thread) {
    struct stat info;

    return stat(proc_path(thread, "/fd/2"), &info) == 0 ? info.st_ino : 0;
}

/* Whether it was closed, or its number has since gone to a file of data. Node
 * marks the one that it was given close-on-exec. */
static int has_no_stderr(pid_t thread, long flags) {
    if (flags < 0)
        return errno == ENOENT;
    return (flags & O_ACCMODE) == O_RDONLY ||
           (flags & O_CLOEXEC &&
            stderr_inode(thread) != process_behind(thread)->stderr_inode &&
            process_behind(thread)->stderr_inode);
}

/* Closes the descriptor. Returns whether there was one. If it is full, only the
 * log has the refusal. */
int write_now(int fd, const char *text) {
    size_t len = strnlen(text, PIPE_BUF);

    if (fd < 0)
        return 0;
    if (send(fd, text, len, MSG_DONTWAIT) < 0 && errno == ENOTSOCK &&
        is_ready(fd, POLLOUT, 0))
        write_all(fd, text, len);
    return close_after(fd, 1);
}

/* A pipe or a terminal can be opened anew. A file can too, but unless the
 * caller appends, it would then write over our words from its own offset. */
int write_to_stderr(pid_t thread, const char *text, int even_if_overwritten) {
    long flags = flags_of(thread, STDERR_FILENO);
    const char *link = proc_path(thread, "/fd/2");
    struct stat info;

    if (has_no_stderr(thread, flags))
        return 1;
    if (stat(link, &info) == 0 &&
        (!S_ISREG(info.st_mode) || flags & O_APPEND || even_if_overwritten) &&
        write_now(open(link, O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY),
                  text))
        return 1;
    return write_now(take_descriptor(thread, STDERR_FILENO), text);
}

/* A hidden process mostly shares its standard error with those above it, of
 * which the last is `aq run` itself. */
void write_nearby(pid_t pid, const char *text) {
    pid_t last = getppid();

    while (pid > 1 && !write_to_stderr(pid, text, 0) &&
           !write_to_stderr(pid, text, 1) && pid != last) {
        pid = (pid_t)proc_number(pid, "/status", "PPid", 10);
        if (pid == session.supervisor)
            pid = last;
    }
}

/* A pipe or a terminal that is opened anew need not block. A file must share
 * its offset, unless it is appended to. */
int copy_of_output(pid_t thread, int fd) {
    const char *link = proc_path(thread, concat("/fd/", decimal(fd), ""));
    struct stat info;
    int copy = -1;

    if (stat(link, &info) == 0 &&
        (!S_ISREG(info.st_mode) || flags_of(thread, fd) & O_APPEND))
        copy =
            open(link, O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    return copy >= 0 ? copy : take_descriptor(thread, fd);
}

/* Having the caller send its descriptors. In a container they cannot be taken,
 * and Node gives its children sockets, which cannot be opened anew. */

static void move_registers(int request, pid_t thread, Registers *registers) {
    struct iovec buffer;

    buffer.iov_base = registers;
    buffer.iov_len = sizeof *registers;
    trace(request, thread, NT_PRSTATUS, &buffer);
}

/* Waits until the traced thread stops, and returns its status as waitpid gives
 * it, or 0 if it has died. Collecting the dead is left to the supervisor. */
static int await_stop(pid_t thread) {
    siginfo_t info;

    if (waitid(P_PID, thread, &info, WEXITED | WSTOPPED | WNOWAIT | __WALL) !=
        0)
        return 0;
    return info.si_code == CLD_TRAPPED ? info.si_status << 8 | 0x7f : 0;
}

/* Has a stopped thread go back to the instruction that made its system call,
 * with these in place of its number and first arguments. */
static void rewind_call(pid_t thread, Registers registers, long number, long a,
                        long b, long c) {
#ifdef __x86_64__
    registers.rip -= 2;
    registers.rax = number;
    registers.rdi = a;
    registers.rsi = b;
    registers.rdx = c;
#else
    registers.pc -= 4;
    registers.regs[8] = number;
    registers.regs[0] = a;
    registers.regs[1] = b;
    registers.regs[2] = c;
#endif
    move_registers(PTRACE_SETREGSET, thread, &registers);
}

static void make_call(pid_t thread, Registers registers, long number, long a,
                      long b) {
    int stops = 0; /* one as it enters the kernel, and one as it leaves */

    rewind_call(thread, registers, number, a, b, 0);
    while (stops < 2 && trace(PTRACE_SYSCALL, thread, 0, 0L) == 0)
        stops += WSTOPSIG(await_stop(thread)) == SYSCALL_STOP;
}

/* The message lies in the unused part of its stack, which is then put back:
 * after vfork, a child's small stack may have its parent's data beyond it. */
static void have_caller_send(const Syscall *held, int error, int socket,
                             const int *fds, int count) {
    pid_t thread = held->thread;
    uint64_t all_signals = ~(uint64_t)0;
    uint64_t blocked = 0, address;
    Parcel parcel, before;
    Registers saved;

    move_registers(PTRACE_GETREGSET, thread, &saved);
    trace(PTRACE_GETSIGMASK, thread, sizeof blocked, &blocked);
    trace(PTRACE_SETSIGMASK, thread, sizeof blocked, &all_signals);

#ifdef __x86_64__
    address = saved.rsp - RED_ZONE - sizeof parcel;
#else
    address = saved.sp - sizeof parcel;
#endif
    pack(&parcel, (char *)(uintptr_t)address, fds, count);
    if (read_memory(thread, address, &before, sizeof before) == 0 &&
        write_memory(thread, address, &parcel, sizeof parcel) == 0) {
        make_call(thread, saved, SYS_sendmsg, socket, (long)address);
        write_memory(thread, address, &before, sizeof before);
    }
    make_call(thread, saved, SYS_close, socket, 0);

    if (error)
        move_registers(PTRACE_SETREGSET, thread, &saved);
    else
        rewind_call(thread, saved, SYS_execve, (long)held->argument[PATH],
                    (long)held->argument[ARGV], (long)held->argument[ENVP]);
    trace(PTRACE_SETSIGMASK, thread, sizeof blocked, &blocked);
}

/* From here on it stops for each signal, and before it exits. */
int trace_caller(pid_t thread) {
    return (int)trace(PTRACE_SEIZE, thread, 0,
                      (long)(PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEEXIT));
}

/* Stops the caller as a debugger would, and puts copies of its descriptors, or
 * -1, in the place of their numbers. Once it is resumed, its call has failed
 * with that error or, for 0, is an execve that is made again. Returns 0, with
 * the call still held, if it cannot be stopped. */
int borrow_descriptors(const Syscall *held, int error, int *fds, int count) {
    int pair[2], theirs, i;

    if (held->is_32_bit || !kernel.holds_through_signals ||
        socketpair(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0, pair) != 0)
        return 0;

    trace_caller(held->thread);
    if (trace(PTRACE_INTERRUPT, held->thread, 0, 0L) != 0)
        return close_after(pair[0], close_after(pair[1], 0));

    theirs = close_after(pair[1], give_descriptor(held, pair[1], -1));
    end_syscall(held, error ? -error : -EINTR);
    if (await_stop(held->thread))
        have_caller_send(held, error, theirs, fds, count);

    for (i = 0; i < count; i++)
        fds[i] = -1;
    receive_descriptors(pair[0], fds, count);
    return close_after(pair[0], 1);
}

/* Lets it go on from the stop with that status, as if nobody were tracing it.
 */
void resume_traced(pid_t pid, int status, int detaches) {
    long event = status >> 16;
    long signal_number = event ? 0 : WSTOPSIG(status);

    if (detaches)
        trace(PTRACE_DETACH, pid, 0, signal_number);
    else if (event && WSTOPSIG(status) != SIGTRAP) /* its job is stopped */
        trace(PTRACE_LISTEN, pid, 0, 0L);
    else
        trace(PTRACE_CONT, pid, 0, signal_number);
}

/* Does nothing unless we are tracing it. */
void stop_tracing(pid_t pid) {
    if (trace(PTRACE_INTERRUPT, pid, 0, 0L) == 0)
        resume_traced(pid, await_stop(pid), 1);
}

#endif
