// Moves a Gaussian mixed model's estimates to the maximum of the likelihood of some of its rows.
// The coefficients and sigma are profiled out as in Bates et al. (2015), from cross products alone.
#pragma once

#include <optional>
#include <vector>

#include "base/executor.h"
#include "model/group_effects.h"

namespace occam {

// For each factor, a lower triangular root of the effects' covariance over the residual variance.
using RelativeRoots = std::vector<Matrix>;

struct VarianceComponents {
  RelativeRoots roots;
  Vector coefficients;
  double sigma;
};

// `columns` are the fixed ones and then the response. They, and the effects' columns, have been
// scaled to equal precision. Zeros in `start` stay zero. There is no result if the rows do not
// determine the coefficients, or the search fails.
std::optional<VarianceComponents> refit_variance_components(const Matrix& columns,
                                                            const GroupEffects& effects,
                                                            const RelativeRoots& start,
                                                            const Executor& executor);

}  // namespace occam
