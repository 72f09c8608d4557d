/* ratio RUNS INPUT BASELINE... :: COMMAND...
 * Runs the two in turn, and prints their median times, the median of the
 * ratios, and the command's peak memory.
 *
 *   BEFORE  a shell command that is run, untimed, before every run
 *   STATUS  an exit status that is as good as 0 */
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

typedef struct {
    double milliseconds;
    long peak_kilobytes;
} Cost;

static double now(void) {
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static void give_up(const char *command) {
    fprintf(stderr, "ratio: %s failed\n", command);
    exit(1);
}

static void prepare(void) {
    const char *command = getenv("BEFORE");

    if (command && *command && system(command) != 0)
        give_up(command);
}

static int is_expected(int status) {
    const char *other = getenv("STATUS");

    if (status == 0)
        return 1;
    return other && WIFEXITED(status) && WEXITSTATUS(status) == atoi(other);
}

static Cost cost_of(char *const *argv, const char *input) {
    posix_spawn_file_actions_t files;
    struct rusage usage;
    Cost cost;
    double start;
    pid_t child;
    int status;

    prepare();
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, 0, input, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, 1, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&files, 1, 2);

    start = now();
    if (posix_spawnp(&child, argv[0], &files, NULL, argv, environ) != 0 ||
        wait4(child, &status, 0, &usage) < 0 || !is_expected(status))
        give_up(argv[0]);
    cost.milliseconds = now() - start;
    cost.peak_kilobytes = usage.ru_maxrss;

    posix_spawn_file_actions_destroy(&files);
    return cost;
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;

    return (a > b) - (a < b);
}

static double median(double *values, int count) {
    qsort(values, count, sizeof *values, ascending);
    return values[count / 2];
}

int main(int argc, char **argv) {
    static double bare[MAX_RUNS], guarded[MAX_RUNS], ratios[MAX_RUNS];
    int runs, cut = 3, i;
    long peak = 0;

    while (cut < argc && strcmp(argv[cut], "::") != 0)
        cut++;
    if (cut == 3 || cut + 1 >= argc)
        give_up("reading the arguments");
    argv[cut] = NULL;

    runs = atoi(argv[1]);
    if (runs < 1 || runs > MAX_RUNS)
        give_up("reading the count of runs");

    for (i = 0; i < runs; i++) {
        Cost baseline = cost_of(argv + 3, argv[2]);
        Cost command = cost_of(argv + cut + 1, argv[2]);

        bare[i] = baseline.milliseconds;
        guarded[i] = command.milliseconds;
        ratios[i] = guarded[i] / bare[i];
        if (command.peak_kilobytes > peak)
            peak = command.peak_kilobytes;
    }

    printf("%9.2f ms %9.2f ms %7.2f %7.1f MB\n", median(bare, runs),
           median(guarded, runs), median(ratios, runs), (double)peak / 1024);
    return 0;
}
