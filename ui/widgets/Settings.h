#pragma once

#include <QSettings>

namespace kernelpad {

/// A value that the window remembers from one start to the next.
template<typename Value>
struct Setting
{
    QString key;
    Value usual{}; ///< The default, which applies until a value has been set.

    Value get() const { return QSettings().value(key, QVariant::fromValue(usual)).template value<Value>(); }
    void set(const Value &value) const { QSettings().setValue(key, QVariant::fromValue(value)); }
    void reset() const { QSettings().remove(key); }
};

/// Every setting of the window. A key never changes, since users' files hold it.
namespace settings {

inline const Setting<QByteArray> windowGeometry{"window/geometry"};
inline const Setting<int> theme{"theme"}; ///< A Theme::Mode.
inline const Setting<bool> hasLargeText{"window/projector"};
inline const Setting<QString> exampleAtRestart{"window/exampleAtRestart"};
inline const Setting<QStringList> recentFiles{"recentFiles"};

// For each splitter, the fraction of the space that its first panel has.
inline const Setting<double> editorShare{"window/dividers/middle", 0.48};
inline const Setting<double> writeShare{"window/dividers/write", 0.4};
inline const Setting<double> debugShare{"window/dividers/debug", 0.6};
inline const Setting<double> optimiseShare{"window/dividers/optimise", 0.4};
inline const Setting<double> labShare{"window/dividers/lab", 0.6};

inline const Setting<QString> device{"device"};
inline const Setting<QStringList> remotes{"remotes"};
inline const Setting<double> buildSeconds{"limits/buildSeconds"};
inline const Setting<double> runSeconds{"limits/runSeconds"};

inline const Setting<bool> completesWhileTyping{"editor/completes", true};
inline const Setting<bool> buildsInPauses{"editor/buildsInPauses", true};
inline const Setting<bool> runsAfterBuilds{"editor/runsAfterBuilds", false};

inline const Setting<bool> checksEachRun{"check/eachRun", true};
inline const Setting<uint> lanes{"check/lanes"};
inline const Setting<uint> sectorBytes{"check/sectorBytes"};
inline const Setting<uint> banks{"check/banks"};

inline const Setting<QString> pythonInterpreter{"python/interpreter"};
inline const Setting<QStringList> trustedPython{"python/trusted"};
inline const Setting<QString> captureCommand{"capture/command"};
inline const Setting<QString> captureStartFolder{"capture/startFolder"};

inline const Setting<QString> labsHome{"labs/home"};
inline const Setting<QString> labsLanguage{"labs/language"};
inline const Setting<bool> wasWelcomed{"labs/welcomed"};

} // namespace settings

} // namespace kernelpad
