#include "core/filters/words.h"

#include "core/base/json_lists.h"
#include "core/base/names.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/formula/model_formulas.h"
#include "core/text/column_grams.h"
#include "core/text/text_limits.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

/// The sparse columns of one text column.
struct FittedText {
    TextRecipe recipe;
    std::vector<std::shared_ptr<const Vocabulary>> vocabularies;
    std::vector<std::shared_ptr<const Attribute>> outputs = {};
    /// The column that it learned from and its table, which also holds the test rows of a fold.
    std::weak_ptr<const Attribute> texts = {};
    std::weak_ptr<const GramTable> table = {};

    void nameOutputs(const std::string& column);
    std::vector<ColumnPtr> columnsOf(const ColumnView& cells) const;
};

void FittedText::nameOutputs(const std::string& column)
{
    for (std::size_t index = 0; index < vocabularies.size(); ++index) {
        const GramKind& kind = recipe.kinds[index];
        const std::string name = vocabularies.size() == 1 ? column
                                 : kind.characters        ? phrase("%1 (character runs)", column)
                                 : kind.shortest > 1      ? phrase("%1 (word pairs)", column)
                                                          : phrase("%1 (words)", column);
        outputs.push_back(std::make_shared<const Attribute>(
            Attribute{.name = name, .type = ColumnType::Sparse, .features = vocabularies[index]}));
    }
}

std::vector<ColumnPtr> FittedText::columnsOf(const ColumnView& cells) const
{
    const Buffer<Code> codes = textCodesOf(cells);
    Buffer<Code> places = codes;
    std::shared_ptr<const GramTable> grams = texts.lock() == cells.column().sharedAttribute() ? table.lock() : nullptr;
    if (!grams) {
        std::vector<std::string_view> rowTexts(cells.size());
        for (std::size_t row = 0; row < rowTexts.size(); ++row)
            rowTexts[row] = textOf(cells, row);
        std::iota(places.begin(), places.end(), 0);
        const auto own = std::make_shared<GramTable>(std::move(rowTexts), recipe, cells.attribute().name);
        own->fill(RunContext());
        grams = own;
    }
    std::vector<ColumnPtr> columns(outputs.size());
    parallelFor(columns.size(), [&](std::size_t kind) {
        SparseCells sparse = vocabularies[kind]->cellsOf(*grams, kind, places);
        sparse.texts = cells.column().sharedAttribute();
        sparse.textCodes = codes;
        columns[kind] = std::make_shared<const Column>(outputs[kind], std::move(sparse));
    });
    return columns;
}

class FittedWords : public FittedFilter {
public:
    FittedWords(std::map<std::size_t, FittedText> texts, const Schema& schema) : m_texts(std::move(texts))
    {
        for (std::size_t predictor = 0; predictor < schema.predictors.size(); ++predictor) {
            if (!m_texts.contains(predictor))
                m_sources.push_back(predictor);
        }
        for (auto& [predictor, text] : m_texts) {
            text.nameOutputs(schema.predictors[predictor]->name);
            m_sources.insert(m_sources.end(), text.outputs.size(), predictor);
        }
    }

    DataView apply(const DataView& rows) const override
    {
        std::vector<ColumnPtr> columns(m_sources.size());
        for (const auto& [predictor, text] : m_texts) {
            std::ranges::copy(text.columnsOf(rows.predictor(predictor)),
                              columns.begin() + (std::ranges::find(m_sources, predictor) - m_sources.begin()));
        }
        return rows.selectPredictors(m_sources).withPredictors(columns);
    }

    void describe(ModelFormulas& formulas) const override
    {
        FormulaGraph& graph = formulas.graph();
        formulas.select(m_sources);
        for (const auto& [predictor, text] : m_texts) {
            const auto outputs =
                formulas.predictors.begin() + (std::ranges::find(m_sources, predictor) - m_sources.begin());
            const auto recipe = std::make_shared<const TextRecipe>(text.recipe);
            Formula tokens;
            for (std::ptrdiff_t kind = 0; kind < std::ssize(text.outputs); ++kind) {
                PredictorFormula& output = outputs[kind];
                const std::size_t source =
                    graph.addWordSource({recipe, static_cast<std::size_t>(kind), text.vocabularies[kind]});
                if (kind == 0)
                    tokens =
                        graph.apply(Operation::Tokens, {output.value}, source).named(phrase("%1 tokens", output.name));
                output.name = text.outputs[kind]->name;
                output.value =
                    graph.apply(Operation::Words, {tokens}, source).named(phrase("%1 features", output.name));
            }
        }
    }

    std::vector<std::size_t> sourcesOf(std::size_t output) const override { return {m_sources[output]}; }
    std::string kind() const override { return "words"; }

    Json state() const override
    {
        Json texts = Json::array();
        for (const auto& [predictor, text] : m_texts) {
            texts.push_back({{"predictor", predictor},
                             {"rules", text.recipe.rules->toJson()},
                             {"counted", text.recipe.counted},
                             {"kinds", listOf(text.recipe.kinds, &GramKind::toJson)}});
            texts.back()["vocabularies"] = listOf(text.vocabularies, &Vocabulary::state);
        }
        return {{"texts", std::move(texts)}};
    }

private:
    /// By predictor.
    std::map<std::size_t, FittedText> m_texts;
    std::vector<std::size_t> m_sources;
};

FittedText fitText(const WordPlan& plan, const DataView& training, std::size_t predictor, const RunContext& context)
{
    const ColumnView cells = training.predictor(predictor);
    TextRecipe recipe{std::make_shared<const TokenRules>(plan.rules), plan.kinds, plan.counted};
    if (textBytesOf(cells) > maxMegabytesForRuns * 1'000'000 && std::erase(recipe.kinds, GramKind::runs()) > 0) {
        context.warn(phrase("\"%1\" has more than %2 MB of text, so its character runs are not used.",
                            cells.attribute().name, maxMegabytesForRuns));
    }
    const std::shared_ptr<const GramTable> table = gramsOfColumn(cells.column(), recipe, context);
    const Buffer<Code> codes = textCodesOf(cells);
    std::vector<std::shared_ptr<const Vocabulary>> vocabularies(recipe.kinds.size());
    parallelFor(vocabularies.size(), [&](std::size_t kind) {
        VocabularyOptions options = plan.vocabulary;
        // Most runs are in one text only, where they add nothing to its words.
        options.leastRows = std::max<std::size_t>(options.leastRows, recipe.kinds[kind].characters ? 2 : 1);
        vocabularies[kind] = std::make_shared<const Vocabulary>(*table, kind, codes, training, options, context);
    });
    return {std::move(recipe), std::move(vocabularies), {}, cells.column().sharedAttribute(), table};
}

/// `planFor` is asked about each text column, and may leave it as it is.
FittedFilterPtr fitTexts(const DataView& training, const std::function<std::optional<WordPlan>(std::size_t)>& planFor,
                         const RunContext& context)
{
    std::map<std::size_t, FittedText> texts;
    for (std::size_t predictor = 0; predictor < training.predictorCount(); ++predictor) {
        if (!training.schema().predictors[predictor]->isText())
            continue;
        if (const std::optional<WordPlan> plan = planFor(predictor))
            texts.emplace(predictor, fitText(*plan, training, predictor, context));
    }
    return texts.empty() ? nullptr : std::make_shared<FittedWords>(std::move(texts), training.schema());
}

} // namespace

WordPlan WordPlan::of(const WordOptions& options, const RunContext& context)
{
    WordPlan plan{options.rules(context),
                  {{.longest = options.ngrams}},
                  options.weighting != WordOptions::Weighting::Presence,
                  {static_cast<std::size_t>(options.top), options.ranking, static_cast<std::size_t>(options.leastTexts),
                   options.weighting == WordOptions::Weighting::TfIdf}};
    if (options.runs)
        plan.kinds.push_back(GramKind::runs());
    return plan;
}

WordOptions wordOptionsFor(const Preparation& preparation, const std::string& column)
{
    for (const Spec& step : preparation) {
        const std::optional<std::string> named = overriddenColumn(step);
        if (step.id == WordOptions::id && named && looseName(*named) == looseName(column))
            return WordOptions::of(step);
    }
    return WordOptions::of(specForAll(preparation, WordOptions::id).value_or(Spec()));
}

FittedFilterPtr fitWords(const StepInput& input)
{
    const std::vector<std::optional<Spec>> specs = specsByPredictor(input, WordOptions::id);
    const auto planFor = [&](std::size_t predictor) -> std::optional<WordPlan> {
        if (!specs[predictor])
            return std::nullopt;
        return WordPlan::of(WordOptions::of(*specs[predictor]), input.context);
    };
    FittedFilterPtr fitted = fitTexts(input.training, planFor, input.context);
    if (!fitted)
        input.context.warn(phrase("The Words step does nothing, because it has no predictor of the type text."));
    return fitted;
}

FittedFilterPtr fitWordPlan(const WordPlan& plan, const DataView& training, const RunContext& context)
{
    return fitTexts(training, [&](std::size_t /*predictor*/) { return plan; }, context);
}

FittedFilterPtr loadWords(const Json& state, const Schema& schema)
{
    std::map<std::size_t, FittedText> texts;
    for (const Json& stored : state.at("texts")) {
        const std::size_t predictor = storedIndex(stored.at("predictor"), schema.predictors.size());
        FittedText text{{std::make_shared<const TokenRules>(TokenRules::fromJson(stored.at("rules"))),
                         fromList(stored.at("kinds"), GramKind::fromJson), stored.at("counted").get<bool>()},
                        {}};
        const std::vector<GramKind>& kinds = text.recipe.kinds;
        requireStored(schema.predictors[predictor]->isText() && !kinds.empty() && kinds.size() <= 3, "text column");
        for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
            text.vocabularies.push_back(
                std::make_shared<const Vocabulary>(stored.at("vocabularies").at(kind), text.recipe.rules, kinds[kind]));
        }
        texts.emplace(predictor, std::move(text));
    }
    return std::make_shared<FittedWords>(std::move(texts), schema);
}

} // namespace thymus
