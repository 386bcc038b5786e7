// A log posterior density, over free coordinates in which no parameter has bounds.
#pragma once

#include <memory>

#include "model/likelihood.h"
#include "model/prior.h"

namespace occam {

// The density of the free coordinates includes the Jacobian, and is the one to sample. Without it,
// the maximum is the mode on the parameters' own scale.
enum class Scale { free, own };

class Posterior {
 public:
  Posterior(std::shared_ptr<const Likelihood> likelihood, Prior prior)
      : likelihood_(std::move(likelihood)), prior_(std::move(prior)) {}

  Index size() const { return prior_.size(); }
  const Likelihood& likelihood() const { return *likelihood_; }
  const Prior& prior() const { return prior_; }

  // Each row is a point.
  Matrix to_own(Matrix free) const;
  Matrix to_free(Matrix own) const;
  // The derivative of each parameter by its free coordinate.
  Vector slopes(const Vector& free) const;

  // Minus infinity wherever it or its gradient is not finite.
  double log_density(const Vector& free, Scale scale, Vector& gradient,
                     const Executor& executor) const;
  Vector log_densities(ConstMatrixRef free, Scale scale, const Executor& executor) const;

  // D'HD for the negative Hessian H, where the columns of D are about a standard deviation long.
  Matrix information(const Vector& free, Scale scale, const Vector& gradient,
                     const Matrix& directions, const Executor& executor) const;

  // The largest change that a direction makes to a bounded parameter's free coordinate.
  double bounded_reach(ConstVectorRef direction) const;

 private:
  std::shared_ptr<const Likelihood> likelihood_;
  Prior prior_;
};

}  // namespace occam
