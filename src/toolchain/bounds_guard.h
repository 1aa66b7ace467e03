// GCC's bounds check lets a reference to one past the end through, and so misses `queue[n] = {x, y}`
// and `cin >> a[n]`. Subscripts are routed through `kibitzer_at`, which also knows a vector's size.
#pragma GCC system_header

extern "C" [[noreturn]] void kibitzer_overrun(const char *, unsigned, unsigned, long long, unsigned long long);

namespace kibitzer_bounds {

template <class Index>
constexpr Index within(unsigned long long size, Index index, const char *file, unsigned line, unsigned column) {
    return static_cast<unsigned long long>(static_cast<long long>(index)) < size
        ? index
        : (kibitzer_overrun(file, line, column, static_cast<long long>(index), size), index);
}

template <class T, decltype(sizeof 0) N, class Index>
constexpr Index kibitzer_at(T (&)[N], Index index, const char *file, unsigned line, unsigned column) {
    return within(N, index, file, line, column);
}

// A vector or a deque. A string has no `emplace_back`, and may be read at its end.
template <template <class, class> class List, class T, class Allocator, class Index>
constexpr auto kibitzer_at(const List<T, Allocator> &list, Index index, const char *file, unsigned line, unsigned column)
    -> decltype(list.get_allocator(), void(const_cast<List<T, Allocator> &>(list).emplace_back()), Index(index)) {
    return within(list.size(), index, file, line, column);
}

// Whatever else has the same name: a pointer, a map, an array of run-time size.
struct Other {
    template <class T> constexpr Other(const T &) {}
    constexpr Other(const volatile void *) {}
};

template <class Index>
constexpr Index &&kibitzer_at(Other, Index &&index, const char *, unsigned, unsigned) {
    return static_cast<Index &&>(index);
}

}
