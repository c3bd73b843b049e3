#include "widgets/plots/chart.h"

#include "core/base/files.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/parts.h"
#include "widgets/plots/figure_editor.h"
#include "widgets/plots/figure_export.h"
#include "widgets/plots/figure_geometry.h"
#include "widgets/workspace/workspace.h"
#include "widgets/workspace/workspace_holder.h"

#include <QApplication>
#include <QClipboard>
#include <QMouseEvent>
#include <QToolTip>

#include <cmath>
#include <utility>

namespace thymus {
namespace {

QString axisValueText(const Axis& axis, double value)
{
    const bool plain = axis.label.isEmpty() || !axis.categories.isEmpty();
    return plain ? axis.valueText(value) : axis.label + ": " + axis.valueText(value);
}

QString pointText(const Figure& figure, const Series& series, std::size_t point)
{
    if (std::cmp_less(point, series.tips.size()))
        return series.tips[static_cast<qsizetype>(point)];
    QStringList lines{series.name, axisValueText(figure.x, series.x[point]),
                      axisValueText(series.onRightAxis ? figure.rightY : figure.y, series.y[point])};
    lines.removeAll(QString());
    return lines.join('\n');
}

QString cellText(const Figure& figure, QPointF point)
{
    const HeatMap& heat = *figure.heatMap;
    const auto column = static_cast<std::size_t>(std::lround((point.x() - heat.firstX) / heat.stepX));
    const auto row = static_cast<std::size_t>(std::lround((point.y() - heat.firstY) / heat.stepY));
    if (row >= heat.cells.rows() || column >= heat.cells.columns() || std::isnan(heat.cells(row, column)))
        return {};
    return QStringList{axisValueText(figure.y, heat.yOf(static_cast<double>(row))),
                       axisValueText(figure.x, heat.xOf(static_cast<double>(column))),
                       axisValueText({heat.label}, heat.cells(row, column))}
        .join('\n');
}

} // namespace

Chart::Chart()
    : m_canvas(this), m_title(new ElidedLabel({}, "heading")), m_hint(makeParagraph({}, "hint")), m_controls(rowOf({}))
{
    const auto copy = [this] { copyDrawing(this, drawingOf(m_edits.appliedTo(m_figure))); };
    m_edit = makeIconButton("pencil", tr("Edit figure"), [this] { openFigureEditor(this, *m_workspace, m_figure); });
    m_edit->hide();
    m_copy = makeButton(tr("Copy"), copy, "quiet", "clipboard");
    m_export = makeButton(tr("Export"), [this] { exportFigure(); }, "quiet", "download");
    m_copy->setToolTip(tr("Copy the figure"));
    m_export->setToolTip(tr("Export the figure as PNG, SVG, PDF or CSV"));

    QHBoxLayout* header = rowOf({m_title, m_edit, m_copy, m_export}, 2);
    header->setStretch(0, 1);
    header->insertLayout(1, m_controls);
    QVBoxLayout* layout = columnOf({m_canvas.widget(), m_hint}, 4);
    layout->setStretch(0, 1);
    layout->insertLayout(0, header);
    setLayout(layout);

    m_canvas.widget()->installEventFilter(this);
    onThemeChanged(this, [this] { showEdited(); });
    setFigure({});
}

void Chart::setFigure(const Figure& figure)
{
    m_figure = figure;
    showEdited();
}

void Chart::showEvent(QShowEvent* event)
{
    QWidget::showEvent(event);
    for (QWidget* widget = this; widget && !m_workspace; widget = widget->parentWidget()) {
        if (auto* holder = dynamic_cast<WorkspaceHolder*>(widget)) {
            m_workspace = &holder->workspace();
            connect(m_workspace, &Workspace::settingsChanged, this, &Chart::readEdits);
            m_edit->show();
            readEdits();
        }
    }
}

void Chart::readEdits()
{
    if (FigureEdits edits = FigureEdits::of(m_workspace->settings()); edits != m_edits) {
        m_edits = std::move(edits);
        showEdited();
    }
}

void Chart::showEdited()
{
    Figure figure = m_edits.appliedTo(m_figure);
    figure.print = {};
    m_edit->setEnabled(!m_figure.title.isEmpty());
    m_title->setText(figure.title);
    m_hint->setText(figure.hint);
    m_hint->setVisible(!figure.hint.isEmpty());
    m_canvas.widget()->setAccessibleName(figure.title);
    m_canvas.widget()->setAccessibleDescription(figure.hint);
    m_canvas.setFigure(figure, theme());
}

QString Chart::textAt(QPointF pixel) const
{
    const std::optional<QPointF> point = m_canvas.pointAt(pixel);
    if (!point)
        return {};
    const Figure& shown = m_canvas.figure();
    if (shown.heatMap)
        return cellText(shown, *point);

    double nearest = 24;
    const Series* found = nullptr;
    std::size_t foundPoint = 0;
    for (const Series& series : shown.series) {
        const std::vector<QRectF> bars = isBarLike(series) ? barsOf(series) : std::vector<QRectF>();
        const bool hasPoints = series.kind != Series::Kind::Band && series.kind != Series::Kind::Cloud;
        for (std::size_t index = 0; index < series.x.size() && hasPoints; ++index) {
            const QPointF mark = m_canvas.pixelOf({series.x[index], series.y[index]}, series.onRightAxis);
            // A point that is right under the pointer wins over the bar behind it.
            const bool onBar = !bars.empty() && !series.onRightAxis && bars[index].normalized().contains(*point);
            const double distance = onBar ? 4 : QLineF(mark, pixel).length() + (bars.empty() ? 0 : 4);
            if (distance <= nearest) {
                nearest = distance;
                found = &series;
                foundPoint = index;
            }
        }
    }
    return found ? pointText(shown, *found, foundPoint) : QString();
}

bool Chart::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::MouseMove) {
        const auto* mouse = static_cast<QMouseEvent*>(event);
        QToolTip::showText(mouse->globalPosition().toPoint(), plainToolTip(textAt(mouse->position())),
                           m_canvas.widget());
        hovered(m_canvas.pointAt(mouse->position()));
    } else if (event->type() == QEvent::Leave) {
        hovered(std::nullopt);
    } else if (event->type() == QEvent::MouseButtonRelease) {
        if (const std::optional<QPointF> point = m_canvas.pointAt(static_cast<QMouseEvent*>(event)->position()))
            clicked(*point);
    }
    return QWidget::eventFilter(watched, event);
}

void Chart::resizeEvent(QResizeEvent* event)
{
    // In a narrow chart the title needs the room more than the buttons' words do.
    for (QPushButton* button : {m_copy, m_export})
        button->setText(width() < 440 ? QString() : button->accessibleName());
    QWidget::resizeEvent(event);
}

void Chart::exportFigure()
{
    // Taken first, since events go on arriving while the dialog is open.
    const Figure shown = m_edits.appliedTo(m_figure);
    const PointsWriter writePoints = m_pointsWriter;
    const std::filesystem::path path = askFigurePath(this, shown.title.toLower());
    saveInBackground(this, path, [=](const RunContext& context) {
        if (writePoints && extensionOf(path) == ".csv")
            writePoints(path, context);
        else
            writeFigure(path, shown);
    });
}

void copyDrawing(QWidget* origin, Drawing drawing)
{
    auto* job = new Job(origin);
    announceFailures(origin, *job);
    job->start([drawing = std::move(drawing)](const RunContext&) { return drawingAsImage(drawing); },
               [origin](const QImage& image) {
                   QApplication::clipboard()->setImage(image);
                   announce(origin, Chart::tr("Copied the figure"));
               });
    QObject::connect(job, &Job::ended, job, &QObject::deleteLater);
}

std::filesystem::path askFigurePath(QWidget* parent, const QString& suggestedName)
{
    return askSavePath(parent, QObject::tr("Export figure"), suggestedName,
                       drawingFilters() << QObject::tr("The figure's data (*.csv)"));
}

} // namespace thymus
