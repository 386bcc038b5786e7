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

}  // namespace occam
