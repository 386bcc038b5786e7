// Whole columns of the data, and the summaries by which they are checked and scaled.
#pragma once

#include <vector>

#include "base/executor.h"
#include "base/types.h"
#include "model/design.h"

namespace occam {

// The largest absolute value of each variable, or NaN if it has any that is not finite.
Vector magnitudes(const std::vector<Eigen::Map<Vector>>& variables, const Executor& executor);

void write_model_matrix(const Design& design, const Executor& executor, MatrixRef out);

// The design has at least one row.
Vector column_sds(const Design& design, const Executor& executor);

}  // namespace occam
