#pragma once

class QWidget;

namespace kernelpad {

/// Implements a window's focusNextPrevChild(). It moves the focus in layout order, panel by panel and row by row. Qt's
/// own order is the order of creation, and it loops inside a panel that has a focus proxy.
bool focusNeighbour(QWidget &window, bool isNext);

} // namespace kernelpad
