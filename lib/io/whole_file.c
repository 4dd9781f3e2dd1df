#include "io/whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Reads no more than `size`, whatever the file turns out to hold. */
static enum tt_file_status read_up_to(int descriptor, size_t size, tt_chars *bytes)
{
    if (!TT_RESERVE(bytes, size))
        return TT_FILE_NO_MEMORY;
    while (bytes->count < size) {
        ssize_t got = read(descriptor, bytes->items + bytes->count, size - bytes->count);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return TT_FILE_ABSENT;
        bytes->count += (size_t)TT_MAX(got, 0);
    }
    return TT_FILE_READ;
}

enum tt_file_status tt_read_whole_file(const char *path, tt_chars *bytes)
{
    struct stat status;
    bytes->count = 0;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return TT_FILE_ABSENT;
    if (status.st_size > TT_LARGEST_WHOLE_FILE)
        return TT_FILE_TOO_LARGE;
    /* Should it have become a FIFO since, this still does not wait. */
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0)
        return TT_FILE_ABSENT;
    enum tt_file_status result = read_up_to(descriptor, (size_t)status.st_size, bytes);
    close(descriptor);
    return result;
}
