// The rows of one likelihood followed by those of another, over the same parameters.
#pragma once

#include <memory>
#include <utility>

#include "model/likelihood.h"

namespace occam {

class JoinedLikelihood : public Likelihood {
 public:
  JoinedLikelihood(std::shared_ptr<const Likelihood> first,
                   std::shared_ptr<const Likelihood> second)
      : first_(std::move(first)), second_(std::move(second)) {}

  Index rows() const override { return first_->rows() + second_->rows(); }
  double log_lik(const Vector& theta, Vector& gradient, const Executor& executor) const override;
  Matrix information(const Vector& theta, const Directions& directions,
                     const Executor& executor) const override;
  std::unique_ptr<LogLikSource> over(ConstMatrixRef draws) const override;
  Margins margins_over(ConstMatrixRef draws, const Executor& executor) const override;
  std::shared_ptr<const Likelihood> without(const Indices& sorted_rows,
                                            const Executor& executor) const override;
  std::optional<SumsOfSquares> sums_of_squares(const Executor& executor) const override;
  std::vector<ParameterUse> uses() const override;

 private:
  std::shared_ptr<const Likelihood> first_;
  std::shared_ptr<const Likelihood> second_;
};

}  // namespace occam
