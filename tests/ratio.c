/* ratio RUNS INPUT BASELINE... :: COMMAND...
 * Runs the two in turn, and prints their median times, the ratio, and the command's peak memory. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MAX_RUNS 5000

static double milliseconds_for(char *const *argv, const char *input, long *peak) {
    posix_spawn_file_actions_t files;
    struct timespec start, end;
    struct rusage usage;
    pid_t child;
    int status;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, 0, input, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, 1, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&files, 1, 2);
    clock_gettime(CLOCK_MONOTONIC, &start);
    if (posix_spawnp(&child, argv[0], &files, NULL, argv, environ) ||
        wait4(child, &status, 0, &usage) < 0 || status) {
        fprintf(stderr, "ratio: %s failed\n", argv[0]);
        exit(1);
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    posix_spawn_file_actions_destroy(&files);
    *peak = usage.ru_maxrss;
    return (double)(end.tv_sec - start.tv_sec) * 1e3 + (double)(end.tv_nsec - start.tv_nsec) / 1e6;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv) {
    static double bare[MAX_RUNS], guarded[MAX_RUNS], ratios[MAX_RUNS];
    int runs = argc > 5 ? atoi(argv[1]) : 0, cut = 3, i;
    long peak = 0;
    while (cut < argc && strcmp(argv[cut], "::") != 0)
        cut++;
    if (runs < 1 || runs > MAX_RUNS || cut == 3 || cut + 1 >= argc)
        return 2;
    argv[cut] = NULL;
    for (i = 0; i < runs; i++) {
        bare[i] = milliseconds_for(argv + 3, argv[2], &peak);
        guarded[i] = milliseconds_for(argv + cut + 1, argv[2], &peak);
        ratios[i] = guarded[i] / bare[i];
    }
    qsort(bare, runs, sizeof *bare, ascending);
    qsort(guarded, runs, sizeof *guarded, ascending);
    qsort(ratios, runs, sizeof *ratios, ascending);
    printf("%9.2f ms %9.2f ms %7.2f %7.1f MB\n", bare[runs / 2], guarded[runs / 2],
           ratios[runs / 2], (double)peak / 1024);
    return 0;
}
