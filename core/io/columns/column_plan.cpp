#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/role_guess.h"
#include "core/io/columns/column_reader.h"
#include "core/io/columns/number_evidence.h"
#include "core/io/columns/roles.h"

#include <algorithm>

namespace thymus {
namespace {

struct SampleEvidence : NumberEvidence {
    std::size_t yearFirstDates = 0;
    DateEvidence dates;

    bool suggestsNumbers() const { return areFewStrays(words - quantities, numbers + quantities) && !showsCodes(); }
};

std::vector<SampleEvidence> sampleEvidence(const OpenedTable& table, std::span<const ColumnRules> rules)
{
    std::vector<SampleEvidence> evidence(table.attributes.size());
    if (table.format.kind == TableFormat::Kind::Arff || table.rows->partCount() == 0)
        return evidence;
    const auto weigh = [&](const CellBatch& batch) {
        for (std::size_t index = 0; index < batch.cells.size(); ++index) {
            const std::string_view cell = trimmed(batch.cells[index]);
            if (isMissingNumber(cell) || std::ranges::count(rules[index % batch.columnCount].missing, cell) > 0)
                continue;
            SampleEvidence& column = evidence[index % batch.columnCount];
            column.add(cell);
            column.dates.add(cell);
            column.yearFirstDates += parseYearFirstDate(cell) ? 1 : 0;
        }
    };
    table.rows->read(0, weigh, std::clamp<std::size_t>(10'000 / evidence.size(), 8, 200));
    return evidence;
}

std::pair<char, ColumnRules::Certainty> tableDecimal(const TableFormat& format, std::span<const SampleEvidence> columns,
                                                     const ReadOptions& options)
{
    using enum ColumnRules::Certainty;
    if (format.kind == TableFormat::Kind::Arff)
        return {'.', Given};
    if (!options.decimal.empty())
        return {options.decimal == "comma" ? ',' : '.', Given};
    NumberEvidence all;
    for (const SampleEvidence& column : columns) {
        if (!column.suggestsNumbers())
            continue;
        all.pointOnly += column.pointOnly;
        all.commaOnly += column.commaOnly;
        all.ambiguous += column.ambiguous.find(',') == std::string::npos ? "" : ",";
    }
    // Beside typed cells, numbers that are stored as text speak for their own column only.
    if (format.kind != TableFormat::Kind::Text)
        return {'.', all.ambiguous.empty() ? Usual : Guessed};
    if (all.pointOnly != all.commaOnly)
        return {all.decimal('.'), Shown};
    // Semicolons are what spreadsheets write where the comma is the decimal mark.
    const bool semicolons = format.settings.separator == ";";
    return {semicolons && !all.ambiguous.empty() ? ',' : '.', semicolons || !all.ambiguous.empty() ? Guessed : Usual};
}

std::pair<DateOrder, ColumnRules::Certainty> tableDateOrder(std::span<const SampleEvidence> columns,
                                                            const ReadOptions& options)
{
    using enum ColumnRules::Certainty;
    if (!options.dateOrder.empty())
        return {options.dateOrder == "mdy" ? DateOrder::MonthFirst : DateOrder::DayFirst, Given};
    const bool dayFirst = std::ranges::any_of(columns, [](const auto& column) { return column.dates.dayFirst > 0; });
    const bool monthFirst =
        std::ranges::any_of(columns, [](const auto& column) { return column.dates.monthFirst > 0; });
    return {monthFirst && !dayFirst ? DateOrder::MonthFirst : DateOrder::DayFirst,
            dayFirst == monthFirst ? Guessed : Shown};
}

/// What the table leaves open is read as in training.
void followTraining(ColumnRules& rules, const SampleEvidence& evidence)
{
    using enum ColumnRules::Certainty;
    const ColumnReading* reading = rules.trainedReading();
    if (reading == nullptr)
        return;
    const char decimal = reading->decimal == "comma" ? ',' : '.';
    // A column that never had a comma says nothing about 1,250 in a file from another kind of program.
    const bool applies = reading->grouped || reading->separator == rules.separator ||
                         evidence.ambiguous.find(decimal) != std::string::npos;
    if (!reading->decimal.empty() && applies && rules.decimalIs < Shown)
        std::tie(rules.decimal, rules.decimalIs) = std::pair(decimal, Trained);
    // One table may hold dates from two sources, so another column's order counts for less than the model's.
    if (!reading->dateOrder.empty() && rules.dateOrderIs != Given) {
        rules.dateOrder = reading->dateOrder == "mdy" ? DateOrder::MonthFirst : DateOrder::DayFirst;
        rules.dateOrderIs = Trained;
    }
}

CellPlan planCells(const ColumnRules& rules, const SampleEvidence& evidence)
{
    using enum ColumnRules::Certainty;
    if (rules.fromArff) {
        const bool numeric = rules.attribute.type == ColumnType::Numeric &&
                             rules.forced.value_or(ColumnType::Numeric) == ColumnType::Numeric;
        return {.kind = numeric ? CellPlan::Kind::Numbers : CellPlan::Kind::Labels, .verbatim = true};
    }
    // A marker that is itself a date can only be told among labels.
    if (evidence.yearFirstDates > 0 && evidence.yearFirstDates == evidence.words + evidence.numbers &&
        rules.forced.value_or(ColumnType::Date) == ColumnType::Date &&
        std::ranges::none_of(rules.missing,
                             [](const std::string& word) { return parseYearFirstDate(word).has_value(); }))
        return {.kind = CellPlan::Kind::Numbers, .dates = true};
    const bool mayBeCodes = namesCode(rules.attribute.name);
    if (rules.forced ? rules.forced != ColumnType::Numeric : mayBeCodes || !evidence.suggestsNumbers())
        return {};
    // As labels, all of the column's cells get a say before its unit or its decimal mark is chosen.
    const ColumnReading* trained = rules.trainedReading();
    if (evidence.quantities + evidence.percentages > 0 || (trained != nullptr && trained->unit == "%"))
        return {};
    if (rules.decimalIs == Given)
        return {.kind = CellPlan::Kind::Numbers, .decimal = rules.decimal, .decimalIsShown = true};
    const bool undecided = evidence.pointOnly + evidence.commaOnly == 0 && !evidence.ambiguous.empty() &&
                           (rules.decimalIs == Guessed || rules.decimalIs == Trained || rules.decimal == ',');
    if (undecided || (evidence.pointOnly > 0 && evidence.commaOnly > 0))
        return {};
    return {.kind = CellPlan::Kind::Numbers,
            .decimal = evidence.decimal(rules.decimal),
            .decimalIsShown = evidence.hasMarks() || rules.decimalIs >= Shown};
}

/// Both the name and the cell may hold an equals sign.
std::pair<std::string, std::string> nameAndCell(const std::string& assignment, const ColumnFinder& finder)
{
    const std::size_t first = assignment.find('=');
    if (first == std::string::npos)
        throw UsageError(phrase("A column's missing value is given as NAME=CELL, not as \"%1\".", assignment));
    std::size_t at = first;
    while (at != std::string::npos && !finder.find(assignment.substr(0, at)))
        at = assignment.find('=', at + 1);
    at = at == std::string::npos ? first : at;
    return {assignment.substr(0, at), assignment.substr(at + 1)};
}

void applyColumnOptions(std::vector<ColumnRules>& rules, const OpenedTable& table, const ReadOptions& options,
                        bool newRows)
{
    const ColumnFinder finder(table.columnNames());
    ColumnRules absent;
    const auto named = [&](const std::string& name) -> ColumnRules& {
        return newRows && !finder.find(name) ? absent : rules[finder.require(name)];
    };
    for (const std::string& assignment : options.missingIn) {
        const auto [name, cell] = nameAndCell(assignment, finder);
        named(name).missing.push_back(cell);
    }
    for (const std::string& name : options.mergeCase)
        named(name).merge = ColumnRules::Merge::All;
    for (const std::string& name : options.keepSpellings)
        named(name).merge = ColumnRules::Merge::None;
    for (const auto& [name, type] : options.types) {
        if (!newRows)
            named(name).forced = type;
    }
}

void adoptTrainedColumn(ColumnRules& rules, const Attribute& trained)
{
    rules.trained = &trained;
    rules.forced = trained.type;
    // Each spelling is matched with the model's labels by itself.
    rules.merge = ColumnRules::Merge::None;
    if (!trained.reading)
        return;
    for (const std::string& cell : trained.reading->missing) {
        if (std::ranges::count(rules.notMissing, cell) == 0)
            rules.missing.push_back(cell);
    }
    std::ranges::copy(trained.reading->notMissing, std::back_inserter(rules.notMissing));
}

} // namespace

TablePlan planColumns(const OpenedTable& table, const ReadOptions& options, std::span<const Attribute* const> trained)
{
    const bool arff = table.format.kind == TableFormat::Kind::Arff;
    TablePlan plan;
    for (std::size_t column = 0; column < table.attributes.size(); ++column) {
        const Declaration declared = table.declaration(column);
        plan.rules.push_back(
            {.attribute = table.attributes[column],
             .fromArff = arff,
             .datePattern = declared.datePattern,
             .forced = declared.type,
             .merge = arff || declared.keepsSpellings ? ColumnRules::Merge::None : ColumnRules::Merge::Words,
             .missing = options.missing,
             .notMissing = options.notMissing,
             .separator = table.format.settings.separator});
        std::ranges::copy(declared.missing, std::back_inserter(plan.rules.back().missing));
        if (!trained.empty() && trained[column] != nullptr)
            adoptTrainedColumn(plan.rules.back(), *trained[column]);
    }
    applyColumnOptions(plan.rules, table, options, !trained.empty());

    const std::vector<SampleEvidence> evidence = sampleEvidence(table, plan.rules);
    const auto decimal = tableDecimal(table.format, evidence, options);
    const auto dateOrder = tableDateOrder(evidence, options);
    plan.decimal = decimal.first;
    for (std::size_t column = 0; column < evidence.size(); ++column) {
        ColumnRules& rules = plan.rules[column];
        std::tie(rules.decimal, rules.decimalIs) = decimal;
        std::tie(rules.dateOrder, rules.dateOrderIs) = dateOrder;
        followTraining(rules, evidence[column]);
        if (rules.decimalIs == ColumnRules::Certainty::Trained && !evidence[column].ambiguous.empty())
            plan.decimal = rules.decimal;
        plan.cells.push_back(planCells(rules, evidence[column]));
        plan.cells.back().missing = rules.missing;
    }
    return plan;
}

} // namespace thymus
