/* On a damaged file Assimp may crash, loop or take all memory. So it parses in a child process with limits,
 * which hands back the checked scene in Assimp's own dump format. */
#include "import/assimp/files.h"
#include "import/assimp/reader.h"

#include "base/budget.h"
#include "base/limit.h"

#include <assimp/postprocess.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* A reply holds the paths that were read, the names of embedded images, the dump, and last of all this. */
typedef struct summary {
    tsr_error err, complaint;
    size_t path_count, name_count;
    uint64_t seal;
} summary;

static const uint64_t SEAL = 0x7e55e7a0d0d0feedu;

/* A child that was forked while another thread was inside Assimp could wait for ever on one of its locks. */
static pthread_mutex_t outside_assimp = PTHREAD_MUTEX_INITIALIZER;

static void lower_limit(int resource, rlim_t most) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) || limit.rlim_cur <= most) return;
    limit.rlim_cur = most;
    setrlimit(resource, &limit);
}

static void confine(size_t file_size) {
    const size_t mebibytes = file_size >> 20;
    const size_t allowed = (TSR_ASSIMP_MEBIBYTES + TSR_ASSIMP_MEBIBYTES_PER_MEBIBYTE * mebibytes) << 20,
                 room = (size_t)tsr_budget_room();
    char pages[32] = "";
    if (read(open("/proc/self/statm", O_RDONLY), pages, sizeof pages - 1) > 0)
        lower_limit(RLIMIT_AS,
                    strtoul(pages, NULL, 10) * (size_t)getpagesize() + (allowed < room ? allowed : room));
    lower_limit(RLIMIT_CPU, TSR_ASSIMP_SECONDS * (1 + mebibytes));
    lower_limit(RLIMIT_CORE, 0);
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
}

/* Assimp logs what it passes over, and goes on. */
static void keep_first_complaint(const char *line, char *summary_address) {
    tsr_error *complaint = &((summary *)summary_address)->complaint;
    const char *colon = strstr(line, ": ");
    if (complaint->status == TSR_OK && colon && !strncmp(line, "Error", strlen("Error")))
        tsr_error_set(complaint, TSR_ERR_INVALID, "Assimp says: %.*s", (int)strcspn(colon + 2, "\r\n"),
                      colon + 2);
}

static bool parse(const assimp_reader *reader, FILE *reply, summary *end) {
    const unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_SortByPType |
                           aiProcess_GenUVCoords | aiProcess_TransformUVCoords;
    const tsr_source *source = reader->source;
    reader->library->aiAttachLogStream(&(struct aiLogStream){keep_first_complaint, (char *)end});
    assimp_files files = tsr_assimp_files(source);
    struct aiScene *scene =
        (struct aiScene *)reader->library->aiImportFileEx(tsr_path_name(source->path), steps, &files.io);
    end->err = files.refusal;
    if (files.refusal.status != TSR_OK) return false;
    if (!scene && strstr(reader->library->aiGetErrorString(), "bad_alloc"))
        return tsr_fail(&end->err, TSR_ERR_LIMIT,
                        "Assimp asks for more memory than a file of this size may take, or the budget has");
    if (!scene)
        return tsr_fail(&end->err, TSR_ERR_INVALID, "Assimp cannot read it: %s",
                        reader->library->aiGetErrorString());
    if (!scene->mNumMeshes || scene->mFlags & AI_SCENE_FLAGS_INCOMPLETE)
        return tsr_fail(&end->err, TSR_ERR_INVALID, "Assimp finds no mesh in it");
    /* All that it logs of an OFF file is lost geometry. */
    if (end->complaint.status != TSR_OK && tsr_path_has_extension(source->path, "off"))
        return tsr_fail(&end->err, TSR_ERR_INVALID, "%s", end->complaint.message);
    if (!tsr_assimp_pose(scene, source->path)) return tsr_fail_memory(&end->err);
    scene->mNumAnimations = scene->mNumCameras = scene->mNumLights = 0;
    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        scene->mMeshes[i]->mNumBones = scene->mMeshes[i]->mNumAnimMeshes = 0;
    const struct aiExportDataBlob *dump = reader->library->aiExportSceneToBlob(scene, "assbin", 0);
    if (!dump) return tsr_fail(&end->err, TSR_ERR_INVALID, "Assimp cannot hand it over");

    for (const tsr_path_list *paths = &source->model->files; end->path_count < paths->count;
         end->path_count++)
        fprintf(reply, "%s%c", paths->items[end->path_count], 0);
    for (; end->name_count < scene->mNumTextures; end->name_count++)
        fprintf(reply, "%s%c", scene->mTextures[end->name_count]->mFilename.data, 0);
    fwrite(dump->data, 1, dump->size, reply);
    return true;
}

static _Noreturn void run_child(const assimp_reader *reader, int descriptor) {
    FILE *reply = fdopen(fcntl(descriptor, F_DUPFD, STDERR_FILENO + 1), "w");
    if (!reply) _exit(1);
    confine(reader->source->contents.size);
    reader->source->model->files.count = 0;
    summary end = {.seal = SEAL};
    parse(reader, reply, &end);
    if (!ferror(reply)) fwrite(&end, sizeof end, 1, reply);
    _exit(fflush(reply) != 0);
}

static const char *take_text(tsr_bytes *reply) {
    const char *text = (const char *)reply->data;
    const size_t size = strnlen(text, reply->size);
    *reply =
        (tsr_bytes){reply->data + size + (size < reply->size), reply->size - size - (size < reply->size)};
    return text;
}

static bool read_reply(assimp_reader *reader, tsr_bytes reply, int status) {
    summary end = {0};
    if (reply.size >= sizeof end) memcpy(&end, reply.data + (reply.size -= sizeof end), sizeof end);
    if (end.seal != SEAL && WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)
        return tsr_fail(reader->err, TSR_ERR_LIMIT, "Assimp took more than %d seconds for each MiB of it",
                        TSR_ASSIMP_SECONDS);
    if (end.seal != SEAL && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        return tsr_fail(reader->err, TSR_ERR_MEMORY, "Assimp was killed, as when memory runs out");
    if (end.seal != SEAL)
        return tsr_fail(reader->err, TSR_ERR_INVALID, "Assimp crashed on it; it may be damaged");
    if (end.err.status != TSR_OK) return tsr_fail(reader->err, end.err.status, "%s", end.err.message);
    if (end.complaint.status != TSR_OK &&
        !tsr_source_warn(reader->source, reader->err, "%s: %s", reader->source->path, end.complaint.message))
        return false;
    for (size_t i = 0; i < end.path_count; i++)
        if (!tsr_source_list_file(reader->source, take_text(&reply), reader->err)) return false;
    for (size_t i = 0; i < end.name_count; i++) {
        tsr_name *name = tsr_names_enter(&reader->embedded, tsr_assimp_file_name(take_text(&reply)));
        if (!name) return tsr_fail_memory(reader->err);
        name->index = (int)i;
    }
    if (reply.size > UINT_MAX) return tsr_fail(reader->err, TSR_ERR_LIMIT, "it unpacks to more than 4 GiB");
    if (!tsr_budget_has_room(2 * reply.size)) return tsr_fail_memory(reader->err);
    pthread_mutex_lock(&outside_assimp);
    reader->scene =
        reader->library->aiImportFileFromMemory((const char *)reply.data, (unsigned)reply.size, 0, "assbin");
    pthread_mutex_unlock(&outside_assimp);
    return reader->scene || tsr_fail(reader->err, TSR_ERR_INVALID, "Assimp cannot hand it over");
}

bool tsr_assimp_import(assimp_reader *reader) {
    tsr_file file = {"Assimp's reply", memfd_create("assimp", MFD_CLOEXEC)};
    pthread_mutex_lock(&outside_assimp);
    const pid_t child = file.descriptor < 0 ? -1 : fork();
    if (child == 0) run_child(reader, file.descriptor);
    pthread_mutex_unlock(&outside_assimp);
    bool ok = child > 0 || tsr_fail(reader->err, TSR_ERR_IO, "cannot start Assimp: %s", strerror(errno));
    int status = 0;
    while (ok && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    tsr_bytes reply;
    if (ok) file.size = (size_t)lseek(file.descriptor, 0, SEEK_END);
    ok = ok && tsr_file_read_whole(&file, reader->source->scratch, &reply, reader->err);
    if (file.descriptor >= 0) tsr_file_close(&file);
    return ok && read_reply(reader, reply, status);
}
