#include "fit/anova.h"

#include <cmath>
#include <utility>

#include "linalg/products.h"

namespace occam {
namespace {

// A column is aliased when the others leave only this share of it.
constexpr double kLeastShareLeft = 1e-9;

Vector alias_tolerances(const TermColumns& columns) {
  Vector squares = Vector::Zero(length(columns.terms));
  for (Index k = 0; k < length(columns.x.values); ++k) {
    squares[columns.x.columns[k]] += columns.x.values[k] * columns.x.values[k];
  }
  return kLeastShareLeft * squares.cwiseSqrt();
}

// Each unit's mean row, times the root of its size.
SparseRows unit_rows(const TermColumns& columns, const Codes& units, Index count) {
  const SparseRows& x = columns.x;
  std::vector<Indices> members(count);
  for (Index i = 0; i < units.size(); ++i) members[units[i] - 1].push_back(i);
  Vector sums = Vector::Zero(length(columns.terms));
  SparseRows means;
  for (const Indices& rows : members) {
    const auto for_each_entry = [&](auto visit) {
      for (const Index i : rows) {
        for (Index k = x.starts[i]; k < x.starts[i + 1]; ++k) visit(x.columns[k], x.values[k]);
      }
    };
    for_each_entry([&](Index column, double value) { sums[column] += value; });
    for_each_entry([&](Index column, double) {
      if (sums[column] != 0) means.add(column, sums[column] / std::sqrt(length(rows)));
      sums[column] = 0;
    });
    means.end_row();
  }
  return means;
}

// 1 under sphericity, and at least 1 / (number of scores). E'E and EE' have the same norm.
double sphericity(const Matrix& residuals, const Executor& executor) {
  if (residuals.cols() == 1) return 1;
  const Matrix products = residuals.rows() < residuals.cols()
                              ? outer_square(residuals, executor)
                              : outer_square(residuals.transpose(), executor);
  return 1 / (static_cast<double>(residuals.cols()) * (products / products.trace()).squaredNorm());
}

// `scores` go with the rows of `columns`, and `deviations` belong to the error.
StratumFit decompose(TermColumns columns, Vector tolerances, const Matrix& scores,
                     const Matrix& deviations, const Executor& executor) {
  SparseQr qr = sparse_qr(columns.x, scores, tolerances, executor);
  if (!qr.too_large) {
    qr.residuals.conservativeResize(qr.residuals.rows() + deviations.rows(), deviations.cols());
    qr.residuals.bottomRows(deviations.rows()) = deviations;
  }
  return {std::move(qr), std::move(columns.terms), std::move(columns.squared_norms),
          std::move(tolerances)};
}

Matrix weighted_means(const GroupMeans& groups) {
  return groups.counts.cwiseSqrt().asDiagonal() * groups.means;
}

Matrix deviations_from(const GroupMeans& groups, Matrix values, const Codes& codes) {
  for (Index j = 0; j < values.cols(); ++j) {
    for (Index i = 0; i < values.rows(); ++i) values(i, j) -= groups.means(codes[i] - 1, j);
  }
  return values;
}

// Gives each profile columns of its own, so that one decomposition regresses within each of them.
SparseRows block_diagonal(const Matrix& values, const Codes& profiles) {
  SparseRows x;
  for (Index i = 0; i < values.rows(); ++i) {
    for (Index j = 0; j < values.cols(); ++j)
      x.add((profiles[i] - 1) * values.cols() + j, values(i, j));
    x.end_row();
  }
  return x;
}

}  // namespace

// The rows of a profile are rotated into one for their mean and at most one for each product. No
// term explains any of the rest.
StratumFit fit_profiles(const std::vector<AnovaTerm>& terms, ConstMatrixRef products,
                        ConstMatrixRef scores, const Codes& profiles, const Executor& executor) {
  const Index count = profiles.maxCoeff();
  const Index width = products.cols();
  const GroupMeans means = group_means(scores, profiles, count);
  const GroupMeans centres = group_means(products, profiles, count);
  SparseQr within{false, {}, Matrix(0, scores.cols()), deviations_from(means, scores, profiles)};
  if (width > 0) {
    within = sparse_qr(block_diagonal(deviations_from(centres, products, profiles), profiles),
                       within.residuals, Vector::Zero(count * width), executor);
    if (within.too_large) return {within, {}, {}, {}};
  }

  Indices owners = Range{0, count}.indices();
  Matrix multipliers = Matrix::Zero(count + within.rank(), 1 + width);
  multipliers.col(0).head(count) = means.counts.cwiseSqrt();
  multipliers.topRightCorner(count, width) = weighted_means(centres);
  const SparseRows& r = within.triangle;
  for (Index i = 0; i < r.rows(); ++i) {
    owners.push_back(r.columns[r.starts[i]] / width);
    for (Index k = r.starts[i]; k < r.starts[i + 1]; ++k) {
      multipliers(count + i, 1 + r.columns[k] % width) = r.values[k];
    }
  }
  Matrix rotated(multipliers.rows(), scores.cols());
  rotated.topRows(count) = weighted_means(means);
  rotated.bottomRows(within.rank()) = within.explained;
  TermColumns columns = term_columns(terms, owners, multipliers);
  Vector tolerances = alias_tolerances(columns);
  return decompose(std::move(columns), std::move(tolerances), rotated, within.residuals, executor);
}

StratumFit fit_units(const std::vector<AnovaTerm>& terms, ConstMatrixRef products,
                     ConstMatrixRef scores, const Codes& units, const Executor& executor) {
  const Index count = units.maxCoeff();
  Matrix multipliers = Matrix::Ones(scores.rows(), 1 + products.cols());
  multipliers.rightCols(products.cols()) = products;
  TermColumns columns = term_columns(terms, Range{0, scores.rows()}.indices(), multipliers);
  // Averaging may leave nothing of a column but rounding error.
  Vector tolerances = alias_tolerances(columns);
  columns.x = unit_rows(columns, units, count);
  return decompose(std::move(columns), std::move(tolerances),
                   weighted_means(group_means(scores, units, count)), Matrix(0, scores.cols()),
                   executor);
}

StratumSquares test_effects(const StratumFit& stratum, Index terms,
                            const std::vector<EffectTest>& tests, const Executor& executor) {
  const SparseQr& full = stratum.qr;
  // A smaller model is fitted to the triangle, so its residuals are free of the error's.
  const auto fit = [&](const std::vector<bool>& included) {
    const SparseRows& r = full.triangle;
    SparseRows x;
    for (Index i = 0; i < r.rows(); ++i) {
      for (Index k = r.starts[i]; k < r.starts[i + 1]; ++k) {
        if (included[stratum.terms[r.columns[k]]]) x.add(r.columns[k], r.values[k]);
      }
      x.end_row();
    }
    return sparse_qr(x, full.explained, stratum.tolerances, executor).residuals;
  };
  StratumSquares result{Vector(length(tests)), Vector(length(tests)), full.rank()};
  for (Index k = 0; k < length(tests); ++k) {
    std::vector<bool> included(terms);
    for (const Index term : tests[k].given) included[term] = true;
    const Matrix without = fit(included);
    for (const Index term : tests[k].effect) included[term] = true;
    const bool all = length(tests[k].given) + length(tests[k].effect) == terms;
    const Matrix with = all ? Matrix() : fit(included);
    const double gain = without.squaredNorm() - with.squaredNorm();
    result.effects[k] = gain > 64 * kEpsilon * with.squaredNorm() ? gain : 0;
    result.effect_ranks[k] = static_cast<double>(without.rows() - with.rows());
  }

  result.error = full.residuals.squaredNorm();
  if (result.error > 0) result.epsilon = sphericity(full.residuals, executor);
  return result;
}

}  // namespace occam
