#pragma once

#include "core/io/read_options.h"

#include <array>

namespace thymus {

/// How a file was read.
struct TableFormat {
    enum class Kind { Csv, Arff, Xlsx, Images };

    Kind kind = Kind::Csv;
    /// The settings in effect, whether given or guessed. Those that do not apply to the file are empty, and
    /// `missing` lists the markers that were met.
    ReadOptions settings;
    std::vector<std::string> sheets;

    std::string name() const { return std::array{"CSV", "ARFF", "XLSX", "Images"}[static_cast<std::size_t>(kind)]; }
};

} // namespace thymus
