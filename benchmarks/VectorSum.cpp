#include "benchmarks/VectorSum.h"

#include "benchmarks/Measuring.h"
#include "ui/panels/buffers/BufferTable.h"
#include "ui/panels/editor/CodeEditor.h"
#include "ui/widgets/Strings.h"

#include <QApplication>
#include <QTest>

namespace kernelpad {
namespace {

QString sourceAdding(const QString &term, bool isCuda = false)
{
    if (isCuda)
        return QStringLiteral("__global__ void vector_add(const float *a, const float *b, float *c, int n)\n{\n"
                              "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                              "    if (i < n)\n        c[i] = a[i] + b[i] + %1;\n}\n")
            .arg(term);
    return QStringLiteral(
               "kernel void vector_add(global const float *a, global const float *b, global float *c, int n)\n"
               "{\n    int i = get_global_id(0);\n    if (i < n)\n        c[i] = a[i] + b[i] + %1;\n}\n")
        .arg(term);
}

} // namespace

VectorSum::VectorSum(const std::string &wantedDevice, bool isInCuda)
    : isCuda(isInCuda)
{
    openWindow(window, wantedDevice);
    window.state().document().edit({}, [](Setup &setup) {
        setup = {};
        setup.arguments["a"] = {"[1024] i"};
        setup.arguments["b"] = {"[1024] i"};
    });
    device = window.state().devices().current().value();
    if (!isCuda)
        runScript(0);
    QTest::qWait(3000);
}

void VectorSum::write(const QString &term) const
{
    window.findChild<CodeEditor *>(QStringLiteral("source"))->setText(sourceAdding(term, isCuda));
}

void VectorSum::runAndPaint(int term)
{
    QTest::keyClick(&window, Qt::Key_F5);
    waitUntilIdle(window.state());
    QCoreApplication::processEvents(); // The chart's queued drawing.
    window.repaint();
    if (window.findChild<BufferTable *>(QStringLiteral("cells"))->cells().index(0, 1).data().toInt() != term + 2)
        fail(Status::Mismatch, "the table does not show the edited kernel's result");
}

void VectorSum::runScript(int term) const
{
    runPython(QStringLiteral("vector_add.py"),
              {qString(device.platform), qString(device.name), sourceAdding(QString::number(term))});
}

} // namespace kernelpad
