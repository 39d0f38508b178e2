/* Lets shared libraries that were linked against a newer glibc load beside this machine's. Usage: older_glibc FILE...
 *
 * It changes only which version of a function a library asks for, and none of the library's code. A function that this
 * glibc has in no version stays missing, and the loader says so. */
#define _GNU_SOURCE
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The loader, libc and libm all have this version, and no newer one has a shorter name. */
#define OLD_VERSION "GLIBC_2.4"
#define OLD_VERSION_HASH 0x0d696914
/* C23's strtol and its like differ from the plain ones in that they read "0b" as the start of a binary number. */
#define C23_PREFIX "__isoc23_"

typedef struct {
  char* names;
  Elf64_Sym* symbols;
  Elf64_Versym* symbol_versions;
  size_t symbol_count;
  Elf64_Verneed* needs;
} Library;

static bool starts_with(const char* text, const char* prefix) { return !strncmp(text, prefix, strlen(prefix)); }

static bool is_too_new(const char* version) {
  return starts_with(version, "GLIBC_2.") && strverscmp(version + strlen("GLIBC_"), gnu_get_libc_version()) > 0;
}

static void* follow(void* entry, Elf64_Word offset) { return offset ? (char*)entry + offset : NULL; }

static Library map(const char* path) {
  int file = open(path, O_RDWR);
  char* image = mmap(NULL, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (file < 0 || image == MAP_FAILED) err(1, "cannot change %s", path);
  close(file);
  if (!starts_with(image, ELFMAG) || image[EI_CLASS] != ELFCLASS64) errx(1, "%s is no 64-bit library", path);

  Library library = {0};
  Elf64_Ehdr* header = (Elf64_Ehdr*)image;
  Elf64_Shdr* sections = follow(image, header->e_shoff);
  for (Elf64_Shdr* section = sections; section < sections + header->e_shnum; section++) {
    void* content = image + section->sh_offset;
    if (section->sh_type == SHT_GNU_verneed) library.needs = content;
    if (section->sh_type == SHT_GNU_versym) library.symbol_versions = content;
    if (section->sh_type == SHT_DYNSYM) {
      library.symbols = content;
      library.symbol_count = section->sh_size / sizeof(Elf64_Sym);
      library.names = image + sections[section->sh_link].sh_offset;
    }
  }
  return library;
}

static void accept_any_version(const Library* library, Elf64_Vernaux* version) {
  for (size_t i = 0; i < library->symbol_count; i++) {
    if (library->symbol_versions[i] != version->vna_other) continue;
    library->symbol_versions[i] = VER_NDX_GLOBAL;
    Elf64_Word* name = &library->symbols[i].st_name;
    if (starts_with(library->names + *name, C23_PREFIX)) *name += strlen(C23_PREFIX);
  }
  version->vna_hash = OLD_VERSION_HASH;
}

static void adapt(const Library* library) {
  /* The entries for libc and libm may share a name, so names change only once all entries have. */
  for (int renaming = 0; renaming <= 1; renaming++) {
    for (Elf64_Verneed* need = library->needs; need; need = follow(need, need->vn_next)) {
      for (Elf64_Vernaux* version = follow(need, need->vn_aux); version; version = follow(version, version->vna_next)) {
        char* name = library->names + version->vna_name;
        if (!is_too_new(name)) continue;
        if (renaming) {
          strcpy(name, OLD_VERSION);
        } else {
          accept_any_version(library, version);
        }
      }
    }
  }
}

int main(int argc, char** argv) {
  for (int i = 1; i < argc; i++) {
    Library library = map(argv[i]);
    adapt(&library);
  }
}
