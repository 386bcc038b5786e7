// What group effects add to a linear model.
#pragma once

#include "model/curvature.h"
#include "model/likelihood.h"
#include "model/linear_model.h"

namespace occam {

// The loss, and the score of all the parameters at a dispersion of 1.
Expansion expand_with_effects(const LinearModel& model, const LinearLayout& layout,
                              const Vector& theta, const Executor& executor);

// Adds a row's effects to its predictor under each of the `draws`.
void add_effect_draws(const std::vector<GroupColumns>& effects, Index row, ConstMatrixRef draws,
                      double* predictors);

// For least squares. It fills all but the sums' `rows` and `data_term`. Empty unless the last
// factor is nested in the others, and has their columns among its own.
std::optional<GroupSums> reduce_groups(const LinearModel& model, const LinearLayout& layout,
                                       const Executor& executor);

}  // namespace occam
