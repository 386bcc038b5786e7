#include "study/group_integrals.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "fit/adaptive_quadrature.h"

namespace occam {
namespace {

// Along each axis. A rule is used once the next agrees with it, at a few of the draws.
constexpr std::array<Index, 9> kRuleSizes = {1, 3, 5, 7, 11, 17, 31, 61, 121};
constexpr Index kPilotDraws = 16;
constexpr double kMostNodes = 20000;
constexpr double kCheapNodes = 400;
// For the sum over the units of the errors in their log likelihoods.
constexpr double kGoodError = 0.005;
constexpr double kTolerableError = 0.05;

constexpr Index kMostWorkingValues = Index{1} << 21;

// Stretches that hold all the rows in units, and few others.
std::vector<Range> stretches_of(const Indices& parts) {
  constexpr Index kLongestGap = 4;
  std::vector<Range> stretches;
  for (Index row = 0; row < length(parts); ++row) {
    if (parts[row] < 0) continue;
    if (stretches.empty() || row > stretches.back().end + kLongestGap)
      stretches.push_back({row, row});
    stretches.back().end = row + 1;
  }
  return stretches;
}

// Tapes of a block's effects, and last of their log density, from standardised effects that stand
// `offset` places later.
std::vector<TapeLikelihood> effect_tapes(const EffectBlock& block, Index offset) {
  EffectTerms prior(block);
  const TermMatrix standard = prior.parameters(block.places.first + offset);
  std::vector<Term> results = prior.effects(standard).terms();
  results.push_back(prior.standard_log_density(standard));
  std::vector<TapeLikelihood> tapes;
  tapes.reserve(results.size());
  for (const Term result : results)
    tapes.emplace_back(prior.tape().compile(result), block.places.levels);
  return tapes;
}

// The integrals for some of the draws.
class NestedIntegrals {
 public:
  NestedIntegrals(const Posterior& posterior, const Nesting& nesting, ConstMatrixRef draws,
                  const Executor& executor)
      : likelihood_(posterior.likelihood()),
        blocks_(posterior.prior().joint().effects),
        nesting_(nesting),
        executor_(executor),
        stretches_(stretches_of(nesting.parts)),
        offset_(posterior.size() - posterior.prior().globals()),
        values_(Matrix::Zero(draws.rows(), draws.cols() + offset_)) {
    values_.leftCols(draws.cols()) = draws;
    for (const EffectBlock& block : blocks_) tapes_.push_back(effect_tapes(block, offset_));
    for (const Layer& layer : nesting.layers) {
      Index width = 0;
      for (const Index block : layer.blocks) width += blocks_[block].places.width;
      quadratures_.emplace_back(draws.rows() * layer.cells(), width);
      dimensions_ += width;
    }
  }

  Index dimensions() const { return dimensions_; }

  // A matrix of draws by the parts of the layer before `depth`, with the others integrated out.
  Matrix log_lik(const NormalRule& rule, Index depth = 0) {
    const Index parts = depth == 0 ? nesting_.units : length(nesting_.layers[depth - 1].parents);
    Matrix sums = Matrix::Zero(values_.rows(), parts);
    if (depth == length(nesting_.layers)) {
      add_rows(sums);
      return sums;
    }
    const Layer& layer = nesting_.layers[depth];
    Matrix inner;
    const auto integrand = [&](const Matrix& points) {
      Vector logs = set_effects(layer, points);
      inner = log_lik(rule, depth + 1);
      return logs += Eigen::Map<const Vector>(inner.data(), logs.size());
    };
    const Vector integrals = quadratures_[depth].integrate(integrand, rule, executor_);
    Eigen::Map<Vector>(inner.data(), integrals.size()) = integrals;
    for (Index part = 0; part < inner.cols(); ++part)
      sums.col(layer.parents[part]) += inner.col(part);
    return sums;
  }

 private:
  using Values = Eigen::Map<const Vector>;

  void add_rows(Matrix& sums) const {
    const auto source = likelihood_.over(values_);
    for (const Range rows : stretches_) {
      // Rows that were left out at the end may be gone altogether.
      const Range present{rows.begin, std::min(rows.end, source->rows())};
      if (present.size() <= 0) continue;
      source->visit_rows(present, [&](Index row, const double* log_lik) {
        if (row % kBlockRows == 0) executor_.checkpoint();
        if (nesting_.parts[row] >= 0) sums.col(nesting_.parts[row]) += Values(log_lik, sums.rows());
      });
    }
  }

  // `points` are standardised, with a row for each draw and cell. Returns their log densities.
  Vector set_effects(const Layer& layer, const Matrix& points) {
    const Index draws = values_.rows();
    Vector logs = Vector::Zero(points.rows());
    for (Index b = 0, first = 0; b < length(layer.blocks); ++b) {
      const EffectPlaces& places = blocks_[layer.blocks[b]].places;
      Indices cells(places.levels, -1);
      for (Index cell = 0; cell < layer.cells(); ++cell) {
        cells[layer.levels[b][cell]] = cell;
        for (Index j = 0; j < places.width; ++j) {
          values_.col(offset_ + places.of(layer.levels[b][cell], j)) =
              points.col(first + j).segment(cell * draws, draws);
        }
      }
      first += places.width;
      for (Index j = 0; j <= places.width; ++j) {
        const auto source = tapes_[layer.blocks[b]][j].over(values_);
        for (const Range levels : stretches_of(cells)) {
          source->visit_rows(levels, [&](Index level, const double* results) {
            if (cells[level] < 0) return;
            if (j < places.width) {
              values_.col(places.of(level, j)) = Values(results, draws);
            } else {
              logs.segment(cells[level] * draws, draws) += Values(results, draws);
            }
          });
        }
      }
    }
    return logs;
  }

  const Likelihood& likelihood_;
  const std::vector<EffectBlock>& blocks_;
  const Nesting& nesting_;
  const Executor& executor_;
  std::vector<Range> stretches_;
  Index offset_;
  Matrix values_;  // the draws, and then the standardised effects
  std::vector<std::vector<TapeLikelihood>> tapes_;
  std::vector<AdaptiveQuadrature> quadratures_;
  Index dimensions_ = 0;
};

std::optional<NormalRule> choose_rule(const Posterior& posterior, const Nesting& nesting,
                                      ConstMatrixRef draws, const Executor& executor) {
  Indices rows(std::min(kPilotDraws, draws.rows()));
  for (Index k = 0; k < length(rows); ++k) rows[k] = k * draws.rows() / length(rows);
  NestedIntegrals pilot(posterior, nesting, select_rows(draws, rows), executor);
  NormalRule rule(kRuleSizes.front());
  Matrix results = pilot.log_lik(rule);
  double error = kInfinity;
  for (Index k = 1; k < length(kRuleSizes); ++k) {
    const double nodes = std::pow(kRuleSizes[k], pilot.dimensions());
    if (nodes > kMostNodes) break;
    const NormalRule finer(kRuleSizes[k]);
    const Matrix others = pilot.log_lik(finer);
    error = (others.array() == results.array()).select(0.0, others - results).cwiseAbs().sum() /
            static_cast<double>(length(rows));
    if (error < (nodes > kCheapNodes ? kTolerableError : kGoodError)) return rule;
    rule = finer;
    results = others;
  }
  // The finest rule's error is a small part of the one before's.
  return error < 10 * kTolerableError ? std::optional(rule) : std::nullopt;
}

// For each row, the block and level of fewest rows that it reads.
std::map<Index, std::pair<Index, Index>> smallest_levels(const LevelRows& levels,
                                                         const Indices& rows) {
  std::map<Index, std::pair<Index, Index>> smallest;
  for (Index block = 0; block < length(levels); ++block) {
    for (Index level = 0; level < length(levels[block]); ++level) {
      for (const Index row : levels[block][level]) {
        if (!std::binary_search(rows.begin(), rows.end(), row)) continue;
        auto& best = smallest.try_emplace(row, block, level).first->second;
        if (levels[block][level].size() < levels[best.first][best.second].size())
          best = {block, level};
      }
    }
  }
  return smallest;
}

}  // namespace

bool integrate_units(const Posterior& posterior, const Nesting& nesting, ConstMatrixRef draws,
                     const Executor& executor, MatrixRef out) {
  const std::optional<NormalRule> rule = choose_rule(posterior, nesting, draws, executor);
  if (!rule) return false;
  const Index size = std::clamp<Index>(kMostWorkingValues / draws.cols() / 64 * 32, 32, kBlockRows);
  executor.run(divide_up(draws.rows(), size), kInfinity, [&](Index task) {
    const Index count = std::min(size, draws.rows() - task * size);
    out.middleRows(task * size, count) =
        NestedIntegrals(posterior, nesting, draws.middleRows(task * size, count), executor)
            .log_lik(*rule);
  });
  return true;
}

// A row's density is the ratio of its group's integrals with and without it. Rows whose groups are
// of one factor and do not meet are taken together.
void integrate_rows(const Posterior& posterior, const Indices& sorted_rows, Given given,
                    ConstMatrixRef draws, const Executor& executor, MatrixRef out) {
  const Likelihood& likelihood = posterior.likelihood();
  const LevelRows levels = level_rows(likelihood, posterior.prior().joint().effects);
  auto left = smallest_levels(levels, sorted_rows);
  out.setConstant(kNaN);
  while (!left.empty()) {
    const Index block = left.begin()->second.first;
    Indices units(likelihood.rows(), -1);
    Indices batch;
    std::vector<bool> alone;
    for (const auto& [row, smallest] : left) {
      const Indices& members = levels[smallest.first][smallest.second];
      const auto is_taken = [&](Index member) { return units[member] >= 0; };
      if (smallest.first != block || std::any_of(members.begin(), members.end(), is_taken))
        continue;
      for (const Index member : members) units[member] = length(batch);
      batch.push_back(row);
      alone.push_back(members.size() == 1);
    }
    for (const Index row : batch) left.erase(row);
    const std::optional<Nesting> nesting =
        find_nesting(posterior, levels, units, Owned::whole_units);
    const Indices& absent = given == Given::all_other_rows ? batch : sorted_rows;
    Indices others;
    std::set_difference(absent.begin(), absent.end(), batch.begin(), batch.end(),
                        std::back_inserter(others));
    Matrix with(draws.rows(), length(batch));
    Matrix without(with.rows(), with.cols());
    const auto integrate = [&](const Indices& excluded, Matrix& results) {
      const Posterior rest(likelihood.without(excluded, executor), posterior.prior());
      return nesting && integrate_units(rest, *nesting, draws, executor, results);
    };
    const bool all_alone = std::find(alone.begin(), alone.end(), false) == alone.end();
    if (!integrate(others, with) || (!all_alone && !integrate(absent, without))) continue;
    for (Index k = 0; k < length(batch); ++k) {
      const auto place = std::lower_bound(sorted_rows.begin(), sorted_rows.end(), batch[k]);
      // With no rows the integral is 1, which quadrature would miss under heavy tails.
      if (!alone[k]) with.col(k) -= without.col(k);
      out.col(place - sorted_rows.begin()) = with.col(k);
    }
  }
}

Indices lone_rows(const Posterior& posterior) {
  std::set<Index> lone;
  for (const auto& levels : level_rows(posterior.likelihood(), posterior.prior().joint().effects)) {
    for (const Indices& rows : levels) {
      if (rows.size() == 1) lone.insert(rows.front());
    }
  }
  return {lone.begin(), lone.end()};
}

}  // namespace occam
