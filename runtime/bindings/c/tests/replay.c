// Prints each recording's hash, and fails if a tick comes out otherwise than it was stored.
#include <inttypes.h>

#include "files.h"

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        size_t length;
        uint8_t *bytes = read_file(argv[i], &length);
        TropismVerdict verdict;
        TropismStatus status = tropism_replay(bytes, length, &verdict);
        free(bytes);
        if (status != TROPISM_OK || verdict.differing > 0) {
            fprintf(stderr, "%s: %s\n", argv[i], status == TROPISM_OK ? "some ticks differ" : tropism_last_error());
            return 1;
        }
        printf("%016" PRIx64 "\n", verdict.hash);
    }
    return 0;
}
