// GCC's bounds check lets a reference to one past the end through, and so misses `queue[n] = {x, y}`
// and `cin >> a[n]`. Subscripts are routed through `kibitzer_at`, which also knows a vector's size.
#pragma GCC system_header

extern "C" [[noreturn]] void kibitzer_overrun(const char *, unsigned, unsigned, long long, unsigned long long);

namespace kibitzer_bounds {

// Whether the index may equal the size, as it does to mark the end of a range.
enum class End { never, of_rows, always };

struct Site {
    End end;
    const char *file;
    unsigned line, column;
};

template <class Index>
constexpr Index within(unsigned long long size, bool has_rows, Index index, Site site) {
    return static_cast<unsigned long long>(static_cast<long long>(index))
            < size + (site.end == End::always || (site.end == End::of_rows && has_rows))
        ? index
        : (kibitzer_overrun(site.file, site.line, site.column, static_cast<long long>(index), size), index);
}

template <class T, decltype(sizeof 0) N, class Index>
constexpr Index kibitzer_at(T (&)[N], Index index, Site site) {
    return within(N, false, index, site);
}

template <class T, decltype(sizeof 0) N, decltype(sizeof 0) M, class Index>
constexpr Index kibitzer_at(T (&)[N][M], Index index, Site site) {
    return within(N, true, index, site);
}

// A vector or a deque. A string has no `emplace_back`, and may be read at its end.
template <template <class, class> class List, class T, class Allocator, class Index>
constexpr auto kibitzer_at(const List<T, Allocator> &list, Index index, Site site)
    -> decltype(list.get_allocator(), void(const_cast<List<T, Allocator> &>(list).emplace_back()), Index(index)) {
    return within(list.size(), false, index, site);
}

// Whatever else has the same name: a pointer, a map, an array of run-time size.
struct Other {
    template <class T> constexpr Other(const T &) {}
    constexpr Other(const volatile void *) {}
};

template <class Index>
constexpr Index &&kibitzer_at(Other, Index &&index, Site) {
    return static_cast<Index &&>(index);
}

// GCC rejects `&rows[n][0]` and its library `&list[n]`, though neither reads anything. They are
// taken from a pointer instead. The second argument only ranks the overloads.
template <class T> constexpr T *kibitzer_start(T *first, int) { return first; }

template <class List>
constexpr auto kibitzer_start(List &list, int) -> decltype(list.get_allocator(), list.capacity(), list.data(), &list[0]) {
    return const_cast<decltype(&list[0])>(list.data());
}

template <class T> constexpr T &&kibitzer_start(T &&other, long) { return static_cast<T &&>(other); }

}
