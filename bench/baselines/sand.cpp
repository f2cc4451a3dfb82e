// The sand game: Alice wins when 0 < lowbit(n) <= k.
#include "io.h"

int main() {
    u64 cases = 0, n = 0, k = 0;
    read_number(cases);
    while (cases-- && read_number(n) && read_number(k)) {
        make_room();
        if (n > 0 && (n & -n) <= k) put("Alice\n");
        else put("Bob\n");
    }
    flush_output();
}
