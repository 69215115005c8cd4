//! Wait counters and hazards of AMD GPUs.
