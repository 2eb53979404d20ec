#include "tests/support/Support.h"
#include "tests/support/WindowSuite.h"

#include <QApplication>
#include <QTest>

/// Usage: window-tests SUITE [the arguments of Qt Test]
int main(int argc, char **argv)
{
    const kernelpad::test::IsolatedHome home;
    const QApplication application(argc, argv);
    QApplication::setAttribute(Qt::AA_Use96Dpi);
    QStringList arguments = QApplication::arguments();
    const auto &suites = kernelpad::test::windowSuites();
    const auto suite = suites.find(arguments.value(1).toStdString());
    if (suite == suites.end()) {
        qCritical("The first argument names a file in tests/ui, such as EditorTest.");
        return 2;
    }
    arguments.removeAt(1);
    return QTest::qExec(suite->second().get(), arguments);
}
