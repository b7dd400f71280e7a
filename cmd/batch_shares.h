/* Which inputs a shard has to load, and how much of each is its own. */
#ifndef CMD_BATCH_SHARES_H
#define CMD_BATCH_SHARES_H

#include "batch.h"

typedef struct share {
    const tsr_input *input;
    size_t place;  /* as tsr_shard_has_input() takes it */
    bool is_whole; /* as against split among the shards */
    int frames;    /* how many are expected, going by the outline */
} share;

/* In the order of the inputs, and only of those that the command wants. The list lasts for ever. */
const share *list_shares(const batch *work, const batch_actions *actions, size_t *count);

#endif
