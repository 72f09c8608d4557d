/* What is a secret value, and hiding it: in the log, and in what a call prints.
 * A search finds the values of secret-looking options, variables and headers,
 * passwords in URLs, well-known shapes of token, and private keys. What it
 * finds in the user's files is learnt, and is then masked wherever it appears.
 * No value is ever written anywhere. */
#include "session.h"

#define REDACTED "[REDACTED]"
#define GAP "\1" /* stands between two arguments of a command */
#define VALUE_END " \t\r\n\"'&;|" GAP
#define SECRET_HEADERS "*authorization *cookie"
#define LONGEST_SECRET 16384UL
#define SHORTEST_SECRET 8
#define LONG_PART 16
#define MAX_DIRECTORIES 1000 /* of the workspace, the nearest first */
#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define LETTERS "abcdefghijklmnopqrstuvwxyz" CAPITALS
#define BASE64 LETTERS "0123456789+/="
#define URL_PUNCTUATION " \"#$&+,/:;<=>?@[\\]^`{|}"
#define FILTER_BITS 18

/* What stands in for a secret in a template, or says where one is. */
#define PLACEHOLDERS                                                           \
    "*example* *your* *change*me* *placeholder* *xxxx* <*> ${* $(* /*/* ./* ~/*"
#define HARMLESS_NAMES                                                         \
    "*public* *id *sha *commit *version *host *name *email *issuer *audience " \
    "*field *template *file *path *dir *header *type *algorithm"
#define EXAMPLE_FILES ".env*example* .env*sample* .env*template* .env*dist"

/* Beside the sensitive files of the workspace, values are learnt from these. */
#define IN_WORKSPACE ".mcp.json .cursor/mcp.json .vscode/mcp.json"
#define IN_HOME                                                                         \
    ".aws .ssh .docker .kube .azure .config/gh .config/gcloud .config/git .cargo .gem " \
    ".netrc .npmrc .pypirc .pgpass .my.cnf .git-credentials .gitconfig .vault-token .s3cfg .claude.json"
#define OF_AGENTS                                                              \
    "settings.json settings.local.json config.toml config.yaml mcp.json mcp-config.json"

/* How long the possible start of a value waits for its rest, in milliseconds. A
 * prompt may well end as a value begins, but only for a few letters. */
#define HOLD_SHORT_START 50
#define HOLD_LONG_START 3000
#define LONG_START 6

#define MAX_DRAIN_MS 5000 /* that a call's exit waits for its output */
#define REFRESH_CREDIT_MS 2000
#define BLOCK_SIZE 65536

/* A shorter word that begins so is an ordinary name. */
static const struct {
    size_t shortest;
    const char *prefixes;
} token_shapes[] = {
    {16,
     "sk- AIza pypi- eyJ ghp_ gho_ ghs_ ghu_ ghr_ github_pat_ glpat- sk_live_ sk_test_ rk_live_ "
     "xoxb- xoxp- xoxa- xapp- AKIA ASIA dop_v1_ shpat_"},
    {32, "npm_ hf_"}};

/* Options that take a password only after a certain word of the same command.
 * After one of a single letter, it may follow without a space. */
static const struct {
    const char *words, *options;
} password_options[] = {
    {"mysql* mariadb* mycli mongo* cqlsh sshpass 7z 7za rar unrar", "-p"},
    {"login", "-p"}, /* of docker, helm, az and the like */
    {"sqlcmd bcp zip unzip ipmitool mosquitto_*", "-P"},
    {"redis-cli valkey-cli", "-a --pass"},
    {"ldap*", "-w"},
    {"openssl", "-k -pass -passin -passout"},
    {"keytool jarsigner", "-storepass -keypass"},
    {"configure", "aws_secret_access_key aws_session_token"},
    {"config", "_authToken _auth _password"},
    {"IDENTIFIED identified", "BY by"},
    {"USER ROLE", "PASSWORD"},
    {"ssh scp sftp rsync", ""}}; /* after sshpass, their -p is a port */

/* The values that are known, as they were learnt and sorted. After each comes a
 * NUL and its name. The beginnings of tokens are among them, with no name. */
List secret_values;
static struct {
    const char **sorted;
    int sorted_count, count; /* the second without other spellings */
    Table seen;              /* the hashes of those, and of examples */
    /* By a hash of a value's first four bytes, a bit for that of the next four.
     */
    unsigned char starts[1L << FILTER_BITS];
} known;

static Relay *relays;

/* A search for secrets in a text. */
typedef struct {
    const char *text, *at;
    const char *options; /* that take a password, in this command */
    int is_in_script;    /* that command is one argument, and ends with it */
    const char *word;    /* that begins or introduces the latest secret */
    const char *start, *end; /* of that secret */
} Search;

static size_t word_length(const char *text) {
    const char *end = text;

    while (isalnum((unsigned char)*end) || *end == '_' || *end == '-')
        end++;
    return end - text;
}

/* The length of the token that the text begins with, or 0. Dots join its parts,
 * as in a JSON web token. */
static size_t token_length(const char *text) {
    size_t len = word_length(text);
    int i, is_token = 0;

    while (len && text[len] == '.' &&
           word_length(text + len + 1) > SHORTEST_SECRET)
        len += 1 + word_length(text + len + 1);
    for (i = 0; i < COUNT(token_shapes) && len >= token_shapes[i].shortest; i++)
        is_token |= one_of(
            copy_n(text, len),
            replace(concat(token_shapes[i].prefixes, " ", ""), " ", "* "));
    return is_token ? len : 0;
}

/* Long, with digits, and changing often between those and letters of each case.
 */
static int looks_random(const char *text) {
    size_t len = strspn(text, BASE64 "_-");
    size_t i, changes = 0;

    for (i = 1; i < len; i++)
        changes += isalnum((unsigned char)text[i]) &&
                   isalnum((unsigned char)text[i - 1]) &&
                   (text[i] ^ text[i - 1]) & 0x60;
    return !text[len] && len >= 20 && strpbrk(text, "0123456789") &&
           changes > len / 4;
}

static int begins_private_key(const char *text) {
    return starts_with(text, "-----BEGIN ") &&
           strstr(copy_n(text, strnlen(text, 48)), "PRIVATE KEY");
}

/* Of USER:PASSWORD. */
static void find_password(Search *s, const char *user, const char *end) {
    const char *colon = memchr(user, ':', end - user);

    s->start = colon ? colon + 1 : end;
    s->end = end;
}

/* A value ends at its quote, or with its argument, or else at one of the stops.
 * An argument after -c is a script, which goes on after the value. */
static void find_value(Search *s, const char *value, const char *stops) {
    int begins_argument = s->at > s->text && s->at[-1] == *GAP;
    int is_script = s->at - s->text > 3 && starts_with(s->at - 3, "-c" GAP);
    size_t scheme;

    if (value[-1] == *GAP ||
        (begins_argument && !is_script && !strpbrk(up_to(value, GAP), ";|&\n")))
        stops = GAP;
    else if (*value == '"' || *value == '\'')
        stops = concat(copy_n(value++, 1), GAP, "");

    scheme = word_length(value);
    if (value[scheme] == ' ' &&
        one_of(lower(copy_n(value, scheme)), "bearer basic token"))
        value += scheme + 1;

    /* A command is no secret, and must show. */
    s->start = value;
    s->end = starts_with(value, "$(") ? value : value + strcspn(value, stops);
}

/* As in NAME=VALUE, "NAME": VALUE and --NAME VALUE. */
static void find_named_value(Search *s, const char *rest) {
    int space_suffices =
        strspn(rest, " " GAP) && one_of(s->word, "-* Bearer bearer");

    rest += strspn(rest, "\\\"'");
    rest += strspn(rest, " ");
    if (*rest == '=' || *rest == ':')
        rest++;
    else if (space_suffices)
        rest += *rest == *GAP;
    else
        return;

    find_value(s, rest + strspn(rest, " \\"),
               one_of(lower(s->word), SECRET_HEADERS) ? "\r\n\"'" GAP
                                                      : VALUE_END);
}

/* Another option may follow, where the program is to prompt for it. */
static void find_option_value(Search *s, const char *rest) {
    const char *value = rest + strspn(rest, " =\\" GAP);

    if (*value != '-' || !strspn(rest, " " GAP))
        find_value(s, value, VALUE_END);
}

/* Looks for a secret that the word at hand begins or introduces. */
static void examine_word(Search *s) {
    const char *word = s->word;
    const char *rest = s->at + strlen(word);

    if (one_of(word, s->options)) {
        find_option_value(s, rest);
    } else if (*word == '-' && word[1] && one_of(copy_n(word, 2), s->options)) {
        find_option_value(s, s->at + 2);
    } else if (begins_private_key(s->at)) {
        s->end = or_else(strstr(rest, "-----END"), rest + strlen(rest));
    } else if (token_length(s->at)) {
        s->end = s->at + token_length(s->at);
    } else if (starts_with(rest, "://")) {
        /* The password may hold an @ itself, so the last one ends it. */
        const char *user = rest + strlen("://");
        const char *end = user + strcspn(user, "/" VALUE_END);

        while (end > user && *end != '@')
            end--;
        find_password(s, user, end);
        if (s->start == end && looks_random(copy_n(user, end - user)))
            s->start = user; /* a token in the place of the name */
    } else if (one_of(word, "-u --user --proxy-user") ||
               (starts_with(word, "-u") && *rest == ':')) {
        const char *user = rest + strspn(rest, " ='\"" GAP);

        if (!isdigit((unsigned char)*user)) /* as in docker's -u 1000:1000 */
            find_password(
                s, user, user + strcspn(user, *rest == *GAP ? GAP : VALUE_END));
    } else if (strlen(word) > 2 &&
               (is_secret_name(word) ||
                one_of(lower(word), SECRET_HEADERS " --auth _auth bearer"))) {
        find_named_value(s, rest);
    }
}

/* Returns whether there is another. */
static int next_secret(Search *s) {
    while (*s->at) {
        size_t len = word_length(s->at);
        int i;

        if (!len) {
            if (strchr(s->is_in_script ? ";|&\n" GAP : ";|&\n", *s->at) &&
                (s->at == s->text || s->at[-1] != '\\'))
                s->options = "";
            s->at++;
            continue;
        }

        s->word = copy_n(s->at, len);
        s->start = s->end = s->at;
        examine_word(s);
        if (s->start != s->end) {
            s->at = s->end;
            return 1;
        }

        s->at += len;
        for (i = 0; i < COUNT(password_options); i++) {
            if (one_of(s->word, password_options[i].words)) {
                s->options = password_options[i].options;
                s->is_in_script = *s->at == ' ';
            }
        }
    }
    return 0;
}

static Search search_in(const char *text) {
    Search search = {0};

    search.text = search.at = text;
    search.options = "";
    return search;
}

/* ${NAME} only says where a secret is. */
int has_literal_secret(const char *text) {
    Search search = search_in(text);

    while (next_secret(&search))
        if (!starts_with(search.start, "${"))
            return 1;
    return 0;
}

/* Learning values */

static size_t filter_slot(const char *four_bytes) {
    uint32_t word;

    memcpy(&word, four_bytes, sizeof word);
    return (uint32_t)(word * 2654435761U) >> (32 - FILTER_BITS);
}

/* As it is, with no question of whether it is a secret. */
void add_secret_value(const char *value, const char *name) {
    char start[4];
    int fourth;

    if (table_get(&known.seen, hash(value, 0)))
        return;
    table_set(&known.seen, hash(value, 0), 1);
    keep_item(&secret_values, concat(value, " ", name));
    ((char *)secret_values.v[secret_values.n - 1])[strlen(value)] = '\0';

    memcpy(start, value, sizeof start);
    known.starts[filter_slot(start)] |=
        strlen(value) < 8 ? UCHAR_MAX : 1 << filter_slot(value + 4) % 8;
    for (fourth = 0; !value[3] && fourth <= UCHAR_MAX; fourth++) {
        start[3] = (char)fourth;
        known.starts[filter_slot(start)] = UCHAR_MAX;
    }
}

const char *name_of_value(const char *value) {
    return value + strlen(value) + 1;
}

/* A false mask would corrupt the model's view of the code. */
static int is_plain(const char *value) {
    size_t len = strlen(value);
    int is_variable =
        *value == '$' && !value[1 + strspn(value + 1, CAPITALS "0123456789_")];
    int is_file = matches(value, "%") &&
                  one_of(value, "*.json *.pem *.key *.txt *.html *.y*ml");

    return len < SHORTEST_SECRET ||
           (len < 16 && !value[strspn(value, LETTERS "_-. ")]) ||
           !value[strspn(value, "0123456789.")] || is_variable || is_file ||
           (one_of(lower(value), PLACEHOLDERS) &&
            (!looks_random(value) || strstr(value, "EXAMPLE")));
}

/* With the spellings that JSON, URLs and quotes give it. Of an address, only
 * the password or the token in it is secret. */
static void learn(const char *value, const char *name) {
    const char *json;

    if (strstr(value, "://")) {
        Search search = search_in(value);

        while (next_secret(&search))
            if (!strstr(copy_n(search.start, search.end - search.start), "://"))
                learn(copy_n(search.start, search.end - search.start), name);
        return;
    }
    if (is_plain(value) || strlen(value) > LONGEST_SECRET ||
        table_get(&known.seen, hash(value, 0)) ||
        ++known.count > MAX_SECRET_VALUES)
        return;

    json = json_string(value);
    json = copy_n(json + 1, strlen(json) - 2);
    name = one_of(name, "%") ? shorten(name, 64) : "secret";
    add_secret_value(value, name);
    add_secret_value(json, name);
    add_secret_value(replace(json, "/", "\\/"), name);
    add_secret_value(replace(json, "'", "\\'"), name);
    add_secret_value(replace(value, "'", "'\\''"), name);
    add_secret_value(percent_encoded(value, URL_PUNCTUATION), name);
    add_secret_value(percent_encoded(value, URL_PUNCTUATION "!'()*"), name);
    if (strchr(value, '%') && !is_plain(percent_decoded(value)))
        add_secret_value(percent_decoded(value), name);
}

/* Reads NAME=VALUE as a .env has it, or NAME: VALUE, and returns where the next
 * line begins. A value in quotes may span lines. The name is "" if there is
 * none. */
static const char *read_setting(const char *line, const char **name,
                                const char **value) {
    const char *at = line + strspn(line, " \t");
    const char *end;

    at += starts_with(at, "export ") ? strlen("export ") : 0;
    *name = copy_n(at, word_length(at));
    at += strlen(*name);
    at += strspn(at, " \t");
    if (!*at || !strchr("=:", *at) || starts_with(at, "://")) {
        *name = *value = "";
        return next_line(line);
    }

    at += 1 + strspn(at + 1, " \t");
    end = *at && strchr("\"'`", *at) ? strchr(at + 1, *at) : NULL;
    while (end && *end == '"' && end[-1] == '\\')
        end = strchr(end + 1, '"');
    if (end) {
        *value = copy_n(at + 1, end - at - 1);
        *value = *at == '"' ? replace(*value, "\\\"", "\"") : *value;
        return next_line(end);
    }

    end = at + strcspn(replace(up_to(at, "\n"), " #", "\n"), "\n");
    while (end > at && strchr(" \t", end[-1]))
        end--;
    *value = copy_n(at, end - at);
    return next_line(at);
}

/* The names that a file of NAME=value lines defines. */
List names_defined_in(const char *path) {
    const char *text =
        one_of(base_name(path), ".env* *.env *.vars") ? text_in_file(path) : "";
    List names = {0};

    while (*text) {
        const char *name, *value;

        if (begins_private_key(text) ||
            matches(up_to(text, "\n"), "%=-----BEGIN *"))
            text = or_else(strstr(text, "-----END"), "");
        text = read_setting(text, &name, &value);
        if (*name && !looks_random(name))
            push(&names, name);
    }
    return names;
}

/* The lines of a private key, and the tokens in an address or a list. */
static void learn_random_words(const char *text, const char *name) {
    List words = split(replace(text, "\\n", "\n"),
                       strstr(text, "://") ? "/:@?&=" : " \t\n:,\"'");

    while (words.n) {
        const char *word = shift(&words);

        if (looks_random(word) ||
            (strlen(word) >= 60 && !word[strspn(word, BASE64)]))
            learn(word, name);
    }
}

/* In a sensitive file, what looks random is a secret whatever it is called. */
static void learn_from_text(const char *text, const char *file_name,
                            int is_sensitive_file) {
    Mark mark = arena_mark();

    while (*text) {
        const char *name, *value;
        const char *next = read_setting(text, &name, &value);
        const char *line = copy_n(text, next - text);
        Search search = search_in(replace(
            replace(line, "password ", "password="), "\"auth\"", "_auth"));
        int is_harmless = one_of(lower(name), HARMLESS_NAMES);

        if (is_secret_name(name) && !is_harmless && !strchr(value, '\n'))
            learn(value, name);
        while (next_secret(&search))
            if (!one_of(lower(search.word), HARMLESS_NAMES) &&
                !begins_private_key(search.start))
                learn(copy_n(search.start, search.end - search.start),
                      *name                         ? name
                      : is_secret_name(search.word) ? search.word
                                                    : file_name);

        if (equal(file_name, ".pgpass"))
            learn(after_last(up_to(line, "\n"), ':'), file_name);
        if (is_sensitive_file && !is_harmless &&
            !one_of(file_name, "*.json *config*"))
            learn_random_words(*name && !looks_random(name) ? value : line,
                               *name && !looks_random(name) ? name : file_name);
        else if (strstr(line, "PRIVATE KEY"))
            learn_random_words(line, file_name);
        text = next;
        arena_release(mark);
    }
}

/* An MCP server's option and its value are two items of a list. */
static void learn_from_file(const char *path) {
    const char *text = or_else(read_file(path, 4 * MIB, REFUSE_NUL), "");

    learn_from_text(text, base_name(path), is_sensitive(path));
    if (strstr(text, "\"args\""))
        learn_from_text(
            join(texts_at(json_parse(text, JSON_RELAXED, NULL), "args"), " "),
            base_name(path), 0);
}

/* What an example file has is no secret, wherever else it stands. */
static void learn_examples(const char *text) {
    while (*text) {
        const char *name, *value;
        Search search;

        text = read_setting(text, &name, &value);
        table_set(&known.seen, hash(value, 0), 1);
        for (search = search_in(value); next_secret(&search);)
            table_set(&known.seen,
                      hash(copy_n(search.start, search.end - search.start), 0),
                      1);
    }
}

/* The files and directories that values come from, and how each was last seen.
 */
static List sources;
static Table versions;

void add_secret_source(const char *path) {
    if (policy.mask && !inside(path, "/proc") && !inside(path, place.state) &&
        !table_get(&versions, hash(path, 0))) {
        table_set(&versions, hash(path, 0), 1);
        keep_item(&sources, path);
    }
}

static void add_sources_in(const char *dir, const char *names) {
    List list = split(names, " ");

    while (list.n)
        add_secret_source(absolute(dir, shift(&list)));
}

static void look_in_directory(const char *dir) {
    static int directories;
    DIR *stream = opendir(dir);
    const struct dirent *entry = stream ? readdir(stream) : NULL;

    for (; entry; entry = readdir(stream)) {
        const char *path = absolute(dir, entry->d_name);

        if (entry->d_type == DT_DIR) {
            if (*entry->d_name != '.' && is_in_workspace(path) &&
                directories < MAX_DIRECTORIES &&
                !table_get(&versions, hash(path, 0)) &&
                !is_build_output(path)) {
                directories++;
                add_secret_source(path);
            }
        } else if (one_of(entry->d_name, EXAMPLE_FILES)) {
            learn_examples(text_in_file(path));
        } else if (is_sensitive(path) &&
                   !one_of(entry->d_name,
                           "known_hosts* authorized_keys* *.pub")) {
            add_secret_source(path);
        }
    }
    if (stream)
        closedir(stream);
}

static void add_first_sources(void) {
    const Agent *agent;
    char **entry;

    add_secret_source(place.workspace);
    add_secret_source(absolute(place.repository, ".git/config"));
    add_sources_in(place.workspace, IN_WORKSPACE);
    add_sources_in(place.home, IN_HOME);
    for (agent = agents; agent->name; agent++) {
        const char *dirs[2];
        int i;

        dirs[0] = agent_directory(agent);
        dirs[1] = absolute(place.workspace, agent->directory);
        for (i = 0; i < COUNT(dirs); i++) {
            if (is_directory(dirs[i])) {
                add_secret_source(dirs[i]);
                add_sources_in(dirs[i], OF_AGENTS);
            }
        }
    }

    for (entry = environ; *entry; entry++)
        if (is_secret_name(up_to(*entry, "=")) || strstr(*entry, "://"))
            learn_from_text(*entry, "secret", 0);
}

/* Learns from all that is new or has changed. A value is never forgotten.
 * Returns how many there are, which may be over the limit. */
int learn_secret_values(void) {
    int i;

    if (!policy.mask)
        return 0;
    if (!sources.n) {
        for (i = 0; i < COUNT(token_shapes); i++) {
            List prefixes = split(token_shapes[i].prefixes, " ");

            while (prefixes.n)
                add_secret_value(shift(&prefixes), "");
        }
        add_secret_value("-----BEGIN ", "");
        add_first_sources();
    }

    for (i = 0; i < sources.n; i++) {
        const char *path = sources.v[i];
        Mark mark = arena_mark();
        struct stat info;
        long version;

        if (stat(path, &info) != 0)
            continue;
        version = (info.st_mtim.tv_sec + info.st_mtim.tv_nsec + info.st_size +
                   (long)info.st_ino) *
                      2 +
                  2;
        if (table_get(&versions, hash(path, 0)) == version)
            continue;

        table_set(&versions, hash(path, 0), version);
        if (S_ISDIR(info.st_mode))
            look_in_directory(path);
        else
            learn_from_file(path);
        arena_release(mark);
    }
    return known.count;
}

/* The first mark of a known value in the text, or NULL. */
const char *known_mark_in(const char *text) {
    int i;

    if (!strstr(text, "[REDACTED:"))
        return NULL;
    learn_secret_values();
    for (i = 0; i < secret_values.n; i++)
        if (strstr(text, concat("[REDACTED:", name_of_value(secret_values.v[i]),
                                "]")))
            return concat("[REDACTED:", name_of_value(secret_values.v[i]), "]");
    return NULL;
}

/* Masking. Each text has a NUL after it, and may have others in it. */

static int compare_values(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* How many values sort no later than the first bytes of the text. */
static int count_up_to(const char *text, size_t len) {
    int low = 0, high = known.sorted_count;

    while (low < high) {
        int middle = (low + high) / 2;
        int order = strncmp(known.sorted[middle], text, len);

        if (order < 0 || (order == 0 && strlen(known.sorted[middle]) <= len))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t shared_length(const char *value, const char *text) {
    size_t len = 0;

    while (value[len] && value[len] == text[len])
        len++;
    return len;
}

/* The value that has the longest start in common with the text. */
static const char *nearest_value(const char *text, size_t len) {
    int count = count_up_to(text, len);
    const char *before = count ? known.sorted[count - 1] : "";
    const char *after = count < known.sorted_count ? known.sorted[count] : "";

    return shared_length(after, text) >= shared_length(before, text) ? after
                                                                     : before;
}

/* The longest value that the text begins with, or NULL. If the last one that
 * sorts before it is none, any other is no longer than what those two share. */
static const char *value_at(const char *text, size_t len) {
    int count;

    for (count = count_up_to(text, len); count;
         count = count_up_to(text, len)) {
        const char *value = known.sorted[count - 1];

        len = shared_length(value, text);
        if (!value[len])
            return value;
    }
    return NULL;
}

/* Code and prose mention the beginnings of tokens, so more is asked of one here
 * than in the log. */
static int is_real_token(const char *token) {
    if (starts_with(token, "eyJ"))
        return matches(token, "*.eyJ*.*");
    return strlen(token) >= 20 && !is_plain(token) &&
           (looks_random(replace(token, ".", "")) ||
            !strpbrk(token + 10, "_-.") ||
            one_of(token, "xox*-1* xox*-2* github_pat_1*"));
}

/* The length of a token or private key that was never learnt, or 0. *end is set
 * to where the characters that it may hold end. */
static size_t unlearnt_length(const char *text, const char **end) {
    const char *token = copy_n(text, token_length(text));
    const char *body = text + strspn(text, LETTERS "- ");
    const char *at;

    if (*text != '-') {
        *end = text + strspn(text, LETTERS "0123456789_-.");
        return is_real_token(token) ? strlen(token) : 0;
    }

    *end = body;
    if (!begins_private_key(text))
        return 0;
    while (**end && strchr(BASE64 " \t\r\n\\-:,", **end) &&
           !starts_with(*end, "-----END"))
        ++*end;
    for (at = body; at < *end; at++)
        if (strspn(at, BASE64) >= 40)
            return *end - text;
    return 0;
}

/* A token begins a word. Before it may stand an escape such as \n. */
static int is_inside_word(const char *text, size_t at) {
    return at && text[at] != '-' && word_length(copy_n(text + at - 1, 1)) &&
           !(at > 1 && text[at - 2] == '\\');
}

/* The first place from here on at which a value may begin. Near the end, any
 * may. */
static size_t skip_plain(const char *text, size_t at, size_t len) {
    for (; at + 8 <= len; at++) {
        unsigned bits = known.starts[filter_slot(text + at)];

        if (bits && bits & 1 << filter_slot(text + at + 4) % 8)
            break;
    }
    return at;
}

/* Puts out the text with a mark in place of each secret, and adds their names
 * to a list that outlasts the arena, unless that is NULL. Returns how much of
 * it was taken: unless it is the last, the possible start of a secret is left.
 */
static size_t mask_bytes(const char *text, size_t len, int is_last, Buf *out,
                         List *names) {
    size_t copied = 0, at = 0;

    if (known.sorted_count < secret_values.n) {
        known.sorted_count = secret_values.n;
        known.sorted =
            keep((void *)known.sorted, secret_values.n * sizeof *known.sorted);
        memcpy((void *)known.sorted, secret_values.v,
               secret_values.n * sizeof *known.sorted);
        qsort((void *)known.sorted, known.sorted_count, sizeof *known.sorted,
              compare_values);
    }

    for (at = skip_plain(text, 0, len); at < len;
         at = skip_plain(text, at, len)) {
        const char *nearest = nearest_value(text + at, len - at);
        size_t shared = shared_length(nearest, text + at);
        const char *value =
            shared >= strlen("sk-") ? value_at(text + at, len - at) : NULL;
        const char *name = value ? name_of_value(value) : "";
        const char *end = text + at;
        size_t found = value && *name ? strlen(value) : 0;

        if (value && !*name && !is_inside_word(text, at))
            found = unlearnt_length(text + at, &end);
        /* A test runner cuts a long value short, with "..." or "[12 chars]". */
        if (shared >= LONG_PART && shared > found &&
            strspn(text + at + shared, ".[")) {
            name = name_of_value(nearest);
            found = shared;
        }
        if (!is_last && ((at + shared == len && nearest[shared]) ||
                         (end == text + len && len - at < LONGEST_SECRET)))
            break;
        if (!found) {
            at++;
            continue;
        }

        put_n(out, text + copied, at - copied);
        put(out, *name ? concat("[REDACTED:", name, "]") : REDACTED);
        if (names && !listed(*names, *name ? name : "(unnamed)"))
            keep_item(names, *name ? name : "(unnamed)");
        at += found;
        copied = at;
    }
    put_n(out, text + copied, at - copied);
    return at;
}

const char *masked(const char *text, List *names) {
    Buf out = {0};

    if (!secret_values.n)
        return text;

    mask_bytes(text, strlen(text), 1, &out, names);
    return text_of(&out);
}

/* The log */

const char *without_secrets(const char *text) {
    Search search = search_in(text);
    Buf out = {0};

    while (next_secret(&search)) {
        put_n(&out, text, search.start - text);
        put(&out, REDACTED);
        text = search.end;
    }
    put(&out, text);
    return masked(text_of(&out), NULL);
}

const char *redact(const char *text) {
    return policy.redact ? without_secrets(text) : text;
}

/* This first cut only saves work. It leaves whole any secret that begins in
 * what will show. */
static const char *start_of(const char *text) {
    return replace(shorten(text, policy.max_arg_length + LONGEST_SECRET), GAP,
                   "\\x01");
}

/* Redacted, and cut to max_arg_length. */
const char *loggable(const char *text) {
    return shorten(redact(start_of(text)), policy.max_arg_length);
}

/* They are searched as one text, since an option may mark the next. */
List loggable_arguments(List argv) {
    const char *rest =
        redact(concat(GAP, join(mapped(argv, start_of), GAP), ""));
    List shown = {0};

    while (argv.n && *rest) {
        const char *argument = up_to(rest + 1, GAP);

        push(&shown, shorten(argument, policy.max_arg_length));
        rest += 1 + strlen(argument);
    }
    return shown;
}

/* Relays. A call prints into a pipe of ours, or a second terminal, and what it
 * prints is passed on to where it would have gone. Nothing here blocks: while a
 * reader is slow, nothing more is read, so the call waits as it would have. */

static int open_second_terminal(Stream *stream) {
    struct winsize size;
    int slave;

    stream->from = posix_openpt(O_RDWR | O_NOCTTY);
    if (stream->from < 0 || grantpt(stream->from) != 0 ||
        unlockpt(stream->from) != 0)
        return -1;
    slave = open(ptsname(stream->from), O_RDWR | O_NOCTTY | O_CLOEXEC);

    /* The first terminal does the processing of output. */
    tcgetattr(stream->to, &stream->settings);
    stream->settings.c_oflag &= ~OPOST;
    tcsetattr(slave, TCSANOW, &stream->settings);
    tcgetattr(stream->from, &stream->settings);
    if (ioctl(stream->to, TIOCGWINSZ, &size) == 0)
        ioctl(slave, TIOCSWINSZ, &size);
    stream->is_terminal = 1;
    return slave;
}

/* Curses sets its modes on standard output, and reads from standard input. */
static void follow_terminal(Stream *stream) {
    struct termios now = stream->settings, first;
    struct winsize size;

    if (tcgetattr(stream->from, &now) == 0 &&
        (now.c_iflag != stream->settings.c_iflag ||
         now.c_lflag != stream->settings.c_lflag ||
         memcmp(now.c_cc, stream->settings.c_cc, sizeof now.c_cc) != 0) &&
        tcgetattr(stream->to, &first) == 0) {
        stream->settings = now;
        now.c_oflag = first.c_oflag;
        tcsetattr(stream->to, TCSANOW, &now);
    }
    if (ioctl(stream->to, TIOCGWINSZ, &size) == 0)
        ioctl(stream->from, TIOCSWINSZ, &size);
}

/* Returns the end that the call gets, or -1. */
static int open_stream(Stream *stream) {
    int ends[2] = {-1, -1};

    if (isatty(stream->to))
        ends[1] = open_second_terminal(stream);
    else if (pipe(ends) == 0)
        stream->from = ends[0];
    fcntl(private_fd(stream->from), F_SETFL, O_NONBLOCK);
    return private_fd(ends[1]);
}

static int is_same_file(int a, int b) {
    struct stat first, second;

    return fstat(a, &first) == 0 && fstat(b, &second) == 0 &&
           first.st_ino == second.st_ino && first.st_dev == second.st_dev;
}

/* Takes over copies of a call's standard output and error, of which -1 is to be
 * left alone. Its `ends` are what the call must have in their places: one and
 * the same, if they were, so that their order is kept. */
Relay *open_relay(const int *fds) {
    Relay *relay = keep_zeros(sizeof *relay);
    int i;

    for (i = 0; i < 2; i++) {
        Stream *stream = &relay->streams[i];

        stream->to = fds[i];
        stream->from = relay->ends[i] = -1;
        if (i == 1 && is_same_file(fds[0], fds[1])) {
            relay->ends[1] = private_fd(dup(relay->ends[0]));
            stream->to = close_after(fds[1], -1);
        } else if (fds[i] >= 0) {
            relay->ends[i] = open_stream(stream);
        }
    }
    relay->next = relays;
    relays = relay;
    return relay;
}

/* The latest of that process or, for 0, of any. Or NULL. */
Relay *find_relay(pid_t pid) {
    Relay *relay = relays;

    while (relay && pid && relay->pid != pid)
        relay = relay->next;
    return relay;
}

/* Its owner is told once what the call has printed has been passed on. */
void await_drain(Relay *relay) {
    relay->is_exiting = 1;
    relay->exit_time = milliseconds();
}

/* Writes what fits. We may share the file with others, and so cannot make it
 * non-blocking. If the reader has gone, the call hears of it as it would have.
 */
static void write_stream(Stream *stream) {
    while (stream->written < stream->out_len) {
        const char *bytes = stream->out + stream->written;
        size_t len = stream->out_len - stream->written;
        ssize_t done = send(stream->to, bytes, len, MSG_DONTWAIT);

        if (done < 0 && errno == ENOTSOCK) {
            if (!is_ready(stream->to, POLLOUT, 0))
                return;
            if (len > PIPE_BUF && !(fcntl(stream->to, F_GETFL) & O_NONBLOCK) &&
                lseek(stream->to, 0, SEEK_CUR) < 0)
                len = PIPE_BUF;
            done = write(stream->to, bytes, len);
        }

        if (done < 0 && (errno == EAGAIN || errno == EINTR))
            return;
        if (done < 0) {
            stream->from = close_after(stream->from, -1);
            stream->held_len = 0;
        }
        stream->written = done < 0 ? stream->out_len : stream->written + done;
    }
}

/* Masks the text, which is what was held and what has come since. What was held
 * for too long is shown, but stays held: if the rest of a value does follow,
 * that is still masked. */
static void pass_on(Relay *relay, Stream *stream, size_t len, int shows_all) {
    const char *text = stream->held;
    size_t taken, plain_len, skip = 0;
    Buf out = {0};

    /* Fresh memory for each block would cost more than the search. */
    out.cap = len + BLOCK_SIZE;
    out.s = stream->out = keep(stream->out, out.cap);
    taken = mask_bytes(text, len, stream->from < 0, &out, &relay->names);
    plain_len = out.len;

    if (shows_all)
        mask_bytes(text + taken, len - taken, 1, &out, &relay->names);
    if (shows_all &&
        memcmp(out.s + plain_len, text + taken,
               out.len - plain_len < len - taken ? out.len - plain_len
                                                 : len - taken) != 0)
        taken = len; /* it held a whole value after all */

    while (skip < stream->shown && skip < out.len && out.s[skip] == text[skip])
        skip++;
    stream->shown = shows_all               ? len - taken
                    : stream->shown > taken ? stream->shown - taken
                                            : 0;
    stream->held_len = len - taken;
    memmove(stream->held, text + taken, stream->held_len);
    stream->held_since = milliseconds();

    if (out.s != stream->out) /* it has outgrown that room */
        stream->out = memcpy(keep(stream->out, out.len), out.s, out.len);
    stream->written = skip;
    stream->out_len = out.len;
}

/* A file may have changed just before its value is printed, so the values are
 * refreshed for each read. In the long run that gets a tenth of the time, and a
 * flood of output gets no more. */
static void refresh_within_budget(const Relay *relay, int is_flood) {
    static unsigned long paid_until;
    unsigned long start = milliseconds();

    if (paid_until >= start + (is_flood ? 0 : REFRESH_CREDIT_MS))
        return;
    relay->refresh();
    paid_until = (paid_until > start ? paid_until : start) +
                 10 * (milliseconds() - start);
}

/* Does what can be done now. Returns whether all that the call has printed so
 * far has been passed on. */
static int pump(Relay *relay, Stream *stream) {
    Mark mark = arena_mark();
    unsigned long patience =
        stream->held_len < LONG_START ? HOLD_SHORT_START : HOLD_LONG_START;
    ssize_t got = 0;

    write_stream(stream);
    if (stream->written < stream->out_len)
        return 0;
    if (stream->from < 0) {
        stream->to = close_after(stream->to, -1);
        return 1;
    }

    if (stream->is_terminal)
        follow_terminal(stream);
    stream->held = keep(stream->held, stream->held_len + BLOCK_SIZE + 1);
    got = read(stream->from, stream->held + stream->held_len, BLOCK_SIZE);
    if (got == 0 || (got < 0 && errno != EAGAIN)) /* a terminal ends with EIO */
        stream->from = close_after(stream->from, -1);

    if (got > 0 || stream->from < 0 ||
        (stream->held_len > stream->shown &&
         (relay->is_exiting ||
          milliseconds() - stream->held_since >= patience))) {
        size_t len = stream->held_len + (got > 0 ? got : 0);

        stream->held[len] = '\0';
        refresh_within_budget(relay, got > PIPE_BUF);
        pass_on(relay, stream, len, got <= 0);
        write_stream(stream);
        got = 1;
    }
    arena_release(mark);
    return got < 0;
}

static void free_relay(Relay *relay) {
    int i;

    for (i = 0; i < 2; i++) {
        free(relay->streams[i].held);
        free(relay->streams[i].out);
    }
    forget_items(&relay->names);
    free(relay);
}

/* Returns whether it has ended. Its owner is told of that, and of when a call
 * that is about to exit has had all its output passed on. */
static int serve_relay(Relay *relay) {
    int is_drained = 1, has_ended, i;

    for (i = 0; i < 2; i++) {
        Stream *other = &relay->streams[!i];

        /* The few letters that one stream holds back must not be overtaken. */
        if (other->held_len > other->shown && other->held_len < LONG_START &&
            is_ready(relay->streams[i].from, POLLIN, 0)) {
            other->held_since -= HOLD_SHORT_START;
            pump(relay, other);
        }
        is_drained &= pump(relay, &relay->streams[i]);
    }
    has_ended = relay->streams[0].to < 0 && relay->streams[1].to < 0;

    if (relay->is_exiting)
        is_drained |= milliseconds() - relay->exit_time > MAX_DRAIN_MS;
    if (has_ended || (relay->is_exiting && is_drained)) {
        relay->on_drained(relay);
        relay->is_exiting = 0;
    }
    return has_ended;
}

/* As poll(), and serves the relays meanwhile. It may return early. */
int poll_with_relays(struct pollfd *fixed, int count, int timeout) {
    struct pollfd *all, *next;
    Relay **link = &relays;
    const Relay *relay;
    int total = count, result, i;

    if (!relays)
        return poll(fixed, count, timeout);

    for (relay = relays; relay; relay = relay->next)
        total += 2;
    all = memcpy(alloc(total * sizeof *all), fixed, count * sizeof *all);
    next = all + count;
    for (relay = relays; relay; relay = relay->next) {
        for (i = 0; i < 2; i++, next++) {
            const Stream *stream = &relay->streams[i];
            int is_full = stream->written < stream->out_len;

            next->fd = is_full ? stream->to : stream->from;
            next->events = is_full ? POLLOUT : POLLIN;
            if (!is_full &&
                (relay->is_exiting || (stream->from < 0 && stream->to >= 0)))
                timeout = 0;
        }
    }

    result = poll(all, total,
                  timeout < 0 || timeout > HOLD_SHORT_START ? HOLD_SHORT_START
                                                            : timeout);
    memcpy(fixed, all, count * sizeof *all);
    for (next = all + count; result >= 0 && *link; next += 2) {
        Relay *served = *link;

        if ((next[0].revents || next[1].revents || served->is_exiting ||
             !result || !timeout || served->streams[0].held_len ||
             served->streams[1].held_len) &&
            serve_relay(served)) {
            *link = served->next;
            free_relay(served);
        } else {
            link = &served->next;
        }
    }
    return result;
}
