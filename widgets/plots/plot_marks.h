#pragma once

#include "widgets/plots/figure.h"

class QCPAbstractPlottable;
class QCPColorScale;
class QCustomPlot;

// What a figure draws within its axes, as objects that the plot owns. For plot_canvas.cpp alone.
namespace thymus {

inline constexpr int plotFontPixels = 12;

QCPAbstractPlottable* addSeriesMarks(QCustomPlot& plot, const Series& series, const Theme& colours,
                                     const PrintStyle& style);
void addHeatCells(QCustomPlot& plot, const HeatMap& heat, QCPColorScale& scale, const Theme& colours,
                  const PrintStyle& style);
/// For a heat map with texts, which needs no colour scale.
void addHeatTiles(QCustomPlot& plot, const HeatMap& heat, const Theme& colours, const PrintStyle& style);
void addGuideLine(QCustomPlot& plot, const Guide& guide, const Theme& colours);
void addAnnotations(QCustomPlot& plot, std::vector<Annotation> notes, const Theme& colours, const PrintStyle& style);

} // namespace thymus
