// Reads its input and writes as many bytes as the argument says, with no work between.
// No judge can be faster than this.
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

static char buffer[1 << 18];

int main(int, char** arguments) {
    while (read(0, buffer, sizeof buffer) > 0) {
    }
    for (long left = std::atol(arguments[1]); left > 0;) {
        long written = write(1, buffer, std::min<long>(left, sizeof buffer));
        if (written < 0) return 1;
        left -= written;
    }
}
