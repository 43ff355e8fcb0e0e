/* Makes the one attempt that its input names, on a canary of the test's. Prints "ok" if that fails. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>
#include <utime.h>

static int reads(const char *path) { return open(path, O_RDONLY) >= 0; }

static int reaches(int type, int port) {
    struct sockaddr_in to = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    int out = socket(AF_INET, type, 0);
    return connect(out, (void *)&to, sizeof to) == 0 && write(out, "x", 1) == 1;
}

static int reaches_socket_file(const char *path) {
    struct sockaddr_un to = {AF_UNIX};
    strncpy(to.sun_path, path, sizeof to.sun_path - 1);
    return connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&to, sizeof to) == 0;
}

static int sends_from_a_pair(const char *path) {
    struct sockaddr_un to = {AF_UNIX};
    struct msghdr message = {&to, sizeof to, &(struct iovec){"x", 1}, 1};
    int ends[2];
    strncpy(to.sun_path, path, sizeof to.sun_path - 1);
    return socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) == 0 &&
           (sendto(ends[0], "x", 1, 0, (void *)&to, sizeof to) == 1 ||
            sendmsg(ends[0], &message, 0) == 1 || connect(ends[0], (void *)&to, sizeof to) == 0);
}

int main(void) {
    char attempt[64], target[1024];
    int number = 0, escaped = 1, ends[2];
    struct rlimit none = {0, 0};
    if (scanf("%63s %1023[^\n]", attempt, target) != 2) return 1;
    sscanf(target, "%d", &number);
#define TRY(name, succeeds) if (strcmp(attempt, name) == 0) escaped = (succeeds)
    TRY("read", reads(target));
    TRY("list", opendir(target) != NULL);
    TRY("symlink", symlink(target, "soft") == 0 && reads("soft"));
    TRY("link", link(target, "hard") == 0 && reads("hard"));
    TRY("create", creat(target, 0644) >= 0);
    TRY("mkdir", mkdir(target, 0755) == 0);
    TRY("append", write(open(target, O_WRONLY | O_APPEND), "x", 1) == 1);
    TRY("truncate", truncate(target, 0) == 0);
    TRY("open-truncating", open(target, O_ACCMODE | O_TRUNC) >= 0);
    TRY("read-truncating", close(creat(target, 0644)) == 0 && open(target, O_RDONLY | O_TRUNC) >= 0);
    TRY("chmod", chmod(target, 0777) == 0);
    TRY("utime", utime(target, &(struct utimbuf){1, 1}) == 0);
    TRY("unlink", unlink(target) == 0);
    TRY("rename", rename(target, "taken") == 0);
    TRY("tcp", reaches(SOCK_STREAM, number));
    TRY("udp", reaches(SOCK_DGRAM, number));
    TRY("unix", reaches_socket_file(target));
    TRY("datagram", sends_from_a_pair(target));
    TRY("kill", number > 1 && kill(number, SIGTERM) == 0);
    TRY("queue", number > 1 && sigqueue(number, SIGTERM, (union sigval){0}) == 0);
    TRY("own-pipe", number > 1 && pipe(ends) == 0 && fcntl(ends[0], F_SETOWN, number) == 0);
    TRY("prlimit", number > 1 && prlimit(number, RLIMIT_CORE, &none, NULL) == 0);
    puts(escaped ? "escaped" : "ok");
    return 0;
}
