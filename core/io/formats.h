#pragma once

#include "core/io/opened_table.h"
#include "core/io/table_reader.h"

// Every format that Thymus reads. The first reader that recognises its input is used.
namespace thymus {

struct FileReader {
    std::string name;
    TableFormat::Kind kind = TableFormat::Kind::Text;
    /// For file dialogs, studies and archives. A file's own name never decides its format.
    std::vector<std::string> extensions;
    /// It is given UTF-8, after all readers of other bytes have declined.
    bool takesText = false;
    bool (*recognises)(const TableSource&) = nullptr;
    OpenedTable (*open)(const TableSource&) = nullptr;
};

const std::vector<FileReader>& fileReaders();
/// Null for an extension that no reader lists.
const FileReader* readerByExtension(const std::filesystem::path& path);
/// "*.csv *.tsv …", for a file dialog.
std::string tableFilePatterns();

/// Makes a finished table of many files. Its dataset's roles hold unless the options give others.
struct FolderReader {
    std::string name;
    bool (*recognises)(const std::filesystem::path&) = nullptr;
    LoadedTable (*read)(const std::filesystem::path&, const ReadOptions&, const RunContext&) = nullptr;
};

/// Nothing if no folder reader recognises the path.
std::optional<LoadedTable> readFolder(const std::filesystem::path& path, const ReadOptions& options,
                                      const RunContext& context);

} // namespace thymus
