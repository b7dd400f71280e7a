/* A fault in an animation is kept with its clip, and does no harm unless that is played. */
#include "base/maths.h"
#include "import/gltf/motion.h"

#include <string.h>

enum { MOST_FAULTY_CLIPS = 100 };

static const char *const PATHS[TSR_PATH_COUNT] = {"translation", "rotation", "scale", "weights"};

typedef struct clip_reader {
    gltf_document *document;
    const cJSON **samplers;
    size_t sampler_count;
    tsr_clip *clip;
    tsr_channel *channels;
} clip_reader;

/* Of `count` elements, from `first`. */
static bool read_numbers(const gltf_document *document, const gltf_accessor *accessor, size_t first,
                         size_t count, double *out) {
    for (uint32_t element = (uint32_t)first; element < first + count; element++) {
        float numbers[4];
        tsr_gltf_read_floats(accessor, &element, 1, accessor->width, numbers);
        for (size_t i = 0; i < accessor->width; i++) {
            if (!isfinite(numbers[i]))
                return gltf_invalid(document, accessor->json, "element %u is not finite", element);
            *out++ = numbers[i];
        }
    }
    return true;
}

static bool read_times(gltf_document *document, const cJSON *sampler, tsr_curve *curve) {
    gltf_accessor *input = NULL;
    if (!tsr_gltf_accessor(document, sampler, "input", &input)) return false;
    if (!input) return gltf_fail_missing(document, sampler, "input");
    const cJSON *at = tsr_gltf_at(sampler, "input");
    if (input->width != 1 || !input->count)
        return gltf_invalid(document, at, "expected an accessor of one or more scalars");
    curve->key_count = input->count;
    curve->times = tsr_gltf_motion_memory(document, at, input->count, sizeof(double));
    if (!curve->times || !read_numbers(document, input, 0, input->count, curve->times)) return false;
    for (size_t key = 1; key < curve->key_count; key++)
        if (curve->times[key] < curve->times[key - 1])
            return gltf_invalid(document, at, "time %zu is %g, which is before the one before it", key,
                                curve->times[key]);
    return true;
}

static bool read_interpolation(const gltf_document *document, const cJSON *sampler, tsr_curve *curve) {
    const char *name = "LINEAR";
    if (!tsr_gltf_text(document, sampler, "interpolation", &name)) return false;
    curve->interpolation = !strcmp(name, "STEP")     ? TSR_STEP
                           : !strcmp(name, "LINEAR") ? TSR_LINEAR
                                                     : TSR_HERMITE;
    return curve->interpolation != TSR_HERMITE || !strcmp(name, "CUBICSPLINE") ||
           gltf_invalid(document, tsr_gltf_at(sampler, "interpolation"),
                        "expected STEP, LINEAR or CUBICSPLINE");
}

/* A cubic key is three values: the slope as it arrives, the value, and the slope as it leaves. */
static bool read_key(const gltf_document *document, const gltf_accessor *output, size_t key,
                     tsr_curve *curve) {
    const size_t width = curve->width, elements = width / output->width;
    double *value = curve->values + key * width;
    if (!read_numbers(document, output, (curve->slopes ? 3 * key + 1 : key) * elements, elements, value))
        return false;
    for (size_t side = 0; curve->slopes && side < 2; side++)
        if (!read_numbers(document, output, (3 * key + 2 * side) * elements, elements,
                          curve->slopes + (2 * key + side) * width))
            return false;
    return curve->kind != TSR_CURVE_QUATERNION || tsr_normalize(value, width) ||
           gltf_invalid(document, output->json, "rotation %zu is zero", key);
}

static bool read_values(gltf_document *document, const cJSON *sampler, tsr_channel *channel) {
    tsr_curve *curve = &channel->curve;
    gltf_accessor *output = NULL;
    if (!tsr_gltf_accessor(document, sampler, "output", &output)) return false;
    if (!output) return gltf_fail_missing(document, sampler, "output");
    const cJSON *at = tsr_gltf_at(sampler, "output");
    const bool is_cubic = curve->interpolation == TSR_HERMITE;
    const size_t element_width = channel->path == TSR_PATH_WEIGHTS ? 1 : curve->width;
    const size_t numbers = curve->key_count * curve->width,
                 needed = numbers / element_width * (is_cubic ? 3 : 1);
    if (output->width != element_width || output->count != needed)
        return gltf_invalid(document, at, "expected %zu elements of %zu numbers for the %s, not %u of %zu",
                            needed, element_width, PATHS[channel->path], output->count, output->width);
    curve->values = tsr_gltf_motion_memory(document, at, numbers, (is_cubic ? 3 : 1) * sizeof(double));
    if (!curve->values) return false;
    if (is_cubic) curve->slopes = curve->values + numbers;
    for (size_t key = 0; key < curve->key_count; key++)
        if (!read_key(document, output, key, curve)) return false;
    return true;
}

/* Leaves the curve's width 0 where the channel moves nothing that is shown. */
static bool read_target(const gltf_document *document, const cJSON *json, tsr_channel *channel) {
    const cJSON *target = NULL;
    gltf_object *node = NULL;
    const char *path = "";
    if (!tsr_gltf_object(document, json, "target", &target) ||
        !tsr_gltf_link(document, target, "node", GLTF_NODES, &node) ||
        !tsr_gltf_text(document, target, "path", &path))
        return false;
    channel->node = node ? tsr_gltf_node_index(node) : TSR_NONE;
    while (channel->path < TSR_PATH_COUNT && strcmp(path, PATHS[channel->path]) != 0)
        channel->path++;
    if (channel->node == TSR_NONE || channel->path == TSR_PATH_COUNT) return true;
    const size_t widths[TSR_PATH_COUNT] = {3, 4, 3,
                                           document->model->graph.nodes.items[channel->node].weight_count};
    channel->curve.width = widths[channel->path];
    if (channel->path == TSR_PATH_ROTATION) channel->curve.kind = TSR_CURVE_QUATERNION;
    return true;
}

static bool read_channel(const clip_reader *reader, const cJSON *json) {
    gltf_document *document = reader->document;
    tsr_channel channel = {0};
    size_t index = 0;
    if (!tsr_gltf_size(document, json, "sampler", &index) || !tsr_gltf_require(document, json, "sampler") ||
        !read_target(document, json, &channel))
        return false;
    if (index >= reader->sampler_count)
        return gltf_invalid(document, tsr_gltf_at(json, "sampler"),
                            "there is no samplers[%zu]; the animation has %zu", index, reader->sampler_count);
    const cJSON *sampler = reader->samplers[index];
    if (!read_times(document, sampler, &channel.curve)) return false;
    reader->clip->duration =
        TSR_MAX(channel.curve.times[channel.curve.key_count - 1], reader->clip->duration);
    if (!channel.curve.width) return true;
    if (!read_interpolation(document, sampler, &channel.curve) || !read_values(document, sampler, &channel))
        return false;
    reader->channels[reader->clip->channel_count++] = channel;
    return true;
}

static bool read_clip(gltf_document *document, const cJSON *json, tsr_clip *clip) {
    const cJSON *samplers = NULL, *channels = NULL, *item;
    if (!tsr_gltf_name(document, json, &clip->name) ||
        !tsr_gltf_array(document, json, "samplers", &samplers) ||
        !tsr_gltf_array(document, json, "channels", &channels))
        return false;
    clip_reader reader = {
        .document = document,
        .samplers =
            tsr_arena_alloc(document->source->scratch, (size_t)cJSON_GetArraySize(samplers), sizeof(cJSON *)),
        .clip = clip,
        .channels = tsr_arena_alloc(&document->model->arena, (size_t)cJSON_GetArraySize(channels),
                                    sizeof(tsr_channel)),
    };
    if (!reader.samplers || !reader.channels) return gltf_fail_memory(document);
    clip->channels = reader.channels;
    cJSON_ArrayForEach(item, samplers) {
        reader.samplers[reader.sampler_count++] = item;
    }
    cJSON_ArrayForEach(item, channels) {
        if (!read_channel(&reader, item)) return false;
    }
    return true;
}

bool tsr_gltf_add_clips(gltf_document *document) {
    const gltf_table *animations = &document->tables[GLTF_ANIMATIONS];
    tsr_model *model = document->model;
    model->clips = tsr_arena_alloc(&model->arena, animations->count, sizeof *model->clips);
    if (!model->clips) return gltf_fail_memory(document);
    for (size_t i = 0, faults = 0; i < animations->count; i++) {
        tsr_clip *clip = &model->clips[model->clip_count++];
        clip->name = "";
        if (read_clip(document, animations->items[i].json, clip)) continue;
        /* Locating a fault searches the whole file, which may not be done without end. */
        if (document->err->status != TSR_ERR_INVALID || ++faults > MOST_FAULTY_CLIPS) return false;
        clip->fault = tsr_arena_text(&model->arena, document->err->message);
        if (!clip->fault) return gltf_fail_memory(document);
    }
    return true;
}
