#include "render/format/format.h"

static const tsr_format_info *const FORMATS[TSR_FORMAT_COUNT] = {
    [TSR_FORMAT_PNG] = &tsr_png_format,         [TSR_FORMAT_RAW] = &tsr_raw_format,
    [TSR_FORMAT_APNG] = &tsr_apng_format,       [TSR_FORMAT_GIF] = &tsr_gif_format,
    [TSR_FORMAT_Y4M] = &tsr_y4m_format,         [TSR_FORMAT_SHEET] = &tsr_sheet_format,
    [TSR_FORMAT_DEPTH] = &tsr_depth_format,     [TSR_FORMAT_PFM] = &tsr_pfm_format,
    [TSR_FORMAT_NORMALS] = &tsr_normals_format, [TSR_FORMAT_IDS] = &tsr_ids_format,
    [TSR_FORMAT_HDR] = &tsr_hdr_format,
};

const tsr_format_info *tsr_format_info_of(tsr_format format) {
    return FORMATS[format];
}

const char *tsr_format_name(tsr_format format) {
    return FORMATS[format]->name;
}

tsr_format tsr_format_for_path(const char *path) {
    for (tsr_format format = 0; format < TSR_FORMAT_COUNT; format++)
        if (tsr_path_has_extension(path, FORMATS[format]->extension)) return format;
    return TSR_FORMAT_PNG;
}
