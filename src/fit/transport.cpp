#include "fit/transport.h"

#include <cmath>
#include <utility>

#include "model/tape_sweep.h"

namespace occam {
namespace {

// Where the data do not bound a Student t effect, its deviate has the prior's heavy tail. So that
// is sampled as the inverse of this sinh, which is nearly linear in the bulk.
constexpr double kLinearRange = 3;

Term stretched(Term x) {
  return kLinearRange / 2 * (exp(1 / kLinearRange * x) - exp(-1 / kLinearRange * x));
}
Term log_stretch(Term x) { return 0.5 * log(square(1 / kLinearRange * stretched(x)) + 1); }
Term unstretched(Term x) { return kLinearRange * x.tape->apply("asinh", 1 / kLinearRange * x); }

}  // namespace

Transport::Transport(const Posterior& posterior, const Executor& executor)
    : posterior_(posterior),
      executor_(executor),
      stages_(posterior.prior().joint().effects.size()) {
  for (Index block = 0; block < length(stages_); ++block) {
    const EffectPlaces& own = places(block);
    set_likelihood(block, {Matrix::Zero(own.levels, own.width * own.width),
                           Vector::Zero(own.size()),
                           {own.size(), own.first},
                           Vector::Zero(own.first),
                           {}});
  }
}

void Transport::set_likelihood(Index block, NormalLikelihood likelihood) {
  auto stage = std::make_unique<Stage>(Stage{std::move(likelihood), {}, {}});
  const EffectPlaces& own = places(block);
  EffectTerms prior(posterior_.prior().joint().effects[block]);
  Tape& tape = prior.tape();
  TermMatrix information = prior.data(stage->likelihood.information, own.width);
  TermMatrix score = prior.parameters(own.first + 2 * effect_count());
  if (!stage->likelihood.scales.empty()) {
    double unshared = 1;
    Term variance = tape.constant(0);
    for (const auto& [parameter, reference, share] : stage->likelihood.scales) {
      variance = variance + share * square(1 / reference * tape.parameter(parameter));
      unshared -= share;
    }
    const Term precision = tape.constant(1) / (variance + std::max(unshared, 0.0));
    information = precision * information;
    score = precision * score;
  }
  const ConditionalEffects given(prior, information, score);
  TermMatrix deviates = prior.parameters(own.first + effect_count());
  TermMatrix inverse = given.deviates(prior.standardised(prior.parameters(own.first)));
  Term log_jacobian = given.log_jacobian();
  if (posterior_.prior().joint().effects[block].df) {
    log_jacobian = log_jacobian + log_stretch(deviates.terms()[0]);
    deviates = TermMatrix::diagonal(1, stretched(deviates.terms()[0]));
    inverse = TermMatrix::diagonal(1, unstretched(inverse.terms()[0]));
  }
  const TermMatrix standard = given.at(deviates);
  std::vector<Term> results = prior.effects(standard).terms();
  results.push_back(prior.standard_log_density(standard) + log_jacobian);
  stage->forward = prior.compile(results);
  stage->inverse = prior.compile(inverse.terms());
  stages_[block] = std::move(stage);
}

Vector Transport::inputs_from(const Vector& free) const {
  Vector inputs(free.size() + 2 * effect_count());
  inputs.head(free.size()) = posterior_.to_own(free.transpose()).transpose();
  inputs.segment(free.size(), effect_count()) = free.tail(effect_count());
  return inputs;
}

void Transport::set_scores(Index block, Vector& inputs) const {
  const NormalLikelihood& likelihood = stages_[block]->likelihood;
  const Vector shifts = inputs.head(places(block).first) - likelihood.centre;
  inputs.segment(places(block).first + 2 * effect_count(), places(block).size()) =
      likelihood.score - likelihood.coupling * shifts;
}

double Transport::run_forward(Index first, Vector& free, Vector& inputs) const {
  double sum = 0;
  for (Index block = first; block < length(stages_); ++block) {
    const EffectPlaces& own = places(block);
    set_scores(block, inputs);
    const Matrix results = evaluate(stages_[block]->forward, inputs);
    free.segment(own.first, own.size()) = inputs.segment(own.first, own.size()) =
        Eigen::Map<const Vector>(results.data(), own.size());
    sum += results.col(own.width).sum();
  }
  return sum;
}

Vector Transport::to_free(Vector deviates) const {
  Vector inputs = inputs_from(deviates);
  run_forward(0, deviates, inputs);
  return deviates;
}

Vector Transport::from_free(Vector free, Index first) const {
  Vector inputs = inputs_from(free);
  for (Index block = first; block < length(stages_); ++block) {
    const EffectPlaces& own = places(block);
    set_scores(block, inputs);
    Eigen::Map<Matrix>(&free[own.first], own.levels, own.width) =
        evaluate(stages_[block]->inverse, inputs);
  }
  return free;
}

double Transport::log_density(Index first, Vector free, Vector& gradient) const {
  Vector inputs = inputs_from(free);
  double sum = run_forward(first, free, inputs);
  sum += posterior_.log_density(free, Scale::free, gradient, executor_);
  Vector by_input = Vector::Zero(inputs.size());
  for (Index block = length(stages_) - 1; block >= first; --block) {
    const EffectPlaces& own = places(block);
    auto own_gradient = gradient.segment(own.first, own.size());
    Matrix weights = Matrix::Ones(own.levels, own.width + 1);
    Eigen::Map<Vector>(weights.data(), own.size()) =
        own_gradient + by_input.segment(own.first, own.size());
    pull_back(stages_[block]->forward, inputs, weights, by_input);
    own_gradient = by_input.segment(own.first + effect_count(), own.size());
    by_input.head(own.first) -= stages_[block]->likelihood.coupling.transpose() *
                                by_input.segment(own.first + 2 * effect_count(), own.size());
  }
  const Index before = first < length(stages_) ? places(first).first : 0;
  gradient.head(before) += by_input.head(before).cwiseProduct(posterior_.slopes(free).head(before));
  return std::isfinite(sum) && gradient.allFinite() ? sum : -kInfinity;
}

Target Transport::target(Index first) const {
  return [this, first](const Vector& at, Vector& gradient) {
    return log_density(first, at, gradient);
  };
}

}  // namespace occam
