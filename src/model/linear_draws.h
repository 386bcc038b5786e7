// A linear model's log likelihoods over draws. Its blocks run along the draws, for one row.
#pragma once

#include <vector>

#include "model/linear_model.h"
#include "model/log_lik_source.h"

namespace occam {

class LinearDraws : public LogLikSource {
 public:
  // `coefficients` has a row for each draw, and `dispersions` a value for each.
  LinearDraws(LinearModel model, ConstMatrixRef coefficients, ConstVectorRef dispersions);

  Index rows() const override { return model_.rows(); }
  Index draws() const override { return draws_; }
  double work_per_value() const override { return static_cast<double>(20 + model_.cols()); }
  void visit_rows(Range rows, const Visit& visit) const override;

 private:
  // Turns a row's products with the coefficients into its log likelihoods.
  void fill_row(const Rows& block, Index row, const FixedTerms& fixed, double* values) const;

  LinearModel model_;
  Index draws_;
  simd::TileBuffer coefficients_;
  Vector precisions_;  // 1 / dispersion
  Vector dispersion_terms_;
};

// Writes each row's linear predictor, or its mean, under each row of `coefficients`.
void predict_draws(const LinearModel& model, ConstMatrixRef coefficients, bool means,
                   const Executor& executor, MatrixRef out);

}  // namespace occam
