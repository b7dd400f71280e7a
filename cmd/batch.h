/* What the commands that render share: the options that change a scene or choose its frames, and
 * the walk through the inputs. */
#ifndef CMD_BATCH_H
#define CMD_BATCH_H

#include "arguments.h"

#include <tessera/tessera.h>

enum { MAX_EDITS_PER_OPTION = 2 };

typedef struct batch {
    tsr_edit *edits;
    size_t edit_count;
    tsr_frame_range frames;
    tsr_asset_policy assets;
    tsr_render_options render;
    tsr_inputs inputs;
} batch;

/* Each applies to a batch. */
extern const option scene_options[], view_options[], work_options[];

/* For such options. The second puts the option's value at its scene_path. */
bool add_edit(batch *work, argument given, const char *path, const char *value);
bool edit_value(void *work, argument given);

/* What a command does with a batch. `start` and `run` fill in `err` when they fail. */
typedef struct batch_actions {
    option_group options;
    option_group more_options; /* may be left zeroed */
    /* Called once the inputs are known, and before any is loaded. */
    bool (*start)(void *settings, const tsr_inputs *inputs, tsr_error *err);
    /* Asked before each input is loaded. NULL takes them all. */
    bool (*wants)(void *settings, const tsr_input *input);
    bool (*run)(void *settings, const tsr_job *job, tsr_error *err);
    /* Told of an input that failed to load or run, after its message. False stops the batch. */
    bool (*fail)(void *settings, const tsr_input *input, const tsr_error *err);
    /* Called if `start` succeeded, to sum up. */
    exit_status (*finish)(void *settings);
} batch_actions;

/* Reads the command's words and takes each input through the actions, which are given
 * options.settings. An input that fails does so alone. */
exit_status run_batch(const command *self, const batch_actions *actions, int count, char **words);

#endif
