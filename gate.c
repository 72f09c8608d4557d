/* The gate: reads from a held call what it asks for, puts that to decide(), and
 * answers. continue_syscall() is called in one place, in handle().
 *
 * Every process of the session inherits the filter (seccomp.c), and cannot take
 * it off. It covers or refuses the machine's other ABIs. Without a supervisor,
 * each held call fails with ENOSYS. The kernel reads a call's arguments again
 * when it goes on, so a hostile thread can change them meanwhile. */
#include "session.h"

#ifdef HAS_GATE

/* How long the supervisor may sleep, in milliseconds. */
#define SOON 20
#define WHILE_ASKING 100
#define LATER 500

/* Flags of renameat2, from linux/fs.h. */
#define NOREPLACE 1
#define EXCHANGE 2

/* Most of a build's opens are reads here, where nothing is secret. */
#define SYSTEM_FILES                                                           \
    "/usr/include/* /usr/lib/* /usr/lib64/* /lib/* /lib64/* /usr/share/locale/* /etc/ld.so.cache"

/* A system call on files, as up to four requests, all of which must pass. */
typedef struct {
    Request requests[4];
    int count;
    Request from,
        to; /* the paths that it names; only a rename or link has both */
} FileCall;

static Syscall *waiting; /* for a person */
static int waiting_count;
static int system_has_changed;

/* Refusing. The explanation goes to the caller's standard error, which is where
 * its agent looks. */

/* The text is NULL for a caller that has been told already. */
static void refuse(const Syscall *held, const char *text, int kills) {
    int error = held->kind == EXECS || held->kind == KILLS ? EPERM : EACCES;
    int fd = STDERR_FILENO;
    int is_stopped = 0;

    if (!is_still_held(held))
        return;
    if (text && !write_to_stderr(held->thread, text, 0)) {
        is_stopped = borrow_descriptors(held, error, &fd, 1);
        if (!is_stopped || !write_now(fd, text))
            write_nearby(held->thread, text);
    }

    if (kills && (is_stopped || is_still_held(held)))
        kill(held->thread, SIGKILL);
    if (is_stopped)
        resume_traced(held->thread, 0, !find_relay(held->thread));
    else
        end_syscall(held, -error);
}

/* Shells and wrappers turn EPERM into status 126. An agent would turn it into
 * "spawn EPERM" and drop the explanation, so its child is killed instead. */
static int must_kill(const Request *r) {
    const char *caller = read_link(AT_FDCWD, proc_path(r->thread, "/exe"));
    ProgramClass type = program_class(base_name(or_else(caller, "")));
    const Process *from = r->from;

    if (!caller || type == IS_SHELL || type == IS_WRAPPER ||
        from->children == WRAPPED ||
        (from->children == BENEATH &&
         (!from->shells_are_calls || r->pid == from->pid)))
        return 0;
    return !from->agent || !(from->agent->traits & HANGS_ON_KILL);
}

/* The open succeeds, on a file that has no name. git grep has looked up the
 * size, and would complain of a short read. */
static void give_empty_file(const Syscall *held, const Request *r) {
    int fd = (int)syscall(SYS_memfd_create, "agent-quarantine", 0L);
    struct stat info = {0};
    int theirs = -1;

    if (r->path && equal(r->from->name, "git"))
        stat(r->path, &info);
    if (ftruncate(fd, info.st_size) == 0)
        theirs = give_descriptor(held, fd, -1);
    close(fd);
    end_syscall(held, theirs < 0 ? -EACCES : theirs);
}

/* Masking. A call's standard output and error are swapped while its exec is
 * held. Its agent may stop reading once it has exited, so it is traced, and
 * stays at its exit until all that it printed has been passed on. */

static void finish_relay(Relay *relay) {
    log_masked(relay->call_id, relay->names);
    forget_items(&relay->names);
    if (relay->is_exiting)
        resume_traced(relay->pid, 0, 1);
}

void take_traced_stop(pid_t pid, int status) {
    int is_exiting = status >> 16 == PTRACE_EVENT_EXIT;

    if (is_exiting && find_relay(pid))
        await_drain(find_relay(pid));
    else
        resume_traced(pid, status, is_exiting);
}

static void swap_output(const Syscall *held, Relay *relay) {
    int i;

    for (i = 0; i < 2; i++) {
        if (relay->ends[i] >= 0)
            give_descriptor(held, relay->ends[i], STDOUT_FILENO + i);
        close(relay->ends[i]);
    }
    relay->restarted = 0;
    if (relay->pid != session.wrapped)
        trace_caller(held->thread);
}

/* Returns whether the exec was answered, and will be made again. */
static int mask_output(const Syscall *held, Process *process) {
    int fds[2], is_wanted[2], is_restarted = 0, i;
    Relay *relay;

    for (i = 0; i < 2; i++) {
        is_wanted[i] =
            is_for_model(caller_file(held->thread, STDOUT_FILENO + i));
        fds[i] =
            is_wanted[i] ? copy_of_output(held->thread, STDOUT_FILENO + i) : -1;
    }

    if (((is_wanted[0] && fds[0] < 0) || (is_wanted[1] && fds[1] < 0)) &&
        equal(held->name, "execve")) {
        int borrowed[2] = {STDOUT_FILENO, STDERR_FILENO};

        is_restarted = borrow_descriptors(held, 0, borrowed, 2);
        for (i = 0; i < 2 && is_restarted; i++) {
            if (is_wanted[i] && fds[i] < 0)
                fds[i] = borrowed[i];
            else
                close(borrowed[i]);
        }
    }

    relay = open_relay(fds);
    relay->call_id = process->id;
    relay->pid = held->thread;
    relay->refresh = learn_secret_values;
    relay->on_drained = finish_relay;

    if (!is_restarted) {
        swap_output(held, relay);
        return 0;
    }

    relay->restarted = held->argument[PATH];
    resume_traced(held->thread, 0, 0);
    return 1;
}

/* A shell controls its jobs through its standard error, which must be the
 * terminal that it reads from. */
static void give_terminal_back(const Syscall *held, Process *process) {
    const Relay *relay = find_relay(call_of(process)->pid);

    if (relay && relay->pid && relay->streams[0].is_terminal &&
        equal(caller_file(held->thread, STDERR_FILENO),
              ptsname(relay->streams[0].from)))
        give_descriptor(held, relay->streams[0].to, STDERR_FILENO);
}

/* From here on, a function that returns RUN or WAIT leaves the call held. With
 * any other outcome it has answered the call. */

static Request request_of(const Syscall *held, Operation operation) {
    Request request = {0};

    request.operation = operation;
    request.thread = held->thread;
    request.syscall = held->name;
    return request;
}

/* The one place where the gate asks for a decision. */
static Outcome put_to_decision(Syscall *held, Request *r) {
    Decision decision;

    r->from = process_behind(held->thread);
    r->pid = process_id(held->thread);
    r->asker = decimal(held->thread);
    if (!r->command.cwd)
        r->command.cwd = or_else(caller_directory(held->thread), "/");
    if (!is_still_held(held)) /* its thread id may have been reused */
        return REFUSE;

    decision = decide(r);
    held->question = decision.question;
    if (decision.process && held->kind == KILLS) {
        release_process(decision.process);
    } else if (decision.process) {
        track_process(decision.process, held->thread);
        if (decision.process->is_masked && mask_output(held, decision.process))
            return RESTARTED;
        if (decision.process->wants_terminal)
            give_terminal_back(held, decision.process);
        decision.process->stderr_inode = stderr_inode(held->thread);
    } else if (decision.outcome == EMPTY_FILE) {
        give_empty_file(held, r);
    } else if (decision.outcome == REFUSE && r->operation == OP_RUN &&
               !r->unreadable) {
        refuse(held, decision.text, must_kill(r));
    } else if (decision.outcome == REFUSE) {
        refuse(held,
               r->from->explained & BIT(decision.rule) ? NULL : decision.text,
               0);
        r->from->explained |= BIT(decision.rule);
    }
    return decision.outcome;
}

/* After reading the caller has failed. For a mistake in the call, the kernel
 * would give the same error. */
static Outcome handle_unreadable(Syscall *held) {
    Request request = request_of(held, held->kind == EXECS ? OP_RUN : OP_READ);
    int error = errno;
    long user = proc_number(held->thread, "/status", "Uid", 10);

    if (error == EFAULT || error == E2BIG || error == EBADF) {
        end_syscall(held, -error);
        return REFUSE;
    }

    request.is_other_user = user >= 0 && user != (long)getuid();
    if (error != EPERM && error != EACCES)
        request.unreadable = strerror(error);
    else if (request.is_other_user)
        request.unreadable =
            "it runs as another user, and the guard lacks CAP_SYS_PTRACE";
    else
        request.unreadable =
            "it has hidden its memory; `aq run --intercept shims` needs none";
    return put_to_decision(held, &request);
}

static PathArgument path_argument(const Syscall *held, Argument which,
                                  int follows) {
    PathArgument name = {0};

    name.dir = (int)held->argument[which == PATH ? AT : OLD_AT];
    name.text = caller_text(held, held->argument[which]);
    name.follows = follows;
    return name;
}

/* Commands */

/* A test suite's ~ is not the user's. Only a shell's script can hold one. */
static int read_home(const Syscall *held, Command *command) {
    List environment = {0};

    if (matches(command->path, "*sh") &&
        caller_texts(held, held->argument[ENVP], &environment) != 0)
        return -1;

    while (environment.n && !command->home) {
        const char *entry = shift(&environment);

        if (starts_with(entry, "HOME=/"))
            command->home = entry + strlen("HOME=");
    }
    return 0;
}

static int was_started_by_call(long pid) {
    const Process *process = process_behind((pid_t)pid);

    return process->call && process->call->origin == CALL &&
           process->kind != AGENT;
}

/* Returns -1 if the caller cannot be read. The path stays NULL if there is no
 * such file. A program is known by the name that it was started by, unless that
 * is a name for a descriptor or for the caller's own file. */
static int read_command(const Syscall *held, Command *command) {
    PathArgument name = path_argument(held, PATH, 1);
    Request file = request_of(held, OP_RUN);

    if (!name.text || resolve_path(name, &file) != 0)
        return -1;
    if (file.is_missing)
        return 0;

    command->path = name.text;
    if (!*name.text || one_of(name.text, "/proc/* /dev/fd/*"))
        command->path = file.path;
    else if (*name.text != '/' && name.dir != AT_FDCWD)
        command->path = file.written;
    else if (!strchr(name.text, '/'))
        command->path = concat("./", name.text, "");

    command->session_started = was_started_by_call;
    command->cwd = caller_directory(held->thread);
    if (!command->cwd ||
        caller_texts(held, held->argument[ARGV], &command->argv) != 0)
        return -1;
    if (!command->argv.n)
        push(&command->argv, "");
    return read_home(held, command);
}

/* As in a directory of PATH that is closed to this user. */
static int may_not_run(const char *path) {
    return *path == '/' && !mounts_differ && access(path, X_OK) != 0 &&
           errno == EACCES;
}

static Outcome handle_exec(Syscall *held) {
    /* After any error, dash tries the next directory of PATH. */
    static struct { unsigned long attempt, when; } refused[16];
    int slot = held->thread % COUNT(refused);
    Request request = request_of(held, OP_RUN);
    Process *from = process_behind(held->thread);
    Relay *relay = find_relay(held->thread);
    unsigned long attempt;
    Outcome outcome;

    if (from->is_admitted && from->pid == held->thread) {
        from->is_admitted = 0;
        return RUN;
    }
    if (relay && relay->restarted && relay->restarted == held->argument[PATH]) {
        swap_output(held, relay);
        return RUN;
    }
    if (read_command(held, &request.command) != 0)
        return handle_unreadable(held);

    /* execvp tries each directory of PATH. We answer in the kernel's place, so
     * that a file which appears meanwhile does not run unjudged. */
    if (!request.command.path || may_not_run(request.command.path)) {
        end_syscall(held, request.command.path ? -EACCES : -ENOENT);
        return REFUSE;
    }

    attempt = hash(join(request.command.argv, " "), held->thread);
    if (refused[slot].attempt == attempt &&
        milliseconds() - refused[slot].when < LATER) {
        refuse(held, NULL, 0);
        return REFUSE;
    }

    if (from->children != BENEATH || from->shells_are_calls)
        sweep_processes(); /* so that earlier calls end before this one begins
                            */
    outcome = put_to_decision(held, &request);
    if (outcome == REFUSE) {
        refused[slot].attempt = attempt;
        refused[slot].when = milliseconds();
    }
    return outcome;
}

/* A shell's kill starts no program. Where the call's text left its target
 * unknown, the system call is judged as that command. In an agent's sandbox,
 * with process ids of its own, only the session's can be reached. */
static Outcome handle_kill(Syscall *held) {
    Request request = request_of(held, OP_RUN);
    pid_t target = (pid_t)held->argument[AT];
    const char *ids =
        strstr(text_in_file(proc_path(held->thread, "/status")), "NSpid:");

    if (!process_behind(held->thread)->children_judged_as_calls ||
        split(up_to(or_else(ids, ""), "\n"), "\t").n > 2 ||
        (kill(target, 0) != 0 && errno == ESRCH))
        return RUN;

    request.command.path = "kill";
    request.command.session_started = was_started_by_call;
    request.command.argv =
        list_of("kill", format("-%d", (int)held->argument[FLAGS]),
                format("%ld", (long)target), END);
    return put_to_decision(held, &request);
}

/* Files. The functions that read a call return -1 if the caller cannot be read.
 * What is bound to fail makes no request. */

static void add_request(FileCall *files, Operation operation,
                        const Request *path) {
    if (operation == OP_READ &&
        !(session.watches_reads &&
          (is_about_secret(path) || is_about_log(path))))
        return;
    files->requests[files->count] = *path;
    files->requests[files->count++].operation = operation;
}

static int read_path(const Syscall *held, Argument which, int follows,
                     Request *path) {
    PathArgument name = path_argument(held, which, follows);

    return name.text ? resolve_path(name, path) : -1;
}

/* Such a path needs no resolving, while nobody can have put a link there. */
static int is_system_file(const char *path) {
    return *path == '/' && !mounts_differ && !system_has_changed &&
           one_of(path, SYSTEM_FILES) && !strstr(path, "/.") &&
           !policy.sensitive_paths.n && !is_sensitive(path);
}

/* To open a directory shows only names, and a process knows its own
 * environment. */
static int shows_nothing(const Request *r) {
    return is_directory(r->path) || equal(r->path, "/proc/self/environ") ||
           equal(r->path, proc_path(process_id(r->thread), "/environ"));
}

static int read_open(const Syscall *held, FileCall *files) {
    struct open_how how = {0, 0, 0};
    PathArgument name = path_argument(held, PATH, 1);
    const Request *path = &files->to;
    int flags, mode, must_be_new;

    how.flags = held->argument[FLAGS];
    if (!name.text || (held->argument[STRUCTURE] &&
                       read_memory(held->thread, held->argument[STRUCTURE],
                                   &how, sizeof how) != 0))
        return -1;

    flags = (int)how.flags;
    mode = flags & O_ACCMODE;
    must_be_new = flags & O_CREAT && flags & O_EXCL;
    name.follows = !(flags & O_NOFOLLOW) && !must_be_new;
    name.dir_is_root = (how.resolve & RESOLVE_IN_ROOT) != 0;
    if (flags & OPENS_NO_FILE ||
        (!(flags & OPENS_TO_CHANGE) && !name.dir_is_root &&
         is_system_file(name.text)))
        return 0;
    if (resolve_path(name, &files->to) != 0)
        return -1;

    if (path->is_missing && flags & O_CREAT)
        add_request(files, OP_CREATE, path);
    if (path->is_missing || must_be_new)
        return 0;

    if (mode != O_WRONLY && !(flags & O_TRUNC))
        add_request(files, OP_READ, path);
    if (files->count && shows_nothing(path))
        files->count = 0;

    if (flags & O_TRUNC || (mode != O_RDONLY && !(flags & O_APPEND)))
        add_request(files, OP_OVERWRITE, path);
    else if (mode != O_RDONLY)
        add_request(files, OP_APPEND, path);
    return 0;
}

/* A file that was opened to append can still be cut. Any other was judged when
 * it was opened. */
static int read_shortening(const Syscall *held, FileCall *files) {
    int fd = (int)held->argument[AT];
    long flags = flags_of(held->thread, fd);
    const char *path = caller_file(held->thread, fd);
    struct stat info;

    if (!path)
        return -1;
    files->to.path = files->to.written = path;
    if (flags & O_APPEND && lstat(path, &info) == 0 &&
        (uint64_t)info.st_size > held->argument[LENGTH])
        add_request(files, OP_OVERWRITE, &files->to);
    return 0;
}

/* A secret that gets an ordinary name can be read by that name. */
static void add_new_name(FileCall *files, const Request *from,
                         const Request *to) {
    if (is_sensitive(from->path) && !is_sensitive(to->path))
        add_request(files, OP_READ, from);
}

static int read_two_paths(const Syscall *held, FileCall *files) {
    int flags = (int)held->argument[FLAGS];
    int is_link = held->kind == LINKS;
    const Request *from = &files->from, *to = &files->to;

    if (read_path(held, OLD_PATH, is_link && flags & AT_SYMLINK_FOLLOW,
                  &files->from) != 0 ||
        read_path(held, PATH, 0, &files->to) != 0)
        return -1;
    if ((!is_link && from->is_missing) ||
        ((is_link || flags & NOREPLACE) && !to->is_missing))
        return 0;

    add_new_name(files, from, to);
    if (is_link) {
        add_request(files, OP_CREATE, to);
        return 0;
    }

    if (flags & EXCHANGE)
        add_new_name(files, to, from);
    add_request(files, OP_MOVE, from);
    add_request(files, flags & EXCHANGE ? OP_MOVE : OP_REPLACE, to);
    return 0;
}

static int read_one_path(const Syscall *held, FileCall *files) {
    const Request *path = &files->to;

    if (read_path(held, PATH, held->kind == TRUNCATES, &files->to) != 0)
        return -1;

    if (!path->is_missing && held->kind == TRUNCATES)
        add_request(files, OP_OVERWRITE, path);
    else if (!path->is_missing && held->kind == REMOVES)
        add_request(files, OP_REMOVE, path);
    else if (path->is_missing && held->kind != REMOVES)
        add_request(files, held->kind == MAKES_DIR ? OP_MAKE_DIR : OP_CREATE,
                    path);
    return 0;
}

static int read_file_call(const Syscall *held, FileCall *files) {
    files->count = 0;
    files->from = files->to = request_of(held, OP_READ);

    if (held->kind == OPENS)
        return read_open(held, files);
    if (held->kind == SHORTENS)
        return read_shortening(held, files);
    if (held->kind == RENAMES || held->kind == LINKS)
        return read_two_paths(held, files);
    return read_one_path(held, files);
}

/* The last request of a call is its change, if it makes one. */
static void back_up(const Syscall *held, const FileCall *files) {
    const Request *last = &files->requests[files->count - 1];
    Backup *backup = &call_of(last->from)->backup;

    system_has_changed |= one_of(last->path, SYSTEM_FILES);
    if (held->kind == LINKS)
        before_link(backup, files->from.path, last->path);
    else if (last->operation == OP_MOVE)
        before_exchange(backup, files->from.path, last->path);
    else if (last->operation == OP_REPLACE)
        before_rename(backup, files->from.path, last->path);
    else
        before_change(backup, last->operation, last->path, last->pid);
}

static Outcome handle_files(Syscall *held) {
    FileCall files;
    int i;

    if (read_file_call(held, &files) != 0)
        return handle_unreadable(held);

    for (i = 0; i < files.count; i++) {
        Outcome outcome = put_to_decision(held, &files.requests[i]);

        if (outcome != RUN)
            return outcome;
    }
    if (files.count && files.requests[files.count - 1].operation != OP_READ)
        back_up(held, &files);
    return RUN;
}

/* A signal that comes before we have received a held call fails it with EINTR,
 * unless its handler has SA_RESTART. No program expects that of an open, and
 * SIGCHLD comes often. The flags follow the handler in the kernel's structure.
 */
static void add_restart_flag(const Syscall *held) {
    uint64_t address = held->argument[STRUCTURE] + (held->is_32_bit ? 4 : 8);
    uint32_t flags;

    if (held->argument[STRUCTURE] &&
        read_memory(held->thread, address, &flags, sizeof flags) == 0 &&
        is_still_held(held)) {
        flags |= SA_RESTART;
        write_memory(held->thread, address, &flags, sizeof flags);
    }
}

/* Returns whether the call must wait for a person. */
static int handle(Syscall *held) {
    Mark mark = arena_mark();
    Outcome outcome = RUN; /* for those that are only noted */

    if (held->kind == EXECS)
        outcome = handle_exec(held);
    else if (held->kind == KILLS)
        outcome = handle_kill(held);
    else if (held->kind == REMOUNTS)
        mounts_differ = 1;
    else if (held->kind == HIDES)
        look_before_hiding(held->thread);
    else if (held->kind == TRACES) /* a process can have one tracer only */
        stop_tracing((pid_t)held->argument[AT]);
    else if (held->kind == SETS_HANDLER)
        add_restart_flag(held);
    else
        outcome = handle_files(held);

    if (outcome == RUN)
        continue_syscall(held);
    arena_release(mark);
    return outcome == WAIT;
}

/* A call is judged again only once its answer, or its turn, has come. */
static void tend_waiting(void) {
    int i, kept = 0;

    for (i = 0; i < waiting_count; i++) {
        Syscall *held = &waiting[i];
        const char *asker = decimal(held->thread);

        if (!is_still_held(held))
            drop_question(asker, ABANDONED);
        else if (still_waits(asker, held->question) || handle(held))
            waiting[kept++] = *held;
    }
    waiting_count = kept;
}

/* Takes note of the callers and the processes that have gone. Returns how many
 * processes are left. */
int sweep_gate(void) {
    tend_waiting();
    return sweep_processes();
}

/* One turn of the supervisor's loop. Returns how long the next may be put off:
 * exits are looked for soon after the last call, and then less often. */
int serve_gate(int is_readable) {
    static unsigned long last_call, last_sweep;
    static int process_count;
    unsigned long now = milliseconds();
    Syscall held;

    if (!is_readable || now - last_sweep >= SOON) {
        process_count = sweep_gate();
        last_sweep = now;
    }

    if (is_readable && receive_syscall(&held)) {
        last_call = now;
        if (handle(&held)) {
            waiting = keep(waiting, (waiting_count + 1) * sizeof held);
            waiting[waiting_count++] = held;
        }
    }

    if (waiting_count)
        return WHILE_ASKING;
    if (now - last_call < LATER)
        return SOON;
    return process_count > 1 ? LATER : -1;
}

/* Setting up. After a fork the child calls enter_gate(), and its parent
 * open_gate(), each with its end of a socket pair. */

void enter_gate(int socket) {
    char go = 0;
    int fd;

    if (read(socket, &go, 1) != 1 || !go)
        return;

    fd = install_filter();
    kernel.error = fd < 0 ? errno : 0;
    write_all(socket, (const char *)&kernel, sizeof kernel);
    if (fd >= 0)
        close_after(fd, send_descriptor(socket, fd));
}

/* A filter cannot be taken off, so first see that callers can be read. The
 * child is a copy of us. */
static const char *why_unreadable(pid_t child) {
    Kernel copy;

    if (read_memory(child, (uintptr_t)&kernel, &copy, sizeof copy) != 0)
        return "no process may read another's arguments here; the cause is "
               "kernel.yama.ptrace_scope, or a container's seccomp profile, as in Docker 20.10";

    /* It may be that of another namespace of process ids. */
    if (!equal(read_link(AT_FDCWD, "/proc/self"), decimal(getpid())) ||
        !caller_file(child, AT_FDCWD))
        return "/proc does not show this session's processes";

    /* Letting a held call go on came with 5.5, and cannot be tried. */
    if (syscall(NR_OPENAT2, 0L, 0L, 0L, 0L) < 0 && errno == ENOSYS)
        return "it needs Linux 5.6 with seccomp notifications, which gVisor lacks";
    return NULL;
}

/* Returns why there is no gate, or NULL. */
const char *open_gate(pid_t child, int socket, Watch *watch) {
    const char *cause =
        policy.intercept == INTERCEPT_SHIMS ? "" : why_unreadable(child);
    char go = (char)!cause;

    write_all(socket, &go, 1);
    if (cause)
        return cause;

    must(read(socket, &kernel, sizeof kernel) == sizeof kernel, "start",
         "a process");
    if (kernel.error == EBUSY)
        return "another program already holds these calls, as WSL2 does for mirrored networking";
    if (kernel.error == EINVAL)
        return "the kernel has no seccomp notifications, as under gVisor";
    if (kernel.error)
        return strerror(kernel.error);

    receive_descriptors(socket, &listener, 1);
    errno = EMFILE;
    must(listener >= 0, "open", "the exec gate");
    session.no_setuid = kernel.no_setuid;
    *watch = kernel.watch;
    return NULL;
}

/* The wrapped command has been decided on, so its first exec passes. Returns
 * the listener. */
int admit_to_gate(Process *process, pid_t child) {
    track_process(process, child);
    process->old_image = 0;
    process->is_admitted = 1;
    process->stderr_inode = stderr_inode(child);
    return listener;
}

#else

void enter_gate(int socket) {
    (void)socket;
}

const char *open_gate(pid_t child, int socket, Watch *watch) {
    (void)child, (void)socket, (void)watch;
    return "it needs Linux on x86-64 or AArch64";
}

#endif
