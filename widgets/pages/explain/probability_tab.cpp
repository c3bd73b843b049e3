#include "core/explain/textbook.h"
#include "widgets/forms/table_panel.h"
#include "widgets/pages/explain/explain_tab.h"

namespace thymus {
namespace {

class ProbabilityTab : public ExplainTab {
public:
    ProbabilityTab() : ExplainTab(Needs::Model) { setContent(new Card(m_table)); }

    bool suits(const ExplainSubject& subject) const override { return subject.tables != nullptr; }

protected:
    void refresh() override
    {
        job().start(
            [subject = subject()](const RunContext&) { return probabilityTable(subject->schema(), *subject->tables); },
            [this](Table table) { m_table->setTable(std::move(table)); });
    }

private:
    TablePanel* m_table = new TablePanel;
};

} // namespace

ExplainTab* makeProbabilityTab()
{
    return new ProbabilityTab;
}

} // namespace thymus
