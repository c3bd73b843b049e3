#pragma once

#include "core/io/columns/reading_findings.h"
#include "core/io/table_reader.h"
#include "core/predict/mapping.h"

namespace thymus {

/// Reads a test file, or new rows for a model. All of the file's columns are kept, in its order. Those whose names
/// match the schema's get its types, readings and roles; the others are ignored. Labels are the file's own, so codes
/// must still be translated to the schema's. Every refusal names the file.
class NewRowsReader {
public:
    NewRowsReader(std::filesystem::path path, const Schema& schema, ReadOptions options, RunContext context,
                  Mapping mapping = {});
    /// `name` stands for the file in messages.
    NewRowsReader(const TextBytes& bytes, std::filesystem::path name, const Schema& schema, ReadOptions options,
                  RunContext context);

    LoadedTable readAll();

    // Or else a piece at a time, so that memory does not grow with the file: `read` each piece from any thread,
    // `note` them in order, and `finish`.

    struct Piece {
        /// Without findings. Its ignored columns are blank, except in `cells`.
        LoadedTable table;
        TypedTable typed;
        std::shared_ptr<const TextRows> rows;
    };

    /// 1 if the file is small, or if reading a column takes all of its cells, as for dates such as 01/02/2024.
    std::size_t pieceCount() const { return m_pieceCount; }
    Piece read(std::size_t piece) const;
    void note(const Piece& piece);
    /// Warns of all that was found, or refuses what the pieces show together.
    void finish();

private:
    void open(const TextBytes& bytes, const std::filesystem::path& path);
    Piece readParts(std::shared_ptr<TextRows> rows, const TablePlan& plan, const RunContext& context) const;
    void planPieces(const Schema& schema);

    std::filesystem::path m_path;
    /// The plan points to its attributes.
    Schema m_schema;
    ReadOptions m_options;
    RunContext m_context;
    Mapping m_mapping;
    /// One of these two is set.
    std::optional<LoadedTable> m_folder;
    std::optional<OpenedTable> m_opened;
    TablePlan m_plan;
    std::vector<Role> m_roles;
    std::size_t m_partsInPiece = 1;
    std::size_t m_pieceCount = 1;
    ReadingReport m_report;
};

} // namespace thymus
