#include "widgets/pages/study/study_setup.h"

#include "core/base/error.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "core/filters/preparation.h"
#include "core/learners/catalogue.h"
#include "core/learners/variants.h"
#include "core/project/run.h"
#include "widgets/forms/evaluation_sentence.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/parameter_form.h"
#include "widgets/forms/parts.h"

#include <QLineEdit>
#include <QListWidget>
#include <QScrollArea>

#include <algorithm>

namespace thymus {
namespace {

QListWidget* makeStudyList(const QString& name)
{
    auto* list = new QListWidget;
    list->setAccessibleName(name);
    list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setTextElideMode(Qt::ElideMiddle);
    list->setSpacing(2);
    list->setUniformItemSizes(true);
    return list;
}

void fillStudyList(QListWidget* list, const QStringList& texts, const QStringList& tips)
{
    const QSignalBlocker quiet(list);
    while (list->count() > texts.size())
        delete list->takeItem(list->count() - 1);
    for (int row = 0; row < texts.size(); ++row) {
        QListWidgetItem* item = row < list->count() ? list->item(row) : new QListWidgetItem(list);
        item->setText(texts[row]);
        item->setToolTip(plainToolTip(tips[row]));
    }
    if (list->selectedItems().isEmpty())
        list->setCurrentRow(std::max(0, list->currentRow()), QItemSelectionModel::ClearAndSelect);
}

template <class Item>
void eraseSelected(const QListWidget* list, std::vector<Item>& items)
{
    for (int row = std::min(list->count(), static_cast<int>(items.size())); row-- > 0;) {
        if (list->item(row)->isSelected())
            items.erase(items.begin() + row);
    }
}

QLineEdit* makeStudyField(const QString& name, const QString& placeholder)
{
    auto* field = new QLineEdit;
    field->setAccessibleName(name);
    field->setPlaceholderText(placeholder);
    return field;
}

} // namespace

StudySetup::StudySetup()
    : m_evaluation(new EvaluationSentence(EvaluationSentence::Use::Study, [this](const EvaluationPlan& folds) {
          change(tr("Change the study's folds"), [&](StudyPlan& plan) { plan.experiment.plan = folds; });
      }))
{
    QHBoxLayout* cards = rowOf({makeDatasetsCard(), makeLearnersCard(), makeSettingsCard()}, 12);
    for (int card = 0; card < cards->count(); ++card)
        cards->setStretch(card, 1);
    QVBoxLayout* layout = columnOf({m_evaluation}, 12);
    layout->insertLayout(0, cards, 1);
    setLayout(layout);
}

void StudySetup::change(const QString& description, const std::function<void(StudyPlan&)>& action)
{
    try {
        StudyPlan plan = m_plan;
        action(plan);
        if (plan == m_plan)
            return;
        if (plan.datasets.size() > maxStudyDatasets || plan.experiment.learners.size() > maxStudyLearners)
            plan.check();
        std::ranges::for_each(plan.experiment.learners, checkLearner);
        m_plan = plan;
        edited(plan, description);
    } catch (const std::exception&) {
        refused(qt(describeCurrentException()));
    }
}

void StudySetup::askForFolder()
{
    if (const std::filesystem::path folder = askFolder(this, tr("Add a folder of data sets")); !folder.empty())
        addPaths({folder});
}

void StudySetup::addPaths(const std::vector<std::filesystem::path>& paths)
{
    change(tr("Add data sets to the study"), [&](StudyPlan& plan) {
        for (const std::filesystem::path& path : paths)
            plan.datasets.push_back(absolutePath(path));
        plan.datasets = findDatasets(plan.datasets);
        if (plan.experiment.learners.empty())
            plan.experiment.learners = m_ticked;
    });
}

void StudySetup::useTable(const DataSource& source, const Preparation& preparation)
{
    change(tr("Use the open table in the study"), [&](StudyPlan& plan) {
        plan.datasets = {absolutePath(source.path)};
        plan.reading = source.options;
        plan.experiment.preparation = preparation;
        if (plan.experiment.learners.empty())
            plan.experiment.learners = m_ticked;
    });
}

QWidget* StudySetup::makeDatasetsCard()
{
    m_datasets = makeStudyList(tr("Data sets"));
    const auto addFile = [this] {
        if (const std::filesystem::path file = askOpenPath(this, tr("Add a data set"), tableFilters()); !file.empty())
            addPaths({file});
    };
    const auto remove = [this] {
        change(tr("Remove data sets from the study"),
               [this](StudyPlan& plan) { eraseSelected(m_datasets, plan.datasets); });
    };
    m_className = makeStudyField(tr("Class column"), tr("Guessed for each data set"));
    connect(m_className, &QLineEdit::editingFinished, this, [this] {
        change(tr("Set the study's class"),
               [this](StudyPlan& plan) { plan.reading.className = m_className->text().trimmed().toStdString(); });
    });
    m_ignored = makeStudyField(tr("Columns to set aside"), tr("Names, with commas between"));
    connect(m_ignored, &QLineEdit::editingFinished, this, [this] {
        change(tr("Set columns aside in the study"), [this](StudyPlan& plan) {
            if (m_ignored->text() == qt(joined(plan.reading.ignored)))
                return;
            plan.reading.ignored.clear();
            for (const QString& name : m_ignored->text().split(',')) {
                if (!name.trimmed().isEmpty())
                    plan.reading.set("ignore", name.trimmed().toStdString());
            }
        });
    });

    auto* card = new Card;
    card->body()->addLayout(rowOf({makeLabel(tr("Data sets"), "heading"), nullptr,
                                   makeIconButton("folder2-open", tr("Add a folder"), [this] { askForFolder(); }),
                                   makeIconButton("plus-lg", tr("Add a file"), addFile),
                                   makeIconButton("trash", tr("Remove the selected data sets"), remove)},
                                  2));
    card->body()->addWidget(m_datasets, 1);
    m_preparation = makeCaption({}, "hint");
    const auto dropPreparation = [this] {
        change(tr("Remove the study's preparation"), [](StudyPlan& plan) { plan.experiment.preparation.clear(); });
    };
    QHBoxLayout* prepared =
        rowOf({m_preparation, makeIconButton("x-lg", tr("Remove the preparation"), dropPreparation)});
    prepared->setStretch(0, 1);
    card->body()->addWidget(widgetOf(prepared));
    card->body()->addLayout(columnOf({makeLabel(tr("Class column"), "hint"), m_className,
                                      makeLabel(tr("Columns to set aside, wherever they occur"), "hint"), m_ignored},
                                     4));
    return card;
}

std::vector<StudyPreset> StudySetup::presets() const
{
    std::vector<StudyPreset> all = studyPresets();
    all.push_back(
        {{}, tr("The models ticked on the Models page").toStdString(), {m_ticked, {}, m_plan.experiment.plan}});
    return all;
}

QWidget* StudySetup::makeLearnersCard()
{
    m_preset = makeCombo(tr("Preset"), [this](int index) {
        change(tr("Choose a study preset"), [&](StudyPlan& plan) {
            const StudyPreset preset = presets().at(index);
            plan.reading.shuffle = false;
            plan.experiment.learners = preset.experiment.learners;
            if (preset.fromPaper) {
                plan.experiment = preset.experiment;
                plan.reading = withPaperFolds(plan.reading);
            }
        });
    });
    m_preset->setPlaceholderText(tr("Choose a preset"));
    m_learners = makeStudyList(tr("Learners"));
    connect(m_learners, &QListWidget::currentRowChanged, this, &StudySetup::showLearner);
    const auto remove = [this] {
        change(tr("Remove learners from the study"),
               [this](StudyPlan& plan) { eraseSelected(m_learners, plan.experiment.learners); });
    };
    QComboBox* add = makeCombo(tr("Add a learner"), {});
    add->setPlaceholderText(tr("Add a learner"));
    for (const LearnerEntry& entry : catalogue().learners)
        add->addItem(qt(entry.name), qt(entry.id));
    connect(add, &QComboBox::activated, this, [this, add](int index) {
        add->setCurrentIndex(-1);
        change(tr("Add a learner to the study"), [&](StudyPlan& plan) {
            plan.experiment.learners.push_back({add->itemData(index).toString().toStdString(), {}});
        });
        showPlan(m_plan, m_ticked);
        m_learners->setCurrentRow(m_learners->count() - 1, QItemSelectionModel::ClearAndSelect);
    });

    auto* card = new Card;
    card->body()->addLayout(rowOf({makeLabel(tr("Learners"), "heading"), nullptr,
                                   makeIconButton("trash", tr("Remove the selected learners"), remove)}));
    card->body()->addWidget(m_preset);
    card->body()->addWidget(m_learners, 1);
    card->body()->addWidget(add);
    return card;
}

QWidget* StudySetup::makeSettingsCard()
{
    m_learnerName = new ElidedLabel({}, "heading");
    m_form = new ParameterForm(ParameterForm::Values::Several);
    connect(m_form, &ParameterForm::edited, this, [this](const Spec& spec) {
        change(tr("Change a learner of the study"),
               [&](StudyPlan& plan) { plan.experiment.learners.at(m_learners->currentRow()) = spec; });
    });
    m_sweptKey = makeCombo(tr("Setting to sweep"), [this](int) { showLearner(); });
    m_sweptValues = makeStudyField(tr("Values to sweep"), {});
    connect(m_sweptValues, &QLineEdit::returnPressed, this, &StudySetup::sweepLearner);
    m_sweep = makeButton(tr("Sweep"), [this] { sweepLearner(); });

    auto* card = new Card(m_learnerName);
    card->body()->setStretch(0, 0);
    card->body()->addWidget(scrolling(widgetOf(columnOf({m_form, nullptr}))), 1);
    card->body()->addLayout(columnOf({makeLabel(tr("Sweep: one learner for each value of a setting"), "hint"),
                                      m_sweptKey, widgetOf(rowOf({m_sweptValues, m_sweep}))},
                                     4));
    return card;
}

void StudySetup::sweepLearner()
{
    change(tr("Sweep a setting"), [this](StudyPlan& plan) {
        std::vector<Spec>& learners = plan.experiment.learners;
        const int row = m_learners->currentRow();
        const QString sweep = m_sweptKey->currentData().toString() + '=' + m_sweptValues->text();
        std::vector<Spec> variants = sweptLearners({learners.at(row)}, ValueList::parse(sweep.toStdString()));
        learners.erase(learners.begin() + row);
        std::erase_if(variants, [&](const Spec& variant) { return std::ranges::count(learners, variant) > 0; });
        learners.insert(learners.begin() + row, variants.begin(), variants.end());
    });
}

void StudySetup::showPlan(const StudyPlan& plan, const std::vector<Spec>& ticked)
{
    m_plan = plan;
    m_ticked = ticked;
    QStringList paths;
    std::ranges::transform(plan.datasets, std::back_inserter(paths), pathText);
    fillStudyList(m_datasets, qt(plan.datasetNames()), paths);
    QStringList steps;
    for (const Spec& step : plan.experiment.preparation)
        steps << qt(stepText(step));
    m_preparation->setText(tr("Preparation: %1").arg(steps.join("; ")));
    m_preparation->parentWidget()->setVisible(!steps.isEmpty());
    m_className->setText(qt(plan.reading.className));
    m_ignored->setText(qt(joined(plan.reading.ignored)));

    QStringList names;
    int current = -1;
    for (const StudyPreset& preset : presets()) {
        if (current < 0 && preset.experiment.learners == plan.experiment.learners)
            current = static_cast<int>(names.size());
        names << qt(preset.name);
    }
    fillCombo(m_preset, names, current);
    m_preset->setCurrentIndex(current);
    QStringList specs;
    QStringList titles;
    for (const Spec& learner : plan.experiment.learners) {
        specs << qt(learner.text());
        titles << qt(displayName(learner));
    }
    fillStudyList(m_learners, titles, specs);
    showLearner();
    m_evaluation->showPlan(plan.experiment.plan);
}

void StudySetup::showLearner()
{
    const std::vector<Spec>& learners = m_plan.experiment.learners;
    const auto row = static_cast<std::size_t>(m_learners->currentRow());
    const Spec spec = row < learners.size() ? learners[row] : Spec();
    const auto parameters = row < learners.size() ? describeParameters(spec) : std::vector<ParameterInfo>();
    m_learnerName->setText(row < learners.size() ? qt(learnerEntry(spec.id).name) : tr("Settings"));
    m_form->showSpec(spec, parameters);
    const QVariant swept = m_sweptKey->currentData();
    m_sweptKey->clear();
    for (const ParameterInfo& parameter : parameters)
        m_sweptKey->addItem(qt(parameter.text.label), qt(parameter.text.key));
    m_sweptKey->setCurrentIndex(std::max(0, m_sweptKey->findData(swept)));
    QStringList choices;
    if (!parameters.empty()) {
        for (const ParameterChoice& choice : parameters[m_sweptKey->currentIndex()].choices)
            choices << qt(choice.key);
    }
    m_sweptValues->setPlaceholderText(choices.isEmpty() ? tr("Values, such as 0.5, 1, 20") : choices.join(", "));
    for (QWidget* control : std::initializer_list<QWidget*>{m_sweptKey, m_sweptValues, m_sweep})
        control->setEnabled(!parameters.empty());
}

} // namespace thymus
