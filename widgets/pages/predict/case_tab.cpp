#include "widgets/pages/predict/case_tab.h"

#include "core/base/text.h"
#include "core/explain/reasons.h"
#include "widgets/forms/scored_text_panel.h"
#include "widgets/forms/table_panel.h"

#include <QApplication>
#include <QClipboard>
#include <QGridLayout>
#include <QLineEdit>
#include <QScrollArea>

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

constexpr std::size_t mostCaseFields = 100;

struct CaseAnswer {
    QString sentence;
    QStringList remarks;
    Contrast contrast;
    WordScores words;
    Table reasons;
};

QString likeliestClassesText(const PredictedFile& file)
{
    constexpr std::size_t mostNamed = 5;
    std::vector<RowIndex> labels = rowNumbers(file.probabilities.columns());
    std::ranges::stable_sort(labels, std::greater(), [&](RowIndex label) { return file.probabilities(0, label); });
    QStringList parts;
    for (const RowIndex label : std::span(labels).first(std::min(labels.size(), mostNamed)))
        parts << QString("%1 (%2)").arg(qt(file.model.schema->classes()[label]),
                                        percentLabel(file.probabilities(0, label)));
    return CaseTab::tr("The most probable classes: %1.").arg(parts.join(", "));
}

CaseAnswer answerForCase(const PredictedFile& file)
{
    constexpr std::size_t mostReasons = 50;
    const TrainedModel& trained = file.model;
    const std::vector<std::string>& classes = trained.schema->classes();
    const Code positive = trained.decision.positive;
    const Contrast contrast =
        Contrast::of(classes.size() == 2 ? positive : file.predicted(0), file.probabilities.row(0));
    CaseAnswer answer{
        CaseTab::tr("Predicted %1. Probability of %2: %3.")
            .arg(qt(classes[file.predicted(0)]), qt(classes[positive]), percentLabel(file.probabilities(0, positive))),
        {qt(file.thresholdText()), classes.size() > 2 ? likeliestClassesText(file) : QString()},
        contrast,
        scoreWords(*trained.model, file.input.rows, 0, contrast),
        {.title = phrase("Reasons"),
         .header = {phrase("Column and value"), phrase("Log odds")},
         .note = phrase("A positive number is evidence for %1, and a negative number for %2.",
                        classes[contrast.favoured], classes[contrast.rival])}};
    for (const Reason& reason : reasonsOf(trained, file.input.rows, 0, contrast, mostReasons, ReasonSides::Both))
        answer.reasons.rows.push_back({reason.text, reason.figure()});
    return answer;
}

} // namespace

CaseTab::CaseTab()
    : m_form(new QGridLayout),
      m_answer(makeParagraph({}, "heading")),
      m_remarks(makeParagraph({}, "muted")),
      m_words(new ScoredTextPanel(96)),
      m_reasons(new TablePanel)
{
    m_answer->setAccessibleName(tr("Answer for the case"));
    m_form->setContentsMargins(0, 0, 8, 0);
    m_form->setVerticalSpacing(4);
    m_form->setColumnStretch(1, 1);
    QHBoxLayout* buttons = rowOf({makeButton(
                                      tr("Paste a case"), [this] { paste(); }, "", "clipboard"),
                                  makeButton(tr("Clear"), [this] { clear(); }), nullptr});
    QVBoxLayout* left = columnOf({widgetOf(buttons), scrolling(widgetOf(columnOf({widgetOf(m_form), nullptr})))});
    QVBoxLayout* right = columnOf({m_answer, m_remarks, m_words, m_reasons});
    right->setStretch(3, 1);
    right->addStretch(0);
    QHBoxLayout* layout = rowOf({}, 24);
    layout->addLayout(left, 1);
    layout->addLayout(right, 1);
    setLayout(layout);
    connect(&m_job, &Job::failed, this, [this](const QString& message) { showSentence({}, message); });
}

void CaseTab::setModel(const TrainedModel& model, const Mapping& mapping)
{
    if (m_model && m_model->model == model.model && m_model->decision == model.decision && m_mapping == mapping)
        return;
    const bool sameColumns = m_model && m_model->model == model.model;
    m_model = model;
    m_mapping = mapping;
    if (!sameColumns)
        makeFields();
    CaseValues kept;
    for (const auto& column : m_columns) {
        if (const auto value = m_values.find(column->name); value != m_values.end())
            kept.insert(*value);
    }
    showValues(std::move(kept));
}

void CaseTab::makeFields()
{
    clearLayout(m_form);
    m_fields.clear();
    m_columns = caseColumns(*m_model);
    const bool onlyText = std::ranges::count_if(m_columns, &Attribute::isText) == 1;
    for (const auto& column : std::span(m_columns).first(std::min(m_columns.size(), mostCaseFields)))
        m_fields.push_back(addField(*column, onlyText));
    if (m_columns.size() > m_fields.size())
        m_form->addWidget(makeParagraph(tr("Further columns, which only a pasted case can fill: %1.")
                                            .arg(countLabel(m_columns.size() - m_fields.size())),
                                        "hint"),
                          static_cast<int>(m_fields.size()), 0, 1, 2);
}

QLineEdit* CaseTab::addField(const Attribute& column, bool onlyText)
{
    constexpr std::size_t mostListed = 200;
    const QString name = column.isText() && onlyText ? tr("Type a text to classify it") : qt(column.name);
    auto* field = new QLineEdit;
    QWidget* editor = field;
    if (column.isNominal()) {
        QComboBox* combo = makeCombo(name, {});
        combo->setLineEdit(field);
        combo->setInsertPolicy(QComboBox::NoInsert);
        combo->setCompleter(nullptr);
        const auto listed = std::span(column.labels).first(std::min(column.labels.size(), mostListed));
        // The empty entry makes the value unknown again.
        fillCombo(combo, QStringList{QString()} + qt(std::vector(listed.begin(), listed.end())), 0);
        editor = combo;
    }
    field->setAccessibleName(name);
    field->setPlaceholderText(column.isText() && onlyText       ? name
                              : column.type == ColumnType::Date ? tr("Unknown (year-month-day)")
                                                                : tr("Unknown"));
    connect(field, &QLineEdit::textChanged, this, [this, key = column.name](const QString& text) {
        if (std::exchange(m_values[key], text.toStdString()) != text.toStdString())
            answer();
    });
    auto* label = new ElidedLabel(qt(column.name));
    label->setFixedWidth(160);
    m_form->addWidget(label, static_cast<int>(m_fields.size()), 0);
    m_form->addWidget(editor, static_cast<int>(m_fields.size()), 1);
    return field;
}

void CaseTab::showValues(CaseValues values)
{
    m_values = std::move(values);
    for (std::size_t place = 0; place < m_fields.size(); ++place) {
        if (const QString text = qt(m_values[m_columns[place]->name]); text != m_fields[place]->text())
            m_fields[place]->setText(text);
    }
    answer();
}

void CaseTab::paste()
{
    // Enough for one row of the widest table; a longer text is many rows, and is refused as such.
    constexpr qsizetype mostCharacters = 4'000'000;
    m_job.start(
        [trained = *m_model, mapping = m_mapping, text = QApplication::clipboard()->text().left(mostCharacters)](
            const RunContext&) { return pastedCase(trained, text.toStdString(), mapping); },
        [this](CaseValues values) { showValues(std::move(values)); });
}

void CaseTab::showSentence(const QString& sentence, const QString& remarks)
{
    m_answer->setText(sentence);
    m_answer->setVisible(!sentence.isEmpty());
    m_remarks->setText(remarks);
    m_remarks->setVisible(!remarks.isEmpty());
    m_words->hide();
    m_reasons->hide();
}

void CaseTab::answer()
{
    if (std::ranges::all_of(m_values, [](const auto& entry) { return trimmed(entry.second).empty(); })) {
        m_job.stop();
        showSentence({}, tr("Type the values that you know, or paste a row with its header from a spreadsheet."));
        return;
    }
    const auto work = [trained = *m_model, values = m_values, mapping = m_mapping](const RunContext& context) {
        CaseAnswer found = answerForCase(predictCase(trained, values, mapping, context));
        found.remarks << qt(context.warnings());
        found.remarks.removeAll(QString());
        return found;
    };
    m_job.start(work, [this](const CaseAnswer& found) {
        showSentence(found.sentence, found.remarks.join(' '));
        m_words->setVisible(!found.words.texts.empty());
        m_words->showScores(found.words, *m_model->schema, found.contrast);
        m_reasons->setVisible(!found.reasons.rows.empty());
        m_reasons->setTable(found.reasons);
    });
}

} // namespace thymus
