#include "core/export/exported_column.h"

#include "core/base/names.h"
#include "core/base/text.h"
#include "core/eval/trained_model.h"
#include "core/io/columns/missing_codes.h"
#include "core/io/columns/written_numbers.h"
#include "core/io/edits/column_edits.h"
#include "core/io/edits/edit_recipe.h"
#include "core/io/edits/edit_text.h"
#include "core/io/output/text_escape.h"
#include "core/predict/label_matching.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace thymus {
namespace {

/// SQLite changes the case of English letters only.
std::string looseKeyOf(QString spelling)
{
    for (const std::string& gap : ExportedColumn::looseGaps())
        spelling.remove(QString::fromStdString(gap));
    if (spelling.endsWith('.'))
        spelling.chop(1);
    return asciiLowered(spelling.toStdString());
}

/// A key that leads to two labels leads to none.
template <class Key>
ExportedColumn::Places<Key> withoutSharedKeys(const std::map<Key, std::set<std::size_t>>& keys)
{
    ExportedColumn::Places<Key> places;
    for (const auto& [key, labels] : keys) {
        if (labels.size() == 1)
            places.emplace_back(key, *labels.begin());
    }
    return places;
}

/// The condition that a number is a code for missing: one that was given, or nines far outside the training range.
Formula isMissingCode(Formula number, const ExportedColumn& column)
{
    FormulaGraph& graph = number.graph();
    const auto numbersOf = [&](const std::vector<std::string>& words) {
        std::set<double> numbers;
        for (const std::string& word : words) {
            if (const auto found = parsePlainNumber(word, column.decimalMark()); found || parseNumber(word))
                numbers.insert(found ? *found : *parseNumber(word));
        }
        return numbers;
    };
    const std::set<double> kept = numbersOf(column.reading.notMissing);
    std::set<double> codes = numbersOf(column.missingWords);

    std::vector<double> nines{-9};
    constexpr std::size_t exactDigits = 15;
    for (std::size_t whole = 2; whole <= exactDigits && column.attribute.reading; ++whole) {
        for (std::size_t decimals = 0; whole + decimals <= exactDigits; ++decimals) {
            const double size = *parseNumber(std::string(whole, '9').append(".").append(decimals, '9').append("0"));
            nines.insert(nines.end(), {size, -size});
        }
    }
    const NumberRange all{std::ranges::min(nines), std::ranges::max(nines)};
    std::vector<double> far =
        column.attribute.reading ? findMissingCodes(nines, all, column.reading.range) : std::vector<double>();
    if (std::erase(far, -9) > 0 && !kept.contains(-9))
        codes.insert(-9);
    std::vector<Formula> outside;
    const auto firstPositive = std::ranges::upper_bound(far, 0);
    if (firstPositive != far.begin())
        outside.push_back(compared(Operation::AtMost, number, firstPositive[-1]));
    if (firstPositive != far.end())
        outside.push_back(compared(Operation::AtLeast, number, *firstPositive));
    Formula isFarNines =
        graph.combine(Operation::All, {graph.combine(Operation::Any, outside), applied(Operation::IsNines, number)});

    for (const double value : kept)
        isFarNines = graph.combine(Operation::All, {isFarNines, compared(Operation::Differs, number, value)});
    std::vector<Formula> tests;
    tests.reserve(codes.size() + 1);
    for (const double code : codes)
        tests.push_back(compared(Operation::Equal, number, code));
    tests.push_back(isFarNines);
    return graph.combine(Operation::Any, std::move(tests));
}

/// The raw column behind a predictor, and the recodings on the way from it.
struct ColumnOrigin {
    Attribute raw;
    std::vector<TableEdit> recodings = {};
    /// The edit on the way that has no formula.
    std::optional<TableEdit> obstacle = {};

    ColumnPtr recoded(ColumnPtr column) const
    {
        for (const TableEdit& edit : recodings)
            column = recodedColumn(column, edit.subject, edit.value).column;
        return column;
    }
};

ColumnOrigin originOf(const TrainedModel& model, const Attribute& predictor)
{
    ColumnOrigin origin{predictor};
    if (!model.edits)
        return origin;
    std::set<std::string> names{predictor.name};
    for (const AppliedEdit& step : editsBehind(model.edits->steps(), names)) {
        if (step.edit.kind == TableEdit::Kind::Recode)
            origin.recodings.push_back(step.edit);
        else if (step.edit.kind != TableEdit::Kind::Rename)
            return {predictor, {}, step.edit};
    }
    const Schema raw = model.edits->rawSchema(*model.schema);
    const auto source = std::ranges::find(raw.predictors, *names.begin(), &Attribute::name);
    if (source != raw.predictors.end() && !origin.recodings.empty())
        origin.raw = **source;
    origin.raw.name = *names.begin();
    const auto keepsNumbers = [&](const TableEdit& edit) {
        return parseTypedValue(predictor.type, edit.value).has_value();
    };
    const bool fits = predictor.isNominal() ? origin.raw.isNominal() || origin.raw.type == ColumnType::Numeric
                                            : predictor.isNumeric() && origin.raw.type == predictor.type &&
                                                  std::ranges::all_of(origin.recodings, keepsNumbers);
    if (!origin.recodings.empty() && !fits)
        return {predictor, {}, origin.recodings.front()};
    return origin;
}

/// Each cell's code among the predictor's labels.
std::vector<Code> codesAmong(const Attribute& predictor, const ColumnPtr& cells)
{
    const ColumnPtr labels = convertedColumn(cells, ColumnType::Nominal);
    const NameIndex known(predictor.labels, labelMatchKeyOf(predictor));
    std::vector<Code> codes(labels->size(), missingCode);
    for (std::size_t row = 0; row < codes.size(); ++row) {
        if (labels->isMissing(row))
            continue;
        const std::optional<std::size_t> place = known.find(labels->cellText(row));
        codes[row] = place ? static_cast<Code>(*place) : unseenCode;
    }
    return codes;
}

PredictorFormula labelsFromLabels(Formula place, const ColumnOrigin& origin, const Attribute& predictor)
{
    Buffer<Code> cells(origin.raw.labels.size() + 1);
    std::iota(cells.begin(), cells.end(), 0);
    cells.back() = missingCode;
    std::vector<Code> codes = codesAmong(predictor, origin.recoded(std::make_shared<Column>(origin.raw, cells)));
    codes.push_back(unseenCode);
    return {predictor.name, {place, std::move(codes)}};
}

/// Applies the recodings to each number that they or the model name, and asks which of those the cell holds.
PredictorFormula fromNumbers(Formula number, const ColumnOrigin& origin, const Attribute& predictor)
{
    std::vector<std::string> named = predictor.labels;
    for (const TableEdit& edit : origin.recodings)
        named.push_back(edit.subject);
    Buffer<double> cells{missingNumber};
    for (const std::string& text : named) {
        if (const auto value = parseTypedValue(origin.raw.type, text); value && !std::isnan(*value))
            cells.push_back(*value);
    }
    FormulaGraph& graph = number.graph();
    const ColumnPtr recoded = origin.recoded(std::make_shared<Column>(origin.raw, cells));
    Formula result = predictor.isNumeric() ? number : graph.constant(static_cast<double>(cells.size()));
    for (std::size_t row = 0; row < cells.size() && !origin.recodings.empty(); ++row) {
        const double value = predictor.isNumeric() ? recoded->numbers()[row] : static_cast<double>(row);
        result =
            ifElse(row == 0 ? applied(Operation::IsMissing, number) : compared(Operation::Equal, number, cells[row]),
                   std::isnan(value) ? graph.apply(Operation::Missing, {}) : graph.constant(value), result);
    }
    result.named(phrase("%1 recoded", predictor.name));
    if (predictor.isNumeric())
        return PredictorFormula::ofNumber(predictor.name, result);
    std::vector<Code> codes = codesAmong(predictor, recoded);
    codes.push_back(unseenCode);
    return {predictor.name, {result, std::move(codes)}};
}

} // namespace

ExportedColumn::ExportedColumn(Attribute given, const std::vector<std::string>& missingMarkers)
    : attribute(std::move(given)), reading(attribute.reading ? *attribute.reading : ColumnReading())
{
    std::set<std::string> words(spreadsheetErrors().begin(), spreadsheetErrors().end());
    words.insert("?");
    for (const std::string& kept : reading.notMissing)
        words.erase(kept);
    words.insert(reading.missing.begin(), reading.missing.end());
    words.insert(missingMarkers.begin(), missingMarkers.end());
    words.erase("");
    if (attribute.isNumeric())
        std::erase_if(words,
                      [](const std::string& word) { return word.find_first_of("0123456789") == std::string::npos; });
    missingWords.assign(words.begin(), words.end());
}

ExportedColumn::Places<std::string> ExportedColumn::exactLabels() const
{
    Places<std::string> places;
    for (std::size_t place = 0; place < attribute.labels.size(); ++place) {
        const std::string& label = attribute.labels[place];
        if (!label.empty())
            places.emplace_back(label, place);
        if (std::string guarded = '\'' + label; withoutFormulaGuard(guarded) == label && !label.starts_with('\''))
            places.emplace_back(std::move(guarded), place);
    }
    return places;
}

const std::vector<std::string>& ExportedColumn::looseGaps()
{
    static const std::vector<std::string> gaps{" ", "_", "\u00A0"};
    return gaps;
}

ExportedColumn::Places<std::string> ExportedColumn::looseLabels() const
{
    // 1 2 is not 12.
    static const QRegularExpression spacedDigits(R"(\d[ _]+\d)");
    std::map<std::string, std::set<std::size_t>> keys;
    for (std::size_t place = 0; place < attribute.labels.size(); ++place) {
        const QString label = QString::fromStdString(attribute.labels[place]);
        if (parseNumber(attribute.labels[place]) || label.contains(spacedDigits))
            continue;
        const QString lower = label.toLower();
        for (const QString& spelling : {label, lower, label.toUpper(), QString(lower.left(1).toUpper() + lower.mid(1)),
                                        label.normalized(QString::NormalizationForm_D)})
            keys[looseKeyOf(spelling)].insert(place);
    }
    keys.erase("");
    return withoutSharedKeys(keys);
}

ExportedColumn::Places<double> ExportedColumn::numberLabels() const
{
    std::map<double, std::set<std::size_t>> numbers;
    for (std::size_t place = 0; place < attribute.labels.size(); ++place) {
        if (const std::optional<double> number = numberOfLabel(asciiLowered(attribute.labels[place]));
            number && parseNumber(attribute.labels[place]))
            numbers[*number].insert(place);
    }
    return withoutSharedKeys(numbers);
}

std::string ExportedColumn::numberPattern() const
{
    const std::string decimal = {'[', decimalMark(), ']'};
    const std::string thousands =
        takesThousands() ? std::string("[1-9][0-9]{0,2}(?:[") + thousandsMark() + "][0-9]{3})+|" : "";
    return "[-+]?(?:(?:" + thousands + "[0-9]+)(?:" + decimal + "[0-9]*)?|" + decimal +
           "[0-9]+)(?:[eE][-+]?[0-9]{1,2})?";
}

std::string ExportedColumn::cellPattern() const
{
    std::string unit;
    for (const char byte : reading.unit)
        unit.append(std::string_view(R"(\^$.|?*+()[]{})").find(byte) == std::string_view::npos ? 0 : 1, '\\') += byte;
    const std::string sign = std::string("(?:[") + currencySigns + ']' + (unit.empty() ? "" : '|' + unit) + ")?";
    return "^(?:[<>]=?|[≤≥])? *" + sign + " *(" + numberPattern() + ") *" + sign + '$';
}

std::string ExportedColumn::contentsText() const
{
    if (attribute.isNominal())
        return phrase("one of %1", listedBriefly(attribute.labels, 8));
    if (attribute.isText())
        return phrase("text");
    if (attribute.type == ColumnType::Date)
        return phrase("date");
    return reading.unit.empty() ? phrase("number") : phrase("number in %1", reading.unit);
}

PredictorFormula readPredictor(const TrainedModel& model, std::size_t predictor, FormulaGraph& graph,
                               std::vector<ExportedColumn>& columns)
{
    const Attribute& wanted = *model.schema->predictors[predictor];
    ColumnOrigin origin = originOf(model, wanted);
    if (origin.raw.isNominal() && !origin.recodings.empty()) {
        // A new row may hold a label that only a recoding gave in training.
        const std::vector<std::string> own = origin.raw.labels;
        const NameIndex known(own, labelMatchKeyOf(wanted));
        std::ranges::copy_if(wanted.labels, std::back_inserter(origin.raw.labels),
                             [&](const std::string& label) { return !known.find(label); });
    }
    const Formula cell = graph.add({.operation = Operation::Input,
                                    .index = columns.size(),
                                    .whole = origin.raw.isNominal(),
                                    .name = origin.raw.name});
    ExportedColumn& column = columns.emplace_back(origin.raw, model.missingMarkers);
    if (origin.obstacle) {
        column.refusal =
            phrase("The edit \"%1\" cannot be exported. Save the edited table as a file, train on that file, "
                   "and give the exported model rows that have the same columns.",
                   describeEdit(*origin.obstacle));
    }
    if (origin.raw.isText())
        return {wanted.name, {}, cell, applied(Operation::HasNoText, cell)};
    if (origin.raw.isNominal())
        return labelsFromLabels(cell, origin, wanted);
    if (origin.raw.type == ColumnType::Date)
        return fromNumbers(cell, origin, wanted);
    const Formula number = ifElse(isMissingCode(cell, column), graph.apply(Operation::Missing, {}), cell);
    return fromNumbers(number.named(phrase("%1 without codes", origin.raw.name)), origin, wanted);
}

} // namespace thymus
