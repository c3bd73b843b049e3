#pragma once

#include "core/io/table_reader.h"

// A folder with a subfolder for each class, whatever its files hold.
namespace thymus {

/// `label` is the name of the folder's subfolder that holds the file; empty for a file that lies in none.
using FileVisitor = std::function<void(const std::filesystem::path& file, const std::string& label)>;

/// Such as .thumbnails, and the "._" copies and __MACOSX folders that archives from macOS leave.
bool isHiddenEntry(const std::filesystem::path& path);

/// Every file that is not hidden, at any depth, in the order of their paths.
void visitClassFolders(const std::filesystem::path& folder, const FileVisitor& visit, const RunContext& context);

/// Labels are sorted; an empty text is a missing cell.
ColumnPtr columnOfTexts(Attribute attribute, const std::vector<std::string>& texts);

/// With the warnings as its findings.
LoadedTable tableOfFolder(const Dataset& dataset, const std::vector<std::string>& warnings);

} // namespace thymus
