#include "core/learners/hybrid/similar_rows_term.h"

#include "core/base/json_lists.h"
#include "core/base/text.h"
#include "core/learners/bayes/bayes_model.h"
#include "core/learners/hybrid/ridge_kernel.h"

#include <map>

namespace thymus {

SimilarRowsTerm::SimilarRowsTerm(StoredRows rows, std::vector<Metric> metrics, std::vector<double> constant)
    : Term({}), m_rows(std::move(rows)), m_metrics(std::move(metrics)), m_constant(std::move(constant))
{
}

std::string SimilarRowsTerm::name(const Schema& /*schema*/) const
{
    return phrase("Similar rows");
}

void SimilarRowsTerm::addEvidence(const DataView& rows, double weight, std::span<double> scores) const
{
    const EncodedRows points = encoded(rows);
    for (std::size_t cell = 0; cell < rows.rowCount() * m_constant.size(); ++cell)
        scores[cell] += weight * m_constant[cell % m_constant.size()];
    for (const Metric& metric : m_metrics)
        metric.regions.addScores(points, metric.sums, weight, scores);
}

void SimilarRowsTerm::addSimilarRows(const DataView& row, double weight, std::vector<SimilarRow>& found) const
{
    std::map<RowIndex, SimilarRow> met;
    for (const Metric& metric : m_metrics) {
        const Regions& regions = metric.regions;
        regions.visit(encoded(row), [&](std::size_t /*row*/, std::size_t region, std::span<const float> squares) {
            const std::span<const RowIndex> members = regions.members(region);
            std::vector<float> similarities(squares.size());
            for (const KernelSum& sum : metric.sums) {
                similaritiesOf(squares.data(), squares.size(), sum.kernel.rate, sum.kernel.laplace,
                               similarities.data());
                for (std::size_t place = 0; place < members.size(); ++place) {
                    SimilarRow& similar = met[members[place]];
                    // On one scale for all kernels; the last way to measure distance that meets the row sets it.
                    similar.similarity = std::exp(-std::sqrt(squares[place] / regions.meanSquaredDistance()));
                    similar.evidence.resize(m_constant.size());
                    const float* coefficients = &sum.coefficients[regions.firstSlot(region) + place];
                    for (std::size_t c = 0; c < m_constant.size(); ++c)
                        similar.evidence[c] += weight * similarities[place] * coefficients[c * regions.slotCount()];
                }
            }
        });
    }
    for (auto& [place, similar] : met)
        found.push_back({m_rows.sources[place], m_rows.labels[place], similar.similarity, std::move(similar.evidence)});
}

Json SimilarRowsTerm::state() const
{
    const auto sumJson = [](const KernelSum& sum) {
        return Json{
            {"laplace", sum.kernel.laplace}, {"rate", sum.kernel.rate}, {"coefficients", packed(sum.coefficients)}};
    };
    const auto metricJson = [&](const Metric& metric) {
        return Json{{"regions", metric.regions.state()}, {"sums", listOf(metric.sums, sumJson)}};
    };
    return {{"density", "similar-rows"},
            {"used", m_rows.used},
            {"encoder", m_rows.encoder.toJson()},
            {"rows", m_rows.cells.toJson()},
            {"labels", packed(m_rows.labels)},
            {"sources", packed(m_rows.sources)},
            {"constant", m_constant},
            {"metrics", listOf(m_metrics, metricJson)}};
}

TermPtr SimilarRowsTerm::fromJson(const Json& state, const Schema& schema)
{
    std::vector<std::size_t> used =
        fromList(state.at("used"), [&](const Json& index) { return storedIndex(index, schema.predictors.size()); });
    Schema narrowed = schema;
    narrowed.predictors.clear();
    for (const std::size_t predictor : used)
        narrowed.predictors.push_back(schema.predictors[predictor]);
    Encoder encoder = Encoder::fromJson(state.at("encoder"), narrowed);
    EncodedRows cells = EncodedRows::fromJson(state.at("rows"), encoder.shape());
    StoredRows rows{std::move(used), std::move(encoder), std::move(cells), unpacked<Code>(state.at("labels")),
                    unpacked<RowIndex>(state.at("sources"))};
    const std::size_t classes = schema.classCount();
    requireStored(!rows.labels.empty() && rows.labels.size() == rows.cells.rowCount() &&
                      rows.sources.size() == rows.labels.size() && std::ranges::min(rows.labels) >= 0 &&
                      std::cmp_less(std::ranges::max(rows.labels), classes),
                  "stored rows");

    std::vector<Metric> metrics = fromList(state.at("metrics"), [&](const Json& stored) {
        Metric metric{Regions(stored.at("regions"), rows.cells), {}};
        for (const Json& sum : stored.at("sums")) {
            const double rate = sum.at("rate").get<double>();
            requireStored(rate > 0 && rate < 1e9, "kernel");
            metric.sums.push_back({{sum.at("laplace").get<bool>(), static_cast<float>(rate)},
                                   storedFloats(sum.at("coefficients"), classes * metric.regions.slotCount())});
        }
        return metric;
    });
    return std::make_shared<SimilarRowsTerm>(std::move(rows), std::move(metrics),
                                             storedScores(state.at("constant"), classes));
}

} // namespace thymus
