// A generalised linear model as a function of a vector of parameters.
#pragma once

#include <optional>

#include "model/likelihood.h"
#include "model/linear_model.h"

namespace occam {

// Where a linear model's parameters stand in the vector.
struct LinearLayout {
  Indices coefficients;
  std::optional<Index> scale;  // sigma, or the Gamma shape; without one the dispersion is 1
};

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

  const LinearLayout& layout() const { return layout_; }
  double copies() const { return copies_; }

  // For least squares, the sufficient statistic: the residual sum of squares at coefficients b is
  // the squared length of T (b, -1). Otherwise it is empty.
  const Matrix& sufficient() const { return sufficient_; }
  // Whether least squares leaves nothing, although there are more rows than its rank.
  bool fits_exactly() const { return fits_exactly_; }

 private:
  Vector dispersions(ConstMatrixRef draws) const;
  Matrix coefficients(ConstMatrixRef draws) const {
    return select_columns(draws, layout_.coefficients);
  }

  LinearModel model_;
  LinearLayout layout_;
  double copies_ = 0;
  double data_term_ = 0;
  Matrix sufficient_;
  bool fits_exactly_ = false;
};

}  // namespace occam
