#include "widgets/pages/results/score_menu.h"

#include "widgets/forms/parts.h"
#include "widgets/pages/results/result_access.h"

#include <QCoreApplication>
#include <QMenu>

#include <algorithm>

namespace thymus {
namespace {

struct ScoreMenuText {
    Q_DECLARE_TR_FUNCTIONS(ScoreMenuText)
};

void addTick(QMenu* menu, Workspace& workspace, const std::string& name, bool ticked,
             const std::function<void(ScoreChoice&)>& toggle)
{
    QAction* action = menu->addAction(qt(name), menu, [&workspace, toggle] {
        editResultOptions(workspace, ScoreMenuText::tr("Choose the scores"),
                          [&](ResultOptions& options) { toggle(options.scores); });
    });
    action->setCheckable(true);
    action->setChecked(ticked);
}

void fillScoreMenu(QMenu* menu, Workspace& workspace)
{
    menu->clear();
    const ScoreChoice chosen = ResultOptions::of(workspace.settings()).scores;
    const ScoreChoice shown = chosen.with(workspace.currentRun()->evaluation.criterion());
    const std::vector<std::pair<std::string, std::vector<Averaging>>> averages{
        {averagingName(Averaging::Macro), {Averaging::Macro}},
        {averagingName(Averaging::Weighted), {Averaging::Weighted}},
        {ScoreMenuText::tr("Both averages").toStdString(), {Averaging::Macro, Averaging::Weighted}},
        {averagingName(Averaging::Positive), {Averaging::Positive}}};
    for (const auto& entry : averages) {
        addTick(menu, workspace, entry.first, chosen.averages == entry.second,
                [wanted = entry.second](ScoreChoice& choice) { choice.averages = wanted; });
    }
    menu->addSeparator();
    for (const ScoreKind& kind : scoreKinds()) {
        addTick(menu, workspace, kind.name, std::ranges::count(shown.keys, kind.key) > 0,
                [key = kind.key](ScoreChoice& choice) {
                    if (std::erase(choice.keys, key) == 0)
                        choice.keys.push_back(key);
                });
        // The score that ranks the models is always shown.
        menu->actions().back()->setEnabled(kind.key != shown.keys.back());
    }
}

} // namespace

QPushButton* makeScoreMenuButton(Workspace& workspace)
{
    QPushButton* button = makeButton(ScoreMenuText::tr("Scores"), {}, "quiet", "plus-lg");
    button->setToolTip(ScoreMenuText::tr("Add or remove scores, and choose how the classes are averaged"));
    auto* menu = new QMenu(button);
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, &workspace] { fillScoreMenu(menu, workspace); });
    button->setMenu(menu);
    return button;
}

} // namespace thymus
