#include "core/io/edits/source_rows.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

#include <QStringList>

#include <algorithm>
#include <unordered_map>

namespace thymus {
namespace {

/// The top 48 bits of FNV-1a. Projects store it, so it must never change.
std::uint64_t rowChecksum(std::span<const std::string_view> cells)
{
    constexpr std::uint64_t prime = 0x100000001b3;
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const std::string_view cell : cells) {
        for (const char byte : trimmed(cell))
            hash = (hash ^ static_cast<unsigned char>(byte)) * prime;
        hash = (hash ^ 0xffU) * prime;
    }
    return hash >> 16U;
}

class DatasetCells : public RowSource {
public:
    explicit DatasetCells(Dataset table) : m_table(std::move(table)) {}

    std::size_t partCount() const override { return blockCount(m_table.rowCount(), partRows); }

    void visit(std::size_t part, const Visitor& visitor) const override
    {
        std::vector<std::string> texts(m_table.columnCount());
        for (std::size_t row = part * partRows; row < std::min(m_table.rowCount(), (part + 1) * partRows); ++row) {
            for (std::size_t column = 0; column < texts.size(); ++column)
                texts[column] = m_table.column(column).cellText(row);
            const std::vector<std::string_view> cells(texts.begin(), texts.end());
            visitor({row, 1, cells.size(), cells});
        }
    }

private:
    static constexpr std::size_t partRows = 4096;

    Dataset m_table;
};

} // namespace

struct SourceRows::File {
    std::shared_ptr<const RowSource> cells;
    std::size_t rowCount = 0;
    std::mutex mutex = {};
    /// Empty until an edit needs them.
    std::vector<std::uint64_t> checksums = {};
};

void SourceRows::add(std::shared_ptr<const RowSource> cells, std::size_t rowCount)
{
    m_files.push_back(std::make_shared<File>());
    m_files.back()->cells = std::move(cells);
    m_files.back()->rowCount = rowCount;
    m_size += rowCount;
}

std::vector<std::uint64_t> SourceRows::checksums(const RunContext& context) const
{
    std::vector<std::uint64_t> all;
    for (const std::shared_ptr<File>& file : m_files) {
        const std::lock_guard lock(file->mutex);
        if (file->checksums.empty()) {
            std::vector<std::uint64_t> sums(file->rowCount);
            parallelFor(file->cells->partCount(), [&](std::size_t part) {
                file->cells->visit(part, [&](const CellBatch& batch) {
                    context.throwIfStopped();
                    for (std::size_t index = 0; index < batch.rowCount; ++index)
                        sums.at(batch.firstRow + index) = rowChecksum(batch.row(index));
                });
            });
            file->checksums = std::move(sums);
        }
        all.insert(all.end(), file->checksums.begin(), file->checksums.end());
    }
    return all;
}

std::string SourceRows::namesOf(std::span<const RowIndex> rows, const RunContext& context) const
{
    const std::vector<std::uint64_t> sums = checksums(context);
    QStringList names;
    for (const RowIndex row : rows)
        names << QString("%1@%2").arg(row + 1).arg(sums[row], 12, 16, QChar('0'));
    return names.join(',').toStdString();
}

std::vector<RowIndex> SourceRows::find(const std::string& names, const RunContext& context) const
{
    const std::vector<std::uint64_t> sums =
        names.find('@') == std::string::npos ? std::vector<std::uint64_t>() : checksums(context);
    std::unordered_multimap<std::uint64_t, RowIndex> rowsBySum;
    std::vector<RowIndex> rows;
    for (const QString& name : QString::fromStdString(names).split(',')) {
        const std::size_t number = name.section('@', 0, 0).toULongLong();
        const std::uint64_t sum = name.section('@', 1).toULongLong(nullptr, 16);
        const bool checked = name.contains('@');
        if (number == 0 || (!checked && number > m_size))
            throw Error(phrase("There is no row \"%1\". Rows are numbered from 1 to %2.", name.toStdString(), m_size));
        if (!checked || (number <= m_size && sums[number - 1] == sum)) {
            rows.push_back(static_cast<RowIndex>(number - 1));
            continue;
        }
        for (auto row = static_cast<RowIndex>(rowsBySum.size()); row < m_size; ++row)
            rowsBySum.emplace(sums[row], row);
        if (rowsBySum.count(sum) != 1)
            throw Error(phrase("The file has changed, and what was row %1 cannot be found. Remove this edit.", number));
        rows.push_back(rowsBySum.find(sum)->second);
    }
    return rows;
}

std::shared_ptr<const RowSource> cellsOfDataset(Dataset table)
{
    return std::make_shared<DatasetCells>(std::move(table));
}

} // namespace thymus
