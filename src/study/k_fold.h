// K-fold cross-validation of linear models.
#pragma once

#include <functional>

#include "base/executor.h"
#include "model/fit.h"
#include "study/training_sets.h"

namespace occam {

// Each held-out row's deviance and predicted mean. Both are NaN for a row that its fold's fit can't
// predict, and are left alone for a row in no fold.
struct FoldResults {
  VectorRef deviance;
  VectorRef mean;
  std::vector<FitStatus> statuses;  // of each fold's fit
};

// Fits a model whose held-out rows have weight 0.
using Trainer = std::function<Fit(const LinearModel& training)>;

// Without a trainer, the fits are by maximum likelihood.
void cross_validate(const LinearModel& model, const Folds& folds, const Trainer& trainer,
                    const Executor& executor, FoldResults& results);

}  // namespace occam
