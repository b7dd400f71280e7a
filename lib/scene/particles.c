#include "scene/particles.h"

#include "base/maths.h"

/* A moving node is looked up at fixed times, and taken to move evenly between them. */
enum { PLACES_PER_FRAME = 4, MOST_PLACES_PER_LIFE = 1024 };
enum { AGES_MEASURED = 16 };
static const double LOG2_E = 1.4426950408889634;

typedef struct emission {
    const tsr_emitter *emitter;
    double now;
    tsr_affine aim; /* from +Z to the velocity's direction */
    double speed, spread_cosine;
    tsr_affine *places; /* of the node, `step` seconds apart from number `first_place` on */
    size_t place_count;
    double step, first_place;
    tsr_affine carrying; /* from a point of the node to its velocity, if the particles are attached */
} emission;

/* Steele et al. 2014, "Fast Splittable Pseudorandom Number Generators". */
static uint64_t next_bits(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return bits ^ bits >> 31;
}

/* From 0 to 1. */
static double next_share(uint64_t *state) {
    return (double)(int64_t)(next_bits(state) >> 11) * 0x1p-53;
}

static double vary(double value, double variation, uint64_t *state) {
    return value * (1 + variation * (2 * next_share(state) - 1));
}

static uint64_t state_of_particle(const tsr_emitter *emitter, int64_t number, bool is_of_burst) {
    uint64_t state = 2 * (uint64_t)emitter->seed + is_of_burst;
    state = next_bits(&state) ^ (uint64_t)number;
    return next_bits(&state);
}

static double longest_life(const tsr_emitter *emitter) {
    return emitter->life * (1 + emitter->life_variation);
}

double tsr_most_particles(const tsr_emitter *emitter) {
    return emitter->burst + emitter->rate * TSR_MIN(longest_life(emitter), emitter->stop - emitter->start);
}

static float over_life(const tsr_over_life *stops, int width, int channel, double share) {
    if (!stops->count) return 1;
    const double place = share * (stops->count - 1);
    const int before = (int)place, after = TSR_MIN(before + 1, stops->count - 1);
    const float from = stops->values[width * before + channel], to = stops->values[width * after + channel];
    return (float)(from + (to - from) * (place - before));
}

/* What the first velocity and gravity are multiplied by: the solution of x'' = gravity - drag * x'. */
typedef struct flight {
    double coasting, falling;
} flight;

static flight flight_after(double drag, double age) {
    if (drag * age < 1e-5) return (flight){age, age * age / 2};
    const double coasting = (1 - tsr_exp2(-LOG2_E * TSR_MIN(drag * age, 100))) / drag;
    return (flight){coasting, (age - coasting) / drag};
}

static double mean_scale(const tsr_affine *to_world) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++)
        sum += tsr_v3_length(tsr_affine_column(to_world, axis));
    return sum / 3;
}

static tsr_affine place_at(const emission *e, double seconds) {
    if (e->place_count == 1) return e->places[0];
    const double at = TSR_CLAMP(seconds / e->step - e->first_place, 0, (double)e->place_count - 1);
    const size_t before = TSR_MIN((size_t)at, e->place_count - 2);
    tsr_affine place = e->places[before];
    for (int i = 0; i < 12; i++) {
        double *value = &place.m[i / 4][i % 4];
        *value += (e->places[before + 1].m[i / 4][i % 4] - *value) * (at - (double)before);
    }
    return place;
}

/* Evenly among the directions within the cone. */
static tsr_vec3 choose_velocity(const emission *e, uint64_t *state) {
    const double along = 1 - next_share(state) * (1 - e->spread_cosine), degrees = 360 * next_share(state);
    const double across = sqrt(TSR_MAX(1 - along * along, 0));
    const tsr_vec3 way = tsr_v3(across * tsr_cos_degrees(degrees), across * tsr_sin_degrees(degrees), along);
    return tsr_v3_scale(tsr_affine_direction(&e->aim, way),
                        vary(e->speed, e->emitter->speed_variation, state));
}

/* False if it is not to be seen now. */
static bool find_particle(const emission *e, double birth, uint64_t *state, tsr_particle *particle) {
    const tsr_emitter *emitter = e->emitter;
    const double age = e->now - birth, life = vary(emitter->life, emitter->life_variation, state);
    if (!(age >= 0 && age < life)) return false;
    const flight flown = flight_after(emitter->drag, age);
    const tsr_vec3 launch = choose_velocity(e, state);
    tsr_vec3 own = tsr_v3_scale(launch, flown.coasting);
    for (int axis = 0; axis < 3; axis++)
        own.at[axis] += emitter->extent.at[axis] * (next_share(state) - 0.5);
    const tsr_affine place = place_at(e, birth);
    particle->position =
        tsr_v3_add(tsr_affine_point(&place, own), tsr_v3_scale(emitter->gravity, flown.falling));
    const tsr_vec3 coasting =
        tsr_v3_scale(tsr_affine_direction(&place, launch), 1 - emitter->drag * flown.coasting);
    particle->velocity = tsr_v3_add(tsr_v3_add(coasting, tsr_v3_scale(emitter->gravity, flown.coasting)),
                                    tsr_affine_point(&e->carrying, own));
    const double size = vary(emitter->size, emitter->size_variation, state) * mean_scale(&place) *
                        over_life(&emitter->sizes, 1, 0, age / life);
    particle->size = (float)TSR_MIN(size, TSR_LARGEST_COORDINATE);
    particle->degrees = 0;
    if (emitter->spin != 0) {
        const double first = 360 * next_share(state);
        particle->degrees = (float)fmod(first + (next_bits(state) % 2 ? age : -age) * emitter->spin, 360);
    }
    for (int c = 0; c < 3; c++)
        particle->color[c] = over_life(&emitter->colors, 3, c, age / life);
    particle->color[3] = over_life(&emitter->opacities, 1, 0, age / life);
    return particle->size > 0 && particle->color[3] > 0;
}

static bool look_up_places(emission *e, int node, const tsr_scene *scene, const tsr_places *places,
                           double frame) {
    const bool leaves_trail = places->levels[node] && !e->emitter->is_attached;
    const double fps = scene->animation.fps, life = longest_life(e->emitter);
    e->step = TSR_MAX(1 / (PLACES_PER_FRAME * fps), life / MOST_PLACES_PER_LIFE);
    e->first_place = floor((e->now - life) / e->step);
    e->place_count = leaves_trail ? (size_t)(life / e->step) + 3 : 1;
    e->places = tsr_alloc(e->place_count, sizeof *e->places);
    if (!e->places) return false;
    e->places[0] = places->to_world[node];
    for (size_t i = 0; leaves_trail && i < e->place_count; i++) {
        const double seconds = (e->first_place + (double)i) * e->step;
        e->places[i] = tsr_node_to_world(scene, node, frame + (seconds - e->now) * fps, seconds);
    }
    return true;
}

static tsr_affine velocity_of_node(int node, const tsr_scene *scene, const tsr_places *places, double frame,
                                   double now) {
    const double moment = 1.0 / 32, seconds = moment / scene->animation.fps;
    tsr_affine velocity = tsr_node_to_world(scene, node, frame + moment, now + seconds);
    for (int i = 0; i < 12; i++)
        velocity.m[i / 4][i % 4] =
            (velocity.m[i / 4][i % 4] - places->to_world[node].m[i / 4][i % 4]) / seconds;
    return velocity;
}

/* Particle n is born at a random time within the n-th interval. */
static bool emit(const emission *e, tsr_particles *particles, tsr_error *err) {
    const tsr_emitter *emitter = e->emitter;
    const double epoch = isinf(emitter->start) ? 0 : emitter->start, life = longest_life(emitter);
    const double first = floor((TSR_MAX(e->now - life, emitter->start) - epoch) * emitter->rate),
                 last = floor((TSR_MIN(e->now, emitter->stop) - epoch) * emitter->rate);
    const bool flows = emitter->rate > 0 && first <= last;
    if (flows && !(fabs(first) < 0x1p44 && fabs(last) < 0x1p44))
        return tsr_fail(err, TSR_ERR_LIMIT, "an emitter has made more than 2^44 particles by %g s", e->now);
    const int64_t burst = e->now >= epoch && e->now - epoch < life ? emitter->burst : 0,
                  count = burst + (flows ? (int64_t)(last - first) + 1 : 0);
    if (!TSR_LIST_RESERVE(particles, (size_t)count)) return tsr_fail_memory(err);
    for (int64_t i = 0; i < count; i++) {
        const int64_t number = i < burst ? i : (int64_t)first + i - burst;
        uint64_t state = state_of_particle(emitter, number, i < burst);
        const double birth =
            i < burst ? epoch : epoch + ((double)number + next_share(&state)) / emitter->rate;
        if (i < burst || birth < emitter->stop)
            particles->count += find_particle(e, birth, &state, &particles->items[particles->count]);
    }
    return true;
}

bool tsr_find_particles(const tsr_sprites *sprites, const tsr_scene *scene, const tsr_places *places,
                        double frame, tsr_particles *particles, tsr_error *err) {
    const tsr_emitter *emitter = sprites->emitter;
    emission e = {emitter, tsr_animation_seconds(&scene->animation, frame), tsr_affine_identity(),
                  tsr_v3_length(emitter->velocity), tsr_cos_degrees(emitter->spread)};
    if (e.speed > 0)
        e.aim = tsr_look_along(tsr_v3(0, 0, 0), tsr_v3_scale(emitter->velocity, -1), tsr_v3(0, 1, 0));
    if (emitter->is_attached && places->levels[sprites->node])
        e.carrying = velocity_of_node(sprites->node, scene, places, frame, e.now);
    const bool ok = look_up_places(&e, sprites->node, scene, places, frame) ? emit(&e, particles, err)
                                                                            : tsr_fail_memory(err);
    tsr_free(e.places);
    return ok;
}

/* The greatest dot product of a direction in the node's space with a first velocity. */
static double fastest_along(const tsr_emitter *emitter, tsr_vec3 direction) {
    const double between = tsr_atan2_degrees(tsr_v3_length(tsr_v3_cross(direction, emitter->velocity)),
                                             tsr_v3_dot(direction, emitter->velocity));
    const double typical = tsr_v3_length(direction) * tsr_v3_length(emitter->velocity) *
                           tsr_cos_degrees(TSR_MAX(between - emitter->spread, 0));
    return typical + fabs(typical) * emitter->speed_variation;
}

double tsr_particles_reach(const tsr_emitter *emitter, const tsr_affine *to_world, tsr_vec3 direction) {
    tsr_vec3 own;
    double at_birth = tsr_v3_dot(direction, tsr_affine_column(to_world, 3)), farthest = -INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        own.at[axis] = tsr_v3_dot(direction, tsr_affine_column(to_world, axis));
        at_birth += fabs(own.at[axis]) * emitter->extent.at[axis] / 2;
    }
    const double fastest = fastest_along(emitter, own);
    const double radius =
        emitter->size * (1 + emitter->size_variation) / 2 * mean_scale(to_world) * tsr_v3_length(direction);
    for (int i = 0; i <= AGES_MEASURED; i++) {
        const double share = (double)i / AGES_MEASURED;
        const flight flown = flight_after(emitter->drag, share * longest_life(emitter));
        const double reach = fastest * flown.coasting +
                             tsr_v3_dot(direction, emitter->gravity) * flown.falling +
                             radius * over_life(&emitter->sizes, 1, 0, share);
        farthest = TSR_MAX(reach, farthest);
    }
    return at_birth + farthest;
}
