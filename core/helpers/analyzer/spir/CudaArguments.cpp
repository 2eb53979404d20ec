#include "core/helpers/analyzer/spir/CudaArguments.h"

namespace kernelpad::spir {
namespace {

void describeArguments(llvm::Function &kernel, const KernelInfo &info)
{
    llvm::LLVMContext &context = kernel.getContext();
    std::map<std::string, std::vector<llvm::Metadata *>> lists;
    for (const char *list : {"addr_space", "access_qual", "type", "base_type", "type_qual", "name"})
        lists[list] = {};
    for (const llvm::Argument &parameter : kernel.args()) {
        const ArgumentInfo &argument = info.arguments.at(parameter.getArgNo());
        const unsigned space = argument.isPointer() ? parameter.getType()->getPointerAddressSpace() : Private;
        lists["addr_space"].push_back(
            llvm::ConstantAsMetadata::get(llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), space)));
        // PoCL takes the size of a value from a type's name if it knows the name.
        const std::string type = argument.builtInElement() ? argument.typeName
                                 : argument.isPointer()    ? "void*"
                                                           : "struct value";
        for (const auto &[list, text] : {std::pair<const char *, std::string>{"access_qual", "none"},
                                         {"type", type},
                                         {"base_type", type},
                                         {"type_qual", ""},
                                         {"name", argument.name}})
            lists[list].push_back(llvm::MDString::get(context, text));
    }
    for (const auto &[list, entries] : lists)
        kernel.setMetadata("kernel_arg_" + list, llvm::MDNode::get(context, entries));
}

} // namespace

llvm::Function &withCudaArguments(llvm::Function &kernel, const CudaSignature &signature, const std::string &name)
{
    llvm::Module &module = *kernel.getParent();
    llvm::IRBuilder<> builder(module.getContext());
    std::vector<llvm::Type *> types;
    for (const llvm::Argument &parameter : kernel.args())
        types.push_back(parameter.getType()->isIntegerTy(1) ? builder.getInt8Ty() : parameter.getType());
    for (const std::vector<std::string> &symbols : signature.variables) {
        const llvm::GlobalVariable *variable = module.getNamedGlobal(symbols.at(0));
        llvm::Type *element = variable->getValueType();
        while (element->isArrayTy())
            element = element->getArrayElementType();
        types.push_back(element->getPointerTo(variable->getAddressSpace()));
    }

    auto *wider = llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), types, false),
                                         llvm::GlobalValue::ExternalLinkage, name, module);
    wider->setCallingConv(llvm::CallingConv::SPIR_KERNEL);
    wider->setAttributes(kernel.getAttributes());
    wider->setSubprogram(kernel.getSubprogram());
    kernel.setSubprogram(nullptr);
    wider->getBasicBlockList().splice(wider->end(), kernel.getBasicBlockList());
    builder.SetInsertPoint(&wider->getEntryBlock().front());
    for (llvm::Argument &parameter : kernel.args()) {
        llvm::Value *value = wider->getArg(parameter.getArgNo());
        parameter.replaceAllUsesWith(value->getType() == parameter.getType() ? value : builder.CreateIsNotNull(value));
    }
    for (std::size_t index = 0; index < signature.variables.size(); ++index) {
        for (const std::string &symbol : signature.variables[index]) {
            llvm::GlobalVariable *variable = module.getNamedGlobal(symbol);
            llvm::Value *address = builder.CreateBitCast(wider->getArg(kernel.arg_size() + index), variable->getType());
            variable->replaceUsesWithIf(address, [&](const llvm::Use &use) {
                const auto *user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
                return user && user->getFunction() == wider;
            });
        }
    }
    describeArguments(*wider, signature.info);
    return *wider;
}

} // namespace kernelpad::spir
