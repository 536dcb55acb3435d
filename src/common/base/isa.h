/* The instruction set that the kernels use, chosen at run time.
 *
 * The Makefile compiles each *.lanes.c file once for each set. Such a file defines a table,
 *
 *     const FlowKernels ISA_NAME(flow_kernels) = {...};
 *
 * its header declares all the builds with ISA_DECLARE(FlowKernels, flow_kernels), and
 * ISA_PICK(flow_kernels) points to the chosen one. */
#pragma once

#include <stdbool.h>

/* From the narrowest to the widest: 1, 4 (SSE2 or NEON), 8 and 16 lanes. */
typedef enum { ISA_SCALAR, ISA_SIMD4, ISA_AVX2, ISA_AVX512 } Isa;
extern const char *const isa_names[];

/* The widest set that this processor has. It has all the narrower ones too. */
Isa isa_widest(void);
Isa isa_chosen(void);
/* Takes one of isa_names, or "auto". */
bool isa_choose(const char *name);

#define ISA_JOIN_(table, isa) table##_##isa
#define ISA_JOIN(table, isa) ISA_JOIN_(table, isa)
#define ISA_NAME(table) ISA_JOIN(table, LANE_ISA)

#define ISA_DECLARE(type, table) \
    extern const type table##_scalar, table##_simd4, table##_avx2, table##_avx512

#ifdef __x86_64__
#define ISA_WIDE(table)                           \
    (isa_chosen() == ISA_AVX512 ? &table##_avx512 \
     : isa_chosen() == ISA_AVX2 ? &table##_avx2   \
                                : &table##_simd4)
#else
#define ISA_WIDE(table) (&table##_simd4)
#endif
#define ISA_PICK(table) (isa_chosen() == ISA_SCALAR ? &table##_scalar : ISA_WIDE(table))
