#include "widgets/pages/data/column_charts.h"

#include "core/base/text.h"
#include "widgets/pages/data/picked_rows.h"
#include "widgets/plots/chart.h"

#include <QGridLayout>
#include <QScrollArea>

#include <algorithm>
#include <numeric>
#include <utility>

namespace thymus {
namespace {

using ColumnStatistics = std::vector<std::pair<QString, QString>>;

ColumnStatistics statisticsOf(const TableProfile& profile, std::size_t index)
{
    const Column& column = profile.dataset.column(index);
    const ColumnSummary& summary = profile.summary.columns[index];
    const OrderSummary& order = profile.orders[index];
    const auto share = [&](std::size_t count) {
        return countLabel(count) + " (" +
               percentLabel(static_cast<double>(count) / static_cast<double>(column.size())) + ')';
    };
    ColumnStatistics rows{{ColumnInspector::tr("Missing"), share(summary.missing)},
                          {ColumnInspector::tr("Distinct values"), countLabel(order.distinct)}};
    if (summary.present == 0)
        return rows;
    if (!column.isNumeric()) {
        const auto commonest = std::ranges::max_element(summary.counts);
        rows.emplace_back(ColumnInspector::tr("Most common"),
                          qt(column.attribute().labels[commonest - summary.counts.begin()]).simplified());
        rows.emplace_back(ColumnInspector::tr("Rows with it"), share(*commonest));
        rows.emplace_back(ColumnInspector::tr("Values seen once"), countLabel(std::ranges::count(summary.counts, 1)));
        return rows;
    }
    const bool dates = column.attribute().type == ColumnType::Date;
    const auto text = [&](double value) {
        return qt(dates                                              ? valueText(ColumnType::Date, value).substr(0, 10)
                  : std::abs(value) >= 1e5 && std::abs(value) < 1e15 ? formatFixed(value, 0)
                                                                     : formatSignificant(value, 5));
    };
    rows.emplace_back(ColumnInspector::tr("Range"),
                      ColumnInspector::tr("%1 to %2").arg(text(summary.minimum), text(summary.maximum)));
    rows.emplace_back(ColumnInspector::tr("Q1 to Q3"),
                      ColumnInspector::tr("%1 to %2").arg(text(order.lowerQuartile), text(order.upperQuartile)));
    rows.emplace_back(ColumnInspector::tr("Median"), text(order.median));
    if (!dates) {
        rows.emplace_back(ColumnInspector::tr("Mean"), text(summary.mean));
        rows.emplace_back(ColumnInspector::tr("Standard deviation"), text(summary.deviation));
    }
    return rows;
}

/// Numeric predictors first, by relevance.
std::vector<int> defaultScatterColumns(const TableProfile& profile)
{
    std::vector<int> columns(profile.dataset.columnCount());
    std::iota(columns.begin(), columns.end(), 0);
    std::ranges::stable_sort(columns, std::greater(), [&](int column) {
        const bool spread = profile.dataset.column(column).isNumeric() && profile.orders[column].distinct > 8;
        return std::tuple(profile.dataset.role(column) == Role::Predictor, spread,
                          profile.summary.links[column].relevance);
    });
    return columns;
}

} // namespace

ColumnInspector::ColumnInspector() : m_chart(new Chart), m_statistics(new QGridLayout)
{
    setAccessibleName(tr("Selected column"));
    setMinimumWidth(320);
    m_statistics->setContentsMargins(0, 0, 4, 0);
    m_statistics->setVerticalSpacing(5);
    m_statistics->setColumnStretch(1, 1);
    m_chart->setMaximumHeight(460);
    m_chart->setMinimumHeight(290);
    QVBoxLayout* layout = columnOf({m_chart, widgetOf(m_statistics), nullptr}, 12);
    layout->setStretch(0, 100);
    body()->addWidget(scrolling(widgetOf(layout)));
}

void ColumnInspector::showColumn(const ProfilePtr& profile, std::size_t column)
{
    clearLayout(m_statistics);
    if (!profile || column >= profile->dataset.columnCount()) {
        m_chart->setFigure({});
        return;
    }
    m_chart->setFigure(distributionFigure(*profile, column));
    int row = 0;
    for (const auto& [name, text] : statisticsOf(*profile, column)) {
        auto* value = new ElidedLabel(text);
        value->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        m_statistics->addWidget(makeLabel(name, "muted"), row, 0);
        m_statistics->addWidget(value, row++, 1);
    }
}

ScatterTab::ScatterTab()
    : m_chart(new Chart),
      m_picked(new PickedRows(*m_chart)),
      m_xColumn(makeCombo(
          tr("Horizontal axis"), [this](int) { draw(); }, 18)),
      m_yColumn(makeCombo(tr("Vertical axis"), [this](int) { draw(); }, 18))
{
    QVBoxLayout* layout =
        columnOf({widgetOf(rowOf({makeLabel(tr("Across"), "muted"), m_xColumn, makeLabel(tr("Up"), "muted"), m_yColumn,
                                  nullptr, makeLabel(pickingHint(), "hint")}))});
    QHBoxLayout* content = rowOf({m_chart, m_picked}, 20);
    content->setStretch(0, 1);
    content->setStretch(1, 1);
    layout->addLayout(content);
    layout->setContentsMargins(0, 8, 0, 0);
    layout->setStretch(1, 1);
    setLayout(layout);
}

void ScatterTab::setProfile(const ProfilePtr& profile)
{
    if (std::exchange(m_profile, profile) == profile)
        return;
    if (const QStringList names = profile ? columnNames(profile->dataset) : m_names; names != m_names) {
        m_names = names;
        const std::vector<int> columns = defaultScatterColumns(*profile);
        fillCombo(m_xColumn, names, columns[0]);
        fillCombo(m_yColumn, names, columns[std::min<std::size_t>(1, columns.size() - 1)]);
    }
    draw();
}

void ScatterTab::draw()
{
    PickableFigure drawn =
        m_profile ? scatterFigure(*m_profile, m_xColumn->currentIndex(), m_yColumn->currentIndex()) : PickableFigure();
    m_chart->setFigure(drawn.figure);
    m_picked->setSource(m_profile ? m_profile->dataset : Dataset(), std::move(drawn.rowsIn));
}

} // namespace thymus
