// Prints one input. It is run as `generator SEED COUNT LOW HIGH`: the seed, then
// the case's `args` from problem.toml. It may be in any language that kibitzer
// judges, as generator.py for instance.
#include <cstdint>
#include <cstdio>
#include <cstdlib>

static std::uint64_t state;

// rand() and <random>'s distributions differ between machines; this does not.
static std::uint64_t next_bits() {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 32;
}

static long long between(long long low, long long high) {
    std::uint64_t bits = next_bits() << 32;
    bits |= next_bits();
    return low + static_cast<long long>(bits % (high - low + 1));
}

int main(int argc, char** argv) {
    if (argc != 5) {
        std::fputs("usage: generator SEED COUNT LOW HIGH\n", stderr);
        return 1;
    }
    state = std::strtoull(argv[1], nullptr, 10);
    int count = std::atoi(argv[2]);
    long long low = std::atoll(argv[3]), high = std::atoll(argv[4]);

    std::printf("%d\n", count);
    for (int i = 1; i <= count; i++) {
        std::printf("%lld%c", between(low, high), i < count ? ' ' : '\n');
    }
}
