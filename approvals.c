/* What a person has allowed, and for how long. An approval is a text, a grant
 * or an exact command, and is compared for equality. It is looked up in its
 * file each time, so `aq allow` and `aq revoke` reach a running session.
 *
 *   once, for a session   passes.jsonl
 *   always                grants.jsonl, and 0.2.0's approvals.jsonl
 *   for a call            the record of the process that was approved
 *
 * A grant names a rule and its target. A pass is a grant or an exact command
 * that holds once or for a session.
 *
 * record_answer() is the only function that adds to the files. It has two
 * callers: the session's question, and `aq allow`, which needs a terminal and
 * refuses to work inside a session. The files are the user's own, so what keeps
 * an agent from them, and from `aq allow`, is the rule TAMPER, which no answer
 * lifts. Without the watch, code that has been allowed can forge them. */
#include "session.h"

#define PATH_RULES                                                             \
    (BIT(CREDENTIAL_READ) | BIT(SECRET_PRINT) | BIT(IRREPLACEABLE) |           \
     BIT(ROOT_REMOVAL) | BIT(OUTSIDE_WRITE) | BIT(RECURSIVE_DELETE))
#define EVERYDAY_GRANT "everyday work in this repository"
#define ONCE "once"
#define ONCE_SECONDS 600
#define SESSION_SECONDS (7 * DAY)

/* Passes that could not be stored, as with a read-only home. */
static List unstored;

/* The grants that would let its asks pass. None, if any part has none. */
List grants_needed(const Verdict *verdict) {
    List grants = {0};
    const Finding *f;

    for (f = verdict->findings; f; f = f->next) {
        if (f->action == ALLOW)
            continue;
        if (f->action == BLOCK || !f->grant || f->flags & INSISTENT)
            return list_of(END);
        push_once(&grants, f->grant);
    }
    return grants;
}

/* Whether the answer e would cover all that asks. */
int is_everyday_work(const Verdict *verdict) {
    const Finding *f = verdict->findings;

    while (f && (f->action == ALLOW || f->flags & EVERYDAY))
        f = f->next;
    return !f && grants_needed(verdict).n;
}

/* A text with a secret in it is stored as a hash and the rest of the text. */
const char *storable(const char *text) {
    if (strlen(text) > MIB) /* too long to search */
        return concat("#", sha256(text), "");
    if (*text == '#' || equal(text, without_secrets(text)))
        return text;
    return format("#%.32s %s", sha256(text), without_secrets(text));
}

/* The scope is a session's id, or ONCE. */
static const char *pass_text(const char *scope, const char *text) {
    return concat(scope, " ", storable(text));
}

static int has_pass(const char *text) {
    const char *pass = pass_text(session.id, text);

    return listed(unstored, pass) ||
           find_records(STORE_PASSES, place.repository, pass)->first;
}

/* As 0.2.0 spelled an approval. To it, localhost was of medium risk. */
static const char *wide_approval(const Finding *f) {
    int is_local = one_of(f->grant, "network-tool:*localhost");

    return format("%s (%s risk) by %s", rules[f->rule].id,
                  risk_names[is_local ? MEDIUM : f->risk], f->program);
}

/* For how long a finding is approved. The grant that does so is added to the
 * list. Outside a session the exact command is NULL. */
Lifetime approval_of(const Finding *f, const char *exact, List *grants) {
    List covering = {0};
    int i;

    if (f->action != ASK || f->flags & INSISTENT)
        return NEVER;
    if (f->grant)
        push(&covering, f->grant);
    if (f->other_grant)
        push(&covering, f->other_grant);
    if (f->flags & EVERYDAY)
        push(&covering, EVERYDAY_GRANT);

    for (i = 0; i < covering.n; i++) {
        if (find_records(STORE_GRANTS, place.repository, covering.v[i])
                ->first) {
            push_once(grants, covering.v[i]);
            return ALWAYS;
        }
    }
    if (find_records(STORE_APPROVALS, place.workspace, wide_approval(f))
            ->first) {
        push_once(grants, wide_approval(f));
        return ALWAYS;
    }

    for (i = 0; exact && i < covering.n; i++) {
        if (has_pass(covering.v[i])) {
            push_once(grants, covering.v[i]);
            return FOR_SESSION;
        }
    }
    return exact && has_pass(exact) ? FOR_SESSION : NEVER;
}

/* Only the process that takes it out of the store may use it. */
int take_single_approval(const char *exact) {
    return drop_records(STORE_PASSES, place.repository,
                        pass_text(ONCE, exact)) > 0;
}

static int add_pass(const Tree *question, const char *scope, const char *text,
                    long seconds) {
    Buf until = {0};

    json_add_number(&until, "until", time(NULL) + seconds);
    return add_record(STORE_PASSES, text_at(question, "repository"),
                      pass_text(scope, text), until);
}

/* Takes a person's answer, from the session's terminal or from `aq allow`. With
 * the first the asker is still waiting, and so needs no pass for its next try.
 */
Resolution record_answer(const Tree *question, int letter, int is_waiting) {
    const char *session_id = text_at(question, "session_id");
    const char *exact = text_at(question, "exact");
    List texts = texts_at(question, "grants");
    int is_for_good = letter == 'w' || letter == 'e';
    Buf none = {0};
    int i, is_stored = is_for_good;

    if (!letter || !strchr("asrwe", letter))
        return DENIED;
    if (letter == 's' || letter == 'e')
        texts = list_of(letter == 's' ? exact : EVERYDAY_GRANT, END);

    for (i = 0; is_stored && i < texts.n; i++)
        is_stored = add_record(STORE_GRANTS, text_at(question, "repository"),
                               texts.v[i], none) >= 0;
    if (is_stored)
        return ALLOWED_ALWAYS;

    if (!is_waiting)
        must(!is_for_good && add_pass(question, ONCE, exact, ONCE_SECONDS) >= 0,
             "store", "the answer");
    if (letter == 'a')
        return ALLOWED_ONCE;

    for (i = 0; i < texts.n; i++)
        if (add_pass(question, session_id, texts.v[i], SESSION_SECONDS) < 0)
            keep_item(&unstored, pass_text(session_id, texts.v[i]));
    return letter == 's' ? ALLOWED_COMMAND_FOR_SESSION
                         : ALLOWED_GRANTS_FOR_SESSION;
}

/* Approvals for a call */

/* The file or tree that a finding is about, or NULL. The judge spells it from
 * the workspace or from home, and a grant may be for the whole directory. */
const char *target_path(const Finding *f) {
    const char *spelled = f->detail;

    if (f->grant && strstr(f->grant, ": "))
        spelled = strstr(f->grant, ": ") + strlen(": ");
    if (!spelled || !*spelled || !(PATH_RULES & BIT(f->rule)))
        return NULL;
    if (one_of(spelled, "~ ~/*"))
        spelled = concat(place.home, spelled + 1, "");
    return real_path(absolute(place.workspace, spelled));
}

/* The path is copied, and may be NULL. */
CallApproval *add_call_approval(CallApproval **list, RuleId rule, Action action,
                                const char *path) {
    CallApproval *approval = keep_zeros(sizeof *approval);

    approval->rule = rule;
    approval->action = action;
    approval->path = path ? keep_text(NULL, path) : NULL;
    approval->next = *list;
    *list = approval;
    return approval;
}

void free_call_approvals(CallApproval **list) {
    while (*list) {
        CallApproval *first = *list;

        *list = first->next;
        free(first->path);
        free(first);
    }
}

/* Whether an approval under one of these rules named the path, or its tree. */
int approves_path(const CallApproval *list, unsigned long rule_bits,
                  const char *path) {
    for (; list; list = list->next)
        if (rule_bits & BIT(list->rule) && list->path &&
            (inside(path, list->path) || fnmatch(list->path, path, 0) == 0))
            return 1;
    return 0;
}

/* A yes to a secret or a grave loss is for that path. Under other rules it is
 * for whatever the command needs, as `git push` needs ssh. */
int approves_finding(const CallApproval *list, const Finding *f) {
    const CallApproval *approval = list;

    while (approval && (approval->rule != f->rule ||
                        (approval->action == BLOCK) != (f->action == BLOCK)))
        approval = approval->next;

    if (approval &&
        BIT(f->rule) &
            (BIT(CREDENTIAL_READ) | BIT(IRREPLACEABLE) | BIT(ROOT_REMOVAL)) &&
        target_path(f))
        return approves_path(list, BIT(f->rule), target_path(f));
    return approval != NULL;
}
