#include "core/filters/prepared_table.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/filters/class_balance.h"
#include "core/filters/discretization.h"
#include "core/io/output/ordered_output.h"
#include "core/io/output/text_escape.h"
#include "core/io/output/xlsx_writer.h"

#include <QDateTime>

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

DataView withStandInClass(const Dataset& dataset, const Preparation& preparation)
{
    for (const Spec& step : preparation) {
        const bool supervised = (step.id == BalanceOptions::id &&
                                 stepOptions<BalanceOptions>(step).method != BalanceOptions::Method::None) ||
                                (step.id == DiscretizeOptions::id &&
                                 stepOptions<DiscretizeOptions>(step).method == DiscretizeOptions::Method::Mdl);
        if (supervised)
            throw Error(phrase("No column is the class, and this step needs one: %1.", stepText(step)));
    }
    std::vector<ColumnPtr> columns = dataset.columns();
    std::vector<Role> roles = dataset.roles();
    columns.push_back(
        std::make_shared<const Column>(Attribute{"", ColumnType::Nominal, {""}}, Buffer<Code>(dataset.rowCount(), 0)));
    roles.push_back(Role::Class);
    return DataView(Dataset(columns, roles, {dataset.weights().begin(), dataset.weights().end()}));
}

/// The columns to write, with the class as one more of them.
class PreparedColumns {
public:
    explicit PreparedColumns(const PreparedTable& table)
        : m_target(table.after.schema().target, Buffer<Code>(table.after.labels().begin(), table.after.labels().end())),
          m_allRows(table.after.rowCount())
    {
        std::iota(m_allRows.begin(), m_allRows.end(), RowIndex{0});
        for (std::size_t predictor = 0; predictor < table.after.predictorCount(); ++predictor)
            m_views.push_back(table.after.predictor(predictor));
        if (table.hasClass)
            m_views.emplace_back(m_target, m_allRows);
    }

    const std::vector<ColumnView>& views() const { return m_views; }

    std::vector<std::string> names() const
    {
        std::vector<std::string> names;
        names.reserve(m_views.size());
        for (const ColumnView& column : m_views)
            names.push_back(column.attribute().name);
        return names;
    }

private:
    Column m_target;
    std::vector<RowIndex> m_allRows;
    std::vector<ColumnView> m_views;
};

constexpr const char* arffDateFormat = "yyyy-MM-dd HH:mm:ss";

std::string arffDateText(double seconds)
{
    return arffToken(
        QDateTime::fromSecsSinceEpoch(std::llround(seconds), Qt::UTC).toString(arffDateFormat).toStdString());
}

std::vector<std::string> escapedLabels(const Attribute& attribute, bool arff)
{
    std::vector<std::string> labels(attribute.labels.size());
    std::ranges::transform(attribute.labels, labels.begin(), arff ? arffToken : csvCell);
    return labels;
}

std::string arffHeaderOf(const std::string& relation, const std::vector<ColumnView>& columns)
{
    std::string header = "@relation " + arffToken(relation) + "\n\n";
    for (const ColumnView& column : columns) {
        const Attribute& attribute = column.attribute();
        header += "@attribute " + arffToken(attribute.name) + ' ';
        if (attribute.type == ColumnType::Date)
            header += "date " + arffToken(arffDateFormat);
        else
            header += attribute.isNumeric() ? "numeric" : '{' + joined(escapedLabels(attribute, true), ",") + '}';
        header += '\n';
    }
    return header + "\n@data\n";
}

void writePreparedRows(const ByteSink& sink, const DataView& rows, const std::vector<ColumnView>& columns, bool arff,
                       const RunContext& context)
{
    std::vector<std::vector<std::string>> labels;
    labels.reserve(columns.size());
    for (const ColumnView& column : columns)
        labels.push_back(escapedLabels(column.attribute(), arff));
    const auto appendCell = [&](std::string& text, std::size_t index, std::size_t row) {
        const ColumnView& column = columns[index];
        if (column.isMissing(row))
            text += arff ? "?" : "";
        else if (!column.isNumeric())
            text += labels[index][column.code(row)];
        else if (column.attribute().type == ColumnType::Date)
            text += arff ? arffDateText(column.number(row)) : column.cellText(row);
        else
            appendNumber(text, column.number(row));
    };
    const std::size_t pieceRows = 1 + (std::size_t{1} << 16) / columns.size();
    const auto format = [&](std::size_t piece, std::string& text) {
        for (std::size_t row = piece * pieceRows; row < std::min((piece + 1) * pieceRows, rows.rowCount()); ++row) {
            for (std::size_t index = 0; index < columns.size(); ++index) {
                appendCell(text, index, row);
                text += ',';
            }
            if (arff && rows.weights()[row] != 1)
                text += '{' + formatNumber(rows.weights()[row]) + "},";
            text.back() = '\n';
        }
    };
    writeInOrder(blockCount(rows.rowCount(), pieceRows), format, sink, context);
}

void writePreparedWorkbook(const std::filesystem::path& path, const PreparedColumns& columns, const RunContext& context)
{
    const std::vector<std::string> names = columns.names();
    const auto rowAt = [&](std::size_t row) {
        context.throwIfStopped();
        XlsxRow cells;
        for (const ColumnView& column : columns.views()) {
            const bool number = column.attribute().type == ColumnType::Numeric;
            cells.push_back(number ? XlsxCell(column.number(row)) : XlsxCell(column.cellText(row)));
        }
        return cells;
    };
    writeXlsx(path,
              {{phrase("Prepared"), {XlsxRow(names.begin(), names.end())}, columns.views().front().size(), rowAt}});
}

} // namespace

PreparedTable prepareTable(const Dataset& dataset, const Preparation& preparation, const RunContext& context)
{
    const bool hasClass = dataset.classIndex().has_value();
    const DataView before = hasClass ? DataView(dataset) : withStandInClass(dataset, preparation);
    PreparedTable table{before, before, {}, hasClass};
    table.fitted = FittedPreparation::fit(makeFilters(preparation), table.after, context);
    return table;
}

void writePreparedTable(const std::filesystem::path& path, const PreparedTable& table, const RunContext& context)
{
    checkOutputPath(path, {}, {".csv", ".arff", ".xlsx"});
    const PreparedColumns columns(table);
    if (columns.views().empty())
        throw Error(phrase("Every column is set aside, so there is nothing to write."));
    const bool arff = extensionOf(path) == ".arff";
    if (!arff && table.after.isWeighted())
        context.warn(phrase("%1 cannot hold the rows' weights. Save as .arff to keep them.", path.filename().string()));
    if (extensionOf(path) == ".xlsx") {
        writePreparedWorkbook(path, columns, context);
        return;
    }
    writeFile(path, [&](const ByteSink& sink) {
        sink(arff ? arffHeaderOf(path.stem().string(), columns.views()) : csvLine(columns.names()));
        writePreparedRows(sink, table.after, columns.views(), arff, context);
    });
}

void writeDataset(const std::filesystem::path& path, const Dataset& dataset, const RunContext& context)
{
    writePreparedTable(path, prepareTable(dataset, {}, context), context);
}

} // namespace thymus
