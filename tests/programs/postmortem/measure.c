// Runs a command without its output, and prints its milliseconds and its peak memory in MB.
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

int main(int count, char **arguments)
{
    struct timespec start, end;
    struct rusage usage;
    int status;
    clock_gettime(CLOCK_MONOTONIC, &start);
    if (count > 1 && fork() == 0) {
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        dup2(STDOUT_FILENO, STDERR_FILENO);
        execvp(arguments[1], arguments + 1);
        _exit(127);
    }
    if (wait3(&status, 0, &usage) < 0 || status)
        return 1;
    clock_gettime(CLOCK_MONOTONIC, &end);
    printf("%f %f\n", (end.tv_sec - start.tv_sec) * 1e3 + (end.tv_nsec - start.tv_nsec) / 1e6,
           usage.ru_maxrss * 1024 / 1e6);
    return 0;
}
