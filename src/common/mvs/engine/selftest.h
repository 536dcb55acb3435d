/* Proof that a back end computes what it should, for compilers and drivers have faults too. */
#pragma once

#include "mvs/engine/backend.h"

/* Takes a tiny known scene through all three stages, and fails unless the depths are right. */
bool self_test(const Backend *backend);
