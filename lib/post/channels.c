#include "post/channels.h"

#include "base/memory.h"

bool tsr_channels_reserve(tsr_channels *channels, int width, int height, int count) {
    if (channels->memory && channels->width == width && channels->height == height &&
        channels->count == count)
        return true;
    tsr_free(channels->memory);
    /* An odd number of cache lines keeps the runs out of each other's cache sets. */
    const ptrdiff_t lines = ((width + TSR_CHANNEL_MARGIN - 1) / TSR_CHANNEL_MARGIN + 3) | 1,
                    step = lines * TSR_CHANNEL_MARGIN;
    *channels = (tsr_channels){tsr_alloc_zeroed((size_t)height * (size_t)count, (size_t)step * sizeof(float)),
                               width, height, count, step};
    return channels->memory;
}
