#include "core/predict/file_prediction.h"

#include "core/io/edits/edit_recipe.h"
#include "core/io/output/ordered_output.h"
#include "core/predict/new_rows_reader.h"

#include <future>

namespace thymus {
namespace {

struct PredictedPiece {
    NewRowsReader::Piece read;
    PredictedFile file;
};

void predictInPieces(const TrainedModel& model, NewRowsReader& reader, const FilePrediction& job,
                     const RunContext& context)
{
    const std::string fileName = job.input.filename().string();
    std::vector<std::unique_ptr<PredictedPiece>> waiting(reader.pieceCount());
    const auto format = [&](std::size_t index, std::string& text) {
        NewRowsReader::Piece piece = reader.read(index);
        PredictedFile file =
            predictRows(model, matchColumns(piece.table, fileName, model.schema, job.matching, context), context);
        if (index == 0) {
            file.checkReasons(job.reasons, context);
            text = predictionCsvHeader(file, job.reasons);
        }
        for (std::size_t part = 0; part < piece.rows->partCount(); ++part)
            appendPredictionsAsCsv(text, file, part, job.reasons, context);
        waiting[index] = std::make_unique<PredictedPiece>(PredictedPiece{std::move(piece), std::move(file)});
    };

    std::vector<Answers> answers;
    ColumnMatches matches;
    std::future<void> summary;
    writeFile(job.output, [&](const ByteSink& sink) {
        const auto take = [&](std::string_view text) {
            sink(text);
            const std::unique_ptr<PredictedPiece> piece = std::move(waiting[answers.size()]);
            reader.note(piece->read);
            matches.add(piece->file.input);
            answers.push_back(std::move(piece->file));
        };
        writeInOrder(waiting.size(), format, take, context);
        reader.finish();
        matches.warn(fileName, context);
        summary = std::async(std::launch::async | std::launch::deferred,
                             [&] { job.summarise(Answers::concatenated(answers), matches); });
    });
    summary.get();
}

} // namespace

void predictFile(const TrainedModel& model, const FilePrediction& given, const RunContext& context)
{
    FilePrediction job = given;
    job.matching = matchOptionsFor(model, given.matching);
    NewRowsReader reader(job.input, job.matching.rawSchema(*model.schema), readOptionsFor(model, job.reading), context,
                         job.matching.mapping);
    if (reader.pieceCount() > 1 && !(model.edits && model.edits->readsFiles()) && extensionOf(job.output) == ".csv") {
        predictInPieces(model, reader, job, context);
        return;
    }
    const std::string fileName = job.input.filename().string();
    const PredictedFile file =
        predictRows(model, matchColumns(reader.readAll(), fileName, model.schema, job.matching, context), context);
    file.input.warn(fileName, context);
    file.checkReasons(job.reasons, context);
    writePredictionFile(job.output, file, job.reasons, context);
    job.summarise(file, file.input);
}

} // namespace thymus
