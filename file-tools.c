/* Small functions for the rows of programs that go through a whole tree, or
 * name what they read in a way of their own. */
#define INSIDE_JUDGE
#include "judge.h"

static const char *negated(const char *glob) {
    return concat("!", glob, "");
}

static void shows_trees(List roots, List excluded) {
    Search all = {0};

    all.roots = roots;
    all.globs = mapped(excluded, negated);
    search(&all);
}

/* Of two directories, diff shows the files that both have, and with -N all. */
void do_diff(Call *call) {
    List sides =
        extend(call->operands, values_of(call, "--from-file --to-file"));
    int i;

    if (call->form) /* -q only names them */
        return;

    for (i = 0; i < sides.n; i++) {
        Search all = {0};

        all.roots = list_of(sides.v[i], END);
        all.globs = mapped(values_of(call, "-x --exclude"), negated);
        if (!has(call, "-r --recursive"))
            all.max_depth = 1;
        if (sides.n == 2 && !has(call, "-N -P --new-file --unidirectional*"))
            all.twin = sides.v[1 - i];
        if (is_directory(resolve(sides.v[i])))
            search(&all);
    }
}

void do_compress(Call *call) {
    List none = {0};

    if (has(call, "-r --recursive"))
        shows_trees(call->operands, none);
}

void do_zip(Call *call) {
    List members = slice(call->operands, 1);
    int recurses = has(call, "-r --recurse-paths");

    if (recurses)
        shows_trees(members, values_of(call, "-x --exclude"));

    while (members.n && has(call, "-m --move"))
        affect(recurses ? PATH_REMOVED_AS_TREE : PATH_REMOVED, shift(&members));
}

/* The operands after the archive name its members. */
void do_unzip(Call *call) {
    const char *dir = or_else(last_value(call, "-d"), ".");
    Effect effect = has(call, "-n") ? PATH_APPENDED : PATH_WRITTEN;
    List members = slice(call->operands, 1);

    if (!has(call, "-d"))
        affect(PATH_UNPACKED, ".");

    if (has(call, "-j"))
        members = mapped(members, base_name);
    for (; members.n; shift(&members))
        if (is_known(*members.v)) /* none is written outside the directory */
            affect(effect, concat(dir, "/", *members.v));
}

/* An option may stand for the mode or the owner, as -x and --reference do. */
void do_chmod(Call *call) {
    const GivenOption *option;

    for (option = call->options; option; option = option->next)
        if (option->listing == NOT_IN_ROW)
            operands_are(call, AS_ALTERED);
}

/* What it writes may be a script that is run later. */
void do_tee(Call *call) {
    int i;

    for (i = 0; i < call->operands.n && can_afford(1); i++)
        if (!starts_with(call->operands.v[i], "/dev/"))
            remember(resolve(call->operands.v[i]),
                     or_else(judge.input, ANY_TEXT), has(call, "-a --append"));
}

void do_printenv(Call *call) {
    if (!call->operands.n)
        note_for(SECRET_PRINT, "every variable", "every variable", 0);
}

/* A test that lies elsewhere is not the code of this workspace. */
void do_tests(Call *call) {
    int i;

    for (i = 0; i < call->operands.n && can_afford(1); i++) {
        const char *path = resolve(up_to(call->operands.v[i], ":"));

        if (!strpbrk(path, UNRESOLVED) && !inside(path, place.workspace) &&
            !inside(path, resolve(".")))
            apply(AS_CODE, path);
    }
}

/* It overwrites a file before it removes it. */
void do_shred(Call *call) {
    int i;

    for (i = 0; i < call->operands.n && has(call, "-u --remove"); i++)
        affect(PATH_REMOVED, call->operands.v[i]);
}

/* They take more arguments from @FILE, and name each that is no file. */
void do_binutils(Call *call) {
    List words = call->argv;

    for (; words.n; shift(&words))
        if (**words.v == '@')
            affect(PATH_SHOWN, *words.v + 1);
}

void do_dd(Call *call) {
    List words = call->operands;

    for (; words.n; shift(&words)) {
        const char *path = *words.v + strcspn(*words.v, "=");

        if (starts_with(*words.v, "if="))
            affect(PATH_SHOWN, path + 1);
        else if (starts_with(*words.v, "of="))
            affect(PATH_WRITTEN, path + 1);
        else if (strpbrk(up_to(*words.v, "="), UNRESOLVED))
            affect(PATH_WRITTEN, ANY_TEXT);
    }
}
