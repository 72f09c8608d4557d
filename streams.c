/* Where bytes go: redirections, captured output, and the text that the script
 * itself puts in files, which a later command may run. */
#define INSIDE_JUDGE
#include "judge.h"

/* No subshell's end undoes it. */
typedef struct {
    Buf text;
    int follows_disk; /* what the disk holds now would still come first */
} WrittenFile;

void emit(const char *text) {
    if (judge.output && can_afford(strlen(text) / 64))
        put(judge.output, text);
}

/* A write that may not happen is taken to add a line, so both texts count. */
void remember(const char *path, const char *text, int appends) {
    int is_new = !map_find(&sh.files, path);
    WrittenFile *file = map_entry(&sh.files, path, sizeof *file);

    judge.kept++;
    if (!appends && !sh.branches) {
        memset(file, 0, sizeof *file);
    } else {
        file->follows_disk |= is_new;
        if (!appends)
            put_char(&file->text, '\n');
    }
    put(&file->text, text);
}

/* What a file would hold by now, or "" if it cannot be read. */
const char *text_of_file(const char *path) {
    const WrittenFile *file = map_find(&sh.files, path);
    const char *on_disk = NULL;

    if ((!file || file->follows_disk) && !judge.remote)
        on_disk = read_file(path, MIB, DROP_NUL);
    return concat(from_outside(or_else(on_disk, "")),
                  file ? text_of(&file->text) : "", "");
}

/* What reading a path gives: known only for standard input and for <(...). */
const char *contents(const char *path) {
    if (one_of(path, "- /dev/stdin /dev/fd/0 /proc/self/fd/0"))
        return or_else(judge.input, ANY_TEXT);
    if (starts_with(path, "/dev/fd/") && map_find(&sh.files, path))
        return text_of_file(path);
    return equal(path, "/dev/null") ? "" : ANY_TEXT;
}

static void give_input(const ShRedirect *redirect, const char *text) {
    if (redirect->fd != STDIN_FILENO)
        return;

    judge.input = text;
    sh.fresh_input = 1;
}

/* Whether the command tells of its input only how much there is, or whether a
 * pattern occurs. */
static int shows_no_input(const ShCommand *command) {
    const ShWord *word = command->words;

    if (command->type != SH_SIMPLE || map_find(&sh.functions, judge.program) ||
        !word || !sh_literal(word))
        return 0;
    if (one_of(judge.program, "wc cksum md5 md5sum shasum sha*sum"))
        return 1;

    return one_of(judge.program, "grep egrep fgrep") && word->next &&
           one_of(sh_literal(word->next), "-q* -c* -?q -?c --quiet --count");
}

static void read_from(const ShCommand *command, const ShRedirect *redirect,
                      const char *path) {
    affect(shows_no_input(command) ? PATH_USED : PATH_SHOWN, path);
    give_input(redirect, contents(path));
    if (redirect->fd == STDIN_FILENO)
        judge.input_file = path;
}

static void open_socket(const ShRedirect *redirect, const char *path) {
    note_for(NETWORK, path, path, 0);
    judge.socket_open = 1;
    give_input(redirect, FROM_SOCKET);
}

/* >&FILE is a write, and no copy. */
static int copies_descriptor(const ShRedirect *redirect, const char *target) {
    return redirect->type == SH_COPY_INPUT ||
           (redirect->type == SH_COPY_OUTPUT &&
            !target[strspn(target, "0123456789-")]);
}

/* Returns whether it opens the target for writing alone. */
static int open_target(const ShCommand *command, const ShRedirect *redirect,
                       const char *target) {
    if (one_of(target, "/dev/tcp/* /dev/udp/*")) {
        open_socket(redirect, target);
        return 0;
    }

    if (copies_descriptor(redirect, target)) {
        give_input(redirect, judge.socket_open ? FROM_SOCKET : ANY_TEXT);
        if (redirect->fd == STDOUT_FILENO)
            sh.unsure_output = 1;
        return 0;
    }

    if (redirect->type == SH_READ || redirect->type == SH_READ_WRITE) {
        read_from(command, redirect, target);
        if (redirect->type == SH_READ_WRITE)
            affect(PATH_WRITTEN, target);
        return 0;
    }

    if (*target == '!')
        not_modelled(">!, which zsh and bash read differently");
    affect(redirect->type == SH_APPEND ? PATH_APPENDED : PATH_WRITTEN, target);
    return 1;
}

static void give_here_text(const ShRedirect *redirect) {
    const char *text = expand_text(redirect->word);

    if (strchr(text, *A_SECRET))
        note_secrets("a secret variable");
    /* On another descriptor, it may yet be copied to standard input. */
    judge.input = redirect->fd == STDIN_FILENO
                      ? text
                      : either_of(text, or_else(judge.input, ANY_TEXT));
    sh.fresh_input = 1;
}

/* Has the effects of a command's redirections. Returns the file that standard
 * output then goes to, or NULL. */
const char *redirect(const ShCommand *command, int *appends) {
    const ShRedirect *each;
    const char *file = NULL;

    for (each = command->redirects; each; each = each->next) {
        List targets = {0};

        if (each->variable)
            sets_variable(concat(each->variable, "=", ANY_NUMBER), 0);
        if (each->type == SH_HERE_TEXT)
            give_here_text(each);
        else
            expand_word(each->word, &targets);

        /* Of several, bash opens none and zsh all. */
        while (targets.n) {
            const char *target = replace(shift(&targets), UNSPLIT, "");

            if (open_target(command, each, target) &&
                each->fd == STDOUT_FILENO) {
                file = target;
                *appends = each->type == SH_APPEND;
            }
        }
    }
    return file;
}
