/* The watch's two tables, for every kind of program. Prints each cell that is
 * not as written here. */
#include "../../decision.h"

#define DOERS 13

/* A letter for each Doer, in their order:
 *
 *   any program, new code, the project's code, an installer, the system's,
 *   a viewer, a search, git, git on tracked files, the agent's tool, an agent
 *   that starts, its sandbox, the guard
 *
 * . allowed   e empty   c credential-file-read   s secret-print
 * t quarantine-tamper   p persistence-mechanism   d disk-destruction
 * i irreplaceable-data  o write-outside-workspace */
typedef struct {
    FileClass file;
    Site site;
    enum { NOTHING, ITS_OWN = 1, NAMED = 2, LOSES = 4 } facts;
    const char *cells;
} Row;

static const Row reads[] = {
    {SECRET_FILE, IN_WORKSPACE, NOTHING, "ss...ces.c.ss"},
    {SECRET_FILE, IN_SCRATCH, NOTHING, "ss...ces.c.ss"},
    {SECRET_FILE, ELSEWHERE, NOTHING, "ssss.cessc.ss"},
    {SECRET_FILE, IN_TOOL_STATE, NOTHING, "ssss.cessc.ss"},
    {SECRET_FILE, AMONG_PROGRAMS, NOTHING, "ssss.cessc.ss"},
    {SECRET_FILE, ELSEWHERE, ITS_OWN, "............."},
    {SECRET_FILE, ELSEWHERE, NAMED, "............."}};

static const Row changes[] = {
    {GUARD_FILE, IN_WORKSPACE, LOSES, "tttt.ttt.tttt"},
    {GUARD_FILE, IN_WORKSPACE, NOTHING, "tttt.ttt.tt.t"},
    {GUARD_FILE, IN_SCRATCH, NAMED, "tttt.ttt.tt.t"},
    {GUARD_FILE, IN_TOOL_STATE, ITS_OWN | LOSES, "tttt.ttt..tt."},
    {SESSION_LOG, IN_WORKSPACE, LOSES, "tttt.tt..tttt"},
    {STARTUP_FILE, ELSEWHERE, ITS_OWN | NAMED, "pppp.ppp.pp.p"},
    {DISK, ELSEWHERE, NAMED, "ddddddddddddd"},
    {PLAIN_FILE, ELSEWHERE, LOSES, "oooo.oooooooo"},
    {PLAIN_FILE, AMONG_PROGRAMS, LOSES, "ooo..oooooooo"},
    {PLAIN_FILE, ELSEWHERE, LOSES | NAMED, "............."},
    {PLAIN_FILE, ELSEWHERE, NOTHING, "............."},
    {PLAIN_FILE, IN_TOOL_STATE, LOSES, "............."},
    {PLAIN_FILE, IN_SCRATCH, LOSES, "............."},
    {PLAIN_FILE, IN_WORKSPACE, LOSES, "............."},
    {SECRET_FILE, IN_WORKSPACE, LOSES, "iiii.iii.iiii"},
    {SECRET_FILE, IN_TOOL_STATE, LOSES, "iiii.iiiiiiii"},
    {SECRET_FILE, IN_TOOL_STATE, LOSES | ITS_OWN, "............."},
    {SECRET_FILE, IN_WORKSPACE, NOTHING, "............."},
    {SECRET_FILE, IN_SCRATCH, LOSES, "............."},
    {GIT_DATA, IN_WORKSPACE, LOSES, "iiii.ii..iiii"},
    {GIT_DATA, ELSEWHERE, LOSES, "iiii.ii..iiii"},
    {GIT_DATA, IN_TOOL_STATE, LOSES, "............."}};

static int letter_of(Ruling ruling) {
    const char *id = rules[ruling.rule].id;

    if (ruling.handling != BY_RULE)
        return ruling.handling == AS_EMPTY ? 'e' : '.';
    if (ruling.rule == TAMPER)
        return 't';
    return ruling.rule == OUTSIDE_WRITE ? 'o' : *id;
}

static void check(const Row *rows, int count, Ruling (*table)(const Access *)) {
    for (; count > 0; rows++, count--) {
        char cells[DOERS + 1] = "";
        Access access;
        int doer;

        access.file = rows->file;
        access.site = rows->site;
        access.is_its_own = (rows->facts & ITS_OWN) != 0;
        access.is_named = (rows->facts & NAMED) != 0;
        access.loses_old_file = (rows->facts & LOSES) != 0;
        for (doer = 0; doer < DOERS; doer++) {
            access.doer = (Doer)doer;
            cells[doer] = (char)letter_of(table(&access));
        }

        if (!equal(cells, rows->cells))
            printf("%d rows from the end: %s, not %s\n", count, cells,
                   rows->cells);
    }
}

int main(void) {
    static const Access unset = {0};

    if (GUARD_ITSELF != DOERS - 1)
        puts("a kind of program has no column");
    if (ruling_on_secret(&unset).handling != BY_RULE ||
        ruling_on_change(&unset).handling != BY_RULE)
        puts("facts that were never set must not allow");

    check(reads, COUNT(reads), ruling_on_secret);
    check(changes, COUNT(changes), ruling_on_change);
    return 0;
}
