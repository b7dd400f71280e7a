/* The largest inputs accepted. docs/limits.md lists them for users. */
#ifndef TSR_BASE_LIMIT_H
#define TSR_BASE_LIMIT_H

enum {
    TSR_MAX_IMAGE_SIDE = 16384,  /* pixels, of an output, a texture or a shadow map */
    TSR_MAX_RASTER_SIDE = 32768, /* an output's side times its supersampling */
    TSR_MIN_SHADOW_SIDE = 32,    /* room for the filter around the casters */
    TSR_MAX_CASCADES = 4,
    TSR_MAX_JPEG_SCANS = 100,
    TSR_MAX_STROKE_WIDTH = 256, /* pixels, of a line or point */
    TSR_MAX_SUPERSAMPLE = 4,
    TSR_MAX_SAMPLES = 16,
    TSR_MAX_TEXTURE_PROBES = 16,  /* of anisotropic filtering */
    TSR_MAX_DEFOCUS_RADIUS = 160, /* pixels */
    TSR_MAX_STREAK_LENGTH = 512,  /* pixels */
    TSR_MAX_LUT_ENTRIES = 65536,  /* of a 1D look-up table */
    TSR_MAX_LUT_SIDE = 256,       /* of a 3D one */
    TSR_MAX_OVERLAYS = 64,
    TSR_MAX_OVERLAY_TEXT = 4096, /* bytes */
    TSR_MAX_GLYPH_POINTS = 4096,
    TSR_MAX_FRAMES = 1000000,
    TSR_MAX_SHEET_FRAMES = 10000,
    TSR_MAX_NESTING = 256,   /* levels of nodes in a scene file */
    TSR_MAX_NODES = 1 << 24, /* with the nodes of each model counted for each use */
    TSR_MAX_LIGHTS = 4096,
    TSR_MAX_COOKIE_IMAGES = 1024, /* of one light */
    TSR_MAX_DECALS = 4096,
    TSR_MAX_TOON_BANDS = 256,
    TSR_MAX_PARALLAX_STEPS = 256,
    TSR_MAX_MIRROR_PLANES = 16, /* with those of water */
    TSR_MAX_VERTICES = 1 << 29, /* in one geometry */
    TSR_MAX_PRIMITIVES = 1 << 29,
    TSR_MAX_CONCAVE_CORNERS = 8192,      /* of one face */
    TSR_MAX_UNSTORED_ELEMENTS = 1 << 24, /* of a glTF accessor with no buffer view */
    TSR_DRACO_FREE_ELEMENTS = 1 << 20,   /* vertices or triangles in any Draco data, */
    TSR_DRACO_ELEMENTS_PER_BYTE = 1024,  /* and more for its size */
    TSR_MAX_MADE_TRIANGLES = 1 << 26,    /* of one mesh, from patches, a height map or subdivision */
    TSR_MAX_SUBDIVISION = 12,
    TSR_MAX_NURBS_DEGREE = 32,
    TSR_MAX_LOD_LEVELS = 16,
    TSR_MAX_SEGMENTS = 1024,     /* around a built-in shape */
    TSR_ASSIMP_SECONDS = 10,     /* of processor time, for each MiB of a file or part of one */
    TSR_ASSIMP_MEBIBYTES = 2048, /* of memory, and so many more for each MiB of the file: */
    TSR_ASSIMP_MEBIBYTES_PER_MEBIBYTE = 256,
    TSR_MAX_WARNINGS = 50,             /* kept for one scene */
    TSR_MAX_JOINT_SETS = 16,           /* of four joints, for one vertex */
    TSR_MAX_MOTION_BYTES = 2000 << 20, /* of one model's skins, morph targets and clips */
    TSR_MAX_BENT_ITEMS = 1 << 27, /* vertices, triangles and joints of bent meshes, counted for each use */
    TSR_MAX_GLASS_LAYERS = 4,     /* that show through each other */
    TSR_MAX_SECTIONS = 8,
    TSR_MAX_DERIVED_ITEMS = 1 << 27, /* vertices and primitives that lines and sections take, for each use */
    TSR_MAX_CAP_STEPS = 1 << 29,     /* the corners of one cap times the edges that pass beside each */
    TSR_MAX_CAP_CORNERS = 1 << 22,
    TSR_MAX_PARTICLES = 1 << 21, /* alive at once in a scene */
    TSR_MAX_LIFE_STOPS = 64,     /* values over a particle's life */
    TSR_MAX_THREADS = 1024,
    TSR_MAX_PIPED_BYTES = 256 << 20,  /* of a scene or an image from a pipe */
    TSR_MAX_APNG_MEGAPIXELS = 100000, /* in all the frames of one that is read */
};

#endif
