/* Every shard that has a frame of a sequence must load its scene. So sequences that are short beside a
 * shard's work are not split, but laid end to end and handed out in stretches. */
#include "batch_shares.h"

#include <stdint.h>

enum { SHORT_SEQUENCES_PER_SHARD = 4 };

static int guess_frames(const batch *work, const share *part) {
    const tsr_frame_range range = work->frames;
    const int final = part->input->outline.frames ? part->input->outline.frames - 1 : 0;
    const int last = range.last == TSR_LAST_FRAME || range.last > final ? final : range.last;
    tsr_job job = {.frame_step = 1,
                   .frame_count = last < range.first ? 1 : (last - range.first) / range.step + 1};
    if (!part->is_whole) tsr_job_keep_shard(&job, work->shard, part->place);
    return job.frame_count;
}

static int frames_if_short(const share *part, int64_t longest) {
    const int frames = part->input->outline.frames;
    return frames > 1 && frames <= longest ? frames : 0;
}

static void hand_out_short_sequences(share *parts, size_t count, int shards) {
    int64_t all = 0, all_short = 0, before = 0;
    for (size_t i = 0; i < count; i++)
        all += parts[i].input->outline.frames;
    const int64_t longest = all / shards / SHORT_SEQUENCES_PER_SHARD;
    for (size_t i = 0; i < count; i++)
        all_short += frames_if_short(&parts[i], longest);
    for (size_t i = 0; all_short && i < count; i++) {
        const int frames = frames_if_short(&parts[i], longest);
        if (!frames) continue;
        parts[i].is_whole = true;
        parts[i].place = (size_t)((double)before * shards / (double)all_short);
        before += frames;
    }
}

const share *list_shares(const batch *work, const batch_actions *actions, size_t *count) {
    share *parts = lasting_memory(work->inputs.count, sizeof *parts);
    size_t wanted = 0;
    for (const tsr_input *input = work->inputs.items; input < work->inputs.items + work->inputs.count;
         input++) {
        if (actions->wants && !actions->wants(actions->settings, input)) continue;
        parts[wanted] = (share){input, wanted, work->keeps_inputs_whole || input->outline.frames == 1};
        wanted++;
    }
    hand_out_short_sequences(parts, wanted, work->shard.count);
    *count = 0;
    for (size_t i = 0; i < wanted; i++) {
        share part = parts[i];
        part.frames = guess_frames(work, &part);
        if (part.is_whole ? tsr_shard_has_input(work->shard, part.place)
                          : part.frames || !part.input->outline.frames)
            parts[(*count)++] = part;
    }
    return parts;
}
