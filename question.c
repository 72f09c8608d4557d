/* The one question that is open. Those who need a person wait their turn, and
 * an answer goes only to the asker whose question it was. */
#include "decision.h"

/* A question whose asker has not come back for so long is withdrawn. */
#define PATIENCE_MS 1500

/* It outlasts the arena. */
static struct {
    int serial; /* 0 while none is open */
    unsigned long seen;
    char *ticket, *exact, *event_line, *words;
    List grants;
    List pages; /* the text and the letters of each */
    Approval approval;
} asked;

static int last_serial;
static List waiting; /* the tickets of all who were told to wait for it */

static void pose(const char *ticket, const Subject *subject, const Scene *scene,
                 const Event *event) {
    Question question = question_about(scene);
    int i;

    asked.serial = ++last_serial;
    asked.seen = milliseconds();
    asked.approval = UNSETTLED;
    asked.ticket = keep_text(asked.ticket, ticket);
    asked.exact = keep_text(asked.exact, subject->exact);
    asked.event_line = keep_text(asked.event_line, event_line(event, ""));

    for (i = 0; i < subject->grants.n; i++)
        keep_item(&asked.grants, subject->grants.v[i]);

    keep_item(&asked.pages, question.brief.text);
    keep_item(&asked.pages, question.brief.letters);
    keep_item(&asked.pages, question.whole.text);
    keep_item(&asked.pages, question.whole.letters);
}

static void close_question(void) {
    asked.serial = 0;
    forget_items(&asked.grants);
    forget_items(&asked.pages);
    forget_items(&waiting);
}

/* Nothing ran, and the log says why. */
static void drop_question(Approval why) {
    Event events[2] = {{0}};

    events[0] = read_event(asked.event_line);
    events[0].approval = why;
    events[1].type = EVENT_APPROVAL_DECISION;
    events[1].command = events[0].command;
    events[1].approval = why;

    log_events(events, COUNT(events));
    close_question();
}

/* Opens the question, if it is this asker's turn. The event is what the log
 * gets if the asker goes away. */
void ask_person(const char *ticket, const Subject *subject, const Scene *scene,
                const Event *event) {
    if (!asked.serial)
        pose(ticket, subject, scene, event);
    if (!listed(waiting, ticket))
        keep_item(&waiting, ticket);
    still_waits(ticket);
}

static int is_answered(const char *ticket) {
    return asked.serial && asked.approval != UNSETTLED &&
           equal(asked.ticket, ticket);
}

/* Returns whether the person has answered this asker about this very thing. */
int take_reply(const char *ticket, const char *exact, Reply *reply) {
    if (!is_answered(ticket))
        return 0;
    if (!equal(asked.exact, exact)) {
        drop_question(ABANDONED);
        return 0;
    }

    reply->approval = asked.approval;
    reply->words = asked.words;
    close_question();
    return 1;
}

int still_waits(const char *ticket) {
    if (asked.serial && equal(asked.ticket, ticket))
        asked.seen = milliseconds();
    return listed(waiting, ticket) && !is_answered(ticket);
}

int open_question(Question *question) {
    if (asked.serial && milliseconds() - asked.seen > PATIENCE_MS)
        drop_question(ABANDONED);
    if (!asked.serial)
        return 0;

    question->brief.text = asked.pages.v[0];
    question->brief.letters = asked.pages.v[1];
    question->whole.text = asked.pages.v[2];
    question->whole.letters = asked.pages.v[3];
    return asked.serial;
}

/* It takes effect for what was shown, whatever the asker does next. */
void give_answer(int serial, Answer answer, const char *words) {
    Subject subject = {0};

    if (!asked.serial || serial != asked.serial || asked.approval != UNSETTLED)
        return;

    subject.repository = place.repository;
    subject.exact = asked.exact;
    subject.grants = asked.grants;
    asked.approval = approval_by(remember_answer(answer, &subject));
    asked.words = keep_text(asked.words, words);
}

void abandon_question(const char *ticket) {
    if (asked.serial && equal(asked.ticket, ticket))
        drop_question(ABANDONED);
}

void withdraw_question(void) {
    if (asked.serial)
        drop_question(DENIED_UNANSWERED);
}

int questions_asked(void) {
    return last_serial;
}
