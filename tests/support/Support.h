#pragma once

#include "core/base/Outcome.h"
#include "core/model/Buffer.h"

#include <optional>

namespace kernelpad::test {

/// A folder that goes with the object. Its name has a space and an accent, as users' folders do.
class Scratch
{
public:
    Scratch();
    Scratch(const Scratch &) = delete;
    Scratch &operator=(const Scratch &) = delete;
    ~Scratch();

    std::filesystem::path path(const std::string &name = {}) const { return name.empty() ? m_path : m_path / name; }
    std::filesystem::path write(const std::string &name, std::string_view contents) const;
    std::string read(const std::string &name) const;

private:
    std::filesystem::path m_path;
};

/// Keeps this process, and those that it starts, away from the user's settings, data, desktop and choice of drivers.
/// The caches are shared with the other tests of the build. A process that a test starts keeps that test's home.
class IsolatedHome
{
public:
    IsolatedHome();

private:
    std::optional<Scratch> m_folder;
};

/// Sets an environment variable that was not set, for as long as the object lives.
class ScopedVariable
{
public:
    ScopedVariable(std::string name, const std::string &value);
    ScopedVariable(const ScopedVariable &) = delete;
    ScopedVariable &operator=(const ScopedVariable &) = delete;
    ~ScopedVariable();

private:
    std::string m_name;
    std::optional<std::string> m_earlier;
};

/// Tests see only PoCL and Oclgrind, because each command loads every driver to list its devices. While this lives,
/// they see all that are installed.
struct EveryDriver
{
    ScopedVariable vendors{"OPENCL_VENDOR_PATH", ""};
};

/// The same, with Rusticl's CPU device turned on.
struct WithRusticl : EveryDriver
{
    ScopedVariable rusticl{"RUSTICL_ENABLE", "llvmpipe"};
    ScopedVariable llvmpipe{"LP_CL", "1"};
};

/// A virtual environment that is active while this lives. Its Python is Debian's, which has NumPy.
class WithNumPy
{
public:
    WithNumPy();

private:
    Scratch m_environment;
    ScopedVariable m_active{"VIRTUAL_ENV", m_environment.path()};
};

/// The message that `work` fails with; empty if it does not.
std::string errorOf(const std::function<void()> &work);
/// Every cell, separated by spaces.
std::string cellsOf(const Buffer &buffer);
/// With any bits at all.
Buffer randomBuffer(const ElementType &type, const Shape &shape, std::uint64_t seed);
/// "2 × 3: 1 2 …; a note", or the error.
std::string describeFile(const std::filesystem::path &path, const ElementType &type, const Shape &shape = {});

/// The ids of the processes that `parent` has started and not yet collected.
std::vector<int> childrenOf(int parent);
bool isRunning(int process);

namespace kernels {

constexpr auto add = "kernel void add(global const float *a, global const float *b, global float *c, int n)\n"
                     "{ int i = get_global_id(0); if (i < n) c[i] = a[i] + b[i]; }\n";
constexpr auto crash = "kernel void k(global int *out) { *(global volatile int *)8 = out[0]; }";
constexpr auto endless = "kernel void k(global volatile int *out) { for (;;) out[0]++; }";
constexpr auto flood = "kernel void k(global int *out) { for (int i = 0; i < 200; ++i) printf(\"line %d\\n\", i); "
                       "out[get_global_id(0)] = 1; }";

} // namespace kernels

} // namespace kernelpad::test
