// Delete-a-palindrome: recursion with a hash table of words, stopping at the first winning move.
#include <algorithm>
#include <cstdio>
#include <string>
#include <unordered_map>

std::unordered_map<std::string, bool> known;

bool wins(const std::string &s) {
    if (const auto found = known.find(s); found != known.end()) return found->second;
    const int length = s.size();
    for (int i = 0; i < length; i++)
        for (int j = i + 1; j <= length; j++) {
            const bool is_palindrome = std::equal(s.begin() + i, s.begin() + j, s.rend() - j);
            if (is_palindrome && !wins(s.substr(0, i) + s.substr(j))) return known[s] = true;
        }
    return known[s] = false;
}

int main(int, char **arguments) { puts(wins(arguments[1]) ? "win" : "lose"); }
