#include "core/base/text.h"
#include "core/data/labels.h"
#include "core/data/range_kernel.h"
#include "core/data/role_guess.h"
#include "core/io/columns/label_typing.h"
#include "core/io/columns/missing_codes.h"
#include "core/io/columns/number_evidence.h"
#include "core/io/text/typed_cells.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace thymus {
namespace {

using Certainty = ColumnRules::Certainty;

std::vector<double> numbersAmong(const std::vector<std::string>& words, char decimal)
{
    std::vector<double> numbers;
    for (const std::string& word : words) {
        if (const auto number = parsePlainNumber(word, decimal) ? parsePlainNumber(word, decimal) : parseNumber(word))
            numbers.push_back(*number);
    }
    return numbers;
}

void dropNumbers(std::span<double> numbers, const std::vector<double>& unwanted, NumberRange& range)
{
    for (const double number : unwanted)
        std::ranges::replace(numbers, number, missingNumber);
    if (!unwanted.empty())
        range = rangeOf(numbers);
}

void dropMissingCodes(std::span<double> numbers, ColumnReading& reading, const ColumnRules& rules, TypedColumn& typed)
{
    MissingCodes codes;
    if (const ColumnReading* trained = rules.trainedReading())
        codes.sure = findMissingCodes(numbers, reading.range, trained->range);
    else if (rules.trained == nullptr && !rules.fromArff)
        codes = findMissingCodes(numbers, reading.range);
    for (const double kept : numbersAmong(rules.notMissing, typed.decimal)) {
        std::erase(codes.sure, kept);
        if (codes.doubtful == kept)
            codes.doubtful.reset();
    }
    dropNumbers(numbers, codes.sure, reading.range);
    for (const double code : codes.sure) {
        typed.missingCodes.insert(code);
        reading.missing.push_back(formatNumber(code));
    }
    typed.doubtfulCode = codes.doubtful;
}

bool holdsDates(const LabelTyping& column)
{
    std::size_t dates = 0;
    std::size_t words = 0;
    column.forEachPresent([&](std::string_view label, std::size_t count) {
        const bool date =
            parseWrittenDate(label, DateOrder::DayFirst) || parseWrittenDate(label, DateOrder::MonthFirst);
        (date ? dates : words) += count;
        return words * 10 <= column.raw.codes.size();
    });
    return dates > 0 && areFewStrays(words, dates);
}

void takeDates(LabelTyping& column)
{
    DateEvidence evidence;
    column.forEachPresent([&](std::string_view label, std::size_t count) {
        evidence.add(label, count);
        return true;
    });
    const ColumnRules& rules = column.rules;
    const DateOrder order = rules.dateOrderIs == Certainty::Given ? rules.dateOrder : evidence.order(rules.dateOrder);
    if (evidence.dayFirst + evidence.monthFirst > 0 || !evidence.ambiguous.empty() ||
        rules.dateOrderIs == Certainty::Given)
        column.reading.dateOrder = order == DateOrder::DayFirst ? "dmy" : "mdy";
    if (rules.dateOrderIs == Certainty::Guessed && evidence.dayFirst == evidence.monthFirst)
        column.typed.ambiguous = evidence.ambiguous;
    column.takeValues(ColumnType::Date, [&](std::string_view label) { return parseWrittenDate(label, order); });
}

void takeDeclaredDates(LabelTyping& column)
{
    const DatePattern pattern(column.rules.datePattern);
    column.takeValues(ColumnType::Date, [&](std::string_view label) {
        const std::optional<double> date = pattern.parse(label);
        // A sparse row leaves out the moment 0.
        return date || label != "0" ? date : 0.0;
    });
}

void takeDeclaredLabels(LabelTyping& column)
{
    const LabelSet& labels = column.raw.labels;
    std::unordered_map<std::string_view, Code> places;
    for (const std::string& label : column.rules.attribute.labels)
        places.emplace(label, places.size());
    std::vector<Code> codes(labels.size(), missingCode);
    std::vector<bool> stray(labels.size());
    for (std::size_t code = 0; code < codes.size(); ++code) {
        const auto place = places.find(labels.label(code));
        if (!column.isGivenAsMissing(labels.label(code))) {
            stray[code] = place == places.end();
            codes[code] = stray[code] ? missingCode : place->second;
        }
    }
    column.noteStrays(stray);
    column.takeCodes(column.rules.attribute, codes);
}

ColumnReading givenReading(const ColumnRules& rules)
{
    ColumnReading reading;
    reading.missing = rules.missing;
    reading.notMissing = rules.notMissing;
    return reading;
}

} // namespace

bool LabelTyping::isGivenAsMissing(std::string_view label) const
{
    return std::ranges::count(rules.missing, shownCell(label)) > 0;
}

void LabelTyping::forEachPresent(const std::function<bool(std::string_view, std::size_t)>& visit) const
{
    for (std::size_t code = 0; code < raw.labels.size(); ++code) {
        if (code % 4096 == 0)
            context.throwIfStopped();
        const std::string_view label = raw.labels.label(code);
        if (!isMissingNumber(label) && !isGivenAsMissing(label) && !visit(label, raw.labels.count(code)))
            return;
    }
}

void LabelTyping::noteStrays(const std::vector<bool>& stray)
{
    for (std::size_t code = 0; code < stray.size(); ++code)
        typed.strays.count += stray[code] ? raw.labels.count(code) : 0;
    if (typed.strays.count == 0)
        return;
    const auto first = std::ranges::find_if(raw.codes, [&](Code code) { return code >= 0 && stray[code]; });
    typed.strays.firstRow = first - raw.codes.begin();
    typed.strays.first = shownCell(raw.labels.label(*first));
}

void LabelTyping::takeValues(ColumnType type, const std::function<std::optional<double>(std::string_view)>& parse)
{
    std::vector<double> values(raw.labels.size(), missingNumber);
    std::vector<bool> stray(values.size());
    for (std::size_t code = 0; code < values.size(); ++code) {
        if (code % 1024 == 0)
            context.throwIfStopped();
        const std::string_view label = raw.labels.label(code);
        if (isGivenAsMissing(label) || isMissingNumber(label))
            typed.markers.emplace(shownCell(label));
        else if (const std::optional<double> value = parse(label))
            values[code] = *value;
        else
            stray[code] = true;
    }
    noteStrays(stray);
    reading.range = rangeOf(values);
    Buffer<double> numbers(raw.codes.size());
    std::ranges::transform(raw.codes, numbers.begin(),
                           [&](Code code) { return code == missingCode ? missingNumber : values[code]; });
    finishNumbers(type, std::move(numbers), std::move(reading), rules, typed);
}

void LabelTyping::takeCodes(Attribute attribute, std::span<const Code> codes)
{
    recode(raw.codes, codes);
    attribute.reading = std::make_shared<ColumnReading>(std::move(reading));
    typed.column = std::make_shared<Column>(std::move(attribute), std::move(raw.codes));
}

void finishNumbers(ColumnType type, Buffer<double> numbers, ColumnReading reading, const ColumnRules& rules,
                   TypedColumn& typed)
{
    if (type == ColumnType::Numeric) {
        dropNumbers(numbers, numbersAmong(rules.missing, typed.decimal), reading.range);
        dropMissingCodes(numbers, reading, rules, typed);
        reading.separator = reading.decimal.empty() ? "" : rules.separator;
    }
    const bool mayBeCodes = type == ColumnType::Numeric && !rules.forced && !rules.fromArff && reading.unit.empty();
    typed.holdsCodes = mayBeCodes && holdsFewCodes(rules.attribute.name, numbers, reading.range);
    Attribute attribute{rules.attribute.name, type};
    attribute.reading = std::make_shared<ColumnReading>(std::move(reading));
    typed.column = std::make_shared<Column>(std::move(attribute), std::move(numbers));
    if (typed.holdsCodes)
        typed.column = asNominal(typed.column, typed.column->size());
}

std::optional<TypedColumn> typeNumbers(RawColumn& raw, const CellPlan& plan, const ColumnRules& rules)
{
    if (raw.strays.count > 0 && !rules.fromArff) {
        const auto numbers = std::ranges::count_if(raw.numbers, [](double number) { return !std::isnan(number); });
        const bool slips =
            areFewStrays(raw.strays.count, numbers) && !distinctUpTo(raw.numbers, manyDistinctNumbers - 1);
        if (plan.dates || raw.strays.mayBeNumbers || (!slips && !rules.forced))
            return std::nullopt;
    }
    TypedColumn typed;
    typed.strays = raw.strays;
    typed.markers = raw.markers;
    typed.decimal = plan.decimal;
    ColumnReading reading = givenReading(rules);
    reading.range = raw.range;
    reading.grouped = raw.grouped;
    if (plan.decimalIsShown || raw.grouped)
        reading.decimal = plan.decimal == ',' ? "comma" : "point";
    finishNumbers(plan.dates ? ColumnType::Date : ColumnType::Numeric, std::move(raw.numbers), std::move(reading),
                  rules, typed);
    return typed;
}

TypedColumn typeLabels(RawColumn& raw, const ColumnRules& rules, const RunContext& context)
{
    LabelTyping column(raw, rules, context);
    column.reading = givenReading(rules);
    const std::optional<ColumnType> type = rules.fromArff && !rules.forced ? rules.attribute.type : rules.forced;
    const bool asDeclared = rules.fromArff && type == rules.attribute.type;
    if (type.value_or(ColumnType::Numeric) == ColumnType::Numeric && takeNumbers(column))
        return std::move(column.typed);
    if (asDeclared && type == ColumnType::Nominal)
        takeDeclaredLabels(column);
    else if (asDeclared && type == ColumnType::Date)
        takeDeclaredDates(column);
    else if (type == ColumnType::Date || (!type && holdsDates(column)))
        takeDates(column);
    else
        takeWords(column, type);
    return std::move(column.typed);
}

} // namespace thymus
