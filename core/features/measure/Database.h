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

/// An SQLite database. Every failure throws, and a transaction that is still open ends undone with the object.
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

    /// In memory.
    Database();
    /// Makes the file if there is none.
    explicit Database(const std::filesystem::path &file);

    /// Whether a file that starts with these bytes is a database, which an empty file is too.
    static bool startsLikeOne(std::string_view bytes);

    /// One statement, with a value for each question mark.
    void run(const std::string &sql, const std::vector<Value> &values = {},
             const std::function<void(const Row &)> &takeRow = {});
    /// The first column of the last row, or 0.
    std::int64_t integer(const std::string &sql);
    /// What its file would hold.
    std::string bytes() const;

private:
    void open(const char *name);
    void check(int code) const;

    std::unique_ptr<sqlite3, int (*)(sqlite3 *)> m_connection{nullptr, nullptr};
};

} // namespace kernelpad
