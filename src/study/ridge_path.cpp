#include "study/ridge_path.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "fit/maximum_likelihood.h"
#include "linalg/triangle.h"
#include "score/held_out.h"

namespace occam {
namespace {

constexpr double kLeastLossShare = 1e-3;  // below it, the other rows' loss has cancelled
constexpr double kFullLeverage = 1e-11;   // a gap from 1 that is only rounding error
constexpr double kLeastGap = 1e-6;        // below it, any other gap has cancelled

struct PathSums {
  Vector loo;
  Vector squared_error;
  Indices doubtful;

  void merge(const PathSums& other) {
    loo += other.loo;
    squared_error += other.squared_error;
    doubtful.insert(doubtful.end(), other.doubtful.begin(), other.doubtful.end());
  }
};

// Exact LOO for every lambda in one pass. With M = I - H, a row's held-out residual is
// r = (My)_i / M_ii, and the other rows' residual sum of squares is RSS - 2 r (M^2 y)_i + r^2
// (M^2)_ii. Each of those is its least-squares value plus a sum over the singular vectors, with no
// cancelling.
class LeastSquaresLoo {
 public:
  LeastSquaresLoo(const RidgeSpectrum& spectrum, const RidgePath& path, const Family& family,
                  double copies)
      : spectrum_(spectrum), path_(path), family_(family), copies_(copies) {
    const Index rank = spectrum.values.size();
    by_square_.resize(rank, 2 * path.lambdas.size());
    for (Index l = 0; l < path.lambdas.size(); ++l) {
      by_square_.col(2 * l) = spectrum.shrinkage(path.lambdas[l]);
      by_square_.col(2 * l + 1) = by_square_.col(2 * l).cwiseAbs2();
    }
    by_value_ = spectrum.effects.tail(rank).matrix().asDiagonal() * by_square_;
  }

  void add(PathSums& sums, const Rows& rows, LooRows pointwise) const {
    const Index size = rows.x.rows;
    const Index rank = spectrum_.values.size();
    const Index width = spectrum_.free + rank;
    simd::TileBuffer buffer(size, width + rank + 2 * kColumns);
    const simd::Tile all = buffer.tile(size);
    const simd::Tile vectors = all.left_cols(width);
    const simd::Tile penalised = all.middle_cols(spectrum_.free, rank);
    const simd::Tile squares = all.middle_cols(width, rank);
    const auto column = [&](simd::Tile tile, Index j) {
      return Eigen::Map<Block>(tile.col(j), size);
    };

    const Block roots = rows.outcomes.weight.sqrt();
    simd::kernels().multiply(rows.x, spectrum_.basis.data(), rows.x.cols, vectors);
    simd::kernels().scale_rows(vectors, roots.data(), vectors);
    for (Index k = 0; k < rank; ++k) column(squares, k) = column(penalised, k).square();
    Block gap = Block::Zero(size);
    simd::kernels().add_row_squares(vectors, gap.data());
    gap = 1 - gap;
    // Made from the same vectors as the sums below, so that the rounding error of those with tiny
    // singular values goes when the penalty takes them away.
    simd::kernels().multiply(vectors, spectrum_.effects.data(), width,
                             all.middle_cols(width + rank, 1));
    Block residual = rows.outcomes.y;
    if (rows.offset.size() > 0) residual -= rows.offset;
    residual = roots * residual - column(all, width + rank);
    // A gap that is tiny, and yet real, shows in the residual, which goes as its root.
    const double response_norm =
        std::sqrt(spectrum_.effects.square().sum() + spectrum_.unexplained);
    const Block departure = gap.abs().max(residual.abs() / std::max(response_norm, 1e-300));
    residual = (departure < kFullLeverage).select(0.0, residual);
    gap = (departure < kFullLeverage).select(0.0, gap);

    const FixedTerms fixed = family_.fixed_terms(rows.outcomes);
    const Block inverse_roots = roots.inverse();
    // A doubtful row is found only after some lambdas have been added, and then the block is
    // redone.
    Outcomes outcomes = rows.outcomes;
    for (bool redo = true; redo;) {
      Block least = (departure < kFullLeverage).select(kInfinity, gap - kLeastGap);
      clear_ignored(outcomes, least);
      PathSums block_sums{Vector(path_.lambdas.size()), Vector(path_.lambdas.size()), {}};
      for (Index first = 0; first < by_square_.cols(); first += kColumns) {
        const Index count = std::min(kColumns, by_square_.cols() - first);
        const simd::Tile diagonals = all.middle_cols(width + rank, count);
        const simd::Tile products = all.middle_cols(width + rank + kColumns, count);
        simd::kernels().multiply(squares, by_square_.col(first).data(), rank, diagonals);
        simd::kernels().multiply(penalised, by_value_.col(first).data(), rank, products);
        for (Index c = 0; c < count; c += 2) {
          const Index l = (first + c) / 2;
          Block error = (residual + column(products, c)) / (gap + column(diagonals, c));
          clear_ignored(outcomes, error);
          const Block loss = path_.loss[l] + error * (error * (gap + column(diagonals, c + 1)) -
                                                      2 * (residual + column(products, c + 1)));
          least = least.min(loss - kLeastLossShare * path_.loss[l]);
          Block deviance = family_.deviance(outcomes, fixed, outcomes.y - error * inverse_roots,
                                            Block(loss * (1 / (copies_ - 1))));
          block_sums.squared_error[l] = simd::kernels().dot(error.data(), error.data(), size);
          if (std::isnan(block_sums.squared_error[l]))
            deviance = error.isNaN().select(kNaN, deviance);
          block_sums.loo[l] = simd::sum(deviance);
          if (l > 0) continue;
          rows.write(deviance, pointwise.deviance);
          rows.write(error.square(), pointwise.squared_error);
        }
      }
      redo = false;
      for (Index i = 0; i < rows.range.size(); ++i) {
        if (!(least[i] < 0)) continue;
        sums.doubtful.push_back(rows.range.begin + i);
        outcomes.ignored.push_back(i);
        redo = true;
      }
      if (!redo) sums.merge(block_sums);
    }
  }

 private:
  static constexpr Index kColumns = 8;

  const RidgeSpectrum& spectrum_;
  const RidgePath& path_;
  const Family& family_;
  double copies_;
  // Each component's shrinkage and its square, for each lambda; then the same times its effect.
  Matrix by_square_;
  Matrix by_value_;
};

// `rank` is that of the penalised columns with all the rows.
void add_refitted_row(const LinearModel& model, const Vector& scales, Index index, Index rank,
                      const Executor& executor, RidgePath& path, LooRows pointwise) {
  const FirstRegression rest = first_regression(model.without({index}), executor);
  const RidgeSpectrum spectrum(rest.qr.triangle(), scales, executor);
  RowReader reader(model);
  const Rows& row = reader.read_row(index);
  for (Index l = 0; l < path.lambdas.size(); ++l) {
    const auto block = [&](double value) { return Block::Constant(row.x.rows, value); };
    const bool inestimable = path.lambdas[l] == 0 && spectrum.values.size() < rank;
    const HeldOut held_out{
        inestimable ? Block(block(kNaN)) : row.predictor(spectrum.coefficients(path.lambdas[l])),
        block(0), block(spectrum.residual_squares(path.lambdas[l])), block(rest.copies)};
    const HeldOutScores scores =
        score_held_out(model.family(), row.outcomes, held_out, Predictive::plug_in, 0);
    path.loo[l] += scores.deviance[0];
    path.squared_error[l] += scores.squared_error[0];
    if (l == 0) pointwise.set(index, scores.deviance[0], scores.squared_error[0]);
  }
}

void least_squares_path(const LinearModel& model, const Vector& scales,
                        const RidgeSpectrum& spectrum, double copies, const Executor& executor,
                        RidgePath& path, LooRows pointwise) {
  const Index count = path.lambdas.size();
  for (Index l = 0; l < count; ++l) {
    executor.checkpoint();
    path.coefficients.col(l) = spectrum.coefficients(path.lambdas[l]);
    path.effective_df[l] = spectrum.effective_df(path.lambdas[l]);
    path.loss[l] = spectrum.residual_squares(path.lambdas[l]);
  }
  const LeastSquaresLoo loo(spectrum, path, model.family(), copies);
  const PathSums sums = model.reduce(
      executor, quadratic_work(model) + static_cast<double>(count) * linear_work(model),
      PathSums{Vector::Zero(count), Vector::Zero(count), {}},
      [&](PathSums& partial, const Rows& rows) { loo.add(partial, rows, pointwise); });
  path.loo = sums.loo;
  path.squared_error = sums.squared_error;
  for (const Index row : sums.doubtful)
    add_refitted_row(model, scales, row, spectrum.values.size(), executor, path, pointwise);
}

void glm_path(const LinearModel& model, const Vector& scales, bool refit_all,
              const Executor& executor, RidgePath& path, LooRows pointwise) {
  const double work =
      20 * quadratic_work(model) * static_cast<double>(model.rows() * path.lambdas.size());
  executor.run(path.lambdas.size(), work, [&](Index l) {
    const LinearModel penalised = model.penalised(std::sqrt(path.lambdas[l]) * scales);
    const Fit fit = fit_maximum_likelihood(penalised, executor);
    if (fit.status == FitStatus::failed || fit.status == FitStatus::exact) return;
    path.coefficients.col(l) = fit.solution.all_coefficients(model.cols());
    path.effective_df[l] = effective_df(invert_upper(fit.solution.triangle, executor),
                                        fit.view(penalised).penalty_roots());
    path.loss[l] = fit.loss;
    Vector deviance(model.rows());
    path.squared_error[l] =
        leave_one_out(penalised, fit, {Predictive::plug_in, refit_all}, executor,
                      {deviance.data(), l == 0 ? pointwise.squared_error : nullptr})
            .squared_error;
    path.loo[l] = deviance.sum();
    if (l == 0 && pointwise.deviance != nullptr)
      std::copy_n(deviance.data(), deviance.size(), pointwise.deviance);
  });
}

Vector default_lambdas(const RidgeSpectrum& spectrum, double copies, Index count) {
  const Eigen::ArrayXd squares = spectrum.values.square();
  if (squares.size() == 0) return Vector::Ones(1);
  constexpr double kMargin = 1e3;  // beyond the squared singular values
  constexpr double kDecades = 15;  // that `count` lambdas may span; a longer grid has more
  const double high = kMargin * squares.maxCoeff();
  // The best lambda is about the noise over the squared coefficients, so with many rows it is a
  // small share of the singular values.
  const double low = squares.minCoeff() * std::min(1 / kMargin, 0.1 / copies);
  const double stretch = std::max(1.0, std::log10(high / low) / kDecades);
  const auto size = static_cast<Index>(stretch * static_cast<double>(count));
  return Vector::LinSpaced(size, std::log(low), std::log(high)).array().exp();
}

// The next lambdas, in the same steps, past an end of the grid that has the least LOO. There are
// none once LOO has levelled off: it nears its limit in proportion to lambda or its inverse, so a
// ninth of the last decade's gain is all that is left.
Vector further_lambdas(const RidgePath& path) {
  constexpr double kLeastGain = 0.01;
  constexpr Index kDecades = 2;
  const Index last = path.lambdas.size() - 1;
  const Index best = path.best();
  if (last == 0 || (best > 0 && best < last)) return {};
  const double step = std::log10(path.lambdas[1] / path.lambdas[0]);
  const auto decade = static_cast<Index>(std::min(std::ceil(1 / step), static_cast<double>(last)));
  if (!(path.loo[best == 0 ? decade : last - decade] - path.loo[best] > kLeastGain)) return {};
  const Index count = kDecades * decade;
  Vector lambdas(count);
  for (Index l = 0; l < count; ++l) {
    const auto steps = static_cast<double>(best == 0 ? l - count : l + 1);
    lambdas[l] = path.lambdas[best] * std::pow(10.0, step * steps);
  }
  return lambdas;
}

RidgePath joined(const RidgePath& low, const RidgePath& high) {
  const auto join = [&](Vector RidgePath::*field) -> Vector {
    return (Vector(low.lambdas.size() + high.lambdas.size()) << low.*field, high.*field).finished();
  };
  Matrix coefficients(low.coefficients.rows(), low.lambdas.size() + high.lambdas.size());
  coefficients << low.coefficients, high.coefficients;
  return {join(&RidgePath::lambdas), std::move(coefficients), join(&RidgePath::effective_df),
          join(&RidgePath::loss),    join(&RidgePath::loo),   join(&RidgePath::squared_error)};
}

}  // namespace

Index RidgePath::best() const {
  const Vector scores = loo.array().isNaN().select(kInfinity, loo);
  Index best = 0;
  for (Index l = 1; l < scores.size(); ++l) {
    if (scores[l] < scores[best] || (scores[l] == scores[best] && lambdas[l] > lambdas[best]))
      best = l;
  }
  return best;
}

RidgePath ridge_path(const LinearModel& model, const Vector& scales, RidgeGrid grid, bool refit_all,
                     const Executor& executor, LooRows pointwise) {
  const bool least_squares = model.family().is_least_squares();
  std::optional<RidgeSpectrum> spectrum;
  double copies = 0;
  if (least_squares || grid.lambdas.size() == 0) {
    const FirstRegression regression = first_regression(model, executor);
    spectrum.emplace(regression.qr.triangle(), scales, executor);
    copies = regression.copies;
    if (grid.lambdas.size() == 0)
      grid.lambdas = default_lambdas(*spectrum, copies, least_squares ? 100 : 40);
  }
  const auto path_at = [&](const Vector& lambdas, LooRows rows) {
    const Vector unknown = Vector::Constant(lambdas.size(), kNaN);
    const Matrix coefficients = Matrix::Constant(model.cols(), lambdas.size(), kNaN);
    RidgePath path{lambdas, coefficients, unknown, unknown, unknown, unknown};
    if (least_squares) {
      least_squares_path(model, scales, spectrum.value(), copies, executor, path, rows);
    } else {
      glm_path(model, scales, refit_all, executor, path, rows);
    }
    return path;
  };
  RidgePath path = path_at(grid.lambdas, pointwise);
  // Only a response without noise could gain for ever, and this many reach its rounding error.
  constexpr int kMostExtensions = 10;
  for (int extension = 0; grid.open && extension < kMostExtensions; ++extension) {
    const Vector lambdas = further_lambdas(path);
    if (lambdas.size() == 0) break;
    const RidgePath more = path_at(lambdas, {});
    path = path.best() == 0 ? joined(more, path) : joined(path, more);
  }
  return path;
}

double best_lambda(const LinearModel& model, const Vector& scales, const RidgeGrid& grid,
                   bool refit_all, const Executor& executor) {
  if (grid.lambdas.size() == 1) return grid.lambdas[0];
  const RidgePath path = ridge_path(model, scales, grid, refit_all, executor);
  return path.lambdas[path.best()];
}

Fit fit_ridge(const LinearModel& model, const Vector& scales, double lambda,
              const Executor& executor) {
  return fit_maximum_likelihood(model.penalised(std::sqrt(lambda) * scales), executor);
}

TunedRidge tune_ridge(const RidgeModel& ridge, const RidgeGrid& grid, bool refit_all,
                      const Executor& executor) {
  RidgePath path = ridge_path(ridge.model(), ridge.scales(), grid, refit_all, executor);
  Fit fit =
      ridge.restore(fit_ridge(ridge.model(), ridge.scales(), path.lambdas[path.best()], executor));
  Matrix original(fit.centre.columns.size(), path.lambdas.size());
  for (Index l = 0; l < original.cols(); ++l) {
    original.col(l) = ridge.original_coefficients(path.coefficients.col(l));
  }
  path.coefficients = std::move(original);
  return {std::move(path), std::move(fit)};
}

}  // namespace occam
