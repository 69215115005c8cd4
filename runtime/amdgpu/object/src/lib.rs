//! AMD GPU code objects: kernel descriptors, metadata and ELF.
