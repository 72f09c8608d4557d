/* Follows the calls that may still change files. It chooses what the undo store
 * keeps of each, and logs what each has changed. It never refuses anything. */
#define INSIDE_RECORD
#include "record.h"

#define OPEN_CALLS 64
#define NAMES_IN_EVENT 100
#define MADE_BY_TOOLS "*.o *.pyc *.pyo *.class *.tsbuildinfo *.swp .DS_Store"

typedef struct {
    unsigned long id; /* in the log */
    char *command;    /* NULL if the slot is free */
    CallKind kind;
    int is_running; /* its end is still to be seen */
    int foreseen;
    Journal journal;
    PathSet made; /* what it created, which undo leaves */
} OpenCall;

static OpenCall calls[OPEN_CALLS];
static unsigned long calls_begun;
static unsigned long editing_call = OWN_EDITS; /* the agent's edits go to it */

/* Of the whole session. */
static PathSet changed;
static unsigned long calls_to_undo, files_not_kept;

/* The end of a call. */

static void name_in(List *names, const char *text) {
    if (names->n < NAMES_IN_EVENT)
        push(names, redact(text));
}

static void count_change(Event *event, List *names, const char *path) {
    event->files++;
    name_in(names, path);
    add_path(&changed, path);
}

static void count_kept(Event *event, const KeptFile *file, int is_removed) {
    if (file->before.type == FILE_DIRECTORY)
        return;

    count_change(event, is_removed ? &event->removed : &event->written,
                 file->path);
    if (file->how == NOT_KEPT) {
        event->files_not_kept++;
        name_in(&event->not_kept, concat(file->path, ": ", file->why_not_kept));
    }
}

static void count_made(Event *event, OpenCall *call) {
    const char *path;
    struct stat info;

    for (path = take_path(&call->made); path; path = take_path(&call->made)) {
        int is_file = lstat(absolute(place.workspace, path), &info) == 0 &&
                      !S_ISDIR(info.st_mode);

        if (is_file || !call->journal.ended)
            count_change(event, &event->written, path);
    }
}

/* A hook returns before its command starts, and so finds nothing changed. */
static int may_yet_run(const OpenCall *call, Ending ending) {
    long i;

    if (ending == END_SEEN || !call->foreseen)
        return 0;

    for (i = 0; i < call->journal.count; i++) {
        KeptFile file = *call->journal.files[i];

        look_at_result(&file, END_SEEN);
        if (call_changed(&file))
            return 0;
    }
    return 1;
}

/* The slot stays, for what the call has left running in the background. */
static void finish(OpenCall *call, Ending ending) {
    Journal *journal = &call->journal;
    Event event = {0};
    int has_undo = 0;
    long i;

    if (may_yet_run(call, ending))
        event.detail = "named by the command, before it ran";
    else
        end_journal(journal, ending);

    for (i = 0; i < journal->count; i++) {
        const KeptFile *file = journal->files[i];

        if (!journal->ended) {
            count_kept(&event, file, 0);
            has_undo = 1;
        } else if (call_changed(file)) {
            count_kept(&event, file, file->after.type == FILE_ABSENT);
            has_undo = 1;
        }
    }
    count_made(&event, call);

    if (journal->id && has_undo)
        prune_after(journal->dir);
    else if (journal->id)
        remove_call(journal->dir);

    if (has_undo && !journal->error) {
        event.undo_id = journal->id;
        calls_to_undo++;
    }
    files_not_kept += event.files_not_kept;

    event.type = EVENT_FILES_CHANGED;
    event.command = call->command;
    event.call_id = call->id;
    if (event.files)
        log_event(&event);
    close_journal(journal);
}

static int has_work(const OpenCall *call) {
    return call->journal.count || call->made.count;
}

/* Before any end. All that a watched call has done while it runs is its own. */
static void finish_so_far(OpenCall *call) {
    if (has_work(call))
        finish(call,
               call->is_running && !call->foreseen ? END_SEEN : END_UNSEEN);
}

/* The calls. */

static OpenCall *find_call(unsigned long id) {
    int i;

    for (i = 0; i < OPEN_CALLS; i++)
        if (calls[i].command && calls[i].id == id)
            return &calls[i];
    return NULL;
}

/* It takes the place of the oldest. One that still runs is given a turn more,
 * unless all do. */
static OpenCall *open_call(unsigned long id, const char *command) {
    OpenCall *call = &calls[calls_begun++ % OPEN_CALLS];
    int tries;

    for (tries = 1; tries < OPEN_CALLS && call->is_running; tries++)
        call = &calls[calls_begun++ % OPEN_CALLS];

    finish_so_far(call);
    call->id = id;
    call->command = keep_text(call->command, command);
    call->is_running = call->foreseen = 0;
    return call;
}

static OpenCall *call_of(unsigned long id) {
    OpenCall *call;

    if (id == OWN_EDITS)
        id = editing_call;

    call = find_call(id);
    if (call)
        return call;
    if (id == OWN_EDITS)
        return open_call(id, "(the agent's own edits)");
    return open_call(id, "(a process of an earlier call)");
}

/* Edits, and what runs in the background, have no end but the next call. */
void undo_end_edits(void) {
    int i;

    for (i = 0; i < OPEN_CALLS; i++) {
        if (calls[i].kind == MADE_BY_WRAPPED)
            calls[i].is_running = 0;
        if (!calls[i].is_running)
            finish_so_far(&calls[i]);
    }
}

void undo_begin_call(unsigned long id, const char *command, CallKind kind) {
    OpenCall *call;

    if (!policy.undo)
        return;

    call = open_call(id, command);
    call->kind = kind;
    call->is_running = kind != MADE_BY_AGENT;
    editing_call = kind == MADE_BY_AGENT ? id : OWN_EDITS;
}

void undo_end_call(unsigned long id) {
    OpenCall *call = find_call(id);

    if (!call || !call->is_running)
        return;

    call->is_running = 0;
    if (has_work(call))
        finish(call, END_SEEN);
}

void undo_end_all(void) {
    int i;

    for (i = 0; i < OPEN_CALLS; i++)
        finish_so_far(&calls[i]);
}

/* Whole lines for the end of `aq run`, or "" if no file was changed. */
const char *undo_summary(void) {
    const char *or_more = changed.count == MAX_PATHS ? " or more" : "";
    Buf line = {0};

    if (!changed.count)
        return "";

    put(&line, format("aq: %ld %s changed%s", changed.count,
                      changed.count == 1 ? "file" : "files", or_more));
    if (files_not_kept)
        put(&line, format(", %lu of them not kept", files_not_kept));
    if (calls_to_undo)
        put(&line, "; see `aq undo --list`, put back with `aq undo`");
    return concat(text_of(&line), "\n", "");
}

/* What is kept. */

/* Changes come in runs within one directory, and the test is not cheap. */
static int lies_in_build_output(const char *path) {
    static char *latest;
    static int verdict;
    const char *dir = dir_name(path);

    if (!equal(latest, dir)) {
        latest = keep_text(latest, dir);
        verdict = is_build_output(dir);
    }
    return verdict;
}

/* A file that only its own name marks as build output may be a person's work
 * all the same, as notes.log or a script named build is. */
static int is_disposable(const char *path, Change change) {
    const char *name = base_name(path);

    if (lies_in_build_output(path) || one_of(name, MADE_BY_TOOLS))
        return 1;
    if (change == WILL_WRITE || change == WILL_REPLACE)
        return 0;
    return is_build_output(absolute(place.workspace, name)) &&
           (change == WILL_APPEND || is_directory(path));
}

static int is_worth_keeping(const char *path, Change change) {
    const char *local = inside(path, place.workspace);

    if (!local || inside(local, "/" LOG_DIR) || inside(path, place.state))
        return 0;
    if (strstr(local, "/.git/") || equal(base_name(local), ".git"))
        return 0;
    return !is_disposable(path, change);
}

/* The call made it, or moved it here with a directory. */
static int is_new(const OpenCall *call, const char *path) {
    for (; call->made.count && !equal(path, "."); path = dir_name(path))
        if (has_path(&call->made, path))
            return 1;
    return 0;
}

/* What the journal holds may no longer be what a change would destroy: a person
 * has undone the call, or has edited the file between two of the agent's
 * edits. */
static int is_outdated(const OpenCall *call, const char *path) {
    const KeptFile *file = find_kept(&call->journal, path);

    if (file && !call->is_running && is_later_change(file))
        return 1;
    return call->journal.id && is_undone(call->journal.dir);
}

static void keep_existing(OpenCall *call, const char *path,
                          const struct stat *info, Change change) {
    Journal *journal = &call->journal;

    if (is_outdated(call, path))
        finish_so_far(call);

    if (!journal->count) {
        journal->command = keep_text(NULL, call->command);
        journal->session_id = keep_text(NULL, or_else(session_log.id, ""));
        journal->foreseen = call->foreseen;
    }
    keep_file(journal, path, info, change);
}

/* A file belongs to one open call at a time, so that each version of it is
 * kept, and in order. The other may have ended a moment ago, unnoticed. */
static void take_over(const OpenCall *call, const char *path) {
    OpenCall *other;

    for (other = calls; other < calls + OPEN_CALLS; other++)
        if (other != call && has_work(other) &&
            (find_kept(&other->journal, path) || has_path(&other->made, path)))
            finish_so_far(other);
}

/* The path is relative to the workspace. Returns whether it is a directory from
 * before the call. */
static int keep_one(OpenCall *call, const char *path, Change change) {
    int goes = change == WILL_REMOVE || change == WILL_MOVE;
    int is_kept = find_kept(&call->journal, path) != NULL;
    struct stat info;

    take_over(call, path);
    if ((!is_kept && is_new(call, path)) ||
        lstat(absolute(place.workspace, path), &info) != 0) {
        if (goes && !call->foreseen)
            remove_path(&call->made, path);
        else if (!is_kept)
            add_path(&call->made, path);
        return 0;
    }

    if (S_ISREG(info.st_mode) || S_ISLNK(info.st_mode) ||
        (S_ISDIR(info.st_mode) && (goes || change == WILL_REPLACE)))
        keep_existing(call, path, &info, change);
    return S_ISDIR(info.st_mode);
}

static void keep_path(OpenCall *call, const char *path, Change change) {
    const char *local = inside(path, place.workspace);
    List names;
    Mark mark;
    int i;

    if (!is_worth_keeping(path, change))
        return;
    if (*local && !keep_one(call, local + 1, change))
        return;
    if (change != WILL_MOVE)
        return;

    names = names_in(path);
    mark = arena_mark();
    for (i = 0; i < names.n; i++) {
        keep_path(call, absolute(path, names.v[i]), WILL_MOVE);
        arena_release(mark);
    }
}

void undo_keep(unsigned long id, const char *path, Change change) {
    if (policy.undo && inside(path, place.workspace))
        keep_path(call_of(id), path, change);
}

/* No link is followed. */
static void keep_matches(OpenCall *call, const char *dir, const char *glob) {
    List names = names_in(dir);
    Mark mark = arena_mark();
    int i;

    for (i = 0; i < names.n; i++) {
        const char *path = absolute(dir, names.v[i]);
        struct stat info;

        if (fnmatch(glob, names.v[i], 0) == 0)
            keep_path(call, path, WILL_MOVE);
        else if (lstat(path, &info) == 0 && S_ISDIR(info.st_mode) &&
                 is_worth_keeping(path, WILL_MOVE))
            keep_matches(call, path, glob);
        arena_release(mark);
    }
}

/* Nothing says what will happen to them, so each is kept whole, as if moved. */
void undo_keep_named(unsigned long id, List paths) {
    OpenCall *call;

    if (!policy.undo || !paths.n)
        return;

    call = call_of(id);
    call->foreseen = 1;
    while (paths.n) {
        const char *path = shift(&paths);
        const char *gap = strstr(path, "//");

        if (gap)
            keep_matches(call, copy_n(path, gap - path), gap + strlen("//"));
        else
            keep_path(call, path, WILL_MOVE);
    }
}
