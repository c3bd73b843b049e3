#include "widgets/pages/predict/prediction_outcome.h"

#include "widgets/forms/parts.h"

namespace thymus {

PredictionOutcome PredictionOutcome::of(ModelUse use, const DataSource& source, const MatchOptions& options,
                                        const RunContext& context)
{
    std::shared_ptr<PredictedFile> file;
    try {
        file = std::make_shared<PredictedFile>(
            use.file ? *use.file
                     : predictRows(use.model, readRowsFor(use.model, source.path, source.options, options, context),
                                   context));
    } catch (const AbsentColumns& refusal) {
        return {nullptr, refusal.fileColumns, refusal.what()};
    }
    file->model = use.model;
    use.file = file;
    QStringList sentences{qt(file->countsText()), qt(file->thresholdText()), qt(file->scoresText())};
    if (use.repeatsTraining() && !sentences.back().isEmpty())
        sentences << tr("The model was trained on this file, so expect lower scores on new rows.");
    if (!file->input.hasTrouble())
        sentences << qt(file->input.summary());
    sentences.removeAll(QString());
    QStringList warnings = qt(context.warnings());
    const RunContext ofMatching;
    file->input.warn(source.path.filename().string(), ofMatching);
    for (const QString& warning : qt(ofMatching.warnings()))
        warnings.removeAll(file->input.hasTrouble() ? warning : QString());
    return {file, file->input.table.dataset.columnNames(), sentences.join(' '), warnings,
            Drift::of(use.model, file->input.rows, context)};
}

} // namespace thymus
