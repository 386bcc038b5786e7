#include "model/log_lik_source.h"

#include "simd/kernels.h"

namespace occam {

Margins margins(const LogLikSource& source, const Executor& executor) {
  const Index draws = source.draws();
  Margins result{{}, Vector(source.rows())};
  result.by_draw =
      source.reduce<DrawSums>(executor, [&](DrawSums& sums, Index row, const double* log_lik) {
        result.by_row[row] = simd::kernels().sum(log_lik, draws) / static_cast<double>(draws);
        simd::kernels().add_scaled(log_lik, 1, draws, sums.by_draw.data());
      });
  return result;
}

void tabulate(const LogLikSource& source, const Executor& executor, MatrixRef out) {
  source.reduce<DrawSums>(executor, [&](DrawSums&, Index row, const double* log_lik) {
    std::copy_n(log_lik, source.draws(), out.col(row).data());
  });
}

void sum_by_group(const LogLikSource& source, const Indices& groups, const Executor& executor,
                  MatrixRef out) {
  out.setZero();
  source.visit_rows({0, source.rows()}, [&](Index row, const double* log_lik) {
    executor.checkpoint();
    if (groups[row] >= 0) out.col(groups[row]) += Eigen::Map<const Vector>(log_lik, source.draws());
  });
}

}  // namespace occam
