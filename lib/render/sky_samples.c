#include "render/sky_samples.h"

#include "base/maths.h"
#include "image/panorama.h"
#include "render/plan_view.h"

/* Blurred a little, which keeps a sun in its place and the level small. */
enum { LEVEL = 1, EVEN_WIDTH = 128, MOST_WIDTH = 512 };

static double radiance_at(const tsr_hdr_levels *panorama, int x, int y) {
    if (!panorama) return 1;
    const quad texel = panorama->texels[tsr_hdr_row(panorama, LEVEL, y) + (size_t)x];
    return (double)texel[0] + texel[1] + texel[2] + 1e-20;
}

/* Where in the weights this share of their total is reached. */
static double place_of_share(const double *weights, int count, double total, double share) {
    double left = share * total;
    int i = 0;
    for (; i + 1 < count && left >= weights[i]; i++)
        left -= weights[i];
    return i + TSR_CLAMP(left / weights[i], 0, 0.999);
}

void tsr_sample_sky(const tsr_hdr_levels *panorama, tsr_sky_sample *samples, int count) {
    const int width = panorama ? TSR_MIN(panorama->widths[LEVEL], MOST_WIDTH) : EVEN_WIDTH, rows = width / 4;
    double row_light[MOST_WIDTH / 4] = {0}, row_sums[MOST_WIDTH / 4] = {0}, total = 0;
    for (int y = 0; y < rows; y++) {
        for (int x = 0; x < width; x++)
            row_sums[y] += radiance_at(panorama, x, y);
        /* The solid angle times the cosine. */
        row_light[y] = row_sums[y] * tsr_sin_degrees(180 * (y + 0.5) / rows) / 2;
        total += row_light[y];
    }
    for (int i = 0; i < count; i++) {
        const double y = place_of_share(row_light, rows, total, (i + 0.5) / count);
        double row[MOST_WIDTH] = {0};
        for (int x = 0; x < width; x++)
            row[x] = radiance_at(panorama, x, (int)y);
        const double x = place_of_share(row, width, row_sums[(int)y], fmod(0.1 + i * TSR_GOLDEN_TURN, 1));
        const tsr_vec3 toward = tsr_panorama_direction(x / width, y / rows / 2);
        const double texels = total / (count * row[(int)x] * toward.y);
        samples[i] = (tsr_sky_sample){toward, TSR_MIN(2 * TSR_PI / width * sqrt(texels), 0.5)};
    }
}
