#pragma once

#include "core/base/json.h"
#include "core/data/column.h"

#include <array>

namespace thymus {

/// Row r has the entries [starts[r], starts[r + 1]).
struct SparseEntries {
    std::vector<std::size_t> starts{0};
    std::vector<std::uint32_t> places;
    std::vector<float> values;

    /// A row for each of `width` places, whose entries rise.
    SparseEntries transposed(std::size_t width) const;
};

struct EncodedShape {
    std::size_t denseWidth = 0;
    std::size_t sparseWidth = 0;
    /// The predictors behind the sparse features. Each gives a row a vector of length 1, or nothing.
    std::size_t sparsePredictors = 0;

    std::size_t width() const { return denseWidth + sparseWidth; }
};

/// Rows as vectors of numbers, with a dense part and a sparse part.
class EncodedRows {
public:
    /// The dense part lies in tiles of this many rows, feature by feature. Zeros fill up the last tile.
    static constexpr std::size_t tileRows = 32;

    /// The dense cells are left for the caller to set.
    EncodedRows(std::size_t rowCount, EncodedShape shape, SparseEntries sparse);

    std::size_t rowCount() const { return m_rowCount; }
    std::size_t paddedRowCount() const { return (m_rowCount + tileRows - 1) / tileRows * tileRows; }
    const EncodedShape& shape() const { return m_shape; }

    /// The row's first dense feature; the next is `tileRows` further on.
    const float* cellsOf(std::size_t row) const
    {
        return (m_dense.empty() ? noCells.data() : m_dense.data()) + placeOf(row);
    }
    float at(std::size_t row, std::size_t feature) const { return m_dense[placeOf(row) + feature * tileRows]; }
    float& at(std::size_t row, std::size_t feature) { return m_dense[placeOf(row) + feature * tileRows]; }
    /// Its places count from the first sparse feature.
    const SparseEntries& sparse() const { return m_sparse; }

    EncodedRows subset(std::span<const RowIndex> rows) const;

    Json toJson() const;
    static EncodedRows fromJson(const Json& json, const EncodedShape& shape);

private:
    /// Rows without dense features point here, since adding to a null pointer is undefined.
    static constexpr std::array<float, tileRows> noCells{};

    std::size_t placeOf(std::size_t row) const { return (row - row % tileRows) * m_shape.denseWidth + row % tileRows; }

    std::size_t m_rowCount;
    EncodedShape m_shape;
    Buffer<float> m_dense;
    SparseEntries m_sparse;
};

/// Packed numbers from a file, none of which is larger in size than `limit`.
std::vector<float> storedFloats(const Json& json, std::size_t count, float limit = 1e12F);

} // namespace thymus
