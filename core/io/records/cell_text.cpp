#include "core/io/records/cell_text.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/data/table_limits.h"
#include "core/io/csv/csv_syntax.h"
#include "core/io/text/typed_cells.h"

#include <QTime>

#include <cmath>

namespace thymus {

std::string textCell(std::string_view text)
{
    std::string cell;
    cell.reserve(text.size());
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (!text.substr(at).starts_with("\r\n"))
            cell += static_cast<unsigned char>(text[at]) < ' ' ? ' ' : text[at];
    }
    return cell;
}

std::string numberCell(double number)
{
    if (std::isnan(number))
        return {};
    const std::string text = formatNumber(number);
    return text.find('.') == std::string::npos ? text : typedCellMark + text;
}

std::string dateCell(double seconds)
{
    constexpr double year1000 = -30'610'224'000;
    constexpr double year10000 = 253'402'300'800;
    return seconds >= year1000 && seconds < year10000 ? valueText(ColumnType::Date, seconds) : "";
}

std::string durationCell(double seconds)
{
    constexpr double longestDuration = 3600 * 999'999.0;
    if (!(seconds >= 0 && seconds < longestDuration))
        return std::isfinite(seconds) ? typedCellMark + formatFixed(seconds / 3600, 6) + " h" : "";
    const std::int64_t milliseconds = std::llround(seconds * 1000);
    const std::string hours = std::to_string(milliseconds / 3'600'000);
    const QTime rest = QTime::fromMSecsSinceStartOfDay(static_cast<int>(milliseconds % 3'600'000));
    return typedCellMark + std::string(hours.size() < 2 ? "0" : "") + hours +
           rest.toString(rest.msec() == 0 ? ":mm:ss" : ":mm:ss.zzz").toStdString();
}

std::string booleanCell(bool value)
{
    return value ? "TRUE" : "FALSE";
}

void requireTextLimit(std::size_t bytes)
{
    if (bytes > maxUnpackedMegabytes << 19) {
        throw Error(phrase("The table holds more text than the limit of %1 MB for this format. Save it as CSV.",
                           maxUnpackedMegabytes / 2));
    }
}

std::size_t RecordText::columnNamed(const std::string& name)
{
    const auto found = m_places.find(name);
    return found != m_places.end() ? found->second : addColumn(name);
}

std::size_t RecordText::addColumn(const std::string& name)
{
    const std::size_t column = m_attributes.size();
    requireColumnLimit(column + 1);
    const std::string shown(trimmed(textCell(name)));
    m_attributes.push_back({shown.empty() ? unnamedColumn(column) : shown});
    m_places.emplace(name, column);
    m_row.emplace_back();
    return column;
}

void RecordText::endRow()
{
    for (std::string& cell : m_row) {
        m_text.append(cell) += &cell == &m_row.back() ? '\n' : cellSeparator;
        cell.clear();
    }
    ++m_rowCount;
    requireTextLimit(m_text.size());
}

OpenedTable RecordText::open(const RunContext& context) &&
{
    if (m_attributes.empty())
        throw Error(phrase("The table has no columns."));
    if (!isUtf8(m_text) || !std::ranges::all_of(m_attributes, isUtf8, &Attribute::name))
        throw Error(phrase("The table's text is not valid UTF-8. Save it again with that encoding."));
    OpenedTable table;
    const CsvSyntax::Shape shape{.dialect = {cellSeparator, 0},
                                 .columns = m_attributes.size(),
                                 .hasTypedCells = true,
                                 .shortRowsAreWhole = true};
    const TextPart body{0, m_text.size()};
    table.rows =
        std::make_shared<TextRows>(TextBytes(std::move(m_text)), body, std::make_unique<CsvSyntax>(shape), context);
    table.attributes = std::move(m_attributes);
    return table;
}

std::size_t namedPart(const std::vector<std::string>& names, const std::string& wanted)
{
    if (const std::optional<std::size_t> named = findName(names, wanted))
        return *named;
    for (std::size_t part = 0; part < names.size(); ++part) {
        if (std::to_string(part + 1) == wanted)
            return part;
    }
    throw Error(phrase("The file has nothing called \"%1\". It has: %2.", wanted, listedBriefly(names, 20)));
}

void noteChosenTable(OpenedTable& table, std::vector<std::string> names, std::size_t chosen, const ReadOptions& options)
{
    table.format.settings.sheet = names[chosen];
    if (options.sheet.empty() && names.size() > 1) {
        table.findings.push_back({Finding::Level::Note, phrase("\"%1\" was read. The file has: %2.", names[chosen],
                                                               listedBriefly(names, 5))});
    }
    table.format.sheets = std::move(names);
}

} // namespace thymus
