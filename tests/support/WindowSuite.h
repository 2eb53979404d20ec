#pragma once

#include <QObject>

#include <functional>
#include <map>
#include <memory>

namespace kernelpad::test {

/// The test classes of the window, by name. The program's first argument picks one.
inline auto &windowSuites()
{
    static std::map<std::string, std::function<std::unique_ptr<QObject>()>> suites;
    return suites;
}

/// An object of this type adds a test class to those. The class has the name of its file.
template<typename Suite>
struct WindowSuite
{
    WindowSuite()
    {
        const std::string_view name = Suite::staticMetaObject.className();
        windowSuites()[std::string(name.substr(name.rfind(':') + 1))] = [] { return std::make_unique<Suite>(); };
    }
};

} // namespace kernelpad::test
