#include "fit/marginal.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "linalg/spectral.h"
#include "linalg/triangle.h"

namespace occam {
namespace {

// Along each axis, by the number of a level's effects. More than these get no quadrature.
constexpr std::array<Index, 7> kNodesPerAxis = {61, 21, 11, 7, 5, 3, 3};

// Given more rows than this, a group's effects are as good as normal.
constexpr Index kRowsForNormality = 500;

// For expectations under the standard normal, by the method of Golub and Welsch (1969).
struct HermiteRule {
  explicit HermiteRule(Index size) {
    Matrix jacobi = Matrix::Zero(size, size);
    for (Index k = 1; k < size; ++k) jacobi(k, k - 1) = jacobi(k - 1, k) = std::sqrt(k);
    nodes = symmetric_eigen(jacobi, Executor::serial()).values;
    // The eigenvectors would round the outer weights away.
    Eigen::ArrayXd previous = Eigen::ArrayXd::Zero(size);
    Eigen::ArrayXd current = Eigen::ArrayXd::Ones(size);
    Eigen::ArrayXd squares = Eigen::ArrayXd::Zero(size);
    for (Index k = 0; k < size; ++k) {
      squares += current.square();
      previous = (nodes.array() * current - std::sqrt(k) * previous) / std::sqrt(k + 1);
      previous.swap(current);
    }
    log_weights = -squares.log();
  }

  Vector nodes;
  Vector log_weights;
};

const HermiteRule& hermite_rule(Index dimensions) {
  static const std::vector<HermiteRule> rules(kNodesPerAxis.begin(), kNodesPerAxis.end());
  return rules[dimensions - 1];
}

// For each level, the log of its integral over Laplace's. `effects` has a column for each level.
Vector quadrature_corrections(const EffectsMode& mode, const GroupFactor& factor,
                              const Matrix& effects, const Executor& executor) {
  const Index width = factor.columns.cols();
  std::vector<Matrix> axes(factor.levels, Matrix::Identity(width, width));
  for (Index row = 0; row < length(factor.codes); ++row) {
    axes[factor.codes[row]].noalias() +=
        mode.information()[row] * factor.columns.row(row).transpose() * factor.columns.row(row);
  }
  Matrix stacked(width * factor.levels, width);
  for (Index level = 0; level < factor.levels; ++level) {
    stacked.middleRows(level * width, width) =
        invert_upper(Matrix(axes[level].llt().matrixU()), executor);
  }

  const HermiteRule& rule = hermite_rule(width);
  const Index size = rule.nodes.size();
  const Vector at_mode = mode.log_densities(mode.predictors());
  Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(factor.levels);
  Vector node(width);
  for (Index point = 0; point < std::lround(std::pow(size, width)); ++point) {
    executor.checkpoint();
    double log_weight = 0;
    for (Index j = 0, rest = point; j < width; ++j, rest /= size) {
      node[j] = rule.nodes[rest % size];
      log_weight += rule.log_weights[rest % size] + node[j] * node[j] / 2;
    }
    const Vector flat = stacked * node;
    const Eigen::Map<const Matrix> shifts(flat.data(), width, factor.levels);
    Vector predictors = mode.predictors();
    for (Index j = 0; j < width; ++j) {
      for (Index row = 0; row < predictors.size(); ++row) {
        predictors[row] += factor.columns(row, j) * shifts(j, factor.codes[row]);
      }
    }
    const Vector changes = mode.log_densities(predictors) - at_mode;
    Eigen::ArrayXd logs =
        log_weight - (shifts.array() * (effects + shifts / 2).array()).colwise().sum().transpose();
    for (Index row = 0; row < changes.size(); ++row) logs[factor.codes[row]] += changes[row];
    // A mean outside its range gives NaN, and no likelihood.
    sums += logs.unaryExpr([](double x) { return std::isnan(x) ? 0 : std::exp(x); });
  }
  return sums.log();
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
  Index first = 0;
  for (const GroupFactor& factor : model.effects) {
    const Index width = factor.columns.cols();
    const auto by_level = [&](const Vector& values) {
      return Eigen::Map<const Matrix>(values.data() + first, width, factor.levels);
    };
    Vector shares = by_level(by_effect).colwise().sum();
    if (!model.gaussian && width <= length(kNodesPerAxis)) {
      shares += quadrature_corrections(mode, factor, by_level(mode.effects()), executor);
    }
    for (Index row = 0, level = 0; level < factor.levels; ++row) {
      if (factor.codes[row] == level) result.log_lik[row] += shares[level++];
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
