// Shrink-a-pair: recursion with a hash table of sorted vectors, stopping at the first winning move.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <unordered_map>
#include <vector>

using Numbers = std::vector<int>;

struct Hash {
    size_t operator()(const Numbers &p) const {
        size_t hash = 0;
        for (const int number : p) hash = hash * 1000003 + number;
        return hash;
    }
};

std::unordered_map<Numbers, bool, Hash> known;

bool wins(Numbers p) {
    std::sort(p.begin(), p.end());
    if (const auto found = known.find(p); found != known.end()) return found->second;
    const int length = p.size();
    for (int j = 0; j < length; j++)
        for (int i = 0; i < j && p[i] < p[j]; i++) {
            Numbers next = p;
            next[j] -= p[i];
            next.erase(next.begin() + i);
            if (!wins(std::move(next))) return known[p] = true;
        }
    for (int i = 0; i < length; i++) {
        if (p[i] <= 1) continue;
        Numbers next = p;
        next[i] /= 2;
        if (!wins(std::move(next))) return known[p] = true;
    }
    return known[p] = false;
}

int main(int count, char **arguments) {
    Numbers p;
    for (int i = 1; i < count; i++) p.push_back(atoi(arguments[i]));
    puts(wins(p) ? "win" : "lose");
}
