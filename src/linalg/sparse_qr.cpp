#include "linalg/sparse_qr.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace occam {
namespace {

constexpr Index kMostSparseEntries = 50'000'000;  // those of a dense triangle of 10,000 columns

// `cols` for an empty row.
Index leading_column(const SparseRows& x, Index row, Index cols) {
  for (Index k = x.starts[row]; k < x.starts[row + 1]; ++k) cols = std::min(cols, x.columns[k]);
  return cols;
}

// Row j of the triangle has the columns of the rows of x that start at j, and those of the earlier
// rows of the triangle whose second column is j. Gives no rows if there would be too many entries.
SparseRows zero_triangle(const SparseRows& x, Index cols) {
  std::vector<Indices> starting(cols + 1);
  for (Index i = 0; i < x.rows(); ++i) starting[leading_column(x, i, cols)].push_back(i);
  std::vector<Indices> children(cols);
  Indices last_seen(cols, -1);
  SparseRows r;
  for (Index j = 0; j < cols; ++j) {
    const auto include = [&](Index column) {
      if (last_seen[column] != j) r.add(column, 0);
      last_seen[column] = j;
    };
    include(j);
    for (const Index i : starting[j]) {
      for (Index k = x.starts[i]; k < x.starts[i + 1]; ++k) include(x.columns[k]);
    }
    for (const Index i : children[j]) {
      for (Index k = r.starts[i] + 1; k < r.starts[i + 1]; ++k) include(r.columns[k]);
    }
    if (length(r.columns) > kMostSparseEntries) return {};
    std::sort(r.columns.begin() + r.starts[j], r.columns.end());
    r.end_row();
    if (r.starts[j + 1] > r.starts[j] + 1) children[r.columns[r.starts[j] + 1]].push_back(j);
  }
  return r;
}

class SparseTriangle {
 public:
  SparseTriangle(SparseRows zero, Index rows, Index width)
      : r_(std::move(zero)),
        explained_(Matrix::Zero(width, r_.rows())),
        residuals_(width, rows),
        x_(Vector::Zero(r_.rows())),
        y_(width) {}

  void absorb(const SparseRows& x, ConstMatrixRef y, Index row) {
    for (Index k = x.starts[row]; k < x.starts[row + 1]; ++k) x_[x.columns[k]] = x.values[k];
    y_ = y.row(row);
    eliminate(leading_column(x, row, r_.rows()));
  }

  // An aliased column's row is absorbed by the later ones.
  void drop_if_aliased(Index j, double tolerance) {
    double& pivot = r_.values[r_.starts[j]];
    if (pivot == 0 || std::abs(pivot) > tolerance) return;
    pivot = 0;
    for (Index k = r_.starts[j] + 1; k < r_.starts[j + 1]; ++k) x_[r_.columns[k]] = r_.values[k];
    y_ = explained_.col(j);
    eliminate(next_column(j));
  }

  SparseQr result() const {
    SparseQr qr;
    Indices kept;
    for (Index j = 0; j < r_.rows(); ++j) {
      if (r_.values[r_.starts[j]] == 0) continue;
      kept.push_back(j);
      for (Index k = r_.starts[j]; k < r_.starts[j + 1]; ++k) {
        qr.triangle.add(r_.columns[k], r_.values[k]);
      }
      qr.triangle.end_row();
    }
    qr.explained = select_columns(explained_, kept).transpose();
    qr.residuals = residuals_.leftCols(finished_).transpose();
    return qr;
  }

 private:
  Index next_column(Index j) const {
    return r_.starts[j + 1] > r_.starts[j] + 1 ? r_.columns[r_.starts[j] + 1] : r_.rows();
  }

  // Rotates the working row into the triangle, from column j on, and leaves x_ at 0.
  void eliminate(Index j) {
    for (; j < r_.rows(); j = next_column(j)) {
      if (std::abs(x_[j]) < 1e-150) {  // its square would vanish
        x_[j] = 0;
        continue;
      }
      const double pivot = r_.values[r_.starts[j]];
      const double norm = std::sqrt(pivot * pivot + x_[j] * x_[j]);
      const double cosine = pivot / norm;
      const double sine = x_[j] / norm;
      const auto rotate = [=](double& upper, double& lower) {
        const double before = upper;
        upper = cosine * before + sine * lower;
        lower = cosine * lower - sine * before;
      };
      for (Index k = r_.starts[j]; k < r_.starts[j + 1]; ++k) {
        rotate(r_.values[k], x_[r_.columns[k]]);
      }
      for (Index k = 0; k < y_.size(); ++k) rotate(explained_(k, j), y_[k]);
      x_[j] = 0;
      if (pivot == 0) return;  // the row has moved into an empty place
    }
    residuals_.col(finished_++) = y_;
  }

  SparseRows r_;
  Matrix explained_;  // these two hold a row of Q'Y in each column
  Matrix residuals_;
  Index finished_ = 0;
  Vector x_;  // the working row
  Vector y_;
};

}  // namespace

SparseQr sparse_qr(const SparseRows& x, ConstMatrixRef y, ConstVectorRef tolerances,
                   const Executor& executor) {
  const Index cols = tolerances.size();
  SparseRows zero = zero_triangle(x, cols);
  if (zero.rows() < cols) return {true, {}, {}, {}};
  SparseTriangle triangle(std::move(zero), x.rows(), y.cols());
  constexpr Index kRowsPerCheck = 32;
  for (Index i = 0; i < x.rows(); ++i) {
    if (i % kRowsPerCheck == 0) executor.checkpoint();
    triangle.absorb(x, y, i);
  }
  for (Index j = 0; j < cols; ++j) {
    if (j % kRowsPerCheck == 0) executor.checkpoint();
    triangle.drop_if_aliased(j, tolerances[j]);
  }
  return triangle.result();
}

}  // namespace occam
