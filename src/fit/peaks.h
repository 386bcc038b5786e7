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

// The distinct peaks, highest first. The first is there even if its climb failed.
std::vector<Mode> find_peaks(const Posterior& posterior, Scale scale, const Starts& starts,
                             const Executor& executor);

// A root of a covariance with which to start sampling near a peak, which may have a kink or a flat
// top; and Laplace's approximation of the peak's log mass with it, less a constant.
Matrix sampling_axes(const Mode& mode);
double sampling_log_mass(const Mode& mode);

}  // namespace occam
