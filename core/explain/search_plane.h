#pragma once

#include "core/base/matrix.h"
#include "core/learners/immune/search_record.h"

#include <array>

namespace thymus {

/// A plane through the best weights that a search recorded, in which to draw its population.
class SearchPlane {
public:
    using Point = std::array<double, 2>;

    struct Window {
        Point low;
        Point high;

        auto operator<=>(const Window&) const = default;
    };

    /// The plane of two different weights, with those weights as coordinates. The record must outlive the plane.
    SearchPlane(const SearchRecord& record, std::array<std::size_t, 2> terms);
    /// The two directions in which the members lie furthest from the best weights, which are at (0, 0).
    SearchPlane(const SearchRecord& record, const RunContext& context);

    Point project(std::span<const float> weights) const;
    /// It holds the members of all generations.
    const Window& whole() const { return m_whole; }
    /// A part of that, around the members of one step. Steps that are alike get the same one.
    Window windowAround(std::size_t step) const;
    /// The affinity at the centres of `cells` × `cells` equal parts of the window, as (y, x). Weights are held within
    /// their bounds.
    Matrix landscape(const Window& window, std::size_t cells, const RunContext& context) const;

private:
    Window wholeExtent() const;
    Window extentOf(std::span<const SearchRecord::Step> steps) const;

    const SearchRecord* m_record;
    std::vector<float> m_best;
    std::array<std::vector<double>, 2> m_axes;
    /// The coordinates of the best weights.
    Point m_centre{};
    Window m_whole{};
};

} // namespace thymus
