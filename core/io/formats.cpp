#include "core/io/formats.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/io/archives/packed_table.h"
#include "core/io/arff/arff_header.h"
#include "core/io/csv/csv_table.h"
#include "core/io/csv/orange_table.h"
#include "core/io/folders/text_folder.h"
#include "core/io/images/image_table.h"
#include "core/io/records/json_records.h"
#include "core/io/records/sqlite_table.h"
#include "core/io/records/statistics_files.h"
#include "core/io/sheets/ods.h"
#include "core/io/sheets/xls.h"
#include "core/io/sheets/xlsx.h"

#include <algorithm>

namespace thymus {

const std::vector<FileReader>& fileReaders()
{
    using enum TableFormat::Kind;
    static const std::vector<FileReader> readers{
        {"XLSX", Sheet, {".xlsx", ".xlsm"}, false, isXlsx, openXlsx},
        {"XLS", Sheet, {".xls"}, false, isXls, openXls},
        {"ODS", Sheet, {".ods"}, false, isOds, openOds},
        {"SPSS", Records, {".sav", ".zsav"}, false, isSpss, openSpss},
        {"Stata", Records, {".dta"}, false, isStata, openStata},
        {"SAS", Records, {".sas7bdat", ".xpt"}, false, isSas, openSas},
        {"SQLite", Records, {".sqlite", ".sqlite3", ".db"}, false, isSqlite, openSqlite},
        {"gzip", Text, {".gz"}, false, isGzip, openGzip},
        {"zip", Text, {".zip"}, false, isZip, openZip},
        {"ARFF", Arff, {".arff"}, true, isArff, openArff},
        {"JSON", Records, {".json", ".jsonl", ".ndjson"}, true, isJson, openJson},
        {"Orange", Records, {".tab"}, true, isOrangeTable, openOrangeTable},
        {"CSV", Text, {".csv", ".tsv", ".txt", ".data"}, true, isDelimitedText, openDelimitedText},
    };
    return readers;
}

std::optional<LoadedTable> readFolder(const std::filesystem::path& path, const ReadOptions& options,
                                      const RunContext& context)
{
    static const std::vector<FolderReader> readers{
        {"Text files", holdsTextFiles, readTextFolder},
        {imageFormatName, holdsImages, readImageTable},
    };
    const auto reader = std::ranges::find_if(readers, [&](const FolderReader& one) { return one.recognises(path); });
    if (reader == readers.end())
        return std::nullopt;
    LoadedTable table = namingFile(path, [&] { return reader->read(path, options, context); });
    table.format = {reader->name, TableFormat::Kind::Folder};
    return table;
}

const FileReader* readerByExtension(const std::filesystem::path& path)
{
    const std::string extension = extensionOf(path);
    const auto reader = std::ranges::find_if(
        fileReaders(), [&](const FileReader& one) { return std::ranges::count(one.extensions, extension) > 0; });
    return reader == fileReaders().end() ? nullptr : &*reader;
}

std::string tableFilePatterns()
{
    std::vector<std::string> patterns;
    for (const FileReader& reader : fileReaders()) {
        for (const std::string& extension : reader.extensions)
            patterns.push_back('*' + extension);
    }
    std::ranges::sort(patterns);
    return joined(patterns, " ");
}

} // namespace thymus
