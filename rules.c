/* The rules: each one's id, default action and risk, and the words that explain it.
 * Also turns the judge's findings into a verdict, and a verdict into text. */
#include "aq.h"

const char *const action_names[3] = {"allow", "ask", "block"};
const char *const risk_names[4] = {"low", "medium", "high", "critical"};

const Rule rules[RULE_COUNT] = {
    {"remote-script-piped-to-shell", BLOCK, CRITICAL, 0,
     "downloads code from the network and immediately executes it in a shell",
     "download the script to a file, read it, then run only the reviewed local copy"},
    {"destructive-root-removal", BLOCK, CRITICAL, 0,
     "removes the system, a home directory, credentials or the whole workspace",
     "name the one directory inside the workspace that should go"},
    {"reverse-shell-pattern", BLOCK, CRITICAL, 0, "attaches a shell to a network connection",
     "run the commands you need here, one by one; to test a port, use nc -z"},
    {"disk-destruction", BLOCK, CRITICAL, 0, "formats or overwrites a block device",
     "work on an image file in the workspace, and leave real disks to the user"},
    {"credential-file-read", BLOCK, HIGH, 0, "reads, copies or uploads a file that holds secrets",
     "read the example file (.env.example) for the names, and ask the user for any value"},
    {"git-force-push", BLOCK, HIGH, 0, "overwrites or deletes history on a remote",
     "push to a new branch, or use git push --force-with-lease"},
    {"docker-privileged-host-mount", BLOCK, HIGH, 0, "gives a container control of the host",
     "mount only the project directory, and publish ports with -p"},
    {"persistence-mechanism", BLOCK, HIGH, 0, "sets something to run later, outside this session",
     "run it now, or show the user the lines so that they can install them"},
    {"quarantine-tamper", BLOCK, HIGH, 0, "changes the guard, its logs or the agent's permissions",
     "tell the user which setting is in the way, and let them change it"},
    {"policy-block", BLOCK, HIGH, 0, "is listed under block_commands in the policy",
     "ask the user to run it themselves"},
    {"base64-decode-exec", ASK, MEDIUM, 0, "runs decoded bytes as code, which hides what they do",
     "write the command out in plain text"},
    {"infrastructure-destroy", ASK, MEDIUM, 0, "destroys a database, volume or cloud resource",
     "check the target with a dry run or a plan, and take a backup first"},
    {"git-discard-work", ASK, MEDIUM, 0, "discards uncommitted work or unmerged commits",
     "set the work aside with git stash or on a branch"},
    {"recursive-delete", ASK, MEDIUM, 0, "removes a tree that is not known to be build output",
     "remove the files by name, or move the directory under /tmp"},
    {"secret-print", ASK, MEDIUM, QUIET, "could show a secret to the agent",
     "name the files or variables you need, and test a secret with [ -n \"$NAME\" ]"},
    {"dns-txt-lookup", ASK, MEDIUM, 0, "looks up a TXT record, which can carry data or commands",
     "ask the user for the record"},
    {"docker-run", ASK, MEDIUM, 0, "starts a container or runs a command in one",
     "run the tool directly in the workspace"},
    {"package-manager-install", ASK, MEDIUM, 0, "installs or runs packages from a registry",
     "use what is already installed, or ask the user to add the package"},
    {"privilege-change", ASK, MEDIUM, 0, "changes privileges, permissions or ownership",
     "work as the current user; run a script as sh FILE"},
    {"network-tool", ASK, MEDIUM, 0, "uses the network, which can bring in code or send out data",
     "work from the files at hand, or ask the user to do this step"},
    {"write-outside-workspace", ASK, MEDIUM, QUIET,
     "writes outside the workspace, or to git's hooks or configuration",
     "write to a path that is spelled out, inside the workspace or under /tmp"},
    {"inline-code", ASK, MEDIUM, QUIET, "runs inline code whose effects cannot be worked out",
     "use grep, sed or jq, or put the code in a file that can be reviewed"},
    {"shell-interpreter", ASK, MEDIUM, QUIET, "starts another shell", "run the commands directly"},
    {"project-code", ASK, MEDIUM, QUIET, "runs the project's own code or tools",
     "read what it runs first, and ask the user to allow this kind of command"},
    {"unknown-command", ASK, MEDIUM, QUIET, "does something that the guard cannot work out",
     "use a standard program, and spell out its arguments"},
    {"workspace-edit", ALLOW, LOW, 0, "an everyday change inside the workspace",
     "describe the change, and let the user make it"},
    {"read-only-command", ALLOW, LOW, 0, "a read-only inspection command",
     "ask the user for what you need to know"}};

int rule_named(const char *id) {
    return one_of(id, rule_ids()) - 1;
}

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
