// The JZS factor of a regression against its intercept: the slopes share one g, with Zellner's
// covariance g N sigma^2 (X'X)^-1 (Liang et al., 2008).
#pragma once

#include <array>
#include <vector>

#include "base/executor.h"
#include "base/types.h"

namespace occam {

struct RegressionFactor {
  double log_factor;
  double shrinkage;  // E[g N / (1 + g N)], the posterior mean of a slope over its least squares
};

// `squares_ratio` is R2 / (1 - R2), and `slopes` the rank without the intercept.
RegressionFactor regression_factor(double squares_ratio, Index slopes, double rows, double scale);

// The same for many regressions of one response. For each number of slopes it is interpolated, to
// about 1e-8, in log(squares_ratio + 1 / rows), where it is smooth.
class RegressionFactorTable {
 public:
  // Anything beyond `most_slopes` or `largest_ratio` is integrated afresh.
  RegressionFactorTable(double largest_ratio, Index most_slopes, double rows, double scale,
                        const Executor& executor);

  RegressionFactor operator()(double squares_ratio, Index slopes) const;

 private:
  static constexpr int kNodes = 12;

  // Chebyshev series of the log factor and the shrinkage, over an interval.
  struct Panel {
    double middle;
    double radius;
    std::array<Eigen::Array2d, kNodes> coefficients;
  };

  std::vector<Panel> interpolate(Index slopes) const;

  double largest_ratio_;
  double rows_;
  double scale_;
  std::vector<std::vector<Panel>> panels_;  // in order, for 1, 2, ... slopes
};

}  // namespace occam
