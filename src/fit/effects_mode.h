// The most probable group effects given some rows, and the curvature there.
#pragma once

#include "base/executor.h"
#include "model/group_effects.h"
#include "model/row_densities.h"

namespace occam {

// A model whose effects are standard normal: each factor's columns hold the root of its covariance.
struct MixedModel {
  RowDensities densities;
  Vector fixed;  // the linear predictor without the effects
  GroupEffects effects;
  bool gaussian;  // the log densities are quadratic in the predictor

  Index rows() const { return fixed.size(); }
  MixedModel select(const Indices& rows) const {
    return {densities.select(rows), select_elements(fixed, rows), select_rows(effects, rows),
            gaussian};
  }
};

class EffectsMode {
 public:
  // Only the first `observed` rows inform the effects.
  EffectsMode(const MixedModel& model, Index observed, const Executor& executor);

  bool converged() const { return converged_; }
  const Vector& effects() const { return effects_; }
  const Vector& predictors() const { return predictors_; }
  // Each row's negative second derivative, as the Hessian has it.
  const Vector& information() const { return information_; }
  // Rows that are impossible without the effects are left out, and give 0.
  const Indices& impossible() const { return impossible_; }
  Vector log_densities(const Vector& predictors) const;

  // Each effect's share of the log determinant of the Hessian's Cholesky factor.
  Vector log_pivots() const;
  Matrix times_covariance(const Matrix& x) const { return hessian_.solve(x); }
  // Of the predictors of the unobserved rows, under the normal approximation.
  Vector predictor_variances() const;

 private:
  Vector of_observed(Vector values) const;
  Vector slopes(const Vector& predictors) const;
  void factorise();
  bool take_step(const Vector& step);

  const MixedModel& model_;
  const Executor& executor_;
  RowDensities observed_;
  SparseMatrix loadings_;
  Indices impossible_;
  Vector effects_;
  Vector predictors_;
  Vector information_;
  SparseCholesky hessian_;
  bool converged_ = false;
};

}  // namespace occam
