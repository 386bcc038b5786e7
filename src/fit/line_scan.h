// Looks along lines through one peak of a posterior for signs of others.
#pragma once

#include <vector>

#include "base/executor.h"
#include "fit/mode.h"
#include "model/posterior.h"

namespace occam {

// A place from which to climb, in free coordinates.
struct Candidate {
  Vector point;
  double log_density;
};

// The local maxima met by moving each parameter to its `scattered` values: alone, and with the
// others following it.
std::vector<Candidate> scan_lines(const Posterior& posterior, Scale scale, const Mode& peak,
                                  const Matrix& scattered, const Executor& executor);

}  // namespace occam
