#include "core/learners/pipeline.h"

#include "core/base/text.h"
#include "core/filters/preparation.h"
#include "core/learners/catalogue.h"
#include "core/learners/text/text_input.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

class PipelineModel : public Model {
public:
    PipelineModel(FittedPreparation preparation, ModelPtr model)
        : m_preparation(std::move(preparation)), m_model(std::move(model))
    {
    }

    void logScores(const DataView& rows, std::span<double> scores) const override
    {
        m_model->logScores(m_preparation.apply(rows), scores);
    }

    std::size_t batchRows() const override { return m_model->batchRows(); }
    std::optional<std::vector<std::size_t>> predictorsRead() const override { return m_preparation.predictorsRead(); }

    std::optional<Explanation> explain(const DataView& rows, std::size_t row) const override
    {
        const DataView raw = rows.slice(row, row + 1);
        const DataView prepared = m_preparation.apply(raw);
        std::optional<Explanation> explanation = m_model->explain(prepared, 0);
        if (!explanation)
            return explanation;
        for (Contribution& part : explanation->contributions) {
            const std::vector<std::size_t> used = std::exchange(part.predictors, rawPredictors(part.predictors));
            // A word that became a column speaks under its own name, not as the whole text.
            if (part.words.empty() &&
                std::ranges::any_of(part.predictors,
                                    [&](std::size_t raw) { return rows.schema().predictors[raw]->isText(); }) &&
                !prepared.schema().predictors[used.front()]->isSparse())
                part.predictors.clear();
            for (const std::size_t predictor : used)
                roundComputedNumber(part.value, raw, prepared, predictor);
            if (used.size() != 1 || part.predictors.size() != 1)
                continue;
            const std::string original = rows.predictor(part.predictors.front()).cellText(row);
            if (original != prepared.predictor(used.front()).cellText(0))
                part.value = (original.empty() ? phrase("missing") : original) + " → " + part.value;
        }
        return explanation;
    }

    bool visitLines(const DataView& rows, const LineVisitor& visit) const override
    {
        if (std::ranges::any_of(rows.schema().predictors, &Attribute::isText))
            return false;
        const DataView prepared = m_preparation.apply(rows);
        for (std::size_t predictor = 0; predictor < prepared.predictorCount(); ++predictor) {
            if (rawPredictors({predictor}).empty())
                return false;
        }
        return m_model->visitLines(prepared, [&](std::span<const std::size_t> used, const Matrix& evidence) {
            visit(rawPredictors({used.begin(), used.end()}), evidence);
        });
    }

    ModelSummary summary() const override
    {
        ModelSummary summary = m_model->summary();
        for (TermWeight& term : summary.weights)
            term.predictors = rawPredictors(term.predictors);
        summary.selection = m_preparation.ranking();
        return summary;
    }

    std::vector<SimilarRow> similarRows(const DataView& rows, std::size_t row) const override
    {
        return m_model->similarRows(m_preparation.apply(rows.slice(row, row + 1)), 0);
    }

    std::shared_ptr<const ProbabilityTables> probabilityTables() const override { return m_model->probabilityTables(); }

    ModelPtr withUnitWeights() const override
    {
        ModelPtr plain = m_model->withUnitWeights();
        return plain ? std::make_shared<PipelineModel>(m_preparation, std::move(plain)) : nullptr;
    }

    bool describe(ModelFormulas& formulas) const override
    {
        m_preparation.describe(formulas);
        return m_model->describe(formulas);
    }

    std::string kind() const override { return "pipeline"; }
    Json state() const override { return {{"filters", m_preparation.toJson()}, {"model", saveModel(*m_model)}}; }

private:
    /// None if a column mixes several, as a principal component does: its term belongs to no raw predictor.
    std::vector<std::size_t> rawPredictors(std::vector<std::size_t> predictors) const
    {
        for (std::size_t& predictor : predictors) {
            const std::vector<std::size_t> sources = m_preparation.sourcesOf(predictor);
            if (sources.size() != 1)
                return {};
            predictor = sources.front();
        }
        return predictors;
    }

    /// A number that a step worked out has 17 digits, which nobody wants to read.
    void roundComputedNumber(std::string& text, const DataView& raw, const DataView& prepared,
                             std::size_t predictor) const
    {
        const ColumnView cell = prepared.predictor(predictor);
        if (cell.attribute().type != ColumnType::Numeric || cell.isMissing(0))
            return;
        const std::string whole = cell.cellText(0);
        constexpr std::size_t longestKept = 9;
        const std::size_t place = whole.size() > longestKept ? text.find(whole) : std::string::npos;
        if (place != std::string::npos &&
            whole != raw.predictor(m_preparation.sourcesOf(predictor).front()).cellText(0))
            text.replace(place, whole.size(), formatSignificant(cell.number(0), 6));
    }

    FittedPreparation m_preparation;
    ModelPtr m_model;
};

class Pipeline : public Learner {
public:
    Pipeline(Preparation steps, const Spec& learner)
        : m_steps(std::move(steps)), m_learner(makeLearner(learner)), m_text(learnerEntry(learner.id).capabilities.text)
    {
    }

    ModelPtr fit(const DataView& training, const RunContext& context) const override
    {
        const bool hasText =
            m_text != TextInput::Unused && std::ranges::any_of(training.schema().predictors, &Attribute::isText);
        if (m_steps.empty() && !hasText)
            return m_learner->fit(training, context);
        DataView prepared = training;
        FittedPreparation preparation = FittedPreparation::fit(m_steps, prepared, context);
        if (hasText)
            prepareText(m_text, preparation, prepared, context);
        return std::make_shared<PipelineModel>(std::move(preparation), m_learner->fit(prepared, context));
    }

    bool learnsFromUnlabelledRows() const override { return m_learner->learnsFromUnlabelledRows(); }

private:
    Preparation m_steps;
    LearnerPtr m_learner;
    TextInput m_text;
};

} // namespace

LearnerPtr makePipeline(const Preparation& preparation, const Spec& learner)
{
    checkPreparation(preparation);
    return std::make_shared<Pipeline>(preparation, learner);
}

void addPipeline(Catalogue& catalogue)
{
    catalogue.loaders["pipeline"] = [](const Json& state, std::shared_ptr<const Schema> schema) {
        FittedPreparation preparation = FittedPreparation::fromJson(state.at("filters"), schema);
        return std::make_shared<PipelineModel>(std::move(preparation), loadModel(state.at("model"), schema));
    };
}

} // namespace thymus
