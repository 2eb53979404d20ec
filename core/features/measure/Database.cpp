#include "core/features/measure/Database.h"

#include "core/base/Outcome.h"

#include <sqlite3.h>

namespace kernelpad {
namespace {

/// For another process to finish with the file.
constexpr int patienceInMilliseconds = 30000;

} // namespace

std::int64_t Database::Row::integer(int column) const
{
    return sqlite3_column_int64(statement, column);
}

std::string Database::Row::text(int column) const
{
    const auto *bytes = static_cast<const char *>(sqlite3_column_blob(statement, column));
    return bytes ? std::string(bytes, sqlite3_column_bytes(statement, column)) : std::string();
}

Database::Database()
{
    open(":memory:");
}

Database::Database(const std::filesystem::path &file)
{
    open(std::filesystem::absolute(file).c_str()); // A name that starts with "file:" would be taken for a URI.
}

void Database::open(const char *name)
{
    sqlite3 *connection = nullptr;
    const int code = sqlite3_open_v2(name, &connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, nullptr);
    m_connection = {connection, sqlite3_close};
    check(code);
    sqlite3_busy_timeout(connection, patienceInMilliseconds);
    // A file from someone else must bring no statements of its own.
    for (const int feature : {SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_TRIGGER})
        check(sqlite3_db_config(connection, feature, 0, nullptr));
}

bool Database::startsLikeOne(std::string_view bytes)
{
    return bytes.empty() || bytes.starts_with("SQLite format 3");
}

void Database::check(int code) const
{
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
        return;
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR)
        fail(Status::BadInput, "it is damaged: {}", sqlite3_errmsg(m_connection.get()));
    fail(Status::IoError, "{}", sqlite3_errmsg(m_connection.get()));
}

void Database::run(const std::string &sql, const std::vector<Value> &values,
                   const std::function<void(const Row &)> &takeRow)
{
    sqlite3_stmt *statement = nullptr;
    check(sqlite3_prepare_v2(m_connection.get(), sql.c_str(), -1, &statement, nullptr));
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt *)> owner(statement, sqlite3_finalize);
    for (int place = 1; const Value &value : values) {
        const auto *text = std::get_if<std::string_view>(&value);
        check(text ? sqlite3_bind_text64(statement, place, text->data(), text->size(), SQLITE_STATIC, SQLITE_UTF8)
                   : sqlite3_bind_int64(statement, place, std::get<std::int64_t>(value)));
        ++place;
    }
    int code = sqlite3_step(statement);
    for (; code == SQLITE_ROW; code = sqlite3_step(statement)) {
        if (takeRow)
            takeRow({statement});
    }
    check(code);
}

std::int64_t Database::integer(const std::string &sql)
{
    std::int64_t result = 0;
    run(sql, {}, [&](const Row &row) { result = row.integer(0); });
    return result;
}

std::string Database::bytes() const
{
    sqlite3_int64 size = 0;
    const std::unique_ptr<unsigned char, void (*)(void *)> image(
        sqlite3_serialize(m_connection.get(), "main", &size, 0), sqlite3_free);
    if (!image)
        throw std::bad_alloc();
    return {reinterpret_cast<const char *>(image.get()), static_cast<std::size_t>(size)};
}

} // namespace kernelpad
