#pragma once

#include "core/base/files.h"
#include "core/io/output/xlsx_writer.h"

namespace thymus {

/// Writes the XML of a sheet with plain rows. `shell` is the XML that libxlsxwriter gives without them: the library
/// spends most of its time on printing numbers. `path` is for messages.
void writeWithPlainRows(std::string shell, const XlsxSheet& sheet, const std::filesystem::path& path,
                        const ByteSink& sink);

} // namespace thymus
