#include "core/export/model_export.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/export/model_description.h"
#include "core/export/model_workbook.h"
#include "core/export/python_module.h"
#include "core/export/sql_dialect.h"
#include "core/export/sql_query.h"

namespace thymus {

void checkExportable(const TrainedModel& model, bool toPython)
{
    const ModelDescription description(model);
    if (toPython)
        pythonModule(description);
    else
        description.requirePlainColumns();
}

std::vector<std::string> exportModel(const TrainedModel& model, const std::filesystem::path& path,
                                     const ModelExportOptions& options)
{
    checkOutputPath(path, {}, {".sql", ".py", ".xlsx"});
    if (trimmed(options.table).empty())
        throw UsageError(phrase("The query needs the name of a table."));
    const ModelDescription description(model);
    if (const std::string extension = extensionOf(path); extension == ".sql")
        writeFile(path, sqlQuery(description, SqlDialect::named(options.dialect), options.table));
    else if (extension == ".py")
        writeFile(path, pythonModule(description));
    else
        writeXlsx(path, modelWorkbook(description, options.rows));

    std::vector<std::string> names;
    names.reserve(description.usedColumns.size());
    for (const std::size_t column : description.usedColumns)
        names.push_back(description.columns[column].attribute.name);
    return names;
}

} // namespace thymus
