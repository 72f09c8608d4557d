/* A session's log as a report in Markdown: what the agent ran, what failed,
 * what it changed, what it was refused, and what a person allowed. It streams:
 * the sections fill as the events come, and are printed once all are in. */
#include "commands.h"

#define MAX_SESSION_ID 100
#define NAMES_SHOWN 20
#define ACCESSES_REMEMBERED 4096

typedef struct {
    char *session_id, *began, *ended;
    long commands, calls, abandoned, refused_files;
    unsigned long changes, foreseen, not_kept;
    ReportSection blocked, failed, changed, watched, questions, findings;
    ReportSection damage;
    unsigned long *accesses; /* the hashes of recent entries of `watched` */
} Report;

/* What is not here was answered in a way that a later version added. */
static const struct {
    Approval approval;
    const char *words;
} answers[] = {
    {ALLOWED_ONCE, "allowed once"},
    {ALLOWED_BY_CODE, "allowed with `aq allow`"},
    {ALLOWED_COMMAND_FOR_SESSION, "allowed for the session"},
    {ALLOWED_KIND_FOR_SESSION, "this kind allowed for the session"},
    {ALLOWED_KIND_ALWAYS, "this kind always allowed in the workspace"},
    {LOW_RISK_BY_MODE, "allowed unasked, as low risk"},
    {LOW_RISK_UNATTENDED, "allowed unasked, as low risk"},
    {DENIED, "denied"},
    {DENIED_UNANSWERED, "denied, as it ended before an answer"},
    {DENIED_UNATTENDED, "denied, as there was no terminal"},
    {DENIED_BY_MODE, "denied by the mode"},
    {ABANDONED, "its caller went away before an answer"},
    {LEFT_TO_AGENT, "left to the agent's own question"}};

static const char limitations[] =
    "\n## Limitations\n\n"
    "Agent Quarantine is a safety belt, not a sandbox. The network is not\n"
    "watched. Only the watch sees which files a program opens and changes;\n"
    "without it, this lists what commands named. Without the watch or a hook,\n"
    "the agent's built-in file tools are not seen; under shims, nor are\n"
    "programs started by their full path. See agent-quarantine(7).\n";

/* Taking in the events. */

static const char *code(const char *text) {
    return as_code(text, MAX_REPORTED_TEXT);
}

static const char *rules_of(const Event *event) {
    return as_prose(join(event->rule_ids, ", "));
}

/* An item under an entry, or nothing if the list is empty. */
static const char *item(const char *label, List texts) {
    List shown = texts;

    if (!texts.n)
        return "";
    if (shown.n > NAMES_SHOWN)
        shown.n = NAMES_SHOWN;
    return format("\n  - %s: %s%s", label, join(mapped(shown, code), ", "),
                  shown.n < texts.n ? ", ..." : "");
}

static void take_decision(Report *report, const Event *event) {
    report->commands++;
    if (event->standing == CALL)
        report->calls++;

    if (event->approval == ABANDONED)
        report->abandoned++;
    else if (event->action != ALLOW)
        add_entry(&report->blocked, format("- %s\n  - Why: %s\n  - Rule: %s",
                                           code(event->command),
                                           as_prose(join(event->reasons, "; ")),
                                           rules_of(event)));
    timeline_decision(event);
}

static const char *answer_in_words(Approval approval) {
    int i;

    for (i = 0; i < COUNT(answers); i++)
        if (answers[i].approval == approval)
            return answers[i].words;
    return "answered";
}

/* Where an earlier answer served, no question arose. */
static void take_approval(Report *report, const Event *event) {
    if (event->approval == REMEMBERED_IN_SESSION ||
        event->approval == REMEMBERED_IN_WORKSPACE)
        return;

    add_entry(&report->questions,
              format("- %s: %s (%s)%s", code(event->command),
                     answer_in_words(event->approval),
                     as_prose(event->approval_text),
                     item("Granted", event->grants)));
}

static void take_exit(Report *report, const Event *event) {
    if (timeline_exit(event) && event->exit_status != 0)
        add_entry(&report->failed,
                  format("- %s: exit status %d", code(event->command),
                         event->exit_status));
}

/* The event's command is a sentence, such as "node reads .env". */
static const char *access_entry(const Event *event) {
    const char *call = timeline_call(event);
    const char *verdict = event->action == ALLOW ? "allowed" : "**refused**";
    List files = *event->path ? list_of(event->path, END) : list_of(END);

    return format("- %s: %s (%s)%s%s", code(event->command), verdict,
                  rules_of(event), item("File", files),
                  call ? concat("\n  - Call: ", call, "") : "");
}

/* A program that loads one file again and again is listed once. */
static void take_file_decision(Report *report, const Event *event) {
    int is_refused = event->action != ALLOW && event->approval != ABANDONED;
    const char *entry = access_entry(event);
    unsigned long sum = hash(entry, 0);
    unsigned long *seen = &report->accesses[sum % ACCESSES_REMEMBERED];

    report->refused_files += is_refused;
    if (*seen != sum)
        add_entry(&report->watched, entry);
    *seen = sum;
}

static void take_changes(Report *report, const Event *event) {
    int is_foreseen = *event->detail != '\0';
    Buf entry = {0};

    put(&entry, format("- %s: %lu %s", code(event->command), event->files,
                       event->files == 1 ? "file" : "files"));

    put(&entry, item("Removed", event->removed));
    put(&entry,
        item(is_foreseen ? "May have changed" : "Written", event->written));
    put(&entry, item("**Not kept**", event->not_kept));
    if (event->undo_id)
        put(&entry, format("\n  - To put back: `aq undo %lu`", event->undo_id));

    if (is_foreseen)
        report->foreseen += event->files;
    else
        report->changes += event->files;
    report->not_kept += event->files_not_kept;
    add_entry(&report->changed, text_of(&entry));
    timeline_changes(event);
}

static void take_event(Report *report, const Event *event) {
    if (!report->session_id) {
        report->session_id = keep_text(NULL, event->session_id);
        report->began = keep_text(NULL, in_utc(event->timestamp));
    }

    switch (event->type) {
    case EVENT_COMMAND_DECISION:
        take_decision(report, event);
        break;
    case EVENT_APPROVAL_DECISION:
        take_approval(report, event);
        break;
    case EVENT_COMMAND_EXIT:
        take_exit(report, event);
        break;
    case EVENT_FILE_DECISION:
        take_file_decision(report, event);
        break;
    case EVENT_FILES_CHANGED:
        take_changes(report, event);
        break;
    case EVENT_TOOL_USE:
        report->calls++;
        timeline_tool(event);
        break;
    case EVENT_PREFLIGHT_FINDING:
        add_entry(&report->findings,
                  format("- %s: %s", rules_of(event), as_prose(event->detail)));
        break;
    case EVENT_SESSION_END:
        report->ended = keep_text(report->ended, in_utc(event->timestamp));
        break;
    default:
        break;
    }
}

static void read_log(Report *report, const char *file) {
    LogReader reader = {0};
    Event event;

    reader.in = fopen(file, "r");
    must(reader.in != NULL, "read the log", file);
    report->accesses = alloc(ACCESSES_REMEMBERED * sizeof *report->accesses);

    while (next_event(&reader, &event)) {
        if (event.type == EVENT_DAMAGED)
            add_entry(
                &report->damage,
                format("- line %ld: %s", reader.line_number, event.detail));
        else
            take_event(report, &event);
    }
    must(!ferror(reader.in), "read the log", file);
    fclose(reader.in);

    if (report->damage.entries && !report->session_id)
        die(format("%s is not a session log: "
                   "no line of it is a JSON event in UTF-8",
                   file));
    if (report->damage.entries)
        say(format("%s: skipped %ld damaged line(s), named in the report", file,
                   report->damage.entries));
}

/* Printing. */

static void print_if_any(const char *label, long count) {
    if (count)
        printf("- %s: %ld\n", label, count);
}

static void print_summary(const Report *report) {
    const char *no_end = "an end that the log does not record";
    long blocked = report->blocked.entries;

    printf("# Agent Quarantine Session Report\n\n");
    printf("Session %s, from %s to %s.\n\n",
           as_code(or_else(report->session_id, "unknown"), MAX_SESSION_ID),
           or_else(report->began, "some time"), or_else(report->ended, no_end));

    printf("## Summary\n\n");
    printf("- Commands observed: %ld\n", report->commands);
    printf("- Allowed: %ld\n", report->commands - blocked - report->abandoned);
    printf("- Asked: %ld\n", report->questions.entries);
    printf("- Blocked: %ld\n", blocked);
    printf("- Preflight findings: %ld\n", report->findings.entries);

    printf("- The agent's calls, without what ran beneath: %ld\n",
           report->calls);
    printf("- Failed: %ld\n", report->failed.entries);
    printf("- Changes to files: %lu\n", report->changes);
    print_if_any("Changes that a hook foresaw", (long)report->foreseen);
    print_if_any("Changes that undo could not keep", (long)report->not_kept);
    print_if_any("File accesses refused", report->refused_files);
    print_if_any("Abandoned while they waited", report->abandoned);
    print_if_any("Damaged lines skipped", report->damage.entries);
}

static void print_section(const char *title, const ReportSection *section) {
    printf("\n## %s\n\n", title);
    if (section->entries)
        print_entries(section);
    else
        printf("None.\n");
}

static void print_report(const Report *report) {
    print_summary(report);
    print_section("Blocked commands", &report->blocked);
    print_section("Questions", &report->questions);
    print_section("Failed commands", &report->failed);
    print_section("Changed files", &report->changed);
    if (report->watched.entries)
        print_section("Secrets and other files that the watch met",
                      &report->watched);
    print_section("Preflight findings", &report->findings);

    print_timeline();
    if (report->damage.entries)
        print_section("Damaged lines", &report->damage);
    fputs(limitations, stdout);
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
                   usual_log_directory()));
    return log;
}

/* To the output file or, if that is NULL, to stdout. */
void write_report(const char *name, const char *output) {
    const char *log_file = log_named(name);
    Report report = {0};

    read_log(&report, log_file);

    if (output) {
        if (equal(real_file(output), real_file(log_file)))
            die(format("the report would overwrite its own log, %s", log_file));
        must(freopen(output, "w", stdout) != NULL, "write", output);
    }
    print_report(&report);

    free(report.session_id);
    free(report.began);
    free(report.ended);
}
