// Looks for all the peaks of a posterior. It uses no random numbers.
#pragma once

#include <vector>

#include "base/executor.h"
#include "fit/mode.h"
#include "model/posterior.h"

namespace occam {

// Points in free coordinates, one in each row.
struct Starts {
  Matrix given;      // each is climbed from
  Matrix scattered;  // over the prior and the data; none if the posterior is known to be unimodal
};

struct Peaks {
  std::vector<Mode> modes;  // highest first; the first is there even if its climb failed
  bool complete = true;     // false if high ones were still turning up when the search had to stop
};

Peaks find_peaks(const Posterior& posterior, Scale scale, const Starts& starts,
                 const Executor& executor);

}  // namespace occam
