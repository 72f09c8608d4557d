/* What is a secret value, and hiding it: the values of secret-looking options,
 * variables and headers, passwords in URLs, well-known shapes of token, and
 * private keys. */
#include "session.h"

#define REDACTED "[REDACTED]"
#define GAP "\1" /* stands between two arguments of a command */
#define VALUE_END " \t\r\n\"'&;|" GAP
#define SECRET_HEADERS "*authorization *cookie"
#define LONGEST_SECRET 16384UL

/* A shorter word that begins so is an ordinary name. */
static const struct {
    size_t shortest;
    const char *patterns;
} token_shapes[] = {
    {16, "ghp_* gho_* ghs_* ghu_* ghr_* github_pat_* glpat-* sk-* sk_live_* "
         "sk_test_* rk_live_* xoxb-* xoxp-* xoxa-* xapp-* AKIA* ASIA* AIza* "
         "pypi-* eyJ* dop_v1_* shpat_*"},
    {32, "npm_* hf_*"}};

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

/* The length of the token that the text begins with, or 0. Dots join its
 * parts, as in a JSON web token. */
static size_t token_length(const char *text) {
    size_t len = word_length(text);
    int i, is_token = 0;

    for (i = 0; i < COUNT(token_shapes); i++)
        is_token |= len >= token_shapes[i].shortest &&
                    one_of(copy_n(text, len), token_shapes[i].patterns);

    while (is_token && text[len] == '.' && word_length(text + len + 1))
        len += 1 + word_length(text + len + 1);
    return is_token ? len : 0;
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

const char *without_secrets(const char *text) {
    Search search = search_in(text);
    Buf out = {0};

    while (next_secret(&search)) {
        put_n(&out, text, search.start - text);
        put(&out, REDACTED);
        text = search.end;
    }
    put(&out, text);
    return text_of(&out);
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
