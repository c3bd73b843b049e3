#include "widgets/pages/network/network_page.h"

#include "core/base/files.h"
#include "core/io/output/dataset_writer.h"
#include "core/io/table_reader.h"
#include "core/network/files/network_file.h"
#include "core/network/node_table.h"
#include "core/network/sampling.h"
#include "widgets/forms/choice_card.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/pages/network/em_panel.h"
#include "widgets/pages/network/inferred_panel.h"
#include "widgets/pages/network/network_view.h"
#include "widgets/pages/network/node_inspector.h"
#include "widgets/plots/chart.h"

#include <QGridLayout>
#include <QInputDialog>
#include <QMenu>
#include <QScrollArea>
#include <QSplitter>
#include <QTabWidget>

#include <algorithm>

namespace thymus {

NetworkPage::NetworkPage(Workspace& workspace)
    : Page(workspace, tr("Network")), m_document(new NetworkDocument(workspace))
{
    auto* splitter = new QSplitter;
    splitter->addWidget(makeCanvasCard());
    splitter->addWidget(makeSideCard());
    splitter->setCollapsible(0, false);
    splitter->setHandleWidth(12);
    splitter->setStretchFactor(0, 1);
    splitter->setSizes({680, 390});
    m_editor = splitter;
    m_startCards = makeStartCards();
    body()->addWidget(m_editor);
    body()->addWidget(m_startCards);
    addHeaderActions();
    // Last among the children, so that it outlives the widgets that use it.
    m_document->setParent(this);

    watch(m_startJob, tr("Building the network"));
    watch(m_layoutJob, tr("Laying out the network"));
    watch(m_em->job(), tr("Learning with EM"));
    m_em->job().onRunningChanged(this, [this](bool) { invalidate(); });
    connect(m_em, &EmPanel::warned, this,
            [this](const QString& text) { banner().showMessage(Banner::Tone::Warning, text); });
    connect(m_document, &NetworkDocument::refused, this,
            [this](const QString& reason) { banner().showProblem(reason); });
    connect(m_document, &NetworkDocument::changed, this, [this] {
        m_layoutJob.stop();
        banner().showMessage(Banner::Tone::Info, {});
        showSelection();
        invalidate();
    });
    connect(m_document, &NetworkDocument::beliefsChanged, this, &NetworkPage::showEvidence);
    connect(m_view, &NetworkView::selectionChanged, this, &NetworkPage::showSelection);
    connect(m_view, &NetworkView::nodeOpened, this, [this] { m_tabs->setCurrentIndex(0); });
}

std::vector<NetworkPage::Start> NetworkPage::starts()
{
    const auto open = [this] {
        const auto path = askOpenPath(this, tr("Open a network"), {tr("Networks (*.bif *.xml *.xmlbif *.bifxml)")});
        if (!path.empty())
            openFile(path);
    };
    return {{"diagram-3", tr("Naive Bayes"), tr("The class is the only parent of every other column."),
             [this] { startFromTable(Structure::NaiveBayes); }},
            {"bezier2", tr("Tree-augmented"), tr("Naive Bayes, and each column may depend on one other."),
             [this] { startFromTable(Structure::Tan); }},
            {"stars", tr("Learned structure"), tr("Hill climbing on BIC finds the arcs that the rows support."),
             [this] { startFromTable(Structure::Free); }},
            {"folder2-open", tr("A file"), tr("Open a network in BIF or XMLBIF."), open},
            {"pencil", tr("An empty canvas"), tr("Draw the nodes and arcs yourself."),
             [this] { m_document->replace(tr("Start an empty network"), {}); }},
            {"grid-3x3", tr("The columns alone"), tr("A node for each column, for you to join by arcs."),
             [this] { startFromTable(Structure::None); }}};
}

QWidget* NetworkPage::makeStartCards()
{
    auto* grid = new QGridLayout;
    grid->setSpacing(16);
    grid->setContentsMargins(0, 12, 0, 0);
    for (const Start& start : starts()) {
        QPushButton* card = makeChoiceCard(start.icon, start.title, start.text, start.action);
        grid->addWidget(card, grid->count() / 3, grid->count() % 3);
    }
    QWidget* content =
        widgetOf(columnOf({nullptr, makeLabel(tr("Start a network from…"), "title"),
                           makeParagraph(tr("A Bayesian network shows which columns depend on which. It can learn from "
                                            "rows with missing cells, and with hidden variables."),
                                         "muted"),
                           widgetOf(grid), nullptr, nullptr},
                          4));
    content->setFixedWidth(820);
    return scrolling(widgetOf(rowOf({nullptr, content, nullptr})));
}

QWidget* NetworkPage::makeCanvasCard()
{
    m_view = new NetworkView(*m_document);
    const auto copy = [this] { copyDrawing(this, m_view->scene().drawing()); };
    m_needNodes = {makeButton(
                       tr("Arrange"), [this] { autoLayout(); }, "quiet", "diagram-3"),
                   makeButton(tr("Copy"), copy, "quiet", "clipboard"),
                   makeButton(tr("Export"), [this] { exportFigure(); }, "quiet", "download")};
    m_needNodes[0]->setToolTip(tr("Arrange the nodes automatically"));
    m_needNodes[2]->setAccessibleName(tr("Export the graph"));
    QHBoxLayout* tools =
        rowOf({makeButton(
                   tr("Add node"), [this] { m_view->addNode(); }, "quiet", "plus-lg"),
               m_needNodes[0], nullptr, makeIconButton("zoom-out", tr("Zoom out"), [this] { m_view->zoomBy(1 / 1.4); }),
               makeIconButton("zoom-in", tr("Zoom in"), [this] { m_view->zoomBy(1.4); }),
               makeIconButton("arrows-fullscreen", tr("Show the whole network"), [this] { m_view->fit(); }),
               m_needNodes[1], m_needNodes[2]},
              2);
    m_evidenceLine = makeParagraph({}, "hint");
    m_evidenceLine->setAccessibleName(tr("Evidence summary"));
    m_clearEvidence = makeButton(tr("Clear evidence"), [this] { m_document->clearEvidence(); }, "quiet", "x-lg");
    QSizePolicy steady = m_clearEvidence->sizePolicy();
    steady.setRetainSizeWhenHidden(true);
    m_clearEvidence->setSizePolicy(steady);
    QHBoxLayout* footer = rowOf({m_evidenceLine, m_clearEvidence});
    footer->setStretch(0, 1);

    auto* card = new Card;
    card->body()->setContentsMargins(10, 8, 10, 6);
    card->body()->setSpacing(4);
    card->body()->addLayout(tools);
    card->body()->addWidget(m_view, 1);
    card->body()->addLayout(footer);
    return card;
}

QWidget* NetworkPage::makeSideCard()
{
    m_inspector = new NodeInspector(*m_document);
    m_em = new EmPanel(*m_document);
    auto* inferred = new InferredPanel(*m_document);

    m_tabs = new QTabWidget;
    m_tabs->setAccessibleName(tr("Network details"));
    for (const auto& [panel, title] : std::vector<std::pair<QWidget*, QString>>{
             {m_inspector, tr("Node")}, {m_em, tr("Learning")}, {inferred, tr("Inferred cells")}}) {
        panel->layout()->setContentsMargins(0, 12, 0, 0);
        m_tabs->addTab(panel, title);
    }
    auto* card = new Card(m_tabs);
    card->body()->setContentsMargins(16, 6, 16, 8);
    return card;
}

void NetworkPage::addHeaderActions()
{
    QPushButton* start = makeButton(tr("Start from…"), [] {});
    auto* menu = new QMenu(start);
    for (const Start& choice : starts())
        menu->addAction(themedIcon(choice.icon), choice.title, this, choice.action);
    start->setMenu(menu);
    QPushButton* sample = makeButton(tr("Generate sample data…"), [this] { generateSample(); });
    sample->setToolTip(tr("Save random rows that follow this network"));
    QPushButton* saveButton = makeButton(tr("Save network…"), [this] { save(); });
    m_learn = makeButton(tr("Learn with EM"), [this] { learn(); }, "primary");
    headerActions()->addWidget(start);
    for (QWidget* button : {sample, saveButton, m_learn}) {
        headerActions()->addWidget(button);
        m_needNodes.push_back(button);
    }
}

void NetworkPage::refresh()
{
    const Network& network = m_document->network();
    m_startCards->setVisible(!m_document->exists());
    m_editor->setVisible(m_document->exists());
    headerActions()->parentWidget()->setVisible(m_document->exists());
    for (QWidget* widget : m_needNodes)
        widget->setEnabled(!network.nodes.empty());
    m_learn->setText(m_em->job().isRunning() ? tr("Stop and keep best") : tr("Learn with EM"));

    QStringList facts{tr("Nodes: %1").arg(countLabel(network.size())),
                      tr("Arcs: %1").arg(countLabel(network.arcCount()))};
    if (const auto hidden = std::ranges::count(m_document->hidden(), true); hidden > 0)
        facts << tr("Hidden: %1").arg(countLabel(hidden));
    setSubtitle(m_document->exists() ? facts.join("  ·  ") : QString());
    showEvidence();
}

void NetworkPage::showSelection()
{
    const std::optional<NetworkItem> item = m_view->selected();
    m_inspector->showNode(item && !item->parent ? std::optional(item->node) : std::nullopt);
}

void NetworkPage::showEvidence()
{
    const auto observed =
        std::ranges::count_if(m_document->evidence(), [](State state) { return state != unknownState; });
    const bool failed = !m_document->inferenceProblem().isEmpty();
    m_clearEvidence->setVisible(observed > 0);
    setLook(m_evidenceLine, failed ? "error" : "hint");
    const QString chance = QString::number(std::exp(m_document->beliefs().logEvidence), 'g', 3);
    m_evidenceLine->setText(
        failed ? m_document->inferenceProblem()
        : observed > 0
            ? tr("P(evidence) = %1. A small triangle marks each probability without the evidence.").arg(chance)
            : tr("Bars show the probability of each state. Click one to observe it."));
}

bool NetworkPage::openFile(const std::filesystem::path& path)
{
    startFrom(tr("Open %1").arg(pathText(path.filename())), [path](const RunContext&) { return readNetwork(path); });
    return true;
}

void NetworkPage::startFromTable(Structure structure)
{
    if (!workspace().table()) {
        banner().showMessage(Banner::Tone::Info,
                             tr("This network is built from a table's columns. Open a table first."));
        banner().addButton(tr("Open a file"), [this] { workspace().openRequested(); }, "quiet");
        return;
    }
    const std::string name = workspace().settings().source.path.stem().string();
    startFrom(tr("Start a network"), [table = workspace().table(), structure, name](const RunContext& context) {
        Network network = networkOfTable(table->dataset, defaultNodeBins, {structure}, context).network;
        network.name = name;
        return network;
    });
}

void NetworkPage::startFrom(const QString& description, std::function<Network(const RunContext&)> make)
{
    const auto work = [make = std::move(make)](const RunContext& context) {
        Network network = withRoomForCards(make(context));
        return std::pair(std::move(network), context.warnings());
    };
    const auto done = [this, description](const std::pair<Network, std::vector<std::string>>& made) {
        m_view->select(std::nullopt);
        m_document->replace(description, made.first);
        m_view->fit();
        banner().showMessage(Banner::Tone::Warning, qt(made.second).mid(0, 3).join(' '));
    };
    m_startJob.start(work, done, workspace().settings().plan.seed);
}

void NetworkPage::autoLayout()
{
    m_layoutJob.start([network = m_document->sharedNetwork()](const RunContext&) { return laidOut(*network); },
                      [this](const Network& tidied) {
                          m_document->edit(tr("Arrange the network"), [&](const Network&) { return tidied; });
                          m_view->fit();
                      });
}

void NetworkPage::learn()
{
    if (m_em->job().isRunning()) {
        m_em->job().wrapUp();
    } else if (m_document->matchesTable()) {
        banner().showMessage(Banner::Tone::Info, {});
        m_tabs->setCurrentWidget(m_em);
        m_em->learn();
    } else {
        banner().showMessage(Banner::Tone::Info, tr("EM learns from a table whose columns are named as the nodes. Open "
                                                    "one, or choose \"Generate sample data\"."));
        banner().addButton(tr("Open a file"), [this] { workspace().openRequested(); }, "quiet");
    }
}

void NetworkPage::save()
{
    const std::shared_ptr<const Network> network = m_document->sharedNetwork();
    const auto path =
        askSavePath(this, tr("Save the network"), network->name.empty() ? tr("network") : qt(network->name),
                    {tr("BIF (*.bif)"), tr("XMLBIF (*.xml)"), tr("All probability tables, for Excel (*.xlsx)")});
    saveInBackground(this, path, [=](const RunContext&) {
        if (extensionOf(path) == ".xlsx")
            writeTablesAsXlsx(path, nodeTables(*network));
        else
            writeNetwork(path, *network);
    });
}

void NetworkPage::generateSample()
{
    bool accepted = false;
    const int count = QInputDialog::getInt(this, tr("Generate sample data"), tr("How many rows?"), 1000, 1, 10'000'000,
                                           1000, &accepted);
    const auto path = accepted ? askSavePath(this, tr("Generate sample data"), tr("sample data"),
                                             {tr("CSV (*.csv)"), tr("ARFF (*.arff)")})
                               : "";
    const auto write = [network = m_document->sharedNetwork(), count, path, seed = workspace().settings().plan.seed,
                        source = workspace().settings().source.path](const RunContext& context) {
        checkOutputPath(path, source);
        writeDataset(path, tableOfRows(*network, sampleRows(*network, count, 0, context.withSeed(seed))), context);
    };
    const auto done = [this, path] {
        banner().showMessage(Banner::Tone::Good, tr("Saved %1").arg(pathText(path)));
        banner().addButton(tr("Open as the table"), [this, path] { workspace().openData(path); }, "quiet");
    };
    saveInBackground(this, path, write, done);
}

void NetworkPage::exportFigure()
{
    const auto path = askSavePath(this, tr("Export figure"), tr("network"), drawingFilters());
    saveInBackground(this, path,
                     [path, drawing = m_view->scene().drawing()](const RunContext&) { writeDrawing(path, drawing); });
}

} // namespace thymus
