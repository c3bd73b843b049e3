#include "core/data/labels.h"
#include "core/data/sentence_guess.h"
#include "core/data/table_limits.h"
#include "core/io/columns/label_typing.h"
#include "core/io/columns/quantities.h"
#include "core/io/columns/spellings.h"
#include "core/io/text/typed_cells.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace thymus {
namespace {

/// Identifiers, names and sentences: too few of the values repeat to learn from.
bool isFreeText(std::size_t distinct, std::size_t present, std::size_t spaces)
{
    const bool sentences = spaces >= 4 * distinct;
    return (present >= 20 && distinct * 10 >= present * 9) ||
           (distinct * 2 > present && (distinct > 100 || (sentences && distinct >= 5)));
}

/// Such as messages that were forwarded often: they repeat, but are too many to be categories.
bool holdsRepeatedSentences(const Attribute& attribute, std::size_t present)
{
    const std::size_t distinct = attribute.labels.size();
    const bool many = distinct > maxTableClasses || (distinct > 100 && distinct * 5 > present) ||
                      (distinct >= 10 && distinct * 2 > present);
    return many && isWrittenAsSentences(attribute.labels);
}

bool isMissingWord(const LabelTyping& column, std::string_view label)
{
    return column.isGivenAsMissing(label) ||
           (!column.rules.fromArff && isMissingLabel(label) && std::ranges::count(column.rules.notMissing, label) == 0);
}

std::string labelOfCell(const ColumnRules& rules, std::string_view cell)
{
    if (isTypedCell(cell) && rules.trained != nullptr && rules.trainedReading() == nullptr)
        return std::string(shownCell(storedSheetValue(cell)));
    return std::string(rules.fromArff ? cell : shownCell(cell));
}

/// Leads each of `spellings` to the commonest cell with the same key. Those that are `missingCode` stay so.
void mergeByKey(const LabelSet& labels, std::vector<Code>& spellings,
                const std::function<std::string(std::string_view)>& keyOf)
{
    std::unordered_map<std::string, Code> commonest;
    std::vector<const Code*> leaders(spellings.size(), &missingCode);
    for (const Code code : spellings) {
        if (code == missingCode)
            continue;
        Code& leader = commonest.try_emplace(keyOf(labels.label(code)), code).first->second;
        // Of equally common ones the first in the alphabet, so that the rows' order does not matter.
        if (std::pair(labels.count(code), labels.label(leader)) > std::pair(labels.count(leader), labels.label(code)))
            leader = code;
        leaders[code] = &leader;
    }
    std::ranges::transform(leaders, spellings.begin(), [](const Code* leader) { return *leader; });
}

/// The first pair of spellings that `merged` joins and `apart` does not, the leading one first.
std::vector<std::string> firstMerger(const LabelSet& labels, std::span<const Code> apart, std::span<const Code> merged)
{
    for (Code code = 0; code < std::ssize(apart); ++code) {
        if (apart[code] != code || merged[code] == code)
            continue;
        const std::string leader(shownCell(labels.label(merged[code])));
        if (const std::string other(shownCell(labels.label(code))); other != leader)
            return {leader, other};
    }
    return {};
}

/// For each distinct cell, the one whose spelling it takes; `missingCode` for those that mean missing.
std::vector<Code> commonestSpellings(LabelTyping& column, std::optional<ColumnType> type)
{
    const LabelSet& labels = column.raw.labels;
    const ColumnRules& rules = column.rules;
    std::vector<Code> own(labels.size(), missingCode);
    bool hasTypedCells = false;
    for (std::size_t code = 0; code < own.size(); ++code) {
        if (isMissingWord(column, labels.label(code)))
            column.typed.markers.emplace(shownCell(labels.label(code)));
        else
            own[code] = static_cast<Code>(code);
        hasTypedCells = hasTypedCells || isTypedCell(labels.label(code));
    }
    std::vector<Code> spellings = own;
    const bool categories = type != ColumnType::Text && !isFreeText(labels.size(), column.raw.codes.size(), 0);
    if (rules.merge == ColumnRules::Merge::All) {
        mergeByKey(labels, spellings, [](std::string_view cell) { return wordKey(shownCell(cell)); });
    } else if (rules.merge == ColumnRules::Merge::Words && categories) {
        mergeByKey(labels, spellings, [](std::string_view cell) { return labelKey(shownCell(cell)); });
        column.typed.merged = firstMerger(labels, own, spellings);
        mergeByKey(labels, own, [](std::string_view cell) { return wordKey(shownCell(cell)); });
        column.typed.twins = firstMerger(labels, spellings, own);
    } else if (hasTypedCells) {
        mergeByKey(labels, spellings, [&](std::string_view cell) { return labelOfCell(rules, cell); });
    }
    return spellings;
}

} // namespace

void takeWords(LabelTyping& column, std::optional<ColumnType> type)
{
    const LabelSet& labels = column.raw.labels;
    const ColumnRules& rules = column.rules;
    const std::vector<Code> spellings = commonestSpellings(column, type);
    Attribute attribute{rules.attribute.name};
    std::vector<Code> places(spellings.size(), missingCode);
    std::size_t present = 0;
    std::size_t spaces = 0;
    for (Code code = 0; code < std::ssize(spellings); ++code) {
        present += spellings[code] == missingCode ? 0 : labels.count(code);
        if (spellings[code] != code)
            continue;
        places[code] = static_cast<Code>(attribute.labels.size());
        const std::string& label = attribute.labels.emplace_back(labelOfCell(rules, labels.label(code)));
        spaces += std::ranges::count(label, ' ');
        if (!rules.fromArff && column.typed.keptMarker.empty() && label.size() > 1 && isMissingNumber(label) &&
            std::ranges::count(rules.notMissing, label) == 0)
            column.typed.keptMarker = label;
    }
    const bool text =
        isFreeText(attribute.labels.size(), present, spaces) || holdsRepeatedSentences(attribute, present);
    attribute.type = type.value_or(text ? ColumnType::Text : ColumnType::Nominal);
    column.context.throwIfStopped();
    const std::vector<Code> sorted =
        attribute.type == ColumnType::Nominal ? sortNaturally(attribute.labels) : std::vector<Code>();
    std::vector<Code> codes(spellings.size(), missingCode);
    for (std::size_t code = 0; code < codes.size(); ++code) {
        if (spellings[code] != missingCode)
            codes[code] = sorted.empty() ? places[spellings[code]] : sorted[places[spellings[code]]];
    }
    column.takeCodes(std::move(attribute), codes);
}

} // namespace thymus
