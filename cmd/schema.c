#include "arguments.h"

#include <tessera/schema.h>

static exit_status run(int count, char **words) {
    operand_list none;
    exit_status status;
    if (!read_arguments(&schema_command, NULL, count, words, &none, &status)) return status;
    tsr_error err;
    char *schema = tsr_schema_create(&err);
    if (!schema) run_out_of_memory();
    puts(schema);
    tsr_schema_free(schema);
    return STATUS_OK;
}

const command schema_command = {
    .name = "schema",
    .operands = "",
    .summary = "Print the JSON Schema of scene files",
    .examples = "  tessera schema > scene.schema.json\n",
    .description = "With \"$schema\": \"./scene.schema.json\" in a scene, an editor can complete its keys\n"
                   "and mark mistakes.\n",
    .run = run,
};
