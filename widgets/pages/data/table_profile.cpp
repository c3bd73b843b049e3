#include "widgets/pages/data/table_profile.h"

#include "core/base/parallel.h"

#include "core/data/labels.h"
#include "core/math/information.h"
#include "widgets/forms/parts.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace thymus {
namespace {

constexpr std::size_t classColours = 7;
constexpr std::size_t scatterPoints = 2500;

void colourClasses(TableProfile& profile)
{
    if (const std::optional<std::size_t> target = profile.dataset.classIndex()) {
        profile.colouring = profile.dataset.columns()[*target];
        const std::vector<std::size_t>& counts = profile.summary.columns[*target].counts;
        for (std::size_t colour = 0; colour < std::min(counts.size(), classColours); ++colour)
            profile.inks.push_back(Ink::series(colour));
        if (counts.size() > classColours) {
            std::vector<Code> order(counts.size());
            std::iota(order.begin(), order.end(), 0);
            std::ranges::stable_sort(order, std::greater(), [&](Code label) { return counts[label]; });
            Attribute pooled{profile.colouring->name(), ColumnType::Nominal};
            std::vector<Code> colourOf(counts.size(), classColours - 1);
            for (const Code label : std::span(order).first(classColours - 1)) {
                colourOf[label] = static_cast<Code>(pooled.labels.size());
                pooled.labels.push_back(profile.colouring->attribute().labels[label]);
            }
            pooled.labels.push_back(QObject::tr("%1 others").arg(counts.size() - pooled.labels.size()).toStdString());
            Buffer<Code> codes(profile.colouring->codes().begin(), profile.colouring->codes().end());
            recode(codes, colourOf);
            profile.colouring = std::make_shared<Column>(std::move(pooled), std::move(codes));
            profile.inks.back() = Ink{&Theme::muted}.faded(0.45);
        }
    }
    profile.inks.push_back({profile.colouring ? &Theme::muted : &Theme::accent});
}

/// A bar for all the rarer labels would flatten the others, if nearly every row had a label of its own.
void dropDominantOtherBar(ClassHistogram& histogram)
{
    const std::vector<double> totals = rowTotals(histogram.counts);
    if (histogram.labels.empty() || histogram.labels.back() != missingCode || totals.back() <= 4 * totals.front())
        return;
    histogram.labels.pop_back();
    Matrix kept(histogram.labels.size(), histogram.counts.columns());
    std::ranges::copy(histogram.counts.cells().first(kept.cells().size()), kept.cells().begin());
    histogram.counts = std::move(kept);
}

Axis valueAxis(const Column& column)
{
    Axis axis{qt(column.name())};
    if (column.attribute().type == ColumnType::Date)
        axis.format = Axis::Format::Date;
    return axis;
}

QString barName(const Column& column, const ClassHistogram& histogram, std::size_t bar)
{
    if (!column.isNumeric()) {
        const Code label = histogram.labels[bar];
        return label == missingCode ? QObject::tr("(the rest)")
                                    : qt(column.attribute().labels[label]).left(200).simplified();
    }
    const Axis axis = valueAxis(column);
    const double low = histogram.edges[bar];
    const double high = histogram.edges[bar + 1];
    if (high - low == 1 && low - std::floor(low) == 0.5)
        return axis.valueText(low + 0.5);
    return QObject::tr("%1 to %2").arg(axis.valueText(low), axis.valueText(high));
}

/// Places the cells of the sampled rows along one axis. Labels are spread out a little, so that rows do not hide
/// each other.
class ScatterScale {
public:
    ScatterScale(const Column& column, std::span<const RowIndex> rows) : axis(valueAxis(column)), m_column(column)
    {
        if (column.isNumeric())
            return;
        for (const RowIndex row : rows) {
            if (!column.isMissing(row))
                m_places[column.codes()[row]] = 0;
        }
        for (auto& [code, place] : m_places) {
            place = static_cast<double>(axis.categories.size());
            axis.categories << qt(column.attribute().labels[code]).simplified();
        }
        axis.minimum = -0.5;
        axis.maximum = std::max(1.0, static_cast<double>(m_places.size())) - 0.5;
    }

    double place(RowIndex row, std::mt19937& random) const
    {
        if (m_column.isNumeric())
            return m_column.numbers()[row];
        return m_places.at(m_column.codes()[row]) + std::uniform_real_distribution(-0.3, 0.3)(random);
    }

    QString reading(RowIndex row) const { return axis.label + ": " + qt(m_column.cellText(row)).left(80); }

    Axis axis;

private:
    const Column& m_column;
    std::map<Code, double> m_places;
};

} // namespace

QString TableProfile::colourName(std::size_t colour) const
{
    if (!colouring)
        return {};
    return colour + 1 < inks.size() ? qt(colouring->attribute().labels[colour]) : QObject::tr("no class");
}

ProfilePtr profileTable(const Dataset& dataset, const ProfilePtr& previous, const RunContext& context)
{
    const auto profile = std::make_shared<TableProfile>();
    profile->dataset = dataset;
    profile->summary = summariseTable(dataset, context);
    profile->findings = tableFindings(dataset, profile->summary);
    colourClasses(*profile);
    profile->orders.resize(dataset.columnCount());
    profile->histograms.resize(dataset.columnCount());
    parallelFor(dataset.columnCount(), [&](std::size_t index) {
        context.throwIfStopped();
        const Column& column = dataset.column(index);
        const ColumnSummary& summary = profile->summary.columns[index];
        const bool known =
            previous && index < previous->dataset.columnCount() && &previous->dataset.column(index) == &column;
        profile->orders[index] = known ? previous->orders[index] : summariseOrder(column, summary);
        profile->histograms[index] =
            known && previous->colouring == profile->colouring
                ? previous->histograms[index]
                : classHistogram(column, summary, profile->colouring.get(), column.isNumeric() ? 24 : 12);
        dropDominantOtherBar(profile->histograms[index]);
    });
    return profile;
}

Figure distributionFigure(const TableProfile& profile, std::size_t column)
{
    const Column& cells = profile.dataset.column(column);
    const ClassHistogram& histogram = profile.histograms[column];
    const bool upright = cells.isNumeric();
    Figure figure{qt(cells.name())};
    figure.hint = histogram.labels.size() < cells.attribute().labels.size()
                      ? QObject::tr("Rows with the most common values.")
                      : QObject::tr("Rows by value.");
    if (profile.colouring)
        figure.hint += ' ' + QObject::tr("Colours show %1.").arg(qt(profile.colouring->name()).left(40));
    Axis& rows = upright ? figure.y : figure.x;
    rows = {QObject::tr("Rows"), 0, {}, Axis::Format::Integer};
    if (upright)
        figure.x = valueAxis(cells);
    for (std::size_t bar = 0; bar < histogram.labels.size(); ++bar)
        figure.y.categories << barName(cells, histogram, bar);

    std::vector<double> stacked(histogram.counts.rows());
    for (std::size_t colour = 0; colour < histogram.counts.columns(); ++colour) {
        Series series{upright ? Series::Kind::Columns : Series::Kind::Bars, profile.colourName(colour)};
        series.ink = profile.inks[colour];
        series.size = upright ? 0.92 * (histogram.edges[1] - histogram.edges[0]) : 0.7;
        for (std::size_t bar = 0; bar < stacked.size(); ++bar) {
            const double count = histogram.counts(bar, colour);
            if (count == 0)
                continue;
            series.base.push_back(stacked[bar]);
            stacked[bar] += count;
            if (upright)
                series.add(std::midpoint(histogram.edges[bar], histogram.edges[bar + 1]), stacked[bar]);
            else
                series.add(stacked[bar], static_cast<double>(bar));
            series.tips << barName(cells, histogram, bar) + '\n' +
                               (series.name.isEmpty() ? QObject::tr("Rows") : series.name) + ": " +
                               countLabel(static_cast<std::size_t>(count));
        }
        if (!series.x.empty())
            figure.series.push_back(std::move(series));
    }
    return figure;
}

PickableFigure scatterFigure(const TableProfile& profile, std::size_t across, std::size_t up)
{
    const Dataset& dataset = profile.dataset;
    std::vector<RowIndex> rows = spreadRows(dataset.rowCount(), scatterPoints);
    std::erase_if(
        rows, [&](RowIndex row) { return dataset.column(across).isMissing(row) || dataset.column(up).isMissing(row); });
    const ScatterScale x(dataset.column(across), rows);
    const ScatterScale y(dataset.column(up), rows);
    Figure figure{QObject::tr("%1 against %2").arg(y.axis.label, x.axis.label), {}, x.axis, y.axis};
    figure.hint = rows.size() == dataset.rowCount()
                      ? QObject::tr("Each dot is a row, in the colour of its class.")
                      : QObject::tr("Each dot is a row, in the colour of its class. Shown: %1 of %2 rows.")
                            .arg(countLabel(rows.size()), countLabel(dataset.rowCount()));
    const bool crowded = rows.size() > 600;
    for (std::size_t colour = 0; colour < profile.inks.size(); ++colour) {
        figure.series.push_back({.kind = Series::Kind::Points,
                                 .name = profile.colourName(colour),
                                 .ink = profile.inks[colour].faded(crowded ? 0.6 : 0.8),
                                 .size = crowded ? 5.0 : 7.0});
    }
    std::vector<std::pair<QPointF, RowIndex>> dots;
    std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): the dots must not move between drawings
    for (const RowIndex row : rows) {
        const Code colour = profile.colouring ? profile.colouring->codes()[row] : missingCode;
        Series& series = colour == missingCode ? figure.series.back() : figure.series[colour];
        series.x.push_back(x.place(row, random));
        series.y.push_back(y.place(row, random));
        dots.emplace_back(QPointF(series.x.back(), series.y.back()), row);
        series.tips << QStringList{QObject::tr("Row %1").arg(countLabel(row + 1)) + "  " + series.name, x.reading(row),
                                   y.reading(row)}
                           .join('\n');
    }
    std::erase_if(figure.series, [](const Series& series) { return series.x.empty(); });
    // Rare classes are drawn last, on top.
    std::ranges::stable_sort(figure.series, std::greater(), [](const Series& series) { return series.x.size(); });
    return {figure, [dots = std::move(dots)](const QRectF& area) {
                std::vector<RowIndex> picked;
                for (const auto& [place, row] : dots) {
                    if (area.contains(place))
                        picked.push_back(row);
                }
                return picked;
            }};
}

QStringList columnNames(const Dataset& dataset)
{
    QStringList names;
    for (const ColumnPtr& column : dataset.columns())
        names << qt(column->name());
    return names;
}

QString columnTypeName(ColumnType type)
{
    return type == ColumnType::Numeric   ? QObject::tr("Numeric")
           : type == ColumnType::Nominal ? QObject::tr("Nominal")
           : type == ColumnType::Text    ? QObject::tr("Text")
                                         : QObject::tr("Date");
}

QString columnRoleName(Role role)
{
    return QStringList{QObject::tr("Predictor"), QObject::tr("Class"), QObject::tr("Ignored"), QObject::tr("Group"),
                       QObject::tr("Time")}
        .at(static_cast<int>(role));
}

} // namespace thymus
