#include "linalg/streaming_qr.h"

#include <algorithm>

#include "simd/blocks.h"

namespace occam {

void StreamingQr::absorb(simd::Tile tile) {
  constexpr Index kStage = 256;  // columns between checkpoints
  for (Index end = tile.cols % kStage; end <= tile.cols; end += kStage) {
    if (end >= kStage) executor_->checkpoint();
    simd::kernels().absorb(tile, std::max<Index>(end - kStage, 0), end, triangle_.data(),
                           scratch_.data());
  }
}

void StreamingQr::absorb(ConstMatrixRef rows) {
  simd::TileBuffer buffer(std::min(rows.rows(), kBlockRows), rows.cols());
  for (Index first = 0; first < rows.rows(); first += kBlockRows) {
    if (first > 0) executor_->checkpoint();
    const Index count = std::min(kBlockRows, rows.rows() - first);
    const simd::Tile tile = buffer.tile(simd::padded(count));
    simd::copy_padded(rows.middleRows(first, count), tile);
    absorb(tile);
  }
}

void StreamingQr::absorb_diagonal(ConstVectorRef roots) {
  Matrix rows = Matrix::Zero(roots.size(), triangle_.cols());
  rows.diagonal() = roots;
  absorb(rows);
}

Matrix triangle_of(ConstMatrixRef x, const Executor& executor) {
  StreamingQr qr(x.cols(), executor);
  qr.absorb(x);
  return qr.triangle();
}

}  // namespace occam
