// Three-steps: a table with a byte for each cell, stopping at the first winning move.
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int, char **arguments) {
    const int rows = atoi(arguments[1]), columns = atoi(arguments[2]), k = atoi(arguments[3]);
    std::vector won(rows + 1, std::vector<char>(columns + 1));
    for (int n = 0; n <= rows; n++)
        for (int m = 0; m <= columns; m++)
            won[n][m] = (n > 0 && !won[n - 1][m]) || (m > 0 && !won[n][m - 1]) ||
                        (n >= k && m >= k && n * m % 7 != 0 && !won[n - k][m - k]);
    puts(won[rows][columns] ? "win" : "lose");
}
