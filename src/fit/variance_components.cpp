#include "fit/variance_components.h"

#include <Eigen/Cholesky>
#include <cmath>

#include "linalg/products.h"
#include "linalg/streaming_qr.h"
#include "linalg/triangle.h"

namespace occam {
namespace {

constexpr int kMostQuasiNewtonSteps = 500;
constexpr double kAliasedShare = 1e-9;  // of a column's length, left after the earlier columns
// Of the fall in deviance that a step promises: where the search stops, and where it may stall.
constexpr double kConvergedFall = 1e-12;
constexpr double kTolerableFall = 1e-5;

class ProfiledDeviance {
 public:
  // The columns are orthonormal, so that their cross products lose no digits.
  ProfiledDeviance(const Matrix& columns, const GroupEffects& effects, const RelativeRoots& start)
      : rows_(static_cast<double>(columns.rows())), effects_(effects), roots_(start) {
    const SparseMatrix design = transposed_design(effects);
    squares_ = design * design.transpose();
    products_ = design * columns;
    identity_.resize(design.rows(), design.rows());
    identity_.setIdentity();
    for (Matrix& root : roots_) {
      for (Index k = 0; k < root.size(); ++k) {
        if (root(k) != 0) free_.push_back(&root(k));
      }
    }
    cholesky_.analyzePattern(precision(transposed_roots()));
  }

  Vector parameters() const {
    Vector values(length(free_));
    for (Index k = 0; k < values.size(); ++k) values[k] = *free_[k];
    return values;
  }

  // Less a constant.
  double operator()(const Vector& parameters) {
    for (Index k = 0; k < parameters.size(); ++k) *free_[k] = parameters[k];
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

  // These two are of the last evaluation. The triangle is that of generalised least squares.
  const RelativeRoots& roots() const { return roots_; }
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
  RelativeRoots roots_;
  std::vector<double*> free_;
  SparseMatrix squares_;
  SparseMatrix identity_;
  Matrix products_;
  SparseCholesky cholesky_;
  Matrix triangle_;
};

// BFGS on central differences. A root has no bounds, since its sign does not matter. `scales` are
// the parameters' typical sizes.
bool minimise(ProfiledDeviance& deviance, const Vector& scales, const Executor& executor) {
  Vector at = deviance.parameters();
  double value = deviance(at);
  Vector gradient(at.size());
  Vector curvatures(at.size());
  const auto differentiate = [&] {
    for (Index k = 0; k < at.size(); ++k) {
      executor.checkpoint();
      const Vector step = 1e-4 * std::hypot(at[k], scales[k]) * Vector::Unit(at.size(), k);
      const double above = deviance(at + step);
      const double below = deviance(at - step);
      gradient[k] = (above - below) / (2 * step[k]);
      curvatures[k] = (std::abs(above + below - 2 * value) + 1e-8) / (step[k] * step[k]);
    }
  };
  differentiate();
  Matrix inverse = curvatures.cwiseInverse().asDiagonal();
  double fall = kInfinity;
  for (int steps = 0; steps < kMostQuasiNewtonSteps; ++steps) {
    Vector step = -inverse * gradient;
    fall = -gradient.dot(step);
    if (!(fall > kConvergedFall)) break;
    double next = deviance(at + step);
    for (int halvings = 0; halvings < 30 && !(next < value); ++halvings) {
      step /= 2;
      next = deviance(at + step);
    }
    if (!(next < value)) break;
    at += step;
    value = next;
    const Vector before = gradient;
    differentiate();
    const Vector change = gradient - before;
    if (const double along = step.dot(change); along > 0) {
      const Matrix turn =
          Matrix::Identity(at.size(), at.size()) - step * change.transpose() / along;
      inverse = turn * inverse * turn.transpose() + step * step.transpose() / along;
    } else {
      inverse *= 2;  // the deviance is concave here, so longer steps are safe to try
    }
  }
  return std::isfinite(deviance(at)) && fall < kTolerableFall;
}

// A root's element is of typical size if its effect varies as much as the residuals do.
Vector typical_sizes(const GroupEffects& effects, const RelativeRoots& start) {
  std::vector<double> sizes;
  for (Index f = 0; f < length(effects); ++f) {
    const Matrix& columns = effects[f].columns;
    for (Index k = 0; k < start[f].size(); ++k) {
      const double norm = columns.col(k % columns.cols()).norm();
      if (start[f](k) != 0) sizes.push_back(0.1 * std::sqrt(columns.rows()) / norm);
    }
  }
  return Eigen::Map<const Vector>(sizes.data(), length(sizes));
}

}  // namespace

std::optional<VarianceComponents> refit_variance_components(const Matrix& columns,
                                                            const GroupEffects& effects,
                                                            const RelativeRoots& start,
                                                            const Executor& executor) {
  const Matrix ordinary = triangle_of(columns, executor);
  const Vector lengths = columns.colwise().norm();
  if (!(ordinary.diagonal().cwiseAbs().array() > kAliasedShare * lengths.array()).all()) return {};
  ProfiledDeviance deviance(product(columns, invert_upper(ordinary, executor), executor), effects,
                            start);
  if (!minimise(deviance, typical_sizes(effects, start), executor)) return {};
  const Matrix triangle = deviance.triangle() * ordinary;
  const Index last = triangle.cols() - 1;
  return VarianceComponents{
      deviance.roots(),
      solve_upper(triangle.topLeftCorner(last, last), triangle.col(last).head(last)),
      std::abs(triangle(last, last)) / std::sqrt(columns.rows())};
}

}  // namespace occam
