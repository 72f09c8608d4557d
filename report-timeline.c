/* The report's timeline: a row for each of the agent's calls, with what ran
 * beneath it, how it ended and what it changed. Only the latest rows stay open
 * to take such news, so that memory is bounded. */
#include "commands.h"

#define OPEN_ROWS 1024

/* How many bytes of a logged text are shown. */
#define MAX_COMMAND 160
#define MAX_CELL 200

#define NAMES_IN_CELL 3

typedef struct {
    char *start;   /* the first cells, or NULL if the row is not in use */
    char *command; /* as Markdown, outside the table */
    unsigned long id, command_hash;
    long beneath, blocked_beneath;
    int has_exited, exit_status;
    char *grants, *names; /* as Markdown, or NULL */
    unsigned long files, files_named;
} Row;

static Row *rows;   /* a ring of OPEN_ROWS */
static long opened; /* ever */
static char *date;  /* of the latest row */
static ReportSection closed;
static long housekeeping, unplaced;

static const char *beneath_cell(const Row *row) {
    if (row->blocked_beneath)
        return format("%ld, **%ld blocked**", row->beneath,
                      row->blocked_beneath);
    return row->beneath ? decimal(row->beneath) : "";
}

static const char *exit_cell(const Row *row) {
    if (!row->has_exited)
        return "";
    return format(row->exit_status ? "**%d**" : "%d", row->exit_status);
}

static const char *files_cell(const Row *row) {
    const char *names = or_else(row->names, "");

    if (row->files <= row->files_named)
        return names;
    return format("%s and %lu more", names, row->files - row->files_named);
}

static void close_row(Row *row) {
    if (row->start)
        add_entry(&closed, format("%s %s | %s | %s | %s |", row->start,
                                  beneath_cell(row), exit_cell(row),
                                  or_else(row->grants, ""), files_cell(row)));

    free(row->start);
    free(row->command);
    free(row->grants);
    free(row->names);
    memset(row, 0, sizeof *row);
}

/* The date shows only where it differs from that of the row before. */
static const char *time_cell(const char *timestamp) {
    const char *utc = in_utc(timestamp);
    const char *day = up_to(utc, "T");
    const char *clock;
    int is_new_day;

    if (!matches(utc, "*T*Z"))
        return utc;

    clock = up_to(utc + strlen(day) + 1, "Z");
    is_new_day = date && !equal(date, day);
    date = keep_text(date, day);
    return is_new_day ? concat(day, " ", clock) : clock;
}

/* It takes the place of the oldest. */
static Row *open_row(const Event *event, const char *verdict) {
    Row *row;

    if (!rows)
        rows = memset(keep(NULL, OPEN_ROWS * sizeof *rows), 0,
                      OPEN_ROWS * sizeof *rows);
    row = &rows[opened++ % OPEN_ROWS];

    close_row(row);
    row->id = event->id;
    row->command_hash = hash(event->command, 0);
    row->command = keep_text(NULL, as_code(event->command, MAX_COMMAND));
    row->start = keep_text(
        NULL, format("| %s | %s | %s |", time_cell(event->timestamp),
                     as_code_in_cell(event->command, MAX_COMMAND), verdict));
    return row;
}

/* Ids rise, which ends the search early. Version 0.1 and hooks give a row none,
 * and it is then known by its command. */
static Row *find_row(unsigned long id, const char *command) {
    unsigned long command_hash = hash(command, 0);
    long age;

    for (age = 1; age <= opened && age <= OPEN_ROWS; age++) {
        Row *row = &rows[(opened - age) % OPEN_ROWS];

        if (row->id ? row->id == id : row->command_hash == command_hash)
            return row;
        if (row->id && (row->id < id || !id))
            break;
    }
    return NULL;
}

static char *with_item(char *cell, const char *text) {
    const char *item = as_code_in_cell(text, MAX_CELL);

    return keep_text(cell, cell ? concat(cell, ", ", item) : item);
}

static void add_grants(Row *row, const Event *event) {
    int i;

    for (i = 0; event->action == ALLOW && i < event->grants.n; i++) {
        const char *cell = or_else(row->grants, "");
        const char *grant = event->grants.v[i];

        if (strlen(cell) < MAX_CELL &&
            !strstr(cell, as_code_in_cell(grant, MAX_CELL)))
            row->grants = with_item(row->grants, grant);
    }
}

static const char *verdict_cell(const Event *event) {
    const char *rule_ids = shorten(join(event->rule_ids, ", "), MAX_CELL);
    const char *verdict = "**blocked**";

    if (event->action == ALLOW)
        verdict = "allowed";
    else if (event->approval == ABANDONED)
        verdict = "abandoned";
    return format("%s (%s)", verdict, as_prose(rule_ids));
}

void timeline_decision(const Event *event) {
    Row *row;

    if (event->standing == OWN) {
        housekeeping++;
        return;
    }
    if (!event->call_id) {
        add_grants(open_row(event, verdict_cell(event)), event);
        return;
    }

    row = find_row(event->call_id, "");
    if (!row) {
        unplaced++;
        return;
    }

    row->beneath++;
    if (event->action != ALLOW && event->approval != ABANDONED)
        row->blocked_beneath++;
    add_grants(row, event);
}

/* The call that an event lies beneath, as Markdown. NULL if it has no row. */
const char *timeline_call(const Event *event) {
    const Row *row = event->call_id ? find_row(event->call_id, "") : NULL;

    return row ? row->command : NULL;
}

void timeline_tool(const Event *event) {
    open_row(event, "not judged");
}

/* Returns whether it was the end of a row, and not of something beneath. */
int timeline_exit(const Event *event) {
    Row *row = find_row(event->id, event->command);

    if (!row)
        return 0;

    row->has_exited = 1;
    row->exit_status = event->exit_status;
    return 1;
}

/* The agent's own edits belong to no command, and get a row. */
void timeline_changes(const Event *event) {
    List names = extend(event->removed, event->written);
    Row *row = event->call_id ? find_row(event->call_id, event->command) : NULL;
    int i;

    if (!row)
        row = open_row(event, "");

    row->files += event->files;
    for (i = 0; i < names.n && row->files_named < NAMES_IN_CELL; i++) {
        row->names = with_item(row->names, names.v[i]);
        row->files_named++;
    }
}

void print_timeline(void) {
    long i;

    if (!rows)
        return;
    for (i = 0; i < OPEN_ROWS; i++)
        close_row(&rows[(opened + i) % OPEN_ROWS]);

    printf("\n## Timeline\n\n");
    printf("| Time (UTC) | Command | Verdict | Beneath it | Exit | Grants "
           "| Files changed |\n");
    printf("|---|---|---|---|---|---|---|\n");
    print_entries(&closed);

    if (housekeeping)
        printf("\nNot shown: %ld commands of the agent's own housekeeping.\n",
               housekeeping);
    if (unplaced)
        printf("\nNot counted here: %ld commands beneath much earlier ones.\n",
               unplaced);
}
