#pragma once

class QWidget;

namespace kernelpad {

/// For a window's focusNextPrevChild(): goes through the controls as they are laid out, panel by panel and row by row.
/// Qt's own order is that of their making, and it loops inside a panel that has a focus proxy.
bool focusNeighbour(QWidget &window, bool isNext);

} // namespace kernelpad
