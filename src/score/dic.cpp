#include "score/dic.h"

#include <algorithm>

#include "simd/kernels.h"

namespace occam {

DevianceMargins deviance_margins(const DevianceSource& source, const Executor& executor) {
  // Tasks form a grid, split by rows where there are enough and otherwise by draws as well. Each
  // adds into its own stretch of these sums, so their order is fixed.
  constexpr Index kTasks = 32;
  constexpr Index kDrawsBetweenChecks = 4096;
  const Index rows = source.rows();
  const Index draws = source.draws();
  const Index row_parts = std::min(source.blocks(), kTasks);
  const Index draw_parts = std::min(divide_up(kTasks, row_parts), divide_up(draws, 64));
  Matrix by_draw = Matrix::Zero(draws, row_parts);
  Matrix by_row = Matrix::Zero(rows, draw_parts);

  const double work = source.work_per_value() * static_cast<double>(rows * draws);
  executor.run(row_parts * draw_parts, work, [&](Index task) {
    const Index row_part = task % row_parts;
    const Index draw_part = task / row_parts;
    const Range blocks = Range::share(source.blocks(), row_part, row_parts);
    for (Index block = blocks.begin; block < blocks.end; ++block) {
      const Range range = source.block_rows(block);
      Block sums = Block::Zero(range.size());
      source.visit_block(block, Range::share(draws, draw_part, draw_parts),
                         [&](Index draw, const Block& deviance) {
                           if (draw % kDrawsBetweenChecks == 0) executor.checkpoint();
                           by_draw(draw, row_part) +=
                               simd::kernels().sum(deviance.data(), range.size());
                           simd::kernels().add(deviance.data(), range.size(), sums.data());
                         });
      by_row.col(draw_part).segment(range.begin, range.size()) = sums;
    }
  });
  return {by_draw.rowwise().sum(), by_row.rowwise().sum() / static_cast<double>(draws)};
}

Dic dic(const DevianceMargins& margins, ConstVectorRef at_mean, const Indices& chain_lengths) {
  return {monte_carlo_mean(margins.by_draw, chain_lengths), at_mean.sum(),
          2 * margins.by_row - at_mean};
}

}  // namespace occam
