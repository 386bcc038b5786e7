#include "model/linear_model.h"

#include <deque>
#include <iterator>
#include <utility>

namespace occam {
namespace {

double median(std::vector<double> values) {
  const auto middle = values.begin() + length(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

// A few rows of positive weight, spread over the data.
Indices sample_rows(Index rows, const double* weights) {
  const Index wanted = std::min<Index>(rows, 15);
  Indices sample;
  for (Index k = 0; k < wanted; ++k) {
    const Range stretch = Range::share(rows, k, wanted);
    Index row = stretch.begin;
    while (weights != nullptr && row < stretch.end && weights[row] == 0) ++row;
    if (row < stretch.end) sample.push_back(row);
  }
  return sample;
}

// Fills a padded block from an optional array.
void fill(const double* values, double absent, Range range, Block& block) {
  const Index count = range.size();
  block.resize(simd::padded(count));
  if (values != nullptr) {
    std::copy_n(values + range.begin, count, block.data());
  } else {
    block.setConstant(absent);
  }
  block.tail(block.size() - count).setZero();
}

}  // namespace

Block Rows::times(ConstVectorRef coefficients) const {
  Block product(x.rows);
  simd::kernels().multiply(x, coefficients.data(), x.cols, {product.data(), x.rows, 1, x.rows});
  return product;
}

Block Rows::predictor(ConstVectorRef coefficients) const {
  Block eta = times(coefficients);
  if (offset.size() > 0) eta += offset;
  return eta;
}

LinearModel::LinearModel(Design design, Observations observations, Family family)
    : design_(std::move(design)),
      observations_(observations),
      family_(std::move(family)),
      centre_{Vector::Zero(design_.cols()), 0} {}

Centre LinearModel::typical_values() const {
  Centre centre{Vector::Zero(cols()), 0};
  const Indices sample = sample_rows(rows(), observations_.weights);
  if (!has_intercept() || sample.empty()) return centre;
  // A median is one of the values, so whole numbers stay whole, and no outlier moves it.
  std::vector<double> values(sample.size());
  for (Index j = 1; j < cols(); ++j) {
    for (Index k = 0; k < length(sample); ++k) {
      design_.read(j, {sample[k], sample[k] + 1}, 0, &values[k]);
    }
    centre.columns[j] = median(values);
  }
  if (family_.is_least_squares() && observations_.response != nullptr) {
    for (Index k = 0; k < length(sample); ++k) values[k] = observations_.response[sample[k]];
    centre.response = median(values);
  }
  return centre;
}

LinearModel LinearModel::centred(Centre centre) const {
  LinearModel view = *this;
  view.centre_ = std::move(centre);
  view.cache_.reset();
  return view;
}

LinearModel LinearModel::with_design(Design design) const {
  LinearModel view = centred({Vector::Zero(design.cols()), centre_.response});
  view.design_ = std::move(design);
  view.penalty_roots_.resize(0);
  return view;
}

LinearModel LinearModel::select(const Indices& columns) const {
  LinearModel view = with_design(design_.select(columns));
  view.centre_.columns = select_elements(centre_.columns, columns);
  if (penalty_roots_.size() > 0) view.penalty_roots_ = select_elements(penalty_roots_, columns);
  return view;
}

LinearModel LinearModel::subset(const Indices& rows) const {
  struct Gathered {
    std::vector<int> positions;
    std::deque<Vector> values;
  };
  const auto gathered = std::make_shared<Gathered>();
  for (const Index row : rows)
    gathered->positions.push_back(static_cast<int>(design_.position(row)));
  const auto gather = [&](const double* values) -> const double* {
    if (values == nullptr) return nullptr;
    Vector& own = gathered->values.emplace_back(length(rows));
    for (Index k = 0; k < own.size(); ++k) own[k] = values[rows[k]];
    return own.data();
  };
  LinearModel view = centred(centre_);
  view.design_ = design_.at_positions(length(rows), gathered->positions.data());
  view.observations_ = {gather(observations_.response), gather(observations_.weights),
                        gather(observations_.trials), gather(observations_.offset)};
  view.excluded_.clear();
  view.gathered_ = gathered;
  return view;
}

LinearModel LinearModel::without(const Indices& sorted_rows) const {
  LinearModel view = *this;
  view.excluded_.clear();
  std::merge(excluded_.begin(), excluded_.end(), sorted_rows.begin(), sorted_rows.end(),
             std::back_inserter(view.excluded_));
  return view;
}

LinearModel LinearModel::penalised(Vector roots) const {
  LinearModel view = *this;
  view.penalty_roots_ = std::move(roots);
  return view;
}

LinearModel LinearModel::softened(Softening softening) const {
  LinearModel view = *this;
  view.softening_ = softening;
  return view;
}

LinearModel LinearModel::cached_if_small() const {
  constexpr Index kMostCachedValues = Index{1} << 22;
  if (cache_ || rows() * cols() > kMostCachedValues) return *this;
  auto cache = std::make_shared<simd::TileBuffer>(rows(), cols());
  const simd::Tile all = cache->tile(simd::padded(rows()));
  for (Index j = 0; j < cols(); ++j) {
    design_.read(j, {0, rows()}, centre_.columns[j], all.col(j));
    std::fill(all.col(j) + rows(), all.col(j) + all.rows, 0.0);
  }
  LinearModel view = *this;
  view.cache_ = std::move(cache);
  return view;
}

// A chunk's partial result can be a triangle of the columns, so a chunk must be long enough to
// repay merging it, and wide models get few.
Index LinearModel::chunks() const {
  constexpr Index kMostChunks = 32;
  constexpr Index kPartialValues = Index{1} << 24;
  const Index by_length = rows() / std::max<Index>(8 * kBlockRows, 32 * cols());
  const Index by_memory = std::max<Index>(2, kPartialValues / (cols() * cols() + 1));
  const Index count = std::clamp<Index>(std::min(by_length, by_memory), 1, kMostChunks);
  if (count == 1) return rows() >= 8 * std::max(cols(), kBlockRows) ? 2 : 1;
  return count - count % 2;
}

RowReader::RowReader(const LinearModel& model) : model_(model) {}

const Rows& RowReader::read_block(Index block) {
  const Index first = block * kBlockRows;
  return read({first, std::min(first + kBlockRows, model_.rows())}, true);
}

const Rows& RowReader::read_row(Index row) { return read({row, row + 1}, false); }

const Rows& RowReader::read(Range range, bool may_use_cache) {
  const Index padded = simd::padded(range.size());
  rows_.range = range;
  if (may_use_cache && model_.cache_) {
    rows_.x = model_.cache_->tile(range.begin, padded);
  } else {
    if (!buffer_) buffer_.emplace(std::min(model_.rows(), kBlockRows), model_.cols());
    const simd::Tile tile = buffer_->tile(padded);
    for (Index j = 0; j < tile.cols; ++j) {
      model_.design_.read(j, range, model_.centre_.columns[j], tile.col(j));
      std::fill(tile.col(j) + range.size(), tile.col(j) + padded, 0.0);
    }
    rows_.x = tile;
  }
  read_outcomes();
  return rows_;
}

void RowReader::read_outcomes() {
  const Range range = rows_.range;
  const Observations& from = model_.observations_;
  Outcomes& outcomes = rows_.outcomes;
  fill(from.response, 0, range, outcomes.y);
  if (model_.centre_.response != 0) outcomes.y -= model_.centre_.response;
  const Softening softening = model_.softening_;
  if (softening.share != 0) outcomes.y += softening.share * (softening.inner - outcomes.y);
  fill(from.weights, 1, range, outcomes.weight);
  outcomes.weighted = from.weights != nullptr;
  if (from.trials != nullptr) fill(from.trials, 1, range, outcomes.trials);
  if (from.offset != nullptr) fill(from.offset, 0, range, rows_.offset);

  const Indices& excluded = model_.excluded_;
  const auto first = std::lower_bound(excluded.begin(), excluded.end(), range.begin);
  const auto last = std::lower_bound(first, excluded.end(), range.end);
  std::for_each(first, last, [&](Index row) { outcomes.weight[row - range.begin] = 0; });

  outcomes.ignored.clear();
  const bool may_have_gaps = from.weights != nullptr || first != last;
  for (Index i = may_have_gaps ? 0 : range.size(); i < outcomes.weight.size(); ++i) {
    if (outcomes.weight[i] == 0) outcomes.ignored.push_back(i);
  }
}

}  // namespace occam
