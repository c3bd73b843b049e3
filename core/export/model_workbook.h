#pragma once

#include "core/io/output/xlsx_writer.h"

namespace thymus {

struct ModelDescription;

/// The sheets of a workbook with live formulas: one typed case, the rows to score (only their header so far), their
/// scores, and the model's tables. `rows` get formulas; with 0, as many as keep the file small, up to 1,000.
std::vector<XlsxSheet> modelWorkbook(const ModelDescription& model, std::size_t rows = 0);

} // namespace thymus
