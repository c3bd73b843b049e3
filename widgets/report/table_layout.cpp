#include "widgets/report/table_layout.h"

#include "widgets/forms/parts.h"

#include <QFontMetricsF>

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

struct ColumnNeeds {
    /// With no word broken, and with no line broken.
    double least = 0;
    double whole = 0;
};

ColumnNeeds needsOf(const Table& table, std::size_t column, const QFontMetricsF& metrics, double room, double padding)
{
    ColumnNeeds needs;
    const auto add = [&](const std::string& cell, bool wraps) {
        const QString text = qt(cell).left(200);
        const double width = metrics.horizontalAdvance(text);
        needs.whole = std::max(needs.whole, width);
        if (width <= needs.least)
            return;
        for (const QString& word : wraps || width > 0.3 * room ? text.split(' ') : QStringList{text})
            needs.least = std::max(needs.least, metrics.horizontalAdvance(word));
    };
    add(table.header[column], true);
    for (const std::vector<std::string>& row : table.rows)
        add(row[column], column < table.textColumns);
    // Words in a very narrow column would take a line each.
    if (column < table.textColumns)
        needs.least = std::max(needs.least, std::min(needs.whole, 0.12 * room));
    return {std::min(needs.least, 0.3 * room) + padding, std::min(needs.whole, room) + padding};
}

void shareRoom(TablePart& part, const std::vector<ColumnNeeds>& needs, double room)
{
    ColumnNeeds sum;
    for (const std::size_t column : part.columns)
        sum = {sum.least + needs[column].least, sum.whole + needs[column].whole};
    for (const std::size_t column : part.columns) {
        const auto [least, whole] = needs[column];
        if (sum.whole <= room)
            part.widths.push_back(whole + (room - sum.whole) / static_cast<double>(part.columns.size()));
        else if (sum.least < room)
            part.widths.push_back(least + (whole - least) * (room - sum.least) / (sum.whole - sum.least));
        else
            part.widths.push_back(least * room / sum.least);
    }
}

} // namespace

std::vector<TablePart> layOutTable(const Table& table, const QFont& font, double room, double padding)
{
    const QFontMetricsF metrics(font);
    std::vector<ColumnNeeds> needs(table.header.size());
    for (std::size_t column = 0; column < needs.size(); ++column)
        needs[column] = needsOf(table, column, metrics, room, padding);
    const std::size_t words = std::min(table.textColumns, needs.size());
    const std::size_t repeated = words > 3 ? 0 : words;

    std::vector<TablePart> parts;
    std::size_t next = repeated;
    do {
        TablePart& part = parts.emplace_back(TablePart{std::vector<std::size_t>(repeated), {}});
        std::iota(part.columns.begin(), part.columns.end(), std::size_t{0});
        double used = 0;
        for (const std::size_t column : part.columns)
            used += needs[column].least;
        for (; next < needs.size() && (part.columns.size() == repeated || used + needs[next].least <= room); ++next) {
            used += needs[next].least;
            part.columns.push_back(next);
        }
        shareRoom(part, needs, room);
    } while (next < needs.size());
    return parts;
}

} // namespace thymus
