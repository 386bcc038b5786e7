// Ridge regression: the loss plus lambda times the sum of the squared, scaled coefficients.
#pragma once

#include <memory>

#include "base/executor.h"
#include "model/fit.h"
#include "model/linear_model.h"

namespace occam {

struct RidgeOptions {
  bool scale;
  bool free_intercept;
};

// A model made ready for ridge. With no fewer columns than rows it works on their principal
// components, which changes no fitted value, with any rows left out.
class RidgeModel {
 public:
  RidgeModel(const LinearModel& model, RidgeOptions options, const Executor& executor);

  const LinearModel& model() const { return model_; }
  // What each of its coefficients is multiplied by in the penalty; 0 for a free intercept.
  const Vector& scales() const { return scales_; }
  // A fit of model() as a fit of the original columns, without a triangle.
  Fit restore(const Fit& fit) const;
  Vector original_coefficients(const Vector& working) const {
    return centre_.undo(back_transform(working));
  }

 private:
  Vector back_transform(const Vector& working) const;  // to the original columns, centred
  void combine_columns(bool free_intercept, const Executor& executor);

  LinearModel model_;
  Vector scales_;
  Centre centre_;
  Matrix combinations_;  // original columns by working ones; empty if they are the same
  std::shared_ptr<const Matrix> combined_;
};

// The least-squares ridge fits for every lambda, from one singular value decomposition.
struct RidgeSpectrum {
  // `triangle` is that of the columns beside the response.
  RidgeSpectrum(const Matrix& triangle, const Vector& scales, const Executor& executor);

  // The share of each component that the penalty takes away.
  Eigen::ArrayXd shrinkage(double lambda) const { return lambda / (values.square() + lambda); }
  Vector coefficients(double lambda) const;
  double residual_squares(double lambda) const;
  double effective_df(double lambda) const;

  // The weighted rows times `basis` have orthonormal columns: first `free` that are not penalised,
  // and then one for each singular value. `effects` are the response's parts along them.
  Index free = 0;
  Matrix basis;
  Eigen::ArrayXd values;
  Eigen::ArrayXd effects;
  double unexplained = 0;
};

}  // namespace occam
