/* Tries the decision's pure functions on every combination of their inputs,
 * against tables written from the manual. It prints each disagreement. */
#include "../../decision.h"

#define ANY (-1)

/* The first row that fits counts. */
static const struct {
    int action, cover, risk, mode, unattended, asker;
    Approval approval;
    Outcome outcome;
} situations[] = {
    {ALLOW, ANY, ANY, ANY, ANY, ANY, UNSETTLED, PASS},
    {BLOCK, ANY, ANY, BLOCK, ANY, ANY, UNSETTLED, REFUSE},
    {BLOCK, COVERED_ONCE, ANY, ANY, ANY, ANY, ALLOWED_BY_CODE, PASS},
    {BLOCK, ANY, ANY, ANY, ANY, ANY, UNSETTLED, REFUSE},
    {ASK, ANY, ANY, BLOCK, ANY, ANY, DENIED_BY_MODE, REFUSE},
    {ASK, COVERED_ONCE, ANY, ANY, ANY, ANY, ALLOWED_BY_CODE, PASS},
    {ASK, COVERED_FOR_SESSION, ANY, ANY, ANY, ANY, REMEMBERED_IN_SESSION, PASS},
    {ASK, COVERED_ALWAYS, ANY, ANY, ANY, ANY, REMEMBERED_IN_WORKSPACE, PASS},
    {ASK, ANY, LOW, ALLOW, ANY, ANY, LOW_RISK_BY_MODE, PASS},
    {ASK, ANY, ANY, ANY, ANY, ASK_PERSON, UNSETTLED, WAIT},
    {ASK, ANY, LOW, ANY, UNATTENDED_ALLOW_LOW_RISK, ANY, LOW_RISK_UNATTENDED,
     PASS},
    {ASK, ANY, ANY, ANY, ANY, ASK_AGENT, LEFT_TO_AGENT, AGENT_ASKS},
    {ASK, ANY, ANY, ANY, ANY, ASK_NOBODY, DENIED_UNATTENDED, REFUSE}};

static const struct {
    int parent, guise;
    Role role;
    Standing standing;
} children[] = {{ROLE_HOST, ANY, ROLE_CALL, CALL},
                {ROLE_WRAPPER, ANY, ROLE_CALL, WRAPPED},
                {ROLE_CALL, ANY, ROLE_CALL, BENEATH},
                {ROLE_AGENT, AS_CALL, ROLE_CALL, CALL},
                {ROLE_AGENT, AS_SHELL, ROLE_CALL, CALL},
                {ROLE_AGENT, AS_HOUSEKEEPING, ROLE_HOUSEKEEPING, OWN},
                {ROLE_AGENT, AS_PROGRAM, ROLE_AGENT, OWN},
                {ROLE_HOUSEKEEPING, AS_CALL, ROLE_CALL, CALL},
                {ROLE_HOUSEKEEPING, ANY, ROLE_HOUSEKEEPING, OWN}};

static const struct {
    int standing, starts;
    Role role;
} commands[] = {{ANY, STARTS_CALLS, ROLE_HOST},
                {WRAPPED, STARTS_UNKNOWN, ROLE_HOST},
                {WRAPPED, STARTS_COMMANDS, ROLE_WRAPPER},
                {ANY, ANY, ROLE_CALL}};

typedef enum { NO_LEAVE, LEAVE_TO_ASK, LEAVE_TO_BLOCK } Given;

/* For each finding, the standings that spare it. */
static const struct {
    RuleId rule;
    Action action;
    int flags;
    Given leave;
    const char *spared_for;
} findings[] = {{NETWORK, ASK, 0, NO_LEAVE, "own"},
                {NETWORK, ASK, 0, LEAVE_TO_ASK, "own wrapped beneath"},
                {NETWORK, BLOCK, 0, NO_LEAVE, ""},
                {NETWORK, BLOCK, 0, LEAVE_TO_ASK, ""},
                {CREDENTIAL_READ, BLOCK, 0, NO_LEAVE, ""},
                {CREDENTIAL_READ, BLOCK, 0, LEAVE_TO_ASK, ""},
                {CREDENTIAL_READ, BLOCK, 0, LEAVE_TO_BLOCK, "wrapped beneath"},
                {SECRET_PRINT, ASK, QUIET, NO_LEAVE, "own beneath"},
                {SECRET_PRINT, BLOCK, QUIET, NO_LEAVE, ""},
                {SHELL, ASK, QUIET, NO_LEAVE, "own beneath"},
                {SHELL, BLOCK, QUIET, NO_LEAVE, "own beneath"},
                {PROJECT_CODE, ASK, QUIET, NO_LEAVE, "own wrapped beneath"},
                {PROJECT_CODE, ASK, INSISTENT, NO_LEAVE, "own"},
                {UNKNOWN, BLOCK, QUIET, NO_LEAVE, "own wrapped beneath"},
                {UNKNOWN, ASK, LIMIT, NO_LEAVE, "own wrapped"}};

static const struct {
    Standing standing;
    const char *name;
} standings[] = {
    {CALL, "call"}, {WRAPPED, "wrapped"}, {BENEATH, "beneath"}, {OWN, "own"}};

static int tried, wrong;

static void expect(int holds, const char *what, int number) {
    tried++;
    if (!holds)
        printf("%s: combination %d is wrong\n", what, number);
    wrong += !holds;
}

static int fits(int in_row, int value) {
    return in_row == ANY || in_row == value;
}

/* Takes one digit, in the given base, off a combination's number. */
static int digit(int *number, int base) {
    int value = *number % base;

    *number /= base;
    return value;
}

static void try_situation(int number) {
    int rest = number;
    Situation s;
    int i = 0;

    s.action = (Action)digit(&rest, 3);
    s.cover = (Cover)digit(&rest, 4);
    s.risk = (Risk)digit(&rest, 4);
    s.mode = (Action)digit(&rest, 3);
    s.unattended = (Unattended)digit(&rest, 2);
    s.asker = (Asker)digit(&rest, 3);

    while (!fits(situations[i].action, s.action) ||
           !fits(situations[i].cover, s.cover) ||
           !fits(situations[i].risk, s.risk) ||
           !fits(situations[i].mode, s.mode) ||
           !fits(situations[i].unattended, s.unattended) ||
           !fits(situations[i].asker, s.asker))
        i++;

    expect(approval_in(&s) == situations[i].approval &&
               outcome_of(s.action, approval_in(&s)) == situations[i].outcome,
           "situation", number);
}

/* By the log's name for it, which tells a person whether the command ran. */
static void try_approval(Approval approval) {
    const char *name = or_else(approval_name(approval), "");
    int allows = strstr(name, "allow") != NULL;

    expect((outcome_of(ASK, approval) == PASS) == allows, "ask", approval);
    expect((outcome_of(BLOCK, approval) == REFUSE) ==
               (approval != ALLOWED_BY_CODE),
           "block", approval);
}

static void try_child(int number) {
    int rest = number;
    Role parent = (Role)digit(&rest, 5);
    Guise guise = (Guise)digit(&rest, 4);
    Role role = role_under(parent, guise);
    int i = 0;

    while (!fits(children[i].parent, parent) || !fits(children[i].guise, guise))
        i++;
    expect(role == children[i].role &&
               standing_of(parent, role) == children[i].standing,
           "child", number);
}

static void try_command(int number) {
    int rest = number;
    Standing standing = (Standing)digit(&rest, 4);
    Starts starts = (Starts)digit(&rest, 4);
    int i = 0;

    while (!fits(commands[i].standing, standing) ||
           !fits(commands[i].starts, starts))
        i++;
    expect(role_of_command(standing, starts) == commands[i].role, "command",
           number);
}

static void try_finding(int number) {
    int rest = number;
    int who = digit(&rest, COUNT(standings));
    Origin self = {0}, from = {0};
    Finding f = {0};

    f.rule = findings[rest].rule;
    f.flags = findings[rest].flags;
    f.program = "program";
    f.action = findings[rest].leave == LEAVE_TO_BLOCK ? BLOCK : ASK;
    if (findings[rest].leave != NO_LEAVE)
        add_leave(&from.approved, &f);

    f.action = findings[rest].action;
    self.standing = standings[who].standing;
    expect(!is_spared(&f, &self, &from) ==
               !one_of(standings[who].name, findings[rest].spared_for),
           "finding", number);
}

int main(void) {
    const Situation unset = {0};
    int i;

    for (i = 0; i < 3 * 4 * 4 * 3 * 2 * 3; i++)
        try_situation(i);
    for (i = 0; i < APPROVAL_COUNT; i++)
        try_approval((Approval)i);
    for (i = 0; i < 5 * 4; i++)
        try_child(i);
    for (i = 0; i < 4 * 4; i++)
        try_command(i);
    for (i = 0; i < COUNT(findings) * COUNT(standings); i++)
        try_finding(i);

    expect(outcome_of(unset.action, approval_in(&unset)) == 0 && REFUSE == 0,
           "zero", 0);
    expect(approval_by(answer_of('?')) == DENIED, "answer", 0);

    printf("%d tried, %d wrong\n", tried, wrong);
    return wrong != 0;
}
