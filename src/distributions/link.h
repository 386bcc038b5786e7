// Link functions, between a linear predictor `eta` and the mean of the response.
#pragma once

#include <string>

#include "base/types.h"

namespace occam {

struct Mean {
  Block value;
  Block complement;  // 1 - value, accurate when the value is near 1
  Block slope;       // d value / d eta
};

class Link {
 public:
  virtual ~Link() = default;

  // The link of a mean, close enough to start a fit from. It is not finite for a mean that no
  // finite predictor gives.
  virtual Block rough_predictor(const Block& mean) const = 0;

  virtual Block mean(const Block& eta) const { return expand(eta).value; }

  // For derivatives. It stops short of the far tails, so that the slope never underflows to 0.
  virtual Mean expand(const Block& eta) const = 0;

  // d log|slope| / d eta
  virtual Block relative_curvature(const Block& eta, const Mean& mean) const = 0;

  // -2 weight (y log(mean) + (1 - y) log(1 - mean)); NaN where the mean is not a probability. It
  // belongs to the link because only the link can keep it accurate in the tails.
  virtual Block binomial_loss(const Block& eta, const Block& y, const Block& weight) const;

 protected:
  struct LogChances {
    Block success;
    Block failure;
  };
  virtual LogChances log_chances(const Block& eta) const;
};

// Takes the names that R's families use.
const Link& find_link(const std::string& name);

}  // namespace occam
