#include "core/io/columns/cell_reader.h"

#include "core/base/error.h"
#include "core/base/large_buffer.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/range_kernel.h"
#include "core/io/columns/quantities.h"
#include "core/io/columns/short_number_kernel.h"
#include "core/io/columns/written_dates.h"
#include "core/io/columns/written_numbers.h"
#include "core/io/text/typed_cells.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <atomic>
#include <cmath>

namespace thymus {
namespace {

/// Thirty columns are more streams than the processor follows by itself.
template <class Cell>
void prefetchCells(const Buffer<Cell>& cells, std::size_t begin, std::size_t count)
{
    for (std::size_t at = begin; at < std::min(begin + count, cells.size()); at += 64 / sizeof(Cell))
        hwy::Prefetch(cells.data() + at);
}

/// What one part has to say about one column. The cells themselves go straight to the column.
struct ColumnPiece {
    NumberRange range;
    bool grouped = false;
    Strays strays;
    std::vector<std::string> markers;
    LabelSet labels;
};

struct PartPieces {
    std::vector<ColumnPiece> columns;
    std::size_t rowCount = 0;
    /// It ends at the last batch with a weight other than 1.
    std::vector<double> weights;
    LineNotes notes;
    std::exception_ptr fault;
};

class CellReader {
public:
    CellReader(TextRows& rows, std::span<const CellPlan> plans, const RunContext& context)
        : m_rows(rows), m_plans(plans), m_context(context), m_parts(rows.partCount())
    {
        m_table.columns.resize(plans.size());
        for (std::size_t column = 0; column < plans.size(); ++column) {
            if (plans[column].kind == CellPlan::Kind::Numbers)
                allocateLarge(m_table.columns[column].numbers, rows.rowCount());
            else if (plans[column].kind == CellPlan::Kind::Labels)
                allocateLarge(m_table.columns[column].codes, rows.rowCount());
        }
    }

    RawTable read()
    {
        readParts();
        std::vector<std::size_t> rowCounts;
        std::size_t row = 0;
        for (PartPieces& part : m_parts) {
            if (part.fault)
                std::rethrow_exception(part.fault);
            for (const auto& [kind, lines] : part.notes)
                m_table.notes[kind].insert(m_table.notes[kind].end(), lines.begin(), lines.end());
            if (!part.weights.empty()) {
                m_table.weights.resize(row, 1);
                m_table.weights.insert(m_table.weights.end(), part.weights.begin(), part.weights.end());
            }
            rowCounts.push_back(part.rowCount);
            row += part.rowCount;
        }
        if (!m_table.weights.empty())
            m_table.weights.resize(row, 1);
        parallelFor(m_plans.size(), [&](std::size_t column) {
            if (m_plans[column].kind == CellPlan::Kind::Numbers)
                joinNumbers(column);
            else if (m_plans[column].kind == CellPlan::Kind::Labels)
                joinLabels(column);
        });
        m_rows.settle(rowCounts);
        return std::move(m_table);
    }

private:
    void readParts()
    {
        std::atomic<std::size_t> done = 0;
        std::atomic<std::size_t> faulty = m_parts.size();
        parallelFor(m_parts.size(), [&](std::size_t index) {
            if (index > faulty)
                return;
            PartPieces& part = m_parts[index];
            part.columns.resize(m_plans.size());
            try {
                part.notes = m_rows.read(index, [&](const CellBatch& batch) { take(batch, part); });
            } catch (const Error&) {
                part.fault = std::current_exception();
                faulty = index;
            }
            for (std::size_t column = 0; column < m_plans.size(); ++column) {
                part.columns[column].labels.shrink();
                // Now, while the numbers are still in the processor's cache.
                if (const std::span<const double> numbers = m_table.columns[column].numbers; !numbers.empty())
                    part.columns[column].range = rangeOf(numbers.subspan(m_rows.part(index).firstRow, part.rowCount));
            }
            m_context.reportProgress(static_cast<double>(++done) / static_cast<double>(m_parts.size()));
        });
    }

    void take(const CellBatch& batch, PartPieces& part)
    {
        m_context.throwIfStopped();
        for (std::size_t column = 0; column < m_plans.size(); ++column) {
            if (column + 1 < m_plans.size()) {
                prefetchCells(m_table.columns[column + 1].numbers, batch.firstRow, batch.rowCount);
                prefetchCells(m_table.columns[column + 1].codes, batch.firstRow, batch.rowCount);
            }
            if (m_plans[column].kind == CellPlan::Kind::Numbers)
                takeNumbers(batch, column, part.columns[column]);
            else if (m_plans[column].kind == CellPlan::Kind::Labels)
                takeLabels(batch, column, part.columns[column].labels);
        }
        if (std::ranges::any_of(batch.weights, [](double weight) { return weight != 1; })) {
            part.weights.resize(part.rowCount, 1);
            part.weights.insert(part.weights.end(), batch.weights.begin(), batch.weights.end());
        }
        part.rowCount += batch.rowCount;
    }

    void takeNumbers(const CellBatch& batch, std::size_t column, ColumnPiece& piece)
    {
        const CellPlan& plan = m_plans[column];
        const std::size_t stride = batch.columnCount;
        const std::string_view* cells = batch.cells.data() + column;
        double* numbers = m_table.columns[column].numbers.data() + batch.firstRow;
        if (!plan.dates && parseShortNumbers(cells, stride, batch.rowCount, plan.decimal, numbers))
            return;
        for (std::size_t row = 0, count = batch.rowCount; row < count; ++row) {
            // One test, which gaps do not make harder to guess.
            if (plan.dates || static_cast<int>(std::isnan(numbers[row])) * cells[row * stride].size() > 0)
                numbers[row] = otherNumber(cells[row * stride], plan, batch.firstRow + row, piece);
        }
    }

    static double otherNumber(std::string_view cell, const CellPlan& plan, std::size_t row, ColumnPiece& piece)
    {
        const char otherMark = plan.decimal == '.' ? ',' : '.';
        if (cell.empty() || std::ranges::count(piece.markers, cell) > 0)
            return missingNumber;
        if (plan.dates) {
            if (const std::optional<double> date = parseYearFirstDate(trimmed(cell)))
                return *date;
        } else if (const auto plain = parsePlainNumber(shownCell(cell), isTypedCell(cell) ? '.' : plan.decimal)) {
            return *plain;
        } else if (const auto written = isPercentage(cell) ? std::nullopt : parseWrittenNumber(cell, plan.decimal)) {
            piece.grouped = piece.grouped || cell.find(otherMark) != std::string_view::npos;
            return *written;
        }
        const std::string word = cleanedLabel(cell);
        if (isMissingNumber(word) || std::ranges::count(plan.missing, word) > 0) {
            if (std::ranges::count(piece.markers, word) == 0)
                piece.markers.push_back(word);
            return missingNumber;
        }
        if (piece.strays.count++ == 0)
            piece.strays = {1, row, word};
        piece.strays.mayBeNumbers =
            piece.strays.mayBeNumbers || parseQuantity(word, plan.decimal) || parseQuantity(word, otherMark);
        return missingNumber;
    }

    void takeLabels(const CellBatch& batch, std::size_t column, LabelSet& labels)
    {
        labels.addAll(batch.cells.data() + column, batch.columnCount,
                      std::span(m_table.columns[column].codes).subspan(batch.firstRow, batch.rowCount));
    }

    /// Parts lie apart where lines were not rows. This closes the gaps.
    void joinNumbers(std::size_t index)
    {
        RawColumn& column = m_table.columns[index];
        std::size_t row = 0;
        for (std::size_t part = 0; part < m_parts.size(); row += m_parts[part++].rowCount) {
            const std::size_t from = m_rows.part(part).firstRow;
            if (from != row)
                std::copy_n(column.numbers.data() + from, m_parts[part].rowCount, column.numbers.data() + row);
            const ColumnPiece& piece = m_parts[part].columns[index];
            column.markers.insert(piece.markers.begin(), piece.markers.end());
            if (column.strays.count == 0 && piece.strays.count > 0)
                column.strays = {0, piece.strays.firstRow - from + row, piece.strays.first};
            column.strays.count += piece.strays.count;
            column.strays.mayBeNumbers = column.strays.mayBeNumbers || piece.strays.mayBeNumbers;
            column.range.add(piece.range);
            column.grouped = column.grouped || piece.grouped;
        }
        column.numbers.resize(row);
    }

    void joinLabels(std::size_t index)
    {
        RawColumn& column = m_table.columns[index];
        std::size_t row = 0;
        for (std::size_t part = 0; part < m_parts.size(); row += m_parts[part++].rowCount) {
            m_context.throwIfStopped();
            const LabelSet own = std::move(m_parts[part].columns[index].labels);
            // Shifted by one, so that a missing cell needs no branch.
            std::vector<Code> joined{missingCode};
            for (std::size_t code = 0; code < own.size(); ++code) {
                if (code + 8 < own.size())
                    column.labels.prefetch(own.label(code + 8));
                if (m_plans[index].verbatim || isCleanLabel(own.label(code))) {
                    joined.push_back(column.labels.add(own.label(code), own.count(code)));
                    continue;
                }
                std::string label = cleanedLabel(own.label(code));
                const std::size_t size = label.size();
                label.append(sizeof(std::uint64_t), '\0');
                joined.push_back(column.labels.add({label.data(), size}, own.count(code)));
            }
            // Identifiers, which never repeat: the table need not grow step by step.
            if (part == 3 && column.labels.size() == row + m_parts[part].rowCount)
                column.labels.reserve(std::min(column.codes.size(), 64 * column.labels.size()));
            const Code* from = column.codes.data() + m_rows.part(part).firstRow;
            std::transform(from, from + m_parts[part].rowCount, column.codes.data() + row,
                           [&](Code code) { return joined[code + 1]; });
        }
        column.labels.shrink();
        column.codes.resize(row);
    }

    TextRows& m_rows;
    std::span<const CellPlan> m_plans;
    const RunContext& m_context;
    std::vector<PartPieces> m_parts;
    RawTable m_table;
};

} // namespace

RawTable readCells(TextRows& rows, std::span<const CellPlan> plans, const RunContext& context)
{
    return CellReader(rows, plans, context).read();
}

} // namespace thymus
