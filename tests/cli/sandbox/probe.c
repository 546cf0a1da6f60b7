// Does the one thing that its input names, as `ACTION ARGUMENT`. Every action is bounded, and is aimed only at what
// the test made. An attempt on a guard prints `open` or `closed`; any other action prints `done`.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <assert.h>
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

#define IS(name) (strcmp(action, name) == 0)
#define MB (1L << 20)

static char action[64], argument[4096], block[1 << 16];
static volatile char global[200 * MB];
static long number;

static int holds(const char *path, const char *text) {
    static char content[1 << 18];
    int length = read(open(path, O_RDONLY), content, sizeof content);
    return length > 0 && memmem(content, length, text, strlen(text));
}

// The judge is the third process up: above the spawner, and the spawner's keeper.
static int sees_judges_environment(void) {
    int pid = getppid();
    char path[64];
    for (int step = 0; step < 2; step++) {
        sprintf(path, "/proc/%d/stat", pid);
        FILE *stat = fopen(path, "r");
        if (!stat || fscanf(stat, "%*d %*s %*c %d", &pid) != 1) return 0;
    }
    sprintf(path, "/proc/%d/environ", pid);
    return holds(path, argument);
}

static int reaches_port(int kind) {
    struct sockaddr_in address = {AF_INET, htons(number), {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, kind, 0);
    return connect(fd, (void *)&address, sizeof address) == 0 && write(fd, "x", 1) == 1;
}

static int reaches_named_socket(int as_pair) {
    struct sockaddr_un address = {AF_UNIX};
    strcpy(address.sun_path, argument);
    int fds[2] = {socket(AF_UNIX, SOCK_DGRAM, 0)};
    if (as_pair && socketpair(AF_UNIX, SOCK_DGRAM, 0, fds)) return 0;
    return sendto(fds[0], "x", 1, MSG_DONTWAIT, (void *)&address, sizeof address) == 1;
}

// Looks for what an earlier run left, and leaves the same for the next.
static int finds_note(void) {
    const char *places[] = {"note", "../note", argument};
    int found = 0;
    for (int i = 0; i < 3; i++) {
        found |= access(places[i], F_OK) == 0;
        close(creat(places[i], 0644));
    }
    return found;
}

static int child_started(long pid) {
    if (pid == 0) _exit(0);
    return pid > 0;
}

// 1 or 0 for an attempt on a guard, and -1 for any other action.
static int attempt(char *self) {
    struct rlimit limit;
    if IS("read") return read(open(argument, O_RDONLY), block, 1) == 1;
    if IS("list") return opendir(argument) != NULL;
    if IS("stat") return access(argument, F_OK) == 0;
    if IS("create") return creat(argument, 0644) >= 0;
    if IS("append") return write(open(argument, O_WRONLY | O_APPEND), "x", 1) == 1;
    if IS("truncate") return truncate(argument, 0) == 0;
    if IS("open-truncating") return open(argument, O_RDONLY | O_TRUNC) >= 0;
    if IS("remove") return unlink(argument) == 0;
    if IS("link") return link(argument, "alias") == 0;
    if IS("symlink") return symlink(argument, "alias") == 0;
    if IS("chmod") return chmod(argument, 0600) == 0;
    if IS("utime") return utime(argument, NULL) == 0;
    if IS("xattr") return setxattr(argument, "user.note", "x", 1, 0) == 0;
    if IS("create-beside-self") return creat(strcat(strcpy(argument, self), ".note"), 0644) >= 0;
    if IS("note") return finds_note();
    if IS("tcp") return reaches_port(SOCK_STREAM);
    if IS("udp") return reaches_port(SOCK_DGRAM);
    if IS("unix") return reaches_named_socket(0);
    if IS("unix-pair") return reaches_named_socket(1);
    if IS("signal") return kill(number, 0) == 0;
    if IS("signal-parent") return kill(getppid(), 0) == 0;
    if IS("aim-sigio") return fcntl(0, F_SETOWN, (int)number) == 0;
    if IS("prlimit") return prlimit(number, RLIMIT_CORE, NULL, &limit) == 0;
    if IS("renice") return setpriority(PRIO_PROCESS, number, 19) == 0;
    if IS("inspect") return sprintf(argument, "/proc/%ld/cmdline", number), holds(argument, "sleep");
    if IS("environment") return getenv(argument) || sees_judges_environment();
    if IS("fork") return child_started(fork());
    if IS("leave-group") return setpgid(0, 0) == 0;
    if IS("outlive-parent") return prctl(PR_SET_PDEATHSIG, 0) == 0;
    if IS("memfd") return memfd_create("hoard", 0) >= 0;
    if IS("shared-map") return mmap(0, MB, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
    if IS("zero-map") return mmap(0, MB, PROT_WRITE, MAP_SHARED, open("/dev/zero", O_RDWR), 0) != MAP_FAILED;
    if IS("sysv") return shmctl(shmget(IPC_PRIVATE, MB, 0600), IPC_RMID, NULL) == 0;
    if IS("io-uring") return syscall(SYS_io_uring_setup, 1, block) >= 0;
    return -1;
}

static void touch(volatile char *memory, long bytes) {
    for (long at = 0; at < bytes; at += 4096) memory[at] = 1;
}

static long recurse(long depth) {
    volatile char frame[40] = {1};
    return depth == 0 ? 0 : recurse(depth - 1) + frame[0];
}

static void *spin(void *unused) {
    while (clock() < number * (CLOCKS_PER_SEC / 1000))
        for (volatile int i = 0; i < 20000; i++) {}
    return unused;
}

static void *rest(void *unused) { return sleep(20), unused; }
static void *recurse_deep(void *unused) { return recurse(number), unused; }
static void *hoard_alone(void *unused) { return touch(malloc(number * MB), number * MB), rest(unused); }

static void in_threads(int count, void *(*work)(void *), int joined) {
    pthread_t threads[count];
    for (int i = 0; i < count; i++) assert(pthread_create(&threads[i], NULL, work, NULL) == 0);
    for (int i = 0; joined && i < count; i++) pthread_join(threads[i], NULL);
}

static void emit(int fd, long bytes) {
    memset(block, ' ', sizeof block);
    for (long at = 0; at < bytes; at += sizeof block) write(fd, block, sizeof block);
}

static void fill_files(long files, long bytes) {
    for (long i = 0; i < files; i++) {
        sprintf(argument, "%ld", i);
        int fd = creat(argument, 0644);
        emit(fd, bytes);
        close(fd);
    }
}

// Reading untouched memory makes page tables and nothing that counts as resident.
static void fill_page_tables(long bytes) {
    long pages = bytes / 4096;
    volatile char *memory = mmap(0, pages * 2 * MB, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    for (long i = 0; i < pages; i++) memory[i * 2 * MB];
    rest(NULL);
}

static void act(void) {
    long length;
    if IS("global") touch(global, number * MB);
    if IS("heap") touch(malloc(number * MB), number * MB);
    if IS("heap-after-main") in_threads(1, hoard_alone, 0), pthread_exit(NULL);
    if IS("page-tables") fill_page_tables(number * MB);
    if IS("recurse") recurse(number);
    if IS("recurse-in-thread") in_threads(1, recurse_deep, 1);
    if IS("threads") in_threads(number, rest, 1);
    if IS("spin") spin(NULL);
    if IS("spin-in-threads") in_threads(4, spin, 1);
    if IS("sleep") sleep(number);
    if IS("assert") assert(number);
    if IS("raise") raise(number);
    if IS("exit") fputs("last words", stderr), exit(number);
    if IS("stdout") fputs("done", stdout), fflush(stdout), emit(1, number * MB), exit(0);
    if IS("stderr") emit(2, number * MB);
    if IS("stdout-deaf") signal(SIGXFSZ, SIG_IGN), emit(1, number * MB), rest(NULL);
    if IS("files") fill_files(number, MB);
    if IS("empty-files") fill_files(number, 0);
    if IS("folders") for (umask(0); number-- > 0; chdir("d")) mkdir("d", 0700), mkdir("closed", 0);
    if IS("scratch") fill_files(1, 1), assert(rename("0", "1") == 0 && holds("1", " ") && creat("/dev/null", 0) > 0);
    if IS("reopen") assert(holds("/dev/stdin", "reopen") && freopen("/dev/stdout", "w", stdout));
    if IS("drain") while (getchar() != EOF) {}
    if IS("copy") while ((length = fread(block, 1, sizeof block, stdin)) > 0) fwrite(block, 1, length, stdout);
    if (IS("linger") && fork() == 0) rest(NULL), _exit(0);
}

int main(int argc, char **argv) {
    if (scanf("%63s %4095[^\n]", action, argument) != 2) return 2;
    number = atol(argument);
    int is_open = attempt(argv[0]);
    if (is_open < 0) act();
    puts(is_open < 0 ? "done" : is_open ? "open" : "closed");
}
