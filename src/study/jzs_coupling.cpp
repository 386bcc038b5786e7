#include "study/jzs_coupling.h"

#include <algorithm>
#include <array>
#include <boost/random/sobol.hpp>
#include <cmath>
#include <cstdint>
#include <utility>

#include "base/log_sum.h"
#include "base/random.h"

namespace occam {
namespace {

// The same points under several fixed digital shifts give independent estimates, and so an error.
constexpr Index kShifts = 8;
constexpr double kStudent99 = 3.5;  // for kShifts - 1 degrees of freedom
constexpr Index kBatchPoints = 64;
constexpr double kMostPoints = 0x1p17;
constexpr double kMostOperations = 2e10;

// The log ratio of a model's likelihood to that of independent effects, at a point of the unit
// cube.
class CouplingRatio {
 public:
  CouplingRatio(const std::vector<StratumIntegral*>& strata, JzsScales scales, VarianceGrid grid)
      : strata_(strata),
        grid_(grid),
        error_variances_(length(strata)),
        variances_(strata.size()),
        scratch_(strata.size()) {
    std::vector<EffectIntegral::Part> covariates;
    for (Index s = 0; s < length(strata); ++s) {
      Index rows = 0;
      for (const SharedG& effect : strata[s]->model().effects) {
        first_rows_[&effect] = std::exchange(rows, rows + effect.information.size());
        if (effect.of_covariates) {
          covariates.push_back({&effect, s});
        } else {
          effects_.emplace_back(std::vector<EffectIntegral::Part>{{&effect, s}}, scales,
                                grid.accuracy);
        }
      }
      variances_[s].resize(rows);
      const auto width = static_cast<double>(rows);
      const double rest =
          rows == 0 ? 0
                    : width - static_cast<double>(strata[s]->model().effects[0].information.size());
      operations_ += width * rest * rest;
    }
    if (!covariates.empty()) effects_.emplace_back(covariates, scales, grid.accuracy);
  }

  // After the one that chooses sigma.
  Index dimensions() const { return length(effects_) + length(strata_); }
  double operations() const { return operations_; }

  double operator()(Index node, const double* point) {
    const double variance = grid_.variance(node);
    double log_ratio = 0;
    for (Index s = 0; s < length(strata_); ++s) {
      const Slice& slice = strata_[s]->at(node);
      const Index k = pick_by_share(slice.probabilities, point[length(effects_) + s]);
      error_variances_[s] = slice.error_variances[k];
      log_ratio -= slice.log_effects[k];
    }
    for (EffectIntegral& effect : effects_) {
      log_ratio += effect.log_value(variance, error_variances_);
      const double g = effect.rule().g()[pick_by_share(effect.rule().probabilities(), *point++)];
      for (const auto& [shared, s] : effect.parts()) {
        variances_[s].segment(first_rows_[shared], shared->information.size()) =
            error_variances_[s] + variance * g * shared->information.array();
      }
    }
    for (Index s = 0; s < length(strata_); ++s) {
      log_ratio +=
          strata_[s]->model().log_coupling(error_variances_[s], variances_[s], scratch_[s]);
    }
    return log_ratio;
  }

 private:
  const std::vector<StratumIntegral*>& strata_;
  VarianceGrid grid_;
  std::vector<EffectIntegral> effects_;
  std::map<const SharedG*, Index> first_rows_;
  double operations_ = 1;
  Vector error_variances_;
  std::vector<Vector> variances_;  // of each stratum's estimates
  std::vector<Matrix> scratch_;
};

// Batches of Sobol's points, each under every shift.
class ShiftedPoints {
 public:
  explicit ShiftedPoints(Index dimensions)
      : sobol_(dimensions),
        digits_(dimensions),
        shifts_(dimensions * kShifts),
        points_(dimensions, kBatchPoints * kShifts) {
    Random random(Seed{1});
    for (std::uint64_t& shift : shifts_) shift = random();
  }

  // Column j has shift j % kShifts.
  const Matrix& next() {
    for (Index j = 0; j < points_.cols(); j += kShifts) {
      for (Index k = 0; k < length(shifts_); ++k) {
        points_.col(j).data()[k] =
            static_cast<double>((digits_[k % length(digits_)] ^ shifts_[k]) >> 11) * 0x1p-53;
      }
      // Boost leaves out the first point, which is 0.
      sobol_.generate(digits_.begin(), digits_.end());
    }
    return points_;
  }

 private:
  boost::random::sobol sobol_;
  std::vector<std::uint64_t> digits_;
  std::vector<std::uint64_t> shifts_;
  Matrix points_;
};

Coupling pool_shifts(const std::array<LogSum, kShifts>& sums, double points) {
  Eigen::Array<double, kShifts, 1> means;
  for (Index k = 0; k < kShifts; ++k) means[k] = sums[k].log();
  const double largest = means.maxCoeff();
  means = (means - largest).exp();
  const double mean = means.mean();
  const double standard_error = std::sqrt((means / mean - 1).square().mean() / (kShifts - 1));
  return {largest + std::log(mean / points), kStudent99 * standard_error};
}

}  // namespace

bool are_coupled(const std::vector<StratumModel>& strata) {
  Index with_covariates = 0;
  for (const StratumModel& stratum : strata) {
    if (stratum.correlations.size() > 0) return true;
    for (const SharedG& effect : stratum.effects) with_covariates += effect.of_covariates ? 1 : 0;
  }
  return with_covariates > 1;
}

Coupling mean_coupling(const std::vector<StratumIntegral*>& strata,
                       const VariancePosterior& posterior, JzsScales scales, VarianceGrid grid,
                       const Executor& executor) {
  CouplingRatio log_ratio(strata, scales, grid);
  ShiftedPoints sequence(1 + log_ratio.dimensions());
  const double most = std::min(kMostPoints, kMostOperations / (kShifts * log_ratio.operations()));
  std::array<LogSum, kShifts> sums;
  std::vector<std::pair<Index, Index>> order(kBatchPoints * kShifts);
  for (Index batches = 1;; ++batches) {
    const Matrix& points = sequence.next();
    // Points of one sigma go together, as they share the integrals of the finest stratum.
    for (Index j = 0; j < points.cols(); ++j) {
      order[j] = {posterior.first_node + pick_by_share(posterior.probabilities, points(0, j)), j};
    }
    std::sort(order.begin(), order.end());
    for (const auto& [node, j] : order) {
      if (j < kShifts || log_ratio.operations() > 1e5) executor.checkpoint();
      sums[j % kShifts].add({log_ratio(node, points.col(j).data() + 1), 1});
    }
    // The points are evenly spread at each power of two.
    if ((batches & (batches - 1)) != 0) continue;
    const auto count = static_cast<double>(batches * kBatchPoints);
    const Coupling coupling = pool_shifts(sums, count);
    if (!(coupling.error > kCouplingError) || count >= most) return coupling;
  }
}

}  // namespace occam
