// The Grundy value of cut-a-sheet: a table of every sheet, with the values in reach stamped by the sheet.
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int, char **arguments) {
    const int width = atoi(arguments[1]), height = atoi(arguments[2]);
    std::vector values(width + 1, std::vector<int>(height + 1));
    std::vector<int> stamps(1 << 16, -1);
    int sheet = 0;
    for (int w = 2; w <= width; w++)
        for (int h = 2; h <= height; h++, sheet++) {
            for (int x = 2; x <= w / 2; x++) stamps[values[x][h] ^ values[w - x][h]] = sheet;
            for (int y = 2; y <= h / 2; y++) stamps[values[w][y] ^ values[w][h - y]] = sheet;
            int value = 0;
            while (stamps[value] == sheet) value++;
            values[w][h] = value;
        }
    printf("%d\n", values[width][height]);
}
