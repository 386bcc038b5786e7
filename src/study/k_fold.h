// K-fold cross-validation of linear models, and the refits that it needs of Bayesian ones.
#pragma once

#include <vector>

#include "base/executor.h"
#include "fit/ridge.h"
#include "model/fit.h"
#include "study/bayes_fit.h"
#include "study/ridge_path.h"
#include "study/training_sets.h"

namespace occam {

// Each held-out row's deviance and predicted mean. Both are NaN for a row that its fold's fit can't
// predict, and are left alone for a row in no fold.
struct FoldResults {
  VectorRef deviance;
  VectorRef mean;
  std::vector<FitStatus> statuses;  // of each fold's fit
};

// The fits are by maximum likelihood.
void cross_validate(const LinearModel& model, const Folds& folds, const Executor& executor,
                    FoldResults& results);

// Several lambdas are tuned again in each fold.
void cross_validate_ridge(const RidgeModel& ridge, const RidgeGrid& grid, bool refit_all,
                          const Folds& folds, const Executor& executor, FoldResults& results);

// The best lambda for the rows outside each fold.
Vector fold_lambdas(const RidgeModel& ridge, const RidgeGrid& grid, bool refit_all,
                    const Folds& folds, const Executor& executor);

// The posterior given the rows outside each fold.
std::vector<Sample> sample_folds(const Posterior& posterior, const Starts& starts, Index count,
                                 const Folds& folds, Seed seed, const Executor& executor);

}  // namespace occam
