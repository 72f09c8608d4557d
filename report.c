/* `aq report`: a session's log as Markdown. Logged text stays text: it closes
 * no fence, breaks no table, and is never HTML. However long the log is, memory
 * is bounded: the sections fill temporary files, and only the latest rows of
 * the timeline stay open for news of their calls. */
#include "session.h"

/* How many bytes of a logged text are shown. */
#define MAX_TEXT 1000
#define MAX_CELL 160

#define NAMES_SHOWN 20
#define NAMES_IN_CELL 3
#define OPEN_ROWS 1024

typedef enum {
    BLOCKED,
    QUESTIONS,
    FAILED,
    CHANGED,
    WATCHED,
    MASKED,
    FINDINGS,
    TIMELINE,
    DAMAGE,
    SECTION_COUNT
} Section;

/* In the order of Section. */
static const char *const titles[] = {
    "Blocked commands",
    "Questions",
    "Failed commands",
    "Changed files",
    "Secrets and other files that the watch met",
    "Masked values",
    "Preflight findings",
    "Timeline",
    "Damaged lines"};

static const char limitations[] =
    "\n## Limitations\n\n"
    "This is a safety belt, not a sandbox. The network is not watched, and without the watch\n"
    "this lists only the files that commands named. See LIMITATIONS in agent-quarantine(7).\n";

/* One of the agent's calls, in the timeline. */
typedef struct {
    char *start;   /* the first cells, or NULL if the row is not in use */
    char *command; /* as Markdown, outside the table */
    unsigned long id, command_hash;
    long beneath, blocked_beneath;
    char *exit, *grants, *names; /* as Markdown, or NULL */
    unsigned long files, files_named;
} Row;

static struct {
    FILE *file; /* NULL until it has an entry */
    long count; /* with those that only repeat an entry */
} sections[SECTION_COUNT];

static struct {
    char *session_id, *began, *ended;
    char *date; /* of the latest row */
    long commands, calls, abandoned, refused_files, housekeeping, unplaced;
    long changes, foreseen, not_kept;
} totals;

static Row *rows;        /* a ring of OPEN_ROWS */
static long rows_opened; /* ever */

/* Markdown */

static const char *fenced(const char *text) {
    const char *fence = "`";

    if (!*text)
        return "";

    while (strstr(text, fence))
        fence = concat(fence, "`", "");
    if (strlen(fence) > 1) /* the text may begin or end in a backtick */
        text = concat(" ", text, " ");
    return concat(fence, text, fence);
}

static const char *as_code(const char *text) {
    return fenced(printable(shorten(text, MAX_TEXT)));
}

/* A bar ends a cell even inside code, unless one backslash comes before it. */
static const char *as_cell(const char *text) {
    return fenced(
        replace(replace(printable(shorten(text, MAX_CELL)), "\\|", "\\x5c|"),
                "|", "\\|"));
}

static const char *as_prose(const char *text) {
    Buf out = {0};

    text = printable(shorten(text, MAX_TEXT));
    text =
        replace(replace(replace(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
    for (; *text; text++) {
        if (strchr("\\`*_[]|#~", *text))
            put_char(&out, '\\');
        put_char(&out, *text);
    }
    return text_of(&out);
}

/* A time of RFC 3339 in the form that we write. Any other comes back marked. */
static const char *time_of(const Tree *event) {
    const char *given = text_at(event, "timestamp");
    struct tm utc = {0}, offset = {0};
    const char *zone =
        strptime(replace(lower(given), " ", "t"), "%Y-%m-%dt%H:%M:%S", &utc);

    zone = zone ? replace(zone + strspn(zone, ".0123456789"), ":", "") : "";
    if (equal(zone, "z") ||
        (one_of(zone, "+* -*") && strptime(zone + 1, "%H%M", &offset))) {
        utc.tm_min +=
            (offset.tm_hour * 60 + offset.tm_min) * (*zone == '-' ? 1 : -1);
        return timestamp_of(timegm(&utc));
    }
    return *given ? concat(as_prose(shorten(given, 40)), " (zone unknown)", "")
                  : "";
}

/* An item under an entry, or nothing if the event has none under that key. */
static const char *item(const char *label, const Tree *event, const char *key) {
    List texts = texts_at(event, key);
    const char *more = texts.n > NAMES_SHOWN ? ", ..." : "";

    if (!texts.n)
        return "";
    if (*more)
        texts.n = NAMES_SHOWN;
    return format("\n  - %s: %s%s", label, join(mapped(texts, as_code), ", "),
                  more);
}

/* What happens again and again is counted, and listed once. */
static void add_entry(Section section, const char *entry) {
    static unsigned long recent[4096];
    unsigned long sum = hash(entry, section);

    sections[section].count++;
    if (section != TIMELINE && recent[sum % COUNT(recent)] == sum)
        return;
    recent[sum % COUNT(recent)] = sum;

    if (!sections[section].file)
        sections[section].file = tmpfile();
    must(sections[section].file &&
             fprintf(sections[section].file, "%s\n", entry) >= 0,
         "write", "a temporary file");
}

/* The timeline */

static void close_row(Row *row) {
    const char *beneath = row->beneath ? decimal(row->beneath) : "";
    const char *files = or_else(row->names, "");

    if (row->blocked_beneath)
        beneath = format("%s, **%ld blocked**", beneath, row->blocked_beneath);
    if (row->files > row->files_named)
        files = format("%s and %lu more", files, row->files - row->files_named);
    if (row->start)
        add_entry(TIMELINE, format("%s %s | %s | %s | %s |", row->start,
                                   beneath, or_else(row->exit, ""),
                                   or_else(row->grants, ""), files));

    free(row->start);
    free(row->command);
    free(row->exit);
    free(row->grants);
    free(row->names);
    memset(row, 0, sizeof *row);
}

/* The date shows only where it differs from that of the row before. */
static const char *time_cell(const char *utc) {
    const char *day = up_to(utc, "T");
    int is_new_day = totals.date && !equal(totals.date, day);

    if (!matches(utc, "*T*Z"))
        return utc;
    totals.date = keep_text(totals.date, day);
    return up_to(is_new_day ? replace(utc, "T", " ") : after_last(utc, 'T'),
                 "Z");
}

/* It takes the place of the oldest. */
static Row *open_row(const Tree *event, const char *verdict) {
    const char *command = text_at(event, "command");
    Row *row = &rows[rows_opened++ % OPEN_ROWS];

    close_row(row);
    row->id = number_at(event, "id");
    row->command_hash = hash(command, 0);
    row->command = keep_text(NULL, as_code(shorten(command, MAX_CELL)));
    row->start =
        keep_text(NULL, format("| %s | %s | %s |", time_cell(time_of(event)),
                               as_cell(command), verdict));
    return row;
}

/* By the id under that key. Ids rise, which ends the search early. Version 0.1
 * and hooks give a row none, and it is then known by its command. */
static Row *find_row(const Tree *event, const char *key) {
    unsigned long command_hash = hash(text_at(event, "command"), 0);
    unsigned long id = number_at(event, key);
    long age;

    for (age = 1; age <= rows_opened && age <= OPEN_ROWS; age++) {
        Row *row = &rows[(rows_opened - age) % OPEN_ROWS];

        if (row->id ? row->id == id : row->command_hash == command_hash)
            return row;
        if (row->id && (row->id < id || !id))
            break;
    }
    return NULL;
}

static char *with_item(char *cell, const char *text) {
    return keep_text(cell,
                     cell ? concat(cell, ", ", as_cell(text)) : as_cell(text));
}

/* The events */

static int is_allowed(const Tree *event) {
    return equal(text_at(event, "action"), "allow");
}

static int is_refused(const Tree *event) {
    return !is_allowed(event) &&
           !equal(text_at(event, "approval"), "abandoned");
}

static const char *command_of(const Tree *event) {
    return as_code(text_at(event, "command"));
}

static const char *rules_of(const Tree *event) {
    return as_prose(
        shorten(join(texts_at(event, "rule_ids"), ", "), 2 * MAX_CELL));
}

/* An item that names the call beneath which it happened. */
static const char *call_item(const Tree *event) {
    const Row *row =
        number_at(event, "call_id") ? find_row(event, "call_id") : NULL;

    return row ? concat("\n  - Call: ", row->command, "") : "";
}

static void add_to_timeline(const Tree *event) {
    const char *verdict = is_allowed(event)   ? "allowed"
                          : is_refused(event) ? "**blocked**"
                                              : "abandoned";
    List grants = texts_at(event, is_allowed(event) ? "grants" : "");
    int is_beneath = number_at(event, "call_id") != 0;
    Row *row =
        is_beneath
            ? find_row(event, "call_id")
            : open_row(event, format("%s (%s)", verdict, rules_of(event)));

    if (!row) {
        totals.unplaced++;
        return;
    }
    row->beneath += is_beneath;
    row->blocked_beneath += is_beneath && is_refused(event);

    while (grants.n && strlen(or_else(row->grants, "")) < MAX_CELL) {
        const char *grant = shift(&grants);

        if (!strstr(or_else(row->grants, ""), as_cell(grant)))
            row->grants = with_item(row->grants, grant);
    }
}

static void take_decision(const Tree *event) {
    const char *origin = text_at(event, "standing");

    totals.commands++;
    totals.calls += !one_of(origin, "wrapped beneath own");
    if (is_refused(event))
        add_entry(BLOCKED,
                  format("- %s\n  - Why: %s\n  - Rule: %s", command_of(event),
                         as_prose(join(texts_at(event, "reasons"), "; ")),
                         rules_of(event)));
    else if (!is_allowed(event))
        totals.abandoned++;

    if (equal(origin, "own"))
        totals.housekeeping++;
    else
        add_to_timeline(event);
}

/* A later version may have answers that this one does not know. */
static void take_approval(const Tree *event) {
    const char *name = text_at(event, "approval");
    const char *words = "answered";
    int i;

    for (i = DENIED; i <= REMEMBERED_ALWAYS; i++)
        if (equal(name, resolution_names[i][0]))
            words = resolution_names[i][1];
    if (words)
        add_entry(QUESTIONS,
                  format("- %s: %s (%s)%s", command_of(event), words,
                         as_prose(name), item("Granted", event, "grants")));
}

static void take_exit(const Tree *event) {
    int status = atoi(text_at(event, "exit_status"));
    Row *row = find_row(event, "id");

    if (row)
        row->exit =
            keep_text(row->exit, format(status ? "**%d**" : "%d", status));
    if (row && status)
        add_entry(FAILED,
                  format("- %s: exit status %d", command_of(event), status));
}

/* Its command is a sentence, such as "node reads .env". */
static void take_file_decision(const Tree *event) {
    totals.refused_files += is_refused(event);
    add_entry(WATCHED, format("- %s: %s (%s)%s%s", command_of(event),
                              is_allowed(event) ? "allowed" : "**refused**",
                              rules_of(event), item("File", event, "path"),
                              call_item(event)));
}

/* The agent's own edits belong to no command, and get a row. */
static void take_changes(const Tree *event) {
    List names = extend(texts_at(event, "removed"), texts_at(event, "written"));
    Row *row = number_at(event, "call_id") ? find_row(event, "call_id") : NULL;
    int is_foreseen = *text_at(event, "detail") != '\0';
    unsigned long files = number_at(event, "files");
    Buf entry = {0};

    put(&entry, format("- %s: %s", command_of(event), counted(files, "file")));
    put(&entry, item("Removed", event, "removed"));
    put(&entry,
        item(is_foreseen ? "May have changed" : "Written", event, "written"));
    put(&entry, item("**Not kept**", event, "not_kept"));
    if (number_at(event, "undo_id"))
        put(&entry, format("\n  - To put back: `aq undo %lu`",
                           number_at(event, "undo_id")));
    add_entry(CHANGED, text_of(&entry));

    *(is_foreseen ? &totals.foreseen : &totals.changes) += (long)files;
    totals.not_kept += (long)number_at(event, "files_not_kept");

    if (!row)
        row = open_row(event, "");
    row->files += files;
    for (; names.n && row->files_named < NAMES_IN_CELL; row->files_named++)
        row->names = with_item(row->names, shift(&names));
}

/* An action that is neither allow nor block must not count as either. */
static void take_event(const Tree *event) {
    const char *type = text_at(event, "type");

    if (!*type || (one_of(type, "command_decision file_decision") &&
                   !one_of(text_at(event, "action"), "allow block"))) {
        add_entry(DAMAGE, format("- line %d: not a valid event", event->line));
        return;
    }
    if (!totals.session_id) {
        totals.session_id =
            keep_text(NULL, shorten(text_at(event, "session_id"), 100));
        totals.began = keep_text(NULL, time_of(event));
    }

    if (equal(type, "command_decision")) {
        take_decision(event);
    } else if (equal(type, "approval_decision")) {
        take_approval(event);
    } else if (equal(type, "command_exit")) {
        take_exit(event);
    } else if (equal(type, "file_decision")) {
        take_file_decision(event);
    } else if (equal(type, "files_changed")) {
        take_changes(event);
    } else if (equal(type, "values_masked")) {
        add_entry(MASKED,
                  concat("- ",
                         join(mapped(texts_at(event, "names"), as_code), ", "),
                         call_item(event)));
    } else if (equal(type, "tool_use")) {
        totals.calls++;
        open_row(event, "not judged");
    } else if (equal(type, "preflight_finding")) {
        add_entry(FINDINGS, format("- %s: %s", rules_of(event),
                                   as_prose(text_at(event, "detail"))));
    } else if (equal(type, "session_end")) {
        totals.ended = keep_text(totals.ended, time_of(event));
    }
}

/* Printing */

static void print_if_any(const char *label, long count) {
    if (count)
        printf("- %s: %ld\n", label, count);
}

static void print_summary(void) {
    long blocked = sections[BLOCKED].count;

    printf("# Agent Quarantine Session Report\n\n");
    printf("Session %s, from %s to %s.\n\n",
           as_code(or_else(totals.session_id, "unknown")),
           or_else(totals.began, "some time"),
           or_else(totals.ended, "an end that the log does not record"));

    printf("## Summary\n\n");
    printf("- Commands observed: %ld\n", totals.commands);
    printf("- Allowed: %ld\n", totals.commands - blocked - totals.abandoned);
    printf("- Asked: %ld\n", sections[QUESTIONS].count);
    printf("- Blocked: %ld\n", blocked);
    printf("- Preflight findings: %ld\n", sections[FINDINGS].count);
    printf("- The agent's calls, without what ran beneath: %ld\n",
           totals.calls);

    printf("- Failed: %ld\n", sections[FAILED].count);
    printf("- Changes to files: %ld\n", totals.changes);

    print_if_any("Changes that a hook foresaw", totals.foreseen);
    print_if_any("Changes that undo could not keep", totals.not_kept);
    print_if_any("File accesses refused", totals.refused_files);
    print_if_any("Abandoned while they waited", totals.abandoned);
    print_if_any("Commands of the agent's own housekeeping",
                 totals.housekeeping);
    print_if_any("Commands beneath calls too early for the timeline",
                 totals.unplaced);
    print_if_any("Damaged lines skipped", sections[DAMAGE].count);
}

/* Programs look for two of the headings, which are there even if empty. */
static void print_section(Section section) {
    FILE *file = sections[section].file;
    int c;

    if (!file && section != BLOCKED && section != FINDINGS)
        return;
    printf("\n## %s\n\n%s", titles[section], file ? "" : "None.\n");
    if (!file)
        return;

    if (section == TIMELINE)
        puts(
            "| Time (UTC) | Command | Verdict | Beneath it | Exit | Grants | Files changed |\n"
            "|---|---|---|---|---|---|---|");

    /* Seeking writes out what is buffered, which can fail. */
    must(fseek(file, 0, SEEK_SET) == 0, "write", "a temporary file");
    for (c = getc(file); c != EOF; c = getc(file))
        putchar(c);
}

/* A file, a session's id, or NULL for the latest session. */
static const char *log_named(const char *name) {
    int is_id = name && matches(name, "aq_*") && !strpbrk(name, "/.");
    const char *log;

    if (name && (!is_id || access(name, F_OK) == 0))
        return name;

    log = find_log(name);
    if (!log && name)
        die(format("%s has no session %s", place.workspace, name));
    if (!log)
        die(format("no session log in %s; run `aq run` first, or name a log",
                   absolute(place.workspace, LOG_DIR "/sessions")));
    return log;
}

/* To the output file or, if that is NULL, to standard output. */
void report(const char *name, const char *output) {
    const char *log = log_named(name);
    int i;

    rows = keep_zeros(OPEN_ROWS * sizeof *rows);
    must(read_log(log, take_event) == 0, "read the log", log);
    for (i = 0; i < OPEN_ROWS; i++)
        close_row(&rows[(rows_opened + i) % OPEN_ROWS]);

    if (sections[DAMAGE].count && !totals.session_id)
        die(format(
            "%s is not a session log: no line of it is a JSON event in UTF-8",
            log));
    if (sections[DAMAGE].count)
        say(format("%s: skipped %ld damaged line(s), named in the report", log,
                   sections[DAMAGE].count));
    if (output && equal(real_file(output), real_file(log)))
        die(format("the report would overwrite its own log, %s", log));
    must(!output || freopen(output, "w", stdout), "write", output);

    print_summary();
    for (i = 0; i < SECTION_COUNT; i++)
        print_section((Section)i);
    fputs(limitations, stdout);
}
