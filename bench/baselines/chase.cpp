// The chase: retrograde analysis, with a count of the robber's moves that are left for each pair of places.
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int, char **arguments) {
    const int n = atoi(arguments[1]), m = atoi(arguments[2]);
    std::vector<std::vector<int>> near(n);
    for (int edge = 0; edge < m; edge++) {
        const int a = atoi(arguments[3 + 2 * edge]), b = atoi(arguments[4 + 2 * edge]);
        near[a].push_back(b), near[b].push_back(a);
    }
    // A position is (cop * n + robber) * 2 + turn. The cop wins it once no move is left to count.
    std::vector<int> left(2 * n * n), won;
    for (int at = 0; at < 2 * n * n; at++) {
        const int cop = at / 2 / n, robber = at / 2 % n;
        left[at] = cop == robber ? 0 : at % 2 == 0 ? 1 : near[robber].size();
        if (left[at] == 0) won.push_back(at);
    }
    const auto tell = [&](int at) {
        if (left[at] > 0 && --left[at] == 0) won.push_back(at);
    };
    for (size_t done = 0; done < won.size(); done++) {
        const int at = won[done], cop = at / 2 / n, robber = at / 2 % n;
        if (at % 2 == 0) {
            for (int from : near[robber]) tell((cop * n + from) * 2 + 1);
        } else {
            tell(at - 1);
            for (int from : near[cop]) tell((from * n + robber) * 2);
        }
    }
    puts(left[(n - 1) * 2] == 0 ? "win" : "draw");
}
