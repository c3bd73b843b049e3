#include "widgets/plots/figure_export.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/io/output/table.h"
#include "widgets/plots/greyscale.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

#include <cmath>

namespace thymus {
namespace {

constexpr int screenDpi = 96;

void paintOn(QPaintDevice& device, const Drawing& drawing)
{
    QPainter painter(&device);
    drawing.paint(painter);
}

QByteArray drawingAsPng(const Drawing& drawing)
{
    QBuffer buffer;
    drawingAsImage(drawing).save(&buffer, "PNG");
    return buffer.data();
}

QByteArray drawingAsPdf(const Drawing& drawing)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setTitle(drawing.title);
    writer.setCreator("Thymus");
    writer.setResolution(screenDpi);
    writer.setPageSize(QPageSize(QSizeF(drawing.size) / screenDpi, QPageSize::Inch, {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    paintOn(writer, drawing);
    return buffer.data();
}

Table figurePoints(const Figure& figure)
{
    const auto cell = [](const Axis& axis, double value) {
        if (std::isnan(value))
            return std::string();
        const bool named = !axis.categories.isEmpty() || axis.format == Axis::Format::Date;
        return named ? axis.valueText(value).toStdString() : formatNumber(value);
    };
    Table table{{}, {"series", "x", "y", figure.heatMap ? "value" : "base"}};
    for (const Series& series : figure.series) {
        for (std::size_t point = 0; point < series.x.size(); ++point) {
            table.rows.push_back({series.name.toStdString(), cell(figure.x, series.x[point]),
                                  cell(series.onRightAxis ? figure.rightY : figure.y, series.y[point]),
                                  series.base.empty() ? "" : cell({}, series.base[point])});
        }
    }
    if (const std::optional<HeatMap>& heat = figure.heatMap) {
        for (std::size_t row = 0; row < heat->cells.rows(); ++row) {
            for (std::size_t column = 0; column < heat->cells.columns(); ++column) {
                table.rows.push_back({heat->label.toStdString(), cell(figure.x, heat->xOf(static_cast<double>(column))),
                                      cell(figure.y, heat->yOf(static_cast<double>(row))),
                                      cell({}, heat->cells(row, column))});
            }
        }
    }
    return table;
}

} // namespace

Drawing drawingOf(const Figure& figure, bool withTitle)
{
    const auto paint = [figure, withTitle](QPainter& painter) {
        QRectF area({0, 0}, figure.printSize);
        painter.fillRect(area, Theme::light().card);
        area.adjust(6, 4, -6, -6);
        if (withTitle && !figure.title.isEmpty()) {
            const double scale = figure.print.points / PrintStyle::usualPoints;
            painter.setFont(figure.print.fontOf(qRound(14 * scale), QFont::Medium));
            painter.setPen((figure.print.greyscale ? greyTheme() : Theme::light()).text);
            constexpr int flags = Qt::AlignHCenter | Qt::TextWordWrap;
            const QString title =
                painter.fontMetrics().elidedText(figure.title, Qt::ElideMiddle, qRound(1.7 * area.width()));
            QRectF used;
            painter.drawText(area.adjusted(0, 4 * scale, 0, 0), flags, title, &used);
            area.setTop(used.bottom() + 5 * scale);
        }
        drawFigure(painter, figure, area);
    };
    return {figure.title, figure.printSize, paint};
}

QImage drawingAsImage(const Drawing& drawing, double dotsPerInch)
{
    constexpr double metresPerInch = 0.0254;
    QImage image(drawing.size * (dotsPerInch / screenDpi), QImage::Format_RGB32);
    if (image.isNull())
        throw Error(phrase("The figure is too large for an image. Export it as SVG or PDF."));
    image.fill(Qt::white);
    {
        QPainter painter(&image);
        painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
        painter.scale(dotsPerInch / screenDpi, dotsPerInch / screenDpi);
        drawing.paint(painter);
    }
    image.setDotsPerMeterX(qRound(dotsPerInch / metresPerInch));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    return image;
}

QByteArray drawingAsSvg(const Drawing& drawing)
{
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setResolution(screenDpi);
    generator.setSize(drawing.size);
    generator.setViewBox(QRect({0, 0}, drawing.size));
    // Qt 6.4 writes the title without escaping it, so it gets none of the user's text.
    generator.setTitle("Thymus");
    generator.setDescription(" ");
    paintOn(generator, drawing);
    QString svg = QString::fromUtf8(buffer.data());
    // XML forbids control characters, and a reader may not have our font.
    svg.remove(QRegularExpression(R"([\x00-\x08\x0B\x0C\x0E-\x1F])"));
    return svg.replace(R"(font-family="Roboto")", R"(font-family="Roboto, Arial, sans-serif")").toUtf8();
}

void writeDrawing(const std::filesystem::path& path, const Drawing& drawing)
{
    checkOutputPath(path, {}, {".png", ".svg", ".pdf"});
    const std::string extension = extensionOf(path);
    const auto render = extension == ".png" ? drawingAsPng : extension == ".svg" ? drawingAsSvg : drawingAsPdf;
    writeFile(path, render(drawing).toStdString());
}

void writeFigure(const std::filesystem::path& path, const Figure& figure)
{
    if (extensionOf(path) == ".csv")
        writeTableFile(path, figurePoints(figure));
    else
        writeDrawing(path, drawingOf(figure));
}

QStringList drawingFilters()
{
    return {QObject::tr("PNG image, 300 dpi (*.png)"), QObject::tr("SVG drawing (*.svg)"), QObject::tr("PDF (*.pdf)")};
}

} // namespace thymus
