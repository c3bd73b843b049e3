#include "core/report/point_files.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/io/text_escape.h"

namespace thymus {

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
                for (const OperatingPoint& point : curve.points) {
                    write(start + formatNumber(point.threshold) + ',' + formatNumber(curve.falsePositiveRate(point)) +
                          ',' + formatNumber(curve.recall(point)) + '\n');
                }
            }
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
