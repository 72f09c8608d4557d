/* ssh, and the programs that copy files over it: the host, what runs there,
 * and what a copy does to the files at each end. */
#define INSIDE_JUDGE
#include "judge.h"

/* -o takes KEY=VALUE or KEY VALUE, in any letter case. */
static List ssh_settings(const Call *call, const char *keys) {
    List settings = values_of(call, "-o");
    List values = {0};

    while (settings.n) {
        const char *setting = shift(&settings);
        const char *key = setting + strspn(setting, " \t\"");
        const char *rest = key + strcspn(key, " \t=\"");

        if (one_of(lower(up_to(key, " \t=\"")), keys))
            push(&values, rest + strspn(rest, " \t=\""));
    }
    return values;
}

/* Judges the commands that ssh runs on this machine, and returns whether it may
 * connect to another host than the one that is named. */
static int ssh_is_diverted(const Call *call) {
    List helpers =
        ssh_settings(call, "proxycommand localcommand *hostscommand");
    List detours = ssh_settings(call, "proxy* hostname include controlpath "
                                      "canonical* *" ANY_TEXT "*");

    while (helpers.n)
        runs_helper(shift(&helpers));

    return detours.n || has(call, "-J -F -S");
}

void do_ssh(Call *call) {
    const char *host = login_host(or_else(operand(call, 0), ""));
    const char *script = join(slice(call->operands, 1), " ");
    int tunnels =
        has(call, "-L -R -D -W -w") || ssh_settings(call, "*forward tunnel").n;

    if (!*script)
        script = join(ssh_settings(call, "remotecommand"), "\n");
    if (!*script && judge.input && !has(call, "-n -N"))
        script = judge.input;

    /* What cannot be read may be what a grant for the host does not cover. */
    if (ssh_is_diverted(call) || is_unknown_word(script))
        host = ANY_TEXT;

    note_host(tunnels ? TUNNELS : LOGS_IN, host);
    if (*script)
        run_remote(script);
    operands_are(call, AS_TEXT);
    call->rule = NOTHING;
}

/* A word that begins with what is not known may be a path or a host. Taken for
 * a path, it asks. */
static void copy_between(Call *call, int diverted, int manner) {
    List sources = call->operands;
    const char *destination = sources.n > 1 ? sources.v[--sources.n] : NULL;
    const char *far_end = host_of_location(or_else(destination, ""));
    List local = {0};

    while (sources.n) {
        const char *source = shift(&sources);
        const char *host = host_of_location(source);

        if (host)
            note_host(READS, diverted ? ANY_TEXT : host);
        if (host && !far_end) /* only its name matters here */
            push(&local, concat(ANY_TEXT, "/", after_last(source, ':')));
        else if (!host && far_end)
            affect(manner & REMOVES_SOURCES ? PATH_MOVED : PATH_COPIED, source);
        else if (!host)
            push(&local, source);
    }

    if (far_end)
        note_host(SENDS, diverted ? ANY_TEXT : far_end);
    if (far_end && manner & DELETES_EXTRA)
        note(INFRASTRUCTURE, "a sync that deletes", 0);
    if (destination && !far_end)
        transfer(BY_COPY, local, destination, manner);
    operands_are(call, AS_TEXT);
}

void do_scp(Call *call) {
    copy_between(call, ssh_is_diverted(call), 0);
}

/* -e is mostly ssh, with a port or a key. */
static int is_plain_ssh(const char *command) {
    List words = split(command, " ");

    if (!equal(shift(&words), "ssh"))
        return 0;
    return !any_of(mapped(words, lower),
                   "-*j* -f* -s* *proxy* *hostname* *command* *" ANY_TEXT "*");
}

static int rsync_is_diverted(const Call *call) {
    List shells = values_of(call, "-e --rsh");
    int diverted = is_diverted() || has(call, "--rsync-path") ||
                   sets_any("RSYNC_RSH RSYNC_CONNECT_PROG");

    for (; shells.n; shift(&shells))
        if (!is_plain_ssh(shells.v[0])) {
            diverted = 1;
            runs_helper(shells.v[0]);
        }
    return diverted;
}

/* A listing or a dry run changes no file at either end. */
static void only_lists(List paths, int diverted) {
    while (paths.n) {
        const char *host = host_of_location(shift(&paths));

        if (host)
            note_host(READS, diverted ? ANY_TEXT : host);
    }
}

void do_rsync(Call *call) {
    int diverted = rsync_is_diverted(call);
    int manner = SLASH_MEANS_CONTENTS;

    if (has(call, "-n --dry-run --list-only")) {
        only_lists(call->operands, diverted);
        return;
    }

    if (has(call, "--del --delete*"))
        manner |= DELETES_EXTRA;
    if (has(call, "--remove-*-files"))
        manner |= REMOVES_SOURCES;
    copy_between(call, diverted, manner);
}
