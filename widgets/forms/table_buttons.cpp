#include "widgets/forms/table_buttons.h"

#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/parts.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QMimeData>

namespace thymus {

QPushButton* makeCopyTableButton(const std::function<Table()>& table)
{
    QPushButton* button = makeButton(QObject::tr("Copy"), {}, "quiet", "clipboard");
    auto* menu = new QMenu(button);
    const auto addFormat = [&](const QString& name, std::string (*asText)(const Table&), bool withHtml = false) {
        menu->addAction(name, button, [=] {
            const Table copied = table();
            auto* data = new QMimeData;
            data->setText(qt(asText(copied)));
            if (withHtml)
                data->setHtml(qt(tableAsHtml(copied)));
            QApplication::clipboard()->setMimeData(data);
            announce(button, QObject::tr("Copied the table"));
        });
    };
    addFormat(QObject::tr("For Word"), tableAsCsv, true);
    addFormat(QObject::tr("As LaTeX"), tableAsLatex);
    addFormat(QObject::tr("As Markdown"), tableAsMarkdown);
    addFormat(QObject::tr("As CSV"), tableAsCsv);
    button->setMenu(menu);
    return button;
}

QPushButton* makeExportTableButton(const std::function<Table()>& table)
{
    QPushButton* button = makeButton(QObject::tr("Export"), {}, "quiet", "download");
    QObject::connect(button, &QPushButton::clicked, button, [button, table] {
        const Table exported = table();
        const auto path = askSavePath(button, QObject::tr("Export table"), qt(exported.title).toLower(),
                                      {QObject::tr("CSV (*.csv)"), QObject::tr("Excel workbook (*.xlsx)"),
                                       QObject::tr("LaTeX (*.tex)"), QObject::tr("Markdown (*.md)"),
                                       QObject::tr("Web page (*.html)")});
        saveInBackground(button, path, [path, exported](const RunContext&) { writeTableFile(path, exported); });
    });
    return button;
}

} // namespace thymus
