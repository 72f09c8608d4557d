/* Copying, moving and linking: where each source arrives, and what follows for
 * both ends. Links and trees are remembered for the rest of the script. */
#define INSIDE_JUDGE
#include "judge.h"

typedef struct Arrival {
    Transfer how;
    const char *at, *from; /* both real */
    const struct Arrival *earlier;
} Arrival;

typedef struct {
    Transfer how;
    int flags;
    const char *destination; /* as it was written */
} Order;

Disk *disk(void) {
    if (!judge.disk) {
        judge.disk = alloc(sizeof *judge.disk);
        judge.kept++;
    }
    return judge.disk;
}

/* What is remembered */

static const Arrival *arrivals(void) {
    return judge.disk ? judge.disk->arrivals : NULL;
}

static void add_arrival(Transfer how, const char *at, const char *from) {
    Arrival *arrival = alloc(sizeof *arrival);

    arrival->how = how;
    arrival->at = at;
    arrival->from = from;
    arrival->earlier = arrivals();
    disk()->arrivals = arrival;
    judge.kept++;
}

/* Whether what is done to all of the path is done to the tree. */
static int takes_along(const char *path, const char *tree) {
    const char *below = concat(as_text(clean_path(path)), "/*", "");

    return fnmatch(below, concat(as_text(tree), "/", ""), 0) == 0;
}

/* A link carries every effect back, a move a loss, and a copy a showing. */
static int carries_back(Transfer how, Effect effect) {
    if (how == BY_MOVE)
        return effect == PATH_REMOVED || effect == PATH_REMOVED_AS_TREE ||
               effect == PATH_WRITTEN;
    return how != BY_COPY || effect == PATH_SHOWN;
}

/* The other paths that an effect on this one reaches: where a link leads, and
 * where a tree came from. The path is real, and ends in a slash if a link there
 * is followed. */
List origins_of(Effect effect, const char *path) {
    const Arrival *arrival;
    List origins = {0};

    for (arrival = arrivals(); arrival && can_afford(1);
         arrival = arrival->earlier) {
        const char *rest = inside(path, arrival->at);
        int is_tree = arrival->how == BY_MOVE || arrival->how == BY_COPY;

        if (!carries_back(arrival->how, effect))
            continue;
        if (rest && *rest)
            push(&origins, concat(arrival->from, rest, ""));
        else if (is_tree && takes_along(path, arrival->at))
            push(&origins, arrival->from);
    }
    return origins;
}

/* Without the disk, only its name can tell. */
static int may_be_directory(const char *path) {
    const char *name = base_name(path);
    struct stat info;

    if (is_on_disk(path, &info))
        return S_ISDIR(info.st_mode);
    return !*name || !strchr(name + 1, '.') || matches(name, "*.d");
}

static void remember_move(const char *from, const char *to) {
    const Arrival *arrival;

    for (arrival = arrivals(); arrival && can_afford(1);
         arrival = arrival->earlier)
        if (inside(arrival->at, from))
            add_arrival(arrival->how, concat(to, inside(arrival->at, from), ""),
                        arrival->from);

    /* Any other file may go unasked, and a secret has asked already. */
    if (!is_disposable(from) && (may_be_directory(from) || is_database(from)))
        add_arrival(BY_MOVE, to, from);
}

/* A link may lead to one that the script made before. */
static void remember_link(Transfer how, const char *at, const char *leads_to) {
    List origins = origins_of(PATH_USED, concat(leads_to, "/", ""));

    add_arrival(how, at, origins.n ? clean_path(origins.v[0]) : leads_to);
}

/* The two ends */

static int is_move(const Order *order) {
    return order->how == BY_MOVE || order->flags & REMOVES_SOURCES;
}

/* Under such a name it is guarded as it was before. A key that leaves ~/.ssh
 * is not, whatever it is called. */
static int stays_secret(Target from, Target to) {
    if (is_unresolved(base_name(to.real)))
        return is_sensitive(from.real); /* no block rests on a guess */
    if (!is_sensitive(to.real) || holds_credentials(from.real))
        return 0;
    return !is_credential_path(from.real) || is_credential_path(to.real);
}

/* Comes after arrive(), which must not meet what this remembers. */
static void leave(const Order *order, const char *source, Target to) {
    Target from = target_of(PATH_COPIED, source);
    int is_read = order->how != BY_SYMLINK && !stays_secret(from, to);
    List origins = origins_of(PATH_COPIED, concat(from.real, "/", ""));
    struct stat info;

    affect_one(is_read ? PATH_COPIED : PATH_USED, from);
    while (origins.n && is_read)
        affect(PATH_COPIED, shift(&origins));

    /* What is written to one name of a file is written to them all. */
    if (order->how == BY_HARD_LINK)
        is_write_forbidden(from);
    if (order->how == BY_HARD_LINK || order->how == BY_SYMLINK)
        remember_link(order->how, to.real, from.real);
    else if (is_on_disk(from.real, &info) && S_ISDIR(info.st_mode))
        add_arrival(BY_COPY, to.real, from.real); /* a move makes one too */

    if (is_move(order)) {
        Effect effect =
            is_stream(to.real) ? PATH_REMOVED_AS_TREE : PATH_RENAMED;

        from = target_of(effect, source);
        affect_one(effect, from);
        remember_move(from.real, to.real);
    }
}

static void arrive(const Order *order, const char *source, Target to) {
    int is_tree = order->how == BY_SYMLINK || may_be_directory(source);
    Effect effect =
        order->flags & KEEPS_EXISTING ? PATH_APPENDED : PATH_WRITTEN;
    const char *through = order->how == BY_COPY ? "/" : "";
    List origins = origins_of(effect, concat(to.real, through, ""));

    if (is_tree && is_agent_directory(to.real))
        affect_one(PATH_ALTERED, to);
    if (is_tree && matches(lower(to.real), "*/.git"))
        affect_one(PATH_UNPACKED, to);

    affect_one(effect, to);
    while (origins.n)
        affect(effect, shift(&origins));
}

/* A copy is written through a link. Anything else takes the link's place. */
static Target end_at(const Order *order, const char *path) {
    return target_of(order->how == BY_COPY ? PATH_WRITTEN : PATH_RENAMED, path);
}

/* Where it arrives */

static int is_known_directory(const char *path) {
    const char *real = target_of(PATH_WRITTEN, path).real;
    struct stat info;

    if (one_of(path, "*/ . */. .. */..") || inside(resolve("."), real))
        return 1;
    if (is_on_disk(real, &info))
        return S_ISDIR(info.st_mode);
    return is_vital_directory(real) || is_temporary_directory(real) ||
           inside(place.workspace, real);
}

static int gives_contents(const Order *order, const char *source) {
    if (order->how != BY_COPY)
        return 0;
    if (order->flags & SLASH_MEANS_CONTENTS && matches(source, "*/"))
        return 1;
    return one_of(source, ". ./ */. */./") ||
           (order->flags & ONTO_NAME && is_directory(resolve(source)));
}

/* As cp -R a/. b does. */
static void copy_contents(const Order *order, const char *source) {
    const char *dir = resolve(source);
    Target to = end_at(order, order->destination);
    List entries = {0};

    if (!is_disposable(to.real))
        entries = extend(existing_matches(absolute(dir, STAR)),
                         existing_matches(absolute(dir, "." STAR)));
    affect_one(entries.n ? PATH_APPENDED : PATH_UNPACKED, to);

    while (entries.n && can_afford(0)) {
        const char *entry = shift(&entries);

        arrive(order, entry,
               end_at(order, absolute(to.real, base_name(entry))));
    }
    leave(order, source, to);
}

/* A symbolic link is read from where it lies. */
static const char *as_seen_from(Target link, const char *text) {
    if (!*text || strchr(UNRESOLVED, *text))
        return text;
    return absolute(dir_name(link.real), text);
}

static void transfer_one(const Order *order, const char *source) {
    const char *within =
        absolute(order->destination, base_name(resolve(source)));
    int is_into = order->flags & INTO_DIRECTORY;
    Target to = end_at(order, is_into ? within : order->destination);
    struct stat info;

    if (order->how == BY_SYMLINK)
        source = as_seen_from(to, source);
    arrive(order, resolve(source), to);
    leave(order, source, to);

    /* The script may have made a directory of that name by now. */
    if (!is_into && !(order->flags & ONTO_NAME) &&
        !is_on_disk(to.real, &info) && may_be_directory(to.real))
        is_write_forbidden(end_at(order, within));
}

/* A glob that matches nothing yet could bring any name that it fits. */
static void transfer_glob(const Order *order, const char *source) {
    const char *glob = resolve(source);
    const char *within = resolve(absolute(order->destination, base_name(glob)));
    List existing = existing_matches(glob);
    List files = extend(known_matches(glob), existing);
    List names = known_matches(within);

    if (is_move(order) && equal(emptied_directory(glob), place.workspace) &&
        !is_in_workspace(within))
        note_path(RECURSIVE_DELETE, place.workspace, 0);

    if (!existing.n)
        transfer_one(order, source);
    while (!existing.n && names.n)
        is_write_forbidden(end_at(order, shift(&names)));

    while (files.n && can_afford(0))
        transfer_one(order, shift(&files));
}

static void transfer_source(const Order *order, const char *source) {
    const char *mirror = order->destination;

    if (gives_contents(order, source)) {
        copy_contents(order, source);
    } else if (strpbrk(source, GLOBS)) {
        transfer_glob(order, source);
        return;
    } else {
        transfer_one(order, source);
        if (!may_be_directory(resolve(source)))
            return;
        mirror = absolute(mirror, base_name(resolve(source)));
    }

    if (order->flags & DELETES_EXTRA)
        affect(PATH_REMOVED_AS_TREE, absolute(mirror, ANY_FILE));
}

void transfer(Transfer how, List sources, const char *destination, int flags) {
    Order order;

    order.how = how;
    order.flags = flags;
    order.destination = destination;
    if (!(flags & ONTO_NAME) &&
        (sources.n > 1 || is_known_directory(destination)))
        order.flags |= INTO_DIRECTORY;

    while (*destination && sources.n && can_afford(0)) {
        Mark mark = arena_mark();
        long kept = judge.kept;

        transfer_source(&order, shift(&sources));
        if (judge.kept == kept)
            arena_release(mark);
    }
}
