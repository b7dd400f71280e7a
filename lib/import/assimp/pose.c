/* Standing a scene as its author saw it. This runs in the child, which may recurse to any depth. */
#include "import/assimp/reader.h"

static tsr_affine to_world(const struct aiNode *node) {
    const tsr_affine own = tsr_assimp_affine(&node->mTransformation);
    if (!node->mParent) return own;
    const tsr_affine parent = to_world(node->mParent);
    return tsr_affine_multiply(&parent, &own);
}

static tsr_affine invert(const tsr_affine *a) {
    const double scale = 1 / tsr_affine_determinant(a);
    tsr_affine inverse;
    for (int i = 0; i < 3; i++) {
        const tsr_vec3 row = tsr_v3_scale(
            tsr_v3_cross(tsr_affine_column(a, (i + 1) % 3), tsr_affine_column(a, (i + 2) % 3)), scale);
        memcpy(inverse.m[i], row.at, sizeof row.at);
        inverse.m[i][3] = -tsr_v3_dot(row, tsr_affine_column(a, 3));
    }
    return inverse;
}

static bool name_nodes(struct aiNode *node, tsr_names *names) {
    tsr_name *name = tsr_names_enter(names, node->mName.data);
    if (name && !name->item) name->item = node;
    bool ok = name != NULL;
    for (unsigned i = 0; ok && i < node->mNumChildren; i++)
        ok = name_nodes(node->mChildren[i], names);
    return ok;
}

typedef struct blend {
    tsr_affine sum;
    double weight;
} blend;

static void add_bone(const struct aiBone *bone, const tsr_affine *joint, blend *blends) {
    const tsr_affine offset = tsr_assimp_affine(&bone->mOffsetMatrix),
                     move = tsr_affine_multiply(joint, &offset);
    for (const struct aiVertexWeight *w = bone->mWeights; w < bone->mWeights + bone->mNumWeights; w++) {
        blends[w->mVertexId].weight += w->mWeight;
        for (int i = 0; i < 12; i++)
            blends[w->mVertexId].sum.m[i / 4][i % 4] += w->mWeight * move.m[i / 4][i % 4];
    }
}

static void move_vector(struct aiVector3D *v, const tsr_affine *by, double scale) {
    const tsr_vec3 moved = tsr_v3_scale(tsr_affine_point(by, tsr_v3(v->x, v->y, v->z)), scale);
    *v = (struct aiVector3D){(float)moved.x, (float)moved.y, (float)moved.z};
}

static bool apply_skin(struct aiMesh *mesh, const struct aiNode *node, const tsr_names *nodes) {
    const tsr_affine world = to_world(node);
    if (!mesh->mNumBones || tsr_affine_determinant(&world) == 0) return true;
    const tsr_affine to_node = invert(&world);
    blend *blends = tsr_alloc_zeroed(mesh->mNumVertices, sizeof *blends);
    if (!blends) return false;
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const tsr_name *name = tsr_names_find(nodes, mesh->mBones[i]->mName.data);
        if (!name) continue;
        const tsr_affine bone = to_world(name->item), joint = tsr_affine_multiply(&to_node, &bone);
        add_bone(mesh->mBones[i], &joint, blends);
    }
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        if (!(blends[i].weight > 0)) continue;
        const tsr_affine turn = tsr_affine_for_normals(&blends[i].sum);
        move_vector(&mesh->mVertices[i], &blends[i].sum, 1 / blends[i].weight);
        if (mesh->mNormals) move_vector(&mesh->mNormals[i], &turn, 1);
    }
    tsr_free(blends);
    mesh->mNumBones = 0;
    return true;
}

static bool apply_skins(const struct aiScene *scene, const struct aiNode *node, const tsr_names *nodes) {
    bool ok = true;
    for (unsigned i = 0; ok && i < node->mNumMeshes; i++)
        ok = apply_skin(scene->mMeshes[node->mMeshes[i]], node, nodes);
    for (unsigned i = 0; ok && i < node->mNumChildren; i++)
        ok = apply_skins(scene, node->mChildren[i], nodes);
    return ok;
}

static int32_t setting(const struct aiMetadata *settings, const char *key, int32_t usual) {
    for (unsigned i = 0; settings && i < settings->mNumProperties; i++)
        if (!strcmp(settings->mKeys[i].data, key) && settings->mValues[i].mType == AI_INT32)
            return *(const int32_t *)settings->mValues[i].mData;
    return usual;
}

/* Assimp turns other formats to +Y up, but not these. */
static void turn_upright(struct aiScene *scene, const char *path) {
    if (!tsr_path_has_extension(path, "3mf") && !tsr_path_has_extension(path, "amf") &&
        !tsr_path_has_extension(path, "blend") && setting(scene->mMetaData, "UpAxis", 1) != 2)
        return;
    const float sign = setting(scene->mMetaData, "UpAxisSign", 1) < 0 ? -1 : 1;
    struct aiMatrix4x4 *m = &scene->mRootNode->mTransformation;
    *m = (struct aiMatrix4x4){m->a1,
                              m->a2,
                              m->a3,
                              m->a4,
                              sign * m->c1,
                              sign * m->c2,
                              sign * m->c3,
                              sign * m->c4,
                              -sign * m->b1,
                              -sign * m->b2,
                              -sign * m->b3,
                              -sign * m->b4,
                              0,
                              0,
                              0,
                              1};
}

bool tsr_assimp_pose(struct aiScene *scene, const char *path) {
    tsr_names nodes = {0};
    const bool ok = name_nodes(scene->mRootNode, &nodes) && apply_skins(scene, scene->mRootNode, &nodes);
    tsr_names_free(&nodes);
    turn_upright(scene, path);
    return ok;
}
