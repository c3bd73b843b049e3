#include "widgets/pages/predict/mapping_dialog.h"

#include "core/predict/single_case.h"
#include "widgets/forms/parts.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QScrollArea>

#include <algorithm>
#include <set>

namespace thymus {
namespace {

constexpr int mostMappingChoices = 100;

} // namespace

MappingDialog::MappingDialog(QWidget* parent, const TrainedModel& model, const std::vector<std::string>& fileColumns,
                             const ColumnMatches* matches, const MatchOptions& options)
    : QDialog(parent),
      m_mapping(options.mapping),
      m_form(new QGridLayout),
      m_allowMissing(new QCheckBox(tr("Treat absent columns as missing")))
{
    setWindowTitle(tr("Match by hand"));
    setAccessibleName(windowTitle());
    setAttribute(Qt::WA_DeleteOnClose);
    m_form->setContentsMargins(0, 0, 8, 0);
    m_form->setColumnStretch(0, 1);
    m_form->setColumnStretch(1, 1);
    m_allowMissing->setAccessibleName(m_allowMissing->text());
    m_allowMissing->setChecked(options.allowMissingColumns);
    addColumns(model, fileColumns);
    if (matches != nullptr) {
        for (std::size_t predictor = 0; predictor < matches->predictors.size(); ++predictor)
            addLabels(*model.schema->predictors[predictor], matches->predictors[predictor]);
        addLabels(*model.schema->target, matches->target);
    }
    const QString hint =
        m_choices == 0 ? tr("All names and labels of this file are those of the model.")
        : m_choices > mostMappingChoices
            ? tr("The first %1 differences are listed. The project remembers your choices.").arg(mostMappingChoices)
            : tr("Only names and labels that differ are listed. The project remembers your choices.");
    QPushButton* cancel = makeButton(tr("Cancel"), [this] { reject(); });
    cancel->setAutoDefault(false);
    QPushButton* apply = makeButton(tr("Apply"), [this] { accept(); }, "primary");
    QVBoxLayout* layout = columnOf({makeLabel(windowTitle(), "heading"), makeParagraph(hint, "muted"),
                                    scrolling(widgetOf(columnOf({widgetOf(m_form), nullptr}))),
                                    widgetOf(rowOf({m_allowMissing, nullptr, cancel, apply}))},
                                   12);
    layout->setStretch(2, 1);
    layout->setContentsMargins(24, 16, 24, 16);
    setLayout(layout);
    apply->setDefault(true);
    resize(580, std::clamp(170 + 38 * m_form->rowCount(), 240, 560));
}

bool MappingDialog::allowsMissingColumns() const
{
    return m_allowMissing->isChecked();
}

void MappingDialog::addColumns(const TrainedModel& model, const std::vector<std::string>& fileColumns)
{
    const std::vector<std::string> all = columnNamesOf(matchOptionsFor(model).rawSchema(*model.schema));
    const std::vector<FoundColumn> found = findColumns(fileColumns, all, m_mapping);
    const std::vector<std::string> needed = columnNamesOf({caseColumns(model), model.schema->target});
    const std::set<std::string> asked(needed.begin(), needed.end());
    const std::set<std::string> known(all.begin(), all.end());
    std::vector<std::string> free = fileColumns;
    std::erase_if(free, [&](const std::string& name) { return known.contains(name); });
    for (std::size_t place = 0; place < all.size(); ++place) {
        const std::string& name = all[place];
        const std::string current = found[place].column ? fileColumns[*found[place].column] : std::string();
        if (current == name || !asked.contains(name))
            continue;
        if (m_choices == 0)
            addHeading(tr("Column of the model"), tr("Column of the file"));
        const QString none = name == model.schema->target->name ? tr("(the class is not known)") : tr("(not chosen)");
        addChoice(qt(name), none, free, current, [this, name](std::optional<std::string> column) {
            if (column)
                m_mapping.columns[name] = std::move(*column);
            else
                m_mapping.columns.erase(name);
        });
    }
}

void MappingDialog::addLabels(const Attribute& attribute, const ColumnMatch& match)
{
    // Mapped labels are no longer unseen, but must stay open to change.
    const auto mapped = m_mapping.labels.find(attribute.name);
    std::map<std::string, std::string> labels;
    if (mapped != m_mapping.labels.end() && match.fileColumn)
        labels = mapped->second;
    for (const std::string& label : match.unseenLabels)
        labels.try_emplace(label);
    if (!labels.empty())
        addHeading(tr("Label of %1 in the file").arg(qt(attribute.name)), tr("Label of the model"));
    for (const auto& [inFile, inModel] : labels) {
        addChoice(qt(inFile), tr("(a new label)"), attribute.labels, inModel,
                  [this, name = attribute.name, key = inFile](std::optional<std::string> label) {
                      if (label)
                          m_mapping.labels[name][key] = std::move(*label);
                      else if (m_mapping.labels[name].erase(key); m_mapping.labels[name].empty())
                          m_mapping.labels.erase(name);
                  });
    }
}

void MappingDialog::addHeading(const QString& left, const QString& right)
{
    if (m_choices >= mostMappingChoices)
        return;
    const int row = m_form->rowCount();
    m_form->addWidget(new ElidedLabel(left, "muted"), row, 0, Qt::AlignBottom);
    m_form->addWidget(new ElidedLabel(right, "muted"), row, 1, Qt::AlignBottom);
    m_form->setRowMinimumHeight(row, m_choices == 0 ? 0 : 32);
}

void MappingDialog::addChoice(const QString& name, const QString& none, const std::vector<std::string>& choices,
                              const std::string& current, const std::function<void(std::optional<std::string>)>& chosen)
{
    if (++m_choices > mostMappingChoices)
        return;
    const QStringList entries = QStringList{none} + qt(choices);
    QComboBox* combo = makeCombo(name, [entries, chosen](int entry) {
        chosen(entry > 0 ? std::optional(entries[entry].toStdString()) : std::nullopt);
    });
    fillCombo(combo, entries, std::max<int>(0, entries.indexOf(qt(current), 1)));
    const int row = m_form->rowCount();
    m_form->addWidget(new ElidedLabel(name), row, 0);
    m_form->addWidget(combo, row, 1);
}

} // namespace thymus
