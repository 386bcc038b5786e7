// A sum over rows of log densities that depend on parameters: a linear model, or a tape.
#pragma once

#include <memory>
#include <optional>

#include "base/executor.h"
#include "base/types.h"
#include "model/log_lik_source.h"

namespace occam {

// Directions in which to take second derivatives, and a step along each that is safe to take.
struct Directions {
  Matrix columns;
  Vector steps;
};

// Where a linear model's parameters stand in the vector.
struct LinearLayout {
  Indices coefficients;
  std::optional<Index> scale;  // sigma, or the Gamma shape; without one the dispersion is 1
};

// The sufficient statistics of a Gaussian linear model. Its deviance at coefficients b is
// |triangle (b, -1)|^2 / sigma^2 + rows log(2 pi sigma^2) + data_term.
struct SumsOfSquares {
  LinearLayout layout;
  Matrix triangle;
  double rows;
  double data_term;
};

class Likelihood {
 public:
  virtual ~Likelihood() = default;

  virtual Index rows() const = 0;

  // Adds its derivatives to `gradient`. It is not finite where the parameters are impossible.
  virtual double log_lik(const Vector& theta, Vector& gradient, const Executor& executor) const = 0;

  // D'HD for the negative Hessian H. By default, from central differences of the exact gradient.
  virtual Matrix information(const Vector& theta, const Directions& directions,
                             const Executor& executor) const;

  // `draws` has a row for each draw. The source does not outlive the likelihood.
  virtual std::unique_ptr<LogLikSource> over(ConstMatrixRef draws) const = 0;
  virtual Margins margins_over(ConstMatrixRef draws, const Executor& executor) const {
    return margins(*over(draws), executor);
  }

  virtual std::shared_ptr<const Likelihood> without(const Indices& sorted_rows,
                                                    const Executor& executor) const = 0;

  virtual std::optional<SumsOfSquares> sums_of_squares(const Executor&) const { return {}; }
};

}  // namespace occam
