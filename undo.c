/* `aq undo`: reads a call's journal and puts its files back. It loses nothing,
 * since what it replaces is saved first. It follows no link, so it writes only
 * in the workspace and its repository's other worktrees. */
#include "session.h"

#define NAMES_SHOWN 10
#define COMMAND_SHOWN 200

/* A file is written under this name, and then takes its own in one step. */
#define UNFINISHED ".aq-undo-unfinished"

typedef enum {
    ALREADY_THERE,
    RESTORED,
    NOT_RESTORABLE, /* it was not saved, or what was saved is damaged */
    LEFT_AS_CHANGED,
    LEFT_AFTER_ERROR
} Result;

typedef struct {
    const char *path;     /* absolute */
    const char *moved_to; /* if the entry is the note of a rename */
    const Tree *line;
    FileState before, after;
    int step; /* a rename has one of its own, between those of other entries */
    int in_database;
    Result result;
    const char *cause;
} Entry;

typedef struct {
    const char *dir;
    const Tree *heading;
    const char *damage; /* the first that reading it met, or NULL */
    int has_ended;
    List worktrees; /* in which it saved files, and which may since have gone */
    Entry **entries;
    long count;
    Table by_path; /* their positions, from 1 */
} StoredCall;

static int forced;
static Backup replaced;

/* Reading a journal */

static const char *bytes_at(const Tree *line, const char *key) {
    return percent_decoded(text_at(line, key));
}

static struct timespec time_at(const Tree *line, const char *key) {
    struct timespec moment;

    moment.tv_sec = atol(text_at(line, key));
    moment.tv_nsec = atol(after_last(text_at(line, key), '.'));
    return moment;
}

static FileState state_at(const Tree *line, const char *prefix) {
    const char *type = text_at(line, concat(prefix, "type", ""));
    FileState state;

    state.type = FILE_DIRECTORY;
    while (state.type != FILE_OTHER &&
           !equal(type, file_type_names[state.type]))
        state.type--;
    state.mode = number_at(line, concat(prefix, "mode", ""));
    state.size = number_at(line, concat(prefix, "size", ""));
    state.digest = number_at(line, concat(prefix, "digest", ""));
    return state;
}

/* NULL unless it lies in a worktree, however the line came there. */
static const char *path_at(const StoredCall *call, const Tree *line,
                           const char *key) {
    const char *path = absolute(place.workspace, bytes_at(line, key));
    int is_ours = is_in_workspace(path);
    int i;

    for (i = 0; i < call->worktrees.n; i++)
        is_ours |= inside(path, call->worktrees.v[i]) != NULL;
    return is_ours && equal(clean_path(path), path) ? path : NULL;
}

/* A new one is of a file that was absent, and still is. */
static Entry *entry_for(StoredCall *call, const char *path, int step) {
    long position = table_get(&call->by_path, hash(path, step));
    Entry *entry;

    if (position && equal(call->entries[position - 1]->path, path))
        return call->entries[position - 1];

    entry = alloc(sizeof *entry);
    entry->path = path;
    entry->step = step;
    entry->before.type = entry->after.type = FILE_ABSENT;
    call->entries =
        keep(call->entries, ((call->count | 63) + 1) * sizeof(Entry *));
    call->entries[call->count++] = entry;
    table_set(&call->by_path, hash(path, step), call->count);
    return entry;
}

/* Returns whether the line is sound. */
static int take_line(StoredCall *call, const Tree *line, int *step) {
    const char *path = path_at(call, line, "path");
    const char *moved_to = path_at(call, line, "moved_to");
    Entry *entry;

    call->has_ended |= number_at(line, "ended") != 0;
    if (member(line, "version ended")->key)
        return 1;
    if (!path || (member(line, "moved_to")->key && !moved_to))
        return 0;

    entry = entry_for(call, path, moved_to ? *step + 1 : *step);
    entry->moved_to = moved_to;
    *step += moved_to ? 2 : 0;
    if (member(line, "type")->key) {
        entry->line = line;
        entry->before = state_at(line, "");
    }
    if (member(line, "new_type")->key || !member(line, "type")->key)
        entry->after = state_at(line, "new_");
    return entry->line != NULL;
}

/* Returns the last step. A damaged line costs no other. */
static int read_journal(StoredCall *call) {
    const char *file = absolute(call->dir, JOURNAL_FILE);
    const char *text = read_file(file, 1024 * MIB, DROP_NUL);
    int number, step = 0;

    if (!text && errno != ENOENT)
        call->damage = concat(file, " cannot be read", "");

    for (number = 1; text && *text; number++, text = next_line(text)) {
        const Tree *line = json_parse(up_to(text, "\n"), JSON_STRICT, NULL);

        if (member(line, "version")->key) {
            call->heading = line;
            if (!equal(text_at(line, "version"), "1"))
                call->damage =
                    concat(file, " is in the format of a later version", "");
            else if (!equal(bytes_at(line, "workspace"), place.workspace))
                call->damage = concat(file, " is of another workspace", "");
            if (call->damage && number == 1)
                break;
        }
        if (*text_at(line, "worktree"))
            push_once(&call->worktrees, bytes_at(line, "worktree"));
        if (!take_line(call, line, &step) && !call->damage)
            call->damage = format("%s is damaged at line %d", file, number);
    }
    return step;
}

/* Where no end was noted, the next call that saved the file shows what this one
 * had left. Failing that, the workspace does. */
static void infer_result(Entry *entry, const Entry *next) {
    struct stat info = {0};

    lstat(entry->path, &info);
    entry->after = next->line ? next->before : state_of(entry->path);
    if (next->line)
        info.st_mtim = time_at(next->line, "modified");
    if (!same_state(entry->before, entry->after) &&
        is_earlier(time_at(entry->line, "until"), info.st_mtim))
        entry->after.type = FILE_OTHER;
}

/* The calls must be read from the latest back, without a gap. */
static StoredCall *read_call(const char *dir) {
    static StoredCall later; /* each file as the nearest later call found it */
    StoredCall *call = alloc(sizeof *call);
    int last_step;
    long i;

    call->dir = dir;
    last_step = read_journal(call);
    for (i = call->count - 1; i >= 0; i--) {
        Entry *entry = call->entries[i];
        Entry *next = entry_for(&later, entry->path, 0);

        if (!call->has_ended && entry->step == last_step)
            infer_result(entry, next);
        *next = *entry;
    }
    return call;
}

static int is_back_in_place(const Entry *rename) {
    struct stat info;

    return lstat(rename->path, &info) == 0 &&
           info.st_ino == number_at(rename->line, "inode");
}

static int was_changed(const Entry *entry) {
    return entry->in_database || !same_state(entry->before, entry->after);
}

static int has_changes(const StoredCall *call) {
    long i;

    for (i = 0; i < call->count; i++) {
        const Entry *entry = call->entries[i];

        /* A hook notes a rename that may never happen. */
        if (entry->moved_to && !call->has_ended && is_back_in_place(entry))
            continue;
        if (was_changed(entry))
            return 1;
    }
    return call->damage != NULL;
}

static int is_undone(const StoredCall *call) {
    return access(absolute(call->dir, UNDONE_FILE), F_OK) == 0;
}

static const char *id_of(const StoredCall *call) {
    return up_to(base_name(call->dir), "-");
}

/* The call with that id or, for NULL, the latest that is still to be undone.
 * What a server in the background does comes after all calls, and to take back
 * an undo needs its id. */
static StoredCall *find_call(const char *id) {
    List dirs = stored_calls(workspace_key());
    StoredCall *background = NULL;

    while (dirs.n) {
        StoredCall *call = read_call(shift(&dirs));

        if (equal(id, id_of(call)))
            return call;
        if (id || number_at(call->heading, "by_undo") || is_undone(call) ||
            !has_changes(call))
            continue;
        if (!number_at(call->heading, "background"))
            return call;
        if (!background)
            background = call;
    }

    if (id)
        die(format("no call %s is kept for %s; `aq undo --list` shows them", id,
                   place.workspace));
    return background;
}

/* Putting one file back */

static void conclude(Entry *entry, Result result, const char *cause) {
    entry->result = result;
    entry->cause = cause;
}

static void conclude_by(Entry *entry, int worked) {
    if (worked)
        entry->result = RESTORED;
    else if (errno == ELOOP || errno == ENOTDIR)
        conclude(entry, LEFT_AFTER_ERROR, "a link or a file is on its way");
    else
        conclude(entry, LEFT_AFTER_ERROR, strerror(errno));
}

/* Opens a directory, and makes it where it is missing. */
static int open_directory(const char *path) {
    if (equal(worktree_of(path), path) ||
        (!is_in_workspace(path) && equal(real_file(path), path) &&
         is_directory(path)))
        return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    return enter_directory(open_directory(dir_name(path)), base_name(path),
                           0777);
}

static const char *saved_bytes(const StoredCall *call, const Entry *entry,
                               off_t *start) {
    int is_copy = equal(text_at(entry->line, "kept"), "copy");
    unsigned long where = number_at(entry->line, "where");

    *start = is_copy ? where : 0;
    return absolute(call->dir, is_copy ? DATA_FILE : decimal(where));
}

/* Why what was saved cannot be trusted, or NULL. A process that had a file open
 * can go on writing to our hard link. */
static const char *flaw_of(const StoredCall *call, const Entry *entry) {
    const char *kept = text_at(entry->line, "kept");
    int is_small = entry->before.size <= MIB;
    unsigned long sum = hash("", 0);
    off_t start;
    const char *file = saved_bytes(call, entry, &start);
    int fd, is_sound;

    if (entry->before.type == FILE_ABSENT)
        return NULL;
    if (equal(kept, "length"))
        return "only its length was kept, and that does not prove its bytes";
    if (!one_of(kept, "copy link hardlink"))
        return concat("it was not kept: ", bytes_at(entry->line, "not_kept"),
                      "");
    if (entry->before.type != FILE_PLAIN)
        return NULL;

    fd = open_to_read(file);
    is_sound =
        lseek(fd, start, SEEK_SET) == start &&
        copy_bytes(fd, -1, entry->before.size, is_small ? &sum : NULL) == 0;
    close(fd);
    if (is_small)
        is_sound &= (sum & 0xffffffffUL) == entry->before.digest;
    else if (equal(kept, "hardlink"))
        is_sound &= state_of(file).digest == entry->before.digest;
    else if (equal(kept, "link"))
        is_sound &= state_of(file).size == entry->before.size;
    return is_sound ? NULL : "what was kept of it is damaged";
}

/* Only root can give a file away, and for anyone else it is theirs already. */
static int set_attributes(int fd, const Entry *entry) {
    mode_t mode = (mode_t)entry->before.mode;
    struct timespec times[2];

    if (fchown(fd, (uid_t)number_at(entry->line, "owner"),
               (gid_t)number_at(entry->line, "group")) != 0)
        mode &= ~(mode_t)(S_ISUID | S_ISGID);
    times[0] = times[1] = time_at(entry->line, "modified");
    return fchmod(fd, mode) == 0 ? futimens(fd, times) : -1;
}

static int write_unfinished(const StoredCall *call, const Entry *entry,
                            int dir) {
    off_t start;
    int from, to, result;

    unlinkat(dir, UNFINISHED, 0);
    if (entry->before.type == FILE_LINK)
        return symlinkat(bytes_at(entry->line, "target"), dir, UNFINISHED);

    to = openat(dir, UNFINISHED, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (to < 0)
        return -1;
    from = open_to_read(saved_bytes(call, entry, &start));
    lseek(from, start, SEEK_SET);
    result = close_after(from, copy_bytes(from, to, entry->before.size, NULL));
    if (result == 0)
        result = set_attributes(to, entry);
    return close(to) == 0 ? result : -1;
}

/* Saves what has the entry's name. A directory with anything in it is renamed
 * instead. Returns whether the name may now be taken. */
static int make_way(Entry *entry, int dir, FileType now) {
    const char *name = base_name(entry->path);
    const char *text;

    if (now == FILE_DIRECTORY && names_in(entry->path).n) {
        text = concat(name, ".before-undo-", random_hex());
        entry->cause = concat("the directory in its place is now ", text, "");
        conclude_by(entry, renameat(dir, name, dir, text) == 0);
        return entry->result == RESTORED;
    }

    text = now == FILE_ABSENT ? NULL : save_file(&replaced, entry->path);
    if (text)
        conclude(entry, LEFT_AFTER_ERROR,
                 concat("what is there cannot be kept: ", text, ""));
    else if (now == FILE_DIRECTORY)
        unlinkat(dir, name, AT_REMOVEDIR);
    return !text;
}

/* A directory stays writable until all that belongs in it is back. */
static void put_back(const StoredCall *call, Entry *entry, int dir) {
    const char *name = base_name(entry->path);
    FileType type = entry->before.type;

    if (type == FILE_PLAIN || type == FILE_LINK) {
        conclude_by(entry, write_unfinished(call, entry, dir) == 0 &&
                               renameat(dir, UNFINISHED, dir, name) == 0);
        unlinkat(dir, UNFINISHED, 0);
    } else {
        conclude_by(
            entry, (unlinkat(dir, name, 0) == 0 || errno == ENOENT) &&
                       (type == FILE_ABSENT ||
                        mkdirat(dir, name, entry->before.mode | S_IRWXU) == 0));
    }
}

static void restore_file(const StoredCall *call, Entry *entry, int dir) {
    FileState now = state_of(entry->path);
    int may_replace = forced || same_state(entry->after, now);
    const char *flaw = flaw_of(call, entry);

    if (same_state(entry->before, now))
        return;

    if (flaw)
        conclude(entry, NOT_RESTORABLE, flaw);
    else if (now.type == FILE_DIRECTORY && entry->before.type == FILE_DIRECTORY)
        entry->result = may_replace ? RESTORED : ALREADY_THERE;
    else if (now.type == FILE_DIRECTORY && entry->before.type != FILE_ABSENT &&
             !forced && names_in(entry->path).n)
        conclude(entry, LEFT_AS_CHANGED, "a directory is in its place");
    else if (!may_replace)
        conclude(entry, LEFT_AS_CHANGED, "it has changed since");
    else if (make_way(entry, dir, now.type))
        put_back(call, entry, dir);
}

static void rename_back(Entry *entry, int dir) {
    FileState there = state_of(entry->moved_to);
    FileType here = state_of(entry->path).type;
    int from;

    if (is_back_in_place(entry) && there.type == FILE_ABSENT)
        return;
    if (there.type != entry->before.type) {
        if (!is_back_in_place(entry))
            conclude(entry, LEFT_AFTER_ERROR,
                     concat("it is no longer at ", entry->moved_to, ""));
        return;
    }

    if (!forced && here != FILE_ABSENT) {
        conclude(entry, LEFT_AS_CHANGED, "something else is in its place");
    } else if (!forced && there.digest != entry->before.digest) {
        conclude(entry, LEFT_AS_CHANGED, "it has changed since");
    } else if (make_way(entry, dir, here)) {
        from = open_directory(dir_name(entry->moved_to));
        conclude_by(entry,
                    from >= 0 && renameat(from, base_name(entry->moved_to), dir,
                                          base_name(entry->path)) == 0);
        close(from);
        if (there.digest != entry->before.digest && !entry->cause)
            entry->cause = "with what was written to it since";
    }
}

/* Putting a call back */

/* A database and the files beside it come back together or not at all, and
 * never while a process has it open. */
static void check_database(StoredCall *call, const Entry *entry) {
    const char *path = without_database_ending(entry->path);
    Entry *database = entry_for(call, path, entry->step);
    Entry whole = {0};
    off_t start;
    const char *saved = saved_bytes(call, database, &start);
    int i;

    if (!is_database_file(path, 0) &&
        (path == entry->path || !flaw_of(call, database)) &&
        (database->before.type != FILE_PLAIN ||
         !is_database_file(saved, start)))
        return;

    for (i = 0; i < DATABASE_FILES; i++) {
        const Entry *part =
            entry_for(call, concat(path, database_endings[i], ""), entry->step);
        FileState now = state_of(part->path);

        if (flaw_of(call, part) || !database->line)
            conclude(&whole, NOT_RESTORABLE, "its database was not kept whole");
        else if (!whole.cause && !forced && !same_state(part->after, now) &&
                 !same_state(part->before, now))
            conclude(&whole, LEFT_AS_CHANGED,
                     "others may have written to its database");
    }
    if (database_user(path))
        conclude(&whole, LEFT_AFTER_ERROR, "its database is in use");

    for (i = 0; i < DATABASE_FILES; i++) {
        Entry *part =
            entry_for(call, concat(path, database_endings[i], ""), entry->step);

        part->in_database = 1;
        conclude(part, whole.result, whole.cause);
    }
}

/* The latest step first, and a directory before what is in it. */
static int in_order(const void *left, const void *right) {
    const Entry *a = *(Entry *const *)left;
    const Entry *b = *(Entry *const *)right;

    return a->step != b->step ? b->step - a->step : strcmp(a->path, b->path);
}

static void sort_entries(StoredCall *call) {
    if (call->count)
        qsort(call->entries, call->count, sizeof(Entry *), in_order);
}

static void print_entry(const char *verb, const Entry *entry,
                        const char *remark) {
    const char *name = inside(entry->path, place.workspace);

    printf("    %s %s%s%s%s\n", verb, printable(name ? name + 1 : entry->path),
           entry->before.type == FILE_DIRECTORY ? "/" : "", remark ? ": " : "",
           printable(or_else(remark, "")));
}

static void print_heading(const char *lead, const StoredCall *call) {
    printf(
        "%s%s  %s  %s%s\n", lead, id_of(call),
        timestamp_of(time_at(call->heading, "began").tv_sec),
        printable(shorten(bytes_at(call->heading, "command"), COMMAND_SHOWN)),
        !*lead && is_undone(call) ? "  (undone)" : "");
}

static void print_remarks(const StoredCall *call) {
    if (call->damage)
        printf("    skipped: %s\n", printable(call->damage));
    if (number_at(call->heading, "foreseen"))
        puts("    (no watch saw this call: this may not be all)");
}

static void restore_entry(const StoredCall *call, Entry *entry, long *tally) {
    static const char *const verbs[] = {"", "restored", "skipped", "left",
                                        "left"};
    int dir = entry->cause ? -1 : open_directory(dir_name(entry->path));

    if (dir >= 0 && entry->moved_to)
        rename_back(entry, dir);
    else if (dir >= 0)
        restore_file(call, entry, dir);
    else if (!entry->cause)
        conclude_by(entry, 0);
    close(dir);

    if (entry->before.type == FILE_ABSENT &&
        (entry->in_database || !entry->cause) &&
        entry->result != LEFT_AFTER_ERROR)
        return;
    if (entry->cause ||
        (entry->result == RESTORED && tally[RESTORED] < NAMES_SHOWN))
        print_entry(verbs[entry->result], entry, entry->cause);
    tally[entry->result]++;
}

/* Restores the entries of one step, and returns where the next begins. */
static long restore_step(const StoredCall *call, long first, long *tally) {
    long end, i;

    for (end = first; end < call->count &&
                      call->entries[end]->step == call->entries[first]->step;
         end++)
        if (was_changed(call->entries[end]))
            restore_entry(call, call->entries[end], tally);

    for (i = end - 1; i >= first; i--) {
        const Entry *entry = call->entries[i];

        if (entry->result == RESTORED && entry->before.type == FILE_DIRECTORY &&
            !entry->moved_to) {
            int fd = open_directory(entry->path);

            close_after(fd, set_attributes(fd, entry));
        }
    }
    return end;
}

/* A call is done with once nothing is left that another try could put back. */
static int undo_call(StoredCall *call) {
    const char *mark = absolute(call->dir, UNDONE_FILE);
    long tally[LEFT_AFTER_ERROR + 1] = {0};
    unsigned long kept_as;
    long i, left;

    replaced.by_undo = replaced.is_running = 1;
    replaced.command = keep_text(NULL, concat("aq undo ", id_of(call), ""));
    print_heading("Undoing ", call);

    for (i = 0; i < call->count; i++)
        if (was_changed(call->entries[i]) && !call->entries[i]->in_database &&
            !call->entries[i]->moved_to)
            check_database(call, call->entries[i]);
    sort_entries(call);
    for (i = 0; i < call->count;)
        i = restore_step(call, i, tally);

    kept_as = finish_backup(&replaced);
    left = tally[LEFT_AS_CHANGED] + tally[LEFT_AFTER_ERROR];
    print_remarks(call);
    printf("Put back %s.\n", counted(tally[RESTORED], "file"));
    if (kept_as)
        printf("What was replaced is kept: `aq undo %lu` brings it back.\n",
               kept_as);
    if (tally[LEFT_AS_CHANGED])
        printf(
            "`aq undo --force %s` replaces what has changed, and keeps it.\n",
            id_of(call));

    if (left)
        puts("To pass over this call, name an earlier one: `aq undo --list`.");
    else
        must(write_file(mark, "", 0, 0600) == 0, "write", mark);
    return left || tally[NOT_RESTORABLE] || call->damage;
}

/* Listing */

static void list_call(StoredCall *call, long most) {
    long i, seen = 0;

    print_heading("", call);
    sort_entries(call);
    for (i = 0; i < call->count; i++) {
        const Entry *entry = call->entries[i];
        const char *failure = bytes_at(entry->line, "not_kept");
        const char *verb =
            entry->after.type == FILE_ABSENT ? "removed" : "changed";

        if (!was_changed(entry) || entry->before.type == FILE_ABSENT)
            continue;
        if (*failure)
            print_entry(verb, entry, concat("not kept: ", failure, ""));
        else if (seen++ < most)
            print_entry(entry->moved_to ? "renamed" : verb, entry, NULL);
    }
    if (seen > most)
        printf("    and %ld more: aq undo --list %s\n", seen - most,
               id_of(call));
    print_remarks(call);
}

static void list_calls(void) {
    List dirs = stored_calls(workspace_key());
    int shown = 0;

    while (dirs.n) {
        StoredCall *call = read_call(shift(&dirs));

        if (has_changes(call) || is_undone(call)) {
            list_call(call, NAMES_SHOWN);
            shown = 1;
        }
    }
    if (!shown)
        printf("Nothing is kept for %s.\n", printable(place.workspace));
}

/* What the store could not take, or has dropped, only the log knows. */
static void name_unstored(const Tree *event) {
    List names = texts_at(event, "not_kept");

    if (equal(text_at(event, "type"), "backup_dropped"))
        say(format("call %s was dropped to make room",
                   text_at(event, "undo_id")));
    while (names.n && !number_at(event, "undo_id"))
        say(format("not kept before `%s`: %s",
                   shorten(text_at(event, "command"), COMMAND_SHOWN),
                   shift(&names)));
}

int undo(const char *id, int only_lists, int force) {
    int store = open(undo_directory(), O_RDONLY | O_DIRECTORY);
    StoredCall *call;

    must(store >= 0 || errno == ENOENT || errno == ENOTDIR, "read",
         undo_directory());
    flock(store, LOCK_EX); /* one undo at a time */
    signal(SIGXFSZ, SIG_IGN);
    forced = force;

    /* A session in the main worktree keeps what it changed in this one. */
    if (!stored_calls(workspace_key()).n &&
        !equal(place.repository, place.workspace))
        locate(place.cwd, place.repository);
    if (find_log(NULL))
        read_log(find_log(NULL), name_unstored);

    if (only_lists && !id) {
        list_calls();
        return 0;
    }

    call = find_call(id);
    if (!call) {
        say(concat("nothing to undo in ", place.workspace, ""));
        return 1;
    }
    if (!only_lists)
        return undo_call(call);
    list_call(call, LONG_MAX);
    return 0;
}
