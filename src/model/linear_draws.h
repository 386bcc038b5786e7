// A linear model's log likelihoods over draws. Its blocks run along the draws, for one row.
#pragma once

#include <vector>

#include "model/likelihood.h"
#include "model/linear_model.h"
#include "model/log_lik_source.h"

namespace occam {

class LinearDraws : public LogLikSource {
 public:
  // `draws` has a row for each, and `dispersions` a value.
  LinearDraws(LinearModel model, const LinearLayout& layout, ConstMatrixRef draws,
              ConstVectorRef dispersions);

  Index rows() const override { return model_.rows(); }
  Index draws() const override { return draws_.rows(); }
  double work_per_value() const override { return static_cast<double>(20 + model_.cols()); }
  void visit_rows(Range rows, const Visit& visit) const override;

 private:
  // Turns a row's products with the coefficients into its log likelihoods.
  void fill_row(const Rows& block, Index row, const FixedTerms& fixed, double* values) const;

  LinearModel model_;
  std::vector<GroupColumns> effects_;
  MatrixView draws_;
  simd::TileBuffer coefficients_;
  Vector precisions_;  // 1 / dispersion
  Vector dispersion_terms_;
};

// Writes each row's linear predictor, or its mean, under each of the `draws`.
void predict_draws(const LinearModel& model, const LinearLayout& layout, ConstMatrixRef draws,
                   bool means, const Executor& executor, MatrixRef out);

}  // namespace occam
