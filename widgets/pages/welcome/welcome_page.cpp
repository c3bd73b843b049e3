#include "widgets/pages/welcome/welcome_page.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "widgets/forms/choice_card.h"
#include "widgets/forms/icon_label.h"
#include "widgets/theme/theme.h"
#include "widgets/workspace/project_manager.h"

#include <QDir>
#include <QFileInfo>
#include <QScrollArea>

namespace thymus {

WelcomePage::WelcomePage(Workspace& workspace) : Page(workspace, {}), m_recent(columnOf({}, 0))
{
    setAccessibleName(tr("Welcome"));
    QHBoxLayout* samples = rowOf(
        {makeSampleCard("table", tr("A table to classify"),
                        tr("Iris: 150 flowers of three species, measured four ways."), {"iris.csv"}),
         makeSampleCard("graph-up-arrow", tr("Watch weights evolve"),
                        tr("German credit: a thousand loan applicants, good or bad. Starts training at once."),
                        {"credit-g.csv"}, true),
         makeSampleCard("chat-left-text", tr("Texts to classify"),
                        tr("320 short restaurant reviews, positive or negative."), {"reviews.csv"}),
         makeSampleCard("diagram-3", tr("A hidden variable"),
                        tr("Flu, allergy and a hidden inflammation, learned by EM."), {"sinus.csv", "sinus.bif"})},
        16);
    QVBoxLayout* column = columnOf(
        {nullptr, makeLabel(tr("Thymus"), "display"),
         makeParagraph(tr("Train and compare Bayesian classifiers, and see why they answer as they do."), "muted")},
        4);
    column->addSpacing(16);
    column->addWidget(makeDropZone());
    column->addSpacing(20);
    column->addWidget(makeLabel(tr("Or start from a sample"), "heading"));
    column->addSpacing(4);
    column->addLayout(samples);
    column->addSpacing(20);
    column->addLayout(m_recent);
    column->addStretch(2);
    QWidget* content = widgetOf(column);
    content->setFixedWidth(820);
    body()->addWidget(scrolling(widgetOf(rowOf({nullptr, content, nullptr}))));
    refreshOn(&Workspace::tableChanged, &Workspace::statusMessage);
}

QWidget* WelcomePage::makeDropZone()
{
    auto* zone = new QFrame;
    setLook(zone, "dropZone");
    QVBoxLayout* layout = columnOf({new IconLabel(36, themedIcon("file-earmark-arrow-up", &Theme::accent)),
                                    makeLabel(tr("Drop a file here"), "title"),
                                    makeLabel(tr("CSV, Excel, ARFF, SPSS, JSON and more, a folder of images or texts, "
                                                 "or a project. You can also paste a table."),
                                              "muted"),
                                    makeButton(
                                        tr("Open a file…"), [this] { workspace().openRequested(); }, "primary")},
                                   10);
    for (int item = 0; item < layout->count(); ++item)
        layout->itemAt(item)->setAlignment(Qt::AlignHCenter);
    layout->setContentsMargins(24, 28, 24, 28);
    zone->setLayout(layout);
    return zone;
}

QWidget* WelcomePage::makeSampleCard(const QString& icon, const QString& title, const QString& text,
                                     const QStringList& files, bool train)
{
    return makeChoiceCard(icon, title, text, [=, this] {
        openSample(files);
        if (train)
            workspace().train();
    });
}

void WelcomePage::openSample(const QStringList& files)
{
    // A sample becomes a real file, so that projects and copied commands can name it.
    try {
        for (const QString& name : files) {
            const QString copy = applicationFolder("samples") + '/' + name;
            if (!QFileInfo::exists(copy))
                writeFile(pathOf(copy), FileBytes(pathOf(":/samples/" + name)).view());
            workspace().openRequested(copy);
        }
    } catch (const Error& error) {
        banner().showProblem(error.what());
    }
}

void WelcomePage::refresh()
{
    clearLayout(m_recent);
    const QStringList files = recentFiles().mid(0, 4);
    if (!files.isEmpty()) {
        m_recent->addWidget(makeLabel(tr("Recent files"), "heading"));
        m_recent->addSpacing(4);
    }
    for (const QString& path : files) {
        const QFileInfo file(path);
        QHBoxLayout* row = rowOf(
            {makeButton(
                 file.fileName(), [this, path] { workspace().openRequested(path); }, "quiet", "file-earmark-text"),
             new ElidedLabel(QDir::toNativeSeparators(file.path()), "hint")});
        row->setStretch(1, 1);
        m_recent->addLayout(row);
    }
}

} // namespace thymus
