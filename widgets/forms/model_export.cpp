#include "widgets/forms/model_export.h"

#include "core/export/model_export.h"
#include "core/learners/catalogue.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/parts.h"
#include "widgets/workspace/job.h"

#include <QCoreApplication>
#include <QDialog>
#include <QLineEdit>
#include <QSettings>

namespace thymus {
namespace {

class ModelExportDialog : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(ModelExportDialog)

public:
    ModelExportDialog(QWidget* origin, TrainedModel model) : QDialog(origin), m_model(std::move(model))
    {
        setWindowTitle(tr("Export model"));
        setAccessibleName(windowTitle());
        setAttribute(Qt::WA_DeleteOnClose);
        setMinimumWidth(480);
        QStringList names;
        for (const Format& format : m_formats)
            names << format.name;
        fillCombo(m_format, names, std::max<int>(0, names.indexOf(QSettings().value("exportFormat").toString())));
        m_table->setAccessibleName(tr("Table or view"));
        connect(m_table, &QLineEdit::textChanged, this, [this] { enableExport(); });
        connect(&m_check, &Job::failed, m_problem, &Banner::showProblem);
        connect(&m_check, &Job::ended, this, [this] {
            enableExport();
            resize(width(), std::max(height(), heightForWidth(width())));
        });

        QVBoxLayout* layout =
            columnOf({new ElidedLabel(tr("Export %1").arg(qt(displayName(m_model.spec))), "heading"),
                      widgetOf(columnOf({makeLabel(tr("Format")), m_format}, 4)), m_hint, m_tableField, m_problem,
                      nullptr, widgetOf(rowOf({nullptr, makeButton(tr("Cancel"), [this] { reject(); }), m_export}))},
                     12);
        layout->setContentsMargins(24, 16, 24, 16);
        setLayout(layout);
        m_export->setDefault(true);
        showFormat();
    }

private:
    struct Format {
        QString name;
        QString filter;
        QString hint;
        std::string dialect = {};
        bool isPython = false;
    };

    static std::vector<Format> formats()
    {
        const QString sql = tr("SQL query (*.sql)");
        const QString query =
            tr("One query that gives the rows of your table with the predicted class and the probabilities.");
        return {
            {tr("SQL query for SQLite"), sql, query, "sqlite"},
            {tr("SQL query for PostgreSQL"), sql, query, "postgresql"},
            {tr("SQL query for MySQL or MariaDB"), sql, query, "mysql"},
            {tr("Python module"),
             tr("Python module (*.py)"),
             tr("One file with the functions predict and predict_proba. It needs no other package."),
             {},
             true},
            {tr("Excel workbook"), tr("Excel workbook (*.xlsx)"),
             tr("Formulas that score one case that you type, and rows that you paste. It also works in LibreOffice.")}};
    }

    const Format& format() const { return m_formats[m_format->currentIndex()]; }

    void showFormat()
    {
        const bool isQuery = !format().dialect.empty();
        m_hint->setText(format().hint + ' ' + tr("The preparation and the threshold are included."));
        m_tableField->setVisible(isQuery);
        m_problem->showProblem({});
        m_check.start(
            [model = m_model, toPython = format().isPython](const RunContext&) { checkExportable(model, toPython); },
            [] {});
        enableExport();
    }

    void enableExport()
    {
        const bool needsTable = !format().dialect.empty() && m_table->text().trimmed().isEmpty();
        m_export->setEnabled(!needsTable && m_problem->text().isEmpty());
    }

    void save()
    {
        // Python cannot import a name with a hyphen.
        const QString name = format().isPython ? "model" : qt(m_model.schema->target->name + " model");
        const std::filesystem::path path = askSavePath(this, windowTitle(), name, {format().filter});
        if (path.empty())
            return;
        QSettings().setValue("exportFormat", format().name);
        ModelExportOptions options;
        if (!format().dialect.empty()) {
            options = {format().dialect, m_table->text().trimmed().toStdString()};
            QSettings().setValue("exportTable", m_table->text());
        }
        saveInBackground(parentWidget(), path,
                         [model = m_model, path, options](const RunContext&) { exportModel(model, path, options); });
        accept();
    }

    TrainedModel m_model;
    Job m_check;
    const std::vector<Format> m_formats = formats();
    QComboBox* m_format = makeCombo(tr("Format"), [this](int) { showFormat(); }, 30);
    QLabel* m_hint = makeParagraph({}, "muted");
    QLineEdit* m_table = new QLineEdit(QSettings().value("exportTable", qt(ModelExportOptions().table)).toString());
    QWidget* m_tableField = widgetOf(columnOf({makeLabel(tr("Table or view")), m_table}, 4));
    Banner* m_problem = new Banner;
    QPushButton* m_export = makeButton(tr("Export…"), [this] { save(); }, "primary");
};

} // namespace

void exportModelAs(QWidget* origin, TrainedModel model)
{
    (new ModelExportDialog(origin, std::move(model)))->open();
}

} // namespace thymus
