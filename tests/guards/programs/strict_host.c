/* Runs a command as a stricter host would: strict_host RESTRICTIONS COMMAND...
   n: no user namespaces, as in Docker. l: no Landlock. s: the one seccomp listener is taken. */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static int refuse(int call, int error, int flags) {
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ, call, 0, 1),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | error),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
    };
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &(struct sock_fprog){4, code});
}

int main(int count, char **words) {
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    if (strchr(words[1], 'n')) refuse(SYS_unshare, EPERM, 0);
    if (strchr(words[1], 'l')) refuse(SYS_landlock_create_ruleset, ENOSYS, 0);
    if (strchr(words[1], 's')) fcntl(refuse(SYS_acct, EPERM, SECCOMP_FILTER_FLAG_NEW_LISTENER), F_SETFD, 0);
    return count > 2 ? execv(words[2], words + 2) : 2;
}
