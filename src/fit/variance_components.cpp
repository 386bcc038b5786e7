#include "fit/variance_components.h"

#include <Eigen/Cholesky>
#include <cmath>
#include <utility>

#include "fit/quasi_newton.h"
#include "linalg/products.h"
#include "linalg/streaming_qr.h"
#include "linalg/triangle.h"

namespace occam {
namespace {

using Roots = std::vector<Matrix>;

constexpr double kAliasedShare = 1e-9;  // of a column's length, left after the earlier columns
constexpr double kTypicalRoot = 0.1;

// The elements that are not zero. They have no bounds, since a root's sign does not matter.
Vector free_elements(const Roots& roots) {
  std::vector<double> values;
  for (const Matrix& root : roots) {
    for (Index k = 0; k < root.size(); ++k) {
      if (root(k) != 0) values.push_back(root(k));
    }
  }
  return Eigen::Map<const Vector>(values.data(), length(values));
}

Roots with_elements(Roots roots, ConstVectorRef values) {
  Index next = 0;
  for (Matrix& root : roots) {
    for (Index k = 0; k < root.size(); ++k) {
      if (root(k) != 0) root(k) = values[next++];
    }
  }
  return roots;
}

std::optional<Matrix> full_rank_triangle(ConstMatrixRef columns, const Executor& executor) {
  Matrix triangle = triangle_of(columns, executor);
  const Vector lengths = columns.colwise().norm();
  if (!(triangle.diagonal().cwiseAbs().array() > kAliasedShare * lengths.array()).all()) return {};
  return triangle;
}

class ProfiledDeviance {
 public:
  // The columns are orthonormal, so that their cross products lose no digits.
  ProfiledDeviance(const Matrix& columns, const GroupEffects& effects, Roots start)
      : rows_(static_cast<double>(columns.rows())), effects_(effects), roots_(std::move(start)) {
    const SparseMatrix design = transposed_design(effects);
    squares_ = design * design.transpose();
    products_ = design * columns;
    identity_.resize(design.rows(), design.rows());
    identity_.setIdentity();
    cholesky_.analyzePattern(precision(transposed_roots()));
  }

  // Less a constant, at roots relative to sigma.
  double operator()(Roots relative) {
    roots_ = std::move(relative);
    const SparseMatrix roots = transposed_roots();
    cholesky_.factorize(precision(roots));
    const Matrix projected = roots * products_;
    const Index size = projected.cols();
    const Eigen::LLT<Matrix> rest(Matrix::Identity(size, size) -
                                  projected.transpose() * cholesky_.solve(projected));
    if (cholesky_.info() != Eigen::Success || rest.info() != Eigen::Success) return kInfinity;
    triangle_ = rest.matrixU();
    const Vector pivots = cholesky_.matrixL().nestedExpression().diagonal();
    return 2 * (pivots.array().log().sum() + rows_ * std::log(triangle_(size - 1, size - 1)));
  }

  // That of generalised least squares, at the last evaluation.
  const Matrix& triangle() const { return triangle_; }

 private:
  SparseMatrix transposed_roots() const {
    SparseMatrix result(identity_.rows(), identity_.cols());
    Index first = 0;
    for (Index f = 0; f < length(effects_); ++f) {
      const Index width = roots_[f].rows();
      for (Index level = 0; level < effects_[f].levels; ++level, first += width) {
        for (Index i = 0; i < width; ++i) {
          result.startVec(first + i);
          for (Index j = 0; j <= i; ++j) result.insertBack(first + j, first + i) = roots_[f](i, j);
        }
      }
    }
    result.finalize();
    return result;
  }

  SparseMatrix precision(const SparseMatrix& roots) const {
    const SparseMatrix half = roots * squares_;
    return SparseMatrix(half * roots.transpose()) + identity_;
  }

  double rows_;
  const GroupEffects& effects_;
  Roots roots_;
  SparseMatrix squares_;
  SparseMatrix identity_;
  Matrix products_;
  SparseCholesky cholesky_;
  Matrix triangle_;
};

}  // namespace

MixedModel MixedEstimates::apply(MixedModel model, ConstMatrixRef fixed) const {
  model.fixed += fixed * coefficients;
  model.densities.stretch(stretch);
  for (Index f = 0; f < length(roots); ++f) model.effects[f].columns *= roots[f];
  return model;
}

MixedEstimates starting_estimates(Index coefficients, const std::vector<Matrix>& covariances,
                                  const std::vector<Indices>& terms) {
  constexpr double kInside = 1e-3;
  MixedEstimates start{Vector::Zero(coefficients), {}};
  for (Index f = 0; f < length(covariances); ++f) {
    const Index size = covariances[f].rows();
    Matrix& root = start.roots.emplace_back(
        Matrix(covariances[f] + kInside * Matrix::Identity(size, size)).llt().matrixL());
    for (Index i = 0; i < size; ++i) {
      for (Index j = 0; j < i; ++j) {
        if (root(i, j) == 0 && terms[f][i] == terms[f][j]) root(i, j) = kInside * root(i, i);
      }
    }
  }
  return start;
}

std::optional<MixedEstimates> maximise_gaussian(const Residuals& residuals, ConstMatrixRef fixed,
                                                GroupEffects effects, const MixedEstimates& start,
                                                const Executor& executor) {
  const Eigen::ArrayXd scales = residuals.precisions.cwiseSqrt();
  Matrix columns(fixed.rows(), fixed.cols() + 1);
  columns << fixed, residuals.values;
  columns.array().colwise() *= scales;
  for (GroupFactor& factor : effects) factor.columns.array().colwise() *= scales;
  const std::optional<Matrix> ordinary = full_rank_triangle(columns, executor);
  if (!ordinary) return {};

  ProfiledDeviance deviance(product(columns, invert_upper(*ordinary, executor), executor), effects,
                            start.roots);
  const auto at = [&](const Vector& elements) {
    return deviance(with_elements(start.roots, elements));
  };
  const Vector first = free_elements(start.roots);
  const QuasiNewtonSettings settings{Vector::Constant(first.size(), kTypicalRoot), 1e-4, 1e-12,
                                     1e-5, 0};
  const std::optional<Vector> best = minimise(at, first, settings, executor);
  if (!best) return {};
  at(*best);
  const Matrix triangle = deviance.triangle() * *ordinary;
  const Index last = triangle.cols() - 1;
  const double sigma = std::abs(triangle(last, last)) / std::sqrt(columns.rows());
  return MixedEstimates{
      solve_upper(triangle.topLeftCorner(last, last), triangle.col(last).head(last)),
      with_elements(start.roots, sigma * *best), sigma};
}

// The parameters are the coefficients of orthogonal columns, the roots, and the log of the stretch.
std::optional<MixedEstimates> maximise_marginal(const MixedModel& model, ConstMatrixRef fixed,
                                                const MixedEstimates& start,
                                                const Executor& executor) {
  const std::optional<Matrix> triangle = full_rank_triangle(fixed, executor);
  if (!triangle) return {};
  const Vector elements = free_elements(start.roots);
  const Index count = fixed.cols();
  Vector first = Vector::Zero(count + elements.size() + (model.densities.has_scale() ? 1 : 0));
  first.segment(count, elements.size()) = elements;
  const auto estimates = [&](const Vector& at) {
    return MixedEstimates{solve_upper(*triangle, at.head(count) * std::sqrt(fixed.rows())),
                          with_elements(start.roots, at.segment(count, elements.size())),
                          std::exp(model.densities.has_scale() ? at[at.size() - 1] : 0)};
  };
  const auto deviance = [&](const Vector& at) {
    return -2 * integrate_effects(estimates(at).apply(model, fixed), executor).log_lik.sum();
  };
  // Each evaluation is dear, and a thousandth of a unit of deviance changes no comparison.
  const QuasiNewtonSettings settings{Vector::Ones(first.size()), 1e-3, 1e-3, 0.1, kInfinity};
  const std::optional<Vector> best = minimise(deviance, first, settings, executor);
  if (!best) return {};
  return estimates(*best);
}

}  // namespace occam
