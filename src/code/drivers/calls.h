/* Makes the call whose place is the program's argument. The pragma exempts this file from a
   course's warnings. Library functions get private names, since a student may use the usual ones. */
#pragma GCC system_header
#include <stdio.h>

extern signed kibitzer_fcntl(signed, signed, ...) __asm__("fcntl");
extern signed kibitzer_dup2(signed, signed) __asm__("dup2");
extern void kibitzer_other()
    __attribute__((error("the call gives neither a number nor a string, so it cannot be shown")));

static void kibitzer_nothing(void *value) { (void)value; }
static void kibitzer_signed(long long value) { printf("%lld\n", value); }
static void kibitzer_unsigned(unsigned long long value) { printf("%llu\n", value); }
static void kibitzer_character(char value) { printf("%c\n", value); }
static void kibitzer_single(float value) { printf("%.6g\n", value); }
static void kibitzer_real(long double value) { printf("%.12Lg\n", value); }
/* A string that was allocated for the caller stays reachable here, so it is no leak. */
static const char *volatile kibitzer_kept;
static void kibitzer_text(const char *value) { kibitzer_kept = value; puts(value ? value : "NULL"); }

#define KIBITZER_IS_VOID(call) __builtin_types_compatible_p(__typeof__(call), void)

/* What a function prints on its way to a value goes to stderr. */
#define KIBITZER_SHOW(call) \
    fflush(stdout); \
    if (!KIBITZER_IS_VOID(call)) kibitzer_dup2(2, 1); \
    { \
        __auto_type kibitzer_value = \
            __builtin_choose_expr(KIBITZER_IS_VOID(call), (call, (struct kibitzer_void *)0), call); \
        fflush(stdout); \
        kibitzer_dup2(kibitzer_stdout, 1); \
        __extension__ _Generic(kibitzer_value, \
            struct kibitzer_void *: kibitzer_nothing, char: kibitzer_character, \
            _Bool: kibitzer_signed, signed char: kibitzer_signed, short: kibitzer_signed, \
            signed: kibitzer_signed, long: kibitzer_signed, long long: kibitzer_signed, \
            unsigned char: kibitzer_unsigned, unsigned short: kibitzer_unsigned, \
            unsigned: kibitzer_unsigned, unsigned long: kibitzer_unsigned, \
            unsigned long long: kibitzer_unsigned, float: kibitzer_single, double: kibitzer_real, \
            long double: kibitzer_real, char *: kibitzer_text, const char *: kibitzer_text, \
            default: kibitzer_other)(kibitzer_value); \
    }

struct kibitzer_void;

signed main(signed kibitzer_count, char **kibitzer_arguments) {
    signed kibitzer_place = -1;
    signed kibitzer_stdout = kibitzer_fcntl(1, 0, 10);
    if (kibitzer_count > 1) sscanf(kibitzer_arguments[1], "%d", &kibitzer_place);
    switch (kibitzer_place) {
/* CALLS */
    }
    return 0;
}
