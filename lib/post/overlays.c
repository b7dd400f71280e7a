#include "post/overlays.h"

#include "base/limit.h"
#include "post/lettering.h"

/* From the picture's edge to an overlay with no position, as a share of the picture's shorter side. */
static const double INSET = 0.025;
/* Ems of a text's background, beside it and above it. */
static const double PADDING[2] = {0.4, 0.1};
enum { FEW_PIXELS = 1 << 15 };

/* In whole pixels. It may reach far outside the picture. */
typedef struct area {
    double corner[2], size[2];
} area;

typedef struct sprite {
    tsr_channels picture;
    area box;
    double em;
} sprite;

struct tsr_sprites {
    float linear_of_code[256];
    tsr_lettering lettering;
    sprite items[TSR_MAX_OVERLAYS];
};

typedef struct drawing {
    tsr_sprites *sprites;
    const tsr_output *output;
    const tsr_crew *crew;
    tsr_print print;
    int frame;
    double seconds;
} drawing;

static double alignment_of(const tsr_overlay *overlay, int axis) {
    return (axis ? (int)overlay->anchor / 3 : (int)overlay->anchor % 3) * 0.5;
}

static area place(const tsr_overlay *overlay, const tsr_output *output, double width, double height) {
    const double sides[2] = {output->width, output->height}, inset = INSET * TSR_MIN(sides[0], sides[1]);
    area box = {.size = {TSR_MAX(round(width), 1), TSR_MAX(round(height), 1)}};
    for (int axis = 0; axis < 2; axis++) {
        const double alignment = alignment_of(overlay, axis),
                     at = isnan(overlay->position[axis]) ? inset + alignment * (sides[axis] - 2 * inset)
                                                         : overlay->position[axis] * sides[axis];
        box.corner[axis] = floor(at - alignment * box.size[axis] + 0.5);
    }
    return box;
}

static tsr_rect within_picture(area box, const tsr_output *output) {
    const int left = (int)TSR_CLAMP(box.corner[0], 0, output->width),
              top = (int)TSR_CLAMP(box.corner[1], 0, output->height);
    return (tsr_rect){left, top, (int)TSR_CLAMP(box.corner[0] + box.size[0], 0, output->width) - left,
                      (int)TSR_CLAMP(box.corner[1] + box.size[1], 0, output->height) - top};
}

static void lay(const drawing *self, tsr_rect rect, const tsr_channels *picture, const float color[3],
                float opacity) {
    opacity = TSR_CLAMP(opacity, 0, 1);
    const tsr_ink ink = {rect,
                         picture,
                         {color[0] * opacity, color[1] * opacity, color[2] * opacity, opacity},
                         self->sprites->linear_of_code,
                         self->print,
                         self->output->width};
#pragma omp parallel for num_threads(self->crew->threads) if (rect.width * rect.height > FEW_PIXELS)
    for (int y = 0; y < rect.height; y++)
        self->crew->kernels->lay_ink(&ink, y);
}

/* Notes the sprite's new place, and tells whether it was there already. */
static bool is_drawn_at(sprite *kept, area box, double em) {
    const bool is_same =
        tsr_same_bits(&kept->box, &box, sizeof box) && kept->em == em && kept->picture.memory;
    kept->box = box;
    kept->em = em;
    return is_same;
}

static bool draw_text(const drawing *self, const tsr_overlay *overlay, sprite *kept) {
    tsr_lettering *lettering = &self->sprites->lettering;
    if (!tsr_set_text(lettering, overlay->text, alignment_of(overlay, 0), self->frame, self->seconds))
        return false;
    const double em = TSR_MAX(overlay->size, 0) * self->output->height, padded = overlay->background[3] * em;
    const area box = place(overlay, self->output, lettering->size[0] * em + 2 * PADDING[0] * padded,
                           lettering->size[1] * em + 2 * PADDING[1] * padded);
    if (padded > 0)
        lay(self, within_picture(box, self->output), NULL, overlay->background,
            overlay->opacity * overlay->background_opacity);
    double corner[2];
    area inked;
    for (int axis = 0; axis < 2; axis++) {
        corner[axis] = box.corner[axis] + round(PADDING[axis] * padded);
        inked.corner[axis] = floor(corner[axis] + lettering->least[axis] * em) - 1;
        inked.size[axis] = ceil(corner[axis] + lettering->most[axis] * em) + 1 - inked.corner[axis];
    }
    const tsr_rect rect = within_picture(inked, self->output);
    if (!rect.width || !rect.height) return true;
    if (!is_drawn_at(kept, box, em) || overlay->text->has_numbers) {
        if (!tsr_channels_reserve(&kept->picture, rect.width, rect.height, 1)) return false;
        tsr_draw_lettering(lettering, (double[]){corner[0] - rect.x, corner[1] - rect.y}, em, &kept->picture);
    }
    lay(self, rect, &kept->picture, overlay->color, overlay->opacity);
    return true;
}

/* A tent filter as wide as a texel or a pixel, whichever is wider. So at its own size an image is as it was.
 */
typedef struct tent {
    int first, last;
    float middle, steepness;
} tent;

static tent tent_at(area box, int axis, int pixel, int texels) {
    const double scale = texels / box.size[axis], reach = TSR_MAX(scale, 1),
                 middle = (pixel + 0.5 - box.corner[axis]) * scale - 0.5;
    return (tent){(int)TSR_MAX(floor(middle - reach) + 1, 0),
                  (int)TSR_MIN(ceil(middle + reach) - 1, texels - 1), (float)middle, (float)(1 / reach)};
}

static float tent_weight(tent filter, int texel) {
    return TSR_MAX(1 - fabsf((float)texel - filter.middle) * filter.steepness, 0);
}

static quad filter_image(const tsr_image *image, tent across, tent down, const float *linear) {
    quad sum = {0};
    float total = 0;
    for (int y = down.first; y <= down.last; y++) {
        const float row_weight = tent_weight(down, y);
        for (int x = across.first; x <= across.last; x++) {
            const uint8_t *texel = image->pixels + 4 * ((size_t)y * (size_t)image->width + (size_t)x);
            const float weight = tent_weight(across, x) * row_weight;
            sum += (quad){linear[texel[0]], linear[texel[1]], linear[texel[2]], 1} *
                   ((float)texel[3] / 255 * weight);
            total += weight;
        }
    }
    return sum / total;
}

static bool draw_image(const drawing *self, const tsr_overlay *overlay, sprite *kept) {
    const tsr_image *image = &overlay->image;
    const double height = isnan(overlay->size) ? image->height : overlay->size * self->output->height;
    const area box = place(overlay, self->output, height * image->width / image->height, height);
    const tsr_rect rect = within_picture(box, self->output);
    if (!rect.width || !rect.height || height <= 0) return true;
    const tsr_channels *picture = &kept->picture;
    if (!is_drawn_at(kept, box, 0)) {
        if (!tsr_channels_reserve(&kept->picture, rect.width, rect.height, 4)) return false;
#pragma omp parallel for num_threads(self->crew->threads)
        for (int y = 0; y < rect.height; y++) {
            const tent down = tent_at(box, 1, rect.y + y, image->height);
            for (int x = 0; x < rect.width; x++) {
                const quad color = filter_image(image, tent_at(box, 0, rect.x + x, image->width), down,
                                                self->sprites->linear_of_code);
                for (int c = 0; c < 4; c++)
                    tsr_channels_at(picture, x, y)[c * picture->step] = color[c];
            }
        }
    }
    lay(self, rect, picture, overlay->color, overlay->opacity);
    return true;
}

bool tsr_draw_overlays(tsr_sprites **sprites, const tsr_scene *scene, int frame, tsr_print print,
                       const tsr_crew *crew) {
    if (!*sprites) {
        *sprites = tsr_alloc_zeroed(1, sizeof **sprites);
        if (!*sprites) return false;
        for (int code = 0; code < 256; code++)
            (*sprites)->linear_of_code[code] = (float)tsr_srgb_to_linear(code / 255.0);
    }
    const drawing self = {*sprites, &scene->output, crew,
                          print,    frame,          tsr_animation_seconds(&scene->animation, frame)};
    for (size_t i = 0; i < scene->overlays->count; i++) {
        tsr_overlay overlay = scene->overlays->items[i];
        tsr_tracks_apply(overlay.tracks, self.seconds, &overlay);
        if (!(overlay.text ? draw_text : draw_image)(&self, &overlay, &(*sprites)->items[i])) return false;
    }
    return true;
}

void tsr_sprites_free(tsr_sprites *sprites) {
    if (!sprites) return;
    for (int i = 0; i < TSR_MAX_OVERLAYS; i++)
        tsr_free(sprites->items[i].picture.memory);
    tsr_free(sprites->lettering.glyphs.items);
    tsr_free(sprites);
}
