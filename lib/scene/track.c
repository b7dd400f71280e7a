#include "scene/track.h"

#include <math.h>

/* Rounded to a float as the clip's keys are, so that a key meant for a frame falls on that frame. */
static double clip_time(const tsr_playback *playback, double seconds) {
    const double time = playback->start + playback->speed * seconds, period = playback->period;
    const float rounded = (float)time;
    if (period == 0 || (rounded >= 0 && rounded < period)) return rounded;
    /* The period is rounded too: without the slack, a lap could end one frame late. */
    const double laps = floor(time / period * (1 + 0x1p-23));
    return (float)(time - laps * period);
}

void tsr_tracks_apply(const tsr_track *first, double seconds, void *object) {
    for (const tsr_track *track = first; track; track = track->next) {
        void *field = (char *)object + track->offset;
        double wide[TSR_WIDEST_FLOAT_FIELD];
        tsr_curve_sample(track->curve, track->playback ? clip_time(track->playback, seconds) : seconds,
                         track->storage == TSR_AS_DOUBLES ? field : wide);
        if (track->storage == TSR_AS_FLAG) *(bool *)field = wide[0] != 0;
        if (track->storage == TSR_AS_INTEGER) *(int *)field = (int)floor(wide[0] + 0.5);
        for (size_t i = 0; track->storage == TSR_AS_FLOATS && i < track->curve->width; i++)
            ((float *)field)[i] = (float)wide[i];
    }
}
