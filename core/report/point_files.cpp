#include "core/report/point_files.h"

#include "core/base/files.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/io/output/ordered_output.h"
#include "core/io/output/text_escape.h"
#include "core/project/test_answers.h"

#include <ranges>

namespace thymus {
namespace {

void writeCurve(const ByteSink& write, const std::string& lineStart, const ClassCurve& curve, const RunContext& context)
{
    constexpr std::size_t piecePoints = 8192;
    const auto format = [&](std::size_t piece, std::string& text) {
        for (const OperatingPoint& point :
             std::span(curve.points).subspan(piece * piecePoints) | std::views::take(piecePoints)) {
            appendNumber(text += lineStart, point.threshold);
            appendNumber(text += ',', curve.falsePositiveRate(point));
            appendNumber(text += ',', curve.recall(point));
            text += '\n';
        }
    };
    writeInOrder(blockCount(curve.points.size(), piecePoints), format, write, context.withProgress({}));
}

} // namespace

void writeRocCsv(const std::filesystem::path& path, const Evaluation& evaluation, const RunContext& context)
{
    const std::vector<std::string>& classes = evaluation.schema->classes();
    writeFile(path, [&](const ByteSink& write) {
        write("learner,class,threshold,fpr,tpr\n");
        for (const LearnerResult& result : evaluation.results) {
            for (Code label = 0; label < std::ssize(classes); ++label) {
                context.throwIfStopped();
                const std::string start = csvCell(result.spec.text()) + ',' + csvCell(classes[label]) + ',';
                const ClassCurve curve = classCurve(evaluation.predictions(result), label, CurveDetail::Full);
                writeCurve(write, start, curve, context);
            }
        }
    });
}

void writePredictionsCsv(const std::filesystem::path& path, const Evaluation& evaluation,
                         const DecisionSettings& decisions, const RunContext& context)
{
    constexpr std::size_t pieceRows = 4096;
    const TestRows& rows = evaluation.rows;
    std::vector<std::string> header{"row", "fold", "learner", "actual", "predicted"};
    std::vector<std::string> classes;
    for (const std::string& label : evaluation.schema->classes()) {
        header.push_back("p(" + label + ')');
        classes.push_back(',' + csvCell(label));
    }
    writeFile(path, [&](const ByteSink& write) {
        write(csvLine(header));
        for (const LearnerResult& result : evaluation.results) {
            const std::vector<Code> answers = testAnswers(evaluation, result, decisions);
            const std::string learner = ',' + csvCell(result.spec.text());
            const auto format = [&](std::size_t piece, std::string& text) {
                for (std::size_t row = piece * pieceRows; row < std::min(rows.truth.size(), (piece + 1) * pieceRows);
                     ++row) {
                    text.append(std::to_string(rows.sourceRows[row] + 1)).append(",");
                    text += std::to_string(std::ranges::upper_bound(rows.foldStarts, row) - rows.foldStarts.begin());
                    text.append(learner).append(classes[rows.truth[row]]).append(classes[answers[row]]);
                    for (const double probability : result.probabilities.row(row))
                        appendNumber(text += ',', probability);
                    text += '\n';
                }
            };
            writeInOrder(blockCount(rows.truth.size(), pieceRows), format, write, context.withProgress({}));
        }
    });
}

void writeTraceCsv(const std::filesystem::path& path, const Trace& trace)
{
    const std::vector<TraceSeries>& series = trace.layout.series;
    writeFile(path, [&](const ByteSink& write) {
        write(csvCell(trace.layout.stepKey));
        for (const TraceSeries& one : series) {
            if (one.exported)
                write(',' + csvCell(one.key));
        }
        for (const std::string& name : trace.weightNames)
            write(',' + csvCell(name));
        for (const TracePoint& point : trace.points) {
            write('\n' + std::to_string(point.step));
            for (std::size_t index = 0; index < series.size(); ++index) {
                if (series[index].exported)
                    write(std::isnan(point.values[index]) ? "," : ',' + formatNumber(point.values[index]));
            }
            for (std::size_t index = 0; index < trace.weightNames.size(); ++index)
                write(index < point.weights.size() ? ',' + formatSignificant(point.weights[index], 7) : ",");
        }
        write("\n");
    });
}

} // namespace thymus
