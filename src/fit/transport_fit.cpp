#include "fit/transport_fit.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/products.h"
#include "linalg/spectral.h"
#include "linalg/streaming_qr.h"
#include "linalg/triangle.h"

namespace occam {
namespace {

constexpr double kFirstStep = 1e-3;
constexpr double kLeastScaleShare = 1e-3;
constexpr Index kMostScales = 40;  // of the leading positive parameters, that are tried

// Makes each level's information symmetric, with no negative eigenvalue.
void make_positive(Matrix& information, Index width) {
  if (width == 1) information = information.cwiseMax(0);
  for (Index level = 0; width > 1 && level < information.rows(); ++level) {
    Vector entries = information.row(level);
    Eigen::Map<Matrix> square(entries.data(), width, width);
    const Vector roots = square.diagonal().cwiseMax(0).cwiseSqrt();
    const Vector units = (roots.array() > 0).select(roots.cwiseInverse(), 0.0);
    const Matrix scaled =
        units.asDiagonal() * (square + square.transpose()) * units.asDiagonal() / 2;
    auto [values, vectors] = symmetric_eigen(scaled, Executor::serial());
    vectors = roots.asDiagonal() * vectors;
    square = vectors.lazyProduct(values.cwiseMax(0).asDiagonal() * vectors.transpose());
    information.row(level) = entries;
  }
}

}  // namespace

// The target of one block's effects and all that stands before them, at some points.
class TransportFitter::Probes {
 public:
  Probes(const Posterior& posterior, const Transport& transport, Index block, Matrix free,
         const Executor& executor)
      : places_(posterior.prior().joint().effects[block].places),
        target_(transport.target(block + 1)),
        reach_(coordinate_reach(posterior.prior())),
        own_(posterior.to_own(free)),
        points_(std::move(free)),
        slopes_(points_),
        weights_(Vector::Ones(count())) {
    for (Index k = 0; k < count(); ++k) slopes_.row(k) = posterior.slopes(points_.row(k));
    executor.run(count(), kInfinity,
                 [&](Index k) { points_.row(k) = transport.from_free(points_.row(k), block + 1); });
  }

  Index count() const { return points_.rows(); }
  const EffectPlaces& places() const { return places_; }
  const Matrix& own() const { return own_; }
  const Matrix& slopes() const { return slopes_; }

  // How the variance of the effects' likelihood depends on each positive parameter. From then on,
  // that is taken out of all the results.
  std::vector<NormalLikelihood::ScaleShare> find_scales(const Posterior& posterior,
                                                        Random& random) {
    const Prior& prior = posterior.prior();
    constexpr double kMove = 0.1;
    const Vector signs = random_signs({places_.first, places_.first + places_.size()}, random);
    DirectionalCurvature curvature = along(signs);
    const double before = signs.dot(curvature.calibrate(target_, points_.row(0)));
    std::vector<NormalLikelihood::ScaleShare> scales;
    double total = 0;
    for (Index j = 0, tried = 0; j < prior.globals() && tried < kMostScales && before > 0; ++j) {
      if (prior[j].lower != 0) continue;
      ++tried;
      Vector moved = points_.row(0);
      moved[j] += kMove;
      const double growth = std::pow(posterior.to_own(moved.transpose())(0, j) / own_(0, j), 2) - 1;
      const double share = (before / signs.dot(curvature.at(target_, moved)) - 1) / growth;
      if (!(share > kLeastScaleShare && share < 2)) continue;
      scales.push_back({j, own_(0, j), share});
      total += share;
    }
    for (auto& [parameter, reference, share] : scales) {
      share /= std::max(total, 1.0);
      weights_.array() += share * ((own_.col(parameter).array() / reference).square() - 1);
    }
    return scales;
  }

  // Random signs keep the levels from adding up each other's curvature.
  Matrix information(Random& random) const {
    const auto [first, levels, width] = places_;
    Matrix sums = Matrix::Zero(levels, width * width);
    for (Index j = 0; j < width; ++j) {
      for (Index k = 0; k < count(); ++k) {
        const Vector signs = random_signs({places_.of(0, j), places_.of(levels, j)}, random);
        const Vector change = along(signs).calibrate(target_, points_.row(k));
        sums.middleCols(j * width, width) +=
            weights_[k] * signs.segment(places_.of(0, j), levels).asDiagonal() *
            Eigen::Map<const Matrix>(&change[first], levels, width);
      }
    }
    return sums / count();
  }

  // The fall in the effects' scores as some parameters rise, by `slopes` for each free unit.
  Vector coupling(const Vector& direction, const Vector& slopes) const {
    DirectionalCurvature curvature = along(direction);
    Vector sum = Vector::Zero(places_.size());
    for (Index k = 0; k < count(); ++k) {
      const Vector change = k == 0 ? curvature.calibrate(target_, points_.row(k))
                                   : curvature.at(target_, points_.row(k));
      sum += weights_[k] / slopes[k] * change.segment(places_.first, places_.size());
    }
    return sum / count();
  }

  Vector score() const {
    Vector sum = Vector::Zero(places_.size());
    for (Index k = 0; k < count(); ++k) {
      Vector gradient;
      target_(points_.row(k), gradient);
      sum += weights_[k] * gradient.segment(places_.first, places_.size());
    }
    return sum / count();
  }

 private:
  Vector random_signs(Range range, Random& random) const {
    Vector signs = Vector::Zero(points_.cols());
    for (Index j = range.begin; j < range.end; ++j) signs[j] = random.uniform() < 0.5 ? -1 : 1;
    return signs;
  }

  DirectionalCurvature along(const Vector& direction) const {
    return {direction, kFirstStep, 1 / direction.cwiseQuotient(reach_).cwiseAbs().maxCoeff()};
  }

  EffectPlaces places_;
  Target target_;
  Vector reach_;
  Matrix own_;
  Matrix points_;
  Matrix slopes_;   // of the parameters by their free coordinates
  Vector weights_;  // the variance at each
};

Vector coordinate_reach(const Prior& prior) {
  Vector reach(prior.size());
  for (Index j = 0; j < prior.size(); ++j) reach[j] = prior[j].is_bounded() ? 0.1 : kInfinity;
  return reach;
}

TransportFitter::TransportFitter(const Posterior& posterior, const Executor& executor)
    : posterior_(posterior), executor_(executor), in_root_(posterior.size()) {
  const std::vector<EffectBlock>& blocks = posterior.prior().joint().effects;
  for (const EffectBlock& block : blocks) {
    EffectTerms prior(block);
    const Program root = prior.compile({prior.root().squared_norm()});
    for_each_use(parameter_uses(root.nodes, root.rows),
                 [&](Index, Index parameter) { in_root_[parameter] = true; });
  }
  const LevelRows rows =
      blocks.size() > 1 ? level_rows(posterior.likelihood(), blocks) : LevelRows();
  for (Index block = 0; block < length(blocks); ++block)
    colours_.push_back(colour_neighbours(block, rows));
}

std::vector<TransportFitter::Colour> TransportFitter::colour_neighbours(
    Index block, const LevelRows& rows) const {
  const std::vector<EffectBlock>& blocks = posterior_.prior().joint().effects;
  const Index levels = blocks[block].places.levels;
  std::vector<Colour> colours;
  if (block == 0) return colours;
  std::vector<Indices> by_row(posterior_.likelihood().rows());
  for (Index level = 0; level < levels; ++level) {
    for (const Index row : rows[block][level]) by_row[row].push_back(level);
  }
  Indices next_free(levels);
  for (Index earlier = 0; earlier < block; ++earlier) {
    const EffectPlaces& places = blocks[earlier].places;
    for (Index k = 0; k < places.size(); ++k) {
      Indices touched;
      for (const Index row : rows[earlier][k % places.levels])
        touched.insert(touched.end(), by_row[row].begin(), by_row[row].end());
      std::sort(touched.begin(), touched.end());
      touched.erase(std::unique(touched.begin(), touched.end()), touched.end());
      if (touched.empty()) continue;
      Index colour = 0;
      for (const Index level : touched) colour = std::max(colour, next_free[level]);
      for (const Index level : touched) next_free[level] = colour + 1;
      if (colour == length(colours)) colours.emplace_back();
      colours[colour].push_back({places.first + k, std::move(touched)});
    }
  }
  return colours;
}

Index TransportFitter::most_points() const {
  constexpr Index kDifferences = 600;
  Index colours = 1;
  for (const auto& own : colours_) colours += length(own) + posterior_.prior().globals();
  return std::clamp<Index>(kDifferences / colours, 2, 16);
}

// Coefficients can be so correlated that only differences along their axes have any digits.
TransportFitter::Entries TransportFitter::couple_globals(const Probes& probes,
                                                         const Indices& globals,
                                                         const Matrix& axes) const {
  Indices linear;
  Indices others;
  for (const Index j : globals)
    (j < axes.rows() && !posterior_.prior()[j].is_bounded() ? linear : others).push_back(j);
  const Index count = length(linear);
  const Matrix root =
      count > 0 ? triangle_of(select_rows(axes, linear).transpose(), executor_) : Matrix();
  Indices order = linear;
  order.insert(order.end(), others.begin(), others.end());
  Matrix falls(probes.places().size(), length(order));
  executor_.run(length(order), kInfinity, [&](Index k) {
    Vector direction = Vector::Unit(posterior_.size(), order[k]);
    for (Index j = 0; k < count && j < count; ++j) direction[linear[j]] = root(k, j);
    falls.col(k) = probes.coupling(direction, probes.slopes().col(order[k]));
  });
  if (count > 0) {
    falls.leftCols(count) =
        product(falls.leftCols(count), invert_upper(root, executor_).transpose(), executor_);
  }
  Entries entries;
  for (Index k = 0; k < falls.size(); ++k) {
    if (falls(k) != 0) entries.emplace_back(k % falls.rows(), order[k / falls.rows()], falls(k));
  }
  return entries;
}

TransportFitter::Entries TransportFitter::couple_neighbours(const Probes& probes,
                                                            Index block) const {
  const EffectPlaces& places = probes.places();
  const std::vector<Colour>& colours = colours_[block];
  std::vector<Entries> parts(colours.size());
  executor_.run(length(colours), kInfinity, [&](Index c) {
    Vector direction = Vector::Zero(posterior_.size());
    for (const Neighbour& neighbour : colours[c]) direction[neighbour.parameter] = 1;
    const Vector falls = probes.coupling(direction, Vector::Ones(probes.count()));
    for (const auto& [parameter, levels] : colours[c]) {
      for (Index k = 0; k < length(levels) * places.width; ++k) {
        const Index effect = k % places.width * places.levels + levels[k / places.width];
        parts[c].emplace_back(effect, parameter, falls[effect]);
      }
    }
  });
  Entries entries;
  for (const Entries& part : parts) entries.insert(entries.end(), part.begin(), part.end());
  return entries;
}

NormalLikelihood TransportFitter::fit_block(Probes probes, Index block, const Matrix& axes,
                                            Random& random) const {
  const EffectPlaces& places = probes.places();
  NormalLikelihood fitted;
  fitted.scales = probes.find_scales(posterior_, random);
  fitted.information = probes.information(random);
  make_positive(fitted.information, places.width);

  // The scores are far from linear in a scale or a spread.
  std::vector<bool> uncoupled = in_root_;
  for (const auto& scale : fitted.scales) uncoupled[scale.parameter] = true;
  Indices globals;
  for (Index j = 0; j < posterior_.prior().globals(); ++j) {
    if (!uncoupled[j]) globals.push_back(j);
  }
  Entries entries = couple_globals(probes, globals, axes);
  const Entries more = couple_neighbours(probes, block);
  entries.insert(entries.end(), more.begin(), more.end());
  fitted.coupling.resize(places.size(), places.first);
  fitted.coupling.setFromTriplets(entries.begin(), entries.end());

  const Vector mean = probes.own().colwise().mean();
  fitted.centre = mean.head(places.first);
  fitted.score = probes.score();
  for (Index k = 0; k < places.width * places.width; ++k) {
    fitted.score.segment(k % places.width * places.levels, places.levels) +=
        fitted.information.col(k).cwiseProduct(
            mean.segment(places.of(0, k / places.width), places.levels));
  }
  return fitted;
}

// A block's likelihood has the later blocks' deviates held fixed, so those are fitted first.
void TransportFitter::fit(Transport& transport, const Matrix& points, const Matrix& axes,
                          Random& random) const {
  for (Index block = length(colours_) - 1; block >= 0; --block) {
    NormalLikelihood fitted =
        fit_block({posterior_, transport, block, points, executor_}, block, axes, random);
    if (fitted.score.allFinite() && std::isfinite(fitted.coupling.sum()))
      transport.set_likelihood(block, std::move(fitted));
  }
}

}  // namespace occam
