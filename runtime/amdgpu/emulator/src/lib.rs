//! A strict emulator of AMD GPUs.
