#pragma once

#include "core/base/run_context.h"
#include "widgets/plots/figure_edits.h"
#include "widgets/plots/figure_export.h"
#include "widgets/plots/plot_canvas.h"

#include <QWidget>

#include <filesystem>
#include <functional>

class QHBoxLayout;
class QLabel;
class QPushButton;

namespace thymus {

class Workspace;

/// A figure in the window: title, plot, hint, values on hover, and buttons to edit, copy and export it.
class Chart : public QWidget {
    Q_OBJECT

public:
    /// Runs as a job.
    using PointsWriter = std::function<void(const std::filesystem::path&, const RunContext&)>;

    Chart();

    void setFigure(const Figure& figure);
    /// Before the user's edits, which the canvas shows.
    const Figure& figure() const { return m_figure; }
    /// Between the title and the buttons.
    QHBoxLayout* controls() const { return m_controls; }
    /// For a chart that draws fewer points than it has: writes the CSV in place of the drawn points.
    void setPointsWriter(PointsWriter writer) { m_pointsWriter = std::move(writer); }

    /// What hovering over a pixel of the plot says; empty if nothing is near.
    QString textAt(QPointF pixel) const;
    const PlotCanvas& canvas() const { return m_canvas; }

signals:
    /// In axis units; none when the pointer leaves the axes.
    void hovered(std::optional<QPointF> point);
    void clicked(QPointF point);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    void readEdits();
    void showEdited();
    void exportFigure();

    Figure m_figure;
    FigureEdits m_edits;
    /// Null until the chart is shown in a window that has one.
    Workspace* m_workspace = nullptr;
    PlotCanvas m_canvas;
    QLabel* m_title;
    QLabel* m_hint;
    QHBoxLayout* m_controls;
    QPushButton* m_edit;
    QPushButton* m_copy;
    QPushButton* m_export;
    PointsWriter m_pointsWriter;
};

/// Puts it on the clipboard as an image, once a job has drawn it.
void copyDrawing(QWidget* origin, Drawing drawing);
/// Asks where to save a figure, as a picture or as its points. Empty if the user cancels.
std::filesystem::path askFigurePath(QWidget* parent, const QString& suggestedName);

} // namespace thymus
