// Independent draws from the posterior of a least-squares model whose coefficients have normal or
// flat priors. Given sigma the coefficients are normal, and sigma's marginal, under any prior,
// is tabulated on a grid that is fine wherever it has mass.
#pragma once

#include <optional>
#include <utility>

#include "base/executor.h"
#include "base/random.h"
#include "fit/density_table.h"
#include "fit/mode.h"
#include "model/posterior.h"

namespace occam {

class DirectSampler {
 public:
  static bool applies(const Posterior& posterior, const Executor& executor);
  // Empty unless it applies. `start` is on the constrained scale.
  static std::optional<DirectSampler> make(const Posterior& posterior, const Vector& start,
                                           const Executor& executor);

  // The parameters that make the posterior improper. If there are any, it can't be sampled.
  const Indices& improper() const { return improper_; }

  // Each peak of sigma's marginal, highest first, with the coefficients' mean there; and its share.
  std::pair<Matrix, Vector> peaks() const;
  // A model that can pass through every row may be densest where sigma is 0, which is a long climb.
  std::optional<Mode> collapsed_mode() const;
  Matrix draw(Index count, Seed seed) const;
  // The log of the integral of the posterior's density, as Posterior gives that.
  double log_evidence() const;

 private:
  DirectSampler(const Posterior& posterior, SumsOfSquares sums, const Executor& executor)
      : posterior_(posterior), sums_(std::move(sums)), executor_(executor) {}

  void diagonalise(double sigma);
  Vector log_likelihoods(const Vector& log_sigmas) const;
  Eigen::ArrayXd precisions(double log_sigma) const;  // of the coordinates v
  void tabulate();
  bool fits_exactly() const;
  void complete(MatrixRef draws, const Matrix& noise, const Vector& sigmas) const;

  const Posterior& posterior_;
  SumsOfSquares sums_;
  const Executor& executor_;
  Indices improper_;

  // In the coordinates v, where the coefficients are origin + axes v, minus twice the log density
  // is (sigma0 / sigma)^2 (|data_target - data_root v|^2 + unexplained) + |prior_target -
  // prior_root v|^2 + prior_unexplained, with the roots diagonal.
  double sigma0_ = 1;
  Vector origin_;
  Matrix axes_;
  Eigen::ArrayXd data_root_, data_target_, prior_root_, prior_target_;
  double unexplained_ = 0;
  double prior_unexplained_ = 0;
  double log_volume_ = 0;  // of the axes

  std::optional<DensityTable> table_;  // of log sigma, if it is a parameter
};

}  // namespace occam
