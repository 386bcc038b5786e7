#include "fit/marginal.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <set>
#include <utility>

#include "base/log_sum.h"
#include "fit/normal_rule.h"
#include "linalg/triangle.h"

namespace occam {
namespace {

// Along each axis, by the number of a level's effects. More than these get no quadrature.
constexpr std::array<Index, 7> kNodesPerAxis = {61, 25, 11, 7, 5, 3, 3};

// Two small rules are tried first, and do if they agree this well for the average level.
constexpr std::array<Index, 3> kCoarseNodesPerAxis = {9, 5, 4};
constexpr std::array<Index, 3> kFinerNodesPerAxis = {13, 8, 6};
constexpr double kRulesAgree = 2e-5;

// An outer factor's integrand is smoother, and each of its nodes costs a whole inner integral.
constexpr std::array<Index, 3> kOuterNodesPerAxis = {11, 5, 3};
constexpr Index kMostNestedFactors = 3;
constexpr Index kMostNestedEffects = 4;

// Given more rows than this, a group's effects are as good as normal.
constexpr Index kRowsForNormality = 500;

using ConstMatrixMap = Eigen::Map<const Matrix>;

// For each level, the log of the integral over its effects of exp(log_lik) times their density.
// `log_lik` gives shares by row, for a change in each row's predictor. The rule is centred on
// `effects`, which has a column for each level, and scaled by `axes`, a square for each level.
Vector integrate_levels(const GroupFactor& factor, const ConstMatrixMap& effects,
                        const Matrix& axes, const NormalRule& rule,
                        const std::function<Vector(const Vector&)>& log_lik,
                        const Executor& executor) {
  const Index width = factor.columns.cols();
  std::vector<LogSum> sums(factor.levels);
  Vector node(width);
  for (Index point = 0; point < rule.points(width); ++point) {
    executor.checkpoint();
    const double log_weight = rule.point(point, node);
    const Vector flat = axes * node;
    const ConstMatrixMap shifts(flat.data(), width, factor.levels);
    const Vector shares = log_lik(factor.times(shifts));
    Vector logs = log_weight - (effects + shifts).colwise().squaredNorm().array() / 2;
    for (Index row = 0; row < shares.size(); ++row) logs[factor.codes[row]] += shares[row];
    // A mean outside its range gives NaN, and no likelihood.
    for (Index level = 0; level < factor.levels; ++level) {
      if (logs[level] > -kInfinity) sums[level].add({logs[level], 1});
    }
  }
  Vector result(factor.levels);
  for (Index level = 0; level < factor.levels; ++level) {
    result[level] =
        sums[level].log() + axes.middleRows(level * width, width).diagonal().array().log().sum();
  }
  return result;
}

// For each level, the log of its integral over Laplace's, with the other factors at their mode.
Vector quadrature_corrections(const EffectsMode& mode, const GroupFactor& factor,
                              const ConstMatrixMap& effects, const Executor& executor) {
  static const std::vector<NormalRule> rules(kNodesPerAxis.begin(), kNodesPerAxis.end());
  static const std::vector<NormalRule> coarse(kCoarseNodesPerAxis.begin(),
                                              kCoarseNodesPerAxis.end());
  static const std::vector<NormalRule> finer(kFinerNodesPerAxis.begin(), kFinerNodesPerAxis.end());
  const Index width = factor.columns.cols();
  Matrix axes = Matrix::Identity(width, width).replicate(factor.levels, 1);
  for (Index row = 0; row < length(factor.codes); ++row) {
    axes.middleRows(factor.codes[row] * width, width).noalias() +=
        mode.information()[row] * factor.columns.row(row).transpose() * factor.columns.row(row);
  }
  Vector laplace = -effects.colwise().squaredNorm() / 2;
  for (Index level = 0; level < factor.levels; ++level) {
    auto square = axes.middleRows(level * width, width);
    square = invert_upper(Matrix(Matrix(square).llt().matrixU()), executor);
    laplace[level] += square.diagonal().array().log().sum();
  }
  const Vector at_mode = mode.log_densities(mode.predictors());
  const auto change = [&](const Vector& shifts) -> Vector {
    return mode.log_densities(mode.predictors() + shifts) - at_mode;
  };
  const auto by = [&](const std::vector<NormalRule>& sizes) -> Vector {
    return integrate_levels(factor, effects, axes, sizes[width - 1], change, executor) - laplace;
  };
  if (width <= length(finer)) {
    Vector corrections = by(finer);
    if ((corrections - by(coarse)).cwiseAbs().mean() < kRulesAgree) return corrections;
  }
  return by(rules);
}

// The factor within whose levels all the others lie, if its quadrature is affordable.
std::optional<Index> outermost_factor(const GroupEffects& effects) {
  if (length(effects) < 2 || length(effects) > kMostNestedFactors) return {};
  const Indices clusters = find_clusters(effects);
  Index width = 0;
  for (const GroupFactor& factor : effects) width += factor.columns.cols();
  for (Index f = 0; f < length(effects) && width <= kMostNestedEffects; ++f) {
    if (effects[f].codes == clusters) return f;
  }
  return {};
}

// Given the outer factor's effects, which start at `first`, the rest are integrated as a model of
// their own.
Vector integrate_nested(const MixedModel& model, const EffectsMode& mode, Index outer, Index first,
                        bool& approximate, const Executor& executor) {
  static const std::vector<NormalRule> rules(kOuterNodesPerAxis.begin(), kOuterNodesPerAxis.end());
  const GroupFactor& factor = model.effects[outer];
  const Index width = factor.columns.cols();
  // The levels are independent, so one solve gives all their marginal covariances.
  Matrix picks = Matrix::Zero(mode.effects().size(), width);
  picks.middleRows(first, width * factor.levels) =
      Matrix::Identity(width, width).replicate(factor.levels, 1);
  Matrix axes = mode.times_covariance(picks).middleRows(first, width * factor.levels);
  for (Index level = 0; level < factor.levels; ++level) {
    auto square = axes.middleRows(level * width, width);
    square = Matrix(Matrix(square).llt().matrixL());
  }
  const ConstMatrixMap effects(mode.effects().data() + first, width, factor.levels);
  const Vector centre = model.fixed + factor.times(effects);
  MixedModel inner = model;
  inner.effects.erase(inner.effects.begin() + outer);
  const auto log_lik = [&](const Vector& shifts) {
    inner.fixed = centre + shifts;
    Marginal given = integrate_effects(inner, executor);
    approximate = given.approximate;
    return std::move(given.log_lik);
  };
  return integrate_levels(factor, effects, axes, rules[width - 1], log_lik, executor);
}

void add_to_first_rows(const GroupFactor& factor, const Vector& by_level, Vector& shares) {
  for (Index row = 0, level = 0; level < factor.levels; ++row) {
    if (factor.codes[row] == level) shares[row] += by_level[level++];
  }
}

std::vector<Indices> members_of(const Indices& codes) {
  std::vector<Indices> members;
  for (Index row = 0; row < length(codes); ++row) {
    if (codes[row] == length(members)) members.emplace_back();
    members[codes[row]].push_back(row);
  }
  return members;
}

// Finds the training rows on which some held-out rows depend.
class TrainingClusters {
 public:
  TrainingClusters(const GroupEffects& effects, Index trained) : effects_(effects) {
    const Indices clusters = find_clusters(select_rows(effects, Range{0, trained}.indices()));
    members_ = members_of(clusters);
    for (const GroupFactor& factor : effects) {
      Indices& by_level = by_level_.emplace_back(factor.levels, -1);
      for (Index row = 0; row < trained; ++row) by_level[factor.codes[row]] = clusters[row];
    }
  }

  Indices related_to(const Indices& rows) const {
    std::set<Index> clusters;
    for (Index f = 0; f < length(effects_); ++f) {
      for (const Index row : rows) clusters.insert(by_level_[f][effects_[f].codes[row]]);
    }
    clusters.erase(-1);
    Indices related;
    for (const Index cluster : clusters) {
      related.insert(related.end(), members_[cluster].begin(), members_[cluster].end());
    }
    return related;
  }

 private:
  const GroupEffects& effects_;
  std::vector<Indices> members_;
  std::vector<Indices> by_level_;
};

// Each row's predictor is taken to be normal given the training rows, as in a Gaussian model it is.
Vector normal_predictive(const MixedModel& model, const EffectsMode& mode, const Indices& test,
                         const Executor& executor) {
  const GroupFactor own_effect(test, mode.predictor_variances().cwiseSqrt());
  const MixedModel apart{model.densities.select(test),
                         select_elements(mode.predictors(), test),
                         {own_effect},
                         model.gaussian};
  return integrate_effects(apart, executor).log_lik;
}

}  // namespace

Marginal integrate_effects(const MixedModel& model, const Executor& executor) {
  const EffectsMode mode(model, model.rows(), executor);
  if (!mode.converged()) return {Vector::Constant(model.rows(), kNaN), kNaN};
  Marginal result{mode.log_densities(mode.predictors()), 0};
  const Vector by_effect = -mode.effects().cwiseAbs2() / 2 - mode.log_pivots();
  result.laplace = result.log_lik.sum() + by_effect.sum();
  const std::optional<Index> outer =
      model.gaussian ? std::nullopt : outermost_factor(model.effects);
  if (outer) result.log_lik.setZero();
  Index first = 0;
  for (Index f = 0; f < length(model.effects); ++f) {
    const GroupFactor& factor = model.effects[f];
    const Index width = factor.columns.cols();
    if (outer == f) {
      add_to_first_rows(factor,
                        integrate_nested(model, mode, f, first, result.approximate, executor),
                        result.log_lik);
    } else if (!outer) {
      Vector shares =
          ConstMatrixMap(by_effect.data() + first, width, factor.levels).colwise().sum();
      const bool affordable = width <= length(kNodesPerAxis);
      if (!model.gaussian && affordable) {
        const ConstMatrixMap effects(mode.effects().data() + first, width, factor.levels);
        shares += quadrature_corrections(mode, factor, effects, executor);
      }
      result.approximate = !model.gaussian && (!affordable || length(model.effects) > 1);
      add_to_first_rows(factor, shares, result.log_lik);
    }
    first += width * factor.levels;
  }
  for (const Index row : mode.impossible()) result.laplace = result.log_lik[row] = -kInfinity;
  return result;
}

// The density of some rows given others is the ratio of two marginal likelihoods.
MixedPrediction predict_held_out(const MixedModel& model, Index trained, const Indices& groups,
                                 const Executor& executor) {
  const Indices test = Range{trained, model.rows()}.indices();
  const EffectsMode mode(model, trained, executor);
  MixedPrediction result{Vector::Constant(length(test), kNaN),
                         mode.predictors().tail(length(test))};
  if (!mode.converged()) return result;
  const bool by_row = groups.empty();
  if (by_row) result.log_density = normal_predictive(model, mode, test, executor);
  if (by_row && (model.gaussian || length(model.effects) > 1)) return result;

  const TrainingClusters clusters(model.effects, trained);
  const Vector training =
      integrate_effects(model.select(Range{0, trained}.indices()), executor).log_lik;
  const std::vector<Indices> units = members_of(GroupFactor(by_row ? test : groups, {}).codes);
  executor.run(length(units), kInfinity, [&](Index k) {
    Indices held = units[k];
    for (Index& row : held) row += trained;
    Indices rows = clusters.related_to(held);
    if (by_row && length(rows) > kRowsForNormality) return;
    const double before = select_elements(training, rows).sum();
    rows.insert(rows.end(), held.begin(), held.end());
    const double joint = integrate_effects(model.select(rows), executor).log_lik.sum() - before;
    for (const Index row : units[k])
      result.log_density[row] = joint / static_cast<double>(held.size());
  });
  return result;
}

}  // namespace occam
