#include "widgets/pages/predict/typed_text_card.h"

#include "widgets/forms/scored_text_panel.h"

#include <QLineEdit>

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

struct TypedAnswer {
    QString sentence;
    Contrast contrast;
    WordScores words;
};

TypedAnswer answerForTexts(const TrainedModel& trained, const std::vector<std::string>& texts)
{
    const DataView row = rowOfTexts(trained.schema, texts);
    const std::vector<double> probabilities = rowProbabilities(*trained.model, row, 0);
    const Code predicted = trained.decision.decide(probabilities);
    const Contrast contrast = Contrast::of(predicted, probabilities);
    QString sentence = TypedTextCard::tr("Predicted %1, with probability %2.")
                           .arg(qt(trained.schema->classes()[predicted]), percentLabel(probabilities[predicted]));
    if (texts.size() < row.predictorCount())
        sentence += ' ' + TypedTextCard::tr("The model's other columns count as unknown.");
    return {sentence, contrast, scoreWords(*trained.model, row, 0, contrast)};
}

} // namespace

TypedTextCard::TypedTextCard()
    : m_fieldLayout(columnOf({}, 6)), m_answer(makeParagraph({}, "heading")), m_words(new ScoredTextPanel(64))
{
    m_answer->setAccessibleName(tr("Answer for the typed text"));
    body()->addLayout(m_fieldLayout);
    body()->addWidget(m_answer);
    body()->addWidget(m_words);
    connect(&m_job, &Job::failed, m_answer, &QLabel::setText);
    hide();
}

void TypedTextCard::setModel(const std::optional<TrainedModel>& model)
{
    m_model = model;
    QStringList columns;
    for (const std::size_t predictor : model ? textPredictors(*model->schema) : std::vector<std::size_t>())
        columns << qt(model->schema->predictors[predictor]->name);
    if (std::exchange(m_columns, columns) != columns)
        makeFields(columns);
    setVisible(!columns.isEmpty());
    answer();
}

void TypedTextCard::makeFields(const QStringList& columns)
{
    clearLayout(m_fieldLayout);
    m_fields.clear();
    for (const QString& column : columns) {
        auto* field = m_fields.emplace_back(new QLineEdit);
        field->setPlaceholderText(columns.size() == 1 ? tr("Type a text to classify it")
                                                      : tr("Type a text for %1").arg(column));
        field->setAccessibleName(field->placeholderText());
        connect(field, &QLineEdit::textChanged, this, &TypedTextCard::answer);
        m_fieldLayout->addWidget(field);
    }
}

void TypedTextCard::answer()
{
    std::vector<std::string> texts;
    texts.reserve(m_fields.size());
    for (const QLineEdit* field : m_fields)
        texts.push_back(field->text().trimmed().toStdString());
    if (std::ranges::all_of(texts, &std::string::empty)) {
        m_job.stop();
        m_answer->hide();
        m_words->hide();
        return;
    }
    m_job.start([trained = *m_model, texts](const RunContext&) { return answerForTexts(trained, texts); },
                [this](const TypedAnswer& typed) {
                    m_answer->setText(typed.sentence);
                    m_answer->show();
                    m_words->setVisible(!typed.words.texts.empty());
                    m_words->showScores(typed.words, *m_model->schema, typed.contrast);
                });
}

} // namespace thymus
