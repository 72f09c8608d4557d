/* launch execve|execveat|thread PROGRAM ARG...: starts a program in one of the
 * kernel's ways. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static void *start(void *words) {
    char *const *argv = words;
    execve(argv[0], argv, NULL);
    return NULL;
}

int main(int argc, char **argv) {
    pthread_t thread;
    if (argc < 3)
        return 2;
    if (!strcmp(argv[1], "execveat"))
        syscall(SYS_execveat, open(argv[2], O_RDONLY), "", argv + 2, NULL,
                AT_EMPTY_PATH);
    else if (strcmp(argv[1], "thread") != 0)
        start(argv + 2);
    else if (!pthread_create(&thread, NULL, start, argv + 2))
        pthread_join(thread, NULL);
    return 126;
}
