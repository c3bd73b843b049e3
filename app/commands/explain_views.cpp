#include "app/commands/explain_views.h"

#include "app/commands/drawing_support.h"
#include "app/commands/run_printing.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/eval/training.h"
#include "core/explain/tree_text.h"
#include "core/learners/catalogue.h"
#include "widgets/plots/figure_export.h"
#include "widgets/plots/model_figures.h"
#include "widgets/plots/points_nomogram_figure.h"
#include "widgets/plots/tree_figure.h"

#include <nlohmann/json.hpp>

namespace thymus {
namespace {

struct ExplainedView {
    Figure figure;
    std::optional<Table> table;
    std::string text;
    Json json;
};

ExplainedView treeView(const TrainedModel& trained, int levels)
{
    const std::optional<TreeOutline> tree = trained.model->summary().tree;
    if (!tree)
        throw Error(phrase("%1 is not a single decision tree.", displayName(trained.spec)));
    return {treeFigure(trained, *tree, levels > 0 ? levels : usualTreeLevels(*tree)),
            std::nullopt,
            treeText(*trained.schema, *tree),
            {{"tree", outlineJson(*tree)}}};
}

ExplainedView effectsView(const TrainedModel& trained, const DataView& rows, const RunContext& context)
{
    const ColumnEffects effects = columnEffects(*trained.model, rows, context);
    Json json{{"unit", effects.unit == ColumnEffects::Unit::LogOdds ? "log_odds" : "percentage_points"},
              {"effects", Json::object()}};
    for (const ColumnEffects::Line& line : effects.lines)
        json["effects"][line.name] = line.effect;
    const Table table = effects.table(displayName(trained.spec));
    return {effectsFigure(trained.spec, effects, modelInk({trained.spec}, 0)), table,
            tableAsText(table) + effects.definition() + '\n', std::move(json)};
}

ExplainedView nomogramView(const TrainedModel& trained, const DataView& rows, Code target, const RunContext& context)
{
    const PointsNomogram nomogram =
        pointsNomogramOf(*trained.model, rows, whatIfScales(rows, context), target, context);
    Json json{{"log_odds_at_zero", nomogram.atZero},
              {"log_odds_per_point", nomogram.perPoint},
              {"held_predictors", nomogram.heldPredictors}};
    for (const PointsNomogram::Scale& scale : nomogram.scales) {
        for (const PointsNomogram::Tick& tick : scale.ticks)
            json["points"][scale.predictor][tick.value] = tick.points;
    }
    const Table table = nomogram.table();
    return {pointsNomogramFigure(nomogram, trained.spec), table, tableAsText(table), std::move(json)};
}

} // namespace

void ExplainViewArguments::addTo(const Command& command)
{
    command.choice("--view", name, {"effects", "nomogram", "tree"},
                   phrase("Each column's total effect or a nomogram, on the rows of DATA; or the tree"));
    command.integer("--levels", levels, 1, 12, phrase("The levels of tests to draw of a tree"));
    command.output("-o,--output", output,
                   phrase("Write the view's figure as .png, .svg or .pdf, or the table of the view or of --tables as "
                          ".csv, .xlsx, .tex, .md or .html"));
}

void showExplainView(const TrainedModel& trained, const NewRowsArguments& input, const ExplainViewArguments& view,
                     const std::string& favoured, const Invocation& call)
{
    if (view.name != "tree" && input.data.empty())
        throw UsageError(phrase("--view %1 needs DATA, such as the training rows.", view.name));
    checkOutputPath(view.output, {}, {".png", ".svg", ".pdf", ".csv", ".xlsx", ".tex", ".md", ".html"});
    const Code target = favoured.empty() ? trained.decision.positive : classCode(*trained.schema->target, favoured);
    const auto rows = [&] { return input.read(trained, call.context()).rows; };
    ExplainedView found = view.name == "tree"      ? treeView(trained, view.levels)
                          : view.name == "effects" ? effectsView(trained, rows(), call.context())
                                                   : nomogramView(trained, rows(), target, call.context());
    const std::string extension = extensionOf(view.output);
    if (!view.output.empty() && (!found.table || extension == ".png" || extension == ".svg" || extension == ".pdf")) {
        const std::shared_ptr<void> drawing = enableDrawing();
        writeDrawing(view.output, drawingOf(found.figure));
    } else if (!view.output.empty() && found.table) {
        writeTableFile(view.output, *found.table);
    }
    if (call.wantsJson())
        call.printJson(std::move(found.json));
    else
        call.print(found.text);
}

Json outlineJson(const TreeOutline& node)
{
    Json json{{"test", node.text}, {"rows", node.rows}, {"shares", node.shares}, {"omitted", node.omitted}};
    for (const TreeOutline& child : node.children)
        json["children"].push_back(outlineJson(child));
    return json;
}

} // namespace thymus
