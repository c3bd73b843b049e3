#pragma once

#include "core/base/trace.h"
#include "widgets/plots/figure.h"

namespace thymus {

/// How much of a trace to draw. The axes always fit the whole trace, so they hold still during a replay.
struct TraceView {
    /// A place in `Trace::points`; between two places, values are blended. The last point unless given.
    std::optional<double> position = {};
    Ink ink = {};
    /// A place among the weights that are drawn.
    std::optional<std::size_t> highlighted = {};
    /// A step to mark.
    std::optional<double> markedStep = {};
    /// The most weights to draw: those that end up largest, in their own order.
    std::size_t weightLimit = 30;
    /// Fits the value axis to the bold lines alone, whose late gains are small beside the rest.
    bool closeUp = false;
};

Figure convergenceFigure(const Trace& trace, const TraceView& view = {});
/// These need a trace that has weights.
Figure currentWeightsFigure(const Trace& trace, const TraceView& view = {});
Figure memberWeightsFigure(const Trace& trace, std::span<const float> weights, std::span<const float> best,
                           const QString& bestName, const TraceView& view = {});
Figure weightHeatFigure(const Trace& trace, const TraceView& view = {});
Figure weightLinesFigure(const Trace& trace, const TraceView& view = {});

/// For the trace of a population search.
Figure diversityFigure(const Trace& trace, const TraceView& view = {});

} // namespace thymus
