/* Integrates the specular and sheen lobes over the hemisphere, on a regular grid. */
#include "baked/makers.h"
#include "base/linear.h"
#include "base/maths.h"

enum { STEPS = 48 };

/* Half a turn is enough, by symmetry. */
typedef struct half_turn {
    double cosine[STEPS], sine[STEPS];
} half_turn;

static double masking_root(double cosine, double alpha) {
    return sqrt(alpha * alpha + (1 - alpha * alpha) * cosine * cosine);
}

/* Draws the normals that the eye sees (Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with
 * Spherical Caps"), which leaves only the shadowing of the light to weigh them by. */
static void integrate_ggx(tsr_vec3 V, double alpha, const half_turn *turn, quad *albedo) {
    const tsr_vec3 stretched = tsr_v3_unit(tsr_v3(V.x * alpha, 0, V.z));
    double total = 0, edge = 0;
    for (int i = 0; i < STEPS; i++) {
        const double z = (i + 0.5) / STEPS * (1 + stretched.z) - stretched.z, radius = sqrt(1 - z * z);
        for (int j = 0; j < STEPS; j++) {
            const tsr_vec3 H = tsr_v3_unit(tsr_v3((radius * turn->cosine[j] + stretched.x) * alpha,
                                                  radius * turn->sine[j] * alpha, z + stretched.z));
            const double VoH = tsr_v3_dot(V, H), NoL = TSR_MAX(2 * VoH * H.z - V.z, 0), grazing = 1 - VoH;
            const double view = masking_root(V.z, alpha),
                         weight = NoL * (V.z + view) / (NoL * view + V.z * masking_root(NoL, alpha));
            total += weight;
            edge += weight * grazing * grazing * grazing * grazing * grazing;
        }
    }
    (*albedo)[TSR_ALBEDO_GGX] = (float)(total / (STEPS * STEPS));
    (*albedo)[TSR_ALBEDO_EDGE] = (float)(edge / (STEPS * STEPS));
}

/* The lobe of shade/layers.c. */
static float integrate_sheen(tsr_vec3 V, double alpha, const half_turn *turn) {
    double total = 0;
    for (int i = 0; i < STEPS; i++) {
        const double NoL = (i + 0.5) / STEPS, radius = sqrt(1 - NoL * NoL);
        for (int j = 0; j < STEPS; j += 2) {
            const double LoV = radius * 0.5 * (turn->cosine[j] + turn->cosine[j + 1]) * V.x + NoL * V.z;
            const double sine_squared = 1 - (NoL + V.z) * (NoL + V.z) / (2 + 2 * LoV);
            total +=
                (2 + 1 / alpha) * tsr_pow(sine_squared, 0.5 / alpha) / (4 * (NoL + V.z - NoL * V.z)) * NoL;
        }
    }
    return (float)TSR_MIN(total / (0.5 * STEPS * STEPS), 1);
}

tsr_hdr_levels *tsr_make_albedo_table(void) {
    const int side = TSR_ALBEDO_SIDE;
    tsr_hdr_levels *table = tsr_hdr_levels_create(1, &side, &side);
    if (!table) return NULL;
    half_turn turn;
    for (int i = 0; i < STEPS; i++) {
        turn.cosine[i] = tsr_cos_degrees(180 * (i + 0.5) / STEPS);
        turn.sine[i] = tsr_sin_degrees(180 * (i + 0.5) / STEPS);
    }
    for (int y = 0; y < side; y++) {
        const double roughness = TSR_MAX(y / (side - 1.0), TSR_LEAST_ROUGHNESS),
                     sheen = TSR_MAX(roughness, TSR_LEAST_SHEEN_ROUGHNESS);
        for (int x = 0; x < side; x++) {
            const double NoV = TSR_MAX(x / (side - 1.0), 0.01);
            const tsr_vec3 V = tsr_v3(sqrt(1 - NoV * NoV), 0, NoV);
            quad albedo = {0};
            integrate_ggx(V, roughness * roughness, &turn, &albedo);
            albedo[TSR_ALBEDO_SHEEN] = integrate_sheen(V, sheen * sheen, &turn);
            table->texels[tsr_hdr_row(table, 0, y) + (size_t)x] = albedo;
        }
    }
    tsr_hdr_fill_apron(table, 0, false);
    return table;
}
