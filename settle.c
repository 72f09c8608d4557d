/* From a verdict to its outcome, the same for every door: see what earlier
 * answers cover, ask the person if need be, and log it. What cannot be logged
 * is refused. */
#include "decision.h"

#define RECENT_CALLS 16
#define MAX_SHOWN 2000

/* A matter, and what has been worked out about it. */
typedef struct {
    const Matter *matter;
    Account account;
    Event event;
    Coverage coverage;
    Subject subject;
    Scene scene;
    Reply reply;
} Case;

Session session;

static unsigned long last_id;

/* So that a question can name the call that it lies beneath. */
static struct {
    unsigned long id;
    char *command;
} recent[RECENT_CALLS];

static int is_about_file(const Case *c) {
    return c->event.type == EVENT_FILE_DECISION;
}

static Event event_for(const Matter *matter, const Account *account) {
    Event event = matter->event;

    if (!event.command)
        event.command = loggable(matter->shown);
    event.action = BLOCK;
    event.risk = account->risk;
    event.rule_ids = account->rule_ids;
    event.reasons = account->reasons;
    return event;
}

/* No two requests have the same text, and JSON can spell it. */
static const char *exact_text(const Case *c) {
    const char *text = format("%s in %s: %s", join(c->account.rule_ids, ","),
                              shell_quote(c->event.cwd), c->matter->shown);

    return printable(replace(text, "\\", "\\\\"));
}

static const char *headline_of(const Case *c) {
    if (c->account.action == BLOCK)
        return "Agent Quarantine blocked this. Let it through once?";
    if (is_about_file(c))
        return "Agent Quarantine asks: let this command do this, and the like?";
    return "Agent Quarantine asks: run this command?";
}

/* Works out what is still open, and what a person would be shown. */
static void prepare(Case *c) {
    unsigned long call = c->event.call_id;

    c->subject.repository = place.repository;
    c->subject.session_id = session_log.id;
    c->subject.exact = exact_text(c);
    c->coverage = coverage_of(&c->matter->verdict, c->subject.exact);
    c->subject.grants = grants_needed(&c->coverage.open);

    c->scene.headline = headline_of(c);
    c->scene.shown = c->matter->shown;
    c->scene.cwd = c->event.cwd;
    c->scene.open = c->coverage.open;
    if (call && recent[call % RECENT_CALLS].id == call)
        c->scene.call = recent[call % RECENT_CALLS].command;
}

/* No answer switches the guard off, and in block mode none counts. */
static int can_be_answered(const Case *c) {
    const Finding *f;

    for (f = c->matter->verdict.findings; f; f = f->next)
        if (f->rule == TAMPER && f->action == BLOCK)
            return 0;
    return !c->matter->obstacle && policy.mode != BLOCK;
}

static Risk highest_risk(const Verdict *verdict) {
    Risk risk = LOW;
    const Finding *f;

    for (f = verdict->findings; f; f = f->next)
        if (f->risk < risk)
            risk = f->risk;
    return risk;
}

static Reply seek_approval(Case *c) {
    const char *ticket = c->matter->ticket;
    Situation situation = {0};
    Reply reply = {0};

    situation.action = c->account.action;
    situation.mode = policy.mode;
    situation.unattended = policy.unattended;
    situation.asker = session.asker;
    if (can_be_answered(c)) {
        prepare(c);
        if (take_reply(ticket, c->subject.exact, &reply))
            return reply;
        situation.cover = c->coverage.cover;
        situation.risk = highest_risk(&c->coverage.open);
    }

    reply.approval = approval_in(&situation);
    if (outcome_of(situation.action, reply.approval) == WAIT)
        ask_person(ticket, &c->subject, &c->scene, &c->event);
    return reply;
}

static int log_outcome(Case *c, Outcome outcome) {
    Event events[2] = {{0}};

    if (!is_about_file(c) && !session.hook_only)
        c->event.id = ++last_id;
    c->event.approval = c->reply.approval;
    if (outcome != REFUSE) {
        c->event.action = ALLOW;
        c->event.grants = mapped(c->coverage.grants, redact);
    }
    events[0] = c->event;

    events[1].type = EVENT_APPROVAL_DECISION;
    events[1].command = c->event.command;
    events[1].approval = c->reply.approval;
    events[1].grants = c->event.grants;
    return log_events(events, c->reply.approval == UNSETTLED ? 1 : 2);
}

static const char *why_denied(const Case *c) {
    if (c->reply.approval == DENIED_BY_MODE)
        return "Not approved: the mode is block.\n";
    if (c->reply.approval == DENIED && *c->reply.words)
        return format("Not approved: the user denied it, and said: %s\n",
                      printable(c->reply.words));
    if (c->reply.approval == DENIED)
        return "Not approved: the user denied it.\n";
    if (c->reply.approval != DENIED_UNATTENDED)
        return "";

    if (session.hook_only)
        return "Not approved: a hook has no terminal on which to ask.\n";
    return format("Not approved: there is no terminal on which to ask.\n"
                  "For a whole run, the user can give `aq run --allow %s`.\n",
                  join(c->account.rule_ids, " --allow "));
}

static const char *how_to_allow(const Case *c) {
    const char *code = NULL;

    if (can_be_answered(c))
        code = file_refusal(&c->subject, &c->scene);
    if (!code)
        return "";

    session.latest_code = keep_text(session.latest_code, code);
    return format("The user can allow it, from a terminal of their own, with: "
                  "aq allow %s\n",
                  code);
}

static const char *explanation(const Case *c, Outcome outcome,
                               const char *obstacle) {
    const char *headline = BLOCKED_HEADLINE;
    const char *text, *advice;

    if (outcome == AGENT_ASKS)
        headline = headline_of(c);
    else if (is_about_file(c))
        headline = "Agent Quarantine kept a program from a file.";
    text = explain(&c->account, headline, shorten(c->event.command, MAX_SHOWN));

    if (obstacle)
        advice = concat(obstacle, "\n", "");
    else
        advice = concat(why_denied(c), how_to_allow(c), "");
    return *advice ? concat(text, "\n", advice) : text;
}

static void count(const Case *c, Outcome outcome) {
    unsigned long id = c->event.id;

    session.refusals += outcome == REFUSE;
    if (is_about_file(c) || c->event.standing == BENEATH ||
        c->event.standing == OWN)
        return;

    session.calls += c->event.standing == CALL;
    if (session.hook_only) /* which sees nothing beneath a call */
        return;

    recent[id % RECENT_CALLS].id = id;
    recent[id % RECENT_CALLS].command =
        keep_text(recent[id % RECENT_CALLS].command, c->event.command);
}

Decision settle(const Matter *matter) {
    const char *obstacle = matter->obstacle;
    Decision decision = {0};
    Case c = {0};

    c.matter = matter;
    c.account = account_of(&matter->verdict);
    c.event = event_for(matter, &c.account);

    if (!obstacle) {
        if (c.account.action != ALLOW)
            c.reply = seek_approval(&c);
        decision.outcome = outcome_of(c.account.action, c.reply.approval);
    }
    if (decision.outcome == WAIT)
        return decision;

    if (log_outcome(&c, decision.outcome) != 0) {
        obstacle = log_failure();
        decision.outcome = REFUSE;
    }
    count(&c, decision.outcome);

    decision.verdict = matter->verdict;
    decision.approval = c.reply.approval;
    decision.origin.id = c.event.id;
    if (decision.outcome == PASS)
        decision.text = shorten(c.event.command, MAX_SHOWN);
    else
        decision.text = explanation(&c, decision.outcome, obstacle);
    return decision;
}
