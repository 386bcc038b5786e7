#include "study/jzs_quadrature.h"

#include <algorithm>
#include <boost/math/tools/minima.hpp>
#include <cmath>
#include <functional>
#include <utility>

#include "simd/kernels.h"

namespace occam {
namespace {

struct Trapezoid {
  Index first;
  Vector probabilities;
  double log_sum;
};

// Takes the whole numbers on both sides of `start`, until the function is negligible.
template <class LogFunction>
Trapezoid sum_outwards(LogFunction log_function, Index start, double accuracy) {
  std::vector<double> values{log_function(start)};
  double largest = values[0];
  const auto walk = [&](Index direction) {
    Index node = start;
    do {
      values.push_back(log_function(node += direction));
      largest = std::max(largest, values.back());
    } while (values.back() > largest - accuracy);
    return node;
  };
  const Index first = walk(-1);
  std::reverse(values.begin(), values.end());
  walk(1);
  const Vector terms = (Eigen::Map<Eigen::ArrayXd>(values.data(), length(values)) - largest).exp();
  return {first, terms / terms.sum(), largest + std::log(terms.sum())};
}

// The relative error of a rule with twice the step, which is at least the root of this one's.
double coarser_error(const Trapezoid& rule) {
  double alternating = 0;
  for (Index k = 0; k < rule.probabilities.size(); ++k)
    alternating = rule.probabilities[k] - alternating;
  return std::abs(alternating);
}

double total_df(const std::vector<EffectIntegral::Part>& parts) {
  double df = 0;
  for (const auto& part : parts) {
    for (const Component& component : part.effect->components) df += component.df;
  }
  return df;
}

}  // namespace

EffectIntegral::EffectIntegral(std::vector<Part> parts, JzsScales scales, double accuracy)
    : parts_(std::move(parts)),
      rule_(parts_[0].effect->of_covariates ? scales.covariates : scales.fixed, total_df(parts_),
            accuracy) {}

double EffectIntegral::log_value(double variance, ConstVectorRef error_variances) {
  double peak = 0;
  for (const auto& [effect, stratum] : parts_) {
    for (const Component& component : effect->components) {
      const double mean_square =
          std::max(component.squares / component.df, error_variances[stratum]);
      peak = std::max(peak, mean_square / (variance * component.information));
    }
  }
  const auto add_log_likelihood = [&](ConstVectorRef g, VectorRef sums) {
    if (totals_.size() < g.size()) totals_.resize(g.size());
    auto totals = totals_.head(g.size()).array();
    for (const auto& [effect, stratum] : parts_) {
      for (const Component& component : effect->components) {
        totals = error_variances[stratum] + variance * component.information * g.array();
        sums.array() -= component.squares / 2 / totals;
        simd::kernels().log(totals.data(), g.size(), totals.data());
        sums.array() -= component.df / 2 * totals;
      }
    }
  };
  return rule_.integrate(peak, std::cref(add_log_likelihood));
}

double VarianceGrid::variance(Index node) const {
  return std::exp(origin + static_cast<double>(node) * step);
}

StratumIntegral::StratumIntegral(StratumModel model, double averaged, JzsScales scales,
                                 VarianceGrid grid)
    : model_(std::move(model)), averaged_(averaged), subjects_scale_(scales.random), grid_(grid) {
  for (const SharedG& effect : model_.effects) {
    effects_.emplace_back(std::vector<EffectIntegral::Part>{{&effect, 0}}, scales, grid.accuracy);
  }
}

double StratumIntegral::log_error(double error_variance) const {
  return model_.log_constant -
         (model_.error_df * std::log(error_variance) + model_.error_squares / error_variance) / 2;
}

double StratumIntegral::log_effects(double variance, ErrorNode& node) {
  double sum = 0;
  if (grid_.keeps_posteriors) node.probabilities.reserve(effects_.size());
  for (Index j = 0; j < length(effects_); ++j) {
    const double log_value =
        effects_[j].log_value(variance, Eigen::Map<Vector>(&node.error_variance, 1));
    sum += log_value;
    if (model_.effects[j].of_covariates) node.log_covariates = log_value;
    if (grid_.keeps_posteriors) node.probabilities.emplace_back(rule(j).probabilities());
  }
  return sum;
}

const Slice& StratumIntegral::at(Index node) {
  const auto [place, is_new] = slices_.try_emplace(node);
  Slice& slice = place->second;
  if (!is_new) return slice;
  const double variance = grid_.variance(node);
  if (averaged_ > 0) return slice = integrate_subjects(variance);
  slice = {0, Vector::Ones(1), {{variance, 0, {}}}};
  slice.log_value = log_error(variance) + log_effects(variance, slice.nodes[0]);
  return slice;
}

// With many subjects the peak is narrow, so the nodes follow it. The error term alone places them.
Slice StratumIntegral::integrate_subjects(double variance) {
  const auto error_variance = [&](double log_g) {
    return variance * (1 + averaged_ * std::exp(log_g));
  };
  const auto log_without_effects = [&](double log_g) {
    return log_g_density(log_g, subjects_scale_) + log_error(error_variance(log_g));
  };
  const double squared_scale = subjects_scale_ * subjects_scale_;
  const double lowest = std::log(squared_scale / (model_.error_df + 1));
  const double highest =
      std::log(squared_scale + model_.error_squares / (model_.error_df * variance * averaged_));
  constexpr int kBits = 20;
  const auto [mode, depth] = boost::math::tools::brent_find_minima(
      [&](double log_g) { return -log_without_effects(log_g); }, lowest, highest, kBits);
  constexpr double kProbe = 0.1;
  const double curvature =
      -(log_without_effects(mode - kProbe) + log_without_effects(mode + kProbe) + 2 * depth) /
      (kProbe * kProbe);

  constexpr int kMostHalvings = 8;
  // Fine enough that the rule can check itself against every second node.
  double step = trapezoid_step(std::max(curvature, 1.0), 1.7 * grid_.accuracy);
  for (int halvings = 0;; ++halvings, step /= 2) {
    Slice slice;
    const auto log_integrand = [&, centre = mode](Index node) {
      const double log_g = centre + static_cast<double>(node) * step;
      ErrorNode& added = node < 0 ? slice.nodes.emplace_front() : slice.nodes.emplace_back();
      added.error_variance = error_variance(log_g);
      return log_without_effects(log_g) + log_effects(variance, added);
    };
    Trapezoid rule = sum_outwards(log_integrand, 0, grid_.accuracy);
    if (coarser_error(rule) > std::exp(-0.45 * grid_.accuracy) && halvings < kMostHalvings)
      continue;
    slice.log_value = rule.log_sum + std::log(step);
    slice.probabilities = std::move(rule.probabilities);
    return slice;
  }
}

VariancePosterior integrate_variance(const std::vector<StratumIntegral*>& strata, VarianceGrid grid,
                                     const Executor& executor) {
  const auto log_integrand = [&](Index node) {
    executor.checkpoint();
    double sum = 0;
    for (StratumIntegral* stratum : strata) sum += stratum->at(node).log_value;
    return sum;
  };
  const StratumModel& finest = strata.back()->model();
  auto peak = static_cast<Index>((std::log(finest.error_squares / finest.error_df) - grid.origin) /
                                 grid.step);
  // The other strata may draw the peak many nodes away.
  for (Index stride = 1; stride > 0;) {
    const double here = log_integrand(peak);
    const Index move = log_integrand(peak - stride) > here   ? -stride
                       : log_integrand(peak + stride) > here ? stride
                                                             : 0;
    peak += move;
    stride = move == 0 ? stride / 2 : stride * 2;
  }
  Trapezoid rule = sum_outwards(log_integrand, peak, grid.accuracy);
  return {rule.log_sum + std::log(grid.step), rule.first, std::move(rule.probabilities)};
}

}  // namespace occam
