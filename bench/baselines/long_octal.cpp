// Prints the Grundy values of the octal game 0.DIGITS up to a heap, as a b-file. Usage: long_octal DIGITS HEAP
// It finds the splits of each total once, and keeps them for every take.
#include <bitset>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

constexpr int CEILING = 1 << 14;

int main(int, char** argv) {
    const std::string digits = argv[1];
    const int takes = digits.size(), last = std::atoi(argv[2]);
    std::vector<int> values(last + 1);
    std::vector<std::bitset<CEILING>> splits(takes + 1);
    for (int heap = 0; heap <= last; heap++) {
        auto& own = splits[heap % (takes + 1)];
        own.reset();
        for (int part = 1; 2 * part <= heap; part++) own[values[part] ^ values[heap - part]] = true;
        std::bitset<CEILING> reached;
        for (int take = 1; take <= takes && take <= heap; take++) {
            const int digit = digits[take - 1] - '0', rest = heap - take;
            if (digit & (rest == 0 ? 1 : 2)) reached[values[rest]] = true;
            if (digit & 4) reached |= splits[rest % (takes + 1)];
        }
        while (reached.test(values[heap])) values[heap]++;
        std::printf("%d %d\n", heap, values[heap]);
    }
}
