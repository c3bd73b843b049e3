#include "core/base/text.h"
#include "core/io/edits/column_edits.h"
#include "widgets/forms/number_box.h"
#include "widgets/pages/data/edits/edit_dialog.h"
#include "widgets/pages/data/table_profile.h"
#include "widgets/plots/chart.h"
#include "widgets/workspace/workspace.h"

#include <QLineEdit>

#include <algorithm>

namespace thymus {
namespace {

/// The column's histogram in the colours of its classes.
Figure classCutsFigure(const ColumnPtr& column, const std::string& text, const RunContext& context)
{
    const std::vector<double> cuts = parseClassCuts(text);
    const ColumnPtr classes = cutIntoClasses(*column, cuts);
    const ProfilePtr profile = profileTable({{column, classes}, {Role::Predictor, Role::Class}}, nullptr, context);
    Figure figure = distributionFigure(*profile, 0);
    for (const double cut : cuts)
        figure.guides.push_back({Qt::Vertical, cut, {&Theme::text}});
    QStringList sizes;
    for (const std::size_t count : profile->summary.columns[1].counts)
        sizes << countLabel(count);
    figure.hint = EditDialog::tr("Rows in the classes: %1.").arg(sizes.join("; "));
    return figure;
}

} // namespace

void askForClassCuts(QWidget* parent, EditQueue& queue, std::size_t column)
{
    const ColumnPtr cells = columnsToEdit(queue).columns()[column];
    const ReadOptions& present = queue.workspace().settings().source.options;
    auto* dialog = new EditDialog(
        parent, queue, EditDialog::tr("Make classes from %1").arg(qt(cells->name())),
        EditDialog::tr("Thymus predicts categories, so the numbers are cut into ranges. A value on a cut "
                       "goes to the lower class."));
    auto* chart = new Chart;
    dialog->body()->addWidget(new Card(chart), 1);
    QLineEdit* cuts = dialog->addField(EditDialog::tr("Cuts"));
    cuts->setPlaceholderText("18.5, 25, 30");
    dialog->resize(680, 600);

    auto* drawing = new Job(dialog);
    QObject::connect(drawing, &Job::failed, dialog, &EditDialog::showProblem);
    QObject::connect(cuts, &QLineEdit::textChanged, dialog, [=](const QString& text) {
        drawing->start(
            [cells, text](const RunContext& context) { return classCutsFigure(cells, text.toStdString(), context); },
            [=](const Figure& figure) {
                chart->setFigure(figure);
                dialog->showProblem({});
            });
    });
    auto* sorting = new Job(dialog);
    QObject::connect(sorting, &Job::failed, dialog, &EditDialog::showProblem);
    QObject::connect(cuts, &QLineEdit::textEdited, sorting, &Job::stop);
    const auto useQuantiles = [=](double classes) {
        sorting->start([=](const RunContext&) { return quantileCuts(*cells, static_cast<std::size_t>(classes)); },
                       [cuts](const std::vector<double>& values) {
                           QStringList texts;
                           for (const double value : values)
                               texts << qt(formatNumber(value));
                           cuts->setText(texts.join(", "));
                           cuts->selectAll();
                       });
    };
    auto* count = new NumberBox(EditDialog::tr("Classes of equal size"), 2, 20, 0, useQuantiles);
    dialog->body()->addLayout(rowOf({makeLabel(EditDialog::tr("Or cut at quantiles, into")), count,
                                     makeLabel(EditDialog::tr("classes of about equal size")), nullptr}));
    if (present.className == cells->name() && !present.classCuts.empty())
        cuts->setText(qt(present.classCuts).replace(',', ", "));
    else
        useQuantiles(count->value());

    dialog->run([=, &queue](EditQueue::Outcome outcome) {
        const auto change = [name = cells->name(), text = cuts->text().toStdString()](ReadOptions& options,
                                                                                      const RunContext&) {
            parseClassCuts(text);
            options.set("class", name);
            options.classCuts = QString::fromStdString(text).remove(' ').toStdString();
        };
        queue.change(EditDialog::tr("Make classes from %1").arg(qt(cells->name())), change, std::move(outcome));
    });
}

} // namespace thymus
