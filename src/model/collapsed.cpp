#include "model/collapsed.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/joined_likelihood.h"
#include "model/tape_sweep.h"

namespace occam {

std::optional<Collapsed> Collapsed::make(const Posterior& posterior, const Executor& executor) {
  const JointPriors& joint = posterior.prior().joint();
  if (joint.effects.empty() || joint.effects.back().df) return std::nullopt;
  const EffectPlaces& places = joint.effects.back().places;
  bool shared = false;
  for (const auto& factor : joint.factors) {
    for_each_use(factor->uses(),
                 [&](Index, Index parameter) { shared |= places.holds(parameter); });
  }
  std::optional<GroupSums> sums =
      shared ? std::nullopt : posterior.likelihood().group_sums(executor);
  if (!sums) return std::nullopt;
  const EffectPlaces& used = sums->places;
  if (used.first != places.first || used.levels != places.levels || used.width != places.width)
    return std::nullopt;
  return Collapsed(posterior.prior(), std::make_shared<GroupSums>(std::move(*sums)));
}

Term Collapsed::variance(Tape& tape) const {
  const std::optional<Index> scale = sums_->rest.layout.scale;
  return scale ? square(tape.parameter(*scale)) : tape.constant(1);
}

// Negated, and followed by a 1 for the response, so that rows times them are residuals.
TermMatrix Collapsed::coefficients(Tape& tape, bool with_outer_effects) const {
  std::vector<Term> terms;
  for (const auto& [places, codes] : sums_->outer) {
    for (Index j = 0; with_outer_effects && j < places.width; ++j)
      terms.push_back(-tape.parameter(places.of(0, j), codes.data()));
  }
  for (const Index place : sums_->rest.layout.coefficients) terms.push_back(-tape.parameter(place));
  terms.push_back(tape.constant(1));
  return {length(terms), 1, [&](Index j, Index) { return terms[j]; }};
}

// A level's rotated responses are normal, with the covariance of the effects added to the noise.
std::shared_ptr<const Likelihood> Collapsed::between_levels() const {
  const Index width = block().places.width;
  EffectTerms prior(block());
  Tape& tape = prior.tape();
  const TermMatrix own = prior.data(sums_->own, width);
  const TermMatrix loadings = own * prior.root();
  const TermMatrix root =
      (TermMatrix::diagonal(width, variance(tape)) + loadings * loadings.transpose()).cholesky();
  const TermMatrix residuals =
      prior.data(sums_->shared, width) * coefficients(tape, true) - own * prior.mean();
  // The noise's own normalising constant is counted within the levels.
  const Term result = -0.5 * root.solve(residuals).squared_norm() - root.log_determinant() +
                      0.5 * static_cast<double>(width) * log(variance(tape));
  return TapeLikelihood::folded(tape, result, block().places.levels, sums_);
}

std::shared_ptr<const Likelihood> Collapsed::within_levels() const {
  const SumsOfSquares& rest = sums_->rest;
  const Index size = rest.triangle.cols();
  Tape tape;
  const TermMatrix row(1, size,
                       [&](Index, Index j) { return tape.data(rest.triangle.col(j).data()); });
  const Term constant = rest.rows * log(2 * kPi * variance(tape)) + rest.data_term;
  const Term result = -0.5 * ((row * coefficients(tape, false)).squared_norm() / variance(tape) +
                              1 / static_cast<double>(size) * constant);
  return std::make_shared<TapeLikelihood>(tape.compile(result), size, sums_);
}

Posterior Collapsed::marginal() const {
  return {std::make_shared<JoinedLikelihood>(between_levels(), within_levels()),
          prior_->without_last_block()};
}

void Collapsed::draw_effects(MatrixRef draws, Seed seed, const Executor& executor) const {
  constexpr Index kDrawsAtOnce = 16;  // whole cache lines of each column
  const EffectPlaces& places = block().places;
  EffectTerms prior(block());
  Tape& tape = prior.tape();
  const TermMatrix own = prior.data(sums_->own, places.width);
  const TermMatrix weighted = tape.constant(1) / variance(tape) * own.transpose();
  const ConditionalEffects given(
      prior, weighted * own,
      weighted * (prior.data(sums_->shared, places.width) * coefficients(tape, true)));
  const Program effects =
      prior.compile(prior.effects(given.at(prior.parameters(places.first))).terms());

  const auto work = static_cast<double>(draws.rows() * places.levels * length(effects.nodes));
  executor.run(divide_up(draws.rows(), kDrawsAtOnce), work, [&](Index task) {
    const Index first = task * kDrawsAtOnce;
    Matrix drawn(places.size(), std::min(kDrawsAtOnce, draws.rows() - first));
    Random random(seed.child(task));
    Vector theta(draws.cols());
    for (Index k = 0; k < drawn.cols(); ++k) {
      theta.head(places.first) = draws.row(first + k).head(places.first);
      random.fill_normal(&theta[places.first], places.size());
      Eigen::Map<Matrix>(drawn.col(k).data(), places.levels, places.width) =
          evaluate(effects, theta);
    }
    draws.block(first, places.first, drawn.cols(), places.size()) = drawn.transpose();
  });
}

}  // namespace occam
