#include "import/scene/clip.h"

#include "base/maths.h"
#include "import/choice.h"
#include "scene/rotation.h"

#include <string.h>

/* glTF forbids a matrix on a node that is animated, but old exporters write one. */
static void take_apart(tsr_transform *transform) {
    tsr_affine rotation = transform->matrix;
    *transform = (tsr_transform){TSR_TRANSFORM_QUATERNION, .translation = tsr_affine_column(&rotation, 3)};
    const double sign = tsr_affine_determinant(&rotation) < 0 ? -1 : 1;
    for (int column = 0; column < 3; column++) {
        const double scale = tsr_v3_length(tsr_affine_column(&rotation, column)) * (column ? 1 : sign);
        transform->scale.at[column] = scale;
        for (int row = 0; scale != 0 && row < 3; row++)
            rotation.m[row][column] /= scale;
    }
    transform->quaternion = tsr_quat_from_angles(tsr_angles_of(&rotation));
}

/* Of two channels for one value, the first counts. */
static bool add_track(tsr_reader *reader, tsr_node *node, const tsr_channel *channel,
                      const tsr_playback *playback) {
    static const size_t OFFSETS[TSR_PATH_COUNT] = {offsetof(tsr_node, transform.translation),
                                                   offsetof(tsr_node, transform.quaternion),
                                                   offsetof(tsr_node, transform.scale), 0};
    const bool is_weights = channel->path == TSR_PATH_WEIGHTS;
    const tsr_track **first = is_weights ? &node->weight_tracks : &node->tracks;
    for (const tsr_track *other = *first; other; other = other->next)
        if (other->offset == OFFSETS[channel->path]) return true;
    tsr_track *track = tsr_arena_alloc(&reader->scene->arena, 1, sizeof *track);
    if (!track) return tsr_fail_memory(reader->err);
    *track = (tsr_track){&channel->curve, OFFSETS[channel->path], TSR_AS_DOUBLES, playback, *first};
    *first = track;
    if (!is_weights && node->transform.form == TSR_TRANSFORM_MATRIX) take_apart(&node->transform);
    return true;
}

/* The nearest speed at which a whole number of laps fills a turntable's frames. */
static double seamless_speed(const tsr_animation *animation, double duration) {
    const double seconds = animation->frames / animation->fps, laps = floor(seconds / duration + 0.5);
    return TSR_MAX(laps, 1) * duration / seconds;
}

static tsr_playback plan_playback(tsr_reader *reader, const cJSON *object, const tsr_clip_draft *read,
                                  double duration) {
    tsr_animation *animation = &reader->scene->animation;
    if (tsr_member(object, "time") || duration == 0) return (tsr_playback){.start = read->time};
    tsr_playback playback = {read->start, read->speed};
    if (read->speed < 0 && !read->loop && !tsr_member(object, "start")) playback.start = duration;
    /* A bare model's moment is a time in its clip, and so may be the very end. */
    if (reader->document->is_bare_model && !isnan(animation->moment)) return playback;
    if (read->speed == 0) return playback;
    animation->moves_meshes = true;
    if (!read->loop) {
        tsr_animation_reaches(reader, ((read->speed > 0 ? duration : 0) - playback.start) / read->speed);
        return playback;
    }
    playback.period = duration;
    const double lap = floor(duration / fabs(read->speed) * animation->fps + 0.5);
    reader->timing.frames_needed = TSR_MAX(lap, reader->timing.frames_needed);
    if (reader->timing.is_fixed_turntable && !tsr_member(object, "speed"))
        playback.speed = seamless_speed(animation, duration);
    return playback;
}

static bool play(tsr_reader *reader, const cJSON *object, const tsr_clip_draft *read, const tsr_model *model,
                 const tsr_clip *clip) {
    if (clip->fault) return tsr_fail(reader->err, TSR_ERR_INVALID, "%s", clip->fault);
    tsr_playback *playback = tsr_arena_alloc(&reader->scene->arena, 1, sizeof *playback);
    if (!playback) return tsr_fail_memory(reader->err);
    *playback = plan_playback(reader, object, read, clip->duration);
    const tsr_graph *graph = &reader->scene->graph;
    tsr_node *nodes = graph->nodes.items + graph->nodes.count - model->graph.nodes.count;
    for (const tsr_channel *channel = clip->channels; channel < clip->channels + clip->channel_count;
         channel++)
        if (!add_track(reader, &nodes[channel->node], channel, playback)) return false;
    return true;
}

/* Gives the clips from *first to *end. With no `value`, that is the first clip. */
static bool choose(tsr_reader *reader, const cJSON *value, const tsr_model *model, size_t *first,
                   size_t *end) {
    tsr_model_choice choice = {"0", true};
    if (value && !tsr_read_model_choice(reader, value, &choice)) return false;
    const char **names = tsr_alloc(model->clip_count, sizeof *names);
    if (!names) return tsr_fail_memory(reader->err);
    for (size_t i = 0; i < model->clip_count; i++)
        names[i] = model->clips[i].name;
    const bool is_one = tsr_choose(&choice, names, model->clip_count, "clip", first, reader->err);
    tsr_free(names);
    if (!is_one) *first = 0;
    *end = is_one ? *first + 1 : model->clip_count;
    return is_one || (model->clip_count && !strcmp(choice.text, "all"));
}

static const cJSON *any_clip_key(const cJSON *object) {
    static const char *const NAMES[] = {"clip", "time", "start", "speed", "loop"};
    for (size_t i = 0; i < TSR_COUNT_OF(NAMES); i++)
        if (tsr_member(object, NAMES[i])) return tsr_member(object, NAMES[i]);
    return NULL;
}

bool tsr_play_clips(tsr_reader *reader, const cJSON *object, const tsr_clip_draft *read,
                    const tsr_model *model) {
    const tsr_document *document = reader->document;
    const cJSON *own_key = any_clip_key(object), *value = read->clip;
    if (!model)
        return !own_key || tsr_fail_at(document, own_key, "applies only where \"mesh\" is a model file");
    if (!value && model->clip_count && reader->timing.clip) {
        value = reader->timing.clip;
        reader->timing.is_clip_played = true;
    }
    const bool has_moment =
        document->is_bare_model && model->clip_count && !isnan(reader->scene->animation.moment);
    if (!value && !own_key && !has_moment) return true;
    size_t first = 0, end = 0;
    bool ok = choose(reader, value, model, &first, &end);
    for (size_t i = first; ok && i < end; i++)
        ok = play(reader, object, read, model, &model->clips[i]);
    return ok || tsr_fail_within(document, value ? value : own_key);
}
