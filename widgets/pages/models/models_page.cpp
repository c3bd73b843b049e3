#include "widgets/pages/models/models_page.h"

#include "core/base/error.h"
#include "core/io/output/table.h"
#include "core/learners/catalogue.h"
#include "core/learners/variants.h"
#include "core/study/study_plan.h"
#include "widgets/forms/evaluation_sentence.h"
#include "widgets/forms/parameter_form.h"
#include "widgets/pages/models/model_sets.h"

#include <QCheckBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenu>
#include <QScrollArea>
#include <QTimer>

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

QString givenName(const Spec& spec)
{
    return spec.parameters.contains(nameKey) ? qt(spec.parameters.at(nameKey)) : QString();
}

} // namespace

ModelCard::ModelCard(const Spec& spec) : m_tick(new QCheckBox), m_settings(new ElidedLabel({}, "accentHint"))
{
    const LearnerEntry& entry = learnerEntry(spec.id);
    m_tick->setText(plainCaption(qt(entry.name)));
    m_tick->setAccessibleName(qt(entry.name));
    m_tick->setEnabled(!isBaseline(spec));
    m_tick->installEventFilter(this);
    setLook(m_tick, "heading");
    connect(m_tick, &QCheckBox::clicked, this, &ModelCard::ticked);

    QVBoxLayout* layout = columnOf({makeCaption(qt(entry.summary), "hint"), m_settings, nullptr}, 4);
    layout->insertLayout(0,
                         rowOf({m_tick, nullptr, makeLabel(isBaseline(spec) ? tr("always runs") : QString(), "hint")}));
    layout->setContentsMargins(12, 10, 12, 6);
    setLayout(layout);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setCursor(Qt::PointingHandCursor);
}

void ModelCard::showChoice(const ModelChoice& choice, bool selected)
{
    setLook(this, selected ? "chosenCard" : "card");
    m_tick->setChecked(choice.ticked || isBaseline(choice.spec));
    QStringList lines{givenName(choice.spec), qt(choice.spec.without(nameKey).text()).section(':', 1)};
    lines.removeAll(QString());
    m_settings->setText(lines.join(" · "));
    m_settings->setVisible(!choice.spec.parameters.empty());
}

void ModelCard::mousePressEvent(QMouseEvent* /*event*/)
{
    selected();
}

bool ModelCard::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::MouseButtonPress)
        selected();
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    const int direction = key == Qt::Key_Down || key == Qt::Key_Right ? 1
                          : key == Qt::Key_Up || key == Qt::Key_Left  ? -1
                                                                      : 0;
    if (direction != 0)
        stepped(direction);
    return direction != 0;
}

ModelsPage::ModelsPage(Workspace& workspace)
    : Page(workspace, tr("Models")),
      m_gallery(columnOf({})),
      m_evaluation(new EvaluationSentence(EvaluationSentence::Use::Run, [&workspace](const EvaluationPlan& plan) {
          workspace.edit(tr("Change the evaluation"), [&](Settings& settings) { settings.plan = plan; });
      }))
{
    addSetButtons();
    m_gallery->setContentsMargins(0, 0, 4, 0);
    QHBoxLayout* layout = rowOf({scrolling(widgetOf(m_gallery)), makeInspector()}, 12);
    layout->setStretch(0, 1);
    body()->addLayout(layout, 1);
    body()->addWidget(m_evaluation);
    m_evaluation->showPlan(workspace.settings().plan);

    const std::vector<ModelChoice>& models = workspace.settings().models;
    const auto immune = std::ranges::find(models, "aiswnb", [](const ModelChoice& model) { return model.spec.id; });
    m_selected = static_cast<std::size_t>(immune - models.begin());
    refreshOn(&Workspace::settingsChanged);
}

void ModelsPage::addSetButtons()
{
    QPushButton* papers = makeButton(tr("As in a paper"), [] {}, "chip");
    papers->setToolTip(tr("Tick the models that a paper compares"));
    papers->setMenu(new QMenu(papers));
    for (const StudyPreset& preset : studyPresets()) {
        const auto choose = [this, preset] {
            workspace().edit(tr("Choose a set of models"), [&](Settings& settings) { chooseSet(settings, preset); });
            invalidate();
        };
        QPushButton* button = papers;
        if (preset.fromPaper) {
            papers->menu()->addAction(plainCaption(qt(preset.name)), this, choose);
        } else {
            button = makeButton(qt(preset.name), choose, "chip");
            QStringList names;
            for (const Spec& spec : preset.experiment.learners)
                names << qt(displayName(spec));
            button->setToolTip(plainToolTip(names.join('\n')));
            headerActions()->addWidget(button);
        }
        button->setCheckable(true);
        m_setButtons.emplace_back(button, preset.experiment.learners);
    }
    headerActions()->addWidget(papers);
}

QWidget* ModelsPage::makeInspector()
{
    m_nameField = new QLineEdit;
    m_nameField->setAccessibleName(tr("Name of the model"));
    m_nameField->setPlaceholderText(tr("A name for tables and figures"));
    m_nameField->setMaxLength(80);
    m_nameField->hide();
    connect(m_nameField, &QLineEdit::editingFinished, this, &ModelsPage::finishRenaming);
    QPushButton* compare = makeButton(tr("Compare the values as separate models"), [this] { compareValues(); });
    m_tuningNote = widgetOf(
        columnOf({makeCaption(tr("Each fold chooses the best value by cross-validation inside its training rows. "
                                 "After a run, Explain shows the score of each value."),
                              "accentHint"),
                  widgetOf(rowOf({compare, nullptr}))},
                 6));
    m_tuningNote->hide();
    m_name = new ElidedLabel({}, "heading");
    m_summary = makeParagraph({}, "muted");
    m_citation = makeParagraph({}, "hint");
    m_specText = makeParagraph({}, "hint");
    m_form = new ParameterForm(ParameterForm::Values::Several);
    m_duplicate = makeIconButton("files", tr("Duplicate"), [this] { duplicate(); });
    m_duplicate->setToolTip(tr("Duplicate: make a variant, to compare two settings of this model"));
    m_remove = makeIconButton("trash", tr("Remove"), [this] { remove(); });
    connect(m_form, &ParameterForm::edited, this, &ModelsPage::changeSpec);

    auto* card = new Card;
    card->setFixedWidth(410);
    card->body()->setContentsMargins(16, 12, 4, 12);
    QHBoxLayout* header =
        rowOf({m_name, m_nameField, makeIconButton("pencil", tr("Rename"), [this] { startRenaming(); }), m_duplicate,
               m_remove},
              2);
    header->setStretch(1, 1);
    header->setStretch(0, 1);
    header->setContentsMargins(0, 0, 8, 0);
    card->body()->addLayout(header);
    QVBoxLayout* content = columnOf({m_summary, m_form, m_specText, m_citation, nullptr}, 14);
    content->setContentsMargins(0, 0, 4, 0);
    card->body()->addWidget(scrolling(widgetOf(content)), 1);
    card->body()->addWidget(m_tuningNote);
    return card;
}

void ModelsPage::rebuildCards()
{
    const std::vector<ModelChoice>& models = workspace().settings().models;
    clearLayout(m_gallery);
    m_cards.assign(models.size(), nullptr);
    std::map<Family, std::vector<std::size_t>> families;
    for (std::size_t index = 0; index < models.size(); ++index)
        families[learnerEntry(models[index].spec.id).family].push_back(index);

    for (const auto& [family, members] : families) {
        m_gallery->addWidget(makeLabel(qt(familyName(family)), "muted"));
        auto* grid = new QGridLayout;
        grid->setSpacing(8);
        m_gallery->addLayout(grid);
        for (int place = 0; place < std::ssize(members); ++place) {
            const std::size_t index = members[place];
            auto* card = m_cards[index] = new ModelCard(models[index].spec);
            grid->addWidget(card, place / 2, place % 2);
            connect(card, &ModelCard::selected, this, [this, index] {
                finishRenaming();
                m_selected = index;
                invalidate();
            });
            connect(card, &ModelCard::stepped, this, [this, card](int direction) { stepFrom(card, direction); });
            connect(card, &ModelCard::ticked, this, [this, index](bool on) {
                m_selected = index;
                workspace().edit(tr("Choose models"), [=](Settings& settings) { settings.models[index].ticked = on; });
            });
        }
        grid->setColumnStretch(0, 1);
        grid->setColumnStretch(1, 1);
        m_gallery->addSpacing(4);
    }
    m_gallery->addStretch();
}

void ModelsPage::stepFrom(const ModelCard* card, int direction)
{
    std::vector<ModelCard*> shown = m_cards;
    std::erase_if(shown, [](const ModelCard* one) { return !one->tick()->isEnabled(); });
    std::ranges::sort(shown, {}, [](const ModelCard* one) { return std::pair(one->y(), one->x()); });
    const auto place = std::ranges::find(shown, card) - shown.begin() + direction;
    if (place < 0 || place >= std::ssize(shown))
        return;
    shown[place]->selected();
    shown[place]->tick()->setFocus(Qt::TabFocusReason);
    scrollIntoView(shown[place]);
}

void ModelsPage::refresh()
{
    const Settings& settings = workspace().settings();
    std::vector<std::string> ids(settings.models.size());
    std::ranges::transform(settings.models, ids.begin(), [](const ModelChoice& model) { return model.spec.id; });
    const bool isFirst = m_cards.empty();
    if (std::exchange(m_cardIds, ids) != ids)
        rebuildCards();
    m_selected = std::min(m_selected, ids.size() - 1);
    for (std::size_t index = 0; index < ids.size(); ++index) {
        m_cards[index]->showChoice(settings.models[index], index == m_selected);
        // Tab goes from the selected card straight to its settings.
        const bool isStop = index == m_selected || !m_cards[m_selected]->tick()->isEnabled();
        m_cards[index]->tick()->setFocusPolicy(isStop ? Qt::StrongFocus : Qt::ClickFocus);
    }
    for (const auto& [button, learners] : m_setButtons)
        button->setChecked(false);
    for (const auto& [button, learners] : m_setButtons) {
        if (showsSet(settings.models, learners))
            button->setChecked(true);
    }
    setSubtitle(
        tr("Tick the ones to compare. %1 will run on the same folds.").arg(settings.experiment().learners.size()));
    m_evaluation->showPlan(workspace().settings().plan);
    // The cards are enough to build in one turn of the event loop.
    if (isFirst)
        QTimer::singleShot(0, this, &ModelsPage::invalidate);
    else
        showInspector();
}

void ModelsPage::showInspector()
{
    const Spec& spec = workspace().settings().models[m_selected].spec;
    const LearnerEntry& entry = learnerEntry(spec.id);
    const std::vector<ParameterInfo> parameters = describeParameters(spec);
    m_name->setText(givenName(spec).isEmpty() ? qt(entry.name) : givenName(spec));
    m_tuningNote->setVisible(isTuned(spec));
    m_summary->setText(qt(entry.summary));
    m_form->showSpec(spec, parameters);
    m_specText->setText(tr("On the command line: --learner %1").arg(qt(shellCommand({spec.text()}))));
    m_citation->setText(entry.citation ? qt(entry.citation->text()) : QString());
    m_duplicate->setVisible(!parameters.empty());
    m_remove->setVisible(std::ranges::count(m_cardIds, spec.id) > 1);
}

void ModelsPage::changeSpec(const Spec& spec)
{
    try {
        checkLearner(spec);
        std::vector<Spec> all{spec};
        for (std::size_t index = 0; index < m_cards.size(); ++index) {
            if (index != m_selected)
                all.push_back(workspace().settings().models[index].spec);
        }
        checkNamesDiffer(all);
    } catch (const Error& error) {
        banner().showProblem(error.what());
        invalidate();
        return;
    }
    banner().hide();
    workspace().edit(tr("Change %1").arg(m_name->text()),
                     [&](Settings& settings) { settings.models[m_selected] = {spec, true}; });
}

void ModelsPage::startRenaming()
{
    m_nameField->setText(givenName(workspace().settings().models[m_selected].spec));
    m_name->hide();
    m_nameField->show();
    m_nameField->selectAll();
    m_nameField->setFocus();
}

void ModelsPage::finishRenaming()
{
    if (!m_name->isHidden())
        return;
    m_name->show();
    m_nameField->hide();
    const Spec& spec = workspace().settings().models[m_selected].spec;
    if (const QString name = m_nameField->text().simplified(); name != givenName(spec))
        changeSpec(name.isEmpty() ? spec.without(nameKey) : spec.with(nameKey, name.toStdString()));
}

void ModelsPage::compareValues()
{
    std::vector<Spec> variants{workspace().settings().models[m_selected].spec};
    for (const ValueList& list : tunedKeys(variants.front()))
        variants = sweptLearners(variants, list);
    workspace().edit(tr("Compare the values of %1").arg(m_name->text()), [&](Settings& settings) {
        auto place = settings.models.erase(settings.models.begin() + static_cast<std::ptrdiff_t>(m_selected));
        for (const Spec& variant : variants)
            place = settings.models.insert(place, {variant, true}) + 1;
    });
}

void ModelsPage::duplicate()
{
    const auto place = static_cast<std::ptrdiff_t>(m_selected++);
    workspace().edit(tr("Duplicate %1").arg(m_name->text()), [place](Settings& settings) {
        settings.models.insert(settings.models.begin() + place + 1,
                               {settings.models[place].spec.without(nameKey), true});
    });
}

void ModelsPage::remove()
{
    workspace().edit(tr("Remove %1").arg(m_name->text()), [this](Settings& settings) {
        settings.models.erase(settings.models.begin() + static_cast<std::ptrdiff_t>(m_selected));
    });
}

} // namespace thymus
