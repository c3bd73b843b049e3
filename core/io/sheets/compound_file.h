#pragma once

#include "core/io/sheets/sheet.h"

#include <QtEndian>

// The container of Office files before 2007, as [MS-CFB] describes it.
namespace thymus {

/// Throws `Error` if it lies past the end.
template <class Number>
Number littleEndianAt(std::string_view bytes, std::size_t offset)
{
    if (offset > bytes.size() || bytes.size() - offset < sizeof(Number))
        refuseDamagedWorkbook();
    return qFromLittleEndian<Number>(bytes.data() + offset);
}

/// The first stream with this ASCII name, in any case. Throws `Error` if the file is damaged.
std::optional<std::string> compoundStream(std::string_view file, std::string_view lowerCaseName);

} // namespace thymus
