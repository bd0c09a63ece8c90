// The code paths: one source, compiled for any processor and again for newer x86 ones.
#pragma once

#include <stdbool.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The kernel takes words apart in little-endian order."
#endif

// A function takes on the instruction set of the entry point into which it is inlined.
#define INLINE static inline __attribute__((always_inline))

typedef enum { PATH_PORTABLE, PATH_AVX2 } Path;

#ifdef __x86_64__
#define FOR_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))

static inline bool avx2_runs_here(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
}
#else
#define FOR_AVX2

static inline bool avx2_runs_here(void) { return false; }
#endif
