/* Every kernel of FOR_EACH_KERNEL, for a back end to compile. */
#pragma once

#include "mvs/engine/kernels/images.h"
#include "mvs/engine/kernels/priors.h"
#include "mvs/engine/kernels/resample.h"
#include "mvs/engine/kernels/smooth.h"
#include "mvs/engine/kernels/support.h"
#include "mvs/engine/kernels/sweep.h"
#include "mvs/engine/kernels/visibility.h"
