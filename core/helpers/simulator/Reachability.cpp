#include "core/helpers/simulator/Reachability.h"

#include "core/base/Text.h"

#include <set>

namespace kernelpad::tracer {

namespace {

std::set<const llvm::Function *> functionsReachedFrom(const llvm::Function *kernel)
{
    std::set<const llvm::Function *> reached{kernel};
    for (std::vector<const llvm::Function *> waiting{kernel}; !waiting.empty();) {
        const llvm::Function *function = waiting.back();
        waiting.pop_back();
        for (const llvm::Instruction &instruction : llvm::instructions(*function)) {
            const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
            const llvm::Function *callee = call ? call->getCalledFunction() : nullptr;
            if (callee && reached.insert(callee).second)
                waiting.push_back(callee);
        }
    }
    return reached;
}

/// Images are such pointers too.
bool pointsToGlobalMemory(const llvm::Value *value)
{
    return value->getType()->isPointerTy() && value->getType()->getPointerAddressSpace() == oclgrind::AddrSpaceGlobal;
}

bool storesToOutput(const Site &site)
{
    if (const auto *store = llvm::dyn_cast<llvm::StoreInst>(site.instruction))
        return pointsToGlobalMemory(store->getPointerOperand());
    const auto *call = llvm::dyn_cast<llvm::CallInst>(site.instruction);
    const std::string &name = site.builtIn;
    if (!call || call->arg_empty())
        return false;
    if (name.starts_with("llvm.mem") || site.role == Site::Role::Copy || name.starts_with("write_image")
        || name.starts_with("atom"))
        return pointsToGlobalMemory(call->getArgOperand(0));
    return (name.starts_with("vstore") || isOneOf(name, "fract frexp lgamma_r modf remquo sincos"))
           && pointsToGlobalMemory(call->getArgOperand(call->arg_size() - 1));
}

/// The return at the end of a function is placed on its closing brace, where nobody wrote a statement.
bool isOnClosingBrace(const Site &site, const KernelMap &map)
{
    return map.isClosingBrace(site.line, site.instruction->getDebugLoc().getCol());
}

} // namespace

ReachableCode reachableCodeOf(const oclgrind::Kernel &kernel, const KernelMap &map)
{
    const std::set<const llvm::Function *> functions = functionsReachedFrom(kernel.getFunction());
    std::set<std::uint32_t> lines;
    bool hasOutputStore = false;
    bool hasAtomics = false;
    for (const Site &site : map.sites()) {
        if (!functions.contains(site.instruction->getFunction()))
            continue;
        hasOutputStore = hasOutputStore || storesToOutput(site);
        hasAtomics = hasAtomics || site.builtIn.starts_with("atom");
        if (site.isStatement && !isOnClosingBrace(site, map))
            lines.insert(site.line);
    }
    return {{lines.begin(), lines.end()}, hasOutputStore, hasAtomics};
}

} // namespace kernelpad::tracer
