// Least-squares decompositions of all the rows but one fold's, for every fold.
#pragma once

#include <functional>
#include <vector>

#include "base/executor.h"
#include "fit/maximum_likelihood.h"
#include "model/linear_model.h"

namespace occam {

// The rows of each fold, in order. A row in no fold is in every training set.
using Folds = std::vector<Indices>;

// The most values to hold in triangles that are kept only to save time.
constexpr Index kHeldValues = Index{1} << 27;

// Calls visit(fold, regression) for each fold in turn. Nothing is ever subtracted, so no digits are
// lost, and each row is absorbed at most log2(folds) times.
void for_each_training_set(const LinearModel& model, const Folds& folds, const Executor& executor,
                           const std::function<void(Index, const FirstRegression&)>& visit);

}  // namespace occam
