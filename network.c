/* The handlers of what reaches other machines: web clients, ssh, databases,
 * containers and package managers. They work out which host a client would
 * really contact, and what a person grants by letting it. A host that is not
 * sure is ANY_TEXT, and has no grant. */
#define INSIDE_JUDGE
#include "judge.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyz"
#define READS "read from"
#define SENDS "send to"
#define LOGS_IN "log in to"
#define TUNNELS "tunnel through"

/* Hosts */

static int consists_of(const char *text, const char *characters) {
    return *text && !text[strspn(text, characters)];
}

/* Of HOST, HOST:PORT or [ADDRESS]:PORT. */
static const char *plain_host(const char *text) {
    const char *name = lower(as_text(text));
    const char *host =
        strchr(name, ':') == strrchr(name, ':') ? up_to(name, ":") : name;
    const char *port = name + strlen(host);

    if (matches(name, "[*]*")) {
        host = up_to(name + 1, "]");
        port = strchr(name, ']') + 1;
    }
    if (*port && (*port != ':' || !is_digits(port + 1)))
        return ANY_TEXT;
    return consists_of(host, LETTERS DIGITS ".:-_") ? host : ANY_TEXT;
}

/* The scheme may be missing, as curl lets it be. Clients differ on where a
 * user's name ends, if it holds a delimiter. */
const char *url_host(const char *url) {
    const char *after_scheme = url + strspn(lower(url), LETTERS DIGITS "+");
    const char *authority =
        up_to(starts_with(after_scheme, "://") ? after_scheme + 3 : url, "/");

    if (strchr(authority, '@') && strpbrk(as_text(authority), "?#\\"))
        return ANY_TEXT;
    return plain_host(
        up_to(after_last(authority, '@'), concat("?", as_glob("#?"), "")));
}

/* Of [USER@]HOST:PATH or a URL. NULL where the word is a path of this machine:
 * one with no colon before its first slash. */
const char *host_of_location(const char *word) {
    if (!strchr(up_to(word, "/"), ':'))
        return NULL;
    return url_host(starts_with(strchr(word, ':'), "://") ? word
                                                          : up_to(word, ":"));
}

/* A proxy, or another place to find a client's settings. */
int is_diverted(void) {
    int has_moved_home =
        !equal(real_path(resolve(value_of("HOME"))), place.home);

    at.is_seen_at_exec &= !has_moved_home;
    return has_moved_home ||
           sets_any("*_proxy *_PROXY CURL_HOME *WGETRC HTTPIE_CONFIG_DIR "
                    "XDG_CONFIG_HOME HOSTALIASES");
}

/* A name such as 127.0.0.1.example.com is not. */
static int is_localhost(const char *host) {
    if (matches(host, "127.*.*.*"))
        return consists_of(host, DIGITS ".") && split(host, ".").n == 4;
    return one_of(host, "localhost ::1 0.0.0.0");
}

/* A shell on localhost is outside the session, and a tunnel leads on from
 * there, so neither is part of reaching it. */
void note_host(const char *traffic, const char *host) {
    List allowed = policy.allow_hosts;
    int flags;

    while (allowed.n && fnmatch(lower(*allowed.v), host, 0) != 0)
        shift(&allowed);
    flags = allowed.n ? EXCUSED : 0;

    if (!is_known(host))
        note_for(NETWORK, ANY_TEXT, "a host that cannot be worked out", 0);
    else if (is_localhost(host) && !equal(traffic, LOGS_IN) &&
             !equal(traffic, TUNNELS))
        note_for(NETWORK, "reach localhost", host, flags | LOW_RISK);
    else
        note_for(NETWORK, concat(traffic, " ", host), host, flags);
}

/* For a tool whose hosts are not worked out, and that has no subcommands. */
void do_exact_grant(Call *call) {
    call->scope = exact_command();
}

/* ping, dig and their kin. Each operand is a host, but for ports and the words
 * of a DNS query. */
void do_probe(Call *call) {
    int is_dns = call->traits & PRINTS_DOWNLOAD;

    if (is_dns && any_of(mapped(call->argv, lower), "txt -*=txt -ttxt"))
        note(DNS_TXT, NULL);
    call->scope = ANY_TEXT; /* for where it names no host */
    while (call->words.n) {
        const char *word = lower(shift(&call->words));

        if (word[strspn(word, DIGITS "-")] &&
            !(is_dns &&
              one_of(word, "+* a aaaa any cname in mx ns ptr soa srv txt"))) {
            note_host(READS, plain_host(word + (*word == '@')));
            call->rule = NOTHING;
        }
    }
}

static int attaches_shell(const Call *call, List addresses) {
    return (at.input && strchr(at.input, *FROM_SHELL)) ||
           (one_of(call->name, "nc* netcat") &&
            has(call, "-e -c --exec --sh-exec --lua-exec")) ||
           (any_of(addresses, "exec:* system:* shell shell:* shell,*") &&
            any_of(addresses, "tcp* udp* *ssl* sctp* socks* proxy*"));
}

/* netcat, socat, telnet and openssl's client. The first operand is the host,
 * even if it is a number. */
void do_socket(Call *call) {
    List addresses = split(lower(join(call->words, " ")), " !");

    call->output = FROM_SOCKET;
    if (attaches_shell(call, addresses))
        note(REVERSE_SHELL, NULL);
    for (; addresses.n; shift(&addresses))
        if (one_of(*addresses.v, "file:* open:* gopen:*"))
            add_effect(call, SHOWN, up_to(strchr(*addresses.v, ':') + 1, ","));

    if (one_of(call->name, "socat openssl") ||
        has(call, "-l --listen -x -U --proxy --unixsock")) {
        do_exact_grant(call);
        return;
    }
    note_host(has(call, "-z") ? READS : SENDS, plain_host(call->verb));
    if (call->words.n > 2 && !strspn(call->words.v[1], DIGITS))
        note_host(SENDS, ANY_TEXT);
    call->rule = NOTHING;
}

/* The web */

typedef struct {
    List urls;
    const char *method; /* or NULL for the usual one */
    List fields;        /* headers and data, as far as they are spelled out */
    int has_body;
    int is_diverted; /* by a proxy, another address, or a file of options */
} WebRequest;

/* Besides the method itself, servers let a POST delete in several ways. */
void note_if_deleting(const char *method, List texts) {
    texts = mapped(texts, lower);
    if (one_of(method, "delete purge") || !is_known(method) ||
        any_of(texts,
               "x-*method*:*delete* *_method=delete* */_delete_by_query* "
               "*mutation*delete* *mutation*destroy*"))
        note(INFRASTRUCTURE, "an HTTP request that deletes");
}

static void note_request(Call *call, const WebRequest *request) {
    const char *method = lower(or_else(request->method, "get"));
    List urls = request->urls;

    note_if_deleting(method, extend(request->fields, urls));
    if (!urls.n || request->is_diverted || is_diverted() ||
        has(call, "*" ANY_TEXT "*"))
        urls = list_of(ANY_TEXT, END);
    for (; urls.n && within_limits(); shift(&urls)) {
        int is_web =
            !strstr(*urls.v, "://") || one_of(lower(*urls.v), "http* ftp*");
        int only_reads = is_web && one_of(method, "get head options") &&
                         !request->has_body && !strchr(*urls.v, *A_SECRET);

        note_host(only_reads ? READS : SENDS, url_host(*urls.v));
    }
    call->rule = NOTHING;
}

/* Under the name that ends the URL, in a directory that an option may give. */
static void save_by_name(Call *call, List urls, const char *dir) {
    while (urls.n) {
        const char *name =
            base_name(up_to(shift(&urls), concat("?", as_glob("#?"), "")));

        if (is_known(name))
            add_effect(call, WRITTEN, absolute(or_else(dir, "."), name));
    }
}

void do_curl(Call *call) {
    WebRequest request = {0};

    request.urls = extend(call->operands, values_of(call, "--url"));
    request.method = last_value(call, "-X --request");
    request.fields =
        values_of(call, "-H --header -d --data* --json -F --form*");
    request.is_diverted =
        has(call, "-x --proxy --proxy1.0 --preproxy --socks* --resolve -: "
                  "--connect-to --*unix-socket -K --config --doh-url --next "
                  "--dns-servers --alt-svc --expand-* --proto-default");

    /* -G puts the data in the URL. A header may come from a file too. */
    request.has_body =
        has(call, "-F --form* --json -T --upload-file -Q --quote") ||
        (has(call, "-d --data*") && !has(call, "-G --get")) ||
        any_of(values_of(call, "-d --data* --url-query"),
               "*@* *" A_SECRET "*") ||
        any_of(request.fields, "@*");

    /* A URL is no data, even with an @ in it. But it may name a file. */
    for (; call->operands.n; shift(&call->operands))
        if (starts_with(lower(*call->operands.v), "file:"))
            add_effect(call, SENT, *call->operands.v);

    /* After --next, each URL has a method of its own. */
    if (any_of(mapped(values_of(call, "-X --request"), lower), "delete"))
        request.method = "delete";
    if (has(call, "-O --remote-name --remote-name-all"))
        save_by_name(call, request.urls, last_value(call, "--output-dir"));
    note_request(call, &request);
}

void do_wget(Call *call) {
    WebRequest request = {0};

    request.urls = call->operands;
    request.method = last_value(call, "--method");
    request.fields = values_of(call, "--header --post-data --body-data");
    request.has_body = has(call, "--post-data --post-file --body-*");
    request.is_diverted = has(call, "-e --execute --config -i --input-file -H "
                                    "--span-hosts --*-proxy --conf-path");
    if (!has(call, "-O --output-document --spider"))
        save_by_name(call, request.urls,
                     last_value(call, "-P --directory-prefix"));
    note_request(call, &request);
}

/* http [METHOD] URL [ITEM]..., where a URL such as :3000/a is on localhost. An
 * item is a header (a:b), a parameter (a==b), or else part of the body. */
void do_httpie(Call *call) {
    WebRequest request = {0};
    List words = call->operands;
    const char *url;

    if (words.n > 1 && one_of(lower(call->verb),
                              "get head options post put patch delete purge"))
        request.method = shift(&words);
    url = or_else(shift(&words), ANY_TEXT);
    if (*url == ':' && !starts_with(url, "://"))
        url = concat("localhost", url + !strspn(url + 1, DIGITS), "");

    push(&request.urls, url);
    request.fields = words;
    request.has_body = at.input || has(call, "--raw");
    request.is_diverted =
        has(call, "-x -K --proxy --resolve --unix-socket --connect-to") ||
        may_be_value(call, 0);
    for (; words.n; shift(&words)) {
        const char *separator = *words.v + strcspn(*words.v, ":=@");

        request.has_body |=
            !one_of(separator, ":* ==*") || one_of(separator, ":=* :@* ==@*");
        request.is_diverted |= strstr(up_to(*words.v, "="), "://") != NULL;
    }
    note_request(call, &request);
}

/* ssh, and copies over it */

/* -o takes KEY=VALUE or KEY VALUE, in any letter case. */
static List ssh_settings(const Call *call, const char *keys) {
    List settings = values_of(call, "-o");
    List values = {0};

    for (; settings.n; shift(&settings)) {
        const char *start = *settings.v + strspn(*settings.v, " \t\"");
        const char *key = up_to(start, " \t=\"");
        const char *rest = start + strlen(key);

        if (one_of(lower(key), keys))
            push(&values, rest + strspn(rest, " \t=\""));
    }
    return values;
}

/* Adds the commands that ssh runs on this machine, and returns whether it may
 * connect to another host than the one that is named. */
static int read_ssh_settings(Call *call) {
    add_effects(call, HELPER,
                ssh_settings(call, "proxycommand localcommand *hostscommand"));
    return has(call, "-J -F -S") ||
           ssh_settings(
               call,
               "proxy* hostname include controlpath canonical* *" ANY_TEXT "*")
               .n;
}

/* A grant for the host does not cover a script that cannot be read. */
void do_ssh(Call *call) {
    const char *script = join(slice(call->operands, 1), " ");
    int tunnels =
        has(call, "-L -R -D -W -w") || ssh_settings(call, "*forward tunnel").n;
    int is_sure =
        !read_ssh_settings(call) && is_known(call->verb) &&
        (!strchr(call->verb, '/') || starts_with(call->verb, "ssh://"));

    if (!*script)
        script = join(ssh_settings(call, "remotecommand"), "\n");
    if (!*script && at.input && !has(call, "-n -N")) {
        script = at.input;
        at.is_seen_at_exec = 0;
    }

    note_host(tunnels ? TUNNELS : LOGS_IN, is_sure && !is_unknown_word(script)
                                               ? url_host(call->verb)
                                               : ANY_TEXT);
    add_effect(call, REMOTE, script);
    operands_are(call, TEXT);
    call->rule = NOTHING;
}

/* A word that begins with what is not known may be a path or a host. Taken for
 * a path, it asks. A dry run only reads. */
static void copy_between(Call *call, int diverted, int flags, int is_dry) {
    List sources = call->operands;
    const char *destination =
        sources.n > 1 && !is_dry ? sources.v[--sources.n] : "";
    const char *far_end = host_of_location(destination);
    Effect *local = add_effect(call, DESTINATION, far_end ? "" : destination);

    local->flags = flags;
    for (; sources.n; shift(&sources)) {
        const char *host = host_of_location(*sources.v);

        if (host)
            note_host(READS, diverted ? ANY_TEXT : host);
        if (!host && far_end)
            add_effect(call, flags & REMOVES_SOURCES ? MOVED : COPIED,
                       *sources.v);

        /* Of a far file, only the name matters here. */
        push(&local->words,
             host ? concat(ANY_TEXT, "/", after_last(*sources.v, ':'))
                  : *sources.v);
    }

    if (far_end)
        note_host(SENDS, diverted ? ANY_TEXT : far_end);
    if (far_end && flags & DELETES_EXTRA)
        note(INFRASTRUCTURE, "a sync that deletes");
    operands_are(call, TEXT);
}

void do_scp(Call *call) {
    copy_between(call, read_ssh_settings(call), 0, 0);
}

/* -e is mostly ssh, with a port or a key. */
void do_rsync(Call *call) {
    List shells = values_of(call, "-e --rsh");
    int diverted = is_diverted() || has(call, "--rsync-path") ||
                   sets_any("RSYNC_RSH RSYNC_CONNECT_PROG");
    int flags = SLASH_MEANS_CONTENTS;

    for (; shells.n; shift(&shells))
        if (!equal(up_to(*shells.v, " "), "ssh") ||
            any_of(split(lower(*shells.v), " "),
                   "-*j* -f* -s* *proxy* *hostname* *command* *" ANY_TEXT
                   "*")) {
            diverted = 1;
            add_effect(call, HELPER, *shells.v);
        }

    if (has(call, "--del --delete*"))
        flags |= DELETES_EXTRA;
    if (has(call, "--remove-*-files"))
        flags |= REMOVES_SOURCES;
    copy_between(call, diverted, flags,
                 surely_has(call, "-n --dry-run --list-only"));
}

/* Databases */

/* Reads all that a client is told, wherever that may be, and returns it. */
static List read_statements(Call *call) {
    List texts = extend(
        call->operands,
        values_of(call, "-c -e -q -Q -cmd --command --execute --eval --query"));
    List lines;

    texts =
        extend(texts, mapped(values_of(call, "-f --file -init"), text_of_file));
    push(&texts, or_else(at.input, ""));
    if (destroys_data(join(texts, ";")))
        call->rule = INFRASTRUCTURE;

    /* A client runs the rest of such a line in a shell. */
    for (lines = split(join(texts, "\n"), "\n"); lines.n; shift(&lines)) {
        const char *line = *lines.v + strspn(*lines.v, BLANKS);

        if (starts_with(line, "\\!") ||
            one_of(up_to(line, " "), ".shell .system system"))
            add_effect(call, GUESSED,
                       line + strspn(line, "\\!.system" LETTERS));
    }
    return texts;
}

/* A cloud tool that hands statements to a database of its own. */
void do_hosted_sql(Call *call) {
    read_statements(call);
}

/* sqlite3 and duckdb are interpreters. The arguments of their dot commands need
 * no quotes. */
void do_local_sql(Call *call) {
    List texts = read_statements(call);

    if (call->rule == INFRASTRUCTURE)
        return;
    call->rule = NOTHING;
    add_effect(call, INLINE, "");
    for (; texts.n; shift(&texts))
        find_secrets(**texts.v == '.' ? replace(*texts.v, " ", "'") : *texts.v);
}

static List servers_of(const Call *call) {
    List hosts = mapped(values_of(call, "-h --host"), plain_host);
    List words =
        extend(call->operands, values_of(call, "-d -u --dbname --uri"));

    /* These name a server in ways that are not followed here. And a statement
     * that cannot be read may be one that no grant covers. */
    if (sets_any("PGHOST* PGSERVICE PGDATABASE MYSQL_HOST") ||
        has(call, "--defaults-* --login-path -S") ||
        any_of(words, "*host=* *hostaddr=* *service=*") ||
        any_unknown(
            extend(words, values_of(call, "-c -e --command --execute --eval"))))
        return list_of(ANY_TEXT, END);

    for (; words.n; shift(&words))
        if (one_of(*words.v, one_of(call->name, "mongo* cqlsh")
                                 ? "*.* *:* */*"
                                 : "%://* %+%://*"))
            push(&hosts, url_host(*words.v));

    /* The others take a server from the environment, which is not known. */
    if (!hosts.n && one_of(call->name, "redis* valkey* mongo*"))
        push(&hosts, "localhost");
    return hosts;
}

void do_sql(Call *call) {
    List hosts = servers_of(call);

    read_statements(call);
    if (strstr(call->name, "restore") && has(call, "-c --clean --drop"))
        call->rule = INFRASTRUCTURE;
    if (call->rule == INFRASTRUCTURE)
        return;

    call->scope = concat(call->name, ", on its usual server", "");
    while (hosts.n) {
        note_host("connect to", shift(&hosts));
        call->rule = NOTHING;
    }
}

/* Containers and clusters */

static int is_privileged(const Call *call) {
    List settings = values_of(call, "--privileged");

    return (has(call, "--privileged") &&
            !(settings.n == 1 && any_of(mapped(settings, lower), "false f 0") &&
              !listed(call->argv, "--privileged"))) ||
           has(call, "--device --use-api-socket") ||
           any_of(values_of(
                      call,
                      "--net --network --pid --ipc --uts --userns --cgroupns"),
                  "host *name=host ns:*") ||
           any_of(mapped(values_of(call, "--cap-add"), lower),
                  "all *sys_admin* *sys_module* *sys_rawio*");
}

/* Of SOURCE:TARGET, or of type=bind,source=SOURCE. Any source that is no path
 * is the name of a volume. */
static void add_mount(Call *call, const char *volume) {
    const char *source = strchr(volume, ':') ? up_to(volume, ":") : "";
    List fields;

    for (fields = split(volume, ",\""); fields.n; shift(&fields))
        if (one_of(lower(*fields.v), "src=* source=* *device=*"))
            source = after_last(*fields.v, '=');
    if (strspn(source, "/." UNRESOLVED))
        add_effect(call, MOUNTED, source);
}

/* What cannot be read may be what the subcommand's grant does not cover. */
static void run_elsewhere(Call *call, const char *script) {
    if (is_privileged(call))
        note(PRIVILEGED_CONTAINER, NULL);
    if (is_unknown_word(script + strspn(script, "'\n")))
        call->scope = ANY_TEXT;
    add_effect(call, REMOTE, script);
    operands_are(call, TEXT);
}

/* run, create and exec: options, an image or a container, and a command. */
void do_container(Call *call) {
    List volumes = values_of(call, "-v --volume --mount -o --opt");

    while (volumes.n)
        add_mount(call, shift(&volumes));
    run_elsewhere(call, quote_words(extend(values_of(call, "--entrypoint"),
                                           slice(call->operands, 1))));
}

/* kubectl exec POD -- COMMAND, gcloud compute ssh --command SCRIPT, and such.
 * To kubectl, -c names a container. The others hand the command to a shell. */
void do_remote_command(Call *call) {
    List scripts = values_of(call, "-c -C --command");
    List command = call->dashes >= 0
                       ? slice(call->words, call->dashes)
                       : slice(call->operands, !equal(call->name, "heroku"));

    push(&scripts, join(command, " "));
    run_elsewhere(call, one_of(call->name, "kubectl oc") ? quote_words(command)
                                                         : join(scripts, "\n"));
}

/* docker cp, kubectl cp and the copies of cloud tools: an end with a colon is
 * not on this machine. */
void do_far_copy(Call *call) {
    List paths = call->operands;

    for (; paths.n; shift(&paths))
        if (!host_of_location(*paths.v))
            add_effect(call, paths.n > 1 ? COPIED : APPENDED, *paths.v);
}

/* Packages */

/* Names each host that packages come from, other than the usual registry. */
static const char *package_sources(List words) {
    const char *sources = "";

    if (sets_any("npm_config_registry NPM_CONFIG_REGISTRY npm_config_global "
                 "npm_config_prefix NPM_CONFIG_PREFIX PIP_*INDEX_URL PIP_USER "
                 "PIP_TARGET UV_INDEX_URL UV_INDEX"))
        return ANY_TEXT;
    for (; words.n && within_limits(); shift(&words))
        if (strstr(*words.v, "://"))
            sources =
                concat(sources, ", from ", url_host(strstr(*words.v, "://")));
    return sources;
}

/* Any version from the registry is the same package. */
static const char *package_scope(const char *runner, const char *spec) {
    size_t len = *spec ? 1 + strcspn(spec + 1, "@=<>") : 0;

    if (one_of(runner, "np* pnp* yarn bun*"))
        runner = "npm";
    if (one_of(runner, "uv uvx pipx"))
        runner = "Python";
    return format("run the %s package %s", runner,
                  strpbrk(spec + len, ":/" UNRESOLVED) ? spec
                                                       : copy_n(spec, len));
}

/* An option may name another registry. */
static void note_packages(Call *call, List specs) {
    const char *sources = package_sources(values_of(call, "-*"));

    for (; specs.n; shift(&specs))
        note_for(INSTALL,
                 may_be_value(call, call->named)
                     ? exact_command()
                     : concat(package_scope(call->name, *specs.v), sources, ""),
                 *specs.v, 0);
    call->rule = NOTHING;
}

static int is_installed(const char *tool) {
    const char *dir =
        find_upward(resolve("."), concat("node_modules/.bin/", tool, ""));

    return dir && !at.remote && is_in_workspace(dir) && !strchr(tool, '/');
}

/* A tool that the workspace has installed is its own code. Any other comes from
 * the registry. */
void do_npx(Call *call) {
    int is_python = one_of(call->name, "uv uvx pipx");
    const char *verb = call->named ? call->verb : "";
    const char *tool = or_else(operand(call, 0), "");
    List packages =
        values_of(call, is_python ? "--from --spec" : "-p --package");
    int never_fetches = has(call, "--no --no-install") ||
                        (equal(verb, "exec") && !equal(call->name, "npm"));

    if (!packages.n && !is_python && !equal(verb, "dlx") &&
        (!*tool || never_fetches || is_installed(tool))) {
        call->rule = PROJECT_CODE;
        return;
    }

    if (!packages.n)
        push(&packages, tool);
    note_packages(call, extend(packages, values_of(call, "--with")));
    if (*tool)
        add_command(call, PACKAGE,
                    extend(list_of(up_to(base_name(tool), "@"), END),
                           slice(call->operands, 1)));
    operands_are(call, REST);
}

/* npm create NAME runs the package create-NAME. */
void do_create(Call *call) {
    if (call->operands.n)
        note_packages(call,
                      list_of(concat("create-", *call->operands.v, ""), END));
}

/* uv run --with PACKAGE COMMAND */
void do_run_with(Call *call) {
    note_packages(call, values_of(call, "--with* --spec"));
}

/* A script of package.json, whose name may say that it destroys. pnpm, yarn and
 * bun also run an installed tool by its name. */
void do_script(Call *call) {
    static const char tools_that_can_harm[] =
        "rimraf prisma knex sequelize* typeorm drizzle-kit wrangler vercel "
        "netlify firebase supabase cdk serverless sls dotenv* tsx ts-node node";
    int follows_run = call->words.n > 1 && one_of(call->verb, "run run-script");
    const char *name = call->words.v[follows_run];
    List words = call->argv;

    while (*words.v != name)
        shift(&words);
    if (strchr(name, '/'))
        call->scope = code_scope(name);
    else if (one_of(name, "*db* *database*"))
        find_verb(list_of(name, END));
    else if (!equal(call->name, "npm") && one_of(name, tools_that_can_harm))
        add_command(call, PACKAGE, words);
}

/* A build tool that publishes also builds. The grant is for that one goal. */
void do_publish(Call *call) {
    List goal = call->words;

    goal.n = call->named;
    note(PROJECT_CODE, call->name);
    call->scope = concat(call->name, " ", join(goal, " "));
}

/* Gradle, Maven and sbt run each operand as a goal, which may name a module or
 * a plugin first. Those that publish to this machine only are plain builds. */
void do_goals(Call *call) {
    static const char publishing[] =
        "publish* +publish* *Publish deploy deploy-* *-deploy upload* *Upload push "
        "*Push release ci-release *AndRelease* sonatype*Release jib jib:build "
        "release:perform release:prepare";
    List goals = split(join(call->operands, " "), " ;");

    for (; goals.n; shift(&goals)) {
        const char *last = base_name(after_last(*goals.v, ':'));

        if ((one_of(*goals.v, publishing) || one_of(last, publishing)) &&
            !one_of(last, "*Local* *M2"))
            note_for(NETWORK, concat(call->name, " ", *goals.v), call->name, 0);
        if (one_of(*goals.v, "*flywayClean flyway:clean *dropAll"))
            note(INFRASTRUCTURE, call->name);
    }
}

/* Grants that name no host, but a subcommand or a place */

/* A subcommand ends with its verb. One that is missing here only makes a grant
 * narrower, since the words after it are then taken in. */
static const char verbs[] =
    "get list ls describe show view info search outdated status logs log top "
    "diff plan apply init create update upgrade install deploy publish upload "
    "download dev pull push login run exec cp copy sync build tag inspect up "
    "down start stop restart kill rm rmi scale wait patch edit port-forward "
    "get-* list-* describe-* *:*";

/* These install nowhere but for the whole user or machine. */
static const char global_managers[] =
    "apt dpkg yum dnf zypper apk pacman brew port snap flatpak nix* pkg gem "
    "cpan* luarocks opam pipx *conda *mamba rustup nvm fnm pyenv rbenv volta "
    "corepack asdf";

static const char *subcommand_of(const Call *call) {
    int fewest = one_of(call->name, "aws gh glab gcloud az doctl") ? 2 : 1;
    int most = one_of(call->name, "aws gh glab") ? 2 : fewest == 2 ? 5 : 3;
    List words = list_of(replace(call->name, "-compose", " compose"), END);
    int counted = 0;
    int i;

    for (i = 0; i < call->words.n && counted < most; i++) {
        const char *word = call->words.v[i];

        if (is_unknown_word(word) || words.n > MAX_DEPTH)
            return ANY_TEXT;
        if (!is_subcommand(word) || (!i && equal(word, "container")))
            continue;
        push(&words, word);
        if (may_be_value(call, i) || one_of(word, "alpha beta"))
            continue;
        if (++counted >= fewest && one_of(word, verbs))
            break;
    }
    return join(words, " ");
}

/* A place as a grant names it. */
const char *place_named(const char *path) {
    const char *dir = real_path(resolve(path));

    return is_in_workspace(dir) && !strpbrk(dir, UNRESOLVED ANY_FILE)
               ? THIS_PROJECT
               : code_scope(dir);
}

static int installs_globally(const Call *call, const char *manager) {
    return one_of(manager, global_managers) ||
           (one_of(manager, "cargo go") && one_of(call->verb, "*install")) ||
           one_of(call->verb, "global tool self* link python") ||
           any_of(call->argv, "--location=global global") ||
           has(call, "-g --global --user --system --break-system-packages");
}

static const char *install_scope(const Call *call) {
    const char *manager = one_of(call->name, "pip2 pip3*") ? "pip"
                          : one_of(call->name, "apt*")     ? "apt"
                                                           : call->name;
    const char *dir = last_value(call, "-t --target --prefix --root --project");
    const char *sources = package_sources(call->argv);
    const char *target = place_named(".");
    List words = call->words;

    /* go run PACKAGE@VERSION */
    for (; words.n && equal(call->verb, "run"); shift(&words))
        if (strchr(*words.v, '@'))
            return package_scope(call->name, *words.v);

    if (!installs_globally(call, manager))
        return format("%s, installing into %s%s", manager,
                      dir && equal(target, THIS_PROJECT) ? place_named(dir)
                                                         : target,
                      sources);
    if (any_of(call->words, "uninstall *remove purge rm del erase") ||
        has(call, "-R --remove --purge"))
        return concat(manager, ", removing globally", "");
    return concat(manager, ", installing globally", sources);
}

/* Looking a package up goes with installing it. */
void do_lookup(Call *call) {
    if (is_known(install_scope(call)) && !at.has_unknown_word)
        at.other_grant = concat(rules[INSTALL].id, ": ", install_scope(call));
}

/* Of a call's own rule. */
const char *scope_of_call(const Call *call) {
    if (call->rule == UNKNOWN && !is_known(call->verb))
        return ANY_TEXT;
    if (call->rule == INSTALL)
        return install_scope(call);
    if (call->rule == NETWORK || call->rule == CONTAINER)
        return subcommand_of(call);
    if (call->rule == SECRET_PRINT && call->program->rule == NETWORK)
        return exact_command(); /* which names the secret */
    return usual_scope(call->rule == QUERY ? NETWORK : (RuleId)call->rule);
}
