#pragma once

#include "core/learners/hybrid/kernel_ridge.h"

namespace thymus {

/// A kernel's coefficients, as [class][slot] for the `Regions` that they were fitted on.
struct KernelSum {
    SimilarityKernel kernel;
    std::vector<float> coefficients;
};

/// Training rows under one way to measure distance, halved again and again along the direction in which they vary
/// most. Each region has a regression of its own, so cost grows only in proportion to the rows.
class Regions {
public:
    /// `scales` multiply the dense features.
    Regions(const EncodedRows& rows, std::vector<float> scales, std::uint64_t seed);
    /// The regions may hold only the first of `rows`.
    Regions(const Json& state, const EncodedRows& rows);
    Json state() const;

    std::size_t count() const { return m_regions.size(); }
    /// The regions' rows in turn, each region padded to the same length.
    std::size_t slotCount() const { return count() * m_stride; }
    std::size_t firstSlot(std::size_t region) const { return region * m_stride; }
    std::span<const RowIndex> members(std::size_t region) const { return part(region, count()); }
    const RowDistances& distances(std::size_t region) const { return m_regions[region]; }
    double meanSquaredDistance() const { return m_meanSquaredDistance; }

    /// Calls `use(row, region, squaredDistances)` for each of `rows`, with its distances to its region's rows.
    void visit(EncodedRows rows,
               const std::function<void(std::size_t, std::size_t, std::span<const float>)>& use) const;
    /// Adds `weight` × the sum of similarity × coefficient to a row of classes for each of `rows`.
    void addScores(const EncodedRows& rows, std::span<const KernelSum> sums, double weight,
                   std::span<double> scores) const;

private:
    EncodedRows scaled(EncodedRows rows) const;
    std::span<const RowIndex> part(std::size_t index, std::size_t parts) const;
    float position(const EncodedRows& rows, std::size_t row, std::size_t split) const;
    void halve(const EncodedRows& rows, std::size_t split, std::span<RowIndex> members, std::uint64_t seed);
    void gather(const EncodedRows& rows);

    std::vector<float> m_scales;
    /// Split s leads to 2s + 1 or, above its threshold, to 2s + 2. The directions are [split][feature].
    std::vector<float> m_directions;
    std::vector<float> m_thresholds;
    /// The rows, region after region.
    std::vector<RowIndex> m_order;
    std::vector<RowDistances> m_regions;
    std::size_t m_stride = 0;
    double m_meanSquaredDistance = 1;
};

} // namespace thymus
