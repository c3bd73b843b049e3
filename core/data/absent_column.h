#pragma once

#include "core/data/column.h"

namespace thymus {

/// Stands for a predictor that a file of new rows lacks. Unlike a blank, none of its cells is evidence or is filled in.
inline ColumnPtr absentColumn(Attribute attribute, std::size_t rows)
{
    attribute.absent = true;
    if (attribute.isNumeric())
        return std::make_shared<const Column>(std::move(attribute), Buffer<double>(rows, missingNumber));
    const Code code = attribute.isText() ? missingCode : unseenCode;
    return std::make_shared<const Column>(std::move(attribute), Buffer<Code>(rows, code));
}

} // namespace thymus
