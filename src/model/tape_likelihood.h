// The sum over rows of a tape's result. Gradients run in blocks of rows for one point, and draws in
// blocks of draws for one row.
#pragma once

#include <vector>

#include "model/likelihood.h"
#include "model/tape.h"

namespace occam {

class TapeLikelihood : public Likelihood {
 public:
  TapeLikelihood(std::vector<Node> nodes, Index rows) : nodes_(std::move(nodes)), rows_(rows) {}

  Index rows() const override { return rows_; }
  double log_lik(const Vector& theta, Vector& gradient, const Executor& executor) const override;
  std::unique_ptr<LogLikSource> over(ConstMatrixRef draws) const override;
  std::shared_ptr<const Likelihood> without(const Indices& sorted_rows,
                                            const Executor& executor) const override;

  Vector pointwise(const Vector& theta, const Executor& executor) const;

 private:
  Index tasks() const;
  double work() const { return 10 * static_cast<double>(rows_ * length(nodes_)); }
  double add_blocks(Range blocks, const Vector& theta, Vector& gradient) const;

  std::vector<Node> nodes_;
  Index rows_;
  Indices excluded_;
};

}  // namespace occam
