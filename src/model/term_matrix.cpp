#include "model/term_matrix.h"

namespace occam {
namespace {

using Entry = TermMatrix::Entry;

Entry plus(Entry a, Entry b) { return a && b ? *a + *b : a ? a : b; }
Entry minus(Entry a, Entry b) { return !b ? a : a ? *a - *b : -*b; }
Entry times(Entry a, Entry b) { return a && b ? Entry(*a * *b) : std::nullopt; }
Entry divided(Entry a, Entry b) { return a ? Entry(*a / b.value()) : std::nullopt; }

}  // namespace

TermMatrix::TermMatrix(Index rows, Index cols, const std::function<Entry(Index, Index)>& entry)
    : rows_(rows) {
  for (Index k = 0; k < rows * cols; ++k) entries_.push_back(entry(k % rows, k / rows));
}

TermMatrix TermMatrix::diagonal(Index size, Term value) {
  return {size, size, [&](Index i, Index j) { return i == j ? Entry(value) : std::nullopt; }};
}

std::vector<Term> TermMatrix::terms() const {
  std::vector<Term> all;
  all.reserve(entries_.size());
  for (const Entry& entry : entries_) all.push_back(entry.value());
  return all;
}

TermMatrix TermMatrix::transpose() const {
  return {cols(), rows(), [&](Index i, Index j) { return (*this)(j, i); }};
}

TermMatrix TermMatrix::reversed() const {
  return {rows(), cols(),
          [&](Index i, Index j) { return (*this)(rows() - 1 - i, cols() - 1 - j); }};
}

Term TermMatrix::squared_norm() const {
  Entry sum;
  for (const Entry& entry : entries_) sum = plus(sum, times(entry, entry));
  return sum.value();
}

TermMatrix TermMatrix::cholesky() const {
  TermMatrix lower = *this;
  for (Index j = 0; j < rows_; ++j) {
    for (Index i = 0; i < j; ++i) lower.at(i, j).reset();
    for (Index i = j; i < rows_; ++i) {
      Entry rest = lower(i, j);
      for (Index k = 0; k < j; ++k) rest = minus(rest, times(lower(i, k), lower(j, k)));
      lower.at(i, j) = i == j ? sqrt(rest.value()) : divided(rest, lower(j, j));
    }
  }
  return lower;
}

Term TermMatrix::log_determinant() const {
  Entry sum;
  for (Index j = 0; j < rows_; ++j) sum = plus(sum, log((*this)(j, j).value()));
  return sum.value();
}

TermMatrix TermMatrix::solve(const TermMatrix& column) const {
  TermMatrix x = column;
  for (Index i = 0; i < rows_; ++i) {
    for (Index k = 0; k < i; ++k) x.at(i) = minus(x(i), times((*this)(i, k), x(k)));
    x.at(i) = divided(x(i), (*this)(i, i));
  }
  return x;
}

TermMatrix TermMatrix::solve_transposed(const TermMatrix& column) const {
  TermMatrix x = column;
  for (Index i = rows_ - 1; i >= 0; --i) {
    for (Index k = i + 1; k < rows_; ++k) x.at(i) = minus(x(i), times((*this)(k, i), x(k)));
    x.at(i) = divided(x(i), (*this)(i, i));
  }
  return x;
}

TermMatrix operator+(const TermMatrix& a, const TermMatrix& b) {
  return {a.rows(), a.cols(), [&](Index i, Index j) { return plus(a(i, j), b(i, j)); }};
}

TermMatrix operator-(const TermMatrix& a, const TermMatrix& b) {
  return {a.rows(), a.cols(), [&](Index i, Index j) { return minus(a(i, j), b(i, j)); }};
}

TermMatrix operator*(const TermMatrix& a, const TermMatrix& b) {
  return {a.rows(), b.cols(), [&](Index i, Index j) {
            Entry sum;
            for (Index k = 0; k < a.cols(); ++k) sum = plus(sum, times(a(i, k), b(k, j)));
            return sum;
          }};
}

TermMatrix operator*(Term a, const TermMatrix& b) {
  return {b.rows(), b.cols(), [&](Index i, Index j) { return times(a, b(i, j)); }};
}

}  // namespace occam
