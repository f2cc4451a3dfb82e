// Counts the lost positions of three-pile Wythoff: a dense array, stopping at the first lost successor.
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int, char **arguments) {
    const long side = atol(arguments[1]) + 1;
    std::vector<char> lost(side * side * side);
    long count = 0;
    for (long a = 0; a < side; a++)
        for (long b = 0; b < side; b++)
            for (long c = 0; c < side; c++) {
                bool wins = false;
                for (int piles = 1; piles < 8 && !wins; piles++) {
                    const long da = piles & 1, db = piles >> 1 & 1, dc = piles >> 2;
                    for (long x = 1; !wins && x * da <= a && x * db <= b && x * dc <= c; x++)
                        wins = lost[((a - x * da) * side + b - x * db) * side + c - x * dc];
                }
                count += lost[(a * side + b) * side + c] = !wins;
            }
    printf("%ld\n", count);
}
