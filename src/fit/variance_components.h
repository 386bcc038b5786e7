// Moves a mixed model's estimates to the maximum of the likelihood of some rows.
#pragma once

#include <optional>
#include <vector>

#include "fit/marginal.h"

namespace occam {

// The effects' columns are as the user has them, and are of about unit size.
struct MixedEstimates {
  Vector coefficients;        // of the fixed columns, added to the model's own predictor
  std::vector<Matrix> roots;  // lower triangular, of each factor's covariance
  double stretch = 1;         // of the densities' scale

  MixedModel apply(MixedModel model, ConstMatrixRef fixed) const;
};

// `terms` label each factor's columns, and different terms are independent. A variance of 0 is a
// stationary point, so every element that may vary starts from just inside.
MixedEstimates starting_estimates(Index coefficients, const std::vector<Matrix>& covariances,
                                  const std::vector<Indices>& terms);

// A Gaussian model's residuals from its own predictor, and their precisions.
struct Residuals {
  Vector values;
  Vector precisions;
};

// The coefficients and sigma are profiled out as in Bates et al. (2015), from cross products alone.
// Zeros in the roots stay zero. There is no result if the rows do not determine the coefficients,
// or the search fails.
std::optional<MixedEstimates> maximise_gaussian(const Residuals& residuals, ConstMatrixRef fixed,
                                                GroupEffects effects, const MixedEstimates& start,
                                                const Executor& executor);

// The same for any densities, by their quadrature.
std::optional<MixedEstimates> maximise_marginal(const MixedModel& model, ConstMatrixRef fixed,
                                                const MixedEstimates& start,
                                                const Executor& executor);

}  // namespace occam
