#include "import/assimp/assimp.h"

#include "base/limit.h"
#include "base/maths.h"
#include "geometry/normals.h"
#include "import/assimp/reader.h"
#include "import/vertex_colors.h"

typedef struct pending_node {
    const struct aiNode *node;
    int parent;
} pending_node;

typedef struct converter {
    assimp_reader reader;
    tsr_arena *arena; /* the model's */
    tsr_error *err;
    tsr_part *parts; /* for each of Assimp's meshes, made when first shown */
    struct {
        const tsr_material *material;
        bool is_read;
    } * materials;
    TSR_LIST(pending_node) pending;
} converter;

/* Copies `width` of each vertex's `stride` floats, if there are any. What is not finite becomes 0. */
static bool copy_values(const converter *c, const void *from, size_t count, size_t stride, size_t width,
                        float **to) {
    if (!from) return true;
    *to = tsr_arena_alloc(c->arena, count, width * sizeof **to);
    if (!*to) return tsr_fail_memory(c->err);
    for (size_t i = 0; i < count * width; i++) {
        const float value = ((const float *)from)[i / width * stride + i % width];
        (*to)[i] = isfinite(value) ? value : 0;
    }
    return true;
}

static bool copy_indices(const converter *c, const struct aiMesh *mesh, tsr_geometry *geometry) {
    const size_t corners = mesh->mNumFaces ? TSR_CLAMP(mesh->mFaces[0].mNumIndices, 1, 3) : 3;
    geometry->type = (tsr_primitive_type)(3 - corners);
    uint32_t *out = geometry->indices = tsr_arena_alloc(c->arena, mesh->mNumFaces, corners * sizeof *out);
    if (!out) return tsr_fail_memory(c->err);
    for (size_t i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (face->mNumIndices != corners) continue;
        for (size_t k = 0; k < corners; k++) {
            const uint32_t vertex = *out++ = face->mIndices[k];
            if (vertex >= mesh->mNumVertices)
                return tsr_fail(c->err, TSR_ERR_INVALID, "a face uses a vertex that is not there");
            const struct aiVector3D p = mesh->mVertices[vertex];
            if (!isfinite((double)p.x + p.y + p.z))
                return tsr_fail(c->err, TSR_ERR_INVALID, "a position is not finite");
        }
        geometry->primitive_count++;
    }
    return true;
}

static bool has_real_normals(const tsr_geometry *geometry) {
    size_t zeros = 0;
    for (size_t i = 0; geometry->normals && i < 3 * (size_t)geometry->vertex_count; i += 3)
        zeros += geometry->normals[i] == 0 && geometry->normals[i + 1] == 0 && geometry->normals[i + 2] == 0;
    return geometry->normals && 2 * zeros < geometry->vertex_count;
}

static bool convert_geometry(const converter *c, const struct aiMesh *mesh, bool wants_colors,
                             tsr_geometry *geometry) {
    const size_t count = geometry->vertex_count = mesh->mNumVertices;
    if (count > TSR_MAX_VERTICES || mesh->mNumFaces > TSR_MAX_PRIMITIVES)
        return tsr_fail(c->err, TSR_ERR_LIMIT, "more than %d vertices or faces in a mesh", TSR_MAX_VERTICES);
    if (!mesh->mVertices) return tsr_fail(c->err, TSR_ERR_INVALID, "a mesh has no vertices");
    if (!copy_indices(c, mesh, geometry) ||
        !copy_values(c, mesh->mVertices, count, 3, 3, &geometry->positions) ||
        !copy_values(c, mesh->mNormals, count, 3, 3, &geometry->normals) ||
        !copy_values(c, wants_colors ? mesh->mColors[0] : NULL, count, 4, 4, &geometry->colors))
        return false;
    if (geometry->colors) tsr_colors_to_linear(geometry->colors, count, 1);
    for (size_t i = 0; geometry->colors && i < count; i++)
        geometry->colors[4 * i + 3] = 1;
    for (int set = 0; set < TSR_UV_SETS; set++) {
        if (!copy_values(c, mesh->mTextureCoords[set], count, 3, 2, &geometry->uvs[set])) return false;
        for (size_t i = 0; geometry->uvs[set] && i < count; i++)
            geometry->uvs[set][2 * i + 1] = 1 - geometry->uvs[set][2 * i + 1];
    }
    /* Blender's stored normals are smooth even where it shades flat. */
    if (has_real_normals(geometry) && !tsr_path_has_extension(c->reader.source->path, "blend")) return true;
    geometry->normals = NULL;
    const tsr_model_options *options = c->reader.source->options;
    return geometry->type != TSR_TRIANGLES ||
           tsr_geometry_add_normals(geometry, options->crease, options->threads, c->arena, c->err);
}

static bool fail_in_file(const converter *c) {
    return tsr_fail_in(c->err, "%s", c->reader.source->path);
}

static bool convert_part(converter *c, const struct aiMesh *mesh, tsr_part *part) {
    const struct aiScene *scene = c->reader.scene;
    const unsigned index = mesh->mMaterialIndex;
    if (index < scene->mNumMaterials) {
        if (!c->materials[index].is_read &&
            !tsr_assimp_material(&c->reader, scene->mMaterials[index], &c->materials[index].material))
            return false;
        c->materials[index].is_read = true;
        part->material = c->materials[index].material;
    }
    part->geometry = tsr_arena_alloc(c->arena, 1, sizeof *part->geometry);
    if (!part->geometry) return tsr_fail_memory(c->err);
    return convert_geometry(c, mesh, !tsr_material_shows_texture(part->material), part->geometry) ||
           fail_in_file(c);
}

static bool add_mesh(converter *c, const struct aiNode *from, tsr_node *node) {
    tsr_mesh *mesh = tsr_arena_alloc(c->arena, 1, sizeof *mesh);
    tsr_part *parts = tsr_arena_alloc(c->arena, from->mNumMeshes, sizeof *parts);
    if (!mesh || !parts) return tsr_fail_memory(c->err);
    *mesh = (tsr_mesh){.name = node->name ? node->name : "", .parts = parts};
    node->mesh = mesh;
    for (size_t i = 0; i < from->mNumMeshes; i++) {
        const unsigned index = from->mMeshes[i];
        if (index >= c->reader.scene->mNumMeshes) continue;
        if (!c->parts[index].geometry && !convert_part(c, c->reader.scene->mMeshes[index], &c->parts[index]))
            return false;
        parts[mesh->part_count++] = c->parts[index];
    }
    return true;
}

static bool add_node(converter *c, pending_node next) {
    const struct aiNode *from = next.node;
    tsr_graph *graph = &c->reader.source->model->graph;
    tsr_node node = tsr_node_defaults();
    node.parent = next.parent;
    node.transform.form = TSR_TRANSFORM_MATRIX;
    node.transform.matrix = tsr_assimp_affine(&from->mTransformation);
    for (int i = 0; i < 12; i++)
        if (!isfinite(node.transform.matrix.m[i / 4][i % 4]))
            return tsr_fail(c->err, TSR_ERR_INVALID, "%s: a node's transform is not finite",
                            c->reader.source->path);
    if (from->mName.length && !(node.name = tsr_arena_text(c->arena, from->mName.data)))
        return tsr_fail_memory(c->err);
    if (from->mNumMeshes && !add_mesh(c, from, &node)) return false;
    if (graph->nodes.count == TSR_MAX_NODES)
        return tsr_fail(c->err, TSR_ERR_LIMIT, "%s: more than %d nodes", c->reader.source->path,
                        TSR_MAX_NODES);
    for (size_t i = from->mNumChildren; i-- > 0;)
        if (!TSR_LIST_PUSH(&c->pending, (pending_node){from->mChildren[i], (int)graph->nodes.count}))
            return tsr_fail_memory(c->err);
    return TSR_LIST_PUSH(&graph->nodes, node) || tsr_fail_memory(c->err);
}

static bool convert(converter *c) {
    const struct aiScene *scene = c->reader.scene;
    c->parts = tsr_arena_alloc(c->reader.source->scratch, scene->mNumMeshes, sizeof *c->parts);
    c->materials = tsr_arena_alloc(c->reader.source->scratch, scene->mNumMaterials, sizeof *c->materials);
    if (!c->parts || !c->materials) return tsr_fail_memory(c->err);
    bool ok = add_node(c, (pending_node){scene->mRootNode, TSR_NONE});
    while (ok && c->pending.count)
        ok = add_node(c, c->pending.items[--c->pending.count]);
    return ok;
}

bool tsr_assimp_read(const tsr_source *source, tsr_model *model, tsr_error *err) {
    converter c = {{source, err, tsr_assimp_library(err)}, &model->arena, err};
    const bool ok = c.reader.library && tsr_assimp_import(&c.reader) ? convert(&c) : fail_in_file(&c);
    if (c.reader.scene) c.reader.library->aiReleaseImport(c.reader.scene);
    tsr_names_free(&c.reader.embedded);
    tsr_texture_set_free(&c.reader.textures);
    tsr_free(c.pending.items);
    return ok;
}
