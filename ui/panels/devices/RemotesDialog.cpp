#include "ui/panels/devices/RemotesDialog.h"

#include "ui/panels/devices/Remotes.h"
#include "ui/widgets/RowTable.h"
#include "ui/widgets/Strings.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QDialog>
#include <QLineEdit>
#include <QPushButton>

namespace kernelpad {
namespace {

RowModel::Item stateOf(const Remotes::Remote &remote)
{
    if (!remote.outcome)
        return {.text = Remotes::tr("Connecting…"), .tone = Tone::Muted};
    return remote.outcome->ok()
               ? RowModel::Item{.text = QStringLiteral("✓ ") + qString(formatCount(remote.deviceCount, "device")),
                                .tone = Tone::Good}
               : RowModel::Item{.text = QStringLiteral("✗ ") + sentence(remote.outcome->message), .tone = Tone::Error};
}

} // namespace

void showRemotesDialog(Remotes &remotes, QWidget *parent)
{
    QDialog *dialog = makeDialog(Remotes::tr("Remote Devices"), parent);
    auto *launcher = new QLineEdit;
    launcher->setObjectName(QStringLiteral("launcher"));
    launcher->setAccessibleName(Remotes::tr("Launcher"));
    launcher->setPlaceholderText(QStringLiteral("ssh gpu-box"));
    auto *add = new QPushButton(Remotes::tr("&Add"));
    auto *remove = new QPushButton(Remotes::tr("&Remove"));
    auto *again = new QPushButton(Remotes::tr("&Try Again"));
    auto *close = new QPushButton(Remotes::tr("Close"));
    auto *table = new RowTable(QStringLiteral("remotes"));
    table->setAccessibleName(Remotes::tr("Remotes"));
    QLabel *problem = makeParagraph(QStringLiteral("remoteProblem"));

    auto *column = new QVBoxLayout(dialog);
    column->addWidget(makeParagraph(
        {}, Remotes::tr("A launcher runs a program on another machine: “ssh gpu-box”, or “srun --gres=gpu:1”.\nIt must "
                        "not ask for a password, and that machine needs kernelpad-worker.")));
    auto *top = new QHBoxLayout;
    top->addWidget(launcher, 1);
    top->addWidget(add);
    column->addLayout(top);
    column->addWidget(table, 1);
    column->addWidget(problem);
    auto *bottom = new QHBoxLayout;
    bottom->addWidget(remove);
    bottom->addWidget(again);
    bottom->addStretch(1);
    bottom->addWidget(close);
    column->addLayout(bottom);
    add->setDefault(true);

    const auto chosen = [&remotes, table] {
        const int row = table->chosenRow();
        return row >= 0 && row < std::ssize(remotes.all()) ? &*std::next(remotes.all().begin(), row) : nullptr;
    };
    const auto showChoice = [=] {
        add->setDisabled(launcher->text().trimmed().isEmpty());
        remove->setEnabled(chosen());
        again->setEnabled(chosen());
        problem->setText(chosen() && chosen()->outcome ? sentence(chosen()->outcome->message) : QString());
    };
    const auto refresh = [=, &remotes] {
        std::vector<RowModel::Row> rows;
        for (const Remotes::Remote &remote : remotes.all())
            rows.push_back({{qString(remote.launcher), rows.size()}, stateOf(remote)});
        table->setRows({Remotes::tr("Launcher"), Remotes::tr("State")}, std::move(rows), 0, Qt::AscendingOrder);
        if (!chosen())
            table->chooseRow(0);
        showChoice();
    };
    QObject::connect(&remotes, &Remotes::changed, dialog, refresh);
    QObject::connect(table, &RowTable::choiceChanged, dialog, showChoice);
    QObject::connect(launcher, &QLineEdit::textChanged, dialog, showChoice);
    QObject::connect(add, &QPushButton::clicked, dialog, [=, &remotes] {
        remotes.add(launcher->text().trimmed().toStdString());
        table->chooseRow(static_cast<int>(remotes.all().size()) - 1);
        launcher->clear();
    });
    QObject::connect(remove, &QPushButton::clicked, dialog, [=, &remotes] { remotes.remove(chosen()->launcher); });
    QObject::connect(again, &QPushButton::clicked, &remotes, &Remotes::listAgain);
    QObject::connect(close, &QPushButton::clicked, dialog, &QDialog::reject);
    refresh();
    dialog->resize(680, 360);
    dialog->open();
}

} // namespace kernelpad
