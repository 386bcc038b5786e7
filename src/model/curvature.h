// Weighted QR decompositions of a model's columns.
#pragma once

#include <optional>

#include "base/executor.h"
#include "base/types.h"
#include "linalg/streaming_qr.h"
#include "model/linear_model.h"
#include "simd/blocks.h"

namespace occam {

// Gathers the triangle of X'WX, or of [X z]'W[X z], from blocks of rows.
class WeightedQr {
 public:
  WeightedQr(const LinearModel& model, bool with_response, const Executor& executor);

  // No weight is negative.
  void absorb(const Rows& rows, const Block& weights, const Block* response = nullptr);
  void absorb_penalty(const LinearModel& model);
  void merge(const WeightedQr& other);

  const Matrix& triangle() const { return qr_.triangle(); }
  double total_weight() const { return total_weight_; }

 private:
  StreamingQr qr_;
  Index block_rows_;
  std::optional<simd::TileBuffer> buffer_;
  double total_weight_ = 0;
};

// The log likelihood near some coefficients, less half of any penalty, at a dispersion of 1.
struct Expansion {
  double loss = 0;  // not finite where some mean is out of range
  Vector gradient;
  Matrix triangle;  // of the information; empty unless it was asked for
  Information information = Information::expected;
};

// The triangle is of the expected information where the observed kind is not positive definite.
Expansion expand(const LinearModel& model, ConstVectorRef coefficients,
                 std::optional<Information> curvature, const Executor& executor);

}  // namespace occam
