#include "core/learners/encoding/encoder.h"

#include "core/base/json_lists.h"
#include "core/base/parallel.h"
#include "core/learners/row_weights.h"

#include <numeric>
#include <optional>

namespace thymus {
namespace {

/// With more labels, a distance costs less through the lists of rows that share a label.
constexpr std::size_t maxDenseLabels = 24;
constexpr double leastEncodedSpread = 1e-300;

/// The weighted mean and standard deviation, worked out in multiples of `unit`.
Encoder::Part momentsInUnit(const ColumnView& cells, std::span<const double> weights, double unit)
{
    std::size_t row = 0;
    while (row < cells.size() && cells.isMissing(row))
        ++row;
    if (row == cells.size())
        return {.spread = 0};
    // Differences from one of the values lose no digits to a large mean, and are exactly 0 in a constant column.
    const double scale = 1 / unit;
    const double pivot = cells.number(row) * scale;
    double total = 0;
    double sum = 0;
    double squares = 0;
    for (; row < cells.size(); ++row) {
        if (const double offset = cells.number(row) * scale - pivot; !std::isnan(offset)) {
            total += weights[row];
            sum += weights[row] * offset;
            squares += weights[row] * offset * offset;
        }
    }
    const double mean = sum / total;
    return {.mean = (pivot + mean) * unit, .spread = std::sqrt(squares / total - mean * mean) * unit};
}

std::optional<Encoder::Part> numberPart(const ColumnView& cells, std::span<const double> weights)
{
    Encoder::Part part = momentsInUnit(cells, weights, 1);
    if (!(part.spread > 1e-100 && part.spread < 1e100)) {
        // The squares may have left the range of a double.
        double largest = leastEncodedSpread;
        for (std::size_t row = 0; row < cells.size(); ++row)
            largest = std::fmax(largest, std::abs(cells.number(row)));
        part = momentsInUnit(cells, weights, largest);
    }
    return part.spread >= leastEncodedSpread ? std::optional(part) : std::nullopt;
}

std::optional<Encoder::Part> labelPart(const DataView& training, std::size_t predictor)
{
    const ColumnView cells = training.predictor(predictor);
    std::vector<double> weights = training.labelWeights(predictor);
    weights.push_back(0);
    for (std::size_t row = 0; row < cells.size(); ++row)
        weights.back() += cells.isMissing(row) ? training.weights()[row] : 0;
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    Encoder::Part part;
    for (std::size_t label = 0; label < weights.size(); ++label) {
        if (weights[label] > 0) {
            part.labels.push_back(label + 1 < weights.size() ? static_cast<Code>(label) : missingCode);
            part.shares.push_back(weights[label] / total);
        }
    }
    return part.labels.size() > 1 ? std::optional(part) : std::nullopt;
}

Encoder::Part storedEncoderPart(const Json& json, const Schema& schema)
{
    Encoder::Part part{.predictor = storedIndex(json.at("predictor"), schema.predictors.size())};
    const Attribute& attribute = *schema.predictors[part.predictor];
    if (attribute.isSparse())
        return part;
    if (attribute.isNumeric()) {
        part.mean = json.at("mean").get<double>();
        part.spread = json.at("spread").get<double>();
        requireStored(part.spread >= leastEncodedSpread, "spread");
        return part;
    }
    part.labels = unpacked<Code>(json.at("labels"));
    part.shares = storedNumbers(json.at("shares"), part.labels.size());
    const auto known = [&](Code label) { return label >= missingCode && label < std::ssize(attribute.labels); };
    const auto isShare = [](double share) { return share >= 0 && share <= 1; };
    requireStored(part.labels.size() > 1 && std::ranges::all_of(part.labels, known) &&
                      std::ranges::all_of(part.shares, isShare),
                  "encoded labels");
    return part;
}

} // namespace

Encoder Encoder::fit(const DataView& training, const EncoderOptions& options, const RunContext& context)
{
    context.throwIfStopped();
    std::vector<std::optional<Part>> found(training.predictorCount());
    parallelFor(found.size(), [&](std::size_t predictor) {
        context.throwIfStopped();
        const ColumnView cells = training.predictor(predictor);
        if (cells.attribute().isSparse())
            found[predictor] = featureCount(cells.attribute()) > 0 ? std::optional(Part()) : std::nullopt;
        else
            found[predictor] =
                cells.isNumeric() ? numberPart(cells, training.weights()) : labelPart(training, predictor);
    });
    std::vector<Part> parts;
    for (std::size_t predictor = 0; predictor < found.size(); ++predictor) {
        if (found[predictor])
            parts.emplace_back(std::move(*found[predictor])).predictor = predictor;
    }
    return {std::move(parts), training.schema(), options};
}

Encoder::Encoder(std::vector<Part> parts, const Schema& schema, const EncoderOptions& options)
    : m_parts(std::move(parts)), m_clip(options.clip), m_dropsFirstLabel(options.dropFirstLabel)
{
    for (Part& part : m_parts) {
        // Twice the variance: 1 for a number, nearly 1 for a text, and 1 - sum p^2 for labels.
        m_meanSquaredDistance +=
            2 - 2 * std::inner_product(part.shares.begin(), part.shares.end(), part.shares.begin(), 0.0);
        if (const Attribute& attribute = *schema.predictors[part.predictor]; attribute.isSparse()) {
            part.width = featureCount(attribute);
            part.sparse = true;
            requireStored(part.width > 0, "encoded words");
        } else if (!part.labels.empty()) {
            const std::span<const Code> labels = std::span(part.labels).subspan(m_dropsFirstLabel ? 1 : 0);
            part.width = labels.size();
            part.sparse = labels.size() > maxDenseLabels;
            part.placeOfCode.assign(schema.predictors[part.predictor]->labels.size() - unseenCode, -1);
            for (std::int32_t place = 0; place < std::ssize(labels); ++place)
                part.placeOfCode[labels[place] - unseenCode] = place;
        }
        std::size_t& width = part.sparse ? m_shape.sparseWidth : m_shape.denseWidth;
        part.first = width;
        width += part.width;
        m_shape.sparsePredictors += part.sparse ? 1 : 0;
    }
    for (Part& part : m_parts)
        part.first += part.sparse ? m_shape.denseWidth : 0;
    if (!(m_meanSquaredDistance > 1e-9))
        m_meanSquaredDistance = 1;
}

double Encoder::unitScale(const SparseRow& words)
{
    double squares = 0;
    for (std::size_t place = 0; place < words.size(); ++place)
        squares += words.value(place) * words.value(place);
    return squares > 0 ? 1 / std::sqrt(squares) : 0;
}

SparseEntries Encoder::sparseEntries(const DataView& rows) const
{
    SparseEntries entries;
    if (m_shape.sparseWidth == 0)
        return entries;
    const auto visitAll = [&](auto use) {
        for (const Part& part : m_parts) {
            if (part.sparse)
                visit(part, rows, use);
        }
    };
    entries.starts.resize(rows.rowCount() + 1);
    visitAll([&](std::size_t row, std::size_t, double) { ++entries.starts[row + 1]; });
    std::partial_sum(entries.starts.begin(), entries.starts.end(), entries.starts.begin());
    entries.places.resize(entries.starts.back());
    entries.values.resize(entries.starts.back());
    std::vector<std::size_t> next = entries.starts;
    visitAll([&](std::size_t row, std::size_t feature, double value) {
        entries.places[next[row]] = static_cast<std::uint32_t>(feature - m_shape.denseWidth);
        entries.values[next[row]++] = static_cast<float>(value);
    });
    return entries;
}

EncodedRows Encoder::encode(const DataView& rows) const
{
    constexpr std::size_t blockRows = 64 * EncodedRows::tileRows;
    EncodedRows encoded(rows.rowCount(), m_shape, sparseEntries(rows));
    parallelBlocks(rows.rowCount(), blockRows, [&](std::size_t begin, std::size_t end) {
        const DataView block = rows.slice(begin, end);
        for (const Part& part : m_parts) {
            if (part.sparse)
                continue;
            for (std::size_t place = 0; place < part.width && !part.labels.empty(); ++place) {
                for (std::size_t row = begin; row < end; row += EncodedRows::tileRows)
                    std::fill_n(&encoded.at(row, part.first + place), EncodedRows::tileRows, 0.0F);
            }
            visit(part, block, [&encoded, begin](std::size_t row, std::size_t feature, double value) {
                encoded.at(begin + row, feature) = static_cast<float>(value);
            });
        }
    });
    return encoded;
}

Json Encoder::toJson() const
{
    const auto partJson = [](const Part& part) -> Json {
        if (part.labels.empty())
            return {{"predictor", part.predictor}, {"mean", part.mean}, {"spread", part.spread}};
        return {{"predictor", part.predictor}, {"labels", packed(part.labels)}, {"shares", part.shares}};
    };
    return {{"clip", m_clip}, {"drop_first", m_dropsFirstLabel}, {"parts", listOf(m_parts, partJson)}};
}

Encoder Encoder::fromJson(const Json& json, const Schema& schema)
{
    const EncoderOptions options{json.at("clip").get<double>(), json.at("drop_first").get<bool>()};
    requireStored(options.clip > 0 && options.clip <= EncoderOptions().clip, "clip");
    requireStored(json.at("parts").size() <= schema.predictors.size(), "encoder");
    return {fromList(json.at("parts"), [&](const Json& part) { return storedEncoderPart(part, schema); }), schema,
            options};
}

DataView rowsWithWeight(const DataView& given)
{
    const DataView rows = withUsualScale(given);
    std::vector<RowIndex> kept;
    for (RowIndex row = 0; rows.isWeighted() && row < rows.rowCount(); ++row) {
        if (rows.weights()[row] > 0)
            kept.push_back(row);
    }
    return kept.empty() || kept.size() == rows.rowCount() ? rows : rows.subset(kept);
}

} // namespace thymus
