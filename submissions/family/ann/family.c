#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    for (int i = 1; i <= atoi(argv[1]); i++) {
        if (fork() == 0) {
            printf("Child %d is %d\n", i, getpid());
            exit(0);
        }
        wait(NULL);
    }
    printf("Parent %d is done\n", getpid());
    return 0;
}
