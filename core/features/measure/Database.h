#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace kernelpad {

/// An SQLite database. Every failure throws. A transaction that is still open is rolled back by the destructor.
class Database
{
public:
    using Value = std::variant<std::int64_t, std::string_view>;

    struct Row
    {
        sqlite3_stmt *statement;

        std::int64_t integer(int column) const;
        std::string text(int column) const;
    };

    /// Opens a database in memory.
    Database();
    /// Makes the file if there is none.
    explicit Database(const std::filesystem::path &file);

    /// Whether a file that starts with these bytes is a database. An empty file counts as one.
    static bool startsLikeOne(std::string_view bytes);

    /// Runs one statement, with a value for each question mark.
    void run(const std::string &sql, const std::vector<Value> &values = {},
             const std::function<void(const Row &)> &takeRow = {});
    /// Runs a query, and returns the first column of its last row, or 0 if there is no row.
    std::int64_t integer(const std::string &sql);
    /// The database as the bytes of a file.
    std::string bytes() const;

private:
    void open(const char *name);
    void check(int code) const;

    std::unique_ptr<sqlite3, int (*)(sqlite3 *)> m_connection{nullptr, nullptr};
};

} // namespace kernelpad
