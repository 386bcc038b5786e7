// Which group effects belong to one unit of rows alone, and how they nest within it.
#pragma once

#include <optional>
#include <vector>

#include "model/posterior.h"

namespace occam {

// Levels that share no rows, and are integrated side by side. Each cell has a level of each block.
struct Layer {
  Indices blocks;
  std::vector<Indices> levels;  // by block, and then by cell
  // The layer's parts are its cells, and then the rest of each part of the layer before. The parts
  // before the first layer are the units.
  Indices parents;

  Index cells() const { return length(levels.front()); }
};

struct Nesting {
  std::vector<Layer> layers;  // outermost first
  Indices parts;              // of the last layer, for each row; negative if it is in no unit
  Index units = 0;
};

enum class Owned { all_levels, whole_units };  // that is, only levels that fill their unit

// `units` has each row's, or is negative. Empty if a unit's own levels are crossed, or are read by
// a factor of the prior.
std::optional<Nesting> find_nesting(const Posterior& posterior, const LevelRows& rows,
                                    const Indices& units, Owned owned);

}  // namespace occam
