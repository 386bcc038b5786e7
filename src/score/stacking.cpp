#include "score/stacking.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/streaming_qr.h"
#include "linalg/triangle.h"

namespace occam {
namespace {

constexpr double kLeastWeight = 1e-8;
constexpr double kLeastLogDensity =
    -70;                             // relative to the best; less would only slow the arithmetic
constexpr double kTolerance = 1e-9;  // of a density, or a mean ratio of two

// The maximum of sum(log(P w)) - n sum(w) over w >= 0 has weights that sum to 1. A logarithmic
// barrier keeps them positive as it shrinks, and the Newton steps are damped as self-concordance
// allows. Each is taken relative to the weights, so that tiny ones do no harm.
Vector mixture_weights(const Matrix& densities, const Executor& executor) {
  const Index models = densities.cols();
  const auto rows = static_cast<double>(densities.rows());
  Vector weights = Vector::Constant(models, 1 / static_cast<double>(models));
  for (int power = 0; power <= 10; power += 2) {
    const double barrier = std::pow(10.0, -power);
    for (int iteration = 0; iteration < 200; ++iteration) {
      executor.checkpoint();
      const Matrix shares =
          (densities * weights).cwiseInverse().asDiagonal() * densities * weights.asDiagonal();
      const Vector gradient =
          (shares.colwise().sum().transpose() - rows * weights).array() + barrier;
      StreamingQr qr(models, executor);
      qr.absorb(shares);
      qr.absorb_diagonal(Vector::Constant(models, std::sqrt(barrier)));
      const Vector whitened = solve_upper_transposed(qr.triangle(), gradient);
      const Vector step = solve_upper(qr.triangle(), whitened);
      // No weight may fall by over 99%, nor the likelihood of any row move far.
      const double reach =
          std::max((shares * step).cwiseAbs().maxCoeff() / 0.5, -step.minCoeff() / 0.99);
      weights.array() *= 1 + step.array() / std::max(1.0, reach);
      if (whitened.squaredNorm() < 1e-2 * barrier) break;
    }
  }
  return weights;
}

// Of the models outside the set whose `gains` are over 1, those with the most.
Indices best_candidates(const Vector& gains, const Indices& set) {
  constexpr Index kLeastBatch = 16;
  Indices candidates;
  for (Index k = 0; k < gains.size(); ++k) {
    if (gains[k] > 1 + kTolerance && !std::binary_search(set.begin(), set.end(), k))
      candidates.push_back(k);
  }
  std::stable_sort(candidates.begin(), candidates.end(),
                   [&](Index a, Index b) { return gains[a] > gains[b]; });
  candidates.resize(std::min(length(candidates), std::max(kLeastBatch, length(set))));
  return candidates;
}

// Models that predict alike get equal weights, whichever of them was in the set.
void share_among_equals(const Matrix& densities, const Indices& set, Vector& weights) {
  for (const Index k : set) {
    Indices equals;
    for (Index j = 0; j < weights.size(); ++j) {
      if (((densities.col(j) - densities.col(k)).array().abs() <=
           kTolerance * densities.col(k).array())
              .all())
        equals.push_back(j);
    }
    const double share = select_elements(weights, equals).mean();
    for (const Index j : equals) weights[j] = share;
  }
}

}  // namespace

// Few models get any weight, so the mixture is fitted to a working set. A model outside it would
// improve the mixture only if its mean density, relative to the mixture's, is over 1; the optimum
// has no such model. The equal mixture of all is always a member, so that no row has density 0.
Vector stacking_weights(ConstMatrixRef deviances, const Executor& executor) {
  const Vector least = deviances.rowwise().minCoeff();
  const Matrix densities = (-0.5 * (deviances.colwise() - least)).unaryExpr([](double x) {
    return x > kLeastLogDensity ? std::exp(x) : 0;
  });
  const Vector average = densities.rowwise().mean();
  const Index models = densities.cols();
  Vector weights = Vector::Constant(models, 1 / static_cast<double>(models));
  Indices set;
  Vector fitted;                     // the weights of the set, and then of the equal mixture
  constexpr int kMostRounds = 1000;  // each improves the mixture, and about ten suffice
  for (int round = 0; round < kMostRounds; ++round) {
    const Vector gains = densities.transpose() * (densities * weights).cwiseInverse() /
                         static_cast<double>(densities.rows());
    Indices next = best_candidates(gains, set);
    if (next.empty()) break;
    for (Index k = 0; k < length(set); ++k) {
      if (fitted[k] >= kLeastWeight) next.push_back(set[k]);
    }
    std::sort(next.begin(), next.end());
    set = std::move(next);
    Matrix members(densities.rows(), length(set) + 1);
    members << select_columns(densities, set), average;
    fitted = mixture_weights(members, executor);
    weights.setConstant(fitted[length(set)] / static_cast<double>(models));
    for (Index k = 0; k < length(set); ++k) weights[set[k]] += fitted[k];
  }
  weights = (weights.array() < kLeastWeight).select(0.0, weights);
  share_among_equals(densities, set, weights);
  return weights / weights.sum();
}

}  // namespace occam
