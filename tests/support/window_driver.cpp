#include "tests/support/window_driver.h"

#include "core/base/files.h"
#include "widgets/theme/own_files.h"
#include "widgets/theme/theme.h"

#include <QApplication>
#include <QDropEvent>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QMimeData>
#include <QProcess>
#include <QSettings>
#include <QStandardPaths>
#include <QTest>
#include <QThreadPool>

#include <algorithm>
#include <utility>

namespace thymus::test {
namespace {

template <class Dialog>
void whenDialogOpens(std::function<void(Dialog*)> answer)
{
    auto* timer = new QTimer(qApp);
    QObject::connect(timer, &QTimer::timeout, [timer, answer = std::move(answer)] {
        if (auto* dialog = qobject_cast<Dialog*>(QApplication::activeModalWidget())) {
            timer->stop();
            timer->deleteLater();
            answer(dialog);
        }
    });
    timer->start(5);
}

} // namespace

WindowDriver::WindowDriver()
{

    window.show();
    settle();
}

QString WindowDriver::write(const QString& name, const QByteArray& bytes) const
{
    writeFile(pathOf(file(name)), bytes.toStdString());
    return file(name);
}

QByteArray WindowDriver::read(const QString& name) const
{
    return QByteArray::fromStdString(std::string(FileBytes(pathOf(file(name))).view()));
}

void WindowDriver::settle()
{
    // A finished job may refresh a page, which may start another job. Each of those steps is a queued call.
    struct CallWatcher : QObject {
        bool called = false;

        bool eventFilter(QObject* /*watched*/, QEvent* event) override
        {
            called = called || event->type() == QEvent::MetaCall;
            return false;
        }
    } watcher;
    qApp->installEventFilter(&watcher);
    for (int quietRounds = 0; quietRounds < 3;) {
        const bool idle = QThreadPool::globalInstance()->activeThreadCount() == 0;
        QTest::qWait(1);
        quietRounds = !std::exchange(watcher.called, false) && idle ? quietRounds + 1 : 0;
    }
}

void WindowDriver::drop(const QString& path)
{
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(path)});
    QDragEnterEvent enter({400, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &enter);
    QDropEvent release({400, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &release);
    settle();
}

Page* WindowDriver::showPage(const QString& id)
{
    Page* page = window.pages().showPage(id);
    settle();
    return page;
}

void WindowDriver::train()
{
    click("Train and compare");
}

void WindowDriver::click(const QString& name, QWidget* within)
{
    press(name, within);
    settle();
}

void WindowDriver::press(const QString& name, QWidget* within)
{
    auto* button = find<QAbstractButton>(name, within);
    QTest::mouseClick(button, Qt::LeftButton, {}, QPoint(8, button->height() / 2));
}

void WindowDriver::clickAndChoose(const QString& name, const QString& path, QWidget* within)
{
    answerFileDialog(path);
    click(name, within);
}

void WindowDriver::choose(const QString& name, const QString& entry)
{
    auto* combo = find<QComboBox>(name);
    const int index = combo->findText(entry);
    if (index < 0)
        throw std::runtime_error("no entry " + entry.toStdString());
    combo->setCurrentIndex(index);
    combo->activated(index);
    settle();
}

void WindowDriver::menu(const QString& text)
{
    const QList<QAction*> actions = window.findChildren<QAction*>();
    const auto found =
        std::ranges::find(actions, text, [](QAction* action) { return action->text().remove('&').remove(u'…'); });
    if (found == actions.end())
        throw std::runtime_error("no menu entry " + text.toStdString());
    (*found)->trigger();
    settle();
}

QString WindowDriver::visibleText()
{
    QStringList texts;
    for (const QLabel* label : window.findChildren<QLabel*>()) {
        if (label->isVisible())
            texts << label->text();
    }
    return texts.join('\n');
}

int runWithApplication(int& argc, char** argv, const std::function<int()>& body)
{
    if (!qEnvironmentVariableIsSet("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    // Settings and recovery copies go to a folder of this run alone, so tests can run side by side.
    const QTemporaryDir home;
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
        qputenv(name, home.path().toLocal8Bit());
#ifdef Q_OS_WIN
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, home.path());
    QStandardPaths::setTestModeEnabled(true);
    // Qt would write the results to the debugger.
    qputenv("QT_FORCE_STDERR_LOGGING", "1");
#endif
    const QApplication application(argc, argv);
    loadOwnFonts();
    QApplication::setOrganizationName("thymus-tests");
#ifdef Q_OS_WIN
    // No variable moves the application's data there.
    QApplication::setApplicationName(QDir(home.path()).dirName());
    const auto removeData = qScopeGuard(
        [] { QDir(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation)).removeRecursively(); });
#endif
    applyTheme(false);
    const int status = body();
    waitForJobs();
    return status;
}

void answerFileDialog(const QString& path)
{
    whenDialogOpens<QFileDialog>([path](QFileDialog* dialog) {
        dialog->setOption(QFileDialog::DontConfirmOverwrite);
        dialog->findChild<QLineEdit*>("fileNameEdit")->setText(path);
        static_cast<QDialog*>(dialog)->accept();
    });
}

void answerMessageBox(const QString& buttonText)
{
    whenDialogOpens<QMessageBox>([buttonText](QMessageBox* box) {
        for (QAbstractButton* button : box->buttons()) {
            if (button->text().remove('&') == buttonText)
                button->click();
        }
    });
}

CommandResult runThymus(const QStringList& arguments)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
        environment.remove(name);
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(QCoreApplication::applicationDirPath() + "/thymus", arguments);
    process.waitForFinished(-1);
    const bool ended = process.exitStatus() == QProcess::NormalExit && process.error() == QProcess::UnknownError;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput(),
            QString::fromUtf8(process.readAllStandardError())};
}

} // namespace thymus::test
