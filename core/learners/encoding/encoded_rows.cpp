#include "core/learners/encoding/encoded_rows.h"

#include "core/base/json_lists.h"
#include "core/base/large_buffer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace thymus {

SparseEntries SparseEntries::transposed(std::size_t width) const
{
    SparseEntries turned{std::vector<std::size_t>(width + 1), std::vector<std::uint32_t>(places.size()),
                         std::vector<float>(places.size())};
    for (const std::uint32_t place : places)
        ++turned.starts[place + 1];
    std::partial_sum(turned.starts.begin(), turned.starts.end(), turned.starts.begin());
    std::vector<std::size_t> next = turned.starts;
    for (std::uint32_t row = 0; row + 1 < starts.size(); ++row) {
        for (std::size_t entry = starts[row]; entry < starts[row + 1]; ++entry) {
            const std::size_t to = next[places[entry]]++;
            turned.places[to] = row;
            turned.values[to] = values[entry];
        }
    }
    return turned;
}

EncodedRows::EncodedRows(std::size_t rowCount, EncodedShape shape, SparseEntries sparse)
    : m_rowCount(rowCount), m_shape(shape), m_sparse(std::move(sparse))
{
    allocateLarge(m_dense, paddedRowCount() * shape.denseWidth);
    m_sparse.starts.resize(rowCount + 1);
    if (rowCount > 0)
        std::ranges::fill(std::span(m_dense).last(tileRows * shape.denseWidth), 0.0F);
}

EncodedRows EncodedRows::subset(std::span<const RowIndex> rows) const
{
    SparseEntries kept;
    for (const RowIndex row : rows) {
        for (std::size_t entry = m_sparse.starts[row]; entry < m_sparse.starts[row + 1]; ++entry) {
            kept.places.push_back(m_sparse.places[entry]);
            kept.values.push_back(m_sparse.values[entry]);
        }
        kept.starts.push_back(kept.places.size());
    }
    EncodedRows picked(rows.size(), m_shape, std::move(kept));
    for (std::size_t row = 0; row < rows.size(); ++row) {
        for (std::size_t feature = 0; feature < m_shape.denseWidth; ++feature)
            picked.at(row, feature) = at(rows[row], feature);
    }
    return picked;
}

Json EncodedRows::toJson() const
{
    std::vector<std::uint32_t> lengths(m_rowCount);
    for (std::size_t row = 0; row < m_rowCount; ++row)
        lengths[row] = static_cast<std::uint32_t>(m_sparse.starts[row + 1] - m_sparse.starts[row]);
    return {{"tiles", packed(std::span<const float>(m_dense))},
            {"lengths", packed(lengths)},
            {"places", packed(m_sparse.places)},
            {"values", packed(m_sparse.values)}};
}

EncodedRows EncodedRows::fromJson(const Json& json, const EncodedShape& shape)
{
    SparseEntries sparse;
    for (const std::uint32_t length : unpacked<std::uint32_t>(json.at("lengths")))
        sparse.starts.push_back(sparse.starts.back() + length);
    sparse.places = unpacked<std::uint32_t>(json.at("places"));
    sparse.values = storedFloats(json.at("values"), sparse.starts.back());
    requireStored(sparse.places.size() == sparse.values.size() &&
                      std::ranges::all_of(sparse.places, [&](std::size_t place) { return place < shape.sparseWidth; }),
                  "sparse features");
    const std::size_t count = sparse.starts.size() - 1;
    const std::vector<float> tiles =
        storedFloats(json.at("tiles"), (count + tileRows - 1) / tileRows * tileRows * shape.denseWidth);
    EncodedRows rows(count, shape, std::move(sparse));
    std::ranges::copy(tiles, rows.m_dense.begin());
    return rows;
}

std::vector<float> storedFloats(const Json& json, std::size_t count, float limit)
{
    std::vector<float> numbers = unpacked<float>(json);
    requireStored(numbers.size() == count &&
                      std::ranges::all_of(numbers, [limit](float number) { return std::abs(number) <= limit; }),
                  "packed numbers");
    return numbers;
}

} // namespace thymus
