/* Camera models. The input stands in for each file of a valid model in turn. */
#include "base/output.h"
#include "fuzz.h"
#include "mvs/model/model.h"
#include "mvs/undistort/canvas.h"

#define SAMPLES "formats/samples"

static const struct {
    const char *model, *file;
} places[] = {
    {"colmap-text", "sparse/cameras.txt"},
    {"colmap-text", "sparse/images.txt"},
    {"colmap-text", "sparse/points3D.txt"},
    {"colmap-binary", "sparse/cameras.bin"},
    {"colmap-binary", "sparse/images.bin"},
    {"colmap-binary", "sparse/points3D.bin"},
    {"colmap-binary", "stereo/patch-match.cfg"},
    {"mvsnet", "cams/00000000_cam.txt"},
    {"mvsnet", "pair.txt"},
    {"nerfstudio", "transforms.json"},
};

/* Copies of the samples, in each of which one file is a link to the input. */
static char *make_project(int place, const char *input)
{
    char *project = format_text("build/fuzz/models-%d/%d", (int)getpid(), place);
    char *file = format_text("%s/%s", project, places[place].file);
    char *copy = format_text("cp -R " SAMPLES "/%s %s", places[place].model, project);
    /* NOLINTNEXTLINE(cert-env33-c): the command holds only our own words */
    if (!make_parent_folders(project) || system(copy) || unlink(file) || symlink(input, file))
        abort();
    free(copy);
    free(file);
    return project;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static char *projects[COUNT_OF(places)];
    const char *input = fuzz_file(bytes, size);
    for (int i = 0, count; i < COUNT_OF(places); i++) {
        Model model;
        Canvas canvases[MAX_CANVASES];
        if (!projects[i])
            projects[i] = make_project(i, input);
        if (model_read(&(ModelPaths){.model = projects[i]}, &model))
            canvases_plan(&model.photos[0].lens, 0, canvases, &count);
        model_free(&model);
    }
    return 0;
}
