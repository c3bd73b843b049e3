#include "core/learners/logistic/logistic_model.h"

#include "core/base/json_lists.h"
#include "core/learners/logistic/odds_ratios.h"
#include "core/learners/text/feature_term.h"

namespace thymus {

LogisticModel::LogisticModel(Encoder encoder, LogisticTables tables, std::shared_ptr<const Schema> schema)
    : m_encoder(std::move(encoder)),
      m_tables(std::move(tables)),
      m_schema(std::move(schema)),
      m_labelMeans(m_encoder.parts().size(), m_schema->classCount()),
      m_prior(m_tables.coefficients.begin(), m_tables.coefficients.begin() + std::ssize(m_schema->classes()))
{
    for (std::size_t index = 0; index < m_labelMeans.rows(); ++index) {
        const Encoder::Part& part = m_encoder.parts()[index];
        for (std::size_t c = 0; c < m_prior.size() && !part.labels.empty(); ++c) {
            const std::span<const double> shares = std::span(part.shares).last(part.width);
            for (std::size_t place = 0; place < part.width; ++place)
                m_labelMeans(index, c) += shares[place] * coefficientsOf(part.first + place)[c];
            m_prior[c] += m_labelMeans(index, c);
        }
    }
}

ModelPtr LogisticModel::load(const Json& state, const std::shared_ptr<const Schema>& schema)
{
    Encoder encoder = Encoder::fromJson(state.at("encoder"), *schema);
    const std::size_t count = (1 + encoder.shape().width()) * schema->classCount();
    const auto storedClass = [&](const Json& label) {
        return static_cast<Code>(storedIndex(label, schema->classCount()));
    };
    LogisticTables tables{storedFloats(state.at("coefficients"), count, unboundedError),
                          state.contains("errors") ? storedFloats(state.at("errors"), count, unboundedError)
                                                   : std::vector<float>(),
                          fromList(state.at("classes"), storedClass)};
    requireStored(!tables.classes.empty() && tables.classes.size() <= schema->classCount(), "classes");
    return std::make_shared<LogisticModel>(std::move(encoder), std::move(tables), schema);
}

void LogisticModel::addEvidence(std::size_t part, const DataView& rows, std::span<double> scores) const
{
    const Encoder::Part& encoded = m_encoder.parts()[part];
    const std::size_t classes = m_prior.size();
    m_encoder.visit(encoded, rows, [&](std::size_t row, std::size_t feature, double value) {
        const float* coefficients = coefficientsOf(feature);
        for (std::size_t c = 0; c < classes; ++c)
            scores[row * classes + c] += value * coefficients[c];
    });
    const ColumnView cells = rows.predictor(encoded.predictor);
    for (std::size_t row = 0; row < cells.size() && !encoded.labels.empty() && !cells.attribute().absent; ++row) {
        const bool known = cells.code(row) == encoded.labels.front() || encoded.placeOf(cells.code(row)) >= 0;
        for (std::size_t c = 0; c < classes && known; ++c)
            scores[row * classes + c] -= m_labelMeans(part, c);
    }
}

void LogisticModel::logScores(const DataView& rows, std::span<double> scores) const
{
    for (std::size_t row = 0; row < rows.rowCount(); ++row)
        std::ranges::copy(m_prior, &scores[row * m_prior.size()]);
    for (std::size_t part = 0; part < m_encoder.parts().size(); ++part)
        addEvidence(part, rows, scores);
}

std::optional<Explanation> LogisticModel::explain(const DataView& rows, std::size_t row) const
{
    Explanation explanation{m_prior, {}};
    for (std::size_t part = 0; part < m_encoder.parts().size(); ++part) {
        const std::size_t predictor = m_encoder.parts()[part].predictor;
        const ColumnView cells = rows.predictor(predictor);
        std::vector<double> evidence(m_prior.size());
        addEvidence(part, rows.slice(row, row + 1), evidence);
        explanation.contributions.push_back({.name = cells.attribute().name,
                                             .value = cells.cellText(row),
                                             .predictors = {predictor},
                                             .evidence = std::move(evidence)});
        if (cells.attribute().isSparse()) {
            const SparseRow text = sparseRow(cells, row);
            const double scale = Encoder::unitScale(text);
            explanation.contributions.back().words =
                evidenceByWord(cells, row, m_prior.size(), [&](std::size_t place, std::size_t c) {
                    return scale * text.value(place) *
                           coefficientsOf(m_encoder.parts()[part].first + text.features[place])[c];
                });
        }
    }
    return explanation;
}

ModelSummary LogisticModel::summary() const
{
    return summaryWithOddsRatios(m_encoder, m_tables, *m_schema);
}

Json LogisticModel::state() const
{
    Json json{{"encoder", m_encoder.toJson()},
              {"coefficients", packed(m_tables.coefficients)},
              {"classes", m_tables.classes}};
    if (!m_tables.errors.empty())
        json["errors"] = packed(m_tables.errors);
    return json;
}

} // namespace thymus
