#include "core/base/text.h"
#include "core/data/role_guess.h"
#include "core/io/columns/label_typing.h"
#include "core/io/columns/number_evidence.h"
#include "core/io/columns/quantities.h"
#include "core/io/text/typed_cells.h"

#include <cmath>
#include <map>

namespace thymus {
namespace {

/// Reads a column's distinct cells as numbers on one scale.
class NumberTyper {
public:
    explicit NumberTyper(LabelTyping& column)
        : m_column(column), m_rules(column.rules), m_trained(column.rules.trainedReading())
    {
    }

    bool run()
    {
        const bool forced = m_rules.forced || m_rules.fromArff;
        if (!weighCells(forced) && !forced)
            return false;
        chooseDecimal();
        chooseScale();
        if (!forced && !holdsNumbers())
            return false;
        if (!forced && m_evidence.numbers > 0 && (m_evidence.showsCodes() || namesCode(m_rules.attribute.name))) {
            m_column.typed.holdsCodes = !m_evidence.zeroPadded;
            return false;
        }
        report();
        m_column.takeValues(ColumnType::Numeric, [&](std::string_view label) { return valueOf(label); });
        return true;
    }

private:
    using Certainty = ColumnRules::Certainty;

    /// False as soon as it is plain that the cells are words.
    bool weighCells(bool all)
    {
        std::size_t distinctWords = 0;
        bool possible = true;
        m_column.forEachPresent([&](std::string_view label, std::size_t count) {
            const std::size_t before = m_evidence.words - m_evidence.quantities;
            m_evidence.add(label, count);
            const std::size_t words = m_evidence.words - m_evidence.quantities;
            distinctWords += words > before ? 1 : 0;
            possible = distinctWords <= 2 || words * 10 <= m_column.raw.codes.size();
            return possible || all;
        });
        return possible;
    }

    void chooseDecimal()
    {
        char usual = m_rules.decimal;
        if (m_rules.decimalIs == Certainty::Guessed && m_evidence.hundreds && !m_evidence.ambiguous.empty())
            usual = m_evidence.ambiguous.find('.') == std::string::npos ? '.' : ',';
        m_decimal = m_rules.decimalIs == Certainty::Given ? m_rules.decimal : m_evidence.decimal(usual);
    }

    /// A model without a reading was trained on bare numbers, and on a workbook's cells as they are stored.
    bool takesBareNumbersOnly() const { return m_rules.trained != nullptr && m_trained == nullptr; }

    std::optional<Quantity> quantityOf(std::string_view label) const
    {
        const auto under = [&](char mark) -> std::optional<Quantity> {
            if (!takesBareNumbersOnly())
                return parseQuantity(label, mark);
            const std::optional<double> number = parseWrittenNumber(storedSheetValue(label), mark);
            return number ? std::optional(Quantity{*number}) : std::nullopt;
        };
        std::optional<Quantity> quantity = under(m_decimal);
        return quantity || m_rules.decimalIs == Certainty::Given ? quantity : under(m_decimal == '.' ? ',' : '.');
    }

    struct UnitUse {
        std::size_t cells = 0;
        std::string example = {};
        NumberRange range = {};
        bool clock = false;
    };

    void chooseScale()
    {
        const bool trainedWithUnit = m_trained != nullptr && !m_trained->unit.empty();
        if (m_evidence.quantities + m_evidence.percentages == 0 && !trainedWithUnit)
            return;
        constexpr std::size_t mostUnits = 100;
        std::map<std::string, UnitUse> units;
        // By the number of fields, as in 12:30 and 1:02:10.
        std::map<int, NumberRange> clocks;
        m_column.forEachPresent([&](std::string_view label, std::size_t count) {
            if (const std::optional<Quantity> quantity = quantityOf(label)) {
                UnitUse& use = units.try_emplace(quantity->unit, UnitUse{0, std::string(label)}).first->second;
                use.cells += count;
                use.range.add(quantity->value);
                use.clock = use.clock || quantity->clockFields > 0;
                clocks[quantity->clockFields].add(quantity->value);
                if (quantity->isLimit && m_limit.empty())
                    m_limit = label;
            }
            return units.size() < mostUnits;
        });
        m_bare = units[""];
        units.erase("");
        const auto main = std::ranges::max_element(units, {}, [](const auto& unit) { return unit.second.cells; });
        // Among bare numbers, 12:30 or 1O is a slip.
        if (main != units.end() &&
            (main->second.cells >= m_bare.cells || (isKnownUnit(main->first) && !main->second.clock)))
            std::tie(m_unit, m_main) = *main;
        // Race times: 59:30 is less than 1:02:10.
        m_minutesFirst = !clocks[3].isEmpty() && clocks[2].high >= 24 && clocks[2].high < 60 && clocks[3].high < 24;
        if (trainedWithUnit) {
            m_unit = m_trained->unit;
            m_minutesFirst = m_minutesFirst || m_trained->minutesFirst;
        }

        const auto areFractions = [](const NumberRange& range) { return range.low >= -1 && range.high <= 1; };
        const NumberRange& percentages = trainedWithUnit ? m_trained->range : m_main.range;
        constexpr double plainlyPercent = 5;
        if (m_unit == "%" && m_trained != nullptr && !trainedWithUnit)
            m_percentFactor = areFractions(m_trained->range) ? 0.01 : 1;
        else if (m_unit == "%" && m_evidence.fractional && m_bare.cells > 0 && areFractions(m_bare.range) &&
                 percentages.high > plainlyPercent)
            m_bareFactor = 100;
    }

    std::optional<double> valueOf(std::string_view label) const
    {
        std::optional<Quantity> quantity = quantityOf(label);
        if (!quantity)
            return std::nullopt;
        if (m_minutesFirst && quantity->clockFields == 2)
            quantity->value /= 60;
        const double factor = quantity->unit.empty() ? m_bareFactor : quantity->unit == "%" ? m_percentFactor : 1;
        // Rounded, so that 37% is exactly what 0.37 is read as.
        if (factor != 1)
            return parseNumber(formatSignificant(quantity->value * factor, 15));
        return valueIn(*quantity, m_unit);
    }

    bool holdsNumbers() const
    {
        std::size_t numbers = 0;
        std::size_t words = 0;
        std::size_t distinctNumbers = 0;
        std::size_t distinctWords = 0;
        m_column.forEachPresent([&](std::string_view label, std::size_t count) {
            const bool fits = m_evidence.words == 0 || valueOf(label) || isInfinity(label);
            (fits ? numbers : words) += count;
            ++(fits ? distinctNumbers : distinctWords);
            return true;
        });
        if (numbers == 0)
            return words == 0 && m_column.raw.labels.size() <= 1;
        // A few sizes such as "36 months" or ">50K" are labels, unless the table is too short for them to repeat.
        const bool measured =
            m_evidence.words == 0 || m_main.clock || (distinctNumbers > 3 && distinctNumbers * 3 > numbers * 2);
        // One word such as "unknown" may stand for a good part of a measurement.
        const bool placeholder = distinctWords <= 2 && distinctNumbers >= 2 * manyDistinctNumbers;
        return (words == 0 && measured) || placeholder || m_evidence.ticks.showsTicks() ||
               (distinctNumbers >= manyDistinctNumbers && areFewStrays(words, numbers));
    }

    void report()
    {
        TypedColumn& typed = m_column.typed;
        const bool sure = m_rules.decimalIs != Certainty::Guessed;
        const bool mixed = m_evidence.pointOnly > 0 && m_evidence.commaOnly > 0;
        const bool unproven = m_evidence.pointOnly + m_evidence.commaOnly == 0 &&
                              m_rules.decimalIs != Certainty::Trained &&
                              (!sure || (m_decimal == ',' && m_evidence.ambiguous.find(',') == std::string::npos));
        if (m_rules.decimalIs != Certainty::Given && (mixed || unproven))
            typed.ambiguous = m_evidence.ambiguous;
        typed.decimal = m_decimal;
        typed.fraction = m_bareFactor != 1 ? shownCell(m_bare.example) : "";
        if (m_rules.trained == nullptr) {
            typed.withUnit = m_unit == "%" ? "" : shownCell(m_main.example);
            typed.limit = m_limit;
        }

        ColumnReading& reading = m_column.reading;
        if (m_evidence.hasMarks() || m_rules.decimalIs >= Certainty::Shown)
            reading.decimal = m_decimal == ',' ? "comma" : "point";
        reading.grouped = m_evidence.ambiguous.find(m_decimal == ',' ? '.' : ',') != std::string::npos;
        reading.unit = m_unit;
        reading.minutesFirst = m_minutesFirst;
    }

    LabelTyping& m_column;
    const ColumnRules& m_rules;
    const ColumnReading* m_trained;
    NumberEvidence m_evidence;
    char m_decimal = '.';
    std::string m_unit;
    UnitUse m_main;
    UnitUse m_bare;
    std::string m_limit;
    bool m_minutesFirst = false;
    /// These bring fractions and percentages to one scale.
    double m_percentFactor = 1;
    double m_bareFactor = 1;
};

} // namespace

bool takeNumbers(LabelTyping& column)
{
    return NumberTyper(column).run();
}

} // namespace thymus
