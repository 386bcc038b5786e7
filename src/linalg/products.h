// Dense matrix products, on the block kernels.
#pragma once

#include "base/executor.h"
#include "base/types.h"

namespace occam {

// a b, a' b and a a'
Matrix product(ConstMatrixRef a, ConstMatrixRef b, const Executor& executor);
Matrix cross_product(ConstMatrixRef a, ConstMatrixRef b, const Executor& executor);
Matrix outer_square(ConstMatrixRef a, const Executor& executor);

}  // namespace occam
