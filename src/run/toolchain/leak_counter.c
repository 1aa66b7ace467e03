/* Finds the blocks that nothing points to when a program exits, without ptrace.

   It replaces glibc's allocator with one that records who asked for each block. At exit it marks
   every block that can be reached from a global, or from a function that is still running, and
   lists the others in a file that engine/leaks.rs reads. The program is linked with --wrap=main
   and --wrap=exit, and keeps its frame pointers. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

enum { CALLS = 8, ALIGNMENT = 16, MOST_LINES = 1000 };

/* Comes just before the bytes that the program gets. */
struct block {
    struct block *previous, *next;
    void *allocation;
    size_t size;
    uint32_t calls[CALLS]; /* Addresses in the executable, innermost first. */
    uintptr_t seal;        /* Shows that this is a block, and has not been freed. */
    int is_root, is_reached;
} __attribute__((aligned(ALIGNMENT)));

extern void *__libc_memalign(size_t, size_t), *__libc_stack_end;
extern void __libc_free(void *), __real_exit(int) __attribute__((noreturn));
extern int __real_main(int, char **, char **);
extern char __executable_start[], __etext[];

static struct block *newest;
static size_t block_count;
static char lock;
static __thread int is_unwinding, is_main_thread;
static pid_t main_process;
static char report_path[4096];
/* The lowest address of the stack that is still in use at exit; null once main has returned. */
static char *live_stack;
static int main_has_returned;

static void acquire(void) { while (__atomic_test_and_set(&lock, __ATOMIC_ACQUIRE)) syscall(SYS_sched_yield); }
static void release(void) { __atomic_clear(&lock, __ATOMIC_RELEASE); }
static uintptr_t seal_of(const struct block *block) { return ~(uintptr_t)block; }
static int is_own_code(const char *address) { return address > __executable_start && address <= __etext; }

struct trace { struct block *block; int count; };

static void add_call(struct trace *trace, const char *return_address) {
    const ElfW(Ehdr) *header = (const void *)__executable_start;
    uintptr_t base = header->e_type == ET_DYN ? (uintptr_t)header : 0;
    trace->block->calls[trace->count++] = (uintptr_t)return_address - 1 - base;
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *data) {
    struct trace *trace = data;
    const char *address = (const char *)_Unwind_GetIP(frame);
    if (is_own_code(address)) add_call(trace, address);
    return trace->count < CALLS ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* Frame pointers are quick to follow, but libraries such as the one with strdup have none. */
static void record_calls(struct block *block, char **frame) {
    struct trace trace = {block, 0};
    if (is_main_thread && is_own_code(frame[1])) {
        while (trace.count < CALLS && is_own_code(frame[1])) {
            char **outer = (char **)frame[0];
            add_call(&trace, frame[1]);
            if (outer <= frame || (void *)outer >= __libc_stack_end) break;
            frame = outer;
        }
    } else if (main_process && !is_unwinding) {
        is_unwinding = 1;
        _Unwind_Backtrace(add_frame, &trace);
        is_unwinding = 0;
    }
}

/* The dynamic loader keeps its pointers where they are not searched for, as for a thread's data. */
static int is_loader_code(const char *address) {
    const ElfW(Ehdr) *header = (const void *)getauxval(AT_BASE);
    if (!header || address < (const char *)header) return 0;
    const ElfW(Phdr) *segments = (const void *)((const char *)header + header->e_phoff);
    for (int i = 0; i < header->e_phnum; i++)
        if ((uintptr_t)(address - (const char *)header) - segments[i].p_vaddr < segments[i].p_memsz) return 1;
    return 0;
}

static void *allocate(size_t size, size_t alignment, char **frame) {
    if (alignment < ALIGNMENT) alignment = ALIGNMENT;
    size_t before = (sizeof(struct block) + alignment - 1) / alignment * alignment;
    /* glibc points at the next chunk through the last bytes of this one, so those stay unused. */
    char *allocation = size > PTRDIFF_MAX ? NULL : __libc_memalign(alignment, before + size + ALIGNMENT);
    if (!allocation) return errno = ENOMEM, NULL;
    struct block *block = (struct block *)(allocation + before) - 1;
    /* Old pointers in reused memory would hide leaks. Blocks this large come fresh and zeroed. */
    memset(block, 0, sizeof *block + (size < 64 << 20 ? size : 0));
    block->allocation = allocation;
    block->size = size;
    block->seal = seal_of(block);
    block->is_root = !is_own_code(frame[1]) && (!main_process || is_loader_code(frame[1]));
    record_calls(block, frame);
    acquire();
    if ((block->next = newest)) newest->previous = block;
    newest = block;
    block_count++;
    release();
    return block + 1;
}

static struct block *block_of(void *bytes) {
    struct block *block = (struct block *)bytes - 1;
    if (block->seal != seal_of(block)) abort();
    return block;
}

void free(void *bytes) {
    if (!bytes) return;
    struct block *block = block_of(bytes);
    acquire();
    if (block->next) block->next->previous = block->previous;
    if (block->previous) block->previous->next = block->next; else newest = block->next;
    block_count--;
    release();
    *(volatile uintptr_t *)&block->seal = 0;
    __libc_free(block->allocation);
}

#define HERE ((char **)__builtin_frame_address(0))
/* Without this, a tail call would give up the frame that HERE names. */
static void *keeping_frame(void *bytes) { __asm__ volatile("" ::: "memory"); return bytes; }

void *malloc(size_t size) { return keeping_frame(allocate(size, 0, HERE)); }
void *memalign(size_t alignment, size_t size) { return keeping_frame(allocate(size, alignment, HERE)); }
void *aligned_alloc(size_t alignment, size_t size) { return keeping_frame(allocate(size, alignment, HERE)); }
void *valloc(size_t size) { return keeping_frame(allocate(size, getpagesize(), HERE)); }
size_t malloc_usable_size(void *bytes) { return bytes ? block_of(bytes)->size : 0; }

int posix_memalign(void **result, size_t alignment, size_t size) {
    void *bytes = allocate(size, alignment, HERE);
    return bytes ? (*result = bytes, 0) : ENOMEM;
}

void *calloc(size_t count, size_t each) {
    size_t size;
    if (__builtin_mul_overflow(count, each, &size)) return errno = ENOMEM, NULL;
    void *bytes = allocate(size, 0, HERE);
    return bytes && size >= 64 << 20 ? memset(bytes, 0, size) : bytes;
}

void *realloc(void *old, size_t size) {
    if (old && !size) return free(old), NULL;
    void *bytes = allocate(size, 0, HERE);
    if (bytes && old) {
        size_t had = block_of(old)->size;
        memcpy(bytes, old, had < size ? had : size);
        free(old);
    }
    return bytes;
}

/* C++'s operator new and new[], so that they take the quick way. A program's own come first. */
static void *or_abort(void *bytes) { if (!bytes) abort(); return bytes; }
__attribute__((weak)) void *_Znwm(size_t size) { return or_abort(allocate(size, 0, HERE)); }
__attribute__((weak)) void *_Znam(size_t size) { return or_abort(allocate(size, 0, HERE)); }

/* The blocks in order of address, and those that were reached but not yet searched. */
static struct block **sorted, **pending;
static size_t pending_count;

static void reach(struct block *block) {
    if (!block->is_reached) block->is_reached = 1, pending[pending_count++] = block;
}

/* Takes every aligned word for a pointer. One into a block, or just past its end, reaches it. */
static void search(const char *from, const char *to) {
    const uintptr_t *word = (const uintptr_t *)(((uintptr_t)from + sizeof *word - 1) & -sizeof *word);
    for (; (const char *)(word + 1) <= to; word++) {
        if (*word < (uintptr_t)sorted[0]) continue;
        size_t low = 0, high = block_count;
        while (high - low > 1) {
            size_t middle = (low + high) / 2;
            if ((uintptr_t)sorted[middle] <= *word) low = middle; else high = middle;
        }
        if (*word - (uintptr_t)(sorted[low] + 1) <= sorted[low]->size) reach(sorted[low]);
    }
}

static int search_globals(struct dl_phdr_info *object, size_t size, void *unused) {
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        const char *start = segment->p_type == PT_TLS ? object->dlpi_tls_data
            : segment->p_type == PT_LOAD && segment->p_flags & PF_W ? (char *)(object->dlpi_addr + segment->p_vaddr)
            : NULL;
        if (start) search(start, start + segment->p_memsz);
    }
    return 0;
}

typedef int order(const struct block *, const struct block *);
static int by_address(const struct block *a, const struct block *b) { return a < b; }
static int by_calls(const struct block *a, const struct block *b) { return memcmp(a->calls, b->calls, sizeof a->calls) < 0; }

/* A merge sort of our own, since qsort allocates. */
static void sort(struct block **blocks, struct block **spare, size_t count, order *is_before) {
    if (count < 2) return;
    size_t half = count / 2, left = 0, right = half;
    sort(blocks, spare, half, is_before);
    sort(blocks + half, spare, count - half, is_before);
    for (size_t i = 0; i < count; i++)
        spare[i] = right == count || (left < half && !is_before(blocks[right], blocks[left])) ? blocks[left++] : blocks[right++];
    memcpy(blocks, spare, count * sizeof *blocks);
}

/* Leaves the blocks that nothing reaches at the start of `sorted`, and returns how many. */
static size_t find_lost(void) {
    size_t count = 0;
    for (struct block *block = newest; block; block = block->next) sorted[count++] = block;
    sort(sorted, pending, count, by_address);
    for (size_t i = 0; i < count; i++)
        if (sorted[i]->is_root) reach(sorted[i]);
    dl_iterate_phdr(search_globals, NULL);
    if (!main_has_returned) search(live_stack ? live_stack : (char *)HERE, __libc_stack_end);
    while (pending_count) {
        struct block *block = pending[--pending_count];
        search((char *)(block + 1), (char *)(block + 1) + block->size);
    }
    size_t lost = 0;
    for (size_t i = 0; i < count; i++)
        if (!sorted[i]->is_reached) sorted[lost++] = sorted[i];
    sort(sorted, pending, lost, by_calls);
    return lost;
}

/* By system calls alone, since the program may have its own functions named `write` or `open`. */
static void print(int file, const char *text) { syscall(SYS_write, file, text, strlen(text)); }

/* Runs after the program's own exit handlers and destructors. */
__attribute__((destructor(101))) static void report(void) {
    if (!is_main_thread || syscall(SYS_getpid) != main_process) return;
    acquire();
    sorted = __libc_memalign(ALIGNMENT, (2 * block_count + 1) * sizeof *sorted);
    int file = sorted ? syscall(SYS_openat, AT_FDCWD, report_path, O_WRONLY | O_CREAT | O_TRUNC, 0600) : -1;
    pending = sorted + block_count;
    size_t lost = file >= 0 && block_count ? find_lost() : 0;
    for (size_t i = 0, lines = 0; i < lost; lines++) {
        const struct block *first = sorted[i];
        size_t blocks = 0, bytes = 0;
        /* The last line takes all that are left, so that the totals are right. */
        int is_last = lines == MOST_LINES;
        for (; i < lost && (is_last || !by_calls(first, sorted[i])); i++) blocks++, bytes += sorted[i]->size;
        char line[64 + 9 * CALLS], *end = line + sprintf(line, "%zx %zx", blocks, bytes);
        for (int call = 0; !is_last && call < CALLS && first->calls[call]; call++) end += sprintf(end, " %x", first->calls[call]);
        strcpy(end, "\n");
        print(file, line);
    }
    print(file, "end\n");
    release();
}

/* Runs before the program's own constructors. What libraries allocated earlier is theirs. */
__attribute__((constructor(101))) static void start(void) {
    snprintf(report_path, sizeof report_path, "%s/.kibitzer-leaks", getenv("HOME"));
    main_process = syscall(SYS_getpid);
    is_main_thread = 1;
}

int __wrap_main(int count, char **arguments, char **environment) {
    int status = __real_main(count, arguments, environment);
    main_has_returned = 1;
    return status;
}

void __wrap_exit(int status) {
    char marker;
    __builtin_unwind_init();
    live_stack = &marker;
    __real_exit(status);
}
