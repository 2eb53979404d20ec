#include "core/helpers/analyzer/clang/Frontend.h"

#include <clang/AST/Decl.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace kernelpad {
namespace {

constexpr auto preludeName = "/kernelpad.h";
constexpr auto headerName = "/built-ins.h";
constexpr auto precompiledName = "/built-ins.pch";
constexpr std::size_t mostPrecompiled = 8;

using MemoryFiles = std::vector<std::pair<const char *, llvm::StringRef>>;

class HeaderCompilation : public clang::ASTFrontendAction
{
public:
    std::string bytes() const
    {
        return m_buffer->IsComplete ? std::string(m_buffer->Data.begin(), m_buffer->Data.end()) : "";
    }

protected:
    clang::TranslationUnitKind getTranslationUnitKind() override { return clang::TU_Prefix; }

    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler, llvm::StringRef) override
    {
        return std::make_unique<clang::PCHGenerator>(compiler.getPreprocessor(), compiler.getModuleCache(), "", "",
                                                     m_buffer, llvm::None);
    }

private:
    std::shared_ptr<clang::PCHBuffer> m_buffer = std::make_shared<clang::PCHBuffer>();
};

class Compilation : public clang::EmitLLVMOnlyAction
{
public:
    Compilation(llvm::LLVMContext &context, const ClangInput &input, ClangOutput &output)
        : EmitLLVMOnlyAction(&context)
        , m_input(input)
        , m_output(output)
    {}

protected:
    void EndSourceFileAction() override
    {
        clang::CompilerInstance &compiler = getCompilerInstance();
        const bool hasCode = compiler.hasASTConsumer() && !compiler.getDiagnostics().hasErrorOccurred();
        readDefines(compiler.getPreprocessor());
        if (hasCode)
            readUndefined(*getCodeGenerator(), compiler.getSourceManager());
        if (m_input.inspect && compiler.hasASTContext())
            m_input.inspect(compiler.getASTContext(), hasCode ? getCodeGenerator() : nullptr);
        EmitLLVMOnlyAction::EndSourceFileAction();
    }

private:
    void readDefines(const clang::Preprocessor &preprocessor)
    {
        for (const auto &[name, state] : preprocessor.macros(false)) {
            const clang::MacroInfo *macro = preprocessor.getMacroInfo(name);
            if (!macro || macro->isFunctionLike() || macro->tokens_empty()
                || !preprocessor.getSourceManager().isWrittenInMainFile(macro->getDefinitionLoc()))
                continue;
            std::string &text = m_output.defines[name->getName().str()];
            for (const clang::Token &token : macro->tokens())
                text += (text.empty() || !token.hasLeadingSpace() ? "" : " ") + preprocessor.getSpelling(token);
        }
    }

    void readUndefined(clang::CodeGenerator &generator, const clang::SourceManager &sources)
    {
        for (const llvm::Function &function : *generator.GetModule()) {
            const clang::Decl *declaration =
                function.isDeclaration() ? generator.GetDeclForMangledName(function.getName()) : nullptr;
            if (declaration && !declaration->isImplicit()
                && sources.isInMainFile(declaration->getCanonicalDecl()->getLocation()))
                m_output.undefined.insert(function.getName().str());
        }
    }

    const ClangInput &m_input;
    ClangOutput &m_output;
};

/// Returns whether the action has succeeded.
bool execute(clang::FrontendAction &action, const ClangInput &input, std::vector<const char *> flags,
             const MemoryFiles &texts, std::string &messages)
{
    const auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    for (const auto &[name, text] : texts)
        files->addFile(name, 0, llvm::MemoryBuffer::getMemBuffer(text));
    // At -O0, clang would leave out the body of a function that is only `inline`.
    flags.insert(flags.end(), {"-O1", "-disable-llvm-passes", "-disable-llvm-verifier", "-disable-lifetime-markers"});
    for (const std::string &flag : input.flags)
        flags.push_back(flag.c_str());

    llvm::raw_string_ostream log(messages);
    clang::CompilerInstance compiler;
    clang::TextDiagnosticPrinter printer(log, &compiler.getDiagnosticOpts());
    compiler.createDiagnostics(&printer, false);
    if (!clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), flags, compiler.getDiagnostics()))
        return false;
    clang::TextDiagnosticPrinter configured(log, &compiler.getDiagnosticOpts());
    compiler.createDiagnostics(&configured, false); // Again, so that the flags apply to them.
    compiler.setVerboseOutputStream(llvm::nulls());
    compiler.createFileManager(files);
    return compiler.ExecuteAction(action);
}

/// Empty the first time, since a command that compiles only once would gain nothing.
const std::string &precompiledHeaderOf(const ClangInput &input)
{
    static std::map<std::pair<std::vector<std::string>, std::string>, std::string> known;
    if (known.size() > mostPrecompiled)
        known.clear();
    const auto [entry, isNew] = known.try_emplace({input.flags, input.header});
    if (!isNew && entry->second.empty() && !input.header.empty()) {
        HeaderCompilation compilation;
        std::string messages;
        execute(compilation, input, {"-include", headerName, "/empty"}, {{headerName, input.header}, {"/empty", ""}},
                messages);
        entry->second = compilation.bytes();
    }
    return entry->second;
}

} // namespace

ClangOutput runClang(llvm::LLVMContext &context, const ClangInput &input)
{
    const std::string source(input.source);
    const std::string &precompiled = precompiledHeaderOf(input);
    std::vector<const char *> flags{"-include", headerName};
    if (!precompiled.empty())
        flags = {"-fno-validate-pch", "-include-pch", precompiledName};
    flags.insert(flags.end(), {"-include", preludeName, clangSourceName});

    ClangOutput output;
    Compilation compilation(context, input, output);
    if (execute(compilation, input, flags,
                {{clangSourceName, source},
                 {preludeName, input.prelude},
                 {headerName, input.header},
                 {precompiledName, precompiled},
                 {"/empty", ""}},
                output.log))
        output.module = compilation.takeModule();
    return output;
}

} // namespace kernelpad
