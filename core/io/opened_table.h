#pragma once

#include "core/data/dataset.h"
#include "core/data/finding.h"
#include "core/io/table_format.h"
#include "core/io/text/text_rows.h"

namespace thymus {

/// What a file says about a column, so that it need not be guessed.
struct Declaration {
    std::optional<ColumnType> type = {};
    std::optional<Role> role = {};
    std::vector<std::string> missing = {};
    /// Its labels are declared, so no two of them are merged.
    bool keepsSpellings = false;
    /// In an ARFF file.
    std::string datePattern = {};
};

/// A file whose names and rows have been found, but whose cells have not been read.
struct OpenedTable {
    /// Only an ARFF file gives more than the names.
    std::vector<Attribute> attributes;
    /// One for each attribute, or none.
    std::vector<Declaration> declarations;
    std::shared_ptr<TextRows> rows;
    TableFormat format;
    Findings findings;

    std::vector<std::string> columnNames() const;
    Declaration declaration(std::size_t column) const
    {
        return declarations.empty() ? Declaration() : declarations[column];
    }
};

/// What a reader is given.
struct TableSource {
    TextBytes bytes;
    /// Empty if the bytes come out of an archive.
    std::filesystem::path path;
    const ReadOptions& options;
    const RunContext& context;
    /// A model's predictors, which help to find the header.
    std::vector<std::string> expectedNames = {};
    /// Where a text starts, after any byte-order mark.
    std::size_t offset = 0;

    /// The first bytes from `offset`.
    std::string start(std::size_t count = 64) const;
};

/// Tells the format by the content.
OpenedTable openTable(const TableSource& source);

/// For a `catch` block: throws a refusal again with the file's name in front.
[[noreturn]] void rethrowNaming(const std::filesystem::path& path);

template <class Read>
auto namingFile(const std::filesystem::path& path, const Read& read)
{
    try {
        return read();
    } catch (...) {
        rethrowNaming(path);
    }
}

void warnOf(const Findings& findings, const std::filesystem::path& path, const RunContext& context);

/// The name of a column that the file leaves unnamed, from its index.
std::string unnamedColumn(std::size_t index);
/// For row names, as R and pandas write them.
inline constexpr std::string_view rowNamesColumn = "row name";

} // namespace thymus
