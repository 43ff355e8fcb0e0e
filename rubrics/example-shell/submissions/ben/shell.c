#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    char line[200], *words[101];
    while (fgets(line, sizeof line, stdin)) {
        int count = 0, status;
        for (char *word = strtok(line, " \n"); word; word = strtok(NULL, " \n"))
            words[count++] = word;
        words[count] = NULL;
        if (count == 0)
            continue;
        fflush(stdout);
        if (fork() == 0) {
            execvp(words[0], words);
            _exit(127);
        }
        wait(&status);
        if (status != 0)
            printf("status %d\n", status);
    }
    return 0;
}
