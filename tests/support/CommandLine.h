#pragma once

#include "tests/support/Support.h"

#include <QProcess>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace kernelpad::test {

using nlohmann::json;

/// Runs the real program in a scratch folder.
class CommandLine : public testing::Test
{
protected:
    void start(const std::string &line)
    {
        QStringList arguments;
        for (const std::string &word : splitWords(line))
            arguments += QString::fromStdString(word);
        process.setWorkingDirectory(QString::fromStdString(scratch.path()));
        process.start(QString::fromStdString(program), arguments);
    }

    /// Standard output, then standard error.
    std::string text(const std::string &line)
    {
        start(line);
        EXPECT_TRUE(process.waitForFinished(120000));
        return (process.readAllStandardOutput() + process.readAllStandardError()).toStdString();
    }

    /// Checks the status and the exit code.
    json answer(const std::string &line, const std::string &status = "ok", int exitCode = 0)
    {
        json object = json::parse(text(line + " --json"));
        EXPECT_EQ(object.at("status"), status) << line << "\n" << object.at("message");
        EXPECT_EQ(process.exitCode(), exitCode) << line;
        EXPECT_TRUE(object.at("diagnostics").is_array());
        return object;
    }

    json run(const std::string &source, const std::string &flags, const std::string &status = "ok", int exitCode = 0)
    {
        scratch.write("k.cl", source);
        return answer(format("run k.cl --device {} {}", device, flags), status, exitCode);
    }

    std::string failure(const std::string &source, const std::string &flags, const std::string &status, int exitCode)
    {
        return run(source, flags, status, exitCode).at("message");
    }

    /// For what Kernelpad remembers. The driver keeps its cache.
    void useOwnCache()
    {
        QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
        variables.insert("XDG_CACHE_HOME", QString::fromStdString(scratch.path("cache")));
        variables.insert("POCL_CACHE_DIR", QString::fromStdString(cacheFolder().replace_filename("pocl/kcache")));
        process.setProcessEnvironment(variables);
    }

    /// Returns once the kernel has begun, with the worker's id.
    int startEndlessKernel()
    {
        scratch.write("k.cl", kernels::endless);
        answer("run k.cl --device pocl --timeout 0.5", "timeout", 4); // Fills the driver's cache.
        start("run k.cl --device pocl --json");
        EXPECT_FALSE(process.waitForFinished(2500));
        return childrenOf(static_cast<int>(process.processId())).at(0);
    }

    Scratch scratch;
    QProcess process;
    std::string program = executablePath().replace_filename("kernelpad");
    std::string device = "pocl";
};

/// The same on each runtime.
class CommandLineOn : public CommandLine, public testing::WithParamInterface<std::string>
{
protected:
    void SetUp() override { device = GetParam(); }

    WithRusticl rusticl;
};

} // namespace kernelpad::test
