#include "study/jzs_coupling.h"

#include <algorithm>
#include <array>
#include <boost/random/sobol.hpp>
#include <cmath>
#include <cstdint>
#include <optional>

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
constexpr double kSlowPoint = 1e5;  // operations

// The log ratio of a model's likelihood to that of independent effects, at a point of the unit
// cube.
class CouplingRatio {
 public:
  CouplingRatio(const std::vector<StratumIntegral*>& strata, JzsScales scales, VarianceGrid grid)
      : strata_(strata),
        grid_(grid),
        nodes_(strata.size()),
        error_variances_(length(strata)),
        scratch_(strata.size()) {
    std::vector<EffectIntegral::Part> covariates;
    for (Index s = 0; s < length(strata); ++s) {
      const StratumModel& model = strata[s]->model();
      for (const SharedG& effect : model.effects) {
        if (effect.of_covariates) covariates.push_back({&effect, s});
      }
      variances_.emplace_back(model.correlations.rows());
      if (model.correlations.size() == 0) continue;
      dimensions_ += length(model.effects);
      const auto rest =
          static_cast<double>(model.correlations.rows() - model.effects[0].information.size());
      operations_ += static_cast<double>(model.correlations.rows()) * rest * rest;
    }
    if (length(covariates) > 1) covariates_.emplace(covariates, scales, grid.accuracy);
  }

  // After the one that chooses sigma.
  Index dimensions() const { return dimensions_ + length(strata_) + 1; }
  double operations() const { return operations_; }

  double operator()(Index node, const double* point) {
    const double variance = grid_.variance(node);
    for (Index s = 0; s < length(strata_); ++s) {
      const Slice& slice = strata_[s]->at(node);
      nodes_[s] =
          &slice.nodes[length(slice.nodes) == 1 ? 0 : pick_by_share(slice.probabilities, *point++)];
      error_variances_[s] = nodes_[s]->error_variance;
    }
    double log_ratio = 0;
    double shared_g = kNaN;
    if (covariates_) {
      log_ratio = covariates_->log_value(variance, error_variances_);
      for (const ErrorNode* own : nodes_) log_ratio -= own->log_covariates;
      shared_g =
          covariates_->rule().node(pick_by_share(covariates_->rule().probabilities(), *point++));
    }
    for (Index s = 0; s < length(strata_); ++s) {
      const StratumModel& model = strata_[s]->model();
      if (model.correlations.size() == 0) continue;
      for (Index j = 0, row = 0; j < length(model.effects); ++j) {
        const Vector& information = model.effects[j].information;
        const double g =
            covariates_ && model.effects[j].of_covariates
                ? shared_g
                : strata_[s]->rule(j).node(pick_by_share(nodes_[s]->probabilities[j], *point++));
        variances_[s].segment(row, information.size()) =
            error_variances_[s] + variance * g * information.array();
        row += information.size();
      }
      log_ratio += model.log_coupling(error_variances_[s], variances_[s], scratch_[s]);
    }
    return log_ratio;
  }

 private:
  const std::vector<StratumIntegral*>& strata_;
  VarianceGrid grid_;
  std::optional<EffectIntegral> covariates_;  // if several strata share their g
  Index dimensions_ = 0;
  double operations_ = 1;
  // These have an element for each stratum.
  std::vector<const ErrorNode*> nodes_;
  Vector error_variances_;
  std::vector<Vector> variances_;  // of its estimates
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
      for (Index shift = 0; shift < kShifts; ++shift) {
        for (Index i = 0; i < points_.rows(); ++i) {
          const std::uint64_t digits = digits_[i] ^ shifts_[shift * points_.rows() + i];
          points_(i, j + shift) =
              static_cast<double>(static_cast<std::int64_t>(digits >> 11)) * 0x1p-53;
        }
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
  for (Index batches = 1;; ++batches) {
    const Matrix& points = sequence.next();
    for (Index j = 0; j < points.cols(); ++j) {
      if (j == 0 || log_ratio.operations() > kSlowPoint) executor.checkpoint();
      const Index node =
          posterior.first_node + pick_by_share(posterior.probabilities, points(0, j));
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
