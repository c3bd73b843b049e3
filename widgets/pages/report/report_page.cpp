#include "widgets/pages/report/report_page.h"

#include "core/io/table_reader.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/plots/figure_editor.h"
#include "widgets/report/run_report.h"

#include <QCheckBox>
#include <QFileInfo>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QScrollArea>

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

constexpr double previewScale = 0.92;

} // namespace

ReportPage::ReportPage(Workspace& workspace)
    : Page(workspace, tr("Report"), tr("The current run as a document.")),
      m_title(new QLineEdit),
      m_notes(new QPlainTextEdit),
      m_pages(columnOf({}, 16))
{
    headerActions()->addWidget(makeButton(tr("Thesis pack…"), [this] { exportPack(); }, "", "folder2-open"));
    headerActions()->addWidget(
        makeButton(tr("Export HTML…"), [this] { exportReport(tr("Web page (*.html)")); }, "", "download"));
    headerActions()->addWidget(
        makeButton(tr("Export Word…"), [this] { exportReport(tr("Word document (*.docx)")); }, "", "download"));
    headerActions()->addWidget(
        makeButton(tr("Export PDF…"), [this] { exportReport(tr("PDF (*.pdf)")); }, "primary", "download"));

    m_pages->setAlignment(Qt::AlignHCenter | Qt::AlignTop);
    QScrollArea* preview = scrolling(widgetOf(m_pages));
    preview->setAccessibleName(tr("Preview"));
    preview->setFocusPolicy(Qt::TabFocus);
    setLook(preview, "preview");
    QHBoxLayout* layout = rowOf({makeOptions(), preview}, 16);
    layout->setStretch(1, 1);
    body()->addLayout(layout);

    m_previewDelay.setSingleShot(true);
    connect(&m_previewDelay, &QTimer::timeout, this, &ReportPage::startPreview);
    watch(m_previewJob, tr("Laying out the report"));
    refreshOn(&Workspace::runsChanged, &Workspace::settingsChanged, &Workspace::tableChanged, &Workspace::dataHashed);
}

QWidget* ReportPage::makeOptions()
{
    m_title->setAccessibleName(tr("Title"));
    connect(m_title, &QLineEdit::textEdited, this, [this](const QString& text) {
        editOptions(
            tr("Change the report's title"), [&](ReportOptions& options) { options.title = text.toStdString(); }, true);
    });
    m_notes->setAccessibleName(tr("Notes"));
    m_notes->setPlaceholderText(tr("Your name, course or remarks; printed under the title"));
    m_notes->setTabChangesFocus(true);
    m_notes->setFixedHeight(76);
    connect(m_notes, &QPlainTextEdit::textChanged, this, [this] {
        const auto change = [this](ReportOptions& options) { options.notes = m_notes->toPlainText().toStdString(); };
        editOptions(tr("Change the report's notes"), change, true);
    });

    m_figureChoice = makeCombo(tr("Edit a figure"), [this](int index) {
        m_figureChoice->setCurrentIndex(-1);
        openFigureEditor(this, workspace(), m_figures[index]);
    });
    m_figureChoice->setPlaceholderText(tr("Edit a figure…"));

    QVBoxLayout* layout = columnOf({makeLabel(tr("Title"), "heading"), m_title, makeLabel(tr("Notes"), "heading"),
                                    m_notes, m_figureChoice, makeLabel(tr("Sections"), "heading")});
    for (const ReportSection& section : reportSections()) {
        auto* box = new QCheckBox(section.title);
        box->setAccessibleName(section.title);
        connect(box, &QCheckBox::clicked, this, [this, key = section.key](bool wanted) {
            editOptions(
                tr("Choose the report's sections"),
                [&](ReportOptions& options) {
                    std::erase(options.omitted, key);
                    if (!wanted)
                        options.omitted.push_back(key);
                },
                false);
        });
        layout->addWidget(box);
        m_sections.push_back(box);
    }
    layout->addWidget(
        makeParagraph(tr("The thesis pack is a folder with every figure and table as files, a methods text, "
                         "BibTeX, the data's hash and the command."),
                      "hint"));
    layout->addStretch();
    layout->setContentsMargins(0, 0, 12, 0);
    layout->setSpacing(7);
    auto* card = new Card(scrolling(widgetOf(layout)));
    card->body()->setContentsMargins(16, 12, 4, 12);
    card->setFixedWidth(300);
    return card;
}

void ReportPage::editOptions(const QString& description, const std::function<void(ReportOptions&)>& change,
                             bool continuous)
{
    workspace().edit(
        description,
        [&](Settings& settings) {
            ReportOptions options = ReportOptions::of(settings);
            change(options);
            options.storeIn(settings);
        },
        continuous);
}

void ReportPage::refresh()
{
    if (!requireRun())
        return;
    const ReportOptions options = ReportOptions::of(workspace().settings());
    if (m_title->text() != qt(options.title))
        m_title->setText(qt(options.title));
    if (m_notes->toPlainText() != qt(options.notes)) {
        const QSignalBlocker quiet(m_notes);
        m_notes->setPlainText(qt(options.notes));
    }
    const std::vector<ReportSection> sections = reportSections();
    for (std::size_t index = 0; index < sections.size(); ++index)
        m_sections[index]->setChecked(std::ranges::count(options.omitted, sections[index].key) == 0);
    // Typing should not wait for the preview.
    if (m_pages->count() == 0)
        startPreview();
    else
        m_previewDelay.start(300);
}

void ReportPage::startPreview()
{
    if (!workspace().currentRun())
        return;
    struct Preview {
        QString title;
        std::vector<Figure> figures = {};
        std::vector<QImage> sheets = {};
    };
    const auto open =
        workspace().hasDataOf(*workspace().currentRun()) ? std::optional(workspace().table()->dataset) : std::nullopt;
    const auto work = [run = workspace().currentRun(), settings = workspace().settings(), runs = workspace().runs(),
                       open, ratio = devicePixelRatioF()](const RunContext& context) {
        Document document = draftReport(*run, settings, context, runs, open);
        Preview preview{document.title};
        for (const Document::Block& block : document.blocks) {
            if (const auto* figure = std::get_if<Figure>(&block))
                preview.figures.push_back(*figure);
        }
        applyFigureEdits(document, settings);
        const PagedDocument paged(document);
        for (std::size_t page = 0; page < paged.pageCount(); ++page) {
            context.throwIfStopped();
            preview.sheets.emplace_back(paged.image(page, previewScale * ratio)).setDevicePixelRatio(ratio);
        }
        return preview;
    };
    m_previewJob.start(work, [this](Preview preview) {
        m_title->setPlaceholderText(preview.title);
        m_figures = std::move(preview.figures);
        QStringList names;
        for (const Figure& figure : m_figures)
            names << tr("Figure %1. %2").arg(QString::number(names.size() + 1), figure.title);
        fillCombo(m_figureChoice, names, -1);
        m_figureChoice->setEnabled(!names.isEmpty());
        showSheets(std::move(preview.sheets));
    });
}

void ReportPage::showSheets(std::vector<QImage> sheets)
{
    while (m_pages->count() > std::ssize(sheets))
        delete m_pages->itemAt(m_pages->count() - 1)->widget();
    for (int page = 0; page < std::ssize(sheets); ++page) {
        if (page == m_pages->count()) {
            QLabel* sheet = makeLabel({}, "sheet");
            sheet->setAccessibleName(tr("Page %1").arg(page + 1));
            sheet->setFixedSize(PagedDocument::pageSize * previewScale + QSize(2, 2));
            m_pages->addWidget(sheet);
        }
        static_cast<QLabel*>(m_pages->itemAt(page)->widget())->setPixmap(QPixmap::fromImage(std::move(sheets[page])));
    }
}

QString ReportPage::fileStem() const
{
    return pathText(workspace().currentRun()->source.path.stem());
}

void ReportPage::exportReport(const QString& filter)
{
    const RunPtr run = workspace().currentRun();
    const auto path = askSavePath(this, tr("Export report"), tr("%1-report").arg(fileStem()), {filter});
    saveInBackground(this, path,
                     [path, run, settings = workspace().settings(), runs = workspace().runs()](
                         const RunContext& context) { writeReport(path, reportOf(*run, settings, context, runs)); });
}

void ReportPage::exportPack()
{
    const RunPtr run = workspace().currentRun();
    const QString name = tr("%1-thesis-pack").arg(fileStem());
    const std::filesystem::path parent = askFolder(this, tr("Choose where to put the thesis pack"));
    if (parent.empty())
        return;
    // Always a new folder, so that no earlier pack is mixed into this one.
    std::filesystem::path folder = parent / pathOf(name);
    for (int number = 2; QFileInfo(folder).exists(); ++number)
        folder = parent / pathOf(name + '-' + QString::number(number));
    saveInBackground(this, folder,
                     [folder, run, settings = workspace().settings(), runs = workspace().runs()](
                         const RunContext& context) { writeThesisPack(folder, *run, settings, context, runs); });
}

} // namespace thymus
