/* One photograph with its camera and maps: an `mvs-view` record (see formats/mvs.md). */
#pragma once

#include "base/tool.h"
#include "mvs/pinhole.h"
#include "stream/record.h"

enum { MAX_VIEWS = 1000000, MAX_SOURCES = 24, MAX_SIDE = 32000 };

/* The last tool that worked on a view. */
typedef enum {
    STAGE_UNDISTORT,
    STAGE_SELECT,
    STAGE_PATCHMATCH,
    STAGE_GEOMREFINE,
    STAGE_FILTER
} Stage;
extern const char *const stage_names[];

typedef struct {
    const char *name;
    Record record; /* empty if the input lacks the view */
    Stage stage;
    Preset preset;
    unsigned without; /* see ablation.h */
    Pinhole camera;
    /* From STAGE_SELECT on: */
    int sources[MAX_SOURCES], source_count; /* indices of views, the best first */
    double near, far;                       /* where to search for depths */
    bool bounded;                           /* no depth may lie outside that range */
} View;

static inline bool view_present(const View *view)
{
    return view->record.count > 0;
}

/* An option overrides the preset that the stream carries. */
static inline Preset view_preset(const View *view, Preset option)
{
    return option == PRESET_INHERIT ? view->preset : option;
}

/* Fills the view's members, except its name and record, from view `index` of `count`. */
bool view_parse(View *view, const Record *record, int index, int count);

Record view_record_new(const char *scene_id, int index, const char *name, const Pinhole *camera);
/* Marks a record as having passed a stage. PRESET_INHERIT keeps its preset. */
void view_record_advance(Record *record, Stage stage, Preset preset);
void view_record_set_without(Record *record, unsigned without);
void view_record_set_sources(Record *record, const int *sources, int count, double near, double far,
                             bool bounded);

/* The rasters that a view may have, all of the camera's size. */
typedef enum {
    LAYER_IMAGE,      /* uint8 or uint16; grey or RGB */
    LAYER_MASK,       /* uint8; 0 excludes a pixel */
    LAYER_DEPTH,      /* float32 z; 0 is unknown */
    LAYER_NORMAL,     /* int8 x, y, z in the camera's frame, facing it, of length 127 */
    LAYER_VISIBILITY, /* uint8; bit i % 8 of channel i / 8 says that source i sees the pixel */
    LAYER_CONFIDENCE, /* uint8; how firmly the images fix the depth */
    LAYER_SUPPORT,    /* uint8; the number of sources that confirm the depth */
    LAYERS
} Layer;
extern const char *const layer_keys[LAYERS];

static inline int visibility_channels(const View *view)
{
    return MAX((view->source_count + 7) / 8, 1);
}

/* The size and type that a layer must have; for the image, 8-bit RGB. */
Raster layer_shape(const View *view, Layer layer);
bool view_has(const View *view, Layer layer);
/* Checks the raster's size and type. A failure names the file and the view. */
bool view_read(const View *view, Layer layer, Raster *raster);
/* Likewise, without a copy. */
bool view_lend(const View *view, Layer layer, Reading reading, Loan *loan);
/* Puts the file and the view before the error message; gives false. */
bool fail_in_view(const View *view);
