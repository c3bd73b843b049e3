#include "core/io/output/dataset_writer.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/sparse.h"
#include "core/data/table_limits.h"
#include "core/io/output/ordered_output.h"
#include "core/io/output/text_escape.h"
#include "core/io/output/xlsx_writer.h"

#include <QDateTime>

#include <algorithm>

namespace thymus {
namespace {

/// With its zone, because WEKA would take local time, in which a clock change skips an hour.
constexpr const char* arffDateFormat = "yyyy-MM-dd HH:mm:ssZ";

std::string arffDateText(double seconds)
{
    return arffToken(QDateTime::fromSecsSinceEpoch(std::llround(seconds), Qt::UTC)
                         .toString("yyyy-MM-dd HH:mm:ss+0000")
                         .toStdString());
}

std::vector<std::string> escapedLabels(const Attribute& attribute, bool arff)
{
    std::vector<std::string> labels(attribute.labels.size());
    std::ranges::transform(attribute.labels, labels.begin(), arff ? arffToken : csvCell);
    return labels;
}

/// A sparse column is written as a column for each feature.
std::size_t writtenWidth(const ColumnView& column)
{
    return column.attribute().isSparse() ? featureCount(column.attribute()) : 1;
}

std::vector<std::string> writtenNames(const ColumnView& column)
{
    std::vector<std::string> names(writtenWidth(column), column.attribute().name);
    for (FeatureId feature = 0; feature < names.size() && column.attribute().isSparse(); ++feature)
        names[feature] = wordColumnName(column.attribute(), feature);
    return names;
}

/// In order, and rounded to the digits that single precision has.
std::vector<std::pair<FeatureId, double>> writtenFeatures(const ColumnView& column, std::size_t row)
{
    const SparseRow cells = sparseRow(column, row);
    std::vector<std::pair<FeatureId, double>> features(cells.size());
    for (std::size_t place = 0; place < cells.size(); ++place)
        features[place] = {cells.features[place], std::round(1e7 * cells.value(place)) / 1e7};
    std::ranges::sort(features);
    return features;
}

/// Each cell with a comma after it. Sparse ARFF lists only the cells that are not 0, after their column's number.
void appendFeatureCells(std::string& text, const ColumnView& column, std::size_t row,
                        std::optional<std::size_t> firstNumber)
{
    std::size_t next = 0;
    const auto fillUpTo = [&](std::size_t end) {
        for (; next < end && !firstNumber; ++next)
            text += "0,";
    };
    for (const auto& [feature, value] : writtenFeatures(column, row)) {
        fillUpTo(feature);
        if (firstNumber)
            text += std::to_string(*firstNumber + feature) + ' ';
        appendNumber(text, value);
        text += ',';
        ++next;
    }
    fillUpTo(writtenWidth(column));
}

std::string arffHeaderOf(const std::string& relation, const std::vector<ColumnView>& columns)
{
    std::string header = "@relation " + arffToken(relation) + "\n\n";
    for (const ColumnView& column : columns) {
        const Attribute& attribute = column.attribute();
        const std::string type = attribute.type == ColumnType::Date ? "date " + arffToken(arffDateFormat)
                                 : attribute.isText()               ? "string"
                                 : attribute.isNominal() ? '{' + joined(escapedLabels(attribute, true), ",") + '}'
                                                         : "numeric";
        for (const std::string& name : writtenNames(column))
            header += "@attribute " + arffToken(name) + ' ' + type + '\n';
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
    std::vector<std::size_t> firstNumbers{0};
    for (const ColumnView& column : columns)
        firstNumbers.push_back(firstNumbers.back() + writtenWidth(column));
    const bool sparseArff =
        arff && std::ranges::any_of(columns, [](auto& column) { return column.attribute().isSparse(); });
    const std::size_t pieceRows =
        1 + (std::size_t{1} << 16) / (sparseArff ? 100 * columns.size() : firstNumbers.back());
    const auto format = [&](std::size_t piece, std::string& text) {
        for (std::size_t row = piece * pieceRows; row < std::min((piece + 1) * pieceRows, columns.front().size());
             ++row) {
            text += sparseArff ? "{" : "";
            for (std::size_t index = 0; index < columns.size(); ++index) {
                if (columns[index].attribute().isSparse()) {
                    appendFeatureCells(text, columns[index], row,
                                       arff ? std::optional(firstNumbers[index]) : std::nullopt);
                    continue;
                }
                if (sparseArff)
                    text += std::to_string(firstNumbers[index]) + ' ';
                appendCell(text, index, row);
                text += ',';
            }
            if (sparseArff)
                text.replace(text.size() - (text.back() == ',' ? 1 : 0), 1, "},");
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
        cells.reserve(names.size());
        for (const ColumnView& column : columns) {
            if (column.attribute().isSparse()) {
                const std::size_t first = cells.size();
                cells.resize(first + writtenWidth(column), XlsxCell(0.0));
                for (const auto& [feature, value] : writtenFeatures(column, row))
                    cells[first + feature] = value;
                continue;
            }
            const bool number = column.attribute().type == ColumnType::Numeric;
            cells.push_back(number ? XlsxCell(column.number(row)) : XlsxCell(column.cellText(row)));
        }
        return cells;
    };
    writeXlsx(path, {plainSheet(phrase("Prepared"), names, columns.front().size(), rowAt)});
}

} // namespace

void writeColumns(const std::filesystem::path& path, const std::vector<ColumnView>& columns,
                  std::span<const double> weights, const RunContext& context)
{
    checkOutputPath(path, {}, {".csv", ".arff", ".xlsx"});
    std::vector<std::string> names;
    for (const ColumnView& column : columns)
        std::ranges::move(writtenNames(column), std::back_inserter(names));
    if (names.empty())
        throw Error(phrase("Every column is set aside, so there is nothing to write."));
    const bool arff = extensionOf(path) == ".arff";
    if (!arff && std::ranges::any_of(weights, [](double weight) { return weight != 1; }))
        context.warn(phrase("%1 cannot hold the rows' weights. Save as .arff to keep them.", path.filename().string()));
    if (!arff && names.size() > columns.size() && names.size() * columns.front().size() > maxImpliedCells) {
        throw Error(
            phrase("The document-term matrix has %1 rows and %2 columns, which is more than the limit of %3 million "
                   "cells. Save it as .arff, which leaves out the zeros, or keep fewer words.",
                   columns.front().size(), names.size(), maxImpliedCells / 1'000'000));
    }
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
