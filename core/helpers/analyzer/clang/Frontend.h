#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace clang {
class ASTContext;
class CodeGenerator;
} // namespace clang

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace kernelpad {

/// The name that clang knows the source by.
constexpr auto clangSourceName = "/source";

struct ClangInput
{
    std::vector<std::string> flags; ///< The flags of `clang -cc1` that choose the language and the target.
    std::string prelude;            ///< It goes in front of the source, and takes no line numbers.
    std::string_view source;
    /// Goes in front of the prelude. It is for a long text that many sources share, and is precompiled once it has been
    /// used twice.
    std::string header;
    /// Called once the source is read. The generator is null if there were errors.
    std::function<void(clang::ASTContext &, clang::CodeGenerator *)> inspect;
};

struct ClangOutput
{
    std::unique_ptr<llvm::Module> module; ///< Unoptimised. It is null if there were errors.
    std::string log;
    /// The macros without parameters that the source itself defines, as they stand at its end.
    std::map<std::string, std::string> defines;
    /// The symbols of the functions that the source declares and uses, but never defines.
    std::set<std::string> undefined;
};

/// Clang sees no file but these.
ClangOutput runClang(llvm::LLVMContext &context, const ClangInput &input);

} // namespace kernelpad
