#pragma once

#include "core/io/read_options.h"

namespace thymus {

/// How a file was read.
struct TableFormat {
    /// Which options apply: delimited text, ARFF, a sheet of a workbook, records with named and typed cells, or none.
    enum class Kind { Text, Arff, Sheet, Records, Folder };

    /// Such as "CSV".
    std::string name = {};
    Kind kind = Kind::Text;
    /// The settings in effect, whether given or guessed. Those that do not apply to the file are empty, and
    /// `missing` lists the markers that were met.
    ReadOptions settings = {};
    /// A workbook's sheets or a database's tables, and an archive's files.
    std::vector<std::string> sheets = {};
    std::vector<std::string> members = {};
};

} // namespace thymus
