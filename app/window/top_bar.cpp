#include "app/window/top_bar.h"

#include "core/io/table_reader.h"
#include "widgets/forms/icon_label.h"
#include "widgets/theme/theme.h"
#include "widgets/workspace/workspace.h"

#include <algorithm>

namespace thymus {

TopBar::TopBar(Workspace& workspace)
    : m_workspace(workspace),
      m_file(new ElidedLabel({}, "heading")),
      m_size(makeLabel({}, "muted")),
      m_class(makeCombo(tr("Predict"),
                        [this](int) {
                            m_workspace.setClass(m_class->currentText().toStdString());
                            if (!m_workspace.loadJob().isRunning())
                                showTable();
                        })),
      m_train(makeButton(tr("Train and compare"), [this] { trainOrStop(); }, "primary", "play-fill"))
{
    setLook(this, "topBar");
    m_positive = makeCombo(
        tr("Positive"), [this](int) { m_workspace.setPositiveClass(m_positive->currentText().toStdString()); }, 9);
    m_class->setPlaceholderText(tr("Choose…"));
    m_positive->setToolTip(tr("The class that curves, thresholds, sensitivity and precision refer to"));
    m_train->setToolTip(QKeySequence("Ctrl+R").toString(QKeySequence::NativeText));
    m_train->setMinimumWidth(172);
    m_classLabel = makeLabel(tr("Predict"), "muted");
    m_guessLabel = makeLabel(tr("Predict (a guess)"), "caution");
    m_confirm =
        makeButton(tr("Confirm"), [this] { m_workspace.setClass(m_class->currentText().toStdString()); }, "link");
    m_confirm->setToolTip(tr("The file does not mark its class. Confirm this column, or choose another."));
    m_choices = widgetOf(
        rowOf({m_classLabel, m_guessLabel, m_class, m_confirm, makeLabel(tr("Positive"), "muted"), m_positive}));
    m_file->setMaximumWidth(360);

    auto* logo = new IconLabel(26, QIcon(":/icons/thymus.svg"));
    QHBoxLayout* layout = rowOf({logo, m_file, m_size, nullptr, m_choices, m_train}, 14);
    layout->setContentsMargins(16, 8, 24, 8);
    setLayout(layout);

    connect(&workspace, &Workspace::tableChanged, this, &TopBar::showTable);
    for (const auto change : {&Workspace::settingsChanged, &Workspace::runsChanged}) {
        connect(&workspace, change, this, [this] {
            if (m_positive->count() > 0)
                m_positive->setCurrentIndex(m_workspace.positiveClass());
        });
    }
    workspace.trainJob().onRunningChanged(this, [this](bool) { showTraining(); });
    showTable();
}

void TopBar::trainOrStop()
{
    if (m_workspace.trainJob().isRunning()) {
        m_workspace.trainJob().stop();
        m_workspace.statusMessage(tr("Stopped"));
    } else {
        m_workspace.train();
    }
}

void TopBar::showTable()
{
    const std::filesystem::path& path = m_workspace.settings().source.path;
    m_file->setText(path.empty() ? tr("Thymus") : pathText(path.filename()));
    const auto& table = m_workspace.table();
    m_choices->setVisible(table != nullptr);
    showTraining();
    if (!table) {
        m_size->setText(path.empty()                        ? tr("No file is open")
                        : m_workspace.loadJob().isRunning() ? tr("Reading…")
                                                            : tr("Not read"));
        return;
    }
    const Dataset& data = table->dataset;
    const std::size_t predictors = data.predictorIndices().size();
    m_size->setText(tr("%1 rows, %2")
                        .arg(countLabel(data.rowCount()),
                             predictors == 1 ? tr("1 predictor") : tr("%1 predictors").arg(countLabel(predictors))));
    QStringList names;
    for (const ColumnPtr& column : data.columns())
        names << qt(column->name());
    const std::optional<std::size_t> target = data.classIndex();
    fillCombo(m_class, names, target ? static_cast<int>(*target) : -1);
    fillCombo(m_positive, target ? qt(data.column(*target).attribute().labels) : QStringList(),
              m_workspace.positiveClass());
    const bool guessed = target && std::ranges::any_of(table->findings, [](const Finding& finding) {
                             return finding.fix.option == "class";
                         });
    m_classLabel->setVisible(!guessed);
    m_guessLabel->setVisible(guessed);
    m_confirm->setVisible(guessed);
    m_positive->setEnabled(target.has_value());
}

void TopBar::showTraining()
{
    const bool running = m_workspace.trainJob().isRunning();
    m_train->setText(running ? tr("Stop") : tr("Train and compare"));
    m_train->setAccessibleName(m_train->text());
    m_train->setIcon(themedIcon(running ? "stop-fill" : "play-fill", &Theme::onAccent));
    m_train->setEnabled(running || m_workspace.table() || m_workspace.loadJob().isRunning());
}

} // namespace thymus
