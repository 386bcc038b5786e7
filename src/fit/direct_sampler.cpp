#include "fit/direct_sampler.h"

#include <algorithm>
#include <cmath>

#include "linalg/least_squares.h"
#include "linalg/products.h"
#include "linalg/spectral.h"
#include "linalg/streaming_qr.h"
#include "linalg/triangle.h"
#include "simd/blocks.h"

namespace occam {
namespace {

// How far log sigma is followed below and above its mode.
constexpr double kRangeBelow = 15;
constexpr double kRangeAbove = 40;
constexpr Index kFine = 1024;  // points in its table; a power of two
constexpr double kNegligibleFall = 25;
constexpr double kIntegrableFall = 8;
// The axes are found again while the mode of log sigma is further than this from where they were.
constexpr double kMostDrift = 3;
constexpr int kMostTables = 8;
// The ends of the table stand just inside the bounds of log sigma.
constexpr double kInsideBound = 1e-12;
constexpr double kOnBound = 1e-9;
constexpr double kLeastRoot = 1e-7;
constexpr double kLeastNullLoading = 1e-8;
constexpr double kLevelRise = 1e-6;  // a cell whose log density changes less is uniform

// Splits `target` into its parts along the orthogonal `columns`, and returns what is left over.
double project(const Matrix& columns, Vector target, Eigen::ArrayXd& roots, Eigen::ArrayXd& parts) {
  roots = columns.colwise().norm();
  parts.setZero(roots.size());
  for (Index k = roots.size() - 1; k >= 0; --k) {
    // The columns are orthogonal only to within the error of the eigenvectors.
    if (roots[k] < kLeastRoot) {
      roots[k] = 0;
      continue;
    }
    parts[k] = columns.col(k).dot(target) / roots[k];
    target -= columns.col(k) * (parts[k] / roots[k]);
  }
  return target.squaredNorm();
}

}  // namespace

std::optional<DirectSampler> DirectSampler::make(const Posterior& posterior, const Vector& start,
                                                 const Executor& executor) {
  const auto* linear = dynamic_cast<const LinearLikelihood*>(&posterior.likelihood());
  if (linear == nullptr || linear->sufficient().size() == 0) return std::nullopt;
  for (const Index j : linear->layout().coefficients) {
    const ParameterPrior& prior = posterior.prior()[j];
    const bool conjugate = prior.distribution == "normal" || prior.distribution == "flat";
    if (!conjugate || prior.is_bounded()) return std::nullopt;
  }
  DirectSampler sampler(posterior, *linear, executor);
  const std::optional<Index> scale = linear->layout().scale;
  sampler.diagonalise(scale ? start[*scale] : 1);
  if (!scale || !sampler.improper_.empty()) return sampler;

  for (int round = 0; round < kMostTables; ++round) {
    sampler.tabulate();
    const double mode = (*sampler.centre())[*scale];
    if (std::abs(std::log(mode / sampler.sigma0_)) < kMostDrift) break;
    if (round + 1 < kMostTables) sampler.diagonalise(mode);
  }
  // Mass at an end of the table that is not a bound of sigma has no limit.
  const ParameterPrior& bounds = posterior.prior()[*scale];
  const Index last = sampler.grid_.size() - 1;
  const auto has_mass_at = [&](Index end, double bound) {
    return sampler.log_heights_[end] > -kIntegrableFall &&
           std::abs(sampler.grid_[end] - std::log(bound)) > kOnBound;
  };
  const bool collapses = linear->fits_exactly() && bounds.lower <= 0;
  if (collapses || has_mass_at(0, bounds.lower) || has_mass_at(last, bounds.upper))
    sampler.improper_ = {*scale};
  return sampler;
}

void DirectSampler::diagonalise(double sigma) {
  const Indices& positions = likelihood_.layout().coefficients;
  const Index cols = length(positions);
  const Prior& prior = posterior_.prior();
  const Matrix centring = prior.centred(Matrix::Identity(prior.size(), prior.size()));
  Matrix prior_rows = Matrix::Zero(cols, cols + 1);
  for (Index k = 0; k < cols; ++k) {
    const ParameterPrior& normal = prior[positions[k]];
    if (!normal.is_proper()) continue;
    prior_rows.row(k) << select_columns(centring.row(positions[k]), positions),
        normal.arguments.at(0);
    prior_rows.row(k) /= normal.arguments.at(1);
  }
  const Matrix data_rows = likelihood_.sufficient() / sigma;
  Matrix stacked(2 * cols + 1, cols + 1);
  stacked << data_rows, prior_rows;
  const Solution joint =
      solve_least_squares(triangle_of(stacked, executor_), {Vector::Zero(cols), 0},
                          likelihood_.rows(), 1, executor_)
          .solution;
  improper_.clear();
  for (Index k = 0; k < cols && joint.rank() < cols; ++k) {
    if (joint.null_space.row(k).cwiseAbs().maxCoeff() > kLeastNullLoading)
      improper_.push_back(positions[k]);
  }
  if (!improper_.empty()) return;

  sigma0_ = sigma;
  origin_ = joint.coefficients;
  const Matrix inverse = invert_upper(joint.triangle, executor_);
  const Matrix whitened = product(data_rows.leftCols(cols), inverse, executor_);
  axes_ = product(inverse,
                  symmetric_eigen(cross_product(whitened, whitened, executor_), executor_).vectors,
                  executor_);
  const auto split = [&](const Matrix& rows, Eigen::ArrayXd& roots, Eigen::ArrayXd& targets) {
    return project(product(rows.leftCols(cols), axes_, executor_),
                   rows.col(cols) - rows.leftCols(cols) * origin_, roots, targets);
  };
  unexplained_ = split(data_rows, data_root_, data_target_);
  split(prior_rows, prior_root_, prior_target_);
}

// The density of log sigma, with the coefficients integrated out.
Vector DirectSampler::log_marginal(const Vector& log_sigmas) const {
  const ParameterPrior& prior = posterior_.prior()[*likelihood_.layout().scale];
  const Vector log_prior =
      Prior({prior}, {}).log_densities(log_sigmas.array().exp().matrix(), executor_);
  const Vector sums =
      log_prior + simd::by_blocks(log_sigmas, [&](const Block& log_sigma) -> Block {
        const Block weight = simd::exp(2 * (std::log(sigma0_) - log_sigma));
        Block deviance = weight * unexplained_ + 2 * (likelihood_.copies() - 1) * log_sigma;
        for (Index k = 0; k < data_root_.size(); ++k) {
          const Block precision = weight * std::pow(data_root_[k], 2) + std::pow(prior_root_[k], 2);
          const double conflict =
              data_target_[k] * prior_root_[k] - prior_target_[k] * data_root_[k];
          deviance += simd::log(precision) + weight * conflict * conflict / precision;
        }
        return -0.5 * deviance;
      });
  return sums.array().isNaN().select(-kInfinity, sums);
}

// Narrows the range to where the mass is, and then fills it finely.
void DirectSampler::tabulate() {
  constexpr Index kCoarse = 256;
  const ParameterPrior& bounds = posterior_.prior()[*likelihood_.layout().scale];
  double low = std::max(std::log(sigma0_) - kRangeBelow, std::log(bounds.lower) + kInsideBound);
  double high = std::min(std::log(sigma0_) + kRangeAbove, std::log(bounds.upper) - kInsideBound);
  for (Index points = kCoarse, round = 0;; ++round) {
    grid_ = Vector::LinSpaced(points, low, high);
    log_heights_ = log_marginal(grid_);
    log_heights_.array() -= log_heights_.maxCoeff();
    if (points == kFine) break;
    Index first = 0;
    Index last = points - 1;
    while (first + 2 < last && log_heights_[first + 1] < -kNegligibleFall) ++first;
    while (last - 2 > first && log_heights_[last - 1] < -kNegligibleFall) --last;
    low = grid_[first];
    high = grid_[last];
    if (last - first > kCoarse / 8 || round == 6) points = kFine;
  }
  log_heights_ = log_heights_.cwiseMax(-700.0);
  cumulative_.assign(1, 0);
  for (Index i = 1; i < kFine; ++i) {
    const double rise = log_heights_[i] - log_heights_[i - 1];
    const double shape = rise == 0 ? 1 : std::expm1(rise) / rise;
    cumulative_.push_back(cumulative_.back() + std::exp(log_heights_[i - 1]) * shape);
  }
}

// The log density is linear within each cell of the table.
double DirectSampler::draw_log_sigma(double uniform) const {
  const double mass = uniform * cumulative_.back();
  // A search without branches, since a random target defeats their prediction.
  Index cell = 0;
  for (Index step = kFine / 2; step > 0; step /= 2)
    cell += cumulative_[cell + step] <= mass ? step : 0;
  cell = std::min(cell, kFine - 2);
  const double share = (mass - cumulative_[cell]) / (cumulative_[cell + 1] - cumulative_[cell]);
  const double rise = log_heights_[cell + 1] - log_heights_[cell];
  const double along =
      std::abs(rise) < kLevelRise ? share : std::log(1 + share * (std::exp(rise) - 1)) / rise;
  return grid_[cell] + along * (grid_[cell + 1] - grid_[cell]);
}

// Fills in draws from their sigmas and a standard normal for each coefficient.
void DirectSampler::complete(MatrixRef draws, const Matrix& noise, const Vector& sigmas) const {
  const Eigen::ArrayXd weight = (sigma0_ / sigmas.array()).square();
  Matrix coordinates(noise.rows(), noise.cols());
  for (Index k = 0; k < noise.cols(); ++k) {
    const Eigen::ArrayXd precision =
        weight * std::pow(data_root_[k], 2) + std::pow(prior_root_[k], 2);
    coordinates.col(k) =
        (weight * (data_root_[k] * data_target_[k]) + prior_root_[k] * prior_target_[k] +
         noise.col(k).array() * precision.sqrt()) /
        precision;
  }
  const Matrix deviations = product(coordinates, axes_.transpose(), executor_);
  const LinearLayout& layout = likelihood_.layout();
  for (Index k = 0; k < noise.cols(); ++k) {
    draws.col(layout.coefficients[k]) = deviations.col(k).array() + origin_[k];
  }
  if (layout.scale) draws.col(*layout.scale) = sigmas;
}

std::optional<Vector> DirectSampler::centre() const {
  if (origin_.size() != length(likelihood_.layout().coefficients) ||
      (likelihood_.layout().scale && grid_.size() == 0)) {
    return std::nullopt;
  }
  Index mode = 0;
  if (grid_.size() > 0) log_heights_.segment(1, grid_.size() - 2).maxCoeff(&mode);
  Matrix point(1, posterior_.size());
  complete(point, Matrix::Zero(1, origin_.size()),
           Vector::Constant(1, grid_.size() > 0 ? std::exp(grid_[mode + 1]) : 1));
  return point.transpose();
}

Matrix DirectSampler::draw(Index count, Seed seed) const {
  constexpr Index kBatch = 1024;
  Matrix draws(count, posterior_.size());
  const double work = static_cast<double>(count * (400 + origin_.size() * (50 + origin_.size())));
  executor_.run(divide_up(count, kBatch), work, [&](Index batch) {
    Random random(seed.child(batch));
    const Index size = std::min(kBatch, count - batch * kBatch);
    Vector sigmas = Vector::Ones(size);
    for (Index i = 0; i < size && grid_.size() > 0; ++i)
      sigmas[i] = std::exp(draw_log_sigma(random.uniform()));
    Matrix noise(size, origin_.size());
    random.fill_normal(noise.data(), noise.size());
    complete(draws.middleRows(batch * kBatch, size), noise, sigmas);
  });
  return draws;
}

}  // namespace occam
