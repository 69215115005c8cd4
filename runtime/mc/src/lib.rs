//! What generated encoders, decoders, printers and parsers run on.
