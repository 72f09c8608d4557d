/* A glob stands for the files that it matches, and for the well-known ones that
 * it could match by the time the command runs. */
#define INSIDE_JUDGE
#include "judge.h"

/* These count in any directory, but only for a glob that is aimed at them. */
static const char known_names[] =
    ".env .env.local .env.production id_rsa id_ed25519 .npmrc .netrc .pypirc "
    ".git-credentials .agent-quarantine agent-quarantine.yaml";

static const char known_paths[] =
    "~ ~/.ssh ~/.ssh/id_rsa ~/.ssh/id_ed25519 ~/.aws ~/.aws/credentials "
    "~/.kube/config ~/.codex/auth.json ~/.bashrc ~/.zshrc /etc/shadow /etc /usr "
    "/dev/sda";

static const char agent_settings[] = "settings.json hooks.json config.toml";

/* As .e* and id_* are, and a star alone is not. */
static int is_aimed(const char *name) {
    return *name == '.' || starts_with(name, "id") || strcspn(name, GLOBS) >= 3;
}

static void add_paths(const char *dir, const char *known, List *into) {
    List names = split(known, " ");

    while (names.n)
        push(into, absolute(dir, replace(shift(&names), "~", place.home)));
}

/* The glob is absolute and clean. */
List known_matches(const char *glob) {
    const char *dir = dir_name(glob);
    const char *pattern = as_text(glob);
    List known = {0};
    List found = {0};

    if (is_aimed(base_name(glob)))
        add_paths(dir, known_names, &known);
    if (is_agent_directory(dir))
        add_paths(dir, agent_settings, &known);
    add_paths(dir, known_paths, &known);

    while (known.n) {
        const char *path = shift(&known);

        if (fnmatch(pattern, as_text(path), FNM_PATHNAME | FNM_PERIOD) == 0)
            push(&found, path);
    }
    return found;
}

/* Nothing leads from a file to its other names, so only the well-known files
 * are tried. Returns the one that is this same file, or NULL. */
const char *known_hard_link(const struct stat *file) {
    List known = {0};

    add_paths(place.workspace, known_names, &known);
    add_paths("/", known_paths, &known);

    while (known.n) {
        const char *path = shift(&known);
        struct stat info;

        if (is_on_disk(path, &info) && info.st_ino == file->st_ino &&
            info.st_dev == file->st_dev)
            return path;
    }
    return NULL;
}

/* A bracket or a star that was quoted is part of a name, as in app/[id]. */
static const char *pattern_of(const char *glob) {
    glob = replace(glob, "\\", "\\\\");
    glob = replace(replace(replace(glob, "[", "\\["), "*", "\\*"), "?", "\\?");
    return as_text(glob);
}

static void add_entries(const char *dir, const char *pattern, List *into) {
    List names = names_in(dir);

    work_done += names.n ? WORK_OF_DIRECTORY : WORK_OF_SYSTEM_CALL;
    for (; names.n && can_afford(1); shift(&names))
        if (fnmatch(pattern, names.v[0], FNM_PERIOD) == 0)
            push(into, absolute(dir, from_outside(names.v[0])));
}

/* For a double star: these and all the directories below, as zsh has it, and
 * bash with globstar. Neither enters hidden ones or follows links. Build output
 * is large, and holds nothing that a rule is about. */
static List with_all_below(List dirs) {
    int i;

    for (i = 0; i < dirs.n && can_afford(0); i++) {
        List entries = {0};
        struct stat info;

        if (!is_build_output(dirs.v[i]))
            add_entries(dirs.v[i], "*", &entries);
        for (; entries.n; shift(&entries))
            if (is_on_disk(*entries.v, &info) && S_ISDIR(info.st_mode))
                push(&dirs, *entries.v);
    }
    return dirs;
}

/* Not by glob(), which cannot be stopped half-way. A slash at the end keeps
 * only directories, and stays. */
List existing_matches(const char *glob) {
    List names = split(glob, "/");
    List paths = list_of("/", END);
    List found = {0};
    struct stat info;

    if (judge.remote || strpbrk(glob, UNRESOLVED ANY_FILE))
        return found;

    while (names.n && paths.n) {
        const char *name = shift(&names);
        List deeper = {0};

        if (equal(name, STAR STAR)) {
            paths = with_all_below(paths);
            if (names.n)
                continue;
        }

        while (paths.n && can_afford(0)) {
            if (strpbrk(name, GLOBS))
                add_entries(shift(&paths), pattern_of(name), &deeper);
            else
                push(&deeper, absolute(shift(&paths), name));
        }
        paths = deeper;
    }

    while (paths.n && can_afford(0)) {
        const char *path =
            concat(shift(&paths), matches(glob, "*/") ? "/" : "", "");

        if (is_on_disk(path, &info))
            push(&found, path);
    }
    return found;
}

/* The directory, if the path's last name picks nothing out: it is a star, or
 * such as *.* and .[!.]* are. Otherwise NULL. */
const char *emptied_directory(const char *path) {
    const char *name = base_name(path);
    const char *wild = GLOBS ANY_FILE ".!^]";

    if (!strpbrk(name, STAR ANY_FILE) || name[strspn(name, wild)])
        return NULL;
    return dir_name(path);
}
