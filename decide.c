/* A command or a tool call, from any door: works out who is asking, has the
 * judge look at it, and settles what that standing does not spare. */
#include "decision.h"

typedef struct {
    Request request;
    const Origin *from;
    Origin self;
    ProgramClass kind;
    const char *script; /* that it hands to a shell, or NULL */
    const char *label;
    Verdict verdict;
} Command;

/* The latest call that only a hook could show. */
static Origin hooked;

static int is_own_script(const Command *c) {
    const Agent *agent = c->from->agent;
    const char *last = c->request.argv.v[c->request.argv.n - 1];

    if (listed(session.configured, c->script))
        return 1;

    /* A sandbox's watchdog has the next script as its last argument. */
    if (last != c->script)
        return is_housekeeping(agent, concat(c->script, " ", last));
    return is_housekeeping(agent, c->script);
}

static Guise guise_of(const Command *c) {
    const Agent *agent = c->from->agent;

    if (!agent)
        return AS_CALL;

    if (c->script) {
        if (is_own_script(c))
            return AS_HOUSEKEEPING;
        /* What only looks like an envelope is judged whole. */
        if (agent->opener && strstr(c->script, agent->opener))
            return AS_CALL;
        return AS_SHELL;
    }

    /* Where shims miss the agent's shell, what they see may be the model's. */
    if (!session.gated && agent->shims == MISSED_BY_SHIMS)
        return AS_CALL;
    if (equal(base_name(c->request.path), "git"))
        return AS_HOUSEKEEPING;
    return c->kind == IS_SHELL ? AS_SHELL : AS_PROGRAM;
}

/* Puts the command inside a tool call's envelope in the place of the whole.
 * Returns whether there was one. */
static int open_envelope(Command *c) {
    const char *inner = NULL;

    if (c->script && c->from->agent && c->from->role != ROLE_CALL)
        inner = agent_command(c->from->agent, c->script);
    if (!inner)
        return 0;

    c->script = inner;
    c->request.argv = list_of(c->request.argv.v[0], "-c", inner, END);
    return 1;
}

static void find_standing(Command *c) {
    Guise guise = AS_CALL;

    if (!open_envelope(c))
        guise = guise_of(c);
    else if (is_enveloped_housekeeping(c->script) ||
             listed(session.configured, c->script))
        guise = AS_HOUSEKEEPING;

    c->self.role = role_under(c->from->role, guise);
    c->self.standing = standing_of(c->from->role, c->self.role);
}

/* The file that a shell, an interpreter or an unknown program is given. */
static const char *script_file(const Command *c) {
    int i;

    if (c->script ||
        (c->kind != NO_ROW && c->kind != IS_SHELL && c->kind != IS_INTERPRETER))
        return NULL;

    for (i = 1; i < c->request.argv.n; i++)
        if (*c->request.argv.v[i] != '-')
            return c->request.argv.v[i];
    return NULL;
}

/* Whether it only carries on for its parent, as `#!/usr/bin/env node` does. */
static int is_parents_interpreter(const Command *c, const char *file) {
    return file && c->from->role != ROLE_CALL &&
           c->from->program == hash(file, 0);
}

static void identify(Command *c) {
    Request *r = &c->request;
    const Agent *agent = agent_at(r->cwd, r->path);
    const char *name = base_name(r->argv.v[0]);
    const char *file;

    /* One binary that is many programs: Claude runs itself as rg and find. */
    if ((agent || matches(r->path, "*/busybox")) &&
        program_class(name) != NO_ROW) {
        r->path = name;
        agent = NULL;
    }

    c->kind = program_class(base_name(r->path));
    if (c->kind == IS_SHELL)
        c->script = shell_script(r->argv);

    file = script_file(c);
    if (is_parents_interpreter(c, file)) {
        c->self.role = c->from->role;
        c->self.standing = c->from->standing == OWN ? OWN : WRAPPED;
        c->self.program = c->from->program;
        return;
    }

    find_standing(c);
    if (!agent && file && c->kind != NO_ROW)
        agent = agent_at(r->cwd, file);
    if (agent) {
        c->self.agent = agent;
        c->self.role = ROLE_AGENT;
    }
    if (agent || c->self.standing != BENEATH)
        c->self.program = hash(r->path, 0);
}

static int runs_code(const Finding *f) {
    return f->rule == UNKNOWN || f->rule == PROJECT_CODE ||
           f->rule == INSTALL || f->rule == INLINE_CODE;
}

/* Shims see only the programs that have a row. */
static Starts starts_of_wrapped(const Command *c) {
    int any_code = 0, unseen_code = 0;
    const Finding *f;

    for (f = c->verdict.findings; f; f = f->next) {
        ProgramClass kind = program_class(base_name(f->program));

        if (runs_code(f) && !(c->script && kind == IS_BUILD_TOOL)) {
            any_code = 1;
            unseen_code |= !session.gated && (!c->script || kind == NO_ROW);
        }
    }

    if (equal(place.self, real_path(c->request.path))) /* a nested session */
        return STARTS_COMMANDS;
    if (c->kind == IS_WRAPPER || (c->script && any_code))
        return unseen_code ? STARTS_UNKNOWN : STARTS_COMMANDS;
    if (any_code && c->kind != IS_BUILD_TOOL)
        return STARTS_UNKNOWN;
    return STARTS_HELPERS;
}

static Starts starts_of(const Command *c) {
    const Finding *f;

    if (c->self.interactive && c->kind == IS_SHELL && !c->script)
        return STARTS_CALLS;
    if (c->self.standing == WRAPPED)
        return starts_of_wrapped(c);

    for (f = c->verdict.findings; f; f = f->next)
        if (c->self.standing == CALL && is_spared(f, &c->self, c->from))
            return STARTS_CALLS;
    return STARTS_HELPERS;
}

/* A shell or a wrapper hands its leave only to those of its commands that need
 * it themselves. So `curl localhost; make` gives make no leave for the
 * network, while the helpers of `git push` have it at any depth. */
static Leave *inherit_leave(Command *c) {
    int only_carries =
        c->script || c->kind == IS_SHELL || c->kind == IS_WRAPPER;

    if (c->self.standing != CALL) {
        c->self.approved = c->from->approved;
        if (only_carries)
            c->self.shown = c->from->shown;
    }
    return only_carries ? &c->self.shown : &c->self.approved;
}

/* Allows what the standing spares. The rest is the command's leave, should it
 * pass. */
static void weigh(Command *c) {
    Leave *leave = inherit_leave(c);
    Role role = c->self.role;
    Finding *f;

    c->self.interactive = c->verdict.interactive &&
                          (c->self.standing != BENEATH || c->from->interactive);
    c->self.is_git =
        !c->request.script && equal(base_name(c->request.path), "git");
    if (role == ROLE_CALL)
        role = role_of_command(c->self.standing, starts_of(c));

    for (f = c->verdict.findings; f; f = f->next) {
        int spared = is_spared(f, &c->self, c->from);

        if (!spared || has_leave(c->from, f))
            add_leave(leave, f);
        else
            f->flags |= SPARED;
        if (spared)
            f->action = ALLOW;
    }
    c->self.role = role;
}

/* Why a command cannot run here, whatever the rules or a person would say. */
static const char *obstacle_to(const Command *c) {
    const Finding *f;

    if (action_of(&c->verdict) == BLOCK)
        return NULL;

    for (f = c->verdict.findings; f && session.no_setuid; f = f->next)
        if (f->rule == PRIVILEGE && one_of(base_name(f->program), ELEVATORS))
            return "Under the exec gate no program can gain privileges, so "
                   "this cannot work.\nThe user can start the session with "
                   "`aq run --intercept shims`.";

    if (c->self.role == ROLE_AGENT && !c->from->agent &&
        agent_would_escape(c->self.agent, c->request.argv))
        return "Codex would hand its commands to a background server outside "
               "this session.\nStart it as `codex --no-daemon`, or as "
               "`aq run -- codex`.";
    return NULL;
}

/* A program may call itself anything. What is shown is the file that runs. */
static List honest_argv(const Request *r) {
    if (!r->argv.n || equal(base_name(r->argv.v[0]), base_name(r->path)))
        return r->argv;
    return extend(list_of(r->path, END), slice(r->argv, 1));
}

/* A call is shown as its author wrote it. */
static void describe(const Command *c, Matter *matter) {
    Event *event = &matter->event;
    List argv = honest_argv(&c->request);

    event->type = EVENT_COMMAND_DECISION;
    event->argv = redact_arguments(argv);
    event->cwd = c->request.cwd;
    event->standing = c->self.standing;
    event->parent_id = c->from->id;
    if (c->self.standing == BENEATH)
        event->call_id = c->from->call;
    if (c->request.path && strchr(c->request.path, '/'))
        event->executable = clean_path(absolute(event->cwd, c->request.path));

    if (c->script && c->self.standing == CALL) {
        matter->shown = or_else(c->label, c->script);
    } else {
        matter->shown = join(mapped(argv, shell_quote), " ");
        event->command = join(event->argv, " ");
    }
}

/* Without the watch, the paths that the judge foresaw are all that is known. */
static void keep_for_undo(const Command *c, const char *shown) {
    unsigned long call = session.hook_only ? 1 : c->self.call;

    if (c->self.standing == OWN ||
        (session.hook_only && !c->verdict.changes.n && !c->verdict.renames.n))
        return;

    if (c->label)
        undo_begin_call(call, loggable(shown), MADE_BY_AGENT);
    else if (c->self.standing == WRAPPED)
        undo_begin_call(call, loggable(shown), MADE_BY_WRAPPED);
    else if (c->self.standing == CALL)
        undo_begin_call(call, loggable(shown), MADE_BY_COMMAND);

    if (!session.watches_changes)
        undo_keep_named(call, extend(c->verdict.changes, c->verdict.renames));
    if (session.hook_only)
        undo_end_all();
}

static Decision judge_and_settle(Command *c, const char *ticket) {
    Matter matter = {0};
    Decision decision;

    c->request.is_call = c->self.standing == CALL;
    c->request.watched = session.watches_reads && !c->label;
    c->verdict = classify(&c->request);
    weigh(c);

    matter.verdict = c->verdict;
    matter.ticket = ticket;
    matter.obstacle = obstacle_to(c);
    describe(c, &matter);
    if (c->self.standing == CALL)
        undo_end_edits();
    decision = settle(&matter);

    c->self.id = decision.origin.id;
    c->self.call = c->self.standing == BENEATH ? c->from->call : c->self.id;
    decision.origin = c->self;

    if (decision.outcome == PASS || decision.outcome == AGENT_ASKS)
        keep_for_undo(c, matter.shown);
    return decision;
}

Decision decide(const Request *request, const Origin *from,
                const char *ticket) {
    Command c = {0};

    if (from->role == ROLE_AGENT && hooked.id && from->agent == hooked.agent)
        from = &hooked;

    c.request = *request;
    c.from = from;
    c.self.agent = from->agent;
    identify(&c);
    return judge_and_settle(&c, ticket);
}

static Decision passed(void) {
    Decision decision = {0};

    decision.outcome = PASS;
    decision.text = "";
    return decision;
}

/* A tool with nothing to judge, such as one that fetches a page. */
static Decision only_log(const ToolCall *call) {
    Decision refused = {0};
    Event event = {0};

    event.type = EVENT_TOOL_USE;
    event.command = loggable(call->label);
    event.cwd = call->cwd;
    if (log_event(&event) == 0)
        return passed();

    refused.text = log_failure();
    return refused;
}

/* A shell command is left to the session's door, if that will see it. */
Decision decide_tool_call(const ToolCall *call, const char *ticket) {
    static const Origin stranger = {0};
    const Agent *agent = agent_named(call->agent);
    int door_sees = session.gated || (agent && agent->shims == SEEN_BY_SHIMS);
    Decision decision;
    Command c = {0};

    if (call->label && !*call->script)
        return only_log(call);
    if (!call->label && !session.hook_only && door_sees)
        return passed();

    c.request.script = c.script = call->script;
    c.request.cwd = call->cwd;
    c.label = call->label;
    c.from = &stranger;
    c.self.role = ROLE_CALL;
    decision = judge_and_settle(&c, ticket);

    if (decision.outcome == PASS && !call->label) {
        hooked = decision.origin;
        hooked.role = ROLE_CALL;
        hooked.agent = agent;
    }
    return decision;
}

/* A command that passed has ended. */
void note_exit(const Origin *origin, const char *command, int status) {
    Event event = {0};

    event.type = EVENT_COMMAND_EXIT;
    event.command = command;
    event.id = origin->id;
    event.exit_status = status;
    log_event(&event);

    if (origin->id && origin->id == origin->call)
        undo_end_call(origin->call);
}
