#pragma once

#include <cmath>

#include "base/types.h"

namespace occam {

// A sum of exponentials that can't overflow or underflow: exp(largest) * scaled.
struct LogSum {
  double largest = -kInfinity;
  double scaled = 0;

  // Returns the share of the new total that `other` makes up.
  double add(LogSum other) {
    if (other.largest > largest) {
      scaled *= decay(largest - other.largest);
      largest = other.largest;
    } else {
      other.scaled *= decay(other.largest - largest);
    }
    scaled += other.scaled;
    return other.scaled > 0 ? other.scaled / scaled : 0;
  }
  double log() const { return largest + std::log(scaled); }

 private:
  static double decay(double difference) { return difference > -80 ? std::exp(difference) : 0; }
};

}  // namespace occam
