#include "core/filters/word_columns.h"

#include "core/base/json_lists.h"
#include "core/base/text.h"
#include "core/data/table_limits.h"
#include "core/formula/model_formulas.h"
#include "core/text/feature_ranking.h"

#include <algorithm>
#include <unordered_map>

namespace thymus {
namespace {

struct ChosenWords {
    std::vector<FeatureId> features;
    bool numeric = false;
};

class WordColumns : public FittedFilter {
public:
    WordColumns(std::map<std::size_t, ChosenWords> chosen, const Schema& schema) : m_chosen(std::move(chosen))
    {
        for (std::size_t predictor = 0; predictor < schema.predictors.size(); ++predictor) {
            const auto words = m_chosen.find(predictor);
            if (words == m_chosen.end()) {
                m_sources.push_back(predictor);
                m_outputs.emplace_back();
                continue;
            }
            for (const FeatureId feature : words->second.features) {
                Attribute attribute{wordColumnName(*schema.predictors[predictor], feature)};
                if (!words->second.numeric)
                    attribute = {attribute.name, ColumnType::Nominal, {phrase("no"), phrase("yes")}, true};
                m_places[predictor].emplace(feature, m_sources.size());
                m_sources.push_back(predictor);
                m_outputs.push_back(std::make_shared<const Attribute>(std::move(attribute)));
            }
        }
    }

    DataView apply(const DataView& rows) const override
    {
        std::vector<ColumnPtr> columns(m_sources.size());
        for (const auto& [predictor, places] : m_places) {
            if (m_chosen.at(predictor).numeric)
                spread<double>(rows.predictor(predictor), places, missingNumber, columns);
            else
                spread<Code>(rows.predictor(predictor), places, missingCode, columns);
        }
        return rows.selectPredictors(m_sources).withPredictors(columns);
    }

    void describe(ModelFormulas& formulas) const override
    {
        FormulaGraph& graph = formulas.graph();
        formulas.select(m_sources);
        for (const auto& [predictor, words] : m_chosen) {
            for (const FeatureId feature : words.features) {
                const std::size_t output = m_places.at(predictor).at(feature);
                const std::string& name = m_outputs[output]->name;
                PredictorFormula& column = formulas.predictors[output];
                const Formula value = graph.apply(Operation::WordValue, {column.value}, feature);
                const Formula found = ifElse(compared(Operation::AtMost, value, 0), 0, graph.constant(1));
                const Formula number = ifElse(column.missing, graph.apply(Operation::Missing, {}), value);
                column =
                    words.numeric
                        ? PredictorFormula::ofNumber(name, number.named(name))
                        : PredictorFormula{name, {ifElse(column.missing, 2, found).named(name), {0, 1, missingCode}}};
            }
        }
    }

    std::vector<std::size_t> sourcesOf(std::size_t output) const override { return {m_sources[output]}; }
    std::string kind() const override { return "word columns"; }

    Json state() const override
    {
        Json list = Json::array();
        for (const auto& [predictor, words] : m_chosen)
            list.push_back({{"predictor", predictor}, {"features", words.features}, {"numeric", words.numeric}});
        return {{"columns", std::move(list)}};
    }

private:
    /// From a feature to its output.
    using Places = std::unordered_map<FeatureId, std::size_t>;

    template <class Cell>
    void spread(const ColumnView& sparse, const Places& places, Cell missing, std::vector<ColumnPtr>& columns) const
    {
        Buffer<Cell> absent(sparse.size());
        for (std::size_t row = 0; row < absent.size(); ++row)
            absent[row] = sparse.isMissing(row) ? missing : 0;
        std::vector<Buffer<Cell>> cells(columns.size());
        for (const auto& [feature, output] : places)
            cells[output] = absent;
        for (std::size_t row = 0; row < absent.size(); ++row) {
            const SparseRow text = sparseRow(sparse, row);
            for (std::size_t place = 0; place < text.size(); ++place) {
                if (const auto found = places.find(text.features[place]); found != places.end())
                    cells[found->second][row] = std::is_integral_v<Cell> ? 1 : static_cast<Cell>(text.value(place));
            }
        }
        for (const auto& [feature, output] : places)
            columns[output] = std::make_shared<const Column>(m_outputs[output], std::move(cells[output]));
    }

    // Both by predictor.
    std::map<std::size_t, ChosenWords> m_chosen;
    std::map<std::size_t, Places> m_places;
    std::vector<std::size_t> m_sources;
    /// Null for a column that passes through.
    std::vector<std::shared_ptr<const Attribute>> m_outputs;
};

} // namespace

FittedFilterPtr fitWordColumns(const DataView& training, std::size_t mostColumns, const RunContext& context)
{
    std::map<std::size_t, ChosenWords> chosen;
    for (std::size_t predictor = 0; predictor < training.predictorCount(); ++predictor) {
        const ColumnView cells = training.predictor(predictor);
        if (!cells.attribute().isSparse())
            continue;
        context.throwIfStopped();
        std::vector<FeatureId> features = featuresByDependence([&](std::size_t row) { return sparseRow(cells, row); },
                                                               featureCount(cells.attribute()), training, false);
        features.resize(std::min(features.size(), mostColumns));
        chosen[predictor] = {std::move(features), !cells.column().sparse().values.empty()};
    }
    return chosen.empty() ? nullptr : std::make_shared<WordColumns>(std::move(chosen), training.schema());
}

FittedFilterPtr loadWordColumns(const Json& state, const Schema& schema)
{
    std::map<std::size_t, ChosenWords> chosen;
    for (const Json& stored : state.at("columns")) {
        const std::size_t predictor = storedIndex(stored.at("predictor"), schema.predictors.size());
        const Attribute& attribute = *schema.predictors[predictor];
        requireStored(attribute.isSparse() && stored.at("features").size() <= maxTableColumns, "columns of words");
        const auto readFeature = [&](const Json& json) {
            return static_cast<FeatureId>(storedIndex(json, featureCount(attribute)));
        };
        std::vector<FeatureId> features = fromList(stored.at("features"), readFeature);
        chosen[predictor] = {features, stored.at("numeric").get<bool>()};
        std::ranges::sort(features);
        requireStored(std::ranges::adjacent_find(features) == features.end(), "columns of words");
    }
    return std::make_shared<WordColumns>(std::move(chosen), schema);
}

} // namespace thymus
