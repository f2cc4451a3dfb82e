// Can-i-win: recursion with a byte for each set of used numbers, stopping at the first winning move.
#include <cstdio>
#include <cstdlib>
#include <vector>

enum : char { UNKNOWN, LOST, WON };
std::vector<char> known;

bool wins(int most, int used, int target) {
    if (known[used] != UNKNOWN) return known[used] == WON;
    bool found = false;
    for (int x = 1; x <= most && !found; x++) {
        const int bit = 1 << (x - 1);
        if (!(used & bit)) found = x >= target || !wins(most, used | bit, target - x);
    }
    known[used] = found ? WON : LOST;
    return found;
}

int main(int, char **arguments) {
    const int most = atoi(arguments[1]), target = atoi(arguments[2]);
    known.resize(1 << most);
    puts(wins(most, 0, target) ? "win" : "lose");
}
