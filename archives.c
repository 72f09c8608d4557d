/* tar and patch, which write the files that their input names. */
#define INSIDE_JUDGE
#include "judge.h"

/* The old style has no dash, and its values follow in the order of their
 * letters: tar xfC a.tar DIR is tar -x -f a.tar -C DIR. */
static void read_old_style(Call *call) {
    const char *key = call->argv.v[1];
    List rest = slice(call->argv, 2);
    List argv = list_of(call->argv.v[0], END);

    for (; *key && can_afford(1); key++) {
        const char *option = format("-%c", *key);
        int meaning = meaning_of(&call->of_program, option);

        push(&argv, option);
        if (meaning != NO_ROLE && meaning != FLAGS && rest.n)
            push(&argv, shift(&rest));
    }

    call->argv = extend(argv, rest);
    read_arguments(call);
}

/* Each -C holds for the operands after it. */
static void add_members(const Call *call) {
    const GivenOption *option = call->options;
    List excluded = values_of(call, "--exclude");
    int removes = has(call, "--remove-files");
    Search everything = {0};
    int i;

    while (excluded.n)
        push(&everything.globs, concat("!", as_text(shift(&excluded)), ""));
    everything.follows_links = has(call, "-h --dereference");

    for (i = 0; i < call->operands.n; i++) {
        const char *member = call->operands.v[i];

        for (; option && option->position <= i; option = option->next)
            if (one_of(option->name, "-C --directory"))
                change_directory(option->value);

        affect(PATH_COPIED, member);
        if (removes)
            affect(PATH_REMOVED_AS_TREE, member);
        push(&everything.roots, resolve(member));
    }
    search(&everything);
}

static void extract_members(const Call *call) {
    List dirs = values_of(call, "-C --directory");
    List members = call->operands;
    int is_shown = has(call, "-O --to-stdout");

    while (dirs.n) {
        change_directory(shift(&dirs));
        if (dirs.n && !is_shown)
            affect(PATH_UNPACKED, ".");
    }

    if (has(call, "-P --absolute-names") && !is_shown)
        affect(PATH_WRITTEN, ANY_TEXT);
    else if (!is_shown)
        affect(PATH_UNPACKED, ".");

    while (members.n)
        affect(is_shown ? PATH_SHOWN_IF_KNOWN : PATH_WRITTEN, shift(&members));
}

void do_tar(Call *call) {
    List archives;
    int adds;

    if (call->argv.n > 1 && *call->argv.v[1] != '-')
        read_old_style(call);
    adds = has(call, "-c -r -u -A --create --append --update --*catenate");

    /* -C does not move the archive, which may be on another host. */
    for (archives = values_of(call, "-f --file"); archives.n;
         shift(&archives)) {
        const char *host = host_of_location(archives.v[0]);

        if (host && !has(call, "--force-local"))
            note_host(adds ? SENDS : READS, host);
        else if (adds || has(call, "--delete"))
            affect(PATH_WRITTEN, archives.v[0]);
    }

    if (adds)
        add_members(call);
    else if (has(call, "-x --extract --get"))
        extract_members(call);
    else if (!has(call, "-t -d --list --diff --compare --delete"))
        call->rule = UNKNOWN;
}

/* What a program would read from a file, or "" where that is not known. */
const char *text_read_from(const char *path) {
    const char *text = contents(path);
    const char *file = resolve(path);

    if (!equal(text, ANY_TEXT))
        return text;
    if (!is_known(file) || starts_with(file, "/dev/"))
        return "";

    text = text_of_file(file);
    return can_afford(strlen(text) / 64) ? text : "";
}

/* Without the a/ or b/ that git puts first, or the time that diff puts last. */
static const char *patched_file(const char *header) {
    const char *name = up_to(header + strlen("+++ "), "\t");

    return one_of(name, "a/* b/*") ? name + strlen("a/") : name;
}

/* A line of the unified format, or of that of apply_patch. */
static void read_patch_line(const char *before, const char *line) {
    if (starts_with(before, "--- ") && starts_with(line, "+++ /dev/null"))
        affect(PATH_REMOVED, patched_file(before));
    else if (starts_with(line, "+++ "))
        affect(PATH_WRITTEN, patched_file(line));
    else if (starts_with(line, "rename to ") || starts_with(line, "copy to "))
        affect(PATH_WRITTEN, strstr(line, " to ") + strlen(" to "));
    else if (starts_with(line, "*** Delete File: "))
        affect(PATH_REMOVED, strchr(line, ':') + 2);
    else if (starts_with(line, "*** ") &&
             (strstr(line, " File: ") || starts_with(line, "*** Move to: ")))
        affect(PATH_WRITTEN, strchr(line, ':') + 2);
}

static const char *patch_text(const Call *call) {
    List files = slice(call->operands, call->named);

    if (starts_with(call->name, "apply"))
        return or_else(operand(call, 0), or_else(judge.input, ""));
    if (equal(call->name, "patch"))
        files = extend(values_of(call, "-i --input"), slice(files, 1));
    if (!files.n && judge.input_file && equal(judge.input, ANY_TEXT))
        return text_read_from(judge.input_file);
    if (!files.n)
        return or_else(judge.input, "");
    return join(mapped(files, text_read_from), "\n");
}

/* patch, git apply, git am and Codex's apply_patch. */
void do_patch(Call *call) {
    const char *before = "";
    List lines;

    if (has(call, "--dry-run --check --stat --numstat") &&
        !has(call, "--apply"))
        return;
    if (has(call, "--unsafe-paths"))
        affect(PATH_WRITTEN, ANY_TEXT);
    if (equal(call->name, "patch"))
        affect(PATH_UNPACKED, ".");

    for (lines = split(patch_text(call), "\r\n"); lines.n; shift(&lines)) {
        const char *line = lines.v[0] + strspn(lines.v[0], " ");

        read_patch_line(before, line);
        before = line;
    }
}
