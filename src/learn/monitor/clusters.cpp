#include "learn/monitor/clusters.h"

#include <algorithm>
#include <array>
#include <map>

#include "features/spectra/stft.h"

namespace telltale {
namespace {

constexpr size_t kMostClusters = 64;
constexpr size_t kLeastFrames = 4;
constexpr int kNone = -1;

struct Cluster {
  std::vector<float> centre;
  float count = 0;

  void add(std::span<const float> point, float weight = 1) {
    centre.resize(point.size());
    count += weight;
    const float share = weight / count;
    for (size_t i = 0; i < point.size(); ++i) centre[i] += (point[i] - centre[i]) * share;
  }
};

struct Stretch {
  int cluster = kNone;
  size_t begin = 0;
  size_t end = 0;
};

int nearest(const std::vector<Cluster>& clusters, std::span<const float> point, float radius) {
  int best = kNone;
  for (size_t i = 0; i < clusters.size(); ++i) {
    const float distance = distance_between(clusters[i].centre, point);
    if (!(distance < radius)) continue;
    radius = distance;
    best = static_cast<int>(i);
  }
  return best;
}

/// Only points that are like their neighbours in time may found a cluster.
std::vector<Cluster> first_clusters(const std::vector<Matrix>& points, float radius) {
  std::vector<Cluster> clusters;
  for (const Matrix& take : points) {
    for (size_t row = 1; row + 1 < take.rows(); ++row) {
      if (const int found = nearest(clusters, take.row(row), radius); found != kNone) {
        clusters[found].add(take.row(row));
      } else if (clusters.size() < kMostClusters &&
                 distance_between(take.row(row - 1), take.row(row)) < 1.2F * radius &&
                 distance_between(take.row(row + 1), take.row(row)) < 1.2F * radius) {
        clusters.emplace_back().add(take.row(row));
      }
    }
  }
  return clusters;
}

/// Interference can hide a loop's harmonics in one run, but it is still the same loop.
int with_same_peak(const std::vector<Cluster>& clusters, const Cluster& cluster) {
  constexpr float kLeastPeak = 0.1F;
  const size_t peak = peak_of(cluster.centre);
  const auto found = std::ranges::find_if(clusters, [&](const Cluster& other) {
    const size_t its = peak_of(other.centre);
    return std::min(other.centre[its], cluster.centre[peak]) > kLeastPeak &&
           std::max(its, peak) - std::min(its, peak) <= std::clamp<size_t>(peak / 60, 1, 3);
  });
  return found == clusters.end() ? kNone : static_cast<int>(found - clusters.begin());
}

void merge_near(std::vector<Cluster>& clusters, float radius, bool are_spectra) {
  std::ranges::stable_sort(clusters, std::greater(), &Cluster::count);
  std::vector<Cluster> kept;
  for (const Cluster& cluster : clusters) {
    if (cluster.count == 0) break;
    int found = nearest(kept, cluster.centre, radius);
    if (found == kNone && are_spectra) found = with_same_peak(kept, cluster);
    (found == kNone ? kept.emplace_back() : kept[found]).add(cluster.centre, cluster.count);
  }
  clusters = std::move(kept);
}

/// Those that last, over brief interruptions.
std::vector<Stretch> stretches_of(const std::vector<Cluster>& clusters, const Matrix& points,
                                  float radius) {
  std::vector<Stretch> stretches;
  for (size_t row = 0; row < points.rows(); ++row) {
    const int cluster = nearest(clusters, points.row(row), radius);
    if (cluster == kNone) continue;
    const auto is_resumed = [&](const Stretch& stretch) {
      return stretch.cluster == cluster &&
             row - stretch.end < std::min(kLeastFrames, stretch.end - stretch.begin + 1);
    };
    const auto recent = stretches.end() - std::min<ptrdiff_t>(std::ssize(stretches), kLeastFrames);
    if (const auto found = std::find_if(recent, stretches.end(), is_resumed);
        found != stretches.end()) {
      stretches.erase(found + 1, stretches.end());
      stretches.back().end = row + 1;
    } else {
      stretches.push_back({cluster, row, row + 1});
    }
  }
  std::erase_if(stretches,
                [](const Stretch& stretch) { return stretch.end - stretch.begin < kLeastFrames; });
  return stretches;
}

}  // namespace

float distance_between(std::span<const float> a, std::span<const float> b) {
  std::array<float, 8> sums{};  // Apart, so that the compiler may use vectors.
  size_t i = 0;
  for (; i + sums.size() <= a.size(); i += sums.size()) {
    for (size_t j = 0; j < sums.size(); ++j)
      sums[j] += (a[i + j] - b[i + j]) * (a[i + j] - b[i + j]);
  }
  float sum = 0;
  for (; i < a.size(); ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  for (const float part : sums) sum += part;
  return std::sqrt(sum);
}

void discover_states(const std::vector<Take*>& takes, const std::vector<Matrix>& points,
                     float radius, bool are_spectra) {
  constexpr int kRounds = 3;
  std::vector<Cluster> clusters = first_clusters(points, radius);
  merge_near(clusters, radius, are_spectra);
  for (int round = 0; round < kRounds; ++round) {
    std::vector<Cluster> refined(clusters.size());
    for (const Matrix& take : points) {
      for (const Stretch& stretch : stretches_of(clusters, take, 1.2F * radius)) {
        for (size_t row = stretch.begin; row < stretch.end; ++row) {
          if (!is_missing(take.row(row)[0])) refined[stretch.cluster].add(take.row(row));
        }
      }
    }
    clusters = std::move(refined);
    merge_near(clusters, radius, are_spectra);
  }

  const std::vector<float> origin(points[0].columns());
  std::map<int, size_t> numbers;
  for (size_t i = 0; i < takes.size(); ++i) {
    takes[i]->info.annotations.clear();
    for (const Stretch& stretch : stretches_of(clusters, points[i], 1.2F * radius)) {
      if (are_spectra && distance_between(clusters[stretch.cluster].centre, origin) < radius / 2)
        continue;
      const size_t number = numbers.try_emplace(stretch.cluster, numbers.size() + 1).first->second;
      takes[i]->info.annotations.push_back({std::to_string(number),
                                            takes[i]->frames[stretch.begin].begin_s,
                                            takes[i]->frames[stretch.end - 1].end_s});
    }
  }
}

}  // namespace telltale
