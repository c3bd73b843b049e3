#include "tests/support/export_hosts.h"

#include "core/base/files.h"
#include "core/export/model_description.h"
#include "core/export/model_export.h"
#include "core/export/model_workbook.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QThread>
#include <QUrl>
#include <nlohmann/json.hpp>

namespace thymus::test {
namespace {

constexpr int hostPatience = 300'000;

/// Debian keeps its database servers off an ordinary user's path.
QString hostProgram(const QString& name)
{
    QStringList folders = qEnvironmentVariable("PATH").split(QDir::listSeparator()) << "/usr/sbin";
    for (const QFileInfo& version : QDir("/usr/lib/postgresql").entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot))
        folders.prepend(version.filePath() + "/bin");
    return QStandardPaths::findExecutable(name, folders);
}

/// Without the variables that would lead a client to one of the user's own servers.
QProcessEnvironment hostEnvironment()
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const QString& name : environment.keys().filter(QRegularExpression("^(PG|MYSQL|MARIADB)")))
        environment.remove(name);
    return environment;
}

QByteArray outputOf(const QStringList& command, const QByteArray& input = {})
{
    QProcess process;
    process.setProcessEnvironment(hostEnvironment());
    process.setWorkingDirectory(QDir::tempPath());
    process.start(command[0], command.mid(1));
    process.write(input);
    process.closeWriteChannel();
    if (!process.waitForFinished(hostPatience) || process.exitStatus() != QProcess::NormalExit ||
        process.exitCode() != 0)
        throw std::runtime_error(
            QString(command.join(' ') + ": " + process.readAllStandardError().right(1500)).toStdString());
    return process.readAllStandardOutput();
}

QString doubledIn(QChar quote, QString text)
{
    return quote + text.replace(quote, QString(2, quote)) + quote;
}

/// A line for each row: the predicted class in hexadecimal, and the probabilities. A line "end" follows each case.
std::vector<HostAnswers> answersIn(const QByteArray& output)
{
    std::vector<HostAnswers> cases(1);
    for (const QByteArray& line : output.trimmed().split('\n')) {
        const QList<QByteArray> fields = line.trimmed().split(line.contains('\t') ? '\t' : '|');
        if (fields[0] == "end") {
            cases.emplace_back();
            continue;
        }
        HostAnswer& answer = cases.back().emplace_back();
        answer.predicted = fields[0] == "NULL" ? "" : QString::fromUtf8(QByteArray::fromHex(fields[0]));
        for (const QByteArray& field : fields.mid(1))
            answer.probabilities.push_back(field.toDouble());
    }
    cases.pop_back();
    return cases;
}

class FolderHost : public ExportHost {
protected:
    QString file(const QString& name) const { return m_folder.filePath(name); }
    std::filesystem::path path(const QString& name) const { return QFileInfo(file(name)).filesystemFilePath(); }

private:
    QTemporaryDir m_folder;
};

class PythonHost : public FolderHost {
public:
    std::vector<HostAnswers> run(const std::vector<ExportCase>& cases) override
    {
        Json jobs = Json::array();
        for (const ExportCase& one : cases) {
            const QString module = QString("model%1.py").arg(jobs.size());
            exportModel(one.model, path(module));
            Json rows = Json::array();
            for (const QStringList& cells : one.rows.cells) {
                Json& row = rows.emplace_back();
                for (qsizetype column = 0; column < cells.size(); ++column) {
                    const QString& name = one.rows.names[column];
                    row[name.toStdString()] = cells[column].isEmpty()         ? Json()
                                              : one.rows.typed.contains(name) ? Json(cells[column].toDouble())
                                                                              : Json(cells[column].toStdString());
                }
            }
            jobs.push_back(Json::array({file(module).toStdString(), std::move(rows)}));
        }
        const QString driver = "import json, runpy, sys\n"
                               "for path, rows in json.load(sys.stdin.buffer):\n"
                               "    model = runpy.run_path(path)\n"
                               "    for row in rows:\n"
                               "        try:\n"
                               "            chances = model['predict_proba'](row).values()\n"
                               "            print(model['predict'](row).encode().hex(), *chances, sep='|')\n"
                               "        except ValueError:\n"
                               "            print('NULL')\n"
                               "    print('end')\n";
        // Without the site's packages, which the module must not need.
        return answersIn(outputOf({hostProgram("python3"), "-I", "-S", "-W", "error", "-c", driver},
                                  QByteArray::fromStdString(jobs.dump())));
    }
};

class DatabaseHost : public FolderHost {
public:
    struct Spelling {
        std::string dialect;
        QChar quote;
        /// With %1 for hexadecimal bytes, and for a text.
        QString textOfHex;
        QString hexOfText;
        QString textType;
    };

    explicit DatabaseHost(Spelling spelling) : m_spelling(std::move(spelling)) {}

    ~DatabaseHost() override
    {
        server.terminate();
        if (server.state() != QProcess::NotRunning && !server.waitForFinished())
            server.kill();
    }

    std::vector<HostAnswers> run(const std::vector<ExportCase>& cases) override
    {
        QString script;
        std::map<std::string, QString> tables;
        for (const ExportCase& one : cases) {
            QString& table = tables[one.rows.csv() + one.rows.typed.join(' ').toStdString()];
            if (table.isEmpty()) {
                table = QString("new rows %1").arg(++m_tableCount);
                script += creation(table, one.rows);
            }
            exportModel(one.model, path("model.sql"), {m_spelling.dialect, table.toStdString()});
            const QString query = QString::fromUtf8(FileBytes(path("model.sql")).view()).trimmed().chopped(1);
            QStringList results{m_spelling.hexOfText.arg("predicted")};
            for (const std::string& label : one.model.schema->classes())
                results << doubledIn(m_spelling.quote, QString::fromStdString("p(" + label + ')'));
            script += QString("SELECT %1 FROM (\n%2\n) AS scored ORDER BY row_id;\nSELECT 'end';\n")
                          .arg(results.join(", "), query);
        }
        return answersIn(outputOf(client, script.toUtf8()));
    }

    /// Starts the server and waits until the client gets an answer.
    void serve(const QStringList& command)
    {
        server.setProcessEnvironment(hostEnvironment());
        server.setWorkingDirectory(QDir::tempPath());
        server.setProcessChannelMode(QProcess::MergedChannels);
        server.setStandardOutputFile(file("server.log"));
        server.start(command[0], command.mid(1));
        for (const QDeadlineTimer deadline(hostPatience);; QThread::msleep(50)) {
            try {
                outputOf(client, "SELECT 1;");
                return;
            } catch (const std::runtime_error&) {
                if (deadline.hasExpired() || server.waitForFinished(0) || server.state() == QProcess::NotRunning)
                    throw std::runtime_error(std::string(FileBytes(path("server.log")).view()));
            }
        }
    }

    using FolderHost::file;
    QStringList client;
    QProcess server;

private:
    QString creation(const QString& table, const RawRows& rows) const
    {
        QStringList columns{"row_id INTEGER"};
        for (const QString& name : rows.names)
            columns << doubledIn(m_spelling.quote, name) + ' ' +
                           (rows.typed.contains(name) ? "DOUBLE PRECISION" : m_spelling.textType);
        QStringList lines;
        for (const QStringList& cells : rows.cells) {
            QStringList values{QString::number(lines.size())};
            for (qsizetype column = 0; column < cells.size(); ++column) {
                values << (cells[column].isEmpty() ? "NULL"
                           : rows.typed.contains(rows.names[column])
                               ? cells[column]
                               : m_spelling.textOfHex.arg(cells[column].toUtf8().toHex()));
            }
            lines << '(' + values.join(", ") + ')';
        }
        return QString("CREATE TABLE %1 (%2);\nINSERT INTO %1 VALUES %3;\n")
            .arg(doubledIn(m_spelling.quote, table), columns.join(", "), lines.join(",\n"));
    }

    Spelling m_spelling;
    int m_tableCount = 0;
};

bool runsAsRoot(const QString& ownFolder)
{
    return QFileInfo(ownFolder).ownerId() == 0;
}

std::unique_ptr<ExportHost> startSqlite()
{
    auto host = std::make_unique<DatabaseHost>(
        DatabaseHost::Spelling{"sqlite", '"', "CAST(X'%1' AS TEXT)", "hex(%1)", "TEXT COLLATE NOCASE"});
    host->client = {hostProgram("sqlite3"), "-bail", "-batch", "-list", "-noheader", ":memory:"};
    return host;
}

std::unique_ptr<ExportHost> startPostgres()
{
    auto host = std::make_unique<DatabaseHost>(DatabaseHost::Spelling{"postgresql", '"',
                                                                      "convert_from(decode('%1', 'hex'), 'UTF8')",
                                                                      "encode(convert_to(%1, 'UTF8'), 'hex')", "text"});
    const QString folder = host->file("");
    // The server refuses to run as root.
    QStringList asUser;
    if (runsAsRoot(folder)) {
        outputOf({"chown", "nobody", folder});
        asUser = {"setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups", "--pdeathsig=TERM"};
    }
    outputOf(asUser + QStringList{hostProgram("initdb"), "--no-sync", "--auth=trust", "--username=test",
                                  "--encoding=UTF8", "--no-locale", host->file("data")});
    host->client = {hostProgram("psql"), "--no-psqlrc",
                    "--quiet",           "--no-align",
                    "--tuples-only",     "--set=ON_ERROR_STOP=1",
                    "--host=" + folder,  "--port=5432",
                    "--username=test",   "--dbname=dbname=postgres client_encoding=UTF8"};
    host->serve(asUser + QStringList{hostProgram("postgres"), "-D", host->file("data"), "-k", folder, "-h", "", "-p",
                                     "5432", "-F", "-c", "jit=off", "-c", "timezone=UTC-7"});
    return host;
}

std::unique_ptr<ExportHost> startMariaDb()
{
    auto host = std::make_unique<DatabaseHost>(
        DatabaseHost::Spelling{"mysql", '`', "_utf8mb4 X'%1'", "hex(%1)", "TEXT CHARACTER SET utf8mb4"});
    QDir().mkpath(host->file("data/test"));
    const QString socket = "--socket=" + host->file("socket");
    host->client = {hostProgram("mariadb"),
                    "--no-defaults",
                    "--protocol=socket",
                    socket,
                    "--batch",
                    "--skip-column-names",
                    "--default-character-set=utf8mb4",
                    "test"};
    QStringList server{hostProgram("mariadbd"),
                       "--no-defaults",
                       "--datadir=" + host->file("data"),
                       socket,
                       "--tmpdir=" + host->file(""),
                       "--skip-networking",
                       "--skip-grant-tables",
                       "--skip-innodb",
                       "--default-storage-engine=MyISAM"};
    if (runsAsRoot(host->file("")))
        server << "--user=root";
    host->serve(server);
    return host;
}

class LibreOfficeHost : public FolderHost {
public:
    std::vector<HostAnswers> run(const std::vector<ExportCase>& cases) override
    {
        QStringList command{hostProgram("soffice"),
                            "-env:UserInstallation=" + QUrl::fromLocalFile(file("profile")).toString(),
                            "--headless",
                            "--convert-to",
                            "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,true,true,false,false,false,-1",
                            "--outdir",
                            file("")};
        for (std::size_t index = 0; index < cases.size(); ++index) {
            const QString name = QString("model%1.xlsx").arg(index);
            command << file(name);
            writeXlsx(path(name), filledWorkbook(cases[index]));
        }
        outputOf(command);
        std::vector<HostAnswers> answers(cases.size());
        for (std::size_t index = 0; index < cases.size(); ++index) {
            const auto results = std::ssize(cases[index].model.schema->classes()) + 1;
            const std::vector<QStringList> scores = cellsOf(QString("model%1-Scores.csv").arg(index));
            for (std::size_t row = 2; row < scores.size(); ++row)
                answers[index].push_back(answerOf(scores[row].mid(1, results)));
            QStringList typedCase;
            for (const QStringList& line : cellsOf(QString("model%1-Case.csv").arg(index)))
                typedCase << line.value(1);
            answers[index].push_back(answerOf(typedCase.mid(1, results)));
        }
        return answers;
    }

private:
    static std::vector<XlsxSheet> filledWorkbook(const ExportCase& one)
    {
        const RawRows& rows = one.rows;
        const auto cellAt = [&](const QStringList& cells, qsizetype column) {
            const bool isNumber = rows.typed.contains(rows.names[column]) && !cells[column].isEmpty();
            return isNumber ? XlsxCell(cells[column].toDouble()) : XlsxCell(cells[column].toStdString());
        };
        std::vector<XlsxSheet> sheets = modelWorkbook(ModelDescription(one.model), rows.cells.size());
        for (XlsxRow& line : sheets[0].rows) {
            const auto* name = line.size() == 3 ? std::get_if<std::string>(line.data()) : nullptr;
            if (const qsizetype column = name ? rows.names.indexOf(QString::fromStdString(*name)) : -1; column >= 0)
                line[1] = cellAt(rows.cells[0], column);
        }
        // With an identifier in front, so that a row of blanks is a row too.
        sheets[1].rows = {{"row_id"}};
        for (const QString& name : rows.names)
            sheets[1].rows[0].emplace_back(name.toStdString());
        for (const QStringList& cells : rows.cells) {
            XlsxRow& line = sheets[1].rows.emplace_back(XlsxRow{1.0});
            for (qsizetype column = 0; column < cells.size(); ++column)
                line.push_back(cellAt(cells, column));
        }
        return sheets;
    }

    std::vector<QStringList> cellsOf(const QString& name) const
    {
        static const QRegularExpression field("(?:\"((?:[^\"]|\"\")*+)\"|([^,\r\n]*))(,|\r?\n)");
        std::vector<QStringList> rows(1);
        for (const QRegularExpressionMatch& match :
             field.globalMatch(QString::fromUtf8(FileBytes(path(name)).view()))) {
            rows.back() << match.captured(1).replace("\"\"", "\"") + match.captured(2);
            if (match.captured(3) != ",")
                rows.emplace_back();
        }
        rows.pop_back();
        return rows;
    }

    static HostAnswer answerOf(const QStringList& cells)
    {
        HostAnswer answer{cells.value(0) == "(unreadable cell)" ? "" : cells.value(0), {}};
        for (const QString& cell : cells.mid(1))
            answer.probabilities.push_back(cell.toDouble());
        return answer;
    }
};

} // namespace

std::string RawRows::csv() const
{
    QString text;
    for (qsizetype row = -1; row < std::ssize(cells); ++row) {
        QStringList quoted;
        for (const QString& cell : row < 0 ? names : cells[row])
            quoted << doubledIn('"', cell);
        text += quoted.join(',') + '\n';
    }
    return text.toStdString();
}

std::unique_ptr<ExportHost> ExportHost::start(const QString& name)
{
    const auto has = [](const QStringList& programs) {
        return std::ranges::none_of(programs, &QString::isEmpty, hostProgram);
    };
    if (name == "python" && has({"python3"}))
        return std::make_unique<PythonHost>();
    if (name == "sqlite" && has({"sqlite3"}))
        return startSqlite();
    if (name == "postgresql" && has({"initdb", "postgres", "psql"}))
        return startPostgres();
    if (name == "mysql" && has({"mariadbd", "mariadb"}))
        return startMariaDb();
    if (name == "libreoffice" && has({"soffice", "localc"}))
        return std::make_unique<LibreOfficeHost>();
    return nullptr;
}

} // namespace thymus::test
