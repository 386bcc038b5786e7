// A generalised linear model as a function of a vector of parameters.
#pragma once

#include <optional>

#include "model/likelihood.h"
#include "model/linear_model.h"

namespace occam {

class LinearLikelihood : public Likelihood {
 public:
  LinearLikelihood(const LinearModel& model, LinearLayout layout, const Executor& executor);

  Index rows() const override { return model_.rows(); }
  double log_lik(const Vector& theta, Vector& gradient, const Executor& executor) const override;
  Matrix information(const Vector& theta, const Directions& directions,
                     const Executor& executor) const override;
  std::unique_ptr<LogLikSource> over(ConstMatrixRef draws) const override;
  Margins margins_over(ConstMatrixRef draws, const Executor& executor) const override;
  std::shared_ptr<const Likelihood> without(const Indices& sorted_rows,
                                            const Executor& executor) const override;
  std::optional<SumsOfSquares> sums_of_squares(const Executor& executor) const override;
  std::optional<GroupSums> group_sums(const Executor& executor) const override;
  std::vector<ParameterUse> uses() const override;

 private:
  Vector dispersions(ConstMatrixRef draws) const;
  Matrix coefficients(ConstMatrixRef draws) const {
    return select_columns(draws, layout_.coefficients);
  }

  LinearModel model_;
  LinearLayout layout_;
  double copies_ = 0;
  double data_term_ = 0;
  Matrix sufficient_;  // the triangle of SumsOfSquares, for least squares without group effects
};

}  // namespace occam
