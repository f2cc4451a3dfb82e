// The Grundy value of take-a-square: a table of every heap, with the values in reach stamped by the heap.
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int, char **arguments) {
    const int last = atoi(arguments[1]);
    std::vector<int> values(last + 1), stamps(1 << 16, -1);
    for (int heap = 1; heap <= last; heap++) {
        for (int root = 1; root * root <= heap; root++) stamps[values[heap - root * root]] = heap;
        int value = 0;
        while (stamps[value] == heap) value++;
        values[heap] = value;
    }
    printf("%d\n", values[last]);
}
