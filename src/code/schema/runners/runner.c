/* Runs the program once for each choice in the plan, in a fork that is made before main starts.
   It is pasted into C and C++ of any age. It includes no header, whose names might be the
   student's too, and its variables are weak, since a header may bring it in several times. */
#define KIBITZER_CALL(result, name, parameters) extern result kibitzer_##name parameters __asm__(#name)
KIBITZER_CALL(int, open, (const char *, int, ...));
KIBITZER_CALL(long, read, (int, void *, unsigned long));
KIBITZER_CALL(long, write, (int, const void *, unsigned long));
KIBITZER_CALL(long, lseek, (int, long, int));
KIBITZER_CALL(int, close, (int));
KIBITZER_CALL(int, pipe, (int *));
KIBITZER_CALL(int, dup2, (int, int));
KIBITZER_CALL(int, fork, (void));
KIBITZER_CALL(int, waitpid, (int, int *, int));
KIBITZER_CALL(void, _exit, (int));
KIBITZER_CALL(void *, mmap, (void *, unsigned long, int, int, int, long));
KIBITZER_CALL(int, setitimer, (int, const void *, void *));
KIBITZER_CALL(int, dprintf, (int, const char *, ...));
KIBITZER_CALL(long, strtol, (const char *, char **, int));

/* What a fork tells its parent, even if it crashes. */
struct kibitzer_shared { long turns; char reached[4096]; };
__attribute__((weak)) struct kibitzer_shared *kibitzer_state;
__attribute__((weak)) char kibitzer_switched[4096];
__attribute__((weak)) int kibitzer_choice;

#define kibitzer_chosen() kibitzer_choice
static int kibitzer_at(int unit) {
    kibitzer_state->reached[unit] = 1;
    return kibitzer_switched[unit];
}

static int kibitzer_tick(void) {
    if (--kibitzer_state->turns < 0) kibitzer__exit(0);
    return 1;
}

static char *kibitzer_memory(unsigned long size, int is_shared) {
    /* Readable and writable, and not backed by a file. */
    return (char *)kibitzer_mmap(0, size, 3, 0x20 | (is_shared ? 1 : 2), -1, 0);
}

static long kibitzer_fill(int file, char *buffer, long room) {
    long length = 0, more;
    while (length < room && (more = kibitzer_read(file, buffer + length, room - length)) > 0) length += more;
    return length;
}

__attribute__((constructor(101))) static void kibitzer_start(void) {
    char *plan, *output, reached[4096];
    long first_turns, turns, milliseconds, room, unit;
    int report;
    if (kibitzer_state) return;
    kibitzer_state = (struct kibitzer_shared *)kibitzer_memory(sizeof *kibitzer_state, 1);
    plan = kibitzer_memory(1 << 20, 0);
    kibitzer_fill(kibitzer_open("kibitzer-plan", 0), plan, (1 << 20) - 1);
    first_turns = kibitzer_strtol(plan, &plan, 10);
    turns = kibitzer_strtol(plan, &plan, 10);
    milliseconds = kibitzer_strtol(plan, &plan, 10);
    room = kibitzer_strtol(plan, &plan, 10);
    output = kibitzer_memory(room, 0);
    report = kibitzer_open("kibitzer-report", 0101, 0600);
    while (plan[0] && plan[1]) {
        char *units;
        long count, index, length = 0;
        int is_reached, ends[2], child, status, end = 257;
        kibitzer_choice = kibitzer_strtol(plan, &plan, 10);
        count = kibitzer_strtol(plan, &plan, 10);
        is_reached = !kibitzer_choice;
        for (units = plan, index = 0; index < count; index++) is_reached |= reached[kibitzer_strtol(plan, &plan, 10)];
        if (is_reached) {
            kibitzer_state->turns = kibitzer_choice ? turns : first_turns;
            kibitzer_lseek(0, 0, 0);
            if (kibitzer_pipe(ends) || (child = kibitzer_fork()) < 0) break;
            if (!child) {
                long timer[4] = {0, 0, 0, 0};
                timer[2] = milliseconds / 1000;
                timer[3] = milliseconds % 1000 * 1000;
                kibitzer_setitimer(2, timer, 0);
                while (count--) kibitzer_switched[kibitzer_strtol(units, &units, 10)] = 1;
                kibitzer_dup2(ends[1], 1);
                kibitzer_close(ends[0]);
                kibitzer_close(ends[1]);
                kibitzer_close(report);
                kibitzer_close(2);
                return;
            }
            kibitzer_close(ends[1]);
            length = kibitzer_fill(ends[0], output, room);
            kibitzer_close(ends[0]);
            kibitzer_waitpid(child, &status, 0);
            end = status & 127 || kibitzer_state->turns < 0 ? 256 : status >> 8 & 255;
        }
        if (!kibitzer_choice) {
            for (unit = 0; unit < 4096; unit++) reached[unit] = kibitzer_state->reached[unit];
            if (end < 256) turns += 6 * (first_turns - kibitzer_state->turns);
        }
        kibitzer_dprintf(report, "%d %d %ld\n", kibitzer_choice, end, length);
        if (length) kibitzer_write(report, output, length);
    }
    kibitzer__exit(0);
}
