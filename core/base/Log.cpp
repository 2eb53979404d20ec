#include "core/base/Log.h"

#include "core/base/System.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <ctime>

namespace kernelpad {

namespace {

int openLogFile()
{
    const std::string path(environmentVariable(logVariable));
    if (path.empty())
        return -1;
    const int file = ::open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0)
        std::fputs(format("kernelpad: cannot write the log {}: {}\n", path, systemError()).c_str(), stderr);
    return file;
}

/// It is never closed, because other threads may still log while the process exits.
int logFile()
{
    static const int file = openLogFile();
    return file;
}

std::string currentTimeInUtc()
{
    timespec now{};
    ::clock_gettime(CLOCK_REALTIME, &now);
    std::tm parts{};
    ::gmtime_r(&now.tv_sec, &parts);
    return format("{}-{:02}-{:02}T{:02}:{:02}:{:02}.{:06}Z", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday,
                  parts.tm_hour, parts.tm_min, parts.tm_sec, now.tv_nsec / 1000);
}

} // namespace

bool isLogging()
{
    return logFile() >= 0;
}

void appendToLog(std::string_view topic, std::string_view text)
{
    const std::string line =
        format("{} {} {} {}: {}\n", currentTimeInUtc(), program_invocation_short_name, ::getpid(), topic, text);
    // A single write keeps the lines of several processes apart. A full disk is no reason to fail a job.
    [[maybe_unused]] const ssize_t written = ::write(logFile(), line.data(), line.size());
}

} // namespace kernelpad
