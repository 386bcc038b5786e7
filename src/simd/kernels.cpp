#include "simd/kernels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <stdexcept>

// GCC on Windows cannot align the stack for vectors wider than 16 bytes (its bug 54412).
#if defined(__x86_64__) && !defined(_WIN32)
#define OCCAM_WIDE_VECTORS
#endif

namespace occam::simd {
namespace {

namespace two_lanes {
constexpr const char* kName = "two-lane";
constexpr Size kLanes = 2;
#define OCCAM_TARGET
#include "simd/body/all.h"
#undef OCCAM_TARGET
}  // namespace two_lanes

#ifdef OCCAM_WIDE_VECTORS
namespace avx2 {
constexpr const char* kName = "avx2";
constexpr Size kLanes = 4;
#define OCCAM_TARGET __attribute__((target("avx2,fma")))
#include "simd/body/all.h"
#undef OCCAM_TARGET
}  // namespace avx2

namespace avx512 {
constexpr const char* kName = "avx512";
constexpr Size kLanes = 8;
#define OCCAM_TARGET __attribute__((target("avx512f,avx512dq,fma")))
#include "simd/body/all.h"
#undef OCCAM_TARGET
}  // namespace avx512
#endif

std::vector<const Kernels*> supported() {
  std::vector<const Kernels*> sets;
#ifdef OCCAM_WIDE_VECTORS
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) {
    sets.push_back(&avx512::kKernels);
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    sets.push_back(&avx2::kKernels);
  }
#endif
  sets.push_back(&two_lanes::kKernels);
  return sets;
}

const Kernels* active = supported().front();

}  // namespace

const Kernels& kernels() { return *active; }

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const Kernels* set : supported()) names.emplace_back(set->name);
  return names;
}

void use_instruction_set(const std::string& name) {
  for (const Kernels* set : supported()) {
    if (name == set->name) {
      active = set;
      return;
    }
  }
  throw std::invalid_argument("This processor has no instruction set called " + name + ".");
}

}  // namespace occam::simd
