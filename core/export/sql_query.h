#pragma once

#include <string>

namespace thymus {

struct ModelDescription;
class SqlDialect;

/// One SELECT on `table`, which may be SCHEMA.TABLE: its columns, and then the model's results.
std::string sqlQuery(const ModelDescription& model, const SqlDialect& dialect, const std::string& table);

} // namespace thymus
