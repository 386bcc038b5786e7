#include "model/joined_likelihood.h"

#include <algorithm>

#include "linalg/streaming_qr.h"

namespace occam {
namespace {

class JoinedSource : public LogLikSource {
 public:
  JoinedSource(std::unique_ptr<LogLikSource> first, std::unique_ptr<LogLikSource> second)
      : first_(std::move(first)), second_(std::move(second)) {}

  Index rows() const override { return first_->rows() + second_->rows(); }
  Index draws() const override { return first_->draws(); }
  double work_per_value() const override { return first_->work_per_value(); }
  void visit_rows(Range rows, const Visit& visit) const override {
    const Index seam = first_->rows();
    if (rows.begin < seam) first_->visit_rows({rows.begin, std::min(rows.end, seam)}, visit);
    if (rows.end <= seam) return;
    second_->visit_rows({std::max(rows.begin, seam) - seam, rows.end - seam},
                        [&](Index row, const double* log_lik) { visit(seam + row, log_lik); });
  }

 private:
  std::unique_ptr<LogLikSource> first_;
  std::unique_ptr<LogLikSource> second_;
};

}  // namespace

double JoinedLikelihood::log_lik(const Vector& theta, Vector& gradient,
                                 const Executor& executor) const {
  const double first = first_->log_lik(theta, gradient, executor);
  return first + second_->log_lik(theta, gradient, executor);
}

Matrix JoinedLikelihood::information(const Vector& theta, const Directions& directions,
                                     const Executor& executor) const {
  return first_->information(theta, directions, executor) +
         second_->information(theta, directions, executor);
}

std::unique_ptr<LogLikSource> JoinedLikelihood::over(ConstMatrixRef draws) const {
  return std::make_unique<JoinedSource>(first_->over(draws), second_->over(draws));
}

Margins JoinedLikelihood::margins_over(ConstMatrixRef draws, const Executor& executor) const {
  const Margins first = first_->margins_over(draws, executor);
  const Margins second = second_->margins_over(draws, executor);
  return {first.by_draw + second.by_draw,
          (Vector(rows()) << first.by_row, second.by_row).finished()};
}

std::shared_ptr<const Likelihood> JoinedLikelihood::without(const Indices& sorted_rows,
                                                            const Executor& executor) const {
  const auto seam = std::lower_bound(sorted_rows.begin(), sorted_rows.end(), first_->rows());
  const Indices early(sorted_rows.begin(), seam);
  Indices late(seam, sorted_rows.end());
  for (Index& row : late) row -= first_->rows();
  auto first = early.empty() ? first_ : first_->without(early, executor);
  if (length(late) == second_->rows()) return first;
  return std::make_shared<JoinedLikelihood>(first, second_->without(late, executor));
}

std::vector<ParameterUse> JoinedLikelihood::uses() const {
  std::vector<ParameterUse> all = first_->uses();
  for (const auto& [first, codes, rows] : second_->uses())
    all.push_back({first, codes, {first_->rows() + rows.begin, first_->rows() + rows.end}});
  return all;
}

std::optional<SumsOfSquares> JoinedLikelihood::sums_of_squares(const Executor& executor) const {
  std::optional<SumsOfSquares> sums = first_->sums_of_squares(executor);
  const std::optional<SumsOfSquares> more = second_->sums_of_squares(executor);
  if (!sums || !more || sums->layout.coefficients != more->layout.coefficients) return std::nullopt;
  Matrix both(2 * more->triangle.rows(), more->triangle.cols());
  both << sums->triangle, more->triangle;
  sums->triangle = triangle_of(both, executor);
  sums->rows += more->rows;
  sums->data_term += more->data_term;
  return sums;
}

}  // namespace occam
