#include "core/base/files.h"
#include "core/explain/tree_text.h"
#include "core/math/softmax.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/number_box.h"
#include "widgets/forms/table_panel.h"
#include "widgets/pages/explain/explain_tab.h"
#include "widgets/plots/chart.h"
#include "widgets/plots/tree_figure.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QStackedWidget>
#include <QTreeWidget>

#include <algorithm>
#include <cmath>

namespace thymus {
namespace {

class TreeTab : public ExplainTab {
    Q_DECLARE_TR_FUNCTIONS(TreeTab)

public:
    TreeTab() : ExplainTab(Needs::Model)
    {
        m_tree->setAccessibleName(tr("Decision tree"));
        m_tree->setUniformRowHeights(true);
        m_tree->setIconSize({10, 10});
        m_tree->setHeaderLabels({tr("Test"), tr("Predicts"), tr("Share"), tr("Training rows")});
        m_tree->header()->setStretchLastSection(false);
        m_tree->header()->setDefaultSectionSize(140);
        m_tree->header()->setSectionResizeMode(0, QHeaderView::Stretch);
        alignNumbers(m_tree->headerItem());
        const auto copy = [this] {
            QApplication::clipboard()->setText(qt(text()));
            announce(this, tr("Copied the tree"));
        };
        const auto save = [this] {
            const auto path = askSavePath(this, tr("Export tree"), tr("tree"), {tr("Text (*.txt)")});
            saveInBackground(this, path, [path, text = text()](const RunContext&) { writeFile(path, text); });
        };
        auto* card = new Card;
        card->body()->addLayout(rowOf(
            {makeLabel(tr("Decision tree"), "heading"), nullptr, switchTo(tr("Show as a figure"), 0),
             makeButton(
                 tr("Expand all"), [this] { m_tree->expandAll(); }, "quiet"),
             makeButton(tr("Copy"), copy, "quiet", "clipboard"), makeButton(tr("Export"), save, "quiet", "download")},
            2));
        card->body()->addWidget(m_tree, 1);
        card->body()->addWidget(
            makeParagraph(tr("A row follows the tests that it meets, from the top down to a leaf."), "hint"));
        m_levels->setFixedWidth(56);
        m_chart->controls()->addLayout(
            rowOf({makeLabel(tr("Levels"), "muted"), m_levels, switchTo(tr("Show as a list"), 1)}));
        letPlotScroll(*m_chart);
        m_views->addWidget(new Card(m_chart));
        m_views->addWidget(card);
        setContent(m_views);
    }

    bool suits(const ExplainSubject& subject) const override { return subject.summary.tree.has_value(); }

protected:
    void refresh() override
    {
        m_tree->clear();
        if (const auto& tree = subject()->summary.tree) {
            addNode(m_tree->invisibleRootItem(), *tree);
            const QSignalBlocker quiet(m_levels);
            m_levels->setRange(std::min(1, mostTreeLevels(*tree)), mostTreeLevels(*tree));
            m_levels->setValue(usualTreeLevels(*tree));
        }
        m_tree->expandToDepth(2);
        draw();
    }

private:
    QPushButton* switchTo(const QString& text, int view)
    {
        return makeButton(text, [this, view] { m_views->setCurrentIndex(view); }, "quiet");
    }

    void draw()
    {
        if (const auto& tree = subject()->summary.tree) {
            const Figure figure = treeFigure(subject()->trained, *tree, static_cast<int>(m_levels->value()));
            m_chart->canvas().widget()->setMinimumSize(figure.printSize - QSize(0, 45));
            m_chart->setFigure(figure);
        }
    }

    static void alignNumbers(QTreeWidgetItem* item)
    {
        for (const int column : {2, 3})
            item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }

    std::string text() const { return treeText(subject()->schema(), subject()->summary.tree.value_or(TreeOutline())); }

    void addNode(QTreeWidgetItem* parent, const TreeOutline& node) const
    {
        const std::size_t best = argMax(node.shares);
        const QString test = node.omitted > 0
                                 ? tr("%1 (and %2 nodes below)").arg(qt(node.text), countLabel(node.omitted))
                                 : qt(node.text);
        auto* item =
            new QTreeWidgetItem(parent, {test, qt(subject()->schema().classes()[best]), percentLabel(node.shares[best]),
                                         countLabel(std::llround(node.rows))});
        item->setIcon(1, swatchIcon(theme().series(best)));
        item->setToolTip(0, plainToolTip(test));
        item->setSizeHint(0, {0, 26});
        alignNumbers(item);
        for (const TreeOutline& child : node.children)
            addNode(item, child);
    }

    QStackedWidget* m_views = new QStackedWidget;
    Chart* m_chart = new Chart;
    NumberBox* m_levels = new NumberBox(tr("Levels"), 0, 0, 0, [this](double) { draw(); });
    QTreeWidget* m_tree = new QTreeWidget;
};

} // namespace

ExplainTab* makeTreeTab()
{
    return new TreeTab;
}

} // namespace thymus
