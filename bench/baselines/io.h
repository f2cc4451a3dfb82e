// Input and output as a careful contestant writes them.
#include <charconv>
#include <cstdio>
#include <cstring>

using u64 = unsigned long long;

static char output[1 << 16];
static char *cursor = output;

static bool read_number(u64 &number) {
    int c = getchar_unlocked();
    while (c != EOF && (c < '0' || c > '9')) c = getchar_unlocked();
    if (c == EOF) return false;
    for (number = 0; c >= '0' && c <= '9'; c = getchar_unlocked()) number = number * 10 + (c - '0');
    return true;
}

static void flush_output() {
    fwrite(output, 1, cursor - output, stdout);
    cursor = output;
}

static void make_room() {
    if (output + sizeof output - cursor < 2048) flush_output();
}

static inline void put(const char *text) {
    size_t length = strlen(text);
    memcpy(cursor, text, length);
    cursor += length;
}
