/* Integrates the specular and sheen lobes over the hemisphere, on a regular grid. */
#include "baked/makers.h"
#include "base/linear.h"
#include "base/maths.h"

enum { STEPS = 32 };

/* Half a turn is enough, by symmetry. */
typedef struct half_turn {
    double cosine[STEPS], sine[STEPS];
} half_turn;

static double masking_root(double cosine, double alpha) {
    return sqrt(alpha * alpha + (1 - alpha * alpha) * cosine * cosine);
}

/* Draws the normals that the eye sees (Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with
 * Spherical Caps"), which leaves only the shadowing of the light to weigh them by. The BRDF of glTF takes
 * that as independent of the eye's masking. */
static void integrate_ggx(tsr_vec3 V, double alpha, bool is_independent, const half_turn *turn,
                          float albedo[2]) {
    const tsr_vec3 stretched = tsr_v3_unit(tsr_v3(V.x * alpha, 0, V.z));
    double total = 0, edge = 0;
    for (int i = 0; i < STEPS; i++) {
        const double z = (i + 0.5) / STEPS * (1 + stretched.z) - stretched.z, radius = sqrt(1 - z * z);
        for (int j = 0; j < STEPS; j++) {
            const tsr_vec3 H = tsr_v3_unit(tsr_v3((radius * turn->cosine[j] + stretched.x) * alpha,
                                                  radius * turn->sine[j] * alpha, z + stretched.z));
            const double VoH = tsr_v3_dot(V, H), NoL = TSR_MAX(2 * VoH * H.z - V.z, 0), grazing = 1 - VoH;
            const double view = masking_root(V.z, alpha), light = masking_root(NoL, alpha);
            const double weight =
                is_independent ? 2 * NoL / (NoL + light) : NoL * (V.z + view) / (NoL * view + V.z * light);
            total += weight;
            edge += weight * grazing * grazing * grazing * grazing * grazing;
        }
    }
    albedo[0] = (float)(total / (STEPS * STEPS));
    albedo[1] = (float)(edge / (STEPS * STEPS));
}

/* The lobe of shade/finish.c. */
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

void tsr_make_albedo_tables(tsr_albedo_table *specular, tsr_albedo_table *direct, tsr_albedo_table *sheen) {
    half_turn turn;
    for (int i = 0; i < STEPS; i++) {
        turn.cosine[i] = tsr_cos_degrees(180 * (i + 0.5) / STEPS);
        turn.sine[i] = tsr_sin_degrees(180 * (i + 0.5) / STEPS);
    }
    for (int row = 0; row <= TSR_ALBEDO_ROWS; row++) {
        const double roughness = TSR_MAX((double)row / TSR_ALBEDO_ROWS, TSR_LEAST_ROUGHNESS),
                     fibres = TSR_MAX(roughness, TSR_LEAST_SHEEN_ROUGHNESS);
        for (int column = 0; column <= TSR_ALBEDO_COLUMNS; column++) {
            const double NoV = TSR_MAX((double)column / TSR_ALBEDO_COLUMNS, 0.01);
            const tsr_vec3 V = tsr_v3(sqrt(1 - NoV * NoV), 0, NoV);
            integrate_ggx(V, roughness * roughness, false, &turn, specular->entries[row][column]);
            integrate_ggx(V, roughness * roughness, true, &turn, direct->entries[row][column]);
            sheen->entries[row][column][0] = integrate_sheen(V, fibres * fibres, &turn);
        }
    }
}
