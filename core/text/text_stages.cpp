#include "core/text/text_stages.h"

#include "core/base/text.h"

#include <algorithm>

namespace thymus {
namespace {

std::vector<std::string> stageRow(const std::string& stage, std::string_view text, const TokenRules& rules, int ngrams)
{
    Tokenizer tokenizer(rules);
    GramFinder finder;
    std::vector<std::string> grams;
    for (const Gram& gram : finder.find(tokenizer.split(text), {.longest = ngrams}))
        grams.emplace_back(gram.name());
    return {stage, joined(grams, " | ")};
}

} // namespace

Table textStages(std::string_view text, const WordOptions& options, const RunContext& context)
{
    Table table{.title = phrase("One text after each stage"),
                .header = {phrase("Stage"), phrase("Result")},
                .rows = {{phrase("Original"), std::string(text)}},
                .textColumns = 2};
    const TokenRules wanted = options.rules(context);
    TokenRules rules{.removePunctuation = false, .foldCase = false};
    table.rows.push_back(stageRow(phrase("Tokenisation"), text, rules, 1));
    const auto addStage = [&](const std::string& stage, auto rule) {
        if (rules.*rule == wanted.*rule)
            return;
        rules.*rule = wanted.*rule;
        table.rows.push_back(stageRow(stage, text, rules, 1));
    };
    addStage(phrase("Links removed"), &TokenRules::removeLinks);
    addStage(phrase("Mentions removed"), &TokenRules::removeMentions);
    addStage(phrase("Punctuation removed"), &TokenRules::removePunctuation);
    addStage(phrase("Case folding"), &TokenRules::foldCase);
    addStage(phrase("Replacements"), &TokenRules::replacements);
    addStage(phrase("Digits removed"), &TokenRules::removeDigits);
    addStage(phrase("Stop words removed"), &TokenRules::stopWords);
    addStage(phrase("Stemming"), &TokenRules::stemmer);
    if (options.ngrams > 1)
        table.rows.push_back(stageRow(phrase("N-grams"), text, rules, options.ngrams));
    return table;
}

Table matrixCorner(const ColumnView& cells, std::size_t firstRow)
{
    constexpr std::size_t shownRows = 3;
    constexpr std::size_t shownFeatures = 30;
    const SparseRow first = sparseRow(cells, firstRow);
    const std::span<const FeatureId> features = first.features.first(std::min(first.size(), shownFeatures));
    Table table{.title = phrase("Part of the document-term matrix"),
                .header = {phrase("Row")},
                .note = phrase("The whole matrix has %1 rows and %2 columns. These columns are words of row %3.",
                               cells.size(), featureCount(cells.attribute()), firstRow + 1)};
    for (const FeatureId feature : features)
        table.header.emplace_back(cells.attribute().features->name(feature));
    for (std::size_t row = firstRow; row < std::min(cells.size(), firstRow + shownRows); ++row) {
        const SparseRow text = sparseRow(cells, row);
        table.rows.push_back({std::to_string(row + 1)});
        for (const FeatureId feature : features) {
            const std::size_t place = std::ranges::find(text.features, feature) - text.features.begin();
            const double value = place < text.size() ? text.value(place) : 0;
            table.rows.back().push_back(formatFixed(value, value == std::floor(value) ? 0 : 4));
        }
    }
    return table;
}

} // namespace thymus
