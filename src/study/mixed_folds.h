// Cross-validation of a Gaussian mixed model, each refit starting from the estimates of all rows.
#pragma once

#include <optional>
#include <vector>

#include "fit/marginal.h"
#include "fit/variance_components.h"

namespace occam {

struct GaussianMixedModel {
  Matrix columns;  // the fixed ones
  Vector response;
  Vector offset;
  Vector precisions;
  GroupEffects effects;
  std::vector<Matrix> covariances;  // of each factor's effects, over the residual variance
  std::vector<Indices> terms;       // for each factor's columns; different terms are independent
};

struct Split {
  std::optional<Indices> train;  // by default, all the other rows
  Indices test;
};

// `groups` labels every row, or is empty. A split that can't be refitted has no prediction.
std::vector<std::optional<MixedPrediction>> cross_validate(const GaussianMixedModel& model,
                                                           const std::vector<Split>& splits,
                                                           const Indices& groups,
                                                           const Executor& executor);

}  // namespace occam
