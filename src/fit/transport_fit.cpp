#include "fit/transport_fit.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/spectral.h"

namespace occam {
namespace {

constexpr double kFirstStep = 1e-4;  // of a parameter's size, or of 1
constexpr double kLeastScaleShare = 1e-3;
constexpr Index kMostScales = 40;  // of the leading positive parameters, that are tried

// The target of one block's effects and all that stands before them, at some points.
class Probes {
 public:
  Probes(const Posterior& posterior, const Transport& transport, Index block, Matrix free,
         const Executor& executor)
      : places_(posterior.prior().joint().effects[block].places),
        target_(transport.target(block + 1)),
        reach_(coordinate_reach(posterior.prior())),
        own_(posterior.to_own(free)),
        points_(std::move(free)),
        weights_(Vector::Ones(count())) {
    executor.run(count(), kInfinity,
                 [&](Index k) { points_.row(k) = transport.from_free(points_.row(k), block + 1); });
  }

  Index count() const { return points_.rows(); }
  const Matrix& own() const { return own_; }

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
    const double size = direction.cwiseProduct(points_.row(0).transpose()).cwiseAbs().maxCoeff();
    return {direction, kFirstStep * std::max(size, 1.0),
            1 / direction.cwiseQuotient(reach_).cwiseAbs().maxCoeff()};
  }

  EffectPlaces places_;
  Target target_;
  Vector reach_;
  Matrix own_;
  Matrix points_;
  Vector weights_;  // the variance at each
};

// Makes each level's information symmetric, with no negative eigenvalue.
void make_positive(Matrix& information, Index width) {
  if (width == 1) information = information.cwiseMax(0);
  for (Index level = 0; width > 1 && level < information.rows(); ++level) {
    Vector entries = information.row(level);
    Eigen::Map<Matrix> square(entries.data(), width, width);
    const auto [values, vectors] =
        symmetric_eigen((square + square.transpose()) / 2, Executor::serial());
    square = vectors.lazyProduct(values.cwiseMax(0).asDiagonal() * vectors.transpose());
    information.row(level) = entries;
  }
}

}  // namespace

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
  for (Index j = 0; j < posterior_.prior().globals(); ++j) {
    if (!in_root_[j]) colours.push_back({{j, Range{0, levels}.indices()}});
  }
  if (block == 0) return colours;
  std::vector<Indices> by_row(posterior_.likelihood().rows());
  for (Index level = 0; level < levels; ++level) {
    for (const Index row : rows[block][level]) by_row[row].push_back(level);
  }
  Indices next_free(levels, length(colours));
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
  for (const auto& own : colours_) colours += length(own);
  return std::clamp<Index>(kDifferences / colours, 2, 16);
}

NormalLikelihood TransportFitter::fit_block(const Transport& transport, Index block,
                                            const Matrix& points, Random& random) const {
  const EffectPlaces& places = posterior_.prior().joint().effects[block].places;
  Probes probes(posterior_, transport, block, points, executor_);
  NormalLikelihood fitted;
  fitted.scales = probes.find_scales(posterior_, random);
  fitted.information = probes.information(random);
  make_positive(fitted.information, places.width);

  Matrix slopes = points;
  for (Index k = 0; k < points.rows(); ++k) slopes.row(k) = posterior_.slopes(points.row(k));
  const std::vector<Colour>& colours = colours_[block];
  std::vector<std::vector<Eigen::Triplet<double>>> entries(colours.size());
  executor_.run(length(colours), kInfinity, [&](Index c) {
    const Index lead = colours[c].front().parameter;
    for (const auto& scale : fitted.scales) {
      if (scale.parameter == lead) return;
    }
    Vector direction = Vector::Zero(posterior_.size());
    for (const Neighbour& neighbour : colours[c]) direction[neighbour.parameter] = 1;
    const Vector falls = probes.coupling(direction, slopes.col(lead));
    for (const auto& [parameter, levels] : colours[c]) {
      for (Index k = 0; k < length(levels) * places.width; ++k) {
        const Index effect = k % places.width * places.levels + levels[k / places.width];
        if (falls[effect] != 0) entries[c].emplace_back(effect, parameter, falls[effect]);
      }
    }
  });
  std::vector<Eigen::Triplet<double>> all;
  for (const auto& part : entries) all.insert(all.end(), part.begin(), part.end());
  fitted.coupling.resize(places.size(), places.first);
  fitted.coupling.setFromTriplets(all.begin(), all.end());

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
void TransportFitter::fit(Transport& transport, const Matrix& points, Random& random) const {
  for (Index block = length(colours_) - 1; block >= 0; --block) {
    NormalLikelihood fitted = fit_block(transport, block, points, random);
    if (fitted.score.allFinite() && std::isfinite(fitted.coupling.sum()))
      transport.set_likelihood(block, std::move(fitted));
  }
}

}  // namespace occam
