#include "core/explain/word_shares.h"
#include "core/learners/catalogue.h"
#include "widgets/forms/table_panel.h"
#include "widgets/pages/explain/explain_tab.h"
#include "widgets/plots/chart.h"
#include "widgets/plots/word_figures.h"

#include <QCoreApplication>
#include <QScrollArea>

namespace thymus {
namespace {

class RankedWordsTab : public ExplainTab {
    Q_DECLARE_TR_FUNCTIONS(RankedWordsTab)

public:
    RankedWordsTab() : ExplainTab(Needs::Data)
    {
        m_words->setFixedHeight(400);
        m_phrases->setFixedHeight(400);
        m_table->setVisibleRows(14);
        QHBoxLayout* charts = rowOf({new Card(m_words), new Card(m_phrases)}, 12);
        charts->setStretch(0, 1);
        charts->setStretch(1, 1);
        QVBoxLayout* layout =
            columnOf({scrolling(widgetOf(columnOf({widgetOf(charts), new Card(m_table), nullptr}, 12)))}, 10);
        layout->insertLayout(0, rowOf({makeLabel(tr("Class"), "muted"), m_class, nullptr}, 10));
        setContent(widgetOf(layout));
    }

    bool suits(const ExplainSubject& subject) const override { return !textPredictors(subject.schema()).empty(); }

protected:
    void refresh() override
    {
        showSentence(tr("Ranking the words…"));
        const auto rank = [subject = subject()](const RunContext& context) {
            return rankWords(subject->model(), subject->rows(), context);
        };
        job().start(rank, [this](WordRanking ranking) {
            constexpr std::size_t listedWords = 50;
            m_ranking = std::move(ranking);
            if (m_ranking.empty()) {
                showSentence(tr("%1 gives no evidence word by word, or no word occurs often enough to be ranked.")
                                 .arg(qt(displayName(subject()->trained.spec))));
                return;
            }
            refillCombo(m_class, qt(subject()->schema().classes()), subject()->trained.decision.positive);
            m_table->setTable(m_ranking.table(subject()->schema(), listedWords));
            draw();
            showContent();
        });
    }

private:
    void draw()
    {
        const auto label = static_cast<std::size_t>(m_class->currentIndex());
        m_words->setFigure(rankedWordsFigure(m_ranking.words[label], tr("Words for %1").arg(m_class->currentText()),
                                             tr("What a word adds for this class against the others, on average."),
                                             Ink::series(label)));
        m_phrases->setFigure(
            rankedWordsFigure(m_ranking.phrases[label], tr("Phrases for %1").arg(m_class->currentText()),
                              tr("Two neighbouring words that both add evidence for this class."), Ink::series(label)));
    }

    WordRanking m_ranking;
    QComboBox* m_class = makeCombo(tr("Class whose words to show"), [this](int) { draw(); }, 20);
    Chart* m_words = new Chart;
    Chart* m_phrases = new Chart;
    TablePanel* m_table = new TablePanel;
};

} // namespace

ExplainTab* makeRankedWordsTab()
{
    return new RankedWordsTab;
}

} // namespace thymus
