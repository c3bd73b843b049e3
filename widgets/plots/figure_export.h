#pragma once

#include "widgets/plots/figure.h"
#include "widgets/plots/plot_canvas.h"

#include <QImage>

#include <filesystem>
#include <functional>

// Exports are in the light theme and at the figure's print size, whatever the window's are.
// They may be made on any thread.
namespace thymus {

/// Anything that can be painted at a size in pixels of 1/96 inch.
struct Drawing {
    QString title;
    QSize size;
    std::function<void(QPainter&)> paint;
};

Drawing drawingOf(const Figure& figure, bool withTitle = true);

QImage drawingAsImage(const Drawing& drawing, double dotsPerInch = 300);
QByteArray drawingAsSvg(const Drawing& drawing);
/// As .png, .svg or .pdf, by the file's extension.
void writeDrawing(const std::filesystem::path& path, const Drawing& drawing);
/// As `writeDrawing`, or its points as .csv.
void writeFigure(const std::filesystem::path& path, const Figure& figure);

/// The file dialog's filters for `writeDrawing`.
QStringList drawingFilters();

} // namespace thymus
