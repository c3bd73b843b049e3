#include "core/io/columns/column_typing.h"

#include "core/base/names.h"
#include "core/base/text.h"
#include "core/data/labels.h"
#include "core/io/columns/number_evidence.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace thymus {
namespace {

/// Numbers that the user calls missing, such as -999.
void dropMissingNumbers(std::span<double> numbers, const ReadOptions& options, char decimal)
{
    for (const std::string& word : options.missing) {
        if (const std::optional<double> number =
                parsePlainNumber(word, decimal) ? parsePlainNumber(word, decimal) : parseNumber(word))
            std::ranges::replace(numbers, *number, missingNumber);
    }
}

/// Identifiers, names and sentences: too few of the values repeat to learn from.
bool isFreeText(std::size_t distinct, std::size_t present, std::size_t spaces)
{
    const bool sentences = spaces >= 4 * distinct;
    return (present >= 20 && distinct * 10 >= present * 9) ||
           (distinct * 2 > present && (distinct > 100 || (sentences && distinct >= 5)));
}

/// Decides a column's type from its distinct labels.
class LabelTyper {
public:
    LabelTyper(RawColumn& raw, const ColumnRules& rules, const ReadOptions& options, const RunContext& context)
        : m_raw(raw), m_labels(raw.labels), m_rules(rules), m_options(options), m_context(context)
    {
        for (std::size_t code = 0; code < m_labels.size(); ++code)
            m_cells += m_labels.count(code);
    }

    TypedColumn run()
    {
        const std::optional<ColumnType> type =
            m_rules.fromArff && !m_rules.forced ? m_rules.attribute.type : m_rules.forced;
        const bool asDeclared = m_rules.fromArff && type == m_rules.attribute.type;
        if (asDeclared && type == ColumnType::Nominal)
            takeDeclaredLabels();
        else if (asDeclared && type == ColumnType::Date)
            takeDeclaredDates();
        else if (type == ColumnType::Numeric || (!type && holdsNumbers()))
            takeNumbers();
        else if (type == ColumnType::Date || (!type && holdsDates()))
            takeDates();
        else
            takeWords(type);
        return std::move(m_typed);
    }

private:
    bool isGivenAsMissing(std::string_view label) const { return std::ranges::count(m_options.missing, label) > 0; }
    bool isAbsent(std::string_view label) const { return isMissingNumber(label) || isGivenAsMissing(label); }

    /// Visits the labels that could be numbers or dates, while `visit` returns true.
    void forEachPresent(const std::function<bool(std::string_view, std::size_t count)>& visit) const
    {
        for (std::size_t code = 0; code < m_labels.size(); ++code) {
            if (code % 4096 == 0)
                m_context.throwIfStopped();
            if (!isAbsent(m_labels.label(code)) && !visit(m_labels.label(code), m_labels.count(code)))
                return;
        }
    }

    bool holdsNumbers() const
    {
        NumberEvidence evidence;
        std::size_t distinctWords = 0;
        std::size_t distinct = 0;
        forEachPresent([&](std::string_view label, std::size_t count) {
            const std::size_t before = evidence.words;
            evidence.add(label, count);
            distinctWords += evidence.words > before ? 1 : 0;
            ++distinct;
            return distinctWords <= 2 || evidence.words * 10 <= m_cells;
        });
        if (evidence.numbers == 0 || evidence.zeroPadded)
            return distinct == 0 && m_labels.size() <= 1;
        const std::size_t distinctNumbers = distinct - distinctWords;
        // One word such as "unknown" may stand for a good part of a measurement.
        const bool placeholder = distinctWords <= 2 && distinctNumbers >= 2 * manyDistinctNumbers;
        return evidence.words == 0 || placeholder ||
               (distinctNumbers >= manyDistinctNumbers && areFewStrays(evidence.words, evidence.numbers));
    }

    bool holdsDates() const
    {
        std::size_t dates = 0;
        std::size_t words = 0;
        forEachPresent([&](std::string_view label, std::size_t count) {
            const bool date =
                parseWrittenDate(label, DateOrder::DayFirst) || parseWrittenDate(label, DateOrder::MonthFirst);
            (date ? dates : words) += count;
            return words * 10 <= m_cells;
        });
        return dates > 0 && areFewStrays(words, dates);
    }

    void noteStrays(const std::vector<bool>& stray)
    {
        for (std::size_t code = 0; code < stray.size(); ++code)
            m_typed.strays.count += stray[code] ? m_labels.count(code) : 0;
        if (m_typed.strays.count == 0)
            return;
        const auto first = std::ranges::find_if(m_raw.codes, [&](Code code) { return code >= 0 && stray[code]; });
        m_typed.strays.firstRow = first - m_raw.codes.begin();
        m_typed.strays.first = m_labels.label(*first);
    }

    void takeValues(ColumnType type, const std::function<std::optional<double>(std::string_view)>& parse)
    {
        std::vector<double> values(m_labels.size(), missingNumber);
        std::vector<bool> stray(m_labels.size());
        for (std::size_t code = 0; code < values.size(); ++code) {
            if (code % 1024 == 0)
                m_context.throwIfStopped();
            const std::string_view label = m_labels.label(code);
            if (const std::optional<double> value = isGivenAsMissing(label) ? std::nullopt : parse(label))
                values[code] = *value;
            else if (isAbsent(label))
                m_typed.markers.emplace(label);
            else
                stray[code] = true;
        }
        noteStrays(stray);
        if (type == ColumnType::Numeric)
            dropMissingNumbers(values, m_options, m_typed.decimal);
        Buffer<double> numbers(m_raw.codes.size());
        std::ranges::transform(m_raw.codes, numbers.begin(),
                               [&](Code code) { return code == missingCode ? missingNumber : values[code]; });
        m_typed.column = std::make_shared<Column>(Attribute{m_rules.attribute.name, type}, std::move(numbers));
    }

    void takeNumbers()
    {
        NumberEvidence evidence;
        forEachPresent([&](std::string_view label, std::size_t count) {
            evidence.add(label, count);
            return true;
        });
        const bool given = !m_options.decimal.empty();
        char usual = m_rules.decimal;
        if (!m_rules.decimalIsSure && evidence.hundreds && !evidence.ambiguous.empty())
            usual = evidence.ambiguous.find('.') == std::string::npos ? '.' : ',';
        const char decimal = m_typed.decimal = given ? m_rules.decimal : evidence.decimal(usual);
        const bool mixed = evidence.pointOnly > 0 && evidence.commaOnly > 0;
        const bool unproven = evidence.pointOnly + evidence.commaOnly == 0 &&
                              (!m_rules.decimalIsSure || decimal == ',') &&
                              (evidence.ambiguous.find(decimal) == std::string::npos || !m_rules.decimalIsSure);
        if (!given && (mixed || unproven))
            m_typed.ambiguous = evidence.ambiguous;
        takeValues(ColumnType::Numeric, [&](std::string_view label) {
            const std::optional<double> number = parseWrittenNumber(label, decimal);
            return number || given ? number : parseWrittenNumber(label, decimal == '.' ? ',' : '.');
        });
    }

    void takeDates()
    {
        std::size_t dayFirst = 0;
        std::size_t monthFirst = 0;
        std::string ambiguous;
        forEachPresent([&](std::string_view label, std::size_t count) {
            const std::optional<double> one = parseWrittenDate(label, DateOrder::DayFirst);
            const std::optional<double> other = parseWrittenDate(label, DateOrder::MonthFirst);
            dayFirst += one && !other ? count : 0;
            monthFirst += other && !one ? count : 0;
            if (one && other && *one != *other && ambiguous.empty())
                ambiguous = label;
            return true;
        });
        const bool given = !m_options.dateOrder.empty();
        const DateOrder order = (given ? m_options.dateOrder == "mdy" : monthFirst > dayFirst) ? DateOrder::MonthFirst
                                                                                               : DateOrder::DayFirst;
        if (dayFirst + monthFirst > 0 || !ambiguous.empty())
            m_typed.dateOrder = order;
        if (!given && dayFirst == monthFirst)
            m_typed.ambiguous = ambiguous;
        takeValues(ColumnType::Date, [&](std::string_view label) { return parseWrittenDate(label, order); });
    }

    void takeDeclaredDates()
    {
        const DatePattern pattern(m_rules.datePattern);
        takeValues(ColumnType::Date, [&](std::string_view label) {
            const std::optional<double> date = pattern.parse(label);
            // A sparse row leaves out the moment 0.
            return date || label != "0" ? date : 0.0;
        });
    }

    void takeDeclaredLabels()
    {
        std::unordered_map<std::string_view, Code> places;
        for (const std::string& label : m_rules.attribute.labels)
            places.emplace(label, places.size());
        std::vector<Code> codes(m_labels.size(), missingCode);
        std::vector<bool> stray(m_labels.size());
        for (std::size_t code = 0; code < codes.size(); ++code) {
            const auto place = places.find(m_labels.label(code));
            if (!isGivenAsMissing(m_labels.label(code))) {
                stray[code] = place == places.end();
                codes[code] = stray[code] ? missingCode : place->second;
            }
        }
        noteStrays(stray);
        finishLabels(m_rules.attribute, codes);
    }

    bool isMissingWord(std::string_view label) const
    {
        return isGivenAsMissing(label) ||
               (!m_rules.fromArff && isMissingLabel(label) && std::ranges::count(m_options.notMissing, label) == 0);
    }

    /// For each label, the code of its commonest spelling; `missingCode` for those that mean missing.
    std::vector<Code> commonestSpellings()
    {
        static const std::set<std::string, std::less<>> answers{"true", "false", "yes", "no"};
        constexpr std::size_t mostLabelsCompared = 2000;
        const bool compared = m_rules.mergeCase || (!m_rules.fromArff && m_labels.size() <= mostLabelsCompared);
        std::vector<Code> spellings(m_labels.size(), missingCode);
        std::unordered_map<std::string, std::vector<Code>> groups;
        for (std::size_t code = 0; code < spellings.size(); ++code) {
            const std::string_view label = m_labels.label(code);
            if (isMissingWord(label)) {
                m_typed.markers.emplace(label);
                continue;
            }
            spellings[code] = static_cast<Code>(code);
            if (compared)
                groups[spellingKey(label)].push_back(spellings[code]);
        }
        for (const auto& [key, group] : groups) {
            if (m_rules.mergeCase || answers.contains(key)) {
                const Code commonest =
                    *std::ranges::max_element(group, {}, [&](Code code) { return m_labels.count(code); });
                for (const Code code : group)
                    spellings[code] = commonest;
            } else if (group.size() > 1 && key.size() > 2 &&
                       (m_typed.twins.empty() || m_labels.label(group[0]) < m_typed.twins[0])) {
                m_typed.twins = {std::string(m_labels.label(group[0])), std::string(m_labels.label(group[1]))};
            }
        }
        return spellings;
    }

    void takeWords(std::optional<ColumnType> type)
    {
        const std::vector<Code> spellings = commonestSpellings();
        Attribute attribute{m_rules.attribute.name};
        std::vector<Code> places(spellings.size(), missingCode);
        std::size_t present = 0;
        std::size_t spaces = 0;
        for (Code code = 0; code < std::ssize(spellings); ++code) {
            present += spellings[code] == missingCode ? 0 : m_labels.count(code);
            if (spellings[code] != code)
                continue;
            places[code] = static_cast<Code>(attribute.labels.size());
            const std::string& label = attribute.labels.emplace_back(m_labels.label(code));
            spaces += std::ranges::count(label, ' ');
            if (!m_rules.fromArff && m_typed.keptMarker.empty() && label.size() > 1 && isMissingNumber(label) &&
                std::ranges::count(m_options.notMissing, label) == 0)
                m_typed.keptMarker = label;
        }
        const bool text = isFreeText(attribute.labels.size(), present, spaces);
        attribute.type = type.value_or(text ? ColumnType::Text : ColumnType::Nominal);
        m_context.throwIfStopped();
        const std::vector<Code> sorted =
            attribute.type == ColumnType::Nominal ? sortNaturally(attribute.labels) : std::vector<Code>();
        std::vector<Code> codes(spellings.size(), missingCode);
        for (std::size_t code = 0; code < codes.size(); ++code) {
            if (spellings[code] != missingCode)
                codes[code] = sorted.empty() ? places[spellings[code]] : sorted[places[spellings[code]]];
        }
        finishLabels(std::move(attribute), codes);
    }

    void finishLabels(Attribute attribute, std::span<const Code> codes)
    {
        recode(m_raw.codes, codes);
        m_typed.column = std::make_shared<Column>(std::move(attribute), std::move(m_raw.codes));
    }

    RawColumn& m_raw;
    const LabelSet& m_labels;
    const ColumnRules& m_rules;
    const ReadOptions& m_options;
    const RunContext& m_context;
    std::size_t m_cells = 0;
    TypedColumn m_typed;
};

} // namespace

std::optional<TypedColumn> typeNumbers(RawColumn& raw, const CellPlan& plan, const ColumnRules& rules,
                                       const ReadOptions& options)
{
    if (raw.strays.count > 0 && !rules.fromArff) {
        const auto numbers = std::ranges::count_if(raw.numbers, [](double number) { return !std::isnan(number); });
        const bool slips =
            areFewStrays(raw.strays.count, numbers) && !distinctUpTo(raw.numbers, manyDistinctNumbers - 1);
        if (plan.dates || raw.strays.otherDecimal || (!slips && !rules.forced))
            return std::nullopt;
    }
    if (!plan.dates)
        dropMissingNumbers(raw.numbers, options, plan.decimal);
    const Attribute attribute{rules.attribute.name, plan.dates ? ColumnType::Date : ColumnType::Numeric};
    return TypedColumn{.column = std::make_shared<Column>(attribute, std::move(raw.numbers)),
                       .strays = raw.strays,
                       .markers = raw.markers,
                       .decimal = plan.decimal};
}

TypedColumn typeLabels(RawColumn& raw, const ColumnRules& rules, const ReadOptions& options, const RunContext& context)
{
    return LabelTyper(raw, rules, options, context).run();
}

} // namespace thymus
