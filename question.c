/* A question for a person: its words, the one that is open in a session, and
 * those that are stored under a code for `aq allow`. Both are the same JSON
 * record. The brief page fits 80 by 24 whatever the command, and a choice is
 * offered only on a page that shows all that it would allow. */
#include "session.h"

#define COLUMNS 79
#define ROWS 22 /* leaves one for the prompt, and one above */
#define GRANT_ROWS 4
#define MAX_QUIET_MS 1500 /* an asker that stays away longer has gone */

typedef struct {
    List rows;
    Buf letters; /* of the choices that it offers */
    int is_brief;
    int is_cut; /* something was left out */
    const char *(*filter)(
        const char *text); /* for all that comes from outside */
} Page;

/* The open question. It outlasts the arena. */
static struct {
    int serial; /* 0 while none is open */
    unsigned long seen;
    char *asker, *exact, *record;
    char *type, *event, *command; /* for the log, if it is never answered */
    Resolution answer;
    char *words;
} asked;

/* The words */

/* How many bytes fit. Any character that could be wide counts as two. */
static size_t bytes_within(const char *text, int columns) {
    size_t len = 0;

    while (text[len]) {
        unsigned long code;
        int size = utf8_decode(text + len, &code);

        columns -= code < 0x1100 ? 1 : 2;
        if (columns < 0)
            break;
        len += size ? size : 1;
    }
    return len;
}

/* A row breaks at a space if there is one near the edge. Those after the first
 * have their own margin, so that no command can pass for a part of the page. */
static List folded(const char *first, const char *margin, const char *text) {
    List rows = {0};

    for (text += strspn(text, "\n"); *text; text += strspn(text, "\n")) {
        const char *lead = rows.n ? margin : first;
        const char *line =
            copy_n(text, bytes_within(text, COLUMNS - (int)strlen(lead)));
        const char *space = strrchr(line, ' ');
        size_t len = strcspn(line, "\n");

        if (!strchr("\n", text[len]) && space && strlen(space) < 12)
            len = space + 1 - line;
        push(&rows, concat(lead, copy_n(text, len), ""));
        text += len;
    }
    return rows;
}

static void add_text(Page *page, const char *first, const char *margin,
                     const char *text, int most_rows) {
    size_t limit = (size_t)COLUMNS * most_rows;
    List rows;

    text = page->filter(text);
    rows = folded(first, margin, printable_lines(text));
    for (; page->is_brief && rows.n > most_rows; limit -= 4) {
        page->is_cut = 1;
        rows = folded(first, margin, printable(both_ends(text, limit)));
    }
    while (rows.n)
        push(&page->rows, shift(&rows));
}

static const char *reason_of(const Finding *f) {
    const char *reason = rules[f->rule].reason;

    return f->detail ? concat(reason, ": ", f->detail) : reason;
}

/* A backend gives the judge the program's whole path. */
static const char *without_directory(const char *command) {
    const char *program = up_to(command, " ");

    return command + (base_name(program) - program);
}

/* Each part of the command that asks, and beneath it why. */
static void add_reasons(Page *page, const Question *question) {
    const char *last_part = question->shown;
    const Finding *f;

    for (f = question->open.findings; f; f = f->next) {
        if (f->part &&
            !equal(without_directory(f->part), without_directory(last_part)))
            add_text(page, "  $ ", "  > ", f->part, 2);
        last_part = or_else(f->part, last_part);
        add_text(page, "  - ", "    ", reason_of(f), 2);
    }
}

/* With little room each finding gets a row. The rules take turns, so that many
 * asks of one rule cannot hide another's. */
static void add_short_reasons(Page *page, const Verdict *open, int last_row) {
    const Finding *f;
    int turn, left_out = 0;

    for (f = open->findings; f; f = f->next)
        left_out++;

    for (turn = 0; left_out && page->rows.n < last_row; turn++) {
        int nth[RULE_COUNT] = {0};

        for (f = open->findings; f && page->rows.n < last_row; f = f->next) {
            if (nth[f->rule]++ == turn) {
                add_text(page, format("  %s: ", rules[f->rule].id), "",
                         or_else(f->part, reason_of(f)), 1);
                left_out--;
            }
        }
    }
    if (left_out)
        push(&page->rows, format("  and %d more", left_out));
    page->is_cut = 1;
}

static void add_choice(Page *page, int letter, const char *words) {
    push(&page->rows, format("  [%c] %s", letter, words));
    put_char(&page->letters, letter);
}

static void add_choices(Page *page, const Verdict *open, List grants) {
    int can_be_remembered = 1;
    List ids = {0};
    const Finding *f;

    for (f = open->findings; f; f = f->next) {
        push_once(&ids, rules[f->rule].id);
        can_be_remembered &= f->action != BLOCK && !(f->flags & INSISTENT);
    }
    add_text(page, "Rule: ", "      ", join(ids, ", "), 1);

    add_choice(page, 'a', "allow it once");
    if (can_be_remembered)
        add_choice(page, 's', "allow exactly this for the session");

    if (page->is_brief &&
        strlen(join(grants, "")) / 60 + grants.n > GRANT_ROWS) {
        page->is_cut = 1;
    } else if (grants.n) {
        add_choice(page, 'r', "allow for the session, or");
        add_choice(page, 'w', "allow always in this repository:");
        while (grants.n)
            page->rows = extend(page->rows, folded("        ", "          ",
                                                   printable(shift(&grants))));
    }
    if (is_everyday_work(open)) {
        add_choice(
            page, 'e',
            "always allow everyday work in this repository: the project's code and");
        push(
            &page->rows,
            "      what the session builds, inline code, installing into the project and");
        push(
            &page->rows,
            "      looking packages up, localhost, and queries of its own remote");
    }
    add_choice(page, 'd',
               "deny, as does Enter alone; words after the d reach the agent");
}

/* The page comes empty, and is added to the record. */
static void add_page(Buf *record, const char *key, Page page,
                     const Question *question, List grants) {
    const char *in_home = inside(question->cwd, place.home);
    Page bottom = page;
    int top_rows, last_row;

    push(&page.rows, question->headline);
    add_text(&page, "  $ ", "  > ", question->shown, 3);
    add_text(&page, "  in ", "  > ",
             in_home ? concat("~", in_home, "") : question->cwd, 1);
    if (question->call)
        add_text(&page, "  beneath ", "  > ", question->call, 1);
    push(&page.rows, "");

    if (question->note)
        add_text(&bottom, "", "  ", question->note, 2);
    add_choices(&bottom, &question->open, grants);
    top_rows = page.rows.n;
    last_row = ROWS - bottom.rows.n - 1;
    add_reasons(&page, question);
    if (page.is_brief && page.rows.n > last_row) {
        page.rows.n = top_rows;
        add_short_reasons(&page, &question->open, last_row - 1);
    }
    if (page.is_cut || bottom.is_cut)
        add_choice(&bottom, VIEW_ALL, "view all that was left out");

    json_add_text(record, key, join(extend(page.rows, bottom.rows), "\n"));
    json_add_text(record, concat(key, "_letters", ""),
                  text_of(&bottom.letters));
}

/* A grant that the filter would change cannot be shown, and is not offered. */
static Buf record_of(const Question *question,
                     const char *(*filter)(const char *)) {
    List grants = grants_needed(&question->open);
    Buf record = {0};
    Page page = {0};

    if (!equal(join(grants, "\n"), join(mapped(grants, filter), "\n")))
        grants.n = 0;

    json_add_text(&record, "repository", place.repository);
    json_add_text(&record, "session_id", session.id);
    json_add_text(&record, "exact", storable(question->exact));
    json_add(&record, "grants", json_list(grants));
    page.filter = filter;
    add_page(&record, "whole", page, question, grants);
    page.is_brief = 1;
    add_page(&record, "brief", page, question, grants);
    return record;
}

/* Stores a refusal for a day, without its secrets. Returns its code, or NULL.
 * A code allows nothing by itself: it only finds the question. */
const char *store_refusal(const Question *question) {
    unsigned long sum = hash(question->exact, hash(session.id, 0));
    const char *code = format("%06lx", sum >> 4 & 0xffffff);
    Buf record;

    if (strlen(question->shown) > MIB) /* it would push all others out */
        return NULL;

    record = record_of(question, without_secrets);
    json_add_number(&record, "until", time(NULL) + DAY);
    return add_record(STORE_REFUSALS, place.workspace, code, record) < 0 ? NULL
                                                                         : code;
}

/* The open question. Askers take turns, and an answer goes only to the one
 * whose question it was. */

/* Opens the question if it is this asker's turn. Returns the serial number of
 * the one that is open. */
int ask_person(const Question *question, const char *type, const Buf *event,
               const char *command) {
    static int latest;

    if (asked.answer) /* about something that it no longer asks for */
        drop_question(question->asker, ABANDONED);

    if (!asked.serial) {
        Buf record = record_of(question, copy_of);

        asked.serial = ++latest;
        asked.seen = milliseconds();
        asked.answer = NOT_ASKED;
        asked.asker = keep_text(asked.asker, question->asker);
        asked.exact = keep_text(asked.exact, question->exact);
        asked.record = keep_text(asked.record, json_object(&record));
        asked.type = keep_text(asked.type, type);
        asked.event = keep_text(asked.event, text_of(event));
        asked.command = keep_text(asked.command, command);
    }
    return asked.serial;
}

/* An asker that was told to wait calls this at least once a second. When it
 * returns 0, the asker puts its request again. */
int still_waits(const char *asker, int serial) {
    if (!serial || serial != asked.serial)
        return 0;
    if (!equal(asked.asker, asker))
        return 1;
    asked.seen = milliseconds();
    return asked.answer == NOT_ASKED;
}

/* Closes that asker's question, or anyone's for NULL. Nothing ran, and the log
 * says why. */
void drop_question(const char *asker, Resolution why) {
    Buf event = {0};

    if (!asked.serial || (asker && !equal(asked.asker, asker)))
        return;
    put(&event, asked.event);
    json_add_text(&event, "action", "block");
    log_lines(
        decision_lines(asked.type, event, asked.command, why, list_of(END)));
    session.questions++;
    asked.serial = 0;
}

/* What the person answered to this asker about this very request, if anything.
 */
Resolution take_answer(const Question *question, const char **words) {
    if (!asked.serial || !asked.answer ||
        !equal(asked.asker, question->asker) ||
        !equal(asked.exact, question->exact))
        return NOT_ASKED;

    asked.serial = 0;
    *words = asked.words;
    return asked.answer;
}

/* Returns its serial number, or 0 if none is open. */
int current_question(const char **record) {
    if (asked.serial && milliseconds() - asked.seen > MAX_QUIET_MS)
        drop_question(NULL, ABANDONED);
    *record = asked.record;
    return asked.serial;
}

/* It takes effect for what was shown, whatever the asker does next. */
void answer_question(int serial, int letter, const char *words) {
    if (!serial || serial != asked.serial || asked.answer)
        return;
    asked.answer =
        record_answer(json_parse(asked.record, JSON_STRICT, NULL), letter, 1);
    asked.words = keep_text(asked.words, words);
}
