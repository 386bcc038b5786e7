#include "model/nesting.h"

#include <algorithm>
#include <utility>

namespace occam {
namespace {

constexpr Index kUnread = -2;
constexpr Index kShared = -1;

// The value that all the rows have, if they do.
std::optional<Index> common_label(const Indices& rows, const Indices& labels) {
  const auto same = [&](Index row) { return labels[row] == labels[rows.front()]; };
  if (rows.empty() || !std::all_of(rows.begin(), rows.end(), same)) return std::nullopt;
  return labels[rows.front()];
}

// Whether another prior reads an effect that only one unit's rows do.
bool has_entangled_effects(const Posterior& posterior, const Indices& units) {
  const Prior& prior = posterior.prior();
  Indices owners(prior.size(), kUnread);
  for_each_use(posterior.likelihood().uses(), [&](Index row, Index parameter) {
    Index& owner = owners[parameter];
    owner = owner == kUnread || owner == units[row] ? std::max(units[row], kShared) : kShared;
  });
  bool found = false;
  for (const auto& factor : prior.joint().factors) {
    for_each_use(factor->uses(),
                 [&](Index, Index j) { found |= owners[j] >= 0 && j >= prior.globals(); });
  }
  return found;
}

// A layer for each block, or for blocks whose owned levels have the same rows.
std::vector<Layer> owned_layers(const LevelRows& rows, const Indices& units, Index count,
                                Owned owned) {
  Indices sizes(count);
  for (const Index unit : units) {
    if (unit >= 0) ++sizes[unit];
  }
  std::vector<Layer> layers;
  for (Index block = 0; block < length(rows); ++block) {
    const std::vector<Indices>& own = rows[block];
    Indices levels;
    for (Index level = 0; level < length(own); ++level) {
      const Index unit = common_label(own[level], units).value_or(kShared);
      if (unit >= 0 && (owned == Owned::all_levels || length(own[level]) == sizes[unit]))
        levels.push_back(level);
    }
    if (levels.empty()) continue;
    std::sort(levels.begin(), levels.end(),
              [&](Index a, Index b) { return own[a][0] < own[b][0]; });
    auto layer = std::find_if(layers.begin(), layers.end(), [&](const Layer& other) {
      return std::equal(levels.begin(), levels.end(), other.levels[0].begin(),
                        other.levels[0].end(),
                        [&](Index a, Index b) { return own[a] == rows[other.blocks[0]][b]; });
    });
    if (layer == layers.end()) layer = layers.emplace(layer);
    layer->blocks.push_back(block);
    layer->levels.push_back(std::move(levels));
  }
  return layers;
}

// Whether each cell of the layer that meets the other's lies within one of them.
bool lies_within(const Layer& inner, const Layer& outer, const LevelRows& rows, Index count) {
  Indices cells(count, kShared);
  for (const Index level : outer.levels[0]) {
    for (const Index row : rows[outer.blocks[0]][level]) cells[row] = level;
  }
  return std::all_of(inner.levels[0].begin(), inner.levels[0].end(), [&](Index level) {
    return common_label(rows[inner.blocks[0]][level], cells).has_value();
  });
}

}  // namespace

std::optional<Nesting> find_nesting(const Posterior& posterior, const LevelRows& rows,
                                    const Indices& units, Owned owned) {
  if (has_entangled_effects(posterior, units)) return std::nullopt;
  Nesting nesting{{}, units, *std::max_element(units.begin(), units.end()) + 1};
  std::vector<Layer> left = owned_layers(rows, units, nesting.units, owned);
  Index parts = nesting.units;
  while (!left.empty()) {
    const auto outermost = std::find_if(left.begin(), left.end(), [&](const Layer& outer) {
      return std::all_of(left.begin(), left.end(), [&](const Layer& inner) {
        return lies_within(inner, outer, rows, length(units));
      });
    });
    if (outermost == left.end()) return std::nullopt;
    Layer& layer = nesting.layers.emplace_back(std::move(*outermost));
    left.erase(outermost);
    const Indices before = nesting.parts;
    for (Index& part : nesting.parts) part += part >= 0 ? layer.cells() : 0;
    for (Index cell = 0; cell < layer.cells(); ++cell) {
      const Indices& own = rows[layer.blocks[0]][layer.levels[0][cell]];
      layer.parents.push_back(before[own[0]]);
      for (const Index row : own) {
        // The row has two levels of one factor.
        if (nesting.parts[row] < layer.cells()) return std::nullopt;
        nesting.parts[row] = cell;
      }
    }
    for (Index part = 0; part < parts; ++part) layer.parents.push_back(part);
    parts = length(layer.parents);
  }
  return nesting;
}

}  // namespace occam
