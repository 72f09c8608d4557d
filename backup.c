/* Saves a file before a call changes it, and remembers which files the session
 * has made. A call's journal has a line for each file, which is written only
 * after its bytes. Nothing here refuses: what cannot be saved is logged. */
#include "session.h"

#define LARGE_FILE MIB /* above this, to read or copy a file is not cheap */
#define FILE_LIMIT (100 * MIB)
#define STORE_LIMIT (1024 * MIB)
#define BYTES_BETWEEN_PRUNINGS (32 * MIB)
#define NAMES_IN_EVENT 100
#define MAX_NAMES_MADE 25000
#define MADE_BY_TOOLS "*.o *.pyc *.pyo *.class *.tsbuildinfo *.swp .DS_Store"

/* Where nobody sees a call end, what is written within so many seconds counts
 * as its work. A hook speaks before the command has even started. */
#define SECONDS_AFTER_OPEN 2
#define SECONDS_AFTER_VERDICT 60

/* A file's mark is its maker's number times two, and one more if it holds
 * what was there before the session. A file with no mark is old. */
#define IS_OLD 1
#define NOBODY 2

typedef struct {
    char *path;
    char *failure; /* why it was not saved, or NULL */
    FileState before, after;
    time_t until; /* a later change is not the call's */
    long link;    /* the name of its hard link in the store, or 0 */
    int in_database, was_in_use;
} SavedFile;

typedef struct Journal {
    Backup *backup;
    unsigned long id; /* 0 until it is on disk */
    char *dir;
    int error; /* of a write that failed */
    long size, links;
    SavedFile *files; /* since the last rename that was noted */
    long count;
    Table by_path; /* their positions, from 1 */

    char *moved, *moved_to; /* the latest rename */
    ino_t moving;           /* its inode, until it is known to have happened */

    List made, written, removed, not_kept; /* for the log */
    unsigned long changed, failures;
    int has_undo;
    struct Journal *next;
} Journal;

/* In the order of FileType. */
const char *const file_type_names[] = {"", "absent", "file", "symlink",
                                       "directory"};
const char *const database_endings[DATABASE_FILES] = {"", "-wal", "-shm",
                                                      "-journal"};

static Journal *journals;
static Table marks;

/* Only the journal that was last written has its files open. */
static struct {
    const Journal *journal;
    int lines, data;
} opened;

static struct {
    Table paths;
    unsigned long failures, calls_to_undo;
} totals;

/* The state of a file. No link is followed. */

static const char *exact_time(struct timespec moment) {
    return format("%ld.%09ld", (long)moment.tv_sec, moment.tv_nsec);
}

/* All but the digest of a small file's bytes. */
static FileState state_in(const struct stat *info, const char *path) {
    FileState state = {0};

    state.mode = S_ISLNK(info->st_mode) ? 0 : info->st_mode & 07777;
    if (S_ISDIR(info->st_mode)) {
        state.type = FILE_DIRECTORY;
    } else if (S_ISLNK(info->st_mode)) {
        state.type = FILE_LINK;
        state.digest = hash32(or_else(read_link(AT_FDCWD, path), ""));
    } else if (S_ISREG(info->st_mode)) {
        state.type = FILE_PLAIN;
        state.size = info->st_size;
        state.digest =
            hash32(state.size > LARGE_FILE ? exact_time(info->st_mtim) : "");
    }
    return state;
}

/* Copies the bytes, unless `to` is -1, and completes the state's digest. */
static int read_bytes(const char *path, FileState *state, int to) {
    int fd = open_to_read(path);
    int result;

    if (fd < 0)
        return -1;
    result = copy_bytes(fd, to, state->size,
                        state->size > LARGE_FILE ? NULL : &state->digest);
    state->digest &= 0xffffffffUL;
    return close_after(fd, result);
}

FileState state_of(const char *path) {
    FileState state = {0};
    struct stat info;

    if (lstat(path, &info) == 0)
        state = state_in(&info, path);
    else if (errno == ENOENT || errno == ENOTDIR)
        state.type = FILE_ABSENT;

    if (state.type == FILE_PLAIN && state.size <= LARGE_FILE)
        read_bytes(path, &state, -1);
    return state;
}

int same_state(FileState a, FileState b) {
    return a.type != FILE_OTHER && a.type == b.type && a.mode == b.mode &&
           a.size == b.size && a.digest == b.digest;
}

/* Whether a SQLite database begins at that place in the file. */
int is_database_file(const char *path, off_t offset) {
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic] = "";
    int fd = open_to_read(path);

    if (fd < 0)
        return 0;
    return close_after(fd, pread(fd, start, sizeof start, offset) > 0 &&
                               memcmp(start, magic, sizeof magic) == 0);
}

/* A process that holds one of SQLite's locks on it, -1 if that cannot be named,
 * or 0. In WAL mode, each connection holds one for as long as it is open. */
pid_t database_user(const char *path) {
    struct flock lock = {0};
    int fd = open_to_read(path);

    lock.l_type = F_WRLCK;
    if (close_after(fd, fcntl(fd, F_GETLK, &lock)) != 0 ||
        lock.l_type == F_UNLCK)
        return 0;
    return lock.l_pid > 0 ? lock.l_pid : -1;
}

/* The path without the ending that SQLite gives to a database's other files. */
const char *without_database_ending(const char *path) {
    if (!one_of(path, "*-wal *-shm *-journal"))
        return path;
    return copy_n(path, strrchr(path, '-') - path);
}

/* The store: a directory for each call, named by its number and workspace. */

const char *undo_directory(void) {
    return absolute(place.state, "undo");
}

static unsigned long number_of(const char *dir) {
    return strtoul(base_name(dir), NULL, 10);
}

static int latest_first(const void *a, const void *b) {
    unsigned long first = number_of(*(const char *const *)a);
    unsigned long second = number_of(*(const char *const *)b);

    return (first < second) - (first > second);
}

/* Of the workspaces whose keys match, the latest first. */
List stored_calls(const char *key) {
    List paths = paths_in(undo_directory());
    List calls = {0};
    int i;

    for (i = 0; i < paths.n; i++)
        if (number_of(paths.v[i]) && matches(after_last(paths.v[i], '-'), key))
            push(&calls, paths.v[i]);
    if (calls.n)
        qsort(calls.v, calls.n, sizeof *calls.v, latest_first);
    return calls;
}

/* The store's counters are numbers in hidden files, so that a new call need not
 * list the store. Returns the new value. */
static unsigned long add_to_counter(const char *name, long amount) {
    int fd = open(absolute(undo_directory(), name), O_RDWR | O_CREAT, 0600);
    char digits[24] = "";
    unsigned long value = 0;

    if (flock(fd, LOCK_EX) == 0 && read(fd, digits, 20) >= 0)
        value = strtoul(digits, NULL, 10) + amount;
    lseek(fd, 0, SEEK_SET);
    close_after(fd, write_text(fd, format("%20lu", value)));
    return value;
}

static long size_of_call(const char *dir) {
    List paths = paths_in(dir);
    struct stat info;
    long size = 0;

    while (paths.n)
        if (lstat(shift(&paths), &info) == 0)
            size += info.st_size;
    return size;
}

/* Removes the calls of over a week, and then as many as the limit demands,
 * which the log names. The smallest stay longest, and of those the latest. */
static void prune_calls(const char *spared) {
    List calls = stored_calls("*");
    long *sizes = alloc((calls.n + 1) * sizeof *sizes);
    long total = BYTES_BETWEEN_PRUNINGS;
    long least;
    int i;

    for (i = 0; i < calls.n; i++) {
        if (is_older_than(calls.v[i], 7 * DAY) ||
            is_older_than(absolute(calls.v[i], JOURNAL_FILE), 7 * DAY))
            remove_tree(calls.v[i]);
        sizes[i] = size_of_call(calls.v[i]);
        total += sizes[i];
    }

    for (least = 16 * MIB; least; least /= 16) {
        for (i = calls.n - 1; i >= 0 && total > STORE_LIMIT; i--) {
            Buf event = {0};

            if (sizes[i] < least || equal(spared, calls.v[i]))
                continue;
            remove_tree(calls.v[i]);
            total -= sizes[i];
            sizes[i] = 0;
            json_add_number(&event, "undo_id", number_of(calls.v[i]));
            if (session.id)
                log_event("backup_dropped", &event);
        }
    }
    remove(absolute(undo_directory(), ".added"));
}

static void remove_older(const char *dir, long seconds) {
    List paths = paths_in(dir);
    int i;

    for (i = 0; i < paths.n; i++)
        if (is_older_than(paths.v[i], seconds))
            remove_tree(paths.v[i]);
}

/* Removes all that has expired. The slow part is done once a day. */
void expire_state(void) {
    const char *logs = dir_name(spare_log_directory());
    const char *stamp = absolute(logs, "pruned");
    List workspaces;

    expire_records();
    if (is_older_than(stamp, DAY))
        unlink(stamp);
    if (write_file(stamp, "", O_EXCL, 0600) != 0)
        return;

    prune_calls(NULL);
    remove_older(absolute(place.state, "conversations"), 30 * DAY);
    for (workspaces = paths_in(logs); workspaces.n;)
        remove_older(shift(&workspaces), 90 * DAY);
}

/* Writing a journal */

/* JSON holds only text, so other bytes are spelled as in a URL. */
static void add_bytes(Buf *line, const char *key, const char *bytes) {
    json_add_text(line, key, percent_encoded(or_else(bytes, ""), ""));
}

static const char *relative(const char *path) {
    const char *rest = inside(path, place.workspace);

    return rest ? rest + 1 : path;
}

static void add_state(Buf *line, const char *prefix, FileState state) {
    json_add_text(line, concat(prefix, "type", ""),
                  file_type_names[state.type]);
    json_add_number(line, concat(prefix, "mode", ""), state.mode);
    json_add_number(line, concat(prefix, "size", ""), state.size);
    json_add_number(line, concat(prefix, "digest", ""), state.digest);
}

static void close_files(void) {
    if (opened.journal) {
        close(opened.lines);
        close(opened.data);
    }
    opened.journal = NULL;
}

static void open_files(Journal *journal) {
    int flags = O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC;

    if (opened.journal == journal)
        return;
    close_files();
    opened.journal = journal;
    opened.lines = open(absolute(journal->dir, JOURNAL_FILE), flags, 0600);
    opened.data = open(absolute(journal->dir, DATA_FILE), flags, 0600);
    if (opened.lines < 0 || opened.data < 0)
        journal->error = errno;
}

/* After a torn line, the next would be lost with it. */
static void write_line(Journal *journal, const Buf *line) {
    if (!journal->error)
        open_files(journal);
    if (!journal->error &&
        write_text(opened.lines, concat(json_object(line), "\n", "")) != 0)
        journal->error = errno;
}

/* Makes its directory, unless it has one. A failure is left in its `error`. */
static void start_journal(Journal *journal) {
    const Backup *backup = journal->backup;
    struct timespec now;
    Buf line = {0};

    if (journal->id || journal->error)
        return;
    make_directories(undo_directory());

    do {
        journal->id = add_to_counter(".latest", 1);
        if (journal->id <= 1) { /* a store from 0.3.0 has no counter */
            List calls = stored_calls("*");

            journal->id = calls.n ? number_of(calls.v[0]) + 1 : 1;
            add_to_counter(".latest", (long)journal->id - 1);
        }
        journal->dir =
            keep_text(journal->dir, format("%s/%lu-%s", undo_directory(),
                                           journal->id, workspace_key()));
        journal->error = mkdir(journal->dir, 0700) == 0 ? 0 : errno;
    } while (journal->error == EEXIST);

    clock_gettime(CLOCK_REALTIME, &now);
    json_add_number(&line, "version", 1);
    add_bytes(&line, "workspace", place.workspace);
    add_bytes(&line, "session_id", session.id);
    add_bytes(&line, "command", backup->command);
    json_add_text(&line, "began", exact_time(now));
    json_add_number(&line, "foreseen", backup->foreseen);
    json_add_number(&line, "background", backup->in_background);
    json_add_number(&line, "by_undo", backup->by_undo);
    write_line(journal, &line);
}

static Journal *journal_of(Backup *backup) {
    if (!backup->journal) {
        backup->journal = keep_zeros(sizeof *backup->journal);
        backup->journal->backup = backup;
        backup->journal->next = journals;
        journals = backup->journal;
    }
    return backup->journal;
}

static SavedFile *find_saved(const Journal *journal, const char *path) {
    long position = table_get(&journal->by_path, hash(path, 0));

    if (position && equal(journal->files[position - 1].path, path))
        return &journal->files[position - 1];
    return NULL;
}

static SavedFile *add_saved(Journal *journal, const char *path) {
    SavedFile *file;

    journal->files =
        keep(journal->files, ((journal->count | 63) + 1) * sizeof *file);
    file = memset(&journal->files[journal->count++], 0, sizeof *file);
    file->path = keep_text(NULL, path);
    table_set(&journal->by_path, hash(path, 0), journal->count);
    return file;
}

static const char *link_of(const Journal *journal, const SavedFile *file) {
    return absolute(journal->dir, decimal(file->link));
}

/* Returns why it could not be done, or NULL. A hard link would change with the
 * file, so it serves only where the file is about to lose its one name. */
static const char *store_bytes(Journal *journal, SavedFile *file, Buf *line,
                               const struct stat *info, Operation operation) {
    int may_link = (operation == OP_REMOVE || operation == OP_REPLACE) &&
                   info->st_nlink == 1 && info->st_size > LARGE_FILE;
    struct stat after;
    off_t start;

    if (info->st_size > FILE_LIMIT)
        return "it is larger than 100 MiB";
    if (journal->size + info->st_size > STORE_LIMIT)
        return "the call has filled the store's 1 GiB";
    journal->size += info->st_size;

    file->link = may_link ? ++journal->links : 0;
    if (may_link && link(file->path, link_of(journal, file)) == 0) {
        json_add_text(line, "kept", "hardlink");
        json_add_number(line, "where", file->link);
        return NULL;
    }

    file->link = 0;
    open_files(journal);
    start = lseek(opened.data, 0, SEEK_END);
    if (read_bytes(file->path, &file->before, opened.data) != 0) {
        const char *cause = strerror(errno);

        /* On a full disk, the command needs the room more. */
        if (ftruncate(opened.data, start) != 0)
            journal->error = errno;
        return cause;
    }

    if (file->in_database && (lstat(file->path, &after) != 0 ||
                              is_earlier(info->st_mtim, after.st_mtim)))
        return "it was being written";
    json_add_text(line, "kept", "copy");
    json_add_number(line, "where", start);
    return NULL;
}

static void store_file(Journal *journal, SavedFile *file, Operation operation) {
    const char *failure = NULL;
    struct stat info = {0};
    Buf line = {0};

    start_journal(journal);
    file->before.type = FILE_ABSENT;
    if (lstat(file->path, &info) == 0)
        file->before = state_in(&info, file->path);

    add_bytes(&line, "path", relative(file->path));
    if (!inside(file->path, place.workspace))
        add_bytes(&line, "worktree", worktree_of(file->path));
    if (file->before.type == FILE_OTHER)
        failure = "it is no ordinary file";
    else if (file->before.type != FILE_PLAIN)
        json_add_text(&line, "kept", "copy");
    else if (!journal->error)
        failure = store_bytes(journal, file, &line, &info, operation);

    add_state(&line, "", file->before);
    if (file->before.type == FILE_LINK)
        add_bytes(&line, "target", read_link(AT_FDCWD, file->path));
    json_add_text(&line, "modified", exact_time(info.st_mtim));
    json_add_number(&line, "owner", info.st_uid);
    json_add_number(&line, "group", info.st_gid);
    json_add_text(&line, "until", format("%ld.0", (long)file->until));
    add_bytes(&line, "not_kept", failure);
    write_line(journal, &line);

    if (journal->error)
        failure = strerror(journal->error);
    if (failure)
        file->failure = keep_text(file->failure, failure);
}

/* The end of a call */

static void count_change(Journal *journal, List *names, const char *path) {
    journal->changed++;
    table_set(&totals.paths, hash(path, 0), 1);
    if (names->n < NAMES_IN_EVENT)
        keep_item(names, redact(relative(path)));
}

/* Notes in memory what the call has left of each file. That is not known where
 * someone else may have written it too: long after a call whose end nobody saw,
 * or in a database, which others share. Returns whether any has changed. */
static int look_at_results(Journal *journal) {
    const Backup *backup = journal->backup;
    Mark mark = arena_mark();
    int any = 0;
    long i;

    for (i = 0; i < journal->count; i++) {
        SavedFile *file = &journal->files[i];
        struct stat info;

        file->after = state_of(file->path);
        if (same_state(file->before, file->after))
            continue;

        any = 1;
        if (file->after.type == FILE_ABSENT)
            continue;
        if (file->in_database &&
            (file->was_in_use ||
             database_user(without_database_ending(file->path))))
            file->after.type = FILE_OTHER;
        if ((!backup->is_running || file->in_database) &&
            lstat(file->path, &info) == 0 && info.st_mtime >= file->until)
            file->after.type = FILE_OTHER;
        arena_release(mark);
    }
    return any;
}

static void write_result(Journal *journal, const SavedFile *file, int has_run) {
    int is_gone = has_run && file->after.type == FILE_ABSENT;
    Buf line = {0};

    if (has_run && !is_gone) {
        add_bytes(&line, "path", relative(file->path));
        add_state(&line, "new_", file->after);
        write_line(journal, &line);
    }

    if (has_run && same_state(file->before, file->after)) {
        if (file->link)
            unlink(link_of(journal, file));
        return;
    }

    /* Even a query writes to a database's shared memory. */
    if (file->before.type == FILE_ABSENT ||
        (file->in_database && !is_gone && matches(file->path, "*-shm")))
        return;

    journal->has_undo = 1;
    if (file->before.type != FILE_DIRECTORY)
        count_change(journal, is_gone ? &journal->removed : &journal->written,
                     file->path);
    if (file->failure && journal->failures++ < NAMES_IN_EVENT)
        keep_item(&journal->not_kept,
                  concat(redact(relative(file->path)), ": ", file->failure));
}

/* Until its result is written, a file counts as removed. */
static void write_results(Journal *journal, int has_run) {
    Mark mark = arena_mark();
    long i;

    for (i = 0; i < journal->count; i++) {
        write_result(journal, &journal->files[i], has_run);
        free(journal->files[i].path);
        free(journal->files[i].failure);
        arena_release(mark);
    }
    free(journal->by_path.entries);
    memset(&journal->by_path, 0, sizeof journal->by_path);
    journal->count = 0;
}

/* A rename parts the journal: undo takes back what came after it, then the
 * rename, and then what came before. */
static void write_rename(Journal *journal, const char *now_at) {
    struct stat info = {0};
    Buf line = {0};

    start_journal(journal);
    lstat(now_at, &info);
    add_bytes(&line, "path", relative(journal->moved));
    add_bytes(&line, "moved_to", relative(journal->moved_to));
    add_state(&line, "", state_in(&info, now_at));
    json_add_number(&line, "inode", info.st_ino);
    write_line(journal, &line);
    count_change(journal, &journal->removed, journal->moved);
    journal->has_undo = 1;
}

/* A rename may fail, so it is written only once it is seen to have happened. */
static void confirm_rename(Journal *journal) {
    ino_t inode = journal->moving;
    SavedFile *file;
    struct stat info;

    journal->moving = 0;
    if (!inode || lstat(journal->moved_to, &info) != 0 || info.st_ino != inode)
        return;

    file = find_saved(journal, journal->moved_to);
    if (file)
        file->after = state_of(""); /* absent, once the rename is undone */
    write_results(journal, 1);
    write_rename(journal, journal->moved_to);
}

static void log_changes(Journal *journal, int has_run) {
    Buf event = {0};

    json_add_text(&event, "command", journal->backup->command);
    json_add_number(&event, "call_id", journal->backup->call_id);
    json_add_number(&event, "files", journal->changed);
    json_add_list(&event, "written", journal->written);
    json_add_list(&event, "removed", journal->removed);
    json_add_number(&event, "files_not_kept", journal->failures);
    json_add_list(&event, "not_kept", journal->not_kept);
    json_add_number(&event, "undo_id", journal->id);
    if (!has_run)
        json_add_text(&event, "detail", "named by the command, before it ran");
    if (journal->changed && session.id)
        log_event("files_changed", &event);

    totals.failures += journal->failures;
    totals.calls_to_undo += journal->id != 0;
}

static void free_journal(Journal *journal) {
    Journal **link = &journals;

    while (*link != journal)
        link = &(*link)->next;
    *link = journal->next;
    journal->backup->journal = NULL;

    forget_items(&journal->made);
    forget_items(&journal->written);
    forget_items(&journal->removed);
    forget_items(&journal->not_kept);
    free(journal->files);
    free(journal->dir);
    free(journal->moved);
    free(journal->moved_to);
    free(journal);
}

/* Closes what the call has changed so far, and returns its number in the store,
 * or 0. A hook returns before its command starts, and so finds no change. */
unsigned long finish_backup(Backup *backup) {
    Journal *journal = backup->journal;
    Buf end = {0};
    unsigned long id;
    int has_run, i;

    if (!journal)
        return 0;
    confirm_rename(journal);
    has_run =
        look_at_results(journal) || backup->is_running || !backup->foreseen;
    write_results(journal, has_run);

    for (i = 0; i < journal->made.n; i++) {
        struct stat info;

        if (!has_run ||
            (lstat(journal->made.v[i], &info) == 0 && !S_ISDIR(info.st_mode)))
            count_change(journal, &journal->written, journal->made.v[i]);
    }

    json_add_number(&end, "ended", 1);
    if (journal->id && has_run)
        write_line(journal, &end);
    close_files();

    if (journal->id && !journal->has_undo)
        remove_tree(journal->dir);
    else if (journal->id && (journal->size > LARGE_FILE ||
                             add_to_counter(".added", journal->size + 1024) >
                                 BYTES_BETWEEN_PRUNINGS))
        prune_calls(journal->dir);

    if (!journal->has_undo || journal->error)
        journal->id = 0;
    id = journal->id;
    log_changes(journal, has_run);
    free_journal(journal);
    return id;
}

/* An agent's edits, and what runs in the background, have no end but the next
 * call. */
void finish_backups(int running_too) {
    Journal *journal = journals;

    while (journal) {
        Backup *backup = journal->backup;

        journal = journal->next;
        if (running_too || !backup->is_running)
            finish_backup(backup);
    }
}

/* A line for the end of `aq run`, or "" if no file was changed. */
const char *summary_of_changes(void) {
    if (!totals.paths.count)
        return "";
    return format(
        "aq: %s changed%s%s\n", counted(totals.paths.count, "file"),
        totals.failures ? format(", %lu of them not kept", totals.failures)
                        : "",
        totals.calls_to_undo ? "; see `aq undo --list`, put back with `aq undo`"
                             : "");
}

/* What the session has made */

/* A file is known by its name and its directory's inode, so that its mark
 * follows a rename of the directory. Times would not do: overlayfs renews a
 * file's time of birth at the first write. */
static unsigned long key_for(const char *path) {
    struct stat dir;

    if (stat(dir_name(path), &dir) != 0)
        return hash(path, 0);
    return hash(base_name(path), dir.st_ino * 2654435761UL + dir.st_dev);
}

static long mark_of(const char *path) {
    long mark = table_get(&marks, key_for(path));

    return mark ? mark : NOBODY | IS_OLD;
}

int is_new_file(const char *path) {
    return !(mark_of(path) & IS_OLD);
}

/* With all that is in it. What builds make is not marked, and is no loss. */
int is_new_tree(const char *path) {
    List paths = {0};
    struct stat info;

    if (!is_new_file(path))
        return 0;
    if (lstat(path, &info) == 0 && S_ISDIR(info.st_mode) &&
        !is_build_output(path))
        paths = paths_in(path);
    while (paths.n)
        if (!is_new_tree(shift(&paths)))
            return 0;
    return 1;
}

static long maker_of(Backup *backup) {
    static long latest = NOBODY;

    if (!backup->maker) {
        latest += 2;
        backup->maker = latest;
    }
    return backup->maker;
}

static int was_made_by(Backup *backup, long mark) {
    return (mark & ~IS_OLD) == maker_of(backup);
}

/* A file that only its own name marks as build output may be a person's work
 * all the same, as notes.log or a script named build is. */
int is_worth_saving(const char *path) {
    const char *top = worktree_of(path);
    const char *local = top ? inside(path, top) : NULL;

    if (!policy.undo || !local || !*local || inside(path, place.state) ||
        inside(local, "/" LOG_DIR) || one_of(local, "*/.git */.git/*"))
        return 0;
    if (!is_build_output(path))
        return 1;
    return !is_build_output(dir_name(path)) && !is_directory(path) &&
           !one_of(base_name(path), MADE_BY_TOOLS);
}

/* Builds and caches make many files, whose age nobody asks for. */
static int is_scratch(const char *path) {
    return is_in_workspace(path) ? is_build_output(dir_name(path))
                                 : is_cache(path);
}

/* A name that held an old file stays old, as when an editor replaces it. */
static void mark_as_made(Backup *backup, const char *path, long is_old) {
    unsigned long key;
    long mark;

    if (is_scratch(path))
        return;
    key = key_for(path);
    mark = table_get(&marks, key);
    table_set(&marks, key, maker_of(backup) | (mark & IS_OLD) | is_old);

    if (!was_made_by(backup, mark) && is_worth_saving(path)) {
        Journal *journal = journal_of(backup);

        if (journal->made.n < MAX_NAMES_MADE && !find_saved(journal, path))
            keep_item(&journal->made, path);
    }
}

/* Before a change */

/* A file belongs to one open journal at a time, so that each version of it is
 * saved, and in order. A journal also ends once a person has undone it, or has
 * edited the file between two of the agent's edits. */
static void take_over(Backup *backup, const char *path) {
    Journal *journal = journals;

    while (journal) {
        Journal *next = journal->next;
        const SavedFile *file = find_saved(journal, path);
        struct stat info;
        int ends = file != NULL;

        if (journal->backup == backup)
            ends = (file && !backup->is_running && lstat(path, &info) == 0 &&
                    info.st_mtime >= file->until) ||
                   (journal->id &&
                    access(absolute(journal->dir, UNDONE_FILE), F_OK) == 0);
        if (ends)
            finish_backup(journal->backup);
        journal = next;
    }
}

/* A file is saved once, as the call first found it, unless it still shares its
 * bytes with our hard link because its removal failed. */
static SavedFile *save(Backup *backup, const char *path, Operation operation,
                       int in_database) {
    Journal *journal = journal_of(backup);
    SavedFile *file = find_saved(journal, path);
    int must_store = !file;
    struct stat info;

    if (!file)
        file = add_saved(journal, path);
    file->in_database |= in_database;
    file->until = time(NULL) + (backup->foreseen ? SECONDS_AFTER_VERDICT
                                                 : SECONDS_AFTER_OPEN);

    if (file->link && lstat(link_of(journal, file), &info) == 0 &&
        info.st_nlink > 1) {
        unlink(link_of(journal, file));
        operation = OP_OVERWRITE;
        must_store = 1;
    }
    if (must_store)
        store_file(journal, file, operation);
    return file;
}

/* For `aq undo`, which saves what it replaces. Returns why it could not. */
const char *save_file(Backup *backup, const char *path) {
    return save(backup, path, OP_REPLACE, 0)->failure;
}

/* A database and the files beside it are saved together, the absent ones too.
 * What SQLite does to them while it holds its lock is its own business. */
static void save_database(Backup *backup, const char *database, pid_t pid) {
    pid_t user = database_user(database);
    int i;

    if (pid && user == pid)
        return;
    take_over(backup, database);
    for (i = 0; i < DATABASE_FILES; i++)
        save(backup, concat(database, database_endings[i], ""), OP_OVERWRITE, 1)
            ->was_in_use |= user != 0;
}

/* After a rename, undo must know of a file that takes the old name, and must
 * bring back what was renamed as it was then. */
static void prepare_journal(Backup *backup, const char *path, int is_append) {
    Journal *journal = backup->journal;

    if (!journal)
        return;
    confirm_rename(journal);
    if (!backup->foreseen && (equal(journal->moved, path) ||
                              (equal(journal->moved_to, path) && is_append)))
        save(backup, path, OP_OVERWRITE, 0);
}

/* The pid is the caller's, or 0. */
void before_change(Backup *backup, Operation operation, const char *path,
                   pid_t pid) {
    const char *database = without_database_ending(path);
    int loses_name = operation >= OP_REMOVE;
    unsigned long key;
    struct stat info;
    long mark;

    prepare_journal(backup, path, operation == OP_APPEND);
    if (lstat(path, &info) != 0) {
        mark_as_made(backup, path, 0);
        return;
    }
    if (operation == OP_APPEND || is_scratch(path) ||
        (S_ISDIR(info.st_mode) ? !loses_name
                               : state_in(&info, path).type == FILE_OTHER))
        return;

    key = key_for(path);
    mark = table_get(&marks, key);
    if (was_made_by(backup, mark))
        return;
    if (mark || loses_name)
        table_set(&marks, key, NOBODY | (mark ? mark & IS_OLD : IS_OLD));

    /* After each command, Claude removes what its sandbox made to mount over.
     */
    if (!backup->call_id && mark && !(mark & IS_OLD) &&
        operation == OP_REMOVE && (!info.st_size || S_ISDIR(info.st_mode)))
        return;
    if (!is_worth_saving(path))
        return;

    /* A database is a whole number of pages. */
    if ((database != path || info.st_size % 512 == 0) &&
        is_database_file(database, 0)) {
        save_database(backup, database,
                      loses_name && database == path ? 0 : pid);
    } else {
        take_over(backup, path);
        save(backup, path, operation, 0);
    }
}

/* Saves all in a tree that has a name like the glob, with all that is in it. No
 * link is followed. */
static void save_tree(Backup *backup, const char *path, const char *glob) {
    int is_wanted = fnmatch(glob, base_name(path), 0) == 0;
    struct stat info;
    List paths;
    Mark mark;

    if (!equal(worktree_of(path), path) && !is_worth_saving(path))
        return;
    if (is_wanted)
        before_change(backup, OP_MOVE, path, 0);
    if (lstat(path, &info) != 0 || !S_ISDIR(info.st_mode))
        return;

    paths = paths_in(path);
    mark = arena_mark();
    while (paths.n) {
        save_tree(backup, shift(&paths), is_wanted ? "*" : glob);
        arena_release(mark);
    }
}

static Journal *note_rename(Backup *backup, const char *from, const char *to) {
    Journal *journal = journal_of(backup);

    journal->moved = keep_text(journal->moved, from);
    journal->moved_to = keep_text(journal->moved_to, to);
    return journal;
}

/* A small file is simply saved, and so is what leaves the workspace. For a
 * directory or a large file a note will do. */
void before_rename(Backup *backup, const char *from, const char *to) {
    long mark = mark_of(from);
    int is_ours = was_made_by(backup, mark);
    int stays = is_worth_saving(from) && is_worth_saving(to);
    struct stat info = {0};
    int is_free = lstat(to, &info) != 0;

    prepare_journal(backup, to, 0);
    if (!is_free)
        before_change(backup, OP_REPLACE, to, 0);
    lstat(from, &info);

    if (stays && !is_ours &&
        (S_ISDIR(info.st_mode) ||
         (info.st_size > LARGE_FILE && !is_database_file(from, 0)))) {
        Journal *journal = note_rename(backup, from, to);

        journal->moving = info.st_ino;
        look_at_results(journal);
    } else {
        if (!(stays && is_ours))
            save_tree(backup, from, "*");

        /* What it holds is saved already, or is the call's own work. */
        if (is_free && (stays || is_ours)) {
            if (stays && (!is_ours || mark & IS_OLD))
                save(backup, to, OP_CREATE,
                     0); /* so that undo frees the name */
            mark_as_made(backup, to, mark & IS_OLD);
            return;
        }
    }

    if (!is_ours && (is_free || mark & IS_OLD) &&
        !was_made_by(backup, mark_of(to)))
        table_set(&marks, key_for(to), NOBODY | (mark & IS_OLD));
    else if (mark & IS_OLD)
        table_set(&marks, key_for(to), mark_of(to) | IS_OLD);
}

/* Two files change places. Each is then as old as either was. */
void before_exchange(Backup *backup, const char *a, const char *b) {
    long mark = NOBODY | ((mark_of(a) | mark_of(b)) & IS_OLD);

    save_tree(backup, a, "*");
    save_tree(backup, b, "*");
    table_set(&marks, key_for(a), mark);
    table_set(&marks, key_for(b), mark);
}

/* A new name for an old file is old. */
void before_link(Backup *backup, const char *from, const char *to) {
    prepare_journal(backup, to, 0);
    if (is_new_file(from) || access(from, F_OK) != 0)
        mark_as_made(backup, to, 0);
    else
        table_set(&marks, key_for(to), NOBODY | IS_OLD);
}

/* Without the watch, the paths that the judge foresaw are all that is known. */
void before_unwatched_command(Backup *backup, const Verdict *verdict) {
    List paths = verdict->changes;
    List renames = verdict->renames;

    backup->foreseen = 1;
    while (policy.undo && renames.n) {
        const char *from = shift(&renames);

        write_rename(note_rename(backup, from, shift(&renames)), from);
    }

    while (paths.n) {
        const char *path = shift(&paths);
        const char *gap = strstr(path, "//");

        if (gap)
            save_tree(backup, copy_n(path, gap - path), gap + strlen("//"));
        else
            save_tree(backup, path, "*");
    }
}
