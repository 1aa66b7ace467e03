/* Reports a failed bounds check in UBSan's words, without the start-up time of its runtime.
   It is linked with the candidate, and compiles as C or as C++. */
#ifdef __cplusplus
extern "C" {
#endif

struct kibitzer_type { unsigned short kind, info; char name[1]; };
struct kibitzer_check {
    const char *file;
    unsigned line, column;
    const struct kibitzer_type *array, *index;
};

int dprintf(int, const char *, ...);

void __ubsan_handle_out_of_bounds_abort(void *data, void *value) {
    const struct kibitzer_check *check = (const struct kibitzer_check *)data;
    unsigned bits = 1u << (check->index->info >> 1);
    int is_signed = check->index->info & 1;
    /* An index wider than a pointer is passed by its address. */
    unsigned long long index = bits > 8 * sizeof value ? *(unsigned long long *)value : (__UINTPTR_TYPE__)value;
    if (is_signed && bits < 64) index = (long long)(index << (64 - bits)) >> (64 - bits);
    dprintf(2, "\n%s:%u:%u: runtime error: index ", check->file, check->line, check->column);
    dprintf(2, is_signed ? "%lld" : "%llu", index);
    dprintf(2, " out of bounds for type %s\n", check->array->name);
    __builtin_abort();
}

void kibitzer_overrun(const char *file, unsigned line, unsigned column, long long index, unsigned long long size) {
    dprintf(2, "\n%s:%u:%u: runtime error: index %lld out of bounds for type 'T [%llu]'\n", file, line, column, index, size);
    __builtin_abort();
}

#ifdef __cplusplus
}
#endif
