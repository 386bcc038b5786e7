// The overfitting experiment: nested regressions, fitted to one sample and scored on another.
#pragma once

#include <optional>
#include <vector>

#include "base/executor.h"
#include "base/random.h"

namespace occam {

struct OverfittingDesign {
  Index rows;
  Vector coefficients;  // of the standard normal predictors, in the order that they enter
  double noise_sd;
  Vector prior_sds;             // of the slopes; infinite for a flat prior
  std::optional<double> sigma;  // that the models assume; otherwise they estimate it
  bool dic;
  bool waic;
  bool loo;
};

enum Measure : Index { kTrain, kTest, kAic, kDic, kWaic, kLoo, kMeasures };

// Over the replicates. The measure varies fastest, then the model's size, then the prior.
struct OverfittingResults {
  Vector means;
  Vector sds;
};

OverfittingResults simulate_overfitting(const OverfittingDesign& design, Index replicates,
                                        Seed seed, const Executor& executor);

}  // namespace occam
