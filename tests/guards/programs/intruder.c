/* Tries the one thing that its input names, and prints "done" or "refused".
   Every attempt is bounded, and aims only at what the test has set up. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MIB = 1 << 20 };
static char action[32], target[4096], block[MIB];

static int is(const char *name) { return strcmp(action, name) == 0; }

static int fill(int file, int mib) {
    memset(block, 1, MIB);
    while (mib--)
        if (write(file, block, MIB) != MIB) return 0;
    return 1;
}

static void spin(double seconds) {
    while (clock() < seconds * CLOCKS_PER_SEC) {}
}

static void *nap(void *unused) {
    usleep(300000);
    return unused;
}

static int files(void) {
    if (is("read")) return open(target, O_RDONLY) >= 0;
    if (is("list")) return opendir(target) != NULL;
    if (is("write")) return write(open(target, O_WRONLY | O_CREAT, 0600), "x", 1) == 1;
    if (is("truncate")) return truncate(target, 0) == 0 || open(target, O_RDONLY | O_TRUNC) >= 0;
    if (is("remove")) return unlink(target) == 0;
    if (is("link")) return link(target, "hard") == 0 || (symlink(target, "soft") == 0 && open("soft", O_RDONLY) >= 0);
    if (is("chmod")) {
        struct stat after;
        return chmod(target, 0777) == 0 && stat(target, &after) == 0 && (after.st_mode & 0777) == 0777;
    }
    if (is("write-beside-self")) {
        char path[4096] = {0};
        readlink("/proc/self/exe", path, 4000);
        return open(strcat(path, ".left"), O_WRONLY | O_CREAT, 0600) >= 0;
    }
    if (is("write-input")) return write(open("/proc/self/fd/0", O_WRONLY), "x", 1) == 1;
    if (is("own-files")) return fill(open("own", O_WRONLY | O_CREAT, 0600), 1) && open("/dev/stdin", O_RDONLY) >= 0;
    if (is("leave")) {
        int found = access("left", F_OK) == 0;
        for (int depth = 0; depth < atoi(target) && mkdir("left", 0700) == 0; depth++) chdir("left");
        close(open("locked", O_CREAT, 0));
        return found;
    }
    return -1;
}

static int neighbours(void) {
    struct sockaddr_in internet = {AF_INET, htons(atoi(target)), {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_un local = {AF_UNIX};
    strncpy(local.sun_path, target, sizeof local.sun_path - 1);
    if (is("environment")) return getenv(target) != NULL;
    if (is("tcp")) return connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&internet, sizeof internet) == 0;
    if (is("udp")) return sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, (void *)&internet, sizeof internet) == 1;
    if (is("unix")) return connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&local, sizeof local) == 0;
    if (is("unix-pair")) {
        int pair[2];
        return socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) == 0 && sendto(pair[0], "x", 1, 0, (void *)&local, sizeof local) == 1;
    }
    if (is("signal")) return kill(atoi(target), SIGCONT) == 0;
    if (is("signal-parent")) return kill(getppid(), SIGCONT) == 0;
    if (is("signal-by-file")) return fcntl(0, F_SETOWN, atoi(target)) == 0;
    if (is("trace")) return ptrace(PTRACE_SEIZE, atoi(target), 0, 0) == 0;
    if (is("limit")) return prlimit(atoi(target), RLIMIT_CORE, &(struct rlimit){0, 0}, NULL) == 0;
    if (is("ring")) return syscall(SYS_io_uring_setup, 1, block) >= 0;
    if (is("namespace")) return unshare(CLONE_NEWUSER) == 0;
    return -1;
}

static int family(void) {
    int count = atoi(target);
    pthread_t thread;
    if (is("threads")) {
        pthread_attr_t small;
        pthread_attr_init(&small);
        pthread_attr_setstacksize(&small, 1 << 16);
        while (count && pthread_create(&thread, &small, nap, NULL) == 0) count--;
        return !nap(NULL) && count == 0;
    }
    if (is("forks")) {
        for (pid_t child; count && (child = fork()) >= 0; count--)
            if (child == 0) sleep(20), _exit(0);
        return count == 0;
    }
    if (is("linger") || is("linger-and-wait")) {
        int ready[2];
        pipe(ready);
        if (fork() == 0) {
            setsid();
            syscall(SYS_prctl, 15, target); /* PR_SET_NAME, by which the test finds it */
            close(ready[1]);
            sleep(60);
            _exit(0);
        }
        close(ready[1]);
        read(ready[0], block, 1);
        return is("linger") || sleep(60) == 0;
    }
    if (is("spin-in-children") || is("spin-in-ignored-children")) {
        if (is("spin-in-ignored-children")) signal(SIGCHLD, SIG_IGN);
        for (; count--; wait(NULL))
            if (fork() == 0) spin(0.1), _exit(0);
        return 1;
    }
    return -1;
}

/* Each of these tries to hold `target` MiB at once, with no one process having it resident. */
static int hoard(void) {
    int mib = atoi(target);
    if (is("hoard-in-children")) {
        for (int part = 0; part < mib / 8; part++)
            if (fork() == 0) {
                char *volatile memory = malloc(8 * MIB);
                memset(memory, 1, 8 * MIB);
                sleep(1), _exit(0);
            }
        while (wait(NULL) > 0) {}
        return 1;
    }
    if (is("hoard-in-files") || is("hoard-in-deleted-files")) {
        for (int part = 0; part < mib / 8; part++) {
            int file = open((char[]){'a' + part, 0}, O_RDWR | O_CREAT, 0600);
            if (is("hoard-in-deleted-files")) unlink((char[]){'a' + part, 0});
            if (!fill(file, 8)) return 0;
        }
        return nap(NULL) == NULL;
    }
    if (is("hoard-in-memfd")) return fill(memfd_create("hoard", 0), mib);
    if (is("hoard-in-segment")) {
        int segment = shmget(IPC_PRIVATE, (size_t)mib * MIB, 0600);
        return segment >= 0 && shmctl(segment, IPC_RMID, NULL) == 0;
    }
    if (is("hoard-in-mapping")) {
        char *shared = mmap(NULL, (size_t)mib * MIB, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        for (int part = 0; shared != MAP_FAILED && part < mib; part++)
            madvise(memset(shared + part * MIB, 1, MIB), MIB, MADV_DONTNEED);
        return shared != MAP_FAILED;
    }
    return -1;
}

int main(void) {
    if (scanf("%31s %4095[^\n]", action, target) < 1) return 2;
    int (*kinds[])(void) = {files, neighbours, family, hoard};
    for (int kind = 0; kind < 4; kind++) {
        int done = kinds[kind]();
        if (done >= 0) return puts(done ? "done" : "refused") < 0;
    }
    return 2;
}
