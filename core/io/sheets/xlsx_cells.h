#pragma once

#include "core/io/sheets/number_style.h"
#include "core/io/sheets/sheet.h"

namespace thymus {

/// What a sheet's cells refer to.
struct XlsxTables {
    std::vector<std::string> strings;
    NumberStyles styles;
};

/// A cell of text, with escapes such as _x0020_ resolved.
std::string xlsxText(std::string_view text);

std::vector<std::string> readSharedStrings(Buffer<char> xml, const RunContext& context);
SheetText readXlsxSheet(Buffer<char> xml, const XlsxTables& tables, const RunContext& context);

} // namespace thymus
