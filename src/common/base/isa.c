#include "base/isa.h"

#include "base/error.h"
#include "base/options.h"

#include <strings.h>

const char *const isa_names[] = {"scalar", "simd4", "avx2", "avx512", NULL};

static int forced = -1;

Isa isa_widest(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return ISA_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return ISA_AVX2;
#endif
    return ISA_SIMD4;
}

Isa isa_chosen(void)
{
    return forced < 0 ? isa_widest() : (Isa)forced;
}

bool isa_choose(const char *name)
{
    int isa = find_word(isa_names, name);
    if (isa < 0 && strcasecmp(name, "auto") != 0)
        return fail("'%s' is not auto, avx512, avx2, simd4 or scalar", name);
    if (isa > (int)isa_widest())
        return fail("this processor has no %s", name);
    forced = isa;
    return true;
}
