// Cross-validation of a Gaussian mixed model, each refit starting from the estimates of all rows.
#pragma once

#include <optional>
#include <vector>

#include "fit/variance_components.h"

namespace occam {

struct Split {
  std::optional<Indices> train;  // by default, all the other rows
  Indices test;
};

// `groups` labels every row, or is empty. A split that can't be refitted has no prediction.
std::vector<std::optional<MixedPrediction>> cross_validate(
    const MixedModel& model, const Residuals& residuals, ConstMatrixRef fixed,
    const MixedEstimates& start, const std::vector<Split>& splits, const Indices& groups,
    const Executor& executor);

}  // namespace occam
