#include "core/export/sql_dialect.h"

#include "core/base/error.h"
#include "core/export/sql_text.h"
#include "core/export/step_plan.h"

namespace thymus {

const SqlDialect& SqlDialect::named(const std::string& key)
{
    if (key == "sqlite")
        return sql::sqliteDialect();
    if (key == "postgresql")
        return sql::postgresDialect();
    if (key == "mysql")
        return sql::mysqlDialect();
    throw UsageError(phrase("\"%1\" is not a dialect of SQL. Choose sqlite, postgresql or mysql.", key));
}

std::string SqlDialect::identifier(const std::string& name) const
{
    return sql::quotedBy('"', name);
}

std::size_t SqlDialect::shortList() const
{
    return StepLimits().shortList;
}

std::string SqlDialect::reference(const std::string& step, std::size_t layer) const
{
    return filledIn("layer{0}.{1}", {std::to_string(layer + 1), step});
}

} // namespace thymus
