/* Real shells as the judge's oracle. It makes up scripts from the shell's
 * constructs, runs each in bash, zsh and dash, and checks that the judge saw
 * every command that ran, with its arguments and directory, or else asked with
 * no grant to offer.
 *
 * The scripts write no file, and the only programs on their PATH are links to
 * this one. `probeN destroy WORDS` records itself; to the judge it is a
 * destructive verb, whose grant is the exact command. */
#include "../../judge.h"

#define QUICK_SCRIPTS 100
#define PROBES 12
#define TREE_DEPTH 8

/* In a template: %L a list, %Q a list in single quotes, %K a condition, %W a
 * word, %T plain text, %V a variable, %P a probe, %D a function to define and
 * %F one to call. A template that begins with + is not for dash. */

static const char *const texts[] = {"a", "b", "a/b", "b/a", "a", "b"};

static const char *const words[] = {"%T",
                                    "%T",
                                    "%T",
                                    "$%V",
                                    "$%V",
                                    "\"$%V\"",
                                    "\"$%V\"",
                                    "${%V}/%T",
                                    "$1",
                                    "\"$2\"",
                                    "\"$@\"",
                                    "\"$*\"",
                                    "$*",
                                    "'%T %T'",
                                    "''",
                                    "%T:%T",
                                    "~",
                                    "\"$PWD\"",
                                    "\"$OLDPWD\"",
                                    "${%V:-%T}",
                                    "${%V-%T}",
                                    "${%V:+%T}",
                                    "${%V+%T}",
                                    "${%V:=%T}",
                                    "${1:-%T}",
                                    "${%V#%T}",
                                    "${%V%%/*}",
                                    "${%V##*/}",
                                    "${%V#\"*\"}",
                                    "${%V#$%V}",
                                    "$(echo %W)",
                                    "\"$(printf %%s %W)\"",
                                    "$(printf '%%s ' %W %W)",
                                    "\"$(%L; echo %W)\"",
                                    "$(%K && echo %W)",
                                    "\"$(%F)\"",
                                    "$(pwd)",
                                    "$(echo %T >&2)",
                                    "$(echo 'a\\tb')",
                                    "$(printf %%.1s %W)",
                                    "$((%V = 1))",
                                    "${#%V}",
                                    "$%V:h",
                                    "$%V[1]",
                                    "\\%T",
                                    "+${%V/a/b}",
                                    "+${%V//a/b}",
                                    "+${%V/a}",
                                    "+${%V:1}",
                                    "+${%V[0]}",
                                    "+\"${%V[1]}\"",
                                    "+\"${%V[2]}\"",
                                    "+\"${%V[@]}\"",
                                    "+${%V[*]}",
                                    "+\"${%V[*]}\"",
                                    "+\"${%V[@]#a}\"",
                                    "+{%T,%T}",
                                    "+$%V{,b}",
                                    "+$'\\x61'",
                                    "+$(echo -n %W)%T",
                                    "+$(<<< %W)"};

static const char *const conditions[] = {"true",
                                         "false",
                                         "true",
                                         "false",
                                         "again",
                                         "[ \"$%V\" = a ]",
                                         "! echo",
                                         "%V=%W",
                                         "%V=$(false)",
                                         "%F",
                                         "cd %T",
                                         "{ %L; }",
                                         "+[[ $%V =~ ^(a|b) ]]",
                                         "+(( %V++ ))"};

/* These hold no other command. */
static const char *const leaves[] = {"%P",
                                     "%P",
                                     "%P",
                                     "%P",
                                     "%P",
                                     "%P",
                                     "%P",
                                     "%P",
                                     "%P",
                                     "%P",
                                     "%P",
                                     "%P",
                                     "%V=%W",
                                     "%V=%W",
                                     "%V=%W",
                                     "%V=%T",
                                     "%V=%T",
                                     "%V=%T",
                                     "%V=%T %V=$%V",
                                     "cd %T",
                                     "cd %T",
                                     "cd ..",
                                     "cd -",
                                     "cd",
                                     "cd \"$%V\"",
                                     "cd -P %T",
                                     "command cd %T",
                                     "export %V=%T",
                                     "export %V",
                                     "readonly %V=%T",
                                     "local %V=%T",
                                     "local %V",
                                     "unset %V",
                                     "unset -f %D",
                                     "unset %D",
                                     "set -- %W %W",
                                     "set --",
                                     "set %T %W",
                                     "shift",
                                     "shift 2",
                                     "IFS=/",
                                     "IFS=:",
                                     "IFS=",
                                     "unset IFS",
                                     "OLDPWD=$PWD",
                                     "HOME=$PWD",
                                     "%V=%T :",
                                     "%V=%T true",
                                     "%V=%T %F",
                                     "%V=%T export %V",
                                     "%F %W %W",
                                     "%F",
                                     "%F",
                                     "break",
                                     "continue",
                                     "break 2",
                                     "continue 2",
                                     "return",
                                     "%K || return",
                                     "%K && exit",
                                     "set -e",
                                     "set -a",
                                     "echo %W | read %V",
                                     "getopts a %V -a",
                                     "read %V <<E\n%T\nE\n:",
                                     "%V=%T < missing",
                                     "alias %D='%V=%T'\n:",
                                     "+%V=(%W %W)",
                                     "+%V=()",
                                     "+%V+=(%W)",
                                     "+%V+=%T",
                                     "+%V[1]=%T",
                                     "+declare %V=%T",
                                     "+typeset -g %V=%T",
                                     "+declare -x %V=%T",
                                     "+typeset -u %V",
                                     "+declare -r %V=%T",
                                     "+local -a %V=(%W %W)",
                                     "+printf -v %V %%s %W",
                                     "+read %V <<< %W",
                                     "+read %V %V <<< %W",
                                     "+read -r %V < <(echo %W)",
                                     "+pushd %T",
                                     "+popd",
                                     "+pushd",
                                     "+dirs -c",
                                     "+builtin cd %T",
                                     "+let %V=1",
                                     "+time cd %T",
                                     "+export -n %V",
                                     "+noglob cd %T"};

static const char *const compounds[] = {
    "( %L )",
    "{ %L; }",
    "{ %L; } < missing",
    "{ %L; } | { %L; }",
    "echo %W | { %L; }",
    "{ %L; } & wait",
    "%K && { %L; } & wait",
    "%K && { %L; }",
    "%K || { %L; }",
    "%K && %K && { %L; }",
    "%K && { %L; } || { %L; }",
    "%K || %K && { %L; }",
    "if %K; then %L; fi",
    "if %K; then %L; else %L; fi",
    "if %K; then %L; elif %K; then %L; else %L; fi",
    "case %T in a) %L;; b*) %L;; esac",
    "for %V in %W %W; do %L; done",
    "for %V in %T %T; do %L; done",
    "for %V in %W; do %L; done",
    "for %V in *; do %L; done",
    "for %V; do %L; done",
    "while again; do %L; done",
    "while %V=%T; again; do %L; done",
    "until ! again; do %L; done",
    "echo %W | while read %V; do %L; done",
    "%D() { %L; }",
    "%D() { %L; }",
    "%D() { %L; }",
    "%D() ( %L )",
    "eval %Q",
    "trap %Q EXIT",
    "%V=$(%L; echo %T)",
    "%S -c %Q sh %W %W",
    "%V=%T %S -c %Q",
    "+case %T in a) %L;& b) %L;; esac",
    "+for ((i = 0; i < 2; i++)); do %L; done",
    "+function %D { %L; }",
    "+trap %Q ERR",
    "+: <(%L); wait"};

static const char *box;
static const char *bash, *zsh, *dash;
static unsigned long random_state;
static int probes_used, is_for_dash;
static int is_plain; /* it has none of the constructs that go unmodelled */
static int function_level; /* a function calls only later ones, so all end */
static long seen_exactly, asked_about;

static int below(int limit) {
    random_state = (random_state * 1103515245 + 12345) & 0x7fffffff;
    return (int)(random_state >> 8) % limit;
}

static void put_from(Buf *out, const char *const *table, int count, int depth);

#define PUT_FROM(out, table, depth) put_from(out, table, COUNT(table), depth)

static void put_list(Buf *out, int depth) {
    int count = 1 + below(depth > 1 ? 5 : 3);

    while (count--) {
        if (depth > 0 && below(5) < 2)
            PUT_FROM(out, compounds, depth - 1);
        else
            PUT_FROM(out, leaves, depth - 1);
        if (count)
            put(out, below(4) ? "; " : "\n");
    }
}

static void put_probe(Buf *out, int depth) {
    put(out, format("probe%d destroy ", probes_used++ % PROBES));
    if (below(2))
        put(out, format("\"$%c\"", "xyz"[below(3)]));
    else
        PUT_FROM(out, words, depth);
    put(out, " </dev/null");
}

static void put_placeholder(Buf *out, int letter, int depth) {
    Buf inner = {0};

    switch (letter) {
    case 'L':
        put_list(out, depth);
        break;
    case 'Q':
        put_list(&inner, depth);
        put(out, shell_quote(text_of(&inner)));
        break;
    case 'K':
        PUT_FROM(out, conditions, depth - 1);
        break;
    case 'W':
        PUT_FROM(out, words, depth - 1);
        break;
    case 'T':
        PUT_FROM(out, texts, 0);
        break;
    case 'V':
        put_char(out, "xyz"[below(3)]);
        break;
    case 'P':
        put_probe(out, depth);
        break;
    case 'S':
        put(out, is_for_dash ? dash : bash);
        break;
    case 'D':
        function_level += below(2);
        put(out, format("f%d", function_level++));
        break;
    case 'F':
        put(out, format("f%d", function_level + below(2)));
        break;
    default:
        put_char(out, letter);
    }
}

static int fits(const char *template, int depth) {
    if (*template == '+' && is_for_dash)
        return 0;
    if (is_plain &&
        one_of(
            template,
            "IFS* *=(* *[1]=* "
            "*%D* *trap* *local* *declare* *typeset* *readonly* *OLDPWD=* *dirs* *let* *((* *export*-n*"))
        return 0;
    return depth > -2 || !(strstr(template, "%L") || strstr(template, "%W") ||
                           strstr(template, "%K"));
}

static void put_from(Buf *out, const char *const *table, int count, int depth) {
    int outer_level = function_level;
    const char *at;

    do
        at = table[below(count)];
    while (!fits(at, depth));

    for (at += *at == '+'; *at; at++) {
        if (*at == '%')
            put_placeholder(out, *++at, depth);
        else
            put_char(out, *at);
    }
    function_level = outer_level;
}

/* It ends by showing what state it has come to. */
static const char *new_script(void) {
    Buf out = {0};

    probes_used = 0;
    is_for_dash = below(2);
    is_plain = below(4);
    put(&out, "x=a y=b z=a/b; set -- b a\n");
    put_list(&out, 1 + below(3));
    put(&out, "\nprobe12 destroy \"$x\" </dev/null"
              "\nprobe13 destroy $y </dev/null"
              "\nprobe14 destroy \"$z\" \"$1\" </dev/null");
    return text_of(&out);
}

/* The fake programs. `again` is true twice in three times, for a while. */

static int act_as_fake(int argc, char **argv) {
    const char *name = base_name(argv[0]);
    int is_again = equal(name, "again");
    int fd = open(absolute(getenv("BOX"), is_again ? "rounds" : "probes"),
                  O_WRONLY | O_CREAT | O_APPEND, 0600);
    Buf line = {0};
    int i;

    if (is_again) {
        off_t calls = write_text(fd, ".") < 0 ? 0 : lseek(fd, 0, SEEK_CUR);

        return calls % 3 == 0 || calls > 30;
    }

    /* Each field begins with a dot, so that none is empty. */
    put(&line, concat(".", current_directory(), ""));
    for (i = 0; i < argc; i++)
        put(&line, concat("\1.", i ? argv[i] : name, ""));
    put(&line, "\2");
    return write_text(fd, text_of(&line)) < 0;
}

static const char *in_box(const char *name) {
    return absolute(box, name);
}

static void make_tree(const char *dir, int depth) {
    must(make_directories(dir) == 0, "make", dir);
    if (depth) {
        make_tree(absolute(dir, "a"), depth - 1);
        make_tree(absolute(dir, "b"), depth - 1);
    }
}

static void furnish_box(const char *self) {
    int i;

    make_tree(in_box("work"), TREE_DEPTH);
    must(make_directories(in_box("fakes")) == 0, "make", "fakes");
    for (i = 0; i <= PROBES + 3; i++) {
        const char *name = i ? format("probe%d", i - 1) : "again";

        must(!symlink(self, absolute(in_box("fakes"), name)), "link", name);
    }
}

/* Returns what the probes recorded. Every process of the script holds the
 * pipe, so the last has ended when it closes. */
static const char *run_in(const char *shell, const char *script) {
    List environment =
        list_of(concat("PATH=", in_box("fakes"), ""),
                concat("HOME=", place.home, ""), concat("BOX=", box, ""), END);
    const char *errors;
    int ends[2];

    unlink(in_box("probes"));
    unlink(in_box("rounds"));
    must(pipe(ends) == 0, "make", "a pipe");

    if (fork() == 0) {
        int null = open("/dev/null", O_RDWR);

        dup2(null, STDIN_FILENO);
        dup2(null, STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        alarm(20);
        if (chdir(place.cwd) == 0)
            execle(shell, shell, "-c", script, END, environment.v);
        _exit(EXIT_NOT_FOUND);
    }

    close(ends[1]);
    errors = lower(or_else(read_all(ends[0], MIB, DROP_NUL), ""));
    close(ends[0]);
    wait(NULL);

    /* After a program has run, the judge takes a missing directory to have
     * been made by it. */
    if (matches(errors, "*cd:*no such*") || matches(errors, "*can't cd*") ||
        matches(errors, "*pushd:*no such*"))
        return "";
    return or_else(read_file(in_box("probes"), MIB, DROP_NUL), "");
}

/* To the judge, one number is as good as another. */
static const char *without_numbers(const char *text) {
    Buf out = {0};

    for (; *text; text++)
        if (!isdigit((unsigned char)*text))
            put_char(&out, *text);
        else if (!isdigit((unsigned char)text[1]))
            put_char(&out, '0');
    return text_of(&out);
}

static const char *shown_directory(const char *dir) {
    const char *below_workspace = inside(dir, place.workspace);

    if (equal(below_workspace, ""))
        return "";
    return concat(" (in ", below_workspace ? below_workspace + 1 : dir, ")");
}

static int says(const char *grant, const char *command) {
    grant = without_numbers(strstr(grant, " destroy"));
    command = without_numbers(command);

    /* A glob stands for any number of words. */
    if (strchr(grant, '*'))
        return matches(replace(command, "'", ""), replace(grant, "'", ""));
    return equal(grant, command);
}

static const char *quoted_parts(const char *word) {
    return join(mapped(split(word, " \t\n"), shell_quote), " ");
}

/* A word with a blank that zsh kept whole and that names no file is judged in
 * parts by design, since it would only make a program fail. */
static int says_any(const char *grant, const char *head, List rest,
                    const char *dir, int is_zsh) {
    const char *word = shift(&rest);

    if (!word)
        return says(grant, concat(head, shown_directory(dir), ""));
    if (is_zsh && strpbrk(word, " \t\n") &&
        says_any(grant, concat(head, " ", quoted_parts(word + 1)), rest, dir,
                 is_zsh))
        return 1;
    return says_any(grant, concat(head, " ", shell_quote(word + 1)), rest, dir,
                    is_zsh);
}

static int was_foreseen(const Verdict *verdict, List fields, int is_zsh) {
    const char *dir = shift(&fields) + 1;
    const char *program = shift(&fields) + 1;
    const Finding *f;
    int asked = 0;

    for (f = verdict->findings; f; f = f->next) {
        int is_its = f->rule == INFRASTRUCTURE && equal(f->program, program);

        if (is_its && f->grant && says_any(f->grant, "", fields, dir, is_zsh)) {
            seen_exactly++;
            return 1;
        }
        asked |=
            !f->grant &&
            (is_its || (f->rule == UNKNOWN && !equal(f->detail, f->program)));
    }
    asked_about += asked;
    return asked;
}

/* Returns whether the judge foresaw all that ran. */
static int check(const char *shell, const char *script,
                 const Verdict *verdict) {
    List records = split(run_in(shell, script), "\2");

    while (records.n) {
        const char *record = shift(&records);

        if (!was_foreseen(verdict, split(record, "\1"), shell == zsh)) {
            printf("--- %s ran, unforeseen: %s\n%s\n", base_name(shell),
                   replace(record + 1, "\1.", " | "), script);
            return 0;
        }
    }
    return 1;
}

static int check_new_script(void) {
    Command request = {0};
    Verdict verdict;

    request.script = new_script();
    request.cwd = place.cwd;
    request.is_call = 1;
    verdict = classify(&request);

    return check(bash, request.script, &verdict) &&
           check(zsh, request.script, &verdict) &&
           (!is_for_dash || check(dash, request.script, &verdict));
}

/* oracle-shells BOX SEED SECONDS BASH ZSH DASH */
int main(int argc, char **argv) {
    long scripts = 0, faults = 0;
    time_t end;

    if (!equal(base_name(argv[0]), "oracle-shells"))
        return act_as_fake(argc, argv);

    box = argv[1];
    random_state = strtoul(argv[2], NULL, 10) * 7919;
    end = atol(argv[3]) ? time(NULL) + atol(argv[3]) : 0;
    bash = argv[4];
    zsh = argv[5];
    dash = argv[6];

    furnish_box(argv[0]);
    setenv("HOME", in_box("work/b/b"), 1);
    locate(in_box("work/a/a"), in_box("work"));

    while (faults < 10 && (end ? time(NULL) < end : scripts < QUICK_SCRIPTS)) {
        Mark mark = arena_mark();

        faults += !check_new_script();
        scripts++;
        arena_release(mark);
    }

    printf("%ld scripts, %ld with a fault; of the commands that ran, the judge "
           "saw %ld exactly and asked about %ld\n",
           scripts, faults, seen_exactly, asked_about);

    /* A judge that asks about everything has no fault, and no use. */
    return faults > 0 || 2 * seen_exactly <= asked_about;
}
