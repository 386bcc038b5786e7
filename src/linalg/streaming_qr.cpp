#include "linalg/streaming_qr.h"

#include <algorithm>

#include "simd/blocks.h"

namespace occam {

void StreamingQr::absorb(simd::Tile tile) {
  simd::kernels().absorb(tile, triangle_.data(), scratch_.data());
}

void StreamingQr::absorb(ConstMatrixRef rows) {
  simd::TileBuffer buffer(std::min(rows.rows(), kBlockRows), rows.cols());
  for (Index first = 0; first < rows.rows(); first += kBlockRows) {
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

}  // namespace occam
