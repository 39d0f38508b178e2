#include "executables.h"

#include <elf.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <set>
#include <stdexcept>

#include "host_kernels.h"
#include "topology.h"
#include "work_log.h"

using namespace hsasim;

namespace {

constexpr uint32_t kMetadataNoteType = 32;
constexpr std::string_view kDescriptorSuffix = ".kd";

// A kernel object is the address of its Symbol, which starts with a copy of the kernel descriptor.
struct alignas(64) Symbol {
  struct {
    uint32_t groupBytes, privateBytes, kernargBytes;
    uint8_t rest[52];
  } descriptor{};
  std::string name;
  bool kernel = false;
  char* address = nullptr;
  uint32_t size = 0;
  ArgumentOffsets arguments;
  HostKernel standIn = nullptr;
};

// As on a GPU, code and variables lie in the device's own memory.
struct Image {
  Image(Agent& agent, const std::vector<char>& contents) : size(contents.size()) {
    const auto pool = toHandle<hsa_amd_memory_pool_t>(&agent.pools.front());
    if (hsa_amd_memory_pool_allocate(pool, size, 0, &memory)) throw std::bad_alloc();
    std::memcpy(memory, contents.data(), size);
  }
  Image(const Image&) = delete;
  ~Image() { hsa_amd_memory_pool_free(memory); }
  const size_t size;
  void* memory;
};

struct Executable {
  std::deque<Image> images;
  std::deque<Symbol> symbols;
};

// Bounds-checked access to an ELF file; a read outside it throws std::out_of_range.
struct ElfFile {
  std::string bytes;

  std::string_view slice(size_t offset, size_t size) const {
    const auto part = std::string_view(bytes).substr(offset, size);
    if (part.size() != size) throw std::out_of_range("truncated code object");
    return part;
  }
  template <typename T>
  T at(size_t offset, size_t index = 0) const {
    T value;
    std::memcpy(&value, slice(offset + index * sizeof value, sizeof value).data(), sizeof value);
    return value;
  }
  Elf64_Ehdr header() const { return at<Elf64_Ehdr>(0); }
  Elf64_Shdr section(size_t index) const { return at<Elf64_Shdr>(header().e_shoff, index); }
  Elf64_Phdr segment(size_t index) const { return at<Elf64_Phdr>(header().e_phoff, index); }
};

std::vector<char> loadSegments(const ElfFile& elf) {
  std::vector<char> image;
  for (size_t i = 0; i < elf.header().e_phnum; ++i) {
    const Elf64_Phdr segment = elf.segment(i);
    if (segment.p_type != PT_LOAD) continue;
    image.resize(std::max(image.size(), segment.p_vaddr + std::max(segment.p_memsz, segment.p_filesz)));
    elf.slice(segment.p_offset, segment.p_filesz).copy(image.data() + segment.p_vaddr, segment.p_filesz);
  }
  return image;
}

std::map<std::string, ArgumentOffsets> readKernels(const ElfFile& elf) {
  auto padded = [](size_t size) { return (size + 3) & ~size_t{3}; };
  std::map<std::string, ArgumentOffsets> kernels;
  for (size_t i = 0; i < elf.header().e_shnum; ++i) {
    const Elf64_Shdr section = elf.section(i);
    if (section.sh_type != SHT_NOTE) continue;
    for (size_t offset = section.sh_offset; offset < section.sh_offset + section.sh_size;) {
      const auto note = elf.at<Elf64_Nhdr>(offset);
      const size_t body = offset + sizeof note + padded(note.n_namesz);
      if (note.n_type == kMetadataNoteType) kernels.merge(readArgumentOffsets(elf.slice(body, note.n_descsz)));
      offset = body + padded(note.n_descsz);
    }
  }
  return kernels;
}

std::string_view kernelName(const Symbol& symbol) {
  return std::string_view(symbol.name).substr(0, symbol.name.size() - kDescriptorSuffix.size());
}

// One notice for each name, however many devices and modules hold the kernel.
void noteMissingStandIn(std::string_view name) {
  struct Noted {
    std::mutex mutex;
    std::set<std::string, std::less<>> names;
  };
  auto& noted = immortal<Noted>();
  std::lock_guard lock(noted.mutex);
  if (noted.names.count(name)) return;
  std::fprintf(stderr, "hsasim: kernel %s has no host function, so it does nothing\n",
               noted.names.emplace(name).first->c_str());
}

void load(Executable& executable, Agent& agent, const ElfFile& elf) {
  const Image& image = executable.images.emplace_back(agent, loadSegments(elf));
  const auto kernels = readKernels(elf);
  for (size_t i = 0; i < elf.header().e_shnum; ++i) {
    const Elf64_Shdr table = elf.section(i);
    if (table.sh_type != SHT_DYNSYM) continue;
    for (size_t j = 0; j < table.sh_size / sizeof(Elf64_Sym); ++j) {
      const auto entry = elf.at<Elf64_Sym>(table.sh_offset, j);
      if (ELF64_ST_TYPE(entry.st_info) != STT_OBJECT || entry.st_shndx == SHN_UNDEF) continue;
      if (entry.st_value + entry.st_size > image.size) throw std::out_of_range("symbol outside the image");
      Symbol& symbol = executable.symbols.emplace_back();
      symbol.name = &elf.bytes.at(elf.section(table.sh_link).sh_offset + entry.st_name);
      symbol.address = static_cast<char*>(image.memory) + entry.st_value;
      symbol.size = entry.st_size;
      const auto kernel = kernels.find(symbol.name);
      if (kernel == kernels.end()) continue;
      symbol.kernel = true;
      symbol.arguments = kernel->second;
      std::memcpy(&symbol.descriptor, symbol.address, std::min<size_t>(symbol.size, sizeof symbol.descriptor));
      symbol.standIn = findHostKernel(kernelName(symbol), symbol.arguments.size());
    }
  }
}

}  // namespace

void hsasim::runKernel(const hsa_kernel_dispatch_packet_t& packet) {
  const Symbol& kernel = *reinterpret_cast<const Symbol*>(packet.kernel_object);
  logWork(kernelName(kernel));
  if (kernel.standIn) {
    kernel.standIn({packet, kernel.arguments});
  } else {
    noteMissingStandIn(kernelName(kernel));
  }
}

hsa_status_t hsa_code_object_reader_create_from_memory(const void* bytes, size_t size, hsa_code_object_reader_t* out) {
  return answer(out, toHandle<hsa_code_object_reader_t>(new ElfFile{{static_cast<const char*>(bytes), size}}));
}

hsa_status_t hsa_code_object_reader_destroy(hsa_code_object_reader_t reader) {
  delete &fromHandle<ElfFile>(reader);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_create_alt(hsa_profile_t, hsa_default_float_rounding_mode_t, const char*,
                                       hsa_executable_t* out) {
  return answer(out, toHandle<hsa_executable_t>(new Executable));
}

hsa_status_t hsa_executable_destroy(hsa_executable_t executable) {
  delete &fromHandle<Executable>(executable);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_load_agent_code_object(hsa_executable_t executable, hsa_agent_t agent,
                                                   hsa_code_object_reader_t reader, const char*,
                                                   hsa_loaded_code_object_t* loaded) {
  try {
    load(fromHandle<Executable>(executable), fromHandle<Agent>(agent), fromHandle<ElfFile>(reader));
  } catch (const std::exception&) {
    return HSA_STATUS_ERROR_INVALID_CODE_OBJECT;
  }
  if (loaded) loaded->handle = executable.handle;
  return HSA_STATUS_SUCCESS;
}

// No GPU code runs, so nothing needs relocating or linking.
hsa_status_t hsa_executable_freeze(hsa_executable_t, const char*) { return HSA_STATUS_SUCCESS; }
hsa_status_t hsa_executable_agent_global_variable_define(hsa_executable_t, hsa_agent_t, const char*, void*) {
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_get_symbol_by_name(hsa_executable_t executable, const char* name, const hsa_agent_t*,
                                               hsa_executable_symbol_t* out) {
  for (const Symbol& symbol : fromHandle<Executable>(executable).symbols) {
    if (symbol.name == name) return answer(out, toHandle<hsa_executable_symbol_t>(&symbol));
  }
  return HSA_STATUS_ERROR_INVALID_SYMBOL_NAME;
}

hsa_status_t hsa_executable_iterate_symbols(hsa_executable_t executable,
                                            hsa_status_t (*visit)(hsa_executable_t, hsa_executable_symbol_t, void*),
                                            void* data) {
  for (const Symbol& symbol : fromHandle<Executable>(executable).symbols) {
    if (hsa_status_t status = visit(executable, toHandle<hsa_executable_symbol_t>(&symbol), data)) return status;
  }
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t handle, hsa_executable_symbol_info_t attribute,
                                            void* out) {
  const Symbol& symbol = fromHandle<Symbol>(handle);
  switch (attribute) {
    case HSA_EXECUTABLE_SYMBOL_INFO_TYPE:
      return answer(out, symbol.kernel ? HSA_SYMBOL_KIND_KERNEL : HSA_SYMBOL_KIND_VARIABLE);
    case HSA_EXECUTABLE_SYMBOL_INFO_NAME_LENGTH:
      return answer<uint32_t>(out, symbol.name.size());
    case HSA_EXECUTABLE_SYMBOL_INFO_NAME:
      symbol.name.copy(static_cast<char*>(out), symbol.name.size());
      return HSA_STATUS_SUCCESS;
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT:
      return answer(out, handle.handle);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE:
      return answer(out, symbol.descriptor.groupBytes);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE:
      return answer(out, symbol.descriptor.privateBytes);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_SIZE:
      return answer(out, symbol.descriptor.kernargBytes);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_ALIGNMENT:
      return answer<uint32_t>(out, 16);
    case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_DYNAMIC_CALLSTACK:
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_IS_CONST:
      return answer(out, false);
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS:
      return answer(out, symbol.address);
    case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE:
      return answer(out, symbol.size);
    default:
      return unknownAttribute(__func__, attribute);
  }
}
