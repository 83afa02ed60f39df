#include <stdio.h>
#include <stdlib.h>

#include "tropism.h"

// Exits if it cannot. The caller frees the bytes.
static uint8_t *read_file(const char *path, size_t *length) {
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    uint8_t *bytes = size >= 0 ? malloc((size_t)size + 1) : NULL;
    if (!bytes) {
        perror(path);
        exit(1);
    }
    rewind(file);
    *length = fread(bytes, 1, (size_t)size, file);
    fclose(file);
    return bytes;
}
