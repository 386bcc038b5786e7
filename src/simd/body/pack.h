// A pack of kLanes doubles, and how to move one to and from memory.

#define OCCAM_INLINE OCCAM_TARGET __attribute__((always_inline)) inline
#define OCCAM_UNROLL _Pragma("GCC unroll 16")

using Pack = double __attribute__((vector_size(kLanes * sizeof(double))));
using Bits = std::uint64_t __attribute__((vector_size(kLanes * sizeof(double))));

struct PackPair {
  Pack first;
  Pack second;
};

OCCAM_INLINE Pack broadcast(double value) { return value - Pack{}; }

// Lanes past `count` are zero.
OCCAM_INLINE Pack load(const double* from, Size count = kLanes) {
  Pack pack{};
  std::memcpy(&pack, from, static_cast<std::size_t>(count) * sizeof(double));
  return pack;
}

OCCAM_INLINE void store(Pack pack, double* to, Size count = kLanes) {
  std::memcpy(to, &pack, static_cast<std::size_t>(count) * sizeof(double));
}

OCCAM_INLINE Bits to_bits(Pack pack) { return reinterpret_cast<Bits>(pack); }
OCCAM_INLINE Pack from_bits(Bits bits) { return reinterpret_cast<Pack>(bits); }
OCCAM_INLINE Pack absolute(Pack x) { return from_bits(to_bits(x) << 1 >> 1); }

// Adds pairs of lanes first, then pairs of those, to keep the chain of additions short.
OCCAM_INLINE double total(Pack pack) {
  using Duo = double __attribute__((vector_size(2 * sizeof(double))));
  Duo duos[kLanes / 2];
  std::memcpy(duos, &pack, sizeof pack);
  OCCAM_UNROLL
  for (Size half = kLanes / 4; half > 0; half /= 2) {
    OCCAM_UNROLL
    for (Size i = 0; i < half; ++i) duos[i] += duos[i + half];
  }
  return duos[0][0] + duos[0][1];
}
