/* Turns the judge's findings into a verdict, and a verdict into text. */
#include "aq.h"

const char *const action_names[3] = {"allow", "ask", "block"};
const char *const risk_names[4] = {"low", "medium", "high", "critical"};

/* By default, high risk and above blocks, and medium asks. */
#define RULE(name, id, risk, flags, reason, safer)                                                 \
    {id, (risk) >= HIGH ? BLOCK : (risk) == MEDIUM ? ASK : ALLOW, risk, flags, reason, safer},
const Rule rules[RULE_COUNT] = {
#include "rules.h"
};

const char *rule_ids(void) {
    List ids = {0};
    int rule;
    for (rule = 0; rule < RULE_COUNT; rule++)
        push(&ids, rules[rule].id);
    return join(ids, " ");
}

/* The reason of the first finding's rule, with the first few details that go with it. */
static const char *reason_for(const Finding *first) {
    const Finding *f;
    List details = {0};
    for (f = first; f && f->rule == first->rule; f = f->next)
        if (f->action == first->action && f->detail && !listed(details, redact(f->detail)) &&
            (details.n < 4 || f->flags & INSISTENT))
            push(&details, redact(f->detail));
    return concat(rules[first->rule].reason, details.n ? ": " : "", join(details, ", "));
}

/* The strictest action wins, and the rules that have it are named, highest risk first. */
void conclude(Verdict *verdict) {
    const Finding *f;
    int risk;
    verdict->action = ALLOW;
    verdict->rule_ids.n = verdict->reasons.n = verdict->safer.n = 0;
    for (f = verdict->findings; f; f = f->next)
        verdict->action = f->action > verdict->action ? f->action : verdict->action;
    for (risk = CRITICAL; risk >= LOW; risk--) {
        for (f = verdict->findings; f; f = f->next) {
            if (f->action != verdict->action || f->risk != risk ||
                listed(verdict->rule_ids, rules[f->rule].id))
                continue;
            verdict->risk = verdict->rule_ids.n ? verdict->risk : risk;
            push(&verdict->rule_ids, rules[f->rule].id);
            push(&verdict->reasons, reason_for(f));
            if (f->action != ALLOW)
                push(&verdict->safer, rules[f->rule].safer);
        }
    }
}

const char *verdict_fields(const Verdict *verdict, int action) {
    return json_fields("action='%s' risk='%s' rule_ids=%s reasons=%s", action_names[action],
                       risk_names[verdict->risk], json_list(verdict->rule_ids),
                       json_list(verdict->reasons));
}

static const char *bullets(const char *title, List items) {
    Buf out = {0};
    while (items.n)
        put(&out, concat("  - ", printable(shorten(shift(&items), 400), 0), "\n"));
    return out.len ? format("%s:\n%s\n", title, out.s) : "";
}

/* Both ends of a long command: what matters is as often last as first. */
static const char *excerpt(const char *command) {
    size_t head = 0, len = strlen(command), tail = len;
    int lines;
    for (lines = 0; head < len && head < 600 && lines < 6; head++)
        lines += command[head] == '\n';
    for (lines = 0; tail > head && len - tail < 300 && lines < 4; tail--)
        lines += command[tail - 1] == '\n';
    if (tail - head < 3)
        return command;
    return format("%s[... %lu bytes left out ...]%s", copy_n(command, head),
                  (unsigned long)(tail - head), command + tail);
}

const char *explain(const Verdict *verdict, const char *headline, const char *command) {
    return format("%s\n\n  %s\n\n%s%sRule: %s\n", headline,
                  replace(printable(excerpt(command), 1), "\n", "\n  "),
                  bullets("Why", verdict->reasons), bullets("Safer", verdict->safer),
                  join(verdict->rule_ids, ", "));
}
