// The sum over rows of a tape's result. Gradients run in blocks of rows for one point, and draws in
// blocks of draws for one row.
#pragma once

#include <vector>

#include "model/likelihood.h"
#include "model/tape.h"

namespace occam {

std::vector<ParameterUse> parameter_uses(const std::vector<Node>& nodes, Index rows);

class TapeLikelihood : public Likelihood {
 public:
  // It keeps the `owner` of its data alive.
  TapeLikelihood(std::vector<Node> nodes, Index rows, std::shared_ptr<const void> owner = nullptr)
      : nodes_(std::move(nodes)), rows_(rows), owner_(std::move(owner)) {}
  // For many gradients: what depends on the data alone is computed once.
  static std::shared_ptr<const TapeLikelihood> folded(const Tape& tape, Term result, Index rows,
                                                      std::shared_ptr<const void> owner = nullptr);

  Index rows() const override { return rows_; }
  double log_lik(const Vector& theta, Vector& gradient, const Executor& executor) const override;
  std::unique_ptr<LogLikSource> over(ConstMatrixRef draws) const override;
  std::shared_ptr<const Likelihood> without(const Indices& sorted_rows,
                                            const Executor& executor) const override;
  std::vector<ParameterUse> uses() const override { return parameter_uses(nodes_, rows_); }

  Vector pointwise(const Vector& theta, const Executor& executor) const;

 private:
  Index tasks() const;
  double work() const { return 10 * static_cast<double>(rows_ * length(nodes_)); }
  double add_blocks(Range blocks, const Vector& theta, Vector& gradient) const;

  std::vector<Node> nodes_;
  Index rows_;
  std::shared_ptr<const void> owner_;
  Indices excluded_;
};

}  // namespace occam
