/* What the commands that render share: the options that change a scene or choose its frames, and
 * the walk through the inputs. */
#ifndef CMD_BATCH_H
#define CMD_BATCH_H

#include "arguments.h"
#include "assets.h"
#include "json.h"
#include "machine.h"

#include <tessera/tessera.h>

enum { MAX_EDITS_PER_OPTION = 2 };

typedef struct batch {
    tsr_edit *edits;
    size_t edit_count;
    tsr_viewpoints viewpoints;
    size_t viewpoint_edit; /* where the first viewpoint is among the edits */
    tsr_frame_range frames;
    tsr_asset_policy assets;
    tsr_render_options render;
    tsr_shard shard;
    bool is_quiet;
    tsr_inputs inputs;
    /* A command may set these as it starts. */
    bool keeps_inputs_whole; /* shards do not split the frames of an input */
    bool runs_in_turn;       /* even small inputs */
} batch;

/* Each applies to a batch. */
extern const option scene_options[], view_options[], look_options[], animation_options[], work_options[];

/* The shared groups of options, for a command whose settings have a batch called `work`. */
/* clang-format off */
#define BATCH_GROUPS(settings) \
    {"Changes to the scene", scene_options, offsetof(settings, work)}, \
    {"Automatic framing", view_options, offsetof(settings, work)}, \
    {"Lighting", look_options, offsetof(settings, work)}, \
    {"Animation", animation_options, offsetof(settings, work)}, \
    {"Files that models name", asset_options, offsetof(settings, work.assets)}, \
    {"Running", work_options, offsetof(settings, work)}, \
    {"Machine", machine_options, offsetof(settings, work.render)}
/* clang-format on */

/* For such options. The second puts the option's value at its scene_path. */
bool add_edit(batch *work, argument given, const char *path, const char *value);
bool edit_value(void *work, argument given);
bool edit_name(void *work, argument given);

/* A name as JSON, since one such as 2 or null would pass for another value. */
const char *quoted_name(const char *name);

/* The options that choose viewpoints, and what must follow the last option. */
bool add_camera(void *work, argument given);
bool add_sides(void *work, argument given);
void settle_viewpoints(batch *work);

/* What a command does with a batch. `start` and `run` fill in `err` when they fail. */
typedef struct batch_actions {
    void *settings; /* the command's, which its options and these actions are given */
    /* Called once the inputs are known, and before any is loaded. The batch lasts until `finish`. */
    bool (*start)(void *settings, batch *work, tsr_error *err);
    /* Asked of each input before any is loaded. NULL takes them all. */
    bool (*wants)(void *settings, const tsr_input *input);
    /* If it succeeds, it adds a "status" and its results to the record, which has "name", "input" and
     * "warnings". It may print only if the batch is quiet and runs in turn. */
    bool (*run)(void *settings, const tsr_job *job, cJSON *record, tsr_error *err);
    /* Takes over each record, in the order of the inputs, after its warnings and any error have been
     * printed. False stops the batch. */
    bool (*tell)(void *settings, cJSON *record);
    /* Called if `start` succeeded, to sum up. */
    exit_status (*finish)(void *settings);
} batch_actions;

/* Reads the command's words and takes each input through the actions. `work` is the batch within the
 * settings, which this fills. An input that fails does so alone. */
exit_status run_batch(const command *self, const batch_actions *actions, batch *work, int count,
                      char **words);

/* The part of that between `start` and `finish`. False if an input failed. */
bool run_inputs(const batch *work, const batch_actions *actions);

/* Whether the record is of an input that failed to load or run. Its "message" then says why. */
bool is_error(const cJSON *record);

#endif
