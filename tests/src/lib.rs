//! Tests that span opsmith's crates.

/// The hooks of `ui/hooks/machine.td`.
#[allow(dead_code, missing_docs)]
pub mod machine {
    opsmith_macros::include_target!(semantics);
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
#[doc = include_str!("../../docs/emulator.md")]
#[doc = include_str!("../../docs/tablegen.md")]
struct Manual;

#[cfg(test)]
#[allow(dead_code)]
mod isa {
    static DIALECT: () = ();
    opsmith_macros::include_target!(isa);

    #[test]
    fn any_name_and_any_text_survive_in_rust() {
        assert_eq!(ISA.name(op::r#type), "type");
        assert_eq!(ISA.name(op::_2d__self____), "2d.\"self\"\n*/");
        assert_eq!(ISA.file(file::SELF).description, "a \"register\"\n\\");
        assert_eq!(bits::Crate(0b110).r#fn(), 3);
        assert_eq!(table::r#match::Self_.self_, "\"\\\n{}");
    }
}
