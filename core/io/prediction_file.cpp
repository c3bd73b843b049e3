#include "core/io/prediction_file.h"

#include "core/base/text.h"
#include "core/explain/calculation.h"
#include "core/io/ordered_output.h"
#include "core/io/text_escape.h"
#include "core/io/xlsx_writer.h"

#include <algorithm>
#include <deque>
#include <numeric>
#include <set>

namespace thymus {
namespace {

std::vector<std::string> predictionHeader(const PredictedFile& file, std::size_t reasons)
{
    // Scripts read these names, so they are not translated.
    std::vector<std::string> added{"predicted"};
    for (const std::string& label : file.model.schema->classes())
        added.push_back("p(" + label + ')');
    for (std::size_t reason = 1; reason <= reasons; ++reason)
        added.push_back("reason " + std::to_string(reason));

    std::vector<std::string> header = file.input.table.dataset.columnNames();
    std::set<std::string> taken(header.begin(), header.end());
    for (const std::string& name : added) {
        if (!taken.contains(name))
            continue;
        std::string& clashing = *std::ranges::find(header, name);
        while (!taken.insert(clashing).second)
            clashing += " (input)";
    }
    header.insert(header.end(), added.begin(), added.end());
    return header;
}

std::vector<std::string> paddedReasons(const PredictedFile& file, std::size_t row, std::size_t count)
{
    std::vector<std::string> reasons = count > 0 ? file.reasons(row, count) : std::vector<std::string>();
    reasons.resize(count);
    return reasons;
}

/// A number only if nothing is lost: postcodes keep their zeros and account numbers their digits.
XlsxCell inputCell(std::string_view text)
{
    constexpr std::size_t excelDigits = 15;
    const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
    const bool padded = digits.size() > 1 && digits[0] == '0' && digits[1] != '.';
    const bool plain =
        !padded && digits.size() <= excelDigits && digits.find_first_not_of("0123456789.") == std::string_view::npos;
    const std::optional<double> number = plain ? parseNumber(text) : std::nullopt;
    return number ? XlsxCell(*number) : XlsxCell(std::string(text));
}

void writePredictionsAsXlsx(const std::filesystem::path& path, const PredictedFile& file, std::size_t reasons,
                            const RunContext& context)
{
    const LoadedTable& table = file.input.table;
    const auto cellsOf = [&](std::size_t row, std::span<const std::string_view> given) {
        XlsxRow cells;
        for (std::size_t index = 0; index < given.size(); ++index) {
            const Column& column = table.dataset.column(index);
            const bool measured = table.dataset.role(index) == Role::Predictor &&
                                  column.attribute().type == ColumnType::Numeric && !column.isMissing(row);
            cells.push_back(measured ? XlsxCell(column.numbers()[row]) : inputCell(given[index]));
        }
        cells.push_back(inputCell(file.model.schema->classes()[file.predicted(row)]));
        std::ranges::copy(file.probabilities.row(row), std::back_inserter(cells));
        std::ranges::copy(paddedReasons(file, row, reasons), std::back_inserter(cells));
        return cells;
    };
    std::deque<XlsxRow> pending;
    std::size_t nextPart = 0;
    const auto rowAt = [&](std::size_t row) {
        context.throwIfStopped();
        while (pending.empty()) {
            context.reportProgress(static_cast<double>(row) / static_cast<double>(file.probabilities.rows()));
            table.cells->visit(nextPart++, [&](const CellBatch& batch) {
                context.throwIfStopped();
                for (std::size_t index = 0; index < batch.rowCount; ++index)
                    pending.push_back(cellsOf(batch.firstRow + index, batch.row(index)));
            });
        }
        XlsxRow cells = std::move(pending.front());
        pending.pop_front();
        return cells;
    };
    const std::vector<std::string> header = predictionHeader(file, reasons);
    writeXlsx(path,
              {{phrase("Predictions"), {XlsxRow(header.begin(), header.end())}, file.probabilities.rows(), rowAt}});
}

} // namespace

std::vector<std::size_t> PredictedFile::counts() const
{
    std::vector<std::size_t> rows(probabilities.columns());
    for (std::size_t row = 0; row < probabilities.rows(); ++row)
        ++rows[predicted(row)];
    return rows;
}

std::optional<Metrics> PredictedFile::scores() const
{
    if (std::ranges::all_of(input.rows.labels(), [](Code label) { return label == missingCode; }))
        return std::nullopt;
    const Predictions predictions(
        input.rows.labels(), input.rows.isWeighted() ? input.rows.weights() : std::span<const double>(), probabilities);
    Metrics metrics = measure(predictions);
    metrics.confusion = Confusion(predictions, model.decision);
    metrics.accuracy = metrics.confusion.accuracy();
    return metrics;
}

std::string PredictedFile::countsText() const
{
    constexpr std::size_t mostNamed = 8;
    const std::vector<std::size_t> rows = counts();
    std::vector<std::size_t> labels(rows.size());
    std::iota(labels.begin(), labels.end(), std::size_t{0});
    std::ranges::stable_sort(labels, std::greater(), [&](std::size_t label) { return rows[label]; });
    std::vector<std::string> parts;
    for (const std::size_t label : std::span(labels).first(std::min(labels.size(), mostNamed)))
        parts.push_back(model.schema->classes()[label] + " (" + std::to_string(rows[label]) + ')');
    return labels.size() > mostNamed ? phrase("Predicted most often: %1.", joined(parts))
                                     : phrase("Predicted: %1.", joined(parts));
}

std::string PredictedFile::scoresText() const
{
    const std::optional<Metrics> metrics = scores();
    if (!metrics)
        return {};
    return phrase("On the %1 rows with a known class: accuracy %2, AUC %3, log loss %4.",
                  std::ranges::count_if(input.rows.labels(), [](Code label) { return label != missingCode; }),
                  scoreText(Criterion::Accuracy, metrics->accuracy), scoreText(Criterion::Auc, metrics->auc),
                  scoreText(Criterion::LogLoss, metrics->logLoss));
}

std::string PredictedFile::thresholdText() const
{
    const Decision& decision = model.decision;
    if (!decision.threshold)
        return {};
    return phrase("%1 is predicted from a probability of %2 up.", model.schema->classes()[decision.positive],
                  *decision.threshold);
}

std::vector<std::string> PredictedFile::reasons(std::size_t row, std::size_t count) const
{
    return mainReasons(*model.model, input.rows, row, Contrast::of(predicted(row), probabilities.row(row)), count);
}

bool PredictedFile::hasReasons() const
{
    const auto explanation = input.rows.rowCount() > 0 ? model.model->explain(input.rows, 0) : std::nullopt;
    return explanation && !explanation->contributions.empty();
}

MatchedRows readRowsFor(const TrainedModel& model, const std::filesystem::path& path, ReadOptions readOptions,
                        const MatchOptions& options, const RunContext& context)
{
    for (const std::string& marker : model.missingMarkers) {
        if (std::ranges::count(readOptions.notMissing, marker) == 0)
            readOptions.set("missing", marker);
    }
    return readMatching(path, model.schema, readOptions, options, context);
}

PredictedFile predictRows(TrainedModel model, MatchedRows input, const RunContext& context)
{
    Matrix probabilities = predictProbabilities(*model.model, input.rows, context);
    return {std::move(model), std::move(input), std::move(probabilities)};
}

void writePredictionsAsCsv(const ByteSink& sink, const PredictedFile& file, std::size_t reasons,
                           const RunContext& context)
{
    std::vector<std::string> labels;
    for (const std::string& label : file.model.schema->classes())
        labels.push_back(csvCell(label));
    const auto appendRows = [&](const CellBatch& batch, std::string& text) {
        context.throwIfStopped();
        for (std::size_t index = 0; index < batch.rowCount; ++index) {
            const std::size_t row = batch.firstRow + index;
            appendCsvCells(text, batch.row(index));
            text += labels[file.predicted(row)];
            for (const double probability : file.probabilities.row(row))
                appendNumber(text += ',', probability);
            for (const std::string& reason : paddedReasons(file, row, reasons))
                appendCsvCell(text += ',', reason);
            text += '\n';
        }
    };
    const RowSource& source = *file.input.table.cells;
    const auto format = [&](std::size_t part, std::string& text) {
        source.visit(part, [&](const CellBatch& batch) { appendRows(batch, text); });
    };
    sink(csvLine(predictionHeader(file, reasons)));
    writeInOrder(source.partCount(), format, sink, context);
}

void writePredictionFile(const std::filesystem::path& path, const PredictedFile& file, std::size_t reasons,
                         const RunContext& context)
{
    checkOutputPath(path, {}, {".csv", ".xlsx"});
    if (extensionOf(path) == ".xlsx")
        writePredictionsAsXlsx(path, file, reasons, context);
    else
        writeFile(path, [&](const ByteSink& sink) { writePredictionsAsCsv(sink, file, reasons, context); });
}

} // namespace thymus
