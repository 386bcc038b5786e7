// The kernel body. kernels.cpp includes it once for each instruction set, inside a namespace that
// defines kName, kLanes and OCCAM_TARGET; that is why these files have no include guards.
// Lambdas do not inherit a target attribute, so the body uses none.

// Each file needs the ones above it.
// clang-format off
#include "simd/body/pack.h"
#include "simd/body/elementary.h"
#include "simd/body/products.h"
#include "simd/body/householder.h"
#include "simd/body/streams.h"
// clang-format on

constexpr Kernels kKernels = {kName,
                              map<exp_pack>,
                              map<log_pack>,
                              map<log1p_pack>,
                              logistic,
                              logistic_loss,
                              mix,
                              add_scaled,
                              affine,
                              rotate,
                              shift,
                              sum,
                              dot,
                              sum_inverses,
                              extremes,
                              scale_rows,
                              multiply,
                              add_column_dots,
                              add_row_squares,
                              absorb};
