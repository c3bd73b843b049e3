#pragma once

#include "core/learners/interaction/grid_term.h"
#include "core/learners/interaction/joint_kernel.h"

#include <map>
#include <mutex>

namespace thymus {

/// An axis with the slot of each counted row, padded to whole tiles.
struct CodedAxis {
    GridAxisPtr axis;
    Buffer<std::uint16_t> slotOfRow;
    /// The width, in slots, of the Gaussian that blurs counts along it.
    double blur = 0;
};

using CodedAxisPtr = std::shared_ptr<const CodedAxis>;

/// One way to make an axis of a predictor.
struct AxisRule {
    /// For numbers.
    std::vector<double> cuts;
    /// Multiplies the usual width of the blur.
    double blur = 0;
    /// For labels.
    std::size_t mostSlots = 0;
};

/// A term before it has a table. Its last axis joins the term made of the others.
struct GridPlan {
    std::vector<CodedAxisPtr> axes;
    GridTerm::Detail detail = GridTerm::Detail::Plain;

    std::size_t cellCount() const;
    std::vector<GridAxisPtr> plainAxes() const;
    GridPlan part(std::size_t begin, std::size_t end) const;
};

/// How surely a term points the way that the residuals do. With d a probe's evidence dotted with its residuals,
/// noise = sqrt(sum d² + 1) and z = sum d / noise.
struct Agreement {
    double z = 0;
    double noise = 1;
};

/// Single-precision numbers as [tile][class][point].
using ClassValues = Buffer<float>;
/// Blurred, as [cell][class], with `countsPadding`.
using GridCounts = std::shared_ptr<const std::vector<float>>;

/// Counts tables over some rows, and works out what the tables say about the first few of them, the probes, each
/// with its own count left out.
class GridCounter {
public:
    GridCounter(DataView rows, std::size_t probes, const std::vector<double>& prior);

    const DataView& rows() const { return m_rows; }
    std::size_t probeCount() const { return m_probes.count; }

    /// An axis for each rule, from one reading of the cells.
    std::vector<CodedAxisPtr> code(std::size_t predictor, std::span<const AxisRule> rules) const;
    /// For a plan that is tried once.
    GridCounts count(const GridPlan& plan) const;
    /// For a plan that will be needed again: a table that is small beside the rows is counted only once.
    GridCounts countAndKeep(const GridPlan& plan) const;

    /// What a plan says of the probes, in the form that a longer plan takes its expectation from.
    ClassValues lifts(const GridPlan& plan) const;

    /// A counted plan with the lifts of its two parts, which a single axis does without.
    struct Table {
        const GridPlan& plan;
        GridCounts counts;
        const ClassValues* firstLifts = nullptr;
        const ClassValues* secondLifts = nullptr;
    };
    void writeEvidence(const Table& table, std::size_t begin, std::size_t end, float* evidence,
                       std::size_t stride) const;
    Agreement agreement(const Table& table, const ClassValues& residuals) const;

    /// The finished term, with nothing left out.
    TermPtr build(const GridPlan& plan) const;

private:
    struct Points {
        Points(std::size_t count);

        std::size_t count;
        std::vector<Code> labels;
        std::vector<float> ownWeights;
    };
    /// Each point's cell in the table over axes [begin, end) of a plan.
    using CellFinder = std::function<Buffer<Code>(std::size_t begin, std::size_t end)>;

    JointLookup lookup(const Table& table, const Points& points, std::size_t begin, std::span<const Code> cells) const;
    ClassValues liftsAt(const GridPlan& plan, std::size_t begin, std::size_t end, const Points& points,
                        const CellFinder& cellsOf) const;

    DataView m_rows;
    std::vector<float> m_prior;
    double m_totalWeight;
    /// Padded to whole tiles.
    Buffer<std::uint16_t> m_labels;
    Points m_probes;
    mutable std::mutex m_keptMutex;
    mutable std::map<std::vector<CodedAxisPtr>, GridCounts> m_kept;
};

} // namespace thymus
