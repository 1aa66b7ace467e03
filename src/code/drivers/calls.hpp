// Makes the call whose place is the program's argument. The pragma exempts this file from a
// course's warnings. It keeps to C++11, and withstands `#define int long long`.
#pragma GCC system_header
#pragma push_macro("int")
#undef int
#include <cstdio>
#include <iostream>
#include <iterator>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace kibitzer {

extern "C" int duplicate(int, int, ...) __asm__("fcntl");
extern "C" int redirect(int, int) __asm__("dup2");

// Of the overloads of `write` that fit a value, the one with the highest rank is taken.
template <int N> struct Rank : Rank<N - 1> {};
template <> struct Rank<0> {};
template <class T> void write(const T &value);

inline void write(const std::string &value, Rank<3>) { std::cout << value; }

// A string that was allocated for the caller stays reachable here, so it is no leak.
inline void write(const char *value, Rank<3>) {
    static const char *volatile kept;
    kept = value;
    std::cout << (value ? value : "nullptr");
}

template <class T> auto write(const T &value, Rank<2>) -> decltype(void(std::cout << value)) {
    std::cout << value;
}

template <class A, class B> void write(const std::pair<A, B> &value, Rank<1>) {
    std::cout << '(';
    kibitzer::write(value.first);
    std::cout << ", ";
    kibitzer::write(value.second);
    std::cout << ')';
}

template <class T> auto write(const T &values, Rank<0>) -> decltype(void(std::begin(values))) {
    const char *separator = "";
    std::cout << '[';
    for (const auto &value : values) {
        std::cout << separator;
        kibitzer::write(value);
        separator = ", ";
    }
    std::cout << ']';
}

// Only a string is offered the first rank, or whatever converts to one would be shown as one.
template <class T> void write(const T &value) {
    kibitzer::write(value, Rank<std::is_convertible<T, const char *>::value ? 3 : 2>());
}

inline void flush() {
    std::cout.flush();
    std::fflush(stdout);
}

template <class Call> void show(Call call, std::true_type /* it gives nothing */) { call(); }

// What a function prints on its way to a value goes to stderr.
template <class Call> void show(Call call, std::false_type) {
    kibitzer::flush();
    int saved = duplicate(1, 0, 10);
    redirect(2, 1);
    auto value = call();
    kibitzer::flush();
    redirect(saved, 1);
    std::cout.precision(std::is_same<decltype(value), float>::value ? 6 : 12);
    std::cout << std::boolalpha << std::defaultfloat;
    kibitzer::write(value);
    std::cout << '\n';
}

template <class Call> void show(Call call) { show(call, std::is_void<decltype(call())>()); }

}  // namespace kibitzer

#pragma pop_macro("int")
#define KIBITZER_SHOW(call) ::kibitzer::show([&] { return call; })

signed main(signed kibitzer_count, char **kibitzer_arguments) {
    using std::string;
    using std::vector;
    using std::cout;
    using std::endl;
    switch (kibitzer_count > 1 ? std::stoi(kibitzer_arguments[1]) : -1) {
/* CALLS */
    }
}
