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
constexpr double kIntegrableFall = 8;
// The axes are found again while the mode of log sigma is further than this from where they were.
constexpr double kMostDrift = 3;
constexpr int kMostTables = 8;
// The ends of the table stand just inside the bounds of log sigma.
constexpr double kInsideBound = 1e-12;
constexpr double kOnBound = 1e-9;
constexpr double kLeastRoot = 1e-7;
constexpr double kLeastNullLoading = 1e-8;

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

bool DirectSampler::applies(const Posterior& posterior, const Executor& executor) {
  const std::optional<SumsOfSquares> sums = posterior.likelihood().sums_of_squares(executor);
  const auto is_conjugate = [&](Index j) {
    const ParameterPrior& prior = posterior.prior()[j];
    return (prior.distribution == "normal" || prior.distribution == "flat") && !prior.is_bounded();
  };
  return sums && posterior.prior().joint().factors.empty() &&
         std::all_of(sums->layout.coefficients.begin(), sums->layout.coefficients.end(),
                     is_conjugate);
}

std::optional<DirectSampler> DirectSampler::make(const Posterior& posterior, const Vector& start,
                                                 const Executor& executor) {
  if (!applies(posterior, executor)) return std::nullopt;
  DirectSampler sampler(posterior, posterior.likelihood().sums_of_squares(executor).value(),
                        executor);
  const std::optional<Index> scale = sampler.sums_.layout.scale;
  sampler.diagonalise(scale ? start[*scale] : 1);
  if (!scale || !sampler.improper_.empty()) return sampler;

  for (int round = 0; round < kMostTables; ++round) {
    sampler.tabulate();
    const double mode = std::exp(sampler.table_->grid()[sampler.table_->peaks().front()]);
    if (std::abs(std::log(mode / sampler.sigma0_)) < kMostDrift) break;
    if (round + 1 < kMostTables) sampler.diagonalise(mode);
  }
  // Mass at an end of the table that is not a bound of sigma has no limit.
  const ParameterPrior& bounds = posterior.prior()[*scale];
  const Index last = sampler.table_->grid().size() - 1;
  const auto has_mass_at = [&](Index end, double bound) {
    return sampler.table_->log_heights()[end] > -kIntegrableFall &&
           std::abs(sampler.table_->grid()[end] - std::log(bound)) > kOnBound;
  };
  const bool collapses = sampler.fits_exactly() && bounds.lower <= 0;
  if (collapses || has_mass_at(0, bounds.lower) || has_mass_at(last, bounds.upper))
    sampler.improper_ = {*scale};
  return sampler;
}

// Whether least squares leaves nothing, although there are more rows than its rank.
bool DirectSampler::fits_exactly() const {
  const LeastSquares best = solve_least_squares(sums_.triangle, {Vector::Zero(origin_.size()), 0},
                                                static_cast<Index>(sums_.rows), 1, executor_);
  return best.residual_squares == 0 && sums_.rows > static_cast<double>(best.solution.rank());
}

void DirectSampler::diagonalise(double sigma) {
  const Indices& positions = sums_.layout.coefficients;
  const Index cols = length(positions);
  const Prior& prior = posterior_.prior();
  const Matrix combinations =
      prior.combined(Matrix::Identity(prior.size(), prior.size()), executor_);
  Matrix prior_rows = Matrix::Zero(cols, cols + 1);
  for (Index k = 0; k < cols; ++k) {
    const ParameterPrior& normal = prior[positions[k]];
    if (!normal.is_proper()) continue;
    prior_rows.row(k) << select_columns(combinations.row(positions[k]), positions),
        normal.arguments.at(0);
    prior_rows.row(k) /= normal.arguments.at(1);
  }
  const Matrix data_rows = sums_.triangle / sigma;
  Matrix stacked(2 * cols + 1, cols + 1);
  stacked << data_rows, prior_rows;
  const Solution joint =
      solve_least_squares(triangle_of(stacked, executor_), {Vector::Zero(cols), 0},
                          static_cast<Index>(sums_.rows), 1, executor_)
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
  prior_unexplained_ = split(prior_rows, prior_root_, prior_target_);
  log_volume_ = -joint.triangle.diagonal().array().abs().log().sum();
}

// With the coefficients integrated out.
Vector DirectSampler::log_likelihoods(const Vector& log_sigmas) const {
  return simd::by_blocks(log_sigmas, [&](const Block& log_sigma) -> Block {
    const Block weight = simd::exp(2 * (std::log(sigma0_) - log_sigma));
    Block deviance = weight * unexplained_ + 2 * sums_.rows * log_sigma;
    for (Index k = 0; k < data_root_.size(); ++k) {
      const Block precision = weight * std::pow(data_root_[k], 2) + std::pow(prior_root_[k], 2);
      const double conflict = data_target_[k] * prior_root_[k] - prior_target_[k] * data_root_[k];
      deviance += simd::log(precision) + weight * conflict * conflict / precision;
    }
    return -0.5 * deviance;
  });
}

void DirectSampler::tabulate() {
  constexpr Index kFirstPoints = 128;
  const ParameterPrior& bounds = posterior_.prior()[*sums_.layout.scale];
  const Prior prior({bounds});
  Vector grid = Vector::LinSpaced(
      kFirstPoints,
      std::max(std::log(sigma0_) - kRangeBelow, std::log(bounds.lower) + kInsideBound),
      std::min(std::log(sigma0_) + kRangeAbove, std::log(bounds.upper) - kInsideBound));
  table_.emplace(std::move(grid), [&](const Vector& log_sigmas) -> Vector {
    return log_likelihoods(log_sigmas) + log_sigmas +
           prior.log_densities(simd::by_blocks(log_sigmas, simd::exp), executor_);
  });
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
  const LinearLayout& layout = sums_.layout;
  for (Index k = 0; k < noise.cols(); ++k) {
    draws.col(layout.coefficients[k]) = deviations.col(k).array() + origin_[k];
  }
  if (layout.scale) draws.col(*layout.scale) = sigmas;
}

std::pair<Matrix, Vector> DirectSampler::peaks() const {
  const Indices tops = table_ ? table_->peaks() : Indices{0};
  Vector sigmas = Vector::Ones(length(tops));
  Vector shares = Vector::Ones(length(tops));
  for (Index k = 0; k < length(tops) && table_; ++k) {
    sigmas[k] = std::exp(table_->grid()[tops[k]]);
    shares[k] = table_->peak_share(tops[k]);
  }
  Matrix points(length(tops), posterior_.size());
  complete(points, Matrix::Zero(length(tops), origin_.size()), sigmas);
  return {points, shares};
}

Eigen::ArrayXd DirectSampler::precisions(double log_sigma) const {
  return std::exp(2 * (std::log(sigma0_) - log_sigma)) * data_root_.square() + prior_root_.square();
}

std::optional<Mode> DirectSampler::collapsed_mode() const {
  const std::optional<Index> scale = sums_.layout.scale;
  if (!scale || posterior_.prior()[*scale].lower > 0) return std::nullopt;
  // Of the joint density, at the best coefficients for the table's sigma.
  const auto log_height = [&](Index i) {
    return table_->log_heights()[i] - table_->grid()[i] +
           precisions(table_->grid()[i]).log().sum() / 2;
  };
  if (table_->underflows(0) || log_height(0) < log_height(table_->peaks().front()))
    return std::nullopt;

  Matrix point(1, posterior_.size());
  complete(point, Matrix::Zero(1, origin_.size()),
           Vector::Constant(1, std::exp(table_->grid()[0])));
  Mode mode;
  mode.status = ModeStatus::boundary;
  mode.involved = {*scale};
  mode.free = posterior_.to_free(point).row(0);
  mode.log_density = table_->log_top() + log_height(0);
  mode.axes.setZero(posterior_.size(), origin_.size());
  const Vector sds = precisions(table_->grid()[0]).rsqrt();
  for (Index k = 0; k < origin_.size(); ++k)
    mode.axes.row(sums_.layout.coefficients[k]) = axes_.row(k).cwiseProduct(sds.transpose());
  mode.conditional_sds.setZero(posterior_.size());
  return mode;
}

double DirectSampler::log_evidence() const {
  double fixed = sums_.rows * std::log(2 * kPi) + sums_.data_term + prior_unexplained_;
  // Integrating out a coefficient gives a root of 2 pi, which a normal prior's constant cancels.
  for (const Index j : sums_.layout.coefficients) {
    const ParameterPrior& prior = posterior_.prior()[j];
    fixed += prior.is_proper() ? 2 * std::log(prior.arguments.at(1)) : -std::log(2 * kPi);
  }
  return log_volume_ - fixed / 2 +
         (table_ ? table_->log_mass() : log_likelihoods(Vector::Zero(1))[0]);
}

Matrix DirectSampler::draw(Index count, Seed seed) const {
  constexpr Index kBatch = 1024;
  Matrix draws(count, posterior_.size());
  const double work = static_cast<double>(count * (400 + origin_.size() * (50 + origin_.size())));
  executor_.run(divide_up(count, kBatch), work, [&](Index batch) {
    Random random(seed.child(batch));
    const Index size = std::min(kBatch, count - batch * kBatch);
    Vector sigmas = Vector::Ones(size);
    for (Index i = 0; i < size && table_; ++i)
      sigmas[i] = std::exp(table_->quantile(random.uniform()));
    Matrix noise(size, origin_.size());
    random.fill_normal(noise.data(), noise.size());
    complete(draws.middleRows(batch * kBatch, size), noise, sigmas);
  });
  return draws;
}

}  // namespace occam
