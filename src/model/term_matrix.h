// Small matrices of tape expressions. Zeros are left out, and cost nothing.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "model/tape.h"

namespace occam {

class TermMatrix {
 public:
  using Entry = std::optional<Term>;

  TermMatrix(Index rows, Index cols, const std::function<Entry(Index i, Index j)>& entry);
  static TermMatrix diagonal(Index size, Term value);

  Index rows() const { return rows_; }
  Index cols() const { return length(entries_) / rows_; }
  Entry operator()(Index i, Index j = 0) const { return entries_[j * rows_ + i]; }
  std::vector<Term> terms() const;  // none of which may be zero

  TermMatrix transpose() const;
  TermMatrix reversed() const;  // in the order of both rows and columns
  Term squared_norm() const;

  // The lower factor of a positive definite matrix.
  TermMatrix cholesky() const;
  // These are for a lower triangle L: log |L|, L^-1 b and L^-T b.
  Term log_determinant() const;
  TermMatrix solve(const TermMatrix& column) const;
  TermMatrix solve_transposed(const TermMatrix& column) const;

 private:
  Entry& at(Index i, Index j = 0) { return entries_[j * rows_ + i]; }

  Index rows_;
  std::vector<Entry> entries_;
};

TermMatrix operator+(const TermMatrix& a, const TermMatrix& b);
TermMatrix operator-(const TermMatrix& a, const TermMatrix& b);
TermMatrix operator*(const TermMatrix& a, const TermMatrix& b);
TermMatrix operator*(Term a, const TermMatrix& b);

}  // namespace occam
