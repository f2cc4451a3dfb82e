// The first player's lead in ends-of-a-row: one row of a table, for each length of interval in turn.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int, char **arguments) {
    const int n = atoi(arguments[1]);
    std::vector<long long> a(n), lead(n + 1);
    for (int i = 0; i < n; i++) a[i] = atoll(arguments[2 + i]);
    for (int length = 1; length <= n; length++)
        for (int l = 0; l + length <= n; l++) lead[l] = std::max(a[l] - lead[l + 1], a[l + length - 1] - lead[l]);
    printf("%lld\n", lead[0]);
}
