#pragma once

#include "base/executor.h"
#include "base/types.h"

namespace occam {

// The weights of the mixture of models with the least held-out deviance (Yao, Vehtari, Simpson and
// Gelman, 2018). `deviances` has a column for each model; every row is finite in some column.
Vector stacking_weights(ConstMatrixRef deviances, const Executor& executor);

}  // namespace occam
