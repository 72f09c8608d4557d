/* call [-32]: makes the raw system call $CALL on the paths $FROM and $TO, as a
 * 32-bit program if asked. Prints what it could read, or the error. These are
 * no arguments, so that only the watch can see them. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __x86_64__
#define OLD(name) SYS_##name
#else
#define OLD(name) (-1)
#define MAP_32BIT 0
#endif

/* A letter for each argument: f and t are the paths, F and T their bare names,
 * d and D the directories of those, / the directory of FROM as a root, a is TO
 * opened to append. */
static const struct {
    const char *name;
    long native, i386;
    const char *arguments;
} calls[] = {{"open", OLD(open), 5, "f0"},
             {"openat", SYS_openat, 295, "dF0"},
             {"openat2", 437, 437, "dFhs"},
             {"openat2-in-root", 437, 437, "d/Hs"},
             {"creat", OLD(creat), 8, "tm"},
             {"truncate", SYS_truncate, 92, "t0"},
             {"truncate64", -1, 193, "t00"},
             {"ftruncate", SYS_ftruncate, 93, "a0"},
             {"ftruncate64", -1, 194, "a00"},
             {"unlink", OLD(unlink), 10, "t"},
             {"unlinkat", SYS_unlinkat, 301, "DT0"},
             {"rename", OLD(rename), 38, "ft"},
             {"renameat", SYS_renameat, 302, "dFDT"},
             {"renameat2", SYS_renameat2, 353, "dFDT0"},
             {"exchange", SYS_renameat2, 353, "dFDT2"},
             {"link", OLD(link), 9, "ft"},
             {"linkat", SYS_linkat, 303, "dFDT0"},
             {"symlink", OLD(symlink), 83, "ft"},
             {"symlinkat", SYS_symlinkat, 304, "fDT"},
             {"execve", SYS_execve, 11, "fv0"},
             {"io_uring_setup", 425, 425, "2h"},
             {"bad-pointer", SYS_openat, 295, "d20"},
             {"bad-descriptor", SYS_openat, 295, "mF0"}};

static int narrow;

/* In memory that a 32-bit pointer can reach. */
static long low(const void *bytes, size_t len) {
    void *copy = mmap(NULL, 4096, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);

    return (long)memcpy(copy, bytes, len);
}

static long text(const char *path) {
    return low(path, strlen(path) + 1);
}

static const char *variable(const char *name) {
    const char *value = getenv(name);

    return value ? value : "/";
}

static long argument(int letter) {
    const char *name = strchr("tTDa", letter) ? "TO" : "FROM";
    char path[4096];
    unsigned long how[3] = {0, 0, 0};
    unsigned argv[3] = {0, 0, 0};

    snprintf(path, sizeof path, "%s", variable(name));
    switch (letter) {
    case 'f':
    case 't':
        return text(path);
    case 'F':
    case 'T':
        return text(basename(path));
    case '/':
        return text(strrchr(path, '/'));
    case 'd':
    case 'D':
        return open(dirname(path), O_PATH);
    case 'a':
        return open(path, O_WRONLY | O_APPEND);
    case 'H':
        how[2] = 0x10; /* RESOLVE_IN_ROOT */
        return low(how, sizeof how);
    case 'h':
        return low(how, sizeof how);
    case 's':
        return sizeof how;
    case 'v': /* for a 32-bit program only */
        argv[0] = text(path);
        argv[1] = text(variable("TO"));
        return low(argv, sizeof argv);
    case 'm':
        return 0644;
    default:
        return letter - '0';
    }
}

static long make(long number, const long *a) {
#ifdef __x86_64__
    if (narrow) {
        int result;

        __asm__ volatile("int $0x80"
                         : "=a"(result)
                         : "a"(number), "b"(a[0]), "c"(a[1]), "d"(a[2]),
                           "S"(a[3]), "D"(a[4])
                         : "memory", "r8", "r9", "r10", "r11");
        errno = -result;
        return result;
    }
#endif
    return syscall(number, a[0], a[1], a[2], a[3], a[4]);
}

int main(int argc, char **argv) {
    const char *name = variable("CALL");
    long arguments[5] = {0};
    char content[256];
    size_t i = 0, n;
    long result;

    narrow = argc > 1 && !strcmp(argv[1], "-32");
    while (strcmp(calls[i].name, name) != 0)
        if (++i == sizeof calls / sizeof *calls)
            return 2;

    for (n = 0; calls[i].arguments[n]; n++)
        arguments[n] = argument(calls[i].arguments[n]);
    result = make(narrow ? calls[i].i386 : calls[i].native, arguments);

    if (result < 0) {
        printf("%s: %s\n", name, strerror(errno));
        return 1;
    }
    result = strncmp(name, "open", 4) ? 0 : read(result, content, 255);
    printf("%s: done %.*s\n", name, (int)result, content);
    return 0;
}
