#include "widgets/pages/models/evaluation_sentence.h"

#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/number_box.h"
#include "widgets/workspace/workspace.h"

#include <QCheckBox>

namespace thymus {

EvaluationSentence::EvaluationSentence(Workspace& workspace)
    : m_workspace(workspace), m_testFile(new ElidedLabel), m_allowMissing(new QCheckBox(tr("Allow absent columns")))
{
    using Method = EvaluationPlan::Method;
    m_method = makeCombo(
        tr("Evaluation"),
        [this](int index) {
            const auto method = static_cast<Method>(index);
            if (method == Method::TestFile && m_workspace.settings().plan.testFile.empty())
                chooseTestFile();
            else
                edit([method](EvaluationPlan& plan) { plan.method = method; });
        },
        13);
    fillCombo(m_method, {tr("cross-validation"), tr("leave-one-out"), tr("a split"), tr("a test file")}, 0);
    m_criterion = makeCombo(
        tr("Rank by"),
        [this](int index) { edit([index](EvaluationPlan& plan) { plan.criterion = static_cast<Criterion>(index); }); },
        7);
    fillCombo(
        m_criterion,
        qt({criterionName(Criterion::Accuracy), criterionName(Criterion::Auc), criterionName(Criterion::LogLoss)}), 0);

    const auto wholeNumber = [this](const QString& name, int minimum, int maximum, int EvaluationPlan::* field) {
        return new NumberBox(name, minimum, maximum, 0, [this, field](double value) {
            edit([=](EvaluationPlan& plan) { plan.*field = static_cast<int>(value); });
        });
    };
    m_folds = wholeNumber(tr("Folds"), 2, EvaluationPlan::maxFolds, &EvaluationPlan::folds);
    m_repeats = wholeNumber(tr("Repeats"), 1, EvaluationPlan::maxRepeats, &EvaluationPlan::repeats);
    m_seed = wholeNumber(tr("Seed"), 0, EvaluationPlan::maxSeed, &EvaluationPlan::seed);
    m_percent = new NumberBox(tr("Percentage for training"), 1, 99, 2, [this](double value) {
        edit([value](EvaluationPlan& plan) { plan.trainPercent = value; });
    });
    m_allowMissing->setAccessibleName(m_allowMissing->text());
    m_allowMissing->setToolTip(tr("Treat a predictor that the test file lacks as missing"));
    connect(m_allowMissing, &QCheckBox::clicked, this,
            [this](bool allowed) { edit([allowed](EvaluationPlan& plan) { plan.allowMissingColumns = allowed; }); });
    m_testFile->setMaximumWidth(180);

    m_foldsPart = widgetOf(rowOf({makeLabel(tr("of")), m_folds, makeLabel(tr("folds,"))}));
    m_splitPart = widgetOf(rowOf({makeLabel(tr("that trains on")), m_percent, makeLabel(tr("% of the rows,"))}));
    m_repeatsPart = widgetOf(rowOf({makeLabel(tr("repeated")), m_repeats, makeLabel(tr("times,"))}));
    m_testPart = widgetOf(rowOf({m_testFile, makeButton(tr("Choose…"), [this] { chooseTestFile(); }), m_allowMissing}));
    body()->addLayout(
        rowOf({makeLabel(tr("Evaluate with")), m_method, m_foldsPart, m_splitPart, m_repeatsPart, m_testPart,
               makeLabel(tr("seed")), m_seed, makeLabel(tr("and rank by")), m_criterion, nullptr}));
}

void EvaluationSentence::edit(const std::function<void(EvaluationPlan&)>& change)
{
    m_workspace.edit(tr("Change the evaluation"), [&](Settings& settings) { change(settings.plan); });
}

void EvaluationSentence::chooseTestFile()
{
    if (const auto path = askOpenPath(this, tr("Choose a test file"), tableFilters()); !path.empty()) {
        edit([&](EvaluationPlan& plan) {
            plan.method = EvaluationPlan::Method::TestFile;
            plan.testFile = path.string();
        });
    }
    refresh();
}

void EvaluationSentence::refresh()
{
    using Method = EvaluationPlan::Method;
    const EvaluationPlan& plan = m_workspace.settings().plan;
    m_method->setCurrentIndex(static_cast<int>(plan.method));
    m_criterion->setCurrentIndex(static_cast<int>(plan.criterion));
    m_folds->display(plan.folds);
    m_percent->display(plan.trainPercent);
    m_repeats->display(plan.repeats);
    m_seed->display(plan.seed);
    m_testFile->setText(pathText(std::filesystem::path(plan.testFile).filename()));
    m_allowMissing->setChecked(plan.allowMissingColumns);
    m_foldsPart->setVisible(plan.method == Method::CrossValidation);
    m_splitPart->setVisible(plan.method == Method::Split);
    m_repeatsPart->setVisible(plan.method == Method::CrossValidation || plan.method == Method::Split);
    m_testPart->setVisible(plan.method == Method::TestFile);
}

} // namespace thymus
