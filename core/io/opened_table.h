#pragma once

#include "core/data/finding.h"
#include "core/io/table_format.h"
#include "core/io/text/text_rows.h"

namespace thymus {

/// A file whose names and rows have been found, but whose cells have not been read.
struct OpenedTable {
    /// Only an ARFF file gives more than the names.
    std::vector<Attribute> attributes;
    /// For each attribute of an ARFF file.
    std::vector<std::string> datePatterns;
    std::shared_ptr<TextRows> rows;
    TableFormat format;
    Findings findings;

    std::vector<std::string> columnNames() const;
};

/// Tells the format by the content. `expectedNames` help to find the header.
OpenedTable openTable(const TextBytes& bytes, const ReadOptions& options, const std::vector<std::string>& expectedNames,
                      const RunContext& context);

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
