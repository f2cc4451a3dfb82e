// FivePileSpecial: Nim's move for single piles, and the amount bit by bit for the others.
#include "io.h"

int main() {
    const int spans[9][2] = {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {0, 3}, {1, 4}, {2, 5}, {0, 5}};
    u64 p[5];
    while (read_number(p[0])) {
        for (int i = 1; i < 5; i++) read_number(p[i]);
        make_room();
        put("{");
        bool first = true;
        for (auto [from, to] : spans) {
            u64 rest = 0, least = ~0ULL, x = 0;
            for (int i = 0; i < 5; i++) {
                if (i < from || i >= to) rest ^= p[i];
                else if (p[i] < least) least = p[i];
            }
            if (to - from == 1) x = p[from] - rest;
            else for (int bit = 0; bit < 60; bit++) {
                u64 sum = rest;
                for (int i = from; i < to; i++) sum ^= p[i] - x;
                x |= sum & 1ULL << bit;
            }
            if (x == 0 || x > least) continue;
            for (int i = 0; i < 5; i++) {
                if (!first) put(", ");
                first = false;
                cursor = std::to_chars(cursor, cursor + 20, from <= i && i < to ? x : 0).ptr;
            }
        }
        put("}\n");
    }
    flush_output();
}
