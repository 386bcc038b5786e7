// Bayesian models and their draws, from R's lists. The views borrow R's memory.
#pragma once

#include <memory>

#include "base/random.h"
#include "convert.h"
#include "fit/peaks.h"
#include "model/posterior.h"
#include "study/bayes_fit.h"

namespace occam::r {

// Takes what new_seed() makes.
Seed seed_from(SEXP seed);

// The `coefficients` and group `effects` of a linear likelihood.
LinearLayout layout_from(SEXP likelihood, const LinearModel& model, Index parameters);
// A linear model's `design`, `family` and layout; a `tape`; or some likelihoods, `joined`.
std::shared_ptr<const Likelihood> likelihood_from(SEXP likelihood, Index parameters,
                                                  const Executor& executor);
Posterior posterior_from(SEXP likelihood, SEXP priors, const Executor& executor);
// Takes what search_starts() makes, which is on the parameters' own scale.
Starts starts_from(SEXP starts, const Posterior& posterior);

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

// The `draws`, `chains` and `peaks` of a fit, and whether it `converged`.
Sample sample_from(SEXP fit, const Posterior& posterior);
Rcpp::List sample_to_r(const Sample& sample);
Rcpp::List diagnostics_to_r(const Diagnostics& diagnostics);

}  // namespace occam::r
