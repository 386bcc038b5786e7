// The operations of a tape, on blocks of equal size, with their exact derivatives.
#pragma once

#include <string>

#include "base/types.h"

namespace occam {

struct Operation {
  const char* name;  // as R writes it
  int arity;
  Block (*value)(const Block& a, const Block& b);
  // The derivative by a, and by b, given the result.
  Block (*by_first)(const Block& a, const Block& b, const Block& result);
  Block (*by_second)(const Block& a, const Block& b, const Block& result);
};

const Operation& find_operation(const std::string& name, int arity);

// a * b, where 0 times an infinity is 0, as in 0 log 0.
Block careful_product(const Block& a, const Block& b);

}  // namespace occam
