#include "fit/maximum_likelihood.h"

#include <cmath>
#include <utility>

#include "fit/irls.h"
#include "linalg/least_squares.h"
#include "linalg/triangle.h"

namespace occam {
namespace {

// Weighted sums over the responses alone.
struct ResponseSums {
  double weight = 0;
  double size = 0;    // of the starting means
  double signal = 0;  // squared means in units of their variance, to set against the loss

  void merge(const ResponseSums& other) {
    weight += other.weight;
    size += other.size;
    signal += other.signal;
  }
  double typical_mean() const { return size > 0 ? size / weight : 1; }
};

ResponseSums sum_responses(const LinearModel& model, const Executor& executor) {
  const Distribution& distribution = model.family().distribution();
  const auto add = [&](ResponseSums& sums, const Rows& rows) {
    const Block& weight = rows.outcomes.weight;
    const Block mean = distribution.starting_mean(rows.outcomes);
    Block signal = weight * mean.square() / distribution.variance({mean, 1 - mean, mean});
    clear_ignored(rows.outcomes, signal);
    sums.merge({simd::sum(weight), simd::sum(weight * mean.abs()), simd::sum(signal)});
  };
  const LinearModel bare = model.select({});
  return bare.reduce(executor, linear_work(bare), ResponseSums(), add);
}

FirstRegression regress(const LinearModel& model, double fallback_mean, const Executor& executor) {
  return model.reduce(executor, quadratic_work(model), FirstRegression(model, executor),
                      [&](FirstRegression& partial, const Rows& rows) {
                        partial.absorb(model.family(), rows, fallback_mean);
                      });
}

// Coefficients that give every row nearly the same mean, which is then sure to be in range.
Vector level_start(const LinearModel& model, double mean, const Executor& executor) {
  const double level = model.family().link().rough_predictor(Block::Constant(1, mean))[0];
  if (model.has_intercept()) return level * Vector::Unit(model.cols(), 0);
  const WeightedQr qr =
      model.reduce(executor, quadratic_work(model), WeightedQr(model, true, executor),
                   [&](WeightedQr& partial, const Rows& rows) {
                     const Block target = Block::Constant(rows.x.rows, level);
                     partial.absorb(rows, rows.outcomes.weight, &target);
                   });
  return solve_least_squares(qr.triangle(), model.centre(), model.rows(), qr.total_weight(),
                             executor)
      .solution.all_coefficients(model.cols());
}

// Moving every response a little towards an inner value adds a logarithmic barrier at the ends of
// the mean's range. As it shrinks, the maximum slides to the true one, even if that is at an end.
Optimum follow_barrier(const LinearModel& model, Vector start, double inner,
                       const Executor& executor) {
  constexpr int kSmallestPower = 11;
  int iterations = 0;
  for (int power = 1; power <= kSmallestPower; ++power) {
    const LinearModel softened = model.softened({std::pow(10.0, -power), inner});
    Optimum stage = maximise_likelihood(softened, std::move(start), {}, executor);
    if (stage.status == FitStatus::failed) return stage;
    iterations += stage.iterations;
    start = std::move(stage.coefficients);
  }
  Optimum optimum = maximise_likelihood(model, start, {}, executor);
  if (optimum.status == FitStatus::failed || optimum.collided) {
    const double loss = expand(model, start, {}, executor).loss - model.penalty(start);
    optimum = {start, loss, FitStatus::boundary, 0, {}, true};
  }
  optimum.iterations += iterations;
  return optimum;
}

}  // namespace

void FirstRegression::absorb(const Family& family, const Rows& rows, double fallback_mean) {
  const Outcomes& outcomes = rows.outcomes;
  copies += simd::sum(family.copies(outcomes));
  Block target = outcomes.y;
  Block weight = outcomes.weight;
  if (!family.is_least_squares()) {
    const Link& link = family.link();
    Block eta = link.rough_predictor(family.distribution().starting_mean(outcomes));
    if (!std::isfinite(simd::sum(eta))) {
      eta = eta.isFinite().select(eta, link.rough_predictor(Block::Constant(1, fallback_mean))[0]);
    }
    const Derivatives at = family.derivatives(outcomes, eta, Information::expected);
    weight = at.information;
    target = eta + at.score / weight;
    clear_ignored(outcomes, target);
  }
  if (rows.offset.size() > 0) target -= rows.offset;
  qr.absorb(rows, weight, &target);
}

void FirstRegression::merge(const FirstRegression& other) {
  qr.merge(other.qr);
  copies += other.copies;
}

FirstRegression first_regression(const LinearModel& model, const Executor& executor) {
  const double fallback_mean =
      model.family().is_least_squares() ? kNaN : sum_responses(model, executor).typical_mean();
  return regress(model, fallback_mean, executor);
}

Fit least_squares_fit(const LinearModel& model, const FirstRegression& regression,
                      const Executor& executor) {
  WeightedQr qr = regression.qr;
  qr.absorb_penalty(model);
  auto [solution, loss] =
      solve_least_squares(qr.triangle(), model.centre(), model.rows(), qr.total_weight(), executor);
  if (model.penalty(Vector::Ones(model.cols())) > 0 && loss > 0) {
    loss = residual_squares(regression.qr.triangle(), solution.all_coefficients(model.cols()));
  }
  const FitStatus status = loss > 0 ? FitStatus::converged : FitStatus::exact;
  return {model.centre(), std::move(solution), loss, regression.copies, status, 1, {}};
}

Fit fit_maximum_likelihood(const LinearModel& model, const Executor& executor) {
  const Family& family = model.family();
  if (family.is_least_squares())
    return least_squares_fit(model, first_regression(model, executor), executor);

  const ResponseSums responses = sum_responses(model, executor);
  const double typical_mean = responses.typical_mean();
  Fit fit = least_squares_fit(model, regress(model, typical_mean, executor), executor);
  const LinearModel kept = fit.solution.rank() < model.cols() ? fit.view(model) : model;

  Optimum optimum = maximise_likelihood(kept, fit.solution.coefficients, {}, executor);
  if (optimum.status == FitStatus::failed || optimum.collided) {
    const Vector start = level_start(kept, typical_mean, executor);
    optimum = family.has_reachable_end() ? follow_barrier(kept, start, typical_mean, executor)
              : optimum.status == FitStatus::failed ? maximise_likelihood(kept, start, {}, executor)
                                                    : optimum;
  }
  fit.status = optimum.status;
  fit.loss = optimum.loss;
  fit.iterations += optimum.iterations;
  constexpr double kExactLossShare = 1e-27;
  const bool interpolates = fit.loss <= kExactLossShare * responses.signal;
  if (family.distribution().has_dispersion() && interpolates) {
    fit.status = FitStatus::exact;
    fit.loss = 0;
  }
  if (fit.status == FitStatus::failed) return fit;

  fit.solution.coefficients = std::move(optimum.coefficients);
  fit.solution.triangle =
      expand(kept, fit.solution.coefficients, Information::expected, executor).triangle;
  if (fit.status == FitStatus::separated) fit.escape = std::move(optimum.escape);
  return fit;
}

}  // namespace occam
