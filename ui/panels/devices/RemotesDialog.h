#pragma once

class QWidget;

namespace kernelpad {

class Remotes;

/// Opens the dialog that adds and removes launchers, and shows the state of each.
void showRemotesDialog(Remotes &remotes, QWidget *parent);

} // namespace kernelpad
