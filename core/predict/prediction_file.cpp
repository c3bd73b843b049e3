#include "core/predict/prediction_file.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/training_profile.h"
#include "core/eval/plan.h"
#include "core/explain/reasons.h"
#include "core/io/columns/written_numbers.h"
#include "core/io/output/ordered_output.h"
#include "core/io/output/text_escape.h"
#include "core/io/output/xlsx_writer.h"
#include "core/learners/catalogue.h"
#include "core/predict/call_list.h"
#include "core/predict/gathered_cells.h"
#include "core/predict/reason_reader.h"

#include <algorithm>
#include <deque>
#include <set>

namespace thymus {
namespace {

std::vector<std::string> predictionHeader(const PredictedFile& file, std::size_t reasons, bool withRow = false)
{
    // Scripts read these names, so they are not translated.
    std::vector<std::string> added{"predicted"};
    for (const std::string& label : file.model.schema->classes())
        added.push_back("p(" + label + ')');
    for (std::size_t reason = 1; reason <= reasons; ++reason)
        added.push_back("reason " + std::to_string(reason));
    if (withRow)
        added.emplace_back("row");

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

XlsxRow workbookLine(const PredictedFile& file, std::size_t row, std::span<const std::string_view> given,
                     std::span<const std::string> reasons)
{
    const Dataset& table = file.input.table.dataset;
    XlsxRow cells;
    for (std::size_t index = 0; index < given.size(); ++index) {
        const Column& column = table.column(index);
        // A time, a unit or a limit stays as it was written.
        const bool bare = parseWrittenNumber(given[index], '.') || parseWrittenNumber(given[index], ',');
        const bool measured = bare && !isPercentage(given[index]) && table.role(index) == Role::Predictor &&
                              column.attribute().type == ColumnType::Numeric && !column.isMissing(row);
        cells.push_back(measured ? XlsxCell(column.numbers()[row]) : inputCell(given[index]));
    }
    cells.push_back(inputCell(file.model.schema->classes()[file.predicted(row)]));
    std::ranges::copy(file.probabilities.row(row), std::back_inserter(cells));
    std::ranges::copy(reasons, std::back_inserter(cells));
    return cells;
}

/// Makes the lines of a call list from those of the plain output.
class CallListLines {
public:
    CallListLines(const PredictedFile& file, const std::vector<RowIndex>& rows, std::size_t reasons,
                  const RunContext& context)
        : m_file(file),
          m_rows(rows),
          m_reasons(reasons),
          m_identifier(identifierColumn(file.input)),
          m_cells(*file.input.table.cells, file.probabilities.rows(), rows, context)
    {
    }

    std::vector<std::string> header() const { return arranged(predictionHeader(m_file, m_reasons, !m_identifier)); }

    void appendAsCsv(std::string& text, std::size_t place, ReasonReader& reasons) const
    {
        const std::size_t row = m_rows[place];
        std::vector<std::string> answers{m_file.model.schema->classes()[m_file.predicted(row)]};
        std::ranges::transform(m_file.probabilities.row(row), std::back_inserter(answers), formatNumber);
        std::ranges::copy(reasons.at(place), std::back_inserter(answers));
        if (!m_identifier)
            answers.push_back(std::to_string(row + 1));
        std::string scratch;
        std::vector<std::string_view> line = m_cells.at(place, scratch);
        line.insert(line.end(), answers.begin(), answers.end());
        appendCsvCells(text, arranged(std::move(line)));
        text.back() = '\n';
    }

    XlsxRow workbookCells(std::size_t place, ReasonReader& reasons) const
    {
        std::string scratch;
        XlsxRow line = workbookLine(m_file, m_rows[place], m_cells.at(place, scratch), reasons.at(place));
        if (!m_identifier)
            line.emplace_back(static_cast<double>(m_rows[place] + 1));
        return arranged(std::move(line));
    }

private:
    /// From the input's cells, the answers and any row number.
    template <class Line>
    Line arranged(Line line) const
    {
        const std::size_t inputs = m_file.input.table.dataset.columnCount();
        const std::size_t answers = line.size() - inputs;
        std::ranges::rotate(line, line.begin() + inputs);
        const auto leading = line.begin() + (m_identifier ? answers + *m_identifier : answers - 1);
        std::rotate(line.begin(), leading, leading + 1);
        return line;
    }

    const PredictedFile& m_file;
    const std::vector<RowIndex>& m_rows;
    std::size_t m_reasons;
    std::optional<std::size_t> m_identifier;
    GatheredCells m_cells;
};

void writePredictionsAsXlsx(const std::filesystem::path& path, const PredictedFile& file, std::size_t reasons,
                            const RunContext& context)
{
    const LoadedTable& table = file.input.table;
    ReasonReader reader(file, reasons);
    const auto cellsOf = [&](std::size_t row, std::span<const std::string_view> given) {
        return workbookLine(file, row, given, reader.at(row));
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
    writeXlsx(path,
              {plainSheet(phrase("Predictions"), predictionHeader(file, reasons), file.probabilities.rows(), rowAt)});
}

} // namespace

std::vector<std::string> PredictedFile::reasons(std::size_t row, std::size_t count, std::optional<Code> favoured) const
{
    return mainReasons(model, input.rows, row, Contrast::of(favoured.value_or(predicted(row)), probabilities.row(row)),
                       count);
}

bool PredictedFile::holdsTrainingRows() const
{
    return model.profile && model.profile->isOf(input.rows);
}

bool PredictedFile::hasReasons() const
{
    return input.rows.rowCount() > 0 && !isBaseline(model.spec) && model.model->explain(input.rows, 0);
}

void PredictedFile::checkReasons(std::size_t wanted, const RunContext& context) const
{
    if (wanted > 0 && input.rows.rowCount() > 0 && !hasReasons())
        context.warn(
            phrase("%1 gives no reasons, because its score is not a sum over the columns.", displayName(model.spec)));
}

ReadOptions readOptionsFor(const TrainedModel& model, ReadOptions options)
{
    for (const std::string& marker : model.missingMarkers) {
        if (std::ranges::count(options.notMissing, marker) == 0)
            options.set("missing", marker);
    }
    return options;
}

MatchedRows readRowsFor(const TrainedModel& model, const std::filesystem::path& path, const ReadOptions& readOptions,
                        const MatchOptions& options, const RunContext& context)
{
    return readMatching(path, model.schema, readOptionsFor(model, readOptions), matchOptionsFor(model, options),
                        context);
}

PredictedFile predictRows(TrainedModel model, MatchedRows input, const RunContext& context)
{
    const DataView& rows = input.rows;
    Matrix probabilities = predictProbabilities(*model.model, rows, context);
    const std::span<const double> weights = rows.isWeighted() ? rows.weights() : std::span<const double>();
    return {{std::move(model),
             std::move(probabilities),
             {rows.labels().begin(), rows.labels().end()},
             {weights.begin(), weights.end()}},
            std::move(input)};
}

std::string predictionCsvHeader(const PredictedFile& file, std::size_t reasons)
{
    return csvLine(predictionHeader(file, reasons));
}

void appendPredictionsAsCsv(std::string& text, const PredictedFile& file, std::size_t part, std::size_t reasons,
                            const RunContext& context)
{
    std::vector<std::string> labels(file.model.schema->classCount());
    std::ranges::transform(file.model.schema->classes(), labels.begin(), csvCell);
    ReasonReader reader(file, reasons);
    const auto appendAnswer = [&](std::size_t row) {
        context.throwIfStopped();
        text += labels[file.predicted(row)];
        for (const double probability : file.probabilities.row(row))
            appendNumber(text += ',', probability);
        for (const std::string& reason : reader.at(row))
            appendCsvCell(text += ',', reason);
        text += '\n';
    };
    const auto appendLine = [&](std::size_t row, std::string_view line) {
        text.append(line) += ',';
        appendAnswer(row);
    };
    const RowSource& source = *file.input.table.cells;
    if (source.visitBareLines(part, appendLine))
        return;
    source.visit(part, [&](const CellBatch& batch) {
        for (std::size_t index = 0; index < batch.rowCount; ++index) {
            appendCsvCells(text, batch.row(index));
            appendAnswer(batch.firstRow + index);
        }
    });
}

void writePredictionsAsCsv(const ByteSink& sink, const PredictedFile& file, std::size_t reasons,
                           const RunContext& context)
{
    const auto format = [&](std::size_t part, std::string& text) {
        appendPredictionsAsCsv(text, file, part, reasons, context);
    };
    sink(predictionCsvHeader(file, reasons));
    writeInOrder(file.input.table.cells->partCount(), format, sink, context);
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

void writeCallListAsCsv(const ByteSink& sink, const PredictedFile& file, const std::vector<RowIndex>& rows,
                        std::size_t reasons, const RunContext& context)
{
    constexpr std::size_t pieceRows = 2048;
    const CallListLines lines(file, rows, reasons, context);
    const auto format = [&](std::size_t piece, std::string& text) {
        ReasonReader reader(file, reasons, rows);
        for (std::size_t place = piece * pieceRows; place < std::min(rows.size(), (piece + 1) * pieceRows); ++place) {
            context.throwIfStopped();
            lines.appendAsCsv(text, place, reader);
        }
    };
    sink(csvLine(lines.header()));
    writeInOrder(blockCount(rows.size(), pieceRows), format, sink, context);
}

void writeCallListFile(const std::filesystem::path& path, const PredictedFile& file, const std::vector<RowIndex>& rows,
                       std::size_t reasons, const RunContext& context)
{
    checkOutputPath(path, {}, {".csv", ".xlsx"});
    if (extensionOf(path) == ".csv") {
        writeFile(path, [&](const ByteSink& sink) { writeCallListAsCsv(sink, file, rows, reasons, context); });
        return;
    }
    const CallListLines lines(file, rows, reasons, context);
    ReasonReader reader(file, reasons, rows);
    const auto rowAt = [&](std::size_t place) {
        context.throwIfStopped();
        context.reportProgress(static_cast<double>(place) / static_cast<double>(rows.size()));
        return lines.workbookCells(place, reader);
    };
    writeXlsx(path, {plainSheet(phrase("Call list"), lines.header(), rows.size(), rowAt)});
}

} // namespace thymus
