#include "core/io/columns/reading_findings.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/columns/quantities.h"

#include <set>

namespace thymus {
namespace {

using ColumnReport = ReadingReport::ColumnReport;

Finding lineFinding(LineNote kind, const std::vector<std::size_t>& lines)
{
    std::vector<std::string> numbers(lines.size());
    for (std::size_t index = 0; index < std::min<std::size_t>(lines.size(), 10); ++index)
        numbers[index] = std::to_string(lines[index]);
    const std::string where =
        lines.size() == 1 ? phrase("line %1", lines[0]) : phrase("lines %1", listedBriefly(numbers, 10));
    switch (kind) {
    case LineNote::RepeatedHeader:
        return {Finding::Level::Note, phrase("The header is repeated on %1, which was left out.", where)};
    case LineNote::Title:
        return {Finding::Level::Note, phrase("A title above a repeated header was left out: %1.", where)};
    case LineNote::Skipped:
        return {Finding::Level::Warning, phrase("Rows with too few or too many cells were skipped: %1.", where)};
    case LineNote::Padded:
        return {Finding::Level::Warning, phrase("Short rows were padded with missing cells: %1.", where)};
    case LineNote::SeveralLines:
        break;
    }
    return {Finding::Level::Note, phrase("Cells in quotation marks continue over several lines, from %1.", where)};
}

void refuseContradiction(const ColumnReport& typed, const ColumnRules& rules)
{
    const ColumnType type = typed.column->attribute().type;
    const std::string cell = quotedBriefly(typed.strays.first);
    const std::string& name = typed.column->name();
    if (rules.fromArff && type == rules.attribute.type && !isInfinity(typed.strays.first)) {
        const std::size_t line = typed.strayLine();
        if (type == ColumnType::Nominal)
            throw Error(
                phrase("Line %1: %2 is not among the declared values of %3. Add it to them.", line, cell, name));
        if (type == ColumnType::Date)
            throw Error(
                phrase("Line %1: %2 does not fit %3, the date format of %4.", line, cell, rules.datePattern, name));
        throw Error(phrase("Line %1: %2 is not a number, but %3 is declared numeric.", line, cell, name));
    }
    if (rules.forced && typed.strays.count > 1 && !typed.hasValue) {
        throw Error(phrase("%1 should be of type %2, but none of its cells is. Line %3 has %4.", name, typeKey(type),
                           typed.strayLine(), cell));
    }
}

Finding strayFinding(const ColumnReport& typed, bool shown)
{
    const std::string& name = typed.column->name();
    const std::size_t line = shown ? typed.strayLine() : 0;
    const std::string cell = quotedBriefly(typed.strays.first);
    std::string text = typed.column->attribute().type == ColumnType::Date
                           ? phrase("%1 holds dates, so %2 on line %3 counts as missing.", name, cell, line)
                           : phrase("%1 holds numbers, so %2 on line %3 counts as missing.", name, cell, line);
    if (typed.strays.count > 1)
        text += ' ' + phrase("It has %1 such cells.", typed.strays.count);
    return {Finding::Level::Warning, text, {phrase("Read as labels"), "type", name + "=nominal"}, name};
}

Finding ambiguityFinding(const TypedColumn& typed)
{
    const std::string& name = typed.column->name();
    const std::string cell = quotedBriefly(typed.ambiguous);
    if (typed.column->attribute().type == ColumnType::Date) {
        return {Finding::Level::Warning,
                phrase("The dates in %1, such as %2, do not show whether the day or the month comes first. They were "
                       "read day first.",
                       name, cell),
                {phrase("Month first"), "date-order", "mdy"},
                name};
    }
    const double value = parseQuantity(typed.ambiguous, typed.decimal).value_or(Quantity()).value;
    return {Finding::Level::Warning,
            phrase("In %1, the mark in %2 could separate decimals or thousands. It was read as %3.", name, cell,
                   formatNumber(value)),
            typed.decimal == '.' ? Finding::Fix{phrase("Decimal comma"), "decimal", "comma"}
                                 : Finding::Fix{phrase("Decimal point"), "decimal", "point"},
            name};
}

void addLabelFindings(std::span<const ColumnReport> columns, const std::vector<bool>& wanted, Findings& findings)
{
    Findings merged;
    Findings twins;
    std::map<std::string, std::vector<std::string>> keptIn;
    for (std::size_t index = 0; index < columns.size(); ++index) {
        const TypedColumn& column = columns[index];
        const std::string& name = column.column->name();
        if (!wanted[index] || column.column->attribute().type != ColumnType::Nominal)
            continue;
        if (!column.keptMarker.empty())
            keptIn[column.keptMarker].push_back(name);
        if (!column.merged.empty()) {
            merged.push_back({Finding::Level::Note,
                              phrase("In %1, spellings of one word count as one value: %2 is read as %3.", name,
                                     quotedBriefly(column.merged[1]), quotedBriefly(column.merged[0])),
                              {phrase("Keep them apart"), "keep-spellings", name},
                              name});
        }
        if (!column.twins.empty()) {
            twins.push_back({Finding::Level::Note,
                             phrase("%1 has both %2 and %3, which count as different values.", name,
                                    quotedBriefly(column.twins[0]), quotedBriefly(column.twins[1])),
                             {phrase("Merge them"), "merge-case", name},
                             name});
        }
    }
    addCapped(findings, merged);
    addCapped(findings, twins);
    for (const auto& [marker, names] : keptIn) {
        findings.push_back(
            {Finding::Level::Note,
             phrase("\"%1\" is kept as a real value among the words of %2.", marker, listedBriefly(names, 5)),
             {phrase("Treat as missing"), "missing", marker},
             names[0]});
    }
}

std::optional<Finding> missingCodeFinding(const TypedColumn& column)
{
    const std::string& name = column.column->name();
    std::vector<std::string> codes;
    std::ranges::transform(column.missingCodes, std::back_inserter(codes), formatNumber);
    if (!codes.empty()) {
        return Finding{Finding::Level::Warning,
                       phrase("In %1, %2 is far from all other values and was read as a code for missing.", name,
                              joined(codes, " / ")),
                       {phrase("Keep as a number"), "not-missing", codes[0]},
                       name};
    }
    if (!column.doubtfulCode)
        return std::nullopt;
    const std::string code = formatNumber(*column.doubtfulCode);
    return Finding{Finding::Level::Warning,
                   phrase("In %1, %2 may be a code for missing. It was kept as a number.", name, code),
                   {phrase("Treat as missing"), "missing-in", name + '=' + code},
                   name};
}

/// How cells that are more than a bare number, or only look like one, were understood.
std::optional<Finding> meaningFinding(const TypedColumn& column)
{
    const Attribute& attribute = column.column->attribute();
    const std::string& name = attribute.name;
    if (column.holdsCodes && attribute.type == ColumnType::Nominal) {
        return Finding{Finding::Level::Note,
                       phrase("%1 holds codes, not amounts, so it was read as labels.", name),
                       {phrase("Read as numbers"), "type", name + "=numeric"},
                       name};
    }
    std::vector<std::string> sentences;
    if (!column.withUnit.empty()) {
        sentences.push_back(phrase("%1 has cells such as %2, and was read as numbers in %3.", name,
                                   quotedBriefly(column.withUnit),
                                   attribute.reading->unit == "h" ? phrase("hours") : attribute.reading->unit));
    }
    if (!column.limit.empty())
        sentences.push_back(
            phrase("In %1, a limit such as %2 counts as its number.", name, quotedBriefly(column.limit)));
    if (!column.fraction.empty()) {
        sentences.push_back(phrase("%1 is in percent, so a fraction such as %2 was multiplied by 100.", name,
                                   quotedBriefly(column.fraction)));
    }
    if (sentences.empty())
        return std::nullopt;
    const Finding::Fix asLabels{phrase("Read as labels"), "type", name + "=nominal"};
    return Finding{Finding::Level::Note, joined(sentences, " "), column.fraction.empty() ? asLabels : Finding::Fix(),
                   name};
}

void addLaterRows(ColumnReport& report, const TypedColumn& later, const std::shared_ptr<const TextRows>& rows)
{
    if (report.strays.count == 0 && later.strays.count > 0) {
        report.strays = later.strays;
        report.rows = rows;
    } else {
        report.strays.count += later.strays.count;
    }
    report.markers.insert(later.markers.begin(), later.markers.end());
    if (report.keptMarker.empty())
        report.keptMarker = later.keptMarker;
    report.missingCodes.insert(later.missingCodes.begin(), later.missingCodes.end());
    if (report.ambiguous.empty() && !later.ambiguous.empty())
        std::tie(report.ambiguous, report.decimal) = std::tie(later.ambiguous, later.decimal);
}

} // namespace

void ReadingReport::add(const TypedTable& typed, const std::shared_ptr<const TextRows>& rows)
{
    for (std::size_t index = 0; index < typed.columns.size(); ++index) {
        const TypedColumn& column = typed.columns[index];
        if (index == m_columns.size())
            m_columns.push_back({column, rows});
        else
            addLaterRows(m_columns[index], column, rows);
        for (std::size_t row = 0; row < rows->rowCount() && !m_columns[index].hasValue; ++row)
            m_columns[index].hasValue = !column.column->isMissing(row);
    }
    for (const auto& [kind, lines] : typed.notes)
        m_notes[kind].insert(m_notes[kind].end(), lines.begin(), lines.end());
    m_rowCount += rows->rowCount();
}

void ReadingReport::finish(const TablePlan& plan, const std::vector<bool>& wanted, OpenedTable& table) const
{
    if (m_rowCount == 0)
        throw Error(phrase("The table has column names but no rows."));
    for (const auto& [kind, lines] : m_notes)
        table.findings.push_back(lineFinding(kind, lines));

    ReadOptions& settings = table.format.settings;
    if (table.format.kind != TableFormat::Kind::Arff)
        settings.decimal = plan.decimal == ',' ? "comma" : "point";
    std::set<std::string> markers;
    Findings strays;
    Findings ambiguities;
    Findings codes;
    Findings meanings;
    for (std::size_t index = 0; index < m_columns.size(); ++index) {
        const ColumnReport& column = m_columns[index];
        markers.insert(column.markers.begin(), column.markers.end());
        std::ranges::transform(column.missingCodes, std::inserter(markers, markers.end()), formatNumber);
        if (const auto& reading = column.column->attribute().reading; reading && settings.dateOrder.empty())
            settings.dateOrder = reading->dateOrder;
        if (column.strays.count > 0)
            refuseContradiction(column, plan.rules[index]);
        if (wanted[index] && column.strays.count > 0)
            strays.push_back(strayFinding(column, strays.size() < findingsOfOneKind));
        if (wanted[index] && !column.ambiguous.empty())
            ambiguities.push_back(ambiguityFinding(column));
        if (const std::optional<Finding> code = wanted[index] ? missingCodeFinding(column) : std::nullopt)
            codes.push_back(*code);
        if (const std::optional<Finding> meaning = wanted[index] ? meaningFinding(column) : std::nullopt)
            meanings.push_back(*meaning);
    }
    markers.erase("");
    settings.missing.assign(markers.begin(), markers.end());
    addCapped(table.findings, strays);
    addCapped(table.findings, ambiguities);
    addCapped(table.findings, codes);
    addCapped(table.findings, meanings);
    addLabelFindings(m_columns, wanted, table.findings);
}

} // namespace thymus
