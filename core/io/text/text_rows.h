#pragma once

#include "core/io/row_source.h"
#include "core/io/text/text_bytes.h"

#include <limits>
#include <map>

namespace thymus {

/// Something about a line that the user must be told.
enum class LineNote { RepeatedHeader, Title, Skipped, Padded, SeveralLines };
/// The lines of each kind, rising.
using LineNotes = std::map<LineNote, std::vector<std::size_t>>;

/// Gathers a part's rows into batches that stay in the processor's cache.
class RowCollector {
public:
    RowCollector(std::size_t columns, std::size_t firstRow, std::size_t rowLimit, const RowSource::Visitor& visitor);

    bool isFull() const { return m_taken >= m_rowLimit; }
    /// Where the next row's cells go. It becomes a row with `commit`.
    std::span<std::string_view> nextRow() { return {m_cells.data() + m_lines.size() * m_columns, m_columns}; }
    void commit(std::size_t line, double weight = 1);
    /// To be called while the cells' text is still alive.
    void flush();

    void note(LineNote kind, std::size_t line) { m_notes[kind].push_back(line); }
    const LineNotes& notes() const { return m_notes; }

private:
    std::size_t m_columns;
    std::size_t m_firstRow;
    std::size_t m_rowLimit;
    std::size_t m_taken = 0;
    const RowSource::Visitor& m_visitor;
    std::vector<std::string_view> m_cells;
    std::vector<std::size_t> m_lines;
    std::vector<double> m_weights;
    LineNotes m_notes;
};

/// A stretch of text that holds whole rows.
struct TextPart {
    std::size_t offset = 0;
    std::size_t size = 0;
    std::size_t firstLine = 1;
    std::size_t firstRow = 0;
    /// An upper bound until `TextRows::settle`.
    std::size_t rowCount = 0;
};

/// What a format knows about its rows. Texts are padded and start at the start of a line.
class RowSyntax {
public:
    struct Skim {
        bool endsInCell = false;
        /// Just after the first line end outside a cell.
        std::size_t firstRowEnd = std::string_view::npos;
    };

    virtual ~RowSyntax() = default;

    virtual std::size_t columnCount() const = 0;
    virtual std::size_t fewestBytesInRow() const { return 1; }
    /// Its rows have a cell for each column, with commas between them.
    virtual bool isCommaSeparated() const { return false; }
    virtual bool hasTypedCells() const { return false; }
    /// Follows cells that hold line ends, without splitting the rows.
    virtual Skim skim(std::string_view /*text*/, bool /*startsInCell*/) const { return {}; }
    /// Cells are padded like the text. A missing one may have no address.
    virtual void split(std::string_view text, std::size_t firstLine, RowCollector& rows) const = 0;
};

/// The rows of a text. One quick pass cuts it into parts and counts their lines, so that each part can then be
/// parsed straight into its place in the columns.
class TextRows : public RowSource {
public:
    /// Throws `NotUtf8`, or `Error` past a limit.
    TextRows(TextBytes text, const TextPart& body, std::unique_ptr<const RowSyntax> syntax, const RunContext& context);

    std::size_t partCount() const override { return m_parts.size(); }
    void visit(std::size_t part, const Visitor& visitor) const override;
    bool visitBareLines(std::size_t part, const LineVisitor& visitor) const override;

    /// Unlike `visit`, it leaves the marks on typed cells.
    LineNotes read(std::size_t part, const Visitor& visitor,
                   std::size_t mostRows = std::numeric_limits<std::size_t>::max()) const;
    const TextPart& part(std::size_t index) const { return m_parts[index]; }
    std::size_t rowCount() const { return m_parts.empty() ? 0 : m_parts.back().firstRow + m_parts.back().rowCount; }
    /// Replaces the bounds with the rows that each part turned out to have.
    void settle(std::span<const std::size_t> rowCounts);
    std::size_t lineOfRow(std::size_t row) const;
    /// At most `count` parts, held in memory, with their rows numbered from 0.
    std::shared_ptr<TextRows> slice(std::size_t firstPart, std::size_t count) const;

private:
    TextRows(TextBytes text, std::shared_ptr<const RowSyntax> syntax)
        : m_text(std::move(text)), m_syntax(std::move(syntax))
    {
    }

    TextBytes m_text;
    std::shared_ptr<const RowSyntax> m_syntax;
    std::vector<TextPart> m_parts;
};

/// The first lines of a text: whole ones, and enough of them to guess from.
std::string_view headOf(const TextBytes& text, std::size_t offset, Buffer<char>& scratch);
void requireColumnLimit(std::size_t columns);

} // namespace thymus
