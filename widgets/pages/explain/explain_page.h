#pragma once

#include "widgets/pages/page.h"

class QTabWidget;

namespace thymus {

class ExplainTab;

class ExplainPage : public Page {
    Q_OBJECT

public:
    explicit ExplainPage(Workspace& workspace);

protected:
    void refresh() override;

private:
    /// All that the tabs depend on, so that other changes leave them as the user has set them.
    struct Shown {
        RunPtr run;
        std::size_t learner = 0;
        Decision decision;
        std::shared_ptr<const LoadedTable> table;

        bool operator==(const Shown&) const = default;
    };

    void listModels(const Run& run);
    void showModel();

    Shown m_shown;
    std::vector<std::size_t> m_learners;
    QComboBox* m_model;
    QTabWidget* m_tabs;
    std::vector<ExplainTab*> m_views;
    /// Until then, each model opens on its own first tab.
    bool m_userChoseTab = false;
    Job m_job;
};

} // namespace thymus
