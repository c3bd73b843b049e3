#include "tests/support/testing.h"

#include <QApplication>
#include <QTemporaryDir>
#include <QThreadPool>

int main(int argc, char** argv)
{
    if (!qEnvironmentVariableIsSet("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    // Settings and recovery copies go to a folder of this run alone, so tests can run side by side.
    const QTemporaryDir home;
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
        qputenv(name, home.path().toLocal8Bit());
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("thymus-tests");
    const int status = thymus::test::runTests(argc, argv);
    QThreadPool::globalInstance()->waitForDone();
    return status;
}
