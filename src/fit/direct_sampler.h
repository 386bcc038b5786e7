// Independent draws from the posterior of a least-squares model whose coefficients have normal or
// flat priors. Given sigma the coefficients are normal, and sigma's marginal, under any prior,
// is tabulated on a fine grid.
#pragma once

#include <optional>

#include "base/executor.h"
#include "base/random.h"
#include "model/linear_likelihood.h"
#include "model/posterior.h"

namespace occam {

class DirectSampler {
 public:
  // Empty unless the posterior has this form. `start` is on the constrained scale.
  static std::optional<DirectSampler> make(const Posterior& posterior, const Vector& start,
                                           const Executor& executor);

  // The parameters that make the posterior improper. If there are any, it can't be sampled.
  const Indices& improper() const { return improper_; }

  // The mode of sigma and the coefficients' mean there, or nothing if these do not exist.
  std::optional<Vector> centre() const;
  Matrix draw(Index count, Seed seed) const;

 private:
  DirectSampler(const Posterior& posterior, const LinearLikelihood& likelihood,
                const Executor& executor)
      : posterior_(posterior), likelihood_(likelihood), executor_(executor) {}

  void diagonalise(double sigma);
  Vector log_marginal(const Vector& log_sigmas) const;
  void tabulate();
  double draw_log_sigma(double uniform) const;
  void complete(MatrixRef draws, const Matrix& noise, const Vector& sigmas) const;

  const Posterior& posterior_;
  const LinearLikelihood& likelihood_;
  const Executor& executor_;
  Indices improper_;

  // In the coordinates v, where the coefficients are origin + axes v, minus twice the log density
  // is (sigma0 / sigma)^2 (|data_target - data_root v|^2 + unexplained) + |prior_target -
  // prior_root v|^2, with the roots diagonal.
  double sigma0_ = 1;
  Vector origin_;
  Matrix axes_;
  Eigen::ArrayXd data_root_, data_target_, prior_root_, prior_target_;
  double unexplained_ = 0;

  Vector grid_;  // of log sigma
  Vector log_heights_;
  std::vector<double> cumulative_;
};

}  // namespace occam
