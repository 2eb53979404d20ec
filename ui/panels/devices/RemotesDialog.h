#pragma once

class QWidget;

namespace kernelpad {

class Remotes;

/// Adds and removes launchers, and says how each has fared.
void showRemotesDialog(Remotes &remotes, QWidget *parent);

} // namespace kernelpad
