// Bayesian models and their draws, from R's lists. The views borrow R's memory.
#pragma once

#include <memory>

#include "base/random.h"
#include "convert.h"
#include "model/posterior.h"

namespace occam::r {

// Takes what new_seed() makes.
Seed seed_from(SEXP seed);

// A linear model's `design`, `family` and layout, or a `tape`.
std::shared_ptr<const Likelihood> likelihood_from(SEXP likelihood, Index parameters,
                                                  const Executor& executor);
Posterior posterior_from(SEXP likelihood, SEXP priors, const Executor& executor);
Eigen::Map<Matrix> points_from(SEXP points, const Posterior& posterior);  // one in each row

// A matrix of log likelihoods, or a `likelihood` and its `draws`.
class Source {
 public:
  Source(SEXP source, const Executor& executor);

  const LogLikSource& log_lik();
  Margins margins(const Executor& executor);

 private:
  std::shared_ptr<const Likelihood> likelihood_;
  SEXP draws_ = nullptr;
  std::unique_ptr<LogLikSource> log_lik_;
};

Indices chains_from(SEXP lengths, Index draws);

}  // namespace occam::r
