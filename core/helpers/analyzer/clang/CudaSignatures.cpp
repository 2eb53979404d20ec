#include "core/helpers/analyzer/clang/CudaSignatures.h"

#include "core/helpers/analyzer/clang/CudaTypes.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Expr.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <clang/AST/GlobalDecl.h>
#include <clang/Basic/SourceManager.h>

namespace kernelpad {
namespace {

constexpr std::uint64_t largestBlock = 1024;

template<typename Node>
const Node *firstIn(const clang::Stmt *statement)
{
    if (!statement || llvm::isa<Node>(statement))
        return llvm::cast_or_null<Node>(statement);
    for (const clang::Stmt *child : statement->children()) {
        if (const Node *found = firstIn<Node>(child))
            return found;
    }
    return nullptr;
}

/// The functions and variables that a function can reach.
std::set<const llvm::Value *> reachedFrom(const llvm::Function *kernel)
{
    std::set<const llvm::Value *> reached;
    for (std::vector<const llvm::User *> waiting{kernel}; kernel && !waiting.empty();) {
        const llvm::User *user = waiting.back();
        waiting.pop_back();
        for (const llvm::Value *operand : user->operand_values()) {
            if (llvm::isa_and_nonnull<llvm::Constant>(operand) && reached.insert(operand).second)
                waiting.push_back(llvm::cast<llvm::Constant>(operand));
        }
        if (const auto *function = llvm::dyn_cast<llvm::Function>(user)) {
            for (const llvm::Instruction &instruction : llvm::instructions(*function))
                waiting.push_back(&instruction);
        }
    }
    return reached;
}

class SignatureReader
{
public:
    SignatureReader(clang::ASTContext &tree, clang::CodeGenerator *generator, std::string_view source)
        : m_tree(tree)
        , m_generator(generator)
        , m_source(source)
    {
        collect(*tree.getTranslationUnitDecl());
    }

    std::vector<CudaSignature> run() const
    {
        std::vector<CudaSignature> signatures;
        for (const clang::FunctionDecl *kernel : m_kernels) {
            const clang::FunctionTemplateDecl *pattern = kernel->getDescribedFunctionTemplate();
            const std::size_t before = signatures.size();
            if (!pattern) {
                signatures.push_back(signatureOf(*kernel, nameOf(*kernel)));
                continue;
            }
            for (const clang::FunctionDecl *instance : pattern->specializations()) {
                const auto [first, last] = m_instanceNames.equal_range(instance->getCanonicalDecl());
                for (auto named = first; named != last; ++named)
                    signatures.push_back(signatureOf(*instance, named->second));
                if (first == last && instance->getTemplateSpecializationKind() != clang::TSK_ImplicitInstantiation
                    && instance->isDefined())
                    signatures.push_back(signatureOf(*instance, nameOf(*instance)));
            }
            if (signatures.size() == before)
                signatures.push_back(bareTemplate(*pattern));
        }
        return signatures;
    }

private:
    void collect(const clang::DeclContext &scope)
    {
        for (const clang::Decl *declaration : scope.noload_decls()) {
            if (!m_tree.getSourceManager().isInMainFile(declaration->getLocation()))
                continue;
            const clang::FunctionDecl *function = declaration->getAsFunction();
            const auto *variable = llvm::dyn_cast<clang::VarDecl>(declaration);
            if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration))
                collect(*llvm::cast<clang::DeclContext>(declaration));
            else if (variable && isSetByHost(*variable))
                m_variables.push_back(variable);
            else if (function && function->isThisDeclarationADefinition())
                collectFunction(*function);
        }
    }

    void collectFunction(const clang::FunctionDecl &function)
    {
        if (function.hasAttr<clang::CUDAGlobalAttr>() && !function.isFunctionTemplateSpecialization())
            m_kernels.push_back(&function);
        if (!function.getNameAsString().starts_with("kernelpad_instance"))
            return;
        const auto *name = firstIn<clang::StringLiteral>(function.getBody());
        // The first statement has the name, and the second the instance.
        const auto *body = llvm::dyn_cast_or_null<clang::CompoundStmt>(function.getBody());
        if (const auto *instance = body && name ? firstIn<clang::DeclRefExpr>(body->body_back()) : nullptr)
            m_instanceNames.emplace(instance->getDecl()->getCanonicalDecl(), name->getString().str());
    }

    static bool isSetByHost(const clang::VarDecl &variable)
    {
        const auto *constant = variable.getAttr<clang::CUDAConstantAttr>();
        if (constant && !constant->isImplicit())
            return !hasWrittenValue(variable);
        return variable.hasAttr<clang::CUDADeviceAttr>() && !variable.hasAttr<clang::CUDASharedAttr>()
               && !variable.getType().isConstant(variable.getASTContext());
    }

    /// A struct without one still has a call of its constructor.
    static bool hasWrittenValue(const clang::VarDecl &variable)
    {
        return variable.hasInit() && variable.getInit()->getEndLoc() != variable.getLocation();
    }

    std::string spelled(const clang::FunctionDecl &kernel) const
    {
        clang::PrintingPolicy policy = m_tree.getPrintingPolicy();
        policy.SuppressUnwrittenScope = true;
        policy.SuppressDefaultTemplateArgs = false;
        std::string name;
        llvm::raw_string_ostream stream(name);
        kernel.getNameForDiagnostic(stream, policy, true);
        return name;
    }

    std::string parameterTypesOf(const clang::FunctionDecl &kernel) const
    {
        std::vector<std::string> types;
        for (const clang::ParmVarDecl *parameter : kernel.parameters())
            types.push_back(
                parameter->getType().getCanonicalType().getUnqualifiedType().getAsString(m_tree.getPrintingPolicy()));
        return join(types, ", ");
    }

    bool isOverloaded(const clang::FunctionDecl &kernel) const
    {
        return !kernel.isFunctionTemplateSpecialization() && llvm::count_if(m_kernels, [&](const auto *other) {
                                                                 return !other->getDescribedFunctionTemplate()
                                                                        && spelled(*other) == spelled(kernel);
                                                             }) > 1;
    }

    std::string nameOf(const clang::FunctionDecl &kernel) const
    {
        return isOverloaded(kernel) ? format("{}({})", spelled(kernel), parameterTypesOf(kernel)) : spelled(kernel);
    }

    std::uint32_t lineOf(const clang::Decl &declaration) const
    {
        return m_tree.getSourceManager().getPresumedLineNumber(declaration.getLocation());
    }

    CudaSignature bareTemplate(const clang::FunctionTemplateDecl &pattern) const
    {
        std::vector<std::string> examples;
        for (const clang::NamedDecl *parameter : *pattern.getTemplateParameters()) {
            const auto *number = llvm::dyn_cast<clang::NonTypeTemplateParmDecl>(parameter);
            examples.emplace_back(!number ? "float" : number->getType()->isBooleanType() ? "true" : "32");
        }
        KernelInfo info{spelled(*pattern.getTemplatedDecl())};
        info.obstacle = i18n("'{0}' is a template: name the kernel with its arguments, as in {0}<{1}>", info.name,
                             join(examples, ", "));
        return {info};
    }

    CudaSignature signatureOf(const clang::FunctionDecl &kernel, const std::string &name) const
    {
        CudaSignature signature{{.name = name, .maxGroupSize = largestBlock}};
        KernelInfo &info = signature.info;
        info.symbol = isOverloaded(kernel) ? format("(void (*)({})){}", parameterTypesOf(kernel), spelled(kernel))
                                           : "&" + spelled(kernel);
        if (const auto *bounds = kernel.getAttr<clang::CUDALaunchBoundsAttr>()) {
            if (const auto threads = bounds->getMaxThreads()->getIntegerConstantExpr(m_tree); threads && *threads > 0)
                info.maxGroupSize = threads->getLimitedValue(largestBlock);
        }
        if (m_generator)
            signature.function = m_generator->GetMangledName({&kernel, clang::KernelReferenceKind::Kernel}).str();
        const Outcome outcome = attempt([&] {
            const clang::FunctionDecl *definition = kernel.getDefinition() ? kernel.getDefinition() : &kernel;
            for (const clang::ParmVarDecl *parameter : definition->parameters())
                addParameter(*parameter, signature);
            addVariables(signature);
        });
        if (!outcome.ok())
            return {{.name = name, .obstacle = outcome.message, .obstacleLine = lineOf(kernel)}};
        return signature;
    }

    ArgumentInfo &add(std::string name, clang::QualType element, bool isPointer, CudaSignature &signature) const
    {
        while (signature.info.find(name))
            name += "_";
        if (holdsPointer(m_tree, element))
            fail(Status::Refused,
                 "'{}' holds a pointer, which cannot be given a buffer; make each pointer a parameter of its own",
                 name);
        protocol::AnalyzedArgument &analyzed = signature.layouts.emplace_back();
        analyzed.problem = attempt([&] { analyzed.layout = layoutOfCudaType(m_tree, element); }).message;
        const std::string type = analyzed.problem.empty() ? analyzed.layout.typeName : "struct";
        return signature.info.arguments.emplace_back(
            ArgumentInfo{.name = name,
                         .typeName = type + (isPointer ? "*" : ""),
                         .space = isPointer ? AddressSpace::Global : AddressSpace::Private,
                         .isConst = isPointer && element.isConstQualified(),
                         .declared = Declared::Plainly});
    }

    void addParameter(const clang::ParmVarDecl &parameter, CudaSignature &signature) const
    {
        const std::string name = parameter.getName().empty() ? format("arg{}", parameter.getFunctionScopeIndex() + 1)
                                                             : parameter.getName().str();
        if (parameter.isInvalidDecl())
            fail(Status::Refused, "the type of '{}' is not known, so it cannot be given a value", name);
        const clang::QualType type = parameter.getType();
        const bool isPointer = type->isPointerType() && !type->isFunctionPointerType();
        add(name, isPointer ? m_tree.getBaseElementType(type->getPointeeType()) : type, isPointer, signature);
    }

    void addVariables(CudaSignature &signature) const
    {
        const llvm::Module *module = m_generator ? m_generator->GetModule() : nullptr;
        const auto reached = reachedFrom(module ? module->getFunction(signature.function) : nullptr);
        for (const clang::VarDecl *variable : m_variables) {
            const std::string symbol = module ? m_generator->GetMangledName(variable).str() : "";
            if (module ? reached.contains(module->getNamedGlobal(symbol)) : variable->isReferenced()) {
                addVariable(*variable, signature);
                signature.variables.push_back({symbol});
            }
        }
        if (module) {
            addSharedArray(*module, reached, signature);
        } else if (contains(m_source, "extern __shared__")) {
            ArgumentInfo &array = add("shared", m_tree.UnsignedCharTy, true, signature);
            std::tie(array.space, array.declared) = std::pair(AddressSpace::Local, Declared::AsSharedArray);
        }
    }

    /// All such arrays start at the same address, so the first stands for them all.
    void addSharedArray(const llvm::Module &module, const std::set<const llvm::Value *> &reached,
                        CudaSignature &signature) const
    {
        std::vector<std::string> symbols;
        for (const llvm::GlobalVariable &global : module.globals()) {
            if (global.getAddressSpace() != 3 || !global.isDeclaration() || !reached.contains(&global))
                continue;
            if (symbols.empty()) {
                const auto *array =
                    llvm::dyn_cast_or_null<clang::VarDecl>(m_generator->GetDeclForMangledName(global.getName()));
                const clang::QualType element =
                    array ? m_tree.getBaseElementType(array->getType()) : m_tree.UnsignedCharTy;
                ArgumentInfo &added = add(array ? array->getName().str() : "shared",
                                          element->isPointerType() ? m_tree.UnsignedLongTy : element, true, signature);
                std::tie(added.space, added.declared) = std::pair(AddressSpace::Local, Declared::AsSharedArray);
            }
            symbols.push_back(global.getName().str());
        }
        if (!symbols.empty())
            signature.variables.push_back(symbols);
    }

    void addVariable(const clang::VarDecl &variable, CudaSignature &signature) const
    {
        const clang::QualType element = m_tree.getBaseElementType(variable.getType());
        if (variable.getType()->isIncompleteType() || variable.isInvalidDecl())
            fail(Status::Refused, "the size of '{}' is not known", variable.getName().str());
        ArgumentInfo &argument = add(variable.getName().str(), element, true, signature);
        const bool isConstant = variable.hasAttr<clang::CUDAConstantAttr>();
        argument.space = isConstant ? AddressSpace::Constant : AddressSpace::Global;
        argument.isConst = isConstant;
        argument.declared = Declared::AsVariable;
        argument.symbol = variable.getQualifiedNameAsString();
        argument.variableBytes = m_tree.getTypeSize(variable.getType()) / 8;
        argument.usualValue =
            format("[{}]", 8 * argument.variableBytes / std::max<std::uint64_t>(8, m_tree.getTypeSize(element)));
        // Zeros in a mask or a table would make every output zero.
        if (isConstant)
            argument.usualValue += element->isIntegralOrEnumerationType() ? " randint(1, 10)" : " 1 + rand()";
        else if (const clang::APValue *value = hasWrittenValue(variable) ? variable.evaluateValue() : nullptr)
            argument.usualValue += " " + notationOf(*value);
    }

    clang::ASTContext &m_tree;
    clang::CodeGenerator *m_generator;
    std::string_view m_source;
    std::vector<const clang::FunctionDecl *> m_kernels;
    std::vector<const clang::VarDecl *> m_variables;
    std::multimap<const clang::Decl *, std::string> m_instanceNames;
};

} // namespace

std::vector<CudaSignature> cudaSignaturesIn(clang::ASTContext &tree, clang::CodeGenerator *generator,
                                            std::string_view source)
{
    return SignatureReader(tree, generator, source).run();
}

} // namespace kernelpad
