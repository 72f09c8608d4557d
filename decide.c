/* The decision: origin + verdict + approvals = run, ask or refuse. A backend
 * lets a command start, or a file be used, only when decide() says RUN. What
 * cannot be logged is refused.
 *
 * These alone are let through without it:
 *   - a read of a file that is not sensitive, and a system call that names no
 *     file or is bound to fail (gate.c);
 *   - calls that are held only to take note of them: mount, ptrace, prctl and
 *     sigaction; and a kill, unless its call left the target unknown (gate.c);
 *   - the wrapped command's first exec, and one that is restarted for masking,
 *     both of which have been decided on (gate.c);
 *   - a shim's or a hook's shell command, where the gate or a shim is about to
 *     see it (shim.c, and decide_tool_call() below).
 *
 * Only the gate enforces a refusal. Without it, the shim does not exec, or the
 * agent obeys its hook. Their FIFOs carry requests, and never a person's
 * answer. */
#include "session.h"

#define MAX_SHOWN 2000
#define LOSSES                                                                 \
    (BIT(RECURSIVE_DELETE) | BIT(IRREPLACEABLE) | BIT(DISCARD_WORK) |          \
     BIT(OUTSIDE_WRITE) | BIT(INFRASTRUCTURE))

/* A request, and what has been worked out about it. */
typedef struct {
    const Request *request;
    Command command;
    Process *self; /* the record of a command, or NULL for a file */
    Verdict verdict;
    Summary summary;
    int as_empty;

    const char *obstacle; /* why it cannot run, whatever a person says */
    Question question;
    List grants;       /* that cover its asks */
    const char *words; /* that came with a denial */

    const char *type, *logged; /* of its event, and how that shows it */
    Buf event;
} Case;

/* In the order of Origin. */
static const char *const origin_names[] = {"call", "wrapped", "beneath", "own"};

/* What the origin spares */

/* It only says that the judge cannot see into a program. */
int is_unrecognized(const Finding *f) {
    return (f->rule == UNKNOWN || f->rule == PROJECT_CODE) &&
           !(f->flags & INSISTENT);
}

/* A policy that blocks shells or unknown programs speaks of calls: nothing can
 * be built or started without them. */
static int is_real_block(const Finding *f) {
    return f->action == BLOCK && !is_unrecognized(f) && f->rule != SHELL;
}

/* identify() has worked out the origin. OWN is a program other than a shell
 * that a known agent starts, or a script that fits the housekeeping in its row.
 */
static int is_spared(const Finding *f, const Process *self,
                     const Process *from) {
    switch (self->origin) {
    case WRAPPED:
        return is_unrecognized(f);
    case OWN:
        return !is_real_block(f);
    case BENEATH:
        /* git stash runs git reset --hard, and loses nothing. */
        if (f->rule == DISCARD_WORK && equal(from->name, "git") &&
            equal(self->name, "git"))
            return 1;
        /* What the call's script does not name comes from the shell's start-up
         * files. */
        if (from->children_judged_as_calls)
            return is_unrecognized(f) &&
                   !IN_SET(from->programs, base_name(self->file));
        return f->flags & QUIET && !is_real_block(f);
    default:
        /* A launcher or a person's shell may start a known agent. */
        return from->children == CALL && is_unrecognized(f) &&
               (self->kind == AGENT || agent_named(f->program));
    }
}

/* A shell or a wrapper hands its approvals only to those of its commands that
 * have the same rule. So `curl localhost; make` gives make no network, while
 * the helpers of `git push` have it at any depth. */
static void inherit_approvals(Process *self, const CallApproval *a) {
    for (; a; a = a->next)
        if (!a->is_shell_or_wrapper || self->is_shell_or_wrapper)
            add_call_approval(&self->approvals, a->rule, a->action, a->path)
                ->is_shell_or_wrapper = a->is_shell_or_wrapper;
}

/* The judge lets wc and its like name a secret, since they show none of it. */
static void approve_inspection(const Case *c) {
    List argv = slice(c->command.argv, 1);

    if (!session.watches_reads || c->verdict.findings->rule != READ_ONLY ||
        c->self->is_shell_or_wrapper || c->self->kind == SEARCH ||
        c->self->kind == VIEWER)
        return;

    while (argv.n) {
        const char *path = clean_path(absolute(c->command.cwd, shift(&argv)));

        if (is_sensitive(path))
            add_call_approval(&c->self->approvals, SECRET_PRINT, ASK,
                              real_path(path));
    }
}

/* Under the whole watch the gate sees each program with its real arguments. So
 * a call that would ask only because its text leaves them unknown may start,
 * and each of its programs is then judged as if it were the call. */
static void defer_unknown(const Case *c) {
    Finding *f;
    List grants = {0};

    if (!c->command.is_call || !session.watches_reads || c->command.script ||
        policy.mode == BLOCK)
        return;
    for (f = c->verdict.findings; f; f = f->next)
        if (f->action == BLOCK ||
            (f->action == ASK && !(f->flags & UNKNOWN_YET) &&
             approval_of(f, "", &grants) == NEVER))
            return;

    for (f = c->verdict.findings; f; f = f->next) {
        if (f->action == ASK && f->flags & UNKNOWN_YET) {
            f->action = ALLOW;
            c->self->children_judged_as_calls = 1;
            c->self->programs = c->verdict.programs;
        }
    }
}

/* Allows what the origin spares, or the parent's approval covers. All else
 * becomes the command's own approval, which counts only if it then runs. What
 * is judged as a call inherits nothing. */
static void apply_origin(const Case *c) {
    const Process *from = c->request->from;
    const CallApproval *inherited = c->command.is_call ? NULL : from->approvals;
    Process *self = c->self;
    Finding *f;

    inherit_approvals(self, inherited);
    approve_inspection(c);
    for (f = c->verdict.findings; f; f = f->next) {
        int is_approved = approves_finding(inherited, f);
        int spared = !is_approved && is_spared(f, self, from);

        if (spared && self->origin == CALL && self->kind != AGENT)
            self->children = CALL; /* it leads to a known agent */
        if (!spared && rules[f->rule].action != ALLOW &&
            !(self->children_judged_as_calls && f->flags & UNKNOWN_YET))
            add_call_approval(&self->approvals, f->rule, f->action,
                              target_path(f))
                ->is_shell_or_wrapper = self->is_shell_or_wrapper;
        if (spared || is_approved)
            f->action = ALLOW;
    }
}

/* Commands */

static const char *obstacle_to(const Case *c) {
    const Finding *f;

    if (action_of(&c->verdict) == BLOCK)
        return NULL;

    for (f = c->verdict.findings; f && session.no_setuid; f = f->next)
        if (f->rule == PRIVILEGE && one_of(base_name(f->program), ELEVATORS))
            return "Under the exec gate no program can gain privileges, so this "
                   "cannot work.\nThe user can start the session with "
                   "`aq run --intercept shims`.";

    if (c->self->kind == AGENT && c->request->from->id &&
        !c->request->from->agent &&
        wants_daemon(c->self->agent, c->command.argv) &&
        has_running_daemon(c->self->agent))
        return "Codex would hand its commands to a background server outside this "
               "session.\nStart it as `codex --no-daemon`, or as `aq run -- codex`.";
    return NULL;
}

/* A call is shown as its author wrote it. A program may call itself anything,
 * so if its file has another name, that is shown. */
static void describe_command(Case *c) {
    const char *script = script_in(&c->command);
    const char *path = c->command.path;
    List argv = c->command.argv;
    List logged;

    if (argv.n && !equal(base_name(argv.v[0]), base_name(path)))
        argv = extend(list_of(path, END), slice(argv, 1));
    logged = loggable_arguments(argv);

    if (script && c->self->origin == CALL &&
        (!argv.n || equal(argv.v[argv.n - 1], script))) {
        c->question.shown = or_else(c->request->tool, script);
        c->logged = loggable(c->question.shown);
    } else {
        c->question.shown = join(mapped(argv, shell_quote), " ");
        c->logged = join(logged, " ");
    }

    json_add_list(&c->event, "argv", logged);
    if (path && strchr(path, '/'))
        json_add_text(&c->event, "executable",
                      clean_path(absolute(c->command.cwd, path)));
}

/* The model has seen a mark in place of a value, and may write that back. */
static void ask_about_mark(Case *c) {
    const char *mark = known_mark_in(script_in(&c->command));
    Finding *f = c->verdict.findings;

    while (f && f->rule == READ_ONLY)
        f = f->next;
    if (!mark || !f)
        return;

    f = judge_access(IRREPLACEABLE, "/", f->program).findings;
    f->detail = concat(
        mark, " is only a mask, and would take the place of the value", "");
    f->grant = NULL;
    f->flags = INSISTENT;
    f->next = c->verdict.findings;
    c->verdict.findings = f;
}

static void examine_command(Case *c) {
    c->command.watched = session.watches_reads && !c->request->tool;
    c->command.session_made = session.watches_changes ? is_new_tree : NULL;
    c->self = identify(&c->command, c->request->from, &c->verdict);
    if (c->self->is_masked)
        learn_secret_values();
    if (c->self->origin == CALL && script_in(&c->command))
        ask_about_mark(c);
    defer_unknown(c);
    apply_origin(c);
    c->obstacle = obstacle_to(c);
    describe_command(c);

    if (c->self->origin == CALL)
        before_call(c->request->from);
}

/* Files */

/* Returns 0 if there is nothing to decide or to log. Only blocks apply to an
 * agent's housekeeping, but its own process acts for the model. */
static int examine_file(Case *c) {
    const Request *r = c->request;
    const char *const *operation = operation_names[r->operation];
    Finding *f;

    if (r->path && is_about_secret(r))
        add_secret_source(r->path);
    if (!judge_file(r, &c->verdict, &c->as_empty))
        return 0;

    f = c->verdict.findings;
    if (r->unreadable && f->action != BLOCK &&
        approves_finding(call_of(r->from)->file_approvals, f)) {
        if (r->operation != OP_RUN)
            return 0;
        f->action = ALLOW;
    }

    if (r->unreadable && r->operation == OP_RUN && f->action == BLOCK)
        c->obstacle = "What cannot be read is never started.";
    else if (f->action == BLOCK
                 ? approves_finding(r->from->approvals, f)
                 : r->from->origin == OWN && r->from->kind != AGENT)
        f->action = ALLOW;

    if (r->unreadable)
        c->question.shown = format("%s makes a call (%s) that cannot be read",
                                   f->program, r->syscall);
    else
        c->question.shown = format(
            "%s %s %s", f->program,
            c->as_empty ? "gets an empty file in place of" : operation[1],
            f->detail);
    c->logged = loggable(c->question.shown);

    json_add_text(&c->event, "path", r->path);
    json_add_text(&c->event, "operation",
                  r->unreadable ? r->syscall
                  : c->as_empty ? "search"
                                : operation[0]);
    json_add_number(&c->event, "pid", r->pid);
    return 1;
}

/* A yes covers that file or tree for the rest of the call, and a no covers that
 * rule, so that removing a tree asks once. A grant is looked up each time. */
static void remember_for_call(const Case *c, Resolution resolution,
                              Outcome outcome) {
    const Request *r = c->request;
    const Finding *f = c->verdict.findings;
    Process *call = call_of(r->from);

    if (outcome == RUN && f->rule != READ_ONLY &&
        resolution < REMEMBERED_IN_SESSION)
        add_call_approval(&call->file_approvals, f->rule, f->action,
                          r->path ? approved_path(r, f) : NULL);
    if (outcome == REFUSE && f->action == ASK && call == r->from->call)
        call->denied |= BIT(f->rule);
}

/* Approvals */

/* No answer switches the guard off, and in block mode none counts. */
static int can_be_answered(const Case *c) {
    const Finding *f;

    for (f = c->verdict.findings; f; f = f->next)
        if (f->rule == TAMPER && f->action == BLOCK)
            return 0;
    return !c->obstacle && policy.mode != BLOCK;
}

/* Returns the shortest lifetime among the approvals of its findings. Those that
 * have none go into the question. */
static Lifetime find_approvals(Case *c) {
    Finding **link = &c->question.open.findings;
    Lifetime shortest = ALWAYS;
    const Finding *f;

    for (f = c->verdict.findings; f; f = f->next) {
        Lifetime lifetime = ALWAYS;

        if (f->action != ALLOW)
            lifetime = approval_of(f, c->question.exact, &c->grants);
        if (lifetime < shortest)
            shortest = lifetime;
        if (lifetime == NEVER) {
            *link = memcpy(alloc(sizeof *f), f, sizeof *f);
            link = &(*link)->next;
            *link = NULL;
        }
    }
    return shortest;
}

/* Whether something would be lost, and all of it would be backed up. */
static int undo_covers(const Case *c) {
    int loses = 0;
    const Finding *f;

    for (f = c->verdict.findings; f && policy.undo; f = f->next) {
        const char *path;

        if (f->action == ALLOW || !(LOSSES & BIT(f->rule)))
            continue;
        path = target_path(f);
        if (f->rule == DISCARD_WORK ? !c->verdict.changes.n
                                    : !path || !is_worth_saving(path))
            return 0;
        loses = 1;
    }
    return loses;
}

static void prepare_question(Case *c) {
    const Request *r = c->request;
    Question *q = &c->question;
    const char *exact = format("%s in %s: %s", join(c->summary.rule_ids, ","),
                               shell_quote(c->command.cwd), q->shown);

    q->asker = r->asker;
    q->cwd = c->command.cwd;
    q->exact = printable(replace(exact, "\\", "\\\\"));
    if (r->from->call && (!c->self || c->self->origin == BENEATH))
        q->call = r->from->call->command;

    q->headline = "Agent Quarantine asks: run this command?";
    if (c->summary.action == BLOCK)
        q->headline = "Agent Quarantine blocked this. Let it through once?";
    else if (!c->self)
        q->headline = "Agent Quarantine asks: let this command do this?";
    if (undo_covers(c))
        q->note = "`aq undo` can put these files back, up to 100 MiB each.";
    if (r->path && !equal(approved_path(r, c->verdict.findings), r->path))
        q->note = concat("A yes covers all of ",
                         approved_path(r, c->verdict.findings),
                         ", for this command.");
}

/* How a verdict of ask or block is settled. For an ask, NOT_ASKED means that
 * the person is still to be asked. */
static Resolution resolve_verdict(Case *c) {
    Resolution answer;
    Lifetime approved;
    int is_low_risk;

    if (!can_be_answered(c))
        return c->summary.action == ASK && !c->obstacle ? DENIED_BY_MODE
                                                        : NOT_ASKED;

    prepare_question(c);
    approved = find_approvals(c);
    answer = c->summary.action == ASK ? take_answer(&c->question, &c->words)
                                      : NOT_ASKED;
    if (answer != NOT_ASKED)
        return answer;
    if (approved == ALWAYS)
        return REMEMBERED_ALWAYS;

    /* Only `aq allow` lifts a block. Its approval is used up even where it
     * is not needed, so that none is left for a later run. */
    if (take_single_approval(c->question.exact))
        return ALLOWED_BY_CODE;
    if (c->summary.action == BLOCK)
        return NOT_ASKED;
    if (approved == FOR_SESSION)
        return REMEMBERED_IN_SESSION;

    if (!c->self &&
        call_of(c->request->from)->denied & BIT(c->verdict.findings->rule)) {
        c->obstacle = "This was already refused for the same command.";
        return NOT_ASKED;
    }

    is_low_risk = summary_of(&c->question.open).risk == LOW;
    if (is_low_risk && policy.mode == ALLOW)
        return LOW_RISK_BY_MODE;
    if (session.where_to_ask == ON_TERMINAL)
        return NOT_ASKED;
    if (is_low_risk && policy.allows_low_risk_unattended)
        return LOW_RISK_UNATTENDED;
    return session.where_to_ask == IN_AGENTS_DIALOG ? LEFT_TO_DIALOG
                                                    : DENIED_UNATTENDED;
}

static Outcome outcome_of(const Case *c, Resolution resolution) {
    if (c->obstacle)
        return REFUSE;
    if (c->summary.action == ALLOW)
        return c->as_empty ? EMPTY_FILE : RUN;
    if (resolution >= ALLOWED_BY_CODE)
        return RUN;
    if (resolution == LEFT_TO_DIALOG)
        return AGENT_ASKS;
    return c->summary.action == ASK && resolution == NOT_ASKED ? WAIT : REFUSE;
}

/* The log and the explanation */

static void describe_verdict(Case *c) {
    const Process *from = c->request->from;
    Origin origin = c->self ? c->self->origin : from->origin;

    c->summary = summary_of(&c->verdict);
    c->type =
        c->request->operation == OP_RUN ? "command_decision" : "file_decision";
    if (c->request->operation == OP_RUN && !c->self)
        origin = BENEATH;

    json_add_text(&c->event, "cwd", c->command.cwd);
    json_add_text(&c->event, "standing", origin_names[origin]);
    json_add_text(&c->event, "risk", risk_names[c->summary.risk]);
    json_add_list(&c->event, "rule_ids", c->summary.rule_ids);
    json_add_list(&c->event, "reasons", c->summary.reasons);
    json_add_number(&c->event, "parent_id", from->id);
    if (from->call && (origin == BENEATH || !c->self))
        json_add_number(&c->event, "call_id", from->call->id);
}

/* Returns -1 on failure. */
static int log_decision(Case *c, Resolution resolution, Outcome outcome) {
    static unsigned long latest_id;

    if (c->self && !session.hook_only) {
        c->self->id = ++latest_id;
        json_add_number(&c->event, "id", c->self->id);
    }
    json_add_text(&c->event, "action", outcome == REFUSE ? "block" : "allow");
    if (outcome == REFUSE)
        c->grants.n = 0;

    session.calls += c->self && c->self->origin == CALL;
    session.questions += resolution_names[resolution][1] != NULL;
    return log_lines(
        decision_lines(c->type, c->event, c->logged, resolution, c->grants));
}

static const char *why_denied(const Case *c, Resolution resolution) {
    if (resolution == DENIED_BY_MODE)
        return "Not approved: the mode is block.\n";
    if (resolution == DENIED)
        return format("Not approved: the user denied it%s%s\n",
                      *c->words ? ", and said: " : ".", printable(c->words));
    if (resolution != DENIED_UNATTENDED)
        return "";
    if (session.hook_only)
        return "Not approved: a hook has no terminal on which to ask.\n";
    return format("Not approved: there is no terminal on which to ask.\n"
                  "For a whole run, the user can give `aq run --allow %s`.\n",
                  join(c->summary.rule_ids, " --allow "));
}

/* Lists the names that a refused .env defines, and never the values. */
static const char *names_in_refused_file(const Case *c) {
    const Finding *f;

    for (f = c->verdict.findings; f; f = f->next) {
        const char *path = f->rule == CREDENTIAL_READ || f->rule == SECRET_PRINT
                               ? target_path(f)
                               : NULL;
        List names =
            path && f->action != ALLOW ? names_defined_in(path) : list_of(END);

        if (names.n)
            return format("%s defines: %s\n", printable(base_name(path)),
                          shorten(join(names, " "), 1500));
    }
    return "";
}

/* An agent shows the person only the first lines of a hook's question. */
static const char *question_for_agent(const Case *c, const char *code) {
    List lines = mapped(summary_of(&c->question.open).reasons, printable);
    Buf out = {0};

    put(&out,
        format("Agent Quarantine: this %s\n", shorten(shift(&lines), 400)));
    if (code)
        put(&out, format("To stop it asking, run in a terminal: aq allow %s\n",
                         code));
    while (lines.n)
        put(&out, format("It also %s\n", shorten(shift(&lines), 400)));
    if (c->question.note)
        put(&out, concat(c->question.note, "\n", ""));
    put(&out, concat("Rule: ", join(c->summary.rule_ids, ", "), "\n"));
    return text_of(&out);
}

static const char *explanation(const Case *c, Resolution resolution) {
    const char *code = can_be_answered(c) ? store_refusal(&c->question) : NULL;
    const char *headline = BLOCKED_HEADLINE;
    const char *advice = why_denied(c, resolution);

    if (resolution == LEFT_TO_DIALOG)
        return question_for_agent(c, code);
    if (c->request->operation != OP_RUN)
        headline = "Agent Quarantine kept a program from a file.";

    if (c->obstacle)
        advice = concat(c->obstacle, "\n", "");
    if (!c->self && c->request->from->kind == GIT_ADD)
        advice = concat(
            "It would be committed. List it in .gitignore, and add the rest again.\n",
            advice, "");
    advice = concat(names_in_refused_file(c), advice, "");
    if (code) {
        session.latest_code = keep_text(session.latest_code, code);
        advice =
            format("%sThe user can allow it, from a terminal of their own, "
                   "with: aq allow %s\n",
                   advice, code);
    }
    return concat(explain(&c->summary, headline, shorten(c->logged, MAX_SHOWN)),
                  *advice ? "\n" : "", advice);
}

/* The decision */

/* Without the watch, the backup must be made before the command starts. */
static void start_command(const Case *c) {
    c->self->command = keep_text(NULL, shorten(c->logged, MAX_SHOWN));
    start_process(c->self, c->request);
    if (!session.watches_changes && c->self->origin != OWN)
        before_unwatched_command(&call_of(c->self)->backup, &c->verdict);
}

Decision decide(const Request *request) {
    Resolution resolution = NOT_ASKED;
    Decision decision = {0};
    Case c = {0};

    c.request = request;
    c.command = request->command;
    if (request->operation == OP_RUN && !request->unreadable) {
        examine_command(&c);
    } else if (!examine_file(&c)) {
        decision.outcome = c.as_empty ? EMPTY_FILE : RUN;
        return decision;
    }

    describe_verdict(&c);
    if (c.summary.action != ALLOW)
        resolution = resolve_verdict(&c);
    decision.outcome = outcome_of(&c, resolution);

    if (decision.outcome == WAIT) {
        decision.question = ask_person(&c.question, c.type, &c.event, c.logged);
    } else if (log_decision(&c, resolution, decision.outcome) != 0) {
        c.obstacle = log_failure();
        decision.outcome = REFUSE;
    }

    if (decision.outcome == REFUSE || decision.outcome == AGENT_ASKS)
        decision.text = explanation(&c, resolution);
    session.refusals += decision.outcome == REFUSE;
    decision.rule = c.verdict.findings->rule;

    if (!c.self) {
        remember_for_call(&c, resolution, decision.outcome);
    } else if (decision.outcome == RUN || decision.outcome == AGENT_ASKS) {
        start_command(&c);
        decision.process = c.self;
    } else {
        release_process(c.self);
    }
    return decision;
}

/* For a hook. A tool with nothing to judge, such as one that fetches a page, is
 * only logged. A shell command is left to the session's backend, if that will
 * see it. */
Decision decide_tool_call(const Request *request, const Agent *agent) {
    int backend_sees_it = session.gated || !(agent->traits & MISSED_BY_SHIMS);
    Decision decision = {RUN, "", 0, READ_ONLY, NULL};
    Buf event = {0};

    if (*request->command.script) {
        if (request->tool || session.hook_only || !backend_sees_it)
            decision = decide(request);
        return decision;
    }

    json_add_text(&event, "command", loggable(or_else(request->tool, "")));
    json_add_text(&event, "cwd", request->command.cwd);
    if (log_event("tool_use", &event) != 0) {
        decision.outcome = REFUSE;
        decision.text = log_failure();
    }
    return decision;
}
