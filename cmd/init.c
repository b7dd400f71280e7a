#include "arguments.h"

#include <string.h>
#include <strings.h>
#include <tessera/paths.h>
#include <tessera/save.h>

/* It has no comments, so that any tool for JSON can read it. */
static const char STARTER[] =
    "{\n"
    "  \"output\": {\"width\": 1280, \"height\": 720, \"background\": \"#e9e6e1\", \"tonemap\": \"neutral\", \"quality\": \"high\"},\n"
    "  \"cameras\": {\"main\": {\"position\": [2.5, 2.2, 6], \"target\": [0, 0.5, 0], \"fov\": 24}},\n"
    "  \"environment\": {\"intensity\": 1.5},\n"
    "  \"lights\": {\n"
    "    \"sun\": {\"type\": \"directional\", \"direction\": [0.4, -1, -0.4], \"intensity\": 0.7, \"angular_size\": 10, \"shadow\": true}\n"
    "  },\n"
    "  \"ground\": true,\n"
    "  \"materials\": {\n"
    "    \"clay\": {\"color\": \"#d9603b\", \"roughness\": 0.7},\n"
    "    \"glaze\": {\"color\": \"#1f6fb5\", \"roughness\": 0.3, \"clearcoat\": 1},\n"
    "    \"brass\": {\"color\": \"#f0c674\", \"metallic\": 1, \"roughness\": 0.25}\n"
    "  },\n"
    "  \"meshes\": {\n"
    "    \"box\": {\"shape\": \"box\"},\n"
    "    \"ball\": {\"shape\": \"sphere\", \"segments\": 96},\n"
    "    \"ring\": {\"shape\": \"torus\", \"radius\": 0.5, \"tube_radius\": 0.17, \"segments\": 96}\n"
    "  },\n"
    "  \"nodes\": [\n"
    "    {\"name\": \"box\", \"mesh\": \"box\", \"material\": \"clay\", \"translation\": [-1.2, 0.5, 0], \"rotation\": [0, -15, 0]},\n"
    "    {\"name\": \"ball\", \"mesh\": \"ball\", \"material\": \"glaze\", \"translation\": [0.2, 0.5, 0.6]},\n"
    "    {\"name\": \"ring\", \"mesh\": \"ring\", \"material\": \"brass\", \"translation\": [1.2, 0.67, -0.6], \"rotation\": [90, 0, 0]}\n"
    "  ]\n"
    "}\n";

/* NULL, after a message, if render would not take the name for a scene's. */
static const char *scene_path(const char *given) {
    const char *ending = strrchr(given, '.');
    if (given[0] && given[strlen(given) - 1] == '/') return lasting_text("%sscene.json", given);
    if (tsr_is_folder(given)) return lasting_text("%s/scene.json", given);
    if (ending && strcasecmp(ending, ".json") == 0) return given;
    print_error("\"%s\": expected a name that ends in .json, or a folder that ends in /", given);
    return NULL;
}

static exit_status write_starter(const char *path) {
    tsr_error err;
    if (!tsr_save_new_file(path, STARTER, strlen(STARTER), &err)) {
        print_error("%s", err.message);
        return STATUS_TROUBLE;
    }
    const char *word = shell_word(path[0] == '-' ? lasting_text("./%s", path) : path);
    print_line(stderr, "Wrote %s. To draw it: tessera render %s", path, word);
    return STATUS_OK;
}

static exit_status run(int count, char **words) {
    operand_list paths;
    exit_status status;
    if (!read_arguments(&init_command, NULL, count, words, &paths, &status)) return status;
    if (paths.count > 1) {
        print_error("init writes one file, not %zu", paths.count);
        return STATUS_TROUBLE;
    }
    const char *given = paths.count ? paths.items[0] : "scene.json";
    if (tsr_is_standard_output(given)) {
        fputs(STARTER, stdout);
        return STATUS_OK;
    }
    const char *path = scene_path(given);
    return path ? write_starter(path) : STATUS_TROUBLE;
}

const command init_command = {
    .name = "init",
    .operands = "[FILE]",
    .summary = "Write a scene to start from",
    .examples = "  tessera init && tessera render scene.json\n"
                "  tessera init scenes/first.json\n"
                "  tessera init - | tessera render - --turntable 60 -o loop.gif\n",
    .description = "FILE is scene.json by default. It may be a folder to put that in, or - for standard\n"
                   "output. A file that exists is never replaced.\n",
    .run = run,
};
