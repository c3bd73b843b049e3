#include "core/io/output/dataset_writer.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/io/output/ordered_output.h"
#include "core/io/output/text_escape.h"
#include "core/io/output/xlsx_writer.h"

#include <QDateTime>

#include <algorithm>

namespace thymus {
namespace {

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

void writeTextRows(const ByteSink& sink, const std::vector<ColumnView>& columns, std::span<const double> weights,
                   bool arff, const RunContext& context)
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
        for (std::size_t row = piece * pieceRows; row < std::min((piece + 1) * pieceRows, columns.front().size());
             ++row) {
            for (std::size_t index = 0; index < columns.size(); ++index) {
                appendCell(text, index, row);
                text += ',';
            }
            if (arff && !weights.empty() && weights[row] != 1)
                text += '{' + formatNumber(weights[row]) + "},";
            text.back() = '\n';
        }
    };
    writeInOrder(blockCount(columns.front().size(), pieceRows), format, sink, context);
}

void writeColumnsAsXlsx(const std::filesystem::path& path, const std::vector<ColumnView>& columns,
                        const std::vector<std::string>& names, const RunContext& context)
{
    const auto rowAt = [&](std::size_t row) {
        context.throwIfStopped();
        XlsxRow cells;
        for (const ColumnView& column : columns) {
            const bool number = column.attribute().type == ColumnType::Numeric;
            cells.push_back(number ? XlsxCell(column.number(row)) : XlsxCell(column.cellText(row)));
        }
        return cells;
    };
    writeXlsx(path, {{phrase("Prepared"), {XlsxRow(names.begin(), names.end())}, columns.front().size(), rowAt}});
}

} // namespace

void writeColumns(const std::filesystem::path& path, const std::vector<ColumnView>& columns,
                  std::span<const double> weights, const RunContext& context)
{
    checkOutputPath(path, {}, {".csv", ".arff", ".xlsx"});
    if (columns.empty())
        throw Error(phrase("Every column is set aside, so there is nothing to write."));
    const bool arff = extensionOf(path) == ".arff";
    if (!arff && std::ranges::any_of(weights, [](double weight) { return weight != 1; }))
        context.warn(phrase("%1 cannot hold the rows' weights. Save as .arff to keep them.", path.filename().string()));
    std::vector<std::string> names(columns.size());
    std::ranges::transform(columns, names.begin(), [](const ColumnView& column) { return column.attribute().name; });
    if (extensionOf(path) == ".xlsx") {
        writeColumnsAsXlsx(path, columns, names, context);
        return;
    }
    writeFile(path, [&](const ByteSink& sink) {
        sink(arff ? arffHeaderOf(path.stem().string(), columns) : csvLine(names));
        writeTextRows(sink, columns, weights, arff, context);
    });
}

void writeDataset(const std::filesystem::path& path, const Dataset& dataset, const RunContext& context)
{
    const std::vector<RowIndex> allRows = rowNumbers(dataset.rowCount());
    std::vector<ColumnView> columns;
    for (const std::size_t index : dataset.predictorIndices())
        columns.emplace_back(dataset.column(index), allRows);
    if (const std::optional<std::size_t> target = dataset.classIndex())
        columns.emplace_back(dataset.column(*target), allRows);
    writeColumns(path, columns, dataset.weights(), context);
}

} // namespace thymus
