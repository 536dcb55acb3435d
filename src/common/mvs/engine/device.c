#include "mvs/engine/device.h"

bool device_open(const CommonOptions *options, Backend *backend)
{
    (void)options;
    *backend = cpu_backend();
    return true;
}
