#pragma once

#include "core/base/names.h"
#include "core/data/column.h"

namespace thymus {

/// The key under which a new row's label matches one of the trained column's.
NameIndex::KeyOf labelMatchKeyOf(const Attribute& trained);
/// For a label in lower case that matches by its number: spreadsheets and pandas turn 1 into 1.0, and 01 into 1.
std::optional<double> numberOfLabel(const std::string& label);

} // namespace thymus
